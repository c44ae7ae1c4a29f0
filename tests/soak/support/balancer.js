import { Agent, request as httpRequest } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from '../../e2e/support/http.js';
import { defer } from '../../e2e/support/lifetime.js';

const PROBE_PAUSE_MS = 200;
const FAILURES_THAT_MEAN_UNREADY = 3;

const isReady = (url) =>
  fetch(new URL('/readyz', url)).then(
    async (reply) => (await reply.text()) && reply.ok,
    () => false,
  );

/** Gives requests in turn to those of `urls` that are ready, as an ingress does. It never retries. */
export async function startBalancer(owner, urls) {
  const agent = new Agent({ keepAlive: true });
  const failures = new Map(urls.map((url) => [url, 0]));
  let running = true;
  const probes = urls.map(async (url) => {
    for (; running; await sleep(PROBE_PAUSE_MS)) {
      failures.set(url, (await isReady(url)) ? 0 : failures.get(url) + 1);
    }
  });
  defer(owner, () => {
    running = false;
    agent.destroy();
    return Promise.all(probes);
  });

  let turn = 0;
  const address = await listen(owner, (request, response) => {
    const ready = urls.filter((url) => failures.get(url) < FAILURES_THAT_MEAN_UNREADY);
    if (ready.length === 0) return response.writeHead(503).end('No gateway is ready.');
    const { method, headers } = request;
    const sent = httpRequest(ready[turn++ % ready.length], { method, headers, agent }, (reply) => {
      reply.on('error', () => response.destroy());
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    request.pipe(sent.on('error', () => response.destroy()));
  });
  return { url: `${address}/mcp` };
}
