// Fits a name and a life into a sector, since SVG does not wrap text.

const LINE_HEIGHT = 1.15;
const LIFE_SIZE = 0.88;
const TYPE_REDUCTIONS = [1, 0.92, 0.84, 0.76];
const RULER = /** @type {CanvasRenderingContext2D} */ (element('canvas', {}).getContext('2d'));

/**
 * Smaller type is tried first. Then the life is left out, and last the end of the name.
 * @param {Person} person
 * @param {Size} room
 * @param {number} type The size to start from.
 * @param {string} font
 * @returns {{text: string, attributes: Record<string, string | number>, offset: number}[]} Lines,
 *   each with its distance from the middle.
 */
function fitLabel({ name, life }, room, type, font) {
  /** @param {string} text */
  const fits = (text) => RULER.measureText(text).width <= room.width;
  const tries = [life, ''].flatMap((years) => TYPE_REDUCTIONS.map((by) => ({ years, by })));
  /** @type {{text: string, name: string, size: number}[]} */
  let lines = [];
  for (const { years, by } of tries) {
    const size = type * by;
    RULER.font = `${size * LIFE_SIZE}px ${font}`;
    if (years && !fits(years)) continue;
    RULER.font = `600 ${size}px ${font}`;
    const most = Math.max(1, Math.floor(room.height / (size * LINE_HEIGHT))) - (years ? 1 : 0);
    const whole = wrapWords(name, fits);
    const kept = whole.slice(0, most);
    if (whole.length > most) kept.push([kept.pop(), ...whole.slice(most)].join(' '));
    lines = kept.map((text) => ({ text: shortenToFit(text, fits), name: 'name', size }));
    if (years) lines.push({ text: years, name: 'life', size: size * LIFE_SIZE });
    if (whole.length <= most && whole.every(fits)) break;
  }
  const step = (lines[0]?.size ?? 0) * LINE_HEIGHT;
  return lines.map(({ text, name, size }, at) => ({
    text,
    attributes: { class: name, 'font-size': size },
    offset: (at - (lines.length - 1) / 2) * step,
  }));
}

/** @type {(text: string, fits: (line: string) => boolean) => string[]} */
function wrapWords(text, fits) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(/(?<=[\s-])/)) {
    const joins = lines.length > 0 && fits((lines.at(-1) + word).trimEnd());
    lines.push(joins ? lines.pop() + word : word);
  }
  return lines.map((line) => line.trim());
}

/** @type {(text: string, fits: (line: string) => boolean) => string} */
function shortenToFit(text, fits) {
  if (fits(text)) return text;
  let kept = '';
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (!fits(`${kept}${segment}…`)) break;
    kept += segment;
  }
  return `${kept.trimEnd()}…`;
}
