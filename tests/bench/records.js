// What typed records cost in a notebook of 10,000 and in one of 100,000.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NEWEST_URL } from '../e2e/support/gramps.js';
import { temporaryDirectory } from '../e2e/support/lifetime.js';
import { launch, settings, startServer } from '../e2e/support/server.js';
import { atMost, latency, milliseconds, number, times } from './support/figures.js';
import {
  DISTINCT_TEXTS,
  idOf,
  notebookOfMatches,
  OBJECT_TYPE,
  propertiesOf,
  RELATION_TYPE,
} from './support/matches.js';
import { step } from './support/progress.js';
import { targetOf } from './support/researcher.js';
import { SEED, seeded } from './support/sample.js';
import { Caller } from './support/timing.js';

const SECTION = 'Records';
const TREE = 'sample';
const SIZES = [10_000, 100_000];
const FOR_THE_MODEL = ['GRAMPS_MCP_MODEL_DIR', 'HF_ENDPOINT', 'SSL_CERT_FILE'];

const find = (kit) => ({
  name: 'records_find_objects',
  args: { type_name: OBJECT_TYPE, filter_criteria: { kit } },
  marks: [idOf(kit)],
});

/** Finds who leads to a match, which is known only by its kit. */
function traverse(kit, size) {
  const traversal = {
    relation_type_name: RELATION_TYPE,
    target_object_type_name: OBJECT_TYPE,
    target_object_properties: [{ property_name: 'kit', operator: '==', value: (kit + 1) % size }],
  };
  const components = [{ object_type_name: OBJECT_TYPE, graph_traversals: [traversal] }];
  const args = { query: { components } };
  return { name: 'records_execute_complex_query', args, marks: [idOf(kit)] };
}

const write = (_kit, size, round) => ({
  name: 'records_upsert_object',
  args: { obj: { object_type_name: OBJECT_TYPE, properties: propertiesOf(size + round) } },
  marks: ['upsert_date'],
});

const similar = (kit) => ({
  name: 'records_search_similar_objects',
  args: { type_name: OBJECT_TYPE, object_id: idOf(kit) },
  marks: [propertiesOf(kit).remark],
});

const WORKS = [
  { title: 'An indexed find', make: find, rounds: 500, growth: 2 },
  { title: 'A traversal', make: traverse, rounds: 500, growth: 2 },
  { title: 'A write', make: write, rounds: 200, growth: 2 },
  {
    title: `Similarity, ${DISTINCT_TEXTS} distinct texts`,
    make: similar,
    rounds: 9,
    growth: SIZES[1] / SIZES[0],
    goal: atMost(milliseconds(50)),
  },
];

async function serveMatches(owner, size) {
  const passed = Object.entries(process.env).filter(([name]) => FOR_THE_MODEL.includes(name));
  const overrides = { ...Object.fromEntries(passed), GRAMPS_MCP_TOOLSETS: 'records' };
  const env = settings(owner, NEWEST_URL, [TREE], overrides);
  const file = join(temporaryDirectory(owner), 'notebook.jsonl');
  writeFileSync(file, notebookOfMatches(TREE, size));
  const importing = launch(owner, env, ['notebook', 'import', file]);
  await importing.exited;
  assert.equal(importing.status, 0, importing.log);
  const server = await startServer(owner, env);
  return { size, server, caller: new Caller(targetOf(server)) };
}

/** The notebooks take turns, so that both meet the same machine. The first round is not timed. */
async function timeInTurns(notebooks, { make, rounds }) {
  const random = seeded(SEED);
  const samples = notebooks.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const at of round % 2 ? [0, 1] : [1, 0]) {
      const { size, caller } = notebooks[at];
      samples[at].push(await caller.time(make(random(size), size, round)));
    }
  }
  return samples.map((all) => latency(all.slice(1)));
}

export async function records({ owner, report }) {
  const notebooks = [];
  for (const size of SIZES) {
    notebooks.push(await step(`Importing ${number(size)}`, () => serveMatches(owner, size)));
  }
  for (const work of WORKS) {
    const figures = await step(work.title, () => timeInTurns(notebooks, work));
    for (const [at, size] of SIZES.entries()) {
      report.addTo(SECTION, `${work.title}, ${number(size)} objects`, figures[at], work.goal);
    }
    const growth = times(figures[1].value / figures[0].value);
    report.addTo(SECTION, `${work.title}, growth`, growth, atMost(times(work.growth)));
  }
  for (const { server, caller } of notebooks) {
    caller.close();
    await server.stop();
  }
}
