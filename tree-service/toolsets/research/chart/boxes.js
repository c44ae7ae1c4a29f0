// The boxes of people and families, and the lines from one to the next.

const TOGGLE_OVERHANG = 10;
const ROW_GAP = 8;
const COLUMN_GAP = 38;

/**
 * What a drawing needs of its chart.
 * @typedef {object} Folding
 * @property {Direction} direction
 * @property {(entry: Entry) => boolean} isOpen
 * @property {(entry: Entry) => void} toggle
 * @property {(from: Entry, to: Entry) => void} jump
 */

/** @type {(classes: string, ...children: (Node | null)[]) => Box} */
function newBox(classes, ...children) {
  const node = element('div', { class: `box ${classes}` }, ...children);
  return { node, x: 0, y: 0, width: 0, height: 0 };
}

/** @type {(name: string, text: string | false | undefined) => HTMLElement | null} */
const optionalText = (name, text) => (text ? element('span', { class: name }, text) : null);

/** @param {string} name */
const nameElement = (name) => element('span', { class: 'name', dir: 'auto' }, name);

/** @type {(sheet: Sheet, subject: Subject, ...content: (Node | null)[]) => HTMLElement} */
const personElement = (sheet, subject, ...content) =>
  element('div', { class: 'person', ...sheet.enrol(subject) }, ...content);

/** @type {(entry: Entry, direction: Direction) => Subject} */
const subjectOf = (entry, direction) => ({
  key: entry.number,
  from: entry.from?.number,
  person: entry.person,
  relation: listed(relationInWords(entry, direction), entry.first ? sameAs(entry.first) : ''),
  entry,
});

/** @param {Entry} entry The class that colours an ancestor: each grandparent has a colour. */
function branchOf(entry) {
  const [, parent, grandparent] = lineTo(entry);
  return parent ? `branch-${2 * parent.ordinal + (grandparent?.ordinal ?? 0)}` : 'start';
}

/** @type {(entry: Entry, colour: string) => string} The classes of the line to an entry. */
const lineClassesOf = (entry, colour) => `${colour} ${entry.link ? 'not-by-birth' : ''}`;

/** @type {(sheet: Sheet, entry: Entry, folding: Folding, colour: string, from?: string) => Box} */
function entryBox(sheet, entry, folding, colour, from = entry.from?.number) {
  const { person, first, loops, link, repeats } = entry;
  const face = personElement(
    sheet,
    { ...subjectOf(entry, folding.direction), from },
    nameElement(person.name),
    element(
      'span',
      { class: 'facts' },
      element('span', { class: 'life' }, person.life ?? ''),
      element('span', { class: 'number' }, shortNumber(entry)),
    ),
    optionalText('tag link', link && linkInWords(link)),
    optionalText('tag', first ? `${loops ? 'loop: ' : ''}${sameAs(first)}` : ''),
    optionalText('tag', repeats.length > 0 && alsoAs(repeats)),
  );
  const kind = loops ? 'repeat loop' : first ? 'repeat' : '';
  return newBox(`${colour} ${kind}`, face, sequelMark(entry, folding));
}

/**
 * What follows a person: the way to their first entry, a toggle, or the bar that ends their line.
 * The keyboard reaches the same actions through the person.
 * @type {(entry: Entry, folding: Folding) => HTMLElement}
 */
function sequelMark(entry, { direction, isOpen, toggle, jump }) {
  const { first, complete, person, number } = entry;
  const { allKin, end } = NUMBERINGS[direction];
  if (first) {
    const label = `Go to the first entry of ${person.name}`;
    const attributes = { class: 'jump', tabindex: '-1', 'aria-label': label, title: label };
    return button(attributes, () => jump(entry, first), icon('jump'));
  }
  if (complete && !hasSequel(entry))
    return element('span', { class: 'end', role: 'img', title: end });
  const shown = complete && isOpen(entry);
  const attributes = {
    class: 'toggle',
    tabindex: '-1',
    'data-key': `toggle ${number}`,
    'aria-label': `${capitalised(allKin)} of ${person.name}`,
    'aria-expanded': String(shown),
  };
  return button(attributes, () => toggle(entry), icon(shown ? 'minus' : 'plus'));
}

/** @type {(words: string, note?: string) => Box} */
const unknownBox = (words, note) =>
  newBox('unknown', element('div', {}, words, optionalText('life', note)));

/** @param {Box} box */
const middleOf = ({ y, height }) => y + height / 2;

/** @type {(from: Box, to: Box) => Point[]} From the right edge to the next column. */
function lineAcross(from, to) {
  const x = to.x - COLUMN_GAP / 2 + TOGGLE_OVERHANG / 2;
  return [
    { x: from.x + from.width, y: middleOf(from) },
    { x, y: middleOf(from) },
    { x, y: middleOf(to) },
    { x: to.x, y: middleOf(to) },
  ];
}

/** @type {(from: Box, to: Box) => Point[]} To a box that is indented above or below. */
function lineToIndented(from, to) {
  const x = (from.x + to.x) / 2;
  return [
    { x, y: to.y < from.y ? from.y : from.y + from.height },
    { x, y: middleOf(to) },
    { x: to.x, y: middleOf(to) },
  ];
}

/**
 * The left edge of each generation's column, which is as wide as its widest box.
 * @param {{generation: number, width: number}[]} boxes
 */
function columnEdges(boxes) {
  /** @type {number[]} */
  const widths = [];
  for (const { generation, width } of boxes)
    widths[generation] = Math.max(widths[generation] ?? 0, width);
  let x = 0;
  return widths.map((width) => {
    const edge = x;
    x += width + COLUMN_GAP;
    return edge;
  });
}
