// The protocol's own judges: the conformance suite, and the inspector's check of schemas.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { Child } from '../support/child.js';
import { NEWEST_URL } from '../support/gramps.js';
import { temporaryDirectory, wholeFile } from '../support/lifetime.js';
import { settings, startServer } from '../support/server.js';

const IN_BOTH_ERAS = [
  'tools-list',
  'resources-list',
  'prompts-list',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
];

// The suite's other scenarios need fixture tools, optional features or sign-in.
const SCENARIOS = {
  '2025-11-25': ['server-initialize', 'server-session-lifecycle', 'ping', ...IN_BOTH_ERAS],
  '2026-07-28': [
    'server-stateless',
    'http-header-validation',
    'caching',
    'sep-2164-resource-not-found',
    'input-required-result-unsupported-methods',
    ...IN_BOTH_ERAS,
  ],
};

const { url } = await startServer(wholeFile, settings(wholeFile, NEWEST_URL, ['example']));

/** Runs one of the packages' programs, which must succeed, and returns its output. */
async function judge(t, name, args) {
  const home = temporaryDirectory(t);
  const script = join(import.meta.dirname, '../../../node_modules/.bin', name);
  const options = { cwd: home, env: { HOME: home }, timeout: 120_000 };
  const program = new Child(process.execPath, [script, ...args], options);
  assert.equal(await program.exited, 0, program.output + program.log);
  return program.output;
}

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  describe(`conformance to ${revision}`, { concurrency: 2 }, () => {
    for (const scenario of scenarios) {
      test(`${scenario} passes`, async (t) => {
        await judge(t, 'conformance', [
          'server',
          `--url=${url}`,
          `--spec-version=${revision}`,
          `--scenario=${scenario}`,
          `--expected-failures=${join(import.meta.dirname, 'baseline.yml')}`,
        ]);
      });
    }
  });
}

for (const [which, reader] of Object.entries({ core: 'get_object', all: 'get_person' })) {
  test(`the inspector finds the schemas of ${which} read tools portable`, async (t) => {
    const env = settings(t, NEWEST_URL, ['example'], { GRAMPS_MCP_READ_TOOLS: which });
    const server = await startServer(t, env);
    const output = await judge(t, 'mcp-inspector', [
      ...['--cli', server.url, '--transport', 'http', '--protocol-era', 'modern'],
      ...['--method', 'tools/list', '--strict'],
    ]);
    assert.ok(JSON.parse(output).tools.some(({ name }) => name === reader));
  });
}
