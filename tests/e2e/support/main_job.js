// What every way of installing must be able to do.
import assert from 'node:assert/strict';
import { newcomer, undo } from './changes.js';
import { applyChanges, call, confirm, connect } from './clients.js';
import { Gramps, NEWEST_URL } from './gramps.js';

/** Adds a person to the tree "sample", finds them, and undoes that. Returns the client. */
export async function doMainJob(owner, server, options) {
  const client = await connect(owner, server, { answer: confirm, ...options });
  const { set, copies } = newcomer(await Gramps.logIn(NEWEST_URL));
  const outcome = await applyChanges(client, set);
  assert.equal(client.questions.length, 1);
  assert.equal(await copies(), 1);
  const [{ handle, gramps_id }] = outcome.applied;
  const person = await call(client, 'get_object', { object_type: 'people', handle: gramps_id });
  assert.equal(person.handle, handle);
  await applyChanges(client, undo(outcome));
  assert.equal(await copies(), 0);
  return client;
}

/** The `command` and `args` that `init` has printed for Claude Desktop. */
export const printedCommand = (output) =>
  JSON.parse(output.match(/\{"mcpServers".*/)[0]).mcpServers.gramps;
