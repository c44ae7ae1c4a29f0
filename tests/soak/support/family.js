// The readers and writers of one tree, and the audit of what they were told.
import { setTimeout as sleep } from 'node:timers/promises';
import { bearer } from '../../e2e/support/access.js';
import { create, update } from '../../e2e/support/changes.js';
import { confirm } from '../../e2e/support/clients.js';
import { callByHand } from '../../e2e/support/fleet.js';
import { personNamed, unique } from '../../e2e/support/gramps.js';
import { PATIENCE_MS } from '../../e2e/support/lifetime.js';
import { FAULTS } from './tally.js';

const WRITERS = 2;
const READ_PAUSE_MS = 20;
const RETRY_PAUSE_MS = 200;
const FINAL = ['applied', 'rolled_back', 'not_applied'];

// The replica can answer the first, and only Gramps or the cache the second.
const WAYS_TO_READ = [{}, { locale: 'de' }];

/** Three changes in two requests to Gramps. Nothing has a fixed handle, so a repeat would show. */
const markedSet = (mark, anchor) => [
  create('notes', { text: mark }, 'note'),
  create('people', personNamed('Ada', mark)),
  update('people', anchor, { add: { note_list: ['@note'] } }),
];

export class Family {
  #options;
  #tally;
  #anchors = [];
  #sets = [];
  #busy = true;

  /** Each tree gets a note with the handle `signpost`, which says the tree's `id`. */
  constructor({ tally, ...options }) {
    this.#options = options;
    this.#tally = tally;
  }

  async arrange() {
    const { id, signpost, logIn } = this.#options;
    const gramps = await logIn();
    await gramps.create('notes', { handle: signpost, text: { string: id } });
    while (this.#anchors.length < WRITERS) {
      this.#anchors.push(await gramps.create('people', personNamed('Tom', id)));
    }
    return this;
  }

  work() {
    return Promise.all([
      ...WAYS_TO_READ.map((way) => this.#keepReading(way)),
      ...this.#anchors.map((anchor) => this.#keepWriting(anchor)),
    ]);
  }

  stop() {
    this.#busy = false;
  }

  /** Holds each set's status against what Gramps has of it. */
  async audit() {
    const gramps = await this.#options.logIn();
    const notes = await gramps.get('/notes/?keys=handle,text');
    const people = await gramps.get('/people/?keys=primary_name,note_list');
    const links = people.flatMap(({ note_list }) => note_list);
    for (const { mark, status } of this.#sets) {
      const marked = notes.filter(({ text }) => text.string === mark).map(({ handle }) => handle);
      const copies = [
        marked.length,
        people.filter((person) => person.primary_name.surname_list[0]?.surname === mark).length,
        links.filter((handle) => marked.includes(handle)).length,
      ];
      const fault = judge(status, copies);
      if (fault) this.#tally.fault(fault, `${mark} is ${status}, with ${copies} of its changes`);
    }
  }

  async #call(name, args, params) {
    const { id, key, balancer } = this.#options;
    const options = { ...bearer(key), params, signal: AbortSignal.timeout(PATIENCE_MS) };
    const result = await callByHand(balancer, name, { tree: id, ...args }, options);
    if (result.isError) throw new Error(result.content[0].text);
    return result;
  }

  /** Returns the record, or nothing if the read failed. */
  async #read(args) {
    const start = performance.now();
    try {
      const { structuredContent } = await this.#call('get_object', args);
      this.#tally.count('Reads answered');
      return structuredContent;
    } catch (error) {
      this.#tally.failedRead(start, error);
    }
  }

  async #keepReading(way) {
    const { id, signpost } = this.#options;
    for (; this.#busy; await sleep(READ_PAUSE_MS)) {
      const note = await this.#read({ object_type: 'notes', handle: signpost, ...way });
      if (note && note.text.string !== id) this.#tally.fault(FAULTS.wrongTree, note.text.string);
    }
  }

  async #keepWriting(anchor) {
    while (this.#busy) {
      const mark = unique('Soak');
      const set = { operations: markedSet(mark, anchor) };
      const { requestState } = await this.#call('apply_changes', set).catch(() => ({}));
      if (!requestState) {
        this.#tally.count('Proposals refused or unanswered');
        await sleep(RETRY_PAUSE_MS);
        continue;
      }
      const { status, applied, message } = await this.#confirm(set, requestState);
      this.#sets.push({ mark, status });
      this.#tally.count(`Sets ${status} in ${this.#options.id}`);
      if (status !== 'applied') {
        console.log(`    A set ended ${status}: ${message}`);
        continue;
      }
      const note = applied.find(({ type }) => type === 'notes').handle;
      const person = await this.#read({ object_type: 'people', handle: anchor });
      if (person && !person.note_list.includes(note)) this.#tally.fault(FAULTS.stale, mark);
    }
  }

  /** Sends the same confirmation until it gets a final status. */
  async #confirm(set, requestState) {
    const params = { requestState, inputResponses: { confirm: confirm() } };
    let last;
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(RETRY_PAUSE_MS)) {
      last = await this.#call('apply_changes', set, params).catch(String);
      if (FINAL.includes(last.structuredContent?.status)) return last.structuredContent;
      this.#tally.count('Confirmations sent again');
    }
    return { status: 'open', message: JSON.stringify(last) };
  }
}

/** The fault, if any, of a set of whose changes the tree holds so many `copies`. */
function judge(status, copies) {
  if (copies.some((count) => count > 1)) return FAULTS.doubled;
  if (new Set(copies).size > 1) return FAULTS.half;
  if (!FINAL.includes(status)) return FAULTS.open;
  if (status === 'applied') return copies[0] === 0 && FAULTS.lost;
  return copies[0] === 1 && FAULTS.denied;
}
