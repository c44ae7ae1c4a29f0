// An open card: the proposal, and the buttons that settle it.

/** @param {Draft} draft */
function drawProposal(draft) {
  return element(
    'fieldset',
    { 'aria-label': 'Proposed changes' },
    drawFamilies(draft),
    drawChanges(draft),
  );
}

/**
 * @param {Draft} draft
 * @param {(answer: object) => Promise<void>} submit Rejects, with words for the user, if the card
 *     stays open.
 */
function drawReview(draft, submit) {
  const { changes, tree } = draft.card;
  const proposal = drawProposal(draft);
  const status = element('p', { class: 'quiet', role: 'status' });
  const alert = element('div', { role: 'alert' });
  const cancel = element('button', { type: 'button' }, 'Cancel');
  const apply = element('button', { type: 'button', class: 'primary' });
  let progress = '';

  // aria-disabled, unlike disabled, lets a pressed button keep the keyboard's focus.
  function refresh() {
    proposal.disabled = progress !== '';
    cancel.ariaDisabled = String(progress !== '');
    apply.ariaDisabled = String(progress !== '' || !draft.tickedCount || draft.hasProblems);
    setText(apply, draft.tickedCount ? `Apply ${countChanges(draft.tickedCount)}` : 'Apply');
    setText(status, progress || describeDraft(draft));
    status.classList.toggle('busy', progress !== '');
  }

  /** @type {(button: HTMLElement, words: string, answer: () => object) => void} */
  const submitOnClick = (button, words, answer) =>
    button.addEventListener('click', async () => {
      if (button.ariaDisabled === 'true') return;
      progress = words;
      alert.replaceChildren();
      refresh();
      await submit(answer()).catch((error) => alert.append(drawWarning(error.message)));
      progress = '';
      refresh();
    });
  submitOnClick(apply, 'Writing to the tree…', () => draft.toArguments());
  submitOnClick(cancel, 'Cancelling…', () => ({ cancel: true }));
  draft.watch(refresh);

  return [
    element(
      'header',
      {},
      element('h1', {}, `Review ${countChanges(changes.length)}`),
      element('p', { class: 'quiet' }, `Nothing is written to “${tree}” until you apply.`),
    ),
    proposal,
    element('footer', {}, alert, status, element('div', { class: 'buttons' }, cancel, apply)),
  ];
}

/** @param {Draft} draft */
function describeDraft(draft) {
  if (!draft.tickedCount) return 'Tick at least one change.';
  if (draft.hasProblems) return 'Correct the marked text first.';
  return `${draft.tickedCount} of ${draft.card.changes.length} ticked`;
}
