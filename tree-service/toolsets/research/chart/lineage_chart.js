// A lineage as a chart: which view of it is shown, how deep, and which lines are folded.

const GENERATIONS_PER_CLICK = 2;
const MOST_GENERATIONS = 100;
// More ancestors than these do not fit a frame as a tree.
const MOST_PEOPLE_IN_A_PEDIGREE = 20;
const NEAR_FAMILY = { ancestors: 2, descendants: 1 };

/** @typedef {'tree' | 'fan'} LineageView */

/**
 * @implements {Chart}
 * @implements {Folding}
 */
class LineageChart {
  startKey = '1';
  #page;
  #lineage;
  /** @type {Partial<Record<LineageView, number>>} The generations that each view shows. */
  #depths = {};
  /** @type {Map<string, boolean>} By id, the lines that were opened or folded one by one. */
  #opened = new Map();
  #shownPeople = 0;
  #isViewChosen;

  /**
   * @param {ChartPage} page
   * @param {Lineage} lineage
   * @param {LineageView} view
   */
  constructor(page, lineage, view = 'tree') {
    this.#page = page;
    this.#lineage = lineage;
    this.tree = lineage.tree;
    this.direction = lineage.direction;
    /** @type {LineageView} */
    this.view = this.direction === 'ancestors' ? view : 'tree';
    this.#isViewChosen = this.view === 'fan';
    this.title = `${NUMBERINGS[this.direction].title} of ${lineage.person.name}`;
  }

  /** @param {string} [fromKey] The person in the present chart to come back to. */
  open(fromKey) {
    this.#page.open(this, fromKey);
    if (this.#lineage.hasMorePages) this.#loadMorePages();
  }

  get #depth() {
    return this.#depths[this.view] ?? NEAR_FAMILY[this.direction];
  }

  get #mostGenerations() {
    return this.view === 'fan' ? FAN_GENERATIONS : MOST_GENERATIONS;
  }

  /** @param {Sheet} sheet */
  drawToFit(sheet) {
    const mayChoose = this.direction === 'ancestors' && !this.#isViewChosen;
    if (mayChoose) this.view = 'tree';
    this.#drawDeepest(sheet);
    if (!mayChoose || sheet.fittingScale >= SMALL_SCALE) return;
    // A fan holds the near family in less room.
    this.view = 'fan';
    this.#drawDeepest(sheet);
  }

  /** @param {Sheet} sheet */
  #drawDeepest(sheet) {
    const deepest = Math.min(depthOf(this.#lineage.entries()), this.#mostGenerations);
    // On a phone, a smaller tree would have buttons too small for a finger.
    const least = this.view === 'fan' ? SMALL_SCALE : sheet.narrow ? 1 : READABLE_SCALE;
    let depth = Math.min(NEAR_FAMILY[this.direction], Math.max(deepest, 1));
    for (; depth < deepest; ++depth) {
      this.#depths[this.view] = depth + 1;
      this.draw(sheet);
      if (sheet.fittingScale < least) break;
    }
    this.#depths[this.view] = depth;
    this.draw(sheet);
  }

  /** @param {Sheet} sheet */
  openingScale(sheet) {
    if (this.direction === 'descendants')
      return sheet.scaleToRead(sheet.narrow ? 1 : READABLE_SCALE);
    // Part of a fan or of a deep pedigree is mostly empty, so all is shown, however small.
    return sheet.scaleToRead(this.view === 'tree' && sheet.narrow ? SMALL_SCALE : 0);
  }

  /** @param {Sheet} sheet */
  draw(sheet) {
    if (this.view === 'fan') drawFan(sheet, this.#lineage.entries(this.#depth + 1), this.#depth);
    else if (this.direction === 'ancestors') drawPedigree(sheet, this.#lineage.entries()[0], this);
    else drawDescendants(sheet, this.#lineage.entries()[0], this);
    const shown = [...sheet.subjects.values()].filter(({ entry }) => entry && !entry.first);
    this.#shownPeople = shown.length - 1;
  }

  summary() {
    const entries = this.#lineage.entries();
    const [people, depth] = [entries.filter(({ first }) => !first).length - 1, depthOf(entries)];
    if (depth === 0) return { text: NUMBERINGS[this.direction].end, offers: [] };
    let text = `${counted(people, 'person', 'people')} in ${counted(depth, 'generation')}`;
    const offers = [];
    if (this.#shownPeople < people) {
      text = `${this.#shownPeople.toLocaleString('en')} of ${text}`;
      const isLarge = this.direction === 'ancestors' && people > MOST_PEOPLE_IN_A_PEDIGREE;
      const view = depth > FAN_GENERATIONS ? 'tree' : isLarge ? 'fan' : this.view;
      const label = view === this.view ? 'Show all' : `Show all as a ${view}`;
      offers.push(button({ 'data-key': 'all' }, () => this.#showGenerations(depth, view), label));
    }
    if (this.#lineage.hasMorePages) {
      text += ', and more to come';
      offers.push(button({ 'data-key': 'pages' }, () => this.#loadMorePages(), 'Load more'));
    }
    return { text, offers };
  }

  controls() {
    const entries = this.#lineage.entries();
    const more = entries.some(({ complete }) => !complete) ? GENERATIONS_PER_CLICK : 0;
    const length = clamp(depthOf(entries) + more, this.#depth, this.#mostGenerations);
    const select = element('select', { 'aria-label': 'Generations', 'data-key': 'generations' });
    for (let depth = 1; depth <= length; ++depth)
      select.add(
        new Option(counted(depth, 'generation'), `${depth}`, false, depth === this.#depth),
      );
    select.addEventListener('change', () => this.#chooseGenerations(Number(select.value)));
    if (this.direction === 'descendants') return [select];
    const views = /** @type {const} */ (['tree', 'fan']).map((view) => {
      const attributes = { 'aria-pressed': String(view === this.view), 'data-key': view };
      return button(attributes, () => this.#showView(view), capitalised(view));
    });
    return [
      element('div', { class: 'joined', role: 'group', 'aria-label': 'View' }, ...views),
      select,
    ];
  }

  /** @param {Subject} subject */
  actionsFor({ entry }) {
    if (!entry) return [];
    const others = entry.first ? [entry.first] : entry.repeats.slice(0, 3);
    const reachable = others.filter((to) => this.view === 'tree' || to.generation <= this.#depth);
    const actions = reachable.map((to) => ({
      label: `Go to ${shortNumber(to)}`,
      run: () => this.jump(entry, to),
    }));
    if (this.view === 'tree' && !entry.first && (!entry.complete || hasSequel(entry))) {
      const verb = entry.complete && this.isOpen(entry) ? 'Hide' : 'Show';
      const label = `${verb} ${NUMBERINGS[this.direction].allKin}`;
      actions.unshift({ label, run: () => this.toggle(entry) });
    }
    return actions;
  }

  #loadMorePages() {
    const load = () => this.#lineage.loadMorePages();
    return this.#page.requests.send('pages', load, () => this.#page.redraw());
  }

  /** @param {Entry} entry */
  isOpen = (entry) =>
    hasSequel(entry) && (this.#opened.get(entry.person.id) ?? entry.generation < this.#depth);

  /** @param {Entry} entry */
  toggle = (entry) => {
    const { person, number, complete } = entry;
    /** @param {boolean} open */
    const setOpen = (open) => {
      this.#opened.set(person.id, open);
      this.#page.redraw(number);
      const subjects = [...this.#page.sheet.subjects.values()];
      const next = subjects.filter(({ from, entry }) => (entry?.from?.number ?? from) === number);
      this.#page.reveal([...next.map(({ key }) => key).reverse(), number]);
    };
    if (complete) return setOpen(!this.isOpen(entry));
    const load = () => this.#lineage.loadFrom(person, GENERATIONS_PER_CLICK);
    this.#page.requests.send(`toggle ${number}`, load, () => setOpen(true));
  };

  /** @type {(from: Entry, to: Entry) => void} */
  jump = (from, to) => {
    this.#unfoldTo(to);
    this.#page.jump(to.number, {
      label: `Back to ${from.person.name}, ${shortNumber(from)}`,
      run: () => {
        this.#unfoldTo(from);
        this.#page.jump(from.number);
      },
    });
  };

  /** @param {Entry} entry */
  #unfoldTo(entry) {
    if (this.view === 'fan') return;
    for (const { person } of lineTo(entry).slice(0, -1)) this.#opened.set(person.id, true);
  }

  /** @param {LineageView} view */
  #showView(view) {
    this.view = view;
    this.#isViewChosen = true;
    this.#page.layOut({ toFit: this.#depths[view] === undefined });
  }

  /** @param {number} depth */
  #chooseGenerations(depth) {
    const lacksKin = (/** @type {Entry} */ entry) => !entry.complete && entry.generation < depth;
    if (!this.#lineage.entries().some(lacksKin)) return this.#showGenerations(depth);
    const load = () => this.#lineage.loadGenerations(depth);
    this.#page.requests.send('generations', load, () => this.#showGenerations(depth));
  }

  /**
   * @param {number} depth
   * @param {LineageView} view
   */
  #showGenerations(depth, view = this.view) {
    this.view = view;
    this.#depths[this.view] = Math.min(depth, this.#mostGenerations);
    if (this.view === 'tree') this.#opened.clear();
    this.#page.layOut();
  }
}

/** @param {Entry[]} entries */
const depthOf = (entries) => entries.at(-1)?.generation ?? 0;
