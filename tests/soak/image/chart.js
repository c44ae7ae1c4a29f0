// The chart's workloads as pods of `podman kube play`, with their own images, users, volumes and
// variables. podman has no Services, so each pod answers to its Service's names.
import assert from 'node:assert/strict';
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bearer, emailOf } from '../../e2e/support/access.js';
import { call } from '../../e2e/support/clients.js';
import { entry } from '../../e2e/support/fleet.js';
import { NAMESPACE, render } from '../../e2e/support/helm.js';
import { defer, succeeds, temporaryDirectory, until } from '../../e2e/support/lifetime.js';
import { doMainJob } from '../../e2e/support/main_job.js';
import { freePort } from '../../e2e/support/redis.js';
import { create, IMAGE, networkWithGramps, podman, run } from '../support/podman.js';

/** A pod of a Deployment or a StatefulSet, with what a kubelet would do and podman does not. */
function podOf(owner, { metadata, spec }, secrets, claimName) {
  const pod = structuredClone(spec.template.spec);
  const [container] = pod.containers;
  const secret = (name) => secrets.find((each) => each.metadata.name === name).data;
  container.env = container.env.map((each) => {
    const ref = each.valueFrom?.secretKeyRef;
    return ref ? { name: each.name, value: atob(secret(ref.name)[ref.key]) } : each;
  });
  const variable = (name) => container.env.find((each) => each.name === name).value;
  container.args = container.args.map((arg) =>
    arg.replace(/\$\((\w+)\)/, (_, name) => variable(name)),
  );
  pod.volumes = pod.volumes?.map((volume) => {
    if (!volume.secret) return volume;
    const path = temporaryDirectory(owner);
    chmodSync(path, 0o755);
    for (const [name, data] of Object.entries(secret(volume.secret.secretName)))
      writeFileSync(join(path, name), atob(data));
    return { name: volume.name, hostPath: { path } };
  });
  container.ports = []; // podman would publish each on the host.
  container.imagePullPolicy = 'Never';
  const claims = spec.volumeClaimTemplates?.map(({ metadata: { name } }) => ({
    name,
    persistentVolumeClaim: { claimName },
  }));
  pod.volumes ??= claims;
  return { apiVersion: 'v1', kind: 'Pod', metadata: { name: metadata.name }, spec: pod };
}

test("the chart's pods do the main job, also after each has been replaced", async (t) => {
  const network = await networkWithGramps(t);
  const [repository, tag] = IMAGE.split(':');
  const objects = render(t, { image: { repository, tag }, stopDelaySeconds: 0 });
  const trees = JSON.stringify({
    trees: [entry('sample', 'http://grampsweb:5000', 'sample', 'owner')],
  });
  const secrets = [
    ...objects.filter(({ kind }) => kind === 'Secret'),
    {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'gramps-mcp-trees' },
      data: { 'trees.json': btoa(trees) },
    },
  ];
  const claim = await create(t, 'volume');
  const pods = objects
    .filter(({ spec }) => spec?.template)
    .map((each) => podOf(t, each, secrets, claim));
  const port = await freePort();
  const named = (part) => pods.find(({ metadata }) => metadata.name.endsWith(part));
  named('gateway').spec.containers[0].ports = [
    { containerPort: 8000, hostIP: '127.0.0.1', hostPort: port },
  ];

  const play = (pod) => {
    const where = `${network}:alias=${pod.metadata.name}.${NAMESPACE}.svc`;
    return run('podman', ['kube', 'play', '--network', where, '-'], { input: JSON.stringify(pod) });
  };
  const remove = ({ metadata }) =>
    podman('pod', 'rm', '--force', '--ignore', '--time', '0', metadata.name);
  for (const pod of pods) {
    defer(t, () => remove(pod));
    await play(pod);
  }

  const isReady = () =>
    fetch(`http://127.0.0.1:${port}/readyz`).then(
      ({ ok }) => ok,
      () => false,
    );
  const containerOf = ({ metadata, spec }) => `${metadata.name}-${spec.containers[0].name}`;
  const inside = (part, ...args) => podman('exec', containerOf(named(part)), ...args);
  // podman takes a moment to answer for a new pod's name.
  const reachesRedis = () => succeeds(inside('write-service', 'gramps-mcp', 'doctor'));
  const settle = () =>
    until('the pods are ready', async () => (await isReady()) && reachesRedis(), 500);
  await settle();
  assert.equal(
    await inside('redis', ...named('redis').spec.containers[0].readinessProbe.exec.command),
    'PONG',
  );
  for (const part of ['gateway', 'tree-service', 'write-service', 'auth-service']) {
    assert.equal(await inside(part, 'id', '-u'), '65532');
    await assert.rejects(inside(part, 'touch', '/opt/file'), /Read-only/);
  }
  const key = await inside(
    'auth-service',
    'gramps-mcp',
    'keys',
    'create',
    '--owner',
    emailOf('editor'),
    '--scopes',
    'write',
  );
  const server = { url: `http://127.0.0.1:${port}/mcp` };
  const client = await doMainJob(t, server, bearer(key));
  assert.ok((await call(client, 'search_library', { query: 'Gladsax' })).total > 0);
  assert.match(await inside('tree-service', 'gramps-mcp', 'doctor'), /No problems/);

  for (const pod of pods) {
    await podman('stop', containerOf(pod));
    await remove(pod);
    await play(pod);
  }
  await settle();
  await doMainJob(t, server, bearer(key));
});
