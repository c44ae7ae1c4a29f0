// Collects what the parts measure, and writes it as Markdown that also reads well in a terminal.
import { availableParallelism, cpus } from 'node:os';
import { describe, number } from './figures.js';

export const COLUMNS = {
  gramps: 'Gramps',
  rival: 'gramps-evidence-mcp',
  one: 'One process',
  four: 'Four processes',
};

function table(headings, rows) {
  const widths = headings.map((_, at) =>
    Math.max(...[headings, ...rows].map((row) => row[at].length)),
  );
  return [headings, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, at) => cell.padEnd(widths[at])).join(' | ')} |`)
    .join('\n');
}

const verdictOn = (goal, value) => (goal.holds(value) ? 'met' : '**missed**');

export class Report {
  rows = [];
  /** The names of the parts that did not finish. */
  failures = [];
  #verdicts = [];
  #sections = new Map();

  constructor(people) {
    const tree = people ? `A tree of ${number(people)} people, on` : 'On';
    this.setting = `${tree} ${availableParallelism()} cores`;
  }

  /** Adds a row of `figures`, by their keys in COLUMNS. */
  add(title, figures, { charted = false } = {}) {
    this.rows.push({ title, figures, charted });
  }

  /** Holds `convert` of the figures' values against `goal`. The verdict is on one process. */
  judge(title, goal, { one, four }, convert = (value) => value) {
    const cell = (figure) =>
      figure ? describe({ value: convert(figure.value), unit: goal.unit }) : '';
    const verdict = verdictOn(goal, convert(one.value));
    this.#verdicts.push([title, goal.text, cell(one), verdict, cell(four)]);
  }

  /** Adds a row to the table `section`, for a figure that fits none of COLUMNS. */
  addTo(section, title, figure, goal) {
    const verdict = goal ? [goal.text, verdictOn(goal, figure.value)] : ['', ''];
    if (!this.#sections.has(section)) this.#sections.set(section, []);
    this.#sections.get(section).push([title, describe(figure), ...verdict]);
  }

  markdown() {
    const rows = this.rows.map(({ title, figures }) => [
      title,
      ...Object.keys(COLUMNS).map((key) => (figures[key] ? describe(figures[key]) : '')),
    ]);
    return [
      `${this.setting} (${cpus()[0]?.model}). Times are p50 / p99 of n samples, or p50 alone.`,
      rows.length > 0 && table(['Work', ...Object.values(COLUMNS)], rows),
      this.#verdicts.length > 0 &&
        table(['Target', 'Goal', COLUMNS.one, 'Verdict', COLUMNS.four], this.#verdicts),
      ...[...this.#sections].map(([section, lines]) =>
        table([section, 'Measured', 'Goal', 'Verdict'], lines),
      ),
      this.failures.length > 0 && `**These parts failed: ${this.failures.join(', ')}.**`,
    ]
      .filter(Boolean)
      .join('\n\n');
  }
}
