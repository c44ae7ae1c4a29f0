// The replica and the cache never hide a change for longer than allowed, and give way to Gramps.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { create, undo, update } from '../support/changes.js';
import { applyChanges, call, callError, confirm, connect } from '../support/clients.js';
import {
  BACKENDS,
  Gramps,
  NEWEST_URL,
  personNamed,
  SCRATCH_TREE,
  unique,
} from '../support/gramps.js';
import { grampsXml } from '../support/gramps_xml.js';
import { until } from '../support/lifetime.js';
import { checked, Metrics, WATCHED } from '../support/metrics.js';
import { startProxy } from '../support/proxy.js';
import { settings, startFour, startServer } from '../support/server.js';

const [FATHER, SON, NOTE] = ['father', 'son', 'note'].map((name) => name.padEnd(20, '0'));
const RECORDS = [
  { _class: 'Person', handle: FATHER, gender: 1, ...personNamed('John', 'Wren') },
  { _class: 'Person', handle: SON, gender: 1, ...personNamed('Tom', 'Finch') },
  { _class: 'Family', handle: 'family', father_handle: FATHER, child_ref_list: [{ ref: SON }] },
  { _class: 'Note', handle: NOTE, text: { string: 'Kept bees' } },
];

const READS = {
  record: ['get_object', { object_type: 'people', handle: SON }],
  links: ['get_object', { object_type: 'people', handle: SON, backlinks: true }],
  list: ['list_objects', { object_type: 'people' }],
  relation: ['get_relation', { handle1: SON, handle2: FATHER }],
  profile: ['get_object', { object_type: 'people', handle: SON, profile: ['self'] }],
};

const staleness = (seconds) => ({ GRAMPS_MCP_MAX_STALENESS: `${seconds}` });
const ONLY_CACHE = { GRAMPS_MCP_REPLICA: 'off' };

const isHistory = ({ path }) => path.startsWith('/transactions/history/');
const isProfile = ({ path }) => path.includes('profile=');
const isPageOf =
  (type) =>
  ({ path }) =>
    path === `/${type}/query/`;
const renamed = (first_name) => personNamed(first_name, 'Finch');
const loadsOf = (server) => server.log.match(/is in memory/g).length;

async function newTree(url = NEWEST_URL) {
  const gramps = await Gramps.clearScratchTree(url);
  await gramps.import(RECORDS);
  return gramps;
}

/** A server in front of `proxy`, and ways to read from it. */
async function startReader(
  t,
  proxy,
  overrides,
  { trees = [SCRATCH_TREE], start = startServer } = {},
) {
  const started = await start(t, settings(t, proxy.url, trees, { ...WATCHED, ...overrides }));
  const server = started.tree ?? started;
  const metrics = await Metrics.of(server);
  const client = await connect(t, started, { answer: confirm });
  const read = (name) => call(client, ...READS[name]);
  return {
    server,
    metrics,
    client,
    read,
    readFrom: (source, name) => metrics.from(source, () => read(name)),
    sonsName: async () => (await read('record')).primary_name.first_name,
  };
}

/** The same, once a new tree is in memory. */
async function startLoaded(t, overrides, { url = NEWEST_URL, ...options } = {}) {
  const [gramps, proxy] = [await newTree(url), await startProxy(t, url)];
  const reader = await startReader(t, proxy, overrides, options);
  await checked(reader.server, SCRATCH_TREE);
  return { gramps, proxy, ...reader };
}

for (const [shape, start] of Object.entries({
  'one process': startServer,
  'four processes': startFour,
})) {
  test(`a write through ${shape} shows in the very next read`, async (t) => {
    const { client, read, readFrom } = await startLoaded(t, staleness(3600), { start });
    const look = async () => [
      (await readFrom('replica', 'record')).primary_name.first_name,
      (await readFrom('gramps', 'profile')).profile.name_given,
      (await readFrom('replica', 'list')).result.map((person) => person.primary_name.first_name),
      (await read('relation')).relationship_string,
    ];
    const before = await look();
    assert.deepEqual(before, ['Tom', 'Tom', ['Tom', 'John'], 'father']);

    const outcome = await applyChanges(client, {
      operations: [
        update('people', SON, { changes: personNamed('Tim', 'Yew') }),
        update('families', 'family', { remove: { child_ref_list: [SON] } }),
        create('people', personNamed('Ada', 'Ash')),
      ],
    });
    assert.deepEqual(await look(), ['Tim', 'Tim', ['Ada', 'John', 'Tim'], '']);

    await applyChanges(client, undo(outcome));
    assert.deepEqual(await look(), before);
  });
}

test('an outside edit shows in the first read after the allowed staleness', async (t) => {
  const { gramps, metrics, sonsName } = await startLoaded(t, staleness(0.5));
  for (const name of ['Tim', 'Ted']) {
    await sonsName();
    await gramps.update('people', SON, renamed(name));
    await sleep(500);
    assert.equal(await metrics.from('replica', sonsName), name);
  }
});

for (const [backend, url] of Object.entries(BACKENDS)) {
  test(`outside changes on the ${backend} Gramps, with no staleness allowed`, async (t) => {
    const reader = await startLoaded(t, staleness(0), { url });
    const { gramps, proxy, server, metrics, client, readFrom, sonsName } = reader;
    const notes = async () => {
      const { result } = await call(client, 'list_objects', { object_type: 'notes' });
      return result.map(({ text }) => text.string).sort();
    };
    const assertNotes = async (...texts) => {
      assert.deepEqual(await notes(), texts);
      await until(
        'the tree is in memory',
        async () => (await metrics.counting(notes)).sources.replica,
      );
      assert.deepEqual(await metrics.from('replica', notes), texts);
    };

    await t.test('an edit shows at once, for a few small requests', async () => {
      await gramps.update('people', SON, renamed('Tim'));
      const earlier = proxy.requests.length;
      assert.equal(await metrics.from('replica', sonsName), 'Tim');

      const requests = proxy.requests.slice(earlier);
      assert.ok(requests.length <= 4, requests.map(({ path }) => path).join('\n'));
      const others = requests.filter((request) => !isHistory(request));
      assert.deepEqual(
        others.map(({ path, body }) => [path, body.includes(SON)]),
        [['/people/query/', true]],
      );
    });

    await t.test('so do the side effects of a deletion', async () => {
      await gramps.send('DELETE', '/families/family');
      const { parent_family_list, backlinks } = await readFrom('replica', 'links');
      assert.deepEqual([parent_family_list, backlinks], [[], {}]);
      assert.equal((await readFrom('replica', 'relation')).relationship_string, '');
      assert.equal(loadsOf(server), 1);
    });

    await t.test('an import, which history does not describe, is caught', async () => {
      await gramps.import([{ _class: 'Note', handle: 'n', text: { string: 'Imported' } }]);
      await assertNotes('Imported', 'Kept bees');
    });

    await t.test('so is a bulk delete', async () => {
      await gramps.send('POST', '/objects/delete/?namespaces=notes');
      await assertNotes();
    });

    await t.test('so is a restore', async () => {
      await gramps.send('POST', '/importers/gramps/file/restore', grampsXml(RECORDS));
      await assertNotes('Kept bees');
      assert.equal(await sonsName(), 'Tom');
    });

    await t.test('so is emptying the tree', async () => {
      await Gramps.clearScratchTree(url);
      await assertNotes();
    });
  });
}

test('during the load Gramps answers, and edits are not lost', async (t) => {
  const [gramps, proxy] = [await newTree(), await startProxy(t, NEWEST_URL)];
  const held = proxy.hold(isPageOf('notes'));
  const { server, metrics, client, readFrom } = await startReader(t, proxy, staleness(3600));
  const exchange = await held;
  assert.ok(proxy.requests.some(isPageOf('people')));
  assert.equal(await metrics.isReady(SCRATCH_TREE), false);
  await readFrom('gramps', 'record');

  const oldPage = await exchange.forward();
  await gramps.update('people', SON, renamed('Tim'));
  await gramps.send('DELETE', `/notes/${NOTE}`);
  exchange.answer(oldPage);
  await checked(server, SCRATCH_TREE);

  assert.equal(await metrics.isReady(SCRATCH_TREE), true);
  assert.equal((await readFrom('replica', 'record')).primary_name.first_name, 'Tim');
  await metrics.from('replica', () =>
    callError(client, 'get_object', { object_type: 'notes', handle: NOTE }),
  );
  assert.equal(loadsOf(server), 1);
});

test('an import during the load is not lost', async (t) => {
  const [gramps, proxy] = [await newTree(), await startProxy(t, NEWEST_URL)];
  const held = proxy.hold(isPageOf('notes'));
  const { server, readFrom } = await startReader(t, proxy, staleness(3600));
  const exchange = await held;
  await gramps.import([{ _class: 'Person', handle: 'imported' }]);
  await exchange.pass();
  await checked(server, SCRATCH_TREE);
  assert.equal((await readFrom('replica', 'list')).total, 3);
});

test('while freshness cannot be established, Gramps answers', async (t) => {
  const { gramps, proxy, metrics, sonsName } = await startLoaded(t, staleness(0));
  for (const [name, matches] of [
    ['Tim', isHistory],
    ['Ted', isPageOf('people')],
  ]) {
    const lift = proxy.intercept(matches, (exchange) => exchange.answer({ status: 500 }));
    await sonsName();
    await gramps.update('people', SON, renamed(name));
    assert.equal(await metrics.from('gramps', sonsName), name);
    assert.equal(await metrics.from('gramps', sonsName), name);

    lift();
    await until(
      'the replica is back',
      async () => (await metrics.counting(sonsName)).sources.replica,
      100,
    );
    assert.equal(await metrics.from('replica', sonsName), name);
  }
});

test('an id that two records share is refused, since Gramps would lock the tree', async (t) => {
  const { gramps, proxy, client } = await startLoaded(t, staleness(0));
  const { gramps_id } = await gramps.get(`/people/${FATHER}`);
  await gramps.update('people', SON, { gramps_id });
  const refusal = await callError(client, 'list_objects', { object_type: 'people', gramps_id });
  assert.match(refusal, new RegExp(`share the id.*${FATHER}, ${SON}`));
  assert.ok(!proxy.requests.some(({ path }) => path.includes(`gramps_id=${gramps_id}`)));
});

test('with a Guest account, which has no history, Gramps answers', async (t) => {
  const [gramps, proxy] = [await newTree(), await startProxy(t, NEWEST_URL)];
  const guest = { GRAMPS_MCP_TREE_EMPTY_2_USERNAME: `${SCRATCH_TREE}-guest`, ...staleness(3600) };
  const { metrics, sonsName, readFrom } = await startReader(t, proxy, guest);
  assert.equal(await metrics.from('gramps', sonsName), 'Tom');
  await gramps.update('people', SON, renamed('Tim'));
  await gramps.update('people', FATHER, { private: true });
  assert.equal(await metrics.from('gramps', sonsName), 'Tim');
  assert.equal((await readFrom('gramps', 'list')).total, 1);
  assert.equal(await metrics.isReady(SCRATCH_TREE), false);
});

test('a budget of 1 MB', async (t) => {
  const budget = { GRAMPS_MCP_REPLICA_MEMORY_MB: '1' };
  const gramps = await newTree();
  const proxy = await startProxy(t, NEWEST_URL);
  const notesOf = (client, tree) =>
    call(client, 'list_objects', { tree, object_type: 'notes', keys: ['handle'] });

  await t.test('leaves a larger tree to Gramps, and drops nothing for it', async (t) => {
    const trees = [SCRATCH_TREE, 'example'];
    const { server, metrics, client } = await startReader(t, proxy, budget, { trees });
    await checked(server, SCRATCH_TREE);
    await server.logged(/"example" is not loaded at the start/);
    assert.ok((await metrics.from('gramps', () => notesOf(client, 'example'))).total > 0);
    await server.logged(/WARNING Tree "example" is served by Gramps.*GRAMPS_MCP_REPLICA_MEMORY_MB/);
    assert.equal(await metrics.bytes('example'), 0);
    await metrics.from('replica', () => notesOf(client, SCRATCH_TREE));
  });

  await t.test('holds two of three trees, and drops the least recently used', async (t) => {
    await gramps.import([
      { _class: 'Note', handle: 'long', text: { string: 'x'.repeat(330_000) } },
    ]);
    // Three names for one Gramps tree are three replicas of one size.
    const trees = ['a', 'b', 'c'];
    const accounts = trees.map((tree) => [
      `GRAMPS_MCP_TREE_${tree.toUpperCase()}_USERNAME`,
      `${SCRATCH_TREE}-editor`,
    ]);
    const overrides = { ...budget, ...Object.fromEntries(accounts) };
    const { server, metrics, client } = await startReader(t, proxy, overrides, { trees });
    const ready = () => Promise.all(trees.map((tree) => metrics.isReady(tree)));
    await server.logged(/"c" is not loaded at the start/);
    assert.deepEqual(await ready(), [true, true, false]);

    for (const tree of ['b', 'a', 'c']) await notesOf(client, tree);
    await checked(server, 'c');
    assert.deepEqual(await ready(), [true, false, true]);
    assert.ok((await metrics.bytes('a')) + (await metrics.bytes('c')) <= 1 << 20);
    await metrics.from('replica', () => notesOf(client, 'c'));
    assert.equal((await metrics.from('gramps', () => notesOf(client, 'b'))).total, 2);
  });
});

test('the self-check turns off what a different Gramps answers differently', async (t) => {
  await newTree();
  const novelty = (json) => ({ ...json, novelty: true });
  for (const [what, route, alter, off] of [
    ['records', /^\/notes\/\w+$/, novelty, ['record', 'links', 'list', 'relation']],
    ['links', /^\/people\/\w+\?.*backlinks/, novelty, ['links']],
    ['lists', /^\/people\/\?/, (json) => json.toReversed(), ['list']],
    ['relations', /^\/relations\/\w+\/\w+$/, novelty, ['relation']],
  ]) {
    await t.test(what, async (t) => {
      const proxy = await startProxy(t, NEWEST_URL);
      proxy.alterJson(({ method, path }) => method === 'GET' && route.test(path), alter);
      const { server, readFrom } = await startReader(t, proxy);
      const [warning] = await server.logged(/WARNING .*disagrees with Gramps.*/);
      assert.doesNotMatch(server.log, /agrees with Gramps\n|Wren|Finch|bees|0{10}/, warning);
      for (const name of ['record', 'links', 'list', 'relation']) {
        await readFrom(off.includes(name) ? 'gramps' : 'replica', name);
      }
    });
  }
});

test('the cache', async (t) => {
  const [gramps, proxy] = [await newTree(), await startProxy(t, NEWEST_URL)];
  const { metrics, client, readFrom } = await startReader(t, proxy, {
    ...ONLY_CACHE,
    ...staleness(0),
  });
  const newRead = () =>
    call.bind(null, client, 'get_object', { ...READS.profile[1], skipkeys: [unique()] });

  await t.test('answers a repeat, until the tree changes', async () => {
    const first = await readFrom('gramps', 'profile');
    assert.deepEqual(await readFrom('cache', 'profile'), first);
    assert.equal(proxy.requests.filter(isProfile).length, 1);

    await gramps.update('people', SON, renamed('Tim'));
    assert.equal((await readFrom('gramps', 'profile')).profile.name_given, 'Tim');
    await readFrom('cache', 'profile');
  });

  await t.test('keeps totals, and tells queries apart by their bodies', async () => {
    const list = await readFrom('gramps', 'list');
    assert.deepEqual([list.total, await readFrom('cache', 'list')], [2, list]);
    for (const source of ['gramps', 'cache']) {
      for (const limit of [1, 2]) {
        const query = () => call(client, 'query_objects', { object_type: 'people', limit });
        assert.equal((await metrics.from(source, query)).items.length, limit);
      }
    }
  });

  await t.test('holds no search', async () => {
    const search = () => call(client, 'get_search', { query: 'Wren' });
    await search();
    await metrics.from('gramps', search);
  });

  await t.test('holds no error', async () => {
    const read = newRead();
    for (const fail of [
      (exchange) => exchange.answer({ status: 500 }),
      (exchange) => exchange.drop(),
      (exchange) => exchange.answer({ status: 200, body: '<html>' }),
    ]) {
      const lift = proxy.intercept(isProfile, fail);
      await assert.rejects(read().finally(lift), /get_object failed/);
    }
    await metrics.from('gramps', read);
  });

  await t.test('lets equal requests in flight share one call', async () => {
    const read = newRead();
    const held = proxy.hold(isProfile);
    const { result, sources } = await metrics.counting(async () => {
      const reads = [read()];
      const exchange = await held;
      while (reads.length < 4) {
        // Each read's probe shows that it has arrived.
        const probe = proxy.hold(isHistory);
        reads.push(read());
        await (await probe).pass();
      }
      await exchange.pass();
      return Promise.all(reads);
    });
    assert.deepEqual(sources, { cache: 3, gramps: 1 });
    assert.deepEqual(result, Array(4).fill(result[0]));
  });

  await t.test('gives no reply from before an edit to a read from after it', async () => {
    const read = newRead();
    const held = proxy.hold(isProfile);
    const early = read();
    const exchange = await held;
    const oldReply = await exchange.forward();
    await gramps.update('people', SON, renamed('Ted'));
    assert.equal((await read()).profile.name_given, 'Ted');
    exchange.answer(oldReply);
    await early;
    assert.equal((await read()).profile.name_given, 'Ted');
  });

  await t.test('keeps trees apart', async (t) => {
    const trees = [SCRATCH_TREE, 'example'];
    const two = await startReader(t, proxy, ONLY_CACHE, { trees });
    const totals = async () => {
      const lists = trees.map((tree) =>
        call(two.client, 'list_objects', { tree, object_type: 'notes' }),
      );
      return (await Promise.all(lists)).map(({ total }) => total);
    };
    const first = await two.metrics.from('gramps', totals);
    assert.ok(first[0] === 1 && first[1] > 1);
    assert.deepEqual(await two.metrics.from('cache', totals), first);
  });
});
