// Files that wait outside the tree: their way in, who reaches them, and their way into Gramps.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { bearer, createKey, emailOf, guarded } from '../support/access.js';
import { undo } from '../support/changes.js';
import { applyChanges, call, callError, confirm, connect } from '../support/clients.js';
import { converted, flag, jpeg, png, view } from '../support/documents.js';
import { BACKENDS, Gramps, NEWEST_URL, unique } from '../support/gramps.js';
import { temporaryDirectory, until, wholeFile } from '../support/lifetime.js';
import { startProxy } from '../support/proxy.js';
import { askRedis, startRedis } from '../support/redis.js';
import { settings, startFour, startServer } from '../support/server.js';
import { addressOf, drop, filing, post, waiting } from '../support/uploads.js';

/** A picture that no tree has yet, with `padding` bytes after its end. */
const newPicture = (padding = 16) => Buffer.concat([jpeg(flag()), randomBytes(padding)]);
const md5 = (bytes) => createHash('md5').update(bytes).digest('hex');
const start = async (t, env) => connect(t, await startServer(t, env), { answer: confirm });

const gramps = await Gramps.logIn(NEWEST_URL);
const redis = await startRedis(wholeFile);
const proxy = await startProxy(wholeFile, NEWEST_URL);
const client = await start(wholeFile, settings(wholeFile, proxy.url, ['sample'], redis));
const newNote = () => gramps.create('notes', { text: { string: unique() } });
const storedKeys = async () => (await askRedis(redis, 'KEYS *upload*')).split('\n').sort().join();

for (const [version, url] of Object.entries(BACKENDS)) {
  test(`on the ${version} Gramps, each kind of file is filed as it is, and undone`, async (t) => {
    const own = await Gramps.logIn(url);
    const client = await start(t, settings(t, url));
    const picture = newPicture(2_500_000);
    for (const [mime, bytes] of [
      ['image/jpeg', picture],
      ['image/heic', converted(picture, 'heic:-')],
      ['image/jp2', converted(picture, 'jp2:-')],
    ]) {
      const upload = await drop(client, 'Taufe Müller.png', bytes);
      const outcome = await applyChanges(client, { operations: [filing(upload)] });
      assert.match(client.questions.at(-1), /leave the file .*in Gramps' media folder/);
      const [{ handle }] = outcome.applied;
      const media = await own.get(`/media/${handle}`);
      assert.deepEqual(
        [media.desc, media.mime, media.checksum],
        ['Taufe Müller', mime, md5(bytes)],
      );
      assert.deepEqual(await waiting(client), []);
      await applyChanges(client, undo(outcome));
      assert.match(client.questions.at(-1), /leave the file .*in Gramps' media folder/);
      assert.deepEqual(await own.where('media', 'handle', handle), []);
    }
  });
}

test('curl sends 60 MB through one gateway, and other processes show and file it', async (t) => {
  const env = settings(t, NEWEST_URL, ['sample'], await startRedis(t));
  const services = await startFour(t, env);
  const client = await connect(t, services, { answer: confirm });
  const address = new URL(await addressOf(client));
  address.port = new URL((await services.addGateway()).url).port;
  const [path, bytes] = [join(temporaryDirectory(t), 'scan.jpg'), newPicture(60 << 20)];
  writeFileSync(path, bytes);
  await promisify(execFile)('curl', ['--fail', '--silent', '-F', `file=@${path}`, address.href]);

  const [{ upload, ...listed }] = await waiting(client);
  assert.deepEqual(listed, { name: 'scan.jpg', type: 'image/jpeg', size: bytes.length });
  assert.equal((await view(client, { media: upload })).quarters, 'RGBW');
  const { applied } = await applyChanges(client, { operations: [filing(upload)] });
  assert.equal((await gramps.get(`/media/${applied[0].handle}`)).checksum, md5(bytes));
  await gramps.send('DELETE', `/media/${applied[0].handle}`);
});

test('over stdio there is an address too, and a file can be discarded', async (t) => {
  const client = await connect(t, { stdio: settings(t, NEWEST_URL) });
  const media = await drop(client, 'letter.txt', 'Dear Ann');
  assert.equal((await call(client, 'read_document', { media })).pages[0].text, 'Dear Ann');
  assert.deepEqual((await call(client, 'upload_files', { discard: media })).uploads, []);
});

test('an empty, mislabelled, huge or interrupted upload is refused, and leaves nothing', async () => {
  const address = await addressOf(client);
  const before = await storedKeys();
  for (const [bytes, status, expected] of [
    ['', 400, /"scan.jpg" was not kept. It is empty/],
    ['<html>Please sign in</html>', 400, /not that of a picture/],
    [newPicture(64 << 20), 413, /larger than 64 MB/],
  ]) {
    const reply = await post(address, { 'scan.jpg': bytes });
    assert.match(reply.error, expected);
    assert.equal(reply.status, status);
  }
  assert.match((await post(address, {})).error, /has no file/);
  assert.equal(await storedKeys(), before);

  const begin = (length) =>
    request(`${address}&name=scan.jpg`, { method: 'POST', headers: { 'Content-Length': length } });
  const announced = begin(2 ** 30).on('error', () => {});
  announced.flushHeaders();
  const refusal = await new Promise((resolve) => announced.on('response', resolve));
  assert.equal(refusal.statusCode, 413);
  announced.destroy();

  const cut = begin(9 << 20).on('error', () => {});
  cut.write(newPicture(3 << 20));
  await until('a part has arrived', async () => (await storedKeys()) !== before);
  cut.destroy();
  await until('the parts are gone', async () => (await storedKeys()) === before);
  assert.deepEqual(await waiting(client), []);
});

test('an address that was not given out takes nothing', async () => {
  const address = `${await addressOf(client)}0`;
  assert.equal((await fetch(address)).status, 404);
  assert.match((await post(address, { 'a.png': png(flag()) })).error, /has expired/);
});

test('a file that the tree has is pointed out', async () => {
  const [bytes, desc] = [newPicture(), unique()];
  const file = async () => {
    const upload = await drop(client, 'a.jpg', bytes);
    const [{ already_in_tree }] = await waiting(client);
    await applyChanges(client, { operations: [filing(upload, { desc })] });
    return already_in_tree;
  };
  assert.equal(await file(), undefined);
  assert.match(await file(), RegExp(desc));
  assert.match(client.questions.at(-1), /already has this file/);
});

test('a merge in the same set reaches the new record', async () => {
  const [kept, duplicate] = [await newNote(), await newNote()];
  const { applied } = await applyChanges(client, {
    operations: [
      filing(await drop(client, 'a.jpg', newPicture()), { note_list: [duplicate] }),
      { op: 'merge', type: 'notes', handle: kept, duplicate },
    ],
  });
  assert.deepEqual((await gramps.get(`/media/${applied[0].handle}`)).note_list, [kept]);
});

test('a file that Gramps refuses takes its set back and goes on waiting', async () => {
  const desc = unique();
  const operations = [filing(await drop(client, 'a.jpg', newPicture()), { desc })];
  const isFile = ({ method, path }) => method === 'PUT' && path.endsWith('/file');
  for (const [status, expected] of [
    [405, /media quota/],
    [413, /larger than Gramps Web, or a proxy/],
  ]) {
    const lift = proxy.intercept(isFile, (exchange) => exchange.answer({ status }));
    const { message } = await applyChanges(client, { operations }, 'rolled_back');
    lift();
    assert.match(message, expected);
    assert.deepEqual(await gramps.where('media', 'desc', desc), []);
  }
  await applyChanges(client, { operations });
});

test("another user cannot list, see or file one's upload, and a reader gets no address", async (t) => {
  const env = guarded(t);
  const server = await startServer(t, env);
  const as = async (role, scope) =>
    connect(t, server, {
      answer: confirm,
      ...bearer(await createKey(env, emailOf(role), '--scopes', scope)),
    });
  const [ada, tom] = [await as('contributor', 'add'), await as('owner', 'write')];
  const upload = await drop(ada, 'letter.txt', unique());
  assert.deepEqual(await waiting(tom), []);
  for (const tool of ['view_media', 'read_document'])
    assert.match(await callError(tom, tool, { media: upload }), /You have no upload/);
  const set = { operations: [filing(upload)] };
  assert.match((await applyChanges(tom, set, 'invalid')).message, /You have no upload/);
  await applyChanges(ada, set);

  const { tools } = await (await as('editor', 'read')).listTools();
  assert.ok(!tools.some(({ name }) => name === 'upload_files'));
});

test('GRAMPS_MCP_MEDIA_UPLOAD=off ends it, also for addresses that were given out', async (t) => {
  const address = new URL(await addressOf(client));
  const env = settings(t, NEWEST_URL, ['sample'], { ...redis, GRAMPS_MCP_MEDIA_UPLOAD: 'off' });
  const server = await startServer(t, env);
  address.port = new URL(server.url).port;
  assert.match((await post(address, { 'a.png': png(flag()) })).error, /takes no uploads/);
  const own = await connect(t, server, { answer: confirm });
  assert.ok(!(await own.listTools()).tools.some(({ name }) => name === 'upload_files'));
  const operations = [filing('upload-0123456789ab')];
  assert.match((await applyChanges(own, { operations }, 'invalid')).message, /turned off/);
});
