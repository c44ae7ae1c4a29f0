// Building blocks beyond those of common/apps. Here too, strings only ever become text nodes.

const ICONS = {
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  back: 'M13 8H3M7 4 3 8l4 4',
  jump: 'M4.5 11.5l7-7M6 4.5h5.5V10',
  enlarge: 'M9.5 2.5h4v4M13.5 2.5 9 7M6.5 13.5h-4v-4M2.5 13.5 7 9',
  close: 'M4 4l8 8M12 4l-8 8',
};

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {keyof typeof ICONS} name */
function icon(name) {
  const path = svgElement('path', { d: ICONS[name] });
  return svgElement('svg', { class: 'icon', viewBox: '0 0 16 16', 'aria-hidden': 'true' }, path);
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} onClick
 * @param {(Node | string)[]} children
 */
function button(attributes, onClick, ...children) {
  const node = element('button', { type: 'button', ...attributes }, ...children);
  node.addEventListener('click', onClick);
  return node;
}

/** @type {(name: keyof typeof ICONS, label: string, onClick: () => void) => HTMLElement} */
const iconButton = (name, label, onClick) =>
  button({ 'aria-label': label, title: label }, onClick, icon(name));

/**
 * Elements are made anew with each drawing, so they are remembered by their `data-key`.
 * @param {string | undefined} key
 * @returns {HTMLElement | SVGElement | null}
 */
const withKey = (key) => (key ? document.querySelector(`[data-key="${CSS.escape(key)}"]`) : null);

/** @param {EventTarget | null} target */
const keyOf = (target) =>
  (target instanceof Element && target.closest('[data-key]')?.getAttribute('data-key')) ||
  undefined;

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
