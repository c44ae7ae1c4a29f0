// Typed records with racing processes and real clients, on both stores. The unit tests of the
// toolset cover its rules.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { describe, test } from 'node:test';
import { call, connect, SDKS } from '../support/clients.js';
import { NEWEST_URL } from '../support/gramps.js';
import { wholeFile } from '../support/lifetime.js';
import {
  idsOf,
  notebookSettings,
  objectOf,
  onEachStore,
  property,
  Records,
  relationOf,
} from '../support/notebook.js';
import { settings, startServer } from '../support/server.js';

const UUID = 'a1b2c3d4-e5f6-7890-1234-567890abcdef';

const deployments = await onEachStore(async (store) => {
  const env = await notebookSettings(wholeFile, store, {}, ['empty', 'sample']);
  const servers = [await startServer(wholeFile, env), await startServer(wholeFile, env)];
  const [records, rival] = await Promise.all(
    servers.map(async (server) => new Records(await connect(wholeFile, server), { tree: 'empty' })),
  );
  await records.client.listTools(); // From here on the client checks results against their schemas.
  return { servers, records, rival };
});

test('the 17 tools are off unless the toolset is named', async (t) => {
  const namesWith = async (overrides) => {
    const client = await connect(t, { stdio: settings(t, NEWEST_URL, ['empty'], overrides) });
    const { tools } = await client.listTools();
    return tools.map(({ name }) => name).filter((name) => name.startsWith('records_'));
  };
  assert.deepEqual(await namesWith({}), []);
  assert.equal((await namesWith({ GRAMPS_MCP_TOOLSETS: 'records' })).length, 17);
});

for (const [store, { servers, records, rival }] of deployments) {
  /** Sends each call at once, through the two processes in turn. Returns the failures' texts. */
  async function race(calls) {
    const results = await Promise.all(
      calls.map(([operation, args], index) =>
        [records, rival][index % 2].client.callTool({
          name: `records_${operation}`,
          arguments: { tree: 'empty', ...args },
        }),
      ),
    );
    return results.filter(({ isError }) => isError).map(({ content }) => content[0].text);
  }
  const times = (length, make) => Array.from({ length }, (_, index) => make(index));

  describe(`records on ${store}`, () => {
    test('of writers in two processes, one gets a unique value', async () => {
      const code = property('code', 'TEXT', { is_unique: true });
      await records.defineObject(
        'Seat',
        code,
        property('row', 'INTEGER', { is_primary_key: true }),
      );
      const claim = (code, row) => ['upsert_object', objectOf('Seat', { code, row })];

      const forCodes = await race(times(24, (index) => claim(`c${Math.floor(index / 8)}`, index)));
      const forRow = await race(times(8, (index) => claim(`d${index}`, 100)));

      assert.deepEqual([forCodes.length, forRow.length], [21, 7]);
      for (const failure of forCodes) assert.match(failure, /code.*unique/);
      for (const failure of forRow) assert.match(failure, /row.*unique/);
      assert.equal((await records.find('Seat')).length, 4);
    });

    test('writers in two processes lose none of the updates of one object', async () => {
      const names = times(16, (index) => `p${index}`);
      await records.defineObject('Wide', ...names.map((name) => property(name)));
      const id = randomUUID();

      const update = (name) => ['upsert_object', objectOf('Wide', { [name]: 'set' }, { id })];
      assert.deepEqual(await race(names.map(update)), []);

      assert.deepEqual(
        Object.keys((await records.get('Wide', id)).properties).sort(),
        names.sort(),
      );
    });

    test('a race leaves no relation without its object, and no object without its type', async () => {
      await records.defineObject('Knot');
      await records.defineRelation('TIED', ['Knot'], ['Knot']);
      const { id: anchor } = await records.put('Knot', {});
      for (let round = 0; round < 8; round++) {
        const { id } = await records.put('Knot', {});
        await race([
          ['add_relation', relationOf('TIED', anchor, id)],
          ['delete_object', { type_name: 'Knot', object_id: id }],
        ]);
        const type_name = `Brief${round}`;
        await records.defineObject(type_name);
        const failures = await race([
          ['upsert_object', objectOf(type_name, {})],
          ['delete_object_type', { type_name }],
        ]);
        assert.equal(failures.length, 1);
      }
      assert.deepEqual(await records.relations('outgoing', 'Knot', anchor), []);
    });

    test('every client gets a long list a page at a time', async (t) => {
      await records.defineObject('Many');
      const all = await Promise.all(times(5, () => records.put('Many', {})));
      for (const sdk of Object.keys(SDKS)) {
        const client = await connect(t, servers[0], { sdk });
        await client.listTools();
        const args = { tree: 'empty', type_name: 'Many', limit: 3 };
        const first = await call(client, 'records_find_objects', args);
        const last = await call(client, 'records_find_objects', { ...args, cursor: first.next });
        assert.deepEqual([first.total, first.result.length, last.next], [5, 3, null]);
        assert.deepEqual(idsOf([...first.result, ...last.result]), idsOf(all));
        assert.equal(await new Records(client, { tree: 'empty' }).get('Many', UUID), null);
      }
    });

    test("one tree's records never reach another", async () => {
      const other = new Records(records.client, { tree: 'sample' });
      const name = property('name', 'TEXT', { is_unique: true });
      await records.defineObject('Local', name);
      const { id } = await records.put('Local', { name: 'here' });
      assert.equal(await other.run('get_object_type', { type_name: 'Local' }), null);

      await other.defineObject('Local', name);

      assert.equal(await other.get('Local', id), null);
      assert.deepEqual(await other.find('Local', { name: 'here' }), []);
      await other.put('Local', { name: 'here' });
    });
  });
}
