// The sky, the haze and the sun over a city, from any height.
import { contextOf, element } from './dom.js';

/** @typedef {import('./mesh_view.js').Three} Three */

const HAZE = { color: 0xd3e0ed, from: 120, to: 3000 }; // metres, at eye level
const HAZE_GROWTH = { from: 2, to: 10 }; // for each metre between the viewer and what they look at
const SKY_STOPS = ['#6493d4', '#9ab8e2', '#d3e0ed', '#d3e0ed', '#d3e0ed']; // from the zenith to the nadir
const SKY_ROWS = 128;
const SUN = { color: 0xfff1da, strength: 3, from: [-1.1, 1.54, 1.39] }; // as in the server's pictures
const DAYLIGHT = { above: 0xdbe6ff, below: 0xa39a8a, strength: 1.7 };
const SHADOW_SAMPLES = 2048; // along a side
const SHADOW_REACH = { least: 128, most: 2048 }; // metres to each side; there are none from further away
const SHADOW_STRIDE = 1 / 4; // this and the next are shares of their reach
const SHADOW_LIFT = 1 / 700;

/** @param {Three} three */
function skyOf(three) {
  const canvas = element('canvas', { width: 2 * SKY_ROWS, height: SKY_ROWS });
  const context = contextOf(canvas);
  const gradient = context.createLinearGradient(0, 0, 0, SKY_ROWS);
  for (const [index, color] of SKY_STOPS.entries())
    gradient.addColorStop(index / (SKY_STOPS.length - 1), color);
  context.fillStyle = gradient;
  context.fillRect(0, 0, canvas.width, canvas.height);
  return Object.assign(new three.CanvasTexture(canvas, three.EquirectangularReflectionMapping), {
    colorSpace: three.SRGBColorSpace,
  });
}

export class Daylight {
  #sun;
  #haze;
  #reach = 0;

  /**
   * @param {Three} three
   * @param {import('three').Scene} scene
   */
  constructor(three, scene) {
    this.#sun = Object.assign(new three.DirectionalLight(SUN.color, SUN.strength), { castShadow: true });
    this.#sun.shadow.mapSize.set(SHADOW_SAMPLES, SHADOW_SAMPLES);
    this.#sun.shadow.autoUpdate = false;
    this.#haze = new three.Fog(HAZE.color);
    scene.add(
      this.#sun,
      this.#sun.target,
      new three.HemisphereLight(DAYLIGHT.above, DAYLIGHT.below, DAYLIGHT.strength),
    );
    Object.assign(scene, { background: skyOf(three), fog: this.#haze });
  }

  /** The metres beyond which all is haze. */
  get sight() {
    return this.#haze.far;
  }

  redrawShadows() {
    this.#sun.shadow.needsUpdate = true;
  }

  /**
   * The sun follows in strides, since its shadows are drawn again whenever it moves.
   * @param {import('three').Vector3} focus What the viewer looks at, or stands on.
   * @param {number} distance From there to the viewer.
   */
  follow(focus, distance) {
    this.#haze.near = HAZE.from + HAZE_GROWTH.from * distance;
    this.#haze.far = HAZE.to + HAZE_GROWTH.to * distance;
    const { shadow, target, position } = this.#sun;
    const wanted = 2 ** Math.ceil(Math.log2(Math.max(distance, SHADOW_REACH.least)));
    const reach = Math.min(wanted, SHADOW_REACH.most);
    const stride = SHADOW_STRIDE * reach;
    const below = focus.clone().divideScalar(stride).round().multiplyScalar(stride);
    shadow.intensity = wanted > reach ? 0 : 1;
    if (reach === this.#reach && below.equals(target.position)) return;
    this.#reach = reach;
    target.position.copy(below);
    position.fromArray(SUN.from).multiplyScalar(reach).add(below);
    const far = 2 * position.distanceTo(below);
    Object.assign(shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = SHADOW_LIFT * reach;
    this.redrawShadows();
  }
}
