// Starts gramps-mcp. Each process is stopped with its owner, and must then end cleanly.
import assert from 'node:assert/strict';
import { Child } from './child.js';
import { defer, temporaryDirectory } from './lifetime.js';

export const BINARY = process.env.GRAMPS_MCP_BINARY;

export const WITH_REPLICA = { GRAMPS_MCP_REPLICA: 'on' };

// What sanitizers and qemu need.
const INHERITED = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => /SAN_OPTIONS$|^QEMU_/.test(name)),
);

/**
 * A whole environment for one deployment, with a data directory of its own. It reaches the Gramps
 * trees named in `trees`, as their editors, and calls them by the same names. It has no replica
 * unless `overrides` include `WITH_REPLICA`, since loading one costs Gramps seconds.
 */
export function settings(owner, backendUrl, trees = ['sample'], overrides = {}) {
  const accounts = trees.flatMap((tree) => {
    const prefix = `GRAMPS_MCP_TREE_${tree.toUpperCase().replace('-', '_')}`;
    return [
      [`${prefix}_USERNAME`, `${tree}-editor`],
      [`${prefix}_PASSWORD`, 'password'],
    ];
  });
  return {
    ...INHERITED,
    MCP_PORT: '0',
    GRAMPS_BACKEND_URL: backendUrl,
    GRAMPS_MCP_DATA_DIR: temporaryDirectory(owner),
    GRAMPS_MCP_TREES: trees.join(','),
    GRAMPS_MCP_REPLICA: 'off',
    ...Object.fromEntries(accounts),
    ...overrides,
  };
}

export function assertNoSanitizerReport(log) {
  assert.ok(!/Sanitizer|runtime error:/.test(log), log);
}

class Server extends Child {
  #killed = false;

  async kill() {
    this.#killed = true;
    this.signal('SIGKILL');
    await this.exited;
  }

  async stop() {
    const status = await super.stop();
    assertNoSanitizerReport(this.log);
    if (!this.#killed) assert.equal(status, 0, `Ended with ${status}:\n${this.log}`);
    return status;
  }
}

/** Starts `gramps-mcp ...args` without waiting for it. */
export function launch(owner, env, args = [], binary = BINARY) {
  const server = new Server(binary, args, { env: { ...INHERITED, ...env } });
  defer(owner, () => server.stop());
  return server;
}

/** Starts a process that serves MCP over HTTP, at its `url`. */
export async function startServer(owner, env, args = [], binary = BINARY) {
  const server = launch(owner, env, args, binary);
  [, server.url] = await server.logged(/Serving MCP at (\S+)\n/);
  return server;
}

/** Starts a service, at its `address`. */
export async function startService(owner, env, name, address = '127.0.0.1:0') {
  const service = launch(owner, { ...env, GRAMPS_MCP_RPC_LISTEN: address }, [name]);
  [, service.address] = await service.logged(/Serving gRPC at (\S+)\n/);
  return service;
}

/** Starts the three services and a gateway at `url`. `addGateway` starts another. */
export async function startFour(owner, env, forGateways = {}) {
  const [tree, auth] = await Promise.all(
    ['tree-service', 'auth-service'].map((name) => startService(owner, env, name)),
  );
  const write = await startService(
    owner,
    { ...env, GRAMPS_MCP_RPC_TREE: tree.address },
    'write-service',
  );
  // A gateway must get by without accounts and without the data directory.
  const gatewayEnv = {
    MCP_PORT: '0',
    GRAMPS_MCP_RPC_TREE: tree.address,
    GRAMPS_MCP_RPC_WRITE: write.address,
    GRAMPS_MCP_RPC_AUTH: auth.address,
    ...forGateways,
  };
  const addGateway = () => startServer(owner, gatewayEnv, ['gateway']);
  const gateway = await addGateway();
  return { url: gateway.url, gateway, tree, write, auth, addGateway };
}

/** Runs `gramps-mcp ...args` to its end. The result has `status`, `output` and `log`. */
export async function runCommand(env, ...args) {
  const command = new Child(BINARY, args, { env, timeout: 60_000 });
  await command.exited;
  assertNoSanitizerReport(command.log);
  return command;
}
