// What surrounds the research tools: prompts, resources, completion, and the wait for the replica.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { APP_MIME_TYPE, connectWithApps } from '../support/card.js';
import { call, callError, connect, SDKS } from '../support/clients.js';
import { Gramps, NEWEST_URL, TYPES } from '../support/gramps.js';
import { until, wholeFile } from '../support/lifetime.js';
import { startProxy } from '../support/proxy.js';
import { settings, startServer, WITH_REPLICA } from '../support/server.js';

const CALLS = {
  find_people: { name: 'Smith' },
  describe: { id: 'I0001' },
  get_lineage: { person: 'I0001' },
  trace_kinship: { person1: 'I0001', person2: 'I0002' },
  check_tree: {},
};

const server = await startServer(
  wholeFile,
  settings(wholeFile, NEWEST_URL, ['example', 'empty'], WITH_REPLICA),
);
const gramps = await Gramps.logIn(NEWEST_URL, 'example');
const { object_counts } = await gramps.get('/metadata/');
// Unlike a tool, a resource or a prompt does not wait long for the tree.
await call(await connect(wholeFile, server), 'describe', { tree: 'example', id: 'I0044' });

for (const sdk of Object.keys(SDKS)) {
  describe(`the ${sdk} client`, async () => {
    const client = await connect(wholeFile, server, { sdk });
    const read = async (uri) => JSON.parse((await client.readResource({ uri })).contents[0].text);
    const prompt = async (name, args) =>
      (await client.getPrompt({ name, arguments: args })).messages[0].content.text;

    test('lists the trees as resources, and reads one at a glance', async () => {
      const uris = (await client.listResources()).resources.map(({ uri }) => uri);
      for (const tree of ['example', 'empty']) assert.ok(uris.includes(`gramps://trees/${tree}`));

      const { counts, main_surnames, time_span } = await read('gramps://trees/example');

      for (const type of TYPES) assert.equal(counts[type], object_counts[type], type);
      assert.ok(main_surnames.some(({ surname }) => surname === 'Garner'));
      assert.ok(time_span.from < 1000 && time_span.to > 1990, JSON.stringify(time_span));
    });

    test('reads a record as a resource', async () => {
      const { resourceTemplates } = await client.listResourceTemplates();
      assert.ok(resourceTemplates.some((it) => it.uriTemplate === 'gramps://trees/{tree}/{id}'));
      const { name, children } = await read('gramps://trees/example/I0045');
      assert.deepEqual([name, children.length], ['Luella Jacques Martel', 8]);
      await assert.rejects(read('gramps://trees/example/I99999'), /I99999/);
      await assert.rejects(read('gramps://trees/other/I0045'), /Unknown resource/);
    });

    test("gets a plan that holds a person's gaps in order", async () => {
      const args = { tree: 'example', person: 'I0044' };
      const { findings } = await call(client, 'check_tree', {
        ...args,
        checks: ['gaps'],
        limit: 3,
      });

      const text = await prompt('plan_research', { ...args, tree: 'exam' });

      const places = findings.map(({ message }) => text.indexOf(message));
      assert.ok(places[0] > 0 && places[0] < places[1] && places[1] < places[2], text);
    });

    test('is told to ask when a word is ambiguous', async () => {
      const text = await prompt('plan_research', { tree: 'example', person: 'Garner' });
      assert.match(text, /Ask me whom I mean.*Garner.*\(I\d+\)/s);
      assert.match(await prompt('answer_from_my_tree', { tree: 'e' }), /ask me which tree/);
    });

    test('gets the other prompts, and an error for what there is not', async () => {
      const names = (await client.listPrompts()).prompts.map(({ name }) => name);
      assert.deepEqual(names.sort(), ['answer_from_my_tree', 'enter_record', 'plan_research']);
      const tree = 'example';
      assert.match(await prompt('answer_from_my_tree', { tree }), /its record and the source/);
      assert.match(await prompt('enter_record', { tree, media: 'O0000' }), /`cite`.*O0000/s);
      await assert.rejects(prompt('plan_holiday', {}), /Unknown prompt/);
      await assert.rejects(prompt('plan_research', { colour: 'red' }), /no argument/);
    });

    test('completes trees and people', async () => {
      for (const [ref, person] of [
        [{ type: 'ref/prompt', name: 'plan_research' }, 'person'],
        [{ type: 'ref/resource', uri: 'gramps://trees/{tree}/{id}' }, 'id'],
      ]) {
        const context = { arguments: { tree: 'example' } };
        const complete = async (name, value) =>
          (await client.complete({ ref, argument: { name, value }, context })).completion;
        assert.deepEqual((await complete('tree', 'ex')).values, ['example']);
        assert.deepEqual((await complete(person, 'I0044')).values, ['I0044']);
        assert.ok((await complete(person, 'Luella')).values.includes('I0045'));
        assert.deepEqual((await complete(person, 'Xqzzyk')).values, []);
        const { values, hasMore } = await complete(person, 'I');
        assert.deepEqual([values.length, hasMore], [100, true]);
      }
    });
  });
}

test('a client with Apps gets a chart with a lineage', async (t) => {
  const client = await connectWithApps(t, server);
  const tool = (await client.listTools()).tools.find(({ name }) => name === 'get_lineage');
  const [page] = (await client.readResource({ uri: tool._meta.ui.resourceUri })).contents;
  assert.equal(page.mimeType, APP_MIME_TYPE);
});

test('each research tool has an output schema, and only reads', async (t) => {
  const { tools } = await (await connect(t, server)).listTools();
  for (const name of [...Object.keys(CALLS), 'get_history']) {
    const { outputSchema, annotations } = tools.find((tool) => tool.name === name);
    assert.deepEqual([outputSchema.type, annotations.readOnlyHint], ['object', true], name);
  }
});

test('while the replica loads, a call sends progress and then answers', async (t) => {
  const proxy = await startProxy(t, NEWEST_URL);
  const held = proxy.hold(({ path }) => path === '/events/query/');
  const slow = await startServer(t, settings(t, proxy.url, ['sample'], WITH_REPLICA));
  const loading = await held;
  const callers = Object.keys(SDKS).map(async (sdk) => {
    const client = await connect(t, slow, { sdk });
    const told = [];
    const params = { name: 'find_people', arguments: CALLS.find_people };
    const options = { onprogress: (progress) => told.push(progress) };
    const answer = client.callTool(params, ...(sdk === '1.x' ? [undefined, options] : [options]));
    await until(`the ${sdk} client hears of progress twice`, () => told.length > 1);
    return { told, answer };
  });
  const waiting = await Promise.all(callers);

  await loading.pass();

  for (const { told, answer } of waiting) {
    assert.ok((await answer).structuredContent.total > 0);
    assert.match(told[0].message, /being loaded.*\d+%/);
    assert.ok(told[0].progress < told[1].progress && told[1].progress <= told[1].total);
  }
});

for (const [setting, overrides] of [
  [/GRAMPS_MCP_REPLICA=off/, {}],
  [/GRAMPS_MCP_REPLICA_MEMORY_MB/, { ...WITH_REPLICA, GRAMPS_MCP_REPLICA_MEMORY_MB: '1' }],
]) {
  test(`without a replica, the error names ${setting.source}`, async (t) => {
    const own = await startServer(t, settings(t, NEWEST_URL, ['example'], overrides));
    const client = await connect(t, own);
    for (const [tool, args] of Object.entries(CALLS)) {
      assert.match(await callError(client, tool, args), setting);
    }
    await assert.rejects(client.readResource({ uri: 'gramps://trees/example' }), setting);
  });
}
