// The two ways to number a lineage, and the words that go with each.

const NUMBERINGS = {
  // Ahnentafel: the father of n is 2n, the mother 2n + 1. It soon outgrows a Number.
  ancestors: {
    title: 'Ancestors',
    end: 'No parents known',
    /** @param {string} number */
    before: (number) => String(BigInt(number) / 2n),
    /** @param {string} number */
    role: (number) => (BigInt(number) % 2n === 0n ? 'father' : 'mother'),
    /** @type {(from: string, number: string) => string} The last step of `number`, after `from`. */
    follow: (from, number) => String(2n * BigInt(from) + (BigInt(number) % 2n)),
  },
  // d'Aboville: the second child of 1.3 is 1.3.2.
  descendants: {
    title: 'Descendants',
    end: 'No children known',
    /** @param {string} number */
    before: (number) => number.slice(0, number.lastIndexOf('.')),
    role: () => /** @type {const} */ ('child'),
    /** @type {(from: string, number: string) => string} */
    follow: (from, number) => from + number.slice(number.lastIndexOf('.')),
  },
};
