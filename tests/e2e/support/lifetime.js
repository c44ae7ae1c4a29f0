// Whatever a test starts has an owner that ends it: the test's context, or `wholeFile`.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

export const PATIENCE_MS = 60_000;

export const wholeFile = { after };

const cleanUps = new WeakMap();

// Unlike `after`, runs the newest first and goes on past a failure, so no process is left behind.
export function defer(owner, cleanUp) {
  if (!cleanUps.has(owner)) {
    cleanUps.set(owner, []);
    owner.after(async () => {
      const errors = [];
      for (const next of cleanUps.get(owner)) {
        try {
          await next();
        } catch (error) {
          errors.push(error);
        }
      }
      if (errors.length > 0) throw errors[0];
    });
  }
  cleanUps.get(owner).unshift(cleanUp);
}

/** Runs `work(owner)` outside a test, and then ends whatever it started. */
export async function withOwner(work) {
  const endings = [];
  try {
    return await work({ after: (ending) => endings.push(ending) });
  } finally {
    for (const ending of endings) await ending();
  }
}

export function temporaryDirectory(owner) {
  const directory = mkdtempSync(join(tmpdir(), 'gramps-mcp-test-'));
  defer(owner, () => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export const succeeds = (promise) =>
  promise.then(
    () => true,
    () => false,
  );

/** Polls `probe` and returns its first truthy result. */
export async function until(what, probe, pauseMs = 20) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(pauseMs)) {
    const result = await probe();
    if (result) return result;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
