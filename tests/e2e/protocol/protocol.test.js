// The gateway on the wire: revisions, sessions, guards, limits, cancellation and stopping.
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
  MODERN,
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

const LEGACY = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'];
const MEGABYTE = 1 << 20;
const TREES = { result: [{ id: 'sample', name: 'sample' }] };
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
  for (const revision of LEGACY) {
    test(`${revision} is served, with only the fields that it knows`, async () => {
      const { last } = await send(url, initialize(revision));
      assert.equal(last.result.protocolVersion, revision);
      const own = await openSession(url, revision);
      const accepted = await send(url, notification('notifications/initialized'), own);
      assert.deepEqual([accepted.status, accepted.text], [202, '']);

      const structured = revision >= '2025-06-18';
      const { tools } = (await send(url, request('tools/list'), own)).last.result;
      const writer = tools.find(({ name }) => name === 'apply_changes');
      assert.equal('annotations' in writer, revision >= '2025-03-26');
      assert.equal('title' in writer, structured);
      assert.equal('outputSchema' in writer, structured);
      const { result } = (await send(url, toolCall('list_trees', {}), own)).last;
      assert.deepEqual(JSON.parse(result.content[0].text), TREES);
      assert.deepEqual(result.structuredContent, structured ? TREES : undefined);
      assert.equal(result.resultType, undefined);
    });
  }

  test('initialize with any other revision gets the newest legacy one', async () => {
    for (const revision of ['2031-01-01', MODERN]) {
      const { last } = await send(url, initialize(revision));
      assert.equal(last.result.protocolVersion, '2025-11-25');
    }
  });

  test('a revision from before elicitation is never asked a question', async () => {
    const own = await openSession(url, '2025-03-26', CAN_ASK);
    const reply = await open(url, toolCall('apply_changes', newcomer(gramps).set), own);
    assert.equal(reply.headers['content-type'], 'application/json');
    await reply.ended;
    assert.equal(JSON.parse(reply.last.result.content[0].text).status, 'not_applied');
  });

  test(`${MODERN} is served without a session, and only lists are cacheable`, async () => {
    const discovered = await sendModern(url, 'server/discover');
    assert.equal(discovered.headers['mcp-session-id'], undefined);
    assert.deepEqual(discovered.last.result.supportedVersions.toSorted(), [...LEGACY, MODERN]);

    const list = (await sendModern(url, 'tools/list')).last.result;
    assert.deepEqual([list.resultType, list.ttlMs, list.cacheScope], ['complete', 0, 'private']);
    const { result } = (await sendModern(url, 'tools/call', { name: 'list_trees' })).last;
    assert.deepEqual([result.structuredContent, result.ttlMs], [TREES, undefined]);
    assert.equal(result._meta['io.modelcontextprotocol/serverInfo'].name, 'gramps-mcp');
  });

  test('an unknown revision is refused with the supported ones', async () => {
    const reply = await sendModern(url, 'tools/list', {}, { version: '2031-01-01' });
    assertRefused(reply, 400, -32022);
    assert.ok(reply.last.error.data.supported.includes(MODERN));
    assertRefused(await ping({ 'MCP-Protocol-Version': '2031-01-01' }), 400, -32022);
  });

  test('what is unknown gets the error of its era', async () => {
    const resource = { uri: 'gramps://nothing' };
    assertRefused(await send(url, request('nothing'), session), 200, -32601);
    assertRefused(await send(url, request('resources/read', resource), session), 200, -32002);
    assertRefused(await send(url, toolCall('nothing', {}), session), 200, -32602);
    assertRefused(await sendModern(url, 'ping'), 404, -32601);
    assertRefused(await sendModern(url, 'resources/read', resource), 200, -32602);
  });
});

describe('batches', () => {
  const batch = [request('ping'), notification('x'), toolCall('list_trees', {}, 'two')];

  test('2025-03-26 gets one response for each request', async () => {
    const own = await openSession(url, '2025-03-26');
    const { last } = await send(url, batch, own);
    assert.deepEqual(
      last.map(({ id }) => id),
      [1, 'two'],
    );
    assert.ok(last.every(({ result }) => result));
    assert.equal((await send(url, [notification('x')], own)).status, 202);
  });

  test('an empty batch, and initialize within one, are refused', async () => {
    const own = await openSession(url, '2025-03-26');
    assertRefused(await send(url, [], own), 400, -32600);
    assert.equal((await send(url, [initialize('2025-03-26')], own)).last[0].error.code, -32600);
  });

  test('later revisions have none', async () => {
    assertRefused(await send(url, batch, session), 400, -32600);
  });
});

describe('sessions', () => {
  test('a missing one is 400, and an unknown one 404', async () => {
    assertRefused(await ping({ 'Mcp-Session-Id': undefined }), 400, -32600);
    assertRefused(await ping({ 'Mcp-Session-Id': 'unknown' }), 404, -32600);
  });

  test('each has its own id, which any other process accepts', async (t) => {
    assert.notDeepEqual(await openSession(url), session);
    const other = await startServer(t, settings(t, NEWEST_URL));
    assert.deepEqual((await send(other.url, request('ping'), session)).last, response(1, {}));
  });

  test('concurrent calls with one request id each get their own answer', async () => {
    const sizes = [1, 2, 3, 4];
    const pages = sizes.map(async (pagesize) => {
      const message = toolCall('list_objects', { object_type: 'people', pagesize });
      return (await send(url, message, session)).last.result.structuredContent.result.length;
    });
    assert.deepEqual(await Promise.all(pages), sizes);
  });
});

describe('HTTP', () => {
  test('modern headers must repeat the body', async () => {
    for (const name of ['MCP-Protocol-Version', 'Mcp-Method', 'Mcp-Name']) {
      for (const value of [undefined, '2025-11-25']) {
        const headers = { [name]: value };
        const reply = await sendModern(url, 'tools/call', { name: 'list_trees' }, { headers });
        assertRefused(reply, 400, -32020);
        assert.equal(reply.last.id, 1);
      }
    }
  });

  test('Mcp-Name is decoded from Base64, and never from percent signs', async () => {
    const sendAs = (name) =>
      sendModern(url, 'tools/call', { name: 'list_trees' }, { headers: { 'Mcp-Name': name } });
    assert.equal((await sendAs(`=?base64?${btoa('list_trees')}?=`)).status, 200);
    assertRefused(await sendAs('list%5Ftrees'), 400, -32020);
  });

  test('only loopback and MCP_ALLOWED_HOSTS pass as Host or Origin', async () => {
    for (const [host, status] of Object.entries({
      'localhost:8000': 200,
      '[::1]:8000': 200,
      'mcp.example.org': 200,
      'other.example.org': 403,
      'localhost.example.org': 403,
      '127.0.0.1.example.org': 403,
    })) {
      assert.equal((await ping({ Host: host })).status, status, host);
      assert.equal((await ping({ Origin: `https://${host}` })).status, status, host);
    }
    assert.equal((await ping({ Origin: 'null' })).status, 403);
  });

  test('OPTIONS lets a browser on an allowed origin in, and no other', async () => {
    const preflight = (Origin) => send(url, '', { method: 'OPTIONS', headers: { Origin } });
    const { status, headers } = await preflight('https://mcp.example.org');
    assert.equal(status, 204);
    assert.equal(headers['access-control-allow-origin'], 'https://mcp.example.org');
    assert.match(headers['access-control-allow-headers'], /Mcp-Session-Id/);
    assert.match(headers['access-control-expose-headers'], /Mcp-Session-Id/);

    const refused = await preflight('https://other.example.org');
    assert.equal(refused.status, 403);
    assert.equal(refused.headers['access-control-allow-origin'], undefined);
  });

  test('MCP is served by POST at /mcp, to whoever accepts JSON', async () => {
    for (const method of ['GET', 'DELETE']) {
      assert.equal((await send(url, '', { ...session, method })).status, 405);
    }
    assert.equal((await send(new URL('/other', url), request('ping'), session)).status, 404);
    assert.equal((await ping({ Accept: 'text/html' })).status, 406);
    for (const Accept of ['*/*', undefined]) assert.equal((await ping({ Accept })).status, 200);
  });

  test('X-MCP-Toolsets narrows what is listed and what can be called', async () => {
    const only = (toolsets) => ({ headers: { 'X-MCP-Toolsets': toolsets } });
    const { tools } = (await sendModern(url, 'tools/list', {}, only('write'))).last.result;
    assert.deepEqual(
      tools.map(({ name }) => name),
      ['list_trees', 'apply_changes'],
    );
    const write = { name: 'apply_changes', arguments: newcomer(gramps).set };
    assertRefused(await sendModern(url, 'tools/call', write, only('read')), 200, -32602);
    assertRefused(await sendModern(url, 'tools/call', SEARCH, only('write')), 200, -32602);
    assertRefused(await sendModern(url, 'tools/list', {}, only('reed')), 400, -32600);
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
  // The message and its params are two levels.
  const nested = (levels) =>
    JSON.stringify(request('ping', { deep: 'HERE' })).replace(
      '"HERE"',
      '['.repeat(levels - 2) + ']'.repeat(levels - 2),
    );

  test('what is not JSON, or not JSON-RPC, is refused', async () => {
    for (const body of ['', '{"jsonrpc":']) {
      assertRefused(await send(url, body, session), 400, -32700);
    }
    for (const body of ['7', { id: 1, method: 'ping' }, request('ping', {}, null), request(7)]) {
      assertRefused(await send(url, body, session), 400, -32600);
    }
  });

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

  test('JSON may have 64 levels and no more', async () => {
    assert.equal((await send(url, nested(64), session)).status, 200);
    for (const levels of [65, 500_000]) {
      assertRefused(await send(url, nested(levels), session), 400, -32700);
    }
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
