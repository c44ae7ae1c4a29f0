// Searching, reading and looking at a tree's documents.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ADMIN, bearer, createKey } from '../support/access.js';
import { update } from '../support/changes.js';
import { applyChanges, call, callError, confirm, connect } from '../support/clients.js';
import {
  converted,
  FLAG_PAGE,
  flag,
  jpeg,
  pdf,
  png,
  textPage,
  tiff,
  uploader,
  view,
} from '../support/documents.js';
import { Gramps, NEWEST_URL, SCRATCH_TREE } from '../support/gramps.js';
import { temporaryDirectory, until, wholeFile } from '../support/lifetime.js';
import { startProxy } from '../support/proxy.js';
import { startRedis } from '../support/redis.js';
import { settings, startFour, startServer, WITH_REPLICA } from '../support/server.js';

const PDF = 'application/pdf';
const REGISTER = pdf(
  [
    textPage('Parish of Ashby', 'Baptisms and burials'),
    textPage('Baptised: Obadiah Thackeray, son of a cooper', 'Witness: Ren\xe9e M\xfcller'),
    FLAG_PAGE,
    ...Array.from({ length: 9 }, (_, index) => textPage(`Burial entry ${index + 4}`)),
  ],
  {
    headings: [
      ['Baptisms & "namings"', 2],
      ['Burials', 4, ['Plague year', 11]],
    ],
  },
);
// What the stored flag looks like upright, by EXIF orientation from 1 to 8.
const UPRIGHT = ['RGBW', 'GRWB', 'WBGR', 'BWRG', 'RBGW', 'BRWG', 'WGBR', 'GWRB'];

const gramps = await Gramps.clearScratchTree(NEWEST_URL);
const upload = await uploader(NEWEST_URL, SCRATCH_TREE);
const register = await upload(PDF, REGISTER, { gramps_id: 'O-REG', desc: 'Ashby register' });
const copy = await upload(PDF, REGISTER, { gramps_id: 'O-COPY', desc: 'Second copy' });
const diary = await upload(PDF, pdf([textPage('A scandal about the cooper')]), {
  gramps_id: 'O-DIARY',
  private: true,
});
const note = (gramps_id, string, more) => ({
  _class: 'Note',
  handle: gramps_id.toLowerCase(),
  gramps_id,
  text: { _class: 'StyledText', string },
  ...more,
});
const mediaLink = ({ handle }) => ({ _class: 'MediaRef', ref: handle });
await gramps.send('POST', '/objects/', [
  { _class: 'Tag', handle: 'to-check', name: 'To check' },
  { _class: 'Repository', handle: 'archive', gramps_id: 'R1', name: 'County archive' },
  note('N3', 'Another scandal', { private: true }),
  {
    _class: 'Source',
    handle: 'parish',
    gramps_id: 'S1',
    title: 'Ashby parish books',
    author: 'Rev. Hale',
    reporef_list: [{ _class: 'RepoRef', ref: 'archive', call_number: 'PR/7' }],
  },
  {
    _class: 'Source',
    handle: 'guild',
    gramps_id: 'S2',
    title: 'The cooper',
    author: 'Ann Pike',
    media_list: [mediaLink(copy)],
  },
  {
    _class: 'Citation',
    handle: 'folio',
    gramps_id: 'C1',
    source_handle: 'parish',
    page: 'vol. 2, leaf 17',
    media_list: [mediaLink(register)],
  },
]);

// scans.test.js has the reading of scans, which would make the index complete at unknown times.
const environment = (t, url = NEWEST_URL, overrides = {}, trees = [SCRATCH_TREE]) =>
  settings(t, url, trees, {
    ...WITH_REPLICA,
    GRAMPS_MCP_MAX_STALENESS: '0',
    GRAMPS_MCP_OCR_LANGUAGES: 'off',
    ...overrides,
  });
const start = async (t, env) => connect(t, await startServer(t, env), { answer: confirm });
const search = (client, query, more) => call(client, 'search_library', { query, ...more });
const places = ({ hits }) => hits.map(({ id, page }) => (page ? `${id} p${page}` : id));
const found = async (...request) => places(await search(...request));
const fileOf =
  ({ handle }) =>
  ({ path }) =>
    path === `/media/${handle}/file`;

const proxy = await startProxy(wholeFile, NEWEST_URL);
const mainSettings = environment(wholeFile, proxy.url);
const client = await start(wholeFile, mainSettings);

const DEPLOYMENTS = {
  'SQLite, in one process': async () => client,
  'Redis, in four processes without a data directory': async (t) => {
    const env = environment(t, NEWEST_URL, { ...(await startRedis(t)), GRAMPS_MCP_DATA_DIR: '' });
    return connect(t, await startFour(t, env, { GRAMPS_MCP_SECRET: env.GRAMPS_MCP_SECRET }));
  },
};

for (const [name, deploy] of Object.entries(DEPLOYMENTS)) {
  test(`a PDF is found, cited, outlined, read and shown on ${name}`, async (t) => {
    const client = await deploy(t);
    const result = await search(client, 'thackeray title:"parish books"');
    assert.equal(result.incomplete, undefined);
    const [{ snippet, ...hit }] = result.hits;
    assert.match(snippet, /Obadiah \*\*Thackeray\*\*, son of a cooper Witness/);
    const source = { source: 'S1', title: 'Ashby parish books', author: 'Rev. Hale' };
    assert.deepEqual(hit, {
      id: 'O-REG',
      type: 'media',
      title: 'Ashby register',
      media_type: PDF,
      page: 2,
      cite: [{ ...source, citation: 'C1', page: 'vol. 2, leaf 17' }],
    });

    const described = await call(client, 'describe', { id: 'O-REG' });
    assert.equal(described.page_count, 12);
    assert.deepEqual(described.contents, [
      { title: 'Baptisms & "namings"', level: 1, page: 2 },
      { title: 'Burials', level: 1, page: 4 },
      { title: 'Plague year', level: 2, page: 11 },
    ]);

    const read = await call(client, 'read_document', { media: 'O-REG', last_page: 12 });
    assert.deepEqual([read.page_count, read.pages.length, read.next_page], [12, 10, 11]);
    assert.match(read.pages[1].text, /cooper\nWitness: Renée Müller$/);
    assert.match(read.pages[2].note, /no text.*view_media/);
    const rest = await call(client, 'read_document', { media: 'O-REG', first_page: 12 });
    assert.deepEqual(rest.pages, [{ page: 12, text: 'Burial entry 12' }]);

    const page = await view(client, { media: 'O-REG', page: 3 });
    assert.deepEqual([page.size, page.quarters], [[1176, 1568], 'RGBW']);
    assert.match(page.text, /Ashby register \(O-REG\), page 3 of 12/);
  });
}

test('extracted text is kept in the data directory', async () => {
  await call(client, 'read_document', { media: 'O-REG' });
  assert.ok(existsSync(join(mainSettings.GRAMPS_MCP_DATA_DIR, 'library-1.sqlite')));
});

test('a repository gives its sources, and a source its documents, in one call', async () => {
  const { referred_by } = await call(client, 'describe', { id: 'R1' });
  assert.deepEqual([referred_by[0].id, referred_by[0].call_number], ['S1', 'PR/7']);
  const { documents } = await call(client, 'describe', { id: 'S1' });
  assert.deepEqual([documents[0].id, documents[0].citation], ['O-REG', 'C1']);
});

test('the index follows tagging, edits and deletions', async () => {
  assert.deepEqual(await found(client, 'obadiah tag:"to check"'), []);
  const operations = [update('sources', 'S1', { add: { tag_list: ['To check'] } })];
  await applyChanges(client, { operations });
  assert.deepEqual(await found(client, 'obadiah tag:"to check"'), ['O-REG p2']);

  const { handle, gramps_id } = await upload('text/plain', 'The heron nested');
  assert.deepEqual(await found(client, 'heron'), [`${gramps_id} p1`]);
  await gramps.update('media', handle, { desc: 'Marsh notes' });
  assert.deepEqual(await found(client, 'marsh heron'), [`${gramps_id} p1`]);
  await gramps.send('DELETE', `/media/${handle}`);
  assert.deepEqual(await found(client, 'heron'), []);
});

test('search says that indexing is incomplete, and reading does not wait for it', async (t) => {
  const own = await startProxy(t, NEWEST_URL);
  const client = await start(t, environment(t, own.url));
  await call(client, 'read_document', { media: 'O-REG' });
  const held = own.hold(fileOf(diary));
  const early = await search(client, 'scandal');
  assert.deepEqual(places(early), ['N3']);
  assert.match(early.incomplete, /incomplete: the text of 1 of 3 documents/);
  const letter = await upload('text/plain', 'Dear Ann');
  assert.equal((await call(client, 'read_document', { media: letter.handle })).page_count, 1);
  await (await held).pass();
  await until('the whole index', async () => !(await search(client, 'scandal')).incomplete);
  assert.deepEqual((await found(client, 'scandal')).sort(), ['N3', 'O-DIARY p1']);
});

test('what is private or in another tree is not found, read or shown', async (t) => {
  const env = environment(
    t,
    NEWEST_URL,
    { GRAMPS_MCP_AUTH: 'keys', GRAMPS_MCP_ADMIN_EMAILS: ADMIN },
    [SCRATCH_TREE, 'empty'],
  );
  const server = await startServer(t, env);
  const holder = async (...options) =>
    connect(t, server, bearer(await createKey(env, ADMIN, '--scopes', 'read', ...options)));
  const owner = await holder('--tree', SCRATCH_TREE);
  assert.equal((await search(owner, 'scandal')).total, 2);
  const guest = await holder('--tree', SCRATCH_TREE, '--hide-private');
  const stranger = await holder('--tree', 'empty');
  for (const outsider of [guest, stranger]) {
    assert.match((await search(outsider, 'scandal')).note, /\(0 hits\)/);
    for (const tool of ['read_document', 'view_media'])
      assert.match(await callError(outsider, tool, { media: diary.handle }), /has no media/);
  }
  assert.equal((await search(guest, 'obadiah')).total, 2);
  assert.equal((await search(stranger, 'obadiah')).total, 0);
  await callError(stranger, 'search_library', { query: 'obadiah', tree: SCRATCH_TREE });
});

const shown = async (mime, file, args) =>
  view(client, { media: (await upload(mime, file)).handle, ...args });

test('every format is shown upright, and on white', async () => {
  const media = (await upload('image/tiff', tiff(flag()))).handle;
  for (const [index, quarters] of UPRIGHT.entries()) {
    const picture = await view(client, { media, page: index + 1 });
    assert.deepEqual([picture.quarters, picture.size], [quarters, index < 4 ? [64, 32] : [32, 64]]);
  }
  const data = (name) => readFileSync(new URL(`data/${name}`, import.meta.url));
  for (const [mime, file, orientation] of [
    ['image/jpeg', jpeg(flag(), 6), 6],
    ['image/jpeg', data('cmyk.jpg'), 1],
    ['image/png', png(flag(), 8), 8],
    ['image/webp', data('turned.webp'), 6],
    ['image/jpeg', png(flag()), 1],
    ...['gif', 'bmp', 'jp2', 'heic'].map((name) => [
      `image/${name}`,
      converted(jpeg(flag(128, 64)), `${name}:-`),
      1,
    ]),
    [PDF, pdf([FLAG_PAGE], { pageExtras: '/Rotate 90' }), 6],
  ]) {
    assert.equal((await shown(mime, file)).quarters, UPRIGHT[orientation - 1], mime);
  }
  for (const page of [9, 10]) {
    const fax = await view(client, { media, page });
    assert.equal(fax.quarters, 'KWKW');
    assert.match(fax.text, /of 10/);
  }
});

test('a fax keeps its proportions', async () => {
  const options = ['-units', 'PixelsPerInch', '-density', '200x100', '-compress', 'Fax'];
  const fax = converted(png(flag(64, 32)), '-monochrome', ...options, 'tiff:-');
  assert.deepEqual((await shown('image/tiff', fax)).size, [64, 64]);
});

test('a format that cannot be shown is not called damaged', async () => {
  const media = (await upload('image/png', converted(png(flag()), 'pcx:-'))).handle;
  assert.match(await callError(client, 'view_media', { media }), /format cannot be shown.*HEIC/);
});

test('a large scan is scaled, and a region of it has full detail', async () => {
  const stripes = { width: 4000, height: 40, at: (x) => [...Array(3).fill(255 * (x % 2)), 255] };
  const media = (await upload('image/png', png(stripes))).handle;
  const whole = await view(client, { media });
  assert.deepEqual([whole.size, whole.quarters], [[1568, 16], '????']);
  assert.match(whole.text, /Ask for a region/);
  const part = await view(client, { media, region: [50, 0, 60, 50] });
  assert.deepEqual([part.size, part.colourAt(0, 0), part.colourAt(1, 0)], [[400, 20], 'K', 'W']);

  const photo = (await upload('image/jpeg', jpeg(flag(6400, 64), 6))).handle;
  assert.deepEqual((await view(client, { media: photo })).size, [16, 1568]);
  const corner = await view(client, { media: photo, region: [50, 0, 100, 10] });
  assert.deepEqual([corner.size, corner.quarters], [[32, 640], 'RRRR']);

  const middle = await view(client, { media: 'O-REG', page: 3, region: [45, 45, 55, 55] });
  assert.deepEqual([middle.size[1], middle.quarters], [1568, 'RGBW']);
  const sideways = pdf([FLAG_PAGE], { pageExtras: '/Rotate 90/CropBox[0 200 600 600]' });
  assert.equal((await shown(PDF, sideways, { region: [50, 40, 100, 60] })).quarters, 'RRGG');
});

test("the example tree's scans are found and shown", async (t) => {
  const client = await start(t, environment(t, NEWEST_URL, {}, ['example']));
  const [scan] = (await search(client, 'scanned microfilm')).hits;
  assert.deepEqual((await view(client, { media: scan.id })).size, [100, 61]);
  const { result } = await call(client, 'list_objects', { object_type: 'media' });
  assert.equal(result.length, 7);
  for (const { handle } of result) {
    const { size } = await view(client, { media: handle });
    assert.ok(Math.max(...size) <= 1568, `${size}`);
  }
});

test('a page that a PDF or an image lacks is an error', async () => {
  const photo = (await upload('image/png', png(flag(8, 8)))).handle;
  for (const [tool, args, expected] of [
    ['read_document', { media: 'O-REG', first_page: 13 }, /12 pages, so there is no page 13/],
    ['view_media', { media: 'O-REG', page: 13 }, /no page 13/],
    ['view_media', { media: photo, page: 2 }, /1 page, so/],
  ]) {
    assert.match(await callError(client, tool, args), expected);
  }
});

test('a missing, huge or damaged file gives a clear error, and harms nothing', async () => {
  const lost = 'O-LOST';
  await gramps.send('POST', '/objects/', [
    { _class: 'Media', path: 'lost.pdf', mime: PDF, gramps_id: lost },
  ]);
  const huge = await upload(PDF, 'Stands for a huge file');
  proxy.intercept(fileOf(huge), (it) => it.answer({ status: 200, body: Buffer.alloc(101 << 20) }));
  const key = `<${'ab'.repeat(32)}>`;
  const trailerExtras = `/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>`;
  for (const [media, expected] of [
    [lost, /missing from Gramps/],
    [huge.handle, /larger than 100 MB/],
    [(await upload(PDF, REGISTER.subarray(0, 200))).handle, /damaged PDF/],
    [(await upload(PDF, pdf([FLAG_PAGE], { trailerExtras }))).handle, /password/],
  ]) {
    for (const tool of ['read_document', 'view_media'])
      assert.match(await callError(client, tool, { media }), expected);
    assert.match((await call(client, 'describe', { id: media })).file_note, expected);
  }
  for (const [file, expected] of [
    [png(flag(), 1, [50_000, 50_000]), /50000 × 50000 pixels, and the limit/],
    [jpeg(flag()).subarray(0, 100), /damaged/],
    [tiff(flag()).subarray(0, 500), /damaged TIFF/],
  ]) {
    const media = (await upload('image/png', file)).handle;
    assert.match(await callError(client, 'view_media', { media }), expected);
  }
  const torn = await shown('image/jpeg', jpeg(flag(400, 400)).subarray(0, -800));
  assert.match(torn.text, /a part may be missing/);
  const { total, incomplete } = await search(client, 'obadiah');
  assert.equal(total, 2);
  assert.match(incomplete, /4 documents could not be read.* O-LOST: Its file is missing/);
});

test('Poppler runs confined, and its crash or endless output is only an error', async (t) => {
  const PATH = temporaryDirectory(t);
  const report = join(PATH, 'report');
  const standIn = (script) =>
    writeFileSync(join(PATH, 'pdfinfo'), `#!/bin/sh\n/bin/cat >/dev/null\n${script}\n`, {
      mode: 0o755,
    });
  const client = await start(t, environment(t, NEWEST_URL, { PATH }));
  standIn(`(ulimit -t; ulimit -v; export -p) >${report}; kill -SEGV $$`);
  assert.match(await callError(client, 'view_media', { media: 'O-REG' }), /damaged PDF/);
  const seen = readFileSync(report, 'utf8');
  assert.match(seen, /^21\n1048576\n/);
  assert.doesNotMatch(seen, /GRAMPS/);
  standIn('exec /bin/cat /dev/zero');
  assert.match(await callError(client, 'view_media', { media: 'O-REG' }), /more than 32 MB/);
});
