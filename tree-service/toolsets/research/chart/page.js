// Shows one chart after another, and keeps the view and the focus steady while they are redrawn.

// Room for a person's menu.
const LEAST_VIEWPORT_HEIGHT = 220;
const MOST_VIEWPORT_HEIGHT = 10_000;
// Below this scale, choosing a person or going to them also zooms in on them.
const LEGIBLE_SCALE = 0.45;

class ChartPage {
  sheet = new Sheet();
  viewport = new Viewport(this.sheet);
  popover = new Popover((key) => this.#returnFocus(key));
  requests = new Requests(this.popover, () => this.redraw());
  #header = new Header(this.viewport);
  #legend = element('ul', { class: 'legend', 'aria-label': 'Legend' });
  /** @type {Chart | null} */
  #chart = null;
  /** @type {Action[]} */
  #waysBack = [];
  /** @type {string | undefined} The key of the one person who is in the order of Tab. */
  #current;

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    const { node } = this.viewport;
    show(this.#header.node, node, this.#legend, this.popover.node);
    node.addEventListener('click', ({ target }) => this.choose(keyOf(target)));
    node.addEventListener('keydown', (event) => onChartKey(this, event));

    // Once the reader has begun, a change of the frame leaves their choice of generations alone.
    let isUntouched = true;
    for (const type of ['pointerdown', 'keydown']) {
      document.addEventListener(type, () => {
        isUntouched = false;
      });
    }
    followFrame(host, /** @type {HTMLElement} */ (node.parentElement), () =>
      this.layOut({ toFit: isUntouched }),
    );
  }

  get startKey() {
    return this.#chart?.startKey;
  }

  /**
   * @param {Chart} chart
   * @param {string} [fromKey] The person in the present chart to come back to.
   */
  open(chart, fromKey) {
    const previous = this.#chart;
    if (previous) {
      const run = () => {
        this.#setChart(previous);
        this.layOut();
        this.focus(fromKey);
      };
      this.#waysBack.push({ label: `Back to: ${previous.title}`, run });
    }
    this.#setChart(chart);
    this.layOut({ toFit: true });
    if (previous && document.hasFocus()) this.focus(chart.startKey);
  }

  /**
   * Draws the chart, and chooses the height, the scale and the part in view anew.
   * @param {{toFit?: boolean}} options Whether the chart also chooses how much to show.
   */
  layOut({ toFit = false } = {}) {
    const { sheet, viewport } = this;
    const chart = this.#chart;
    if (!chart) return;
    // The room depends on the header and the legend, and they depend on the drawing.
    this.#resizeViewport(MOST_VIEWPORT_HEIGHT);
    this.#draw(chart);
    this.#resizeViewport(MOST_VIEWPORT_HEIGHT);
    if (toFit) {
      this.#draw(chart, { toFit });
      this.#resizeViewport(MOST_VIEWPORT_HEIGHT);
    }
    viewport.setScale(chart.openingScale(sheet));
    this.#resizeViewport(sheet.size.height * viewport.scale);
    const start = withKey(chart.startKey);
    if (start) viewport.moveTo(start);
    this.popover.follow();
  }

  /** @param {string} [steadyKey] The person who stays where they are, and gets the focus. */
  redraw(steadyKey) {
    const { sheet, viewport } = this;
    if (!this.#chart) return;
    const key = steadyKey ?? this.#current;
    const before = withKey(key);
    const point = before && middleOfElement(before);
    this.#draw(this.#chart, { focusKey: steadyKey });
    viewport.setScale();
    this.#resizeViewport(Math.max(sheet.size.height * viewport.scale, sheet.room.height));
    const after = withKey(key);
    if (after && point) viewport.moveTo(after, point);
    this.popover.follow();
  }

  /** @param {string[]} keys If not all fit, the last are shown. */
  reveal(keys) {
    this.viewport.reveal(...keys.flatMap((key) => withKey(key) ?? []));
  }

  /**
   * Goes to another entry of the same person, and marks it.
   * @param {string} key
   * @param {Action} [wayBack]
   */
  jump(key, wayBack) {
    if (wayBack) this.#waysBack.push(wayBack);
    this.redraw();
    const target = withKey(key);
    if (!target) return;
    target.classList.add('arrived');
    if (this.viewport.scale < LEGIBLE_SCALE) this.viewport.setScale(1);
    this.viewport.moveTo(target);
    this.focus(key);
  }

  /** @param {string | undefined} key Of a person. Any other key is ignored. */
  focus(key) {
    if (!key || !this.sheet.subjects.has(key)) return;
    this.#returnFocus(key);
    this.reveal([key]);
  }

  /** @param {string | undefined} key Of a person. Any other key is ignored. */
  choose(key) {
    const [subject, target] = [this.sheet.subjects.get(key ?? ''), withKey(key)];
    if (!subject || !target || !this.#chart) return;
    if (this.popover.key === key) return this.popover.close();
    if (this.viewport.scale < LEGIBLE_SCALE) {
      this.viewport.setScale(1);
      this.viewport.moveTo(target);
    }
    this.#setCurrent(key);
    openPersonMenu(this, this.#chart, subject);
  }

  /** @param {Chart} chart */
  #setChart(chart) {
    this.popover.close();
    this.requests.abandon();
    this.#chart = chart;
    this.#current = chart.startKey;
  }

  /** @type {(chart: Chart, options?: {toFit?: boolean, focusKey?: string}) => void} */
  #draw(chart, { toFit, focusKey } = {}) {
    const focused = document.activeElement;
    if (toFit) chart.drawToFit(this.sheet);
    else chart.draw(this.sheet);
    const label = this.#waysBack.at(-1)?.label;
    const back = label ? { label, run: () => this.#waysBack.pop()?.run() } : undefined;
    this.#header.update(chart, back, fullScreenButtons(this.host, this.requests));
    this.#legend.replaceChildren(...legendOf(this.sheet));
    this.viewport.node.ariaLabel = chart.title;
    this.requests.markWaiting();
    this.#setCurrent(this.#current);
    if (!focused?.isConnected && document.hasFocus())
      this.#returnFocus(focusKey ?? keyOf(focused) ?? '');
  }

  /** @param {string | undefined} key */
  #setCurrent(key) {
    withKey(this.#current)?.setAttribute('tabindex', '-1');
    this.#current = this.sheet.subjects.has(key ?? '') ? key : this.startKey;
    withKey(this.#current)?.setAttribute('tabindex', '0');
  }

  /** @param {string} key Of a person, their toggle, or a control. */
  #returnFocus(key) {
    const target = withKey(key.replace(/^toggle /, '')) ?? withKey(this.#current);
    if (this.sheet.subjects.has(keyOf(target) ?? '')) this.#setCurrent(keyOf(target));
    target?.focus({ preventScroll: true });
  }

  /** @param {number} height As far as the frame allows. */
  #resizeViewport(height) {
    const { node } = this.viewport;
    node.style.height = `${Math.ceil(clamp(height, LEAST_VIEWPORT_HEIGHT, MOST_VIEWPORT_HEIGHT))}px`;
    this.sheet.room = { width: node.offsetWidth, height: node.offsetHeight };
  }
}
