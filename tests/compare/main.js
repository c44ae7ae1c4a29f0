// Compares this build with another, as `./run compare OTHER_BINARY FILE...` starts it:
// node main.js OTHER_BINARY TREE...
import { Gramps, NEWEST_URL } from '../e2e/support/gramps.js';
import { withOwner } from '../e2e/support/lifetime.js';
import { BINARY } from '../e2e/support/server.js';
import { arrange } from './arrange.js';
import { Build, VIEWS } from './build.js';
import { Comparison } from './comparison.js';
import { dryRuns } from './dry_runs.js';
import { compareMainJob } from './main_job.js';
import { catalog, library, reads, records, research } from './requests.js';
import { compareStoredData } from './stored_data.js';

const GROUPS = { catalog, reads, research, library, records, 'dry runs': dryRuns };

async function compareOn(owner, tree, otherBinary, comparison) {
  const gramps = await Gramps.logIn(NEWEST_URL, tree);
  const sample = { tree, ...(await arrange(gramps)) };
  const builds = await Promise.all(
    [BINARY, otherBinary].map((at) => Build.create(owner, at, tree)),
  );
  const [ours, theirs] = builds;
  await Promise.all(builds.map((build) => build.start()));

  for (const [group, requestsFor] of Object.entries(GROUPS)) {
    for (const view of Object.keys(VIEWS)) {
      await comparison.ask(group, builds, view, requestsFor(sample, view));
    }
  }
  const context = { gramps, sample, ours, theirs, comparison };
  await compareMainJob(context);
  await ours.stop();
  await compareStoredData(context);
}

const [otherBinary, ...trees] = process.argv.slice(2);
const totals = { compared: 0, differences: 0 };
for (const tree of trees) {
  console.log(`\n${tree}`);
  const comparison = new Comparison();
  try {
    await withOwner((owner) => compareOn(owner, tree, otherBinary, comparison));
  } catch (error) {
    comparison.fail('The comparison stopped early', error.stack);
  }
  console.log(comparison.summary());
  totals.compared += comparison.compared;
  totals.differences += comparison.differences;
}
console.log(`\nIn all: ${totals.compared} comparisons, ${totals.differences} differences.`);
process.exitCode = totals.differences > 0 ? 1 : 0;
