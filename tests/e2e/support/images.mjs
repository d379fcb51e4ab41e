// Small PNGs written and read by hand, so that tests of images need no other program.
import assert from 'node:assert/strict';
import { deflateSync, inflateSync } from 'node:zlib';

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

/** Reads a PNG as the service writes them. Returns `{width, height, at(x, y)}`, which gives RGBA. */
export function decodePng(bytes) {
  const [width, height, channels] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20), bytes[25] === 6 ? 4 : 3];
  const parts = [];
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUInt32BE(at))
    if (bytes.toString('latin1', at + 4, at + 8) === 'IDAT')
      parts.push(bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at)));
  const rows = inflateSync(Buffer.concat(parts));
  const stride = 1 + width * channels;
  for (let row = 0; row < rows.length; row += stride) {
    assert.equal(rows[row], 1, 'each row holds differences from the left');
    for (let i = row + 1 + channels; i < row + stride; i++) rows[i] += rows[i - channels];
  }
  const at = (x, y) =>
    [...rows.subarray(y * stride + 1 + x * channels).subarray(0, channels), 255].slice(0, 4);
  return { width, height, at };
}

export const dataUrl = (bytes) => `data:;base64,${bytes.toString('base64')}`;
