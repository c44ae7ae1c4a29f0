import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { Child } from '../support/child.js';
import { NEWEST_URL } from '../support/gramps.js';
import { defer, temporaryDirectory } from '../support/lifetime.js';
import { doMainJob, printedCommand } from '../support/main_job.js';
import { freePort } from '../support/redis.js';
import { BINARY, runCommand, settings, startServer } from '../support/server.js';

const account = (url = NEWEST_URL) => ['--url', url, '--username', 'sample-editor'];

async function init(HOME, input, ...args) {
  const env = { HOME, MCP_HOST: '0.0.0.0' }; // As in the image. `init` listens nowhere.
  const child = new Child(BINARY, ['init', ...args], { env, cwd: HOME });
  child.process.stdin.on('error', () => {}).end(input);
  await child.exited;
  return child;
}

test('it writes a private file, and its lines start a server that works', async (t) => {
  const HOME = temporaryDirectory(t);
  const file = join(HOME, "O'Brien é/my.env");
  const made = await init(
    HOME,
    'password\r\n',
    ...account(`${NEWEST_URL}/api/`),
    '--env-file',
    "O'Brien é/my.env",
  );
  assert.equal(made.status, 0, made.output + made.log);
  assert.equal(statSync(file).mode & 0o777, 0o600);
  assert.match(made.output, /logged in as an Editor/);

  const { command, args } = printedCommand(made.output);
  const [, line] = made.output.match(/claude mcp add .*? -- (.*)/);
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' });
  assert.deepEqual(words.trim().split('\n'), [BINARY, 'stdio', '--env-file', file]);
  await doMainJob(t, { stdio: { HOME }, command, args });
});

test('it finds Gramps Web above the address of one of its pages, also in a folder', async (t) => {
  // Gramps Web answers every address that is not its API's with its page.
  const front = createServer((incoming, reply) => {
    if (!incoming.url.startsWith('/gramps/api/')) return reply.end('<!doctype html>');
    const { method, headers } = incoming;
    const forward = (answer) => answer.pipe(reply.writeHead(answer.statusCode, answer.headers));
    incoming.pipe(
      request(NEWEST_URL + incoming.url.slice('/gramps'.length), { method, headers }, forward),
    );
  }).listen(0, '127.0.0.1');
  await once(front, 'listening');
  defer(t, () => front.close());
  const HOME = temporaryDirectory(t);
  const url = `http://127.0.0.1:${front.address().port}/gramps`;
  const made = await init(HOME, `${url}/person/I0001?tab=1#top\nsample-editor\npassword\n`);
  assert.equal(made.status, 0, made.output + made.log);
  const written = readFileSync(join(HOME, '.config/gramps-mcp/settings.env'), 'utf8');
  assert.ok(written.includes(`GRAMPS_BACKEND_URL=${url}\n`), written);
});

test('it names what is wrong, and then writes nothing', async (t) => {
  for (const [input, args, cause] of [
    ['n0t-the-one\n', account(), /GRAMPS_MCP_TREE_FAMILY_PASSWORD/],
    ['', account(), /password: none was given/],
    ['password\n', account('ftp://tree'), /Expected an address/],
    ['password\n', account(`http://127.0.0.1:${await freePort()}`), /PROBLEM .*127.0.0.1/],
    ['password\n', [...account(), '--name', 'a\nB=c'], /one line/],
  ]) {
    const HOME = temporaryDirectory(t);
    const { status, output, log } = await init(HOME, input, ...args, '--env-file', 'my.env');
    assert.equal(status, 1);
    assert.match(output + log, cause);
    assert.doesNotMatch(output + log, /n0t-the-one/);
    assert.ok(!existsSync(join(HOME, 'my.env')));
  }
});

test('it replaces a file only when told to', async (t) => {
  const HOME = temporaryDirectory(t);
  const file = join(HOME, 'my.env');
  writeFileSync(file, 'KEEP=me\n', { mode: 0o644 });
  const refused = await init(HOME, 'password\ny\n', ...account(), '--env-file', file);
  assert.match(refused.log, /exists.*--force/);
  assert.equal(readFileSync(file, 'utf8'), 'KEEP=me\n');

  await init(HOME, 'password\n', ...account(), '--env-file', file, '--force');
  assert.match(readFileSync(file, 'utf8'), /USERNAME=sample-editor/);
  assert.equal(statSync(file).mode & 0o777, 0o600);
  assert.deepEqual(readdirSync(HOME).sort(), ['.local', 'my.env']);
});

test('at a terminal it asks, and does not show the password', async (t) => {
  const HOME = temporaryDirectory(t);
  writeFileSync(join(HOME, 'my.env'), '');
  const terminal = new Child('script', ['-qec', '"$PROGRAM" init --env-file my.env', '/dev/null'], {
    env: { HOME, PROGRAM: BINARY, PATH: process.env.PATH },
    cwd: HOME,
  });
  defer(t, () => terminal.stop());
  for (const [question, answer] of [
    ['Replace it?', 'y'],
    ['address', NEWEST_URL],
    ['user name', 'sample-editor'],
    ['The password: ', 'password'],
  ]) {
    await terminal.until(question, () => terminal.output.includes(question));
    terminal.process.stdin.write(`${answer}\n`);
  }
  assert.equal(await terminal.exited, 0, terminal.output);
  assert.match(terminal.output, /The password: \r\n/);
});

test('`health` tells whether the server answers', async (t) => {
  const server = await startServer(t, settings(t, NEWEST_URL));
  const env = { MCP_HOST: '0.0.0.0', MCP_PORT: new URL(server.url).port };
  assert.equal((await runCommand(env, 'health')).status, 0);
  await server.stop();
  const { status, log } = await runCommand(env, 'health');
  assert.equal(status, 1);
  assert.match(log, /healthz does not answer/);
});
