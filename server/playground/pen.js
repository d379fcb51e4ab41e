// Draws a line in either of two ways: freehand in one drag, or corner by corner, which a keyboard can do too.
import { distance, extentOf, simplified, smoothed } from './polyline.js';

/** @typedef {import('./city_canvas.js').Sketch} Sketch */
/** @typedef {import('./polyline.js').Point} Point */

// In pixels of the screen.
export const REACH = 12; // a point this near to another means that one
const TREMOR = 3; // what a hand adds to the line that was meant
const FINENESS = 0.4; // how far a smoothed line may stray from its curve

/**
 * What a sketch has become now that the pointer is lifted. A drag ends the line, and so does a click on its last
 * corner or its first.
 * @param {Sketch} sketch
 * @param {number} pixel In metres.
 * @returns {{points: Point[], isFinished: boolean}}
 */
export function readSketch({ corners, trace }, pixel) {
  if (extentOf(trace) > REACH * pixel) {
    const curve = simplified(smoothed(simplified(trace, TREMOR * pixel)), FINENESS * pixel);
    return { points: [...corners, ...curve], isFinished: true };
  }
  const isAt = (/** @type {Point | undefined} */ corner) =>
    corner && distance(corner, trace[0]) < REACH * pixel;
  if (isAt(corners.at(-1))) return { points: corners, isFinished: true };
  if (corners.length > 2 && isAt(corners[0])) return { points: [...corners, corners[0]], isFinished: true };
  return { points: [...corners, trace[0]], isFinished: false };
}

/**
 * The line so far. From its last corner it follows the pointer.
 * @param {Sketch} sketch
 */
export function lineOfSketch({ corners, trace, pointer }) {
  const isFollowing = pointer && corners.length > 0 && trace.length === 0;
  return [...corners, ...(isFollowing ? [pointer] : trace)];
}
