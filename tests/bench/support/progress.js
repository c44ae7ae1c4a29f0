// Progress, on stderr. A terminal also sees the running step, redrawn once a second.
const { stderr } = process;

const clock = (ms) => new Date(ms).toISOString().slice(14, 19);

export function announce(text) {
  stderr.write(`==> ${clock(performance.now())} ${text}\n`);
}

/** Shows `title`, with the text of `detail()`, while `work` runs. Returns its result. */
export async function step(title, work, detail = () => '') {
  const start = performance.now();
  const draw = () => {
    const line = `    ${clock(performance.now() - start)} ${title}  ${detail()}`.trimEnd();
    stderr.write(stderr.isTTY ? `\r\x1b[K${line}` : line);
  };
  if (stderr.isTTY) draw();
  const timer = stderr.isTTY ? setInterval(draw, 1000) : undefined;
  try {
    return await work();
  } finally {
    clearInterval(timer);
    draw();
    stderr.write('\n');
  }
}

/** Says what a score counts against us, if BENCH_MISSES is set. */
export function detail(text) {
  if (process.env.BENCH_MISSES) stderr.write(`    ${text}\n`);
}
