// Stands between the server and a real Gramps, to watch requests and to inject faults.
import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { defer } from './lifetime.js';

/** One request from the server. A fault may forward it, answer it, both or neither. */
class Exchange {
  #upstream;
  #response;

  constructor(upstream, request, body, response) {
    this.#upstream = upstream;
    this.headers = request.headers;
    this.#response = response;
    this.method = request.method;
    this.path = request.url.slice('/api'.length);
    this.body = body;
    this.authorization = request.headers.authorization;
    /** Settles once the request is answered, or the server has hung up. */
    this.closed = once(response, 'close');
  }

  get isWrite() {
    return this.method !== 'GET' && !/^\/token\/|\/query\/$/.test(this.path);
  }

  /** Has Gramps carry out the request, and returns its reply without passing that on. */
  async forward({ compressed = false } = {}) {
    const asked = { ...this.headers, ...(!compressed && { 'accept-encoding': 'identity' }) };
    const options = { method: this.method, headers: asked, agent: false };
    const sent = httpRequest(`${this.#upstream}/api${this.path}`, options).end(this.body);
    const [reply] = await once(sent, 'response');
    const { connection: _, 'content-length': __, ...headers } = reply.headers;
    return { status: reply.statusCode, headers, body: await buffer(reply) };
  }

  answer({ status, headers, body }) {
    this.status = status;
    this.#response.writeHead(status, headers).end(body);
  }

  async pass() {
    this.answer(await this.forward());
  }

  drop() {
    this.#response.destroy();
  }
}

class GrampsProxy {
  /** Every exchange so far. */
  requests = [];
  #faults = new Set();
  #port = 0;
  #server;

  constructor(upstream) {
    this.upstream = upstream;
    this.#server = createServer(async (request, response) => {
      try {
        const exchange = new Exchange(this.upstream, request, await buffer(request), response);
        this.requests.push(exchange);
        const fault = [...this.#faults].find(({ matches }) => matches(exchange));
        await (fault ? fault.act(exchange) : exchange.pass());
      } catch {
        response.destroy(); // As any proxy does when one side goes away.
      }
    });
  }

  get url() {
    return `http://127.0.0.1:${this.#port}`;
  }

  get writes() {
    return this.requests.filter((exchange) => exchange.isWrite);
  }

  /** Hands matching exchanges to `act`, until the function that this returns is called. */
  intercept(matches, act) {
    const fault = { matches, act };
    this.#faults.add(fault);
    return () => this.#faults.delete(fault);
  }

  /** Resolves to the next matching exchange, which then waits for the test to deal with it. */
  hold(matches) {
    return new Promise((resolve) => {
      const lift = this.intercept(matches, (exchange) => {
        lift();
        resolve(exchange);
      });
    });
  }

  /** Replaces the JSON of matching replies with what `alter` makes of it. */
  alterJson(matches, alter) {
    return this.intercept(matches, async (exchange) => {
      const reply = await exchange.forward();
      exchange.answer({ ...reply, body: JSON.stringify(alter(JSON.parse(reply.body))) });
    });
  }

  /** Lets `alter` change Gramps' OpenAPI document on its way. */
  alterDocument(alter) {
    return this.alterJson(
      ({ path }) => path === '/openapi.json',
      (document) => {
        alter(document);
        return document;
      },
    );
  }

  /** Imitates the two ways in which Gramps on SharedPostgreSQL 0.1.14 was measured to differ. */
  imitatePostgres() {
    const isQuery = ({ path }) => path.endsWith('/query/');
    const garbles = ({ select }) => ['description', 'desc'].some((name) => select?.includes(name));
    this.intercept(
      (exchange) => isQuery(exchange) && garbles(JSON.parse(exchange.body)),
      (exchange) => exchange.answer({ status: 500, body: '<title>Internal Server Error</title>' }),
    );
    this.alterJson(isQuery, (page) => {
      for (const item of page.items ?? [])
        if ('complete' in item) item.complete = `${item.complete}`;
      return page;
    });
  }

  /** Listens, always on the same port. */
  async up() {
    await once(this.#server.listen(this.#port, '127.0.0.1'), 'listening');
    this.#port = this.#server.address().port;
  }

  /** Refuses connections, as a Gramps that is not running does. */
  async down() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }
}

export async function startProxy(owner, upstream) {
  const proxy = new GrampsProxy(upstream);
  await proxy.up();
  defer(owner, () => proxy.down());
  return proxy;
}
