import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, realpathSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { NEWEST_URL, unique } from '../../e2e/support/gramps.js';
import { defer, temporaryDirectory } from '../../e2e/support/lifetime.js';

export const IMAGE = process.env.SOAK_IMAGE ?? 'localhost/gramps-mcp:soak';

/** Runs a program to its end, and returns what it printed. */
export async function run(program, args, { input, ...options } = {}) {
  const running = promisify(execFile)(program, args, options);
  running.child.stdin.on('error', () => {}).end(input);
  return (await running).stdout.trim();
}

export const podman = (...args) => run('podman', args);

/** Makes a volume or a network. */
export async function create(owner, kind) {
  const name = unique('soak-');
  await podman(kind, 'create', name);
  defer(owner, () => podman(kind, 'rm', '--force', name));
  return name;
}

export async function startContainer(owner, ...args) {
  const id = await podman('run', '--detach', ...args);
  defer(owner, () => podman('rm', '--force', '--time', '0', id));
  return id;
}

/**
 * The tests' Gramps listens only on loopback. This describes a container that serves it on port 5000,
 * by way of a socket file.
 */
export async function grampsContainer(owner) {
  const directory = temporaryDirectory(owner);
  const socket = join(directory, 'gramps');
  const relay = createServer((caller) => {
    const gramps = connect(new URL(NEWEST_URL).port, '127.0.0.1');
    for (const [from, to] of [
      [caller, gramps],
      [gramps, caller],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  }).listen(socket);
  await once(relay, 'listening');
  defer(owner, () => relay.close());
  for (const path of [directory, socket]) chmodSync(path, 0o777);
  const script = `net.createServer((caller) => {
    const gramps = net.connect('/relay/gramps');
    stream.pipeline(caller, gramps, caller, () => {});
  }).listen(5000)`;
  return {
    volumes: [`${directory}:/relay`, `${realpathSync(join(process.execPath, '../..'))}:/node:ro`],
    entrypoint: ['/node/bin/node', '-e', script],
  };
}

/** Makes a network on which Gramps is at http://grampsweb:5000. */
export async function networkWithGramps(owner) {
  const network = await create(owner, 'network');
  const { volumes, entrypoint } = await grampsContainer(owner);
  await startContainer(
    owner,
    ...['--network', network, '--network-alias', 'grampsweb', '--no-healthcheck'],
    ...volumes.flatMap((volume) => ['--volume', volume]),
    ...['--entrypoint', JSON.stringify(entrypoint), 'debian:12-slim'],
  );
  return network;
}
