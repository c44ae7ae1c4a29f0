// Starts the chart. The build joins its scripts into one module, with this one last.

const host = new Host('gramps-mcp lineage chart');

/** @param {ToolResult} result Of `get_lineage`. */
async function showResult(result) {
  const lineage = lineageOf(result);
  const [start] = lineage.rows;
  if (start?.number === '1') return new Chart(host, lineage, start).show();
  // A later page has no trunk to hang from, and the first page's chart fetches it by itself.
  show(element('h1', { class: 'quiet' }, `More ${lineage.direction}, for the chart above`));
}

show(element('p', { class: 'quiet busy', role: 'status' }, 'Tracing the family…'));
host
  .connect()
  .then(() => host.firstResult)
  .then(showResult)
  .catch((error) =>
    show(
      element('h1', {}, 'There is no chart to show'),
      element('p', { class: 'problem', role: 'alert' }, messageOf(error)),
    ),
  );
