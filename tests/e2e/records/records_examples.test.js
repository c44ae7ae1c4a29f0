// The worked examples of Grizabella's API guide, as written there. Only its placeholder ids and
// vector are filled in, and the type that it defines as Person is a Human here. Example 10 filters
// by a property that example 1 lacks, so its type is defined anew. Examples 16 and 17 need the
// model, and are in records_similarity.test.js.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connect } from '../support/clients.js';
import { between, notebookSettings, plantFamily, Records } from '../support/notebook.js';
import { startServer } from '../support/server.js';

const DOCUMENT = {
  name: 'Document',
  description: 'Represents a text document.',
  properties: [
    { name: 'title', data_type: 'TEXT', is_indexed: true },
    { name: 'content', data_type: 'TEXT' },
    { name: 'published_date', data_type: 'DATETIME', is_nullable: true },
  ],
};
const AUTHORED_BY = {
  name: 'AUTHORED_BY',
  description: 'Indicates authorship of a document by a person.',
  source_object_type_names: ['Document'],
  target_object_type_names: ['Person'],
  properties: [{ name: 'role', data_type: 'TEXT', is_nullable: true }],
};
const FIRST_DOCUMENT = {
  object_type_name: 'Document',
  properties: {
    title: 'My First Document',
    content: 'This is the content of my first document.',
    published_date: '2024-01-15T10:00:00Z',
  },
};
const DEFAULTS = {
  is_primary_key: false,
  is_nullable: true,
  is_indexed: false,
  is_unique: false,
  description: null,
};

const withDefaults = (type) => ({
  ...type,
  properties: type.properties.map((property) => ({ ...DEFAULTS, ...property })),
});

function assertStored({ id, upsert_date, ...rest }, given) {
  assert.match(id, /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/);
  assert.match(upsert_date, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$/);
  assert.deepEqual(rest, { weight: 1, ...given });
}

await plantFamily();

for (const [store, sdk] of Object.entries({ SQLite: '2.x modern', Redis: '1.x' })) {
  test(`the worked examples on ${store}`, async (t) => {
    const client = await connect(t, await startServer(t, await notebookSettings(t, store)), {
      sdk,
    });
    await client.listTools(); // From here on the client checks results against their schemas.
    const run = (operation, args) => new Records(client).run(operation, args);
    const documents = { type_name: 'Document' };
    const authorship = { type_name: 'AUTHORED_BY' };
    let document;

    await t.test('1, 2, 4, 5: types are created and read', async () => {
      assert.equal(await run('create_object_type', { object_type_def: DOCUMENT }), null);
      assert.deepEqual(await run('get_object_type', documents), withDefaults(DOCUMENT));
      assert.equal(await run('create_relation_type', { relation_type_def: AUTHORED_BY }), null);
      assert.deepEqual(await run('get_relation_type', authorship), withDefaults(AUTHORED_BY));
    });

    await t.test('7, 8: an object is created and read', async () => {
      document = await run('upsert_object', { obj: FIRST_DOCUMENT });
      assertStored(document, FIRST_DOCUMENT);
      const read = await run('get_object_by_id', { object_id: document.id, ...documents });
      assert.deepEqual(read, document);
    });

    await t.test('11 to 15: a relation is added, read, listed and deleted', async () => {
      const relation = {
        relation_type_name: 'AUTHORED_BY',
        source_object_instance_id: document.id,
        target_object_instance_id: 'I0044',
        properties: { role: 'Primary Author' },
      };
      const ends = between('AUTHORED_BY', document.id, 'I0044');
      const list = (direction, object_id, type_name) =>
        run(`get_${direction}_relations`, {
          object_id,
          type_name,
          relation_type_name: 'AUTHORED_BY',
        });

      const added = await run('add_relation', { relation });

      assertStored(added, relation);
      assert.deepEqual(await run('get_relation', ends), added);
      assert.deepEqual(await list('outgoing', document.id, 'Document'), [added]);
      assert.deepEqual(await list('incoming', 'I0044', 'Person'), [added]);
      assert.equal(await run('delete_relation', ends), true);
      assert.equal(await run('delete_relation', ends), false);
      assert.equal(await run('get_relation', ends), null);
    });

    await t.test('9, 6, 3: the object and the types are deleted', async () => {
      const one = { object_id: document.id, ...documents };
      assert.equal(await run('delete_object', one), true);
      assert.equal(await run('get_object_by_id', one), null);
      assert.equal(await run('delete_relation_type', authorship), null);
      assert.equal(await run('get_relation_type', authorship), null);
      assert.equal(await run('delete_object_type', documents), null);
      assert.equal(await run('get_object_type', documents), null);
    });

    await t.test('10: objects are found, once Document has the property', async () => {
      const properties = [...DOCUMENT.properties, { name: 'author_id', data_type: 'TEXT' }];
      await run('create_object_type', { object_type_def: { ...DOCUMENT, properties } });
      const authors = { 'Doc One': 'person_xyz', 'Doc Two': 'person_xyz', Other: 'person_abc' };
      for (const [title, author_id] of Object.entries(authors)) {
        await new Records(client).put('Document', { title, author_id });
      }

      const filter_criteria = { author_id: 'person_xyz' };
      const found = await run('find_objects', { ...documents, filter_criteria, limit: 10 });

      assert.deepEqual(found.map((it) => it.properties.title).sort(), ['Doc One', 'Doc Two']);
    });

    await t.test('the requests with curl', async () => {
      const object_type_def = {
        name: 'Human',
        description: 'A human being.',
        properties: [
          { name: 'full_name', data_type: 'TEXT', is_indexed: true },
          { name: 'email', data_type: 'TEXT', is_unique: true, is_nullable: true },
          { name: 'age', data_type: 'INTEGER', is_nullable: true },
        ],
      };
      const obj = {
        object_type_name: 'Human',
        properties: { full_name: 'Jane Doe', email: 'jane.doe@example.com', age: 30 },
      };
      const relational_filters = [
        { property_name: 'full_name', operator: '==', value: 'Jane Doe' },
      ];
      const query = {
        description: 'Find Person named Jane Doe',
        components: [{ object_type_name: 'Human', relational_filters }],
      };
      await run('create_object_type', { object_type_def });

      const jane = await run('upsert_object', { obj });

      assertStored(jane, obj);
      const read = await run('get_object_by_id', { object_id: jane.id, type_name: 'Human' });
      assert.deepEqual(read, jane);
      const { object_instances, errors } = await run('execute_complex_query', { query });
      assert.deepEqual([object_instances, errors], [[jane], null]);
    });
  });
}
