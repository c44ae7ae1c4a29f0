// Draws descendants. Each partner stands under the person, and leads to the children of the two.

const PARTNER_INDENT = 18;
const CHILD_INDENT = 24;
const PARTNER_GAP = 4;
const FAMILY_GAP = 8;
// Not blue or red, which would be read as a child's sex.
const FAMILY_COLOURS = ['branch-5', 'branch-3', 'branch-4'];

/**
 * A descendant, followed by their families; or a family, followed by its children.
 * @typedef {object} Descent
 * @property {Box} box
 * @property {boolean} isFamily
 * @property {number} generation
 * @property {string} line The classes of the line that leads here.
 * @property {Descent[]} next
 */

/** @type {(sheet: Sheet, start: Entry, folding: Folding) => void} */
function drawDescendants(sheet, start, folding) {
  sheet.clear('descendants');
  const root = d3.hierarchy(descentOf(sheet, start, folding, 'start'), ({ next }) => next);
  const all = root.descendants().map(({ data }) => data);
  sheet.measure(all.map(({ box }) => box));
  const edges = columnEdges(
    all.map(({ box, generation, isFamily }) => ({
      generation,
      width: box.width + (isFamily ? PARTNER_INDENT : 0),
    })),
  );
  root.each(({ data: { box, generation, isFamily } }) => {
    const edge = sheet.narrow ? generation * (PARTNER_INDENT + CHILD_INDENT) : edges[generation];
    box.x = (edge ?? 0) + (isFamily ? PARTNER_INDENT : 0);
  });
  stackDescent(root.data, 0, sheet.narrow);
  for (const { source, target } of root.links()) {
    const lineBetween = source.data.isFamily && !sheet.narrow ? lineAcross : lineToIndented;
    sheet.connect(lineBetween(source.data.box, target.data.box), target.data.line);
  }
  all.sort((a, b) => (sheet.narrow ? 0 : a.generation - b.generation) || a.box.y - b.box.y);
  sheet.place(
    all.map(({ box }) => box),
    TOGGLE_OVERHANG,
  );
}

/** @type {(sheet: Sheet, entry: Entry, folding: Folding, colour: string, from?: string) => Descent} */
function descentOf(sheet, entry, folding, colour, from) {
  const { generation, number, kin } = entry;
  const box = entryBox(sheet, entry, folding, colour, from);
  let last = 0;
  const next = (folding.isOpen(entry) ? entry.families : []).map((family, at) => {
    const key = `${number} ${family.id}`;
    const shared = FAMILY_COLOURS[(generation + at) % FAMILY_COLOURS.length] ?? '';
    const before = last;
    last += family.children;
    const children = kin
      .filter(({ ordinal }) => ordinal > before && ordinal <= last)
      .map((child) => descentOf(sheet, child, folding, shared, family.partner ? key : number));
    const box = partnerBox(sheet, entry, family, key);
    box.node.classList.add('partner', shared);
    return { box, isFamily: true, generation, line: 'plain', next: children };
  });
  return { box, isFamily: false, generation, line: lineClassesOf(entry, colour), next };
}

/** @type {(sheet: Sheet, entry: Entry, family: Family, key: string) => Box} */
function partnerBox(sheet, entry, family, key) {
  const note = familyInWords(family);
  if (!family.partner) return unknownBox('Unknown partner', note);
  const person = personOfLabel(family.partner);
  const relation = listed(`Partner of ${entry.person.name}`, note);
  const subject = { key, from: entry.number, person, relation };
  const face = personElement(sheet, subject, nameElement(person.name), optionalText('life', note));
  return newBox('', face);
}

/**
 * Everybody stands at the head of their own descendants, not midway. So a couple stays together, and
 * the top of a chart of any size shows a family.
 * @type {(descent: Descent, top: number, narrow: boolean) => number} Where the next may start.
 */
function stackDescent({ box, isFamily, next }, top, narrow) {
  box.y = top;
  const bottom = top + box.height;
  if (next.length === 0) return bottom + (isFamily ? PARTNER_GAP : ROW_GAP);
  let y = bottom + (isFamily ? ROW_GAP : PARTNER_GAP);
  const [first] = next;
  if (first && isFamily && !narrow) {
    // Level with the first child, for a straight line.
    const lead = (first.box.height - box.height) / 2;
    y = top - Math.min(lead, PARTNER_GAP);
    box.y = y + lead;
  }
  for (const descent of next) y = stackDescent(descent, y, narrow);
  return Math.max(y, box.y + box.height) + (isFamily ? FAMILY_GAP : PARTNER_GAP);
}
