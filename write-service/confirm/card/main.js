// The life of a card. The build joins its scripts into one module, with this one last.

const NO_REPLY = 'No answer came back. It is safe to try again: nothing is ever written twice.';
const NOT_TOLD = 'The conversation could not be told of this. Please mention it yourself.';
const ANSWERED_BEFORE = 'This was answered already, so nothing more can be done with it.';
const POLL_MS = 1500;
const EXPIRY_POLL_MS = 30_000;

const host = isPage ? new PageHost() : new Host('gramps-mcp review card');

/** @param {ToolResult} result Of `apply_changes`. */
async function showResult(result) {
  const text = textOf(result);
  if (result.isError) return show(drawNotice('danger', 'There is nothing to review', text));
  const data = dataOf(result);
  if (data?.status) return showEnding({ state: 'closed', outcome: data });

  const cardId = data?.card_id ?? /^card_id: ([\w.-]+)$/m.exec(text)?.[1];
  const attached = result._meta?.['gramps-mcp/card'];
  const server = new CardServer(host, cardId, attached?.token);
  // The host replays the same result when a chat is reopened; only the server knows what followed.
  const record = await server.fetch();
  if (!record) return showUnreachable(result);
  const card = record.card ?? attached?.card;
  if (record.state === 'open' && card) return showReview(server, { ...record, card });
  await finish(server, { ...record, card }, isBeingWritten(record));
  if (isPage && record.state === 'closed') warnBelowHeading(ANSWERED_BEFORE);
}

/** @param {string} text */
function warnBelowHeading(text) {
  document.querySelector('header')?.after(drawWarning(text));
}

/** @param {ToolResult} result */
function showUnreachable(result) {
  const retry = element('button', { type: 'button' }, 'Try again');
  retry.addEventListener('click', () => {
    showLoading();
    showResult(result);
  });
  const advice =
    'The server cannot be reached, so it is not known whether these changes were applied. ' +
    'If this keeps happening, ask whoever runs the server to check it.';
  show(drawNotice('warning', 'The changes could not be loaded', advice), retry);
}

function showLoading() {
  show(element('p', { class: 'quiet busy', role: 'status' }, 'Preparing the changes…'));
}

/** @param {CardRecord | null} record */
const isBeingWritten = (record) => record?.outcome?.progress !== undefined;

/** @param {CardRecord} record */
const describeProgress = (record) => `Writing to the tree… ${record.outcome?.progress}%`;

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * @param {CardServer} server
 * @param {CardRecord & {card: Card}} opened
 */
async function showReview(server, opened) {
  const draft = new Draft(opened, server);
  // A card of an earlier version, or one that met a problem, is planned anew.
  if (!opened.card.plan) await draft.send({ edits: {} });
  /** @type {'reviewing' | 'unanswered' | 'answering' | 'ended'} */
  let phase = 'reviewing';
  let expiryTimer = 0;

  /** @param {CardRecord} record */
  async function end(record) {
    if (phase === 'ended') return;
    const answeredHere = phase !== 'reviewing';
    phase = 'ended';
    draft.forgetWatchers();
    await finish(server, { ...draft.record, ...record }, answeredHere);
  }

  // This computer's clock may be wrong, so the server has the last word.
  async function checkExpiry() {
    const record = await server.fetch();
    if (record && record.state !== 'open' && phase !== 'answering') end(record);
    if (phase !== 'ended') expiryTimer = setTimeout(checkExpiry, EXPIRY_POLL_MS);
  }

  /** @param {(words: string) => void} onProgress */
  async function followWriting(onProgress) {
    for (await pause(POLL_MS); phase === 'answering'; await pause(POLL_MS)) {
      const record = await server.fetch();
      if (record && isBeingWritten(record) && phase === 'answering')
        onProgress(describeProgress(record));
    }
  }

  /** @type {(cancel: boolean, onProgress: (words: string) => void) => Promise<void>} */
  async function submit(cancel, onProgress) {
    const { selection, edits, card } = draft.record;
    const everything = Object.fromEntries(
      Array.from({ length: draft.total }, (_, at) => [at, true]),
    );
    phase = 'answering';
    await draft.flush();
    followWriting(onProgress);
    const reply = await server
      .confirm(
        cancel
          ? { cancel }
          : { selection: selection ?? everything, edits: edits ?? {}, plan: card.plan },
      )
      .catch((error) =>
        error instanceof Refusal ? error : new Error(`${NO_REPLY} (${error.message})`),
      );
    /** @type {Confirmation | null} */
    const outcome = reply instanceof Error ? null : dataOf(reply);
    // The server's record comes first: the card may have been settled by an earlier answer, from
    // another window or with its reply lost, and some hosts pass on only the reply's text.
    const record = (await server.fetch()) ?? (outcome && { state: outcome.card_state, outcome });
    phase = 'unanswered';
    if (record && record.state !== 'open') {
      await end(record);
      if (!(reply instanceof Error) && reply._meta?.['gramps-mcp/answered-before'])
        warnBelowHeading(ANSWERED_BEFORE);
      return;
    }
    if (reply instanceof Error) throw reply;
    await draft.send({ edits: {} });
    throw new Error(textOf(reply));
  }

  function draw() {
    const { page, groups } = draft.card;
    const focused = document.activeElement?.id;
    draft.forgetWatchers();
    show(...drawReview(draft, submit));
    document.getElementById(focused ?? '')?.focus();
    draft.watch(
      () => draft.card.page !== page || !draft.card.groups !== !groups,
      (hasOtherRows) => hasOtherRows && draw(),
    );
    draft.watch(
      () => draft.card.expires_at_ms,
      (time) => {
        clearTimeout(expiryTimer);
        expiryTimer = setTimeout(checkExpiry, Math.max(0, time - Date.now()));
      },
    );
    draft.watch(
      () => draft.record.state,
      (state) => state !== 'open' && phase !== 'answering' && end(draft.record),
    );
  }
  draw();
}

/**
 * Shows how a card ended, once its set is no longer being written.
 * @param {CardServer} server
 * @param {CardRecord} latest
 * @param {boolean} tell Whether the conversation has yet to hear of it.
 */
async function finish(server, latest, tell) {
  let record = latest;
  while (isBeingWritten(record)) {
    show(drawNotice('neutral', describeProgress(record), 'It goes on even if you close this.'));
    await pause(POLL_MS);
    record = (await server.fetch()) ?? record;
  }
  const draft = showEnding(record);
  if (!draft) return;
  if (tell) {
    document.querySelector('header')?.focus();
    if (!draft.card.users_own) tellConversation(draft);
  } else if (!isPage && record.state === 'expired' && listEnding(record, draft.leftOut).length) {
    const send = element('button', { type: 'button' }, 'Send this to the assistant');
    send.addEventListener('click', () => {
      send.remove();
      tellConversation(draft);
    });
    document.querySelector('main > details:last-child')?.before(send);
  }
}

/** @param {Draft} draft */
function tellConversation(draft) {
  host.tell(reportEnding(draft)).catch(() => warnBelowHeading(NOT_TOLD));
}

/** @param {CardRecord} record */
function showEnding(record) {
  const draft = record.card && new Draft({ ...record, card: record.card });
  const proposal = draft && drawProposal(draft);
  for (const control of proposal?.querySelectorAll('input, textarea, select, .field button') ?? [])
    control.setAttribute('disabled', '');
  const title = record.card?.pages ? 'The first page of what was proposed' : 'What was proposed';
  show(...drawEnding(record, draft?.leftOut ?? []), proposal ? disclosure(title, proposal) : null);
  return draft;
}

showLoading();
host
  .connect()
  .then(() => host.firstResult)
  .then(showResult)
  .catch((error) => show(drawNotice('danger', 'This card could not be shown', error.message)));
