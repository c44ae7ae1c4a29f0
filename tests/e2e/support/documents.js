// Makes PDFs and images, puts them into Gramps, and reads the pixels that come back.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { crc32, deflateSync } from 'node:zlib';
import { Gramps } from './gramps.js';

const COLOURS = {
  R: [255, 0, 0],
  G: [0, 255, 0],
  B: [0, 0, 255],
  W: [255, 255, 255],
  K: [0, 0, 0],
};

/** Red, green, blue and white quarters, in reading order. The white one is transparent black. */
export const flag = (width = 64, height = 32) => ({
  width,
  height,
  at(x, y) {
    if (y < height / 2) return x < width / 2 ? [255, 0, 0, 255] : [0, 255, 0, 255];
    return x < width / 2 ? [0, 0, 255, 255] : [0, 0, 0, 0];
  },
});

/** The same on a PDF page of 600 × 800 points. */
export const FLAG_PAGE =
  '1 0 0 rg 0 400 300 400 re f 0 1 0 rg 300 400 300 400 re f 0 0 1 rg 0 0 300 400 re f';

export const textPage = (...lines) =>
  `BT /F 12 Tf 16 TL 50 750 Td ${lines.map((line) => `(${line}) Tj T*`).join(' ')} ET`;

/** `pages` are content streams. A heading is `[title, page, ...subheadings]`. */
export function pdf(pages, { headings = [], pageExtras = '', trailerExtras = '' } = {}) {
  const objects = ['', '', ''];
  const add = (body) => objects.push(body);
  const font = '<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>';
  const kids = pages.map((content) => {
    const stream = add(`<</Length ${content.length}>>\nstream\n${content}\nendstream`);
    const shared = `/Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F ${font}>>>>`;
    return `${add(`<<${shared}/Contents ${stream} 0 R${pageExtras}>>`)} 0 R`;
  });
  const outline = (items, parent) => {
    const numbers = items.map(() => add(''));
    for (const [index, [title, page, ...below]] of items.entries()) {
      const next = numbers[index + 1] ? `/Next ${numbers[index + 1]} 0 R` : '';
      const own = `/Title(${title})/Parent ${parent} 0 R/Dest[${kids[page - 1]}/Fit]`;
      objects[numbers[index] - 1] = `<<${own}${next}${outline(below, numbers[index])}>>`;
    }
    return numbers.length > 0 ? `/First ${numbers[0]} 0 R/Last ${numbers.at(-1)} 0 R` : '';
  };
  objects[0] = '<</Type/Catalog/Pages 2 0 R/Outlines 3 0 R>>';
  objects[1] = `<</Type/Pages/Count ${kids.length}/Kids[${kids.join(' ')}]>>`;
  objects[2] = `<</Type/Outlines${outline(headings, 3)}>>`;
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, body] of objects.entries()) {
    table += `${`${file.length}`.padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${body}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${trailerExtras}>>`;
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF\n`, 'latin1');
}

function bigEndian(size, ...numbers) {
  const bytes = Buffer.alloc(size * numbers.length);
  for (const [index, number] of numbers.entries()) bytes.writeUIntBE(number, index * size, size);
  return bytes;
}

const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, 'latin1')));

function rowsOf({ width, height, at }, convert = (pixel) => pixel) {
  return Array.from({ length: height }, (_, y) =>
    Buffer.from(Array.from({ length: width }, (_, x) => convert(at(x, y))).flat()),
  );
}

/** Each page has `tags` by number, and its one strip as `data`. Without data, this is EXIF. */
function tiffOf(pages) {
  let file = joined('MM\0*', bigEndian(4, 8));
  for (const [index, { tags, data = Buffer.alloc(0) }] of pages.entries()) {
    const all = data.length > 0 ? { ...tags, 273: 0, 279: data.length } : tags;
    const start = file.length + 6 + 12 * Object.keys(all).length;
    const entries = Object.entries(all).map(([tag, value]) =>
      tag === '273'
        ? joined(bigEndian(2, 273, 4), bigEndian(4, 1, start))
        : bigEndian(2, Number(tag), 3, 0, 1, value, 0),
    );
    const next = index + 1 < pages.length ? start + data.length : 0;
    file = joined(file, bigEndian(2, entries.length), ...entries, bigEndian(4, next), data);
  }
  return file;
}

const exif = (orientation) => tiffOf([{ tags: { 274: orientation } }]);

/**
 * Ten pages: a small `image` with each orientation, and then a page of 1 bit a pixel whose left half
 * is black, once with white as zero and once with black.
 */
export function tiff(image) {
  const colour = { 256: image.width, 257: image.height, 258: 8, 262: 2, 277: 4, 338: 2 };
  const data = Buffer.concat(rowsOf(image));
  const bilevel = (zero, row) => ({
    tags: { 256: 16, 257: 16, 258: 1, 262: zero },
    data: Buffer.alloc(32, Buffer.from(row)),
  });
  const pages = Array.from({ length: 8 }, (_, i) => ({ tags: { ...colour, 274: i + 1 }, data }));
  return tiffOf([...pages, bilevel(0, [255, 0]), bilevel(1, [0, 255])]);
}

/** With `claimed`, its header gives another width and height than it has. */
export function png(image, orientation = 1, claimed = [image.width, image.height]) {
  const chunk = (name, data) =>
    joined(bigEndian(4, data.length), name, data, bigEndian(4, crc32(joined(name, data))));
  return joined(
    '\x89PNG\r\n\x1a\n',
    chunk('IHDR', joined(bigEndian(4, ...claimed), [8, 6, 0, 0, 0])),
    chunk('eXIf', exif(orientation)),
    chunk('IDAT', deflateSync(Buffer.concat(rowsOf(image).map((row) => joined([0], row))))),
    chunk('IEND', ''),
  );
}

export function jpeg(image, orientation = 1) {
  const rows = rowsOf(image, (pixel) => (pixel[3] ? pixel.slice(0, 3) : COLOURS.W));
  const input = joined(`P6 ${image.width} ${image.height} 255\n`, ...rows);
  const plain = converted(input, 'jpeg:-');
  const note = joined('Exif\0\0', exif(orientation));
  return joined('\xff\xd8\xff\xe1', bigEndian(2, note.length + 2), note, plain.subarray(2));
}

/** Passes a picture through ImageMagick, whose last option names the new format, as "gif:-". */
export const converted = (input, ...options) =>
  execFileSync('magick', ['-', ...options], { input, maxBuffer: 2 ** 27 });

/** A printed page as a scanner gives it: a JPEG, without text. */
export const scanOf = (...lines) =>
  execFileSync('pdftoppm', ['-jpeg', '-gray', '-r', '200', '-W', '1100', '-H', '500'], {
    input: pdf([textPage(...lines)]),
  });

function pixelsOf(picture) {
  const ppm = converted(picture, '-depth', '8', 'ppm:-');
  const [header, width, height] = ppm.toString('latin1', 0, 30).match(/^P6\s(\d+) (\d+)\s255\s/);
  return { width: Number(width), height: Number(height), rgb: ppm.subarray(header.length) };
}

/** Calls view_media. `quarters` has the colours of the picture's quarters, such as "RGBW". */
export async function view(client, args) {
  const { isError, content } = await client.callTool({ name: 'view_media', arguments: args });
  assert.ok(!isError, content[0].text);
  const [{ mimeType, data }, { text }] = content;
  const { width, height, rgb } = pixelsOf(Buffer.from(data, 'base64'));
  assert.ok(text.includes(`${width} × ${height}`), `${text} It has ${width} × ${height}.`);
  const colourAt = (x, y) => {
    const start = 3 * (Math.floor(y) * width + Math.floor(x));
    const isNear = (colour) => colour.every((part, i) => Math.abs(part - rgb[start + i]) < 50);
    return Object.keys(COLOURS).find((name) => isNear(COLOURS[name])) ?? '?';
  };
  const quarters = [1, 3].flatMap((y) =>
    [1, 3].map((x) => colourAt((x * width) / 4, (y * height) / 4)),
  );
  return { mimeType, text, size: [width, height], quarters: quarters.join(''), colourAt };
}

/** Returns a function that uploads a file to a tree, and gives the new media record. */
export async function uploader(url, tree) {
  const account = { username: `${tree}-owner`, password: 'password' };
  const { access_token } = await new Gramps(url).send('POST', '/token/', account);
  const gramps = new Gramps(url, access_token);
  return async (mime, body, fields) => {
    const headers = { Authorization: `Bearer ${access_token}`, 'Content-Type': mime };
    const response = await fetch(`${url}/api/media/`, { method: 'POST', headers, body });
    assert.equal(response.status, 201);
    const [{ new: media }] = await response.json();
    if (fields) await gramps.update('media', media.handle, fields);
    return { ...media, ...fields };
  };
}
