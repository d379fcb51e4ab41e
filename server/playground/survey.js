// Measures models for the camera: where they are, and how high their ground is.
import { clamp } from './gestures.js';

/** @typedef {import('./mesh_view.js').Three} Three */
/** @typedef {import('./mesh_view.js').Model} Model */
/** @typedef {import('three').Vector3} Vector3 */

/**
 * @typedef {object} Survey
 * @property {Vector3} centre
 * @property {number} radius
 * @property {Vector3[]} points A sample of the vertices.
 * @property {(place: Vector3) => number} heightAt The ground's height below a place; -Infinity if there is none.
 */

const POINTS_PER_MESH = 4000;
const GROUND_CELLS = 48; // along each side of the grid that holds the greatest heights

/** @param {Model} model */
export function meshesOf(model) {
  return /** @type {import('three').Mesh[]} */ (model.getObjectsByProperty('isMesh', true));
}

/**
 * @param {Three} three
 * @param {Model} model
 * @param {number} most Of each mesh.
 */
function verticesOf(three, model, most) {
  return meshesOf(model).flatMap(({ geometry, matrixWorld }) => {
    const { position } = geometry.attributes;
    const count = Math.min(position.count, most);
    return Array.from({ length: count }, (_, index) =>
      new three.Vector3()
        .fromBufferAttribute(position, Math.floor((index * position.count) / count))
        .applyMatrix4(matrixWorld),
    );
  });
}

/**
 * @param {Vector3[]} vertices Of the terrain.
 * @param {import('three').Box3} box
 * @returns {Survey['heightAt']} Beyond the terrain, the ground is as high as its edge.
 */
function terrainHeights(vertices, { min, max }) {
  /** @type {(place: Vector3, axis: 'x' | 'z') => number} */
  const along = (place, axis) =>
    clamp(
      Math.floor((GROUND_CELLS * (place[axis] - min[axis])) / (max[axis] - min[axis])),
      0,
      GROUND_CELLS - 1,
    );
  const cellOf = (/** @type {Vector3} */ place) => along(place, 'z') * GROUND_CELLS + along(place, 'x');
  const heights = new Float32Array(GROUND_CELLS ** 2).fill(-Infinity);
  for (const vertex of vertices) heights[cellOf(vertex)] = Math.max(heights[cellOf(vertex)], vertex.y);
  // A cell without a vertex lies under one large triangle, which may be as high as any.
  const highest = Math.max(min.y, ...heights);
  return (place) => (heights[cellOf(place)] > -Infinity ? heights[cellOf(place)] : highest);
}

/**
 * @param {Three} three
 * @param {Model} models
 * @param {import('./orbit.js').Framing['ground']} ground
 * @returns {Survey}
 */
export function survey(three, models, ground) {
  const box = new three.Box3().setFromObject(models);
  const { center: centre, radius } = box.getBoundingSphere(new three.Sphere());
  const terrain =
    ground === 'terrain' && ['terrain', 'water'].flatMap((name) => models.getObjectByName(name) ?? []);
  const heightAt = terrain
    ? terrainHeights(
        terrain.flatMap((part) => verticesOf(three, part, Infinity)),
        box,
      )
    : () => (ground ? box.min.y : -Infinity);
  return {
    centre,
    radius: radius > 0 ? radius : 1,
    points: verticesOf(three, models, POINTS_PER_MESH),
    heightAt,
  };
}
