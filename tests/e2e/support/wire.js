// MCP spoken by hand, for what the official clients would never send or would hide.
import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { until } from './lifetime.js';

export const MODERN = '2026-07-28';
export const CAN_ASK = { elicitation: {} };

const CLIENT_INFO = { name: 'e2e', version: '1.0' };

/** An HTTP response that may still be arriving. */
class Reply {
  text = '';

  constructor(response) {
    this.status = response.statusCode;
    this.headers = response.headers;
    response.setEncoding('utf8').on('data', (text) => {
      this.text += text;
    });
    this.ended = new Promise((resolve) => response.on('close', () => resolve(this)));
  }

  /** The JSON-RPC messages so far, be they plain JSON or events. */
  get messages() {
    if (this.headers['content-type'] === 'text/event-stream') {
      return [...this.text.matchAll(/^data: (.*)\n\n/gm)].map(([, data]) => JSON.parse(data));
    }
    return this.text ? [JSON.parse(this.text)] : [];
  }

  get last() {
    return this.messages.at(-1);
  }

  firstMessage() {
    return until('a message', () => this.messages[0]);
  }
}

/** Sends a request, and resolves as soon as the response's headers are in. */
export async function open(url, body, { headers, ...options } = {}) {
  const all = {
    'Content-Type': 'application/json',
    Accept: 'application/json, text/event-stream',
    ...headers,
  };
  const sent = httpRequest(url, {
    method: 'POST',
    agent: false,
    headers: Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined)),
    ...options,
  });
  sent.on('error', () => {}); // A refusal may cut the sending short.
  sent.end(typeof body === 'string' ? body : JSON.stringify(body));
  const [response] = await once(sent, 'response');
  return new Reply(response);
}

export const send = async (...request) => (await open(...request)).ended;

export const request = (method, params, id = 1) => ({ jsonrpc: '2.0', id, method, params });
export const notification = (method, params) => ({ jsonrpc: '2.0', method, params });
export const response = (id, result) => ({ jsonrpc: '2.0', id, result });
export const toolCall = (name, args, id) => request('tools/call', { name, arguments: args }, id);

export const initialize = (protocolVersion, capabilities = {}) =>
  request('initialize', { protocolVersion, capabilities, clientInfo: CLIENT_INFO }, 0);

/** Opens a legacy session. The result serves as the options of `send` and `open`. */
export async function openSession(url, version = '2025-11-25', capabilities = {}) {
  const { headers } = await send(url, initialize(version, capabilities));
  return {
    headers: { 'Mcp-Session-Id': headers['mcp-session-id'], 'MCP-Protocol-Version': version },
  };
}

export function modernRequest(method, params, { version = MODERN, capabilities = CAN_ASK } = {}) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': version,
    'io.modelcontextprotocol/clientCapabilities': capabilities,
    'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
  };
  return request(method, { ...params, _meta });
}

export function sendModern(url, method, params = {}, options = {}) {
  const headers = {
    'MCP-Protocol-Version': options.version ?? MODERN,
    'Mcp-Method': method,
    'Mcp-Name': params.name ?? params.uri,
    ...options.headers,
  };
  return send(url, modernRequest(method, params, options), { headers, signal: options.signal });
}

/** Calls apply_changes in the modern era, with an answer if `requestState` is given. */
export async function applyByHand(url, args, requestState, answer) {
  const answered = requestState && { requestState, inputResponses: { confirm: answer } };
  const params = { name: 'apply_changes', arguments: args, ...answered };
  return (await sendModern(url, 'tools/call', params)).last.result;
}

/** Calls apply_changes in a new legacy session, and waits for the server's question. */
export async function openQuestion(url, args) {
  const session = await openSession(url, '2025-11-25', CAN_ASK);
  const stream = await open(url, toolCall('apply_changes', args, 7), session);
  return { session, stream, question: await stream.firstMessage() };
}
