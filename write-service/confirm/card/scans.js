// The scans that the values were read from, beside them.

/** @typedef {[left: number, top: number, right: number, bottom: number]} Edges In per cent. */

const MAX_ZOOM = 16;
const WAIT_FOR_DETAIL_MS = 250;

/** @type {(node: HTMLElement, edges: Edges) => void} */
function placeAt({ style }, [left, top, right, bottom]) {
  Object.assign(style, {
    left: `${left}%`,
    top: `${top}%`,
    width: `${right - left}%`,
    height: `${bottom - top}%`,
  });
}

// The whole page is fetched once. Over it lies the part in view, cut from the original.
class ScanViewer {
  #server;
  #scan;
  #page = 1;
  #zoom = 1;
  #timer = 0;
  #whole;
  #detail = element('img', { class: 'detail', alt: '', hidden: '' });
  #marks = element('div', {});
  #sheet;
  #frame;
  #status = element('p', { class: 'quiet', role: 'status' });
  #pager = element('select', { 'aria-label': 'Page', hidden: '' });
  #regions = element('div', { class: 'regions' });

  /**
   * @param {CardServer} server
   * @param {Scan} scan
   */
  constructor(server, scan) {
    this.#server = server;
    this.#scan = scan;
    this.#whole = element('img', { alt: `Scan: ${scan.title}`, draggable: 'false', hidden: '' });
    this.#sheet = element('div', { class: 'sheet' }, this.#whole, this.#detail, this.#marks);
    this.#frame = element(
      'div',
      { class: 'frame', tabindex: '0', role: 'group', 'aria-label': scan.title },
      this.#sheet,
    );
    this.#frame.addEventListener('scroll', () => this.#askForDetailSoon());
    this.#frame.addEventListener(
      'pointermove',
      ({ pointerType, buttons, movementX, movementY }) => {
        if (pointerType === 'mouse' && buttons === 1) this.#frame.scrollBy(-movementX, -movementY);
      },
    );
    this.#pager.addEventListener('change', () => this.#showPage(Number(this.#pager.value)));
    /** @type {(label: string, sign: string, factor: number) => HTMLElement} */
    const zoomButton = (label, sign, factor) => {
      const button = element('button', { type: 'button', 'aria-label': label }, sign);
      button.addEventListener('click', () =>
        this.#zoomTo(this.#zoom * factor, this.#edgesInView()),
      );
      return button;
    };
    const title = element('span', { dir: 'auto' }, scan.title);
    const buttons = [zoomButton('Zoom out', '−', 1 / 2), zoomButton('Zoom in', '+', 2)];
    this.node = element(
      'figure',
      {},
      element('figcaption', {}, title, this.#pager, ...buttons),
      this.#frame,
      this.#status,
      this.#regions,
    );
    this.#showPage(1);
  }

  /** @param {Scan['regions']} regions */
  mark(regions) {
    this.#marks.replaceChildren();
    this.#regions.replaceChildren();
    for (const { label, edges } of regions) {
      const mark = element('div', { class: 'region', title: label });
      placeAt(mark, edges);
      this.#marks.append(mark);
      const zoom = 95 / Math.max(edges[2] - edges[0], edges[3] - edges[1]);
      this.#regions.append(
        linkButton(`Show the part for ${label}`, () => this.#zoomTo(zoom, edges)),
      );
    }
  }

  /** @param {number} page */
  async #showPage(page) {
    this.#page = page;
    this.#detail.hidden = true;
    this.#marks.hidden = page > 1; // Gramps has regions only on the first page.
    this.#status.replaceChildren('Loading the scan…');
    try {
      const { url, pages } = await this.#server.viewScan(this.#scan.media, page, [0, 0, 100, 100]);
      if (page !== this.#page) return;
      Object.assign(this.#whole, { src: url, hidden: false });
      while (this.#pager.length < pages) {
        const number = String(this.#pager.length + 1);
        this.#pager.add(new Option(`Page ${number}`, number));
      }
      this.#pager.hidden = pages === 1;
      this.#status.replaceChildren();
      this.#askForDetailSoon();
    } catch (error) {
      const cause = error instanceof Error ? error.message : '';
      this.#status.replaceChildren(
        `The scan cannot be shown. ${cause} `,
        linkButton('Try again', () => this.#showPage(page)),
      );
    }
  }

  /** @returns {Edges} */
  #edgesInView() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#frame;
    /** @type {(pixels: number, size: number) => number} */
    const share = (pixels, size) => Math.min(100, Math.max(0, (100 * pixels) / size));
    const { width, height } = this.#sheet.getBoundingClientRect();
    return [
      share(scrollLeft, width),
      share(scrollTop, height),
      share(scrollLeft + clientWidth, width),
      share(scrollTop + clientHeight, height),
    ];
  }

  /** @type {(zoom: number, around: Edges) => void} */
  #zoomTo(zoom, [left, top, right, bottom]) {
    this.#zoom = Math.min(MAX_ZOOM, Math.max(1, zoom));
    this.#sheet.style.width = `${100 * this.#zoom}%`;
    this.#frame.scrollTo(
      ((left + right) / 200) * this.#sheet.offsetWidth - this.#frame.clientWidth / 2,
      ((top + bottom) / 200) * this.#sheet.offsetHeight - this.#frame.clientHeight / 2,
    );
    this.#askForDetailSoon();
  }

  #askForDetailSoon() {
    clearTimeout(this.#timer);
    if (this.#zoom === 1) return;
    const timer = window.setTimeout(async () => {
      const [page, edges] = [this.#page, this.#edgesInView()];
      // Without it the scan is only less sharp.
      const detail = await this.#server.viewScan(this.#scan.media, page, edges).catch(() => null);
      if (!detail || timer !== this.#timer || page !== this.#page) return;
      Object.assign(this.#detail, { src: detail.url, hidden: false });
      placeAt(this.#detail, edges);
    }, WAIT_FOR_DETAIL_MS);
    this.#timer = timer;
  }
}

/**
 * One scan at a time, with a choice if there are several.
 * @param {Draft} draft
 */
function drawScans(draft) {
  const node = element('aside', { class: 'scans', 'aria-label': 'Scans' });
  const choice = element('select', { 'aria-label': 'Scan' });
  /** @type {Map<string, ScanViewer>} */
  const viewers = new Map();
  function showChosen() {
    const scan = draft.card.scans?.find(({ media }) => media === choice.value);
    node.hidden = !scan;
    if (!scan || !draft.server) return;
    const viewer = viewers.get(scan.media) ?? new ScanViewer(draft.server, scan);
    viewers.set(scan.media, viewer);
    viewer.mark(scan.regions);
    if (viewer.node.parentNode !== node) node.replaceChildren(choice, viewer.node);
  }
  choice.addEventListener('change', showChosen);
  draft.watch(
    () => draft.card.scans ?? [],
    (scans) => {
      const chosen = choice.value;
      choice.replaceChildren(
        ...scans.map(({ title, media }) => new Option(title, media, false, media === chosen)),
      );
      choice.hidden = scans.length < 2;
      showChosen();
    },
  );
  return node;
}
