// Keeps readers and writers busy on two trees, while each process of the deployment is restarted and
// killed in turn. `./run soak hosting` starts it. It lasts SOAK_SECONDS, and at least one round.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { createKey, emailOf } from '../e2e/support/access.js';
import { entry, TreesFile } from '../e2e/support/fleet.js';
import { Gramps, NEWEST_URL, OLDEST_URL, unique } from '../e2e/support/gramps.js';
import { runCommand, WITH_REPLICA } from '../e2e/support/server.js';
import { startBalancer } from './support/balancer.js';
import { startCluster } from './support/cluster.js';
import { Family } from './support/family.js';
import { Tally } from './support/tally.js';

const SECONDS = Number(process.env.SOAK_SECONDS || 300);
const CALM_MS = 2500;

const TREES = [
  { id: 'wren', url: NEWEST_URL, tree: 'sample' },
  { id: 'holm', url: OLDEST_URL, tree: 'empty-2' },
];

const SETTINGS = {
  ...WITH_REPLICA,
  GRAMPS_MCP_AUTH: 'keys',
  GRAMPS_MCP_CALLER_CALLS_PER_MINUTE: '30000',
  // A dead writer blocks its tree for as long as these say, which by default is minutes.
  GRAMPS_MCP_TIMEOUT: '6',
  GRAMPS_MCP_WRITE_LEASE: '2',
  GRAMPS_MCP_WRITE_QUIET: '1',
};

async function disturb(pods, tally) {
  const end = Date.now() + 1000 * SECONDS;
  const round = ['restart', 'kill'].flatMap((how) => pods.map((pod) => [how, pod]));
  for (let turn = 0; turn < round.length || Date.now() < end; turn++) {
    const [how, pod] = round[turn % round.length];
    await tally.during(how, pod.name, async () => {
      await pod[how]();
      await sleep(CALM_MS);
    });
  }
}

test('no restart and no crash harms a change or mixes up the trees', async (t) => {
  const entries = TREES.map(({ id, url, tree }) => entry(id, url, tree, 'owner'));
  const { env, pods, gateways } = await startCluster(t, new TreesFile(t, entries, SETTINGS).env);
  const balancer = await startBalancer(t, gateways);
  const tally = new Tally();
  const signpost = unique('h');
  const families = await Promise.all(
    TREES.map(async ({ id, url, tree }) => {
      const key = await createKey(env, emailOf('editor', tree), '--scopes', 'write');
      const logIn = () => Gramps.logIn(url, tree);
      return new Family({ id, key, signpost, logIn, balancer, tally }).arrange();
    }),
  );

  const work = families.map((family) => family.work());
  const disturbances = disturb(pods, tally).finally(() => {
    for (const family of families) family.stop();
  });
  for (const ended of await Promise.allSettled([disturbances, ...work]))
    assert.ifError(ended.reason);

  for (const family of families) await family.audit();
  const journals = await runCommand(env, 'journal', 'list');
  console.log(`\n${tally}\n`);
  assert.match(journals.output, /Every change set is settled/);
  assert.deepEqual(tally.faults.slice(0, 20), []);
  for (const { id } of TREES) assert.ok(tally.counts.get(`Sets applied in ${id}`) > 0, id);
});
