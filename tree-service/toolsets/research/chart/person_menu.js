// What can be done with a person who was chosen.

const GENERATIONS_ON_CENTRING = { ancestors: 6, descendants: 3 };

/** @type {(page: ChartPage, chart: Chart, subject: Subject) => void} */
function openPersonMenu(page, chart, subject) {
  const { key, person, relation, entry } = subject;
  const { host, popover } = page;
  const status = element('p', { class: 'quiet', role: 'status' });

  const ask = () =>
    page.requests.send(
      key,
      () => host.tell(questionAbout(person, chart.tree)),
      (posted) => {
        status.textContent = posted
          ? 'Asked. The answer comes in the conversation.'
          : 'The assistant will get the question with your next message.';
        popover.follow();
      },
    );

  /** @param {Direction} direction */
  const centreButton = (direction) => {
    const generations = GENERATIONS_ON_CENTRING[direction];
    const call = { tree: chart.tree, person: person.id, direction, generations };
    const view = chart instanceof LineageChart ? chart.view : undefined;
    const centre = () =>
      page.requests.send(
        key,
        () => Lineage.fetch(host, call),
        (lineage) => new LineageChart(page, lineage, view).open(key),
      );
    return button({}, centre, NUMBERINGS[direction].title);
  };

  const others = chart.actionsFor(subject).map(({ label, run }) => {
    const closeAndRun = () => {
      popover.close();
      run();
    };
    return button({}, closeAndRun, label);
  });
  popover.open(
    key,
    person.name,
    element('h2', { dir: 'auto' }, person.name),
    element('p', {}, listed(person.life, person.id)),
    element('p', { class: 'quiet' }, listed(relation, entry && `no.\u00a0${entry.number}`)),
    element(
      'div',
      { class: 'actions' },
      button({ class: 'main' }, ask, 'Ask about them'),
      ...others,
    ),
    element(
      'div',
      { class: 'actions', role: 'group', 'aria-label': 'Centre on them' },
      element('span', { class: 'quiet' }, 'Centre on them'),
      centreButton('ancestors'),
      centreButton('descendants'),
    ),
    status,
  );
}
