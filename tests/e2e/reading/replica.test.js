// What the replica answers from memory is what Gramps would have answered.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { addAwkwardRecords } from '../support/awkward.js';
import { Comparison, get, inPairs, list, relations } from '../support/comparison.js';
import { BACKENDS, Gramps, NEWEST_URL, SCRATCH_TREE, TYPES } from '../support/gramps.js';
import { tangledFamilies } from '../support/kinship.js';

// `./run soak` compares more of the same.
const SOAK = Boolean(process.env.SOAK);

const LINKED = { extend: ['all'], backlinks: true };

// Which pairs to ask about, and how many of the answers must come from memory.
const KINSHIPS = {
  newest: { every: SOAK ? 1 : 4, leastShare: 0.95 },
  oldest: { every: SOAK ? 5 : 12, leastShare: 0.5 },
};

const OWN_SORT_KEYS = {
  people: ['gender', 'birth', 'death', 'surname'],
  families: ['surname'],
  events: ['date'],
  citations: ['date', 'confidence'],
  sources: ['title', 'author', 'abbrev', 'pubinfo'],
  repositories: ['name'],
  notes: ['text'],
  tags: ['name', 'priority'],
  media: ['date', 'title', 'path'],
};

const sortKeysOf = (type) => [
  ...(OWN_SORT_KEYS[type] ?? []),
  ...(type === 'tags' ? ['change'] : ['change', 'gramps_id', 'private']),
];

// The default order cannot be turned round, so here records tie if they look alike in this.
const nameOf = (person) => [
  person?.primary_name?.surname_list[0]?.surname,
  person?.primary_name?.first_name,
];
const DEFAULT_ORDERS = {
  people: (person) => nameOf(person)[0] ?? '',
  families: ({ father_handle, mother_handle }, people) =>
    father_handle ? nameOf(people.get(father_handle)) : nameOf(people.get(mother_handle))[0],
  places: ({ title }) => title,
  citations: ({ page }) => page,
  sources: ({ title }) => title,
  media: ({ desc }) => desc,
  tags: ({ name }) => name,
};

/** Compares every record in bulk, and returns them by type and handle. */
async function testRecords(t, tree, variants) {
  const records = {};
  for (const type of TYPES) {
    const queries = [{}, ...variants];
    const theirs = await inPairs(queries, (query) => tree.allOfTheirs(type, query));
    const [plain] = theirs;
    records[type] = new Map(plain.map((record) => [record.handle, record]));
    await t.test(`all ${type}`, async () => {
      assert.ok(plain.length > 0);
      for (const [at, query] of queries.entries()) await tree.assertLists(type, query, theirs[at]);
      await tree.metrics.from('replica', () =>
        inPairs(SOAK ? plain : plain.slice(0, 200), async (record) =>
          assert.deepEqual(await tree.ours(get(type, record.handle)), record),
        ),
      );
    });
  }
  return records;
}

async function testOrders(t, tree, records, keysOf) {
  for (const type of TYPES) {
    await t.test(`${type} in their default order`, async () => {
      const look = DEFAULT_ORDERS[type] ?? (({ handle }) => handle);
      const looks = (order) =>
        order.map(({ handle }) => JSON.stringify(look(records[type].get(handle), records.people)));
      const query = { keys: ['handle'] };
      assert.deepEqual(
        looks(await tree.allOfOurs(type, query)),
        looks(await tree.allOfTheirs(type, query)),
      );
    });
    for (const key of keysOf(type)) {
      await t.test(`${type} by ${key}`, () => tree.assertSameOrder(type, key));
    }
  }
}

async function testExampleTree(t) {
  const tree = await Comparison.start(t, NEWEST_URL, 'example');
  const records = await testRecords(t, tree, SOAK ? [LINKED, { strip: true }] : []);
  await testOrders(t, tree, records, (type) => OWN_SORT_KEYS[type] ?? []);

  await t.test('relatives', async () => {
    const idOf = (id) => [...records.people.values()].find(({ gramps_id }) => gramps_id === id);
    const pairs = ['I0106', 'I0046', 'I0104', 'I0001', 'I0006', 'I0623'].map((id, index) => {
      const pair = [idOf('I0044').handle, idOf(id).handle];
      return index % 2 ? pair.reverse() : pair;
    });
    await tree.assertSame(pairs.flatMap((pair) => relations(pair)));
  });
}

async function testAwkwardTree(t, url) {
  const gramps = await Gramps.clearScratchTree(url);
  await addAwkwardRecords(gramps);
  const tree = await Comparison.start(t, url, SCRATCH_TREE);
  const records = await testRecords(t, tree, [LINKED, { ...LINKED, strip: true }]);
  await testOrders(t, tree, records, sortKeysOf);

  const size = (record) => JSON.stringify(record).length;
  const fullest = (type) =>
    [...records[type].values()].reduce((a, b) => (size(b) > size(a) ? b : a));
  const someOf = (type) => [...records[type].keys()].slice(0, 3);
  const [one, two, three] = someOf('people');

  await t.test('several sort keys, which leave no ties', async () => {
    const reads = TYPES.flatMap((type) => {
      const [id, keys] = [type === 'tags' ? 'name' : 'gramps_id', sortKeysOf(type)];
      const sorts = [
        [`-${id}`, keys[0]],
        [id, ...keys.map((key, at) => (at % 2 ? key : `-${key}`))],
      ];
      return sorts.map((sort) => list(type, { sort, keys: ['handle'], pagesize: 1000 }));
    });
    await tree.assertSame([...reads, list('notes', { sort: ['gramps_id', '-gramps_id'] })]);
  });

  await t.test('each choice of extend', async () => {
    const { tools } = await tree.client.listTools();
    const { extend } = tools.find(({ name }) => name === 'get_object').inputSchema.properties;
    const reads = TYPES.flatMap((type) => {
      const record = fullest(type);
      // A person also gets the choices that mean nothing for it.
      const choices = extend.items.enum.filter((choice) => type === 'people' || choice in record);
      return choices.map((choice) => get(type, record.handle, { extend: [choice] }));
    });
    await tree.assertSame(reads);
  });

  await t.test('keys, skipkeys, strip and backlinks, alone and together', async () => {
    const queries = [
      { keys: ['gramps_id', 'handle', 'shoe_size'] },
      { keys: ['shoe_size'] },
      { skipkeys: ['change', 'tag_list', 'shoe_size'] },
      { keys: ['handle', 'change'], skipkeys: ['change'] },
      { keys: ['handle', 'type', 'name'], ...LINKED },
      { keys: ['backlinks', 'extended'], ...LINKED, strip: true },
      { skipkeys: ['backlinks', 'note_list'], ...LINKED },
      { extend: ['backlinks', 'tag_list'], backlinks: true },
      { extend: ['place'], strip: true },
      { strip: false, backlinks: false, soundex: false, precision: 1 },
    ];
    await tree.assertSame(
      ['people', 'events', 'citations', 'tags'].flatMap((type) => {
        const handles = [fullest(type).handle, ...someOf(type)];
        return queries.map((query) => list(type, { handles, ...query }));
      }),
    );
  });

  await t.test('pages, also past the end', async () => {
    const last = records.events.size;
    const pages = [{}, { page: 2 }, { page: 3, pagesize: 7 }, { page: 2, pagesize: last - 1 }];
    pages.push({ page: 2, pagesize: last }, { page: 2 ** 31 - 1, pagesize: 1000 });
    await tree.assertSame(pages.map((page) => list('events', page)));
  });

  await t.test('handles, also unknown, repeated, sorted and paged', async () => {
    const handles = [three, 'nobody', one, three, fullest('notes').handle, two];
    const queries = [
      {},
      { sort: ['gramps_id'] },
      { pagesize: 2 },
      { page: 2, pagesize: 2 },
      { page: 9 },
    ];
    await tree.assertSame([
      ...queries.map((query) => list('people', { handles, ...query })),
      list('people', { handles: ['nobody'] }),
    ]);
  });

  await t.test('gramps_id, also unknown and beside other choices', async () => {
    const { gramps_id } = fullest('people');
    await tree.assertSame([
      ...TYPES.filter((type) => type !== 'tags').map((type) =>
        list(type, { gramps_id: fullest(type).gramps_id, ...LINKED }),
      ),
      ...[{ page: 2 }, { handles: [two] }, { sort: ['birth'] }].map((more) =>
        list('people', { gramps_id, ...more }),
      ),
      list('people', { gramps_id: 'linked' }),
      list('notes', { gramps_id }),
      get('notes', one),
    ]);
  });

  await t.test('an id or the name of a tag in place of a handle', async () => {
    await tree.metrics.from('replica', async () => {
      for (const type of TYPES) {
        const record = fullest(type);
        const id = record.gramps_id ?? record.name;
        assert.deepEqual(await tree.ours(get(type, id)), record);
        assert.deepEqual((await tree.ours(list(type, { handles: [id] }))).result, [record]);
      }
    });
  });

  await t.test('what depends on Gramps goes to Gramps', async () => {
    await tree.assertSame(
      [
        get('people', one, { profile: ['self'] }),
        get('people', one, { soundex: true }),
        get('events', fullest('events').handle, { locale: 'de' }),
        list('people', { sort: ['name'] }),
        list('people', { sort: ['surname'], locale: 'sv' }),
        list('events', { sort: ['type'] }),
        list('events', { dates: '1850/1/1-' }),
        list('notes', { sort: ['birth'] }),
        ...relations([one, fullest('people').handle], { locale: 'de' }),
      ],
      'gramps',
    );
  });

  await t.test('so does following a broken link', async (t) => {
    const event = await gramps.create('events', { place: 'gone', note_list: ['gone'] });
    const broken = await Comparison.start(t, url, SCRATCH_TREE);
    await broken.assertSame([get('events', event), get('events', event, { backlinks: true })]);
    const extending = [['all'], ['note_list']].map((extend) => get('events', event, { extend }));
    await broken.assertSame(extending, 'gramps');
  });
}

async function testTangledFamilies(t, url, { every, leastShare }) {
  const { objects, pairs } = tangledFamilies(1);
  await (await Gramps.clearScratchTree(url)).import(objects);
  const tree = await Comparison.start(t, url, SCRATCH_TREE);
  const bothWays = pairs
    .filter((_, at) => at % every === 0)
    .flatMap((pair) => [pair, pair.toReversed()]);
  const distinct = [...new Map(bothWays.map((pair) => [`${pair}`, pair])).values()];
  const reads = distinct.flatMap((pair, at) => [
    ...relations(pair),
    ...(at % 7 === 0 ? relations(pair, { depth: [2, 3, 5, 6, 16][at % 5], locale: 'en' }) : []),
  ]);

  const { replica } = await tree.compare(reads);
  t.diagnostic(`${replica} of ${reads.length} answers came from memory.`);
  assert.ok(replica >= leastShare * reads.length);
}

// Each has a tree to itself, and each leaves a core idle for much of its time.
describe('the replica equals Gramps', { concurrency: true }, () => {
  test('on the example tree', { concurrency: 1 }, testExampleTree);

  for (const [backend, url] of Object.entries(BACKENDS)) {
    test(`of the ${backend} version`, { concurrency: 1 }, async (t) => {
      await t.test('on tangled families', (t) => testTangledFamilies(t, url, KINSHIPS[backend]));
      await t.test('on an awkward tree', (t) => testAwkwardTree(t, url));
    });
  }
});
