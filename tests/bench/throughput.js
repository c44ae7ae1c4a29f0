// People read a second over many connections. Only our server has to make first reads.
import assert from 'node:assert/strict';
import { atLeast, latency, perSecond, times } from './support/figures.js';
import { timeEach, timeTogether } from './support/timing.js';

const CONNECTIONS = 16;
const REPEATED_PEOPLE = 100;

/** Reads a few people again and again, so that Gramps answers from its own cache. */
async function timeRepeats(stage, target, rounds) {
  const few = (await stage.sample()).people.slice(0, REPEATED_PEOPLE);
  stage.backend.emptyCache();
  await timeEach(`Reading each person once, ${target.name}`, target, few);
  const repeats = Array(rounds).fill(few).flat();
  return timeTogether(`Repeated reads, ${target.name}`, target, repeats, CONNECTIONS);
}

async function timeCrowd(stage, server) {
  const { crowd } = await stage.sample();
  await server.wake();
  const { result, sources } = await server.metrics.counting(() =>
    timeTogether(`First reads, ${server.name}`, server, crowd, CONNECTIONS),
  );
  assert.ok(!sources.cache, 'A read was a repeat.');
  return result;
}

export async function throughput({ stage, report }) {
  const runs = {
    ...(await stage.each((server) => timeCrowd(stage, server))),
    gramps: await timeRepeats(stage, stage.backend, 40),
    rival: await timeRepeats(stage, await stage.rival(), 5),
  };
  const figures = (of) =>
    Object.fromEntries(Object.entries(runs).map(([key, run]) => [key, of(run)]));
  const rates = figures((run) => perSecond(run.rate));
  const waits = figures((run) => latency(run.times));
  report.add(`People a second, ${CONNECTIONS} connections`, rates, { charted: true });
  report.add('One person under that load', waits);
  for (const [whom, factor, { rate }] of [
    ["Gramps' own cache", 6, runs.gramps],
    ['gramps-evidence-mcp', 60, runs.rival],
  ]) {
    report.judge(`People a second, to ${whom}`, atLeast(times(factor)), rates, (n) => n / rate);
  }
}
