// Each tool as the server lists it, kept in a file of its own so that any change shows in a diff.
// `./run docs` writes them: node tool_snapshots.js
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connectWithApps } from './card.js';
import { connect } from './clients.js';
import { NEWEST_URL } from './gramps.js';
import { withOwner } from './lifetime.js';
import { settings, startServer } from './server.js';

const FOLDER = new URL('../../data/tools/', import.meta.url);
const TOOLSETS = ['read', 'write', 'research', 'library', 'notebook', 'dna', 'records'];

/** Each tool's `toolset` and `definition` by name, and the `order` that a plain client gets. */
export async function takeSnapshots(owner) {
  const env = settings(owner, NEWEST_URL, ['empty'], { GRAMPS_MCP_TOOLSETS: TOOLSETS.join(',') });
  const server = await startServer(owner, env);
  const toolsOf = async (client) => (await (await client).listTools()).tools;
  const plain = await toolsOf(connect(owner, server));
  const snapshots = {};
  for (const toolset of TOOLSETS) {
    const headers = { 'X-MCP-Toolsets': toolset };
    for (const forApps of await toolsOf(connectWithApps(owner, server, { headers }))) {
      const definition = plain.find(({ name }) => name === forApps.name) ?? forApps;
      snapshots[definition.name] ??= { toolset, definition };
    }
  }
  return { snapshots, order: plain.map(({ name }) => name) };
}

/** What `takeSnapshots` gave when they were last written. */
export function savedSnapshots() {
  const files = readdirSync(FOLDER).map((file) => [
    file.replace('.json', ''),
    JSON.parse(readFileSync(new URL(file, FOLDER), 'utf8')),
  ]);
  const { _order: order, ...snapshots } = Object.fromEntries(files);
  return { snapshots, order };
}

/** The names of the tools that a client without Apps is offered by default, in order. */
export function defaultTools() {
  const { snapshots, order } = savedSnapshots();
  return order.filter((name) => snapshots[name].toolset !== 'records');
}

if (process.argv[1] === import.meta.filename) {
  const { snapshots, order } = await withOwner(takeSnapshots);
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER);
  for (const [name, value] of Object.entries({ _order: order, ...snapshots })) {
    writeFileSync(new URL(`${name}.json`, FOLDER), `${JSON.stringify(value, null, 1)}\n`);
  }
}
