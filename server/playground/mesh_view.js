// Meshes to orbit. It draws only when something changes.
import { byId } from './dom.js';
import { loadThree } from './libraries.js';
import { Orbit } from './orbit.js';
import { meshesOf, survey } from './survey.js';

/** @typedef {typeof import('./three.js')} Three */
/** @typedef {import('three').Object3D} Model */

const SUN = { color: 0xfff4e6, strength: 2.6, toward: [-0.6, 0.9, 0.6] };
const SKY = { above: 0xffffff, below: 0x8a7f80, strength: 1.7 };
const POINT_DIGITS = 9; // enough for metres on a map of the Earth

/** @type {MeshView | undefined} */
let opened;

/** Resolves to nothing if three.js is missing, or the browser has no WebGL. */
export async function openMeshView() {
  const three = await loadThree();
  const context = three?.WebGLRenderer && byId('mesh', 'canvas').getContext('webgl2', { antialias: true });
  return three && context ? (opened ??= new MeshView(three, context)) : undefined;
}

/** @param {Model} model */
export function dispose(model) {
  model.traverse((node) => {
    const material = Reflect.get(node, 'material');
    const textures = Object.values(material ?? {}).filter((value) => value?.isTexture);
    for (const held of [Reflect.get(node, 'geometry'), ...textures, material]) held?.dispose();
  });
}

/**
 * Gives a renderer as many pixels as its canvas has on the screen. Returns whether it has any.
 * @param {import('three').WebGLRenderer} renderer
 */
export function fitToCanvas(renderer) {
  const { clientWidth, clientHeight, width, height } = renderer.domElement;
  const isFitted =
    width === Math.floor(clientWidth * devicePixelRatio) &&
    height === Math.floor(clientHeight * devicePixelRatio);
  if (clientWidth > 0 && !isFitted)
    renderer.setDrawingBufferSize(clientWidth, clientHeight, devicePixelRatio);
  return clientWidth > 0;
}

export class MeshView {
  node = byId('mesh', 'canvas');
  #renderer;
  #scene;
  #models;
  /** @type {Model | undefined} */
  #standIn;
  /** @type {import('./survey.js').Survey | undefined} */
  #survey;
  #isDrawDue = false;

  /**
   * @param {Three} three
   * @param {WebGL2RenderingContext} context
   */
  constructor(three, context) {
    this.three = three;
    this.orbit = new Orbit(three, this.node, () => this.draw());
    this.#renderer = new three.WebGLRenderer({ canvas: this.node, context, alpha: true });
    this.#models = new three.Group();
    const sun = new three.DirectionalLight(SUN.color, SUN.strength);
    sun.position.fromArray(SUN.toward);
    this.orbit.camera.add(sun, sun.target); // the light moves with the viewer, so no side is ever dark
    const sky = new three.HemisphereLight(SKY.above, SKY.below, SKY.strength);
    this.#scene = new three.Scene().add(this.orbit.camera, this.#models, sky);
    new ResizeObserver(() => this.draw()).observe(this.node);
    this.node.addEventListener('webglcontextrestored', () => this.draw());
  }

  /**
   * @param {import('./state.js').Job} job
   * @param {import('./state.js').Values} options
   * @param {AbortSignal} signal
   * @returns {Promise<Model>}
   */
  async load(job, options, signal) {
    const glb = await job.blob('glb', options, { signal });
    return (await new this.three.GLTFLoader().parseAsync(await glb.arrayBuffer(), '')).scene;
  }

  /**
   * @param {Model[] | undefined} models Nothing to keep those on show.
   * @param {import('./orbit.js').Framing} framing
   */
  show(models, framing) {
    this.showInstead(undefined);
    if (models) {
      dispose(this.#models);
      this.#models.clear().add(...models);
      this.#survey = survey(this.three, this.#models, framing.ground);
    }
    if (this.#survey) this.orbit.frame(framing, this.#survey);
  }

  /** @param {Model | undefined} standIn Takes the models' place until they are shown again. */
  showInstead(standIn) {
    if (this.#standIn && this.#standIn !== standIn) dispose(this.#standIn.removeFromParent());
    if (standIn) this.#scene.add(standIn);
    this.#standIn = standIn;
    this.#models.visible = !standIn;
    this.draw();
  }

  triangles() {
    const corners = meshesOf(this.#models).map(
      ({ geometry }) => (geometry.index ?? geometry.attributes.position).count,
    );
    return corners.reduce((sum, count) => sum + count, 0) / 3;
  }

  draw() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => {
      this.#isDrawDue = false;
      if (!fitToCanvas(this.#renderer)) return;
      this.orbit.focus();
      this.#renderer.render(this.#scene, this.orbit.camera);
    });
  }

  /** The options of a picture that is seen as this view is, for a job whose coordinates are the mesh's. */
  cameraOptions() {
    const { azimuth, elevation, zoom, isPanned, eye, target, fov } = this.orbit.viewpoint();
    return zoom === 1 && !isPanned
      ? { azimuth, elevation }
      : { eye: asPoint(eye), look_at: asPoint(target), fov };
  }
}

/** @param {number[]} coordinates */
function asPoint(coordinates) {
  return coordinates.map((value) => Number(value.toPrecision(POINT_DIGITS))).join();
}
