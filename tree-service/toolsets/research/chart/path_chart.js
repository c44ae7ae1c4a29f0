// The path of trace_kinship: older generations above, and a new column wherever it turns.

const PATH_GAP = { x: 22, y: 20 };
const STEP_ROWS = { parent: -1, child: 1, sibling: 0, partner: 0 };

/** @implements {Chart} */
class PathChart {
  startKey = 'step 0';

  #kinship;

  /**
   * @param {Kinship} kinship With a path.
   * @param {string | undefined} tree
   */
  constructor(kinship, tree) {
    this.#kinship = kinship;
    this.tree = tree;
    this.title = `From ${kinship.path[0]?.name} to ${kinship.path.at(-1)?.name}`;
  }

  summary = () => ({ text: this.#kinship.summary, offers: [] });
  controls = () => [];
  actionsFor = () => [];
  /** @param {Sheet} sheet */
  openingScale = (sheet) => sheet.scaleToRead(SMALL_SCALE);

  /** @param {Sheet} sheet */
  drawToFit(sheet) {
    this.draw(sheet);
  }

  /** @param {Sheet} sheet */
  draw(sheet) {
    const { path } = this.#kinship;
    let cells = cellsOf(path);
    sheet.clear(sheet.narrow || cells.some(({ x }) => x > 2) ? 'path compact' : 'path');
    // A narrow frame has room for two columns. More become one, in the order of the path.
    if (sheet.narrow && cells.some(({ x }) => x > 1)) cells = path.map((_, y) => ({ x: 0, y }));
    const boxes = path.map((person, at) => pathBox(sheet, path, person, at));
    sheet.measure(boxes);
    const width = Math.max(...boxes.map((box) => box.width)) + PATH_GAP.x;
    stackRows(boxes, cells);
    for (const [at, box] of boxes.entries()) {
      box.x = (cells[at]?.x ?? 0) * width - box.width / 2;
      const [before, person] = [boxes[at - 1], path[at]];
      const byBirth = !person?.link || person.link === 'unknown';
      const classes = person?.step === 'partner' ? 'couple' : byBirth ? '' : 'not-by-birth';
      if (before) sheet.connect(pathLine(before, box), classes);
    }
    sheet.place(boxes, 0);
  }
}

/** @type {(path: PathPerson[]) => Point[]} Each person's column and row. */
function cellsOf(path) {
  const moves = path.map(({ step }) => (step ? STEP_ROWS[step] : 0));
  let [x, y] = [0, 0];
  return moves.map((move, at) => {
    const turnsHere = move * (moves[at + 1] ?? 0) < 0;
    const turnedBefore = move * (moves[at - 1] ?? 0) < 0;
    // Somebody at whom the path turns stands between the two columns.
    if (at > 0) x += move === 0 ? 1 : (Number(turnsHere) + Number(turnedBefore)) / 2;
    y += move;
    return { x, y };
  });
}

/** @type {(boxes: Box[], cells: Point[]) => void} The boxes of a row become equally high. */
function stackRows(boxes, cells) {
  let y = 0;
  for (const row of [...new Set(cells.map((cell) => cell.y))].sort((a, b) => a - b)) {
    const members = boxes.filter((_, at) => cells[at]?.y === row);
    const height = Math.max(...members.map((box) => box.height));
    for (const box of members) {
      Object.assign(box, { y, height });
      box.node.style.height = `${height}px`;
    }
    y += height + PATH_GAP.y;
  }
}

/** @type {(sheet: Sheet, path: PathPerson[], person: PathPerson, at: number) => Box} */
function pathBox(sheet, path, person, at) {
  const before = path[at - 1];
  const relation = before ? `${capitalised(person.as ?? '')} of ${before.name}` : '';
  const face = personElement(
    sheet,
    { key: `step ${at}`, from: `step ${at - 1}`, person, relation },
    optionalText('as', before && `${possessiveOf(before)} ${person.as}`),
    nameElement(person.name),
    optionalText('life', person.life),
  );
  /** @type {(people: PathPerson[], step: string) => boolean} */
  const allAre = (people, step) => people.every((each) => each.step === step);
  const isCommon = allAre(path.slice(1, at + 1), 'parent') && allAre(path.slice(at + 1), 'child');
  const isEnd = at === 0 || at === path.length - 1;
  return newBox(isEnd ? 'start' : isCommon ? 'branch-3 common' : 'branch-5', face);
}

/** @type {(from: Box, to: Box) => Point[]} Between the middles, which the boxes cover. */
function pathLine(from, to) {
  /** @param {Box} box */
  const centreOf = (box) => ({ x: box.x + box.width / 2, y: middleOf(box) });
  const [start, end] = [centreOf(from), centreOf(to)];
  const [upper, lower] = from.y < to.y ? [from, to] : [to, from];
  const y = start.y === end.y ? end.y : (upper.y + upper.height + lower.y) / 2;
  return [start, { x: start.x, y }, { x: end.x, y }, end];
}
