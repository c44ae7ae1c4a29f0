// How a card ended, told to the user and to the conversation.

const ASK_AGAIN = 'If you still want these changes, ask for them again.';

/** @type {Record<Outcome['status'], [Tone, heading: string, advice: string]>} */
const ENDINGS = {
  applied: ['success', 'Changes applied', ''],
  declined: ['neutral', 'Cancelled', ASK_AGAIN],
  not_applied: ['neutral', 'Nothing was written', ''],
  invalid: ['warning', 'These changes cannot be applied', 'Ask for a corrected set.'],
  rolled_back: ['danger', 'The changes could not be written', ASK_AGAIN],
  partly_applied: [
    'danger',
    'Only some changes were written',
    'Check these records in Gramps Web before you ask for the rest.',
  ],
};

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
  const [tone, heading, advice] = ENDINGS[outcome.status];
  const lists = listChanges(outcome, leftOut).map(([title, lines]) =>
    element(
      'section',
      { class: 'report' },
      element('h2', {}, title),
      element('ul', {}, ...lines.map((line) => element('li', {}, ...drawTitle(line)))),
    ),
  );
  return [
    drawNotice(tone, heading, outcome.message, advice),
    ...lists,
    ...outcome.warnings.map(drawWarning),
    outcome.summary ? element('pre', {}, outcome.summary) : null,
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
function listChanges({ status, applied, failed, rolled_back, not_applied }, leftOut) {
  /** @type {[title: string, lines: string[]][]} */
  const lists = [
    ['Written', applied.map(describeWithId)],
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
