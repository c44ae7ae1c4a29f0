// What the page asks of its host. The element that was used shows the wait, and any failure.

const PATIENCE_MS = 20_000;

class Requests {
  /** @type {Set<string>} The keys of the elements that wait. */
  #waiting = new Set();
  #popover;
  #onFailure;

  /**
   * @param {Popover} popover
   * @param {() => void} onFailure Draws whatever was loaded before it.
   */
  constructor(popover, onFailure) {
    this.#popover = popover;
    this.#onFailure = onFailure;
  }

  /**
   * A late answer still counts, since the host may have been asking the user's permission.
   * @template Answer
   * @param {string} key Of the element.
   * @param {() => Promise<Answer>} ask
   * @param {(answer: Answer) => void} use
   */
  async send(key, ask, use) {
    const waiting = this.#waiting;
    if (waiting.has(key)) return;
    const problem = element('p', { role: 'alert' });
    /** @returns {boolean} Whether the answer is still wanted. */
    const stopWaiting = () => {
      waiting.delete(key);
      this.markWaiting();
      return waiting === this.#waiting;
    };
    /** @param {string} words */
    const fail = (words) => {
      if (!stopWaiting()) return;
      this.#onFailure();
      problem.textContent = words;
      this.#offerRetry(key, problem, () => this.send(key, ask, use));
    };

    waiting.add(key);
    this.markWaiting();
    const timer = setTimeout(() => fail('Your chat app has not answered yet.'), PATIENCE_MS);
    /** @param {Answer} answer */
    const succeed = (answer) => {
      if (problem.isConnected) this.#popover.close();
      if (stopWaiting()) use(answer);
    };
    await ask()
      .finally(() => clearTimeout(timer))
      .then(succeed, (error) => fail(problemInWords(error)));
  }

  /** Ignores the answers to all that is under way. */
  abandon() {
    this.#waiting = new Set();
  }

  markWaiting() {
    for (const node of document.querySelectorAll('[aria-busy]')) node.ariaBusy = null;
    for (const key of this.#waiting) withKey(key)?.setAttribute('aria-busy', 'true');
  }

  /** @type {(key: string, problem: HTMLElement, retry: () => void) => void} */
  #offerRetry(key, problem, retry) {
    const closeAndRetry = () => {
      this.#popover.close();
      retry();
    };
    const actions = element('div', { class: 'actions' }, button({}, closeAndRetry, 'Try again'));
    // The element may have been folded away meanwhile.
    this.#popover.open(withKey(key) ? key : 'title', 'That did not work', problem, actions);
  }
}
