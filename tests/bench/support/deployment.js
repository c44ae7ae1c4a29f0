// Our server, in one process or as four, as a target whose tree is in memory.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { NEWEST_URL } from '../../e2e/support/gramps.js';
import { until } from '../../e2e/support/lifetime.js';
import { Metrics, WATCHED } from '../../e2e/support/metrics.js';
import { settings, startFour, startServer } from '../../e2e/support/server.js';
import { step } from './progress.js';
import { Caller, prepareToolCall } from './timing.js';

const LOAD_PATIENCE_MS = 900_000;
const MS_PER_TICK = 10; // Linux reports CPU time in hundredths of a second.

export const MODES = {
  one: {
    name: 'one process',
    async start(owner, env) {
      const server = await startServer(owner, env);
      return { url: server.url, reader: server, processes: [server] };
    },
  },
  four: {
    name: 'four processes',
    async start(owner, env) {
      const { url, gateway, tree, write, auth } = await startFour(owner, env);
      return { url, reader: tree, processes: [gateway, tree, write, auth] };
    },
  },
};

/** Like `logged` of a child, with the patience that a large tree needs. */
export async function logged(child, pattern) {
  for (const end = Date.now() + LOAD_PATIENCE_MS; !pattern.test(child.log); await sleep(20)) {
    assert.ok(child.status === undefined && Date.now() < end, `No ${pattern} in:\n${child.log}`);
  }
  return child.log.match(pattern);
}

export class Deployment {
  #processes;
  #spare;

  /** Resolves once the tree is loaded and checked. Untimed reads are taken from `spare`. */
  static async start(owner, tree, mode, spare) {
    const env = settings(owner, NEWEST_URL, [tree], WATCHED);
    const start = performance.now();
    const { url, reader, processes } = await mode.start(owner, env);
    const server = Object.assign(new Deployment(), { name: mode.name, url, tree });
    server.#processes = processes;
    server.#spare = spare;
    server.metrics = await Metrics.of(reader);
    const [, loadSeconds] = await step(`Loading ${tree}, ${mode.name}`, () =>
      logged(reader, /is in memory: .* loaded in ([\d.]+) s/),
    );
    await server.wake();
    server.firstFastAnswerSeconds = (performance.now() - start) / 1000;
    server.loadSeconds = Number(loadSeconds);
    const [, disagreed] = await step('Waiting for the self-check', () =>
      logged(reader, / (dis)?agrees with Gramps/),
    );
    assert.ok(!disagreed, reader.log);
    server.bytesAfterLoading = server.memory().resident;
    return server;
  }

  prepare(read) {
    return prepareToolCall(this.url, read);
  }

  /** Reads until an answer comes from memory, so that the tree is in use and up to date. */
  async wake() {
    const caller = new Caller(this);
    const read = this.#spare.pop();
    const fast = async () => (await this.metrics.counting(() => caller.ask(read))).sources.replica;
    await until('an answer from memory', fast).finally(() => caller.close());
  }

  /** In bytes. */
  memory() {
    const bytes = (pattern) => 1024 * this.#sum('status', (text) => Number(text.match(pattern)[1]));
    return { resident: bytes(/VmRSS:\s*(\d+)/), peak: bytes(/VmHWM:\s*(\d+)/) };
  }

  cpuMs() {
    return this.#sum('stat', (text) => {
      const [user, system] = text.split(') ').at(-1).split(' ').slice(11);
      return MS_PER_TICK * (Number(user) + Number(system));
    });
  }

  async stop() {
    for (const child of this.#processes) await child.stop();
  }

  #sum(file, read) {
    const of = (child) => read(readFileSync(`/proc/${child.process.pid}/${file}`, 'utf8'));
    return this.#processes.reduce((sum, child) => sum + of(child), 0);
  }
}
