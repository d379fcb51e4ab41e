// The tool that draws a road: one of the `lines` of a city's `existing_roads`.
import { dotMark, lineMark } from './marks.js';
import { REACH, lineOfSketch, readSketch } from './pen.js';
import { distance, nearestOnSegment, rounded } from './polyline.js';
import { roadsIn, steeringOf, withRoads } from './steering.js';

/** @typedef {import('./polyline.js').Point} Point */
/** @typedef {import('./steering.js').Road} Road */

/**
 * @typedef {object} Snap A point on a drawn road.
 * @property {Point} point
 * @property {Road} road
 * @property {number} [before] The index of the road's next point, if it is not one of them itself.
 */

/**
 * A request has one kind of existing roads, and every revision's is the job before it.
 * @param {import('./steering.js').Steering} steering
 * @returns {string} Empty if a road can be drawn.
 */
export function whyNoRoad({ existing_roads, revisions }) {
  if (existing_roads && !existing_roads.lines)
    return `Drawn roads cannot be added to those of a ${existing_roads.job ? 'job' : 'file'}.`;
  return revisions ? 'Roads come before regrowing. Undo that to draw more.' : '';
}

/**
 * The nearest point of a road within reach. Its own points come first, so that no stub is left beside one.
 * @type {(point: Point, roads: Road[], reach: number) => Snap | undefined}
 */
function snapOf(point, roads, reach) {
  /** @param {Snap[]} snaps */
  const nearest = (snaps) =>
    snaps
      .filter((snap) => distance(snap.point, point) < reach)
      .sort((one, other) => distance(one.point, point) - distance(other.point, point))[0];
  /** @param {Road} road */
  const alongside = (road) =>
    road.points.slice(1).map((to, index) => {
      const foot = nearestOnSegment(point, road.points[index], to);
      return { point: foot.map(Math.round), road, before: index + 1 };
    });
  const corners = roads.flatMap((road) => road.points.map((corner) => ({ point: corner, road })));
  return nearest(corners) ?? nearest(roads.flatMap(alongside));
}

/**
 * Lines that only nearly touch make no junction. So an end moves onto the road that it is near, and that road
 * gains the very same point.
 * @param {Road[]} roads
 * @param {Point[]} line
 * @param {number} reach
 */
function joined(roads, line, reach) {
  let [others, points] = [roads, line];
  for (let ends = 0; ends < 2; ends++) {
    const snap = snapOf(points[0], others, reach);
    if (snap) points = [snap.point, ...points.slice(1)];
    if (snap?.before) {
      const cut = [...snap.road.points];
      cut.splice(snap.before, 0, snap.point);
      others = others.map((road) => (road === snap.road ? { ...road, points: rounded(cut) } : road));
    }
    points = [...points].reverse();
  }
  const isLoop = points.length > 3 && distance(points[0], points[points.length - 1]) < reach;
  return { others, points: rounded(isLoop ? [...points.slice(0, -1), points[0]] : points) };
}

/**
 * @param {import('./playground.js').Playground} playground
 * @param {() => string} chosenClass
 * @returns {import('./city_canvas.js').CityTool}
 */
export function roadTool(playground, chosenClass) {
  const steering = () => steeringOf(playground.state.settings);
  return {
    lift(sketch, { pixel }) {
      const { points: line, isFinished } = readSketch(sketch, pixel);
      if (!isFinished) return line;
      const { others, points } = joined(roadsIn(steering()), line, REACH * pixel);
      if (points.length > 1)
        playground.steer(withRoads(steering(), [...others, { points, class: chosenClass() }]));
      return [];
    },

    marks(sketch, { pixel }) {
      const roads = roadsIn(steering());
      const line = lineOfSketch(sketch);
      const ends = [line[0], line.at(-1) ?? sketch.pointer];
      const snaps = ends.flatMap((end) => (end && snapOf(end, roads, REACH * pixel)) ?? []);
      return [
        ...roads.map(({ points }) => lineMark('road', points)),
        ...(line.length > 0 ? [lineMark('road', line)] : []),
        ...[...sketch.corners, ...snaps.map(({ point }) => point)].map(dotMark),
      ];
    },
  };
}
