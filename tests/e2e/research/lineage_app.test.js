// The family chart as a user meets it: in Chromium, behind the official bridge, on a real Gramps.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { connectWithApps } from '../support/card.js';
import { showCard, startBrowser } from '../support/card_browser.js';
import {
  chartRecords,
  drawn,
  entry,
  focused,
  inView,
  LONG_WORD,
  MARKUP,
  overlaps,
} from '../support/chart.js';
import { Gramps, NEWEST_URL, SCRATCH_TREE } from '../support/gramps.js';
import { until, wholeFile } from '../support/lifetime.js';
import { settings, startServer, WITH_REPLICA } from '../support/server.js';

const gramps = await Gramps.clearScratchTree(NEWEST_URL);
await gramps.import(chartRecords());
// With two trees, a call fails unless it names one.
const env = settings(wholeFile, NEWEST_URL, [SCRATCH_TREE, 'empty'], WITH_REPLICA);
const client = await connectWithApps(wholeFile, await startServer(wholeFile, env));
const browser = await startBrowser(wholeFile);

/** `relay` stands between the chart and the server, and `alter` changes the first result. */
async function chart(t, given, { alter = (result) => result, ...options } = {}) {
  const tool = given.person1 ? 'trace_kinship' : 'get_lineage';
  const args = { tree: SCRATCH_TREE, ...given };
  const result = await client.callTool({ name: tool, arguments: args });
  const shown = await showCard(t, browser, client, alter(result), { tool, args, ...options });
  const fitsFrame = (body) => Math.abs(body.offsetHeight - window.innerHeight) <= 1;
  await until('the frame to fit the page', () => shown.frame.locator('body').evaluate(fitsFrame));
  return shown;
}

const button = (frame, name) => frame.getByRole('button', { name, exact: true });
const heading = (frame, name) => frame.getByRole('heading', { name, level: 1 }).waitFor();
const says = (frame, text) => frame.getByRole('status').getByText(text, { exact: true }).waitFor();
const generations = (frame) => frame.getByRole('combobox', { name: 'Generations' });
const legend = (frame) => frame.locator('.legend li').allTextContents();
const upTo = (count) => Array.from({ length: count }, (_, at) => `${at + 1}`);
const PHONE = { width: 360 };

const ADAS_ANCESTORS = {
  1: 'Ada',
  2: 'Bob',
  3: 'Cora',
  4: 'Dan',
  5: 'Eve',
  7: 'Fay',
  8: 'Gus, also 14',
  9: 'Hope, also 15',
  14: 'Gus, same as 8',
  15: 'Hope, same as 9',
  16: 'Ian',
};

test('the bundled d3-hierarchy is the release whose types are checked', () => {
  const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');
  assert.equal(
    read('third_party/d3-hierarchy/d3-hierarchy.min.js'),
    read('node_modules/d3-hierarchy/dist/d3-hierarchy.min.js'),
  );
});

for (const [name, options, most] of [
  ['a frame that grows', {}, 760],
  ['a low frame', { context: { containerDimensions: { maxHeight: 300 } } }, 300],
  ['a high frame of fixed size', { context: { containerDimensions: { height: 880 } } }, 880],
  ['a phone', PHONE, 680],
  ['a low frame on a phone', { ...PHONE, context: { containerDimensions: { height: 340 } } }, 340],
]) {
  test(`six generations open with the near family in view, in ${name}`, async (t) => {
    const { frame } = await chart(t, { person: 'Full1', generations: 6 }, options);
    const visible = await inView(frame);
    assert.deepEqual(visible.slice(0, 7), upTo(7));
    await says(frame, `${visible.length - 1} of 126 people in 6 generations`);
    assert.deepEqual(await overlaps(frame), []);
    const page = await frame.locator('html').evaluate((html) => ({
      height: html.scrollHeight,
      overflows: html.scrollWidth > html.clientWidth,
    }));
    assert.ok(page.height <= most && !page.overflows, JSON.stringify(page));
  });
}

test('the chart zooms, pans and fits, and follows its frame', async (t) => {
  const context = { availableDisplayModes: ['inline', 'fullscreen'] };
  const { page, frame } = await chart(t, { person: 'Full1', generations: 6 }, { context });
  await page.setViewportSize({ width: 360, height: 900 });
  await says(frame, '6 of 126 people in 6 generations');
  await page.setViewportSize({ width: 720, height: 900 });
  await says(frame, '14 of 126 people in 6 generations');
  await button(frame, 'Full screen').click();
  await until(
    'a full screen',
    async () => (await frame.locator('main').boundingBox()).height === 900,
  );

  const place = () => entry(frame, 2).boundingBox();
  const fitted = await place();
  for (let times = 0; times < 3; ++times) await button(frame, 'Zoom in').click();
  assert.ok((await place()).width > 2 * fitted.width);

  await entry(frame, 2).hover();
  const before = await place();
  const [x, y] = [before.x + 40, before.y + 20];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 30, y + 10, { steps: 2 });
  await page.mouse.up();
  const dragged = await place();
  assert.deepEqual([dragged.x - before.x, dragged.y - before.y].map(Math.round), [-30, 10]);
  assert.ok(await frame.getByRole('dialog').isHidden(), 'A drag is no click.');

  await page.keyboard.down('Control');
  await page.mouse.wheel(0, 100);
  await page.keyboard.up('Control');
  await until('the wheel to zoom out', async () => (await place()).width < dragged.width);

  const pinched = await place();
  const devTools = await browser.newCDPSession(page);
  const touch = (type, ...xs) =>
    devTools.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: xs.map((x) => ({ x, y: 400 })),
    });
  await touch('touchStart', 200, 500);
  await touch('touchMove', 250, 450);
  await touch('touchEnd');
  await until('a pinch to zoom out', async () => (await place()).width < 0.9 * pinched.width);

  await generations(frame).selectOption('6');
  await button(frame, 'Zoom in').click();
  assert.ok((await inView(frame)).length < 127);
  await button(frame, 'Fit').click();
  assert.deepEqual(await inView(frame), upTo(127));
  assert.deepEqual(await overlaps(frame), []);
  await entry(frame, 100).click();
  assert.equal(Math.round((await entry(frame, 100).boundingBox()).width), 164);
});

test('a repeat leads to the marked first entry, and back', async (t) => {
  const { frame, calls } = await chart(t, { person: 'Ada' });
  await heading(frame, 'Ancestors of Ada Wren');
  await button(frame, 'Show all').click();
  await says(frame, '8 people in 4 generations');
  assert.deepEqual(await drawn(frame), ADAS_ANCESTORS);
  const gaps = await frame.locator('.box.unknown').allTextContents();
  assert.deepEqual(gaps, ['No father known', 'No mother known']);
  assert.equal(await frame.getByTitle('No parents known').count(), 3);
  assert.deepEqual(await legend(frame), ['No parents known', 'Met before: go there']);

  await button(frame, 'Parents of Bob Wren').click();
  assert.equal(await entry(frame, 8).count(), 0);
  await button(frame, 'Go to the first entry of Gus Wren').click();
  assert.equal(await frame.locator('.arrived:focus').getAttribute('data-key'), '8');
  await button(frame, 'Back to Gus Wren, 14').click();
  assert.equal(await focused(frame), 'Gus Wren, Great-grandparent of Ada Wren · same as 8');
  assert.deepEqual(calls, []);
});

test('numbers do not depend on the order in which lines are opened', async (t) => {
  const { frame } = await chart(t, { person: 'Ada', generations: 1 });
  for (const name of ['Cora', 'Fay', 'Gus', 'Bob', 'Dan']) {
    await button(frame, `Parents of ${name} Wren`).click();
    await button(frame, `Parents of ${name} Wren`)
      .and(frame.locator('[aria-expanded=true]'))
      .waitFor();
  }
  assert.deepEqual(await drawn(frame), ADAS_ANCESTORS);
});

test('the fan repeats shared lines, and marks gaps and lines that go on', async (t) => {
  const { frame, calls } = await chart(t, { person: 'Ada', generations: 3 });
  await button(frame, 'Fan').click();
  const keysOf = (selector) =>
    frame.locator(selector).evaluateAll((nodes) => nodes.map(({ dataset }) => dataset.key));
  assert.deepEqual(await keysOf('.repeated'), ['8', '9', '14', '15']);
  assert.deepEqual(await keysOf('.person:has(.goes-on)'), ['8', '14']);
  assert.equal(await frame.locator('.gap').count(), 3);
  const [father, mother] = [
    await entry(frame, 4).boundingBox(),
    await entry(frame, 7).boundingBox(),
  ];
  assert.ok(father.x + father.width < mother.x);

  await generations(frame).selectOption('4');
  await says(frame, '8 people in 4 generations');
  assert.equal(calls.length, 1);
  for (const number of [16, 28]) {
    assert.deepEqual(await entry(frame, number).locator('text').allTextContents(), ['Ian Wren']);
  }
  await entry(frame, 28).click();
  await frame.getByRole('dialog').getByText('2nd great-grandparent of Ada Wren').waitFor();
  await button(frame, 'Go to 16').click();
  assert.equal(await frame.locator(':focus').getAttribute('data-key'), '16');
});

test('a person is asked about, and centred on, with a way back', async (t) => {
  const { frame, messages } = await chart(t, { person: 'Ada' });
  await entry(frame, 4).click();
  await button(frame, 'Ask about them').click();
  await says(frame, 'Asked. The answer comes in the conversation.');
  assert.deepEqual(messages, [`Tell me about "Dan Wren" (Dan) in the tree ${SCRATCH_TREE}.`]);

  await button(frame, 'Descendants').click();
  await heading(frame, 'Descendants of Dan Wren');
  await frame.getByRole('button', { name: /^Eve Wren, Partner of Dan Wren/ }).click();
  await button(frame, 'Ancestors').click();
  await heading(frame, 'Ancestors of Eve Wren');
  await says(frame, 'No parents known');
  await button(frame, 'Back to: Descendants of Dan Wren').click();
  await button(frame, 'Back to: Ancestors of Ada Wren').click();
  assert.equal(await focused(frame), 'Dan Wren, Grandparent of Ada Wren');
});

test('the keyboard alone walks, unfolds, zooms and asks', async (t) => {
  const options = { refuseMessages: true };
  const { page, frame, notes } = await chart(t, { person: 'Ada', generations: 1 }, options);
  const press = async (key, expected) => {
    await page.keyboard.press(key);
    assert.match(await focused(frame), expected, key);
  };
  await button(frame, 'Fit').focus();
  await press('Tab', /^Ada/);
  await press('ArrowRight', /^Bob/);
  await press('ArrowDown', /^Cora/);
  await press('ArrowUp', /^Bob/);
  await press('ArrowRight', /^Bob/);
  await entry(frame, 4).waitFor();
  await press('ArrowRight', /^Dan/);
  for (let times = 0; times < 4; ++times) await press('+', /^Dan/);
  assert.ok(!(await inView(frame)).includes('1'));
  await press('Home', /^Ada/);
  assert.ok((await inView(frame)).includes('1'));
  await press('0', /^Ada/);
  assert.deepEqual(await inView(frame), upTo(5));

  await press('ArrowDown', /^Bob/);
  await press('Enter', /^Ask about them/);
  await press('Enter', /^Ask about them/);
  await says(frame, 'The assistant will get the question with your next message.');
  assert.match(notes[0], /"Bob Wren"/);
  await press('Escape', /^Bob/);
  await press('Space', /^Ask about them/);
  await press('Tab', /^Hide parents/);
  await press('Enter', /^Bob/);
  assert.deepEqual(await inView(frame), upTo(3));
  await press('ArrowLeft', /^Ada/);
  await press('Shift+Tab', /^Fit/);
});

for (const [name, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  test(`each marriage is a group, and names stay whole and stay text, on a ${name}`, async (t) => {
    // Without them, the chart asks for the marriages itself.
    const args = { person: 'Bob', direction: 'descendants', families: name === 'desktop' };
    const { frame } = await chart(t, args, options);
    await frame.getByText('m. 1850').waitFor();
    const fromTheTop = await frame.locator('.box').evaluateAll((boxes) => {
      const middle = (box) => box.offsetTop + box.offsetHeight / 2;
      boxes.sort((a, b) => Math.round(middle(a) - middle(b)) || a.offsetLeft - b.offsetLeft);
      const wordsOf = (box) => {
        const parts = box.querySelectorAll('.name, .life, .number, .tag');
        return [...parts]
          .map((part) => part.textContent)
          .filter(Boolean)
          .join(' ');
      };
      return boxes.map((box) => wordsOf(box) || box.textContent);
    });
    assert.deepEqual(fromTheTop, [
      'Bob Wren 1',
      'Cora Wren m. 1850',
      'Ada Wren 1.1',
      `Zoe ${MARKUP}`,
      'Yves Wren 1.2 by adoption',
      `Xenia ${LONG_WORD} m. 1870, no children known`,
      'Unknown partner',
      'Walt Wren 1.3',
      'Unknown partner',
      'Vera Wren 1.4',
    ]);
    assert.deepEqual(await overlaps(frame), []);
    assert.deepEqual(await legend(frame), ['No children known', 'Not by birth']);
    const linesOfWord = await frame.getByText(LONG_WORD).evaluate((node) => {
      const word = new Range();
      word.selectNodeContents(node);
      word.setStart(node.firstChild, 'Xenia '.length);
      return word.getClientRects().length;
    });
    assert.equal(linesOfWord, 1);
    await frame.getByText(MARKUP).click();
    await frame
      .getByRole('dialog')
      .getByRole('heading', { name: `Zoe ${MARKUP}` })
      .waitFor();
    assert.equal(await frame.locator('img').count(), 0);
  });
}

test('a loop ends, also when it closes in a later call', async (t) => {
  const { frame } = await chart(t, { person: 'Ouro', generations: 1 });
  await button(frame, 'Parents of Boros Wren').click();
  await entry(frame, 4).waitFor();
  const expected = { 1: 'Ouro, also 4', 2: 'Boros', 4: 'Ouro, loop: same as 1' };
  assert.deepEqual(await drawn(frame), expected);
  await button(frame, 'Fan').click();
  assert.deepEqual(await inView(frame), ['1', '2', '4']);
});

test('a dark phone has targets for a finger, and a deep number only in the menu', async (t) => {
  const options = { ...PHONE, theme: 'dark' };
  const { frame } = await chart(t, { person: 'Link1', generations: 57 }, options);
  const small = await frame.locator('button, select, .person').evaluateAll((targets) =>
    targets
      .filter((target) => !target.closest('.offers'))
      .map((target) => target.getBoundingClientRect())
      .filter(({ width, height }) => Math.min(width, height) < 43.5),
  );
  assert.deepEqual(small, []);
  const background = (body) => getComputedStyle(body).backgroundColor;
  assert.equal(await frame.locator('body').evaluate(background), 'rgb(34, 34, 33)');

  await button(frame, 'Show all').click();
  await button(frame, 'Parents of Link58 Wren').click();
  const deep = entry(frame, 2n ** 58n);
  assert.equal(await deep.locator('.number').innerText(), 'gen. 58');
  await deep.click();
  await frame
    .getByRole('dialog')
    .getByText(`no. ${2n ** 58n}`)
    .waitFor();
});

test('pages are fetched up to a point, and then it says that more is to come', async (t) => {
  // Pages of 30 rows, from a host that drops structuredContent.
  const shorten = ({ structuredContent: page }, from = 0) => {
    const next = from + 30 < page.total ? `${from + 30}` : null;
    const text = JSON.stringify({ ...page, rows: page.rows.slice(0, 30), next });
    return { content: [{ type: 'text', text }] };
  };
  const relay = async (params, send) => shorten(await send(), Number(params.arguments.cursor));
  const args = { person: 'Many', direction: 'descendants' };
  const { frame } = await chart(t, args, { alter: shorten, relay });
  await says(frame, '179 people in 1 generation, and more to come');
  assert.equal(await button(frame, 'Family of Many Wren').getAttribute('aria-expanded'), 'false');
  await button(frame, 'Load more').click();
  await says(frame, '205 people in 1 generation');
  assert.equal((await drawn(frame))['1.205'], 'Kid205');
});

test('a load that fails says why beside its button, and can be tried again', async (t) => {
  const nobody = { tree: SCRATCH_TREE, person: 'I9999' };
  const { promise: permission, resolve: permit } = Promise.withResolvers();
  const answers = [
    () => Promise.reject(new Error('Denied')),
    () => client.callTool({ name: 'get_lineage', arguments: nobody }),
    (send) => permission.then(send),
  ];
  const relay = (_params, send) => answers.shift()(send);
  const context = { containerDimensions: { maxHeight: 320 } };
  const { frame } = await chart(t, { person: 'Dan', generations: 1 }, { relay, context });
  const alerts = (text) => frame.getByRole('alert').getByText(text, { exact: true }).waitFor();
  const toggle = button(frame, 'Parents of Gus Wren');
  await toggle.click();
  await alerts('Your chat app refused the request, or could not reach the server.');
  const [at, message] = [await toggle.boundingBox(), await frame.getByRole('dialog').boundingBox()];
  assert.ok(Math.abs(message.y - at.y - at.height) < 10 && message.y + message.height <= 320);

  await button(frame, 'Try again').click();
  await alerts('This person is not in the tree. They may have been deleted or merged.');

  await frame.locator('body').evaluate(() => {
    window.setTimeout = (expire) => {
      window.expire = expire;
    };
  });
  await button(frame, 'Try again').click();
  assert.equal(await toggle.getAttribute('aria-busy'), 'true');
  await frame.locator('body').evaluate(() => window.expire());
  await alerts('Your chat app has not answered yet.');
  assert.equal(await toggle.getAttribute('aria-busy'), null);
  permit();
  await says(frame, '3 people in 2 generations');
  assert.ok(await frame.getByRole('dialog').isHidden());
});

test('a kinship is drawn up to the common ancestor and down again', async (t) => {
  const { frame } = await chart(t, { person1: 'Walt', person2: 'Fay' }, PHONE);
  await heading(frame, 'From Walt Wren to Fay Wren');
  const boxes = await frame.locator('.box').evaluateAll((nodes) =>
    nodes.map((node) => ({
      name: node.querySelector('.name').textContent,
      x: node.offsetLeft,
      y: node.offsetTop,
    })),
  );
  const [walt, bob, dan, ancestor, fay] = boxes;
  assert.equal(await frame.locator('.common .name').innerText(), ancestor.name);
  assert.ok(walt.y > bob.y && bob.y > dan.y && dan.y > ancestor.y && fay.y === dan.y);
  assert.ok(walt.x === dan.x && dan.x < ancestor.x && ancestor.x < fay.x);
  assert.equal((await inView(frame)).length, 5);
  await frame.getByText('Walt’s parent').click();
  await button(frame, 'Ancestors').click();
  await heading(frame, 'Ancestors of Bob Wren');
});

test('partners in a kinship stand side by side', async (t) => {
  const { frame } = await chart(t, { person1: 'Xenia', person2: 'Eve' });
  const [xenia, bob, eve] = await Promise.all(
    [0, 1, 2].map((at) => entry(frame, `step ${at}`).boundingBox()),
  );
  assert.ok(xenia.y === bob.y && xenia.x + xenia.width < bob.x && eve.y < bob.y);
  assert.deepEqual(await legend(frame), ['Partners']);
});

test('an error, a later page or no kinship is told in place of a chart', async (t) => {
  const failed = await chart(t, { person: 'I9999' });
  assert.match(
    await failed.frame.getByRole('alert').innerText(),
    /^This person is not in the tree/,
  );
  const later = await chart(t, { person: 'Many', direction: 'descendants', cursor: '200' });
  await heading(later.frame, 'More descendants');
  const strangers = await chart(t, { person1: 'Ada', person2: 'Ouro' });
  await heading(strangers.frame, 'There is no path to draw');
});
