// A write is told when what it adds looks like something in the tree, or cannot have happened.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectWithApps, propose } from '../support/card.js';
import { create, update } from '../support/changes.js';
import { applyChanges, call, confirm, connect } from '../support/clients.js';
import { Gramps, NEWEST_URL, SCRATCH_TREE } from '../support/gramps.js';
import { MALE, nameOf, on, Seed } from '../support/seed.js';
import { settings, startFour, startServer, WITH_REPLICA } from '../support/server.js';

const seed = new Seed();
seed.person('I1', 'Tobias Marlowe', { gender: MALE, born: on(1840, 5, 3), died: 1901 });
seed.place('P1', 'Ostwick');
seed.add('Source', 'S1', { title: 'Ostwick parish register, 1800-1850' });
await seed.plantIn(await Gramps.clearScratchTree(NEWEST_URL));

const bornIn = (date, name) => [
  create('people', { gender: MALE, primary_name: nameOf(name), event_ref_list: ['@born'] }),
  create('events', { type: 'Birth', date }, 'born'),
];

const WARNED = {
  'a person': [bornIn('abt 1840', 'Tobias Marlow'), /may already be.*I1/],
  'a place': [[create('places', { name: 'Ostwick' })], /may already be.*P1/],
  'a source': [
    [create('sources', { title: 'Ostwick Parish Register 1800–1850' })],
    /may already be.*S1/,
  ],
  'a death before the birth': [
    [update('events', 'I1-death', { changes: { date: '1830' } })],
    /Impossible.*I1.*before being born/,
  ],
  'a child born long after the death of its father': [
    [
      create('people', { primary_name: nameOf('Ida Marlowe'), event_ref_list: ['@born'] }, 'ida'),
      create('events', { type: 'Birth', date: '1910' }, 'born'),
      create('families', { father_handle: 'I1', child_ref_list: ['@ida'] }),
    ],
    /Impossible.*after the death of the father.*I1/,
  ],
};

const decline = () => ({ action: 'decline' });
const dryRun = (client, operations) => call(client, 'apply_changes', { operations, dry_run: true });

for (const [shape, start] of Object.entries({ 'one process': startServer, four: startFour })) {
  test(`warnings in ${shape}`, async (t) => {
    const server = await start(t, settings(t, NEWEST_URL, [SCRATCH_TREE], WITH_REPLICA));
    const client = await connect(t, server, { answer: decline });
    const apps = await connectWithApps(t, server);
    await client.listTools();
    await call(client, 'describe', { id: 'I1' }); // A write does not wait for the replica.

    for (const [what, [operations, expected]] of Object.entries(WARNED)) {
      await t.test(`summary, card and result warn of ${what}`, async () => {
        assert.match((await dryRun(client, operations)).warnings.join('\n'), expected);
        await applyChanges(client, { operations }, 'declined');
        assert.match(client.questions.at(-1), new RegExp(`Warning: .*${expected.source}`));
        const { result, ...card } = await propose(apps, operations);
        assert.match(JSON.stringify(card), expected);
        assert.match(result.structuredContent.warnings.join('\n'), expected);
      });
    }

    await t.test('a namesake of another century, or a plausible date, gets none', async () => {
      for (const operations of [
        bornIn('1712', 'Tobias Marlowe'),
        [create('places', { name: 'Lindenau' })],
        [update('events', 'I1-death', { changes: { date: 'after 1830' } })],
      ]) {
        assert.deepEqual((await dryRun(client, operations)).warnings ?? [], []);
      }
    });

    await t.test('a warning does not stop the write', async () => {
      const willing = await connect(t, server, { answer: confirm });
      const { warnings } = await applyChanges(willing, { operations: WARNED['a place'][0] });
      assert.match(warnings.join('\n'), WARNED['a place'][1]);
    });

    if (!server.tree) return;
    await t.test('without tree-service the write goes on, and says so', async () => {
      const willing = await connect(t, server, { answer: confirm });
      await server.tree.stop();
      const { warnings } = await applyChanges(willing, { operations: bornIn('1650', 'Jan Smit') });
      assert.match(warnings.join('\n'), /look-alikes.*skipped/);
    });
  });
}

test('without a replica the write goes on, and says that the check was skipped', async (t) => {
  const server = await startServer(t, settings(t, NEWEST_URL, [SCRATCH_TREE]));
  const client = await connect(t, server, { answer: confirm });
  const { warnings } = await applyChanges(client, { operations: WARNED['a person'][0] });
  assert.match(warnings.join('\n'), /look-alikes.*skipped/);
  assert.match(client.questions[0], /look-alikes.*skipped/);
});
