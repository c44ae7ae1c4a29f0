// Runs `./run demo` and `./run export` as a user would, from a folder of their own.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Child } from './child.js';
import { defer } from './lifetime.js';

const RUN = join(import.meta.dirname, '../../../run');

/** `place` has the `folder` to call from, and the `env` to add. */
export function launchRun(owner, place, ...args) {
  const env = { ...process.env, MCP_PORT: '0', ...place.env };
  const command = new Child(RUN, args, { cwd: place.folder, env });
  defer(owner, () => command.stop());
  return command;
}

/** Returns the running demo, with its `url` and the `desktop` entry that it printed. */
export async function startDemo(owner, place, ...args) {
  const demo = launchRun(owner, place, 'demo', ...args);
  await demo.until('the demo serves', () => demo.output.includes('Serving MCP at'));
  [, demo.url] = demo.output.match(/--transport http gramps (\S+)/);
  demo.desktop = JSON.parse(demo.output.match(/{"mcpServers".*/)[0]).mcpServers.gramps;
  return demo;
}

export async function assertSucceeds(owner, place, ...args) {
  const command = launchRun(owner, place, ...args);
  assert.equal(await command.exited, 0, command.log);
}

export async function assertRefused(owner, place, args, cause) {
  const command = launchRun(owner, place, ...args);
  assert.equal(await command.exited, 1, command.log);
  assert.match(command.log.trimEnd().split('\n').at(-1), cause);
  assert.doesNotMatch(command.log, /Traceback/);
}
