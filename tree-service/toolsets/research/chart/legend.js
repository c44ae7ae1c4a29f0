// Explains the marks, but only those that are in the drawing.

/** @param {Sheet} sheet */
function legendOf({ node }) {
  const end = node.querySelector('.end')?.getAttribute('title') ?? '';
  /** @type {[selector: string, mark: string, words: string, sign?: keyof typeof ICONS][]} */
  const marks = [
    ['.toggle[aria-expanded="false"]', 'more', 'More to show', 'plus'],
    ['.goes-on', 'bar', 'The line goes on'],
    ['.end', 'stop', end],
    ['.gap', 'blank', 'Not known'],
    ['.jump', 'again', 'Met before: go there', 'jump'],
    ['.repeated', 'dashed', 'Appears more than once'],
    ['.not-by-birth', 'dots', 'Not by birth'],
    ['.couple', 'double', 'Partners'],
    ['.common', 'ancestor', 'Common ancestor'],
  ];
  return marks
    .filter(([selector]) => node.querySelector(selector))
    .map(([, mark, words, sign]) =>
      element('li', {}, element('span', { class: mark }, sign ? icon(sign) : null), words),
    );
}
