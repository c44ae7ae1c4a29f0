import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { toolReference } from '../support/tool_reference.js';

test('docs/tools.md is what `./run docs` would write', async (t) => {
  const written = readFileSync(new URL('../../../docs/tools.md', import.meta.url), 'utf8');
  assert.deepEqual(written.split('\n'), (await toolReference(t)).split('\n'));
});
