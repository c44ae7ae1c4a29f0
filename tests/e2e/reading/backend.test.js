// Whatever is wrong with Gramps, the caller is told plainly and the server recovers by itself.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { newcomer } from '../support/changes.js';
import { Child } from '../support/child.js';
import { applyChanges, call, callError, confirm, connect } from '../support/clients.js';
import { BACKENDS, Gramps, NEWEST_URL, unique } from '../support/gramps.js';
import { defer, temporaryDirectory, until } from '../support/lifetime.js';
import { startProxy } from '../support/proxy.js';
import { startRedis } from '../support/redis.js';
import { runCommand, settings, startServer } from '../support/server.js';
import { defaultTools } from '../support/tool_snapshots.js';
import { applyByHand } from '../support/wire.js';

// No two are alike, so the cache answers none.
const newRead = (tree) => ({ tree, object_type: 'people', pagesize: 1, skipkeys: [unique()] });

const always = () => true;
const isLogin = ({ path }) => path.startsWith('/token/');
const webPage = (status, text = 'Please wait') => ({
  status,
  headers: { 'Content-Type': 'text/html' },
  body: `<html><body>${text}</body></html>`,
});

async function assertReads(client, read = newRead()) {
  assert.equal((await call(client, 'list_objects', read)).result.length, 1);
}

async function startBehindProxy(t, url, overrides) {
  const proxy = await startProxy(t, url);
  const server = await startServer(t, settings(t, proxy.url, ['sample'], overrides));
  return { proxy, server, client: await connect(t, server, { answer: confirm }) };
}

async function startOwnGramps(t, ...options) {
  const directory = temporaryDirectory(t);
  const launcher = join(import.meta.dirname, '../../../deploy/demo/gramps-web');
  const gramps = new Child(launcher, [directory, ...options]);
  defer(t, () => gramps.stop());
  const file = join(directory, 'url');
  return gramps.until('Gramps listens', () => existsSync(file) && readFileSync(file, 'utf8'));
}

async function syncToken(t, url) {
  const editor = await Gramps.logIn(url, 'sample', 'editor');
  const path = '/users/-/access-tokens/sync/tokens/';
  const { id, token } = await editor.send('POST', path, { label: unique() });
  defer(t, () => editor.send('DELETE', `${path}${id}/`));
  return token;
}

const withoutPassword = (token) => ({
  GRAMPS_MCP_TREE_SAMPLE_USERNAME: '',
  GRAMPS_MCP_TREE_SAMPLE_PASSWORD: '',
  GRAMPS_MCP_TREE_SAMPLE_TOKEN: token,
});

test('faults of a running Gramps', async (t) => {
  const gramps = await Gramps.logIn(NEWEST_URL);
  const { proxy, client } = await startBehindProxy(t, NEWEST_URL);

  await t.test('while it is down reads and writes fail, and afterwards they work', async () => {
    const { set, copies } = newcomer(gramps);
    await proxy.down();
    const text = await callError(client, 'list_objects', newRead());
    const outcome = await applyChanges(client, set, 'not_applied').finally(() => proxy.up());

    await assertReads(client);
    await applyChanges(client, set);
    assert.equal(await copies(), 1);
    assert.match(text, /cannot be reached/);
    assert.match(outcome.message, /cannot be reached.*Nothing was written/);
  });

  const oversized = async (exchange) => {
    const reply = await exchange.forward();
    exchange.answer({ ...reply, body: reply.body + ' '.repeat(17 << 20) });
  };
  const cutShort = async (exchange) => {
    const reply = await exchange.forward();
    exchange.answer({ ...reply, body: reply.body.subarray(0, 50) });
  };
  for (const [fault, act, advice] of [
    ['a web page', (exchange) => exchange.answer(webPage(200)), /a web page instead of JSON/],
    ["a proxy's error page", (exchange) => exchange.answer(webPage(502)), /502.*Try again/],
    ['a broken connection', (exchange) => exchange.drop(), /connection to Gramps broke/],
    ['half a reply', cutShort, /instead of JSON/],
    ['a reply over 16 MB', oversized, /larger than 16 MB.*page/],
  ]) {
    await t.test(`${fault} is a tool error, and the next call works`, async () => {
      const lift = proxy.intercept(always, act);
      const read = newRead();
      const text = await callError(client, 'list_objects', read).finally(lift);
      assert.match(text, advice);
      assert.doesNotMatch(text, /<html>/);
      await assertReads(client, read);
    });
  }

  await t.test('a token that it no longer accepts is renewed unnoticed', async () => {
    await assertReads(client);
    const { authorization } = proxy.requests.at(-1);
    proxy.intercept(
      (exchange) => exchange.authorization === authorization,
      (exchange) => exchange.answer({ status: 401, body: '{"message":"Token has expired"}' }),
    );
    await assertReads(client);
    assert.notEqual(proxy.requests.at(-1).authorization, authorization);
  });
});

// These mostly wait, so they run side by side.
describe('waiting for Gramps', { concurrency: true }, () => {
  test('a slow one is a tool error, and the next call works', async (t) => {
    const { proxy, client } = await startBehindProxy(t, NEWEST_URL, { GRAMPS_MCP_TIMEOUT: '5' });
    await assertReads(client);
    proxy.hold(({ path }) => path.startsWith('/people/'));
    assert.match(await callError(client, 'list_objects', newRead()), /did not answer in time/);
    await assertReads(client);
  });

  test('a server that starts before Gramps becomes ready by itself', async (t) => {
    const proxy = await startProxy(t, NEWEST_URL);
    await proxy.down();
    const server = await startServer(t, settings(t, proxy.url));
    const probe = async (path) => (await fetch(new URL(path, server.url))).status;
    const client = await connect(t, server);
    assert.deepEqual([await probe('/healthz'), await probe('/readyz')], [200, 503]);
    assert.match(await callError(client, 'list_objects', newRead()), /cannot be reached/);

    await proxy.up();
    await server.logged(/Logged in to tree sample/);
    assert.equal(await probe('/readyz'), 200);
    await assertReads(client);
  });

  test('a tool list that is asked for while Gramps boots comes whole', async (t) => {
    const proxy = await startProxy(t, NEWEST_URL);
    const booted = proxy.intercept(always, (exchange) => exchange.answer(webPage(503)));
    const client = await connect(t, await startServer(t, settings(t, proxy.url)));
    const earlier = proxy.requests.length;
    const listing = client.listTools();
    await until('several more tries', () => proxy.requests.length > earlier + 2);

    booted();
    assert.equal((await listing).tools.length, defaultTools().length);
  });

  test('calls keep working across the expiry of tokens, under rate limits', async (t) => {
    const url = await startOwnGramps(t, '--trees=sample', '--no-search', '--token-seconds=3');
    const { proxy, server, client } = await startBehindProxy(t, url);
    await server.logged(/Logged in/);
    await assertReads(client);
    const headers = { Authorization: proxy.requests.at(-1).authorization };
    const { set } = newcomer();
    const { requestState } = await applyByHand(server.url, set);

    const readUntilExpired = async () => {
      await Promise.all([1, 2, 3].map(() => assertReads(client)));
      return (await fetch(`${url}/api/metadata/`, { headers })).status === 401;
    };
    await until('the first token has expired', readUntilExpired, 200);

    await assertReads(client);
    const { structuredContent } = await applyByHand(server.url, set, requestState, confirm());
    assert.equal(structuredContent.status, 'applied', structuredContent.message);
    assert.ok(proxy.requests.some(({ path }) => path === '/token/refresh/'));
  });
});

describe('versions', () => {
  async function claiming(t, version) {
    const proxy = await startProxy(t, NEWEST_URL);
    proxy.alterDocument(({ info }) => Object.assign(info, { version }));
    return settings(t, proxy.url);
  }

  test('one below 3.23 stops start-up', async (t) => {
    for (const version of ['3.22.9', '3.9.0']) {
      const { status, log } = await runCommand(await claiming(t, version));
      assert.equal(status, 1);
      assert.match(log, new RegExp(`${version}.*Upgrade it to 3\\.23`));
    }
  });

  test('one above the newest tested is used, with a warning', async (t) => {
    const server = await startServer(t, await claiming(t, '4.0.0'));
    assert.match(server.log, /WARNING .*4\.0\.0.*newer than the newest tested/);
    await assertReads(await connect(t, server));
  });

  test('the tested ones give no warning', async (t) => {
    for (const url of Object.values(BACKENDS)) {
      assert.doesNotMatch((await startServer(t, settings(t, url))).log, /WARNING|ERROR/);
    }
  });
});

for (const [backend, url] of Object.entries(BACKENDS)) {
  describe(`accounts on the ${backend} Gramps`, () => {
    const wrong = { GRAMPS_MCP_TREE_SAMPLE_PASSWORD: 'wrong' };

    test('a wrong password for the only tree stops start-up, naming the setting', async (t) => {
      const { status, log } = await runCommand(settings(t, url, ['sample'], wrong));
      assert.equal(status, 1);
      assert.match(log, /credentials are wrong.*GRAMPS_MCP_TREE_SAMPLE_PASSWORD/);
    });

    test('a wrong password for one tree leaves the others working', async (t) => {
      const server = await startServer(t, settings(t, url, ['sample', 'example'], wrong));
      const client = await connect(t, server);
      await assertReads(client, newRead('example'));
      const text = await callError(client, 'list_objects', newRead('sample'));
      assert.match(text, /credentials are wrong/);
    });

    test('an account that may not write is refused before the user is asked', async (t) => {
      const { proxy, client } = await startBehindProxy(t, url, {
        GRAMPS_MCP_TREE_SAMPLE_USERNAME: 'sample-member',
      });
      const { message } = await applyChanges(client, newcomer().set, 'not_applied');
      assert.match(message, /Editor|Contributor/);
      assert.deepEqual([client.questions, proxy.writes], [[], []]);
    });

    test('a sync token reads and writes in place of a password', async (t) => {
      const { client } = await startBehindProxy(t, url, withoutPassword(await syncToken(t, url)));
      const { set, copies } = newcomer(await Gramps.logIn(url));
      await assertReads(client);
      await applyChanges(client, set);
      assert.equal(await copies(), 1);
    });
  });
}

test('a name that now reaches another Gramps tree stops start-up', async (t) => {
  const env = settings(t, NEWEST_URL);
  await (await startServer(t, env)).stop();
  const moved = { ...env, GRAMPS_MCP_TREE_SAMPLE_USERNAME: 'example-editor' };
  const { status, log } = await runCommand(moved);
  assert.equal(status, 1);
  assert.match(log, /used to reach/);
});

test('no secret reaches the log, even at DEBUG', async (t) => {
  const [token, redisPassword, wrongPassword] = [
    await syncToken(t, NEWEST_URL),
    unique(),
    unique(),
  ];
  const proxy = await startProxy(t, NEWEST_URL);
  // Some error pages repeat the request.
  proxy.intercept(
    (exchange) => isLogin(exchange) && exchange.body.includes(wrongPassword),
    (exchange) => exchange.answer(webPage(403, exchange.body)),
  );
  const env = settings(t, proxy.url, ['sample', 'example', 'empty'], {
    ...(await startRedis(t, { requirepass: redisPassword })),
    ...withoutPassword(token),
    GRAMPS_MCP_TREE_EMPTY_PASSWORD: wrongPassword,
    GRAMPS_MCP_LOG_LEVEL: 'DEBUG',
  });
  const server = await startServer(t, env);
  const client = await connect(t, server);
  await assertReads(client, newRead('example'));
  const refusal = await callError(client, 'list_objects', newRead('empty'));
  const set = { tree: 'sample', ...newcomer().set };
  const { requestState } = await applyByHand(server.url, set);
  await applyByHand(server.url, set, requestState, confirm());
  await server.stop();

  assert.match(server.log, /DEBUG POST \S+\/objects\//);
  const told = server.log + server.output + refusal;
  for (const secret of [token, redisPassword, wrongPassword, env.GRAMPS_MCP_SECRET, requestState]) {
    assert.ok(!told.includes(secret), secret);
  }
  assert.doesNotMatch(told, /eyJ[\w-]+\.eyJ|"password"/);
});
