// Marks over a city's map, in its own metres: what is being drawn, and what the city has yet to take in.
import { svgElement } from './dom.js';

/** @typedef {import('./polyline.js').Point} Point */

/** @param {Point[]} points A lone point is doubled, so that it shows as a dot. */
function pathThrough(points) {
  return `M${points[0]}L${points.join(' ')}`;
}

/**
 * @param {'road' | 'district' | 'dot'} kind Its class in city_tools.css.
 * @param {Point[]} points
 * @param {{isClosed?: boolean}} [options]
 */
export function lineMark(kind, points, { isClosed = false } = {}) {
  const d = pathThrough(points) + (isClosed ? 'Z' : '');
  return svgElement(
    'g',
    { class: kind },
    svgElement('path', { class: 'halo', d }),
    svgElement('path', { d }),
  );
}

/** @param {Point} point */
export function dotMark(point) {
  return lineMark('dot', [point]);
}

/** @type {(points: Point[], radius: number, tint: string) => SVGElement} */
export function strokeMark(points, radius, tint) {
  const width = 2 * (Number(radius) || 0);
  return svgElement('path', { class: 'stroke', d: pathThrough(points), stroke: tint, 'stroke-width': width });
}

/** @type {(centre: Point, radius: number) => SVGElement} */
export function ringMark([cx, cy], r) {
  const rings = ['halo', ''].map((name) => svgElement('circle', { class: name, cx, cy, r }));
  return svgElement('g', { class: 'ring' }, ...rings);
}

/**
 * @param {Element} sheet
 * @param {import('./city_canvas.js').World} world
 * @param {SVGElement[]} marks
 */
export function showMarks(sheet, { width, height }, marks) {
  sheet.setAttribute('viewBox', `0 ${-height} ${width} ${height}`);
  sheet.replaceChildren(svgElement('g', { transform: 'scale(1 -1)' }, ...marks));
}
