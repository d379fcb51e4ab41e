// Fetches the part of a city that lies round a walker, and readies it for the screen.
import { meshesOf } from './survey.js';

/** @typedef {import('./mesh_view.js').Three} Three */
/** @typedef {import('./state.js').Job} Job */

/** @typedef {{model: import('./mesh_view.js').Model, solid?: import('./mesh_view.js').Model, job: Job, x: number, y: number}} Window */

export const WINDOW_REACH = 400; // metres from its middle to each side
export const WINDOW_STEP = 100; // between middles, so that the server's cache is of use
const PARTS = 'terrain,water,streets,highways,bridges,buildings,trees,lamps,collision';
const ANISOTROPY = 8;

/**
 * A plain file has a node for each tree and lamp, which would take a draw call each.
 * @param {Three} three
 * @param {import('./mesh_view.js').Model} model
 */
function gatherInstances(three, model) {
  /** @type {Map<unknown, import('three').Mesh[]>} */
  const groups = new Map();
  for (const mesh of meshesOf(model)) {
    if (!groups.has(mesh.geometry)) groups.set(mesh.geometry, []);
    groups.get(mesh.geometry)?.push(mesh);
  }
  for (const meshes of groups.values()) {
    if (meshes.length === 1) continue;
    const copies = new three.InstancedMesh(meshes[0].geometry, meshes[0].material, meshes.length);
    for (const [index, mesh] of meshes.entries())
      copies.setMatrixAt(index, mesh.removeFromParent().matrixWorld);
    model.add(copies);
  }
}

/**
 * @param {Three} three
 * @param {Job} job
 * @param {{x: number, y: number}} place In metres east and north.
 * @param {AbortSignal} signal
 * @returns {Promise<Window>}
 */
export async function loadWindow(three, job, place, signal) {
  const [x, y] = [place.x, place.y].map((metres) => WINDOW_STEP * Math.round(metres / WINDOW_STEP));
  const { world_width, world_height } = job.params;
  const bbox = [
    Math.max(x - WINDOW_REACH, 0),
    Math.max(y - WINDOW_REACH, 0),
    Math.min(x + WINDOW_REACH, world_width),
    Math.min(y + WINDOW_REACH, world_height),
  ].join();
  const glb = await job.blob('glb', { detail: 'streets', bbox, parts: PARTS }, { signal });
  const model = (await new three.GLTFLoader().parseAsync(await glb.arrayBuffer(), '')).scene;
  model.updateMatrixWorld();
  const solid = model.getObjectByName('collision');
  if (solid) solid.visible = false;
  gatherInstances(three, model);
  for (const mesh of meshesOf(model)) {
    mesh.castShadow = mesh.receiveShadow = true;
    const { map } = /** @type {import('three').MeshStandardMaterial} */ (mesh.material);
    if (map) map.anisotropy = ANISOTROPY;
  }
  return { model, solid, job, x, y };
}
