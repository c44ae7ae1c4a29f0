// The OAuth server, request by request: what real clients send, and what must be refused.
import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { describe, test } from 'node:test';
import { addUser, createKey, emailOf, guarded, knock, statusOf } from '../support/access.js';
import { unique } from '../support/gramps.js';
import { listen } from '../support/http.js';
import { temporaryDirectory, until, wholeFile } from '../support/lifetime.js';
import { askRedis, startRedis } from '../support/redis.js';
import { startServer } from '../support/server.js';
import { newSigningKey, signWith, startStandIn } from '../support/stand_in.js';
import { BASE, CALLBACK, fieldOf, forVisitors, queryOf, Visitor } from '../support/visitor.js';
import { send } from '../support/wire.js';

const EDITOR = emailOf('editor');
const provider = await startStandIn(wholeFile);

async function start(owner, overrides) {
  const env = guarded(owner, { ...forVisitors(provider), ...overrides });
  return Object.assign(await startServer(owner, env), { env });
}

// Without a cache, whatever ends a session shows at once.
const server = await start(wholeFile, {
  GRAMPS_MCP_GOOGLE_TOKEN_CACHE_TTL: '0',
  GRAMPS_MCP_LOG_LEVEL: 'DEBUG',
});
const visit = (where = server) => new Visitor(where, provider);
const accessWith = ({ access_token }) => statusOf(server, access_token);
const times = (count, action) => Promise.all(Array.from({ length: count }, action));

function assertError({ status, json, text }, error, expectedStatus = 400) {
  assert.deepEqual([status, json?.error], [expectedStatus, error], text);
}

/** The browser must stay with us, on a page that gives the reason. */
function assertNotice({ status, location, headers, text }, expectedStatus, reason) {
  assert.deepEqual([status, location], [expectedStatus, undefined]);
  assert.match(headers['content-type'], /^text\/html/);
  assert.match(text.split('<main>')[1], reason);
}

describe('discovery', () => {
  const metadata = `${BASE}/.well-known/oauth-protected-resource/mcp`;
  const challenge = `Bearer resource_metadata="${metadata}", scope="mcp"`;

  test('the challenge leads to the endpoints, all at the public address', async () => {
    const { status, headers } = await knock(server);
    assert.deepEqual([status, headers['www-authenticate']], [401, challenge]);
    for (const address of [metadata, metadata.replace(/\/mcp$/, '')]) {
      const { json } = await visit().send(address);
      assert.deepEqual([json.resource, json.authorization_servers], [`${BASE}/mcp`, [BASE]]);
    }
    const { json } = await visit().send('/.well-known/oauth-authorization-server');
    assert.deepEqual(
      [json.issuer, json.token_endpoint, json.code_challenge_methods_supported],
      [BASE, `${BASE}/token`, ['S256']],
    );
  });

  test('nothing but an access token in the header opens /mcp', async () => {
    const visitor = visit();
    const { access_token, refresh_token } = await visitor.signIn(EDITOR);
    const others = [refresh_token, await visitor.getCode(EDITOR), visitor.client.client_id];
    for (const token of ['nonsense', access_token.slice(0, -1), ...others]) {
      const { status, headers } = await knock(server, token);
      assert.equal(status, 401);
      assert.equal(headers['www-authenticate'], `${challenge}, error="invalid_token"`);
    }
    assert.equal(await statusOf({ url: `${server.url}?access_token=${access_token}` }), 401);
    assert.equal(await statusOf(server, access_token), 200);
  });

  test('a token is for one address, even where the Store and the secret are shared', async (t) => {
    const { GRAMPS_MCP_DATA_DIR } = server.env;
    const other = await start(t, { GRAMPS_MCP_DATA_DIR, MCP_BASE_URL: 'https://other.test' });
    assert.equal(await statusOf(other, (await visit().signIn(EDITOR)).access_token), 401);
  });
});

describe('clients', () => {
  for (const [name, registered, redirect_uri = registered] of [
    ['Claude', 'https://claude.ai/api/mcp/auth_callback'],
    ['Claude Code', 'http://localhost/callback', 'http://localhost:51234/callback'],
    ['VS Code', 'http://127.0.0.1:33418', 'http://127.0.0.1:40001/'],
    ['VS Code on the web', 'https://vscode.dev/redirect'],
    ['Cursor', 'cursor://anysphere.cursor-mcp/oauth/callback'],
    ['Cursor on the web', 'https://www.cursor.com/agents/mcp/oauth/callback'],
    ['ChatGPT', 'https://chatgpt.com/connector/oauth/Ab3_x'],
    ['Codex', 'http://127.0.0.1:1455/callback/Ab3_x', 'http://127.0.0.1:60123/callback/Ab3_x'],
    ['Gemini CLI', 'http://localhost:7777/oauth/callback'],
    ['a client on IPv6', 'http://[::1]/callback', 'http://[::1]:7777/callback'],
  ]) {
    test(`${name} gets its code at ${redirect_uri}`, async () => {
      const visitor = visit();
      await visitor.register({ client_name: name, redirect_uris: [CALLBACK, registered] });
      const state = 'a+b &c=é\r\nSet-Cookie: x=y';
      const scope = 'mcp offline_access';
      const { location } = await visitor.comeBack(EDITOR, { redirect_uri, state, scope });
      const { code, ...rest } = queryOf(location);
      assert.deepEqual([location.split('?')[0], rest], [redirect_uri, { state, iss: BASE }]);

      const { json, headers } = await visitor.redeem(code, { redirect_uri });
      assert.deepEqual([json.token_type, headers['cache-control']], ['Bearer', 'no-store']);
      assert.equal(await accessWith(json), 200);
    });
  }

  test('state and resource may be left out, and the host may be in upper case', async () => {
    await visit().signIn(EDITOR, { state: undefined, resource: undefined });
    await visit().signIn(EDITOR, { resource: 'HTTPS://MCP.TEST/mcp' });
  });

  for (const method of ['client_secret_post', 'client_secret_basic', undefined]) {
    test(`a confidential client (${method ?? 'by default'}) needs its secret`, async () => {
      const visitor = visit();
      const { json: client } = await visitor.register({ token_endpoint_auth_method: method });
      const code = await visitor.getCode(EDITOR);
      const redeem = (client_secret) => {
        if (method === 'client_secret_post') return visitor.redeem(code, { client_secret });
        const Authorization = `Basic ${btoa(`${client.client_id}:${client_secret}`)}`;
        return visitor.redeem(code, { client_id: undefined }, { Authorization });
      };
      const { json: other } = await visit().register({ token_endpoint_auth_method: method });

      for (const wrong of ['', other.client_secret]) {
        assertError(await redeem(wrong), 'invalid_client', 401);
      }
      const { json: tokens } = await redeem(client.client_secret);
      assert.equal(await accessWith(tokens), 200);
      assertError(await visitor.refresh(tokens), 'invalid_client', 401);
    });
  }

  test('registration refuses unsafe redirect URIs and unusable metadata', async () => {
    for (const uri of [
      'http://client.test/callback',
      'http://localhost.client.test/',
      'http://localhost@client.test/',
      'https://client.test\\.other.test/',
      'https://client.test/#fragment',
      'https://client.test/\r\nSet-Cookie: x=y',
      'javascript://client.test/%0Aalert(1)',
      'unknown-app://callback',
      '/callback',
      7,
    ]) {
      assertError(await visit().register({ redirect_uris: [uri] }), 'invalid_redirect_uri');
    }
    for (const redirect_uris of [undefined, [], CALLBACK, Array(100).fill(CALLBACK)]) {
      assertError(await visit().register({ redirect_uris }), 'invalid_redirect_uri');
    }
    for (const reply of [
      await visit().register({ token_endpoint_auth_method: 'private_key_jwt' }),
      await visit().register({ grant_types: ['client_credentials'] }),
      await visit().send('/register', { method: 'POST', body: '['.repeat(10_000) }),
    ]) {
      assertError(reply, 'invalid_client_metadata');
    }
  });

  test("a client's name stays text in pages and in the log, which holds no secret", async () => {
    const visitor = visit();
    await visitor.register({ client_name: '<img src=x> $1\nERROR forged' });
    assert.match((await visitor.authorize()).text, /&lt;img src=x&gt; \$1/);
    const code = await visitor.getCode(EDITOR);
    const { json: tokens } = await visitor.redeem(code);
    assert.equal(await accessWith(tokens), 200);

    await server.logged(/signed in to .*ERROR forged/);
    assert.doesNotMatch(server.log, /^ERROR forged/m);
    const { GOOGLE_CLIENT_SECRET } = server.env;
    for (const secret of [code, tokens.access_token, tokens.refresh_token, GOOGLE_CLIENT_SECRET]) {
      assert.ok(!server.log.includes(secret));
    }
  });
});

describe('/authorize', () => {
  test('an unknown client or redirect URI gets a page, never a redirect', async () => {
    const visitor = visit();
    await visitor.register({ redirect_uris: [CALLBACK, 'https://client.test/back'] });
    assertNotice(await visitor.authorize({ client_id: 'unknown' }), 400, /not know the client/);
    for (const redirect_uri of [
      'https://other.test/back',
      'https://client.test:8443/back',
      'https://client.test/back/more',
      'http://127.0.0.1:7777/other',
      'http://127.0.0.1:7777@other.test/callback',
      `${CALLBACK}?more`,
      undefined,
    ]) {
      const reply = await visitor.authorize({ redirect_uri, response_type: 'token' });
      assertNotice(reply, 400, /not among the redirect URIs/);
    }
  });

  test('other faults go back to the client', async () => {
    for (const [parameters, expected] of [
      [{ response_type: 'token' }, 'unsupported_response_type'],
      [{ code_challenge: undefined }, 'invalid_request'],
      [{ code_challenge_method: 'plain' }, 'invalid_request'],
      [{ resource: 'https://other.test/mcp' }, 'invalid_target'],
    ]) {
      const { location } = await visit().authorize(parameters);
      const { error, state, iss } = queryOf(location);
      assert.ok(location.startsWith(`${CALLBACK}?`));
      assert.deepEqual([error, state, iss], [expected, 'the state', BASE]);
    }
  });

  test('the consent page cannot be framed, and its cookie is for this host alone', async () => {
    const { headers } = await visit().authorize();
    assert.match(headers['content-security-policy'], /frame-ancestors 'none'/);
    assert.doesNotMatch(headers['content-security-policy'], /form-action/);
    assert.match(headers['set-cookie'], /^__Host-.*; Path=\/; HttpOnly; SameSite=Lax; Secure$/);
  });

  test('consent counts only from the browser that was asked, on our own page', async () => {
    const [asked, other] = [visit(), visit()];
    const approval = { request: fieldOf(await asked.authorize(), 'request'), decision: 'approve' };
    await other.authorize();

    assertNotice(await visit().post('/consent', approval), 403, /not begun in this browser/);
    assertNotice(await other.post('/consent', approval), 403, /not begun in this browser/);
    assertNotice(await asked.post('/consent', { decision: 'approve' }), 403, /unknown/);
    const from = (Origin) => asked.post('/consent', approval, { Origin });
    assert.equal((await from('https://other.test')).status, 403);
    assert.ok((await from(BASE)).location.startsWith(provider.issuer));
  });

  test('a no, to us or to the provider, reaches the client', async () => {
    const visitor = visit();
    const request = fieldOf(await visitor.authorize(), 'request');
    const { state } = queryOf(await visitor.consent());
    for (const { location } of [
      await visitor.post('/consent', { request, decision: 'deny' }),
      await visitor.send(`/auth/callback?error=access_denied&state=${state}`),
    ]) {
      assert.ok(location.startsWith(`${CALLBACK}?error=access_denied&`), location);
    }
  });
});

describe('coming back from the provider', () => {
  test('the state works once, in its own browser, and only after consent', async () => {
    const [visitor, other] = [visit(), visit()];
    const unapproved = fieldOf(await visitor.authorize(), 'request');
    const atProvider = await visitor.consent();
    const callback = provider.approve(atProvider, EDITOR);
    await other.consent();

    assertNotice(await other.send(callback), 403, /not begun in this browser/);
    for (const state of ['', unapproved]) {
      const address = callback.replace(/state=.*/, `state=${state}`);
      assertNotice(await visitor.send(address), 403, /unknown/);
    }
    const twins = await times(2, () => visitor.send(callback));
    assert.deepEqual(twins.map(({ status }) => status).sort(), [303, 403]);
    assertNotice(await visitor.send(provider.approve(atProvider, EDITOR)), 403, /has been used/);
  });

  const forger = signWith(newSigningKey());
  const pem = provider.publicKey.export({ type: 'spki', format: 'pem' });
  const hmac = (data) => createHmac('sha256', pem).update(data).digest();
  const noEmail = { email: undefined, email_verified: undefined };
  const verified = { email: EDITOR, email_verified: true };
  for (const [what, twist, reason = /cannot be trusted/] of [
    ['a forged signature', { signer: forger }],
    ['an unknown key', { signer: forger, header: { kid: 'two' } }],
    ['alg none', { header: { alg: 'none' }, signer: () => Buffer.alloc(0) }],
    ['the public key as an HMAC secret', { header: { alg: 'HS256' }, signer: hmac }],
    ['another audience', { claims: { aud: 'another-client' } }],
    ['no audience', { claims: { aud: undefined } }],
    ['another authorized party', { claims: { aud: ['our-client', 'other'], azp: 'other' } }],
    ['another issuer', { claims: { iss: 'accounts.google.com' } }],
    ['another nonce', { claims: { nonce: 'other' } }],
    ['no nonce', { claims: { nonce: undefined } }],
    ['a past expiry', { claims: { exp: Math.floor(Date.now() / 1000) - 120 } }],
    ['no expiry', { claims: { exp: undefined } }],
    ['an unverified e-mail', { claims: { email_verified: false } }, /not verified/],
    ['"false" for verified', { claims: { email_verified: 'false' } }, /not verified/],
    ['no word on verification', { claims: { email_verified: undefined } }, /not verified/],
    ['no e-mail', { claims: noEmail }, /did not tell/],
    ['userinfo of another', { claims: noEmail, userinfo: { ...verified, sub: 'x' } }, /not tell/],
    [
      'unverified userinfo',
      { claims: { email: undefined }, userinfo: { email: EDITOR } },
      /not ver/,
    ],
  ]) {
    test(`an ID token with ${what} is refused`, async () =>
      assertNotice(await visit().comeBack(EDITOR, { twist }), 403, reason));
  }

  test('an e-mail that is only in userinfo counts, in any case', async () => {
    const twist = { claims: noEmail, userinfo: { ...verified, email: EDITOR.toUpperCase() } };
    assert.equal(await accessWith(await visit().signIn(undefined, { twist })), 200);
  });

  test('a provider that is out of order gives 503, and the log says why', async (t) => {
    const GRAMPS_MCP_OIDC_ISSUER = await listen(t, (_, response) => response.writeHead(500).end());
    const stranded = await start(t, { GRAMPS_MCP_OIDC_ISSUER });
    assertNotice(await visit(stranded).send('/account'), 503, /Try again/);
    await stranded.logged(/provider.* answered 500/);
  });

  test('those who may not come in are told why', async () => {
    assertNotice(await visit().comeBack('<b>@example.org'), 403, /&lt;b&gt;@.* is not a member/);
    assertNotice(await visit().comeBack(emailOf('disabled')), 403, /not a member/);
  });

  test('a Guest comes in', async () => {
    assert.ok((await visit().signIn(emailOf('guest'))).access_token);
  });
});

describe('/token', () => {
  test('a code that is used again takes its first tokens along', async () => {
    const visitor = visit();
    const code = await visitor.getCode(EDITOR);
    const { json: tokens } = await visitor.redeem(code);
    assert.equal(await accessWith(tokens), 200);

    assertError(await visitor.redeem(code), 'invalid_grant');

    assert.equal(await accessWith(tokens), 401);
    assertError(await visitor.refresh(tokens), 'invalid_grant');
  });

  for (const [what, fields, error] of [
    ['a wrong verifier', { code_verifier: 'x'.repeat(43) }, 'invalid_grant'],
    ['no verifier', { code_verifier: undefined }, 'invalid_request'],
    ['another redirect URI', { redirect_uri: 'http://127.0.0.1:7778/callback' }, 'invalid_grant'],
    ['another resource', { resource: 'https://other.test/mcp' }, 'invalid_target'],
    ['another grant type', { grant_type: 'password' }, 'unsupported_grant_type'],
  ]) {
    test(`a code with ${what} gets ${error}`, async () => {
      const visitor = visit();
      assertError(await visitor.redeem(await visitor.getCode(EDITOR), fields), error);
    });
  }

  test("another client can neither use nor revoke a client's code and tokens", async () => {
    const [visitor, other] = [visit(), visit()];
    await other.register();
    const code = await visitor.getCode(EDITOR);
    assertError(await other.redeem(code, { code_verifier: visitor.verifier }), 'invalid_grant');
    const { json: tokens } = await visitor.redeem(code);

    assertError(await other.refresh(tokens), 'invalid_grant');
    await other.asClient('/revoke', { token: tokens.refresh_token });
    assert.equal(await accessWith(tokens), 200);
  });

  test('refresh tokens rotate, and racing or late refreshes all get the current one', async () => {
    const visitor = visit();
    const first = await visitor.signIn(EDITOR);

    const racers = (await times(5, () => visitor.refresh(first))).map(({ json }) => json);
    const { json: third } = await visitor.refresh(racers[0]);
    const { json: late } = await visitor.refresh(first);

    const distinct = (...all) => new Set(all.map(({ refresh_token }) => refresh_token)).size;
    assert.deepEqual([distinct(...racers), distinct(first, ...racers, third)], [1, 3]);
    assert.equal(late.refresh_token, third.refresh_token);
    for (const tokens of [...racers, third, late]) assert.equal(await accessWith(tokens), 200);
    assertError(await visitor.refresh({ refresh_token: third.access_token }), 'invalid_grant');
  });

  for (const kind of ['access_token', 'refresh_token']) {
    test(`revoking the ${kind} ends that session, and no other`, async () => {
      const visitor = visit();
      const [ended, kept] = [await visitor.signIn(EDITOR), await visitor.signIn(EDITOR)];
      for (const token of [ended[kind], ended[kind], 'unknown']) {
        assert.equal((await visitor.asClient('/revoke', { token })).status, 200);
      }
      assert.deepEqual([await accessWith(ended), await accessWith(kept)], [401, 200]);
      assertError(await visitor.refresh(ended), 'invalid_grant');
    });
  }

  test("a removed member's token is refused with the reason", async (t) => {
    const user = await addUser(t, 'member');
    const { access_token } = await visit().signIn(user.email);
    await user.remove();
    const { status, text } = await knock(server, access_token);
    assert.equal(status, 403);
    assert.match(text, /not a member/);
  });
});

describe('/account', () => {
  async function openAccount(email) {
    const visitor = visit();
    const csrf = fieldOf(await visitor.openAccount(email), 'csrf');
    const submit = (fields, headers) => visitor.post('/account', { csrf, ...fields }, headers);
    return { visitor, csrf, submit };
  }
  const newKey = () => ({ action: 'create-key', scopes: 'read', expires: '7d', nonce: unique() });

  test('a form counts only with the cookie and the token of one session', async () => {
    const { visitor, csrf, submit } = await openAccount(emailOf('member'));
    const other = await openAccount(emailOf('member'));

    for (const reply of [
      await submit({ ...newKey(), csrf: undefined }),
      await submit({ ...newKey(), csrf: other.csrf }),
      await visit().post('/account', { ...newKey(), csrf }),
    ]) {
      assertNotice(reply, 403, /Nothing was changed/);
    }
    assert.equal((await submit(newKey(), { Origin: 'https://other.test' })).status, 403);
    const query = new URLSearchParams({ ...newKey(), csrf });
    assert.match((await visitor.send(`/account?${query}`)).text, /You have no keys/);
    assert.match((await submit(newKey())).text, /id="new-key"/);
  });

  test("nobody sees or ends another's keys and clients, or gets a key to their tree", async () => {
    const tokens = await visit().signIn(emailOf('owner'));
    const page = await (await openAccount(emailOf('owner'))).submit(newKey());
    const [key, id] = page.text.match(/gmk_(\w+)_\w+/);
    const other = await openAccount(emailOf('contributor'));

    await other.submit({ action: 'revoke-key', id });
    await other.submit({ action: 'disconnect', id: fieldOf(page, 'id') });

    assert.deepEqual([await accessWith(tokens), await statusOf(server, key)], [200, 200]);
    assertNotice(await other.visitor.send('/account'), 200, /No client is.*You have no keys/s);
    assertNotice(await other.submit({ ...newKey(), tree: 'example' }), 400, /no tree/);
  });

  test('a copy of the cookie is worthless after signing out', async () => {
    const { visitor, submit } = await openAccount(EDITOR);
    const copy = Object.assign(visit(), { cookies: new Map(visitor.cookies) });
    assert.equal((await copy.send('/account')).status, 200);
    await submit({ action: 'sign-out' });
    assert.ok((await copy.send('/account')).location.startsWith(provider.issuer));
  });
});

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
