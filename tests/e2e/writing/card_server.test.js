// Review cards across clients, settings, restarts and replicas. The unit tests have their rules.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectWithApps, createPerson, firstNames, propose, readPage } from '../support/card.js';
import { applyChanges, call, confirm, connect } from '../support/clients.js';
import { Gramps, NEWEST_URL, unique } from '../support/gramps.js';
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

async function proposeAda(someClient) {
  const surname = unique('Wren');
  return { surname, ...(await propose(someClient, [createPerson('Ada', surname)])) };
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

test('a token works once, even when sent twice at a time', async () => {
  const { surname, token } = await proposeAda(client);

  const outcomes = await Promise.all([settle(client, token), settle(client, token)]);
  const repeat = await settle(client, token, { cancel: true });

  assert.equal(repeat.status, 'applied');
  assert.deepEqual(outcomes, [repeat, repeat]);
  assert.deepEqual(await firstNames(gramps, surname), ['Ada']);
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
