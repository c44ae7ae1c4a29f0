// The rows under a change: what it sets, with the fields that can be fixed in their places.

/**
 * @param {Draft} draft
 * @param {Change} change
 */
function drawDetails(draft, change) {
  const unplaced = new Set(change.fields);
  const rows = change.details.map((line) => {
    const field = [...unplaced].find((candidate) => endsWithField(line, candidate));
    if (!field) return drawTextRow(draft, change, line);
    unplaced.delete(field);
    const { old } = splitDetail(draft.text({ ...line, spans: line.spans.slice(0, -1) }));
    return drawFieldRow(draft, change, field, old);
  });
  const fields = [...unplaced].map((field) => drawFieldRow(draft, change, field, null));
  return element('div', { class: 'rows' }, ...fields, ...rows);
}

/**
 * Whether the line is just "label: field" or "label: old → field".
 * @param {Line} line
 * @param {Field} field
 */
function endsWithField({ spans }, field) {
  const lead = spans.slice(0, -1);
  const last = spans.at(-1);
  return (
    typeof last === 'object' &&
    last.edit === field.key &&
    lead.every((span) => typeof span === 'string') &&
    /^[^:]{1,30}: (.* → )?$/s.test(lead.join(''))
  );
}

/**
 * Takes "label: old → value" apart. With arrows in the values themselves, old and new cannot be
 * told apart and stay together.
 * @param {string} text
 */
function splitDetail(text) {
  const [, label = '', rest = text] = /^([^:]{1,30}): (.*)$/s.exec(text) ?? [];
  const [old = '', value, ...more] = rest.split(' → ');
  return value === undefined || more.length
    ? { label, old: null, value: rest }
    : { label, old, value };
}

/** @param {string} text A detail of an edit. */
function drawDifference(text) {
  const { old, value } = splitDetail(text);
  if (old !== null) return [drawOld(old), element('ins', {}, value)];
  const [verb] = /^(add|remove|delete) /.exec(value) ?? [];
  if (!verb) return [value];
  const look = verb === 'add ' ? 'create' : 'delete';
  return [element('span', { class: `verb ${look}` }, verb), value.slice(verb.length)];
}

/** @param {string} old */
function drawOld(old) {
  const arrow = element('span', { class: 'arrow', 'aria-hidden': 'true' }, ' → ');
  return element(
    'span',
    {},
    forScreenReaders('from '),
    element('del', {}, old),
    arrow,
    forScreenReaders(' to '),
  );
}

/**
 * @param {Draft} draft
 * @param {Change} change
 * @param {Line} line
 */
function drawTextRow(draft, change, line) {
  const row = element('div', { class: 'row' });
  draft.watch(() => {
    const text = draft.text(line);
    const { label } = splitDetail(text);
    // A new or deleted record has nothing to compare, so an arrow there is the tree's own text.
    const compares = change.op !== 'create' && change.op !== 'delete';
    const value = compares
      ? drawDifference(text)
      : [label ? text.slice(`${label}: `.length) : text];
    row.replaceChildren(
      element('span', { class: 'label' }, label),
      element('span', { class: 'value' }, ...markIfLeftOut(draft, change, line, value)),
    );
  });
  return row;
}

/**
 * Strikes out a line of a ticked change that refers to an unticked record.
 * @param {Draft} draft
 * @param {Change} change
 * @param {Line} line
 * @param {(Node | string)[]} content
 */
function markIfLeftOut(draft, change, line, content) {
  if (!draft.isTicked(change.index) || draft.allTicked(line.mentions)) return content;
  return [element('s', {}, ...content), ' ', element('span', { class: 'tag' }, 'left out')];
}

/**
 * @param {Draft} draft
 * @param {Change} change
 * @param {Field} field
 * @param {string | null} old
 */
function drawFieldRow(draft, change, field, old) {
  const { key } = field;
  // A textarea even for one line, because an input would hide the end of a long value.
  const control = element('textarea', {
    id: key,
    rows: '1',
    dir: 'auto',
    autocomplete: 'off',
    spellcheck: 'false',
    'aria-describedby': `${key}-problem title-${change.index}`,
  });
  // A textarea rewrites line breaks, so "untouched" is judged by what it made of the value.
  control.value = field.value;
  const untouched = control.value;
  control.value = draft.value(key);
  const record = () => draft.edit(key, control.value === untouched ? null : control.value);
  control.addEventListener('input', () => {
    if (!field.multiline) control.value = control.value.replaceAll('\n', ' ');
    record();
  });
  control.addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && !field.multiline && !event.isComposing) event.preventDefault();
  });

  const message = element('span', { id: `${key}-problem`, 'aria-live': 'polite' });
  const restore = element('button', { type: 'button', class: 'link' }, 'Restore');
  restore.addEventListener('click', () => {
    control.value = untouched;
    control.focus();
    record();
  });
  draft.watch(() => {
    control.disabled = !draft.isTicked(change.index);
    const problem = control.disabled ? '' : draft.problem(key);
    control.ariaInvalid = String(problem !== '');
    setText(message, problem);
    restore.hidden = problem === '';
  });

  return element(
    'div',
    { class: field.multiline ? 'row field multiline' : 'row field' },
    element('label', { class: 'label', for: key }, field.label),
    element(
      'span',
      { class: 'value' },
      old === null ? null : drawOld(old),
      control,
      element('span', { class: 'problem' }, message, restore),
    ),
  );
}
