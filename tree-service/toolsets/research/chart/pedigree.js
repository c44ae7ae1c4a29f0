// Draws ancestors as a tree, with each father above his child and each mother below.

const PEDIGREE_INDENT = 32;

/**
 * @typedef {object} Ancestor
 * @property {Box} box
 * @property {number} ordinal
 * @property {string} line The classes of the line that leads here.
 * @property {Ancestor[]} parents
 */

/** @type {(sheet: Sheet, start: Entry, folding: Folding) => void} */
function drawPedigree(sheet, start, folding) {
  sheet.clear('pedigree');
  const first = ancestorOf(sheet, start, folding);
  const root = d3.hierarchy(first, ({ parents }) => parents);
  sheet.measure(root.descendants().map(({ data }) => data.box));
  const boxes = sheet.narrow ? indentAncestors(first) : setAncestorsInColumns(root);
  const lineBetween = sheet.narrow ? lineToIndented : lineAcross;
  for (const { source, target } of root.links())
    sheet.connect(lineBetween(source.data.box, target.data.box), target.data.line);
  sheet.place(boxes, TOGGLE_OVERHANG);
}

/** @type {(sheet: Sheet, entry: Entry, folding: Folding) => Ancestor} */
function ancestorOf(sheet, entry, folding) {
  const box = entryBox(sheet, entry, folding, branchOf(entry));
  const kin = folding.isOpen(entry) ? entry.kin : [];
  const parents = kin.map((parent) => ancestorOf(sheet, parent, folding));
  if (kin.length > 0 && entry.missing) {
    const ordinal = entry.missing === 'father' ? 0 : 1;
    const gap = unknownBox(`No ${entry.missing} known`);
    parents.splice(ordinal, 0, { box: gap, ordinal, line: 'plain', parents: [] });
  }
  return { box, ordinal: entry.ordinal, line: lineClassesOf(entry, branchOf(entry)), parents };
}

/** @type {(root: import('d3-hierarchy').HierarchyNode<Ancestor>) => Box[]} */
function setAncestorsInColumns(root) {
  /** @type {import('d3-hierarchy').TreeLayout<Ancestor>} */
  const layout = d3.tree();
  layout.nodeSize([1, 1]).separation((a, b) => {
    const gap = a.parent === b.parent ? ROW_GAP : 2 * ROW_GAP;
    return (a.data.box.height + b.data.box.height) / 2 + gap;
  });
  const nodes = layout(root).descendants();
  const edges = columnEdges(nodes.map(({ depth, data }) => ({ generation: depth, ...data.box })));
  return nodes.map(({ x: middle, depth, data: { box } }) =>
    Object.assign(box, { x: edges[depth], y: Math.round(middle - box.height / 2) }),
  );
}

/** @type {(first: Ancestor) => Box[]} A row for each person. */
function indentAncestors(first) {
  /** @type {Box[]} */
  const boxes = [];
  let y = 0;
  /** @type {(ancestor: Ancestor, x: number) => void} */
  const stack = ({ box, parents }, x) => {
    for (const parent of parents) if (parent.ordinal === 0) stack(parent, x + PEDIGREE_INDENT);
    boxes.push(Object.assign(box, { x, y }));
    y += box.height + ROW_GAP;
    for (const parent of parents) if (parent.ordinal === 1) stack(parent, x + PEDIGREE_INDENT);
  };
  stack(first, 0);
  return boxes;
}
