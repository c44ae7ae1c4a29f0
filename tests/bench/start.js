// From starting the server to its first research answer: afresh, and again from the replica's file.
import assert from 'node:assert/strict';
import { NEWEST_URL } from '../e2e/support/gramps.js';
import { settings, startServer, WITH_REPLICA } from '../e2e/support/server.js';
import { logged } from './support/deployment.js';
import { atMost, latency, number, seconds, times } from './support/figures.js';
import { step } from './support/progress.js';
import { targetOf } from './support/researcher.js';
import { Caller } from './support/timing.js';

const RESTARTS = 3;

async function timeStart(owner, env, how) {
  const begun = performance.now();
  const server = await startServer(owner, env);
  const [line] = await logged(server, /is in memory: .*\n/);
  const caller = new Caller(targetOf(server));
  assert.ok((await caller.call('find_people', { name: 'Lewis Anderson Garner' })).total > 0);
  const elapsed = (performance.now() - begun) / 1000;
  assert.match(line, how);
  caller.close();
  await logged(server, /agrees with Gramps/);
  await server.stop();
  return elapsed;
}

export async function start({ owner, stage, large, report }) {
  const add = report.addTo.bind(report, 'From start to the first research answer');
  const afresh = [];
  for (const { tree, size } of [stage, large]) {
    const env = settings(owner, NEWEST_URL, [tree], WITH_REPLICA);
    const cold = await step(`Loading ${tree}`, () => timeStart(owner, env, / s\n/));
    const restarts = [];
    while (restarts.length < RESTARTS) restarts.push(await timeStart(owner, env, /from its file/));
    const warm = latency(restarts).value;
    add(`Afresh, ${number(size)} people`, seconds(cold));
    add(`From the file, ${number(size)} people`, seconds(warm));
    add(`The one to the other, ${number(size)} people`, times(warm / cold), atMost(times(0.05)));
    afresh.push(cold);
  }
  add('Afresh, growth', times(afresh[1] / afresh[0]), atMost(times(large.size / stage.size)));
}
