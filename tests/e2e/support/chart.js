// What the tests of the family chart share: its tree, and ways to read a drawing.
import { personNamed } from './gramps.js';

export const MARKUP = '<img src=x onerror=alert(1)>';
export const LONG_WORD = 'Παπακωνσταντινοπούλου';

const numbered = (name, count) => Array.from({ length: count }, (_, at) => `${name}${at + 1}`);
const [BROOD, LINE] = [numbered('Kid', 205), numbered('Link', 60)];

// Father, mother, children, year of the wedding.
const FAMILIES = [
  // Ada's parents are cousins, and her father has five families.
  ['Bob', 'Cora', ['Ada'], 1850],
  ['Bob', 'Zoe', [{ ref: 'Yves', frel: 'Adopted' }]],
  ['Bob', 'Xenia', [], 1870],
  ['Bob', undefined, ['Walt']],
  ['Bob', undefined, ['Vera']],
  ['Dan', 'Eve', ['Bob']],
  [undefined, 'Fay', ['Cora']],
  ['Gus', 'Hope', ['Dan', 'Fay']],
  ['Ian', undefined, ['Gus']],
  // Ouro is his own grandfather.
  ['Ouro', undefined, ['Boros']],
  ['Boros', undefined, ['Ouro']],
  ['Many', undefined, BROOD],
  ...LINE.slice(1).map((father, at) => [father, undefined, [LINE[at]]]),
  // Full1 has all ancestors of six generations, each named for their number.
  ...numbered('Full', 63).map((child, at) => [`Full${2 * at + 2}`, `Full${2 * at + 3}`, [child]]),
];
const SURNAMES = { Zoe: MARKUP, Xenia: LONG_WORD };

/** For `Gramps.import`. A person's handle and Gramps id are their given name. */
export function chartRecords() {
  const people = new Set();
  const others = FAMILIES.flatMap(([father_handle, mother_handle, children, year], at) => {
    const child_ref_list = children.map((child) => (child.ref ? child : { ref: child }));
    for (const member of [father_handle, mother_handle, ...child_ref_list.map(({ ref }) => ref)])
      if (member) people.add(member);
    const wedding = { handle: `wedding${at}`, type: 'Marriage', date: { dateval: [0, 0, year] } };
    const event_ref_list = year ? [{ ref: wedding.handle, role: 'Family' }] : [];
    const links = { father_handle, mother_handle, child_ref_list, event_ref_list };
    return [
      { _class: 'Family', handle: `family${at}`, ...links },
      ...(year ? [{ _class: 'Event', ...wedding }] : []),
    ];
  });
  const personOf = (handle) => ({
    _class: 'Person',
    handle,
    gramps_id: handle,
    ...personNamed(handle, SURNAMES[handle] ?? 'Wren'),
  });
  return [...[...people].map(personOf), ...others];
}

/** The person under this Ahnentafel or d'Aboville number. */
export const entry = (frame, number) => frame.locator(`.person[data-key="${number}"]`);

/** The names in a tree by number, each with its tags. */
export async function drawn(frame) {
  const entries = await frame.locator('.person:has(.number)').evaluateAll((boxes) =>
    boxes.map((box) => {
      const texts = [...box.querySelectorAll('.name, .tag')].map((node) => node.textContent);
      return [box.dataset.key, texts.join(', ').replace(' Wren', '')];
    }),
  );
  return Object.fromEntries(entries);
}

/** The numbers of those who are wholly in view without any scrolling, in order. */
export function inView(frame) {
  return frame.locator('.viewport').evaluate((viewport) => {
    const room = viewport.getBoundingClientRect();
    const isInView = (person) => {
      const { left, right, top, bottom } = person.getBoundingClientRect();
      const lowest = Math.min(room.bottom, window.innerHeight);
      return left >= room.left && right <= room.right && top >= room.top && bottom <= lowest;
    };
    const keys = [...viewport.querySelectorAll('.person')].filter(isInView);
    return keys.map(({ dataset }) => dataset.key).sort((a, b) => a - b);
  });
}

/** The names of boxes that cover one another. */
export function overlaps(frame) {
  return frame.locator('.box').evaluateAll((boxes) => {
    const meet = (a, b) =>
      a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const areas = boxes.map((box) => box.getBoundingClientRect());
    const covered = boxes.filter((_, at) =>
      areas.slice(0, at).some((area) => meet(area, areas[at])),
    );
    return covered.map((box) => box.textContent);
  });
}

/** What a screen reader calls the element that has the focus. */
export const focused = (frame) =>
  frame.locator(':focus').evaluate((node) => node.ariaLabel ?? node.textContent);
