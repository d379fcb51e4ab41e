// Where results are shown: a picture or a mesh, under the tools of the job's type.
import { byId, fill } from './dom.js';
import { MapView } from './map_view.js';
import { openMeshView } from './mesh_view.js';

/** @typedef {import('../sprawl.js').Job<any>} Job */

/**
 * @typedef {object} Actions What a type's tools may ask of the page.
 * @property {(changes: Record<string, any>) => void} change Sets parameters, and runs the job again.
 * @property {(type: string, params: Record<string, any>) => void} open Turns to another job.
 * @property {(work: (signal: AbortSignal) => Promise<unknown>) => void} redraw Replaces the drawing under way.
 * @property {(id: string) => Promise<Job>} job
 */

/** @typedef {{show(job: Job, signal: AbortSignal): Promise<void>}} Scene How one type is shown. */

export class Stage {
  map = new MapView();
  overlay = byId('overlay', 'canvas');

  clear() {
    this.setTools([], '');
    this.map.tool = undefined;
    this.map.reset();
    this.overlay.width = 0;
  }

  /**
   * @param {Node[]} tools
   * @param {string} hint
   */
  setTools(tools, hint) {
    // Tools that stay are left in place, so that they keep the focus.
    const bar = byId('tools');
    if (tools.length !== bar.childNodes.length || tools.some((tool, i) => tool !== bar.childNodes[i]))
      fill(bar, tools);
    byId('hint').textContent = hint;
  }

  /** The pixels that a picture needs to look sharp here, in steps so that the server's cache is of use. */
  pictureSide() {
    const { clientWidth, clientHeight } = byId('stage');
    return Math.min(
      Math.ceil((Math.min(clientWidth, clientHeight) * devicePixelRatio) / 200) * 200 || 200,
      2000,
    );
  }

  /**
   * @param {Job} job
   * @param {Record<string, any>} options
   * @param {AbortSignal} signal
   * @param {import('./map_view.js').DetailSource} [detailSource]
   */
  async showPicture(job, options, signal, detailSource) {
    const picture = await job.blob('png', options, { signal });
    await this.map.show(picture, `The result of the ${job.type.replace('_', ' ')} job`, signal, detailSource);
    this.#reveal(job, 'picture');
  }

  /**
   * Shows the models that `load` makes, if this page can show meshes at all.
   * @param {Job} job
   * @param {(view: import('./mesh_view.js').MeshView) => Promise<import('./mesh_view.js').Model[]>} load
   * @param {number} elevation
   * @param {AbortSignal} signal
   */
  async showMesh(job, load, elevation, signal) {
    const view = await openMeshView();
    if (!view) return undefined;
    const models = await load(view);
    signal.throwIfAborted();
    this.#reveal(job, 'mesh');
    view.show(models, elevation);
    return { view, models };
  }

  /**
   * @param {Job} job
   * @param {'picture' | 'mesh'} kind
   */
  #reveal(job, kind) {
    this.map.node.hidden = kind !== 'picture';
    byId('mesh').hidden = kind !== 'mesh';
    Object.assign(byId('stage').dataset, { job: job.id, shows: kind });
  }
}
