// A seeded tree with every kind of kinship, for comparing our answers with Gramps' own.
import { personNamed } from './gramps.js';

const [FEMALE, MALE, UNKNOWN, OTHER] = [0, 1, 2, 3];
const GENDERS = [FEMALE, MALE, UNKNOWN, OTHER];
const NOT_BY_BIRTH = ['Adopted', 'Stepchild', 'Foster', 'Sponsored', 'None', 'Unknown', 'Ward'];
const FAMILY_TYPES = ['Married', 'Unmarried', 'Civil Union', 'Unknown', 'Handfasted'];
const PAIRS = 200;

class Tree {
  people = [];
  events = [];
  families = [];
  pairs = new Map();
  #seed;
  #state;

  constructor(seed) {
    this.#seed = seed;
    this.#state = seed;
  }

  pick(choices) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor((this.#state / 2 ** 32) * choices.length)];
  }

  #add(list, _class, fields) {
    const handle = `kin${this.#seed}${_class}${list.length}`;
    list.push({ _class, handle, ...fields });
    return handle;
  }

  person(gender = this.pick(GENDERS)) {
    const name = personNamed(`Kin${this.people.length}`, 'Tangle');
    return this.#add(this.people, 'Person', { gender, ...name });
  }

  /** A child is a handle, or `[handle, relation to the father, relation to the mother]`. */
  family(father, mother, children, { type = 'Married', event } = {}) {
    const events = event ? [this.#add(this.events, 'Event', { type: event })] : [];
    this.#add(this.families, 'Family', {
      type,
      ...(father && { father_handle: father }),
      ...(mother && { mother_handle: mother }),
      event_ref_list: events.map((ref) => ({ ref, role: 'Family' })),
      child_ref_list: children.map((child) => {
        const [ref, frel = 'Birth', mrel = 'Birth'] = [child].flat();
        return { ref, frel, mrel };
      }),
    });
  }

  couple() {
    return [this.person(MALE), this.person(FEMALE)];
  }

  /** `top`, then one descendant in each of so many generations. */
  line(top, generations) {
    const line = [top];
    while (line.length <= generations) {
      const child = this.person();
      if (this.pick([MALE, FEMALE]) === MALE) this.family(line.at(-1), undefined, [child]);
      else this.family(undefined, line.at(-1), [child]);
      line.push(child);
    }
    return line;
  }

  ask(person, ...others) {
    for (const other of others) this.pairs.set(`${person} ${other}`, [person, other]);
  }

  askBothWays(person, ...others) {
    this.ask(person, ...others);
    for (const other of others) this.ask(other, person);
  }
}

/** Two lines from one couple, of which one runs past the default depth. */
function addLongLines(tree) {
  const [father, mother] = tree.couple();
  const [long, short] = [tree.line(tree.person(), 14), tree.line(tree.person(), 4)];
  tree.family(father, mother, [long[0], short[0]]);
  tree.askBothWays(father, long[0], long[1], long[2], long[4], long[13], long[14]);
  tree.askBothWays(short[0], long[0], long[1], long[2], long[5]);
  tree.askBothWays(short[1], long[1], long[2], long[3], long[13]);
  tree.ask(short[4], long[4], long[7], long[14], short[4]);
}

function addPartners(tree) {
  const person = tree.person();
  const marry = (gender, options) => {
    const partner = tree.person(gender);
    tree.family(person, partner, [], options);
    tree.ask(person, partner);
    return partner;
  };
  for (const gender of GENDERS) marry(gender, { event: 'Marriage' });
  for (const type of FAMILY_TYPES) {
    const partner = marry(undefined, { type, event: tree.pick(['Divorce', 'Annulment']) });
    tree.ask(partner, person);
    if (type !== 'Married') marry(undefined, { type });
  }
  const remarried = marry(FEMALE, { event: 'Divorce' });
  tree.family(person, remarried, []);
}

/** Siblings of every kind, with their in-laws. */
function addPatchwork(tree) {
  const [[father, mother], [stepfather, stepmother]] = [tree.couple(), tree.couple()];
  const full = GENDERS.map((gender) => tree.person(gender));
  const taken = NOT_BY_BIRTH.map((relation) => [tree.person(), relation, relation]);
  const [half, step, motherless, inLaw] = [1, 2, 3, 4].map(() => tree.person());
  tree.family(father, mother, [...full, ...taken]);
  tree.family(stepfather, stepmother, [step]);
  tree.family(father, stepmother, [half, [step, 'Stepchild'], [full[0], 'Birth', 'Stepchild']]);
  tree.family(father, undefined, [motherless]);
  tree.family(full[1], inLaw, []);
  const [, nephew] = tree.line(taken[0][0], 1);
  tree.ask(half, ...full, step, motherless);
  tree.ask(mother, ...full, stepmother);
  tree.askBothWays(full[0], full[1], step, stepmother, nephew);
  tree.askBothWays(inLaw, father, full[2]);
  for (const [child] of taken) {
    tree.ask(child, tree.pick([father, mother]));
    tree.ask(full[1], child);
  }
}

function addOrphans(tree) {
  const [one, other] = [tree.line(tree.person(), 1), tree.line(tree.person(), 1)];
  tree.family(undefined, undefined, [one[0], other[0]]);
  tree.ask(one[0], ...other);
  tree.ask(one[1], ...other);
}

/** A near link beside a shorter but deeper one, on which the two routes disagree. */
function addTwoRoutes(tree) {
  const [elder, cousin, younger] = [tree.person(MALE), tree.person(FEMALE), tree.person()];
  const [direct, side] = [tree.line(elder, 4), tree.line(cousin, 2)];
  const [ancestor, uncle] = [tree.person(), tree.person()];
  tree.family(ancestor, undefined, [cousin, uncle]);
  tree.family(uncle, undefined, [elder]);
  tree.family(direct.at(-1), side.at(-1), [younger]);
  tree.askBothWays(younger, elder);
}

/** Generations that marry among themselves, so that most are related in several ways. */
function addVillage(tree) {
  const born = () => [FEMALE, MALE, FEMALE, MALE, FEMALE, MALE].map((sex) => tree.person(sex));
  const relation = () => tree.pick([...Array(6).fill('Birth'), tree.pick(NOT_BY_BIRTH)]);
  const generations = [born()];
  while (generations.length < 6) {
    const [parents, children] = [generations.at(-1), born()];
    for (const first of [0, 2, 4]) {
      const [father, mother] = [parents[tree.pick([1, 3, 5])], parents[first]];
      const brood = children.slice(first, first + 2).map((c) => [c, relation(), relation()]);
      tree.family(father, mother, brood, { type: tree.pick(FAMILY_TYPES) });
    }
    generations.push(children);
  }
  return generations.flat();
}

/**
 * `objects` suits one `POST /objects/`; `pairs` holds `[handle, handle]`. The whole number `seed`
 * is part of every handle.
 */
export function tangledFamilies(seed) {
  const tree = new Tree(seed);
  for (const add of [addLongLines, addPartners, addPatchwork, addOrphans, addTwoRoutes]) add(tree);
  const villagers = addVillage(tree);
  const everyone = tree.people.map(({ handle }) => handle);
  while (tree.pairs.size < PAIRS) {
    const among = tree.pairs.size < PAIRS - 10 ? villagers : everyone;
    tree.ask(tree.pick(among), tree.pick(among));
  }
  return {
    objects: [...tree.people, ...tree.events, ...tree.families],
    pairs: [...tree.pairs.values()],
  };
}
