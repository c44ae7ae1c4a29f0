// The research tools beside Gramps' plain reads, their growth, and what an edit costs them.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { edit, STALENESS_MS } from './edits.js';
import { timeUncached, WORKS } from './reads.js';
import { atMost, kilobytes, latency, number, times } from './support/figures.js';
import { inOneWord, typo } from './support/misspelling.js';
import { step } from './support/progress.js';
import { withResearcher } from './support/researcher.js';
import { SEED, seeded } from './support/sample.js';
import { Caller, timeEach } from './support/timing.js';

const SECTION = 'Research';
const CALLS = 200;
const WHOLE_CHECKS = 7;
const EDITS = 5;
const LONG_DEAD = 'I0045';
const [ONE_PERSON, ONE_PAGE] = WORKS;

const call = (name, args, mark) => ({ name, args, marks: [mark] });
const describe = (id) => call('describe', { id }, '"link"');

async function misspeltNames({ backend }, handles) {
  const random = seeded(SEED);
  const path = `/people/?keys=primary_name&handles=${handles.slice(0, CALLS / 2)}`;
  return (await backend.api.get(path))
    .map(({ primary_name }) => [primary_name.first_name, primary_name.surname_list[0]?.surname])
    .filter((parts) => parts.every((part) => /\p{L}/u.test(part ?? '')))
    .map((parts) => inOneWord(typo, parts.join(' '), random));
}

/** Each has a `title`, its `calls`, and the work of Gramps' that it must be faster than. */
async function seriesFor(stage) {
  const { people, pairs } = await stage.sample();
  const handles = people.slice(0, CALLS).map(({ args }) => args.handle);
  const find = (args) => call('find_people', args, '"total"');
  const lineage = (direction) => (person) =>
    call('get_lineage', { person, direction, generations: 6 }, '"rows"');
  const kinship = (person1, person2) => call('trace_kinship', { person1, person2 }, '"path"');
  const years = Array.from({ length: 100 }, (_, index) => 1800 + index);
  const series = {
    'find_people, a misspelt name': (await misspeltNames(stage, handles)).map((name) =>
      find({ name }),
    ),
    'find_people, born in Florida within 100 years': years.map((from) =>
      find({ place: 'FL', event: 'Birth', from, to: from + 100 }),
    ),
    'find_people, alive in a year': years.map((alive_in) => find({ alive_in })),
    describe: handles.map(describe),
    'get_lineage, 6 generations of ancestors': handles.map(lineage('ancestors')),
    'get_lineage, 6 generations of descendants': handles.map(lineage('descendants')),
    'trace_kinship, relatives': pairs
      .slice(0, CALLS)
      .map(({ args }) => kinship(args.handle1, args.handle2)),
    'trace_kinship, any two people': handles.map((one, at) => kinship(one, handles.at(at - 1))),
  };
  const checks = Array(WHOLE_CHECKS).fill(call('check_tree', {}, '"findings"'));
  return [
    ...Object.entries(series).map(([title, calls]) => ({ title, calls, bound: ONE_PERSON })),
    { title: 'check_tree, all checks', calls: checks, bound: ONE_PAGE },
  ];
}

async function timeSeries(stage) {
  const server = await stage.server('one');
  const all = await seriesFor(stage);
  await server.wake();
  await timeEach('Building the view', server, [describe(LONG_DEAD)]);
  const figures = [];
  for (const { title, calls, bound } of all) {
    figures.push({ title, bound, figure: latency(await timeEach(title, server, calls)) });
  }
  return figures;
}

/** Each edit makes a new snapshot, whose view the next call has to build. */
async function timeAfterEdits(backend, target) {
  const [{ handle }] = await backend.api.where('people', 'gramps_id', LONG_DEAD);
  const caller = new Caller(target);
  const samples = [];
  await caller.ask(describe(LONG_DEAD));
  for (let count = 0; count < EDITS; count++) {
    const nick = await edit(backend, { path: `/people/${handle}` });
    await sleep(STALENESS_MS * 1.1);
    const { body, ms } = await caller.ask(describe(LONG_DEAD));
    assert.ok(body.includes(nick), 'An answer was stale.');
    samples.push(ms);
  }
  caller.close();
  return latency(samples);
}

async function sizeOfDescription(server) {
  const caller = new Caller(server);
  const description = await caller.call('describe', { id: 'I0044' });
  caller.close();
  return kilobytes(Buffer.byteLength(JSON.stringify(description)));
}

export async function research({ owner, stage, large, report }) {
  const add = report.addTo.bind(report, SECTION);
  const afterEdits = async (title, { backend, size }, target) => {
    const row = `The first call after an edit, ${title}, ${number(size)} people`;
    add(row, await step(row, () => timeAfterEdits(backend, target)));
  };
  const server = await stage.server('one');
  const gramps = new Map();
  for (const work of [ONE_PERSON, ONE_PAGE]) {
    gramps.set(work, await timeUncached(stage, stage.backend, work));
    add(`Gramps, uncached: ${work.title.toLowerCase()}`, gramps.get(work));
  }
  const small = await timeSeries(stage);
  for (const { title, figure, bound } of small) {
    add(title, figure, atMost({ ...gramps.get(bound), p99: undefined, note: undefined }));
  }
  add('describe of I0044', await sizeOfDescription(server), atMost(kilobytes(6000)));
  await afterEdits('nothing hidden', stage, server);
  await withResearcher(owner, server.tree, { GRAMPS_MCP_LIVING: 'hide' }, (hiding) =>
    afterEdits('the living hidden', stage, hiding),
  );

  const linear = atMost(times(large.size / stage.size));
  for (const [at, { title, figure }] of (await timeSeries(large)).entries()) {
    const growth = times(figure.value / small[at].figure.value);
    const note = `${number(figure.value)} ms`;
    report.addTo(`Research, ${number(large.size)} people`, title, { ...growth, note }, linear);
  }
  await afterEdits('nothing hidden', large, await large.server('one'));
}
