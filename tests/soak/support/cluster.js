// Two of each part and one Redis, each of which comes back at its old address when it is ended.
import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES, startGateway, startServices, targetOf } from '../../e2e/support/fleet.js';
import { launchRedis } from '../../e2e/support/redis.js';
import { startService } from '../../e2e/support/server.js';

const DOWN_MS = 500;

// Longer than the balancer takes to turn away.
const DRAINING = { GRAMPS_MCP_STOP_DELAY: '1.5' };

class Pod {
  #child;
  #start;

  constructor(name, child, start) {
    this.name = name;
    this.#child = child;
    this.#start = start;
  }

  async restart() {
    await this.#child.stop();
    await this.#comeBack();
  }

  async kill() {
    if (this.#child.kill) await this.#child.kill();
    else this.#child.signal('SIGKILL');
    await this.#child.exited;
    await this.#comeBack();
  }

  async #comeBack() {
    await sleep(DOWN_MS);
    this.#child = await this.#start();
  }
}

/** Returns the `pods`, the URLs of the `gateways`, and the `env` that reaches the store. */
export async function startCluster(owner, settings) {
  const store = await launchRedis(owner);
  const env = { ...settings, ...store.env, ...DRAINING };
  const services = await startServices(owner, env, Object.fromEntries(SERVICES.map((n) => [n, 2])));
  const { GRAMPS_MCP_AUTH, GRAMPS_MCP_TIMEOUT } = env;
  const addGateway = (MCP_PORT) =>
    startGateway(owner, services, { GRAMPS_MCP_AUTH, GRAMPS_MCP_TIMEOUT, MCP_PORT, ...DRAINING });
  const gateways = await Promise.all(['0', '0'].map(addGateway));
  const forWriters = { ...env, GRAMPS_MCP_RPC_TREE: targetOf(services['tree-service']) };
  const envOf = (name) => (name === 'write-service' ? forWriters : env);
  const pods = [
    ...gateways.map((old) => new Pod('gateway', old, () => addGateway(new URL(old.url).port))),
    ...SERVICES.flatMap((name) =>
      services[name].map(
        (old) => new Pod(name, old, () => startService(owner, envOf(name), name, old.address)),
      ),
    ),
    new Pod('Redis', store.redis, store.again),
  ];
  return { env, pods, gateways: gateways.map(({ url }) => url) };
}
