// Small drawings of the families that the changes touch, parents above children.

const FAMILIES_SHOWN = 2;
// More children than this share one frame, because branches cannot follow a row that wraps.
const MAX_BRANCHES = 3;

/** @param {Draft} draft */
function drawFamilies(draft) {
  const figures = draft.card.families.map((family) => drawFamily(draft, family));
  if (!figures.length) return null;
  const folded = figures.splice(FAMILIES_SHOWN);
  const more = folded.length === 1 ? '1 more family' : `${folded.length} more families`;
  return element(
    'div',
    {},
    element('div', { class: 'families' }, ...figures),
    folded.length ? disclosure(more, element('div', { class: 'families' }, ...folded)) : null,
  );
}

/**
 * @param {Draft} draft
 * @param {Family} family
 */
function drawFamily(draft, { title, parents, children }) {
  const caption = element('figcaption', {});
  draft.watch(() => setText(caption, draft.text(title)));
  /** @type {(members: Member[], label: string, layout: string) => HTMLElement | null} */
  const generation = (members, label, layout) => {
    const items = members.map((member) => element('li', {}, drawMember(draft, member)));
    return items.length ? element('ul', { class: layout, 'aria-label': label }, ...items) : null;
  };
  return element(
    'figure',
    { class: 'family' },
    caption,
    generation(parents, 'Parents', 'parents'),
    generation(children, 'Children', children.length > MAX_BRANCHES ? 'framed' : 'branches'),
  );
}

/**
 * @param {Draft} draft
 * @param {Member} member
 */
function drawMember(draft, member) {
  const name = element('span', { class: 'name' });
  const mark = element('span', { class: 'mark' });
  const node = element('span', {}, name, ' ', mark);
  draft.watch(() => {
    const [look, words] = currentMark(member, draft.allTicked(member.changes));
    node.className = `member ${look}`;
    name.replaceChildren(...withQuietId(draft.text(member.name)));
    setText(mark, words);
  });
  return node;
}

/**
 * @param {Member} member
 * @param {boolean} ticked
 * @returns {[look: string, words: string]}
 */
function currentMark({ mark }, ticked) {
  if (mark === 'new') return ticked ? ['create', '+ added'] : ['omitted', 'left out'];
  return mark === 'removed' && ticked ? ['delete', '− removed'] : ['kept', ''];
}
