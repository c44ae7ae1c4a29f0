import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { toolReference } from '../support/tool_reference.js';
import { savedSnapshots, takeSnapshots } from '../support/tool_snapshots.js';

test('docs/tools.md is what `./run docs` would write', async (t) => {
  const written = readFileSync(new URL('../../../docs/tools.md', import.meta.url), 'utf8');
  assert.deepEqual(written.split('\n'), (await toolReference(t)).split('\n'));
});

test('each tool is listed as its snapshot says. `./run docs` rewrites them', async (t) => {
  assert.deepEqual(await takeSnapshots(t), savedSnapshots());
});
