import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { until } from './lifetime.js';

/** A running program. `output` is its stdout so far, `log` its stderr. */
export class Child {
  output = '';
  log = '';
  /** The exit code, or the name of the signal that ended it. Undefined while it runs. */
  status;

  constructor(command, args, options) {
    this.process = spawn(command, args, options);
    this.process.stdout.setEncoding('utf8').on('data', (text) => {
      this.output += text;
    });
    this.process.stderr.setEncoding('utf8').on('data', (text) => {
      this.log += text;
    });
    this.exited = once(this.process, 'close').then(([code, signal]) => {
      this.status = code ?? signal;
      return this.status;
    });
  }

  signal(name) {
    this.process.kill(name);
  }

  /** Waits for a result of `probe`, but no longer than the program lives. */
  until(what, probe) {
    return until(what, async () => {
      const result = await probe();
      if (result || this.status === undefined) return result;
      throw new Error(`Ended with ${this.status} before ${what}:\n${this.log}${this.output}`);
    });
  }

  /** Waits for `pattern` to appear in the log, and returns the match. */
  logged(pattern) {
    return this.until(`${pattern} in the log`, () => this.log.match(pattern));
  }

  /** Sends SIGTERM, and SIGKILL if that is ignored. Returns the status. */
  async stop() {
    this.signal('SIGTERM');
    this.signal('SIGCONT');
    const timer = setTimeout(() => this.signal('SIGKILL'), 45_000);
    await this.exited;
    clearTimeout(timer);
    return this.status;
  }
}
