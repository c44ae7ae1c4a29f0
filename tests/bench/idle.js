// The first read of a tree that nobody has used for a while, and that has not been watched since.
import { setTimeout as sleep } from 'node:timers/promises';
import { milliseconds } from './support/figures.js';
import { step } from './support/progress.js';
import { timeEach } from './support/timing.js';

const IDLE_AFTER_MS = 65_000; // The server's 60 seconds, and a margin.

export async function idle({ stage, report }) {
  const read = (await stage.sample()).spare.pop();
  await stage.each(() => {}); // Once started, they all wait at the same time.
  const first = await stage.each(async (server) => {
    const wait = Math.max(0, server.lastUsed + IDLE_AFTER_MS - performance.now());
    await step(`Letting the tree go idle, ${server.name}`, () => sleep(wait));
    stage.backend.emptyCache();
    const { result, sources } = await server.metrics.counting(() =>
      timeEach(`One person, ${server.name}`, server, [read]),
    );
    return { ...milliseconds(result[0]), note: sources.replica ? 'from memory' : 'from Gramps' };
  });
  report.add('The first read after the tree went idle', first);
}
