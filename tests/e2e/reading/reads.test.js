// The read tools are generated from Gramps' own document, and give Gramps' own answers.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { newcomer, undo, update } from '../support/changes.js';
import { applyChanges, call, callError, confirm, connect } from '../support/clients.js';
import { BACKENDS, Gramps, TYPES } from '../support/gramps.js';
import { checked } from '../support/metrics.js';
import { startProxy } from '../support/proxy.js';
import { settings, startServer, WITH_REPLICA } from '../support/server.js';
import { defaultTools } from '../support/tool_snapshots.js';

const BAD_ARGUMENTS = [
  ['list_objects', {}, /`object_type` is required/],
  ['list_objects', { object_type: 'persons' }, /`object_type` must be one of people, families/],
  ['list_objects', { object_type: 'people', page_size: 5 }, /page_size.*Did you mean.*pagesize/],
  ['list_objects', { object_type: 'people', page: 0 }, /`page` must be at least 1/],
  ['list_objects', { object_type: 'people', page: 'next' }, /`page` must be of type integer/],
  ['list_objects', { object_type: 'people', pagesize: 1001 }, /`pagesize` must be at most 1000/],
  ['list_objects', { object_type: 'people', profile: ['full'] }, /`profile\[0\]` must be one of/],
  ['list_objects', { object_type: 'people', gql: 'x'.repeat(5000) }, /Split the call/],
  ['list_objects', { object_type: 'tags', gramps_id: 'T1' }, /Tags have no Gramps id/],
  ['query_objects', { object_type: 'people', limit: 1001 }, /`limit` must be at most 1000/],
  ['get_object', { object_type: 'people', handle: '' }, /`handle` must not be empty/],
  ['get_search', { query: 'Garner', tree: 'other' }, /`tree`.*Use one of: example/],
  ['apply_changes', { operations: [] }, /`operations` must have at least 1/],
  ['apply_changes', { operations: [{ op: 'delete', type: 'notes' }] }, /needs `handle`/],
];

const toolsOf = async (client) => (await client.listTools()).tools;
const namesOf = (tools) => tools.map(({ name }) => name);
const sizeOf = (tools) => Buffer.byteLength(JSON.stringify(tools));
const textOf = async (client, uri) => (await client.readResource({ uri })).contents[0].text;

/** A client of a server that reaches the example tree through a proxy. */
async function startReader(t, url, { which = 'core', overrides } = {}) {
  const proxy = await startProxy(t, url);
  const env = settings(t, proxy.url, ['example'], { GRAMPS_MCP_READ_TOOLS: which, ...overrides });
  const server = await startServer(t, env);
  return { proxy, server, client: await connect(t, server) };
}

for (const [backend, url] of Object.entries(BACKENDS)) {
  test(`the default tools on the ${backend} Gramps`, async (t) => {
    const gramps = await Gramps.logIn(url, 'example', 'editor');
    // Without probes in the background, a loaded server asks Gramps only when it is called.
    const overrides = { ...WITH_REPLICA, GRAMPS_MCP_MAX_STALENESS: '0' };
    const { proxy, server, client } = await startReader(t, url, { overrides });
    await checked(server, 'example');
    const handleOf = async (type, id) => (await gramps.where(type, 'gramps_id', id))[0].handle;
    const lewis = await handleOf('people', 'I0044');
    const stepfather = await handleOf('people', 'I0106');
    const family = await handleOf('families', 'F0017');

    async function assertSameAsGramps(tool, args, path, body) {
      const { json, total } = await gramps.exchange(body ? 'POST' : 'GET', path, body);
      assert.notDeepEqual(json, []);
      const expected = {
        ...(Array.isArray(json) ? { result: json } : json),
        ...(total !== undefined && { total }),
      };
      const result = await client.callTool({ name: tool, arguments: args });
      assert.deepEqual(result.structuredContent, expected, result.content[0].text.slice(0, 500));
      assert.deepEqual(JSON.parse(result.content[0].text), expected);
      return expected;
    }

    await t.test('they fit in 48 KB, and only five are marked as writing', async () => {
      const tools = await toolsOf(client);
      assert.deepEqual(namesOf(tools), defaultTools());
      assert.ok(sizeOf(tools) < 48_000, `${sizeOf(tools)} bytes`);
      const writing = tools.filter(({ annotations }) => !annotations.readOnlyHint);
      assert.deepEqual(namesOf(writing), [
        'create_research_page',
        'add_bookmark',
        'dismiss_finding',
        'upload_files',
        'apply_changes',
      ]);
    });

    await t.test('their texts and errors are written for a model', async () => {
      const query = (await toolsOf(client)).find(({ name }) => name === 'query_objects');
      assert.doesNotMatch(JSON.stringify(query), /\.py|…|gramps:\/\/|QueryWhere/);
      const range = { object_type: 'events', dates: '*/12/27-*/12/31' };
      assert.match(await callError(client, 'list_objects', range), /not in a range/);
      const strangers = { handle1: 'I0044', handle2: 'I0001', depth: 2 };
      assert.match((await call(client, 'get_relations', strangers)).note, /depth.*trace_kinship/);
    });

    await t.test('those of research and write fit in 20 KB', async (t) => {
      const headers = { 'X-MCP-Toolsets': 'research,write' };
      const tools = await toolsOf(await connect(t, server, { headers }));
      assert.ok(['find_people', 'apply_changes'].every((name) => namesOf(tools).includes(name)));
      assert.ok(sizeOf(tools) < 20_000, `${sizeOf(tools)} bytes`);
    });

    await t.test('list_objects and get_object equal Gramps for every type', async () => {
      for (const object_type of TYPES) {
        const { result, total } = await assertSameAsGramps(
          'list_objects',
          { object_type, pagesize: 2 },
          `/${object_type}/?page=1&pagesize=2`,
        );
        assert.ok(total >= result.length);
        const { handle } = result[0];
        await assertSameAsGramps(
          'get_object',
          { object_type, handle },
          `/${object_type}/${handle}`,
        );
      }
    });

    await t.test('options reach Gramps', async () => {
      await assertSameAsGramps(
        'list_objects',
        { object_type: 'sources', keys: ['title', 'gramps_id'], sort: ['-title'] },
        '/sources/?page=1&keys=title,gramps_id&sort=-title',
      );
      await assertSameAsGramps(
        'get_object',
        { object_type: 'people', handle: lewis, profile: ['self'], backlinks: true, locale: 'de' },
        `/people/${lewis}?profile=self&backlinks=1&locale=de`,
      );
    });

    await t.test('query_objects equals Gramps, page after page', async () => {
      const query = { where_expr: "surname == 'Garner'", limit: 3, count: true };
      const pageOf = (body) =>
        assertSameAsGramps(
          'query_objects',
          { object_type: 'people', ...body },
          '/people/query/',
          body,
        );
      const first = await pageOf(query);
      assert.ok(first.total > 3);
      const second = await pageOf({ ...query, after: first.next_after });
      assert.notDeepEqual(second.items, first.items);
    });

    await t.test('get_search equals Gramps', async () => {
      const query = 'Zieliński';
      await assertSameAsGramps('get_search', { query }, `/search/?query=${query}&page=1`);
    });

    await t.test('relations and timelines equal Gramps, by handle and by id', async () => {
      for (const [handle1, handle2, handle] of [
        [lewis, stepfather, family],
        ['I0044', 'I0106', 'F0017'],
      ]) {
        const pair = { handle1, handle2 };
        const relation = await assertSameAsGramps(
          'get_relation',
          pair,
          `/relations/${lewis}/${stepfather}`,
        );
        assert.equal(relation.relationship_string, 'stepfather');
        await assertSameAsGramps('get_relations', pair, `/relations/${lewis}/${stepfather}/all`);
        await assertSameAsGramps(
          'get_person_timeline',
          { handle: handle1 },
          `/people/${lewis}/timeline`,
        );
        await assertSameAsGramps('get_family_timeline', { handle }, `/families/${family}/timeline`);
      }
    });

    await t.test('an id, or the name of a tag, works wherever a handle does', async () => {
      const people = { object_type: 'people' };
      await assertSameAsGramps('get_object', { ...people, handle: 'I0044' }, `/people/${lewis}`);
      const { result } = await call(client, 'list_objects', {
        ...people,
        handles: ['I0044', stepfather],
      });
      assert.deepEqual(result.map(({ handle }) => handle).sort(), [lewis, stepfather].sort());
      const tag = await call(client, 'get_object', { object_type: 'tags', handle: 'ToDo' });
      assert.equal(tag.name, 'ToDo');
    });

    await t.test('an unknown record is an error that names it', async () => {
      for (const handle of ['I9999', 'F0017', '0123456789abcdef0123', '../users/']) {
        const text = await callError(client, 'get_object', { object_type: 'people', handle });
        assert.ok(text.includes(handle), text);
      }
    });

    await t.test("Gramps' own objection to a query is passed on", async () => {
      const query = { object_type: 'people', where_expr: 'shoe_size == 9' };
      assert.match(await callError(client, 'query_objects', query), /shoe_size/);
    });

    await t.test('a list is 20 records by default and 1,000 at most, with the total', async () => {
      const events = { object_type: 'events', keys: ['handle'] };
      const first = await call(client, 'list_objects', events);
      const second = await call(client, 'list_objects', { ...events, page: 2 });
      const most = await call(client, 'list_objects', { ...events, pagesize: 1000 });
      assert.deepEqual([first.result.length, most.result.length], [20, 1000]);
      assert.deepEqual([...first.result, ...second.result], most.result.slice(0, 40));
      assert.equal(first.total, (await gramps.get('/metadata/')).object_counts.events);
    });

    await t.test('a bad argument is named with its fix, and Gramps is not asked', async () => {
      const earlier = proxy.requests.length;
      for (const [tool, args, advice] of BAD_ARGUMENTS) {
        assert.match(await callError(client, tool, args), advice);
      }
      assert.equal(proxy.requests.length, earlier);
    });

    await t.test('what Gramps refuses without a reason is explained', async () => {
      const list = (args) => callError(client, 'list_objects', { object_type: 'notes', ...args });
      assert.match(await list({ gramps_id: 'N9999' }), /no note with the handle or Gramps id/);
      assert.match(await list({ sort: ['birth'] }), /`sort`/);
    });

    await t.test('every example of the query guide finds something', async () => {
      const guide = await textOf(client, 'gramps://goql-spec');
      const examples = [...guide.matchAll(/```json\n(.*?)```/gs)];
      assert.ok(examples.length >= 10);
      for (const [, example] of examples) {
        const { items } = await call(client, 'query_objects', JSON.parse(example));
        assert.ok(items.length > 0, example);
      }
    });

    await t.test('gramps://schema/{type} has the fields that can be written', async () => {
      for (const type of TYPES) {
        const fields = Object.keys(
          JSON.parse(await textOf(client, `gramps://schema/${type}`)).properties,
        );
        assert.ok(fields.includes(type === 'tags' ? 'color' : 'private'), type);
        for (const computed of ['backlinks', 'extended', 'profile']) {
          assert.ok(!fields.includes(computed), `${type}.${computed}`);
        }
      }
      await assert.rejects(textOf(client, 'gramps://schema/pets'), /people, families/);
    });

    await t.test('none of that wrote', () => {
      assert.deepEqual(proxy.writes, []);
    });
  });

  test(`GRAMPS_MCP_READ_TOOLS=all on the ${backend} Gramps`, async (t) => {
    const gramps = await Gramps.logIn(url, 'example', 'editor');
    const { client } = await startReader(t, url, { which: 'all' });
    const names = namesOf(await toolsOf(client));

    await t.test('each read route is a tool of its own', async () => {
      assert.ok(names.length > 70);
      assert.equal(new Set(names).size, names.length);
      assert.ok(!names.includes('list_objects'));
      const person = await call(client, 'get_person', { handle: 'I0044' });
      assert.deepEqual(person, await gramps.get(`/people/${person.handle}`));
      assert.deepEqual(await call(client, 'get_living', { handle: 'I0044' }), { living: false });
      assert.equal((await call(client, 'post_people_query', { limit: 1 })).items.length, 1);
    });

    await t.test('excluded routes and routes that write are no tools', async () => {
      const { paths } = await gramps.get('/openapi.json');
      const excluded = /^\/api\/(filters\/|token\/|users\/|facts|config|oidc\/config)/;
      const forbidden = Object.entries(paths).flatMap(([path, item]) =>
        Object.entries(item)
          .filter(([verb]) => excluded.test(path) || (verb !== 'get' && !path.endsWith('/query/')))
          .map(([, operation]) => operation.operationId),
      );
      assert.ok(forbidden.length > 50);
      assert.deepEqual(
        names.filter((name) => forbidden.includes(name)),
        [],
      );
    });
  });
}

for (const [backend, url] of Object.entries(BACKENDS)) {
  test(`two trees on the ${backend} Gramps`, async (t) => {
    const trees = ['sample', 'empty'];
    const [sample, empty] = await Promise.all(trees.map((tree) => Gramps.logIn(url, tree)));
    const server = await startServer(t, settings(t, url, trees, WITH_REPLICA));
    const client = await connect(t, server, { answer: confirm });

    await t.test('a call must say which it means', async () => {
      const { result } = await call(client, 'list_trees');
      assert.deepEqual(
        result.map(({ id }) => id),
        trees,
      );
      assert.match(await callError(client, 'get_search', { query: 'x' }), /`tree`.*sample, empty/);
    });

    await t.test('interleaved reads each get their own tree', async () => {
      // In an order without ties, which the replica may break in its own way.
      const query = { sort: 'change,gramps_id', keys: 'handle,primary_name' };
      const path = `/people/?page=1&${new URLSearchParams(query)}`;
      const expected = { sample: await sample.get(path), empty: await empty.get(path) };
      assert.notDeepEqual(expected.sample, expected.empty);
      const reads = Array.from({ length: 12 }, async (_, index) => {
        const tree = trees[index % 2];
        const { result } = await call(client, 'list_objects', {
          tree,
          object_type: 'people',
          ...query,
        });
        assert.deepEqual(result, expected[tree]);
      });
      await Promise.all(reads);
    });

    await t.test(
      'what is written to one cannot be read, edited or undone in the other',
      async () => {
        const { set, copies } = newcomer(sample);
        const outcome = await applyChanges(client, { tree: 'sample', ...set });
        const { handle } = outcome.applied[0];

        await callError(client, 'get_object', { tree: 'empty', object_type: 'people', handle });
        const operations = [update('people', handle, { changes: { gender: 0 } })];
        await applyChanges(client, { tree: 'empty', operations }, 'invalid');
        await applyChanges(client, { tree: 'empty', ...undo(outcome) }, 'invalid');
        assert.equal(await copies(), 1);
      },
    );
  });
}
