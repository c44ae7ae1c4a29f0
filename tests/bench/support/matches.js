// A notebook of DNA matches, in the format of `gramps-mcp notebook export`. Writing so many through
// the tools would take minutes, since each write waits for the disk.
import { createHash } from 'node:crypto';

export const OBJECT_TYPE = 'DnaMatch';
export const RELATION_TYPE = 'SHARES_WITH';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const pathOf = (...parts) => parts.map((part) => `${part}/`).join('');

const TRADES = 'miller weaver smith sailor farmer cooper tailor miner baker clerk'.split(' ');
const HOMES = 'Ohio Bavaria Cork Galicia Quebec Skåne Sicily Kent Texas Friesland'.split(' ');
const SIDES = ['mother', 'father'];
export const DISTINCT_TEXTS = TRADES.length * HOMES.length * SIDES.length;

function remarkOf(number) {
  const [trade, home] = [TRADES[number % 10], HOMES[Math.floor(number / 10) % 10]];
  return `Descends from a ${trade} in ${home}, on the ${SIDES[Math.floor(number / 100) % 2]}'s side.`;
}

const uuidOf = (seed) =>
  sha256(seed).replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');

export const idOf = (number) => uuidOf(`match ${number}`);
export const propertiesOf = (number) => ({ kit: number, remark: remarkOf(number) });

function typeItem(kind, definition) {
  const type = { definition: JSON.stringify(definition) };
  return { name: pathOf('type', kind, definition.name), group: 'types', type };
}

function instanceItem(kind, path, indexes, { properties, ...instance }) {
  const group = pathOf(kind, instance.type);
  return {
    name: group + path,
    group,
    indexes: [pathOf('id', instance.id), ...indexes],
    instance: {
      ...instance,
      weight: 1,
      upsert_date: '2026-01-01T00:00:00Z',
      properties: JSON.stringify(properties),
    },
  };
}

function* items(count) {
  yield typeItem('object', {
    name: OBJECT_TYPE,
    properties: [
      { name: 'kit', data_type: 'INTEGER', is_unique: true },
      { name: 'remark', data_type: 'TEXT' },
    ],
  });
  yield typeItem('relation', {
    name: RELATION_TYPE,
    source_object_type_names: [OBJECT_TYPE],
    target_object_type_names: [OBJECT_TYPE],
  });
  for (let number = 0; number < count; number++) {
    const [id, next] = [idOf(number), idOf((number + 1) % count)];
    const byKit = pathOf('value', 'kit', sha256(`${number}`).slice(0, 32));
    const properties = propertiesOf(number);
    yield instanceItem('object', pathOf(id), [byKit], { id, type: OBJECT_TYPE, properties });
    yield instanceItem('relation', pathOf(id, next), [pathOf('from', id), pathOf('to', next)], {
      id: uuidOf(`relation ${number}`),
      type: RELATION_TYPE,
      properties: {},
      source: { type: OBJECT_TYPE, id },
      target: { type: OBJECT_TYPE, id: next },
    });
  }
}

/** `count` matches with the kits 0, 1, …, each related to the next, and the last to the first. */
export function notebookOfMatches(tree, count) {
  const all = [...items(count)];
  const header = { format: 'gramps-mcp notebook', version: 1 };
  const lines = [header, { tree }, ...all, { items: all.length }];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}
