// Family situations that genealogy software gets wrong, with invented people.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ADMIN, bearer, createKey } from '../support/access.js';
import { create, update } from '../support/changes.js';
import { applyChanges, call, confirm, connect } from '../support/clients.js';
import { Gramps, NEWEST_URL, SCRATCH_TREE } from '../support/gramps.js';
import { wholeFile } from '../support/lifetime.js';
import { about, FEMALE, handleOf, inWords, MALE, nameOf, on, refTo, Seed } from '../support/seed.js';
import { settings, startServer, WITH_REPLICA } from '../support/server.js';

const LONG_LINE = 120;

const gramps = await Gramps.clearScratchTree(NEWEST_URL);
const line = new Seed();
for (let n = 0; n <= LONG_LINE; n++) {
  line.add('Person', `line${n}`, { gender: MALE, primary_name: nameOf('Longline') });
  if (n > 0) line.family(`lineF${n}`, `line${n}`, null, [`line${n - 1}`]);
}
await gramps.import(line.objects);

const seed = new Seed();
const man = (id, name, more) => seed.person(id, name, { gender: MALE, ...more });
const woman = (id, name, more) => seed.person(id, name, { gender: FEMALE, ...more });

man('joern', 'Jörn Küthe');
man('john', 'John Kuth');

const russian = (first_name, surname, patronymic) => ({
  first_name,
  surname_list: [{ surname }, { surname: patronymic, origintype: 'Patronymic', primary: false }],
});
man('oleg', russian('Oleg', 'Varenov', 'Ilyich'));
man('pyotr', russian('Pyotr', 'Varenov', 'Olegovich'), { born: 1870 });
man('sudin', russian('Pyotr', 'Sudin', 'Olegovich'), { born: 1870 });
seed.family('varenovs', 'oleg', null, ['pyotr']);

man('eli', 'Eli Quill');
man('sam', 'Sam Quill');
woman('nora', 'Nora Quill');
woman('ruth', 'Ruth Quill');
man('ivo', 'Ivo Tarn');
man('tam', 'Tam Tarn');
seed.family('quills', 'eli', null, ['sam', 'ruth']);
seed.family('sams', 'sam', null, ['nora']);
seed.family('tarns', 'ivo', 'ruth', [refTo('tam', { frel: 'Adopted', mrel: 'Adopted' })]);

woman('ada', 'Ada Wren');
man('abel', 'Abel Finch');
man('bram', 'Bram Stoll');
man('kit', 'Kit Finch');
woman('lou', 'Lou Stoll');
man('max', 'Max Stoll');
seed.family('finches', 'abel', 'ada', ['kit']);
seed.family('firstStolls', 'bram', null, ['max']);
seed.family('stolls', 'bram', 'ada', ['lou']);

for (const name of ['Hugo', 'Emil', 'Fritz']) man(name.toLowerCase(), `${name} Brandt`);
seed.family('hugos', 'hugo', null, ['emil']);
seed.family('emils', 'emil', null, ['fritz']);
seed.family('fritzs', 'fritz', null, ['hugo']);

const veraLived = { born: on(1850, 2, 9), died: on(1920, 7, 1) };
const lindqvist = nameOf('Vera Lindqvist', { private: true });
woman('vera', 'Vera Holm', { ...veraLived, alternate_names: [lindqvist] });
woman('veraAgain', 'Vera Holm', { ...veraLived, alternate_names: [lindqvist] });

woman('agnes', 'Agnes Roux');
man('luc', 'Luc Roux', { born: 1775 });
seed.family('rouxs', 'luc', 'agnes');
man('leo', 'Leo Pike', { born: 1960, died: inWords('unknown') });
woman('dana', 'Dana Yates', { born: 1975, death: {} });

for (const [id, title, born] of [
  ['otto', 'Register', on(1840, 5, 3)],
  ['ottoAgain', 'Census', about(1841)],
]) {
  const source_handle = seed.add('Source', `${id}Source`, { title });
  const citation_list = [seed.add('Citation', `${id}Citation`, { source_handle })];
  man(id, 'Otto Lenz', { born, birth: { citation_list } });
}

// Cousins marry, so that Zeno and Zita are their child's great-grandparents twice.
for (const name of ['Zeno', 'Arno', 'Bodo', 'Carl', 'Egon']) man(name.toLowerCase(), `${name} Ulm`);
for (const name of ['Zita', 'Dora']) woman(name.toLowerCase(), `${name} Ulm`);
seed.family('zenos', 'zeno', 'zita', ['arno', 'bodo']);
seed.family('arnos', 'arno', null, ['carl']);
seed.family('bodos', 'bodo', null, ['dora']);
seed.family('cousins', 'carl', 'dora', ['egon']);

man('dangler', 'Dirk Loose', { note_list: [handleOf('gone')] });
man('claimant', 'Claus Onesided', { parent_family_list: [handleOf('varenovs')] });
seed.place('upper', 'Upperton', { placeref_list: [refTo('lower')] });
seed.place('lower', 'Netherby', { placeref_list: [refTo('upper')] });
woman('dizzy', 'Daisy Round', { born: 1800, birth: { place: handleOf('lower') } });
await seed.plantIn(gramps);

const env = settings(wholeFile, NEWEST_URL, [SCRATCH_TREE], {
  ...WITH_REPLICA,
  GRAMPS_MCP_AUTH: 'keys',
  GRAMPS_MCP_ADMIN_EMAILS: ADMIN,
});
const server = await startServer(wholeFile, env);

async function connectWith(...options) {
  const key = await createKey(env, ADMIN, ...options);
  const client = await connect(wholeFile, server, { ...bearer(key), answer: confirm });
  await client.listTools();
  return client;
}
const client = await connectWith('--scopes', 'write');

const idsOf = (list) => list.map(({ id }) => id);
const find = async (args, as = client) => (await call(as, 'find_people', args)).people;
const kinship = (person1, person2) => call(client, 'trace_kinship', { person1, person2 });
const lineage = (person, direction) =>
  call(client, 'get_lineage', { person, direction, generations: 100 });

async function findingsOn(id, check, as = client) {
  const { findings } = await call(as, 'check_tree', { checks: [check], limit: 200 });
  return findings.filter(({ ids }) => ids.includes(id));
}

const birth = (name, date) => [
  create('people', { primary_name: nameOf(name), event_ref_list: [`@${name[0]}`] }),
  create('events', { type: 'Birth', date }, name[0]),
];

async function storedDates(operations) {
  const { applied } = await applyChanges(client, { operations });
  const events = applied.filter((_, index) => operations[index].type === 'events');
  return Promise.all(
    events.map(async ({ handle }) => (await gramps.get(`/events/${handle}`)).date),
  );
}

test('a date with two readings is refused, and one with a single reading is taken', async () => {
  const operations = birth('Una Twice', '7.4.1823');
  const { message } = await applyChanges(client, { operations }, 'invalid');
  assert.match(message, /7 April.*July 4/);

  const [date] = await storedDates(birth('Noel Once', '25/12/1850'));
  assert.deepEqual(date.dateval, [25, 12, 1850, false]);
});

test('a date keeps its calendar, and sorts by the day that it means', async () => {
  const [julian, french] = await storedDates([
    ...birth('Jules Kalend', 'ABT @#DJULIAN@ 1567'),
    ...birth('Vendel Kalend', '@#DFRENCH R@ 1 VEND 12'),
    ...birth('Before Kalend', '23 Sep 1803'),
    ...birth('After Kalend', '25 Sep 1803'),
  ]);

  assert.deepEqual([julian.calendar, julian.modifier, julian.dateval[2]], [1, 3, 1567]);
  assert.deepEqual([french.calendar, french.dateval], [3, [1, 1, 12, false]]);
  const in1803 = await find({ event: 'Birth', from: 1803, to: 1803 });
  assert.deepEqual(
    in1803.map(({ name }) => name),
    ['Before Kalend', 'Vendel Kalend', 'After Kalend'],
  );
  assert.match(in1803[1].why, /1 Vendémiaire.* 12/i);
  assert.match((await find({ from: 1567, to: 1567 }))[0].why, /about 1567.*Julian/);
});

test('an umlaut is found when dropped or spelt out, and shown as stored', async () => {
  for (const name of ['Jorn Kuthe', 'Joern Kuethe']) {
    const [first] = await find({ name });
    assert.deepEqual([first.id, first.name], ['joern', 'Jörn Küthe']);
  }
});

test('a patronymic is no family name', async () => {
  const found = await find({ name: 'Varenov' });
  assert.deepEqual(idsOf(found).sort(), ['oleg', 'pyotr']);
  assert.equal(found.find(({ id }) => id === 'pyotr').name, 'Pyotr Olegovich Varenov');
  assert.deepEqual(await findingsOn('sudin', 'duplicates'), []);
});

test('an adopted cousin is a cousin, but not by blood', async () => {
  const { relationship, blood, path } = await kinship('nora', 'tam');
  assert.deepEqual([relationship, blood], ['first cousin by adoption', false]);
  const marked = path.filter(({ link }) => link).map(({ id, link }) => [id, link]);
  assert.deepEqual(marked, [['tam', 'adoption']]);
  assert.equal((await kinship('tam', 'nora')).relationship, relationship);
});

test('half and step relations are the same from either end', async () => {
  for (const [other, theirs, kits, blood] of [
    ['lou', 'half-sister', 'half-brother', true],
    ['max', 'stepbrother', 'stepbrother', false],
    ['bram', 'stepfather', 'stepson', false],
  ]) {
    const [there, back] = [await kinship('kit', other), await kinship(other, 'kit')];
    assert.deepEqual([there.relationship, back.relationship], [theirs, kits]);
    assert.deepEqual([there.blood, back.blood], [blood, blood]);
    assert.deepEqual(idsOf(there.path), idsOf(back.path).reverse());
  }
});

test('for unrelated people, the answer says what was tried', async () => {
  const { path, blood, summary } = await kinship('kit', 'nora');
  assert.deepEqual([path, blood], [[], false]);
  assert.match(summary, /parents, children and partners/);
});

test('a loop ends walks, is reported, and can be broken but not closed', async () => {
  for (const direction of ['ancestors', 'descendants']) {
    const { rows, end } = await lineage('hugo', direction);
    assert.deepEqual([end, rows.length, rows[3].id, rows[3].end], ['loop', 4, 'hugo', 'loop']);
  }
  assert.equal((await kinship('hugo', 'nora')).relationship, 'none');
  const [loop] = await findingsOn('hugo', 'links');
  assert.deepEqual(loop.ids.sort(), ['emil', 'fritz', 'hugo']);

  const hugoAsChild = (how) => ({
    operations: [update('families', 'fritzs', { [how]: { child_ref_list: ['hugo'] } })],
  });
  await applyChanges(client, hugoAsChild('remove'));
  assert.equal((await lineage('hugo', 'descendants')).end, 'true_end');
  assert.deepEqual(await findingsOn('hugo', 'links'), []);
  const { message } = await applyChanges(client, hugoAsChild('add'), 'invalid');
  assert.match(message, /own ancestor/);
});

test('a private name gives no hit and no evidence when private data is hidden', async () => {
  const discreet = await connectWith('--hide-private');
  assert.deepEqual(idsOf(await find({ name: 'Lindqvist' })), ['vera', 'veraAgain']);

  assert.deepEqual(await find({ name: 'Lindqvist' }, discreet), []);
  const hits = await find({ name: 'Vera Lindqvist' }, discreet);
  const holms = await find({ name: 'Vera Holm' }, discreet);
  const duplicates = await findingsOn('vera', 'duplicates', discreet);
  assert.deepEqual([hits, holms.length, duplicates.length], [[], 2, 1]);
  assert.doesNotMatch(JSON.stringify([holms, duplicates]), /Lindqvist/i);
});

test('death follows from relatives or from any date, not from an empty event', async () => {
  const discreet = await connectWith('--hide-living');
  const names = ['agnes', 'leo', 'dana'].map(
    async (id) => (await call(discreet, 'describe', { id })).name,
  );
  assert.deepEqual(await Promise.all(names), ['Agnes Roux', 'Leo Pike', 'Living']);
  const [flag] = await findingsOn('dana', 'dates');
  assert.match(flag.message, /empty death event/);
  assert.deepEqual(await findingsOn('leo', 'dates'), []);
});

test('a merge keeps both births with their citations, and says which leads', async () => {
  const [pair] = await findingsOn('otto', 'duplicates');
  assert.deepEqual(pair.ids.sort(), ['otto', 'ottoAgain']);

  const merge = { op: 'merge', type: 'people', handle: 'otto', duplicate: 'ottoAgain' };
  await applyChanges(client, { operations: [merge] });

  assert.match(client.questions.at(-1), /3 May 1840.*leads|leads.*3 May 1840/);
  const { life, events } = await call(client, 'describe', { id: 'otto' });
  assert.equal(life, 'born 1840');
  assert.deepEqual(
    events.map(({ date, sources }) => [date, ...sources]),
    [
      ['3 May 1840', 'Register (ottoCitation)'],
      ['about 1841', 'Census (ottoAgainCitation)'],
    ],
  );
  assert.match((await findingsOn('otto', 'dates'))[0].message, /two births/);
});

test('dangling and one-sided links are reported, and stop no tool', async () => {
  const [dangling] = await findingsOn('dangler', 'links');
  assert.match(dangling.message, /dangling link to a note/);
  const [oneSided] = await findingsOn('claimant', 'links');
  assert.match(oneSided.message, /one-sided/);
  assert.deepEqual(oneSided.ids, ['claimant', 'varenovs']);
  assert.deepEqual(await findingsOn('kit', 'links'), []);
  for (const id of ['dangler', 'claimant']) {
    await call(client, 'describe', { id });
    await lineage(id, 'ancestors');
  }
});

test('places that lie within each other are reported, named and searched', async () => {
  const [loop] = await findingsOn('upper', 'links');
  assert.deepEqual(loop.ids.sort(), ['lower', 'upper']);
  const { events } = await call(client, 'describe', { id: 'dizzy' });
  assert.equal(events[0].place, 'Netherby, Upperton');
  assert.deepEqual(idsOf(await find({ place: 'Upperton' })), ['dizzy']);
});

test('an ancestor who is met twice is followed once, and is no loop', async () => {
  const up = await lineage('egon', 'ancestors');
  const repeats = ({ rows }) =>
    rows.filter((row) => row.same_as).map(({ id, number, same_as }) => [id, number, same_as]);
  assert.deepEqual(repeats(up), [
    ['zeno', '12', '8'],
    ['zita', '13', '9'],
  ]);
  const down = await lineage('zeno', 'descendants');
  assert.deepEqual(repeats(down), [['egon', '1.2.1.1', '1.1.1.1']]);
  assert.deepEqual([up.end, down.end], ['true_end', 'true_end']);
  assert.deepEqual(await findingsOn('egon', 'links'), []);
  const { relationship, blood, also } = await kinship('carl', 'dora');
  assert.deepEqual([relationship, blood, also], ['first cousin', true, 'wife']);
});

test('a line of over 100 generations has exact numbers, and kinship at any depth', async () => {
  const { rows, end } = await lineage('line0', 'ancestors');
  const last = rows.at(-1);
  assert.deepEqual([last.id, last.number, end], ['line100', `${2n ** 100n}`, 'limit']);
  assert.equal((await lineage(`line${LONG_LINE - 100}`, 'ancestors')).end, 'true_end');
  assert.equal((await lineage(`line${LONG_LINE}`, 'descendants')).end, 'limit');

  const { relationship, blood, path } = await kinship('line0', `line${LONG_LINE}`);
  assert.deepEqual([relationship, blood], ['118th great-grandfather', true]);
  assert.equal(path.length, LONG_LINE + 1);
});
