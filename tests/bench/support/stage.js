// One tree, and all that the parts share around it. Each thing starts when a part first needs it.
import { Backend } from './backend.js';
import { Deployment, MODES } from './deployment.js';
import { step } from './progress.js';
import { startRival } from './rival.js';
import { drawSample } from './sample.js';

export class Stage {
  #owner;
  #made = new Map();

  constructor(owner, tree, backend, size) {
    this.#owner = owner;
    this.tree = tree;
    this.backend = backend;
    /** The number of people. */
    this.size = size;
  }

  static async open(owner, tree) {
    const backend = await Backend.logIn(tree);
    const { object_counts } = await backend.api.get('/metadata/');
    return new Stage(owner, tree, backend, object_counts.people);
  }

  /** The result of `make`, which runs only the first time that `key` is asked for. */
  once(key, make) {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key);
  }

  sample() {
    return this.once('sample', () =>
      step(`Choosing what to read in ${this.tree}`, () => drawSample(this.backend)),
    );
  }

  rival() {
    return this.once('rival', async () =>
      startRival(this.#owner, this.tree, (await this.sample()).spare.pop()),
    );
  }

  /** Our server, in the mode `one` or `four`. */
  server(mode) {
    return this.once(mode, async () =>
      Deployment.start(this.#owner, this.tree, MODES[mode], (await this.sample()).spare),
    );
  }

  /** Runs `measure(server, mode)` for each mode in turn, and returns the results by mode. */
  async each(measure) {
    const results = {};
    for (const mode of Object.keys(MODES)) {
      results[mode] = await measure(await this.server(mode), mode);
    }
    return results;
  }
}
