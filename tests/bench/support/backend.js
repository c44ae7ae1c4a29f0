// One tree of the benchmark's Gramps, as a target.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Gramps, NEWEST_URL } from '../../e2e/support/gramps.js';
import { encode } from './connection.js';
import { Caller } from './timing.js';

const CACHE = join(process.env.BENCH_GRAMPS_DIRECTORY, 'request_cache');

export class Backend {
  name = 'Gramps';
  url = NEWEST_URL;
  #headers;

  constructor(token) {
    this.api = new Gramps(this.url, token);
    this.#headers = { Authorization: `Bearer ${token}` };
  }

  static async logIn(tree) {
    const account = { username: `${tree}-editor`, password: 'password' };
    return new Backend(
      (await new Gramps(NEWEST_URL).send('POST', '/token/', account)).access_token,
    );
  }

  prepare({ path, query, marks }) {
    const url = `${this.url}/api${path}`;
    return { bytes: encode(query ? 'POST' : 'GET', url, this.#headers, query), marks };
  }

  /**
   * Makes Gramps forget the GETs that it has answered. Beyond 1,000 of them it would also prune its
   * cache at each new one, and so seem slower than it is.
   */
  emptyCache() {
    for (const file of readdirSync(CACHE)) rmSync(join(CACHE, file), { force: true });
  }

  /** Yields the query pages of a type, each with its `items` and the `ms` that Gramps took. */
  async *pages(type, select) {
    const caller = new Caller(this);
    const query = { select, order_by: [{ column: 'handle' }], limit: 1000 };
    for (;;) {
      const { body, ms } = await caller.ask({ path: `/${type}/query/`, query, marks: ['items'] });
      const { items, next_after } = JSON.parse(body);
      yield { items, ms };
      if (!next_after) return caller.close();
      query.where = [{ column: 'handle', op: 'gt', value: items.at(-1).handle }];
    }
  }

  async records(type, select) {
    return (await Array.fromAsync(this.pages(type, select))).flatMap(({ items }) => items);
  }
}
