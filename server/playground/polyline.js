// Lines as lists of points: making them shorter, smoother, and finding the nearest place on them.
import { clamp } from './numbers.js';

/** @typedef {number[]} Point Its x and y. */

const CORNER_CUT = 0.25; // the share of a segment that smoothing takes off each of its ends
const SMOOTHING_ROUNDS = 3;

/** @type {(one: Point, other: Point) => number} */
export const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);

/** @type {(from: Point, to: Point, share: number) => Point} */
const between = ([x0, y0], [x1, y1], share) => [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share];

/** @type {(point: Point, from: Point, to: Point) => Point} */
export function nearestOnSegment([x, y], from, to) {
  const [east, north] = [to[0] - from[0], to[1] - from[1]];
  const share = ((x - from[0]) * east + (y - from[1]) * north) / (east ** 2 + north ** 2 || 1);
  return between(from, to, clamp(share, 0, 1));
}

/**
 * Drops the points that a line can do without, and stay within `tolerance` (Douglas and Peucker).
 * @param {Point[]} points
 * @param {number} tolerance
 * @returns {Point[]}
 */
export function simplified(points, tolerance) {
  const kept = new Set([0, points.length - 1]);
  const spans = [[0, points.length - 1]];
  for (const [first, last] of spans) {
    let furthest = { index: -1, gap: tolerance };
    for (let index = first + 1; index < last; index++) {
      const gap = distance(points[index], nearestOnSegment(points[index], points[first], points[last]));
      if (gap > furthest.gap) furthest = { index, gap };
    }
    if (furthest.index < 0) continue;
    kept.add(furthest.index);
    spans.push([first, furthest.index], [furthest.index, last]);
  }
  return points.filter((_, index) => kept.has(index));
}

/**
 * Rounds a line's corners off, and leaves its ends where they are (Chaikin).
 * @param {Point[]} points
 */
export function smoothed(points) {
  let line = points;
  for (let round = 0; round < SMOOTHING_ROUNDS; round++) {
    const corners = line;
    const cuts = corners
      .slice(1)
      .flatMap((to, index) => [CORNER_CUT, 1 - CORNER_CUT].map((cut) => between(corners[index], to, cut)));
    line = [corners[0], ...cuts.slice(1, -1), corners[corners.length - 1]];
  }
  return line;
}

/**
 * In whole units, which keeps links short, and with no point twice in a row.
 * @param {Point[]} points
 */
export function rounded(points) {
  const whole = points.map((point) => point.map(Math.round));
  return whole.filter((point, index) => index === 0 || distance(point, whole[index - 1]) > 0);
}

/**
 * The longer side of the box around a line.
 * @param {Point[]} points
 */
export function extentOf(points) {
  const sides = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    return Math.max(...values) - Math.min(...values);
  });
  return Math.max(...sides);
}

/** @type {(ring: Point[], point: Point) => boolean} */
export function encloses(ring, [x, y]) {
  const crossings = ring.filter(([x0, y0], index) => {
    const [x1, y1] = ring[(index + 1) % ring.length];
    return y0 > y !== y1 > y && x < x0 + ((x1 - x0) * (y - y0)) / (y1 - y0);
  });
  return crossings.length % 2 === 1;
}

/**
 * Whether a value, which may come from a link, is a list of points.
 * @param {unknown} value
 * @returns {value is Point[]}
 */
export function isLine(value) {
  const isPoint = (/** @type {unknown} */ point) =>
    Array.isArray(point) && point.length === 2 && point.every(Number.isFinite);
  return Array.isArray(value) && value.length > 0 && value.every(isPoint);
}
