// The research tools beside Gramps' plain reads, their growth, and what an edit costs them.
import { timeUncached, WORKS } from './reads.js';
import { LONG_DEAD, timeAfterEdits } from './support/after_edits.js';
import { atMost, kilobytes, latency, number, times } from './support/figures.js';
import { inOneWord, typo } from './support/misspelling.js';
import { step } from './support/progress.js';
import { withResearcher } from './support/researcher.js';
import { SEED, seeded } from './support/sample.js';
import { Caller, timeEach } from './support/timing.js';

const SECTION = 'Research';
const CALLS = 200;
const WHOLE_CHECKS = 7;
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
    'find_people, first cousins': handles.map((related_to) =>
      find({ related_to, relationship: 'first cousin' }),
    ),
    'find_people, all blood relatives': handles.map((related_to) => find({ related_to })),
    'find_people, a word': years.map((year) => find({ text: year % 2 ? 'cooper' : 'burial' })),
    'find_people, a week of anniversaries': years.map((year) =>
      find({ anniversary: `${(year % 12) + 1}-01/${(year % 12) + 1}-07` }),
    ),
    describe: handles.map(describe),
    'describe, a timeline': handles.map((id) =>
      call('describe', { id, format: 'timeline' }, '"events"'),
    ),
    'describe, a dossier': handles.map((id) =>
      call('describe', { id, format: 'dossier' }, '"dossier"'),
    ),
    'get_lineage, 6 generations of ancestors': handles.map(lineage('ancestors')),
    'get_lineage, 6 generations of descendants': handles.map(lineage('descendants')),
    'trace_kinship, relatives': pairs
      .slice(0, CALLS)
      .map(({ args }) => kinship(args.handle1, args.handle2)),
    'trace_kinship, all lines': pairs
      .slice(0, CALLS)
      .map(({ args }) =>
        call(
          'trace_kinship',
          { person1: args.handle1, person2: args.handle2, all: true },
          '"lines"',
        ),
      ),
    'trace_kinship, any two people': handles.map((one, at) => kinship(one, handles.at(at - 1))),
  };
  const checks = Array(WHOLE_CHECKS).fill(call('check_tree', {}, '"findings"'));
  const groupings = ['surname', 'given_name', 'birth_place', 'death_decade', 'occupation'];
  const counts = years.map((year) => find({ group_by: groupings[year % groupings.length] }));
  return [
    ...Object.entries(series).map(([title, calls]) => ({ title, calls, bound: ONE_PERSON })),
    { title: 'find_people, counts of the whole tree', calls: counts, bound: ONE_PAGE },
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

/** For each view, its `title`, the median over `all` edits, and that of the `slowest` kind. */
async function afterEdits(owner, stage) {
  const server = await stage.server('one');
  return withResearcher(owner, server.tree, { GRAMPS_MCP_LIVING: 'hide' }, async (hiding) => {
    const views = [
      { title: 'nothing hidden', target: server, hidesLiving: false },
      { title: 'the living hidden', target: hiding, hidesLiving: true },
    ];
    const found = await step(`Editing ${server.tree}`, () => timeAfterEdits(stage.backend, views));
    return found.map((byKind, at) => ({
      title: `The first call after an edit, ${views[at].title}`,
      all: latency(Object.values(byKind).flat()),
      slowest: Object.entries(byKind)
        .map(([kind, samples]) => ({ ...latency(samples), note: kind }))
        .reduce((one, other) => (other.value > one.value ? other : one)),
    }));
  });
}

async function sizeOfDescription(server) {
  const caller = new Caller(server);
  const description = await caller.call('describe', { id: 'I0044' });
  caller.close();
  return kilobytes(Buffer.byteLength(JSON.stringify(description)));
}

export async function research({ owner, stage, large, report }) {
  const add = report.addTo.bind(report, SECTION);
  const addLarge = report.addTo.bind(report, `${SECTION}, ${number(large.size)} people`);
  const server = await stage.server('one');
  const gramps = new Map();
  for (const work of [ONE_PERSON, ONE_PAGE]) {
    gramps.set(work, await timeUncached(stage, stage.backend, work));
    add(`Gramps, uncached: ${work.title.toLowerCase()}`, gramps.get(work));
  }
  const underGramps = (work) => atMost({ ...gramps.get(work), p99: undefined, note: undefined });
  const small = await timeSeries(stage);
  for (const { title, figure, bound } of small) add(title, figure, underGramps(bound));
  add('describe of I0044', await sizeOfDescription(server), atMost(kilobytes(6000)));
  const smallEdits = await afterEdits(owner, stage);
  for (const { title, all, slowest } of smallEdits) {
    add(title, all, underGramps(ONE_PERSON));
    add(`${title}: the slowest kind`, slowest, underGramps(ONE_PERSON));
  }

  const growth = (to, from) => ({
    ...times(to.value / from.value),
    note: `${number(to.value)} ms`,
  });
  const linear = atMost(times(large.size / stage.size));
  for (const [at, { title, figure }] of (await timeSeries(large)).entries()) {
    addLarge(title, growth(figure, small[at].figure), linear);
  }
  for (const [at, { title, all, slowest }] of (await afterEdits(owner, large)).entries()) {
    addLarge(title, growth(all, smallEdits[at].all), atMost(times(2)));
    addLarge(`${title}: the slowest kind`, slowest);
  }
}
