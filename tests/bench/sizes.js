// How much of a model's context twelve everyday jobs on the example tree take.
import { atMost, kilobytes } from './support/figures.js';
import { withResearcher } from './support/researcher.js';
import { Caller } from './support/timing.js';

// Each is the first page, as an assistant gets it that names no limit.
const JOBS = {
  'Find a person': ['find_people', { name: 'Lewis Anderson Garner' }],
  'Who they and their family are': ['describe', { id: 'I0044' }],
  'A misspelt name': ['find_people', { name: 'Louella Martell' }],
  'Six generations of ancestors': ['get_lineage', { person: 'I0001', generations: 6 }],
  Descendants: ['get_lineage', { person: 'I0044', direction: 'descendants' }],
  'How two people are related': ['trace_kinship', { person1: 'I0001', person2: 'I0623' }],
  'Born in Florida, 1800 to 1900': [
    'find_people',
    { place: 'Florida', event: 'Birth', from: 1800, to: 1900 },
  ],
  'Alive there in 1880': ['find_people', { place: 'Florida', alive_in: 1880 }],
  Duplicates: ['check_tree', { checks: ['duplicates'] }],
  'Impossible dates': ['check_tree', { checks: ['dates'] }],
  'Unsourced facts of a line': ['check_tree', { checks: ['sources'], person: 'I0044' }],
  'What to research next': ['check_tree', { checks: ['gaps'], person: 'I0044' }],
};

export async function sizes({ owner, report }) {
  const add = report.addTo.bind(report, 'Sizes of results');
  await withResearcher(owner, 'example', {}, async (server) => {
    const caller = new Caller(server);
    let total = 0;
    for (const [title, [tool, args]] of Object.entries(JOBS)) {
      const bytes = Buffer.byteLength(JSON.stringify(await caller.call(tool, args)));
      add(title, kilobytes(bytes));
      total += bytes;
    }
    caller.close();
    add('All twelve', kilobytes(total), atMost(kilobytes(60_000)));
  });
}
