// How many altered copies check_tree finds, and how many of the pairs that it reports are false.
import { Backend } from './support/backend.js';
import { Copies } from './support/copies.js';
import { atLeast, atMost, percent, share } from './support/figures.js';
import { readPeople, recordsByHandle } from './support/people.js';
import { detail, step } from './support/progress.js';
import { withResearcher } from './support/researcher.js';
import { SEED, seeded, shuffled } from './support/sample.js';
import { Caller } from './support/timing.js';

const SECTION = 'Duplicates';
const UNTOUCHED = 'example';
const PLANTED = `example-${SEED}`;
const PEOPLE = 200;
const PLACES = 30;

const keyOf = (pair) => pair.toSorted().join(' and ');

async function makeCopies(api) {
  const random = seeded(SEED);
  const some = (items, count) => shuffled(items, random).slice(0, count);
  const copies = new Copies(await recordsByHandle(api, 'events'), random);
  const people = await readPeople(api);
  const eligible = people.filter((person) => copies.isEligible(person));
  for (const person of some(eligible, PEOPLE)) copies.addPerson(person);
  const places = (await recordsByHandle(api, 'places')).values();
  for (const place of some(places, PLACES)) copies.addPlace(place);
  for (const source of (await recordsByHandle(api, 'sources')).values()) copies.addSource(source);
  return { copies, eligible: share(people.map((person) => copies.isEligible(person))) };
}

/** Every two records that are in one group, each pair with its `ids` and the `finding`. */
function reportedPairs(owner, tree) {
  return withResearcher(owner, tree, {}, async (target) => {
    const caller = new Caller(target);
    const findings = [];
    for (let cursor = '0'; cursor; ) {
      const page = await caller.call('check_tree', { checks: ['duplicates'], limit: 200, cursor });
      findings.push(...page.findings);
      cursor = page.next;
    }
    caller.close();
    return findings.flatMap((finding) =>
      finding.ids.flatMap((id, at) =>
        finding.ids.slice(at + 1).map((other) => ({ ids: [id, other], finding })),
      ),
    );
  });
}

function scoreFound(report, planted, pairs) {
  const reported = new Set(pairs.map(({ ids }) => keyOf(ids)));
  const isFound = ({ id, original }) => reported.has(keyOf([id, original]));
  for (const [type, copies] of Map.groupBy(planted, (copy) => copy.type)) {
    report.addTo(SECTION, `Copies of a ${type} found`, share(copies.map(isFound)));
  }
  report.addTo(SECTION, 'All copies found', share(planted.map(isFound)), atLeast(percent(90)));
  for (const copy of planted) {
    if (!isFound(copy)) detail(`Missed ${copy.id}, of ${copy.original}: ${copy.how}`);
  }
}

/** Nobody has said which of the tree's own pairs are real, so they are counted both ways. */
function scoreFalse(report, originals, pairs, untouched) {
  const originalsOf = ({ ids }) => ids.map((id) => originals.get(id) ?? id);
  const isFalse = (pair) => new Set(originalsOf(pair)).size > 1;
  const own = new Set(untouched.map(({ ids }) => keyOf(ids)));
  const fresh = pairs.filter((pair) => !own.has(keyOf(originalsOf(pair))));
  const goal = atMost(percent(10));
  report.addTo(SECTION, 'Pairs in the untouched tree', { value: own.size, unit: '' });
  report.addTo(SECTION, 'False pairs, with those as false', share(pairs.map(isFalse)), goal);
  report.addTo(SECTION, 'False pairs, leaving those out', share(fresh.map(isFalse)));
  for (const { message, evidence } of new Set(pairs.filter(isFalse).map((pair) => pair.finding))) {
    detail(`False: ${message} ${evidence.join('; ')}`);
  }
}

/** It takes Gramps a minute, so a backend that is kept between runs keeps its copies. */
async function plantOnce({ seed, planted }) {
  const { api } = await Backend.logIn(PLANTED);
  const present = await api.where('people', 'gramps_id', planted[0].id);
  if (present.length === 0) await step('Planting the copies', () => seed.plantIn(api));
}

export async function duplicates({ owner, report }) {
  const { copies, eligible } = await makeCopies((await Backend.logIn(UNTOUCHED)).api);
  await plantOnce(copies);
  const untouched = await reportedPairs(owner, UNTOUCHED);
  const pairs = await reportedPairs(owner, PLANTED);
  report.addTo(SECTION, 'People eligible for a copy', eligible);
  scoreFound(report, copies.planted, pairs);
  scoreFalse(report, copies.originals, pairs, untouched);
}
