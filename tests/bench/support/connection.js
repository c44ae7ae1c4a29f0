// An HTTP/1.1 client lean enough to share two cores with the server that it measures.
import { connect } from 'node:net';

/** The bytes of a request, to be built before the clock starts. */
export function encode(method, url, headers, json) {
  const { host, pathname, search } = new URL(url);
  const body = json === undefined ? '' : JSON.stringify(json);
  const all = {
    Host: host,
    ...headers,
    ...(body && { 'Content-Type': 'application/json', 'Content-Length': Buffer.byteLength(body) }),
  };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  return Buffer.from(`${method} ${pathname}${search} HTTP/1.1\r\n${lines.join('')}\r\n${body}`);
}

function parseHead(bytes) {
  const end = bytes.indexOf('\r\n\r\n');
  if (end < 0) return undefined;
  const text = bytes.latin1Slice(0, end);
  return {
    size: end + 4,
    status: Number(text.slice(9, 12)),
    length: Number(text.match(/^content-length: *(\d+)/im)?.[1]), // NaN if chunked.
    closes: /^connection: *close/im.test(text),
  };
}

/** The content of a chunked body, or undefined if more is to come. */
function unchunk(bytes) {
  const chunks = [];
  for (let at = 0; ; ) {
    const end = bytes.indexOf('\r\n', at);
    if (end < 0) return undefined;
    const size = Number.parseInt(bytes.latin1Slice(at, end), 16);
    at = end + size + 4;
    if (at > bytes.length) return undefined;
    if (size === 0) return Buffer.concat(chunks);
    chunks.push(bytes.subarray(end + 2, at - 2));
  }
}

/** One request at a time. It connects when it must, which for Gramps is every time. */
export class Connection {
  #address;
  #socket;
  #pending;

  constructor(url) {
    const { hostname, port } = new URL(url);
    this.#address = { host: hostname, port, noDelay: true };
  }

  /** Resolves to the reply's `status` and `body`, and the `ms` until its last byte. */
  exchange(request) {
    return new Promise((resolve, reject) => {
      this.#pending = { resolve, reject, pieces: [], size: 0, start: performance.now() };
      this.#socket ??= this.#open();
      this.#socket.write(request);
    });
  }

  close() {
    this.#socket?.removeAllListeners('close').destroy();
    this.#socket = undefined;
  }

  #open() {
    let cause;
    return connect(this.#address)
      .on('data', (piece) => this.#receive(piece))
      .on('error', (error) => {
        cause = error;
      })
      .on('close', () => {
        this.#socket = undefined;
        this.#pending?.reject(new Error('The connection closed before the reply.', { cause }));
      });
  }

  #receive(piece) {
    const pending = this.#pending;
    const ms = performance.now() - pending.start;
    pending.pieces.push(piece);
    pending.size += piece.length;
    const joined = () => (pending.pieces.length === 1 ? piece : Buffer.concat(pending.pieces));
    pending.head ??= parseHead(joined());
    const { head } = pending;
    if (!head || pending.size < head.size + head.length) return;
    const rest = joined().subarray(head.size);
    const body = Number.isNaN(head.length) ? unchunk(rest) : rest;
    if (!body) return;
    this.#pending = undefined;
    if (head.closes) this.close();
    pending.resolve({ status: head.status, body, ms });
  }
}
