// The official TypeScript clients, behind one way to connect.
import assert from 'node:assert/strict';
import * as v2 from '@modelcontextprotocol/client';
import { StdioClientTransport as StdioV2 } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as StdioV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as HttpV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { defer } from './lifetime.js';
import { assertNoSanitizerReport, BINARY } from './server.js';

const V2 = {
  Client: v2.Client,
  Http: v2.StreamableHTTPClientTransport,
  Stdio: StdioV2,
  elicitation: 'elicitation/create',
};

export const SDKS = {
  '1.x': { Client: ClientV1, Http: HttpV1, Stdio: StdioV1, elicitation: ElicitRequestSchema },
  '2.x legacy': V2,
  '2.x modern': { ...V2, options: { versionNegotiation: { mode: 'auto' } } },
};

export const confirm = () => ({ action: 'accept', content: { confirm: true } });

/**
 * Connects to `server`: anything with a `url`, or `{stdio: env}` to run a process of its own, by
 * another `command` and `args` if it has those.
 * With `answer`, the client can ask its user, and keeps what it asked in `questions`.
 */
export async function connect(owner, server, options = {}) {
  const { sdk = '2.x modern', answer, capabilities, headers, authProvider } = options;
  const { Client, Http, Stdio, elicitation, options: sdkOptions } = SDKS[sdk];
  const client = new Client(
    { name: 'e2e', version: '1.0' },
    { ...sdkOptions, capabilities: { ...(answer && { elicitation: {} }), ...capabilities } },
  );
  client.questions = [];
  if (answer) {
    client.setRequestHandler(elicitation, ({ params }) => {
      client.questions.push(params.message);
      return answer(params);
    });
  }
  const { command = BINARY, args = ['stdio'] } = server;
  const transport = server.stdio
    ? new Stdio({ command, args, env: server.stdio, stderr: 'pipe' })
    : new Http(new URL(server.url), { requestInit: { headers }, authProvider });
  const log = [];
  transport.stderr?.on('data', (text) => log.push(text));
  defer(owner, async () => {
    await client.close();
    assertNoSanitizerReport(log.join(''));
  });
  await client.connect(transport);
  return client;
}

/** Calls a tool that must succeed, and returns its structured result. */
export async function call(client, name, args = {}) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, `${name} failed: ${result.content[0].text}`);
  return result.structuredContent;
}

/** Calls a tool that must fail, and returns what it says. */
export async function callError(client, name, args = {}) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(result.isError, `${name} succeeded: ${result.content[0].text.slice(0, 500)}`);
  return result.content[0].text;
}

/** Calls apply_changes, which must end with `status`, and returns the outcome. */
export async function applyChanges(client, args, status = 'applied') {
  const outcome = await call(client, 'apply_changes', args);
  assert.equal(outcome.status, status, JSON.stringify(outcome));
  return outcome;
}
