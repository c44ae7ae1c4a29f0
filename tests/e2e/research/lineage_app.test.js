// The lineage chart as a user meets it: in Chromium, behind the official bridge, on a real Gramps.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectWithApps } from '../support/card.js';
import { showCard, startBrowser } from '../support/card_browser.js';
import { Gramps, NEWEST_URL, personNamed, SCRATCH_TREE } from '../support/gramps.js';
import { until, wholeFile } from '../support/lifetime.js';
import { settings, startServer, WITH_REPLICA } from '../support/server.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const numbered = (name, count) => Array.from({ length: count }, (_, at) => `${name}${at + 1}`);
const [BROOD, LINE] = [numbered('Kid', 205), numbered('Link', 60)];

// Father, mother, children. Ada's parents are cousins, and Ouro is his own grandfather.
const FAMILIES = [
  ['Bob', 'Cora', ['Ada']],
  ['Bob', 'Zoe', [{ ref: 'Yves', frel: 'Adopted' }]],
  ['Dan', 'Eve', ['Bob']],
  [undefined, 'Fay', ['Cora']],
  ['Gus', 'Hope', ['Dan', 'Fay']],
  ['Ian', undefined, ['Gus']],
  ['Ouro', undefined, ['Boros']],
  ['Boros', undefined, ['Ouro']],
  ['Many', undefined, BROOD],
  ...LINE.slice(1).map((father, at) => [father, undefined, [LINE[at]]]),
].map(([father_handle, mother_handle, children], at) => ({
  _class: 'Family',
  handle: `family${at}`,
  father_handle,
  mother_handle,
  child_ref_list: children.map((child) => (child.ref ? child : { ref: child })),
}));

const membersOf = ({ father_handle, mother_handle, child_ref_list }) =>
  [father_handle, mother_handle, ...child_ref_list.map(({ ref }) => ref)].filter(Boolean);
const PEOPLE = [...new Set(FAMILIES.flatMap(membersOf))].map((handle) => ({
  _class: 'Person',
  handle,
  ...personNamed(handle, handle === 'Zoe' ? MARKUP : 'Wren'),
}));

const gramps = await Gramps.clearScratchTree(NEWEST_URL);
await gramps.import([...PEOPLE, ...FAMILIES]);
// With two trees, a call fails unless it names one.
const env = settings(wholeFile, NEWEST_URL, [SCRATCH_TREE, 'empty'], WITH_REPLICA);
const client = await connectWithApps(wholeFile, await startServer(wholeFile, env));
const browser = await startBrowser(wholeFile);

/** `relay` stands between the chart and the server, and `alter` changes the first result. */
async function chart(t, args, { alter = (result) => result, ...options } = {}) {
  const tool = 'get_lineage';
  const result = await client.callTool({ name: tool, arguments: { tree: SCRATCH_TREE, ...args } });
  return showCard(t, browser, client, alter(result), { tool, ...options });
}

const person = (frame, number) =>
  frame.locator('.person').filter({ has: frame.locator(`.number:text-is("${number}")`) });
const toggle = (frame, name) => frame.getByRole('button', { name: `Line of ${name} Wren` });
const says = (frame, text) => frame.getByRole('status').filter({ hasText: text }).waitFor();
const hasFocus = (locator) => locator.evaluate((node) => node === document.activeElement);
const refusal = { isError: true, content: [{ type: 'text', text: 'Gramps is away.' }] };

/** The names in the chart by number, each with its tags. */
async function drawn(frame) {
  const entries = await frame.locator('.person:has(.number)').evaluateAll((boxes) =>
    boxes.map((box) => {
      const texts = (selector) => [...box.querySelectorAll(selector)].map((n) => n.textContent);
      return [texts('.number')[0], texts('.name, .tag').join(', ').replace(' Wren', '')];
    }),
  );
  return Object.fromEntries(entries);
}

const ADAS_ANCESTORS = {
  1: 'Ada',
  2: 'Bob',
  3: 'Cora',
  4: 'Dan',
  5: 'Eve',
  7: 'Fay',
  8: 'Gus',
  9: 'Hope',
  14: 'Gus, same as 8',
  15: 'Hope, same as 9',
  16: 'Ian',
};

test('ancestors are drawn with their repeats, gaps and true ends', async (t) => {
  const { frame, calls } = await chart(t, { person: 'Ada' });
  await frame.getByRole('heading', { name: 'Ancestors of Ada Wren' }).waitFor();
  await says(frame, '8 people in 4 generations');
  assert.deepEqual(await drawn(frame), ADAS_ANCESTORS);
  const gaps = await frame.locator('.unknown').allTextContents();
  assert.deepEqual(gaps, ['No mother known', 'No father known']);
  assert.equal(await frame.getByTitle('No parents known').count(), 3);

  await toggle(frame, 'Bob').click();
  assert.ok(await person(frame, 8).isHidden());
  await frame.getByRole('button', { name: 'same as 8' }).click();
  assert.ok(await hasFocus(person(frame, 8)));
  assert.deepEqual(calls, []);
});

test('expanding by mouse and keyboard gives the chart of one long call', async (t) => {
  const { frame, calls } = await chart(t, { person: 'Ada', generations: 1 });
  await person(frame, 2).click();
  await person(frame, 9).waitFor();
  await toggle(frame, 'Cora').press('Enter');
  await person(frame, 15).waitFor();
  assert.ok(await hasFocus(toggle(frame, 'Cora')));
  await toggle(frame, 'Gus').press('Space');
  await says(frame, '8 people in 4 generations');
  assert.deepEqual(await drawn(frame), ADAS_ANCESTORS);
  assert.equal(await frame.locator('.unknown').count(), 2);
  assert.equal(calls.length, 3);
});

test('descendants show their other parent and an adoption, and markup stays text', async (t) => {
  const { frame } = await chart(t, { person: 'Dan', direction: 'descendants', generations: 1 });
  await toggle(frame, 'Bob').click();
  await says(frame, '3 people in 2 generations');
  const expected = { 1: 'Dan', 1.1: 'Bob', '1.1.1': 'Ada', '1.1.2': 'Yves, by adoption' };
  assert.deepEqual(await drawn(frame), expected);
  const partners = await frame.locator('.partner').allTextContents();
  assert.deepEqual(
    partners.map((text) => text.replace(/ \(\w+\)$/, '')),
    ['with Eve Wren', 'with Cora Wren', `with Zoe ${MARKUP}`],
  );
  assert.equal(await frame.locator('img').count(), 0);
});

test('a loop ends, also when it closes in a later call', async (t) => {
  const { frame } = await chart(t, { person: 'Ouro', generations: 1 });
  await toggle(frame, 'Boros').click();
  await person(frame, 4).waitFor();
  assert.deepEqual(await drawn(frame), { 1: 'Ouro', 2: 'Boros', 4: 'Ouro, loop: same as 1' });
});

test('a deep line keeps exact numbers, and scrolls within a narrow, dark frame', async (t) => {
  const options = { width: 340, theme: 'dark' };
  const { frame } = await chart(t, { person: 'Link1', generations: 57 }, options);
  await toggle(frame, 'Link58').click();
  assert.match(await person(frame, 2n ** 59n).innerText(), /Link60/);
  const look = await frame.locator('body').evaluate((body) => ({
    background: getComputedStyle(body).backgroundColor,
    overflows: body.scrollWidth > body.clientWidth,
    scrolled: body.querySelector('.canvas').scrollLeft > 0,
  }));
  assert.deepEqual(look, { background: 'rgb(34, 34, 33)', overflows: false, scrolled: true });
});

test('further pages are fetched, from a host that drops structuredContent', async (t) => {
  const alter = ({ content }) => ({ content });
  const relay = async (_params, send) => alter(await send());
  const { frame } = await chart(t, { person: 'Many', direction: 'descendants' }, { alter, relay });
  await says(frame, '205 people in 1 generation');
  assert.match(await person(frame, '1.205').innerText(), /Kid205/);
});

test('a page or an expansion that fails says why, and can be tried again', async (t) => {
  for (const [args, retry, summary] of [
    [{ person: 'Many', direction: 'descendants' }, /^Show more descendants/, '205 people'],
    [{ person: 'Dan', generations: 1 }, 'Line of Gus', '3 people'],
  ]) {
    let away = true;
    const { frame } = await chart(t, args, { relay: (_params, send) => (away ? refusal : send()) });
    const button = frame.getByRole('button', { name: retry });
    await button.click();
    await frame.getByRole('alert').filter({ hasText: 'Gramps is away.' }).waitFor();
    await until('the end of the try', async () => !(await frame.locator('.busy').count()));
    away = false;
    await button.click();
    await says(frame, summary);
    assert.ok(await frame.getByRole('alert').isHidden());
  }
});

test('an error or a later page is shown in place of a chart', async (t) => {
  const failed = await chart(t, { person: 'I9999' });
  assert.match(await failed.frame.getByRole('alert').innerText(), /I9999/);
  const later = await chart(t, { person: 'Many', direction: 'descendants', cursor: '200' });
  await later.frame.getByRole('heading', { name: 'More descendants' }).waitFor();
});
