// Research pages through real clients, keys and Gramps, on both stores. The unit tests of the
// toolset cover its rules.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ADMIN, bearer, createKey, emailOf } from '../support/access.js';
import { connect, SDKS } from '../support/clients.js';
import { personNamed, SCRATCH_TREE, unique } from '../support/gramps.js';
import { until, wholeFile } from '../support/lifetime.js';
import {
  Notebook,
  notebookSettings,
  onEachStore,
  plantFamily,
  WITH_KEYS,
} from '../support/notebook.js';
import { startServer } from '../support/server.js';

const tree = SCRATCH_TREE;
const RESEARCH = `gramps://trees/${tree}/research`;
const titlesOf = (pages = []) => pages.map(({ title }) => title);
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

const gramps = await plantFamily();

const deployments = await onEachStore(async (store) => {
  const env = await notebookSettings(wholeFile, store, WITH_KEYS, [tree, 'empty']);
  const server = await startServer(wholeFile, env);
  const open = async (owner, email, { scopes = 'notebook', sdk } = {}) => {
    const key = await createKey(env, email, '--scopes', scopes);
    const client = await connect(owner, server, { ...bearer(key), sdk });
    await client.listTools(); // From here on the client checks results against their schemas.
    return new Notebook(client, email === ADMIN ? { tree } : {});
  };
  return { open, ada: await open(wholeFile, emailOf('editor', tree)) };
});

const readUri = async ({ client }, uri) => (await client.readResource({ uri })).contents[0];
const listUris = async ({ client }) => (await client.listResources()).resources.map((it) => it.uri);

async function plan({ client, always }, project) {
  const prompt = { name: 'plan_research', arguments: { ...always, person: 'I0044', project } };
  return (await client.getPrompt(prompt)).messages[0].content.text;
}

async function complete({ client }, ref, value) {
  const request = { ref, argument: { name: 'project', value }, context: { arguments: { tree } } };
  return (await client.complete(request)).completion.values;
}
const IN_PROMPT = { type: 'ref/prompt', name: 'plan_research' };
const IN_TEMPLATE = { type: 'ref/resource', uri: 'gramps://trees/{tree}/research/{project}' };

for (const [store, { open, ada }] of deployments) {
  describe(`the notebook on ${store}`, () => {
    test('a page is kept as written, and the tree stays as it was', async () => {
      const before = await gramps.dump();
      const text = '# Łódź?\r\n\n* [[I0044|John]] <b>may</b> be in [[S0001]] 🚢\n\t';

      const { page } = await ada.write('Doe origins', 'First lead', text);

      const read = await ada.read(page);
      assert.deepEqual([read.project, read.title, read.text], ['Doe origins', 'First lead', text]);
      assert.deepEqual(titlesOf(read.records), ['John Doe', 'Parish register']);
      assert.deepEqual(await ada.read('first LEAD'), read);
      assert.deepEqual(await gramps.dump(), before);
    });

    test('racing writers of one title each get a page', async () => {
      await Promise.all(times(8, (index) => ada.write('Adding', 'Census', `Racer ${index}`)));
      assert.equal(new Set(titlesOf((await ada.list('Adding')).pages)).size, 8);
    });

    test('describe names the pages about a record, also after a change of its id', async () => {
      const [id, newId] = [unique('I1'), unique('I2')];
      const handle = await gramps.create('people', { gramps_id: id, ...personNamed('Al', 'Fay') });
      const shows = (id) => until(id, () => ada.run('describe', { id }).catch(() => false));
      assert.equal((await shows(id)).research_pages, undefined);
      const { page } = await ada.write('Fay', 'Who was Al?', `[[${id}]]`);

      await gramps.update('people', handle, { gramps_id: newId });

      assert.deepEqual(titlesOf((await shows(newId)).research_pages), ['Who was Al?']);
      assert.equal((await ada.read(page)).records[0].id, newId);
      await gramps.send('DELETE', `/people/${handle}`);
      await until('the link says so', async () => (await ada.read(page)).records[0].gone);
    });

    test("one tree's pages reach no other tree", async (t) => {
      const here = await open(t, ADMIN);
      const there = new Notebook(here.client, { tree: 'empty' });
      const { page } = await here.write('Only here', 'Local', 'Parochial');
      await here.run('add_bookmark', { id: 'I0044' });

      const { projects, bookmarks } = await there.list();

      assert.deepEqual([projects, bookmarks, await there.search('parochial')], [[], [], []]);
      await assert.rejects(there.read(page), /no page/);
      await assert.rejects(readUri(there, `gramps://trees/empty/research/Only%20here/${page}`));
      const outsider = await open(t, emailOf('owner', 'empty'));
      await assert.rejects(outsider.run('read_research_page', { tree, page }));
      await assert.rejects(readUri(outsider, `${RESEARCH}/Only%20here/${page}`));
    });
  });
}

const [[, { open, ada }]] = deployments;

for (const sdk of Object.keys(SDKS)) {
  test(`the ${sdk} client has resources, completion and a plan for a project`, async (t) => {
    const notebook = await open(t, emailOf('contributor', tree), { sdk });
    const word = unique();
    const project = `Bräun/Brown 100%? ${word}`;
    const { page } = await notebook.write(project, 'Wills searched', 'Nothing on [[I0044]].');

    const uri = (await listUris(notebook)).find((listed) => listed.endsWith(word));

    assert.deepEqual(titlesOf(JSON.parse((await readUri(notebook, uri)).text).pages), [
      'Wills searched',
    ]);
    const { mimeType, text } = await readUri(notebook, `${uri}/${page}`);
    assert.equal(mimeType, 'text/markdown');
    assert.match(text, /Wills searched.*Nothing on \[\[I0044\]\]/s);
    await assert.rejects(readUri(notebook, `${RESEARCH}/other/${page}`));
    for (const ref of [IN_PROMPT, IN_TEMPLATE]) {
      assert.deepEqual(await complete(notebook, ref, word.slice(0, 9)), [project]);
    }
    assert.match(await plan(notebook, word), new RegExp(`${page}.*Wills searched`));
  });
}

/** Tries every way to what `writeSecrets` wrote. */
async function assertUnreached(reader, { page }, research = RESEARCH) {
  const missing = (error) => error.message;
  const answers = await Promise.all([
    reader.list(),
    reader.list('Hush').catch(missing),
    reader.search('secret'),
    reader.run('describe', { id: 'I0005' }).catch(missing),
    listUris(reader),
    plan(reader, 'hush').catch(missing),
    plan(reader, '').catch(missing),
  ]);
  assert.doesNotMatch(JSON.stringify(answers), /secret/i);
  for (const name of [page, 'Secret lead', 'Secret stub']) {
    await assert.rejects(reader.read(name), /no page/);
  }
  for (const path of ['Hush%20secret', `Hush%20secret/${page}`]) {
    await assert.rejects(readUri(reader, `${research}/${path}`));
  }
}

async function writeSecrets(author) {
  await author.run('add_bookmark', { id: 'I0005', note: 'A secret mark' });
  return author.write('Hush secret', 'Secret lead', 'A secret of [[I0005]]. [[Secret stub]]');
}

test("one user's pages reach no other, not even an owner or an admin", async (t) => {
  const written = await writeSecrets(ada);
  assert.equal((await ada.search('secret')).length, 2);

  for (const email of [emailOf('member', tree), emailOf('owner', tree), ADMIN]) {
    const other = await open(t, email);
    await assertUnreached(other, written);
    for (const ref of [IN_PROMPT, IN_TEMPLATE]) {
      assert.deepEqual(await complete(other, ref, 'hush'), []);
    }
    const own = await other.write('Hush secret', 'Secret lead', 'Mine');
    assert.equal(own.title, 'Secret lead');
  }
  assert.match((await ada.read('Secret lead')).text, /^A secret/);
});

test("a key without the scope gets nothing of its owner's notebook", async (t) => {
  const { page } = await writeSecrets(ada);
  const plain = await open(t, emailOf('editor', tree), { scopes: 'write' });

  const answers = await Promise.all([
    plain.run('describe', { id: 'I0005' }),
    listUris(plain),
    plan(plain, 'hush'),
    complete(plain, IN_PROMPT, ''),
  ]);

  assert.doesNotMatch(JSON.stringify(answers), /secret/i);
  await assert.rejects(plain.read(page));
  await assert.rejects(plain.write('Hush secret', 'More', 'Text'));
  await assert.rejects(readUri(plain, `${RESEARCH}/Hush%20secret/${page}`));
});
