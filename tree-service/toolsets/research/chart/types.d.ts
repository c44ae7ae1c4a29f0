declare const d3: typeof import('d3-hierarchy');

// What get_lineage and trace_kinship return.

type Direction = 'ancestors' | 'descendants';

interface Person {
  id: string;
  name: string;
  life?: string;
}

interface Family {
  id: string;
  /** "Ada Wren (I0012)". */
  partner?: string;
  married?: string;
  divorced?: boolean;
  /** A person's children are numbered through their families, in order. */
  children: number;
}

interface Row extends Person {
  /** Ahnentafel or d'Aboville, counted from the person whom the call named. */
  number: string;
  /** How the child belongs to the parent, if not by birth. */
  link?: string;
  end?: 'true_end' | 'limit' | 'loop';
  same_as?: string;
  missing?: 'father' | 'mother';
  families?: Family[];
}

/** Nearer generations come first. */
interface LineagePage {
  tree: string;
  direction: Direction;
  generations: number;
  rows: Row[];
  next: string | null;
}

/** All but the first of a path say what they are to the one before. */
interface PathPerson extends Person {
  as?: string;
  step?: 'parent' | 'child' | 'sibling' | 'partner';
  link?: string;
}

interface Kinship {
  summary: string;
  path: PathPerson[];
}

// What the parts of the page pass to each other.

interface Size {
  width: number;
  height: number;
}

interface Point {
  x: number;
  y: number;
}

/** One appearance of a person in a lineage. */
interface Entry {
  person: Person;
  /** Counted from the chart's first person. */
  number: string;
  generation: number;
  /** 0 for a father and 1 for a mother; for a child, their number among the children. */
  ordinal: number;
  from: Entry | null;
  link?: string;
  /** The parents, or the children, that are loaded. */
  kin: Entry[];
  families: Family[];
  missing?: 'father' | 'mother';
  /** Whether `kin` has all whom the tree knows. */
  complete: boolean;
  /** The same person's entry with the lowest number, if that is another. */
  first: Entry | null;
  /** The entries whose `first` this is. */
  repeats: Entry[];
  /** Whether the person is their own ancestor along this line. */
  loops: boolean;
}

interface Action {
  label: string;
  run(): void;
}

/** Somebody in a drawing, who can be chosen. */
interface Subject {
  /** Names their element from one drawing to the next. */
  key: string;
  /** The key of the one who leads to them. */
  from?: string;
  person: Person;
  /** What they are to the others. */
  relation: string;
  entry?: Entry;
}

/** What a page shows: a lineage, or the path between two people. */
interface Chart {
  readonly title: string;
  readonly tree: string | undefined;
  /** The key of the person with whom it starts. */
  readonly startKey: string;

  /** Draws as much as fits the room, and at least the near family. */
  drawToFit(sheet: Sheet): void;
  draw(sheet: Sheet): void;
  /** This and what follows describe the last drawing. */
  openingScale(sheet: Sheet): number;
  summary(): { text: string; offers: HTMLElement[] };
  controls(): HTMLElement[];
  actionsFor(subject: Subject): Action[];
}
