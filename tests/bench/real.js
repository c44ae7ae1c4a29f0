// Places, names and duplicates on data that people made, from the folder in BENCH_DATA.
import { readFileSync } from 'node:fs';
import { atLeast, percent, share } from './support/figures.js';
import { announce, detail } from './support/progress.js';
import { PAIRS_TREE, readHeldBackPairs, readTrees, variantsOf } from './support/real_data.js';
import { withResearcher } from './support/researcher.js';
import { Caller } from './support/timing.js';

const LEAST_PLACES_OF_REGION = 5;
const DUPLICATES_READ = 20;
const NAME_GOALS = { given: [96, 85], surname: [87, 80] };
const LABELS = JSON.parse(
  readFileSync(new URL('../data/duplicate_labels.json', import.meta.url), 'utf8'),
);

// Gramps pads the numbers of imported ids.
const unpadded = (id) => id.replace(/^(\D*)0+(?=\d)/, '$1');

async function asking(owner, tree, work) {
  await withResearcher(owner, tree, {}, async (target) => {
    const caller = new Caller(target);
    await work(caller);
    caller.close();
  });
}

/** All who are found, by their unpadded ids. Partial matches do not count. */
async function findAll(caller, criteria) {
  const found = new Map();
  for (let cursor; cursor !== null; ) {
    const page = await caller.call('find_people', { ...criteria, limit: 200, cursor });
    if (page.note?.includes('partial')) break;
    for (const person of page.people) found.set(unpadded(person.id), person);
    cursor = page.next;
  }
  return found;
}

/** By each text that stands after a comma in enough places, the events whose line has it. */
function regionsOf(events) {
  const partsOf = ({ place }) => place.split(',').map((part) => part.trim().toLowerCase());
  const texts = new Set(events.flatMap((event) => partsOf(event).slice(1)));
  return [...texts]
    .filter((text) => /\p{L}/u.test(text) && text !== 'near')
    .map((text) => [text, events.filter((event) => partsOf(event).includes(text))])
    .filter(([, own]) => new Set(own.map(({ place }) => place)).size >= LEAST_PLACES_OF_REGION);
}

async function measureRegions(caller, { name, events }, add) {
  const shares = [];
  const all = [];
  for (const [place, own] of regionsOf(events)) {
    const hits = [];
    for (const [event, ofType] of Map.groupBy(own, (it) => it.event)) {
      const found = await findAll(caller, { place, event });
      hits.push(...ofType.map(({ person }) => found.has(unpadded(person))));
    }
    if (hits.includes(false)) detail(`${name}: ${place}: ${share(hits).note}`);
    shares.push({ ...share(hits), note: place });
    all.push(...hits);
  }
  add(`${name}: births and deaths found in its ${shares.length} regions`, share(all));
  const worst = shares.reduce((one, other) => (other.value < one.value ? other : one));
  add(`${name}: the worst region`, worst, atLeast(percent(98)));
}

async function measureDuplicates(caller, { name }, add) {
  const { findings, total } = await caller.call('check_tree', {
    checks: ['duplicates'],
    limit: DUPLICATES_READ,
  });
  const verdicts = findings.map(({ ids, message }) => {
    const verdict = LABELS[name]?.[ids.join(' ')];
    if (verdict !== 'one') detail(`${name}: ${verdict ?? 'not labelled'}: ${message}`);
    return verdict === 'one';
  });
  const title = `${name}: the first of its ${total} duplicates that hold up (model-labelled)`;
  if (verdicts.length > 0) add(title, share(verdicts), atLeast(percent(90)));
}

async function measureNames(caller, pairs, add) {
  for (const [kind, variants] of Object.entries(variantsOf(pairs))) {
    const bearers = new Map(variants.map((variant, at) => [variant, `I${at}`]));
    const ofKind = pairs.filter((pair) => pair.kind === kind);
    const judged = [];
    for (const [name, own] of Map.groupBy(ofKind, (pair) => pair.name)) {
      const people = await findAll(caller, { name });
      // The bearer has a name of the other kind too, which may be what matched.
      const finds = (variant) => people.get(bearers.get(variant))?.why.split(' ')[0] === variant;
      judged.push(...own.map(({ variant, same }) => ({ same, found: finds(variant) })));
    }
    const precision = share(judged.filter(({ found }) => found).map(({ same }) => same));
    const recall = share(judged.filter(({ same }) => same).map(({ found }) => found));
    add(`Name pairs, ${kind}: precision`, precision, atLeast(percent(NAME_GOALS[kind][0])));
    add(`Name pairs, ${kind}: recall`, recall, atLeast(percent(NAME_GOALS[kind][1])));
  }
}

export async function real({ owner, report }) {
  const folder = process.env.BENCH_DATA;
  if (!folder) return announce('No real data was measured: give its folder as an argument.');
  const add = report.addTo.bind(report, 'Real data');
  for (const tree of readTrees(folder)) {
    await asking(owner, tree.name, async (caller) => {
      await measureRegions(caller, tree, add);
      await measureDuplicates(caller, tree, add);
    });
  }
  await asking(owner, PAIRS_TREE, (caller) => measureNames(caller, readHeldBackPairs(folder), add));
}
