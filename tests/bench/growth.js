// Tools at a usual input and at ten times that. None may take longer than its job grows.
import { setTimeout as sleep } from 'node:timers/promises';
import { pdf, textPage, uploader } from '../e2e/support/documents.js';
import { Gramps, NEWEST_URL, personNamed, unique } from '../e2e/support/gramps.js';
import { until } from '../e2e/support/lifetime.js';
import { atMost, latency, times } from './support/figures.js';
import { step } from './support/progress.js';
import { withResearcher } from './support/researcher.js';
import { Caller } from './support/timing.js';

const TREE = 'example';
const ROUNDS = 5;
const NOISE = 1.3;
const UNTIL_EDITS_SHOW_MS = 1100;

const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const NAMES = [
  'Lewis',
  'Anna',
  'Garner',
  'John',
  'Mary',
  'Warner',
  'Peter',
  'Emma',
  'Reed',
  'Page',
];
const words = (count) => many(count, (at) => NAMES[at % NAMES.length]).join(' ');
const dryRun = (operations) => ({ operations, dry_run: true });

/** Adds a man and `count` generations of his sons. Gives their handles, the eldest first. */
async function addLine(gramps, count) {
  const line = [];
  while (line.length <= count) {
    const [father_handle] = line.slice(-1);
    line.push(await gramps.create('people', { ...personNamed('Abel', 'Wren'), gender: 1 }));
    if (father_handle)
      await gramps.create('families', { father_handle, child_ref_list: [{ ref: line.at(-1) }] });
  }
  return line;
}

async function addPersonWithEvents(gramps, count) {
  const event_ref_list = [];
  while (event_ref_list.length < count) {
    const date = { dateval: [1, 1, 1800 + (event_ref_list.length % 80), false] };
    event_ref_list.push({ ref: await gramps.create('events', { type: 'Residence', date }) });
  }
  return gramps.create('people', { ...personNamed('Beth', 'Wren'), event_ref_list });
}

// Each gives, for `n` of 1 or 10, a tool and its arguments, or a function that makes them.
const jobsWith = (gramps, caller) => ({
  'list_objects, 100 records': (n) => [
    'list_objects',
    { object_type: 'people', pagesize: 100 * n },
  ],
  'query_objects, 100 records': (n) => ['query_objects', { object_type: 'people', limit: 100 * n }],
  'get_search, 20 hits': (n) => ['get_search', { query: 'Garner', pagesize: 20 * n }],
  'find_people, 20 people': (n) => ['find_people', { from: 1700, limit: 20 * n }],
  'find_people, a name of one word': (n) => ['find_people', { name: words(n) }],
  'find_people, relatives': (n) => [
    'find_people',
    { related_to: 'I0044', relationship: 'blood relative', limit: 20 * n },
  ],
  'get_lineage, 2 generations': (n) => ['get_lineage', { person: 'I0001', generations: 2 * n }],
  'describe, a dossier of 20 events': async (n) => [
    'describe',
    { id: await addPersonWithEvents(gramps, 20 * n), format: 'dossier' },
  ],
  'trace_kinship, all lines over 6 generations': async (n) => {
    const line = await addLine(gramps, 6 * n);
    return ['trace_kinship', { person1: line[0], person2: line.at(-1), all: true, dna: true }];
  },
  'place_dna_match, a line of 6 generations': async (n) => [
    'place_dna_match',
    { matches: [{ person: (await addLine(gramps, 6 * n))[3], cm: 200 }] },
  ],
  'read_document, a PDF of 20 pages': async (n) => {
    const upload = await uploader(NEWEST_URL, TREE);
    const pages = many(20 * n, () => textPage(words(10)));
    return ['read_document', { media: (await upload('application/pdf', pdf(pages))).handle }];
  },
  'check_tree, 20 findings': (n) => ['check_tree', { limit: 20 * n }],
  'get_history, 5 entries': (n) => ['get_history', { limit: 5 * n }],
  'apply_changes, 20 new people': (n) => [
    'apply_changes',
    dryRun(
      many(20 * n, (at) => ({
        op: 'create',
        type: 'people',
        object: {
          primary_name: { first_name: NAMES[at % 10], surname_list: [{ surname: `Wren${at}` }] },
        },
      })),
    ),
  ],
  'apply_changes, a note of 30 KB': (n) => [
    'apply_changes',
    dryRun([{ op: 'create', type: 'notes', object: { text: words(5000 * n) } }]),
  ],
  'search_library, a query of 2 words': (n) => ['search_library', { query: words(2 * n) }],
  'search_library, a word 10,000 times in 180 KB': async (n) => {
    const query = unique('w');
    await gramps.create('notes', { text: { string: `${query} `.repeat(10_000 * n) } });
    await until('the note', async () => (await caller.call('search_library', { query })).total);
    return ['search_library', { query }];
  },
  'create_research_page, 20 links': (n) => [
    'create_research_page',
    () => ({
      project: unique(),
      title: 'A',
      text: many(20 * n, (at) => `[[Lead ${at}]]`).join(' '),
    }),
  ],
  'read_research_page, among 200': async (n) => {
    const project = unique();
    for (const title of many(200 * n, (at) => `${project} ${at}`))
      await caller.call('create_research_page', { project, title, text: words(300) });
    return ['read_research_page', { page: `${project} 7` }];
  },
  'search_research, a query of 2 words': (n) => ['search_research', { query: words(2 * n) }],
});

export async function growth({ owner, report }) {
  const add = report.addTo.bind(report, 'Ten times the input');
  const gramps = await Gramps.logIn(NEWEST_URL, TREE);
  await withResearcher(owner, TREE, {}, async (server) => {
    const caller = new Caller(server);
    for (const [title, prepare] of Object.entries(jobsWith(gramps, caller))) {
      const timeAt = async (n) => {
        const [name, args] = await prepare(n);
        await sleep(UNTIL_EDITS_SHOW_MS);
        const samples = [];
        while (samples.length <= ROUNDS)
          samples.push(
            await caller.time({
              name,
              args: typeof args === 'function' ? args() : args,
              marks: [],
            }),
          );
        return latency(samples.slice(1));
      };
      const [usual, tenfold] = await step(title, async () => [await timeAt(1), await timeAt(10)]);
      add(`${title}, tenfold`, tenfold);
      add(`${title}, growth`, times(tenfold.value / usual.value), atMost(times(10 * NOISE)));
    }
    caller.close();
  });
}
