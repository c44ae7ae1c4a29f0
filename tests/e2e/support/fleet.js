// Many trees from a file, and several processes of each service.
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from './lifetime.js';
import { launch, settings, startServer } from './server.js';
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

/** Starts a service, at its `address`. */
export async function startService(owner, env, name, address = '127.0.0.1:0') {
  const service = launch(owner, { ...env, GRAMPS_MCP_RPC_LISTEN: address }, [name]);
  [, service.address] = await service.logged(/Serving gRPC at (\S+)\n/);
  return service;
}

/** Starts as many of each service as `counts` says, or one, and returns them by name. */
export async function startServices(owner, env, counts = {}) {
  const start = (name) =>
    Promise.all(Array.from({ length: counts[name] ?? 1 }, () => startService(owner, env, name)));
  return Object.fromEntries(
    await Promise.all(SERVICES.map(async (name) => [name, await start(name)])),
  );
}

export function startGateway(owner, services, overrides = {}) {
  const target = (name) => `ipv4:${services[name].map(({ address }) => address).join(',')}`;
  const env = {
    MCP_PORT: '0',
    GRAMPS_MCP_RPC_TREE: target('tree-service'),
    GRAMPS_MCP_RPC_WRITE: target('write-service'),
    GRAMPS_MCP_RPC_AUTH: target('auth-service'),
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
