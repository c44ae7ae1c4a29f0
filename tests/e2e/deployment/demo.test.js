// `./run demo FILE`, `--keep` and `./run export`. Each start takes seconds, so one tree tells a story.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';
import { create, undo } from '../support/changes.js';
import { applyChanges, call, confirm, connect } from '../support/clients.js';
import { assertRefused, assertSucceeds, launchRun, startDemo } from '../support/demo.js';
import { flag, png, view } from '../support/documents.js';
import { personNamed } from '../support/gramps.js';
import { defer, temporaryDirectory } from '../support/lifetime.js';
import { Notebook } from '../support/notebook.js';

const CACHE = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');

const gedcom = (encoding, name, ...more) =>
  ['0 HEAD', `1 CHAR ${encoding}`, '0 @I1@ INDI', `1 NAME ${name}`, ...more, '0 TRLR\n'].join('\n');
const bytes = (text) => Buffer.from(text, 'latin1');
const utf16 = (text) => Buffer.from(text, 'utf16le');
const PLAIN = gedcom('ASCII', 'Ada /Wren/');
const XML = '<?xml version="1.0"?>\n<database xmlns="http://gramps-project.org/xml/1.7.2/">\n';

/** A user's folder with `files` in it. Their home and temporary directories start empty. */
function userWith(t, files) {
  const [folder, HOME, TMPDIR] = [1, 2, 3].map(() => temporaryDirectory(t));
  const path = (...parts) => join(folder, ...parts);
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    fs.writeFileSync(path(name), content);
  }
  const leftovers = () => [HOME, TMPDIR].flatMap((directory) => fs.readdirSync(directory));
  return { folder, path, leftovers, env: { HOME, TMPDIR, XDG_CACHE_HOME: CACHE } };
}

async function namesIn(client) {
  const search = async (name) => (await call(client, 'find_people', { name })).people;
  const people = [...(await search('Ada Wren')), ...(await search('Lefevre'))];
  return [...new Set(people.map(({ name }) => name))];
}

function settingsOf(demo) {
  const lines = fs.readFileSync(demo.desktop.args[2], 'utf8').split('\n');
  return Object.fromEntries(lines.map((line) => line.split('=')));
}

test('mistakes are refused with their cause, before anything is installed', async (t) => {
  const user = userWith(t, {
    'good.ged': PLAIN,
    'empty.ged': '',
    'cut.ged': PLAIN.slice(0, -10),
    'cut.ged.gz': gzipSync(PLAIN).subarray(0, -12),
    'cut.gramps': `${XML}<people>`,
    'twice.ged': PLAIN + PLAIN,
    'page.ged': '<!DOCTYPE html><html>Sign in</html>',
    'photo.gpkg': png(flag()),
    'download.zip': 'PK\x03\x04',
    'papers/letter.txt': 'Dear Ada',
  });
  user.env.XDG_CACHE_HOME = user.env.HOME;
  for (const [args, cause] of [
    ['demo nothing.ged', /there is no file .*nothing\.ged/],
    ['demo papers', /is a directory/],
    ['demo empty.ged', /is empty/],
    ['demo cut.ged', /cut short.*0 TRLR/],
    ['demo cut.ged.gz', /cannot be unzipped/],
    ['demo cut.gramps', /cut short.*<\/database>/],
    ['demo twice.ged', /2 GEDCOM files in one/],
    ['demo page.ged', /a web page/],
    ['demo photo.gpkg', /not a family tree/],
    ['demo download.zip', /ZIP archive/],
    ['demo my good.ged', /name one file, in quotes/],
    ['demo good.ged --kep tree', /unknown option "--kep"/],
    ['demo good.ged --keep', /--keep needs a value/],
    ['demo good.ged --keep=papers', /papers holds other files/],
    ['demo good.ged --keep empty.ged', /is not a directory/],
    ['demo --keep tree', /tree holds no kept tree/],
    ['export papers out.ged', /papers holds no tree/],
  ]) {
    await t.test(args, (t) => assertRefused(t, user, args.split(' '), cause));
  }
  assert.deepEqual(user.leftovers(), []);
  assert.deepEqual(fs.readdirSync(user.path('papers')), ['letter.txt']);
  assert.ok(!fs.existsSync(user.path('tree')));
});

test('what Gramps would misread reaches it as UTF-8, or is refused', async (t) => {
  const script = `import sys, gedcom_text
sys.stdout.buffer.write(gedcom_text.for_gramps(sys.stdin.buffer.read(), sys.argv[1]))`;
  const cwd = join(import.meta.dirname, '../../../deploy/demo');
  const convert = (input, chosen = '') =>
    spawnSync('python3', ['-B', '-c', script, chosen], { cwd, input });

  for (const [what, input, name, chosen] of [
    ['ANSI', bytes(gedcom('ANSI', 'Zo\xeb /Leb\x9cuf/')), 'Zoë /Lebœuf/'],
    ['DOS', bytes(gedcom('IBMPC', 'J\x81rgen')), 'Jürgen'],
    ['Macintosh', bytes(gedcom('MACINTOSH', 'Ren\x8e')), 'René'],
    ['UTF-16 without a BOM', utf16(gedcom('UNICODE', 'Zoë 张')).swap16(), 'Zoë 张'],
    ['UTF-8 with a BOM', Buffer.from(`\ufeff${gedcom('UTF-8', 'Zoë')}`), 'Zoë'],
    ['UTF-8 called ANSEL', Buffer.from(gedcom('ANSEL', 'Zoë')), 'Zoë'],
    ['a character split by CONC', bytes(gedcom('UTF-8', 'Zo\xc3', '2 CONC \xab')), 'Zoë'],
    ['a chosen encoding', bytes(gedcom('ANSI', 'Dvo\xf8\xe1k')), 'Dvořák', 'windows-1250'],
  ]) {
    await t.test(what, () => {
      const text = convert(input, chosen).stdout.toString();
      assert.ok(text.startsWith('\ufeff0 HEAD') && text.includes(`1 NAME ${name}\n`), text);
    });
  }
  for (const [encoding, cause] of [
    ['UTF-8', /line 4 is not UTF-8.*--encoding/],
    ['ANSEL', /says ANSEL, but line 4.*--encoding/],
    ['RUNES', /RUNES is unknown.*--encoding/],
  ]) {
    await t.test(`Windows text called ${encoding}`, () => {
      assert.match(convert(bytes(gedcom(encoding, 'Ren\xe9 /Wren/'))).stderr.toString(), cause);
    });
  }
});

test('a failed or interrupted import leaves nothing', async (t) => {
  const user = userWith(t, {
    'broken.gramps': `${XML}<people></notes></database>`,
    'nobody.ged': '0 HEAD\n1 GEDC\n2 VERS 7.0\n0 TRLR\n',
    'good.ged': PLAIN,
  });
  const keep = ['--keep', 'tree'];
  await assertRefused(t, user, ['demo', 'broken.gramps', ...keep], /mismatched tag: line 3/);
  await assertRefused(t, user, ['demo', 'nobody.ged', ...keep], /no people in it/);
  const demo = launchRun(t, user, 'demo', 'good.ged', ...keep);
  await demo.logged(/Importing good\.ged/);
  assert.equal(await demo.stop(), 143);

  assert.deepEqual(fs.readdirSync(user.folder).sort(), ['broken.gramps', 'good.ged', 'nobody.ged']);
  assert.deepEqual(user.leftovers(), []);
});

test('a GEDCOM file is kept, changed, moved and exported', async (t) => {
  const [file, kept, moved] = [
    'Famille Lefèvre/Mon arbre.GED',
    'kept',
    `Zoë's "tree" \\ $1 {?} %20`,
  ];
  const xml = 'Famille Lefèvre/Scans/out.gramps';
  const media = (id, path) => [`0 @${id}@ OBJE`, `1 FILE ${path}`];
  const ansel = gedcom(
    'ANSEL',
    'Ren\xe2e /Lef\xe1evre/',
    '1 BIRT',
    '2 WINGS 2',
    ...media('O1', 'C:\\Genealogy\\Scans\\stone.png'),
    ...media('O2', 'lost.png'),
    ...media('O3', '../diary.txt'),
  );
  const original = bytes(ansel.replaceAll('\n', '\r'));
  const user = userWith(t, {
    [file]: original,
    'Famille Lefèvre/Scans/stone.png': png(flag()),
    'diary.txt': 'Not for the assistant',
    'other.ged': utf16(`\ufeff${gedcom('UNICODE', 'Zoë /张/').replaceAll('\n', '\r\n')}`),
  });
  const first = await startDemo(t, user, file, '--keep', kept);
  const client = await connect(t, first, { answer: confirm });
  const { GRAMPS_BACKEND_URL: backend, GRAMPS_MCP_TREE_FAMILY_PASSWORD: password } =
    settingsOf(first);

  await t.test('ANSEL is read, with the warnings in brief and the scans beside it', async () => {
    assert.deepEqual(await namesIn(client), ['René Lefèvre']);
    assert.match(first.log, /Imported 1 person and 0 families/);
    assert.match(first.log, /1 × .*WINGS \(line 6\)/);
    assert.match(first.log, /Copied 1 media file\n.*not find 2 media files, such as \.\.\/diary/);
    assert.equal((await view(client, { media: 'O0001' })).quarters, 'RGBW');
    const { result } = await call(client, 'get_search', { query: 'Lefèvre' });
    assert.ok(result.some(({ object_type }) => object_type === 'person'));
  });

  await t.test('the directory is private, and has one account with a password of its own', () => {
    for (const path of [user.path(kept), first.desktop.args[2]]) {
      assert.equal(fs.statSync(path).mode & 0o077, 0);
    }
    assert.match(password, /^[\w-]{32}$/);
    const list = `import sqlite3, sys
print(*sqlite3.connect(sys.argv[1]).execute("SELECT name FROM users"))`;
    const users = execFileSync('python3', ['-c', list, user.path(kept, 'gramps-web/users.sqlite')]);
    assert.equal(users.toString(), "('assistant',)\n");
  });

  const operations = [create('people', personNamed('Ada', 'Wren'))];
  const outcome = await applyChanges(client, { operations });
  await new Notebook(client).write('Origins', 'First lead', 'Ask in Rouen');

  await t.test('while it runs, it can be exported but not started again', async (t) => {
    await assertRefused(t, user, ['demo', '--keep', kept], /another \.\/run demo is using/);
    await assertSucceeds(t, user, 'export', kept, 'with Ada.gpkg');
    await assertRefused(t, user, ['export', kept, file], /exists already/);
    await assertRefused(t, user, ['export', kept, 'tree.pdf'], /must end with/);
  });

  await first.stop();

  await t.test('another file does not replace it', (t) =>
    assertRefused(t, user, ['demo', 'other.ged', '--keep', kept], /a tree from another file/),
  );

  await t.test('moved, and on another port, it has its changes, notebook and undo', async (t) => {
    fs.renameSync(user.path(kept), user.path(moved));
    const squatter = createServer().listen(new URL(backend).port, '127.0.0.1');
    defer(t, () => squatter.close());
    await once(squatter, 'listening');
    const second = await startDemo(t, user, '--keep', moved);
    const client = await connect(t, second, { answer: confirm });

    assert.notEqual(settingsOf(second).GRAMPS_BACKEND_URL, backend);
    assert.deepEqual(await namesIn(client), ['Ada Wren', 'René Lefèvre']);
    assert.deepEqual(await new Notebook(client).search('Rouen'), ['First lead']);
    assert.equal((await view(client, { media: 'O0001' })).quarters, 'RGBW');
    await applyChanges(client, undo(outcome));

    const { command, args } = second.desktop;
    assert.match(
      execFileSync(command, ['doctor', ...args.slice(1)], { env: {} }).toString(),
      /^ok/,
    );
    const [, quoted] = second.output.match(/\.\/run demo --keep (.*)/);
    assert.equal(execFileSync('sh', ['-c', `printf %s ${quoted}`]).toString(), user.path(moved));
  });

  await t.test('stopped, it is exported as GEDCOM and as Gramps XML', async (t) => {
    await Promise.all(['a.ged', xml].map((to) => assertSucceeds(t, user, 'export', moved, to)));
    const text = fs.readFileSync(user.path('a.ged'), 'utf8');
    assert.match(text, /1 NAME René \/Lefèvre\//);
    assert.doesNotMatch(text, /Wren/);
    assert.ok(text.includes(`FILE ${user.path(moved, 'gramps-web/media/Scans/stone.png')}`), text);
    assert.match(gunzipSync(fs.readFileSync(user.path(xml))).toString(), /<first>René</);
  });

  await t.test('the package is served with its media, and thrown away', async (t) => {
    const demo = await startDemo(t, user, 'with Ada.gpkg');
    const client = await connect(t, demo);
    assert.deepEqual(await namesIn(client), ['Ada Wren', 'René Lefèvre']);
    assert.equal((await view(client, { media: 'O0001' })).quarters, 'RGBW');
    assert.notEqual(settingsOf(demo).GRAMPS_MCP_TREE_FAMILY_PASSWORD, password);
  });

  // These are stopped once Gramps has read them.
  for (const [name, report] of [
    [xml, /Imported 1 person.*\n.*Copied 1 media file/],
    ['other.ged', /Imported 1 person/],
  ]) {
    await t.test(`${name} is imported`, async (t) => {
      const demo = launchRun(t, user, 'demo', name);
      await demo.logged(/Indexing/);
      assert.match(demo.log, report);
    });
  }

  assert.deepEqual(user.leftovers(), []);
  assert.deepEqual(fs.readFileSync(user.path(file)), original);
  assert.deepEqual(fs.readdirSync(user.path('Famille Lefèvre')).sort(), ['Mon arbre.GED', 'Scans']);
});
