// The image by itself, as its own user on a read-only root.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bearer, emailOf } from '../../e2e/support/access.js';
import { newcomer } from '../../e2e/support/changes.js';
import { applyChanges, call, connect } from '../../e2e/support/clients.js';
import { converted, pdf, scanOf, textPage, uploader, view } from '../../e2e/support/documents.js';
import { Gramps, NEWEST_URL } from '../../e2e/support/gramps.js';
import { succeeds, until, wholeFile } from '../../e2e/support/lifetime.js';
import { doMainJob, printedCommand } from '../../e2e/support/main_job.js';
import { freePort } from '../../e2e/support/redis.js';
import {
  create,
  IMAGE,
  networkWithGramps,
  podman,
  run,
  startContainer,
} from '../support/podman.js';

const network = await networkWithGramps(wholeFile);
const volume = await create(wholeFile, 'volume');
const CONFINED = ['--read-only', '--cap-drop', 'ALL', '--network', network];
const printed = await run(
  'podman',
  ['run', '-i', '--rm', ...CONFINED, '-v', `${volume}:/data`, IMAGE, 'init'],
  { input: 'http://grampsweb:5000/tree\nsample-owner\npassword\n' },
);

/** What `init` printed, with this test's names and `more` options. */
function overStdio(...more) {
  const names = { 'gramps-mcp:/data': `${volume}:/data`, 'gramps-mcp': IMAGE };
  const [verb, ...args] = printedCommand(printed).args.map((word) => names[word] ?? word);
  return { stdio: process.env, command: 'podman', args: [verb, ...CONFINED, ...more, ...args] };
}

test('it has labels, a user of its own, and all that `doctor` looks for', async () => {
  const [{ Config }] = JSON.parse(await podman('image', 'inspect', IMAGE));
  assert.equal(Config.Labels['org.opencontainers.image.title'], 'gramps-mcp');
  assert.equal(Config.User, '65532:65532');
  assert.doesNotMatch(printed, /^warning (?!Tree)/m);
});

test('over stdio it does the main job, and reads a PDF and a scan', async (t) => {
  const client = await doMainJob(t, overStdio('-e', 'GRAMPS_MCP_MAX_STALENESS=0'));
  const upload = await uploader(NEWEST_URL, 'sample');
  const { gramps_id } = await upload('application/pdf', pdf([textPage('Baptised at Ostwick')]));
  assert.match(
    JSON.stringify(await call(client, 'read_document', { media: gramps_id })),
    /Ostwick/,
  );
  const { quarters } = await view(client, { media: gramps_id });
  assert.match(quarters, /W/);
  const scan = await upload('image/heic', converted(scanOf('Buried at Ashby'), 'heic:-'));
  const read = () => call(client, 'read_document', { media: scan.handle });
  assert.match((await until('it is read', async () => (await read()).pages))[0].text, /Ashby/);
});

test('over stdio its review page opens through a published port', async (t) => {
  const port = await freePort();
  const client = await connect(
    t,
    overStdio(
      ...['-p', `127.0.0.1:${port}:${port}`, '-e', 'GRAMPS_MCP_AUTH=off'],
      ...['-e', `GRAMPS_MCP_PAGES_LISTEN=0.0.0.0:${port}`],
    ),
  );
  const { set } = newcomer(await Gramps.logIn(NEWEST_URL));
  const { review_url } = await applyChanges(client, set, 'not_applied');
  assert.equal((await fetch(review_url)).status, 200);
});

test('over HTTP it becomes healthy, does the main job, and stops cleanly', async (t) => {
  const port = await freePort();
  const settings = printedCommand(printed).args.slice(-2);
  const id = await startContainer(
    t,
    ...[...CONFINED, '-v', `${volume}:/data`, '-p', `127.0.0.1:${port}:8000`],
    ...['-e', 'GRAMPS_MCP_AUTH=keys', IMAGE, ...settings],
  );
  await until('it is healthy', () => succeeds(podman('healthcheck', 'run', id)), 300);
  const key = await podman(
    ...['exec', id, 'gramps-mcp', ...settings],
    ...['keys', 'create', '--owner', emailOf('editor'), '--scopes', 'write'],
  );
  await doMainJob(t, { url: `http://127.0.0.1:${port}/mcp` }, bearer(key));
  await podman('stop', id);
  assert.equal(await podman('inspect', '--format', '{{.State.ExitCode}}', id), '0');
});
