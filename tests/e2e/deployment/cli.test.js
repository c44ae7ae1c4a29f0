// The command line: help, the doctor, and how settings are read and refused.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { call, connect } from '../support/clients.js';
import { NEWEST_URL } from '../support/gramps.js';
import { temporaryDirectory } from '../support/lifetime.js';
import { startProxy } from '../support/proxy.js';
import { startRedis } from '../support/redis.js';
import { runCommand, settings, startServer } from '../support/server.js';

const sample = (t, overrides) => settings(t, NEWEST_URL, ['sample'], overrides);

test('--help names every subcommand, and needs no settings', async () => {
  const { status, output } = await runCommand({}, '--help');
  assert.equal(status, 0);
  const services = ['tree-service', 'write-service', 'auth-service'];
  for (const name of ['stdio', 'gateway', ...services, 'doctor', 'journal', 'keys']) {
    assert.ok(output.includes(name), name);
  }
});

test('--version gives the version that clients are told', async (t) => {
  const { status, output } = await runCommand({}, '--version');
  const client = await connect(t, await startServer(t, sample(t)), { sdk: '1.x' });
  assert.deepEqual([status, output], [0, `gramps-mcp ${client.getServerVersion().version}\n`]);
});

test('an unknown subcommand is refused', async (t) => {
  const { status, log } = await runCommand(sample(t), 'docter');
  assert.ok(status > 0);
  assert.match(log, /docter/);
});

describe('doctor', () => {
  async function assertDiagnosis(env, expectedStatus, ...findings) {
    const { status, output } = await runCommand(env, 'doctor');
    for (const finding of findings) assert.match(output, finding);
    assert.equal(status, expectedStatus, output);
  }
  const asRole = (t, role) => sample(t, { GRAMPS_MCP_TREE_SAMPLE_USERNAME: `sample-${role}` });

  test('finds nothing wrong with a good set-up', (t) =>
    assertDiagnosis(sample(t), 0, /^ok +Gramps Web API 3\./m, /^ok .*an Editor/m, /No problems/));

  test('names the setting behind a wrong password, and goes on to the next tree', (t) => {
    const wrong = { GRAMPS_MCP_TREE_SAMPLE_PASSWORD: 'wrong' };
    const env = settings(t, NEWEST_URL, ['sample', 'example'], wrong);
    return assertDiagnosis(env, 1, /^PROBLEM .*TREE_SAMPLE_PASSWORD/m, /^ok .*example/m);
  });

  for (const role of ['Guest', 'Member', 'Contributor']) {
    test(`warns of what a ${role} cannot do`, (t) => {
      const warning = new RegExp(`^warning .*a ${role}, .*make it an Editor`, 'm');
      return assertDiagnosis(asRole(t, role.toLowerCase()), 0, warning);
    });
  }

  test('reports a disabled account', (t) =>
    assertDiagnosis(asRole(t, 'disabled'), 1, /^PROBLEM .*disabled/m));

  test('reports a backend that is down', async (t) => {
    const proxy = await startProxy(t, NEWEST_URL);
    await proxy.down();
    await assertDiagnosis(settings(t, proxy.url), 1, /^PROBLEM .*reached.*GRAMPS_BACKEND_URL/m);
  });

  test('reports every wrong setting at once', (t) => {
    const env = sample(t, { MCP_PORT: 'http', GRAMPS_MCP_TIMEOUT: 'soon' });
    return assertDiagnosis(env, 1, /^PROBLEM MCP_PORT/m, /^PROBLEM GRAMPS_MCP_TIMEOUT/m);
  });

  test('warns of a Redis that can lose writes, as does start-up', async (t) => {
    const env = sample(t, await startRedis(t, { 'maxmemory-policy': 'allkeys-lru' }));
    const advice = [/appendonly yes/, /appendfsync always/, /maxmemory-policy noeviction/];
    await assertDiagnosis(env, 0, ...advice);
    const server = await startServer(t, env);
    for (const words of advice) assert.match(server.log, words);
  });

  test('accepts a durable Redis', async (t) => {
    const { output } = await runCommand(sample(t, await startRedis(t)), 'doctor');
    assert.match(output, /^ok +Store: Redis/m);
    assert.doesNotMatch(output, /warning|PROBLEM/);
  });
});

describe('start-up stops, naming the variable,', () => {
  async function assertStops(t, name, value, expectation, ...args) {
    const { status, log } = await runCommand(sample(t, { [name]: value }), ...args);
    assert.equal(status, 1, log);
    assert.match(log, new RegExp(`^${name}.*${expectation}`, 'm'));
  }

  for (const [name, value, expectation, ...args] of [
    ['GRAMPS_MCP_TREES', '', 'is required'],
    ['GRAMPS_MCP_TREE_SAMPLE_PASSWORD', '', 'is required'],
    ['GRAMPS_BACKEND_URL', 'my tree', 'expected an address'],
    ['MCP_PORT', '70000', 'from 0 to 65535'],
    ['GRAMPS_MCP_CONFIRMATION', 'never', 'required, when-supported'],
    ['GRAMPS_MCP_READ_TOOLS', 'some', 'core, all'],
    ['GRAMPS_MCP_TOOLSETS', 'read,right', 'read, write'],
    ['GRAMPS_MCP_LIVING', 'hidden', 'show, hide'],
    ['GRAMPS_MCP_WEB_URL', 'my tree', 'expected an address'],
    ['GRAMPS_MCP_TIMEOUT', '-1', 'expected seconds'],
    ['GRAMPS_MCP_SECRET', 'short', 'at least 32'],
    ['MCP_CLIENT_STORAGE_URL', 'in memory', 'redis://'],
    ['GRAMPS_MCP_RPC_TREE', '', 'is required', 'gateway'],
    ['GRAMPS_MCP_RPC_LISTEN', '', 'host:port', 'write-service'],
  ]) {
    test(`for ${name}=${value}`, (t) => assertStops(t, name, value, expectation, ...args));
  }

  test('for an address that others can reach', (t) =>
    assertStops(t, 'MCP_HOST', '0.0.0.0', 'GRAMPS_MCP_AUTH=off'));

  test('for a port that is in use', async (t) => {
    const { port } = new URL((await startServer(t, sample(t))).url);
    const { status, log } = await runCommand(sample(t, { MCP_PORT: port }));
    assert.equal(status, 1);
    assert.match(log, /in use.*MCP_PORT/);
  });
});

test('a misspelt setting gets a warning with the nearest name', async (t) => {
  const server = await startServer(t, sample(t, { GRAMPS_MCP_CONFIRMATON: 'when-supported' }));
  assert.match(server.log, /WARNING GRAMPS_MCP_CONFIRMATON .*GRAMPS_MCP_CONFIRMATION/);
});

test('GRAMPS_MCP_TOOLSETS=read leaves no way to write', async (t) => {
  const server = await startServer(t, sample(t, { GRAMPS_MCP_TOOLSETS: 'read' }));
  const client = await connect(t, server, { headers: { 'X-MCP-Toolsets': 'read,write' } });
  const { tools } = await client.listTools();
  assert.ok(tools.length > 1 && tools.every(({ annotations }) => annotations.readOnlyHint));
  await assert.rejects(call(client, 'apply_changes'), /Unknown tool/);
});

describe('--env-file', () => {
  function envFile(t, text) {
    const file = join(temporaryDirectory(t), '.env');
    writeFileSync(file, text);
    return file;
  }
  const linesOf = (env) => Object.entries(env).map(([name, value]) => `${name}="${value}"`);

  test('reads a file as Windows saves it, with a byte order mark and CRLF', async (t) => {
    const lines = [...linesOf(sample(t)), '', '# A comment', 'GRAMPS_MCP_TREES=Sample'];
    const file = envFile(t, `\uFEFF${lines.join('\r\n')}\r\n`);
    const client = await connect(t, await startServer(t, {}, ['--env-file', file]));
    assert.deepEqual((await call(client, 'list_trees')).result, [{ id: 'sample', name: 'Sample' }]);
    assert.ok((await call(client, 'list_objects', { object_type: 'people' })).total > 0);
  });

  test('yields to the environment, unless that is empty', async (t) => {
    const file = envFile(t, linesOf(sample(t)).join('\n'));
    const env = { GRAMPS_MCP_TREE_SAMPLE_USERNAME: 'sample-guest', GRAMPS_MCP_TREES: '' };
    assert.match((await runCommand(env, 'doctor', '--env-file', file)).output, /a Guest/);
  });

  test('a broken line is named by its number, not shown', async (t) => {
    const file = envFile(t, 'MCP_PORT=0\nGRAMPS_MCP_SECRET="hush\n');
    const { status, log } = await runCommand({}, '--env-file', file);
    assert.equal(status, 1);
    assert.match(log, /line 2/);
    assert.doesNotMatch(log, /hush/);
  });

  test('a missing file stops start-up', async (t) => {
    const file = join(temporaryDirectory(t), 'missing');
    const { status, log } = await runCommand(sample(t), '--env-file', file);
    assert.deepEqual([status, log], [1, `${file} cannot be read.\n`]);
  });
});
