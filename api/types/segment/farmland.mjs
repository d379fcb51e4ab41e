// Draws the examples' image, an invented coast seen from the air. To make it again:
//
//   node farmland.mjs | convert ppm:- -resize 50% -quality 80 -sampling-factor 1x1 jpg:- | base64 -w0 >farmland.base64
import process from 'node:process';

const WIDTH = 480;
const HEIGHT = 360;
const FINENESS = 2; // samples along each side of a pixel

/** @typedef {number[]} Color */

/** @type {Color[]} */
const CROPS = [
  [206, 178, 104],
  [112, 150, 66],
  [150, 112, 80],
  [82, 126, 62],
  [226, 202, 76],
  [158, 176, 88],
  [190, 156, 116],
  [96, 142, 84],
  [132, 160, 70],
];

/** @type {(x: number, y: number) => number} */
function hash(x, y) {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y + 77, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  return (Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35) >>> 0) / 2 ** 32;
}

/** @type {(from: number, to: number, share: number) => number} */
const mix = (from, to, share) => from + (to - from) * Math.min(Math.max(share, 0), 1);

/** @type {(from: Color, to: Color, share: number) => Color} */
const blend = (from, to, share) => from.map((value, i) => mix(value, to[i], share));

/** @type {(color: Color, by: number) => Color} */
const shade = (color, by) => color.map((value) => value * (1 + by));

/** Smooth, from -1 to 1. @type {(x: number, y: number, size: number) => number} */
function noise(x, y, size) {
  const [column, row] = [Math.floor(x / size), Math.floor(y / size)];
  const [u, v] = [x / size - column, y / size - row].map((t) => t * t * (3 - 2 * t));
  const [above, below] = [row, row + 1].map((at) => mix(hash(column, at), hash(column + 1, at), u));
  return 2 * mix(above, below, v) - 1;
}

/** @type {(x: number, y: number, size: number) => number} */
const rough = (x, y, size) => noise(x, y, size) + noise(x, y, size / 2.3) / 2 + noise(x, y, size / 5.1) / 4;

/** Halves the land again and again, and paints the field that the point ends up in. @type {(x: number, y: number) => Color} */
function field(x, y) {
  const point = [0.94 * x + 0.34 * y + 7 * noise(x, y, 130), 0.94 * y - 0.34 * x + 7 * noise(y, x, 120)];
  const [low, high] = [
    [-20, -190],
    [600, 360],
  ];
  let id = 1;
  while ((high[0] - low[0]) * (high[1] - low[1]) > 1200 + 2600 * hash(id, 1)) {
    const axis = high[0] - low[0] > high[1] - low[1] ? 0 : 1;
    const cut = mix(low[axis], high[axis], 0.3 + 0.4 * hash(id, 2));
    const distance = Math.abs(point[axis] - cut);
    if (id < 4 && distance < 1.7) return [216, 210, 196];
    if (hash(id, 3) < 0.55 && distance < 1.1 + 0.7 * noise(x, y, 2.5)) return [50, 80, 46];
    (point[axis] < cut ? high : low)[axis] = cut;
    id = 2 * id + (point[axis] < cut ? 0 : 1);
  }
  const furrows = 0.022 * Math.sin(1.3 * point[id % 2]);
  const crop = CROPS[Math.floor(hash(id, 4) * CROPS.length)];
  return shade(crop, 0.16 * (hash(id, 5) - 0.5) + furrows + 0.035 * rough(x, y, 22));
}

/** @type {(x: number, y: number) => Color} */
function ground(x, y) {
  const inland = 425 - 0.32 * y - x + 26 * rough(x + 300, y, 110);
  if (inland < 0) return blend([92, 178, 182], [22, 74, 122], (4 * rough(x, y, 30) - inland) / 75);
  const bank = Math.abs(y - 120 - 0.22 * x - 30 * Math.sin(x / 36) - 12 * noise(x, 9, 47)) - 3.5 - x / 70;
  if (bank < 0) return blend([88, 170, 176], [56, 112, 138], inland / 90);
  if (inland < 9 + 3 * noise(x, y, 25)) return shade([232, 216, 172], 0.02 * noise(x, y, 4));
  if (rough(x + 40, y + 500, 75) > 0.52 || bank < 5 * rough(x, y, 26))
    return shade([44, 84, 52], 0.2 * noise(x, y, 3.2) + 0.08 * noise(x, y, 14));
  if (bank < 9 || inland < 17) return shade([138, 168, 98], 0.04 * rough(x, y, 12));
  return field(x, y);
}

const [columns, rows] = [WIDTH * FINENESS, HEIGHT * FINENESS];
const pixels = new Uint8ClampedArray(3 * columns * rows);
for (let i = 0; i < columns * rows; i++)
  pixels.set(ground((i % columns) / FINENESS, Math.floor(i / columns) / FINENESS), 3 * i);
process.stdout.write(`P6 ${columns} ${rows} 255\n`);
process.stdout.write(new Uint8Array(pixels.buffer));
