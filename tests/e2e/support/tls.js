// Certificates of our own making, and HTTPS in front of a Gramps.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { defer, temporaryDirectory } from './lifetime.js';

function makeCertificate(directory, name, options) {
  const [cert, key] = ['crt', 'key'].map((ending) => join(directory, `${name}.${ending}`));
  const request = 'req -x509 -days 1 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256'.split(' ');
  const files = ['-subj', `/CN=${name}`, '-out', cert, '-keyout', key];
  execFileSync('openssl', [...request, ...files, ...options], { stdio: 'pipe' });
  return { cert, key };
}

/** A new authority, whose certificate is the file `ca`. `issue` makes the files `cert` and `key`. */
export function newAuthority(owner) {
  const directory = temporaryDirectory(owner);
  const { cert: ca, key } = makeCertificate(directory, 'authority', []);
  const issue = (name) =>
    makeCertificate(directory, name, [
      ...['-CA', ca, '-CAkey', key],
      ...['-addext', `subjectAltName=DNS:${name}`, '-addext', 'basicConstraints=CA:FALSE'],
    ]);
  return { ca, issue };
}

/** Serves `upstream` over HTTPS, at a `url` on localhost, and counts its `requests`. */
export async function startTlsProxy(owner, upstream, { cert, key }) {
  const proxy = { requests: 0 };
  const identity = { cert: readFileSync(cert), key: readFileSync(key) };
  const server = createServer(identity, (request, response) => {
    proxy.requests++;
    const { method, headers, url } = request;
    const sent = httpRequest(upstream + url, { method, headers, agent: false }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(sent.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(owner, () => server.close().closeAllConnections());
  proxy.url = `https://localhost:${server.address().port}`;
  return proxy;
}
