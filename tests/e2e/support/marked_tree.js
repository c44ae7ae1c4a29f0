// A small tree with a word of its own, a marker, in every kind of private and living field.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { Gramps, NEWEST_URL, SCRATCH_TREE } from './gramps.js';
import { FEMALE, handleOf, inWords, MALE, nameOf, on, refTo, Seed } from './seed.js';

/** A word that is the same in every run, and like no other. */
export function wordFor(label) {
  const bytes = [...createHash('sha256').update(label).digest().subarray(0, 6)];
  return bytes.map((byte) => 'bdfgklmnprstv'[byte % 13] + 'aeiou'[byte % 5]).join('');
}

/** By word: its `kind` (private, living or public), and `where` it is. */
export const MARKERS = new Map();

export function mark(kind, where) {
  const word = wordFor(`${kind} ${where}`);
  MARKERS.set(word, { kind, where });
  return word;
}

export function markersIn(value) {
  const text = JSON.stringify(value).toLowerCase();
  return [...MARKERS.keys()].filter((word) => text.includes(word));
}

export const explained = (words) =>
  words.map((word) => `${MARKERS.get(word).kind} ${MARKERS.get(word).where}`);

export const [secret, living, control] = ['private', 'living', 'public'].map(
  (kind) => (where) => mark(kind, where),
);

const PRIVATE = { private: true };
const seed = new Seed();
const files = [];

const attribute = (value, more) => ({ type: 'Description', value, ...more });
const source = (id, title, more) => seed.add('Source', id, { title, ...more });
const cite = (id, page, source_handle, more) =>
  seed.add('Citation', id, { page, source_handle, ...more });

function document(id, desc, text, more) {
  files.push([handleOf(id), text]);
  return seed.add('Media', id, { desc, path: `${id}.txt`, mime: 'text/plain', ...more });
}

const photo = (id, desc, more) =>
  seed.add('Media', id, { desc, path: 'O0.jpg', mime: 'image/jpeg', ...more });

/** The ids of records that are hidden as a whole are markers too, and so are their handles. */
export const HIDDEN = {
  person: secret('person id'),
  family: secret('family id'),
  document: secret('document id'),
  livingEvent: living('event id'),
  livingNote: living('note id'),
  livingDocument: living('document id'),
};

const register = source('register', control('source title'), {
  attribute_list: [attribute(secret('source attribute'), PRIVATE)],
  reporef_list: [
    refTo('archive', { call_number: secret('call number'), ...PRIVATE }),
    refTo(secret('repository id')),
  ],
  media_list: [refTo('letter'), refTo(HIDDEN.document)],
});
seed.add('Repository', 'archive', {
  name: control('repository name'),
  address_list: [{ street: secret('repository address'), ...PRIVATE }],
});
seed.add('Repository', secret('repository id'), { name: secret('repository name'), ...PRIVATE });
document('letter', control('document title'), `Dear ${control('document text')}.`, {
  attribute_list: [attribute(secret('media attribute'), PRIVATE)],
});
document(HIDDEN.document, secret('document title'), `Dear ${secret('document text')}.`, PRIVATE);
const village = seed.place('village', control('place name'), {
  placeref_list: [{ ref: seed.place(secret('region id'), secret('enclosing place'), PRIVATE) }],
  urls: [{ path: secret('place link'), ...PRIVATE }],
});

// Vera is public and long dead, with every kind of private part and attachment.
const diary = source(secret('source id'), secret('source title'), {
  author: secret('source author'),
  ...PRIVATE,
});
const privately = (where) => ({
  attribute_list: [attribute(secret(`attribute of a ${where}`))],
  ...PRIVATE,
});
const vera = {
  gender: FEMALE,
  born: on(1820, 2, 9),
  alternate_names: [nameOf(`Vera ${secret('other name')}`, { nick: secret('nick'), ...PRIVATE })],
};
seed.person('vera', `Vera ${control('surname')}`, {
  ...vera,
  birth: {
    place: village,
    attribute_list: [attribute(secret('event attribute'), PRIVATE)],
    citation_list: [
      cite('folio', control('citation page'), register, {
        attribute_list: [attribute(secret('citation attribute'), PRIVATE)],
      }),
      cite(secret('citation id'), secret('citation page'), register, PRIVATE),
    ],
  },
  died: 1890,
  death: { place: seed.place(secret('place id'), secret('place name'), PRIVATE) },
  event_ref_list: [
    {
      ref: seed.event(secret('event id'), secret('event type'), 1601, {
        description: secret('event description'),
        ...PRIVATE,
      }),
    },
    { ref: seed.event('census', 'Census', 1850), ...privately('link to an event') },
  ],
  attribute_list: [attribute(control('attribute')), attribute(secret('attribute'), PRIVATE)],
  address_list: [{ street: secret('address'), ...PRIVATE }],
  urls: [{ path: secret('link'), ...PRIVATE }],
  lds_ord_list: [{ type: 0, temple: secret('ordinance'), ...PRIVATE }],
  person_ref_list: [
    refTo('otto', { rel: secret('association'), ...PRIVATE }),
    refTo(HIDDEN.person, { rel: secret('association with a person') }),
  ],
  citation_list: [cite('entry', 'page 7', diary)],
  note_list: [
    seed.note('remark', `Known as ${control('note')}.`),
    seed.note(secret('note id'), `Known as ${secret('note')}.`, PRIVATE),
  ],
  media_list: [
    { ref: photo('portrait', control('photo')), ...privately('link to a photo') },
    { ref: photo(secret('photo id'), secret('photo'), PRIVATE) },
  ],
});
seed.person('veraAgain', `Vera ${control('surname')}`, vera);
seed.person(HIDDEN.person, `${secret('given name')} ${secret('surname')}`, {
  gender: MALE,
  died: 1885,
  death: PRIVATE,
  ...PRIVATE,
});
seed.person('nameless', nameOf(`Nils ${secret('primary name')}`, PRIVATE), { died: 1900 });
seed.person('foundling', 'Finn Strand', { born: 1848, died: 1901 });
seed.person('suitor', 'Sven Berg', { gender: MALE, born: 1815, died: 1870 });
seed.family(
  'veras',
  HIDDEN.person,
  'vera',
  ['nameless', refTo('foundling', { mrel: secret('relation to a child'), ...PRIVATE })],
  { attribute_list: [attribute(secret('family attribute'), PRIVATE)] },
);
seed.family(HIDDEN.family, 'suitor', 'vera', [], privately('family'));

// Otto and Ilse are dead, as are their son Paul, their son-in-law Karl and their grandchild Mia.
// Their daughter Lena lives.
const lenasBaptism = seed.event(HIDDEN.livingEvent, 'Baptism', 1962, {
  description: living('event description'),
  note_list: [seed.note(living('id of a note on an event'), living('note on an event'))],
});
const linkToLena = { name: 'Link', value: 'gramps://Person/handle/hlena', ranges: [[0, 12]] };
const aboutLena = seed.add('Note', HIDDEN.livingNote, {
  text: { string: `${living('note that links to a person')} visited.`, tags: [linkToLena] },
});
const sharedPhoto = photo(living('photo id'), living('photo shared with the dead'));
seed.person('otto', `Otto ${control('surname of the dead')}`, {
  gender: MALE,
  born: 1925,
  died: 1990,
  event_ref_list: [{ ref: lenasBaptism, role: 'Witness' }],
  person_ref_list: [refTo('lena', { rel: living('association') }), refTo('paul', { rel: 'Heir' })],
  note_list: [aboutLena, seed.note('obituary', 'Kept bees.')],
  media_list: [{ ref: sharedPhoto }],
});
seed.person('ilse', 'Ilse Amsel', { gender: FEMALE, born: 1930, died: 1995 });
seed.person('paul', 'Paul Amsel', {
  gender: MALE,
  born: 1955,
  died: 1980,
  tag_list: [handleOf('Checked')],
});
seed.person('karl', 'Karl Reim', { gender: MALE, born: 1958, died: 2010 });
seed.person('mia', 'Mia Reim', { gender: FEMALE, born: 1988, died: 2000 });
const lenasName = `${living('given name')} ${living('surname')}`;
seed.person('lena', nameOf(lenasName, { nick: living('nickname'), title: living('title') }), {
  gender: FEMALE,
  born: on(1961, 4, 17),
  birth: {
    place: seed.place(living('place id'), living('birthplace')),
    citation_list: [cite(living('citation id'), living('citation page'), register)],
  },
  alternate_names: [nameOf(`Lena ${living('other name')}`)],
  event_ref_list: [
    { ref: lenasBaptism },
    { ref: seed.event('job', living('event type'), inWords(living('date in words'))) },
    { ref: seed.event('move', 'Residence', 2021, { place: village }) },
    refTo('otto-death', { role: living('role in an event of the dead') }),
  ],
  attribute_list: [attribute(living('attribute'))],
  address_list: [{ street: living('address'), phone: living('telephone') }],
  urls: [{ path: living('link') }],
  lds_ord_list: [{ type: 0, temple: living('ordinance') }],
  person_ref_list: [refTo('paul', { rel: living('association with the dead') })],
  note_list: [seed.note(living('id of an own note'), `Likes ${living('note')}.`)],
  media_list: [
    { ref: sharedPhoto },
    { ref: document(HIDDEN.livingDocument, living('document title'), living('document text')) },
  ],
  tag_list: [seed.add('Tag', living('tag'))],
});
seed.person('lenaAgain', lenasName, { gender: FEMALE, born: on(1961, 4, 17) });
seed.person('undated', `Uwe ${living('name of somebody without dates')}`);
const lenaAsChild = refTo('lena', {
  frel: 'Adopted',
  mrel: living('relation to a parent'),
  note_list: [seed.note(living('id of a note on a child'), living('note on a child'))],
});
seed.family('ottos', 'otto', 'ilse', ['paul', lenaAsChild]);
const miaAsChild = refTo('mia', {
  mrel: living('relation of a dead child'),
  note_list: [seed.note(living('id of a note on a dead child'), living('note on a dead child'))],
});
seed.event(living('id of an unattached event'), 'Birth', 1999, {
  description: living('unattached event'),
});
seed.family('lenas', 'karl', 'lena', [miaAsChild], {
  tag_list: [seed.add('Tag', 'Checked')],
  event_ref_list: [
    {
      ref: seed.event('wedding', 'Marriage', 1984, { description: living('marriage') }),
      role: 'Family',
    },
  ],
  attribute_list: [attribute(living('family attribute'))],
  note_list: [seed.note(living('id of a family note'), living('family note'))],
});

// For the notebook to be about.
seed.person('I1', 'Nele Roth', { died: 1800 });
seed.person('I2', `Nele ${secret('name in a link')}`, { died: 1800, ...PRIVATE });
seed.person('I3', `Nele ${living('name in a link')}`, { born: 2005 });

/** Each record's `id`, `handle` and `_class`. */
export const RECORDS = seed.objects.map(({ _class, handle, gramps_id, name }) => ({
  _class,
  handle,
  id: gramps_id ?? name,
}));

async function upload(texts) {
  const account = { username: `${SCRATCH_TREE}-owner`, password: 'password' };
  const { access_token } = await new Gramps(NEWEST_URL).send('POST', '/token/', account);
  const headers = { Authorization: `Bearer ${access_token}`, 'Content-Type': 'text/plain' };
  for (const [handle, body] of texts) {
    const url = `${NEWEST_URL}/api/media/${handle}/file`;
    const reply = await fetch(url, { method: 'PUT', headers, body });
    assert.ok(reply.ok, await reply.text());
  }
}

/** Makes the scratch tree hold all this and a history, and returns the way to Gramps. */
export async function plantMarkedTree() {
  const gramps = await Gramps.clearScratchTree(NEWEST_URL);
  await seed.plantIn(gramps);
  await upload(files);
  const former = nameOf(`Gus ${living('name of a deleted person')}`);
  await gramps.send('DELETE', `/people/${await gramps.create('people', { primary_name: former })}`);
  for (const rel of [living('former association'), undefined]) {
    const person_ref_list = rel ? [refTo('lena', { rel })] : [];
    await gramps.update('people', handleOf('ilse'), { person_ref_list });
  }
  await gramps.update('people', handleOf('undated'), { urls: [{ path: living('later edit') }] });
  return gramps;
}
