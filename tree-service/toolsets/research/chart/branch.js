// One person in the chart, with the list of those who come next: parents, or children.

/** @type {Record<string, string>} */
const LINK_WORDS = { adoption: 'by adoption', fostering: 'by fostering', step: 'step link' };

class Branch {
  /** @type {Branch[]} */
  kin = [];
  generation = 0;
  #list = element('ul', {});
  #tip = element('div', { class: 'tip' });
  #tags = element('p', { class: 'tags' });
  /** @type {HTMLButtonElement | null} */
  #toggle = null;

  /**
   * @param {Row} row
   * @param {string} number Counted from the chart's first person, which `row.number` may not be.
   * @param {Branch | null} from
   * @param {'father' | 'mother' | 'child' | 'start'} role
   */
  constructor(row, number, from, role) {
    this.row = row;
    this.number = number;
    this.from = from;
    if (from) this.generation = from.generation + 1;
    this.box = element(
      'div',
      { class: `person ${role}`, tabindex: '-1' },
      from && forScreenReaders(`${role}: `),
      element('p', { class: 'name' }, row.name),
      row.life ? element('p', { class: 'life' }, row.life) : null,
      element(
        'p',
        { class: 'reference' },
        element('span', { class: 'number' }, number),
        ' ',
        element('span', {}, row.id),
      ),
      this.#tags,
    );
    this.item = element('li', {}, this.box, this.#tip, this.#list);
    if (row.link) {
      this.item.classList.add('not-by-birth');
      this.#tags.append(element('span', { class: 'tag' }, LINK_WORDS[row.link] ?? 'not by birth'));
    }
  }

  /** @param {Branch} next */
  add(next) {
    const { other_parent } = next.row;
    if (other_parent !== this.kin.at(-1)?.row.other_parent) {
      const caption = `with ${other_parent ?? 'an unknown partner'}`;
      next.item.prepend(element('p', { class: 'partner', title: caption }, caption));
    }
    this.kin.push(next);
    this.#list.append(next.item);
    this.#addToggle();
    if (this.kin.length === 1) this.#setOpen(true);
  }

  /** @param {'father' | 'mother'} parent */
  markMissing(parent) {
    const gap = element('li', {}, element('p', { class: 'person unknown' }, `No ${parent} known`));
    if (parent === 'father') this.#list.prepend(gap);
    else this.#list.append(gap);
  }

  /** @param {string} meaning */
  markEnd(meaning) {
    this.#toggle = null;
    const mark = element('span', { class: 'end', title: meaning }, forScreenReaders(meaning));
    this.#tip.replaceChildren(mark);
  }

  /**
   * @param {Branch} first Where this person's line is drawn.
   * @param {boolean} loops
   */
  markRepeat(first, loops) {
    const words = `${loops ? 'loop: ' : ''}same as ${first.number}`;
    const jump = element('button', { type: 'button', class: 'tag' }, words);
    jump.addEventListener('click', () => first.reveal());
    this.box.classList.add(loops ? 'loop' : 'repeat');
    this.#tags.append(jump);
  }

  /** @param {() => Promise<void>} load Adds the next of kin. It may fail, and be called again. */
  markExpandable(load) {
    this.#addToggle(load);
    this.box.classList.add('expandable');
    this.box.addEventListener('click', ({ target }) => {
      if (this.kin.length === 0 && !(target instanceof HTMLButtonElement)) this.#toggle?.click();
    });
  }

  reveal() {
    for (let branch = this.from; branch; branch = branch.from) branch.#setOpen(true);
    this.box.focus();
  }

  /** @param {() => Promise<void>} [load] */
  #addToggle(load) {
    if (this.#toggle) return;
    const toggle = element('button', {
      type: 'button',
      class: 'toggle',
      'aria-label': `Line of ${this.row.name}`,
      'aria-expanded': 'false',
    });
    toggle.addEventListener('click', async () => {
      if (toggle.ariaBusy) return;
      if (this.kin.length > 0) return this.#setOpen(toggle.ariaExpanded === 'false');
      toggle.ariaBusy = 'true';
      await load?.();
      toggle.ariaBusy = null;
      this.kin[0]?.box.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    });
    this.#toggle = toggle;
    this.#tip.replaceChildren(toggle);
  }

  /** @param {boolean} open */
  #setOpen(open) {
    this.box.classList.remove('expandable');
    this.#list.hidden = !open;
    this.#toggle?.setAttribute('aria-expanded', String(open));
  }
}
