// Whether reads wait for writes. The data directory is on disk, where a commit waits for fsync.
import { atMost, latency, perSecond, times } from './support/figures.js';
import { Caller, timeEach } from './support/timing.js';

const READS = 2500;
const WRITES_A_SECOND = 50;

export async function stalls({ stage, report }) {
  const add = report.addTo.bind(report, 'Reads beside writes');
  const server = await stage.server('one');
  const { crowd } = await stage.sample();
  const reads = crowd.slice(0, READS);
  const writer = new Caller(server);
  const samples = { quiet: [], busy: [] };
  let [written, busySeconds] = [0, 0];
  const write = async (isOver) => {
    for (const begun = performance.now(), first = written; !isOver(); ) {
      await writer.call('create_research_page', {
        project: 'Load',
        title: `Page ${written++}`,
        text: 'A lead.',
      });
      const next = begun + (1000 * (written - first)) / WRITES_A_SECOND;
      await new Promise((resolve) => setTimeout(resolve, next - performance.now()));
    }
  };
  await server.wake();
  await writer.call('create_research_page', { project: 'Load', title: 'First', text: 'A lead.' });
  for (let round = 0; round < 4; round++) {
    samples.quiet.push(...(await timeEach('Reads alone', server, reads)));
    let isOver = false;
    const [begun, writing] = [performance.now(), write(() => isOver)];
    samples.busy.push(...(await timeEach('Reads beside writes', server, reads)));
    isOver = true;
    await writing;
    busySeconds += (performance.now() - begun) / 1000;
  }
  writer.close();
  const [quiet, busy] = [latency(samples.quiet), latency(samples.busy)];
  add('One person', quiet);
  add('Notebook writes', perSecond(written / busySeconds));
  add('One person, beside them', busy);
  add('That p99, to the quiet one', times(busy.p99 / quiet.p99), atMost(times(2)));
}
