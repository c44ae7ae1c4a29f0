// Typed objects and relations: their types, their constraints and their limits, on both stores.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { describe, test } from 'node:test';
import { call, connect, SDKS } from '../support/clients.js';
import { NEWEST_URL } from '../support/gramps.js';
import { wholeFile } from '../support/lifetime.js';
import {
  between,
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

const VALUES = {
  TEXT: { good: ['', 'Zoë 张 🚢\r\n\0"', '12'], bad: [12, true, ['a'], {}] },
  INTEGER: { good: [0, -7, Number.MAX_SAFE_INTEGER], bad: [1.5, '12', true, 1e19] },
  FLOAT: { good: [0.1, -3, 1e300], bad: ['1.5', false, []] },
  BOOLEAN: { good: [true, false], bad: [0, 'true'] },
  DATETIME: {
    good: ['2024-01-15T10:00:00Z', '1850-03-04', '1600-02-29T23:59:59.123456+01:00'],
    bad: ['yesterday', '1850-02-30', '1850-03-04T25:00:00Z', '1850-3-4  ', 'infinite-past', 1850],
  },
  BLOB: { good: ['', 'AP8QgA=='], bad: ['not Base64!', 7, [1]] },
  JSON: { good: [{ a: [1, null, { b: 'c' }] }, [], 'text', 0, false], bad: [] },
  UUID: { good: [UUID], bad: ['I0044', UUID.slice(1), '', 1] },
};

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
  const refusedType = (name, ...properties) =>
    records.refusal('create_object_type', { object_type_def: { name, properties } });
  const refusedObject = (...object) => records.refusal('upsert_object', objectOf(...object));
  const refusedRelation = (...relation) => records.refusal('add_relation', relationOf(...relation));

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
    for (const [type, { good, bad }] of Object.entries(VALUES)) {
      test(`a property of type ${type} keeps and finds its values, and refuses others`, async () => {
        const name = `Holds${type}`;
        const indexed = property('indexed', type, { is_indexed: true });
        await records.defineObject(name, property('plain', type), indexed);
        for (const value of good) {
          const properties = { plain: value, indexed: value };
          const { id } = await records.put(name, properties);
          assert.deepEqual((await rival.get(name, id)).properties, properties);
          assert.deepEqual(idsOf(await records.find(name, { plain: value })), [id]);
          assert.deepEqual(idsOf(await records.find(name, { indexed: value })), [id]);
        }
        for (const plain of bad) assert.match(await refusedObject(name, { plain }), /plain/);
        assert.equal((await records.find(name)).length, good.length);
      });
    }

    test('a definition is checked, and one that was read can be sent again', async () => {
      const key = (name) => property(name, 'TEXT', { is_primary_key: true });
      assert.match(await refusedType('Odd', property('twin'), property('twin')), /twin/);
      assert.match(await refusedType('Odd', key('first'), key('second')), /second/);
      assert.match(await refusedType('Odd', property('size', 'HUGE')), /INTEGER/);
      assert.match(await refusedType('Odd/../Type'), /letter/);
      for (const name of ['Person', 'Family', 'Event', 'Place', 'Source', 'person']) {
        assert.match(await refusedType(name), /reserved/);
      }
      assert.equal(await records.run('get_object_type', { type_name: 'Odd' }), null);

      await records.defineObject('Twice', property('name'));
      const object_type_def = await records.run('get_object_type', { type_name: 'Twice' });
      await records.run('create_object_type', { object_type_def });
      assert.match(await refusedType('Twice', property('other')), /taken/);
    });

    test('required, unique and primary properties are enforced by name', async () => {
      await records.defineObject(
        'Kit',
        property('number', 'INTEGER', { is_primary_key: true }),
        property('tester', 'TEXT', { is_nullable: false }),
        property('taken', 'DATETIME', { is_unique: true }),
      );
      const first = await records.put('Kit', {
        number: 1,
        tester: 'A',
        taken: '2020-01-01T12:00Z',
      });
      const second = await records.put('Kit', { number: 2, tester: 'B' });
      await records.put('Kit', { number: 3, tester: 'C', taken: null });

      assert.match(await refusedObject('Kit', { tester: 'D' }), /number/);
      assert.match(await refusedObject('Kit', { number: 1, tester: 'D' }), /number/);
      assert.match(await refusedObject('Kit', { number: 4 }), /tester/);
      assert.match(await refusedObject('Kit', { number: 4, tester: 'D', testr: 'E' }), /testr/);
      assert.match(await refusedObject('Kit', { tester: null }, { id: first.id }), /tester/);
      const sameMoment = { taken: '2020-01-01T13:00:00+01:00' };
      assert.match(await refusedObject('Kit', sameMoment, { id: second.id }), /taken/);
      assert.deepEqual(await records.find('Kit', { number: 1 }), [first]);

      await records.put('Kit', { number: 9 }, { id: first.id });
      await records.run('delete_object', { type_name: 'Kit', object_id: second.id });
      for (const number of [1, 2]) await records.put('Kit', { number, tester: 'Freed' });
    });

    test('an update keeps what it leaves out, and moves the index', async () => {
      await records.defineObject(
        'Lead',
        property('a', 'TEXT', { is_indexed: true }),
        property('b'),
      );
      const id = randomUUID();
      const upsert_date = '2001-02-03T04:05:06Z';
      const made = await records.put('Lead', { a: 'x', b: 'y' }, { id, weight: 2.5, upsert_date });
      assert.deepEqual([made.id, made.weight, made.upsert_date], [id, 2.5, upsert_date]);

      const updated = await records.put('Lead', { a: 'z' }, { id: id.toUpperCase() });

      assert.deepEqual([updated.properties, updated.weight], [{ a: 'z', b: 'y' }, 2.5]);
      assert.ok(updated.upsert_date > upsert_date);
      assert.deepEqual(await records.find('Lead', { a: 'x' }), []);
      assert.deepEqual(await records.find('Lead', { a: 'z' }), [updated]);
      await records.put('Lead', { a: null }, { id });
      assert.deepEqual(idsOf(await records.find('Lead', { a: null })), [id]);
      for (const [name, value] of Object.entries({ id: 'x', weight: 11, upsert_date: 'now' })) {
        assert.ok((await refusedObject('Lead', {}, { [name]: value })).includes(name));
      }
      assert.match(await refusedObject('Leed', {}), /Leed.*Lead/);
    });

    test('relations are type-checked, and go with their object', async () => {
      for (const name of ['Ship', 'Port']) await records.defineObject(name, property('name'));
      const ticket = property('ticket', 'INTEGER', { is_unique: true, is_nullable: false });
      await records.defineRelation('CALLED_AT', ['Ship'], ['Port'], ticket);
      await records.defineRelation('TOWED', ['Ship'], ['Ship']);
      const [ship, tug, port] = await Promise.all(
        ['Ship', 'Ship', 'Port'].map(async (type) => (await records.put(type, {})).id),
      );
      const properties = { ticket: 1 };
      const called = await records.relate('CALLED_AT', ship, port, { properties });
      const towed = await records.relate('TOWED', tug, ship);
      await records.relate('TOWED', ship, ship);

      assert.match(await refusedRelation('TOWED', port, ship), /source.*Ship/);
      assert.match(await refusedRelation('TOWED', ship, port), /target.*Ship/);
      assert.match(await refusedRelation('TOWED', ship, randomUUID()), /target/);
      assert.match(await refusedRelation('CALLED_AT', tug, port), /ticket/);
      assert.match(await refusedRelation('CALLED_AT', tug, port, { properties }), /ticket/);
      assert.match(await refusedObject('Port', {}, { id: ship }), /taken/);
      await assert.rejects(records.defineRelation('SANK', ['Ship'], ['Iceberg']), /Iceberg/);
      assert.equal((await records.relate('CALLED_AT', ship, port, { weight: 3 })).id, called.id);
      assert.equal((await records.relations('outgoing', 'Ship', ship)).length, 2);
      assert.deepEqual(await records.relations('outgoing', 'Ship', tug, 'TOWED'), [towed]);
      assert.equal(await records.run('get_relation', between('TOWED', ship, tug)), null);
      assert.equal(await records.run('delete_relation', between('TOWED', ship, tug)), false);
      assert.match(await records.refusal('delete_object_type', { type_name: 'Ship' }), /2 objects/);
      const inUse = await records.refusal('delete_relation_type', { type_name: 'TOWED' });
      assert.match(inUse, /2 relations/);

      const remove = (type_name, object_id) =>
        records.run('delete_object', { type_name, object_id });
      assert.equal(await remove('Port', ship), false);
      assert.equal(await remove('Ship', ship), true);

      assert.equal(await remove('Ship', ship), false);
      assert.deepEqual(await records.relations('outgoing', 'Ship', tug), []);
      assert.deepEqual(await records.relations('incoming', 'Port', port), []);
      await remove('Port', port);
      assert.match(await records.refusal('delete_object_type', { type_name: 'Port' }), /CALLED_AT/);
      await records.run('delete_relation_type', { type_name: 'CALLED_AT' });
      await records.run('delete_object_type', { type_name: 'Port' });
    });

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

    test('past a limit, the refusal names it', async () => {
      await records.defineObject('Big', property('text'));
      const { id } = await records.put('Big', { text: 'x'.repeat(500_000) });
      assert.match(await refusedObject('Big', { text: 'x'.repeat(530_000) }, { id }), /512 KB/);
      assert.equal((await records.get('Big', id)).properties.text.length, 500_000);
      const properties = times(101, (index) => property(`p${index}`));
      assert.match(await refusedType('Widest', ...properties), /100/);

      const define = (index) => records.defineObject(`Type${index}`);
      await assert.rejects(async () => {
        for (let index = 0; index <= 200; index++) await define(index);
      }, /200 types/);
      await records.run('delete_object_type', { type_name: 'Type0' });
      await define(200);
    });
  });
}
