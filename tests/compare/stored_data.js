// The other build fills its data directory and stops. This build must then use all of it.
import assert from 'node:assert/strict';
import { APPS, rename } from '../e2e/support/card.js';
import { create, undo } from '../e2e/support/changes.js';
import { personNamed } from '../e2e/support/gramps.js';
import { objectOf, property, relationOf } from '../e2e/support/notebook.js';
import { handleOf } from '../e2e/support/seed.js';
import { ADDED } from './arrange.js';
import { tool, VIEWS } from './build.js';
import { titleOf } from './comparison.js';
import { aboutRecord } from './requests.js';

const GROUP = 'stored data';
const MATCH = '00000000-0000-4000-8000-000000000001';
const WITH_CARD = { capabilities: APPS };

const newPerson = (surname) => ({ operations: [create('people', personNamed('Ada', surname))] });

async function fillNotebook(build, person) {
  const ends = { source_object_type_names: ['Match'], target_object_type_names: ['Person'] };
  const properties = [property('kit', 'TEXT', { is_unique: true }), property('cm', 'FLOAT')];
  const page = (title, text) => tool('create_research_page', { project: 'Leads', title, text });
  for (const request of [
    page('Baptisms', `Nothing for [[${person}]] in Zürich. See [[Ship lists]].`),
    page('Cousins', `Ask [[${ADDED.son}]].`),
    tool('add_bookmark', { id: person, note: 'Check the dates.' }),
    tool('records_create_object_type', { object_type_def: { name: 'Match', properties } }),
    tool('records_create_relation_type', { relation_type_def: { name: 'TESTED', ...ends } }),
    tool('records_upsert_object', objectOf('Match', { kit: 'A1', cm: 212.5 }, { id: MATCH })),
    tool('records_add_relation', relationOf('TESTED', MATCH, person)),
  ]) {
    await build.resultOf(request);
  }
}

const requestsAboutStored = (tree, person, applied) => [
  tool('list_research', {}),
  tool('list_research', { project: 'Leads' }),
  ...['Baptisms', 'Cousins', 'Ship lists'].map((page) => tool('read_research_page', { page })),
  tool('search_research', { query: 'zurich' }),
  { method: 'resources/read', params: { uri: `gramps://trees/${tree}/research/Leads` } },
  tool('describe', { id: person }),
  tool('records_get_object_type', { type_name: 'Match' }),
  tool('records_find_objects', { type_name: 'Match', filter_criteria: { kit: 'A1' } }),
  tool('records_upsert_object', objectOf('Match', { kit: 'A1' })), // Refused as not unique.
  ...aboutRecord('Match', MATCH),
  tool('get_history', { limit: 1 }),
  tool('apply_changes', { ...undo(applied), dry_run: true }),
];

/** Proposes a set on a card, and returns the requests that show the card and that confirm it. */
async function proposeOnCard(build, set) {
  const { structuredContent, _meta } = await build.resultOf(tool('apply_changes', set, WITH_CARD));
  const { tools } = await build.resultOf({ method: 'tools/list', ...WITH_CARD });
  const uri = tools.find(({ name }) => name === 'apply_changes')._meta.ui.resourceUri;
  const page = await build.resultOf({ method: 'resources/read', params: { uri }, ...WITH_CARD });
  const [, key] = page.contents[0].text.match(/name="card-key" content="(.*?)"/);
  const { token } = _meta['gramps-mcp/card'];
  return {
    show: tool('get_card', { card_id: structuredContent.card_id, key }, WITH_CARD),
    confirm: tool('confirm_changes', { token, selection: { 0: true } }, WITH_CARD),
  };
}

/** A build's replies to `requests` in each view, by title. */
async function repliesOf(build, requests) {
  const replies = new Map();
  for (const view of Object.keys(VIEWS)) {
    for (const request of requests) {
      replies.set(titleOf(view, request), await build.send(view, request));
    }
  }
  return replies;
}

export async function compareStoredData({ gramps, sample, ours, theirs, comparison }) {
  const person = sample.people[3].gramps_id;
  const renamed = () => gramps.get(`/people/${handleOf(ADDED.son)}?skipkeys=change`);
  const before = await renamed();

  await fillNotebook(theirs, person);
  const applied = await theirs.apply({ operations: [rename(ADDED.son, 'Otho')] });
  const answer = await theirs.propose(newPerson('Asked'));
  const card = await proposeOnCard(theirs, newPerson('Carded'));
  const requests = [...requestsAboutStored(sample.tree, person, applied), card.show];
  const expected = await repliesOf(theirs, requests);
  await theirs.stop();

  const successor = ours.withDataOf(theirs);
  const outputOf = (build, command) => build.command(...command.split(' '));
  const outputs = {};
  for (const command of ['notebook export', 'journal list', 'keys list']) {
    outputs[command] = await outputOf(theirs, command);
    comparison.texts(GROUP, command, await outputOf(successor, command), outputs[command]);
  }
  await successor.start();
  for (const [title, reply] of await repliesOf(successor, requests)) {
    comparison.replies(GROUP, title, reply, expected.get(title));
  }
  const exported = await outputOf(successor, 'notebook export');
  comparison.texts(GROUP, 'notebook export, after use', exported, outputs['notebook export']);

  const history = await successor.resultOf(tool('get_history', { limit: 1 }));
  assert.equal(history.structuredContent.entries[0].change_id, applied.change_id);
  await successor.confirm(answer);
  await successor.confirm(card.confirm);
  for (const surname of ['Asked', 'Carded']) {
    assert.equal((await gramps.where('people', 'surname', surname)).length, 1, surname);
  }
  await successor.apply(undo(applied));
  comparison.trees(GROUP, 'After the undo', { son: await renamed() }, { son: before });
}
