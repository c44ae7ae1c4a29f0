// Asks everything that a server offers about everything in the marked tree.
import assert from 'node:assert/strict';
import { update } from './changes.js';
import { SCRATCH_TREE } from './gramps.js';
import { HIDDEN, MARKERS, RECORDS } from './marked_tree.js';
import { between, objectOf, property, relationOf, where } from './notebook.js';

const PLURALS = {
  Person: 'people',
  Family: 'families',
  Repository: 'repositories',
  Media: 'media',
};
const IN_RECORDS = ['Person', 'Family', 'Event', 'Place', 'Source'];

export const typeOf = ({ _class }) => PLURALS[_class] ?? `${_class.toLowerCase()}s`;

const recordsOf = (...classes) => RECORDS.filter(({ _class }) => classes.includes(_class));
const idsOf = (...classes) => recordsOf(...classes).map(({ id }) => id);
const each = (name, values, more) => values.map((value) => ({ [name]: value, ...more }));

const placed = (words, pattern) => words.filter((word) => pattern.test(MARKERS.get(word).where));
const NAMES = /name|nick|^title/;

/** Tries every id and marker in each text argument, with a person in the other required ones. */
function argumentsFromSchema(tool, { properties, required = [] }, { words }) {
  const isText = (name) => properties[name].type === 'string' && !properties[name].enum;
  assert.ok(required.every(isText), `Give ${tool} some arguments that could leak.`);
  const base = Object.fromEntries(required.map((name) => [name, 'otto']));
  const values = [...RECORDS.map(({ id }) => id), ...words];
  const tries = Object.keys(properties)
    .filter(isText)
    .flatMap((name) => values.map((value) => ({ ...base, [name]: value })));
  return [base, ...tries];
}

/** The arguments for the tools that need more than `argumentsFromSchema` finds. */
function argumentsByTool({ words, projects, pages, leads }) {
  const ids = RECORDS.map(({ id }) => id);
  const people = idsOf('Person');
  const linked = ['I1', 'I2', 'I3'];
  const inNotebook = placed(words, /page|project|typed/);
  const [lead] = leads;
  const objects = [
    ...recordsOf('Person', 'Family', 'Place', 'Source').map(({ _class, id }) => ({
      type_name: _class,
      object_id: id,
    })),
    ...each('object_id', leads, { type_name: 'Lead' }),
  ];
  const filters = ['title', 'author', 'tag'].flatMap((filter) =>
    placed(words, new RegExp(filter)).map((word) => `${filter}:${word}`),
  );
  const query = (component) => ({ query: { components: [component] } });
  const ends = { source_object_type_names: ['Lead'], target_object_type_names: ['Person'] };
  return {
    find_people: [
      ...each('name', words),
      ...each('place', placed(words, /place/)),
      ...each('event', placed(words, /type/)),
      ...each('tag', placed(words, /tag/)),
      ...each('place', idsOf('Place')),
      ...each('sex', ['female', 'male', 'unknown']),
      ...each('alive_in', [1860, 1985]),
      ...each('name', ['Vera', 'Lena', 'Living', 'Private']),
      { from: 1000 },
    ],
    describe: each('id', [...ids, ...recordsOf('Person', 'Note').map(({ handle }) => handle)]),
    get_lineage: ['ancestors', 'descendants'].flatMap((direction) =>
      each('person', people, { direction }),
    ),
    trace_kinship: ['vera', 'otto'].flatMap((person1) =>
      each('person2', people, { person1, dna: true }),
    ),
    place_dna_match: ['vera', 'otto'].flatMap((person) =>
      [850, 1750, 3450].map((cm) => ({ matches: [{ person, cm }], places: 100 })),
    ),
    check_tree: [{ limit: 200 }, ...each('person', ['nameless', 'mia', ...linked], { limit: 200 })],
    get_history: [{ limit: 6 }, ...each('id', ['otto', 'ilse', 'lena', 'undated', 'ottos', 'job'])],
    apply_changes: [
      ...['otto', 'karl', 'lena'].map((handle) => ({ op: 'delete', type: 'people', handle })),
      { op: 'delete', type: 'notes', handle: HIDDEN.livingNote },
      { op: 'merge', type: 'people', handle: 'paul', duplicate: 'karl' },
      update('families', 'ottos', { changes: { child_ref_list: [] } }),
      update('events', HIDDEN.livingEvent, { changes: { description: '' } }),
      {
        op: 'replace',
        type: 'people',
        field: 'primary_name.first_name',
        find: '$',
        regex: true,
        with: 'x',
      },
      { op: 'replace', type: 'notes', field: 'text', find: '^', regex: true, with: 'x' },
      { op: 'replace', type: 'notes', field: 'text', find: 'e', handles: [HIDDEN.livingNote] },
      update('people', 'paul', { add: { media_list: [HIDDEN.livingDocument] } }),
    ].map((operation) => ({ operations: [operation], dry_run: true })),
    get_outcome: [{}, { change_id: 'none' }],
    search_library: each('query', [...words, 'Dear', 'Known', ...filters]),
    list_research: [{}, ...each('project', projects)],
    read_research_page: each('page', pages),
    search_research: each('query', [...inNotebook, 'See']),
    create_research_page: [{ project: 'Walk', title: 'All', text: `[[${linked.join(']] [[')}]]` }],
    add_bookmark: each('id', [...linked, ...idsOf('Media')]),
    records_create_object_type: [
      { object_type_def: { name: 'Lead', properties: [property('a')] } },
    ],
    records_get_object_type: each('type_name', ['Lead', ...IN_RECORDS]),
    records_delete_object_type: [{ type_name: 'Lead' }],
    records_create_relation_type: [{ relation_type_def: { name: 'ABOUT', ...ends } }],
    records_get_relation_type: [{ type_name: 'ABOUT' }],
    records_delete_relation_type: [{ type_name: 'ABOUT' }],
    records_upsert_object: leads.map((id) => objectOf('Lead', {}, { id })),
    records_get_object_by_id: objects,
    records_delete_object: [{ type_name: 'Person', object_id: 'lena' }],
    records_find_objects: [
      ...each('type_name', ['Lead', 'Unknown', ...IN_RECORDS]),
      ...inNotebook.map((text) => ({ type_name: 'Lead', filter_criteria: { text } })),
    ],
    records_add_relation: [...linked, HIDDEN.person].map((id) => relationOf('SEEN_WITH', lead, id)),
    records_get_relation: leads.flatMap((id) => linked.map((to) => between('ABOUT', id, to))),
    records_delete_relation: [...linked, HIDDEN.person].map((id) => between('SEEN_WITH', lead, id)),
    records_get_outgoing_relations: objects,
    records_get_incoming_relations: objects,
    records_search_similar_objects: each('object_id', people, { type_name: 'Person' }),
    records_execute_complex_query: [
      ...placed(words, NAMES).map((word) =>
        query({
          object_type_name: 'Person',
          relational_filters: [where('name', 'LIKE', `%${word}%`)],
        }),
      ),
      ...linked.map((target_object_id) =>
        query({
          object_type_name: 'Lead',
          graph_traversals: [
            { relation_type_name: 'ABOUT', target_object_type_name: 'Person', target_object_id },
          ],
        }),
      ),
    ],
  };
}

/** By the name of an argument of a prompt or a variable of a template, the values to try. */
function choices({ words, projects, pages }) {
  return {
    tree: [SCRATCH_TREE],
    id: [...idsOf('Person', 'Family'), ...Object.values(HIDDEN)],
    person: ['Nele', 'nameless', 'mia', 'lena', HIDDEN.person, ...placed(words, NAMES)],
    media: idsOf('Media'),
    project: projects,
    page: pages,
    type: ['people', 'families', 'events'],
  };
}

/**
 * The `catalog` that `client` gets, and the `requests` that try it, each `[method, params]`. `subjects` has
 * the markers to search for as `words`, and the notebook's `projects`, `pages` and `leads`. Those
 * are objects of the type Lead, with relations ABOUT people.
 */
export async function requestsFor(client, subjects, toolsLeftOut = []) {
  const [{ tools }, { resources }, { resourceTemplates }, { prompts }] = await Promise.all([
    client.listTools(),
    client.listResources(),
    client.listResourceTemplates(),
    client.listPrompts(),
  ]);
  const byTool = argumentsByTool(subjects);
  const valuesOf = (name) => choices(subjects)[name] ?? assert.fail(`No values for {${name}}.`);
  const context = { arguments: { tree: SCRATCH_TREE } };
  const completions = (ref, name) =>
    ['', ...valuesOf(name)].map((value) => [
      'complete',
      { ref, argument: { name, value }, context },
    ]);

  const requests = resources.map(({ uri }) => ['readResource', { uri }]);
  for (const { name, inputSchema } of tools.filter((tool) => !toolsLeftOut.includes(tool.name))) {
    const calls = byTool[name] ?? argumentsFromSchema(name, inputSchema, subjects);
    requests.push(...calls.map((args) => ['callTool', { name, arguments: args }]));
  }
  for (const { uriTemplate } of resourceTemplates) {
    let uris = [uriTemplate];
    for (const [variable, name] of uriTemplate.matchAll(/\{(\w+)\}/g)) {
      const values = valuesOf(name).map(encodeURIComponent);
      uris = uris.flatMap((uri) => values.map((value) => uri.replace(variable, value)));
      requests.push(...completions({ type: 'ref/resource', uri: uriTemplate }, name));
    }
    requests.push(...uris.map((uri) => ['readResource', { uri }]));
  }
  for (const prompt of prompts) {
    for (const { name } of prompt.arguments) {
      const params = (value) => ({ name: prompt.name, arguments: { [name]: value } });
      requests.push(...valuesOf(name).map((value) => ['getPrompt', params(value)]));
      requests.push(...completions({ type: 'ref/prompt', name: prompt.name }, name));
    }
  }
  const catalog = { tools, resources, resourceTemplates, prompts, words: client.getInstructions() };
  return { catalog, requests };
}

/** The result of a request, or else the server's error. */
export async function answerTo(client, [method, params]) {
  try {
    return await client[method](params);
  } catch (error) {
    assert.doesNotMatch(error.message, /output schema|structured content/i);
    return { isError: true, message: error.message };
  }
}
