// Where research meets writing: the warnings that a write gets, and what research shows after one.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { connectWithApps, propose } from '../support/card.js';
import { create, undo, update } from '../support/changes.js';
import { applyChanges, call, confirm, connect } from '../support/clients.js';
import { Gramps, NEWEST_URL, SCRATCH_TREE } from '../support/gramps.js';
import { wholeFile } from '../support/lifetime.js';
import { about, MALE, nameOf, on, Seed } from '../support/seed.js';
import { settings, startFour, startServer, WITH_REPLICA } from '../support/server.js';

const seed = new Seed();
seed.person('I1', 'Tobias Marlowe', { gender: MALE, born: on(1840, 5, 3), died: 1901 });
seed.place('P1', 'Ostwick');

for (const name of ['Hugo', 'Emil']) seed.person(name.toLowerCase(), `${name} Brandt`);
seed.family('hugos', 'hugo', null, ['emil']);
seed.family('emils', 'emil', null, ['hugo']);

for (const [id, title, born] of [
  ['otto', 'Register', on(1840, 5, 3)],
  ['ottoAgain', 'Census', about(1841)],
]) {
  const source_handle = seed.add('Source', `${id}Source`, { title });
  const citation_list = [seed.add('Citation', `${id}Citation`, { source_handle })];
  seed.person(id, 'Otto Lenz', { gender: MALE, born, birth: { citation_list } });
}

for (const id of ['nora', 'noraAgain']) seed.person(id, 'Nora Holm', { born: on(1802, 6, 1) });

const gramps = await Gramps.clearScratchTree(NEWEST_URL);
await seed.plantIn(gramps);

const bornIn = (date, name) => [
  create('people', { gender: MALE, primary_name: nameOf(name), event_ref_list: ['@born'] }),
  create('events', { type: 'Birth', date }, 'born'),
];

const WARNED = {
  'a person': [bornIn('abt 1840', 'Tobias Marlow'), /may already be.*I1/],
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

    await t.test('the name of a place is answered with its id', async () => {
      const { message } = await dryRun(client, [create('events', { place: 'ostwick' })]);
      assert.match(message, /may mean: .*Ostwick \(P1\)/);
    });

    await t.test('a merge offers to merge its identical events in the same set', async () => {
      const merge = { op: 'merge', type: 'people', handle: 'nora', duplicate: 'noraAgain' };
      const { warnings } = await dryRun(client, [merge]);
      const offered = JSON.parse(warnings.join('\n').match(/add to this set: (.*)/)[1]);
      const willing = await connect(t, server, { answer: confirm });
      const outcome = await applyChanges(willing, { operations: [merge, offered] });
      assert.doesNotMatch(outcome.warnings.join('\n'), /same event twice|are kept/);
      assert.equal((await call(client, 'describe', { id: 'nora' })).events.length, 1);
      await applyChanges(willing, undo(outcome));
    });

    await t.test('a warning does not stop the write', async () => {
      const willing = await connect(t, server, { answer: confirm });
      const operations = [create('places', { name: 'Ostwick' })];
      const { warnings } = await applyChanges(willing, { operations });
      assert.match(warnings.join('\n'), /may already be.*P1/);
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

describe('after a write', async () => {
  const env = settings(wholeFile, NEWEST_URL, [SCRATCH_TREE], WITH_REPLICA);
  const client = await connect(wholeFile, await startServer(wholeFile, env), { answer: confirm });
  const find = async (args) => (await call(client, 'find_people', args)).people;

  async function findingsOn(id, check) {
    const { findings } = await call(client, 'check_tree', { checks: [check], limit: 200 });
    return findings.filter(({ ids }) => ids.includes(id));
  }

  const birth = (name, date) => [
    create('people', { primary_name: nameOf(name), event_ref_list: [`@${name[0]}`] }),
    create('events', { type: 'Birth', date }, name[0]),
  ];

  async function storedDates(operations) {
    const { applied } = await applyChanges(client, { operations });
    const events = applied.filter((_, index) => operations[index].type === 'events');
    return Promise.all(
      events.map(async ({ handle }) => (await gramps.get(`/events/${handle}`)).date),
    );
  }

  test('a date keeps its calendar, and sorts by the day that it means', async () => {
    const [julian, french] = await storedDates([
      ...birth('Jules Kalend', 'ABT @#DJULIAN@ 1567'),
      ...birth('Vendel Kalend', '@#DFRENCH R@ 1 VEND 12'),
      ...birth('Before Kalend', '23 Sep 1803'),
      ...birth('After Kalend', '25 Sep 1803'),
    ]);

    assert.deepEqual([julian.calendar, julian.modifier, julian.dateval[2]], [1, 3, 1567]);
    assert.deepEqual([french.calendar, french.dateval], [3, [1, 1, 12, false]]);
    const in1803 = await find({ event: 'Birth', from: 1803, to: 1803 });
    assert.deepEqual(
      in1803.map(({ name }) => name),
      ['Before Kalend', 'Vendel Kalend', 'After Kalend'],
    );
    assert.match(in1803[1].why, /1 Vendémiaire.* 12/i);
    assert.match((await find({ from: 1567, to: 1567 }))[0].why, /about 1567.*Julian/);
  });

  test('a loop can be broken but not closed', async () => {
    const hugoAsChild = (how) => ({
      operations: [update('families', 'emils', { [how]: { child_ref_list: ['hugo'] } })],
    });
    assert.equal((await findingsOn('hugo', 'links')).length, 1);

    await applyChanges(client, hugoAsChild('remove'));

    const { end } = await call(client, 'get_lineage', { person: 'hugo', direction: 'descendants' });
    assert.equal(end, 'true_end');
    assert.deepEqual(await findingsOn('hugo', 'links'), []);
    const { message } = await applyChanges(client, hugoAsChild('add'), 'invalid');
    assert.match(message, /own ancestor/);
  });

  test('a merge keeps both births with their citations, and says which leads', async () => {
    const [pair] = await findingsOn('otto', 'duplicates');
    assert.deepEqual(pair.ids.sort(), ['otto', 'ottoAgain']);

    const merge = { op: 'merge', type: 'people', handle: 'otto', duplicate: 'ottoAgain' };
    await applyChanges(client, { operations: [merge] });

    assert.match(client.questions.at(-1), /3 May 1840.*leads|leads.*3 May 1840/);
    const { life, events } = await call(client, 'describe', { id: 'otto' });
    assert.equal(life, 'born 1840');
    assert.deepEqual(
      events.map(({ date, sources }) => [date, ...sources]),
      [
        ['3 May 1840', 'Register (ottoCitation)'],
        ['about 1841', 'Census (ottoAgainCitation)'],
      ],
    );
    assert.match((await findingsOn('otto', 'dates'))[0].message, /two births/);
  });
});
