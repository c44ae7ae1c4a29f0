// Prompts, resources and completion through each client, and the wait for the replica.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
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
  settings(wholeFile, NEWEST_URL, ['sample', 'empty'], WITH_REPLICA),
);
const gramps = await Gramps.logIn(NEWEST_URL, 'sample');
const { object_counts } = await gramps.get('/metadata/');
// Unlike a tool, a resource or a prompt does not wait long for the tree.
const subject = await call(await connect(wholeFile, server), 'describe', {
  tree: 'sample',
  id: 'I0001',
});

for (const sdk of Object.keys(SDKS)) {
  describe(`the ${sdk} client`, async () => {
    const client = await connect(wholeFile, server, { sdk });
    const read = async (uri) => JSON.parse((await client.readResource({ uri })).contents[0].text);
    const prompt = async (name, args) =>
      (await client.getPrompt({ name, arguments: args })).messages[0].content.text;

    test('lists and reads resources', async () => {
      const uris = (await client.listResources()).resources.map(({ uri }) => uri);
      for (const tree of ['sample', 'empty']) assert.ok(uris.includes(`gramps://trees/${tree}`));
      const { resourceTemplates } = await client.listResourceTemplates();
      assert.ok(resourceTemplates.some((it) => it.uriTemplate === 'gramps://trees/{tree}/{id}'));

      const { counts } = await read('gramps://trees/sample');
      for (const type of TYPES) assert.equal(counts[type], object_counts[type], type);
      assert.equal((await read('gramps://trees/sample/I0001')).name, subject.name);
      await assert.rejects(read('gramps://trees/sample/I99999'), /I99999/);
    });

    test('lists and gets prompts', async () => {
      const names = (await client.listPrompts()).prompts.map(({ name }) => name);
      assert.deepEqual(names.sort(), [
        'answer_from_my_tree',
        'enter_record',
        'plan_research',
        'write_biography',
      ]);
      const plan = await prompt('plan_research', { tree: 'sam', person: 'I0001' });
      assert.ok(plan.includes(`It is about ${subject.name} (I0001)`), plan);
      assert.match(await prompt('answer_from_my_tree', { tree: 'mp' }), /ask me which tree/);
      await assert.rejects(prompt('plan_holiday', {}), /Unknown prompt/);
    });

    test('completes trees and people', async () => {
      for (const [ref, person] of [
        [{ type: 'ref/prompt', name: 'plan_research' }, 'person'],
        [{ type: 'ref/resource', uri: 'gramps://trees/{tree}/{id}' }, 'id'],
      ]) {
        const context = { arguments: { tree: 'sample' } };
        const complete = async (name, value) =>
          (await client.complete({ ref, argument: { name, value }, context })).completion;
        assert.deepEqual((await complete('tree', 'sa')).values, ['sample']);
        assert.deepEqual((await complete(person, 'I0001')).values, ['I0001']);
      }
    });
  });
}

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
