// The requests that read. Each exported group takes the sample and the view, and returns a list.
import { APPS } from '../e2e/support/card.js';
import { where } from '../e2e/support/notebook.js';
import { ADDED } from './arrange.js';
import { NOTHING_HIDDEN, tool } from './build.js';

const CHECKS = ['dates', 'links', 'duplicates', 'sources', 'gaps'];
const DIRECTIONS = ['ancestors', 'descendants'];
const TREE_TYPES = {
  Person: 'people',
  Family: 'families',
  Event: 'events',
  Place: 'places',
  Source: 'sources',
};
const TYPES = [...Object.values(TREE_TYPES), 'citations', 'repositories', 'notes', 'media'];

export const idsOf = (records, count) => records.slice(0, count).map(({ gramps_id }) => gramps_id);

const surnameOf = ({ primary_name }) => primary_name.surname_list[0]?.surname ?? '';
const nameOf = (person) => `${person.primary_name.first_name} ${surnameOf(person)}`.trim();
const withoutThirdLetter = (name) => name.slice(0, 2) + name.slice(3);
const longWords = (text) => text.match(/\p{L}{5,}/gu) ?? [];
const resource = (uri, more) => ({ method: 'resources/read', params: { uri }, ...more });

export function catalog({ tree, people, subjects }) {
  const prompt = (name, args) => ({ method: 'prompts/get', params: { name, arguments: args } });
  const completion = (value) => ({
    method: 'completion/complete',
    params: {
      ref: { type: 'ref/prompt', name: 'plan_research' },
      argument: { name: 'person', value },
    },
  });
  const lists = ['tools/list', 'prompts/list', 'resources/list', 'resources/templates/list'];
  return [
    ...['server/discover', ...lists].map((method) => ({ method })),
    { method: 'tools/list', capabilities: APPS },
    tool('list_trees', {}),
    ...['plan_research', 'answer_from_my_tree', 'enter_record'].map((name) => prompt(name, {})),
    ...[subjects[0], ADDED.son, 'Quillfeather'].map((person) =>
      prompt('plan_research', { person }),
    ),
    ...['Qui', ...people.slice(0, 2).map((person) => nameOf(person).slice(0, 4))].map(completion),
    ...['goql-spec', 'schema/people', `trees/${tree}`].map((path) => resource(`gramps://${path}`)),
    ...[subjects[0], ADDED.son].map((id) => resource(`gramps://trees/${tree}/${id}`)),
  ];
}

export function reads(sample, view) {
  const { people, households } = sample;
  const get = (object_type, handle, more) => tool('get_object', { object_type, handle, ...more });
  const list = (object_type, more) => tool('list_objects', { object_type, ...more });
  if (view !== NOTHING_HIDDEN) return [get('people', ADDED.son)]; // Only the refusal is left.

  const pairs = [
    ...households.slice(0, 6).map(({ parent, child }) => ({ handle1: parent, handle2: child })),
    { handle1: ADDED.son, handle2: people[0].handle },
    ...[3, 5, 7].map((at) => ({ handle1: people[at].handle, handle2: people[at + 1].handle })),
  ];
  const fromMemory = [
    ...TYPES.flatMap((type) => [
      ...idsOf(sample[type], 4).flatMap((id) => [
        get(type, id),
        get(type, id, { extend: ['all'], backlinks: true }),
      ]),
      list(type),
      list(type, { page: 2, pagesize: 7, sort: ['-gramps_id'], strip: true, backlinks: true }),
    ]),
    ...['birth', '-death', 'surname', 'gender'].map((key) =>
      list('people', { sort: [key], keys: ['gramps_id'], pagesize: 200 }),
    ),
    list('events', { sort: ['date'], keys: ['gramps_id'], pagesize: 200 }),
    list('people', { handles: idsOf(people, 5), skipkeys: ['urls'], extend: ['event_ref_list'] }),
    list('tags'),
    get('people', 'Nobody'),
    ...pairs.flatMap((pair) => [tool('get_relation', pair), tool('get_relations', pair)]),
  ];
  const fromGramps = [
    get('people', people[0].gramps_id, { profile: ['self'] }),
    tool('query_objects', { object_type: 'people', select: ['gramps_id'], limit: 5, count: true }),
    tool('get_search', { query: 'Quillfeather', pagesize: 2 }),
    tool('get_person_timeline', { handle: households[1].child }),
    tool('get_family_timeline', { handle: households[1].family }),
  ];
  return [...fromMemory, ...fromGramps];
}

/** What the research tools say about one person, and about their kinship with `other`. */
export const aboutPerson = (person, other) => [
  tool('describe', { id: person }, { pages: 2 }),
  ...DIRECTIONS.map((direction) =>
    tool('get_lineage', { person, direction, generations: 8 }, { pages: 2 }),
  ),
  tool('trace_kinship', { person1: person, person2: other }),
];

export function research(sample) {
  const { people, places, households, subjects } = sample;
  const find = (args) => tool('find_people', args, { pages: 2 });
  const names = people.slice(0, 5).map(nameOf);
  return [
    ...subjects.flatMap((id, at) => aboutPerson(id, subjects.at(at - 1))),
    ...households
      .slice(0, 3)
      .map(({ parent, child }) => tool('trace_kinship', { person1: parent, person2: child })),
    ...[...TYPES.slice(1).flatMap((type) => idsOf(sample[type], 2)), ADDED.family, 'Nobody'].map(
      (id) => tool('describe', { id }, { pages: 2 }),
    ),
    ...[...names, ...names.map(withoutThirdLetter), 'Quillfeather'].map((name) => find({ name })),
    ...places
      .slice(0, 2)
      .flatMap(({ gramps_id, name, title }) => [
        find({ place: gramps_id }),
        find({ place: name.value || title }),
      ]),
    ...[1300, 1700, 1850, 1990].map((alive_in) => find({ alive_in })),
    find({ event: 'Birth', from: 1600, to: 1800, sex: 'female' }),
    find({ event: 'Marriage', from: 1700 }),
    tool('check_tree', { limit: 200 }, { pages: 8 }),
    ...CHECKS.map((check) => tool('check_tree', { checks: [check], limit: 200 }, { pages: 2 })),
    ...[households[1].parent, ADDED.son].flatMap((person) =>
      DIRECTIONS.map((direction) => tool('check_tree', { person, direction })),
    ),
    tool('get_history', { limit: 5 }, { pages: 2 }),
    ...[people[2].gramps_id, ADDED.son].map((id) => tool('get_history', { id })),
  ];
}

export function library({ sources, citations, notes, media }) {
  const texts = [
    ...sources.slice(0, 3).map(({ title }) => title),
    ...citations.slice(0, 2).map(({ page }) => page),
    ...notes.slice(0, 4).map(({ text }) => text.string),
    ...media.slice(0, 2).map(({ desc }) => desc),
  ];
  const words = texts.flatMap((text) => longWords(text).slice(0, 1));
  const queries = [...words, ...words.slice(0, 1).map((word) => `title:${word}`), 'harbour', 'the'];
  return [
    ...queries.map((query) => tool('search_library', { query }, { pages: 2 })),
    ...idsOf(media, 1).flatMap((id) =>
      ['read_document', 'view_media'].map((name) => tool(name, { media: id })),
    ),
  ];
}

/** What the records tools say about one of the tree's records. */
export const aboutRecord = (type_name, object_id) =>
  ['get_object_by_id', 'get_outgoing_relations', 'get_incoming_relations'].map((name) =>
    tool(`records_${name}`, { type_name, object_id }),
  );

export function records(sample) {
  const [first] = sample.people;
  const query = (component) =>
    tool('records_execute_complex_query', {
      query: { components: [{ object_type_name: 'Person', ...component }] },
    });
  return [
    ...Object.entries(TREE_TYPES).flatMap(([type_name, type]) => [
      tool('records_get_object_type', { type_name }),
      tool('records_find_objects', { type_name, limit: 50 }, { pages: 2 }),
      ...idsOf(sample[type], 2).flatMap((id) => aboutRecord(type_name, id)),
    ]),
    ...aboutRecord('Person', ADDED.mother),
    tool('records_get_relation_type', { type_name: 'CHILD_OF' }),
    ...[ADDED.twin, first.gramps_id].map((object_id) =>
      tool('records_search_similar_objects', { type_name: 'Person', object_id }),
    ),
    query({ relational_filters: [where('name', 'LIKE', `%${nameOf(first).slice(0, 4)}%`)] }),
    query({
      graph_traversals: [
        {
          relation_type_name: 'CHILD_OF',
          target_object_type_name: 'Person',
          target_object_id: first.gramps_id,
        },
      ],
    }),
  ];
}
