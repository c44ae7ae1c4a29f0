// The tarball of `./run package` works where it is unpacked, without the environment that built it.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, realpathSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { newcomer } from '../support/changes.js';
import { Child } from '../support/child.js';
import { applyChanges, call, confirm, connect } from '../support/clients.js';
import { Gramps, NEWEST_URL } from '../support/gramps.js';
import { defer, temporaryDirectory, wholeFile } from '../support/lifetime.js';
import { BINARY, settings, WITH_REPLICA } from '../support/server.js';
import { newAuthority, startTlsProxy } from '../support/tls.js';

const CHECKOUT = join(import.meta.dirname, '../../..');
const TOOLCHAIN = realpathSync(join(CHECKOUT, '.tools'));
const GLIBC = /^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util|nss_\w+))\.so/;

const NO_SANDBOX =
  spawnSync('bwrap', ['--dev-bind', '/', '/', 'true']).status !== 0 &&
  'bwrap is missing or not permitted';

function unpackNewPackage() {
  const directory = realpathSync(temporaryDirectory(wholeFile));
  const variables = [`-DBINARY=${BINARY}`, `-DTOOLCHAIN=${TOOLCHAIN}`, `-DOUTPUT=${directory}`];
  execFileSync('cmake', [...variables, '-P', join(CHECKOUT, 'scripts/package.cmake')]);
  execFileSync('tar', ['-xf', ...readdirSync(directory)], { cwd: directory });
  const elsewhere = join(directory, 'Söme other place');
  renameSync(join(directory, 'gramps-mcp'), elsewhere);
  return elsewhere;
}

const home = unpackNewPackage();
const gramps = await Gramps.logIn(NEWEST_URL);

/** Starts the package. `mounts` are further arguments of bwrap. */
async function startPackage(t, backendUrl, overrides, mounts = []) {
  const env = { ...settings(t, backendUrl, ['sample'], overrides), PATH: '/usr/bin:/bin' };
  const program = join(home, 'bin/gramps-mcp');
  const hiding = ['--dev-bind', '/', '/', '--tmpfs', TOOLCHAIN, '--tmpfs', CHECKOUT, ...mounts];
  const server = NO_SANDBOX
    ? new Child(program, [], { env, cwd: home })
    : new Child('bwrap', [...hiding, '--info-fd', '1', program], { env, cwd: home });
  const sandboxed = () => Number(server.output.match(/"child-pid": (\d+)/)?.[1]);
  server.pid = NO_SANDBOX ? server.process.pid : await server.until('its process id', sandboxed);
  defer(t, async () => {
    if (server.status === undefined) process.kill(server.pid); // bwrap passes no signal on.
    assert.equal(await server.exited, 0, server.log);
  });
  [, server.url] = await server.logged(/Serving MCP at (\S+)\n/);
  return server;
}

async function doMainJob(t, server) {
  const client = await connect(t, server, { answer: confirm });
  const { set, copies } = newcomer(gramps);
  const [{ handle, gramps_id }] = (await applyChanges(client, set)).applied;
  assert.equal(await copies(), 1);
  const person = await call(client, 'get_object', { object_type: 'people', handle: gramps_id });
  assert.equal(person.handle, handle);

  const maps = readFileSync(`/proc/${server.pid}/maps`, 'utf8');
  assert.ok(maps.includes(`${home}/lib/libssl.so`) && !maps.includes(TOOLCHAIN), maps);
  const libraries = new Set(maps.match(/\/.*\.so(\.\d+)*$/gm));
  const foreign = [...libraries].filter(
    (path) => !path.startsWith(home) && !GLIBC.test(basename(path)),
  );
  assert.deepEqual(foreign, []);
}

test('it reads and changes a tree with only its own libraries and glibc', async (t) => {
  await doMainJob(t, await startPackage(t, NEWEST_URL, WITH_REPLICA));
});

test('it names each library with its licence', () => {
  const credits = readFileSync(join(home, 'THIRD-PARTY.md'), 'utf8');
  for (const library of readdirSync(join(home, 'lib'))) {
    assert.ok(credits.includes(` ${library}`), library);
  }
  assert.match(credits, /\| libgrpc \| [\d.]+ \| Apache-2.0 \|/);
  for (const name of ['onnxruntime-cpp', 'libjpeg-turbo', 'libpng', 'libtiff', 'libwebp-base']) {
    assert.ok(credits.includes(`| ${name} |`), name);
  }
  assert.match(credits, /\| cpp-httplib \| [\d.]+ \| MIT \|/);
});

test('the Dockerfile runs a file of the package', () => {
  const dockerfile = readFileSync(join(CHECKOUT, 'Dockerfile'), 'utf8');
  const [, path] = dockerfile.match(/^ENTRYPOINT \["\/opt\/gramps-mcp\/(.*)"\]$/m);
  assert.ok(existsSync(join(home, path)), path);
});

test('it names Poppler as a need, and the image installs it', () => {
  assert.match(readFileSync(join(home, 'README.md'), 'utf8'), /`poppler-utils`/);
  assert.match(
    readFileSync(join(CHECKOUT, 'Dockerfile'), 'utf8'),
    /apt-get install .* poppler-utils/,
  );
});

test('a backend on HTTPS', async (t) => {
  const { ca, issue } = newAuthority(t);
  const { url } = await startTlsProxy(t, NEWEST_URL, issue('localhost'));

  await t.test('is trusted by a given authority', async (t) => {
    await doMainJob(t, await startPackage(t, url, { SSL_CERT_FILE: ca }));
  });

  await t.test("is trusted by the system's bundle", { skip: NO_SANDBOX }, async (t) => {
    const bundle = ['--tmpfs', '/etc/ssl', '--ro-bind', ca, '/etc/ssl/certs/ca-certificates.crt'];
    await doMainJob(t, await startPackage(t, url, {}, bundle));
  });

  for (const [fault, name, trust] of [
    ['from an unknown authority', 'localhost', {}],
    ['for another name', 'other.example.org', { SSL_CERT_FILE: ca }],
  ]) {
    await t.test(`is sent nothing if its certificate is ${fault}`, async (t) => {
      const proxy = await startTlsProxy(t, NEWEST_URL, issue(name));
      const server = await startPackage(t, proxy.url, trust);
      await server.logged(/Tree sample, try 1 .*certificate/);
      assert.equal(proxy.requests, 0);
    });
  }
});
