// What is read: the same people, pages and pairs in every run, none of them twice. A read is a tool
// call (`name`, `args`), the same request to Gramps (`path`), and the `marks` of a real answer.
const PAGE_SIZE = 20;
const SERIES = 1000;
const PROFILES = 200;
const SPARE = 100;

/** Another BENCH_SEED draws other misspellings and copies, on which no matcher was tuned. */
export const SEED = Number(process.env.BENCH_SEED ?? 1);

/** A seeded source of whole numbers below a limit (Park and Miller's). */
export function seeded(state) {
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}

export function shuffled(items, random) {
  const result = [...items];
  for (let last = result.length - 1; last > 0; last--) {
    const other = random(last + 1);
    [result[last], result[other]] = [result[other], result[last]];
  }
  return result;
}

const person = (handle) => ({
  name: 'get_object',
  args: { object_type: 'people', handle },
  path: `/people/${handle}`,
  marks: [handle, 'primary_name'],
});

const profile = (handle) => ({
  name: 'get_object',
  args: { object_type: 'people', handle, profile: ['self'] },
  path: `/people/${handle}?profile=self`,
  marks: [handle, 'name_surname'],
});

const page = (number) => ({
  name: 'list_objects',
  args: { object_type: 'people', page: number, pagesize: PAGE_SIZE },
  path: `/people/?page=${number}&pagesize=${PAGE_SIZE}`,
  marks: ['primary_name'],
});

const pair = ([handle1, handle2]) => ({
  name: 'get_relation',
  args: { handle1, handle2 },
  path: `/relations/${handle1}/${handle2}`,
  marks: ['relationship_string'],
});

/** Pairs a person with any descendant of any ancestor, by birth or otherwise, or of their own. */
function relatedPairs(handles, families, random) {
  const links = new Map(handles.map((handle) => [handle, { parents: [], children: [] }]));
  for (const { father_handle, mother_handle, child_ref_list } of families) {
    for (const parent of [father_handle, mother_handle].filter(Boolean)) {
      for (const { ref: child } of child_ref_list) {
        links.get(child).parents.push(parent);
        links.get(parent).children.push(child);
      }
    }
  }
  const anyAlong = (direction, start) => {
    const reached = new Set([start]);
    for (const handle of reached) {
      for (const next of links.get(handle)[direction]) reached.add(next);
    }
    return [...reached][random(reached.size)];
  };
  const pairs = new Map();
  while (pairs.size < SERIES) {
    const first = handles[random(handles.length)];
    const second = anyAlong('children', anyAlong('parents', first));
    if (first !== second) pairs.set([first, second].sort().join(), [first, second]);
  }
  return [...pairs.values()];
}

/** `crowd` is everybody who is not in `people`, `profiles` or `spare`, which is there to pop. */
export async function drawSample(backend) {
  const random = seeded(1);
  const people = await backend.records('people', ['handle']);
  const members = ['handle', 'father_handle', 'mother_handle', 'child_ref_list'];
  const families = await backend.records('families', members);
  const handles = people.map(({ handle }) => handle);
  const numbers = Array.from({ length: handles.length / PAGE_SIZE }, (_, index) => index + 1);
  const unread = shuffled(handles, random);
  return {
    people: unread.splice(0, SERIES).map(person),
    profiles: unread.splice(0, PROFILES).map(profile),
    spare: unread.splice(0, SPARE).map(person),
    crowd: unread.map(person),
    pages: shuffled(numbers, random).slice(0, SERIES).map(page),
    pairs: relatedPairs(handles, families, random).map(pair),
  };
}
