// What the server guarantees about review cards, whatever the page does.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  APP_MIME_TYPE,
  connectWithApps,
  createPerson,
  firstNames,
  newFamily,
  peopleNamed,
  propose,
  readPage,
  rename,
  swapFatherAndSon,
} from '../support/card.js';
import { applyChanges, call, confirm, connect } from '../support/clients.js';
import { Gramps, NEWEST_URL, personNamed, unique } from '../support/gramps.js';
import { wholeFile } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { settings, startServer } from '../support/server.js';

const gramps = await Gramps.logIn(NEWEST_URL);
const server = await startServer(wholeFile, settings(wholeFile, NEWEST_URL));
const client = await connectWithApps(wholeFile, server);

const startWith = (t, overrides) => startServer(t, settings(t, NEWEST_URL, ['sample'], overrides));

async function toolsOf(someClient) {
  const { tools } = await someClient.listTools();
  return Object.fromEntries(tools.map((tool) => [tool.name, tool]));
}

async function proposeAda(someClient, more) {
  const surname = unique('Wren');
  return { surname, ...(await propose(someClient, [createPerson('Ada', surname)], more)) };
}

/** Confirms a card, by default its first change alone, and returns the outcome. */
function settle(someClient, token, more = {}) {
  return call(someClient, 'confirm_changes', { token, selection: { 0: true }, edits: {}, ...more });
}

/** An unlisted tool is a protocol error, and a refused call a tool error. */
async function assertRefused(someClient, name, args) {
  const result = await someClient.callTool({ name, arguments: args }).catch((error) => {
    assert.equal(error.code, -32602, error.message);
    return { isError: true };
  });
  assert.ok(result.isError, JSON.stringify(result));
}

for (const sdk of ['1.x', '2.x legacy', '2.x modern']) {
  test(`a ${sdk} client with Apps gets a card instead of a question`, async (t) => {
    const apps = await connectWithApps(t, server, { sdk, answer: confirm });
    const tools = await toolsOf(apps);
    const { ui, 'ui/resourceUri': flatUri } = tools.apply_changes._meta;
    assert.equal(flatUri, ui.resourceUri);
    assert.deepEqual(ui.visibility, ['model']);
    assert.equal(tools.apply_changes.outputSchema, undefined);
    assert.deepEqual(tools.confirm_changes._meta.ui.visibility, ['app']);
    assert.deepEqual(tools.get_card._meta.ui.visibility, ['app']);

    const { surname, token } = await proposeAda(apps);
    assert.deepEqual(apps.questions, []);
    assert.deepEqual(await firstNames(gramps, surname), []);
    assert.equal((await settle(apps, token)).status, 'applied');
    assert.deepEqual(await firstNames(gramps, surname), ['Ada']);
  });

  test(`a ${sdk} client without Apps is asked, and cannot use the card's tools`, async (t) => {
    const plain = await connect(t, server, { sdk, answer: confirm });
    const { surname, token, id } = await proposeAda(client);
    const { key, uri } = await readPage(client);

    const tools = await toolsOf(plain);
    assert.ok(!tools.confirm_changes && !tools.get_card);
    await assertRefused(plain, 'confirm_changes', { token, selection: { 0: true }, edits: {} });
    await assertRefused(plain, 'get_card', { card_id: id, key });
    await assert.rejects(plain.readResource({ uri }));
    await applyChanges(plain, { operations: [createPerson('Tom', surname)] });
    assert.equal(plain.questions.length, 1);
    assert.deepEqual(await firstNames(gramps, surname), ['Tom']);
  });
}

test('GRAMPS_MCP_UI=off asks even a client with Apps', async (t) => {
  const off = await startWith(t, { GRAMPS_MCP_UI: 'off' });
  const apps = await connectWithApps(t, off, { answer: confirm });

  const tools = await toolsOf(apps);
  assert.ok(!tools.confirm_changes && !tools.get_card && !tools.apply_changes._meta?.ui);
  await applyChanges(apps, { operations: [createPerson('Ada', unique('Wren'))] });
  assert.equal(apps.questions.length, 1);
});

test('GRAMPS_MCP_UI=prefab-always gives any client the card, but not get_card', async (t) => {
  const plain = await connect(t, await startWith(t, { GRAMPS_MCP_UI: 'prefab-always' }));

  const { token, id } = await proposeAda(plain);
  assert.ok(!(await toolsOf(plain)).get_card);
  assert.equal((await readPage(plain)).key, '');
  await assertRefused(plain, 'get_card', { card_id: id, key: '' });
  assert.equal((await settle(plain, token)).status, 'applied');
});

test('the model sees the summary and the card id, but neither token nor key', async () => {
  const { result, token, id, surname } = await proposeAda(client);
  const { key } = await readPage(client);

  for (const part of [result.content, result.structuredContent]) {
    const text = JSON.stringify(part);
    assert.ok(text.includes(id) && text.includes(`Ada ${surname}`));
    assert.ok(!text.includes(token) && !text.includes(key));
  }
  assert.equal((await settle(client, id)).status, 'not_applied');
  assert.deepEqual(await firstNames(gramps, surname), []);
});

test('get_card gives the token only for the key in the page', async () => {
  const { token, id, card } = await proposeAda(client);
  const { key } = await readPage(client);

  for (const wrong of ['', id, `${key}x`])
    await assertRefused(client, 'get_card', { card_id: id, key: wrong });
  assert.deepEqual(await call(client, 'get_card', { card_id: id, key }), {
    state: 'open',
    token,
    card,
  });
  assert.ok(Math.abs(card.expires_at_ms - Date.now() - 30 * 60_000) < 60_000);
});

test('the page is self-contained and is not listed', async () => {
  const { mimeType, text, _meta } = await readPage(client);

  assert.equal(mimeType, APP_MIME_TYPE);
  assert.equal(_meta?.ui?.csp, undefined);
  assert.doesNotMatch(text, /\s(src|href)=|url\(|@import/);
  assert.doesNotMatch(JSON.stringify(await client.listResources()), /ui:\/\//);
});

test('a token works once, even when sent twice at a time', async () => {
  const { surname, token } = await proposeAda(client);

  const outcomes = await Promise.all([settle(client, token), settle(client, token)]);
  const repeat = await settle(client, token, { cancel: true });

  assert.equal(repeat.status, 'applied');
  assert.deepEqual(outcomes, [repeat, repeat]);
  assert.deepEqual(await firstNames(gramps, surname), ['Ada']);
});

test('cancelling spends the token', async () => {
  const { surname, token } = await proposeAda(client);

  assert.equal((await call(client, 'confirm_changes', { token, cancel: true })).status, 'declined');

  assert.equal((await settle(client, token)).status, 'declined');
  assert.deepEqual(await firstNames(gramps, surname), []);
});

test('a token is for its own tree', async (t) => {
  const apps = await connectWithApps(
    t,
    await startServer(t, settings(t, NEWEST_URL, ['sample', 'empty'])),
  );
  const { surname, token } = await proposeAda(apps, { tree: 'sample' });

  assert.notEqual((await settle(apps, token, { tree: 'empty' })).status, 'applied');
  assert.deepEqual(await firstNames(gramps, surname), []);
  assert.equal((await settle(apps, token, { tree: 'sample' })).status, 'applied');
});

test('a bad selection or edit is invalid and leaves the token usable', async () => {
  const surname = unique('Wren');
  const { token, card } = await propose(client, newFamily(surname));
  const [{ key }] = card.changes[0].fields;

  for (const bad of [
    { selection: { 0: true, 99: true } },
    { selection: { first: true } },
    { selection: { 1: true } },
    { edits: { ed99: 'Maria' } },
    { edits: { [key]: ' ' } },
    { edits: { [key]: 'x'.repeat(501) } },
    { edits: { [key]: 'Ma\u0000ria' } },
  ]) {
    const { status, card_state } = await settle(client, token, bad);
    assert.deepEqual([status, card_state], ['invalid', 'open'], JSON.stringify(bad));
  }
  assert.equal((await settle(client, token, { selection: {} })).card_state, 'open');
  assert.deepEqual(await firstNames(gramps, surname), []);

  assert.equal((await settle(client, token, { edits: { [key]: ' Maria ' } })).status, 'applied');
  const { Maria, ...others } = await peopleNamed(gramps, surname);
  assert.deepEqual([Maria.family_list, others], [[], {}]);
});

test('a trimmed set is checked like any other', async () => {
  const { token } = await propose(client, await swapFatherAndSon(gramps));

  const { status, message, card_state } = await settle(client, token, { selection: { 1: true } });

  assert.deepEqual([status, card_state], ['invalid', 'open']);
  assert.match(message, /their own ancestor/);
});

test('nothing is written if a record changed since the card was drawn', async () => {
  const surname = unique('Wren');
  const handle = await gramps.create('people', personNamed('Jon', surname));
  const { token } = await propose(client, [createPerson('Ada', surname), rename(handle, 'John')]);
  await gramps.update('people', handle, { gender: 1 });

  const { status, card_state } = await settle(client, token, { selection: { 0: true, 1: true } });

  assert.deepEqual([status, card_state], ['not_applied', 'stale']);
  assert.deepEqual(await firstNames(gramps, surname), ['Jon']);
});

test('a card outlives a restart', async (t) => {
  const env = settings(t, NEWEST_URL);
  const first = await startServer(t, env);
  const before = await connectWithApps(t, first);
  const { surname, token, id } = await proposeAda(before);
  const { key } = await readPage(before);
  await first.kill();

  const after = await connectWithApps(t, await startServer(t, env));

  assert.equal((await call(after, 'get_card', { card_id: id, key })).token, token);
  assert.equal((await settle(after, token)).status, 'applied');
  assert.deepEqual(await firstNames(gramps, surname), ['Ada']);
});

test('a card from one replica is applied on another, once', async (t) => {
  const shared = await startRedis(t);
  const one = await connectWithApps(t, await startWith(t, shared));
  const other = await connectWithApps(t, await startWith(t, shared));
  const { surname, token, id } = await proposeAda(one);
  const { key } = await readPage(one);

  assert.equal((await call(other, 'get_card', { card_id: id, key })).token, token);
  const outcome = await settle(other, token);

  assert.equal(outcome.status, 'applied');
  assert.deepEqual(await settle(one, token), outcome);
  assert.deepEqual(await firstNames(gramps, surname), ['Ada']);
});
