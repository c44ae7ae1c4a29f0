// The chart's containers, run as local processes with the arguments and variables it gives them.
// Only ports, DNS names and mount paths are translated.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bearer, emailOf, statusOf } from '../support/access.js';
import { create, undo } from '../support/changes.js';
import { Child } from '../support/child.js';
import { applyChanges, call, confirm, connect } from '../support/clients.js';
import { callByHand, entry, total } from '../support/fleet.js';
import { Gramps, NEWEST_URL, personNamed, unique } from '../support/gramps.js';
import { NAMESPACE, render } from '../support/helm.js';
import { startFront } from '../support/http.js';
import { defer, temporaryDirectory, until } from '../support/lifetime.js';
import { startProvider } from '../support/provider.js';
import { freePort } from '../support/redis.js';
import { launch } from '../support/server.js';
import { newAuthority } from '../support/tls.js';
import { BASE, queryOf, Visitor } from '../support/visitor.js';

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/** Does for `objects` what a kubelet and the cluster's DNS would. `secrets` are the operator's. */
class Cluster {
  pods = [];
  #taken = new Set();

  constructor(owner, objects, secrets) {
    this.owner = owner;
    this.objects = objects;
    this.secrets = { ...secrets };
    for (const { metadata, data } of this.all('Secret')) {
      this.secrets[metadata.name] = mapValues(data, atob);
    }
  }

  all(kind) {
    return this.objects.filter((object) => object.kind === kind);
  }

  /** Gives each port that a container declares, is probed at or is served at a free one. */
  async #mapPorts({ ports = [], readinessProbe }, labels) {
    const served = this.all('Service').filter(({ spec }) => selects(spec, labels));
    const wanted = [
      ...ports.map(({ containerPort }) => containerPort),
      ...served.flatMap(({ spec }) => spec.ports.map(({ port, targetPort }) => targetPort ?? port)),
      readinessProbe.grpc?.port,
    ];
    const mapped = {};
    for (const port of new Set(wanted.filter(Boolean))) {
      do mapped[port] = await freePort();
      while (this.#taken.has(mapped[port]));
      this.#taken.add(mapped[port]);
    }
    return mapped;
  }

  /** The local addresses of the pods behind a Service. */
  resolve(host, port) {
    const service = this.all('Service').find(({ metadata: { name } }) =>
      [name, `${name}.${NAMESPACE}.svc`].includes(host),
    );
    const served = service?.spec.ports.find((each) => each.port === Number(port));
    assert.ok(served, `No Service at ${host}:${port}.`);
    return this.pods
      .filter(({ labels }) => selects(service.spec, labels))
      .map(({ ports }) => `127.0.0.1:${ports[served.targetPort ?? port]}`);
  }

  #mount(volume) {
    const directory = temporaryDirectory(this.owner);
    const files = volume?.secret ? this.secrets[volume.secret.secretName] : {};
    for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
    return directory;
  }

  /** Starts a pod of the workload whose container is `name`, and waits until it serves. */
  async start(name) {
    const { metadata, spec } = [...this.all('Deployment'), ...this.all('StatefulSet')]
      .map((workload) => workload.spec.template)
      .find((template) => template.spec.containers[0].name === name);
    const [container] = spec.containers;
    const ports = await this.#mapPorts(container, metadata.labels);
    const mounts = container.volumeMounts.map((mount) => [
      mount.mountPath,
      this.#mount(spec.volumes?.find((volume) => volume.name === mount.name)),
    ]);
    const translate = (text) =>
      mounts
        .filter(([from]) => text.startsWith(from))
        .reduce((path, [from, to]) => path.replace(from, to), text)
        .replace(/(?<=^|^0\.0\.0\.0:)\d+$/, (port) => ports[port] ?? port)
        .replace(/^dns:\/\/\/(.+):(\d+)$/, (_, ...at) => `ipv4:${this.resolve(...at)}`)
        .replace(/^redis:\/\/(.+):(\d+)$/, (_, ...at) => `redis://${this.resolve(...at)}`);
    const env = Object.fromEntries(
      container.env.map(({ name, value, valueFrom }) => {
        const secret = valueFrom?.secretKeyRef;
        return [name, secret ? this.secrets[secret.name][secret.key] : translate(value)];
      }),
    );
    const args = container.args.map((arg) =>
      translate(arg).replace(/\$\((\w+)\)/g, (_, variable) => env[variable]),
    );

    let pod;
    if (container.command) {
      const [command, ...first] = container.command;
      pod = new Child(command, [...first, ...args], { env: { PATH: process.env.PATH, ...env } });
      defer(this.owner, () => pod.stop());
      await pod.until(`${name} is ready`, () => pod.output.includes('Ready to accept connections'));
    } else {
      // The image names a data directory, which a pod can write to only if it mounts one.
      const data = join(temporaryDirectory(this.owner), 'data');
      pod = Object.assign(launch(this.owner, { GRAMPS_MCP_DATA_DIR: data, ...env }, args), {
        data,
      });
      await pod.logged(/Serving (gRPC|MCP) at/);
    }
    const local = (wanted) => {
      const port = container.ports?.find((each) => each.name === wanted)?.containerPort;
      return `http://127.0.0.1:${ports[port]}`;
    };
    const addresses = { url: `${local('main')}/mcp`, metricsUrl: `${local('metrics')}/metrics` };
    this.pods.push(Object.assign(pod, { name, labels: metadata.labels, ports, ...addresses }));
    return pod;
  }
}

const selects = ({ selector }, labels) =>
  Object.entries(selector).every(([name, value]) => labels[name] === value);

/** Passes the provider's pages as a browser would, and returns where they send it back to. */
async function logIn(address, email) {
  const cookies = new Map();
  let url = new URL(address);
  const provider = url.origin;
  while (url.origin === provider) {
    const form = { method: 'POST', body: new URLSearchParams({ email }) };
    const response = await fetch(url, {
      ...(url.pathname.startsWith('/interaction/') && form),
      headers: { Cookie: [...cookies].map((cookie) => cookie.join('=')).join('; ') },
      redirect: 'manual',
    });
    assert.equal(response.status, 303, await response.text());
    for (const cookie of response.headers.getSetCookie()) cookies.set(...cookie.split(/[=;]/));
    url = new URL(response.headers.get('Location'), url);
  }
  return url.href;
}

const linesOf = ({ log }) =>
  log
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

test('the containers of the chart, with sign-in and mutual TLS', async (t) => {
  const provider = await startProvider(t, BASE);
  const authority = newAuthority(t);
  const { cert, key } = authority.issue('gramps-mcp');
  const objects = render(t, {
    baseUrl: BASE,
    stopDelaySeconds: 0,
    ingress: { enabled: true },
    auth: {
      mode: 'sign-in',
      issuer: provider.GRAMPS_MCP_OIDC_ISSUER,
      clientId: provider.GOOGLE_CLIENT_ID,
      existingSecret: 'client',
    },
    mutualTls: { enabled: true, existingSecret: 'tls' },
    trees: { backendUrl: NEWEST_URL, webUrl: 'https://gramps.test' },
    monitoring: { rules: true, dashboard: true },
  });
  const trees = [entry('sample', NEWEST_URL, 'sample', 'owner')];
  const cluster = new Cluster(t, objects, {
    client: { 'client-secret': provider.GOOGLE_CLIENT_SECRET },
    tls: mapValues({ 'tls.crt': cert, 'tls.key': key, 'ca.crt': authority.ca }, readFileSync),
    'gramps-mcp-trees': { 'trees.json': JSON.stringify({ trees }) },
  });
  const startTwo = (names) => Promise.all([...names, ...names].map((name) => cluster.start(name)));
  await cluster.start('redis');
  // Names are resolved once, so whoever is called starts first.
  const called = await startTwo(['tree-service', 'auth-service']);
  const services = [...called, ...(await startTwo(['write-service']))];
  const gateways = await startTwo(['gateway']);
  const parts = [...services, ...gateways];
  const front = Object.assign(await startFront(t), { servers: gateways });

  const gramps = await Gramps.logIn(NEWEST_URL);
  const [known, given, surname] = ['Finch', 'Ada', 'Wren'].map((name) => unique(name));
  const handle = await gramps.create('people', personNamed('Joan', known));
  defer(t, () => gramps.send('DELETE', `/people/${handle}`));
  let token;

  await t.test('let a person sign in', async () => {
    assert.equal(await statusOf(front), 401);
    const visitor = new Visitor(front);
    const back = await visitor.send(await logIn(await visitor.consent(), emailOf('editor')));
    assert.equal(back.status, 303, back.text);
    const redeemed = await visitor.redeem(queryOf(back.location).code);
    assert.equal(redeemed.status, 200, redeemed.text);
    token = redeemed.json.access_token;
  });

  await t.test('read, write when confirmed, and undo, through the gateways in turn', async (t) => {
    const client = await connect(t, front, { ...bearer(token), answer: confirm });
    const get = (handle) => ({ object_type: 'people', handle });
    const read = async (handle) => JSON.stringify(await call(client, 'get_object', get(handle)));
    assert.match(await read(handle), new RegExp(known));

    const operations = [create('people', personNamed(given, surname))];
    const outcome = await applyChanges(client, { operations });
    assert.equal(client.questions.length, 1);
    const [added] = await gramps.where('people', 'surname', surname);
    assert.match(await read(added.handle), new RegExp(given));

    await applyChanges(client, undo(outcome));
    assert.deepEqual(await gramps.where('people', 'surname', surname), []);
    for (const gateway of gateways) assert.ok((await total(gateway, 'http_requests_total')) > 3);
  });

  await t.test('link to Gramps Web, and let write-service ask for look-alikes', async (t) => {
    const client = await connect(t, front, bearer(token));
    const described = await call(client, 'describe', { id: handle });
    assert.match(JSON.stringify(described), /https:\/\/gramps\.test\/person\//);
    const { gramps_id } = await gramps.get(`/people/${handle}`);
    const operations = [create('people', personNamed('Joan', known))];
    const { warnings } = await call(client, 'apply_changes', { operations, dry_run: true });
    assert.match(warnings.join(), new RegExp(gramps_id));
  });

  await t.test('log a request under one id, at the gateway and at the service', async () => {
    const id = unique();
    const headers = { ...bearer(token).headers, Host: new URL(BASE).host, 'X-Request-Id': id };
    await callByHand(front, 'list_trees', {}, { headers });
    const logsIt = (pod) => linesOf(pod).some(({ request_id }) => request_id === id);
    await until('the id in both logs', () => gateways.some(logsIt) && services.some(logsIt));
  });

  await t.test('serve every metric that the alerts and the dashboard name', async () => {
    const namesIn = (kind) => JSON.stringify(cluster.all(kind)).match(/gramps_mcp_\w+/g);
    const named = [...new Set([...namesIn('PrometheusRule'), ...namesIn('ConfigMap')])];
    const scrape = async ({ metricsUrl }) => (await fetch(metricsUrl)).text();
    const served = (await Promise.all(parts.map(scrape))).join('\n').match(/^\w+/gm);
    assert.deepEqual(
      named.filter((name) => !served.includes(name)),
      [],
    );
  });

  await t.test('stop, having logged only JSON, nothing from the tree, and no secret', async () => {
    for (const pods of [gateways, services]) await Promise.all(pods.map((pod) => pod.stop()));
    const generated = cluster.all('Secret').flatMap(({ data }) => Object.values(data).map(atob));
    for (const { name, log, output } of cluster.pods) {
      for (const text of [known, given, surname, token, ...generated]) {
        assert.ok(!(log + output).includes(text), `${name} logged ${text}:\n${log}${output}`);
      }
    }
    for (const part of parts) {
      assert.ok(linesOf(part).length > 0);
      assert.ok(!existsSync(part.data), `${part.name} wrote to its data directory.`);
    }
  });
});
