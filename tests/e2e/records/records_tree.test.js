// The tree's own records as read-only types, links to them, and queries that cross both.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { connect } from '../support/clients.js';
import { personNamed, unique } from '../support/gramps.js';
import { until, wholeFile } from '../support/lifetime.js';
import {
  between,
  idsOf,
  notebookSettings,
  objectOf,
  onEachStore,
  plantFamily,
  property,
  Records,
  relationOf,
  where,
} from '../support/notebook.js';
import { startServer } from '../support/server.js';

const MATCHES = [
  [{ name: 'Ann', cm: 850.5, tested: '2019-05-01', side: 'paternal' }, 'I0044'],
  [{ name: 'Bob_1', cm: 40, tested: '2021-01-01T00:30:00+01:00', side: 'paternal' }, 'I0003'],
  [{ name: 'Cy (50%)', cm: 212, tested: '2023-07-09', side: 'maternal' }, 'I0002'],
  [{ name: 'Joanne' }],
];

const gramps = await plantFamily();

const component = (object_type_name, relational_filters = [], ...graph_traversals) => ({
  object_type_name,
  relational_filters,
  graph_traversals,
});
const via = (relation_type_name, target_object_type_name, more) => ({
  relation_type_name,
  target_object_type_name,
  ...more,
});

const deployments = await onEachStore(async (store) => {
  const server = await startServer(wholeFile, await notebookSettings(wholeFile, store));
  const records = new Records(await connect(wholeFile, server));
  await records.client.listTools(); // From here on the client checks results against their schemas.
  await records.defineObject(
    'DnaMatch',
    property('name'),
    property('cm', 'FLOAT'),
    property('tested', 'DATETIME'),
    property('side', 'TEXT', { is_indexed: true }),
  );
  await records.defineRelation('DESCENDS_FROM', ['DnaMatch'], ['Person', 'Family']);
  for (const [properties, ancestor] of MATCHES) {
    const { id } = await records.put('DnaMatch', properties);
    if (ancestor) await records.relate('DESCENDS_FROM', id, ancestor);
  }
  return records;
});

for (const [store, records] of deployments) {
  async function assertFinds(expected, ...components) {
    const { object_instances, errors } = await records.query(...components);
    const names = object_instances.map(({ properties }) => properties.name).sort();
    assert.deepEqual([names, errors], [expected, null], JSON.stringify(components));
  }

  /** Returns the new person's `id` and `handle` once the server knows them. */
  async function addPerson(id = unique('I'), handle = unique('h')) {
    const surname = unique();
    await gramps.create('people', { handle, gramps_id: id, ...personNamed('Ada', surname) });
    await until('the person shows', async () => (await records.find('Person', { surname }))[0]);
    return { id, handle };
  }

  async function removePerson({ id, handle }) {
    await gramps.send('DELETE', `/people/${handle}`);
    await until('the person is gone', async () => !(await records.get('Person', id)));
  }

  describe(`the tree's types on ${store}`, () => {
    test('each is addressed by Gramps id, with the properties that it declares', async () => {
      for (const [type_name, id, expected] of [
        ['Person', 'I0044', { name: 'John Doe', surname: 'Doe', birth_year: 1820 }],
        ['Family', 'F0001', { relationship: 'Married' }],
        ['Event', 'I0044-birth', { type: 'Birth', year: 1820 }],
        ['Place', 'P0002', { name: 'Cork' }],
        ['Source', 'S0001', { title: 'Parish register', author: 'The vicar' }],
      ]) {
        const object = await records.get(type_name, id);
        assert.deepEqual([object.id, object.object_type_name], [id, type_name]);
        assert.deepEqual(object.properties, { ...object.properties, ...expected });
        const declared = (await records.run('get_object_type', { type_name })).properties;
        for (const key of Object.keys(object.properties)) {
          assert.ok(declared.some(({ name }) => name === key));
        }
        assert.ok(idsOf(await records.find(type_name, expected)).includes(id));
      }
      assert.equal(await records.get('Person', 'I9999'), null);
      assert.equal(await records.get('Person', 'F0001'), null);
    });

    test('their links are relations, seen from both ends', async () => {
      for (const [name, sourceType, source, targetType, target] of [
        ['CHILD_OF', 'Person', 'I0003', 'Person', 'I0002'],
        ['CHILD_IN', 'Person', 'I0003', 'Family', 'F0001'],
        ['PARTNER_IN', 'Person', 'I0044', 'Family', 'F0001'],
        ['ASSOCIATED_WITH', 'Person', 'I0005', 'Person', 'I0003'],
        ['HAS_EVENT', 'Person', 'I0044', 'Event', 'I0044-birth'],
        ['TOOK_PLACE_AT', 'Event', 'I0044-birth', 'Place', 'P0002'],
        ['LIES_WITHIN', 'Place', 'P0002', 'Place', 'P0001'],
        ['CITES_SOURCE', 'Event', 'I0044-birth', 'Source', 'S0001'],
      ]) {
        const { id } = await records.run('get_relation', between(name, source, target));
        assert.ok(idsOf(await records.relations('outgoing', sourceType, source)).includes(id));
        assert.ok(idsOf(await records.relations('incoming', targetType, target)).includes(id));
        assert.equal(await records.run('get_relation', between(name, target, source)), null);
      }
    });

    test('none of it can be changed', async () => {
      for (const [operation, args] of Object.entries({
        upsert_object: objectOf('Person', { name: 'Nobody' }),
        delete_object: { type_name: 'Person', object_id: 'I0044' },
        delete_object_type: { type_name: 'Source' },
        add_relation: relationOf('CHILD_OF', 'I0005', 'I0044'),
        delete_relation: between('CHILD_OF', 'I0003', 'I0044'),
        delete_relation_type: { type_name: 'CHILD_OF' },
      })) {
        assert.match(await records.refusal(operation, args), /read-only/);
      }
      await assert.rejects(records.defineRelation('CHILD_OF', ['Person'], ['Person']), /reserved/);
    });

    test('a link survives a change of id, and says when its target is gone', async () => {
      await records.defineObject('Photo');
      await records.defineRelation('SHOWS', ['Photo'], ['Person']);
      const [{ id: photo }, person] = [await records.put('Photo', {}), await addPerson()];
      const added = await records.relate('SHOWS', photo, person.id);
      const links = () => records.relations('outgoing', 'Photo', photo);
      await assert.rejects(records.relate('SHOWS', photo, 'P0001'), /Person/);

      const id = unique('I');
      await gramps.update('people', person.handle, { gramps_id: id });
      await until('the new id shows', () => records.get('Person', id));

      assert.deepEqual(await links(), [{ ...added, target_object_instance_id: id }]);
      assert.deepEqual(await records.relations('incoming', 'Person', id), await links());

      await removePerson({ ...person, id });

      const [{ target_gone, target_object_instance_id: last }] = await links();
      assert.equal(target_gone, true);
      assert.equal(await records.run('delete_relation', between('SHOWS', photo, last)), true);
      assert.deepEqual(await links(), []);
    });

    test('an id that Gramps gives out again does not inherit a link', async () => {
      await records.defineRelation('KNEW', ['Person'], ['Person']);
      const former = await addPerson(unique('I'), unique('a'));
      await records.relate('KNEW', 'I0005', former.id);
      await removePerson(former);
      const heir = await addPerson(former.id, unique('z'));
      assert.deepEqual(await records.relations('incoming', 'Person', heir.id), []);

      const added = await records.relate('KNEW', 'I0005', heir.id);

      assert.deepEqual(await records.run('get_relation', between('KNEW', 'I0005', heir.id)), added);
    });

    test('a relation can be deleted when both its ends are gone', async () => {
      await records.defineRelation('MAY_BE', ['Person'], ['Person']);
      const [one, other] = [await addPerson(), await addPerson()];
      await records.relate('MAY_BE', one.id, other.id);
      for (const person of [one, other]) await removePerson(person);

      assert.equal(await records.run('delete_relation', between('MAY_BE', one.id, other.id)), true);
      await records.run('delete_relation_type', { type_name: 'MAY_BE' });
    });
  });

  describe(`complex queries on ${store}`, () => {
    test('each operator', async () => {
      for (const [filter, ...expected] of [
        [where('cm', '==', 40), 'Bob_1'],
        [where('cm', '==', null), 'Joanne'],
        [where('side', '!=', 'paternal'), 'Cy (50%)', 'Joanne'],
        [where('cm', '<', 212), 'Bob_1'],
        [where('cm', '<=', 212), 'Bob_1', 'Cy (50%)'],
        [where('cm', '>', 212), 'Ann'],
        [where('tested', '>=', '2021-01-01'), 'Cy (50%)'],
        [where('side', 'IN', ['maternal', 'maternal', 'other']), 'Cy (50%)'],
        [where('side', 'IN', [])],
        [where('name', 'LIKE', '%a_n%'), 'Ann', 'Joanne'],
        [where('name', 'LIKE', 'A.n')],
        [where('name', 'CONTAINS', '(50%'), 'Cy (50%)'],
        [where('name', 'STARTSWITH', 'ann'), 'Ann'],
        [where('name', 'ENDSWITH', '_1'), 'Bob_1'],
      ]) {
        await assertFinds(expected, component('DnaMatch', [filter]));
      }
    });

    test('filters and traversals must all hold, and components of one type intersect', async () => {
      const [paternal, close] = [where('side', '==', 'paternal'), where('cm', '>', 100)];
      const linked = via('DESCENDS_FROM', 'Person');
      await assertFinds(['Ann'], component('DnaMatch', [paternal, close]));
      await assertFinds(['Ann'], component('DnaMatch', [paternal]), component('DnaMatch', [close]));
      await assertFinds(['Ann', 'Bob_1', 'Cy (50%)'], component('DnaMatch', [], linked));
      const toThomas = { ...linked, target_object_id: 'I0003' };
      await assertFinds(['Bob_1'], component('DnaMatch', [paternal], toThomas));
      const toDoes = { ...linked, target_object_properties: [where('surname', '==', 'Doe')] };
      await assertFinds(['Ann'], component('DnaMatch', [close], toDoes));
      await assertFinds([], component('DnaMatch', [close], toDoes, toThomas));
    });

    test('a traversal within one type goes the way that it is told', async () => {
      const [outgoing, incoming] = ['outgoing', 'incoming'].map((direction) =>
        component('Person', [], via('CHILD_OF', 'Person', { direction })),
      );
      await assertFinds(['Thomas Doe'], outgoing);
      await assertFinds(['John Doe', 'Mary Quill'], incoming);
    });

    test('a chain of components crosses from the tree to the records, and back', async () => {
      await assertFinds(
        ['Ann'],
        component('Place', [where('name', '==', 'Cork')]),
        component('Event', [where('type', '==', 'Birth')], via('TOOK_PLACE_AT', 'Place')),
        component('Person', [], via('HAS_EVENT', 'Event')),
        component('DnaMatch', [], via('DESCENDS_FROM', 'Person')),
      );
      await assertFinds(
        ['John Doe', 'Mary Quill'],
        component('DnaMatch', [where('cm', '>', 100)]),
        component('Person', [], via('DESCENDS_FROM', 'DnaMatch', { direction: 'incoming' })),
      );
    });

    test('a mistake is named, and so is a component without effect', async () => {
      for (const [mistaken, named] of [
        [component('DnaMatches'), /DnaMatches/],
        [component('DnaMatch', [where('centimorgans', '>', 1)]), /centimorgans.*cm/],
        [component('DnaMatch', [where('cm', '>', 'many')]), /cm.*FLOAT/],
        [component('DnaMatch', [where('cm', 'LIKE', '4%')]), /LIKE.*cm/],
        [component('DnaMatch', [where('cm', 'IN', 4)]), /list/],
        [component('DnaMatch', [], via('DESCENDS_FROM', 'Place')), /does not join/],
      ]) {
        await assert.rejects(records.query(mistaken), named);
      }
      const { errors } = await records.query(component('Place'), component('DnaMatch'));
      assert.match(errors.join(), /Place had no effect/);
    });
  });
}
