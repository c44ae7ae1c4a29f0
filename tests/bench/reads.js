// First reads, one at a time: a person, a page and a relationship.
import assert from 'node:assert/strict';
import { atLeast, latency, percent, times } from './support/figures.js';
import { timeEach } from './support/timing.js';

const FIRST_READS = 1000;

// `asked` is how many of the reads are also sent to Gramps and to the other server.
export const WORKS = [
  { title: 'One person', kind: 'people', asked: 200, speedUp: 30 },
  { title: 'A page of 20', kind: 'pages', asked: 10, speedUp: 300 },
  { title: 'A relationship', kind: 'pairs', asked: 3, speedUp: 1000 },
];

/** Times the first `asked` reads of a work at Gramps, or at a server that passes them on. */
export async function timeUncached(stage, target, { title, kind, asked }) {
  const sample = (await stage.sample())[kind].slice(0, asked);
  stage.backend.emptyCache();
  return latency(await timeEach(`${title}, ${target.name}`, target, sample));
}

/** Times a work at our server, once. The figure also has the share that came `fromMemory`. */
export function timeFirstReads(stage, server, { title, kind }) {
  return stage.once(`${kind} at ${server.name}`, async () => {
    const sample = (await stage.sample())[kind].slice(0, FIRST_READS);
    await server.wake();
    stage.backend.emptyCache();
    const { result, sources } = await server.metrics.counting(() =>
      timeEach(`${title}, ${server.name}`, server, sample),
    );
    assert.ok(!sources.cache, 'A read was a repeat.');
    return { ...latency(result), fromMemory: (sources.replica ?? 0) / result.length };
  });
}

export async function reads({ stage, report }) {
  const rival = await stage.rival();
  for (const work of WORKS) {
    const ours = await stage.each((server) => timeFirstReads(stage, server, work));
    const gramps = await timeUncached(stage, stage.backend, work);
    const theirs = work.kind === 'pages' ? undefined : await timeUncached(stage, rival, work);
    report.add(work.title, { gramps, rival: theirs, ...ours }, { charted: true });
    const goal = atLeast(times(work.speedUp));
    report.judge(`${work.title}, faster than Gramps`, goal, ours, (ms) => gramps.value / ms);
    if (work.kind === 'pairs') {
      const shares = await stage.each((_, key) => percent(100 * ours[key].fromMemory));
      report.judge('Related pairs answered from memory', atLeast(percent(95)), shares);
    }
  }
}
