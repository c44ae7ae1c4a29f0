// What the tests of the OAuth server share.
import assert from 'node:assert/strict';
import { emailOf, guarded, statusOf } from './access.js';
import { wholeFile } from './lifetime.js';
import { startServer } from './server.js';
import { startStandIn } from './stand_in.js';
import { forVisitors, Visitor } from './visitor.js';

export const EDITOR = emailOf('editor');

/** Starts a sign-in provider and a server for the whole file. `start` starts another server. */
export async function startOAuth() {
  const provider = await startStandIn(wholeFile);

  async function start(owner, overrides) {
    const env = guarded(owner, { ...forVisitors(provider), ...overrides });
    return Object.assign(await startServer(owner, env), { env });
  }

  // Without a cache, whatever ends a session shows at once.
  const server = await start(wholeFile, {
    GRAMPS_MCP_GOOGLE_TOKEN_CACHE_TTL: '0',
    GRAMPS_MCP_LOG_LEVEL: 'DEBUG',
  });
  const visit = (where = server) => new Visitor(where, provider);
  const accessWith = ({ access_token }) => statusOf(server, access_token);
  return { provider, server, start, visit, accessWith };
}

export const times = (count, action) => Promise.all(Array.from({ length: count }, action));

export function assertError({ status, json, text }, error, expectedStatus = 400) {
  assert.deepEqual([status, json?.error], [expectedStatus, error], text);
}

/** The browser must stay with us, on a page that gives the reason. */
export function assertNotice({ status, location, headers, text }, expectedStatus, reason) {
  assert.deepEqual([status, location], [expectedStatus, undefined]);
  assert.match(headers['content-type'], /^text\/html/);
  assert.match(text.split('<main>')[1], reason);
}
