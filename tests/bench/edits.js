// What it costs to follow an edit that somebody makes in Gramps itself.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { unique } from '../e2e/support/gramps.js';
import { until } from '../e2e/support/lifetime.js';
import { latency, milliseconds } from './support/figures.js';
import { step } from './support/progress.js';
import { Caller } from './support/timing.js';

const EDITS = 5;
export const STALENESS_MS = 1000; // The default of GRAMPS_MCP_MAX_STALENESS.

/** Gives the person of `read` a new nickname, and returns it. */
export async function edit({ api }, read) {
  const nick = unique('Nick');
  const person = await api.get(read.path);
  await api.update('people', person.handle, { primary_name: { ...person.primary_name, nick } });
  return nick;
}

/** Reads until each edit shows. The edits are spread over the time between two probes. */
async function delays(backend, caller, read) {
  const result = [];
  for (let count = 0; count < EDITS; count++) {
    await sleep((count * STALENESS_MS) / EDITS);
    const nick = await edit(backend, read);
    const start = performance.now();
    await until('the edit to show', async () => (await caller.ask(read)).body.includes(nick), 10);
    result.push(performance.now() - start);
  }
  return result;
}

/** Reads once after each edit, when it has to show. The CPU time includes probes and that read. */
async function costs(backend, caller, read, server) {
  const reads = [];
  const cpuBefore = server.cpuMs();
  for (let count = 0; count < EDITS; count++) {
    const nick = await edit(backend, read);
    await sleep(STALENESS_MS * 1.1);
    const { body, ms } = await caller.ask(read);
    assert.ok(body.includes(nick), 'An answer was stale.');
    reads.push(ms);
  }
  return { read: latency(reads), cpu: milliseconds((server.cpuMs() - cpuBefore) / EDITS) };
}

export async function edits({ stage, report }) {
  const read = (await stage.sample()).spare.pop();
  const found = await stage.each(async (server) => {
    await server.wake();
    return step(`Outside edits, ${server.name}`, async () => {
      const caller = new Caller(server);
      const delay = latency(await delays(stage.backend, caller, read));
      const cost = await costs(stage.backend, caller, read, server);
      caller.close();
      return { delay, ...cost };
    });
  });
  for (const [title, figure] of [
    ['An outside edit shows after', 'delay'],
    ['The first read a second after an outside edit', 'read'],
    ['CPU time for an outside edit', 'cpu'],
  ]) {
    report.add(title, await stage.each((_, key) => found[key][figure]));
  }
}
