// What the user has ticked and typed. Each change goes to the server, which keeps it, plans the
// result and sends the card to draw. So the page knows nothing of what needs what.

const TYPING_PAUSE_MS = 350;

class Draft {
  /** What the server has not answered yet, oldest first. @type {Revision[]} */
  #unanswered = [];
  /** @type {Promise<void> | null} */
  #sending = null;
  #typingTimer = 0;
  /** @type {(() => void)[]} */
  #watchers = [];
  /** Why the last revision did not reach the server. */
  failure = '';

  /**
   * @param {CardRecord & {card: Card}} record
   * @param {CardServer} [server] Absent for a card that has ended.
   */
  constructor(record, server) {
    this.record = record;
    this.server = server;
  }

  get card() {
    return this.record.card;
  }

  get total() {
    return this.card.total ?? this.card.changes.length;
  }

  /** Whether the card shows the plan of all that the user has done. */
  get isSettled() {
    return this.#unanswered.every(({ ticks, edits }) => !ticks && !edits);
  }

  /**
   * Calls `draw` now, and whenever what `select` returns has changed.
   * @template T
   * @param {() => T} select
   * @param {(value: T) => void} draw
   */
  watch(select, draw) {
    let drawn = '';
    const watcher = () => {
      const value = select();
      const signature = JSON.stringify([value]);
      if (signature !== drawn) draw(value);
      drawn = signature;
    };
    this.#watchers.push(watcher);
    watcher();
  }

  forgetWatchers() {
    this.#watchers = [];
  }

  /**
   * A change of this page as it is now.
   * @param {Change} change
   */
  current(change) {
    return this.card.changes[change.index - (this.card.changes[0]?.index ?? 0)] ?? change;
  }

  /** @param {number} index */
  isTicked(index) {
    const ticks = this.#unanswered.flatMap((revision) => revision.ticks ?? []);
    const latest = ticks.findLast(({ changes }) => changes?.includes(index) ?? true);
    return latest?.ticked ?? (this.record.selection ? !!this.record.selection[index] : true);
  }

  /** @param {Field} field */
  value({ key, value }) {
    const edits = Object.assign({}, this.record.edits, ...this.#unanswered.map((r) => r.edits));
    return /** @type {string} */ (edits[key] ?? value);
  }

  /** @param {Line} line */
  text({ spans }) {
    /** @param {string} key */
    const valueOfField = (key) => {
      const field = this.card.changes.flatMap(({ fields }) => fields).find((f) => f.key === key);
      return field ? this.value(field) : '';
    };
    return spans
      .map((span) => (typeof span === 'string' ? span : valueOfField(span.edit)))
      .join('');
  }

  /** The titles of the unticked changes, as far as this page has them. */
  get leftOut() {
    const all = Array.from({ length: this.total }, (_, index) => index);
    const unticked = all.filter((index) => !this.isTicked(index));
    const titles = this.card.changes
      .filter((change) => !this.isTicked(change.index))
      .map((change) => this.text(change.title));
    const elsewhere = unticked.length - titles.length;
    return elsewhere ? [...titles, `${countChanges(elsewhere)} on other pages`] : titles;
  }

  /**
   * Sends a revision after those before it.
   * @param {Revision} revision
   */
  send(revision) {
    this.#unanswered.push(revision);
    this.#changed();
    return this.flush();
  }

  /**
   * The same, once the user pauses.
   * @param {Revision} revision
   */
  type(revision) {
    this.#unanswered.push(revision);
    this.#changed();
    clearTimeout(this.#typingTimer);
    this.#typingTimer = setTimeout(() => this.flush(), TYPING_PAUSE_MS);
  }

  /** Resolves once the server has answered everything, or has failed to. */
  flush() {
    clearTimeout(this.#typingTimer);
    this.#sending ??= this.#sendAll().finally(() => {
      this.#sending = null;
    });
    return this.#sending;
  }

  /** @param {string} name */
  async findPlaces(name) {
    return (await this.server?.revise?.({ find_place: name }).catch(() => null))?.places;
  }

  async #sendAll() {
    this.failure = '';
    while (this.server?.revise && this.#unanswered.length && !this.failure) {
      const sent = this.#unanswered.length;
      try {
        const record = await this.server?.revise(
          this.#unanswered.reduce(joinRevisions, { page: this.card.page }),
        );
        this.record = { card: this.card, ...record };
        this.#unanswered.splice(0, sent);
      } catch (error) {
        this.failure = /** @type {Error} */ (error).message;
      }
      this.#changed();
    }
  }

  #changed() {
    for (const watcher of [...this.#watchers]) watcher();
  }
}

/**
 * @param {Revision} earlier
 * @param {Revision} later
 * @returns {Revision}
 */
function joinRevisions(earlier, later) {
  const joined = { ...earlier, ...later };
  if (earlier.ticks && later.ticks) joined.ticks = [...earlier.ticks, ...later.ticks];
  if (earlier.edits && later.edits) joined.edits = { ...earlier.edits, ...later.edits };
  return joined;
}
