// The benchmark, as `./run bench [PART...]` starts it. Progress goes to stderr, tables to stdout.
import { writeFileSync } from 'node:fs';
import { dna, placing } from './dna.js';
import { duplicates } from './duplicates.js';
import { edits } from './edits.js';
import { forwarding } from './forwarding.js';
import { growth } from './growth.js';
import { hosting } from './hosting.js';
import { idle } from './idle.js';
import { load } from './load.js';
import { memory } from './memory.js';
import { names } from './names.js';
import { reads } from './reads.js';
import { real } from './real.js';
import { records } from './records.js';
import { research } from './research.js';
import { rules } from './rules.js';
import { scale } from './scale.js';
import { scans } from './scans.js';
import { sizes } from './sizes.js';
import { stalls } from './stalls.js';
import { start } from './start.js';
import { drawChart } from './support/chart.js';
import { announce } from './support/progress.js';
import { Report } from './support/report.js';
import { Stage } from './support/stage.js';
import { throughput } from './throughput.js';

// A part takes `{owner, stage, large, report}`, and parts run in this order. `memory` follows those
// that make the servers work, and `idle` follows `scale` because the time that takes is its wait.
// `research` comes before `scale`, which stops the large tree's server.
const STAGED = {
  start,
  load,
  reads,
  throughput,
  forwarding,
  edits,
  memory,
  stalls,
  placing,
  research,
  scale,
  idle,
  hosting,
};
// These need neither `stage` nor `large`. The last three change their trees.
const PARTS = { ...STAGED, sizes, names, duplicates, real, scans, records, growth, rules, dna };

const chosen = process.argv.slice(2);
const unknown = chosen.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`Error: unknown part: ${unknown}. Use ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}
const parts = Object.keys(PARTS).filter((name) => chosen.length === 0 || chosen.includes(name));

const cleanUps = [];
const owner = { after: (cleanUp) => cleanUps.push(cleanUp) };
async function finish() {
  for (const cleanUp of cleanUps.splice(0)) await cleanUp();
}
process.once('SIGINT', () => finish().finally(() => process.exit(130)));
process.once('SIGTERM', () => finish().finally(() => process.exit(143)));

try {
  const staged = parts.some((name) => Object.hasOwn(STAGED, name));
  const trees = staged ? process.env.BENCH_TREES.split(',').slice(0, 2) : [];
  const [stage, large] = await Promise.all(trees.map((tree) => Stage.open(owner, tree)));
  const report = new Report(stage?.size);
  for (const [index, name] of parts.entries()) {
    announce(`${name} (${index + 1} of ${parts.length})`);
    try {
      await PARTS[name]({ owner, stage, large, report });
    } catch (error) {
      // What the other parts measure is still worth having.
      console.error(error);
      report.failures.push(name);
      process.exitCode = 1;
    }
  }
  if (chosen.length === 0 && report.failures.length === 0) {
    writeFileSync(process.env.BENCH_CHART, drawChart(report));
    announce(`Wrote ${process.env.BENCH_CHART}`);
  }
  console.log(`\n${report.markdown()}`);
} finally {
  await finish();
}
