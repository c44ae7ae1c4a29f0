// What a server's metrics say of its replicas, and of where its answers came from.
import assert from 'node:assert/strict';
import { WITH_REPLICA } from './server.js';

const SOURCES = ['replica', 'cache', 'gramps'];

export const WATCHED = { ...WITH_REPLICA, GRAMPS_MCP_METRICS_LISTEN: '127.0.0.1:0' };

export class Metrics {
  #url;

  /** `server` is the process that reads trees, started with `WATCHED`. */
  static async of(server) {
    const metrics = new Metrics();
    [, metrics.#url] = await server.logged(/Serving metrics at (\S+)\n/);
    return metrics;
  }

  /** Returns a function that sums the present values of a metric with a certain label value. */
  async #scrape() {
    const lines = (await (await fetch(this.#url)).text()).split('\n');
    return (name, label) =>
      lines
        .filter((line) => line.startsWith(`gramps_mcp_${name}{`) && line.includes(`"${label}"`))
        .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
  }

  async isReady(tree) {
    return (await this.#scrape())('replica_ready', tree) === 1;
  }

  async bytes(tree) {
    return (await this.#scrape())('replica_bytes', tree);
  }

  /** All the time that applying edits in memory has taken so far. */
  async updateMs() {
    const value = await this.#scrape();
    const seconds = (part) => value('replica_update_seconds_sum', part);
    return 1000 * (seconds('records') + seconds('views'));
  }

  /** Returns the `result` of `work`, and how many reads each of the `sources` that had any had. */
  async counting(work) {
    const before = await this.#scrape();
    const result = await work();
    const after = await this.#scrape();
    const counts = SOURCES.map((source) => [
      source,
      after('reads_total', source) - before('reads_total', source),
    ]);
    return { result, sources: Object.fromEntries(counts.filter(([, count]) => count > 0)) };
  }

  /** Returns the result of `work`, all of whose reads `source` must answer. */
  async from(source, work) {
    const { result, sources } = await this.counting(work);
    assert.deepEqual(Object.keys(sources), [source], `Answered by ${JSON.stringify(sources)}`);
    return result;
  }
}

/** Waits until a tree is in memory and has passed the self-check. */
export async function checked(server, tree) {
  const verdict = new RegExp(`Tree "${tree}" (agrees with|.*disagrees with|is served by).*`);
  const [line] = await server.logged(verdict);
  assert.match(line, /" agrees/);
}
