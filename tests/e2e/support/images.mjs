// Small PNGs for tests. They are written by hand, so that they can be faulty.
import { deflateSync } from 'node:zlib';
import { PNG } from 'pngjs';

function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

function words(...values) {
  const bytes = Buffer.alloc(4 * values.length);
  values.forEach((value, i) => bytes.writeUInt32BE(value, 4 * i));
  return bytes;
}

function chunk(name, ...parts) {
  const body = Buffer.concat([Buffer.from(name), ...parts]);
  return Buffer.concat([words(body.length - 4), body, words(crc32(body))]);
}

/** `pixelAt(x, y)` gives grey, grey and alpha, RGB or RGBA. `claimed` is a false size for the header. */
export function encodePng(width, height, pixelAt, { depth = 8, claimed = [width, height] } = {}) {
  const rows = [];
  for (let y = 0; y < height; y++) {
    rows.push(0);
    for (let x = 0; x < width; x++)
      for (const sample of pixelAt(x, y)) rows.push(...(depth === 16 ? [sample >> 8, sample] : [sample]));
  }
  const colorType = [0, 4, 2, 6][pixelAt(0, 0).length - 1];
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', words(...claimed), Buffer.from([depth, colorType, 0, 0, 0])),
    chunk('IDAT', deflateSync(Buffer.from(rows))),
    chunk('IEND'),
  ]);
}

/** Returns `{width, height, at(x, y)}`, which gives RGBA. */
export function decodePng(bytes) {
  const { width, height, data } = PNG.sync.read(bytes);
  return { width, height, at: (x, y) => [...data.subarray(4 * (y * width + x)).subarray(0, 4)] };
}

export const dataUrl = (bytes) => `data:;base64,${bytes.toString('base64')}`;
