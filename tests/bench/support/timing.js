// Sends reads to a target and times them. A target has a `url`, and its `prepare(read)` gives the
// request's `bytes` and the `marks`: texts that a real result holds and an error does not.
import { MODERN, modernRequest } from '../../e2e/support/wire.js';
import { Connection, encode } from './connection.js';
import { step } from './progress.js';

// A series ends early after this long, as when many relationships have to go to Gramps.
const SERIES_MS = 25_000;

export function prepareToolCall(url, { name, args, marks }) {
  const headers = {
    Accept: 'application/json, text/event-stream',
    'MCP-Protocol-Version': MODERN,
    'Mcp-Method': 'tools/call',
    'Mcp-Name': name,
  };
  const message = modernRequest('tools/call', { name, arguments: args });
  return { bytes: encode('POST', url, headers, message), marks: [...marks, '"isError":false'] };
}

/** One connection to a target, which throws at any answer that is not a real result. */
export class Caller {
  #target;
  #connection;

  constructor(target) {
    this.#target = target;
    this.#connection = new Connection(target.url);
  }

  async send({ bytes, marks }) {
    const reply = await this.#connection.exchange(bytes);
    this.#target.lastUsed = performance.now();
    // Searching from the end is quicker, since that is where `isError` is.
    if (reply.status !== 200 || marks.some((mark) => reply.body.lastIndexOf(mark) < 0)) {
      throw new Error(`${bytes}\ngave ${reply.status}: ${reply.body.subarray(0, 1000)}`);
    }
    return reply;
  }

  ask(read) {
    return this.send(this.#target.prepare(read));
  }

  async time(read) {
    return (await this.ask(read)).ms;
  }

  /** Calls a tool of ours, and returns its structured result. */
  async call(name, args) {
    const { body } = await this.ask({ name, args, marks: [] });
    return JSON.parse(body).result.structuredContent;
  }

  close() {
    this.#connection.close();
  }
}

/** Shares `reads` among `connections`. Returns their `times` in ms, and the `rate` a second. */
export function timeTogether(title, target, reads, connections) {
  const requests = reads.map((read) => target.prepare(read));
  const times = [];
  const run = async () => {
    const queue = requests.values();
    const start = performance.now();
    const work = async () => {
      const caller = new Caller(target);
      try {
        for (const request of queue) {
          times.push((await caller.send(request)).ms);
          if (performance.now() - start > SERIES_MS) break;
        }
      } finally {
        caller.close();
      }
    };
    await Promise.all(Array.from({ length: connections }, work));
    return { times, rate: (1000 * times.length) / (performance.now() - start) };
  };
  return step(title, run, () => `${times.length} of ${reads.length}`);
}

/** The time in ms of each read, sent one after another. */
export const timeEach = async (title, target, reads) =>
  (await timeTogether(title, target, reads, 1)).times;
