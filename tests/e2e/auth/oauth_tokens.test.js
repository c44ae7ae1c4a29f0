// Redeeming codes, and refreshing and revoking tokens.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { addUser, knock } from '../support/access.js';
import { assertError, EDITOR, startOAuth, times } from '../support/oauth.js';

const { server, visit, accessWith } = await startOAuth();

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
