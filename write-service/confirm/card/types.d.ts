// What the server sends to the card.

/** On the cards of earlier versions, `{edit}` stands for the current value of a field. */
interface Line {
  spans: (string | { edit: string })[];
}

interface Field {
  key: string;
  /** Empty while the link that holds the value is left out. */
  label: string;
  /** As it was proposed. */
  value: string;
  multiline: boolean;
  kind?: 'date' | 'place' | 'choice';
  /** The date or the place that the current value stands for. */
  reading?: string;
  /** A key of the card's `choices`. */
  choices?: string;
  problem?: string;
}

interface Change {
  index: number;
  op: 'create' | 'update' | 'delete' | 'merge' | 'undo';
  type: string;
  title: Line;
  details: Line[];
  side_effects: Line[];
  warnings: Line[];
  /** The change that this one is drawn under. */
  parent: number | null;
  fields: Field[];
  /** A key of the card's `groups`. */
  group?: string;
  /** It is ticked, and yet has nothing left to write. */
  empty?: boolean;
}

interface Scan {
  media: string;
  title: string;
  regions: { label: string; edges: Edges }[];
}

interface Member {
  name: Line;
  mark: 'new' | 'removed' | 'kept' | 'omitted';
}

interface Family {
  title: Line;
  parents: Member[];
  children: Member[];
}

/** The plan of the changes as they are ticked and corrected. Earlier versions lack `total`. */
interface Card {
  tree: string;
  expires_at_ms: number;
  /** Those of one page. */
  changes: Change[];
  families: Family[];
  page?: number;
  pages?: number;
  total?: number;
  /** How many changes would be written. */
  count?: number;
  /** How many warnings all pages have. */
  warnings?: number;
  /** Names the plan that is drawn. Absent if there is none to apply. */
  plan?: string;
  /** Why there is none. The lines are then those of the last plan. */
  problem?: string;
  groups?: Record<string, string>;
  choices?: Record<string, string[]>;
  fields?: Field[];
  scans?: Scan[];
  left_alone?: string[];
  corrections?: string[];
  /** The user proposed it on the activity page, so no assistant waits for it. */
  users_own?: boolean;
}

interface ReportedChange {
  op: string;
  type: string;
  handle: string | null;
  description: string;
  gramps_id?: string;
}

interface Outcome {
  status: 'applied' | 'declined' | 'not_applied' | 'invalid' | 'rolled_back' | 'partly_applied';
  message: string;
  applied: ReportedChange[];
  rolled_back: ReportedChange[];
  not_applied: ReportedChange[];
  failed: { change: ReportedChange; error: string } | null;
  warnings: string[];
  change_id?: string;
  /** What a dry run would have written. */
  summary?: string;
  /** In per cent, while the set is being written. */
  progress?: number;
}

type CardState = 'open' | 'expired' | 'stale' | 'closed';

interface Place {
  handle: string;
  label: string;
}

/** The arguments of `revise_card`, less the token. */
interface Revision {
  ticks?: { changes?: number[]; ticked: boolean }[];
  edits?: Record<string, string | null>;
  comment?: string;
  page?: number;
  find_place?: string;
}

/** The answer of `get_card` and `revise_card`. */
interface CardRecord {
  state: CardState;
  token?: string;
  card?: Card;
  outcome?: Outcome;
  selection?: Record<string, boolean>;
  edits?: Record<string, string>;
  comment?: string;
  /** Null if places cannot be searched just now. */
  places?: Place[] | null;
}

/** The answer of `confirm_changes`. */
interface Confirmation extends Outcome {
  card_state: CardState;
}

interface ToolResult {
  _meta?: {
    'gramps-mcp/card'?: { token: string; card: Card };
    'gramps-mcp/answered-before'?: true;
  };
}

type Tone = 'success' | 'neutral' | 'warning' | 'danger';
