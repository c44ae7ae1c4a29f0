// A genealogist's everyday questions about the example tree. What is right comes from Gramps.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { call, connect } from '../support/clients.js';
import { Gramps, NEWEST_URL } from '../support/gramps.js';
import { wholeFile } from '../support/lifetime.js';
import { settings, startServer, WITH_REPLICA } from '../support/server.js';

const NAMES = readFileSync(new URL('../../data/names.jsonl', import.meta.url), 'utf8');
const IS_FEMALE = '{"name":"IsFemale"}';
const HAS_TAG = '{"name":"HasTag","values":["ToDo"]}';

const server = await startServer(
  wholeFile,
  settings(wholeFile, NEWEST_URL, ['example'], WITH_REPLICA),
);
const client = await connect(wholeFile, server);
await client.listTools(); // From here on the client checks results against their schemas.
const gramps = await Gramps.logIn(NEWEST_URL, 'example');

async function byHandle(type, keys) {
  const records = await gramps.get(`/${type}/?keys=handle,gramps_id,${keys}`);
  return new Map(records.map((record) => [record.handle, record]));
}
const [people, families, events, places] = await Promise.all([
  byHandle('people', 'family_list,parent_family_list,event_ref_list,birth_ref_index'),
  byHandle('families', 'father_handle,mother_handle,child_ref_list,event_ref_list'),
  byHandle('events', 'type,date,place,citation_list'),
  byHandle('places', 'placeref_list'),
]);

const personOf = (id) => [...people.values()].find(({ gramps_id }) => gramps_id === id);
const idsOf = (list) => list.map((item) => item.id ?? item.gramps_id);
const sorted = (ids) => [...new Set(ids)].sort();
const birthOf = (person) => events.get(person.event_ref_list[person.birth_ref_index]?.ref);
const eventsOf = ({ event_ref_list }) =>
  event_ref_list
    .filter(({ role }) => ['Primary', 'Family'].includes(role))
    .map(({ ref }) => events.get(ref));
const familiesOf = (person) => person.family_list.map((handle) => families.get(handle));
const childrenOf = (person) =>
  familiesOf(person).flatMap((family) => family.child_ref_list.map(({ ref }) => people.get(ref)));

function parentsOf(person) {
  const home = families.get(person.parent_family_list[0]);
  return [people.get(home?.father_handle), people.get(home?.mother_handle)];
}

function isInFlorida(handle) {
  const place = places.get(handle);
  return place?.gramps_id === 'P0003' || place?.placeref_list.some(({ ref }) => isInFlorida(ref));
}

/** `[Ahnentafel number, person]` for somebody and their ancestors. */
function ancestry(person, generations, number = 1) {
  const above = (parent, side) =>
    parent && generations > 0 ? ancestry(parent, generations - 1, 2 * number + side) : [];
  return [[number, person], ...parentsOf(person).flatMap(above)];
}

const ask = (tool, args) => call(client, tool, args);

/** A test whose `work` asks through the function that it is given, exactly `calls` times. */
function job(title, calls, work) {
  test(`${title}, in ${calls} call(s)`, async () => {
    let made = 0;
    await work((tool, args) => {
      made += 1;
      return ask(tool, args);
    });
    assert.equal(made, calls);
  });
}

describe('ten everyday jobs', () => {
  job('who is this person, and their family', 2, async (ask) => {
    const [{ id }] = (await ask('find_people', { name: 'Lewis Anderson Garner' })).people;
    const lewis = await ask('describe', { id });

    assert.deepEqual([lewis.id, lewis.life], ['I0044', '1855–1911']);
    assert.equal(lewis.link, `${NEWEST_URL}/person/I0044`);
    const stored = personOf(id);
    const home = families.get(stored.parent_family_list[0]);
    const siblings = home.child_ref_list.map(({ ref }) => people.get(ref));
    assert.deepEqual(idsOf(lewis.parents), idsOf(parentsOf(stored)));
    assert.deepEqual(sorted([id, ...idsOf(lewis.siblings)]), sorted(idsOf(siblings)));
    assert.deepEqual(idsOf(lewis.partners), ['I0045']);
    assert.deepEqual(idsOf(lewis.children), idsOf(childrenOf(stored)));
    const [birth] = lewis.events;
    assert.deepEqual(
      [birth.type, birth.date, birth.place, birth.role],
      ['Birth', '21 June 1855', 'Great Falls, MT, USA', 'Primary'],
    );
    const cited = [birthOf(stored), stored.event_ref_list[0]].flatMap((it) => it.citation_list);
    assert.equal(birth.sources.length, cited.length);
    assert.match(lewis.partners[0].events[0].place, /^Paragould, Greene, AR, USA$/);
    assert.match(lewis.names.join(), /Big Louie/);
    for (const list of ['associations', 'notes', 'media']) assert.ok(lewis[list].length > 0, list);
  });

  job('a misspelt name', 1, async (ask) => {
    const [first] = (await ask('find_people', { name: 'Louella Martell' })).people;
    assert.deepEqual([first.id, first.name], ['I0045', 'Luella Jacques Martel']);
    assert.deepEqual(idsOf(first.parents), idsOf(parentsOf(personOf('I0045'))));
    assert.match(first.why, /Martel/);
  });

  job('six generations of ancestors, and where the lines end', 1, async (ask) => {
    const { rows, end, next } = await ask('get_lineage', { person: 'I0001', generations: 6 });

    const expected = ancestry(personOf('I0001'), 6).sort(([a], [b]) => a - b);
    const endOf = (number, person) =>
      parentsOf(person).some(Boolean) ? (number >= 64 ? 'limit' : undefined) : 'true_end';
    assert.deepEqual(
      rows.map((row) => [row.number, row.id, row.end]),
      expected.map(([number, person]) => [`${number}`, person.gramps_id, endOf(number, person)]),
    );
    assert.deepEqual([end, next], ['limit', null]);
  });

  job('descendants', 1, async (ask) => {
    const args = { person: 'I0044', direction: 'descendants', generations: 100 };
    const { rows, end } = await ask('get_lineage', args);

    const below = (person, number) => [
      `${number} ${person.gramps_id}`,
      ...childrenOf(person).flatMap((child, index) => below(child, `${number}.${index + 1}`)),
    ];
    assert.deepEqual(
      sorted(rows.map(({ number, id }) => `${number} ${id}`)),
      sorted(below(personOf('I0044'), '1')),
    );
    assert.equal(end, 'true_end');
  });

  job('how two people are related, with the path', 1, async (ask) => {
    const [from, to] = ['I0001', 'I0623'];
    const { relationship, blood, path } = await ask('trace_kinship', {
      person1: from,
      person2: to,
    });

    const known = await gramps.get(`/relations/${personOf(from).handle}/${personOf(to).handle}`);
    assert.deepEqual(
      [known.relationship_string, relationship],
      ['great granduncle', 'great-great-uncle'],
    );
    assert.deepEqual([blood, path[0].id, path.at(-1).id], [true, from, to]);
    const line = idsOf(path).map(personOf);
    for (const [index, person] of line.slice(1).entries()) {
      const [one, other] = [parentsOf(line[index]), parentsOf(person)];
      const linked = one.includes(person) || other.includes(line[index]) || one[0] === other[0];
      assert.ok(linked, `${person.gramps_id} is no parent, child or sibling of the one before`);
    }
  });

  job('everyone born in Florida from 1800 to 1900', 1, async (ask) => {
    const args = { place: 'Florida', event: 'Birth', from: 1800, to: 1900 };
    const found = await ask('find_people', args);

    const fits = (birth) =>
      isInFlorida(birth?.place) && birth.date.dateval[2] >= 1800 && birth.date.dateval[2] <= 1900;
    const expected = [...people.values()].filter((person) => fits(birthOf(person)));
    assert.deepEqual([found.total, found.next], [41, null]);
    assert.deepEqual(sorted(idsOf(found.people)), sorted(idsOf(expected)));
    for (const { why } of found.people) assert.match(why, /FL, USA/);
  });

  job('who was alive there in 1880', 1, async (ask) => {
    const found = await ask('find_people', { place: 'Florida', alive_in: 1880 });

    assert.equal(found.next, null);
    const verdicts = new Map(found.people.map(({ id, alive }) => [id, alive]));
    const reasons = new Map(found.people.map(({ id, why }) => [id, why]));
    assert.deepEqual([verdicts.get('I1434'), verdicts.get('I1384')], ['certain', 'possible']);
    assert.match(reasons.get('I1384'), /1901.*nothing shows them there then/);
    for (const person of people.values()) {
      const own = eventsOf(person);
      const year = (type) =>
        own.find((event) => event.type === type && event.date.modifier === 0)?.date.dateval[2];
      const [born, died] = [year('Birth') || undefined, year('Death') || undefined];
      const verdict = verdicts.get(person.gramps_id);
      const there = [...own, ...familiesOf(person).flatMap(eventsOf)].some(({ place }) =>
        isInFlorida(place),
      );
      if (!there || born > 1880 || died < 1880) assert.equal(verdict, undefined, person.gramps_id);
      else if (born < 1880 && died > 1880) {
        assert.match(reasons.get(person.gramps_id), /; alive in 1880/);
      } else if (born > 1820 && !own.some(({ type }) => ['Death', 'Burial'].includes(type))) {
        assert.ok(verdict, person.gramps_id);
      }
    }
  });

  job('likely duplicates', 1, async (ask) => {
    const { findings, counts } = await ask('check_tree', { checks: ['duplicates'], limit: 200 });

    assert.deepEqual(counts, { duplicates: findings.length });
    assert.ok(findings.length > 0);
    for (const { ids, evidence, next_step } of findings) {
      assert.ok(ids.length > 1 && evidence.length > 0 && next_step, ids.join());
      const group = ids.map(personOf).filter(Boolean);
      const parents = group.flatMap(parentsOf);
      assert.ok(!group.some((person) => parents.includes(person)), `Parent and child: ${ids}`);
    }
  });

  job('impossible dates', 1, async (ask) => {
    const { findings } = await ask('check_tree', { checks: ['dates'], limit: 200 });

    const impossible = findings.filter(({ kind }) => kind === 'impossible');
    assert.deepEqual(findings.slice(0, impossible.length), impossible);
    assert.ok(impossible.length < findings.length, 'Only the impossible were listed.');
    const about = (id) => impossible.filter(({ ids }) => ids.includes(id));
    const [late] = about('F0307');
    assert.match(late.message, /\(I0045\) was born 9 years after the death of the mother/);
    assert.match(late.evidence.join(), /23 January 1852.*1843/);
    assert.deepEqual(about('F0362'), []); // She died "after 1700", and gave birth in 1705.
  });

  job('which facts of my direct line lack sources', 1, async (ask) => {
    const args = { checks: ['sources'], person: 'I0044', limit: 200 };
    const { findings, next } = await ask('check_tree', args);

    const line = ancestry(personOf('I0044'), 100).map(([, person]) => person);
    const uncited = [...line, ...line.flatMap(familiesOf)]
      .flatMap(eventsOf)
      .filter(({ citation_list }) => citation_list.length === 0);
    assert.ok(uncited.some(({ type }) => type === 'Marriage'));
    assert.deepEqual(sorted(findings.map(({ ids }) => ids.at(-1))), sorted(idsOf(uncited)));
    assert.equal(next, null);
    assert.ok(findings[0].ids.some((id) => ['I0044', 'F0017'].includes(id)));
  });
});

describe('further questions', () => {
  const within = (person, generations) =>
    generations === 0
      ? [person]
      : childrenOf(person).flatMap((child) => within(child, generations - 1));

  job('first cousins', 1, async (ask) => {
    const found = await ask('find_people', { related_to: 'I0001', relationship: 'first cousin' });
    const parents = parentsOf(personOf('I0001'));
    const nearer = parents.flatMap(childrenOf);
    const cousins = parents
      .flatMap(parentsOf)
      .filter(Boolean)
      .flatMap((top) => within(top, 2));
    const expected = sorted(idsOf(cousins.filter((cousin) => !nearer.includes(cousin))));
    assert.ok(expected.length > 0);
    assert.deepEqual(idsOf(found.people), expected);
  });

  job('birthdays in the week after Christmas', 1, async (ask) => {
    const found = await ask('find_people', { anniversary: '12-27/01-02', event: 'Birth' });
    const fits = ({ type, date: { dateval, modifier } }) =>
      type === 'Birth' &&
      modifier === 0 &&
      /^(12-(2[7-9]|3.)|1-[12])$/.test(`${dateval[1]}-${dateval[0]}`);
    const expected = [...people.values()].filter((person) => eventsOf(person).some(fits));
    assert.ok(expected.length > 0);
    assert.deepEqual(sorted(idsOf(found.people)), sorted(idsOf(expected)));
  });

  job('how many are women', 1, async (ask) => {
    const { groups, counted } = await ask('find_people', { group_by: 'sex' });
    const women = await gramps.exchange(
      'GET',
      `/people/?keys=handle&rules={"rules":[${IS_FEMALE}]}`,
    );
    assert.equal(groups.find(({ value }) => value === 'female').count, women.total);
    assert.equal(counted, people.size);
  });

  job('a family group sheet', 1, async (ask) => {
    const { dossier } = await ask('describe', { id: 'F0017', format: 'dossier' });
    const members = ['I0044', 'I0045'].map(personOf).concat(childrenOf(personOf('I0044')));
    for (const { gramps_id } of members)
      assert.match(dossier, new RegExp(`^### .*${gramps_id}`, 'm'));
    const cited = members.flatMap(eventsOf).flatMap(({ citation_list }) => citation_list);
    assert.ok(cited.length > 0);
    for (const handle of new Set(cited)) {
      const { gramps_id } = await gramps.get(`/citations/${handle}`);
      assert.match(dossier, new RegExp(`^\\[\\^\\d+\\]: Citation ${gramps_id}:`, 'm'));
    }
  });
});

describe('find_people', () => {
  for (const { query, expect, kind } of NAMES.trim().split('\n').map(JSON.parse)) {
    test(`ranks ${expect} first for "${query}" (${kind})`, async () => {
      const { people } = await ask('find_people', { name: query });
      assert.equal(people[0]?.id, expect, JSON.stringify(people.slice(0, 3)));
    });
  }

  test('narrows by sex and by tag', async () => {
    const count = async (rule) =>
      (await gramps.exchange('GET', `/people/?keys=handle&rules={"rules":[${rule}]}`)).total;
    assert.equal((await ask('find_people', { sex: 'female' })).total, await count(IS_FEMALE));
    assert.equal((await ask('find_people', { tag: 'todo' })).total, await count(HAS_TAG));
  });
});

describe('describe', () => {
  test('of I0044 is under 6 KB', async () => {
    const result = await client.callTool({ name: 'describe', arguments: { id: 'I0044' } });
    const bytes = Buffer.byteLength(result.content[0].text);
    assert.ok(bytes < 6000, `${bytes} bytes`);
  });

  for (const [type, plural, id, words] of [
    ['family', 'families', 'F0017', /Paragould.*Luella Jacques Martel/],
    ['event', 'events', 'E1656', /21 June 1855/],
    ['place', 'places', 'P0003', /FL, USA/],
    ['source', 'sources', 'S0001', /All possible citations/],
    ['citation', 'citations', 'C0000', /Baptize registry/],
    ['repository', 'repositories', 'R0002', /New York Public Library/],
    ['media', 'media', 'O0000', /scanned birth record/],
    ['note', 'notes', 'N0001', /\w/],
    ['tag', 'tags', 'ToDo', /ToDo/],
  ]) {
    test(`gives the content of ${id}, and what refers to that ${type}`, async () => {
      const description = await ask('describe', { id });

      const all = await gramps.get(
        `/${plural}/?backlinks=1${type === 'tag' ? '' : `&gramps_id=${id}`}`,
      );
      const { backlinks, text } = all.find((record) => (record.gramps_id ?? record.name) === id);
      const members = type === 'family' ? [...description.parents, ...description.children] : [];
      assert.equal(description.total + members.length, Object.values(backlinks).flat().length);
      assert.deepEqual([description.type, description.text], [type, text?.string]);
      assert.match(JSON.stringify(description), words);
      if (type !== 'tag') assert.equal(description.link, `${NEWEST_URL}/${type}/${id}`);
    });
  }
});

test('a completion with over 100 values says that there are more', async () => {
  const ref = { type: 'ref/prompt', name: 'plan_research' };
  const { completion } = await client.complete({ ref, argument: { name: 'person', value: 'I' } });
  assert.deepEqual([completion.values.length, completion.hasMore], [100, true]);
});
