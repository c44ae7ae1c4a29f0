// What is hidden from a caller shows in no answer of any tool, resource or prompt.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { bearer, createKey, emailOf } from '../support/access.js';
import { call, callError, connect } from '../support/clients.js';
import { Gramps, NEWEST_URL, SCRATCH_TREE, TYPES } from '../support/gramps.js';
import { listen } from '../support/http.js';
import { until, wholeFile } from '../support/lifetime.js';
import {
  control,
  explained,
  living,
  MARKERS,
  markersIn,
  plantMarkedTree,
  RECORDS,
  secret,
  wordFor,
} from '../support/marked_tree.js';
import { property, Records } from '../support/notebook.js';
import { answerTo, requestsFor, typeOf } from '../support/registry_walk.js';
import { settings, startServer, WITH_REPLICA } from '../support/server.js';

const DECOY = wordFor('in no tree');
const [GUEST, EDITOR] = ['guest', 'editor'].map((role) => emailOf(role, SCRATCH_TREE));

await plantMarkedTree();
const env = settings(wholeFile, NEWEST_URL, [SCRATCH_TREE], {
  ...WITH_REPLICA,
  GRAMPS_MCP_AUTH: 'keys',
  GRAMPS_MCP_TREE_EMPTY_2_USERNAME: `${SCRATCH_TREE}-owner`,
  GRAMPS_MCP_TOOLSETS: 'read,write,research,library,notebook,dna,records',
  HF_ENDPOINT: await listen(wholeFile, (_, response) => response.writeHead(404).end()),
});
const server = await startServer(wholeFile, env);
const hidingServer = await startServer(wholeFile, {
  ...env,
  GRAMPS_MCP_LIVING: 'hide',
  GRAMPS_MCP_READ_TOOLS: 'all',
});

async function connectAs(where, email, ...options) {
  const key = await createKey(env, email, '--scopes', 'write,notebook', ...options);
  const client = await connect(wholeFile, where, bearer(key));
  await client.listTools();
  const indexed = async () => !(await call(client, 'search_library', { query: 'Dear' })).incomplete;
  await until('the documents are indexed', indexed, 100);
  return client;
}

const open = await connectAs(server, EDITOR);
const guest = await connectAs(server, GUEST);
const noPrivate = await connectAs(server, EDITOR, '--hide-private');
const noLiving = await connectAs(server, EDITOR, '--hide-living');
const neither = await connectAs(server, EDITOR, '--hide-private', '--hide-living');
const underHiding = await connectAs(hidingServer, EDITOR);
const RESTRICTED = {
  'a Guest': [guest, 'private'],
  'a key with --hide-private': [noPrivate, 'private'],
  'a key with --hide-living': [noLiving, 'living'],
  'a key with both': [neither, 'private', 'living'],
  'anybody under GRAMPS_MCP_LIVING=hide': [underHiding, 'living'],
};

/** Writes, seeing everything, a page, a bookmark and a lead about a person of each kind. */
async function fillNotebook() {
  const kept = { projects: [], pages: [], leads: [] };
  const records = new Records(open);
  await records.defineObject('Lead', property('text'));
  await records.defineRelation('ABOUT', ['Lead'], ['Person'], property('why'));
  await records.defineRelation('SEEN_WITH', ['Lead'], ['Person']);
  for (const [marked, id] of [
    [control, 'I1'],
    [secret, 'I2'],
    [living, 'I3'],
  ]) {
    const [project, title] = [marked('project'), marked('page title')];
    const text = `See [[${id}]], ${marked('page text')} and [[${marked('title of a linked page')}]].`;
    const { page } = await call(open, 'create_research_page', { project, title, text });
    await call(open, 'add_bookmark', { id, note: marked('bookmark') });
    const lead = await records.put('Lead', { text: marked('typed record') });
    await records.relate('ABOUT', lead.id, id, { properties: { why: marked('relation') } });
    kept.projects.push(project);
    kept.pages.push(page, title);
    kept.leads.push(lead.id);
  }
  return kept;
}
const kept = await fillNotebook();

const namesOf = ({ tools }) => tools.map(({ name }) => name);
const idsOf = (list) => list.map(({ id }) => id);
const wordsOf = (...kinds) =>
  [...MARKERS.keys()].filter((w) => kinds.includes(MARKERS.get(w).kind));

/** The markers in an answer, but for those which only repeat the request. */
function toldBy(request, answer) {
  const asked = markersIn(request);
  return markersIn(answer).filter((word) => !asked.includes(word));
}

test('an unrestricted caller sees every marker', async () => {
  // The tools that only they are offered pass on what Gramps says. get_object stands for those.
  const shared = namesOf(await noLiving.listTools());
  const theirs = namesOf(await open.listTools()).filter((name) => !shared.includes(name));
  const { requests } = await requestsFor(open, { ...kept, words: [] }, [
    ...theirs,
    'apply_changes',
  ]);
  const unseen = new Set(MARKERS.keys());
  for (const request of requests) {
    for (const word of toldBy(request, await answerTo(open, request))) unseen.delete(word);
  }
  for (const record of RECORDS) {
    const args = { object_type: typeOf(record), handle: record.handle };
    for (const word of toldBy(args, await call(open, 'get_object', args))) unseen.delete(word);
  }
  assert.deepEqual(explained([...unseen]), []);

  for (const marked of [secret, living]) {
    assert.ok((await call(open, 'find_people', { name: marked('other name') })).total > 0);
    assert.ok((await call(open, 'search_library', { query: marked('document text') })).total > 0);
    assert.ok((await call(open, 'search_research', { query: marked('page text') })).total > 0);
  }
});

for (const [who, [client, ...kinds]] of Object.entries(RESTRICTED)) {
  test(`${who} is served the tree without what is ${kinds.join(' or ')}`, async () => {
    const told = [];
    for (const id of ['vera', 'lena']) told.push(await call(client, 'describe', { id }));
    const shown = [control('attribute'), secret('attribute'), living('attribute')].filter((word) =>
      markersIn(told).includes(word),
    );
    assert.deepEqual(
      shown.map((word) => MARKERS.get(word).kind),
      ['public', 'private', 'living'].filter((kind) => !kinds.includes(kind)),
    );
  });

  // For each kind of hiding, the caller who is offered the most.
  if (client !== noPrivate && client !== underHiding) continue;
  test(`no answer tells ${who} what is ${kinds.join(' or ')}`, async () => {
    const hidden = wordsOf(...kinds);
    const anyHidden = new RegExp(hidden.join('|'), 'gi');
    const disguised = (value) => JSON.stringify(value).replace(anyHidden, DECOY);
    const { catalog, requests } = await requestsFor(client, { ...kept, words: hidden });
    const readOnly = namesOf({ tools: catalog.tools.filter((it) => it.annotations.readOnlyHint) });
    const seen = new Set();
    const faults = [];
    const decoyAnswers = new Map();

    async function check(request, answer) {
      const told = toldBy(request, answer);
      for (const word of told) seen.add(word);
      const leaked = explained(told.filter((word) => hidden.includes(word)));
      if (leaked.length > 0) faults.push(`${JSON.stringify(request)} tells: ${leaked.join(', ')}`);
      // Asking for what is hidden is just like asking for what has never been there.
      const decoy = disguised(request);
      const [method, { name }] = request;
      const adds = method === 'callTool' && !readOnly.includes(name) && !answer.isError;
      if (decoy === JSON.stringify(request) || (adds && name !== 'apply_changes')) return;
      if (!decoyAnswers.has(decoy)) {
        decoyAnswers.set(decoy, JSON.stringify(await answerTo(client, JSON.parse(decoy))));
      }
      if (disguised(answer) === decoyAnswers.get(decoy)) return;
      faults.push(`${JSON.stringify(request)} is not answered like ${DECOY}: ${disguised(answer)}`);
    }
    await check(['list', {}], catalog);
    for (const request of requests) await check(request, await answerTo(client, request));

    assert.equal(faults.length, 0, faults.slice(0, 20).join('\n'));
    const inTree = ['surname', 'attribute', 'note', 'place name', 'citation page', 'document text'];
    const inNotebook = ['page text', 'bookmark', 'typed record', 'relation'];
    const missed = [...inTree, ...inNotebook].map(control).filter((word) => !seen.has(word));
    assert.deepEqual(explained(missed), []);
  });
}

describe('private records', () => {
  test("a Guest sees through us what Gramps' own Guest view holds", async () => {
    const theirs = await (await Gramps.logIn(NEWEST_URL, SCRATCH_TREE, 'guest')).dump();
    // Gramps shows a citation of a private source, though it drops the links to it.
    delete theirs['citations/hentry'];
    const idOf = (type, handle) => theirs[`${type}/${handle}`].gramps_id;
    const linked = (type, list = []) => list.map((item) => idOf(type, item.ref ?? item));
    const labelled = (labels = []) => labels.map((label) => label.match(/\(([\w-]+)\)$/)[1]);

    for (const record of RECORDS) {
      const stored = theirs[`${typeOf(record)}/${record.handle}`];
      if (!stored) {
        assert.match(await callError(guest, 'describe', { id: record.id }), /has no record/);
        continue;
      }
      const ours = await call(guest, 'describe', { id: record.id });
      const same = (actual, expected) => assert.deepEqual(actual, expected, record.id);
      same(labelled(ours.notes), linked('notes', stored.note_list));
      same(labelled(ours.sources), linked('citations', stored.citation_list));
      same(idsOf(ours.events ?? []).sort(), linked('events', stored.event_ref_list).sort());
      if (record._class !== 'Source')
        same(labelled(ours.media), linked('media', stored.media_list));
      if (record._class === 'Family') {
        const parents = [stored.father_handle, stored.mother_handle].filter(Boolean);
        same(idsOf(ours.parents), linked('people', parents));
        same(idsOf(ours.children), linked('people', stored.child_ref_list));
      } else if (record._class === 'Person') {
        same(ours.names.length, 1 + stored.alternate_names.length);
        assert.ok(ours.name.endsWith(stored.primary_name.surname_list[0].surname), record.id);
        const families = (ours.partners ?? []).map(({ family }) => family);
        same(families, linked('families', stored.family_list));
      }
    }
    const uri = `gramps://trees/${SCRATCH_TREE}`;
    const { counts } = JSON.parse((await guest.readResource({ uri })).contents[0].text);
    for (const type of TYPES) {
      const stored = Object.keys(theirs).filter((key) => key.startsWith(`${type}/`));
      assert.equal(counts[type], stored.length, type);
    }
  });

  test('whoever cannot see them gets no way to write, no history and no raw reads', async () => {
    for (const client of [guest, noPrivate, neither]) {
      for (const name of ['apply_changes', 'get_history', 'get_object', 'query_objects']) {
        await assert.rejects(call(client, name), /Unknown tool/);
      }
    }
  });
});
