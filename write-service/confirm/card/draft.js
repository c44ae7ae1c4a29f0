// What the user has ticked and typed. The server works out what needs what, and checks again.

const MAX_EDIT_LENGTH = 500;

class Draft {
  /** @type {Set<number>} */
  #ticked;
  /** @type {Map<string, string>} */
  #originals;
  /** @type {Map<string, string>} */
  #edits;
  /** @type {(() => void)[]} */
  #watchers = [];

  /**
   * @param {Card} card
   * @param {Record<string, boolean>} [selection] Everything, if absent.
   * @param {Record<string, string>} [edits]
   */
  constructor(card, selection, edits = {}) {
    this.card = card;
    const indexes = card.changes.map((change) => change.index);
    this.#ticked = new Set(indexes.filter((index) => !selection || selection[index]));
    const fields = card.changes.flatMap((change) => change.fields);
    this.#originals = new Map(fields.map((field) => [field.key, field.value]));
    this.#edits = new Map(Object.entries(edits));
  }

  /**
   * Calls `watcher` now and whenever the draft changes.
   * @param {() => void} watcher
   */
  watch(watcher) {
    this.#watchers.push(watcher);
    watcher();
  }

  /** @param {number} index */
  isTicked(index) {
    return this.#ticked.has(index);
  }

  /** @param {number[]} indexes */
  allTicked(indexes) {
    return indexes.every((index) => this.isTicked(index));
  }

  get tickedCount() {
    return this.#ticked.size;
  }

  /**
   * Ticking brings along what the change needs; unticking takes along what needs it.
   * @param {Change} change
   * @param {boolean} ticked
   */
  setTicked(change, ticked) {
    if (ticked) {
      for (const index of [change.index, ...change.needs]) this.#ticked.add(index);
    } else {
      for (const other of this.card.changes) {
        if (other === change || other.needs.includes(change.index))
          this.#ticked.delete(other.index);
      }
    }
    this.#changed();
  }

  /** @param {string} key */
  value(key) {
    return this.#edits.get(key) ?? this.#originals.get(key) ?? '';
  }

  /**
   * @param {string} key
   * @param {string | null} text Null restores the proposed value.
   */
  edit(key, text) {
    if (text === null || text.trim() === this.#originals.get(key)) this.#edits.delete(key);
    else this.#edits.set(key, text.trim());
    this.#changed();
  }

  /**
   * Why the server would refuse this field, or "". An untouched value is never refused.
   * @param {string} key
   */
  problem(key) {
    const text = this.#edits.get(key);
    if (text === undefined) return '';
    if (text === '') return 'This cannot be left empty.';
    const length = [...text].length;
    if (length <= MAX_EDIT_LENGTH) return '';
    return `A changed text can have at most ${MAX_EDIT_LENGTH} characters; this has ${length}.`;
  }

  get hasProblems() {
    return this.#editsToSend().some(([key]) => this.problem(key));
  }

  /** The titles of the unticked changes. */
  get leftOut() {
    return this.card.changes
      .filter((change) => !this.isTicked(change.index))
      .map((change) => this.text(change.title));
  }

  /**
   * A line as it reads now. Long values are cut, since their own field shows them whole.
   * @param {Line} line
   */
  text({ spans }) {
    return spans
      .map((span) => (typeof span === 'string' ? span : shorten(this.value(span.edit))))
      .join('');
  }

  /** The arguments of `confirm_changes`, less the token. */
  toArguments() {
    const ticks = this.card.changes.map(({ index }) => [index, this.isTicked(index)]);
    return { selection: Object.fromEntries(ticks), edits: Object.fromEntries(this.#editsToSend()) };
  }

  #editsToSend() {
    const keys = this.card.changes
      .filter((change) => this.isTicked(change.index))
      .flatMap((change) => change.fields.map((field) => field.key));
    return [...this.#edits].filter(([key]) => keys.includes(key));
  }

  #changed() {
    for (const watcher of this.#watchers) watcher();
  }
}

/** @param {string} text */
function shorten(text) {
  const limit = 60;
  const characters = [...text.replace(/\s+/g, ' ')];
  return characters.slice(0, limit).join('') + (characters.length > limit ? '…' : '');
}
