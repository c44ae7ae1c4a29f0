// An assistant searches a real tree and proposes changes, the user confirms, and Gramps holds them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { create, update } from '../support/changes.js';
import { applyChanges, call, confirm, connect } from '../support/clients.js';
import { BACKENDS, Gramps, personNamed, unique } from '../support/gramps.js';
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
