// A collider's parts: solid, as glass over their mesh, or pulled apart.
import { button, element } from './dom.js';
import { loadSourceMesh } from './source_mesh.js';
import { STILL_HINT, orbitHint } from './stage.js';
import { showsResult } from './state.js';
import { meshesOf } from './survey.js';

/** @typedef {import('./mesh_view.js').MeshView} MeshView */
/** @typedef {import('./mesh_view.js').Model} Model */
/** @typedef {import('three').Mesh<any, import('three').MeshStandardMaterial>} PartMesh */

/**
 * @typedef {object} Parts What is on the stage.
 * @property {MeshView} view
 * @property {{mesh: PartMesh, home: import('three').Vector3, middle: import('three').Vector3}[]} list The
 *   middle is in the mesh's own coordinates.
 * @property {Model} [source]
 */

const ELEVATION = 20;
const SOURCE_LOOK = { color: 0xd8d2c8, flatShading: true };
const EDGE_LOOK = { color: 0x20242b, transparent: true, opacity: 0.3 };
const EDGE_ANGLE = 8; // degrees
const GLASS_OPACITY = 0.45;
const APART_STEPS = 100;
const MOST_APART = 0.8; // of a part's distance from the middle
const PART_COUNTS = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 512, 1024];

/**
 * @param {MeshView} view
 * @param {Model} model
 * @param {Model | undefined} source
 * @returns {Parts}
 */
function prepare(view, model, source) {
  const { three } = view;
  const list = /** @type {PartMesh[]} */ (meshesOf(model)).map((mesh) => {
    mesh.add(
      new three.LineSegments(
        new three.EdgesGeometry(mesh.geometry, EDGE_ANGLE),
        new three.LineBasicMaterial(EDGE_LOOK),
      ),
    );
    // A flat side lies in the mesh's own surface, and must not flicker with it.
    Object.assign(mesh.material, { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -1 });
    const middle = new three.Box3()
      .setFromBufferAttribute(mesh.geometry.attributes.position)
      .getCenter(new three.Vector3());
    return { mesh, home: mesh.position.clone(), middle };
  });
  for (const mesh of source ? meshesOf(source) : [])
    mesh.material = new three.MeshStandardMaterial({ ...SOURCE_LOOK, side: three.DoubleSide });
  return { view, list, source };
}

/**
 * Each part shrinks about its own middle, which looks like pulling them apart but keeps them in the picture.
 * @param {Parts} parts
 * @param {number} apart From 0 to 1.
 * @param {boolean} showsSource
 */
function arrange({ view, list, source }, apart, showsSource) {
  const isGlass = showsSource && Boolean(source) && apart === 0;
  const scale = 1 / (1 + MOST_APART * apart);
  for (const { mesh, home, middle } of list) {
    mesh.scale.setScalar(scale);
    mesh.position.copy(home).addScaledVector(middle, 1 - scale);
    Object.assign(mesh.material, {
      transparent: isGlass,
      opacity: isGlass ? GLASS_OPACITY : 1,
      needsUpdate: true,
    });
  }
  if (source) source.visible = isGlass;
  view.draw();
}

/** @type {import('./scenes.js').SceneMaker} */
export function colliderScene(type, playground) {
  const { stage, sprawl } = playground;
  const counter = element('input', { type: 'range', min: 0, max: PART_COUNTS.length - 1, oninput: recount });
  const count = element('span', { class: 'count' });
  const apart = element('input', { type: 'range', min: 0, max: APART_STEPS, value: 0, oninput: show });
  const over = button('Over the mesh', toggleSource, { class: 'quiet' });
  let showsSource = true;
  /** @type {Parts | undefined} */
  let parts;

  function recount() {
    playground.change({ max_parts: PART_COUNTS[counter.valueAsNumber] }, 'param-max_parts');
  }

  function toggleSource() {
    showsSource = !showsSource || apart.valueAsNumber > 0;
    apart.valueAsNumber = 0;
    show();
  }

  function show() {
    over.setAttribute(
      'aria-pressed',
      String(showsSource && apart.valueAsNumber === 0 && Boolean(parts?.source)),
    );
    if (parts) arrange(parts, apart.valueAsNumber / APART_STEPS, showsSource);
  }

  return {
    tools: [element('label', {}, 'Parts', counter), count, element('label', {}, 'Apart', apart), over],

    showTools(state) {
      const most = state.settings.params.max_parts ?? type.schema.properties.max_parts.default;
      counter.valueAsNumber = PART_COUNTS.findIndex((each) => each >= most);
      counter.setAttribute('aria-valuetext', (count.textContent = `${most} at most`));
      apart.disabled = !showsResult(state) || state.shown?.kind !== 'mesh';
      over.disabled = apart.disabled || !parts?.source;
    },

    async draw({ job }, signal) {
      /** @type {Parts | undefined} */
      let loaded;
      /** @param {MeshView} view */
      async function load(view) {
        const [model, source] = await Promise.all([
          view.load(job, {}, signal),
          loadSourceMesh(sprawl, view, job.params.mesh, signal),
        ]);
        loaded = prepare(view, model, source);
        return source ? [model, source] : [model];
      }
      // The camera stays where it is while only the number of parts changes.
      const view = await stage.showMesh(
        job.id,
        load,
        { subject: JSON.stringify(job.params.mesh), elevation: ELEVATION },
        signal,
      );
      parts = loaded ?? parts;
      show();
      if (view) return { kind: 'mesh', hint: `${orbitHint(view)}. Drop a mesh here`, options: {} };
      await stage.showPicture(job, { width: stage.pictureSide(), background: 'transparent' }, signal);
      return { kind: 'picture', hint: STILL_HINT, options: {} };
    },

    viewpoint: ({ shown }) => (shown?.kind === 'mesh' && stage.mesh?.cameraOptions()) || {},
  };
}
