// With the living hidden, a caller edits the dead, and neither harms nor learns of the living.
import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import { ADMIN, bearer, createKey } from '../support/access.js';
import { connectWithApps, propose, readPage } from '../support/card.js';
import { create, undo, update } from '../support/changes.js';
import { applyChanges, call, confirm, connect } from '../support/clients.js';
import { NEWEST_URL, SCRATCH_TREE } from '../support/gramps.js';
import { wholeFile } from '../support/lifetime.js';
import {
  explained,
  HIDDEN,
  living,
  MARKERS,
  markersIn,
  plantMarkedTree,
} from '../support/marked_tree.js';
import { handleOf, nameOf } from '../support/seed.js';
import { settings, startFour, startServer, WITH_REPLICA } from '../support/server.js';

const gramps = await plantMarkedTree();
const env = settings(wholeFile, NEWEST_URL, [SCRATCH_TREE], {
  ...WITH_REPLICA,
  GRAMPS_MCP_MAX_STALENESS: '0',
  GRAMPS_MCP_AUTH: 'keys',
  GRAMPS_MCP_ADMIN_EMAILS: ADMIN,
});
const server = await startFour(wholeFile, env);
const keyWith = async (...options) =>
  bearer(await createKey(env, ADMIN, '--scopes', 'write', ...options));
const [openKey, hidingKey] = [await keyWith(), await keyWith('--hide-living')];
const open = await connect(wholeFile, server, { ...openKey, answer: confirm });

const heard = [];

/** Keeps in `heard` all that the client is told, but for the words of its own requests. */
async function overheard(connecting) {
  const client = await connecting;
  await client.listTools();
  const callTool = client.callTool.bind(client);
  client.callTool = async (request) => {
    const result = await callTool(request);
    const told = markersIn([result, client.questions.splice(0)]);
    heard.push(...told.filter((word) => !markersIn(request).includes(word)));
    return result;
  };
  return client;
}
const client = await overheard(connect(wholeFile, server, { ...hidingKey, answer: confirm }));
await call(client, 'describe', { id: 'otto' });

afterEach(() => {
  const leaked = heard.splice(0).filter((word) => MARKERS.get(word).kind === 'living');
  assert.deepEqual(explained(leaked), []);
});

const stored = (type, id) => gramps.get(`/${type}/${handleOf(id)}?skipkeys=change`);
const apply = (operations, status) => applyChanges(client, { operations }, status);
const merge = (type, handle, duplicate) => ({ op: 'merge', type, handle, duplicate });
const remove = (type, handle) => ({ op: 'delete', type, handle });

test('replacing the lists of the dead keeps what ties them to the living', async () => {
  const before = await gramps.dump();
  const otto = await stored('people', 'otto');
  const changes = {
    event_ref_list: ['otto-death'],
    note_list: [],
    person_ref_list: [],
    media_list: [],
  };

  const outcome = await apply([update('people', 'otto', { changes })]);

  const after = await stored('people', 'otto');
  assert.deepEqual(after.event_ref_list, otto.event_ref_list.slice(1));
  assert.deepEqual([after.birth_ref_index, after.death_ref_index], [-1, 0]);
  assert.deepEqual(after.note_list, [handleOf(HIDDEN.livingNote)]);
  assert.deepEqual(after.person_ref_list, otto.person_ref_list.slice(0, 1));
  assert.deepEqual(after.media_list, otto.media_list);
  await applyChanges(client, undo(outcome));
  assert.deepEqual(await gramps.dump(), before);
});

test('merging two of the dead keeps the links of both to the living', async () => {
  const otto = await stored('people', 'otto');
  const namesake = await gramps.create('people', {
    primary_name: nameOf('Otto Amsel'),
    event_ref_list: [{ ref: await gramps.create('events', { type: 'Death', description: 'Old' }) }],
    death_ref_index: 0,
  });

  const outcome = await apply([merge('people', namesake, 'otto')]);

  const merged = await gramps.get(`/people/${namesake}`);
  await applyChanges(open, undo(outcome));
  for (const list of ['note_list', 'person_ref_list', 'media_list']) {
    assert.deepEqual(merged[list], otto[list], list);
  }
  assert.deepEqual(merged.event_ref_list.slice(1), otto.event_ref_list);
});

test('a set that edits, deletes or merges what is hidden is invalid', async (t) => {
  const before = await gramps.dump();
  // One for each way in which tree-service hides a record. The unit tests try many more sets.
  for (const [what, ...operations] of [
    ['a person', update('people', 'lena', { changes: { gender: 1 } })],
    ['a person without dates', merge('people', 'undated', 'foundling')],
    ['their event', remove('events', handleOf('wedding'))],
    ['their note', remove('notes', HIDDEN.livingNote)],
    ['their document', update('media', HIDDEN.livingDocument, { changes: { desc: 'x' } })],
    ['their family', update('families', 'lenas', { changes: { type: 'Unmarried' } })],
    ['a note on their child', update('families', 'lenas', { remove: { child_ref_list: ['mia'] } })],
    ['a source with their citation', remove('sources', 'register')],
  ]) {
    await t.test(what, () => apply(operations, 'invalid'));
  }
  assert.deepEqual(await gramps.dump(), before);
});

test('warnings and errors know nothing of the living', async () => {
  const dryRun = (as, operations) => call(as, 'apply_changes', { operations, dry_run: true });
  const twin = [
    create('people', {
      gender: 0,
      primary_name: nameOf(`${living('given name')} ${living('surname')}`),
      event_ref_list: ['@born'],
    }),
    create('events', { type: 'Birth', date: '17 April 1961' }, 'born'),
  ];
  const deadBeforeTheWedding = [update('events', 'karl-death', { changes: { date: '1983' } })];
  for (const [operations, warning] of [
    [twin, /already.*\(lena/],
    [deadBeforeTheWedding, /Marriage/],
  ]) {
    assert.match((await dryRun(open, operations)).warnings.join(), warning);
    assert.doesNotMatch(JSON.stringify(await dryRun(client, operations)), /lena|Marriage/i);
  }
  for (const operation of [
    update('people', 'paul', { add: { tag_list: [`${living('tag').slice(0, -1)}x`] } }),
    create('events', { type: `${living('event type').slice(0, -1)}x` }),
    create('families', { father_handle: 'mia', child_ref_list: ['otto'] }),
    create('people', { gramps_id: 'lena' }),
    remove('people', 'otto'),
    remove('people', 'karl'),
    merge('families', 'ottos', 'lenas'),
  ]) {
    await dryRun(client, [operation]);
  }
});

test('a card shows the living as stubs, and what it applies keeps their links', async (t) => {
  const apps = await overheard(connectWithApps(t, server, hidingKey));
  const { child_ref_list } = await stored('families', 'ottos');
  const card = await propose(apps, [
    update('families', 'ottos', { changes: { child_ref_list: ['paul', 'foundling'] } }),
    update('people', 'otto', { changes: { note_list: [] } }),
  ]);
  await call(apps, 'get_card', { card_id: card.id, key: (await readPage(apps)).key });
  assert.doesNotMatch(JSON.stringify(card), /Adopted|\b1961\b/);

  const selection = { 0: true, 1: false };
  const outcome = await call(apps, 'confirm_changes', { token: card.token, selection });

  assert.equal(outcome.status, 'applied');
  const after = await stored('families', 'ottos');
  assert.deepEqual(after.child_ref_list.slice(0, 2), child_ref_list);
  assert.equal(after.child_ref_list.length, 3);
});

async function assertRefused(as) {
  const before = await stored('people', 'paul');
  const operations = [update('people', 'paul', { changes: { gender: 2 } })];
  const { message } = await applyChanges(as, { operations }, 'not_applied');
  assert.match(message, /Living people are hidden from you/);
  assert.deepEqual(await stored('people', 'paul'), before);
}

test('GRAMPS_MCP_LIVING=hide without a replica refuses every write', async (t) => {
  const own = settings(t, NEWEST_URL, [SCRATCH_TREE], { GRAMPS_MCP_LIVING: 'hide' });
  await assertRefused(await connect(t, await startServer(t, own), { answer: confirm }));
});

test('a write is refused when tree-service is gone', async () => {
  await server.tree.stop();
  await assertRefused(client);
});
