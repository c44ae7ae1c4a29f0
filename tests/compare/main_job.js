// Applies a set through this build and undoes it. After each, both builds must answer alike.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { STALENESS_MS } from '../bench/edits.js';
import { create, undo, update } from '../e2e/support/changes.js';
import { nameOf } from '../e2e/support/seed.js';
import { ADDED } from './arrange.js';
import { tool, VIEWS } from './build.js';
import { aboutPerson, aboutRecord, idsOf } from './requests.js';

const GROUP = 'main job';
const NEW_PERSON = 'X-new';

/** Has every kind of operation, and changes names, links, what is private and who is living. */
export function mainSet({ people, places, households }) {
  const [, original, privatePerson, renamed, deleted, madePrivate] = idsOf(people, 6);
  const [, gaining, losing] = households;
  const ada = { gramps_id: NEW_PERSON, primary_name: nameOf('Ada Wren'), gender: 'female' };
  const operations = [
    create('sources', { title: 'Register of Wrenfield' }, 'register'),
    create('places', { name: 'Wrenfield' }, 'parish'),
    create('events', { type: 'Baptism', date: '12 March 1793', place: '@parish' }, 'baptism'),
    create('people', { ...ada, event_ref_list: ['@baptism'] }, 'ada'),
    update('families', gaining.family, { add: { child_ref_list: ['@ada'] } }),
    update('families', losing.family, { remove: { child_ref_list: [losing.child] } }),
    update('people', renamed, { changes: { primary_name: { first_name: 'Zebedee' } } }),
    update('people', privatePerson, { changes: { private: false } }),
    update('people', madePrivate, { changes: { private: true } }),
    // The mother now counts as dead, and so does her undated daughter. Her son does not.
    update('events', `${ADDED.mother}-birth`, { changes: { date: '1755' } }),
    update('families', ADDED.family, { remove: { child_ref_list: [ADDED.son, ADDED.privateSon] } }),
    ...idsOf(places, 1).map((id) => update('places', id, { changes: { name: 'Larkhill' } })),
    { op: 'delete', type: 'people', handle: deleted },
    { op: 'merge', type: 'people', handle: original, duplicate: ADDED.twin },
  ];
  return { operations, cite: { source: '@register', page: 'folio 12' } };
}

function requestsAboutTouched({ tree, people, households }) {
  const [, gaining, losing] = households;
  const { mother, son, undatedDaughter, twin, family } = ADDED;
  const touched = [
    ...idsOf(people, 6),
    ...[gaining.parent, losing.parent, losing.child],
    ...[NEW_PERSON, mother, son, undatedDaughter, twin],
  ];
  return [
    ...touched.flatMap((id, at) => aboutPerson(id, touched.at(at - 1))),
    ...[gaining.family, losing.family, family].map((id) => tool('describe', { id })),
    ...['Zebedee', 'Ada Wren', 'Quillfeather'].map((name) => tool('find_people', { name })),
    ...['Wrenfield', 'Larkhill'].map((place) => tool('find_people', { place })),
    tool('find_people', { alive_in: 1795 }),
    tool('check_tree', { limit: 200 }, { pages: 2 }),
    tool('check_tree', { person: undatedDaughter }),
    ...['Wrenfield', 'harbour'].map((query) => tool('search_library', { query })),
    ...aboutRecord('Person', NEW_PERSON),
    { method: 'resources/read', params: { uri: `gramps://trees/${tree}` } },
  ];
}

export async function compareMainJob({ gramps, sample, ours, theirs, comparison }) {
  async function applyAndCompare(set) {
    const outcome = await ours.apply(set);
    await sleep(STALENESS_MS * 1.1); // The other build learns of the set from Gramps.
    for (const view of Object.keys(VIEWS)) {
      await comparison.ask(GROUP, [ours, theirs], view, requestsAboutTouched(sample));
    }
    return outcome;
  }
  const before = await gramps.dump();
  const applied = await applyAndCompare(mainSet(sample));
  assert.equal((await gramps.where('people', 'gramps_id', NEW_PERSON)).length, 1);
  await applyAndCompare(undo(applied));
  comparison.trees(GROUP, 'The tree after the undo', await gramps.dump(), before);
}
