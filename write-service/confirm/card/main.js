// The life of a card. The build joins this folder's scripts into one module, with this one last.

const host = new Host();
const cardKey = document.querySelector('meta[name="card-key"]')?.getAttribute('content');

/** @param {(Node | null)[]} nodes */
function show(...nodes) {
  document.querySelector('main')?.replaceChildren(...nodes.filter((node) => node !== null));
}

/** @param {ToolResult} result Of `apply_changes`. */
async function showResult(result) {
  const text = textOf(result);
  if (result.isError) return show(drawNotice('danger', 'There is nothing to review', text));
  const data = dataOf(result);
  if (data?.status) return showEnding({ state: 'closed', outcome: data });

  const cardId = data?.card_id ?? /^card_id: ([\w.-]+)$/m.exec(text)?.[1];
  const attached = result._meta?.['gramps-mcp/card'];
  // The host replays the same result when a chat is reopened; only the server knows what followed.
  const record = (await fetchCard(cardId)) ?? (attached && { state: 'open', ...attached });
  if (!record) return showUnreachable(result);
  const { state, card = attached?.card, token } = record;
  if (state === 'open' && card && token) showReview(cardId, card, token);
  else showEnding({ ...record, card });
}

/**
 * @param {string} cardId
 * @returns {Promise<CardRecord | null>} Null if the server cannot be asked.
 */
async function fetchCard(cardId) {
  if (!cardKey) return null;
  return host.callTool('get_card', { card_id: cardId, key: cardKey }).catch(() => null);
}

/** @param {ToolResult} result */
function showUnreachable(result) {
  const retry = element('button', { type: 'button' }, 'Try again');
  retry.addEventListener('click', () => {
    showLoading();
    showResult(result);
  });
  const advice =
    'If this keeps happening, ask whoever runs the server to check it, ' +
    'or use an app that can ask for a confirmation.';
  show(drawNotice('warning', 'The changes could not be loaded', advice), cardKey ? retry : null);
}

function showLoading() {
  show(element('p', { class: 'quiet busy', role: 'status' }, 'Preparing the changes…'));
}

/**
 * @param {string} cardId
 * @param {Card} card
 * @param {string} token
 */
function showReview(cardId, card, token) {
  const draft = new Draft(card);
  /** @type {number | undefined} */
  let expiry;

  // This computer's clock may be wrong, so the server has the last word where it can be asked.
  async function expire() {
    const timer = expiry;
    const record = (await fetchCard(cardId)) ?? { state: 'expired' };
    if (timer === expiry && record.state !== 'open') showEnding({ card, ...record });
  }

  /** @param {object} answer */
  async function submit(answer) {
    // From here on the server's reply says whether the card has expired.
    clearTimeout(expiry);
    expiry = undefined;
    /** @type {Confirmation} */
    const outcome = await host.callTool('confirm_changes', { token, ...answer }).catch((error) => {
      throw new Error(
        `That did not go through. It is safe to try again: a card is never written twice. (${error.message})`,
      );
    });
    if (outcome.card_state === 'open') throw new Error(outcome.message);

    // The outcome may be that of an earlier answer, from another window or with its reply lost.
    const kept = outcome.applied.length ? await fetchCard(cardId) : null;
    const { selection, edits } = kept?.selection ? kept : draft.toArguments();
    showEnding({ state: outcome.card_state, card, outcome, selection, edits });
    document.querySelector('header')?.focus();
    const { leftOut } = new Draft(card, selection, edits);
    host.tell(reportOutcome(card.tree, outcome, leftOut)).catch(() => {
      const warning = drawWarning(
        'The conversation could not be told. Please mention the outcome yourself.',
      );
      document.querySelector('header')?.after(warning);
    });
  }

  show(...drawReview(draft, submit));
  expiry = setTimeout(expire, Math.max(0, card.expires_at_ms - Date.now()));
}

/** @param {CardRecord} record */
function showEnding(record) {
  if (!record.card) return show(...drawEnding(record, []));
  const draft = new Draft(record.card, record.selection, record.edits);
  const proposal = drawProposal(draft);
  proposal.disabled = true;
  show(...drawEnding(record, draft.leftOut), disclosure('What was proposed', proposal));
}

showLoading();
host
  .connect()
  .then(() => host.firstResult)
  .then(showResult)
  .catch((error) => show(drawNotice('danger', 'This card could not be shown', error.message)));
