// An OpenID provider that says whatever a test wants, which a real one would not.
import { generateKeyPairSync, sign } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { unique } from './gramps.js';
import { listen } from './http.js';

export const newSigningKey = () => generateKeyPairSync('rsa', { modulusLength: 2048 });
export const signWith = (key) => (data) => sign('sha256', Buffer.from(data), key.privateKey);

/** What makes a server at `base` let people sign in with the provider `issuer`. */
export const signInSettings = (issuer, base) => ({
  GRAMPS_MCP_AUTH: 'auto',
  GRAMPS_MCP_OIDC_ISSUER: issuer,
  GOOGLE_CLIENT_ID: 'our-client',
  GOOGLE_CLIENT_SECRET: 'our secret+/:',
  MCP_BASE_URL: base,
});

const encode = (json) => Buffer.from(JSON.stringify(json)).toString('base64url');

export async function startStandIn(owner) {
  const key = newSigningKey();
  const grants = new Map();
  const routes = {
    '/.well-known/openid-configuration': () => ({
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      userinfo_endpoint: `${issuer}/userinfo`,
      jwks_uri: `${issuer}/keys`,
    }),
    '/keys': () => ({ keys: [{ ...key.publicKey.export({ format: 'jwk' }), kid: 'one' }] }),
    '/token': async (request) => {
      const code = new URLSearchParams(await text(request)).get('code');
      return { access_token: code, id_token: grants.get(code).idToken };
    },
    '/userinfo': ({ headers }) => grants.get(headers.authorization.split(' ')[1]).userinfo,
  };
  const issuer = await listen(owner, async (request, response) =>
    response.end(JSON.stringify(await routes[request.url]?.(request))),
  );

  /** Signs in a browser that was sent to `location`, and returns where it goes next. */
  function approve(location, email, { claims, header, signer = signWith(key), userinfo } = {}) {
    const asked = Object.fromEntries(new URL(location).searchParams);
    const now = Math.floor(Date.now() / 1000);
    const usual = { iss: issuer, aud: asked.client_id, sub: 'ada', nonce: asked.nonce };
    const data = [
      { alg: 'RS256', kid: 'one', ...header },
      { ...usual, iat: now - 600, exp: now + 600, email, email_verified: true, ...claims },
    ]
      .map(encode)
      .join('.');
    const code = unique();
    const idToken = `${data}.${signer(data).toString('base64url')}`;
    grants.set(code, { idToken, userinfo: { sub: 'ada', ...userinfo } });
    return `${asked.redirect_uri}?${new URLSearchParams({ code, state: asked.state })}`;
  }
  return { issuer, approve, publicKey: key.publicKey };
}
