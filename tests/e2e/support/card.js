// What the tests of the review card share: a client that renders Apps, and changes to propose.
import assert from 'node:assert/strict';
import { connect } from './clients.js';
import { personNamed, unique } from './gramps.js';

export const APP_MIME_TYPE = 'text/html;profile=mcp-app';

/** The capabilities of a client that renders Apps. */
export const APPS = {
  extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: [APP_MIME_TYPE] } },
};

export function connectWithApps(owner, server, options = {}) {
  return connect(owner, server, { ...options, capabilities: APPS });
}

/** A tool's App as a host reads it, and the `key` that it carries, if any. */
export async function readPage(client, toolName = 'apply_changes') {
  const { tools } = await client.listTools();
  const uri = tools.find((tool) => tool.name === toolName)._meta.ui.resourceUri;
  const [page] = (await client.readResource({ uri })).contents;
  return { ...page, key: page.text.match(/name="card-key" content="(.*?)"/)?.[1] };
}

/** Calls apply_changes, which must answer with a card. */
export async function propose(client, operations, more = {}) {
  const result = await client.callTool({
    name: 'apply_changes',
    arguments: { operations, ...more },
  });
  const attached = result._meta?.['gramps-mcp/card'];
  assert.ok(attached, `No card: ${result.content[0].text}`);
  return { result, id: result.structuredContent.card_id, ...attached };
}

export function createPerson(name, surname, more = {}) {
  const object = { ...personNamed(name, surname), ...more };
  return { op: 'create', type: 'people', as: name.toLowerCase(), object };
}

/** Mary (0), her family (1), and her children Ada (2), born (3), and Tom (4). */
export function newFamily(surname) {
  const child = { parent_family_list: ['@family'] };
  const family = { mother_handle: '@mary', child_ref_list: [{ ref: '@ada' }, { ref: '@tom' }] };
  return [
    createPerson('Mary', surname, { gender: 0 }),
    { op: 'create', type: 'families', as: 'family', object: family },
    createPerson('Ada', surname, { ...child, gender: 0, event_ref_list: [{ ref: '@birth' }] }),
    {
      op: 'create',
      type: 'events',
      as: 'birth',
      object: { type: 'Birth', date: '4 March 1850', description: surname },
    },
    createPerson('Tom', surname, { ...child, gender: 1 }),
  ];
}

export function rename(handle, first_name) {
  return { op: 'update', type: 'people', handle, changes: { primary_name: { first_name } } };
}

/** Makes a father and a son, and returns two changes of which the second alone makes a loop. */
export async function swapFatherAndSon(gramps) {
  const father = await gramps.create('people', personNamed('John', unique('Wren')));
  const son = await gramps.create('people', personNamed('Tom', unique('Wren')));
  const handle = await gramps.create('families', {
    father_handle: father,
    child_ref_list: [{ ref: son }],
  });
  return [
    { op: 'update', type: 'families', handle, remove: { child_ref_list: [son] } },
    {
      op: 'create',
      type: 'families',
      object: { father_handle: son, child_ref_list: [{ ref: father }] },
    },
  ];
}

/** The people of this surname in Gramps, by first name. */
export async function peopleNamed(gramps, surname) {
  const found = await gramps.where('people', 'surname', surname);
  const people = await Promise.all(found.map(({ handle }) => gramps.get(`/people/${handle}`)));
  const named = Object.fromEntries(
    people.map((person) => [person.primary_name.first_name, person]),
  );
  assert.equal(Object.keys(named).length, people.length, 'Somebody was written twice.');
  return named;
}

export const firstNames = async (gramps, surname) =>
  Object.keys(await peopleNamed(gramps, surname)).sort();
