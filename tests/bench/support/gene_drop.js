// A plain gene drop, to make up what relatives share. Unlike the server's, its crossovers fall
// independently, and its chromosomes have lengths that only follow their size.
const LENGTHS = [
  274, 261, 221, 206, 209, 192, 182, 161, 160, 179, 155, 174, 130, 120, 131, 131, 137, 122, 111,
  100, 63, 67,
];
const RATES = [0.754, 1.246]; // Of a father and a mother, to the average.
const SMALLEST_CM = 6;

/**
 * Returns `shared(one, other)` in cM, for one draw. `parentsOf` gives a person's father and mother, of
 * whom either may be missing. `uniform` gives numbers from 0 to 1.
 */
export function dropGenes(parentsOf, uniform) {
  const genomes = new Map();
  let founders = 0;
  const gamete = (parent, side) =>
    LENGTHS.map((length, at) => {
      if (!parent) return new Int32Array(length).fill(++founders);
      const copies = genomeOf(parent).map((copy) => copy[at]);
      let from = uniform() < 0.5 ? 0 : 1;
      return copies[0].map((_, locus) => {
        if (uniform() < RATES[side] / 100) from = 1 - from;
        return copies[from][locus];
      });
    });
  function genomeOf(person) {
    if (genomes.has(person)) return genomes.get(person);
    const genomeFrom = (parents) => [0, 1].map((side) => gamete(parents[side], side));
    genomes.set(person, genomeFrom([])); // In case they are their own ancestor.
    return genomes.set(person, genomeFrom(parentsOf(person))).get(person);
  }
  return (one, other) => {
    const [[a, b], [c, d]] = [genomeOf(one), genomeOf(other)];
    let total = 0;
    for (const [at, length] of LENGTHS.entries()) {
      for (let locus = 0, run = 0; locus <= length; locus++) {
        const theirs = [c[at][locus], d[at][locus]];
        if (locus < length && (theirs.includes(a[at][locus]) || theirs.includes(b[at][locus])))
          run++;
        else [total, run] = [total + (run >= SMALLEST_CM ? run : 0), 0];
      }
    }
    return total;
  };
}
