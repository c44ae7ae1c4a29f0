// What has happened so far, and what of it must not have.
export const FAULTS = {
  lost: 'Acknowledged sets that were lost',
  half: 'Sets that were half applied',
  doubled: 'Sets that were doubled',
  denied: 'Sets that were applied, but reported as not',
  open: 'Sets without a final status',
  stale: 'Reads that missed an acknowledged set',
  wrongTree: 'Answers from the wrong tree',
  failedRead: 'Reads that failed while nothing was killed',
};

export class Tally {
  counts = new Map();
  faults = [];
  #event = 'the start';
  #killing = false;
  #lastKillEnd = 0;

  count(what, amount = 1) {
    this.counts.set(what, (this.counts.get(what) ?? 0) + amount);
  }

  fault(kind, detail) {
    this.faults.push(`${kind}, after ${this.#event}: ${detail}`);
  }

  /** Runs `work`, which does `how` (restart or kill) to the part `name`. */
  async during(how, name, work) {
    this.#event = `a ${how} of ${name}`;
    this.#killing = how === 'kill';
    console.log(`${Math.round(performance.now() / 1000)} s: ${how} ${name}`);
    this.count(this.#killing ? 'Kills' : 'Graceful restarts');
    await work();
    if (this.#killing) this.#lastKillEnd = performance.now();
    this.#killing = false;
  }

  /** Only a kill since the read's `start` excuses its failure. */
  failedRead(start, error) {
    if (this.#killing || this.#lastKillEnd > start) this.count(`Reads failed by ${this.#event}`);
    else this.fault(FAULTS.failedRead, error.message);
  }

  toString() {
    const faults = Object.values(FAULTS).map((kind) => [
      kind,
      this.faults.filter((fault) => fault.startsWith(kind)).length,
    ]);
    return [...[...this.counts].sort(), ...faults]
      .map(([what, count]) => `${String(count).padStart(8)}  ${what}`)
      .join('\n');
  }
}
