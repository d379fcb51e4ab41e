// The brush: each stroke is one of a city's `edits`.
import { ringMark, strokeMark } from './marks.js';
import { rounded, simplified } from './polyline.js';
import { MOST_STROKES, MOST_STROKE_POINTS, steeringOf, withStroke } from './steering.js';
import { countOf } from './wording.js';

/** @typedef {{name: string, map: string, value: number, tint: string, help: string}} Paint */

const MOST_RADIUS = 5000; // metres; the server's limit
const SLACK_OF_RADIUS = 0.12; // how far a simplified stroke may stray

/** @type {Paint[]} */
export const PAINTS = [
  { name: 'Water', map: 'water', value: 1, tint: '#5aa7d6', help: 'Paint lakes and rivers' },
  { name: 'Land', map: 'water', value: 0, tint: '#d9cf9f', help: 'Paint water away' },
  { name: 'People', map: 'population', value: 1, tint: '#e0532f', help: 'Paint where a town should grow' },
  { name: 'Country', map: 'population', value: 0, tint: '#b9cf7c', help: 'Paint people away' },
  { name: 'Woods', map: 'blockades', value: 1, tint: '#3f8a4f', help: 'Paint ground that roads keep off' },
  { name: 'Open', map: 'blockades', value: 0, tint: '#efe9cf', help: 'Paint woods and blockades away' },
];

const FULL =
  `That stroke is left out: a city takes ${countOf(MOST_STROKES, 'stroke')}, with ` +
  `${countOf(MOST_STROKE_POINTS, 'point')} in all. Undo or clear some to paint on.`;

/**
 * In whole metres.
 * @param {number} share Of the world's longer side.
 * @param {{width: number, height: number}} world
 */
export function radiusFor(share, { width, height }) {
  return Math.min(Math.ceil(share * Math.max(width, height)), MOST_RADIUS);
}

/** @param {import('./revisions.js').Edit} edit */
export function editMark({ map, value, points, radius }) {
  const paint = PAINTS.find((each) => each.map === map && each.value === Math.round(value));
  return strokeMark(points, radius, paint?.tint ?? 'none');
}

/**
 * @param {import('./playground.js').Playground} playground
 * @param {() => {paint: Paint, share: number}} chosen
 * @returns {import('./city_canvas.js').CityTool}
 */
export function brushTool(playground, chosen) {
  return {
    lift({ trace }, world) {
      const { paint, share } = chosen();
      const radius = radiusFor(share, world);
      const points = rounded(simplified(trace, radius * SLACK_OF_RADIUS));
      const stroke = { map: paint.map, value: paint.value, points, radius };
      const steering = withStroke(steeringOf(playground.state.settings), stroke);
      if (steering) playground.steer(steering);
      else playground.remark(FULL);
    },

    marks({ trace, pointer }, world) {
      const { paint, share } = chosen();
      const radius = radiusFor(share, world);
      if (trace.length > 0) return [strokeMark(trace, radius, paint.tint)];
      return pointer ? [ringMark(pointer, radius)] : [];
    },
  };
}
