// Puts the same reads to the server and to Gramps. A read is `[tool, arguments]`.
import assert from 'node:assert/strict';
import { connect } from './clients.js';
import { Gramps } from './gramps.js';
import { checked, Metrics, WATCHED } from './metrics.js';
import { settings, startServer } from './server.js';

const REFUSED = 'refused';
const PAGE_SIZE = 1000;

export const list = (object_type, more) => ['list_objects', { object_type, ...more }];
export const get = (object_type, handle, more) => ['get_object', { object_type, handle, ...more }];
export const relations = ([handle1, handle2], more) =>
  ['get_relation', 'get_relations'].map((tool) => [tool, { handle1, handle2, ...more }]);

/** Maps two items at a time, since Gramps has two workers. */
export async function inPairs(items, work) {
  const results = [];
  const queue = items.entries();
  const worker = async () => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all([worker(), worker()]);
  return results;
}

function pathOf([tool, { object_type, handle, handle1, handle2, ...query }]) {
  const [path, defaults] = {
    list_objects: [`/${object_type}/`, { page: 1, ...(query.handles && { pagesize: PAGE_SIZE }) }],
    get_object: [`/${object_type}/${encodeURIComponent(handle)}`],
    get_relation: [`/relations/${handle1}/${handle2}`],
    get_relations: [`/relations/${handle1}/${handle2}/all`],
  }[tool];
  return `${path}?${new URLSearchParams({ ...defaults, ...query })}`;
}

/** Gramps lists backlinks in the order of their last writes, which the replica cannot know. */
function sortBacklinks(answer) {
  const handleOf = (link) => link.handle ?? link;
  for (const record of answer.result ?? [answer]) {
    for (const links of [record.backlinks, record.extended?.backlinks]) {
      for (const some of Object.values(links ?? {})) {
        some.sort((a, b) => (handleOf(a) < handleOf(b) ? -1 : 1));
      }
    }
  }
  return answer;
}

/** Unlike a plain deepEqual of two pages, shows only the first record that differs. */
function assertSameAnswer(ours, theirs, read) {
  try {
    if (!ours.result || !theirs.result) return assert.deepEqual(ours, theirs);
    assert.deepEqual([ours.result.length, ours.total], [theirs.result.length, theirs.total]);
    for (const [index, item] of ours.result.entries()) assert.deepEqual(item, theirs.result[index]);
  } catch (error) {
    assert.fail(`${JSON.stringify(read)}: ${error.message}`);
  }
}

export class Comparison {
  /** The tree must not change afterwards. */
  static async start(owner, url, tree) {
    const env = settings(owner, url, [tree], { ...WATCHED, GRAMPS_MCP_MAX_STALENESS: '3600' });
    const server = await startServer(owner, env);
    await checked(server, tree);
    return Object.assign(new Comparison(), {
      gramps: await Gramps.logIn(url, tree, 'editor'),
      client: await connect(owner, server),
      metrics: await Metrics.of(server),
    });
  }

  async ours([name, args]) {
    const result = await this.client.callTool({ name, arguments: args });
    if (result.isError) return REFUSED;
    if (name.startsWith('get_relation')) delete result.structuredContent.note; // Our own addition.
    return sortBacklinks(result.structuredContent);
  }

  async theirs(read) {
    const { json, total } = await this.gramps.exchange('GET', pathOf(read)).catch((error) => {
      if (error instanceof assert.AssertionError) return { json: REFUSED };
      throw error;
    });
    return sortBacklinks(
      Array.isArray(json) ? { result: json, ...(total >= 0 && { total }) } : json,
    );
  }

  /** Asserts that the answers are Gramps', and returns how many came from which source. */
  async compare(reads) {
    const theirs = await inPairs(reads, (read) => this.theirs(read));
    const { result: ours, sources } = await this.metrics.counting(() =>
      inPairs(reads, (read) => this.ours(read)),
    );
    for (const [index, read] of reads.entries()) assertSameAnswer(ours[index], theirs[index], read);
    return sources;
  }

  /** Asserts that `source` answers them all, as Gramps does. */
  async assertSame(reads, source = 'replica') {
    assert.deepEqual(await this.compare(reads), { [source]: reads.length });
  }

  /** All records of a type as Gramps lists them. Without pages that is one pass over its table. */
  async allOfTheirs(type, query) {
    const result = await this.gramps.get(`/${type}/?${new URLSearchParams(query)}`);
    return sortBacklinks({ result }).result;
  }

  /** All records of a type as the replica lists them, page by page. */
  allOfOurs(type, query) {
    return this.metrics.from('replica', async () => {
      const records = [];
      for (let page = 1; ; page++) {
        const { result, total } = await this.ours(list(type, { ...query, page, pagesize: 500 }));
        records.push(...result);
        if (result.length > 0) continue;
        assert.equal(total, records.length);
        return records;
      }
    });
  }

  /** Asserts that we list the records `theirs`, in whatever order. */
  async assertLists(type, query, theirs) {
    const byHandle = (records) => ({
      result: records.toSorted((a, b) => (a.handle < b.handle ? -1 : 1)),
    });
    assertSameAnswer(byHandle(await this.allOfOurs(type, query)), byHandle(theirs), [type, query]);
  }

  /** Asserts that we sort by `key` as Gramps does, up and down, but for the order of ties. */
  async assertSameOrder(type, key) {
    const handles = (records) => records.map(({ handle }) => handle);
    const sorts = [key, `-${key}`].map((sort) => ({ sort: [sort], keys: ['handle'] }));
    const [up, down] = await inPairs(sorts, (sort) => this.allOfTheirs(type, sort).then(handles));
    // Gramps' sort is stable, so neighbours tie if turning the order round does not swap them.
    const placeDown = new Map(down.map((handle, place) => [handle, place]));
    const firstOfTie = new Map();
    for (const [place, handle] of up.entries()) {
      const ties = placeDown.get(up[place - 1]) < placeDown.get(handle);
      firstOfTie.set(handle, ties ? firstOfTie.get(up[place - 1]) : handle);
    }
    const ranked = (order) => ({ result: order.map((handle) => firstOfTie.get(handle)) });
    for (const [index, theirs] of [up, down].entries()) {
      const ours = handles(await this.allOfOurs(type, sorts[index]));
      assertSameAnswer(ranked(ours), ranked(theirs), [type, sorts[index]]);
    }
  }
}
