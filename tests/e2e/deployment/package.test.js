// The tarball and the wheel of `./run package` work without the environment that built them.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, realpathSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { test } from 'node:test';
import { Child } from '../support/child.js';
import { NEWEST_URL } from '../support/gramps.js';
import { defer, temporaryDirectory, wholeFile } from '../support/lifetime.js';
import { doMainJob, printedCommand } from '../support/main_job.js';
import { BINARY, settings, WITH_REPLICA } from '../support/server.js';
import { newAuthority, startTlsProxy } from '../support/tls.js';

const CHECKOUT = join(import.meta.dirname, '../../..');
const INPUTS = JSON.parse(readFileSync(join(dirname(BINARY), 'package-inputs.json')));
const TOOLCHAIN = realpathSync.native(INPUTS.libraries);
const HIDING = ['--dev-bind', '/', '/', '--tmpfs', TOOLCHAIN, '--tmpfs', CHECKOUT];
// For arm64 under qemu.
const EMULATOR = process.env.QEMU_LD_PREFIX && {
  QEMU_LD_PREFIX: realpathSync(process.env.QEMU_LD_PREFIX),
};
const GLIBC = /^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util|nss_\w+))\.so/;

const NO_SANDBOX =
  spawnSync('bwrap', ['--dev-bind', '/', '/', 'true']).status !== 0 &&
  'bwrap is missing or not permitted';

const directory = realpathSync(temporaryDirectory(wholeFile));
execFileSync('python', ['-B', '-m', 'scripts.package', dirname(BINARY), directory], {
  cwd: CHECKOUT,
});
const made = (ending) =>
  join(
    directory,
    readdirSync(directory).find((name) => name.endsWith(ending)),
  );
execFileSync('tar', ['-xf', made('.tar.gz')], { cwd: directory });
const home = join(directory, 'Söme other place');
renameSync(join(directory, 'gramps-mcp'), home);

/** Starts the package. `mounts` are further arguments of bwrap. */
async function startPackage(t, backendUrl, overrides, mounts = []) {
  const env = {
    ...settings(t, backendUrl, ['sample'], overrides),
    ...EMULATOR,
    PATH: '/usr/bin:/bin',
  };
  const program = join(home, 'bin/gramps-mcp');
  const server = NO_SANDBOX
    ? new Child(program, [], { env, cwd: home })
    : new Child('bwrap', [...HIDING, ...mounts, '--info-fd', '1', program], { env, cwd: home });
  const sandboxed = () => Number(server.output.match(/"child-pid": (\d+)/)?.[1]);
  server.pid = NO_SANDBOX ? server.process.pid : await server.until('its process id', sandboxed);
  defer(t, async () => {
    if (server.status === undefined) process.kill(server.pid); // bwrap passes no signal on.
    assert.equal(await server.exited, 0, server.log);
  });
  [, server.url] = await server.logged(/Serving MCP at (\S+)\n/);
  return server;
}

test('it reads and changes a tree with only its own libraries and glibc', async (t) => {
  const server = await startPackage(t, NEWEST_URL, WITH_REPLICA);
  await doMainJob(t, server);

  const maps = readFileSync(`/proc/${server.pid}/maps`, 'utf8');
  assert.ok(maps.includes(`${home}/lib/libssl.so`) && !maps.includes(TOOLCHAIN), maps);
  const libraries = new Set(maps.match(/\/.*\.so(\.\d+)*$/gm));
  const foreign = [...libraries].filter(
    (path) => !path.startsWith(home) && !GLIBC.test(basename(path)),
  );
  assert.deepEqual(foreign, []);
  assert.doesNotMatch(maps, /onnxruntime/);
});

test('nothing in it has symbols', () => {
  for (const file of ['bin/gramps-mcp', 'lib/libstdc++.so.6', 'lib/libonnxruntime.so.1']) {
    const sections = execFileSync('readelf', ['--sections', join(home, file)], {
      encoding: 'utf8',
    });
    assert.match(sections, /\.dynsym/);
    assert.doesNotMatch(sections, /\.symtab|\.debug_info/, file);
  }
});

test('the wheel installs a command, whose `init` prints a line that does the main job', async (t) => {
  const HOME = temporaryDirectory(t);
  const env = { HOME, ...EMULATOR, PATH: `${HOME}/.local/bin:/usr/bin:/bin` };
  const python = execFileSync('which', ['python3'], { env, encoding: 'utf8' }).trim();
  execFileSync('uv', ['tool', 'install', '-q', '--offline', '--python', python, made('.whl')], {
    env: { HOME, PATH: process.env.PATH, _PYTHON_HOST_PLATFORM: `linux-${INPUTS.processor}` },
  });
  const init = ['init', '--url', NEWEST_URL, '--username', 'sample-editor'];
  const printed = execFileSync('gramps-mcp', init, { env, input: 'password\n', encoding: 'utf8' });
  const { command, args } = printedCommand(printed);
  assert.equal(command, `${HOME}/.local/bin/gramps-mcp`);
  const start = NO_SANDBOX
    ? { command, args }
    : { command: 'bwrap', args: [...HIDING, command, ...args] };
  await doMainJob(t, { stdio: env, ...start });
});

test('it names each library with its licence', () => {
  const credits = readFileSync(join(home, 'THIRD-PARTY.md'), 'utf8');
  for (const library of readdirSync(join(home, 'lib'))) {
    assert.ok(credits.includes(` ${library}`), library);
  }
  assert.match(credits, /\| libgrpc \| [\d.]+ \| Apache-2.0 \|/);
  for (const name of ['onnxruntime', 'cmark-gfm', 'd3-hierarchy']) {
    assert.ok(credits.includes(`| ${name}`), name);
  }
  assert.match(credits, /\| cpp-httplib \| [\d.]+ \| MIT \|/);
});

test('it names Poppler as a need', () => {
  assert.match(readFileSync(join(home, 'README.md'), 'utf8'), /`poppler-utils`/);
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
