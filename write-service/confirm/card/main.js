// The life of a card. The build joins its scripts into one module, with this one last.

const NO_REPLY = 'No answer came back. It is safe to try again: nothing is ever written twice.';
const NOT_TOLD = 'The conversation could not be told of this. Please mention it yourself.';

const host = new Host('gramps-mcp review card');
const cardKey = document.querySelector('meta[name="card-key"]')?.getAttribute('content');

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
  return host.callTool('get_card', { card_id: cardId, key: cardKey }).then(dataOf, () => null);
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
  // Once an answer is sent, only the server's reply can say that it came too late.
  let answered = false;

  // This computer's clock may be wrong, so the server has the last word where it can be asked.
  async function expire() {
    const record = (await fetchCard(cardId)) ?? { state: 'expired' };
    if (!answered && record.state !== 'open') showEnding({ card, ...record });
  }

  /** @param {object} answer */
  async function submit(answer) {
    answered = true;
    const reply = await host.callTool('confirm_changes', { token, ...answer }).catch((error) => {
      throw new Error(`${NO_REPLY} (${error.message})`);
    });
    /** @type {Confirmation | null} */
    const outcome = dataOf(reply);
    // The server's record comes first: the card may have been settled by an earlier answer, from
    // another window or with its reply lost, and some hosts pass on only the reply's text.
    const record =
      (await fetchCard(cardId)) ??
      (outcome && { state: outcome.card_state, outcome, ...draft.toArguments() });
    if (!record || record.state === 'open') throw new Error(textOf(reply));
    showEnding({ card, ...record });
    document.querySelector('header')?.focus();
    const { leftOut } = new Draft(card, record.selection, record.edits);
    tellConversation(reportOutcome(card.tree, textOf(reply), record.outcome, leftOut));
  }

  show(...drawReview(draft, submit));
  setTimeout(expire, Math.max(0, card.expires_at_ms - Date.now()));
}

/** @param {string} report */
function tellConversation(report) {
  host.tell(report).catch(() => document.querySelector('header')?.after(drawWarning(NOT_TOLD)));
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
