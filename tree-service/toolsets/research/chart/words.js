// How the chart words what the tools return.

/** @type {Record<string, string>} */
const LINK_WORDS = {
  adoption: 'by adoption',
  fostering: 'by fostering',
  step: 'step link',
};
const LONGEST_NUMBER_IN_A_BOX = 9;

/** @type {(count: number, one: string, many?: string) => string} */
const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

/** @type {(...parts: (string | false | undefined)[]) => string} */
const listed = (...parts) => parts.filter(Boolean).join(' · ');

/** @param {string} text */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} link */
const linkInWords = (link) => LINK_WORDS[link] ?? 'not by birth';

/** @param {Entry} entry A deep number would outweigh the name, so the generation stands in. */
const shortNumber = ({ number, generation }) =>
  number.length <= LONGEST_NUMBER_IN_A_BOX ? number : `gen. ${generation}`;

/** @param {Entry} first */
const sameAs = (first) =>
  shortNumber(first) === first.number
    ? `same as ${first.number}`
    : `also in gen. ${first.generation}`;

/** @param {Entry[]} repeats */
function alsoAs(repeats) {
  const numbers = repeats.map(({ number }) => number).join(', ');
  if (numbers.length <= 2 * LONGEST_NUMBER_IN_A_BOX) return `also ${numbers}`;
  return `also under ${counted(repeats.length, 'other number')}`;
}

/**
 * "3rd great-grandparent of Ada Wren".
 * @param {Entry} entry
 * @param {Direction} direction
 */
function relationInWords(entry, direction) {
  if (!entry.from) return '';
  let [start, byBirth] = [entry, true];
  for (; start.from; start = start.from) byBirth &&= !start.link;
  const greats = entry.generation - 2;
  const suffix = (Math.floor(greats / 10) !== 1 && ['th', 'st', 'nd', 'rd'][greats % 10]) || 'th';
  const prefix = ['', 'grand', 'great-grand'][greats + 1] ?? `${greats}${suffix} great-grand`;
  const kin = capitalised(prefix + NUMBERINGS[direction].kin);
  return `${kin} of ${start.person.name}${byBirth ? '' : ', not by birth'}`;
}

/** @param {Family} family */
const familyInWords = ({ married, divorced, children }) =>
  [married && `m. ${married}`, divorced && 'divorced', children === 0 && 'no children known']
    .filter(Boolean)
    .join(', ');

/** @param {Person} person */
const possessiveOf = ({ name }) => (/^\p{L}/u.test(name) ? `${name.split(' ')[0]}’s` : 'their');

/**
 * @param {string} label "Ada Wren (I0012)".
 * @returns {Person}
 */
function personOfLabel(label) {
  const at = label.lastIndexOf(' (');
  return { name: label.slice(0, at), id: label.slice(at + 2, -1) };
}

/**
 * The message goes out as the user's own, so the name is quoted and kept short.
 * @param {Person} person
 * @param {string | undefined} tree
 */
function questionAbout({ id, name }, tree) {
  const quoted = JSON.stringify([...name].slice(0, 80).join(''));
  return `Tell me about ${quoted} (${id})${tree ? ` in the tree ${tree}` : ''}.`;
}

/** @param {unknown} error A tool's advice on which tool to call next is for the assistant. */
function problemInWords(error) {
  if (!(error instanceof ToolError))
    return 'Your chat app refused the request, or could not reach the server.';
  if (error.message.startsWith('This tree has no person'))
    return 'This person is not in the tree. They may have been deleted or merged.';
  const sentences = error.message.split(/(?<=\.)\s+/);
  const plain = sentences.filter((sentence) => !/\b[a-z]+_[a-z]+\b/.test(sentence));
  return plain.join(' ') || 'The tree could not be read.';
}
