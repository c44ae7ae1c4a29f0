// Many trees from a file, and several processes of each service.
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from './lifetime.js';
import { settings, startServer, startService } from './server.js';
import { sendModern } from './wire.js';

export const SERVICES = ['tree-service', 'write-service', 'auth-service'];

/** An entry of the trees file, for the Gramps tree `tree` at `url`. */
export const entry = (id, url, tree = 'sample', role = 'editor') => ({
  id,
  url,
  username: `${tree}-${role}`,
  password: 'password',
});

export const manyEntries = (count, url, tree) =>
  Array.from({ length: count }, (_, index) => entry(`family-${index}`, url, tree));

/** A trees file, and in `env` the whole environment of a deployment that serves it. */
export class TreesFile {
  #directory;

  constructor(owner, trees, overrides = {}) {
    this.#directory = temporaryDirectory(owner);
    this.write(trees);
    this.env = settings(owner, '', [], {
      GRAMPS_MCP_TREES_FILE: join(this.#directory, 'trees.json'),
      GRAMPS_MCP_METRICS_LISTEN: '127.0.0.1:0',
      ...overrides,
    });
  }

  write(trees) {
    this.save('trees.json', JSON.stringify({ trees }));
  }

  /** Replaces this file, or one beside it, in one step. */
  save(name, text) {
    const path = join(this.#directory, name);
    writeFileSync(`${path}.new`, text);
    renameSync(`${path}.new`, path);
  }
}

/** The gRPC target that stands for all of `processes`. */
export const targetOf = (processes) => `ipv4:${processes.map(({ address }) => address).join(',')}`;

/** Starts as many of each service as `counts` says, or one, and returns them by name. */
export async function startServices(owner, env, counts = {}) {
  const start = (name, more) =>
    Promise.all(
      Array.from({ length: counts[name] ?? 1 }, () =>
        startService(owner, { ...env, ...more }, name),
      ),
    );
  const [readers, auth] = await Promise.all([start('tree-service'), start('auth-service')]);
  const writers = await start('write-service', { GRAMPS_MCP_RPC_TREE: targetOf(readers) });
  return { 'tree-service': readers, 'write-service': writers, 'auth-service': auth };
}

export function startGateway(owner, services, overrides = {}) {
  const env = {
    MCP_PORT: '0',
    GRAMPS_MCP_RPC_TREE: targetOf(services['tree-service']),
    GRAMPS_MCP_RPC_WRITE: targetOf(services['write-service']),
    GRAMPS_MCP_RPC_AUTH: targetOf(services['auth-service']),
    ...overrides,
  };
  return startServer(owner, env, ['gateway']);
}

/** The present samples of one metric, each with its labels and its `value`. */
export async function samples(server, name) {
  const [, url] = await server.logged(/Serving metrics at ([^\s"]+)/);
  const text = await (await fetch(url)).text();
  const lines = text.matchAll(new RegExp(`^gramps_mcp_${name}(?:\\{(.*)\\})? (\\S+)$`, 'gm'));
  return [...lines].map(([, labels = '', value]) => ({
    ...Object.fromEntries([...labels.matchAll(/(\w+)="(.*?)"/g)].map((label) => label.slice(1))),
    value: Number(value),
  }));
}

export const total = async (server, name) =>
  (await samples(server, name)).reduce((sum, { value }) => sum + value, 0);

/** Calls a tool over a connection of its own, and returns its result. Anything else throws. */
export async function callByHand({ url }, name, args, { params, ...options } = {}) {
  const reply = await sendModern(url, 'tools/call', { name, arguments: args, ...params }, options);
  const result = reply.status === 200 && reply.last?.result;
  if (!result) throw new Error(`${name} gave ${reply.status}: ${reply.text}`);
  return result;
}
