// What the tools add to a city's settings: strokes, drawn roads and regrown districts. Nothing here changes a
// value in place, so an earlier steering can be kept for Undo.
import { encloses, isLine } from './polyline.js';
import { merged } from './state.js';

/** @typedef {import('./polyline.js').Point} Point */
/** @typedef {import('./revisions.js').Edit} Edit */
/** @typedef {import('./revisions.js').Revision} Revision */
/** @typedef {import('./state.js').Settings} Settings */
/** @typedef {{points: Point[], class?: string}} Road */

/**
 * @typedef {object} Steering The first two are parameters, and so may be anything that a link says.
 * @property {any} [edits]
 * @property {any} [existing_roads]
 * @property {Revision[]} [revisions]
 */

// The server's limits for one request.
export const MOST_STROKES = 1000;
export const MOST_STROKE_POINTS = 20_000;

/**
 * @param {Settings} settings
 * @returns {Steering}
 */
export function steeringOf({ params: { edits, existing_roads }, revisions }) {
  return { edits, existing_roads, revisions };
}

/** @type {(settings: Settings, steering: Steering) => Settings} */
export function withSteering(settings, { edits, existing_roads, revisions }) {
  return { ...settings, params: merged(settings.params, { edits, existing_roads }), revisions };
}

/** @type {(one: Steering, other: Steering) => boolean} */
export function isSameSteering(one, other) {
  return (
    one.edits === other.edits &&
    one.existing_roads === other.existing_roads &&
    one.revisions === other.revisions
  );
}

/**
 * Whether two settings differ only in what the tools add, so that a place in one city is that place in the other.
 * @type {(one: Settings, other: Settings) => boolean}
 */
export function isSameWorld(one, other) {
  const [these, those] = [one, other].map((each) => withSteering(each, cleared(steeringOf(each))).params);
  return Object.keys({ ...these, ...those }).every((name) => these[name] === those[name]);
}

/** @param {unknown} list Of strokes or of roads. */
function wellFormed(list) {
  return Array.isArray(list) ? list.filter((item) => isLine(item?.points)) : [];
}

/** @type {<Item>(list: Item[]) => Item[] | undefined} */
const unlessEmpty = (list) => (list.length > 0 ? list : undefined);

/** @type {(steering: Steering) => Road[]} */
export const roadsIn = ({ existing_roads }) => wellFormed(existing_roads?.lines);

/** @type {(steering: Steering) => Edit[]} */
export function strokesIn({ edits, revisions = [] }) {
  return [edits, ...revisions.map((revision) => revision.edits)].flatMap(wellFormed);
}

/** @type {(steering: Steering) => Point[][]} */
export function districtsIn({ revisions = [] }) {
  return revisions.flatMap(({ site }) => site?.polygons ?? []);
}

/**
 * The streets around a stroke in a regrown district grow again in that district's way, and not in the city's.
 * @type {(revisions: Revision[], stroke: Edit) => Revision}
 */
function mannerAround(revisions, { points }) {
  const holdsStroke = (/** @type {Point[]} */ ring) => points.every((point) => encloses(ring, point));
  const district = revisions.filter(({ site }) => site?.polygons.some(holdsStroke)).at(-1);
  return district ? { pattern: district.pattern, seed: district.seed } : {};
}

/**
 * On a city that came from a job a stroke is a revision, so that only the roads around it grow again. Strokes in
 * a row share one if they can, which keeps the chain of jobs short.
 * @param {Steering} steering
 * @param {Edit} stroke
 * @returns {Steering | undefined} Nothing if the server would not take so many.
 */
export function withStroke(steering, stroke) {
  const { revisions = [] } = steering;
  const isRevision = revisions.length > 0 || Boolean(steering.existing_roads?.job);
  const [last, manner] = [revisions.at(-1), mannerAround(revisions, stroke)];
  const shared = last?.pattern === manner.pattern && last?.seed === manner.seed ? last?.edits : undefined;
  const earlier = wellFormed(isRevision ? shared : steering.edits);
  const edits = [...earlier, stroke];
  const points = edits.reduce((sum, edit) => sum + edit.points.length, 0);
  if (edits.length > MOST_STROKES || points > MOST_STROKE_POINTS) return undefined;
  if (!isRevision) return { ...steering, edits };
  return {
    ...steering,
    revisions: [...(earlier.length > 0 ? revisions.slice(0, -1) : revisions), { ...manner, edits }],
  };
}

/** @type {(steering: Steering, roads: Road[]) => Steering} */
export function withRoads(steering, roads) {
  return { ...steering, existing_roads: roads.length > 0 ? { lines: roads } : undefined };
}

/** @type {(steering: Steering, revision: Revision) => Steering} */
export function withRevision(steering, revision) {
  return { ...steering, revisions: [...(steering.revisions ?? []), revision] };
}

/** @type {(steering: Steering, index: number) => Steering} */
export function withoutRevision(steering, index) {
  return {
    ...steering,
    revisions: unlessEmpty((steering.revisions ?? []).filter((_, each) => each !== index)),
  };
}

/**
 * Takes away the last revision or stroke, or else the last road.
 * @param {Steering} steering
 * @returns {Steering | undefined} Nothing if there is none.
 */
export function withoutLast(steering) {
  const { revisions = [] } = steering;
  const last = revisions.at(-1);
  if (last) {
    const edits = unlessEmpty(last.edits?.slice(0, -1) ?? []);
    return {
      ...steering,
      revisions: unlessEmpty([...revisions.slice(0, -1), ...(edits ? [{ ...last, edits }] : [])]),
    };
  }
  const [strokes, roads] = [strokesIn(steering), roadsIn(steering)];
  if (strokes.length > 0) return { ...steering, edits: unlessEmpty(strokes.slice(0, -1)) };
  return roads.length > 0 ? withRoads(steering, roads.slice(0, -1)) : undefined;
}

/**
 * The roads of a file or of a job are not the tools' work, and stay.
 * @type {(steering: Steering) => Steering}
 */
export function cleared({ existing_roads }) {
  return { existing_roads: existing_roads?.lines ? undefined : existing_roads };
}
