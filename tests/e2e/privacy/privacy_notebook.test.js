// What one key of a user writes in the notebook, and what their key that hides the living gets.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ADMIN, bearer, createKey } from '../support/access.js';
import { connect } from '../support/clients.js';
import { Gramps, NEWEST_URL } from '../support/gramps.js';
import { wholeFile } from '../support/lifetime.js';
import { Notebook, notebookSettings, property, Records, WITH_KEYS } from '../support/notebook.js';
import { Seed } from '../support/seed.js';
import { startServer } from '../support/server.js';

const seed = new Seed();
seed.person('lena', 'Lena Amsel', { born: 1990 });
await seed.plantIn(await Gramps.clearScratchTree(NEWEST_URL));
const env = await notebookSettings(wholeFile, 'SQLite', WITH_KEYS);
const server = await startServer(wholeFile, env);
const clientWith = async (...options) =>
  connect(
    wholeFile,
    server,
    bearer(await createKey(env, ADMIN, '--scopes', 'notebook', ...options)),
  );
const [openClient, hidingClient] = [await clientWith(), await clientWith('--hide-living')];
const [open, hiding] = [new Records(openClient), new Records(hidingClient)];
await open.defineObject('Match', property('name'));
await open.defineRelation('IS', ['Match'], ['Person', 'Match']);

test('a page about a living person is hidden, whatever their id looks like', async () => {
  await new Notebook(openClient).write('DNA', 'Call', 'Ask [[lena]] about Oma.');
  assert.deepEqual(await new Notebook(openClient).search('Oma'), ['Call']);
  assert.deepEqual(await new Notebook(hidingClient).search('Oma'), []);
});

test('an object tied to a stub is hidden once somebody who sees more fills it in', async () => {
  const { id } = await hiding.put('Match', { name: 'Somebody' });
  await hiding.relate('IS', id, 'lena');
  assert.equal((await hiding.get('Match', id)).properties.name, 'Somebody');
  await open.put('Match', { name: 'Lena Amsel' }, { id });
  assert.equal(await hiding.get('Match', id), null);
});

test('an object is not deleted along with a relation that is hidden', async () => {
  const [seen, unseen] = [await open.put('Match', {}), await open.put('Match', {})];
  await open.relate('IS', unseen.id, 'lena');
  await open.relate('IS', seen.id, unseen.id);
  const refusal = await hiding.refusal('delete_object', { type_name: 'Match', object_id: seen.id });
  assert.match(refusal, /hidden from you/);
  assert.equal((await open.relations('outgoing', 'Match', seen.id)).length, 1);
});
