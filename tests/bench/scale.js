// The same first reads on a larger tree, in one process.
import { timeFirstReads, timeUncached, WORKS } from './reads.js';
import { atMost, megabytes, number, seconds, times } from './support/figures.js';

export async function scale({ stage, large, report }) {
  const where = `${number(large.size)} people`;
  const server = await large.server('one');
  report.add(`Loading the tree, ${where}`, { one: seconds(server.loadSeconds) });
  for (const work of WORKS) {
    const before = await timeFirstReads(stage, await stage.server('one'), work);
    const one = await timeFirstReads(large, server, work);
    const fewer = { ...work, asked: Math.ceil(work.asked / 2) };
    const gramps = await timeUncached(large, large.backend, fewer);
    report.add(`${work.title}, ${where}`, { gramps, one });
    const title = `${work.title}, ${where}, to the time for ${number(stage.size)}`;
    report.judge(title, atMost(times(2)), { one }, (ms) => ms / before.value);
  }
  report.add(`Resident memory, ${where}`, { one: megabytes(server.memory().resident) });
  await server.stop();
}
