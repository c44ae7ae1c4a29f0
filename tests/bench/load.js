// How long the replica takes to load, beside the time that Gramps needs to serve its pages.
import { TYPES } from '../e2e/support/gramps.js';
import { atMost, seconds, times } from './support/figures.js';
import { step } from './support/progress.js';

/** Asks for every record, one page after another, and counts only the waits for Gramps. */
async function secondsToServe(backend) {
  let total = 0;
  for (const type of TYPES) {
    const [record] = await backend.api.get(`/${type}/?page=1&pagesize=1`);
    for await (const { ms } of backend.pages(type, Object.keys(record))) total += ms;
  }
  return total / 1000;
}

export async function load({ stage, report }) {
  const gramps = await step('Gramps serves every record', () => secondsToServe(stage.backend));
  const loaded = await stage.each((server) => seconds(server.loadSeconds));
  report.add('Loading the tree', { gramps: seconds(gramps), ...loaded });
  report.judge('Loading, to the time Gramps needs', atMost(times(1.5)), loaded, (s) => s / gramps);
  const first = await stage.each((server) => seconds(server.firstFastAnswerSeconds));
  report.add('From start to the first fast answer', first);
}
