// A set is all or nothing, even if the process that writes it dies or stalls.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { create, newcomer, undo, update } from '../support/changes.js';
import { applyChanges, confirm, connect } from '../support/clients.js';
import { Gramps, NEWEST_URL, OLDEST_URL, personNamed, unique } from '../support/gramps.js';
import { until } from '../support/lifetime.js';
import { startProxy } from '../support/proxy.js';
import { startRedis } from '../support/redis.js';
import { runCommand, settings, startServer } from '../support/server.js';
import { applyByHand } from '../support/wire.js';

const REQUESTS = ['creates', 'family update', 'cascading delete', 'merge'];

const QUICK = { GRAMPS_MCP_WRITE_LEASE: '2', GRAMPS_MCP_WRITE_QUIET: '0.2' };

// A request stays in doubt for as long as its sender would have waited for the reply.
const IMPATIENT = { GRAMPS_MCP_TIMEOUT: '4' };

/** Puts records in the tree, and returns a set that changes them in `REQUESTS`, always alike. */
async function arrangeSet(gramps) {
  const source = await gramps.create('sources', { title: 'A doubtful register' });
  const citation = await gramps.create('citations', { source_handle: source, page: '12' });
  await gramps.create('events', { type: 'Burial', citation_list: [citation] });
  const father = await gramps.create('people', personNamed('Tom', 'Wren'));
  const family = await gramps.create('families', { father_handle: father });
  const joan = await gramps.create('people', personNamed('Joan', 'Finch'));
  const duplicate = await gramps.create('people', personNamed('Joanna', 'Finch'));
  const fixed = () => ({ handle: unique('h'), gramps_id: unique('X') });
  const child = { ...fixed(), ...personNamed('Ada', 'Wren'), event_ref_list: [{ ref: '@birth' }] };
  return {
    operations: [
      create('events', { ...fixed(), type: 'Birth', date: '4 March 1850' }, 'birth'),
      create('people', child, 'child'),
      update('families', family, { add: { child_ref_list: [{ ref: '@child' }] } }),
      { op: 'delete', type: 'sources', handle: source },
      { op: 'merge', type: 'people', handle: joan, duplicate },
    ],
  };
}

/** Confirms `set`, and returns once the proxy holds its write request number `index`. */
async function writeUpTo(index, proxy, server, set) {
  const { requestState } = await applyByHand(server.url, set);
  let seen = 0;
  const held = proxy.hold(({ isWrite }) => isWrite && seen++ === index);
  const reply = applyByHand(server.url, set, requestState, confirm()).catch((error) => error);
  const first = await Promise.race([held, reply]);
  assert.ok(first.isWrite, `The set ended early: ${JSON.stringify(first.structuredContent)}`);
  return { request: first, reply, requestState };
}

// Stopped in the middle of an SQLite transaction, a process locks out all others until it goes on.
function pauseOutsideTransactions(server) {
  return until('a pause outside a transaction', async () => {
    server.signal('SIGSTOP');
    await sleep(50);
    if (!readFileSync('/proc/locks', 'utf8').includes(`WRITE ${server.process.pid} `)) return true;
    server.signal('SIGCONT');
  });
}

async function settledBy(server) {
  const [, change_id, status] = await server.logged(/Change set (\S+) in tree sample: (\w+)\n/);
  return { change_id, status };
}

async function interruptEveryRequest(t, url, store, killsFirst) {
  const gramps = await Gramps.logIn(url);
  const set = await arrangeSet(gramps);
  const env = settings(t, url, ['sample'], { ...QUICK, ...store });

  const before = await gramps.dump();
  let after;
  await t.test('undisturbed, the set takes four requests and can be undone', async (t) => {
    const proxy = await startProxy(t, url);
    const server = await startServer(t, { ...env, GRAMPS_BACKEND_URL: proxy.url });
    const client = await connect(t, server, { answer: confirm });
    const outcome = await applyChanges(client, set);
    assert.deepEqual(
      proxy.writes.map(({ method, path }) => `${method} ${path.split('/')[1]}`),
      ['POST objects', 'PUT families', 'DELETE sources', 'POST people'],
    );
    after = await gramps.dump();
    await applyChanges(client, undo(outcome));
    assert.deepEqual(await gramps.dump(), before);
  });

  for (const [index, name] of REQUESTS.entries()) {
    for (const arrived of [false, true]) {
      const kills = (index + Number(arrived) + Number(killsFirst)) % 2 === 1;
      const landed = index + Number(arrived);
      const expected = { 0: 'not_applied', [REQUESTS.length]: 'applied' }[landed] ?? 'rolled_back';
      const fault = `${kills ? 'killed' : 'paused'} ${arrived ? 'after' : 'before'}`;

      await t.test(`${fault} Gramps got the ${name}, the set ends ${expected}`, async (t) => {
        const proxy = await startProxy(t, url);
        const victim = await startServer(t, {
          ...env,
          ...IMPATIENT,
          GRAMPS_BACKEND_URL: proxy.url,
        });
        const replica = kills ? undefined : await startServer(t, env);
        const { request, reply, requestState } = await writeUpTo(index, proxy, victim, set);
        const late = arrived && (await request.forward());
        await (kills ? victim.kill() : pauseOutsideTransactions(victim));

        const survivor = replica ?? (await startServer(t, env));
        const settled = await settledBy(survivor);
        assert.equal(settled.status, expected);
        const repeat = await applyByHand(survivor.url, set, requestState, confirm());
        assert.equal(repeat.structuredContent.status, expected);
        if (!kills) {
          if (arrived) request.answer(late);
          else request.drop();
          victim.signal('SIGCONT');
          assert.deepEqual(await reply, repeat, `Status ${victim.status}:\n${victim.log}`);
          await victim.stop();
          assert.equal(proxy.writes.length, index + 1, 'It wrote after it had lost its lease.');
        }
        assert.deepEqual(await gramps.dump(), expected === 'applied' ? after : before);
        if (expected === 'applied') {
          await applyChanges(await connect(t, survivor, { answer: confirm }), undo(settled));
        }
      });
    }
  }
}

// Each has a Gramps to itself. Between them, they kill and pause at every point.
describe('interrupted sets', { concurrency: true }, () => {
  test('on SQLite', (t) => interruptEveryRequest(t, OLDEST_URL, {}, true));
  test('on Redis', async (t) => interruptEveryRequest(t, NEWEST_URL, await startRedis(t), false));
});

/** Leaves a set unsettled: its first request is written, and the fate of its second unknown. */
async function strandSet(t, url) {
  const gramps = await Gramps.logIn(url);
  const set = await arrangeSet(gramps);
  const before = await gramps.dump();
  const proxy = await startProxy(t, url);
  const env = settings(t, proxy.url, ['sample'], { GRAMPS_MCP_WRITE_QUIET: '3600' });
  const server = await startServer(t, env);
  const { request, reply } = await writeUpTo(1, proxy, server, set);
  request.drop();
  const outcome = (await reply).structuredContent;
  const client = await connect(t, server, { answer: confirm });
  return { gramps, before, env, server, client, request, outcome };
}

describe('a set that cannot be settled', { concurrency: true }, () => {
  test('is reported, blocks the tree, and is closed by the operator', async (t) => {
    const { gramps, env, client, outcome } = await strandSet(t, NEWEST_URL);
    const { change_id, status, applied, message } = outcome;
    assert.equal(status, 'partly_applied');
    assert.equal(applied.length, 2);
    for (const { gramps_id } of applied) assert.ok(message.includes(gramps_id), message);
    assert.match(message, /keeps trying/);

    const next = newcomer(gramps);
    const refusal = await applyChanges(client, next.set, 'not_applied');
    assert.ok(refusal.message.includes(change_id), refusal.message);
    assert.deepEqual([client.questions, await next.copies()], [[], 0]);

    const journal = async (...args) => {
      const command = await runCommand(env, 'journal', ...args);
      assert.equal(command.status, 0, command.log);
      return command.output;
    };
    assert.match(await journal('list'), new RegExp(`${change_id} +sample +UNSETTLED`));
    assert.match(await journal('show', change_id), /confirmed by .* e2e.*Add person: Ada Wren/s);
    assert.match(await journal('resolve', change_id), /^partly_applied: .*takes changes again/s);
    assert.match(await journal('list'), /partly_applied.*Every change set is settled/s);
    await applyChanges(client, next.set);
    assert.equal(await next.copies(), 1);

    for (const command of ['show', 'resolve']) {
      const unknown = await runCommand(env, 'journal', command, 'no-such-set');
      assert.equal(unknown.status, 1);
      assert.match(unknown.log, /no-such-set/);
    }
  });

  test('is settled unasked once its lost request lands', async (t) => {
    const { gramps, before, server, client, request, outcome } = await strandSet(t, OLDEST_URL);
    assert.equal(outcome.status, 'partly_applied');

    await request.forward();
    assert.deepEqual(await settledBy(server), {
      change_id: outcome.change_id,
      status: 'rolled_back',
    });
    assert.deepEqual(await gramps.dump(), before);
    await applyChanges(client, newcomer(gramps).set);
  });
});
