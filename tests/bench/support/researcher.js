// Our server in one process with settings of a part's own, as a target.
import { NEWEST_URL } from '../../e2e/support/gramps.js';
import { Metrics, WATCHED } from '../../e2e/support/metrics.js';
import { settings, startServer } from '../../e2e/support/server.js';
import { logged } from './deployment.js';
import { step } from './progress.js';
import { prepareToolCall } from './timing.js';

export function targetOf(server, name) {
  return { name, url: server.url, prepare: (read) => prepareToolCall(server.url, read) };
}

/** Resolves once `tree` is loaded and checked. Runs `work(target)`, and stops the server. */
export async function withResearcher(owner, tree, overrides, work) {
  const env = settings(owner, NEWEST_URL, [tree], { ...WATCHED, ...overrides });
  const server = await startServer(owner, env);
  await step(`Loading ${tree}`, () => logged(server, / (dis)?agrees with Gramps/));
  const result = await work({ ...targetOf(server, tree), metrics: await Metrics.of(server) });
  await server.stop();
  return result;
}
