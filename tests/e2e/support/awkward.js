// A small tree in which every field and every kind of link is filled, and sorting is treacherous.

const TEXTS = [
  ...['', ' ', 'a', 'A', 'a b', 'ab', 'a-b', 'á', 'a\u0301x', 'Æ', 'ß', 'ss', 'Z', '9', '10', '_'],
  ...['Ł', 'Ж', '李', 'שלום', '🐝', '"\\/</b>', 'tab\tline\n\u007f\u2028', "O'Dare"],
];

const DATES = [
  { modifier: 6, text: 'Whit week' },
  { dateval: [0, 0, -44, false] },
  { dateval: [4, 3, 0, false] },
  { dateval: [31, 2, 1850, false] },
  { dateval: [11, 2, 1732, true], calendar: 1, newyear: 2 },
  { dateval: [11, 2, 1732, false], newyear: 3 },
  ...[1, 2, 3, 4, 5, 6].map((calendar) => ({ dateval: [2, 3, 12 + calendar, false], calendar })),
  ...[0, 1, 2, 3, 7, 8].map((modifier) => ({ dateval: [0, 0, 1850, false], modifier })),
  ...[4, 5].map((modifier) => ({ dateval: [0, 0, 1842, false, 1, 5, 1855, false], modifier })),
  ...[1, 2].map((quality) => ({ dateval: [1, 1, 1850, false], quality })),
];

const VITAL_EVENTS = [
  ...['Birth', 'Baptism', 'Christening', 'Stillbirth'],
  ...['Death', 'Burial', 'Cremation', 'Cause Of Death', 'Probate'],
];

const SURNAME_LISTS = [
  [],
  [{ surname: '' }],
  [{ surname: '', prefix: 'de' }],
  [{ surname: '', connector: 'y' }],
  [{ surname: '' }, { surname: 'Berg' }],
  [{ surname: 'Berg' }],
  [{ surname: 'berg' }],
  [{ surname: ' Berg ' }],
  [{ surname: 'Berga' }],
  [{ surname: 'Berg y' }],
  [{ surname: 'van Berg' }],
  [{ surname: 'Berg', prefix: 'van' }],
  [{ surname: 'Berg', prefix: "d'" }],
  [{ surname: 'Berg', connector: 'y' }],
  [{ surname: 'Berg', origintype: 'Patronymic' }],
  [{ surname: 'Berg Ek' }],
  [{ surname: 'Berg-Ek' }],
  [{ surname: 'Berg' }, { surname: '' }],
  [{ surname: 'Berg' }, { surname: 'Ek' }],
  [{ surname: 'Berg' }, { surname: 'Ek', prefix: 'af' }],
  [{ surname: 'Berg', connector: 'y' }, { surname: 'Ek' }],
  [{ surname: 'Berg', connector: '-' }, { surname: 'Ek' }],
  [{ surname: 'Zorn', primary: false }, { surname: 'Ek' }],
  [{ surname: 'Ek' }, { surname: 'Zorn', primary: false }],
  [{ surname: 'Åberg' }],
];

const OTHER_NAME_PARTS = [
  {},
  { first_name: 'Zoe' },
  { first_name: 'ada', suffix: 'Jr', title: 'Dr', call: 'Zed', group_as: 'Aa', sort_as: 2 },
];

const nth = (choices, index) => choices[index % choices.length];

class Tree {
  plain = [];
  rich = [];
  #count = 0;

  /** Ids are in another order than handles. */
  add(_class, fields, objects = this.plain) {
    const number = this.#count++;
    const handle = `awkward${_class}${String(number).padStart(6, '0')}`;
    const own = { gramps_id: `${nth([...'XxÉ'], number)}${number}`, private: number % 5 === 0 };
    objects.push({ _class, handle, ...(_class !== 'Tag' && own), ...fields });
    return handle;
  }

  /** For a record that `grampsXml` cannot write. No plain one may link to it. */
  addRich(_class, fields) {
    return this.add(_class, fields, this.rich);
  }

  /** Each call makes new records, so that a link which is overlooked cannot hide behind another. */
  notes() {
    return { note_list: [this.add('Note', { text: { string: 'Seen' } })] };
  }

  evidence() {
    this.source ??= this.add('Source', { title: 'Register' });
    const citation = this.add('Citation', { source_handle: this.source });
    return { ...this.notes(), citation_list: [citation], private: true };
  }

  attributes(types = ['Age']) {
    const evidence = this.evidence();
    return { attribute_list: types.map((type) => ({ type, value: '7', ...evidence })) };
  }

  tags() {
    return { tag_list: [this.add('Tag', { name: `Tag ${this.#count}` })] };
  }

  /** What most kinds of record can hold. */
  trimmings() {
    const ref = this.add('Media', { path: 'bee.png' });
    const cropped = { ref, rect: [0, 10, 50, 100], ...this.evidence(), ...this.attributes() };
    return { ...this.notes(), ...this.tags(), media_list: [cropped, { ref }] };
  }

  addresses() {
    const parts = ['street', 'locality', 'city', 'county', 'state', 'country', 'postal', 'phone'];
    const address = Object.fromEntries(parts.map((part) => [part, part]));
    return { address_list: [{ ...address, date: DATES[5], ...this.evidence() }] };
  }

  ordinances() {
    const [famc, place] = [this.add('Family'), this.add('Place')];
    const sealing = { type: 2, status: 1, temple: 'SLAKE', date: DATES[2], famc, place };
    return { lds_ord_list: [{ ...sealing, ...this.evidence() }, { type: 0 }] };
  }

  eventLinks(roles) {
    const link = { ref: this.add('Event'), ...this.evidence(), ...this.attributes() };
    return { event_ref_list: roles.map((role) => ({ ...link, role })) };
  }
}

function addFullRecords(tree, types) {
  const all = (kind) => [...types[kind], 'Home-made ✓'];
  const urls = all('url_types').map((type) => ({ type, path: 'https://example.org', desc: 'd' }));
  const full = () => ({ ...tree.trimmings(), ...tree.evidence() });
  const surname_list = all('name_origin_types').map((origintype) => ({ surname: 'O', origintype }));
  const words = { first_name: 'a', suffix: 'b', title: 'c', call: 'd', nick: 'e', famnick: 'f' };
  const name = { ...words, surname_list, display_as: 1, date: DATES[6] };
  const father_handle = tree.addRich('Person', {
    ...full(),
    ...tree.attributes(all('attribute_types')),
    ...tree.addresses(),
    ...tree.ordinances(),
    ...tree.eventLinks(all('event_role_types')),
    urls,
    primary_name: { ...name, ...tree.evidence() },
    alternate_names: [
      { ...name, ...tree.evidence() },
      ...all('name_types').map((type) => ({ type })),
    ],
    person_ref_list: [{ ref: tree.add('Person'), rel: 'Godfather', ...tree.evidence() }],
  });
  const children = all('child_reference_types').map((frel, index, kinds) => ({
    ref: tree.add('Person'),
    frel,
    mrel: nth(kinds, index + 1),
  }));
  tree.addRich('Family', {
    ...full(),
    ...tree.attributes(),
    ...tree.ordinances(),
    ...tree.eventLinks(['Family']),
    father_handle,
    mother_handle: tree.add('Person'),
    child_ref_list: [...children, { ref: tree.add('Person'), ...tree.evidence() }],
  });
  for (const type of all('family_relation_types')) {
    tree.add('Family', { type, child_ref_list: children.slice(0, 1) });
  }
  const regions = all('place_types').map((place_type) => tree.add('Place', { place_type }));
  const place = tree.addRich('Place', {
    ...full(),
    urls,
    lat: '52°N',
    long: '-1.5',
    code: 'OX1',
    name: { value: 'Ostwick', lang: 'en', date: DATES[7] },
    alt_names: [{ value: 'Östwik' }],
    alt_loc: [{ street: 'High Street', parish: 'St Mary' }],
    placeref_list: [{ ref: regions[0], date: DATES[8] }, { ref: regions[1] }],
  });
  tree.addRich('Event', { ...full(), ...tree.attributes(), place, description: 'Swarm' });
  const archives = all('repository_types').map((type) => tree.add('Repository', { type }));
  tree.addRich('Repository', { ...tree.notes(), ...tree.tags(), ...tree.addresses(), urls });
  const attribute_list = all('source_attribute_types').map((type) => ({ type, value: 'v' }));
  const shelf = { ref: archives[0], call_number: '12', ...tree.notes() };
  const source_handle = tree.addRich('Source', {
    ...tree.trimmings(),
    attribute_list,
    reporef_list: all('source_media_types').map((media_type) => ({ ...shelf, media_type })),
  });
  tree.addRich('Citation', { ...tree.trimmings(), attribute_list, source_handle });
  tree.addRich('Media', {
    ...tree.evidence(),
    ...tree.attributes(),
    ...tree.tags(),
    checksum: 'c0',
  });
  for (const type of all('note_types')) tree.add('Note', { type });
}

function addStyledNote(tree) {
  const links = ['Person', 'Family', 'Event', 'Place', 'Source', 'Repository', 'Media', 'Note'].map(
    (_class) => `gramps://${_class}/handle/${tree.add(_class)}`,
  );
  tree.add('Person', { gramps_id: 'Linked' });
  links.push(
    `gramps://Citation/handle/${tree.evidence().citation_list[0]}`,
    `gramps://Event/handle/${tree.add('Person')}`,
    'gramps://Person/handle/nobody',
    'gramps://Person/gramps_id/Linked',
    'https://example.org',
  );
  const styles = [
    ...['bold', 'italic', 'underline', 'superscript', 'subscript'].map((name) => ({ name })),
    { name: 'strikethrough', value: '' },
    { name: 'fontsize', value: 12 },
    { name: 'fontface', value: 'Serif' },
    ...['fontcolor', 'highlight'].map((name) => ({ name, value: '#ff0000' })),
    ...links.map((value) => ({ name: 'link', value })),
  ];
  const tags = styles.map((style) => ({ ...style, ranges: [[0, 4]] }));
  tree.addRich('Note', {
    ...tree.tags(),
    format: 1,
    text: { string: 'Kept\0\u0001\b\f\r\u001f bees', tags },
  });
}

function addTexts(tree) {
  for (const [index, text] of TEXTS.entries()) {
    const [second, third, fourth] = [5, 11, 17].map((step) => nth(TEXTS, index + step));
    const source = { title: text, author: second, abbrev: third, pubinfo: fourth };
    const source_handle = tree.add('Source', source);
    tree.add('Citation', { source_handle, page: text, confidence: index % 5 });
    tree.add('Event', { description: text });
    tree.add('Place', { title: text, name: { value: second } });
    tree.add('Repository', { name: text });
    tree.add('Note', { text: { string: text } });
    tree.add('Media', { desc: text, path: second });
    tree.add('Tag', { name: text, priority: index % 12 });
    const primary_name = { first_name: second, surname_list: [{ surname: text }] };
    const person = tree.add('Person', { primary_name });
    tree.add('Family', { [nth(['father_handle', 'mother_handle'], index)]: person });
  }
}

function addNames(tree) {
  for (const surname_list of SURNAME_LISTS) {
    const [first, ...others] = OTHER_NAME_PARTS.map((parts, gender) =>
      tree.add('Person', {
        gender: gender + (surname_list.length % 2),
        primary_name: { surname_list, ...parts },
      }),
    );
    tree.add('Family', { father_handle: first, mother_handle: others[0] });
    tree.add('Family', { father_handle: others[1] });
    tree.add('Family', { mother_handle: others[0] });
    tree.add('Family', { mother_handle: others[1] });
  }
}

function addDates(tree) {
  for (const date of DATES) tree.addRich('Event', { date });
  for (const date of DATES.slice(0, 4)) {
    tree.addRich('Citation', { date, source_handle: tree.source });
    tree.addRich('Media', { date });
  }
}

function addLives(tree, types) {
  let count = 0;
  const event = (type, role = 'Primary') => {
    const date = { dateval: [0, 0, 1000 + ((++count * 37) % 997), false] };
    return { ref: tree.add('Event', { type, date }), role };
  };
  const undated = (type) => ({ ref: tree.add('Event', { type }), role: 'Primary' });
  const life = (...event_ref_list) => tree.add('Person', { event_ref_list });
  for (const type of [...types.event_types, 'baptism']) life(event(type));
  for (const [index, type] of VITAL_EVENTS.entries()) {
    for (const step of [0, 1, 4, 8]) life(event(type), event(nth(VITAL_EVENTS, index + step)));
    life(event(type, nth(['Witness', 'Family', 'Unknown', 'primary'], index)), event(type));
    life(undated(type), event(type));
  }
  const shared = [event('Baptism'), event('Burial')];
  for (const surname of ['Ek', 'berg', 'Zorn']) {
    tree.add('Person', { primary_name: { surname_list: [{ surname }] }, event_ref_list: shared });
  }
  // Gramps stores these indexes unchecked.
  const event_ref_list = [undated('Birth'), event('Census', 'Witness'), ...shared, event('Death')];
  for (const index of [-2, -1, 0, 1, 5]) {
    tree.addRich('Person', { event_ref_list, birth_ref_index: index, death_ref_index: index });
  }
}

/** Adds the records to the tree that `gramps` is logged in to. */
export async function addAwkwardRecords(gramps) {
  const types = await gramps.get('/types/default/');
  const tree = new Tree();
  for (const add of [addFullRecords, addStyledNote, addTexts, addNames, addDates, addLives]) {
    add(tree, types);
  }
  await gramps.import(tree.plain);
  await gramps.send('POST', '/objects/', tree.rich);
}
