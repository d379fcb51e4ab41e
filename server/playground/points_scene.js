// A hull or a closest pair. A solid hull can be orbited, with the coral that it wraps inside it.
import { MAX_MESH_PARTICLES } from './coral_scene.js';

const MAX_MESH_VERTICES = 200_000;

/** @type {(stage: import('./stage.js').Stage, actions: import('./stage.js').Actions) => import('./stage.js').Scene} */
export function pointsScene(stage, actions) {
  /** @type {(job: import('./stage.js').Job, view: import('./mesh_view.js').MeshView, signal: AbortSignal) => Promise<import('./mesh_view.js').Model[]>} */
  async function loadSolid(job, view, signal) {
    const hull = await view.load(await job.blob('glb', {}, { signal }));
    const source = job.params.points.job && (await actions.job(job.params.points.job).catch(() => undefined));
    if (source?.type !== 'coral' || source.params.particles > MAX_MESH_PARTICLES) return [hull];
    return [view.glaze(hull), await view.load(await source.blob('glb', {}, { signal }))];
  }

  return {
    async show(job, signal) {
      const isSolid = job.summary?.affine_dimension === 3 && job.summary.vertices <= MAX_MESH_VERTICES;
      const shown =
        isSolid && (await stage.showMesh(job, (view) => loadSolid(job, view, signal), 16, signal));
      if (!shown) await stage.showPicture(job, { width: Math.round(1.5 * stage.pictureSide()) }, signal);
      stage.setTools(
        [],
        `${shown ? 'Drag to orbit. ' : ''}Drop a CSV, OBJ, PLY or other file of points here`,
      );
    },
  };
}
