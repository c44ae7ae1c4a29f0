// The keys that work while a person has the focus. As in a tree of folders, right leads away from
// the first person and left back.

/** @type {(page: ChartPage, event: KeyboardEvent) => void} */
function onChartKey(page, event) {
  const { sheet, viewport } = page;
  const subject = sheet.subjects.get(keyOf(event.target) ?? '');
  if (!subject || event.ctrlKey || event.metaKey || event.altKey) return;
  const keys = [...sheet.node.querySelectorAll('.person')].map(keyOf);
  const at = keys.indexOf(subject.key);

  const goOn = () => {
    const next = keys.find((key) => sheet.subjects.get(key ?? '')?.from === subject.key);
    if (next) return page.focus(next);
    const folded = withKey(subject.key)?.parentElement?.querySelector(
      ':scope > :is(.toggle[aria-expanded="false"], .jump)',
    );
    if (folded instanceof HTMLElement) folded.click();
  };
  /** @param {number} factor */
  const zoom = (factor) => {
    viewport.zoom(factor);
    page.focus(subject.key);
  };
  /** @type {Record<string, () => void>} */
  const actions = {
    ArrowUp: () => page.focus(keys[at - 1]),
    ArrowDown: () => page.focus(keys[at + 1]),
    ArrowLeft: () => page.focus(subject.from),
    ArrowRight: goOn,
    Home: () => page.focus(page.startKey),
    Enter: () => page.choose(subject.key),
    ' ': () => page.choose(subject.key),
    '+': () => zoom(ZOOM_STEP),
    '=': () => zoom(ZOOM_STEP),
    '-': () => zoom(1 / ZOOM_STEP),
    0: () => viewport.fit(),
  };
  const action = actions[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}
