// The OAuth server under too many or malformed requests, and while Redis is down.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createKey, knock, statusOf } from '../support/access.js';
import { unique } from '../support/gramps.js';
import { temporaryDirectory, until } from '../support/lifetime.js';
import { assertNotice, EDITOR, startOAuth, times } from '../support/oauth.js';
import { askRedis, startRedis } from '../support/redis.js';
import { CALLBACK } from '../support/visitor.js';
import { send } from '../support/wire.js';

const { server, start, visit } = await startOAuth();

describe('limits', () => {
  /** Repeats `attempt`, which gets `status`, until it is limited. */
  async function assertLimited(status, attempt) {
    let reply = await attempt();
    assert.equal(reply.status, status);
    for (let count = 0; reply.status === status && count < 500; count++) reply = await attempt();
    assert.equal(reply.status, 429);
    assert.match(reply.headers['retry-after'], /^[1-9]\d?$/);
  }

  test('registrations are limited for each address', async () => {
    const visitor = visit();
    await assertLimited(201, () => visitor.register());
    assert.equal((await visit().register()).status, 201);
  });

  test('failed token requests are limited, and a good one still works', async () => {
    const visitor = visit();
    const code = await visitor.getCode(EDITOR);
    await assertLimited(400, () => visitor.redeem('wrong'));
    assert.equal((await visitor.redeem(code)).status, 200);
  });

  test('wrong keys are limited, and a good one still works', async () => {
    const { headers } = visit();
    const key = await createKey(server.env, EDITOR);
    await assertLimited(401, () => knock(server, `gmk_${unique()}`, headers));
    assert.equal(await statusOf(server, key, headers), 200);
  });

  test('oversized requests are refused, with a length or in chunks', async () => {
    const body = JSON.stringify({ redirect_uris: [CALLBACK] }).padEnd(100_000);
    const post = async (path, ...rest) => (await send(new URL(path, server.url), ...rest)).status;
    for (const path of ['/register', '/token', '/revoke', '/consent', '/account']) {
      assert.equal(await post(path, body), 413, path);
    }
    const inChunks = { headers: { 'Transfer-Encoding': 'chunked' } };
    assert.equal(await post('/register', body.trim(), inChunks), 201);
    assert.ok([400, 413].includes(await post('/register', body, inChunks)));
    assertNotice(await visit().authorize({ state: 'x'.repeat(3000) }), 400, /state is longer/);
  });

  test('bytes that are not UTF-8 are bad input, not an outage', async () => {
    const bytes = Buffer.from([0xff, 0xfe]);
    const junk = bytes.toString('latin1');
    assert.equal(await statusOf(server, junk), 401);
    assert.equal(await statusOf(server, '', { 'X-API-Key': junk, ...visit().headers }), 401);
    assert.equal((await visit().send('/register', { method: 'POST', body: bytes })).status, 400);
    assert.equal((await visit().send('/authorize?client_id=%ff')).status, 400);
    assert.equal((await visit().send('/account', { headers: { Cookie: junk } })).status, 303);
    assert.equal((await visit().send('/%ff')).status, 404);
  });
});

test('on Redis', async (t) => {
  const config = { appendonly: 'yes', dir: temporaryDirectory(t) };
  const redis = await startRedis(t, config);
  const onRedis = await start(t, redis);
  const member = visit(onRedis);
  const tokens = await member.signIn(EDITOR);

  await t.test("a stranger's registrations and sign-ins store nothing", async () => {
    const writes = async () => (await askRedis(redis, 'INFO')).match(/since_last_save:(\d+)/)[1];
    const before = await writes();
    await times(5, async () => {
      const stranger = visit(onRedis);
      assert.equal((await stranger.comeBack(`${unique()}@example.org`)).status, 403);
      assert.equal((await stranger.openAccount(`${unique()}@example.org`)).status, 303);
      assert.equal((await stranger.redeem('guess')).status, 400);
      assert.equal(await statusOf(onRedis, `gmk_${unique()}`), 401);
    });
    assert.equal(await writes(), before);
    await member.refresh(tokens);
    assert.notEqual(await writes(), before);
  });

  await t.test('while it is down the answer is 503, and afterwards all is as before', async () => {
    const key = await createKey(onRedis.env, EDITOR);
    const code = await member.getCode(EDITOR);
    await member.openAccount(EDITOR);
    await askRedis(redis, 'SHUTDOWN');

    const replies = await Promise.all([
      knock(onRedis, tokens.access_token),
      knock(onRedis, key),
      member.refresh(tokens),
      member.redeem(code),
      member.send('/account'),
      visit(onRedis).comeBack(EDITOR),
    ]);
    for (const { status, headers, text } of replies) {
      assert.deepEqual([status, headers['www-authenticate']], [503, undefined], text);
      assert.ok(headers['retry-after']);
    }

    await startRedis(t, { ...config, port: new URL(redis.MCP_CLIENT_STORAGE_URL).port });
    await until('the key works', async () => (await statusOf(onRedis, key)) === 200);
    assert.equal(await statusOf(onRedis, tokens.access_token), 200);
    assert.equal((await member.redeem(code)).status, 200);
  });
});
