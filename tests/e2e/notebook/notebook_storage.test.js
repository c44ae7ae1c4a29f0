// Nothing in a notebook is lost: not to a crash, a move between stores, or an upgrade.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { connect } from '../support/clients.js';
import { SCRATCH_TREE } from '../support/gramps.js';
import { temporaryDirectory, until } from '../support/lifetime.js';
import {
  Notebook,
  notebookSettings,
  plantFamily,
  property,
  Records,
  STORES,
} from '../support/notebook.js';
import { launchRedis } from '../support/redis.js';
import { launch, runCommand, startServer } from '../support/server.js';

// Written by the first release with a notebook. Never write it anew: users have files like it.
const FORMAT_1 = join(import.meta.dirname, '../../data/notebook-format-1.jsonl');
const TEXT = 'Zoë 张 🚢 "may" be [[I0044]].\r\nSee [[Ship lists]].';
const KIT = { number: 7, cm: 0.1, sure: false, taken: '1850-03-04', scan: 'AP8=', more: [{}] };

await plantFamily();

const newStore = (t, store, more) => notebookSettings(t, store, more, [SCRATCH_TREE, 'empty']);

async function serve(t, env) {
  const server = await startServer(t, env);
  const client = await connect(t, server);
  const [notebook, records] = [Notebook, Records].map(
    (Of) => new Of(client, { tree: SCRATCH_TREE }),
  );
  return { server, notebook, records, elsewhere: new Notebook(client, { tree: 'empty' }) };
}

async function succeed(env, ...args) {
  const { status, log, output } = await runCommand(env, 'notebook', ...args);
  assert.equal(status, 0, log);
  return output;
}

async function assertRefused(env, args, reason) {
  const { status, log } = await runCommand(env, 'notebook', ...args);
  assert.ok(Number.isInteger(status) && status !== 0, `Ended with ${status}`);
  assert.match(log, reason);
}

function fileWith(t, text) {
  const file = join(temporaryDirectory(t), 'notebook.jsonl');
  writeFileSync(file, text);
  return file;
}

const linesOf = (text) => text.trim().split('\n').map(JSON.parse);

/** Writes one of everything. */
async function fill({ notebook, records, elsewhere }) {
  await notebook.write('Doe/origins', 'First lead', TEXT);
  await notebook.run('add_bookmark', { id: 'S0001', page: 3, note: 'Baptisms' });
  await elsewhere.write('Other tree', 'Other page', 'Text');
  await records.defineObject(
    'Kit',
    property('number', 'INTEGER', { is_primary_key: true }),
    property('cm', 'FLOAT', { is_indexed: true }),
    property('sure', 'BOOLEAN', { is_indexed: true }),
    property('taken', 'DATETIME', { is_indexed: true }),
    property('scan', 'BLOB', { is_indexed: true }),
    property('more', 'JSON', { is_indexed: true }),
  );
  await records.defineRelation('MATCHES', ['Kit'], ['Person'], property('side'));
  const { id } = await records.put('Kit', KIT, { weight: 0 });
  await records.relate('MATCHES', id, 'I0044', { properties: { side: 'paternal' } });
}

/** Reads what `fill` wrote, through every index and count that it needs. */
async function assertFilled({ notebook, records, elsewhere }) {
  const page = await notebook.read('First lead');
  assert.deepEqual([page.text, page.links_to[0].title], [TEXT, 'Ship lists']);
  assert.equal((await notebook.write('Doe/origins', 'First lead', TEXT)).page, page.page);
  assert.equal((await notebook.run('describe', { id: 'I0044' })).research_pages[0].page, page.page);
  const { projects, bookmarks } = await notebook.list();
  assert.deepEqual([projects.length, bookmarks[0].page, bookmarks[0].note], [1, 3, 'Baptisms']);
  assert.deepEqual(await elsewhere.search('text'), ['Other page']);

  const [kit] = await records.find('Kit');
  assert.deepEqual([kit.properties, kit.weight], [KIT, 0]);
  for (const [name, value] of Object.entries(KIT)) {
    assert.deepEqual(await records.find('Kit', { [name]: value }), [kit], name);
  }
  const matches = await records.relations('incoming', 'Person', 'I0044', 'MATCHES');
  assert.deepEqual(matches[0].properties, { side: 'paternal' });
  assert.deepEqual(await records.relations('outgoing', 'Kit', kit.id), matches);
  await assert.rejects(records.put('Kit', { number: 7 }), /unique/);
  assert.match(await records.refusal('delete_object_type', { type_name: 'Kit' }), /1 object/);
}

for (const store of Object.keys(STORES)) {
  test(`on ${store}, every acknowledged write survives kill -9, and none is half there`, async (t) => {
    const redis = store === 'Redis' && (await launchRedis(t));
    const env = await newStore(t, 'SQLite', redis.env);
    const { server, notebook, records, elsewhere } = await serve(t, env);
    await fill({ notebook, records, elsewhere });
    await records.defineObject('Tick', property('n', 'INTEGER', { is_unique: true }));
    const [pages, ticks] = [[], []];
    async function keepWriting(acknowledged, write) {
      for (let n = 0; ; n++) acknowledged.push(await write(n));
    }
    const writers = Promise.allSettled([
      keepWriting(pages, (n) => elsewhere.write('Crash', `Page ${n}`, `[[Stub ${n}]]`)),
      keepWriting(ticks, (n) => records.put('Tick', { n })),
    ]);
    await until('both are under way', () => pages.length > 10 && ticks.length > 10);

    const killed = server.kill();
    redis.redis?.signal('SIGKILL');
    await Promise.all([killed, redis.redis?.exited, writers]);
    await redis.again?.();

    const after = await serve(t, env);
    await assertFilled(after);
    for (const { page, title } of pages)
      assert.equal((await after.elsewhere.read(page)).title, title);
    assert.equal((await after.elsewhere.list('Crash')).total % 2, 0, 'Each page has its stub.');
    for (const tick of ticks)
      assert.deepEqual(await after.records.find('Tick', tick.properties), [tick]);
  });

  test(`an export in format 1 imports into ${store}`, async (t) => {
    const env = await newStore(t, store);

    await succeed(env, 'import', FORMAT_1);

    assert.deepEqual(
      linesOf(await succeed(env, 'export')),
      linesOf(readFileSync(FORMAT_1, 'utf8')),
    );
    const served = await serve(t, env);
    await assertFilled(served);
    assert.equal((await served.elsewhere.read('Shared')).author, 'editor@empty.example.org');
    await assert.rejects(served.elsewhere.read('Unshared'), /no page/);
    await assert.rejects(served.elsewhere.write('Closed', 'More', 'Text'), /archived/);
  });
}

test('everything goes from SQLite to Redis and back, while the server runs', async (t) => {
  const [first, redis, last] = await Promise.all(
    ['SQLite', 'Redis', 'SQLite'].map((store) => newStore(t, store)),
  );
  const source = await serve(t, first);
  await fill(source);
  const links = Array.from({ length: 500 }, (_, index) => `[[Stub ${index}]]`);
  await source.elsewhere.write('Other tree', 'More than one batch', links.join());
  const file = fileWith(t, 'The last export');

  await succeed(first, 'export', file);
  await succeed(redis, 'import', file);
  const importer = launch(t, last, ['notebook', 'import']);
  importer.process.stdin.end(await succeed(redis, 'export'));

  assert.equal(await importer.exited, 0, importer.log);
  assert.equal(await succeed(last, 'export'), readFileSync(file, 'utf8'));
  for (const env of [redis, last]) await assertFilled(await serve(t, env));
});

test('an export holds the trees that are named, for its owner alone', async (t) => {
  const env = await newStore(t, 'SQLite');
  await succeed(env, 'import', FORMAT_1);
  const folder = temporaryDirectory(t);
  const file = join(folder, 'export.jsonl');

  await succeed(env, 'export', '--tree', 'empty', file);

  await assertRefused(env, ['export', '--tree', 'emty', file], /no tree.*emty/);
  await assertRefused(env, ['export', join(folder, 'missing', 'file')], /cannot be written/);
  const trees = linesOf(readFileSync(file, 'utf8')).flatMap(({ tree }) => tree ?? []);
  assert.deepEqual([trees, readdirSync(folder)], [['empty'], ['export.jsonl']]);
  assert.equal(statSync(file).mode & 0o077, 0);
});

test('delete-page deletes one page of one author', async (t) => {
  const env = await newStore(t, 'SQLite');
  const { elsewhere } = await serve(t, env);
  const { page } = await elsewhere.write('Project', 'Doomed', 'See [[Kept]]');
  await assertRefused(env, ['delete-page', page, '--author', 'ben@example.org'], /no page/);

  await succeed(env, 'delete-page', page);

  await assert.rejects(elsewhere.read(page), /no page/);
  await assertRefused(env, ['delete-page', page], /no page/);
  await succeed(env, 'delete-page', (await elsewhere.read('Kept')).page);
  assert.deepEqual(linesOf(await succeed(env, 'export')).at(-1), { items: 0 });
});

test('a file that is damaged or missing is refused', async (t) => {
  const env = await newStore(t, 'SQLite');
  await assertRefused(env, ['import', fileWith(t, '{}')], /Nothing was imported.*not a file from/);
  await assertRefused(env, ['import', join(temporaryDirectory(t), 'missing')], /cannot be read/);
});
