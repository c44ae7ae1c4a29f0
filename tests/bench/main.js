// The benchmark, as `./run bench [PART...]` starts it. Progress goes to stderr, tables to stdout.
import { writeFileSync } from 'node:fs';
import { edits } from './edits.js';
import { forwarding } from './forwarding.js';
import { hosting } from './hosting.js';
import { idle } from './idle.js';
import { load } from './load.js';
import { memory } from './memory.js';
import { reads } from './reads.js';
import { scale } from './scale.js';
import { drawChart } from './support/chart.js';
import { announce } from './support/progress.js';
import { Report } from './support/report.js';
import { Stage } from './support/stage.js';
import { throughput } from './throughput.js';

// A part takes `{owner, stage, large, report}`, and parts run in this order. `memory` follows those
// that make the servers work, and `idle` follows `scale` because the time that takes is its wait.
const PARTS = { load, reads, throughput, forwarding, edits, memory, scale, idle, hosting };

const chosen = process.argv.slice(2);
const unknown = chosen.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`Error: unknown part: ${unknown}. Use ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}
const names = Object.keys(PARTS).filter((name) => chosen.length === 0 || chosen.includes(name));

const cleanUps = [];
const owner = { after: (cleanUp) => cleanUps.push(cleanUp) };
async function finish() {
  for (const cleanUp of cleanUps.splice(0)) await cleanUp();
}
process.once('SIGINT', () => finish().finally(() => process.exit(130)));
process.once('SIGTERM', () => finish().finally(() => process.exit(143)));

try {
  const [tree, largeTree] = process.env.BENCH_TREES.split(',');
  const stage = await Stage.open(owner, tree);
  const large = await Stage.open(owner, largeTree);
  const report = new Report(stage.size);
  for (const [index, name] of names.entries()) {
    announce(`${name} (${index + 1} of ${names.length})`);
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
