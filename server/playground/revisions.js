// A city may be revised after it has grown: a district is grown again, or strokes are painted over that. Each
// revision is a job of its own, which starts from the job before. The settings hold the revisions and no job's
// id, so they outlast the jobs: equal requests give equal cities.
import { isLine } from './polyline.js';

/** @typedef {import('./polyline.js').Point} Point */
/** @typedef {import('./state.js').Values} Values */
/** @typedef {{map: string, value: number, points: Point[], radius: number}} Edit A brush stroke, in metres. */

/**
 * @typedef {object} Revision Its own parameters, with either `edits` or a `site`.
 * @property {Edit[]} [edits]
 * @property {{polygons: Point[][]}} [site]
 * @property {string} [pattern]
 * @property {number} [seed]
 */

/** With the maps, these make a world and its ground. An earlier job, or a real town, brings its own. */
const OF_THE_GROUND = [
  'landscape',
  'urban_share',
  'world_width',
  'world_height',
  'bounds',
  'elevation_range',
  'spawn_points',
  'existing_roads',
  'site',
  'edits',
];

/**
 * The parameters that say how roads and buildings grow, wherever that is.
 * @param {Values} params
 * @returns {Values}
 */
export function rulesIn(params) {
  const isRule = (/** @type {string} */ name) => !name.endsWith('_map') && !OF_THE_GROUND.includes(name);
  return Object.fromEntries(Object.entries(params).filter(([name]) => isRule(name)));
}

/**
 * All of a revision's request but for `existing_roads`, which names the job before.
 * @param {Values} params Of the city that is revised.
 * @param {Revision} revision
 * @returns {Values}
 */
export function paramsOfRevision(params, revision) {
  return { ...rulesIn(params), ...revision };
}

/**
 * Whether a value from a link has the shape of a revision. The server checks the rest.
 * @param {any} value
 */
export function isRevision(value) {
  const names = String(Object.keys(value ?? {}).sort());
  const isListOf = (/** @type {unknown} */ list, /** @type {(item: any) => boolean} */ isItem) =>
    Array.isArray(list) && list.length > 0 && list.every(isItem);
  if (names === 'edits' || names === 'edits,pattern,seed')
    return isListOf(value.edits, (edit) => isLine(edit?.points));
  return names === 'pattern,seed,site' && isListOf(value.site?.polygons, isLine);
}
