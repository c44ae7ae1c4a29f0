// From a photo of a record to cited facts, in Chromium, and the words inside pictures.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { ADMIN, bearer, createKey } from '../support/access.js';
import { connectWithApps, createPerson, propose } from '../support/card.js';
import { showCard, startBrowser } from '../support/card_browser.js';
import { apply, button, firstMessage } from '../support/card_controls.js';
import { create, undo } from '../support/changes.js';
import { applyChanges, call, callError, confirm, connect } from '../support/clients.js';
import { converted, flag, png, scanOf, uploader } from '../support/documents.js';
import { Gramps, NEWEST_URL, SCRATCH_TREE } from '../support/gramps.js';
import { defer, PATIENCE_MS, until, wholeFile } from '../support/lifetime.js';
import { runCommand, settings, startServer, WITH_REPLICA } from '../support/server.js';
import { addressOf, drop, filing, waiting } from '../support/uploads.js';

const BAPTISM = scanOf(
  'Baptised 4 March 1850: Obadiah,',
  'son of John Thackeray, wheel-',
  'wright',
);

const gramps = await Gramps.clearScratchTree(NEWEST_URL);
const upload = await uploader(NEWEST_URL, SCRATCH_TREE);
const environment = (t, overrides) =>
  settings(t, NEWEST_URL, [SCRATCH_TREE], {
    ...WITH_REPLICA,
    GRAMPS_MCP_MAX_STALENESS: '0',
    ...overrides,
  });
const server = await startServer(wholeFile, environment(wholeFile));
const client = await connect(wholeFile, server, { answer: confirm });
const browser = await startBrowser(wholeFile);

const hitsFor = (client, query) =>
  until('the whole index', async () => {
    const { hits, incomplete } = await call(client, 'search_library', { query });
    return !incomplete?.includes('still being read') && hits;
  });

const entryOf = (scan) => [
  filing(scan, { desc: 'Ashby baptisms, 1850' }),
  create('sources', { title: 'Ashby parish register' }, 'register'),
  create(
    'citations',
    {
      source_handle: '@register',
      page: 'leaf 17',
      media_list: [{ ref: '@scan', rect: [10, 20, 70, 45] }],
    },
    'entry',
  ),
  create('events', { type: 'Baptism', date: '4 March 1850', citation_list: ['@entry'] }, 'baptism'),
  createPerson('Obadiah', 'Thackeray', { event_ref_list: ['@baptism'] }),
];

const firstPageOf = async (media) =>
  (
    await until('it is read', async () => (await call(client, 'read_document', { media })).pages)
  )[0];

const loaded = (image) => until('the picture', () => image.evaluate((it) => it.naturalWidth));

test('a scan is dropped on a phone, read, entered, found by a word and undone', async (t) => {
  const page = await browser.newPage();
  defer(t, () => page.close());
  page.setDefaultTimeout(PATIENCE_MS);
  await page.setViewportSize({ width: 360, height: 700 });
  const fits = () => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
  await page.goto(await addressOf(client));
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const dropped = new DataTransfer();
      dropped.items.add(new File(['<html>'], `<img src=x>${'long'.repeat(30)}.jpg`));
      dropped.items.add(new File([new Uint8Array(bytes)], 'IMG_0042.jpg'));
      return dropped;
    },
    [...BAPTISM],
  );
  await page.getByText('or drop them here').dispatchEvent('drop', { dataTransfer });
  await page.getByText('Now tell your assistant').waitFor();
  assert.match(await page.getByRole('alert').innerText(), /<img src=x>.*not that of a picture/);
  assert.ok(await fits());

  const [{ upload: scan }] = await waiting(client);
  const read = await firstPageOf(scan);
  assert.match(read.text, /4 March 1850: Obadiah,\nson of John Thackeray, wheelwright/);
  assert.equal(read.machine_read, true);

  const plain = await connect(t, server);
  const { review_url } = await applyChanges(plain, { operations: entryOf(scan) }, 'not_applied');
  await page.goto(review_url);
  await loaded(page.getByRole('img', { name: 'Scan: Ashby baptisms, 1850' }));
  assert.ok(await fits());
  await apply(page);
  const [citation] = await gramps.get('/citations/');
  assert.deepEqual(citation.media_list[0].rect, [10, 20, 70, 45]);

  const [hit, ...others] = await hitsFor(client, 'wheelwright');
  assert.deepEqual(
    [hit.title, hit.machine_read, hit.cite[0].page, others],
    ['Ashby baptisms, 1850', true, 'leaf 17', []],
  );

  await applyChanges(client, undo(await call(plain, 'get_outcome')));
  assert.deepEqual(await gramps.dump(), {});
  assert.deepEqual(await hitsFor(client, 'wheelwright'), []);
});

test('in a chat, the drop zone takes a file in parts and tells the assistant', async (t) => {
  const chat = await connectWithApps(t, server);
  const result = await chat.callTool({ name: 'upload_files', arguments: {} });
  const { frame, messages } = await showCard(t, browser, chat, result, { tool: 'upload_files' });
  const buffer = Buffer.concat([BAPTISM, randomBytes(2 << 20)]);
  await frame.locator('input').setInputFiles({ name: 'big.jpg', mimeType: 'image/png', buffer });
  await button(frame, 'Tell the assistant').click();
  const { upload: id, type, size } = (await waiting(chat)).at(-1);
  assert.deepEqual([type, size], ['image/jpeg', buffer.length]);
  assert.equal(await firstMessage(messages), `I have uploaded: "big.jpg" (${id}).`);
});

test('the card shows the scan beside the values, and zooms to the cited line', async (t) => {
  const chat = await connectWithApps(t, server);
  const { result } = await propose(chat, entryOf(await drop(chat, 'a.jpg', BAPTISM)));
  const { frame, calls } = await showCard(t, browser, chat, result, { width: 1000 });
  const scan = frame.getByRole('img', { name: 'Scan: Ashby baptisms, 1850' });
  await loaded(scan);
  const [whole, name] = [
    await scan.boundingBox(),
    await frame.getByLabel('Given name').boundingBox(),
  ];
  assert.ok(whole.x > name.x + name.width || whole.x + whole.width < name.x);

  await button(frame, 'Show the part for').click();
  await loaded(frame.locator('img.detail'));
  assert.ok((await scan.boundingBox()).width > 1.5 * whole.width);
  const { arguments: asked } = calls.at(-1);
  const [left, , right] = asked.region;
  assert.ok(left > 5 && left <= 10 && right >= 70 && right < 75, `${asked.region}`);

  const other = (await upload('image/png', png(flag()))).handle;
  assert.match(await callError(chat, 'view_card_scan', { ...asked, media: other }), /no such scan/);
});

test('a PDF of pictures is read page by page, and a photograph gives no words', async () => {
  const { gramps_id } = await upload(
    'application/pdf',
    converted(scanOf('Buried at Ostwick: a shepherd'), '-density', '200', 'pdf:-'),
  );
  const [{ id, page, machine_read }] = await hitsFor(client, 'shepherd');
  assert.deepEqual([id, page, machine_read], [gramps_id, 1, true]);

  const media = (await upload('image/png', png(flag(400, 400)))).handle;
  const { text, note } = await firstPageOf(media);
  assert.equal(text, '');
  assert.match(note, /handwritten.*Transcript/);
});

test('a Transcript note leads to its scan', async () => {
  const operations = [
    create('notes', { type: 'Transcript', text: 'Anna Liebherr, spinster' }, 'reading'),
    filing(await drop(client, 'Letter.png', png(flag(20, 20))), { note_list: ['@reading'] }),
  ];
  await applyChanges(client, { operations });
  const [{ id, scans }] = await hitsFor(client, 'liebherr');
  assert.equal(scans[0].title, 'Letter');
  const { transcripts } = await call(client, 'read_document', { media: scans[0].id });
  assert.deepEqual(transcripts, [`Anna Liebherr, spinster (${id})`]);
});

test('the words of a private scan stay private', async (t) => {
  const { handle } = await upload('image/jpeg', scanOf('A scandal at the mill'), { private: true });
  const env = environment(t, { GRAMPS_MCP_AUTH: 'keys', GRAMPS_MCP_ADMIN_EMAILS: ADMIN });
  const guarded = await startServer(t, env);
  const holder = async (...options) =>
    connect(t, guarded, bearer(await createKey(env, ADMIN, '--scopes', 'read', ...options)));
  assert.equal((await hitsFor(await holder(), 'scandal')).length, 1);
  const guest = await holder('--hide-private');
  assert.deepEqual(await hitsFor(guest, 'scandal'), []);
  assert.match(await callError(guest, 'read_document', { media: handle }), /has no media/);
});

test('doctor names a model that is missing', async (t) => {
  const env = environment(t, { GRAMPS_MCP_OCR_LANGUAGES: 'eng,klingon' });
  assert.match((await runCommand(env, 'doctor')).output, /lacks the model "klingon"/);
});
