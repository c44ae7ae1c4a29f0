// The gateway on the wire: limits, cancellation, stopping and stdio. What needs no socket, process
// or real service is in tests/unit/gateway.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect as connectSocket } from 'node:net';
import { describe, test } from 'node:test';
import { create, newcomer, update } from '../support/changes.js';
import { confirm } from '../support/clients.js';
import { Gramps, NEWEST_URL, personNamed } from '../support/gramps.js';
import { defer, until, wholeFile } from '../support/lifetime.js';
import { startProxy } from '../support/proxy.js';
import { launch, settings, startFour, startServer } from '../support/server.js';
import {
  applyByHand,
  CAN_ASK,
  initialize,
  modernRequest,
  notification,
  open,
  openQuestion,
  openSession,
  request,
  response,
  send,
  sendModern,
  toolCall,
} from '../support/wire.js';

const MEGABYTE = 1 << 20;
const SEARCH = { name: 'get_search', arguments: { query: 'Smith' } };

// So long that only a cancellation can end a hung read within a test.
const NO_TIME_OUT = { GRAMPS_MCP_TIMEOUT: '3600' };

const gramps = await Gramps.logIn(NEWEST_URL);
const { url } = await startServer(
  wholeFile,
  settings(wholeFile, NEWEST_URL, ['sample'], { MCP_ALLOWED_HOSTS: 'mcp.example.org' }),
);
const session = await openSession(url);

const ping = (headers) =>
  send(url, request('ping'), { headers: { ...session.headers, ...headers } });
const isSearch = ({ path }) => path.startsWith('/search/');
const probe = async (server, path) => (await fetch(new URL(path, server.url))).status;

function assertRefused(reply, status, code) {
  assert.deepEqual([reply.status, reply.last?.error?.code], [status, code], reply.text);
}

/** A bare connection, which keeps what arrives in `received`. */
async function openSocket(owner, server) {
  const socket = connectSocket(new URL(server.url).port, '127.0.0.1');
  defer(owner, () => socket.destroy());
  await once(socket, 'connect');
  socket.received = '';
  socket.on('error', () => {}); // The server hangs up on a sender that it refuses.
  return socket.on('data', (bytes) => {
    socket.received += bytes;
  });
}

describe('revisions', () => {
  test('a revision from before elicitation is never asked a question', async () => {
    const own = await openSession(url, '2025-03-26', CAN_ASK);
    const reply = await open(url, toolCall('apply_changes', newcomer(gramps).set), own);
    assert.equal(reply.headers['content-type'], 'application/json');
    await reply.ended;
    assert.equal(JSON.parse(reply.last.result.content[0].text).status, 'not_applied');
  });
});

describe('HTTP', () => {
  test('Mcp-Name is decoded from Base64, and never from percent signs', async () => {
    const sendAs = (name) =>
      sendModern(url, 'tools/call', { name: 'list_trees' }, { headers: { 'Mcp-Name': name } });
    assert.equal((await sendAs(`=?base64?${btoa('list_trees')}?=`)).status, 200);
    assertRefused(await sendAs('list%5Ftrees'), 400, -32020);
  });

  test('MCP is served by POST at /mcp, to whoever accepts JSON', async () => {
    for (const method of ['GET', 'DELETE']) {
      assert.equal((await send(url, '', { ...session, method })).status, 405);
    }
    assert.equal((await send(new URL('/other', url), request('ping'), session)).status, 404);
    assert.equal((await ping({ Accept: 'text/html' })).status, 406);
    for (const Accept of ['*/*', undefined]) assert.equal((await ping({ Accept })).status, 200);
  });

  test('/healthz follows the process, and /readyz its services too', async (t) => {
    const four = await startFour(t, settings(t, NEWEST_URL));
    assert.deepEqual([await probe(four, '/healthz'), await probe(four, '/readyz')], [200, 200]);
    await four.write.stop();
    assert.deepEqual([await probe(four, '/healthz'), await probe(four, '/readyz')], [200, 503]);
  });
});

describe('bad input', () => {
  const padded = (bytes) => request('ping', { padding: 'x'.repeat(bytes) });

  for (const [framing, header] of Object.entries({
    'with a length': {},
    'in chunks': { 'Transfer-Encoding': 'chunked' },
  })) {
    test(`a body sent ${framing} may have 4 MB and no more`, async () => {
      const options = { headers: { ...session.headers, ...header } };
      assert.equal((await send(url, padded(4 * MEGABYTE - 100), options)).status, 200);
      for (const bytes of [4 * MEGABYTE, 5 * MEGABYTE]) {
        assertRefused(await send(url, padded(bytes), options), 413, -32600);
      }
    });
  }

  test('a body announced as too large is refused before it is sent', async (t) => {
    const socket = await openSocket(t, { url });
    socket.write('POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 5000000\r\n\r\n');
    assert.match(await until('a refusal', () => socket.received), /^HTTP\/1\.1 413 /);
  });

  test('senders who dribble their headers or their body are refused', async (t) => {
    const head = 'POST /mcp HTTP/1.1\r\nHost: localhost\r\n';
    const refusals = [`${head}X-Slow: `, `${head}Content-Length: 9999\r\n\r\n`].map(
      async (start) => {
        const socket = await openSocket(t, { url });
        socket.write(start);
        const dribble = setInterval(() => socket.write('x'), 200);
        defer(t, () => clearInterval(dribble));
        assert.match(await until('a refusal', () => socket.received), /^HTTP\/1\.1 408 /);
      },
    );
    await Promise.all(refusals);
  });

  test('1,000 idle connections stay open beside an active one, and do not block a stop', async (t) => {
    const server = await startServer(t, settings(t, NEWEST_URL));
    const idle = [];
    while (idle.length < 1000) idle.push(await openSocket(t, server));

    const { result } = (await sendModern(server.url, 'tools/call', SEARCH)).last;
    assert.ok(result.structuredContent.total > 0);
    assert.ok(idle.every((socket) => socket.readyState === 'open'));
    idle[0].write('GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n');
    assert.match(await until('an answer', () => idle[0].received), /^HTTP\/1\.1 200 /);
    assert.equal(await server.stop(), 0);
  });
});

/** Confirms a set of two write requests, and returns while the proxy holds the first. */
async function beginCommit(proxy, server, signal) {
  const person = await gramps.create('people', personNamed('Ada', 'Wren'));
  const set = {
    operations: [
      create('notes', { text: 'Kept bees.' }, 'note'),
      update('people', person, { add: { note_list: ['@note'] } }),
    ],
  };
  const { requestState } = await applyByHand(server.url, set);
  const params = { name: 'apply_changes', arguments: set, requestState };
  const held = proxy.hold(({ isWrite }) => isWrite);
  const answered = { ...params, inputResponses: { confirm: confirm() } };
  const reply = sendModern(server.url, 'tools/call', answered, { signal });
  const notes = async () => (await gramps.get(`/people/${person}`)).note_list.length;
  return { firstWrite: await held, reply, notes };
}

for (const [shape, start] of Object.entries({ 'one process': startServer, four: startFour })) {
  test(`cancellation in ${shape}`, { timeout: 120_000 }, async (t) => {
    const proxy = await startProxy(t, NEWEST_URL);
    const server = await start(t, settings(t, proxy.url, ['sample'], NO_TIME_OUT));

    await t.test('a legacy notification ends a hung read, which gets no response', async () => {
      const held = proxy.hold(isSearch);
      const reply = send(server.url, request('tools/call', SEARCH, 5), session);
      const read = await held;
      await send(server.url, notification('notifications/cancelled', { requestId: 5 }), session);
      await read.closed;
      assert.deepEqual((await reply).messages, []);
    });

    await t.test('a modern client that hangs up ends a hung read', async () => {
      const held = proxy.hold(isSearch);
      const client = new AbortController();
      const reply = sendModern(server.url, 'tools/call', SEARCH, { signal: client.signal });
      const read = await held;
      client.abort();
      await assert.rejects(reply, { name: 'AbortError' });
      await read.closed;
    });

    await t.test('so does a legacy one, whose call would otherwise keep its slot', async () => {
      const held = proxy.hold(isSearch);
      const client = new AbortController();
      const options = { ...session, signal: client.signal };
      const reply = send(server.url, request('tools/call', SEARCH, 6), options);
      const read = await held;
      client.abort();
      await assert.rejects(reply, { name: 'AbortError' });
      await read.closed;
    });

    await t.test('a commit that has begun is finished regardless', async () => {
      const client = new AbortController();
      const { firstWrite, reply, notes } = await beginCommit(proxy, server, client.signal);
      client.abort();
      await assert.rejects(reply, { name: 'AbortError' });
      await firstWrite.pass();
      const [, status] = await (server.write ?? server).logged(/Change set .*: (\w+)\n/);
      assert.deepEqual([status, await notes()], ['applied', 1]);
    });
  });
}

describe('SIGTERM', () => {
  test('withdraws an open question, and writes nothing', async (t) => {
    const server = await startServer(t, settings(t, NEWEST_URL));
    const { set, copies } = newcomer(gramps);
    const { stream } = await openQuestion(server.url, set);

    assert.equal(await server.stop(), 0);
    await stream.ended;
    assert.equal(stream.messages[1].method, 'notifications/cancelled');
    assert.equal(stream.last.result.structuredContent.status, 'not_applied');
    assert.equal(await copies(), 0);
  });

  test('ends a hung read with an error', async (t) => {
    const proxy = await startProxy(t, NEWEST_URL);
    const server = await startServer(t, settings(t, proxy.url, ['sample'], NO_TIME_OUT));
    const held = proxy.hold(isSearch);
    const reply = sendModern(server.url, 'tools/call', SEARCH);
    await held;

    assert.equal(await server.stop(), 0);
    assert.equal((await reply).last.result.isError, true);
  });

  for (const [who, start] of Object.entries({
    'one process': startServer,
    'write-service': startFour,
  })) {
    test(`lets ${who} finish and report a commit that has begun`, async (t) => {
      const proxy = await startProxy(t, NEWEST_URL);
      const server = await start(t, settings(t, proxy.url));
      const writer = server.write ?? server;
      const { firstWrite, reply, notes } = await beginCommit(proxy, server);

      const stopped = writer.stop();
      await writer.logged(/Stopping/);
      await firstWrite.pass();
      assert.equal((await reply).last.result.structuredContent.status, 'applied');
      assert.deepEqual([await stopped, await notes()], [0, 1]);
    });
  }
});

describe('stdio', () => {
  function startStdio(t, overrides) {
    const server = launch(t, settings(t, NEWEST_URL, ['sample'], overrides), ['stdio']);
    const { stdin } = server.process;
    const messages = () => server.output.split('\n').slice(0, -1).map(JSON.parse);
    return {
      messages,
      write: (text) => stdin.write(text),
      say: (message) => stdin.write(`${JSON.stringify(message)}\n`),
      heard: (matches) => server.until('a message', () => messages().find(matches)),
      end() {
        stdin.end();
        return server.exited;
      },
      stop: () => server.stop(),
    };
  }

  test('a message is a line however it is cut, and stdout carries nothing else', async (t) => {
    const stdio = startStdio(t, { GRAMPS_MCP_LOG_LEVEL: 'DEBUG' });
    const [first, second, third] = [1, 2, 3].map((id) => JSON.stringify(request('ping', {}, id)));
    stdio.write(`${first}\r\n\n${second.slice(0, 10)}`);
    await stdio.heard(({ id }) => id === 1);
    stdio.write(`${second.slice(10)}\n${third}`);

    assert.equal(await stdio.end(), 0);
    assert.deepEqual(
      stdio.messages().toSorted((a, b) => a.id - b.id),
      [1, 2, 3].map((id) => response(id, {})),
    );
  });

  test('a bad or overlong line gets an error, and the next is served', async (t) => {
    const stdio = startStdio(t);
    stdio.write(`not JSON\n${'x'.repeat(5 * MEGABYTE)}\n`);
    stdio.say(request('ping'));

    assert.equal(await stdio.end(), 0);
    assert.deepEqual(
      stdio.messages().map(({ error, result }) => error?.code ?? result),
      [-32700, -32600, {}],
    );
  });

  test('a cancellation right behind its request counts', async (t) => {
    const stdio = startStdio(t);
    const pairs = Array.from({ length: 50 }, (_, requestId) => [
      request('tools/call', SEARCH, requestId),
      notification('notifications/cancelled', { requestId }),
    ]);
    stdio.write(
      pairs
        .flat()
        .map((message) => `${JSON.stringify(message)}\n`)
        .join(''),
    );
    stdio.say(request('ping', {}, 50));

    assert.equal(await stdio.end(), 0);
    assert.deepEqual(stdio.messages(), [response(50, {})]);
  });

  test('a read in progress is answered after the end of input', async (t) => {
    const stdio = startStdio(t);
    stdio.say(modernRequest('tools/call', SEARCH));

    assert.equal(await stdio.end(), 0);
    assert.ok(stdio.messages()[0].result.structuredContent.total > 0);
  });

  for (const [event, action] of Object.entries({ 'the end of input': 'end', SIGTERM: 'stop' })) {
    test(`${event} with a question open ends the process, and writes nothing`, async (t) => {
      const stdio = startStdio(t);
      const { set, copies } = newcomer(gramps);
      stdio.say(initialize('2025-11-25', CAN_ASK));
      stdio.say(toolCall('apply_changes', set));
      await stdio.heard(({ method }) => method === 'elicitation/create');

      assert.equal(await stdio[action](), 0);
      assert.equal(await copies(), 0);
    });
  }
});
