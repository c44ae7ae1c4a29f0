// An assistant searches a real tree and proposes changes, the user confirms, and Gramps holds them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { create, undo, update } from '../support/changes.js';
import { applyChanges, call, confirm, connect } from '../support/clients.js';
import { BACKENDS, Gramps, personNamed, unique } from '../support/gramps.js';
import { startProxy } from '../support/proxy.js';
import { settings, startFour, startServer, WITH_REPLICA } from '../support/server.js';

const SHAPES = {
  'in one process': startServer,
  'as four processes': startFour,
  'over stdio': (_owner, env) => ({ stdio: env }),
};

// Each client meets each shape, and each of them meets both versions of Gramps.
const RUNS = [
  ['1.x', 'in one process', 'oldest'],
  ['1.x', 'as four processes', 'newest'],
  ['1.x', 'over stdio', 'newest'],
  ['2.x legacy', 'in one process', 'newest'],
  ['2.x legacy', 'as four processes', 'oldest'],
  ['2.x legacy', 'over stdio', 'newest'],
  ['2.x modern', 'in one process', 'newest'],
  ['2.x modern', 'as four processes', 'newest'],
  ['2.x modern', 'over stdio', 'oldest'],
];

for (const [sdk, shape, backend] of RUNS) {
  test(`the ${sdk} client searches and changes a tree ${shape} (${backend} Gramps)`, async (t) => {
    const gramps = await Gramps.logIn(BACKENDS[backend]);
    const surname = unique('Wren');
    const handle = await gramps.create('people', personNamed('Ada', surname));
    const server = await SHAPES[shape](t, settings(t, BACKENDS[backend], ['sample'], WITH_REPLICA));
    let notesWhenAsked;
    const answer = async () => {
      notesWhenAsked = (await gramps.get(`/people/${handle}`)).note_list;
      return confirm();
    };
    const client = await connect(t, server, { sdk, answer });
    if (sdk !== '1.x') {
      const revision = sdk === '2.x modern' ? '2026-07-28' : '2025-11-25';
      assert.equal(client.getNegotiatedProtocolVersion(), revision);
    }
    await client.listTools(); // From here on the client checks results against their schemas.

    const { result: hits } = await call(client, 'get_search', { query: surname });
    assert.deepEqual(
      hits.map((hit) => hit.handle),
      [handle],
    );
    const id = hits[0].object.gramps_id;
    const { applied } = await applyChanges(client, {
      operations: [
        create('notes', { text: 'Kept bees in Ostwick.' }, 'note'),
        update('people', id, { add: { note_list: ['@note'] } }),
      ],
    });

    assert.equal(client.questions.length, 1);
    for (const words of ['tree sample', 'Kept bees in Ostwick.', `Ada ${surname} (${id})`]) {
      assert.ok(client.questions[0].includes(words), client.questions[0]);
    }
    assert.deepEqual(notesWhenAsked, []);
    const person = await gramps.get(`/people/${handle}?extend=note_list`);
    assert.deepEqual(
      person.extended.notes.map((note) => [note.handle, note.gramps_id, note.text.string]),
      [[applied[0].handle, applied[0].gramps_id, 'Kept bees in Ostwick.']],
    );
    const reread = await call(client, 'get_object', { object_type: 'people', handle: id });
    assert.deepEqual(reread.note_list, person.note_list);
  });
}

for (const [backend, url] of Object.entries(BACKENDS)) {
  test(`everyday sets on the ${backend} Gramps`, async (t) => {
    const gramps = await Gramps.logIn(url);
    const proxy = await startProxy(t, url);
    const server = await startServer(t, settings(t, proxy.url, ['sample'], WITH_REPLICA));
    const client = await connect(t, server, { answer: confirm });

    await t.test('a link that a set states on both sides is stored once', async () => {
      const father = await gramps.create('people', personNamed('Jérôme Benoît', 'Viveret'));
      const [birth, child, family] = [unique('e'), unique('p'), unique('f')];
      await applyChanges(client, {
        operations: [
          create('events', {
            handle: birth,
            type: 'Birth',
            date: { dateval: [10, 8, 2010, false] },
          }),
          create('people', {
            handle: child,
            ...personNamed('Ileana', 'Viveret'),
            gender: 0,
            event_ref_list: [{ ref: birth, role: 'Primary' }],
          }),
          create('families', {
            handle: family,
            father_handle: father,
            child_ref_list: [{ ref: child }],
          }),
          update('people', father, { changes: { family_list: [family] } }),
        ],
      });

      assert.deepEqual((await gramps.get(`/people/${father}`)).family_list, [family]);
      const daughter = await gramps.get(`/people/${child}`);
      assert.deepEqual([daughter.parent_family_list, daughter.birth_ref_index], [[family], 0]);
      const summary = client.questions.at(-1);
      for (const line of [
        /^Apply these 4 change\(s\) to the tree/,
        /^1\. Add event: Birth, .*2010$/m,
        /^2\. Add person: Ileana Viveret$/m,
        /^ {4}- sex: female$/m,
        /^3\. Add family: family of Jérôme Benoît Viveret$/m,
        /^ {4}- children: Ileana Viveret/m,
        /^4\. Edit person: Jérôme Benoît Viveret \(I\d+\)$/m,
        /^ {4}- families: add family of Jérôme Benoît Viveret/m,
      ]) {
        assert.match(summary, line);
      }
    });

    await t.test('a baptism is one call, and its undo is one call', async () => {
      const father = await gramps.create('people', personNamed('Tom', 'Wren'));
      const godmother = await gramps.create('people', personNamed('Joan', 'Finch'));
      const family = await gramps.create('families', { father_handle: father });
      const place = await gramps.create('places', { name: { value: 'Ostwick' } });
      const source = await gramps.create('sources', { title: 'Ostwick parish register' });
      const before = await gramps.dump();

      const outcome = await applyChanges(client, {
        operations: [
          create('events', { type: 'baptism', date: '12 March 1850', place }, 'baptism'),
          create(
            'people',
            { ...personNamed('Ada', 'Wren'), event_ref_list: [{ ref: '@baptism' }] },
            'child',
          ),
          update('families', family, { add: { child_ref_list: [{ ref: '@child' }] } }),
          update('people', godmother, {
            add: { event_ref_list: [{ ref: '@baptism', role: 'Godparent' }] },
          }),
        ],
        cite: { source, page: 'folio 12', confidence: 3 },
      });

      const tree = await gramps.dump();
      const [baptism, child] = outcome.applied.map(({ type, handle }) => tree[`${type}/${handle}`]);
      const roles = (person) => person.event_ref_list.map(({ ref, role }) => [ref, role]);
      assert.deepEqual(
        [baptism.type, baptism.date.dateval, baptism.place],
        ['Baptism', [12, 3, 1850, false], place],
      );
      assert.deepEqual(roles(child), [[baptism.handle, 'Primary']]);
      assert.deepEqual(roles(tree[`people/${godmother}`]), [[baptism.handle, 'Godparent']]);
      assert.deepEqual(child.parent_family_list, [family]);
      const [link] = tree[`families/${family}`].child_ref_list;
      assert.equal(link.ref, child.handle);
      const citations = new Set([...baptism.citation_list, ...link.citation_list]);
      assert.equal(citations.size, 2);
      for (const handle of citations) {
        const { source_handle, page, confidence } = tree[`citations/${handle}`];
        assert.deepEqual([source_handle, page, confidence], [source, 'folio 12', 3]);
      }

      const asked = client.questions.length;
      await applyChanges(client, undo(outcome));
      assert.equal(client.questions.length, asked + 1);
      assert.deepEqual(await gramps.dump(), before);
    });

    await t.test('a set of 20 creates is one write request', async () => {
      const surname = unique('Wren');
      const operations = Array.from({ length: 20 }, (_, index) =>
        create('people', personNamed(`Child ${index}`, surname)),
      );
      const earlier = proxy.writes.length;
      await applyChanges(client, { operations });

      assert.equal(proxy.writes.length, earlier + 1);
      assert.equal((await gramps.where('people', 'surname', surname)).length, 20);
    });
  });
}
