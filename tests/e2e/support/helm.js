import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { temporaryDirectory } from './lifetime.js';

const CHART = join(import.meta.dirname, '../../../deploy/helm/gramps-mcp');
export const NAMESPACE = 'family';

/** The chart's objects. kubectl only turns YAML into JSON, and needs no cluster for that. */
export function render(owner, values) {
  const env = { PATH: process.env.PATH, HOME: temporaryDirectory(owner) };
  const run = (command, args, input) =>
    execFileSync(command, args, { env, input, encoding: 'utf8' });
  const template = ['template', 'ours', CHART, '--namespace', NAMESPACE, '--values', '-'];
  const yaml = run('helm', template, JSON.stringify(values));
  const json = run('kubectl', 'patch --local -f - --type merge -p {} -o json'.split(' '), yaml);
  return json.split(/^(?=\{)/m).map((object) => JSON.parse(object));
}
