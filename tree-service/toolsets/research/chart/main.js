// Starts the chart. The build joins its scripts into one module, with this one last.

const host = new Host('gramps-mcp chart', { availableDisplayModes: ['inline', 'fullscreen'] });

/** @param {ToolResult} result Of `get_lineage` or `trace_kinship`. */
async function showResult(result) {
  if (result.isError) throw new ToolError(textOf(result));
  const data = dataOf(result);
  if (Array.isArray(data?.path)) return showKinship(data);
  const page = lineagePageOf(result);
  if (page.rows[0]?.number === '1') {
    const { tree, direction, generations, rows } = page;
    // A host that draws Apps without saying so has not been sent the marriages.
    const lacksFamilies = direction === 'descendants' && rows.length > 1 && !rows[0]?.families;
    const lineage = lacksFamilies
      ? await Lineage.fetch(host, { tree, direction, generations, person: page.rows[0].id })
      : new Lineage(host, page);
    return new LineageChart(new ChartPage(host), lineage).open();
  }
  // A later page lacks the first person, and the first page's chart fetches it by itself.
  show(element('h1', { class: 'quiet' }, `More ${page.direction}, for the chart above`));
}

/** @param {Kinship} kinship */
function showKinship(kinship) {
  const tree = host.firstArguments?.tree;
  if (kinship.path.length > 1)
    new ChartPage(host).open(new PathChart(kinship, typeof tree === 'string' ? tree : undefined));
  else show(element('h1', {}, 'There is no path to draw'), element('p', {}, kinship.summary));
}

show(element('p', { class: 'quiet busy', role: 'status' }, 'Tracing the family…'));
host
  .connect()
  .then(() => host.firstResult)
  .then(showResult)
  .catch((error) =>
    show(
      element('h1', {}, 'There is no chart to show'),
      element('p', { role: 'alert' }, problemInWords(error)),
    ),
  );
