// Measures models for the camera: where they are, and what they stand on.

/** @typedef {import('./mesh_view.js').Three} Three */
/** @typedef {import('./mesh_view.js').Model} Model */
/** @typedef {import('three').Vector3} Vector3 */

/**
 * @typedef {object} Survey
 * @property {Vector3} centre
 * @property {number} radius
 * @property {Vector3[]} points A sample of the vertices.
 * @property {number} floor Its height; -Infinity if there is none.
 */

const POINTS_PER_MESH = 4000;

/** @param {Model} model */
export function meshesOf(model) {
  return /** @type {import('three').Mesh[]} */ (model.getObjectsByProperty('isMesh', true));
}

/**
 * @param {Three} three
 * @param {Model} model
 */
function verticesOf(three, model) {
  return meshesOf(model).flatMap(({ geometry, matrixWorld }) => {
    const { position } = geometry.attributes;
    const count = Math.min(position.count, POINTS_PER_MESH);
    return Array.from({ length: count }, (_, index) =>
      new three.Vector3()
        .fromBufferAttribute(position, Math.floor((index * position.count) / count))
        .applyMatrix4(matrixWorld),
    );
  });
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
  return {
    centre,
    radius: radius > 0 ? radius : 1,
    points: verticesOf(three, models),
    floor: ground ? box.min.y : -Infinity,
  };
}
