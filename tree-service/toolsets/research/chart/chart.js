// The drawing, which grows as answers of get_lineage are grafted onto it.

const GENERATIONS_PER_CLICK = 2;
// After so many pages the reader is asked, since a large tree has tens of thousands of rows.
const PAGES_AT_ONCE = 5;

/**
 * One walk through the tree, which may take several pages.
 * @typedef {object} Walk
 * @property {Branch} start
 * @property {number} generations
 * @property {Map<string, Branch>} branches Those that it may continue, by its own numbers.
 */

class Chart {
  #host;
  #first;
  #numbering;
  #root;
  /** @type {Map<string, Branch>} Where each person is first drawn, by id. */
  #drawn = new Map();
  #generations = 0;
  #summary = element('p', { class: 'quiet', role: 'status' });
  #problem = element('p', { class: 'problem', role: 'alert' });
  #offers = element('div', { class: 'offers' });

  /**
   * @param {Host} host
   * @param {Lineage} first A first page.
   * @param {Row} start Its first row.
   */
  constructor(host, first, start) {
    this.#host = host;
    this.#first = first;
    this.#numbering = NUMBERINGS[first.direction];
    this.#root = new Branch(start, start.number, null, 'start');
  }

  async show() {
    const { direction, tree, generations } = this.#first;
    const title = `${this.#numbering.title} of ${this.#root.row.name}`;
    const canvas = element(
      'div',
      { class: `canvas ${direction}`, role: 'region', 'aria-label': title, tabindex: '0' },
      element('ul', {}, this.#root.item),
    );
    const heading = element('div', {}, element('h1', {}, title), this.#summary);
    const header = element('header', {}, heading, element('p', { class: 'quiet' }, tree));
    show(header, canvas, this.#problem, this.#offers, drawLegend(this.#numbering.end));
    this.#place(this.#root);
    const walk = startWalk(this.#root, generations);
    this.#graft(walk, this.#first.rows);
    if (this.#first.next) await this.#load(walk, this.#first.next);
    const { top, height } = this.#root.box.getBoundingClientRect();
    canvas.scrollTop +=
      top - canvas.getBoundingClientRect().top - (canvas.clientHeight - height) / 2;
  }

  /**
   * Fetches and draws pages. What is left, because it is long or after a failure, is offered.
   * @param {Walk} walk
   * @param {string | null} cursor Null to begin.
   */
  async #load(walk, cursor) {
    const { tree, direction } = this.#first;
    const call = { tree, direction, person: walk.start.row.id, generations: walk.generations };
    this.#problem.textContent = '';
    try {
      for (let pages = 0; pages === 0 || (cursor && pages < PAGES_AT_ONCE); ++pages) {
        const result = await this.#host.callTool(
          'get_lineage',
          cursor ? { ...call, cursor } : call,
        );
        const page = lineageOf(result);
        this.#graft(walk, page.rows);
        cursor = page.next;
      }
    } catch (error) {
      this.#problem.textContent = `No more could be loaded. ${messageOf(error)}`;
    }
    if (cursor) this.#offerRest(walk, cursor);
  }

  /**
   * @param {Walk} walk
   * @param {string} cursor
   */
  #offerRest(walk, cursor) {
    const words = `Show more ${this.#first.direction} of ${walk.start.row.name}`;
    const more = element('button', { type: 'button' }, words);
    const load = async () => {
      more.classList.add('busy');
      await this.#load(walk, cursor);
      const focused = more === document.activeElement;
      more.remove();
      if (focused) (this.#offers.querySelector('button') ?? walk.start.box).focus();
    };
    more.addEventListener('click', load, { once: true });
    this.#offers.append(more);
  }

  /**
   * @param {Walk} walk
   * @param {Row[]} rows
   */
  #graft({ start, branches }, rows) {
    const { before, follow, role, end } = this.#numbering;
    for (const row of rows) {
      if (row.number === '1') {
        // The tree may have changed since this person was drawn.
        start.row = { ...start.row, missing: row.missing };
        if (row.end === 'true_end') start.markEnd(end);
        continue;
      }
      const from = branches.get(before(row.number));
      if (!from) continue; // Behind somebody whom an earlier walk drew.
      const branch = new Branch(row, follow(from.number, row.number), from, role(row.number));
      from.add(branch);
      if (from.row.missing) from.markMissing(from.row.missing);
      if (this.#place(branch)) branches.set(row.number, branch);
    }
    const people = counted(this.#drawn.size - 1, 'person', 'people');
    const generations = counted(this.#generations, 'generation', 'generations');
    this.#summary.textContent = this.#generations ? `${people} in ${generations}` : end;
  }

  /**
   * Marks how a line stops here, if it does. A walk knows only the repeats within itself, so they
   * are found by id.
   * @param {Branch} branch
   * @returns {boolean} Whether the person is new to the chart.
   */
  #place(branch) {
    const { id, end, same_as } = branch.row;
    this.#generations = Math.max(this.#generations, branch.generation);
    const first = this.#drawn.get(id);
    if (first) {
      branch.markRepeat(first, end === 'loop' || leadsTo(first, branch));
      return false;
    }
    this.#drawn.set(id, branch);
    if (end === 'true_end') branch.markEnd(this.#numbering.end);
    else if (end === 'limit' || same_as) {
      branch.markExpandable(() => this.#load(startWalk(branch, GENERATIONS_PER_CLICK), null));
    }
    return true;
  }
}

/** @type {(start: Branch, generations: number) => Walk} */
const startWalk = (start, generations) => ({
  start,
  generations,
  branches: new Map([['1', start]]),
});

/** @type {(near: Branch, far: Branch) => boolean} */
function leadsTo(near, far) {
  for (let branch = far.from; branch; branch = branch.from) if (branch === near) return true;
  return false;
}

/** @type {(count: number, one: string, many: string) => string} */
const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Throws what the result says instead, if it is no lineage.
 * @param {ToolResult} result
 * @returns {Lineage}
 */
function lineageOf(result) {
  const data = result.isError ? null : dataOf(result);
  if (!Array.isArray(data?.rows)) throw new Error(textOf(result) || 'The answer was empty.');
  return data;
}

/** @param {string} end What a true end means. */
function drawLegend(end) {
  const entries = { toggle: 'Click for more', end, dashes: 'Not by birth' };
  return element(
    'ul',
    { class: 'legend', 'aria-hidden': 'true' },
    ...Object.entries(entries).map(([mark, words]) =>
      element('li', {}, element('span', { class: mark }), words),
    ),
  );
}
