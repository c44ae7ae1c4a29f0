// gramps-evidence-mcp, a Python MCP server that passes each read on to Gramps, as a target.
import { Child } from '../../e2e/support/child.js';
import { NEWEST_URL } from '../../e2e/support/gramps.js';
import { defer, temporaryDirectory } from '../../e2e/support/lifetime.js';
import { prepareToolCall, timeEach } from './timing.js';

// Its counterparts of our tools.
const TRANSLATIONS = {
  get_object: ({ args, marks }) => ({
    name: 'get_object',
    args: { object_type: 'person', ref: args.handle },
    marks,
  }),
  get_relation: ({ args }) => ({
    name: 'get_relationship',
    args: { person1: args.handle1, person2: args.handle2 },
    marks: ['person2', 'related'],
  }),
};

/** Starts it, and has it log in by sending `firstRead`. */
export async function startRival(owner, tree, firstRead) {
  const home = temporaryDirectory(owner);
  const env = {
    HOME: home,
    GRAMPS_MCP_API_URL: NEWEST_URL,
    GRAMPS_MCP_USERNAME: `${tree}-editor`,
    GRAMPS_MCP_PASSWORD: 'password',
    GRAMPS_MCP_TRANSPORT: 'http',
    GRAMPS_MCP_HOST: '127.0.0.1',
    GRAMPS_MCP_PORT: '0',
  };
  const child = new Child(process.env.BENCH_RIVAL, [], { env, cwd: home });
  defer(owner, () => child.stop());
  const url = `${(await child.logged(/running on (http:\S+) /))[1]}/mcp`;
  const rival = {
    name: 'gramps-evidence-mcp',
    url,
    prepare: (read) => prepareToolCall(url, TRANSLATIONS[read.name](read)),
  };
  await timeEach(`Warming up ${rival.name}`, rival, [firstRead]);
  return rival;
}
