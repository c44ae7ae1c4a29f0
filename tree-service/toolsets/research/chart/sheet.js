// What charts are drawn on: boxes of HTML, so that the browser wraps their text, over lines of SVG.

const SHEET_MARGIN = { x: 14, y: 12 };
const CORNER_RADIUS = 8;
const READABLE_SCALE = 0.8;
// Still legible, and worth it to have all in view.
const SMALL_SCALE = 0.6;
// Below this width, generations are indented under each other instead of standing side by side.
const NARROW_ROOM = 500;

/** @typedef {Point & Size & {node: HTMLElement}} Box */

class Sheet {
  node = element('div', { class: 'sheet' });
  /** @type {Size} Of the drawing. */
  size = { width: 0, height: 0 };
  /** @type {Size} In which it will be shown. */
  room = { width: 0, height: 0 };
  /** @type {Map<string, Subject>} By key. */
  subjects = new Map();
  #lines = svgElement('svg', { class: 'lines', 'aria-hidden': 'true' });

  get narrow() {
    return this.room.width < NARROW_ROOM;
  }

  /** The scale at which all of the drawing is in view. */
  get fittingScale() {
    return Math.min(this.room.width / this.size.width, this.room.height / this.size.height);
  }

  /** @param {number} least If the drawing fits only below this scale, it is scrolled instead. */
  scaleToRead(least) {
    if (this.fittingScale >= least) return Math.min(this.fittingScale, 1);
    return clamp(this.room.width / this.size.width, READABLE_SCALE, 1);
  }

  /** @param {string} kind Of the next drawing, as a class. */
  clear(kind) {
    this.subjects.clear();
    this.#lines.replaceChildren();
    this.node.className = `sheet ${kind} ${this.narrow ? 'narrow' : 'wide'}`;
    this.node.replaceChildren(this.#lines);
  }

  /**
   * The attributes that make an element stand for `subject`.
   * @param {Subject} subject
   */
  enrol(subject) {
    const { key, person, relation } = subject;
    this.subjects.set(key, subject);
    return {
      'data-key': key,
      role: 'button',
      tabindex: '-1',
      'aria-haspopup': 'dialog',
      'aria-label': [person.name, person.life, relation].filter(Boolean).join(', '),
    };
  }

  /**
   * Gives the boxes their sizes, all at once because each measuring lays out the page.
   * @param {Box[]} boxes
   */
  measure(boxes) {
    for (const { node } of boxes) this.node.append(node);
    for (const box of boxes) {
      box.width = box.node.offsetWidth;
      box.height = box.node.offsetHeight;
    }
  }

  /**
   * A line through the points, with rounded corners.
   * @param {Point[]} points
   * @param {string} classes
   */
  connect(points, classes) {
    const steps = points.map((point, at) => {
      const [before, after] = [points[at - 1], points[at + 1]];
      if (!before || !after) return `${before ? 'L' : 'M'}${point.x} ${point.y}`;
      return `L${towards(point, before)}Q${point.x} ${point.y} ${towards(point, after)}`;
    });
    this.#lines.append(svgElement('path', { d: steps.join(''), class: classes }));
  }

  /**
   * Moves the boxes to their places, which may have any origin.
   * @param {Box[]} boxes In the order in which they are read.
   * @param {number} overhang Of the buttons at their right edge.
   */
  place(boxes, overhang) {
    /** @param {(box: Box) => number} of */
    const most = (of) => boxes.reduce((found, box) => Math.max(found, of(box)), -Infinity);
    const [left, top] = [
      SHEET_MARGIN.x + most(({ x }) => -x),
      SHEET_MARGIN.y + most(({ y }) => -y),
    ];
    for (const { node, x, y } of boxes) {
      node.style.left = `${left + x}px`;
      node.style.top = `${top + y}px`;
      this.node.append(node);
    }
    this.#lines.style.translate = `${left}px ${top}px`;
    this.size = {
      width: left + most(({ x, width }) => x + width) + overhang + SHEET_MARGIN.x,
      height: top + most(({ y, height }) => y + height) + SHEET_MARGIN.y,
    };
  }
}

/** @type {(corner: Point, other: Point) => string} Where the rounding of a corner ends. */
function towards(corner, other) {
  const [dx, dy] = [other.x - corner.x, other.y - corner.y];
  const share = Math.min(CORNER_RADIUS / Math.hypot(dx, dy), 0.5);
  return `${corner.x + dx * share} ${corner.y + dy * share}`;
}
