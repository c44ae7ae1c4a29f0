// OAuth discovery and registration: what real clients send, and what must be refused.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { knock, statusOf } from '../support/access.js';
import { assertError, EDITOR, startOAuth } from '../support/oauth.js';
import { BASE, CALLBACK, queryOf } from '../support/visitor.js';

const { server, start, visit, accessWith } = await startOAuth();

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
