// Draws ancestors as a fan: a ring for each generation, with the father's side on the left.

const FAN_ANGLE = (230 / 180) * Math.PI;
// The outer radius and the size of type in each generation, from the first person on.
const FAN_RINGS = [
  { radius: 58, type: 13 },
  { radius: 108, type: 13 },
  { radius: 160, type: 12.5 },
  { radius: 220, type: 12 },
  { radius: 320, type: 12 },
  { radius: 420, type: 11.5 },
  { radius: 530, type: 11 },
  { radius: 650, type: 9.5 },
  { radius: 760, type: 7.5 },
];
const FAN_GENERATIONS = FAN_RINGS.length - 1;
// Further out a sector is longer than wide, and its text runs along the radius.
const LAST_CURVED_GENERATION = 3;
const FAN_MARGIN = 14;

/** @typedef {{inner: number, outer: number, start: number, end: number, type: number}} Sector */

/** @type {(sheet: Sheet, entries: Entry[], generations: number) => void} */
function drawFan(sheet, entries, generations) {
  sheet.clear('fan');
  const shown = entries.filter(({ generation }) => generation <= generations);
  const rim = Math.max(...shown.map(({ generation }) => generation));
  const radius = sectorOf(2 ** rim, rim).outer + FAN_MARGIN;
  const below = Math.max(-radius * Math.cos(FAN_ANGLE / 2), sectorOf(1, 0).outer) + FAN_MARGIN;
  sheet.size = { width: 2 * radius, height: radius + below };
  const viewBox = `${-radius} ${-radius} ${sheet.size.width} ${sheet.size.height}`;
  const fan = svgElement('svg', { viewBox, ...sheet.size });
  const font = getComputedStyle(sheet.node).fontFamily;
  for (const entry of shown) {
    if (entry.generation < rim) fan.append(...unknownParents(entry));
    const isLast = entry.generation === rim || entry.kin.length === 0;
    fan.append(fanPerson(sheet, entry, font, isLast && (!entry.complete || entry.kin.length > 0)));
  }
  sheet.node.append(fan);
}

/** @type {(number: number, generation: number) => Sector} Angles run clockwise from the top. */
function sectorOf(number, generation) {
  const angle = FAN_ANGLE / 2 ** generation;
  const start = (number - 2 ** generation) * angle - FAN_ANGLE / 2;
  const { radius: outer = 0, type = 0 } = FAN_RINGS[generation] ?? {};
  return { inner: FAN_RINGS[generation - 1]?.radius ?? 0, outer, start, end: start + angle, type };
}

/** @type {(radius: number, angle: number) => string} */
const polar = (radius, angle) => `${radius * Math.sin(angle)} ${-radius * Math.cos(angle)}`;

/** @type {(radius: number, from: number, to: number) => string} Lacks its first command. */
const arc = (radius, from, to) =>
  `${polar(radius, from)}A${radius} ${radius} 0 0 ${to > from ? 1 : 0} ${polar(radius, to)}`;

/** @type {(sector: Sector, classes: string) => SVGElement} */
function sectorShape({ inner, outer, start, end }, classes) {
  if (inner === 0) return svgElement('circle', { r: outer - 1, class: classes });
  // A pixel is left free all round, so that neighbours' outlines do not hide each other.
  const [near, far] = [inner + 1, outer - 1];
  const outside = arc(far, start + 1 / far, end - 1 / far);
  const inside = arc(near, end - 1 / near, start + 1 / near);
  return svgElement('path', { d: `M${outside}L${inside}Z`, class: classes });
}

/** @param {Entry} entry */
function unknownParents({ complete, loops, kin, number, generation }) {
  if (!complete || loops) return [];
  const gaps = [0, 1].filter((side) => !kin.some(({ ordinal }) => ordinal === side));
  return gaps.map((side) => {
    const shape = sectorShape(sectorOf(2 * Number(number) + side, generation + 1), 'gap');
    shape.append(svgElement('title', {}, `No ${side === 0 ? 'father' : 'mother'} known`));
    return shape;
  });
}

/** @type {(sheet: Sheet, entry: Entry, font: string, goesOn: boolean) => SVGElement} */
function fanPerson(sheet, entry, font, goesOn) {
  const { person, first, repeats, link, generation } = entry;
  const sector = sectorOf(Number(entry.number), generation);
  const { inner, outer, start, end } = sector;
  const repeated = first || repeats.length > 0;
  const classes = `person ${branchOf(entry)} ${repeated ? 'repeated' : ''}`;
  const group = svgElement(
    'g',
    { class: classes, ...sheet.enrol(subjectOf(entry, 'ancestors')) },
    svgElement('title', {}, listed(person.name, person.life)),
    sectorShape(sector, 'sector'),
    ...(generation > 0 && generation <= LAST_CURVED_GENERATION
      ? curvedLabel(entry, sector, font)
      : straightLabel(entry, sector, font)),
  );
  /** @type {(radius: number, inset: number, name: string) => void} */
  const mark = (radius, inset, name) => {
    const d = `M${arc(radius, start + inset * (end - start), end - inset * (end - start))}`;
    group.append(svgElement('path', { d, class: name }));
  };
  if (goesOn) mark(outer + 4, 0.3, 'goes-on');
  if (link) mark(inner + 3, 0.05, 'not-by-birth');
  return group;
}

/** @type {(entry: Entry, sector: Sector, font: string) => SVGElement[]} */
function curvedLabel({ person, number }, { inner, outer, start, end, type }, font) {
  const middle = (inner + outer) / 2;
  const room = { width: (middle - type) * (end - start) - 8, height: outer - inner - 6 };
  // Below the horizontal the text runs the other way, so as not to stand on its head.
  const turned = Math.abs(start + end) > Math.PI;
  return fitLabel(person, room, type, font).flatMap(({ text, attributes, offset }, at) => {
    const id = `arc-${number}-${at}`;
    const d = turned ? arc(middle + offset, end, start) : arc(middle - offset, start, end);
    const along = svgElement('textPath', { href: `#${id}`, startOffset: '50%' }, text);
    return [svgElement('path', { id, d: `M${d}` }), svgElement('text', attributes, along)];
  });
}

/** @type {(entry: Entry, sector: Sector, font: string) => SVGElement[]} */
function straightLabel({ person }, { inner, outer, start, end, type }, font) {
  const angle = (start + end) / 2;
  const degrees = (angle * 180) / Math.PI + (angle < 0 ? 90 : -90);
  const isCentre = inner === 0;
  const room = isCentre
    ? { width: 1.65 * outer, height: 1.2 * outer }
    : { width: outer - inner - 10, height: (inner + 10) * (end - start) - 2 };
  const transform = isCentre
    ? ''
    : `translate(${polar((inner + outer) / 2, angle)}) rotate(${degrees})`;
  return fitLabel(person, room, type, font).map(({ text, attributes, offset }) =>
    svgElement('text', { ...attributes, y: offset, transform }, text),
  );
}
