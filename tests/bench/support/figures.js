// A figure is a `value` with its `unit`, and perhaps a `p99` and a `note`. A goal judges a value.
const ENOUGH_FOR_P99 = 100;

export const milliseconds = (value) => ({ value, unit: ' ms' });
export const seconds = (value) => ({ value, unit: ' s' });
export const kilobytes = (bytes) => ({ value: bytes / 1e3, unit: ' KB' });
export const megabytes = (bytes) => ({ value: bytes / 1e6, unit: ' MB' });
export const perSecond = (value) => ({ value, unit: '/s' });
export const percent = (value) => ({ value, unit: '%' });
export const times = (value) => ({ value, unit: '×' });

/** The median of some times in ms, with their 99th percentile if there are enough. */
export function latency(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  const { length } = sorted;
  const median = (sorted[Math.floor((length - 1) / 2)] + sorted[Math.floor(length / 2)]) / 2;
  return {
    ...milliseconds(median),
    p99: length >= ENOUGH_FOR_P99 ? sorted[Math.ceil(0.99 * length) - 1] : undefined,
    note: `n=${number(length)}`,
  };
}

export const atLeast = (bound) => ({
  unit: bound.unit,
  text: `at least ${describe(bound)}`,
  holds: (value) => value >= bound.value,
});

export const atMost = (bound) => ({
  unit: bound.unit,
  text: `at most ${describe(bound)}`,
  holds: (value) => value <= bound.value,
});

export const number = (value) =>
  value.toLocaleString(
    'en',
    Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  );

export function describe({ value, unit, p99, note }) {
  const values = p99 === undefined ? number(value) : `${number(value)} / ${number(p99)}`;
  return `${values}${unit}${note ? ` (${note})` : ''}`;
}

/** The share of `outcomes` that are true. */
export function share(outcomes) {
  const count = outcomes.filter(Boolean).length;
  return { ...percent((100 * count) / outcomes.length), note: `${count} of ${outcomes.length}` };
}
