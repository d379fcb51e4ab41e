// The regions of a segmented image that the user has picked.
import { contextOf } from './dom.js';
import { keepLatest } from './outage.js';

/**
 * @typedef {object} Picks
 * @property {number[][]} pixels A [column, row] in each picked region.
 * @property {boolean} hasGaps Whether the image has pixels without data.
 * @property {ImageData} mask Tints the picked regions.
 */

const TINT = [20, 190, 255, 200]; // red, green, blue, alpha
const LONGEST_MASK_SIDE = 2048;

const loadLabels = keepLatest(async (job) => {
  const { shape, data } = (await job.arrays()).labels;
  const labels = /** @type {Int32Array} */ (data);
  return { height: shape[0], width: shape[1], labels, hasGaps: labels.includes(-1) };
});

/**
 * @param {Awaited<ReturnType<typeof loadLabels>>} image
 * @param {Map<number, unknown>} regions
 */
function maskOf({ width, height, labels }, regions) {
  const stride = Math.max(width / LONGEST_MASK_SIDE, height / LONGEST_MASK_SIDE, 1);
  const mask = new ImageData(Math.ceil(width / stride), Math.ceil(height / stride));
  for (let y = 0; y < mask.height; y++)
    for (let x = 0; x < mask.width; x++)
      if (regions.has(labels[Math.floor(y * stride) * width + Math.floor(x * stride)]))
        mask.data.set(TINT, 4 * (y * mask.width + x));
  return mask;
}

/**
 * A click picks a region, and another on the same region lets it go.
 * @param {import('./state.js').Job} job
 * @param {number[][]} clicks
 * @returns {Promise<Picks>}
 */
export async function findPicks(job, clicks) {
  const image = await loadLabels(job);
  /** @type {Map<number, number[]>} */
  const regions = new Map();
  for (const [column, row] of clicks) {
    const region = image.labels[row * image.width + column];
    if (region >= 0 && !regions.delete(region)) regions.set(region, [column, row]);
  }
  return { pixels: [...regions.values()], hasGaps: image.hasGaps, mask: maskOf(image, regions) };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Picks} picks
 */
export function drawPicks(canvas, { mask }) {
  contextOf(Object.assign(canvas, { width: mask.width, height: mask.height })).putImageData(mask, 0, 0);
}
