// A hull or a closest pair. A solid hull can be orbited, with the coral that it wraps inside it.
import { SCREEN_TRIANGLES, STILL_HINT, orbitHint } from './stage.js';
import { meshesOf } from './survey.js';

/** @typedef {import('./state.js').Job} Job */
/** @typedef {import('./mesh_view.js').MeshView} MeshView */

const ELEVATION = 16;
const GLASS = { color: 0x5fa8dc, transparent: true, opacity: 0.2, depthWrite: false };
const EDGE_COLOR = 0x3f86bd;
const CAMERA_OPTIONS = ['azimuth', 'elevation', 'eye', 'look_at', 'fov'];

/**
 * Turns a solid to glass, with its edges drawn, so that what it holds can be seen.
 * @param {MeshView} view
 * @param {import('./mesh_view.js').Model} model
 */
function glaze({ three }, model) {
  for (const mesh of meshesOf(model)) {
    mesh.material = new three.MeshStandardMaterial({ ...GLASS, side: three.DoubleSide });
    const edges = new three.EdgesGeometry(mesh.geometry);
    mesh.add(new three.LineSegments(edges, new three.LineBasicMaterial({ color: EDGE_COLOR })));
  }
  return model;
}

/** @type {NonNullable<import('./scenes.js').Scene['offers']>} */
function offers({ type, summary }, format, mediaType) {
  const isInPlane = summary?.dimensions === 2;
  const hasFaces = summary?.affine_dimension >= 2;
  if (format === 'geojson') return isInPlane;
  if (format === 'svg') return isInPlane || type !== 'hull' || !hasFaces || Boolean(summary?.groups);
  return mediaType.startsWith('model/') || format === 'ply' ? hasFaces : true;
}

/**
 * The pair's coordinates, with every digit, since its two points may differ only in the last.
 * @param {Job} job
 * @param {AbortSignal} signal
 * @returns {Promise<import('./figures.js').Figure[]>}
 */
async function pairFigures(job, signal) {
  if (job.type !== 'closest_pair' || job.summary?.groups || job.params.neighbors) return [];
  /** @type {{indices: number[], points: number[][]}} */
  const { indices, points } = await job.json({ signal });
  return points.map((point, end) => ({ label: `Point ${indices[end]}`, parts: point.map(String) }));
}

/** @type {import('./scenes.js').SceneMaker} */
export function pointsScene(_type, { stage, sprawl }) {
  /** @type {(job: Job, view: MeshView, signal: AbortSignal) => Promise<import('./mesh_view.js').Model[]>} */
  async function loadSolid(job, view, signal) {
    const hull = await view.load(job, {}, signal);
    // The job that gave the points may be gone by now, and the hull is then shown alone.
    const source =
      job.params.points.job && (await sprawl.job(job.params.points.job, { signal }).catch(() => {}));
    if (source?.type !== 'coral' || job.params.columns) return [hull];
    return [glaze(view, hull), await view.load(source, { max_triangles: SCREEN_TRIANGLES }, signal)];
  }

  return {
    async draw({ job }, signal) {
      // Only the picture shows every group, since a mesh has none that is a point or a line.
      const isSolid = job.summary?.affine_dimension === 3 && !job.summary.groups;
      const isLight = job.summary?.faces <= SCREEN_TRIANGLES;
      const framing = { subject: job.id, elevation: ELEVATION };
      const view =
        isSolid &&
        isLight &&
        (await stage.showMesh(job.id, (view) => loadSolid(job, view, signal), framing, signal));
      if (view) return { kind: 'mesh', hint: orbitHint(view), options: {} };
      const figures = await pairFigures(job, signal);
      await stage.showPicture(job, { width: stage.pictureSide() }, signal);
      const whyStill = isLight ? STILL_HINT : 'A still picture, since this hull has too many faces to orbit';
      const hint = isSolid ? whyStill : 'Drop a CSV or another file of points here';
      return { kind: 'picture', hint, options: {}, figures };
    },

    offers,
    idleOptions: (job) => (job.summary?.dimensions === 2 ? CAMERA_OPTIONS : []),
    viewpoint: ({ shown }) => (shown?.kind === 'mesh' && stage.mesh?.cameraOptions()) || {},
  };
}
