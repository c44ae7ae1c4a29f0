// Draws a report's charted rows as bars on logarithmic scales, one panel for each unit.
import { describe, number } from './figures.js';

const PANELS = {
  ' ms': 'Median time of a first read. Shorter is better',
  '/s': 'First reads for gramps-mcp, repeated reads for the others. Longer is better',
};
const LABELS = {
  gramps: 'Gramps itself',
  rival: 'gramps-evidence-mcp',
  one: 'gramps-mcp',
  four: 'gramps-mcp, four processes',
};

const WIDTH = 760;
const MARGIN = 20;
const LEFT = 230;
const RIGHT = WIDTH - 80;
const LINE = 20;

// The chart brings its own background, since a page's theme need not be the system's.
const STYLE = `
svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --grid: #e4e8ec;
  --gramps: #818b98; --rival: #bcc4cd; --one: #0969da; --four: #79b8ff }
@media (prefers-color-scheme: dark) {
  svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --grid: #262c36;
    --gramps: #9198a1; --rival: #59636e; --one: #4493f8; --four: #2a5a9f }
}
text { font: 13px system-ui, sans-serif; fill: var(--ink); dominant-baseline: central }
line { stroke: var(--grid) }
.paper { fill: var(--paper) }
.heading { font-size: 15px; font-weight: 600 }
.work { font-weight: 600 }
.label { text-anchor: end }
.value { stroke: var(--paper); stroke-width: 4px; paint-order: stroke }
.tick { text-anchor: middle }
.tick, .label, .note { fill: var(--faint) }
${Object.keys(LABELS)
  .map((key) => `.${key} { fill: var(--${key}) }`)
  .join('\n')}
`;

const text = (kind, x, y, content) => `<text class="${kind}" x="${x}" y="${y}">${content}</text>`;

/** Returns the `elements` of a panel that starts at `top`, and its `bottom`. */
function drawPanel(heading, unit, rows, top) {
  const values = rows.flatMap(({ figures }) => Object.values(figures).filter(Boolean));
  const powers = values.map(({ value }) => Math.log10(value));
  // The shortest bar must keep some length.
  const least = Math.floor(Math.min(...powers) - 0.1);
  const most = Math.ceil(Math.max(...powers));
  const xOf = (power) => Math.round(LEFT + ((RIGHT - LEFT) * (power - least)) / (most - least));

  const bars = [];
  let y = top + LINE / 2;
  for (const { title, figures } of rows) {
    y += LINE * 1.2;
    bars.push(text('work', MARGIN, y, title));
    for (const key of Object.keys(LABELS).filter((each) => figures[each])) {
      y += LINE;
      const { value } = figures[key];
      const end = xOf(Math.log10(value));
      bars.push(
        text('label', LEFT - 8, y, LABELS[key]),
        `<rect class="${key}" x="${LEFT}" y="${y - 7}" width="${end - LEFT}" height="14" rx="2"/>`,
        text('value', end + 6, y, describe({ value, unit })),
      );
    }
  }
  const grid = [];
  for (let power = least; power <= most; power++) {
    const x = xOf(power);
    grid.push(
      `<line x1="${x}" x2="${x}" y1="${top + LINE * 2.2}" y2="${y + LINE * 0.7}"/>`,
      text('tick', x, y + LINE * 1.3, number(10 ** power) + unit),
    );
  }
  const elements = [text('heading', MARGIN, top, heading), ...grid, ...bars];
  return { elements, bottom: y + LINE * 3.2 };
}

export function drawChart({ rows, setting }) {
  const body = [];
  let y = MARGIN + LINE / 2;
  for (const [unit, heading] of Object.entries(PANELS)) {
    const shown = rows.filter(({ charted, figures }) => charted && figures.one.unit === unit);
    const { elements, bottom } = drawPanel(heading, unit, shown, y);
    body.push(...elements);
    y = bottom;
  }
  const height = y + MARGIN;
  return `${[
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    '<title>The speed of gramps-mcp, beside Gramps and gramps-evidence-mcp</title>',
    `<style>${STYLE}</style>`,
    `<rect class="paper" width="${WIDTH}" height="${height}" rx="8"/>`,
    ...body,
    text('note', MARGIN, y - 4, `${setting}. Each grid line is ten times the one before.`),
    '</svg>',
  ].join('\n')}\n`;
}
