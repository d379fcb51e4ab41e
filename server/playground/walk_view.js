// A city at eye level. It draws only while something moves, and fetches more of the city as the walker goes.
import { byId } from './dom.js';
import { dispose, fitToCanvas, loadThree } from './mesh_view.js';
import { meshesOf } from './survey.js';
import { followWalking } from './walk_input.js';
import { WINDOW_REACH, WINDOW_STEP, loadWindow } from './walk_model.js';
import { EYE_HEIGHT, Walker } from './walker.js';

/** @typedef {import('./mesh_view.js').Three} Three */
/** @typedef {import('./walk_model.js').Window} Window */

const FIELD_OF_VIEW = 60; // degrees, from top to bottom
const NEAREST = 0.3; // metres
const HAZE = { color: 0xd3e0ed, from: 90, to: WINDOW_REACH - WINDOW_STEP / 2 }; // it hides the window's edge
const SKY_STOPS = ['#6493d4', '#9ab8e2', '#d3e0ed', '#d3e0ed', '#d3e0ed']; // from the zenith to the nadir
const SKY_ROWS = 128;
const SUN = { color: 0xfff1da, strength: 3, from: [-140, 197, 178] }; // as in the server's pictures
const DAYLIGHT = { above: 0xdbe6ff, below: 0xa39a8a, strength: 1.7 };
const SHADOWS = { side: 2048, reach: 110, stride: 25, lift: 0.15 }; // samples, and then metres
const PACE = { walking: 4, hurried: 16, turning: 1.8 }; // metres and radians a second
const LONGEST_FRAME = 0.25; // seconds
const RADIANS_PER_PIXEL = 0.004;
const LOOK_AHEAD = 50; // metres to the point that a picture of this view looks at

/** Resolves to nothing if three.js is missing, or the browser has no WebGL. */
export async function openWalkView() {
  const three = await loadThree();
  const context = three?.WebGLRenderer && byId('walk', 'canvas').getContext('webgl2', { antialias: true });
  return three && context ? new WalkView(three, context) : undefined;
}

/** @param {Three} three */
function skyOf(three) {
  const canvas = Object.assign(document.createElement('canvas'), { width: 2 * SKY_ROWS, height: SKY_ROWS });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const gradient = context.createLinearGradient(0, 0, 0, SKY_ROWS);
  for (const [index, color] of SKY_STOPS.entries())
    gradient.addColorStop(index / (SKY_STOPS.length - 1), color);
  context.fillStyle = gradient;
  context.fillRect(0, 0, canvas.width, canvas.height);
  return Object.assign(new three.CanvasTexture(canvas, three.EquirectangularReflectionMapping), {
    colorSpace: three.SRGBColorSpace,
  });
}

/** @param {Three} three */
function sunOf(three) {
  const sun = Object.assign(new three.DirectionalLight(SUN.color, SUN.strength), { castShadow: true });
  const { reach, side, lift } = SHADOWS;
  Object.assign(sun.shadow.camera, {
    left: -reach,
    right: reach,
    top: reach,
    bottom: -reach,
    far: 2 * Math.hypot(...SUN.from),
  });
  sun.shadow.mapSize.set(side, side);
  sun.shadow.normalBias = lift;
  return sun;
}

export class WalkView {
  node = byId('walk', 'canvas');
  #renderer;
  #scene;
  #camera;
  #sun;
  #walker;
  #wish;
  /** @type {Window | undefined} */
  #window;
  #start = { x: 0, y: 0 };
  /** @type {AbortController | undefined} */
  #fetching;
  #isDrawDue = false;
  #lastMove = 0; // milliseconds

  /**
   * @param {Three} three
   * @param {WebGL2RenderingContext} context
   */
  constructor(three, context) {
    this.three = three;
    this.#renderer = new three.WebGLRenderer({ canvas: this.node, context });
    Object.assign(this.#renderer.shadowMap, { enabled: true, autoUpdate: false });
    this.#camera = new three.PerspectiveCamera(FIELD_OF_VIEW, 1, NEAREST, 2 * WINDOW_REACH);
    this.#sun = sunOf(three);
    const daylight = new three.HemisphereLight(DAYLIGHT.above, DAYLIGHT.below, DAYLIGHT.strength);
    this.#scene = new three.Scene().add(this.#sun, this.#sun.target, daylight);
    Object.assign(this.#scene, {
      background: skyOf(three),
      fog: new three.Fog(HAZE.color, HAZE.from, HAZE.to),
    });
    this.#walker = new Walker(three);
    this.#wish = followWalking(this.node, {
      look: (right, down) => {
        this.#walker.turn(-right * RADIANS_PER_PIXEL, -down * RADIANS_PER_PIXEL);
        this.draw();
      },
      wake: () => {
        this.#move();
        this.draw();
      },
    });
    new ResizeObserver(() => this.draw()).observe(this.node);
    this.node.addEventListener('webglcontextrestored', () => {
      this.#renderer.shadowMap.needsUpdate = true;
      this.draw();
    });
  }

  /** Where the walker is, in metres east and north. */
  get place() {
    return { x: this.#walker.place.x, y: -this.#walker.place.z };
  }

  /**
   * Puts the walker on the road that is nearest to a place. Changes the view only as it ends.
   * @param {import('./state.js').Job} job
   * @param {{x: number, y: number}} place
   * @param {AbortSignal} signal
   */
  async enter(job, place, signal) {
    const window = await loadWindow(this.three, job, place, signal);
    signal.throwIfAborted();
    this.#fetching?.abort();
    this.#take(window);
    this.#start = place;
    this.reset();
  }

  reset() {
    if (!this.#window) return;
    const { model, x, y } = this.#window;
    const isHeld = Math.max(Math.abs(this.#start.x - x), Math.abs(this.#start.y - y)) < WINDOW_REACH;
    const from = isHeld ? this.#start : this.place;
    const roads = meshesOf(model).filter(({ material }) => Reflect.get(material, 'name') === 'asphalt');
    this.#walker.arrive(new this.three.Vector3(from.x, 0, -from.y), roads);
    this.draw();
  }

  /** The options of a picture that is seen as this view is. */
  cameraOptions() {
    const { heading, pitch } = this.#walker;
    const { x, y } = this.place;
    const ahead = [
      x - LOOK_AHEAD * Math.sin(heading),
      y + LOOK_AHEAD * Math.cos(heading),
      EYE_HEIGHT + LOOK_AHEAD * Math.tan(pitch),
    ];
    const asPoint = (/** @type {number[]} */ point) =>
      point.map((metres) => Number(metres.toFixed(2))).join();
    return { eye: asPoint([x, y, EYE_HEIGHT]), look_at: asPoint(ahead), fov: FIELD_OF_VIEW };
  }

  draw() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => {
      this.#isDrawDue = false;
      if (this.#move()) this.draw();
      this.#render();
    });
  }

  /** @param {Window} window */
  #take(window) {
    if (this.#window) dispose(this.#window.model.removeFromParent());
    this.#window = window;
    this.#scene.add(window.model);
    this.#walker.solid = window.solid;
    this.#renderer.shadowMap.needsUpdate = true;
  }

  // If it fails, the walker stops at the edge of what there is, and the next step tries again.
  async #fetchAhead() {
    const { x, y } = this.place;
    const old = this.#window;
    if (!old || this.#fetching || Math.max(Math.abs(x - old.x), Math.abs(y - old.y)) < WINDOW_STEP * 0.6)
      return;
    const { signal } = (this.#fetching = new AbortController());
    const window = await loadWindow(this.three, old.job, { x, y }, signal).catch(() => undefined);
    this.#fetching = undefined;
    if (!window || signal.aborted) return;
    this.#take(window);
    this.draw();
  }

  /** Follows the clock and not the frames, so that a short press counts on a slow screen. Says whether it moved. */
  #move() {
    const seconds = Math.min((performance.now() - this.#lastMove) / 1000, LONGEST_FRAME);
    const { right, ahead, turn, isHurried } = this.#wish();
    this.#lastMove = performance.now();
    this.#walker.turn(turn * PACE.turning * seconds, 0);
    if (right || ahead) {
      const stride = seconds * (isHurried ? PACE.hurried : PACE.walking);
      this.#walker.step(right * stride, ahead * stride);
      this.#fetchAhead();
    }
    return Boolean(right || ahead || turn);
  }

  /** The sun follows the walker in strides, since its shadows are drawn again whenever it moves. */
  #placeSun() {
    const below = this.#walker.place
      .clone()
      .divideScalar(SHADOWS.stride)
      .round()
      .multiplyScalar(SHADOWS.stride);
    this.#renderer.shadowMap.needsUpdate ||= !below.equals(this.#sun.target.position);
    this.#sun.target.position.copy(below);
    this.#sun.position.fromArray(SUN.from).add(below);
  }

  #render() {
    if (!fitToCanvas(this.#renderer)) return;
    this.#camera.aspect = this.node.clientWidth / this.node.clientHeight;
    this.#camera.updateProjectionMatrix();
    this.#walker.aim(this.#camera);
    this.#placeSun();
    this.#renderer.render(this.#scene, this.#camera);
  }
}
