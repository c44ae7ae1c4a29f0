// One build of gramps-mcp, serving one tree from one data directory.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { logged } from '../bench/support/deployment.js';
import { ADMIN, bearer, guarded } from '../e2e/support/access.js';
import { confirm } from '../e2e/support/clients.js';
import { startServer, WITH_REPLICA } from '../e2e/support/server.js';
import { sendModern } from '../e2e/support/wire.js';

export const NOTHING_HIDDEN = 'nothing hidden';
export const LIVING_HIDDEN = 'the living hidden';

/** Each view of a tree, with the options of the API key that gives it. */
export const VIEWS = {
  [NOTHING_HIDDEN]: [],
  [LIVING_HIDDEN]: ['--hide-living'],
  'private records hidden': ['--hide-private'],
  'both hidden': ['--hide-living', '--hide-private'],
};

/** A request is a `method` and its `params`, perhaps with the client's `capabilities`. */
export const tool = (name, args, more) => ({
  method: 'tools/call',
  params: { name, arguments: args },
  ...more,
});

export class Build {
  #owner;
  #binary;
  #env;
  #keys;
  #server;

  constructor(owner, binary, env, keys) {
    this.#owner = owner;
    this.#binary = binary;
    this.#env = env;
    this.#keys = keys;
  }

  /** A build with a new data directory, which holds a key for each view. */
  static async create(owner, binary, tree) {
    const toolsets = { GRAMPS_MCP_TOOLSETS: 'read,write,research,library,notebook,records' };
    const env = guarded(owner, { ...WITH_REPLICA, ...toolsets }, [tree]);
    const build = new Build(owner, binary, env, {});
    for (const [view, options] of Object.entries(VIEWS)) {
      const holder = ['--owner', ADMIN, '--scopes', 'write,notebook'];
      build.#keys[view] = (await build.command('keys', 'create', ...holder, ...options)).trim();
    }
    return build;
  }

  /** This build's binary with the data directory and the keys of `other`. */
  withDataOf(other) {
    return new Build(this.#owner, this.#binary, other.#env, other.#keys);
  }

  /** Waits for the replica's self-check too, since that decides which reads go to Gramps. */
  async start() {
    this.#server = await startServer(this.#owner, this.#env, [], this.#binary);
    await logged(this.#server, / (dis)?agrees with Gramps/);
  }

  stop() {
    return this.#server.stop();
  }

  /** Runs a command that must succeed, and returns its output. */
  async command(...args) {
    return (await promisify(execFile)(this.#binary, args, { env: this.#env })).stdout;
  }

  /** Returns the HTTP reply to a request. */
  send(view, { method, params, capabilities }) {
    const options = { ...bearer(this.#keys[view]), capabilities };
    return sendModern(this.#server.url, method, params, options);
  }

  /** Sends a request that must succeed, with nothing hidden, and returns its result. */
  async resultOf(request) {
    const { last, text } = await this.send(NOTHING_HIDDEN, request);
    assert.ok(last?.result && !last.result.isError, `${JSON.stringify(request)} gave ${text}`);
    return last.result;
  }

  /** Proposes a set, and returns the request with which the user agrees to it. */
  async propose(set) {
    const request = tool('apply_changes', set);
    const { requestState, structuredContent } = await this.resultOf(request);
    assert.ok(requestState, `Nobody was asked: ${JSON.stringify(structuredContent)}`);
    const answer = { requestState, inputResponses: { confirm: confirm() } };
    return { ...request, params: { ...request.params, ...answer } };
  }

  /** Sends a confirmation, which must apply its set, and returns the outcome. */
  async confirm(request) {
    const result = await this.resultOf(request);
    assert.equal(result.structuredContent?.status, 'applied', JSON.stringify(result));
    return result.structuredContent;
  }

  async apply(set) {
    return this.confirm(await this.propose(set));
  }
}
