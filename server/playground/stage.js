// Where results are shown: a picture or a map, a mesh, or a city in 3D. What is on it already is not fetched again.
import { byId } from './dom.js';
import { MapView } from './map_view.js';
import { openMeshView } from './mesh_view.js';
import { fitsMercator, openStreetMaps } from './street_map.js';

/** @typedef {import('./state.js').Job} Job */
/** @typedef {import('./mesh_view.js').MeshView} MeshView */

const SIDE_STEP = 200; // pictures come in steps of size, so that the server's cache is of use
const LONGEST_SIDE = 2400;

/** A mesh with more triangles is slow to fetch and to turn, so the server is asked to simplify it. */
export const SCREEN_TRIANGLES = 1_000_000;
const LEAST_OF_BUDGET = 0.7; // a simplified mesh has at least this share of them

export const STILL_HINT = 'A still picture, since this browser or server cannot show 3D';

export class Stage {
  map = new MapView();
  overlay = byId('overlay', 'canvas');
  marks = byId('marks');
  /** @type {MeshView | undefined} Once a mesh has been shown. */
  mesh;
  /** @type {import('./city_view.js').CityView | undefined} Once a city has been shown in 3D. */
  city;
  /** @type {import('./street_map.js').StreetMaps | undefined} */
  #streetMaps;
  #pictureUrl = '';
  #meshName = '';

  resetViews() {
    this.map.reset();
    this.mesh?.orbit.forget();
    this.city?.forget();
  }

  /** The pixels along the side of a square picture that looks sharp here. */
  pictureSide() {
    const { clientWidth, clientHeight } = byId('stage');
    const pixels = Math.max(Math.min(clientWidth, clientHeight) * Math.max(devicePixelRatio, 1.5), 1);
    return Math.min(Math.ceil(pixels / SIDE_STEP) * SIDE_STEP, LONGEST_SIDE);
  }

  /**
   * @param {Job} job
   * @param {import('./state.js').Values} options
   * @param {AbortSignal} signal
   * @param {import('./map_view.js').Sharpener} [sharpener]
   */
  async showPicture(job, options, signal, sharpener) {
    const url = job.url('png', options);
    if (url === this.#pictureUrl) return;
    const picture = await job.blob('png', options, { signal });
    await this.map.show(picture, `The result of the ${job.type.replace('_', ' ')} job`, signal, sharpener);
    this.#pictureUrl = url;
  }

  /**
   * Shows a city's vector tiles. Resolves to whether this page can.
   * @param {import('../sprawl.js').Sprawl} sprawl
   * @param {Job} job
   * @param {AbortSignal} signal
   */
  async showStreetMap(sprawl, job, signal) {
    if (job.links.style === this.#pictureUrl) return true;
    const maps = fitsMercator(job) && (this.#streetMaps ??= await openStreetMaps());
    if (!maps) return false;
    await maps.show(sprawl, job, this.map, signal);
    this.#pictureUrl = job.links.style;
    return true;
  }

  /**
   * Shows the models that `load` makes. Resolves to nothing if this page cannot show meshes.
   * @param {string} name Equal for equal models.
   * @param {(view: MeshView) => Promise<import('./mesh_view.js').Model[]>} load
   * @param {import('./orbit.js').Framing} framing
   * @param {AbortSignal} signal
   */
  async showMesh(name, load, framing, signal) {
    const view = (this.mesh ??= await openMeshView());
    if (!view) return undefined;
    const models = name === this.#meshName ? undefined : await load(view);
    signal.throwIfAborted();
    view.show(models, framing);
    this.#meshName = name;
    return view;
  }
}

/** @param {MeshView} view */
export function orbitHint(view) {
  const isSimplified = view.triangles() >= LEAST_OF_BUDGET * SCREEN_TRIANGLES;
  return isSimplified
    ? 'Drag to orbit. This view may be simplified; downloads are whole'
    : 'Drag to orbit, scroll to zoom';
}
