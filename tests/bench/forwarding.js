// What our server adds to a read that must go to Gramps. An uncached answer varies by more than is
// to be measured, so Gramps has each answer in its own cache, while to our server it is new.
import assert from 'node:assert/strict';
import { atMost, latency, milliseconds } from './support/figures.js';
import { step } from './support/progress.js';
import { Caller, timeEach } from './support/timing.js';

/** For each read, how much longer it takes through `server`. The two take turns to go first. */
async function differences(backend, server, sample) {
  const direct = new Caller(backend);
  const through = new Caller(server);
  const added = [];
  for (const [index, read] of sample.entries()) {
    const ms = new Map();
    for (const caller of index % 2 ? [direct, through] : [through, direct]) {
      ms.set(caller, await caller.time(read));
    }
    added.push(ms.get(through) - ms.get(direct));
  }
  direct.close();
  through.close();
  return added;
}

export async function forwarding({ stage, report }) {
  const { backend } = stage;
  const { profiles } = await stage.sample();
  const added = await stage.each(async (server) => {
    backend.emptyCache();
    await timeEach("Filling Gramps' cache", backend, profiles);
    await server.wake();
    const { result, sources } = await server.metrics.counting(() =>
      step(`Profiles, directly and ${server.name}`, () => differences(backend, server, profiles)),
    );
    assert.equal(sources.gramps, profiles.length, 'A read did not go to Gramps.');
    return latency(result);
  });
  report.add('Added to a read that goes to Gramps', added);
  report.judge('Added to a read that goes to Gramps', atMost(milliseconds(1)), added);
}
