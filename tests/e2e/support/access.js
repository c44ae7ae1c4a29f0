// Servers that check who is calling, their keys, and Gramps users who come and go.
import assert from 'node:assert/strict';
import { Gramps, NEWEST_URL, unique } from './gramps.js';
import { defer } from './lifetime.js';
import { runCommand, settings } from './server.js';
import { sendModern } from './wire.js';

export const ADMIN = 'admin@example.org';
export const ROLES = { disabled: -1, guest: 0, member: 1, contributor: 2, editor: 3, owner: 4 };

export const emailOf = (role, tree = 'sample') => `${role}@${tree}.example.org`;
export const bearer = (credential) => ({ headers: { Authorization: `Bearer ${credential}` } });

/** Settings that ask for keys. The accounts are owners, since only those can list users. */
export function guarded(owner, overrides = {}, trees = ['sample'], backendUrl = NEWEST_URL) {
  const accounts = trees.map((tree) => [
    `GRAMPS_MCP_TREE_${tree.toUpperCase()}_USERNAME`,
    `${tree}-owner`,
  ]);
  return settings(owner, backendUrl, trees, {
    ...Object.fromEntries(accounts),
    GRAMPS_MCP_AUTH: 'keys',
    GRAMPS_MCP_ADMIN_EMAILS: ADMIN,
    ...overrides,
  });
}

export async function createKey(env, email, ...options) {
  const made = await runCommand(env, 'keys', 'create', '--owner', email, ...options);
  assert.equal(made.status, 0, made.log);
  return made.output.trim();
}

/** Calls list_trees with a key or a token, and returns the HTTP reply. */
export function knock({ url }, credential, headers) {
  const all = { ...(credential && bearer(credential).headers), ...headers };
  return sendModern(url, 'tools/call', { name: 'list_trees' }, { headers: all });
}

export const statusOf = async (...request) => (await knock(...request)).status;

/** The ids of the trees that a credential, which must be good, reaches. */
export async function treesOf(...request) {
  const { status, text, last } = await knock(...request);
  assert.equal(status, 200, text);
  return last.result.structuredContent.result.map(({ id }) => id);
}

const logins = new Map();

/** Adds a user to a tree for as long as `owner` lasts. */
export async function addUser(owner, role, options = {}) {
  const { tree = 'sample', email = emailOf(unique(), tree), url = NEWEST_URL } = options;
  if (!logins.has(url + tree)) logins.set(url + tree, Gramps.logIn(url, tree));
  const gramps = await logins.get(url + tree);
  const path = `/users/${unique()}/`;
  await gramps.send('POST', path, { email, full_name: 'Ada', password: 'x', role: ROLES[role] });
  let removal;
  const remove = () => {
    removal ??= gramps.send('DELETE', path);
    return removal;
  };
  defer(owner, remove);
  return { email, remove, become: (next) => gramps.send('PUT', path, { role: ROLES[next] }) };
}
