// People are taken out of real trees, given simulated totals with three relatives, and placed again.

import { Backend } from './support/backend.js';
import { atMost, latency, milliseconds, number, percent, share } from './support/figures.js';
import { dropGenes } from './support/gene_drop.js';
import { announce, step } from './support/progress.js';
import { readTrees } from './support/real_data.js';
import { withResearcher } from './support/researcher.js';
import { SEED, seeded, shuffled } from './support/sample.js';
import { Caller } from './support/timing.js';

const SECTION = 'DNA';
const PER_TREE = 40;
const TESTERS = 3;
const NEAR = /^(half[- ])?(first|second) cousin( once removed)?$/;
const BANDS = [0.1, 0.5, 0.9, 1];

async function readCouples(backend) {
  const couples = new Map();
  const parents = new Set();
  const select = ['handle', 'father_handle', 'mother_handle', 'child_ref_list'];
  for (const family of await backend.records('families', select)) {
    const couple = [family.father_handle, family.mother_handle];
    for (const parent of couple) parents.add(parent);
    for (const { ref, frel, mrel } of family.child_ref_list)
      if (frel.value === 1 && mrel.value === 1 && !couples.has(ref)) couples.set(ref, couple);
  }
  return {
    couples,
    childless: [...couples.keys()].filter(
      (child) => !parents.has(child) && couples.get(child).every(Boolean),
    ),
  };
}

/** Childless people with a year of birth, both parents and three cousins, who stay in the tree. */
async function chooseCases(backend, caller, random) {
  const { couples, childless } = await readCouples(backend);
  const people = await backend.records('people', ['handle', 'gramps_id']);
  const ids = new Map(people.map(({ handle, gramps_id }) => [handle, gramps_id]));
  const handles = new Map(people.map(({ handle, gramps_id }) => [gramps_id, handle]));
  const used = new Set();
  const cases = [];
  for (const handle of shuffled(childless, random)) {
    if (cases.length === PER_TREE) break;
    const born = (await caller.call('describe', { id: handle })).life?.match(
      /^(?:born )?(\d{3,4})\b/,
    )?.[1];
    if (!born || used.has(handle)) continue;
    const found = await caller.call('find_people', {
      related_to: handle,
      relationship: 'cousin',
      limit: 200,
    });
    const cousins = found.people
      .filter(({ relationship }) => NEAR.test(relationship))
      .map(({ id }) => handles.get(id));
    const testers = shuffled(
      cousins.filter((cousin) => !cases.some((it) => it.handle === cousin)),
      random,
    ).slice(0, TESTERS);
    if (testers.length < TESTERS) continue;
    for (const tester of testers) used.add(tester);
    const shared = dropGenes(
      (person) => couples.get(person) ?? [],
      () => random(2 ** 30) / 2 ** 30,
    );
    const matches = testers.map((person) => ({ person, cm: shared(handle, person) }));
    cases.push({
      handle,
      born: Number(born),
      matches,
      parents: couples.get(handle).map((parent) => ids.get(parent)),
    });
  }
  return cases;
}

/** For each case, its hypotheses as `{probability, isTrue}`, with the number of places of the first. */
async function placeAll(owner, tree) {
  const backend = await Backend.logIn(tree);
  return withResearcher(owner, tree, { GRAMPS_MCP_MAX_STALENESS: '0' }, async (target) => {
    const caller = new Caller(target);
    const cases = await chooseCases(backend, caller, seeded(SEED));
    for (const { handle } of cases) await backend.api.send('DELETE', `/people/${handle}`);
    const results = [];
    for (const { born, matches, parents } of cases) {
      const isPlace = (place) =>
        place.startsWith('an unrecorded child') && parents.every((id) => place.includes(`(${id})`));
      const { hypotheses } = await caller.call('place_dna_match', { born, matches, places: 500 });
      results.push(
        hypotheses.map(({ probability, places }) => ({
          probability,
          isTrue: places.some(isPlace),
          leads: isPlace(places[0]),
        })),
      );
    }
    caller.close();
    return results;
  });
}

export async function dna({ owner, report }) {
  if (!process.env.BENCH_DATA)
    return announce('No real data was measured: give its folder as an argument.');
  const add = report.addTo.bind(report, SECTION);
  const results = [];
  for (const { name } of readTrees(process.env.BENCH_DATA))
    results.push(...(await step(name, () => placeAll(owner, name))));
  const among = (count) => results.map((all) => all.slice(0, count).some(({ isTrue }) => isTrue));
  add('The true place is in the first hypothesis', share(among(1)));
  add('It is the first place of that', share(results.map(([first]) => first?.leads)));
  add('It is in one of the first three', share(among(3)));
  for (const [at, upTo] of BANDS.entries()) {
    const from = BANDS[at - 1] ?? 0;
    const band = results
      .flat()
      .filter(({ probability }) => probability > from && probability <= upTo);
    const stated = band.reduce((sum, { probability }) => sum + probability, 0) / band.length;
    add(`Stated ${100 * from}% to ${100 * upTo}%: on average`, percent(100 * stated));
    add(`Stated ${100 * from}% to ${100 * upTo}%: true`, share(band.map(({ isTrue }) => isTrue)));
  }
}

/** The time of a question with five testers, who are relatives of somebody and share what is usual. */
export async function placing({ stage, report }) {
  const caller = new Caller(await stage.server('one'));
  const samples = [];
  for (const { args } of (await stage.sample()).people.slice(0, 100)) {
    const { people } = await caller.call('find_people', { related_to: args.handle, limit: 40 });
    const matches = [];
    for (const { id } of people.filter((_, at) => at % 8 === 7)) {
      const { dna } = await caller.call('trace_kinship', {
        person1: args.handle,
        person2: id,
        dna: true,
      });
      matches.push({ person: id, cm: dna.mean_cm });
    }
    if (matches.length === 5)
      samples.push(
        await caller.time({ name: 'place_dna_match', args: { matches }, marks: ['hypotheses'] }),
      );
  }
  caller.close();
  report.addTo(SECTION, `Five testers among ${number(stage.size)} people`, latency(samples));
  report.addTo(
    SECTION,
    'The slowest of those',
    milliseconds(Math.max(...samples)),
    atMost(milliseconds(1000)),
  );
}
