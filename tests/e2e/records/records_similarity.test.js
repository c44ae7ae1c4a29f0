// Similarity with the real model, which the first server downloads, and what happens without it.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { describe, test } from 'node:test';
import { connect } from '../support/clients.js';
import { listen } from '../support/http.js';
import { temporaryDirectory, wholeFile } from '../support/lifetime.js';
import {
  notebookSettings,
  onEachStore,
  plantFamily,
  property,
  Records,
  where,
} from '../support/notebook.js';
import { startServer } from '../support/server.js';

const LONGEST_DOWNLOAD_MS = 600_000;
const [VOCABULARY, WEIGHTS] = ['vocab.txt', 'onnx/model.onnx'];
const LEADS = [
  { title: 'Voyage', text: 'The vessel sank during a storm and every sailor drowned.' },
  { title: 'Trade', text: 'He baked bread and sold cakes in the market square.' },
  { title: 'Wedding', text: 'The couple married in the village church.' },
  { title: 'Illness', text: 'She died of fever in the hospital.' },
];
const PARAPHRASE = 'Shipwreck: boat lost at sea, no survivors';

const modelFolder = temporaryDirectory(wholeFile);
const passedOn = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => ['SSL_CERT_FILE', 'HF_ENDPOINT'].includes(name)),
);
await plantFamily();

async function startWithLeads(owner, store, overrides) {
  const server = await startServer(owner, await notebookSettings(owner, store, overrides));
  const records = new Records(await connect(owner, server));
  await records.client.listTools(); // From here on the client checks results against their schemas.
  await records.defineObject('Lead', property('title'), property('text'), property('n', 'INTEGER'));
  for (const [n, lead] of LEADS.entries()) await records.put('Lead', { ...lead, n });
  return records;
}

async function titlesLike(records, search) {
  const embedding_searches = [{ embedding_definition_name: 'Lead', ...search }];
  const found = await records.query({ object_type_name: 'Lead', embedding_searches });
  return found.object_instances.map(({ properties }) => properties.title);
}

/** Asks again for as long as the server says that the model is on its way. */
async function nearestLead(records, similar_to_text = PARAPHRASE) {
  for (const end = Date.now() + LONGEST_DOWNLOAD_MS; ; ) {
    try {
      return (await titlesLike(records, { similar_to_text }))[0];
    } catch (error) {
      if (!/Try again shortly/.test(error.message) || Date.now() > end) throw error;
    }
  }
}

const deployments = await onEachStore((store) =>
  startWithLeads(wholeFile, store, { ...passedOn, GRAMPS_MCP_MODEL_DIR: modelFolder }),
);

for (const [store, records] of deployments) {
  const similar = (type_name, object_id, more) =>
    records.run('search_similar_objects', { type_name, object_id, ...more });

  describe(`similarity on ${store}`, () => {
    test('a paraphrase with no word in common is found', async () => {
      const wordsOf = (text) => text.toLowerCase().match(/\w+/g);
      const known = wordsOf(Object.values(LEADS[0]).join(' '));
      assert.ok(!wordsOf(PARAPHRASE).some((word) => known.includes(word)));

      assert.equal(await nearestLead(records), 'Voyage');
      assert.equal(await nearestLead(records, 'Occupation: pastry cook'), 'Trade');
      const close = { similar_to_text: PARAPHRASE, threshold: 0.4 };
      assert.deepEqual(await titlesLike(records, close), ['Voyage']);
    });

    test('kept vectors give way to an edit', async () => {
      await records.defineObject('Tool', property('title'));
      const tools = [];
      for (const title of ['A hammer', 'A mallet', 'A teacup'])
        tools.push(await records.put('Tool', { title }));
      const nearest = async () => (await similar('Tool', tools[0].id))[0][0].id;
      assert.equal(await nearest(), tools[1].id);
      await records.put('Tool', { title: 'A hammer' }, { id: tools[2].id });
      assert.equal(await nearest(), tools[2].id);
    });

    test("Grizabella's worked examples 16 and 17", async () => {
      const dated = property('published_date', 'DATETIME');
      await records.defineObject('Document', property('title'), property('content'), dated);
      await records.defineRelation('AUTHORED_BY', ['Document'], ['Person']);
      const documents = [];
      for (const [title, published_date, author] of [
        ['Advancements in AI Research', '2024-03-10T12:00:00Z', 'I0044'],
        ['Progress in machine learning', '2023-03-10T12:00:00Z', 'I0044'],
        ['Neural networks', '2024-04-01T12:00:00Z', 'I0002'],
        ['Growing turnips', '2020-01-01T12:00:00Z', 'I0002'],
        ['Knitting socks', '2020-01-01T12:00:00Z', 'I0002'],
      ]) {
        documents.push(await records.put('Document', { title, published_date }));
        await records.relate('AUTHORED_BY', documents.at(-1).id, author);
      }

      const pairs = await similar('Document', documents[0].id, { n_results: 3 });
      const { object_instances, errors } = await records.query(
        { object_type_name: 'Person', relational_filters: [where('name', '==', 'John Doe')] },
        {
          object_type_name: 'Document',
          relational_filters: [where('published_date', '>=', '2024-01-01T00:00:00Z')],
          embedding_searches: [
            {
              embedding_definition_name: 'document_content_embedding',
              similar_to_payload: Array.from({ length: 384 }, (_, at) => ((at % 9) + 1) / 10),
              limit: 5,
            },
          ],
          graph_traversals: [
            {
              relation_type_name: 'AUTHORED_BY',
              direction: 'incoming',
              target_object_type_name: 'Person',
            },
          ],
        },
      );

      const [objects, scores] = [0, 1].map((at) => pairs.map((pair) => pair[at]));
      assert.deepEqual(objects.slice(0, 2), documents.slice(1, 3));
      assert.ok(scores.length === 3 && scores[0] > scores[1] && scores[1] > scores[2]);
      assert.deepEqual([object_instances, errors], [[documents[0]], null]);
    });
  });
}

describe('the model', () => {
  /** A hub that answers as its `answer` does, and a server with an empty folder that uses it. */
  async function startWithHub(t, store) {
    const hub = { asked: 0, folder: temporaryDirectory(t) };
    const HF_ENDPOINT = await listen(t, ({ url }, response) => {
      hub.asked++;
      hub.answer(response, url.split('/Xenova/all-MiniLM-L6-v2/resolve/main/')[1]);
    });
    const records = await startWithLeads(t, store, {
      HF_ENDPOINT,
      GRAMPS_MCP_MODEL_DIR: hub.folder,
    });
    return { hub, records };
  }
  const serveModel = (response, file) => response.end(readFileSync(join(modelFolder, file)));

  test('a failed download is explained, leaves no file, and is tried again', async (t) => {
    const { hub, records } = await startWithHub(t, 'SQLite');
    const breakOff = (response) =>
      response.writeHead(200, { 'Content-Length': 1000 }).write('[PAD]', () => response.destroy());
    for (const answer of [(response) => response.writeHead(503).end('Down'), breakOff]) {
      hub.answer = answer;
      await assert.rejects(nearestLead(records), /could not be downloaded.*GRAMPS_MCP_MODEL_DIR/);
      assert.deepEqual(readdirSync(hub.folder), []);
    }
    assert.equal((await records.find('Lead')).length, LEADS.length);

    hub.answer = serveModel;

    assert.equal(await nearestLead(records), 'Voyage');
  });

  test("a proxy's page in place of the model is not kept", async (t) => {
    const { hub, records } = await startWithHub(t, 'SQLite');
    hub.answer = (response) => response.end('<html>Please sign in to this network</html>');
    await assert.rejects(nearestLead(records), /downloaded.*damaged/);

    hub.answer = serveModel;

    assert.equal(await nearestLead(records), 'Voyage');
  });

  test('a download that is not the pinned one is refused, though it would load', async (t) => {
    const { hub, records } = await startWithHub(t, 'SQLite');
    hub.answer = (response, file) => response.end(`${readFileSync(join(modelFolder, file))}more\n`);
    await assert.rejects(nearestLead(records), /vocab\.txt.*another version/);
    assert.deepEqual(readdirSync(hub.folder), []);
  });

  test('vectors are stored apart for each model', async (t) => {
    const folder = temporaryDirectory(t);
    cpSync(modelFolder, folder, { recursive: true });
    const env = await notebookSettings(t, 'SQLite', { GRAMPS_MCP_MODEL_DIR: folder });
    const stored = () => {
      const store = new DatabaseSync(join(env.GRAMPS_MCP_DATA_DIR, 'store.sqlite'));
      const rows = store
        .prepare("SELECT 1 FROM entries WHERE instr(collection, CAST('embeddings' AS BLOB))")
        .all();
      store.close();
      return rows.length;
    };
    const searchAfterRestart = async () =>
      nearestLead(new Records(await connect(t, await startServer(t, env))));
    await nearestLead(await startWithLeads(t, 'SQLite', env));
    await searchAfterRestart();
    assert.equal(stored(), LEADS.length + 1);

    writeFileSync(join(folder, VOCABULARY), 'more\n', { flag: 'a' });
    await searchAfterRestart();

    assert.equal(stored(), 2 * (LEADS.length + 1));
  });

  test('a damaged file is named, and only it is fetched once it is deleted', async (t) => {
    const { hub, records } = await startWithHub(t, 'SQLite');
    hub.answer = serveModel;
    cpSync(modelFolder, hub.folder, { recursive: true });
    truncateSync(join(hub.folder, WEIGHTS), 1_000_000);
    await assert.rejects(nearestLead(records), /model\.onnx.*damaged/);
    cpSync(modelFolder, hub.folder, { recursive: true });
    writeFileSync(join(hub.folder, VOCABULARY), '');
    await assert.rejects(nearestLead(records), /vocab\.txt.*damaged/);
    assert.equal(hub.asked, 0);

    rmSync(join(hub.folder, VOCABULARY));

    assert.equal(await nearestLead(records), 'Voyage');
    assert.equal(hub.asked, 1);
  });
});
