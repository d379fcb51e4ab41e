// The regions of a segmented image that the user has picked.
import { contextOf } from './dom.js';
import { keepLatest } from './outage.js';

/**
 * @typedef {object} Picks
 * @property {number[][]} pixels A [column, row] in each picked region.
 * @property {number} level That those regions are of.
 * @property {boolean} hasGaps Whether the image has pixels without data.
 * @property {ImageData} mask Tints the picked regions.
 */

const TINT = [20, 190, 255, 200]; // red, green, blue, alpha
const LONGEST_MASK_SIDE = 2048;

const loadLabels = keepLatest(async (job) => {
  const arrays = await job.arrays();
  const [height, width] = arrays.labels.shape;
  const labels = /** @type {Int32Array} */ (arrays.labels.data);
  const ancestors = /** @type {Int32Array} */ (arrays.ancestors?.data);
  const finestCount = arrays.areas.shape[0];
  /** @type {(column: number, row: number, level: number) => number} -1 where there is no data. */
  function regionAt(column, row, level) {
    const finest = labels[row * width + column] ?? -1;
    return level > 0 && finest >= 0 ? ancestors[(level - 1) * finestCount + finest] : finest;
  }
  return { height, width, regionAt, hasGaps: labels.includes(-1) };
});

/**
 * @param {Awaited<ReturnType<typeof loadLabels>>} image
 * @param {Map<number, unknown>} regions
 * @param {number} level
 */
function maskOf({ width, height, regionAt }, regions, level) {
  const stride = Math.max(width / LONGEST_MASK_SIDE, height / LONGEST_MASK_SIDE, 1);
  const mask = new ImageData(Math.ceil(width / stride), Math.ceil(height / stride));
  for (let y = 0; y < mask.height; y++)
    for (let x = 0; x < mask.width; x++)
      if (regions.has(regionAt(Math.floor(x * stride), Math.floor(y * stride), level)))
        mask.data.set(TINT, 4 * (y * mask.width + x));
  return mask;
}

/**
 * A click picks a region, and another on the same region lets it go. At another level, the regions under the
 * same pixels are picked.
 * @param {import('./state.js').Job} job
 * @param {number[][]} clicks
 * @param {number} level
 * @returns {Promise<Picks>}
 */
export async function findPicks(job, clicks, level) {
  const image = await loadLabels(job);
  /** @type {number[][]} */
  let picked = [];
  for (const [column, row, levelClicked] of clicks) {
    const region = image.regionAt(column, row, levelClicked);
    const others = picked.filter(([x, y]) => image.regionAt(x, y, levelClicked) !== region);
    picked = region >= 0 && others.length === picked.length ? [...picked, [column, row]] : others;
  }
  const regions = new Map(picked.map(([x, y]) => [image.regionAt(x, y, level), [x, y]]));
  return {
    pixels: [...regions.values()],
    level,
    hasGaps: image.hasGaps,
    mask: maskOf(image, regions, level),
  };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Picks} picks
 */
export function drawPicks(canvas, { mask }) {
  contextOf(Object.assign(canvas, { width: mask.width, height: mask.height })).putImageData(mask, 0, 0);
}
