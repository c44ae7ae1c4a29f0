// Many small trees: how they share memory and processes, and what a hung backend costs the others.
// All are Gramps' `sample`, under ids of their own. BENCH_HOSTED_TREES says how many.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import {
  callByHand,
  entry,
  manyEntries,
  samples,
  startGateway,
  startServices,
  TreesFile,
  total,
} from '../e2e/support/fleet.js';
import { Gramps, NEWEST_URL } from '../e2e/support/gramps.js';
import { until } from '../e2e/support/lifetime.js';
import { startProxy } from '../e2e/support/proxy.js';
import { WITH_REPLICA } from '../e2e/support/server.js';
import { atMost, latency, megabytes, number, seconds, times } from './support/figures.js';
import { step } from './support/progress.js';
import { prepareToolCall, timeTogether } from './support/timing.js';

const SECTION = 'Many trees';
const HOSTED = Number(process.env.BENCH_HOSTED_TREES || 200);
const BUDGET_MB = Math.ceil(HOSTED / 100);
const WEIGHED = Math.ceil(HOSTED / 10);
const CONFIGURED = 10_000;
const STUCK_CALLS = 60;
const ROUNDS = 3;

// At the default staleness, Gramps would spend the run answering probes for hundreds of trees.
const RARE_PROBES = { GRAMPS_MCP_MAX_STALENESS: '60' };

const kilobytes = (bytes) => ({ value: bytes / 1e3, unit: ' kB' });
const trees = (value) => ({ value, unit: ' trees' });
const firstPerson = (tree) => ({ tree, object_type: 'people', pagesize: 1 });

function resident({ process }) {
  return 1024 * readFileSync(`/proc/${process.pid}/status`, 'utf8').match(/VmRSS:\s*(\d+)/)[1];
}

/** A gateway and the services, of which `readers` are the tree-services. */
async function deploy(owner, entries, overrides = {}, readerCount = 1) {
  const lazy = { ...WITH_REPLICA, GRAMPS_MCP_REPLICA_PRELOAD: 'off' };
  const { env } = new TreesFile(owner, entries, { ...lazy, ...overrides });
  const start = performance.now();
  const services = await startServices(owner, env, { 'tree-service': readerCount });
  const gateway = await startGateway(owner, services);
  const readers = services['tree-service'];
  const read = async (tree) => {
    const result = await callByHand(gateway, 'list_objects', firstPerson(tree));
    assert.ok(!result.isError, result.content[0].text);
  };
  const load = async (tree) => {
    await read(tree);
    const checked = ({ log }) => log.includes(`Tree "${tree}" agrees with Gramps`);
    await until(`${tree} to be in memory`, () => readers.some(checked), 5);
  };
  const stop = () => Promise.all([gateway, ...Object.values(services).flat()].map((p) => p.stop()));
  return { start, services, gateway, readers, read, load, stop };
}

async function loadEach(title, deployment, entries, afterEach) {
  let done = 0;
  const work = async () => {
    for (; done < entries.length; done++) {
      await deployment.load(entries[done].id);
      await afterEach?.();
    }
  };
  await step(title, work, () => `${done} of ${entries.length}`);
}

async function withinBudget(owner, report) {
  const entries = manyEntries(HOSTED, NEWEST_URL);
  const budget = { GRAMPS_MCP_REPLICA_MEMORY_MB: `${BUDGET_MB}`, ...RARE_PROBES };
  const deployment = await deploy(owner, entries, budget, 2);
  const { readers } = deployment;
  let fullest = 0;
  await loadEach('Using each tree, on two tree-services', deployment, entries, async () => {
    for (const reader of readers) fullest = Math.max(fullest, await total(reader, 'replica_bytes'));
  });
  // Whatever was dropped is served all the same, and by the same process.
  await step('Reading each tree again', async () => {
    for (const { id } of entries) await deployment.read(id);
  });

  const shares = readers.map(
    ({ log }) => new Set([...log.matchAll(/Tree "(\S+)" is in memory/g)].map(([, id]) => id)),
  );
  const held = await Promise.all(readers.map((reader) => total(reader, 'replica_ready')));
  report.addTo(SECTION, 'Served by two tree-services', trees(HOSTED));
  for (const [index, reader] of readers.entries()) {
    const note = `${held[index]} in memory at the end`;
    report.addTo(SECTION, `Loaded by tree-service ${index + 1}`, {
      ...trees(shares[index].size),
      note,
    });
    report.addTo(
      SECTION,
      `Resident memory of tree-service ${index + 1}`,
      megabytes(resident(reader)),
    );
  }
  report.addTo(
    SECTION,
    'Loaded by both',
    trees(shares[0].intersection(shares[1]).size),
    atMost(trees(0)),
  );
  const goal = atMost(megabytes(BUDGET_MB * 2 ** 20));
  report.addTo(SECTION, 'Replicas in one tree-service, at most', megabytes(fullest), goal);
  await deployment.stop();
  assert.ok(held[0] + held[1] < HOSTED, 'The budget held every tree, so it was not tested.');
}

async function besideHungBackend(owner, report) {
  const proxy = await startProxy(owner, NEWEST_URL);
  const healthy = manyEntries(4, NEWEST_URL);
  const deployment = await deploy(owner, [entry('hung', proxy.url), ...healthy]);
  await loadEach('Loading the healthy trees', deployment, healthy);
  await deployment.load('hung'); // It works, until it hangs.
  const { url } = deployment.gateway;
  const target = { url, prepare: (read) => prepareToolCall(url, read) };
  const people = await (await Gramps.logIn(NEWEST_URL)).get('/people/?keys=handle');
  const reads = Array.from({ length: 3000 }, (_, index) => {
    const { handle } = people[index % people.length];
    const args = { tree: healthy[index % healthy.length].id, object_type: 'people', handle };
    return { name: 'get_object', args, marks: [handle] };
  });
  const time = async (title) => (await timeTogether(title, target, reads, 4)).times;

  // Taking turns spreads the machine's own moods over both series.
  const [normal, beside] = [[], []];
  await time('Warming up');
  for (let round = 0; round < ROUNDS; round++) {
    normal.push(...(await time('Reads, with every backend well')));
    const held = [];
    const lift = proxy.intercept(Boolean, (exchange) => held.push(exchange));
    let ended = 0;
    const stuck = Array.from({ length: STUCK_CALLS }, async (_, index) => {
      // No replica and no cache answers a search.
      const args = { tree: 'hung', query: `word${index}` };
      await callByHand(deployment.gateway, 'get_search', args);
      ended++;
    });
    await until('the calls to reach the backend', () => held.length > 0);
    beside.push(...(await time(`Reads, beside ${STUCK_CALLS} calls to a hung backend`)));
    assert.equal(ended, 0, 'A call to the hung backend did not wait.');
    lift();
    const liftRefusal = proxy.intercept(Boolean, (exchange) => exchange.drop());
    for (const exchange of held) exchange.drop();
    await Promise.all(stuck);
    liftRefusal();
  }
  const [before, after] = [normal, beside].map(latency);
  report.addTo(SECTION, 'One person, 4 connections', before);
  report.addTo(SECTION, `The same, beside ${STUCK_CALLS} calls to a hung backend`, after);
  report.addTo(
    SECTION,
    'That p99, to the normal one',
    times(after.p99 / before.p99),
    atMost(times(2)),
  );
  await deployment.stop();
}

async function weighLoadedTrees(owner, report) {
  const entries = manyEntries(2 * WEIGHED, NEWEST_URL);
  const deployment = await deploy(owner, entries, RARE_PROBES);
  const [reader] = deployment.readers;
  // The first loads also pay for buffers and threads that all trees share.
  await loadEach('Warming up', deployment, entries.slice(0, WEIGHED));
  const before = resident(reader);
  await loadEach('Weighing loaded trees', deployment, entries.slice(WEIGHED));
  const each = kilobytes((resident(reader) - before) / WEIGHED);
  const [{ value }] = await samples(reader, 'replica_bytes');
  const [, records] = reader.log.match(/is in memory: (\d+) records/);
  report.addTo(
    SECTION,
    `A tree of ${records} records, by the replica's own count`,
    kilobytes(value),
  );
  report.addTo(SECTION, 'Resident memory for each such tree in use', {
    ...each,
    note: `n=${WEIGHED}`,
  });
  await deployment.stop();
}

async function weighConfiguredTrees(owner, report) {
  const weigh = async (count) => {
    const entries = manyEntries(count, NEWEST_URL);
    const { start, services, gateway, read, stop } = await deploy(owner, entries);
    await read(entries.at(-1).id);
    const startUp = seconds((performance.now() - start) / 1000);
    report.addTo(SECTION, `From start to the first answer, ${number(count)} configured`, startUp);
    const parts = Object.entries({ gateway: [gateway], ...services });
    const bytes = Object.fromEntries(parts.map(([name, [child]]) => [name, resident(child)]));
    await stop();
    return bytes;
  };
  const few = await step('Starting with 1 tree', () => weigh(1));
  const many = await step(`Starting with ${number(CONFIGURED)} trees`, () => weigh(CONFIGURED));
  for (const name of Object.keys(few)) {
    report.addTo(SECTION, `Resident memory of ${name}, 1 configured`, megabytes(few[name]));
    // The gateway knows of no trees, nor does auth-service where nobody signs in.
    if (['gateway', 'auth-service'].includes(name)) continue;
    const each = kilobytes((many[name] - few[name]) / (CONFIGURED - 1));
    report.addTo(SECTION, `More in ${name} for each unused tree`, each);
  }
}

export async function hosting({ owner, report }) {
  await withinBudget(owner, report);
  await besideHungBackend(owner, report);
  await weighLoadedTrees(owner, report);
  await weighConfiguredTrees(owner, report);
}
