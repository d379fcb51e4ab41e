// A coral's growth in motion. The server's meshes come too slowly for that, so cubes stand in for them.
import { keepLatest } from './outage.js';

/** @typedef {import('./mesh_view.js').MeshView} MeshView */

const MOST_CUBES = 100_000; // in a larger coral each cube stands for several particles
const CUBE_SIDE = 1.3;
const USUAL_COLOR = '#b8372f';
const TIP_COLOR = '#ffd9a8';

const loadPositions = keepLatest(async (job) => (await job.arrays()).positions.data);

/**
 * Cubes for the particles, paler the later they came.
 * @param {MeshView} view
 * @param {import('./state.js').Job} coral
 * @param {string} [color]
 * @returns {Promise<(particles: number) => void>} Shows only so many of the first, in place of the mesh.
 */
export async function makeGrowth(view, coral, color = USUAL_COLOR) {
  const { three } = view;
  const positions = /** @type {Int32Array} */ (await loadPositions(coral));
  const stride = Math.ceil(coral.summary?.particles / MOST_CUBES);
  const count = Math.ceil(coral.summary?.particles / stride);
  const side = CUBE_SIDE * Math.cbrt(stride);
  const cubes = new three.InstancedMesh(
    new three.BoxGeometry(side, side, side),
    new three.MeshStandardMaterial(),
    count,
  );
  const [place, position, shade] = [new three.Matrix4(), new three.Vector3(), new three.Color()];
  const [first, last] = [new three.Color(color), new three.Color(TIP_COLOR)];
  for (let index = 0; index < count; index++) {
    cubes.setMatrixAt(index, place.makeTranslation(position.fromArray(positions, 3 * index * stride)));
    cubes.setColorAt(index, shade.lerpColors(first, last, index / count));
  }
  cubes.computeBoundingSphere();
  return (particles) => {
    cubes.count = Math.ceil(particles / stride);
    view.showInstead(cubes);
  };
}
