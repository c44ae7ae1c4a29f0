// Sets that are planned and not applied. Planning reads from Gramps, so they are few.
import { create, update } from '../e2e/support/changes.js';
import { nameOf } from '../e2e/support/seed.js';
import { ADDED } from './arrange.js';
import { LIVING_HIDDEN, NOTHING_HIDDEN, tool } from './build.js';
import { mainSet } from './main_job.js';
import { idsOf } from './requests.js';

const remove = (type, handle) => ({ op: 'delete', type, handle });
const merge = (type, [handle, duplicate]) => ({ op: 'merge', type, handle, duplicate });

/** Changes to people and families, which meet the rules for hidden people. */
function setsAboutPeople({ people, households }) {
  const [ancestor, original, , , subject] = idsOf(people, 5);
  const { family, parent, child } = households[1];
  const { first_name, surname_list } = people[3].primary_name;
  const lookAlike = { primary_name: { first_name, surname_list }, gender: people[3].gender };
  const lateChild = { primary_name: nameOf('Ada Wren'), event_ref_list: ['@birth'] };
  return [
    [create('people', lookAlike)],
    [
      create('events', { type: 'Birth', date: 'abt 1999' }, 'birth'),
      create('people', lateChild, 'ada'),
      update('families', family, { add: { child_ref_list: ['@ada'] } }),
    ],
    [create('families', { father_handle: child, child_ref_list: [parent] })], // A loop.
    [update('people', subject, { changes: { primary_name: { nick: 'Red' }, gender: 'other' } })],
    [update('people', ancestor, { changes: { family_list: [] } })],
    [update('people', ADDED.son, { add: { urls: ['https://example.org/otto'] } })],
    [update('families', family, { remove: { child_ref_list: [child] } })],
    [remove('people', ancestor)],
    [remove('people', parent)],
    [remove('families', family)],
    [merge('people', [original, ADDED.twin])],
    [merge('people', [parent, child])],
  ];
}

function setsAboutOtherRecords(sample) {
  const { people, households, events } = sample;
  const mergeable = ['places', 'sources', 'events', 'notes'].filter((type) => sample[type][1]);
  return [
    [create('events', { type: 'Baptsm', date: 'between 3 and 9 May 1850' })],
    [create('events', { type: 'Birth', date: '03/04/1850' })],
    [create('notes', { text: 'A *lead*' }), create('tags', { name: 'To check' })],
    ...idsOf(events, 1).map((id) => [update('events', id, { changes: { date: '1 May 2001' } })]),
    ...['events', 'places', 'notes', 'citations'].flatMap((type) =>
      idsOf(sample[type], 1).map((id) => [remove(type, id)]),
    ),
    ...mergeable.map((type) => [merge(type, idsOf(sample[type], 2))]),
    [merge('people', idsOf(people.slice(5), 2))],
    [merge('families', [households[2].family, households[3].family])],
  ];
}

export function dryRuns(sample, view) {
  const asSets = (lists) => lists.map((operations) => ({ operations }));
  const aboutPeople = asSets(setsAboutPeople(sample));
  const sets = {
    [NOTHING_HIDDEN]: [...aboutPeople, ...asSets(setsAboutOtherRecords(sample)), mainSet(sample)],
    [LIVING_HIDDEN]: aboutPeople,
  };
  // A caller from whom private records are hidden may not write, so one refusal is enough.
  const chosen = sets[view] ?? aboutPeople.slice(0, 1);
  return chosen.map((set) => tool('apply_changes', { ...set, dry_run: true }));
}
