// How a card ended, told to the user and to the conversation.

const ASK_AGAIN = 'If you still want these changes, ask for them again.';
const CHECK_FIRST = 'Check these records in Gramps Web before you ask for the rest.';

/**
 * @param {Outcome} outcome
 * @returns {[Tone, heading: string, ...paragraphs: string[]]}
 */
function explain({ status, message, summary, failed, change_id }) {
  if (summary) return ['neutral', 'Preview only', message];
  switch (status) {
    case 'applied':
      return ['success', change_id ? 'Changes applied' : 'Nothing to change', message];
    case 'declined':
      return ['neutral', 'Cancelled', `Nothing was written. ${ASK_AGAIN}`];
    case 'invalid':
      return ['warning', 'These changes cannot be applied', message, 'Ask for a corrected set.'];
    case 'not_applied':
    case 'rolled_back':
      return [
        failed ? 'danger' : 'warning',
        'The changes could not be written',
        message,
        ASK_AGAIN,
      ];
    case 'partly_applied':
      return ['danger', 'Only some changes were written', message, CHECK_FIRST];
  }
}

/**
 * @param {Tone} tone
 * @param {string} heading
 * @param {string[]} paragraphs Empty ones are skipped.
 */
function drawNotice(tone, heading, ...paragraphs) {
  return element(
    'header',
    { class: `notice ${tone}`, tabindex: '-1' },
    icon(tone),
    element('h1', {}, heading),
    ...paragraphs.filter(Boolean).map((text) => element('p', {}, text)),
  );
}

/**
 * @param {CardRecord} record Of a card that is no longer open.
 * @param {string[]} leftOut
 */
function drawEnding({ state, outcome }, leftOut) {
  if (state === 'expired' || !outcome) {
    return [
      drawNotice('neutral', 'This card has expired', `It can no longer be applied. ${ASK_AGAIN}`),
    ];
  }
  if (state === 'stale') {
    const advice =
      'Nothing was written. Ask for the changes again, to review them against the tree as it is now.';
    return [drawNotice('warning', 'The tree has changed since this card was drawn', advice)];
  }
  const lists = listChanges(outcome, leftOut).map(([title, lines]) =>
    element(
      'section',
      { class: 'report' },
      element('h2', {}, title),
      element('ul', {}, ...lines.map((line) => element('li', {}, ...drawTitle(line)))),
    ),
  );
  return [
    drawNotice(...explain(outcome)),
    ...lists,
    ...outcome.warnings.map(drawWarning),
    outcome.summary ? disclosure('In full', element('pre', {}, outcome.summary)) : null,
    outcome.change_id ? drawUndoHint(outcome.change_id) : null,
  ];
}

/** @param {string} changeId */
function drawUndoHint(changeId) {
  const id = element('code', {}, changeId);
  return element('p', { class: 'quiet' }, 'To take this back, ask to undo change set ', id);
}

/**
 * The headed lists of an outcome, without the empty ones.
 * @param {Outcome} outcome
 * @param {string[]} leftOut
 */
function listChanges({ status, applied, failed, rolled_back, not_applied, change_id }, leftOut) {
  /** @type {[title: string, lines: string[]][]} */
  const lists = [
    [change_id ? 'Written' : 'Already in the tree', applied.map(describeWithId)],
    ['Failed', failed ? [`${failed.change.description}: ${failed.error}`] : []],
    ['Taken back', rolled_back.map((change) => change.description)],
    ['Not written', status === 'declined' ? [] : not_applied.map((change) => change.description)],
    ['Left out', applied.length ? leftOut : []],
  ];
  return lists.filter(([, lines]) => lines.length);
}

/** @param {ReportedChange} change */
function describeWithId({ description, gramps_id: id }) {
  return id && !description.includes(`(${id})`) ? `${description} (${id})` : description;
}

/**
 * The message for the conversation. It is sent in the user's name, so tree text goes in quotes.
 * @param {string} tree
 * @param {string} message
 * @param {Outcome | undefined} outcome An expired card has none.
 * @param {string[]} leftOut
 */
function reportOutcome(tree, message, outcome, leftOut) {
  const opening = `Review card for the tree ${tree}: ${message}`;
  if (!outcome) return opening;
  /** @param {string} line */
  const item = (line) => `- ${JSON.stringify(line)}`;
  return [
    opening,
    ...listChanges(outcome, leftOut).flatMap(([title, lines]) => [`${title}:`, ...lines.map(item)]),
    ...(outcome.warnings.length ? ['Warnings:', ...outcome.warnings.map(item)] : []),
    ...(outcome.change_id ? [`change_id: ${outcome.change_id}`] : []),
  ].join('\n');
}
