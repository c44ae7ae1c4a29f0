// deploy/compose.yaml within a stack that has a Gramps, run by Docker's Compose on podman.
import assert from 'node:assert/strict';
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bearer, emailOf, statusOf } from '../../e2e/support/access.js';
import { Child } from '../../e2e/support/child.js';
import { unique } from '../../e2e/support/gramps.js';
import { defer, temporaryDirectory, until } from '../../e2e/support/lifetime.js';
import { doMainJob } from '../../e2e/support/main_job.js';
import { freePort } from '../../e2e/support/redis.js';
import { grampsContainer, IMAGE, run } from '../support/podman.js';

test('the Compose file does the main job, and keeps its keys when it is made anew', async (t) => {
  const directory = temporaryDirectory(t);
  const save = (name, text) => writeFileSync(join(directory, name), text);
  const port = await freePort();
  cpSync(
    join(import.meta.dirname, '../../../deploy/compose.yaml'),
    join(directory, 'checkout/deploy/compose.yaml'),
  );
  save(
    'checkout/.env',
    `GRAMPS_BACKEND_URL=http://localhost:5000
GRAMPS_MCP_TREES=sample
GRAMPS_MCP_TREE_SAMPLE_USERNAME=sample-owner
GRAMPS_MCP_TREE_SAMPLE_PASSWORD='password'
GRAMPS_MCP_AUTH=keys
`,
  );
  save(
    'ours.yaml',
    `services: {gramps-mcp: {image: "${IMAGE}", ports: !override ["127.0.0.1:${port}:8000"]}}`,
  );
  const grampsweb = {
    image: 'debian:12-slim',
    stop_signal: 'SIGKILL',
    ...(await grampsContainer(t)),
  };
  const include = [{ path: ['checkout/deploy/compose.yaml', 'ours.yaml'] }];
  save('compose.yaml', JSON.stringify({ name: unique('soak'), include, services: { grampsweb } }));

  const socket = join(directory, 'podman.sock');
  const engine = new Child('podman', ['system', 'service', '--time', '0', `unix://${socket}`]);
  defer(t, () => engine.stop());
  await engine.until('podman listens', () => existsSync(socket));
  const env = { PATH: process.env.PATH, HOME: directory, DOCKER_HOST: `unix://${socket}` };
  const compose = (...args) => run('docker-compose', args, { env, cwd: directory });
  const inside = (...args) => compose('exec', '-T', 'gramps-mcp', 'gramps-mcp', ...args);
  defer(t, () => compose('down', '--volumes'));

  const server = { url: `http://127.0.0.1:${port}/mcp` };
  const up = async (...options) => {
    await compose('up', '--detach', '--no-build', ...options);
    await until('it serves', async () => (await statusOf(server).catch(() => 0)) === 401, 300);
  };
  await up();
  assert.match(await inside('doctor'), /No problems/);
  const key = await inside('keys', 'create', '--owner', emailOf('editor'), '--scopes', 'write');
  await up('--force-recreate', 'gramps-mcp');
  await doMainJob(t, server, bearer(key));
});
