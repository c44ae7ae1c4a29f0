// The changes as a tree, each under the one it belongs to.

const SIDE_EFFECTS_SHOWN = 4;

/**
 * @param {Draft} draft
 * @param {number | null} parent
 * @returns {HTMLElement | null}
 */
function drawChanges(draft, parent = null) {
  const items = draft.card.changes
    .filter((change) => change.parent === parent)
    .map((change) =>
      element('li', {}, drawChange(draft, change), drawChanges(draft, change.index)),
    );
  return items.length ? element('ul', { class: 'changes' }, ...items) : null;
}

/**
 * @param {Draft} draft
 * @param {Change} change
 */
function drawChange(draft, change) {
  const checkbox = element('input', { type: 'checkbox' });
  checkbox.addEventListener('change', () => draft.setTicked(change, checkbox.checked));
  const title = element('span', { class: 'title', id: `title-${change.index}` });
  const warnings = change.warnings.map((line) => drawWarning(drawLine(draft, change, line)));
  const node = element(
    'div',
    { class: `change ${change.op}` },
    element('label', { class: 'heading' }, checkbox, icon(change.op), title),
    element(
      'div',
      { class: 'body' },
      drawDetails(draft, change),
      ...warnings,
      drawSideEffects(draft, change),
    ),
  );
  draft.watch(() => {
    checkbox.checked = draft.isTicked(change.index);
    node.classList.toggle('unticked', !checkbox.checked);
    title.replaceChildren(...drawTitle(draft.text(change.title)));
    if (!checkbox.checked) title.append(' ', element('span', { class: 'tag' }, 'left out'));
  });
  return node;
}

/**
 * Sets the action apart from its subject in "Add person: Ada Wren".
 * @param {string} text
 */
function drawTitle(text) {
  const [, action = text, subject = ''] = /^([^:]+: )(.*)$/s.exec(text) ?? [];
  return [
    element('span', { class: 'action' }, action),
    element('span', { class: 'subject' }, ...withQuietId(subject)),
  ];
}

/** @param {Node | string} content */
function drawWarning(content) {
  return element(
    'p',
    { class: 'caution warning' },
    icon('warning'),
    forScreenReaders('Warning: '),
    content,
  );
}

/**
 * @param {Draft} draft
 * @param {Change} change
 */
function drawSideEffects(draft, change) {
  const items = change.side_effects.map((line) => element('li', {}, drawLine(draft, change, line)));
  if (!items.length) return null;
  const folded = items.length > SIDE_EFFECTS_SHOWN + 1 ? items.splice(SIDE_EFFECTS_SHOWN) : [];
  return element(
    'div',
    { class: 'effects' },
    element('p', {}, 'This will also'),
    element('ul', {}, ...items),
    folded.length ? disclosure(`and ${folded.length} more`, element('ul', {}, ...folded)) : null,
  );
}

/**
 * @param {Draft} draft
 * @param {Change} change
 * @param {Line} line
 */
function drawLine(draft, change, line) {
  const node = element('span', {});
  draft.watch(() =>
    node.replaceChildren(...markIfLeftOut(draft, change, line, [draft.text(line)])),
  );
  return node;
}
