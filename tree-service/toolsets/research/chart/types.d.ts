// What get_lineage returns.

type Direction = 'ancestors' | 'descendants';

interface Row {
  id: string;
  name: string;
  life: string;
  /** Ahnentafel or d'Aboville, counted from the person whom the call named. */
  number: string;
  /** How the child belongs to the parent, if not by birth. */
  link?: string;
  end?: 'true_end' | 'limit' | 'loop';
  same_as?: string;
  other_parent?: string;
  missing?: 'father' | 'mother';
}

/** One page. Nearer generations come first. */
interface Lineage {
  tree: string;
  direction: Direction;
  generations: number;
  rows: Row[];
  total: number;
  next: string | null;
}
