// The ways in which a word of a name goes wrong. Each takes the word and a `seeded` source, and
// returns the word unchanged where it cannot apply.
const KEYBOARD = ['qwertyuiop', 'asdfghjkl', 'zxcvbnm'];
const SHORTEST = 4;

// What a clerk who only heard the name might write, in either direction.
const SAME_SOUNDS =
  'ph=f c=k ck=k ie=y i=y ee=ea ei=ie ai=ay ou=ow au=aw z=s x=ks son=sen man=mann er=ar th=t dt=t sch=sh w=v ll=l tt=t ey=y eau=o'
    .split(' ')
    .map((pair) => pair.split('='))
    .flatMap(([one, other]) => [
      [one, other],
      [other, one],
    ]);

export const pick = (items, random) => items[random(items.length)];

const isLatin = (word) => /^\p{Script=Latin}+$/u.test(word);
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

/** Makes `change(lowerCaseWord, random)` apply only to Latin words that are long enough. */
const inLongWords = (change) => (word, random) => {
  if (word.length < SHORTEST || !isLatin(word)) return word;
  const changed = change(word.toLowerCase(), random);
  return changed === word.toLowerCase() ? word : capitalised(changed);
};

export const typo = inLongWords((word, random) => {
  const at = random(word.length);
  const row = KEYBOARD.find((keys) => keys.includes(word[at]));
  const beside = row?.[row.indexOf(word[at]) + pick([-1, 1], random)];
  return word.slice(0, at) + (beside ?? word[at]) + word.slice(at + 1);
});

export const swap = inLongWords((word, random) => {
  const at = random(word.length - 1);
  return word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2);
});

export const dropLetter = inLongWords((word, random) => {
  const at = random(word.length);
  return word.slice(0, at) + word.slice(at + 1);
});

export const bySound = inLongWords((word, random) => {
  const rules = SAME_SOUNDS.filter(([written]) => word.includes(written));
  return rules.length > 0 ? word.replace(...pick(rules, random)) : word;
});

export const withoutAccents = (word) =>
  isLatin(word) ? word.normalize('NFD').replace(/\p{M}/gu, '').replaceAll('ł', 'l') : word;

/** Changes one word of `text`, which is chosen at random. */
export function inOneWord(change, text, random) {
  const words = text.split(' ');
  const at = random(words.length);
  return words.with(at, change(words[at], random)).join(' ');
}
