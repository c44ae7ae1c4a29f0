import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { defer } from './lifetime.js';

/** Serves HTTP on loopback, and returns the address. */
export async function listen(owner, handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  defer(owner, () => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A load balancer, whose `base` outlasts the `servers` to which it gives requests in turn. */
export async function startFront(owner) {
  const front = { servers: [] };
  let turn = 0;
  const address = await listen(owner, (request, response) => {
    const { method, headers, url } = request;
    const target = new URL(url, front.servers[turn++ % front.servers.length].url);
    const sent = httpRequest(target, { method, headers, agent: false }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(sent.on('error', () => response.destroy()));
  });
  // To a browser this is another site than the provider's 127.0.0.1, as it is in real life.
  front.base = address.replace('127.0.0.1', 'localhost');
  front.url = `${front.base}/mcp`;
  return front;
}
