// Zooms and pans a sheet. Panning is the browser's own scrolling, so a wheel or a finger that
// reaches the end of the chart goes on to scroll the conversation.

const MOST_SCALE = 2.5;
const ZOOM_STEP = 1.3;
const DRAG_THRESHOLD = 4;
const REVEAL_MARGIN = 24;

class Viewport {
  scale = 1;
  #sheet;
  #extent;

  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.#sheet = sheet;
    this.#extent = element('div', { class: 'extent' }, sheet.node);
    this.node = element('div', { class: 'viewport', role: 'group' }, this.#extent);
    this.#followWheel();
    this.#followDragging();
    this.#followPinching();
  }

  /** @param {number} scale Also takes up a new size of the sheet. */
  setScale(scale = this.scale) {
    const { node, size } = this.#sheet;
    this.scale = scale;
    node.style.scale = String(scale);
    this.#extent.style.width = `${Math.floor(size.width * scale)}px`;
    this.#extent.style.height = `${Math.floor(size.height * scale)}px`;
  }

  fit() {
    this.setScale(Math.min(this.#sheet.fittingScale, 1));
  }

  /**
   * @param {number} factor
   * @param {Point} point In the window. What is there stays there.
   */
  zoom(factor, point = middleOfElement(this.node)) {
    const before = this.#extent.getBoundingClientRect();
    const least = Math.min(this.#sheet.fittingScale, this.scale, 0.5);
    const ratio = clamp(this.scale * factor, least, MOST_SCALE) / this.scale;
    this.setScale(this.scale * ratio);
    const after = this.#extent.getBoundingClientRect();
    this.node.scrollBy(
      after.x + (point.x - before.x) * ratio - point.x,
      after.y + (point.y - before.y) * ratio - point.y,
    );
  }

  /**
   * @param {Element} target
   * @param {Point} point In the window.
   */
  moveTo(target, point = middleOfElement(this.node)) {
    const { x, y } = middleOfElement(target);
    this.node.scrollBy(x - point.x, y - point.y);
  }

  /** @param {Element[]} targets Scrolls as little as shows them. If not all fit, the last wins. */
  reveal(...targets) {
    const { x, y } = this.node.getBoundingClientRect();
    /** @type {(start: number, end: number, length: number) => number} */
    const excess = (start, end, length) =>
      Math.min(start - REVEAL_MARGIN, Math.max(0, end + REVEAL_MARGIN - length));
    for (const target of targets) {
      const { left, right, top, bottom } = target.getBoundingClientRect();
      this.node.scrollBy(
        excess(left - x, right - x, this.node.clientWidth),
        excess(top - y, bottom - y, this.node.clientHeight),
      );
    }
  }

  // A pinch on a touchpad also arrives as a wheel with Ctrl.
  #followWheel() {
    /** @param {WheelEvent} event */
    const onWheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const factor = clamp(Math.exp(-event.deltaY / 100), 1 / ZOOM_STEP, ZOOM_STEP);
      this.zoom(factor, { x: event.clientX, y: event.clientY });
    };
    this.node.addEventListener('wheel', onWheel, { passive: false });
  }

  #followDragging() {
    /** @type {Point | null} */
    let last = null;
    this.node.addEventListener('pointerdown', (event) => {
      const { pointerType, button, target, offsetX, offsetY, clientX: x, clientY: y } = event;
      const { clientWidth, clientHeight } = this.node;
      const onScrollbar = target === this.node && (offsetX > clientWidth || offsetY > clientHeight);
      last = pointerType === 'mouse' && button === 0 && !onScrollbar ? { x, y } : null;
    });
    this.node.addEventListener('pointermove', ({ pointerId, buttons, clientX: x, clientY: y }) => {
      if (buttons !== 1) last = null;
      if (!last) return;
      const dragging = this.node.hasPointerCapture(pointerId);
      if (!dragging && Math.hypot(x - last.x, y - last.y) < DRAG_THRESHOLD) return;
      // The capture also keeps the click that ends a drag away from the boxes.
      this.node.setPointerCapture(pointerId);
      this.node.scrollBy(last.x - x, last.y - y);
      last = { x, y };
    });
  }

  #followPinching() {
    let lastSpread = 0;
    /** @param {TouchEvent} event */
    const onTouch = (event) => {
      const [a, b] = event.touches;
      if (!a || !b) return;
      if (event.cancelable) event.preventDefault();
      const spread = Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY));
      const between = { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 };
      if (event.type === 'touchmove' && lastSpread) this.zoom(spread / lastSpread, between);
      lastSpread = spread;
    };
    this.node.addEventListener('touchstart', onTouch, { passive: false });
    this.node.addEventListener('touchmove', onTouch, { passive: false });
  }
}

/** @type {(node: Element) => Point} */
function middleOfElement(node) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
