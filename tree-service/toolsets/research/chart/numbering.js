// The two ways to number a lineage, and the words that go with each.

const NUMBERINGS = {
  // Ahnentafel: the father of n is 2n, the mother 2n + 1. It soon outgrows a Number.
  ancestors: {
    title: 'Ancestors',
    kin: 'parent',
    allKin: 'parents',
    end: 'No parents known',
    /** @param {string} number */
    before: (number) => String(BigInt(number) / 2n),
    /** @param {string} number */
    ordinal: (number) => Number(BigInt(number) % 2n),
    /** @type {(from: string, ordinal: number) => string} */
    follow: (from, ordinal) => String(2n * BigInt(from) + BigInt(ordinal)),
    /** @param {Row} row The ordinals of the rows that follow it. */
    ordinalsAfter: ({ end, missing }) =>
      end === 'true_end' ? [] : missing ? [missing === 'father' ? 1 : 0] : [0, 1],
  },
  // d'Aboville: the second child of 1.3 is 1.3.2.
  descendants: {
    title: 'Descendants',
    kin: 'child',
    allKin: 'family',
    end: 'No children known',
    /** @param {string} number */
    before: (number) => number.slice(0, number.lastIndexOf('.')),
    /** @param {string} number */
    ordinal: (number) => Number(number.slice(number.lastIndexOf('.') + 1)),
    /** @type {(from: string, ordinal: number) => string} */
    follow: (from, ordinal) => `${from}.${ordinal}`,
    /** @param {Row} row */
    ordinalsAfter: ({ families = [] }) => {
      const length = families.reduce((sum, { children }) => sum + children, 0);
      return Array.from({ length }, (_, at) => at + 1);
    },
  },
};
