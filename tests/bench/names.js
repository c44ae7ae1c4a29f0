// How often find_people ranks first the person whose name was misspelt.
import { readFileSync } from 'node:fs';
import { Backend } from './support/backend.js';
import { atLeast, percent, share } from './support/figures.js';
import {
  bySound,
  dropLetter,
  inOneWord,
  pick,
  swap,
  typo,
  withoutAccents,
} from './support/misspelling.js';
import { isNamed, readPeople } from './support/people.js';
import { detail } from './support/progress.js';
import { withResearcher } from './support/researcher.js';
import { SEED, seeded, shuffled } from './support/sample.js';
import { Caller } from './support/timing.js';

const SECTION = 'Names ranked first';
const TREE = 'example';
const PER_KIND = 60;

const nameOf = ({ given, surname }) => `${given} ${surname}`;
const marriedNamesOf = ({ given, marriedNames }) =>
  marriedNames.map((surname) => nameOf({ given, surname }));

const misspelt = (change) => (person, random) => inOneWord(change, nameOf(person), random);

// Each gives a query for a person, or their own name if it cannot apply to them.
const KINDS = {
  'A neighbouring key': misspelt(typo),
  'Two letters swapped': misspelt(swap),
  'A letter dropped': misspelt(dropLetter),
  'Accents left out': (person) => nameOf(person).split(' ').map(withoutAccents).join(' '),
  'Spelt by sound': misspelt(bySound),
  'Surname first': ({ given, surname }, random) => surname + pick([' ', ', '], random) + given,
  "A husband's surname": (person, random) => pick(marriedNamesOf(person), random) ?? nameOf(person),
};

/** A case is a `query`, the `person` sought, and their name as it was `meant`. */
function generatedCases(people, makeQuery, random) {
  const cases = shuffled(people.filter(isNamed), random).map((person) => {
    const query = makeQuery(person, random);
    const meant = marriedNamesOf(person).includes(query) ? query : nameOf(person);
    return { query, person, meant };
  });
  return cases.filter(({ query, person }) => query !== nameOf(person)).slice(0, PER_KIND);
}

function givenCases(byId) {
  const lines = readFileSync(new URL('../data/names.jsonl', import.meta.url), 'utf8');
  return lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map(({ query, expect }) => ({ query, person: byId.get(expect) }))
    .map((given) => ({ ...given, meant: nameOf(given.person) }));
}

/** Nothing in a query tells namesakes apart, so anybody who bears the name will do. */
async function ranksFirst(caller, byId, { query, person, meant }) {
  const { people } = await caller.call('find_people', { name: query });
  const first = byId.get(people[0]?.id);
  if (first && [nameOf(first), ...marriedNamesOf(first)].includes(meant)) return true;
  const rank = people.findIndex(({ id }) => id === person.id) + 1 || 'none';
  const instead = first ? `${first.id} ${nameOf(first)} (${people[0].why})` : 'nobody';
  detail(`"${query}" for ${person.id} ${nameOf(person)}: rank ${rank}, after ${instead}`);
  return false;
}

export async function names({ owner, report }) {
  const people = await readPeople((await Backend.logIn(TREE)).api);
  const byId = new Map(people.map((person) => [person.id, person]));
  const random = seeded(SEED);
  const sets = [
    ['The cases in tests/data/names.jsonl', givenCases(byId)],
    ...Object.entries(KINDS).map(([kind, make]) => [kind, generatedCases(people, make, random)]),
  ];
  await withResearcher(owner, TREE, {}, async (target) => {
    const caller = new Caller(target);
    const all = [];
    for (const [kind, cases] of sets) {
      const hits = [];
      for (const next of cases) hits.push(await ranksFirst(caller, byId, next));
      report.addTo(SECTION, kind, share(hits));
      all.push(...hits);
    }
    report.addTo(SECTION, 'All', share(all), atLeast(percent(95)));
    caller.close();
  });
}
