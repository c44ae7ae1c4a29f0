// Times the first research call after each of several kinds of edit made in Gramps. The server
// applies an edit as soon as it sees it, so the time that this took is added to the call's.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { unique } from '../../e2e/support/gramps.js';
import { FEMALE, handleOf, nameOf, on, refTo, Seed } from '../../e2e/support/seed.js';
import { edit, STALENESS_MS } from '../edits.js';
import { Caller } from './timing.js';

const ROUNDS = 10; // Even, since every second round reverses the one before.
export const LONG_DEAD = 'I0045';
const [MOTHER, CHILD, RENAMED] = ['X-mother', 'X-child', 'X-renamed'];
const UNDATED = ['X-undated-1', 'X-undated-2', 'X-undated-3'];
const TYPES = { Family: 'families', Person: 'people', Event: 'events' };

const describe = (id) => ({ name: 'describe', args: { id }, marks: ['"link"'] });
const find = (name) => ({ name: 'find_people', args: { name }, marks: ['"total"'] });

/** The mother is a partner in the tree proper, and only her birth dates her children. */
function addedRecords(partner) {
  const seed = new Seed();
  seed.person(MOTHER, 'Mira Quillfeather', { gender: FEMALE, born: 1995 });
  for (const id of UNDATED) seed.person(id, 'Nele Quillfeather');
  seed.family('X-family', undefined, MOTHER, UNDATED);
  seed.family('X-couple', undefined, MOTHER, [], { father_handle: partner });
  seed.person(CHILD, 'Otto Quillfeather', { born: 1880, died: 1950 });
  seed.person(RENAMED, 'Paul Quillfeather', { born: 1880, died: 1950 });
  return seed;
}

/**
 * A function for each kind of edit. It makes the edit, or unless `forth` reverses it, and returns
 * the `call` to time and `isFresh`, which checks the answer.
 */
function editsOf(backend, person, family) {
  const { api } = backend;
  return {
    async 'a nickname'() {
      const nick = await edit(backend, { path: `/people/${person.handle}` });
      return { call: describe(LONG_DEAD), isFresh: (body) => body.includes(nick) };
    },
    async 'a name that is then searched for'() {
      const surname = unique('Wren').replace(/\d/g, (digit) => 'ghijklmnop'[digit]);
      await api.update('people', handleOf(RENAMED), { primary_name: nameOf(`Paul ${surname}`) });
      return { call: find(surname), isFresh: (body) => body.includes(`Paul ${surname}`) };
    },
    async 'a birth that decides who is living'(forth) {
      const year = forth ? 1745 : 1995;
      await api.update('events', handleOf(`${MOTHER}-birth`), { date: on(year) });
      const isFresh = (body, hidesLiving) =>
        hidesLiving ? body.includes('Nele') === forth : body.includes(`born ${year}`);
      return { call: describe(MOTHER), isFresh };
    },
    async 'a child link'(forth) {
      const child_ref_list = [...family.child_ref_list, ...(forth ? [refTo(CHILD)] : [])];
      await api.update('families', family.handle, { child_ref_list });
      return { call: describe(LONG_DEAD), isFresh: (body) => body.includes(CHILD) === forth };
    },
  };
}

/**
 * Each of `views` has a `target`, and says whether it `hidesLiving`. Returns for each its times in
 * ms, by kind of edit.
 */
export async function timeAfterEdits(backend, views) {
  const { api } = backend;
  const [person] = await api.get(`/people/?gramps_id=${LONG_DEAD}`);
  const family = await api.get(`/families/${person.family_list[0]}`);
  const added = addedRecords(family.father_handle);
  await added.plantIn(api);
  await sleep(STALENESS_MS * 1.1);
  const edits = Object.entries(editsOf(backend, person, family));
  const runs = views.map(({ target, hidesLiving }) => ({
    caller: new Caller(target),
    metrics: target.metrics,
    hidesLiving,
    times: Object.fromEntries(edits.map(([kind]) => [kind, []])),
  }));
  for (const { caller } of runs) await caller.ask(find('Quillfeather')); // Builds the view.

  for (let round = 0; round < ROUNDS; round++) {
    for (const [kind, makeEdit] of edits) {
      for (const run of runs) run.updateMs = await run.metrics.updateMs();
      const { call, isFresh } = await makeEdit(round % 2 === 0);
      await sleep(STALENESS_MS * 1.1);
      for (const { caller, metrics, updateMs, hidesLiving, times } of runs) {
        const { body, ms } = await caller.ask(call);
        assert.ok(isFresh(body, hidesLiving), `An answer was stale after ${kind}: ${body}`);
        times[kind].push(ms + (await metrics.updateMs()) - updateMs);
      }
    }
  }

  for (const { caller } of runs) caller.close();
  for (const [name, type] of Object.entries(TYPES)) {
    for (const { handle } of added.objects.filter(({ _class }) => _class === name)) {
      await api.send('DELETE', `/${type}/${handle}`);
    }
  }
  return runs.map(({ times }) => times);
}
