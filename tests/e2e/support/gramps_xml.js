// Plain records in the Gramps XML format, which Gramps imports far faster than it takes JSON.
const SECTIONS = {
  Tag: 'tags',
  Event: 'events',
  Person: 'people',
  Family: 'families',
  Citation: 'citations',
  Source: 'sources',
  Place: 'places',
  Media: 'objects',
  Repository: 'repositories',
  Note: 'notes',
};

const escaped = (text) => `${text}`.replace(/[<>&"\t\n]/g, (char) => `&#${char.charCodeAt(0)};`);

function element(name, attributes, ...content) {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const written = given.map(([key, value]) => ` ${key}="${escaped(value)}"`).join('');
  return `<${name}${written}>${content.flat().join('')}</${name}>`;
}

const text = (name, value, attributes = {}) =>
  value === undefined ? '' : element(name, attributes, escaped(value));
const link = (name, handle, more) =>
  handle ? element(name, { hlink: `_${handle}`, ...more }) : '';
const eventLinks = ({ event_ref_list = [] }) =>
  event_ref_list.map(({ ref, role }) => link('eventref', ref, { role }));

function personName({
  first_name,
  surname_list = [],
  suffix,
  title,
  call,
  group_as,
  sort_as,
} = {}) {
  return element(
    'name',
    { type: 'Birth Name', sort: sort_as },
    text('first', first_name),
    text('call', call),
    surname_list.map(({ surname, prefix, connector, origintype, primary }) =>
      text('surname', surname, {
        prefix,
        connector,
        derivation: origintype,
        prim: primary === false ? 0 : undefined,
      }),
    ),
    [text('suffix', suffix), text('title', title), text('group', group_as)],
  );
}

/** By class: the element's name, its own attributes, and its content. Other fields are lost. */
const WRITERS = {
  Tag: ({ name, priority = 0 }) => ['tag', { name, priority, color: '#112233' }],
  Event: ({ type, date, description }) => [
    'event',
    {},
    text('type', type),
    date ? element('dateval', { val: date.dateval[2] }) : '',
    text('description', description),
  ],
  Person: (person, families) => [
    'person',
    {},
    text('gender', 'FMUX'[person.gender ?? 2]),
    personName(person.primary_name),
    eventLinks(person),
    families
      .filter(({ child_ref_list = [] }) => child_ref_list.some(({ ref }) => ref === person.handle))
      .map(({ handle }) => link('childof', handle)),
    families
      .filter((family) => [family.father_handle, family.mother_handle].includes(person.handle))
      .map(({ handle }) => link('parentin', handle)),
  ],
  Family: (family) => [
    'family',
    {},
    element('rel', { type: family.type ?? 'Unknown' }),
    [link('father', family.father_handle), link('mother', family.mother_handle)],
    eventLinks(family),
    (family.child_ref_list ?? []).map(({ ref, frel, mrel }) =>
      link('childref', ref, { frel, mrel }),
    ),
  ],
  Citation: ({ page, confidence, source_handle }) => [
    'citation',
    {},
    [text('page', page), text('confidence', confidence), link('sourceref', source_handle)],
  ],
  Source: (source) => [
    'source',
    {},
    ['title', 'author', 'pubinfo', 'abbrev'].map((field) => text(`s${field}`, source[field])),
  ],
  Place: ({ title, name, place_type = 'Unknown' }) => [
    'placeobj',
    { type: place_type },
    [text('ptitle', title), element('pname', { value: name?.value ?? '' })],
  ],
  Media: ({ path = '', desc = '' }) => [
    'object',
    {},
    element('file', { src: path, mime: 'image/png', description: desc }),
  ],
  Repository: ({ name, type }) => ['repository', {}, text('rname', name), text('type', type)],
  Note: (note) => ['note', { type: note.type ?? 'General' }, text('text', note.text?.string ?? '')],
};

/** `objects` are as for `POST /objects/`. Of a date, only the year is kept. */
export function grampsXml(objects) {
  const of = (wanted) => objects.filter(({ _class }) => _class === wanted);
  const families = of('Family');
  const write = (object, index) => {
    const [name, own, ...content] = WRITERS[object._class](object, families);
    const common = {
      handle: `_${object.handle}`,
      id: object.gramps_id,
      change: 1000 - (index % 7),
    };
    return element(name, { ...common, priv: object.private ? 1 : undefined, ...own }, ...content);
  };
  const sections = Object.entries(SECTIONS).map(([_class, name]) =>
    element(name, {}, of(_class).map(write)),
  );
  const xmlns = 'http://gramps-project.org/xml/1.7.2/';
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('database', { xmlns }, sections)}\n`;
}
