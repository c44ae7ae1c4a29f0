// Draws the records to ask about, and gives the tree what old trees lack: the private and the living.
import assert from 'node:assert/strict';
import { seeded, shuffled } from '../bench/support/sample.js';
import { TYPES } from '../e2e/support/gramps.js';
import { FEMALE, handleOf, MALE, refTo, Seed } from '../e2e/support/seed.js';

const SEED = Number(process.env.COMPARE_SEED ?? 1);
const DRAWN = 40;

/** The ids of the records that are added. */
export const ADDED = {
  mother: 'X-mother',
  son: 'X-son',
  undatedDaughter: 'X-daughter',
  privateSon: 'X-private',
  twin: 'X-twin',
  family: 'X-family',
  childsFamily: 'X-childs-family',
  note: 'X-note',
};

/** Imports give random handles, so records are drawn by id. Tags have none, and are not drawn. */
async function draw(gramps, type, random) {
  const query = { select: ['handle', 'gramps_id'], order_by: [{ column: 'handle' }], limit: 1000 };
  const all = [];
  for (let more = true; more; ) {
    const { items, next_after } = await gramps.send('POST', `/${type}/query/`, query);
    all.push(...items);
    more = Boolean(next_after);
    query.after = next_after;
  }
  all.sort((a, b) => (a.gramps_id < b.gramps_id ? -1 : 1));
  const drawn = shuffled(all, random).slice(0, DRAWN);
  if (drawn.length === 0) return [];
  const whole = await gramps.get(`/${type}/?handles=${drawn.map(({ handle }) => handle)}`);
  return drawn.map(({ handle }) => whole.find((record) => record.handle === handle));
}

/** A living family below `ancestor`, and a second record of `original` for merging. */
function addPeople(gramps, ancestor, original) {
  const seed = new Seed();
  const note_list = [seed.note(ADDED.note, 'Mira moved to the harbour.')];
  seed.person(ADDED.mother, 'Mira Quillfeather', { gender: FEMALE, born: 1955, note_list });
  seed.person(ADDED.son, 'Otto Quillfeather', { gender: MALE, born: 1985 });
  seed.person(ADDED.undatedDaughter, 'Nele Quillfeather', { gender: FEMALE });
  seed.person(ADDED.privateSon, 'Paul Quillfeather', { born: 1988, died: 1990, private: true });
  const { first_name, surname_list } = original.primary_name;
  const primary_name = { first_name, surname_list: [{ surname: surname_list[0]?.surname ?? '' }] };
  seed.person(ADDED.twin, primary_name, { gender: original.gender, died: 1700 });
  const children = [ADDED.son, ADDED.undatedDaughter, ADDED.privateSon];
  seed.family(ADDED.family, undefined, ADDED.mother, children);
  seed.family(
    ADDED.childsFamily,
    undefined,
    undefined,
    [refTo(ADDED.mother, { frel: 'Adopted' })],
    {
      father_handle: ancestor.handle,
    },
  );
  return seed.plantIn(gramps);
}

/**
 * Returns the sample: by type, a list of whole records in a seeded order. `households` are those of
 * its families that have a parent and a child, and `subjects` the ids of the people to research.
 */
export async function arrange(gramps) {
  const random = seeded(SEED);
  const sample = {};
  for (const type of TYPES.filter((name) => name !== 'tags')) {
    sample[type] = await draw(gramps, type, random);
  }
  sample.households = sample.families
    .map(({ gramps_id, father_handle, mother_handle, child_ref_list }) => ({
      family: gramps_id,
      parent: father_handle || mother_handle,
      child: child_ref_list[0]?.ref,
    }))
    .filter(({ parent, child }) => parent && child);
  const { people, households } = sample;
  assert.ok(
    people.length === DRAWN && households.length >= 4,
    `The tree needs ${DRAWN} people and four families with children.`,
  );

  await addPeople(gramps, people[0], people[1]);
  const eventOfSubject = people.slice(4).find(({ event_ref_list }) => event_ref_list.length > 0);
  for (const [type, handle] of [
    ['people', people[2].handle],
    ['people', households[0].parent],
    ['events', eventOfSubject?.event_ref_list[0].ref],
    ...['families', 'places', 'sources', 'notes'].map((name) => [name, sample[name][1]?.handle]),
  ]) {
    if (handle) await gramps.update(type, handle, { private: true });
  }

  const { mother, son, undatedDaughter, privateSon, twin } = ADDED;
  sample.subjects = [
    ...people.slice(0, 10).map(({ gramps_id }) => gramps_id),
    households[0].child,
    ...[mother, son, undatedDaughter, privateSon, twin],
    handleOf(mother),
  ];
  return sample;
}
