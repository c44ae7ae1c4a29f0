// Who may do what, in which tree, and what happens when that changes.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ADMIN, addUser, bearer, createKey, emailOf, guarded, ROLES } from '../support/access.js';
import { connectWithApps, propose, readPage } from '../support/card.js';
import { create, newcomer, undo, update } from '../support/changes.js';
import { applyChanges, call, callError, confirm, connect } from '../support/clients.js';
import { Gramps, NEWEST_URL, personNamed, unique } from '../support/gramps.js';
import { defer, wholeFile } from '../support/lifetime.js';
import { launch, startServer, WITH_REPLICA } from '../support/server.js';
import { startStandIn } from '../support/stand_in.js';
import {
  ALL,
  CREATE,
  EXTEND,
  LEFT_BY_OPTION,
  NOTEBOOK,
  note,
  OF_ROLE,
  OF_SCOPE,
  PROMPTS,
  READ,
  RESOURCES,
  TOOLS,
  VIEW,
  WRITE,
} from '../support/tool_rights.js';
import { forVisitors, Visitor } from '../support/visitor.js';
import * as wire from '../support/wire.js';

const TREES = ['sample', 'empty'];
const EVERYTHING = {
  ...WITH_REPLICA,
  GRAMPS_MCP_TOOLSETS: 'read,write,research,library,notebook,dna,records',
};
const UNCACHED = { GRAMPS_MCP_GOOGLE_TOKEN_CACHE_TTL: '0' };

const decline = () => ({ action: 'decline' });

const OPERATIONS = {
  create: [CREATE, () => create('people', personNamed('Tom', 'Wren'))],
  'create a family': [EXTEND, (ids) => create('families', { mother_handle: ids.eve })],
  'add to a list': [EXTEND, (ids) => update('people', ids.eve, { add: { urls: ['b.test'] } })],
  change: [WRITE, (ids) => update('people', ids.eve, { changes: { private: true } })],
  remove: [WRITE, (ids) => update('people', ids.eve, { remove: { urls: ['a.test'] } })],
  'add and change': [
    WRITE,
    (ids) => update('people', ids.eve, { add: { urls: ['b.test'] }, changes: { private: true } }),
  ],
  delete: [WRITE, (ids) => ({ op: 'delete', type: 'people', handle: ids.eve })],
  merge: [WRITE, (ids) => ({ op: 'merge', type: 'people', handle: ids.ada, duplicate: ids.eve })],
  undo: [WRITE, ({ change_id }) => ({ op: 'undo', change_id })],
};

const provider = await startStandIn(wholeFile);
const env = guarded(wholeFile, forVisitors(provider), TREES);
// One person in both trees, with the address spelt in two ways.
const twoTrees = `${unique()}@example.org`;
await addUser(wholeFile, 'member', { email: twoTrees.toUpperCase() });
await addUser(wholeFile, 'editor', { email: twoTrees, tree: 'empty' });
const [server, uncached] = await Promise.all([
  startServer(wholeFile, env),
  startServer(wholeFile, { ...env, ...UNCACHED }),
]);
const gramps = await Gramps.logIn(NEWEST_URL);

const writeKey = (email) => createKey(env, email, '--scopes', 'write');
const signIn = async (email) => (await new Visitor(server, provider).signIn(email)).access_token;
const [adminToken, editorToken] = await Promise.all([ADMIN, emailOf('editor')].map(signIn));
const admin = await connect(wholeFile, server, { ...bearer(adminToken), answer: confirm });
const namesOf = (tools) => tools.map(({ name }) => name);

/** Writes a set that is undone when `t` ends. */
async function applyForNow(t, client, set) {
  const outcome = await applyChanges(client, set);
  defer(t, () => applyChanges(admin, { tree: set.tree, ...undo(outcome) }));
  return outcome;
}

async function plant(t, tree) {
  const operations = [
    create('people', personNamed('Ada', unique()), 'ada'),
    create('people', { ...personNamed('Eve', unique()), urls: ['a.test'] }, 'eve'),
    create('families', { mother_handle: '@ada' }),
  ];
  const { change_id, applied } = await applyForNow(t, admin, { tree, operations });
  const [ada, eve, family] = applied.map(({ handle }) => handle);
  return { change_id, ada, eve, family };
}

/** Every role with every scope, and signed in. `rights` is what it should have in each tree. */
function callers() {
  const people = [
    ...Object.keys(ROLES).map((role) => [role, emailOf(role), { sample: role }]),
    ['admin', ADMIN, { sample: 'admin', empty: 'admin' }],
    ['stranger', 'stranger@example.org', {}],
    ['member here and editor there', twoTrees, { sample: 'member', empty: 'editor' }],
  ];
  const all = people.flatMap(([who, email, roles]) => {
    const upTo = (limit) =>
      TREES.map((tree) => limit.filter((right) => OF_ROLE[roles[tree]]?.includes(right)));
    const withKey = (limit, ...options) => ({
      name: `${who}, with a key of ${options.join(' ')}`,
      rights: upTo(limit),
      credential: createKey(env, email, ...options),
    });
    const keys = Object.entries(OF_SCOPE).map(([scope, limit]) =>
      withKey(limit, '--scopes', scope),
    );
    for (const [option, limit] of who === 'admin' ? Object.entries(LEFT_BY_OPTION) : []) {
      keys.push(withKey(limit, '--scopes', 'write,notebook', option));
    }
    if (upTo(ALL).flat().length === 0) return keys; // They cannot sign in: see oauth_authorize.test.js.
    return [...keys, { name: `${who}, signed in`, rights: upTo(ALL), credential: signIn(email) }];
  });
  const credential = createKey(env, ADMIN, '--scopes', 'write,notebook', '--tree', 'empty');
  return [...all, { name: 'admin, with a key to one tree', rights: [[], ALL], credential }];
}

test('every tool, for every role and scope, in two trees', { concurrency: 3 }, async (t) => {
  const ids = { sample: await plant(t, 'sample'), empty: await plant(t, 'empty') };
  const full = await startServer(t, { ...env, ...EVERYTHING });
  const adminApps = await connectWithApps(t, full, bearer(adminToken));
  const everything = namesOf((await adminApps.listTools()).tools);
  assert.deepEqual(everything.sort(), Object.keys(TOOLS).sort());
  const cardOf = async (client, tree) => ({
    ...(await propose(client, note().operations, { tree })),
    key: (await readPage(client)).key,
  });
  const adminCards = {};
  for (const tree of TREES) adminCards[tree] = await cardOf(adminApps, tree);

  async function checkTools(client, hasApps, treesWith) {
    const { tools } = await client.listTools();
    const offered = ({ needs, onCard, inApps = onCard }) =>
      treesWith(needs).length > 0 && (hasApps || !inApps);
    const expected = Object.keys(TOOLS).filter((name) => offered(TOOLS[name]));
    assert.deepEqual(namesOf(tools).sort(), expected.sort());

    for (const [name, { needs, args, complaint, onCard, treeless }] of Object.entries(TOOLS)) {
      if (!hasApps && needs !== CREATE) continue; // Apps matter only to writing.
      const usable = treesWith(needs);
      if (!expected.includes(name)) {
        await assert.rejects(call(client, name, { tree: 'sample' }), /Unknown tool/, name);
      } else if (treeless) {
        assert.deepEqual(namesOf((await call(client, name)).result), usable);
      } else if (onCard) {
        for (const tree of TREES) {
          const own = usable.includes(tree);
          const card = own ? await cardOf(client, tree) : adminCards[tree];
          const { key } = await readPage(client);
          const given = onCard({ ...card, key });
          if (complaint) {
            assert.equal(complaint.test(await callError(client, name, given)), own, name);
            continue;
          }
          const { state, card_state } = await call(client, name, given);
          assert.equal((state ?? card_state) !== 'expired', own, `${name} in ${tree}`);
        }
      } else {
        const { inputSchema } = tools.find((tool) => tool.name === name);
        assert.deepEqual(inputSchema.properties.tree.enum, usable, name);
        for (const tree of TREES) {
          const given = { ...args(ids[tree]), tree };
          const error = usable.includes(tree) ? complaint : /no tree that you can use/;
          if (error) assert.match(await callError(client, name, given), error, name);
          else await call(client, name, given);
        }
      }
    }
  }

  async function checkOperations(client, treesWith) {
    for (const tree of treesWith(CREATE)) {
      for (const [kind, [needs, operation]] of Object.entries(OPERATIONS)) {
        const outcome = await call(client, 'apply_changes', {
          tree,
          operations: [operation(ids[tree])],
        });
        // Whoever may do it gets as far as the question, and declines.
        const allowed = treesWith(needs).includes(tree);
        const expected = allowed ? /user declined/ : /you may only create/;
        assert.match(outcome.message, expected, `${kind} in ${tree}: ${outcome.message}`);
      }
    }
  }

  async function checkResources(client, treesWith) {
    const may = (right) => treesWith(right).length > 0;
    const offered = (table) => Object.keys(table).filter((name) => may(table[name]));
    const { resources } = await client.listResources();
    const { resourceTemplates } = await client.listResourceTemplates();
    const listed = resources.filter(({ uri }) => !uri.includes('/research/'));
    assert.deepEqual(
      namesOf([...listed, ...resourceTemplates]).sort(),
      [...offered(RESOURCES), ...treesWith(VIEW)].sort(),
    );
    assert.deepEqual(namesOf((await client.listPrompts()).prompts), offered(PROMPTS));
    for (const [uri, allowed] of [
      ['gramps://goql-spec', may(READ)],
      ['gramps://schema/people', may(CREATE)],
      [(await readPage(adminApps)).uri, may(CREATE)],
      ...TREES.flatMap((tree) => [
        [`gramps://trees/${tree}/${ids[tree].ada}`, treesWith(VIEW).includes(tree)],
        [`gramps://trees/${tree}/research/Wrens`, treesWith(NOTEBOOK).includes(tree)],
      ]),
    ]) {
      const reading = client.readResource({ uri });
      await (allowed ? reading : assert.rejects(reading, /Unknown resource/, uri));
    }
  }

  const check = ({ name, rights, credential }) =>
    t.test(name, async (row) => {
      const treesWith = (right) => TREES.filter((_, index) => rights[index].includes(right));
      const options = { ...bearer(await credential), answer: decline };
      if (treesWith(VIEW).length === 0) {
        const methods = ['resources/list', 'tools/list'].map((method) => [method, {}]);
        const calls = Object.keys(TOOLS).map((tool) => ['tools/call', { name: tool }]);
        for (const request of [...methods, ...calls]) {
          const { status, text } = await wire.sendModern(full.url, ...request, options);
          assert.equal(status, 403);
          assert.match(text, /not a member|is disabled/);
        }
        return;
      }
      const plain = await connect(row, full, options);
      const apps = await connectWithApps(row, full, options);
      await checkTools(plain, false, treesWith);
      await checkTools(apps, true, treesWith);
      // Having no dates, Ada and Eve count as living: see privacy_writes.test.js.
      if (!name.endsWith('--hide-living')) await checkOperations(plain, treesWith);
      await checkResources(apps, treesWith);
    });
  await Promise.all(callers().map(check));
});

// Several of these wait, so they run side by side.
describe('callers', { concurrency: 4 }, () => {
  // In turn, or a call could be served the list that another asked for before the change.
  describe('between question and answer', { concurrency: 1 }, () => {
    const LOSSES = {
      removed: (user) => user.remove(),
      demoted: (user) => user.become('contributor'),
    };

    for (const [how, lose] of Object.entries(LOSSES)) {
      for (const way of ['2.x modern', '2.x legacy', 'card']) {
        test(`an editor who is ${how} writes nothing (${way})`, async (t) => {
          const user = await addUser(t, 'editor');
          const options = bearer(await writeKey(user.email));
          const { set, copies } = newcomer(gramps);
          set.operations[0].as = 'ada';
          set.operations.push(create('families', { mother_handle: '@ada' }));
          const answer = () => lose(user).then(confirm);

          async function attempt() {
            if (way !== 'card') {
              const client = await connect(t, uncached, { ...options, sdk: way, answer });
              return call(client, 'apply_changes', set);
            }
            const client = await connectWithApps(t, uncached, options);
            const { token } = await propose(client, set.operations);
            await lose(user);
            return call(client, 'confirm_changes', { token, selection: { 0: true, 1: true } });
          }
          const { message } = await attempt().catch((error) => error);

          assert.match(message, how === 'removed' ? /not a member/ : /you may only create/);
          assert.equal(await copies(), 0);
        });
      }
    }
  });

  test('a forbidden tree and a missing one look the same', async (t) => {
    const alone = await startServer(t, { ...env, GRAMPS_MCP_TREES: 'sample' });
    const views = [server, alone].map(async (where) => {
      const client = await connectWithApps(t, where, bearer(editorToken));
      const errors = ['empty', 'empyt'].flatMap((tree) => [
        callError(client, 'list_objects', { object_type: 'people', tree }),
        callError(client, 'apply_changes', { ...note(), tree }),
      ]);
      const lists = [client.listTools(), client.listResources(), client.listPrompts()];
      return Promise.all([client.getInstructions(), ...lists, ...errors]);
    });
    assert.deepEqual(...(await Promise.all(views)));
  });

  test('of all read tools, those about the installation are for admins alone', async (t) => {
    const all = await startServer(t, { ...env, GRAMPS_MCP_READ_TOOLS: 'all' });
    const [member, overseer] = await Promise.all(
      [await signIn(emailOf('member')), adminToken].map((token) => connect(t, all, bearer(token))),
    );
    const { tools } = await member.listTools();
    const withheld = namesOf((await overseer.listTools()).tools).filter(
      (name) => !namesOf(tools).includes(name),
    );
    const installation = ['get_tasks', 'get_task', 'get_trees', 'get_tree', 'get_tree_config'];
    assert.deepEqual(withheld, [
      'dismiss_finding',
      ...installation,
      'upload_files',
      'apply_changes',
      'get_outcome',
    ]);
    for (const name of withheld) await assert.rejects(call(member, name), /Unknown tool/);
    for (const name of namesOf(tools).filter((name) => name !== 'list_trees')) {
      assert.match(await callError(member, name, { tree: 'empty' }), /no tree that you can use/);
    }
  });

  test('a contributor really writes, but one forbidden operation stops the set', async (t) => {
    const key = await writeKey(emailOf('contributor'));
    const client = await connect(t, server, { ...bearer(key), answer: confirm });
    const { set, copies } = newcomer(gramps);
    const mixed = { operations: [...set.operations, create('families', {})] };
    assert.match((await applyChanges(client, mixed, 'not_applied')).message, /operations\[1\]/);
    assert.deepEqual([await copies(), client.questions], [0, []]);
    await applyForNow(t, client, { tree: 'sample', ...set });
    assert.equal(await copies(), 1);
  });

  test('a right to create or to add is no way to change what is there', async (t) => {
    const { ada, eve, family } = await plant(t, 'sample');
    const keys = [writeKey(emailOf('contributor')), createKey(env, ADMIN, '--scopes', 'add')];
    const [contributor, adder] = await Promise.all(
      keys.map(async (key) => connect(t, server, { ...bearer(await key), answer: decline })),
    );
    const { gramps_id } = await gramps.get(`/people/${ada}`);
    const tom = (more) => create('people', { ...personNamed('Tom', 'Wren'), ...more });
    for (const [client, operation] of [
      [contributor, tom({ handle: ada })],
      [contributor, tom({ gramps_id })],
      [contributor, tom({ parent_family_list: [family] })],
      [contributor, tom({ family_list: [family] })],
      [adder, update('people', eve, { add: { private: true } })],
      [adder, update('people', eve, { add: { primary_name: { first_name: 'Eva' } } })],
      [adder, update('families', family, { add: { father_handle: eve } })],
    ]) {
      await applyChanges(client, { tree: 'sample', operations: [operation] }, 'invalid');
    }
  });

  test("another user's plan token confirms nothing, and stays its owner's", async () => {
    const { set, copies } = newcomer(gramps);
    const apply = async (token, requestState, answer) => {
      const answered = requestState && { requestState, inputResponses: { confirm: answer } };
      const params = { name: 'apply_changes', arguments: { tree: 'sample', ...set }, ...answered };
      return (await wire.sendModern(server.url, 'tools/call', params, bearer(token))).last.result;
    };
    const { requestState } = await apply(editorToken);

    const asked = await apply(adminToken, requestState, confirm());

    assert.ok(asked.requestState && asked.requestState !== requestState);
    const own = await apply(editorToken, requestState, decline());
    assert.deepEqual([own.structuredContent.status, await copies()], ['declined', 0]);
  });

  test('another user cannot answer a question in mid-call, even in its session', async () => {
    const { set, copies } = newcomer(gramps);
    const initialize = wire.initialize('2025-11-25', wire.CAN_ASK);
    const { headers } = await wire.send(server.url, initialize, bearer(editorToken));
    const as = (token) => ({
      headers: { 'Mcp-Session-Id': headers['mcp-session-id'], ...bearer(token).headers },
    });
    const stream = await wire.open(
      server.url,
      wire.toolCall('apply_changes', set),
      as(editorToken),
    );
    const { id } = await stream.firstMessage();

    await wire.send(server.url, wire.response(id, confirm()), as(adminToken));
    await wire.send(server.url, wire.response(id, decline()), as(editorToken));

    const { status } = (await stream.ended).last.result.structuredContent;
    assert.deepEqual([status, await copies()], ['declined', 0]);
  });

  test("another user's card can be neither fetched nor confirmed", async (t) => {
    const editor = await connectWithApps(t, server, bearer(editorToken));
    const other = await connectWithApps(t, server, bearer(adminToken));
    const { set, copies } = newcomer(gramps);
    const { id, token } = await propose(editor, set.operations);
    const fetchAs = async (page) => ({ card_id: id, key: (await readPage(page)).key });

    const outcome = await call(other, 'confirm_changes', { token, selection: { 0: true } });

    assert.deepEqual([outcome.status, await copies()], ['not_applied', 0]);
    assert.deepEqual(await call(other, 'get_card', await fetchAs(other)), { state: 'expired' });
    assert.match(await callError(other, 'get_card', await fetchAs(editor)), /`key` is wrong/);
    assert.equal((await call(editor, 'get_card', await fetchAs(editor))).state, 'open');
  });

  for (const [service, variable, tool, args] of [
    ['tree-service', 'GRAMPS_MCP_RPC_TREE', 'list_trees', {}],
    ['write-service', 'GRAMPS_MCP_RPC_WRITE', 'apply_changes', { tree: 'sample', ...note() }],
  ]) {
    test(`${service} refuses a caller that is signed with another secret`, async (t) => {
      const other = { GRAMPS_MCP_SECRET: 'x'.repeat(32), GRAMPS_MCP_RPC_LISTEN: '127.0.0.1:0' };
      const apart = launch(t, guarded(t, other), [service]);
      const [, address] = await apart.logged(/Serving gRPC at (\S+)\n/);
      const rest = await startServer(t, { ...env, [variable]: address });
      const client = await connect(t, rest, bearer(adminToken));
      await assert.rejects(call(client, tool, args), /same GRAMPS_MCP_SECRET/);
    });
  }
});
