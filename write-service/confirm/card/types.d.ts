// What the server sends to the card.

/** Text in which `{edit}` stands for the current value of a field, of whichever change. */
interface Line {
  spans: (string | { edit: string })[];
  /** The new records that the line refers to. It is not written without them. */
  mentions: number[];
}

interface Field {
  key: string;
  label: string;
  value: string;
  multiline: boolean;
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
  /** Every prerequisite, direct or not. Two changes may need each other. */
  needs: number[];
  fields: Field[];
}

interface Member {
  name: Line;
  mark: 'new' | 'removed' | 'kept';
  /** The mark holds only while all of these are ticked. */
  changes: number[];
}

interface Family {
  title: Line;
  parents: Member[];
  children: Member[];
}

interface Card {
  tree: string;
  expires_at_ms: number;
  changes: Change[];
  families: Family[];
}

interface ReportedChange {
  op: Change['op'];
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
}

type CardState = 'open' | 'expired' | 'stale' | 'closed';

/** The answer of `get_card`. */
interface CardRecord {
  state: CardState;
  token?: string;
  card?: Card;
  outcome?: Outcome;
  selection?: Record<string, boolean>;
  edits?: Record<string, string>;
}

/** The answer of `confirm_changes`. */
interface Confirmation extends Outcome {
  card_state: CardState;
}

interface ToolResult {
  _meta?: { 'gramps-mcp/card'?: { token: string; card: Card } };
}

type Tone = 'success' | 'neutral' | 'warning' | 'danger';
