// The files that describe a release, and the systems on which ./run refuses to make one.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { temporaryDirectory } from '../support/lifetime.js';
import { runCommand } from '../support/server.js';

const CHECKOUT = join(import.meta.dirname, '../../..');
const read = (file) => readFileSync(join(CHECKOUT, file), 'utf8');
const entry = JSON.parse(read('server.json'));

/** From the registry's own source, which Go's module proxy keeps unchanged. */
async function registrySchema(owner, date) {
  const [module, version] = ['github.com/modelcontextprotocol/registry', 'v1.8.41'];
  const archive = join(temporaryDirectory(owner), 'registry.zip');
  const reply = await fetch(`https://proxy.golang.org/${module}/@v/${version}.zip`);
  assert.equal(reply.status, 200);
  writeFileSync(archive, await reply.bytes());
  const file = `${module}@${version}/internal/validators/schemas/${date}.json`;
  execFileSync('cmake', ['-E', 'tar', 'xf', archive, file], { cwd: join(archive, '..') });
  return JSON.parse(readFileSync(join(archive, '..', file)));
}

test("server.json is valid against the registry's schema", async (t) => {
  const schema = await registrySchema(t, entry.$schema.match(/\d+-\d+-\d+/)[0]);
  const validate = addFormats(new Ajv({ strict: false })).compile(schema);
  assert.ok(validate(entry), JSON.stringify(validate.errors));
  assert.ok(!validate({ ...entry, name: 'no namespace' }));
});

test('the workflow passes actionlint', () => {
  const { status, stdout, error } = spawnSync('actionlint', ['.github/workflows/release.yml'], {
    cwd: CHECKOUT,
  });
  assert.equal(status, 0, `${stdout} ${error}`);
});

test('the image, the chart and server.json have the version of the program', async () => {
  const [version] = (await runCommand({}, '--version')).output.match(/\d\S+/);
  assert.equal(entry.version, version);
  assert.ok(entry.packages[0].identifier.endsWith(`:${version}`));
  assert.ok(read('Dockerfile').includes(`image.version="${version}"`));
  assert.ok(read('deploy/helm/gramps-mcp/Chart.yaml').includes(`appVersion: "${version}"`));
});

for (const [program, script, cause] of [
  ['uname', 'echo Darwin', /this is Darwin/],
  ['uname', '[ "$1" = -s ] && echo Linux || echo armv7l', /this is armv7l/],
  ['getconf', 'echo 32', /32-bit/],
  ['getconf', 'echo glibc 2.31', /has glibc 2.31/],
  ['getconf', 'exit 1', /another C library/],
]) {
  test(`./run points to the image when ${cause.source}`, (t) => {
    const folder = temporaryDirectory(t);
    writeFileSync(join(folder, program), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    const env = { HOME: folder, PATH: `${folder}:/usr/bin:/bin` };
    const { status, stderr } = spawnSync(join(CHECKOUT, 'run'), ['help'], {
      env,
      encoding: 'utf8',
    });
    assert.equal(status, 1);
    assert.match(stderr, cause);
    assert.match(stderr, /docker build/);
  });
}
