// The share of a printed page's words that search finds in its scan.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { uploader } from '../e2e/support/documents.js';
import { Gramps, NEWEST_URL } from '../e2e/support/gramps.js';
import { until } from '../e2e/support/lifetime.js';
import { share } from './support/figures.js';
import { detail } from './support/progress.js';
import { withResearcher } from './support/researcher.js';
import { Caller } from './support/timing.js';

const TREE = 'sample';
const TYPES = { jpg: 'image/jpeg', png: 'image/png', tif: 'image/tiff' };

/** As somebody would type them: whole, in today's letters, and of three letters or more. */
function wordsOf(transcription) {
  const text = transcription
    .replace(/[-⸗¬]\s*\n\s*/g, '')
    .replaceAll('\u0364', '\u0308')
    .normalize('NFKC');
  return [...new Set(text.toLowerCase().match(/\p{L}{3,}/gu))];
}

export async function scans({ owner, report }) {
  if (!process.env.BENCH_DATA) return detail('Left out, since no folder of real data is named.');
  const folder = join(process.env.BENCH_DATA, 'scans');
  const [upload, gramps] = [await uploader(NEWEST_URL, TREE), await Gramps.logIn(NEWEST_URL, TREE)];
  const pages = [];
  for (const file of readdirSync(folder)) {
    const [, name, ending] = file.match(/(.*)\.(.*)/);
    if (!TYPES[ending]) continue;
    const media = await upload(TYPES[ending], readFileSync(join(folder, file)));
    pages.push({ name, media, words: wordsOf(readFileSync(join(folder, `${name}.txt`), 'utf8')) });
  }
  const languages = process.env.GRAMPS_MCP_OCR_LANGUAGES ?? 'eng,frk';
  const add = report.addTo.bind(report, `Words found in scans, with ${languages}`);
  await withResearcher(owner, TREE, { GRAMPS_MCP_OCR_LANGUAGES: languages }, async (server) => {
    const caller = new Caller(server);
    const search = (query) => caller.call('search_library', { query, limit: 50 });
    await until('all is read', async () => !/being read/.test((await search('a')).incomplete));
    const all = [];
    for (const { name, media, words } of pages) {
      const found = [];
      for (const word of words)
        found.push((await search(word)).hits.some(({ id }) => id === media.gramps_id));
      add(name, share(found));
      all.push(...found);
    }
    add('All pages', share(all));
    caller.close();
  });
  for (const { media } of pages) await gramps.send('DELETE', `/media/${media.handle}`);
}
