// A tree starts from its file, and only if that is surely the tree that Gramps has now.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { call, connect } from '../support/clients.js';
import { entry, TreesFile } from '../support/fleet.js';
import { BACKENDS, Gramps, NEWEST_URL, personNamed, SCRATCH_TREE } from '../support/gramps.js';
import { until } from '../support/lifetime.js';
import { checked } from '../support/metrics.js';
import { startProxy } from '../support/proxy.js';
import { BINARY, settings, startServer, WITH_REPLICA } from '../support/server.js';

const FROM_FILE = 'from its file';
const ADA = 'ada'.padEnd(20, '0');

const folderOf = (env) => join(env.GRAMPS_MCP_DATA_DIR, 'replicas');
const filesOf = (env) => readdirSync(folderOf(env)).map((name) => join(folderOf(env), name));
const person = (name, handle = name) => ({
  _class: 'Person',
  handle,
  ...personNamed(name, 'Wren'),
});

/** Starts and stops a server. Says how it loaded, or why not from its file, and whom it then found. */
async function run(t, env) {
  const server = await startServer(t, env);
  await checked(server, SCRATCH_TREE);
  const client = await connect(t, server);
  const { people } = await call(client, 'find_people', { name: 'Wren' });
  await client.close();
  await server.stop();
  return {
    how: server.log.match(/(?<=is not used\. ).*|from its file/)?.[0] ?? 'afresh',
    names: people.map(({ name }) => name.split(' ')[0]).sort(),
  };
}

/** A tree of Ada and Tom behind a proxy, which one server has loaded and saved. */
async function saved(t, url = NEWEST_URL) {
  const gramps = await Gramps.clearScratchTree(url);
  await gramps.send('POST', '/objects/', [person('Ada', ADA), person('Tom')]);
  const proxy = await startProxy(t, url);
  const env = settings(t, proxy.url, [SCRATCH_TREE], WITH_REPLICA);
  assert.deepEqual(await run(t, env), { how: 'afresh', names: ['Ada', 'Tom'] });
  return { gramps, proxy, env };
}

async function assertRefused(t, env, reason, names = ['Ada', 'Tom']) {
  const result = await run(t, env);
  assert.match(result.how, reason);
  assert.deepEqual(result.names, names);
}

for (const [version, url] of Object.entries(BACKENDS)) {
  test(`on the ${version} Gramps, it catches up with edits, and gives way to an import`, async (t) => {
    const { gramps, env } = await saved(t, url);
    assert.deepEqual(await run(t, env), { how: FROM_FILE, names: ['Ada', 'Tom'] });

    await gramps.update('people', ADA, personNamed('Adela', 'Wren'));
    await gramps.send('DELETE', '/people/Tom');
    await gramps.create('people', personNamed('Eve', 'Wren'));
    assert.deepEqual(await run(t, env), { how: FROM_FILE, names: ['Adela', 'Eve'] });
    assert.ok(!readFileSync(filesOf(env)[0]).includes('Tom'), 'A deleted record stays on disk.');

    await gramps.import([person('Ivo')]);
    await assertRefused(t, env, /changed wholesale/, ['Adela', 'Eve', 'Ivo']);
    assert.equal((await run(t, env)).how, FROM_FILE);
  });
}

// The file's mark then names an entry of another time, as when Gramps has been put back from a backup.
test('a history whose numbers are used again is not followed', async (t) => {
  const { gramps, proxy, env } = await saved(t);
  await gramps.update('people', ADA, personNamed('Adela', 'Wren'));
  const isMark = ({ path }) => path.includes('/history/?sort=id&');
  const lift = proxy.intercept(isMark, async (exchange) => {
    const reply = await exchange.forward();
    const [last] = JSON.parse(reply.body);
    exchange.answer({
      ...reply,
      body: JSON.stringify([{ ...last, timestamp: last.timestamp - 0.001 }]),
    });
  });
  assert.equal((await run(t, env)).how, FROM_FILE);
  lift();
  await assertRefused(t, env, /history is not the one/, ['Adela', 'Tom']);
});

for (const [what, edit, names] of [
  ['an edit', (gramps) => gramps.update('people', ADA, personNamed('Ida', 'Wren')), ['Ida', 'Tom']],
  ['a deletion', (gramps) => gramps.send('DELETE', '/people/Tom'), ['Ada']],
]) {
  test(`${what} that left no history is noticed`, async (t) => {
    const { gramps, proxy, env } = await saved(t);
    const [{ id }] = await gramps.get('/transactions/history/?sort=-id&page=1&pagesize=1');
    await edit(gramps);
    const isHistory = ({ path }) => path.startsWith('/transactions/history/');
    proxy.intercept(isHistory, (exchange) => {
      exchange.path += `&before_id=${id + 1}`;
      return exchange.pass();
    });
    await assertRefused(t, env, /without a trace/, names);
  });
}

// As when only the tree's database has been put back: the record is again as old as all the others.
test('an edit that Gramps no longer has is noticed', async (t) => {
  const { gramps, proxy, env } = await saved(t);
  await setTimeout(1000); // Times of change are in seconds.
  await gramps.update('people', ADA, personNamed('Adela', 'Wren'));
  assert.equal((await run(t, env)).how, FROM_FILE);
  const isNewest = ({ path, body }) => path === '/people/query/' && body.includes('"desc"');
  proxy.intercept(isNewest, async (exchange) => {
    const reply = await exchange.forward();
    const items = JSON.parse(reply.body).items.filter(({ handle }) => handle !== ADA);
    exchange.answer({ ...reply, body: JSON.stringify({ items }) });
  });
  await assertRefused(t, env, /without a trace/, ['Adela', 'Tom']);
});

test('a file that is too large does not keep out a tree that now fits', async (t) => {
  const { gramps, env } = await saved(t);
  await gramps.create('notes', { handle: 'long', text: { string: 'long '.repeat(400_000) } });
  await run(t, env);
  await gramps.send('DELETE', '/notes/long');
  await assertRefused(t, { ...env, GRAMPS_MCP_REPLICA_MEMORY_MB: '1' }, /does not fit/);
});

test('another Gramps at the same address is not served from it', async (t) => {
  const { proxy, env } = await saved(t);
  const other = await Gramps.clearScratchTree(BACKENDS.oldest);
  await other.send('POST', '/objects/', [person('Bea', ADA), person('Tom')]);
  proxy.upstream = BACKENDS.oldest;
  await assertRefused(t, env, /another Gramps/, ['Bea', 'Tom']);
});

test('another account is not served from it, and no other user can read it', async (t) => {
  const { env } = await saved(t);
  assert.equal(statSync(filesOf(env)[0]).mode & 0o077, 0);
  const member = { GRAMPS_MCP_TREE_EMPTY_2_USERNAME: `${SCRATCH_TREE}-member` };
  await assertRefused(t, { ...env, ...member }, /another Gramps, account/);
});

test('a torn, empty or altered file is replaced', async (t) => {
  const { env } = await saved(t);
  const [file] = filesOf(env);
  for (const damage of [
    () => truncateSync(file, statSync(file).size - 9),
    () => truncateSync(file),
    () => writeFileSync(file, readFileSync(file, 'latin1').replace('Ada', 'Eda'), 'latin1'),
  ]) {
    damage();
    await assertRefused(t, env, /damaged/);
  }
  assert.equal((await run(t, env)).how, FROM_FILE);
});

test('a disk without room for it costs nothing but the time, and leaves no part', async (t) => {
  const { gramps, env } = await saved(t);
  await gramps.create('notes', { text: { string: 'long '.repeat(400_000) } });
  const limited = ['-c', 'trap "" XFSZ; ulimit -f 1000; exec "$0"', BINARY];
  const server = await startServer(t, env, limited, '/bin/bash');
  await server.logged(/was not saved for the next start: File too large/);
  await checked(server, SCRATCH_TREE);
  await server.stop();
  assert.equal(filesOf(env).length, 1);
  assert.equal((await run(t, env)).how, FROM_FILE);
});

test('two processes may write it at once', async (t) => {
  const { gramps, env } = await saved(t);
  await gramps.import([person('Ivo')]);
  const names = ['Ada', 'Ivo', 'Tom'];
  for (const each of await Promise.all([run(t, env), run(t, env)]))
    assert.deepEqual(each.names, names);
  assert.equal(filesOf(env).length, 1);
  assert.deepEqual(await run(t, env), { how: FROM_FILE, names });
});

test('it goes with its tree, and when it is turned off', async (t) => {
  const [kept, removed] = ['kept', 'removed'].map((id) => entry(id, NEWEST_URL, SCRATCH_TREE));
  const trees = new TreesFile(t, [kept, removed], WITH_REPLICA);
  const server = await startServer(t, trees.env);
  await Promise.all([checked(server, 'kept'), checked(server, 'removed')]);
  assert.equal(filesOf(trees.env).length, 2);
  trees.write([kept]);
  await until('one file is gone', () => filesOf(trees.env).length === 1);
  await server.stop();
  await checked(await startServer(t, { ...trees.env, GRAMPS_MCP_REPLICA_FILES: 'off' }), 'kept');
  assert.deepEqual(filesOf(trees.env), []);
});
