// An open card: the proposal, and the buttons that settle it.

/** @param {Draft} draft */
function drawProposal(draft) {
  const { changes, fields = [], left_alone = [] } = draft.card;
  const rows = fields.map((field, at) =>
    drawField(
      draft,
      () => draft.card.fields?.[at] ?? field,
      () => null,
    ),
  );
  const reasons = element(
    'ul',
    { class: 'reasons' },
    ...left_alone.map((text) => element('li', {}, text)),
  );
  return element(
    'fieldset',
    { 'aria-label': 'Proposed changes' },
    drawFamilies(draft),
    rows.length ? element('div', { class: 'rows' }, ...rows) : null,
    isLarge(draft) ? drawGroups(draft) : drawChanges(draft, changes),
    left_alone.length ? disclosure(`${left_alone.length} left alone`, reasons) : null,
  );
}

/** @param {Draft} draft */
function drawHeader(draft) {
  const validity = element('p', { class: 'quiet' });
  draft.watch(
    () => new Date(draft.card.expires_at_ms).toLocaleTimeString([], { timeStyle: 'short' }),
    (time) =>
      setText(
        validity,
        `Nothing is written to “${draft.card.tree}” until you apply. ` +
          `The card is open until ${time}, 30 minutes after you last worked on it.`,
      ),
  );
  return element('header', {}, element('h1', {}, `Review ${countChanges(draft.total)}`), validity);
}

/** @param {Draft} draft */
function drawComment(draft) {
  const label = 'Tell the assistant what is wrong';
  const text = element('textarea', {
    rows: '2',
    maxlength: '2000',
    dir: 'auto',
    'aria-label': label,
    placeholder: 'It is sent when you cancel or apply, along with your corrections.',
  });
  text.value = draft.record.comment ?? '';
  text.addEventListener('input', () => draft.type({ comment: text.value }));
  const node = disclosure(label, text);
  node.className = 'comment';
  node.open = text.value !== '';
  return node;
}

/** @param {Draft} draft */
function drawProblem(draft) {
  const node = element('div', { role: 'alert' });
  draft.watch(
    () =>
      draft.failure
        ? `Your last change has not reached the server: ${draft.failure}`
        : draft.card.problem,
    (problem) => {
      const again = linkButton('Check again', () => draft.send({ edits: {} }));
      node.replaceChildren(...(problem ? [drawWarning(problem), again] : []));
    },
  );
  return node;
}

/**
 * @param {Draft} draft
 * @param {(cancel: boolean, onProgress: (words: string) => void) => Promise<void>} submit Rejects,
 *     with words for the user, if the card stays open.
 */
function drawReview(draft, submit) {
  const proposal = drawProposal(draft);
  const status = element('p', { class: 'quiet', role: 'status' });
  const alert = element('div', { role: 'alert' });
  const cancel = element('button', { type: 'button' }, 'Cancel');
  const apply = element('button', { type: 'button', class: 'primary' });
  let progress = '';

  // aria-disabled, unlike disabled, lets a pressed button keep the keyboard's focus.
  function refresh() {
    const { plan, count, problem } = draft.card;
    const ready = draft.isSettled && !!plan;
    proposal.disabled = progress !== '';
    proposal.classList.toggle('outdated', !!problem || !!draft.failure);
    cancel.ariaDisabled = String(progress !== '');
    apply.ariaDisabled = String(progress !== '' || !ready);
    setText(apply, plan && count ? `Apply ${countChanges(count)}` : 'Apply');
    setText(status, progress || describeDraft(draft));
    status.classList.toggle('busy', progress !== '' || (!draft.isSettled && !draft.failure));
  }
  /** @param {string} words */
  function showProgress(words) {
    progress = words;
    refresh();
  }

  /** @type {(button: HTMLElement, words: string) => void} */
  const submitOnClick = (button, words) =>
    button.addEventListener('click', async () => {
      if (button.ariaDisabled === 'true') return;
      alert.replaceChildren();
      showProgress(words);
      await submit(button === cancel, showProgress).catch((error) =>
        alert.append(drawWarning(error.message)),
      );
      showProgress('');
    });
  submitOnClick(apply, 'Writing to the tree…');
  submitOnClick(cancel, 'Cancelling…');
  draft.watch(
    () => [
      draft.isSettled,
      draft.failure,
      draft.card.plan,
      draft.card.problem,
      describeDraft(draft),
    ],
    refresh,
  );

  const buttons = element('div', { class: 'buttons' }, cancel, apply);
  return [
    drawHeader(draft),
    isLarge(draft) && draft.total > 1 ? drawToolbar(draft, apply) : null,
    element('div', { class: 'with-scans' }, drawScans(draft), proposal),
    drawPager(draft),
    draft.card.users_own ? null : drawComment(draft),
    element('footer', {}, drawProblem(draft), alert, status, buttons),
  ];
}

/** @param {Draft} draft */
function describeDraft(draft) {
  const { count, problem, warnings } = draft.card;
  if (draft.failure || (draft.isSettled && problem)) return 'This cannot be applied as it is.';
  if (!draft.isSettled) return 'Working out what will be written…';
  if (!count) return 'Tick at least one change.';
  return `${count} of ${draft.total} will be written${warnings ? `, with ${counted(warnings, 'warning')}` : ''}`;
}
