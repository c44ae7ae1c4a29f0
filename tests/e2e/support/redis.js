import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { Child } from './child.js';
import { defer, succeeds, temporaryDirectory } from './lifetime.js';

const DURABLE = { appendonly: 'yes', appendfsync: 'always' };

// To Redis, port 0 means no TCP at all. These ports lie below those that the kernel hands out, so
// that no connection takes one before its server listens.
export async function freePort() {
  for (;;) {
    const port = randomInt(20_000, 32_000);
    const listener = createServer().listen(port, '127.0.0.1');
    const isFree = await succeeds(once(listener, 'listening'));
    await once(listener.close(), 'close');
    if (isFree) return port;
  }
}

/** Starts a real Redis as `redis`. `again` starts it anew, with the same port and data. */
export async function launchRedis(owner, config = DURABLE) {
  const port = await freePort();
  const options = { bind: '127.0.0.1', port, dir: temporaryDirectory(owner), ...config };
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, `${value}`]);
  const again = async () => {
    const redis = new Child('redis-server', args);
    defer(owner, () => redis.stop());
    await redis.until('Redis is ready', () => redis.output.includes('Ready to accept connections'));
    return redis;
  };
  const credentials = config.requirepass ? `:${config.requirepass}@` : '';
  const env = {
    MCP_CLIENT_STORAGE_URL: `redis://${credentials}127.0.0.1:${port}`,
    GRAMPS_MCP_SECRET: 'the-secret-that-all-replicas-share',
  };
  return { env, redis: await again(), again };
}

/** Starts a real Redis, and returns the settings that make replicas share it. */
export const startRedis = async (owner, config) => (await launchRedis(owner, config)).env;

/** Sends one command to the Redis that `env` names, and returns the raw reply. */
export function askRedis(env, command) {
  const { hostname, port } = new URL(env.MCP_CLIENT_STORAGE_URL);
  const socket = connect(port, hostname);
  socket.write(`${command}\r\nQUIT\r\n`);
  return text(socket);
}
