// Research pages and bookmarks as an assistant uses them, on both stores.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ADMIN, addUser, bearer, createKey, emailOf } from '../support/access.js';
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
const { email: hoarder } = await addUser(wholeFile, 'member', { tree });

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

    test('writing only ever adds, and a repeat adds nothing', async () => {
      const first = await ada.write('Adding', 'Census', 'One');
      const second = await ada.write('adding', 'Census', 'Two');
      const repeat = await ada.write('Adding', 'Census', 'Two');

      assert.deepEqual([second.title, repeat.page], ['Census (2)', second.page]);
      assert.equal((await ada.read(first.page)).text, 'One');
      await Promise.all(times(8, (index) => ada.write('Adding', 'Census', `Racer ${index}`)));
      assert.equal(new Set(titlesOf((await ada.list('Adding')).pages)).size, 10);
    });

    test('a link to a missing page makes an empty one, which can be filled', async () => {
      const text = 'See [[Ship lists]], [[ship lists|those]], [[Hub]], [[1851]] and [[I9999]].';

      const hub = await ada.write('Links', 'Hub', text);

      assert.deepEqual(hub.empty_pages_made, ['Ship lists', '1851']);
      assert.match(hub.warnings.join(), /I9999/);
      const empty = await ada.read('Ship lists');
      assert.deepEqual([empty.text, titlesOf(empty.linked_from)], ['', ['Hub']]);
      assert.equal((await ada.write('Links', 'Ship lists', 'None found.')).page, empty.page);
      assert.deepEqual(titlesOf((await ada.read('Hub')).links_to).sort(), ['1851', 'Ship lists']);
    });

    test('brackets in code are no link', async () => {
      const text = 'In R, `rows[[1]]`.\n```sh\n[[ -f scan ]]\n```\nSee [[Scripts]].';
      assert.deepEqual((await ada.write('Links', 'Code', text)).empty_pages_made, ['Scripts']);
    });

    test('projects are listed, and each has a dated outline', async () => {
      for (const title of ['Monday', 'Friday']) await ada.write('Diary of a trip', title, 'Rain.');
      await ada.write('Diary at home', 'Monday', 'Sun.');

      const { projects } = await ada.list();
      const { pages } = await ada.list('trip');

      assert.equal(projects.find(({ project }) => project === 'Diary of a trip').pages, 2);
      assert.deepEqual(titlesOf(pages), ['Monday', 'Friday']);
      for (const { date } of pages) assert.match(date, /^\d{4}-\d\d-\d\d/);
      await assert.rejects(ada.list('Diary'), /Diary at home.*Diary of a trip/);
      await assert.rejects(ada.read('Monday'), new RegExp(pages[0].page));
      await assert.rejects(ada.read('Sunday'), /no page/);
    });

    test('a search needs every word, ranks titles first, and gives a snippet', async () => {
      await ada.write('Search', 'Müller mill', 'Burnt down.');
      await ada.write('Search', 'Tenants', `${'Filler. '.repeat(100)}The Müllers rented it.`);

      assert.deepEqual(await ada.search('muller'), ['Müller mill', 'Tenants']);
      assert.deepEqual(await ada.search('"MÜLLER" (rent*'), ['Tenants']);
      assert.deepEqual(await ada.search('muller zeppelin'), []);
      const [{ snippet }] = (await ada.run('search_research', { query: 'rented' })).pages;
      assert.ok(snippet.includes('Müllers rented') && snippet.length < 300, snippet);
      await assert.rejects(ada.search('?!'), /no word/);
    });

    test('bookmarks are listed, and none replaces another', async () => {
      const marks = [
        { id: 'S0001', page: 3, note: 'Baptisms' },
        { id: 'S0001', page: 3, note: 'And a burial' },
        { id: 'I0002' },
      ];
      for (const mark of [...marks, marks[0]]) await ada.run('add_bookmark', mark);

      const { bookmarks } = await ada.list();

      const given = bookmarks.map(({ title, date, ...mark }) => mark);
      assert.deepEqual(new Set(given), new Set(marks));
      await assert.rejects(ada.run('add_bookmark', { id: 'I9999' }), /I9999/);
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

    test('a plan asks which project is meant when several match', async () => {
      for (const side of ['north', 'south']) await ada.write(`Quill ${side}`, 'Start', side);
      assert.match(await plan(ada, 'quill'), /which project.*Quill south; Quill north/);
      assert.match(await plan(ada, 'zeppelin'), /no project/);
    });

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

    test('the largest page fits, and a larger one is refused with the limit', async () => {
      const [project, title, text] = [100, 200, 100_000].map((length) => '𠮷'.repeat(length));
      const { page } = await ada.write(project, title, text);
      assert.equal((await ada.read(page)).text, text);

      await assert.rejects(ada.write(`${project}x`, 'T', 'Text'), /project.*100/);
      await assert.rejects(ada.write('Limits', `${title}x`, 'Text'), /title.*200/);
      await assert.rejects(ada.write('Limits', 'T', `${text}x`), /text.*100,?000/);
      await assert.rejects(ada.write('Limits', 'T', `[[${title}x]]`), /200/);
      await assert.rejects(ada.write('Limits', 'T', times(501, (n) => `[[A ${n}]]`).join()), /500/);
      await assert.rejects(ada.write('Limits', ' \n', 'Text'), /blank/);
      await assert.rejects(ada.list('Limits'), /No one project/);
    });
  });
}

// The counts are kept above the store, so one store will do for this slow test.
test('one person may keep 10,000 pages and 1,000 bookmarks', async (t) => {
  const [[, { open, ada }]] = deployments;
  const notebook = await open(t, hoarder);
  for (let batch = 0; batch < 20; batch++) {
    const links = times(499, (index) => `[[Stub ${batch} ${index}]]`);
    await notebook.write('Hoard', `Batch ${batch}`, links.join());
  }
  for (let batch = 0; batch < 100; batch++) {
    const mark = (at) => notebook.run('add_bookmark', { id: 'S0001', page: 10 * batch + at + 1 });
    await Promise.all(times(10, mark));
  }

  await assert.rejects(notebook.write('Hoard', 'One more', 'Text'), /10,?000 pages/);
  await assert.rejects(notebook.run('add_bookmark', { id: 'I0044' }), /1,?000 bookmarks/);
  const { total, pages, next } = await notebook.list('Hoard');
  assert.deepEqual([total, pages.length], [10_000, 100]);
  const more = await notebook.run('list_research', { project: 'Hoard', cursor: next });
  assert.equal(new Set(titlesOf([...pages, ...more.pages])).size, 200);
  await ada.write('Unaffected', 'One more', 'Text');
});
