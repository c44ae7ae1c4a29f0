// All that calls of get_lineage have told about one person's ancestors, or descendants.

// After so many pages the reader is asked, since a large tree has tens of thousands of rows.
const PAGES_AT_ONCE = 5;

/**
 * One call, which may take several pages.
 * @typedef {object} Walk
 * @property {string} person
 * @property {number} generations
 * @property {string | null} cursor
 * @property {Map<string, Member>} members By the walk's own numbers.
 */

/**
 * @typedef {object} Member
 * @property {Row} row
 * @property {number[] | null} ordinals Of all their parents or children, once that is known.
 * @property {Map<number, {member: Member, link?: string}>} kin Those that are loaded.
 */

class Lineage {
  #host;
  /** @type {Map<string, Member>} By id. */
  #members = new Map();
  /** @type {Member} */
  #start;
  /** @type {Walk} The last one from the first person. */
  #mainWalk;

  /**
   * @param {Host} host
   * @param {LineagePage} page A first page.
   */
  constructor(host, page) {
    const start = /** @type {Row} */ (page.rows[0]);
    const { generations } = page;
    this.#host = host;
    this.tree = page.tree;
    this.direction = page.direction;
    this.generations = generations;
    this.#start = this.#memberOf(start);
    this.#mainWalk = { person: start.id, generations, cursor: null, members: new Map() };
    this.#add(this.#mainWalk, page);
  }

  /**
   * @param {Host} host
   * @param {{tree?: string, person: string, direction: Direction, generations: number}} call
   */
  static async fetch(host, call) {
    return new Lineage(
      host,
      lineagePageOf(await host.callTool('get_lineage', { ...call, families: true })),
    );
  }

  get person() {
    return this.#start.row;
  }

  get hasMorePages() {
    return this.#mainWalk.cursor !== null;
  }

  loadMorePages() {
    return this.#load(this.#mainWalk);
  }

  /** @param {number} generations Counted from the first person. */
  async loadGenerations(generations) {
    const walk = await this.loadFrom(this.person, generations);
    if (generations < this.generations) return;
    this.#mainWalk = walk;
    this.generations = generations;
  }

  /**
   * @param {Person} person
   * @param {number} generations
   */
  async loadFrom({ id }, generations) {
    const walk = { person: id, generations, cursor: null, members: new Map() };
    await this.#load(walk);
    return walk;
  }

  /**
   * Numbers everybody, nearer generations first. A person's line goes on under their lowest number,
   * in whatever order it was loaded.
   * @param {number} repeatedGenerations Up to here a line also goes on under the other numbers.
   * @returns {[Entry, ...Entry[]]}
   */
  entries(repeatedGenerations = 0) {
    const { follow } = NUMBERINGS[this.direction];
    const start = newEntry(this.#start, '1', 0, null);
    const firsts = new Map([[this.#start, start]]);
    /** @type {[Entry, Member][]} */
    const queue = [[start, this.#start]];
    for (const [from, { ordinals, kin }] of queue) {
      if (from.first && (from.loops || from.generation >= repeatedGenerations)) continue;
      for (const ordinal of ordinals ?? []) {
        const { member, link } = kin.get(ordinal) ?? {};
        if (!member) continue;
        const entry = newEntry(member, follow(from.number, ordinal), ordinal, from, link);
        entry.first = firsts.get(member) ?? null;
        if (entry.first) entry.first.repeats.push(entry);
        else firsts.set(member, entry);
        entry.loops = lineTo(from).some(({ person }) => person === entry.person);
        from.kin.push(entry);
        queue.push([entry, member]);
      }
    }
    return [start, ...queue.slice(1).map(([entry]) => entry)];
  }

  /** @param {Walk} walk */
  async #load(walk) {
    const { tree, direction } = this;
    const { person, generations } = walk;
    const call = { tree, direction, person, generations, families: true };
    for (let pages = 0; pages === 0 || (walk.cursor && pages < PAGES_AT_ONCE); ++pages) {
      const args = walk.cursor ? { ...call, cursor: walk.cursor } : call;
      this.#add(walk, lineagePageOf(await this.#host.callTool('get_lineage', args)));
    }
  }

  /**
   * @param {Walk} walk
   * @param {LineagePage} page
   */
  #add(walk, { rows, next }) {
    const { before, ordinal, ordinalsAfter } = NUMBERINGS[this.direction];
    for (const row of rows) {
      const member = this.#memberOf(row);
      walk.members.set(row.number, member);
      walk.members
        .get(before(row.number))
        ?.kin.set(ordinal(row.number), { member, link: row.link });
      if (row.same_as || row.end === 'limit') continue;
      member.row = row;
      member.ordinals = ordinalsAfter(row);
    }
    walk.cursor = next;
  }

  /** @param {Row} row */
  #memberOf(row) {
    const member = this.#members.get(row.id) ?? { row, ordinals: null, kin: new Map() };
    this.#members.set(row.id, member);
    return member;
  }
}

/** @type {(of: Member, number: string, ordinal: number, from: Entry | null, link?: string) => Entry} */
const newEntry = ({ row, ordinals, kin }, number, ordinal, from, link) => ({
  person: row,
  number,
  generation: from ? from.generation + 1 : 0,
  ordinal,
  from,
  link,
  kin: [],
  families: row.families ?? [],
  missing: row.missing,
  complete: ordinals?.every((each) => kin.has(each)) ?? false,
  first: null,
  repeats: [],
  loops: false,
});

/** @param {Entry} entry From the chart's first person to this one. */
function lineTo(entry) {
  const line = [entry];
  for (let { from } = entry; from; from = from.from) line.push(from);
  return line.reverse();
}

/** @param {Entry} entry Whether something is loaded that can be drawn after it. */
const hasSequel = ({ first, kin, complete, families }) =>
  !first && (kin.length > 0 || (complete && families.length > 0));

/**
 * @param {ToolResult} result
 * @returns {LineagePage}
 */
function lineagePageOf(result) {
  const data = dataOf(result);
  if (!Array.isArray(data?.rows)) throw new ToolError('The answer was empty.');
  return data;
}
