// Reads the folder of real data: GEDCOM files in trees/, and cases/name-pairs.csv.gz.
// `node real_data.js FOLDER FILE` writes the names to be found as a GEDCOM file.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32, gunzipSync } from 'node:zlib';

export const PAIRS_TREE = 'pairs';

function linesOf(path) {
  const bytes = readFileSync(path);
  return (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString().split(/\r\n|\r|\n/);
}

/** Each tree's `name`, and its births and deaths as `{person, event, place}`. */
export function readTrees(folder) {
  const files = readdirSync(join(folder, 'trees')).filter((file) => /\.ged(\.gz)?$/.test(file));
  return files.map((file) => {
    const events = [];
    let [person, event] = [];
    for (const line of linesOf(join(folder, 'trees', file))) {
      if (line.startsWith('0 ')) person = line.match(/^0 @(.*)@ INDI/)?.[1];
      if (line.startsWith('1 ')) event = { BIRT: 'Birth', DEAT: 'Death' }[line.slice(2, 6)];
      if (person && event && line.startsWith('2 PLAC ')) {
        events.push({ person, event, place: line.slice(7) });
      }
    }
    return { name: file.replace(/\.ged(\.gz)?$/, ''), events };
  });
}

/** The pairs that scripts/learn_spelling.py holds back, as `{kind, name, variant, same}`. */
export function readHeldBackPairs(folder) {
  return linesOf(join(folder, 'cases/name-pairs.csv.gz'))
    .slice(1)
    .map((line) => line.split(','))
    .filter(([, name]) => name && crc32(name) % 5 === 0)
    .map(([kind, name, variant, same]) => ({ kind, name, variant, same: same === '1' }));
}

/** For each kind, the distinct variants. Person `I<n>` of the generated tree bears the nth of each. */
export function variantsOf(pairs) {
  const ofKind = (kind) => pairs.filter((pair) => pair.kind === kind).map((pair) => pair.variant);
  return { given: [...new Set(ofKind('given'))], surname: [...new Set(ofKind('surname'))] };
}

if (process.argv[1] === import.meta.filename) {
  const { given, surname } = variantsOf(readHeldBackPairs(process.argv[2]));
  const people = Array.from(
    { length: Math.max(given.length, surname.length) },
    (_, at) => `0 @I${at}@ INDI\n1 NAME ${given[at] ?? ''} /${surname[at] ?? ''}/\n`,
  );
  writeFileSync(process.argv[3], `0 HEAD\n1 CHAR UTF-8\n${people.join('')}0 TRLR\n`);
}
