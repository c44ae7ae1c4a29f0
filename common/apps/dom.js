// Building blocks. Strings only ever become text nodes, so tree text cannot turn into markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string | null)[]} children
 */
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter((child) => child !== null));
  return node;
}

/** @param {string} text */
function forScreenReaders(text) {
  return element('span', { class: 'unseen' }, text);
}

/** @param {(Node | null)[]} nodes */
function show(...nodes) {
  document.querySelector('main')?.replaceChildren(...nodes.filter((node) => node !== null));
}
