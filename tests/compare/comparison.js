// Compares answers byte for byte, prints each difference, and counts by group of requests.
import { appendFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';

const CONTEXT = 150;
/** A file to which each request is added, with this build's answer. */
const TRANSCRIPT = process.env.COMPARE_TRANSCRIPT;

/** Every answer names the server's version, in which two builds may differ. */
const VERSION = /(?<=serverInfo":\{"name":"gramps-mcp","version":")[^"]*/;

const textOf = ({ status, text }) => `${status} ${text.replace(VERSION, '')}`;

const succeeded = ({ last }) =>
  Boolean(last?.result) &&
  !last.result.isError &&
  last.result.structuredContent?.status !== 'invalid';

export const titleOf = (view, { method, params }) =>
  `${method} ${JSON.stringify(params ?? {})}, with ${view}`;

function withCursor(request, cursor) {
  const { params } = request;
  return { ...request, params: { ...params, arguments: { ...params.arguments, cursor } } };
}

export class Comparison {
  compared = 0;
  differences = 0;
  #groups = new Map();
  #start = performance.now();

  /**
   * Sends each request to both builds, ours first in `builds`. One that has `pages` is repeated
   * with its answer's cursor, up to that many pages.
   */
  async ask(group, builds, view, requests) {
    for (let request of requests) {
      for (let left = request.pages ?? 1; left > 0; left--) {
        const replies = await Promise.all(builds.map((build) => build.send(view, request)));
        this.replies(group, titleOf(view, request), ...replies);
        const cursor = replies[1].last?.result?.structuredContent?.next;
        if (!cursor) break;
        request = withCursor(request, cursor);
      }
    }
  }

  replies(group, title, ours, theirs) {
    this.texts(group, title, textOf(ours), textOf(theirs));
    if (!succeeded(theirs)) this.#countsOf(group).refusals++;
    if (TRANSCRIPT) appendFileSync(TRANSCRIPT, `${title}\n${textOf(ours)}\n`);
  }

  texts(group, title, ours, theirs) {
    this.compared++;
    this.#countsOf(group).compared++;
    if (ours === theirs) return;
    let at = 0;
    while (ours[at] === theirs[at]) at++;
    const around = (text) => text.slice(Math.max(0, at - CONTEXT), at + CONTEXT);
    this.#countsOf(group).differences++;
    this.fail(title, `this build:  ${around(ours)}\nother build: ${around(theirs)}`);
  }

  /** Compares two dumps of a tree, which counts once. */
  trees(group, title, now, before) {
    this.compared++;
    this.#countsOf(group).compared++;
    for (const key of new Set([...Object.keys(now), ...Object.keys(before)])) {
      if (isDeepStrictEqual(now[key], before[key])) continue;
      const [is, was] = [now[key], before[key]].map((record) => JSON.stringify(record));
      this.#countsOf(group).differences++;
      this.fail(`${title}: ${key}`, `now:    ${is}\nbefore: ${was}`);
    }
  }

  fail(title, details) {
    this.differences++;
    console.log(`  DIFFERENT: ${title}\n${details.replace(/^/gm, '    ')}`);
  }

  /** The counts as a table. Refusals are shown because two builds that only refuse agree too. */
  summary() {
    const row = (name, ...cells) =>
      `  ${name.padEnd(12)}${cells.map((cell) => String(cell).padStart(12)).join('')}`;
    const seconds = Math.round((performance.now() - this.#start) / 1000);
    return [
      row('', 'compared', 'refusals', 'different'),
      ...[...this.#groups].map(([group, { compared, refusals, differences }]) =>
        row(group, compared, refusals, differences),
      ),
      `  ${this.compared} comparisons, ${this.differences} differences, ${seconds} s`,
    ].join('\n');
  }

  #countsOf(group) {
    if (!this.#groups.has(group)) {
      this.#groups.set(group, { compared: 0, refusals: 0, differences: 0 });
    }
    return this.#groups.get(group);
  }
}
