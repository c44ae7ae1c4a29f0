// Resident memory, summed over a deployment's processes. A megabyte is a million bytes.
import { atMost, megabytes } from './support/figures.js';

export async function memory({ stage, report }) {
  const goal = atMost(megabytes(60e6 + 3e3 * stage.size));
  report.add('The replica, by its own count', await stage.each(replicaSize));
  report.add('Resident memory after loading', await stage.each(afterLoading));
  for (const [title, figure] of [
    ['Resident memory after work', 'resident'],
    ['Peak resident memory', 'peak'],
  ]) {
    const used = await stage.each((server) => megabytes(server.memory()[figure]));
    report.add(title, used);
    report.judge(title, goal, used);
  }
}

const replicaSize = async (server) => megabytes(await server.metrics.bytes(server.tree));
const afterLoading = (server) => megabytes(server.bytesAfterLoading);
