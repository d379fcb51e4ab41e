// The camera over a city: it orbits a place on the ground, from as far as the whole world down to a roof.
import { followKeys } from './gestures.js';
import { RADIANS, clamp } from './numbers.js';

/** @typedef {import('./mesh_view.js').Three} Three */
/** @typedef {import('./city_tiles.js').CityTiles} CityTiles */
/** @typedef {import('./city_tiles.js').Place & {reach: number}} Area A place, with the metres to each side. */

export const FIRST_ELEVATION = 38; // degrees, like the next three
const FIRST_AZIMUTH = 23;
const FIELD_OF_VIEW = 40; // from top to bottom
const LOWEST_ELEVATION = 3;
const NEAREST = 12; // metres from the place, and above any roof
const HEADROOM = 3;
const FARTHEST = 3; // times the distance from which the whole world is first seen
const FRAME = { high: 1.2, wide: 1.5 }; // what an area takes of the view, in its own reaches
const KEY_TURN = 0.12; // radians
const DIVE = 5; // a double click comes so many times closer

/** @param {import('./state.js').Job} job */
export function wholeArea({ params: { world_width, world_height } }) {
  return { x: world_width / 2, y: world_height / 2, reach: Math.max(world_width, world_height) / 2 };
}

export class Flight {
  #three;
  #node;
  #controls;
  /** @type {CityTiles | undefined} */
  #tiles;

  /**
   * @param {Three} three
   * @param {HTMLElement} node
   * @param {{move(): void, leap(): void}} listener `leap` is called just before the camera goes far at once.
   */
  constructor(three, node, listener) {
    this.#three = three;
    this.#node = node;
    this.camera = new three.PerspectiveCamera(FIELD_OF_VIEW);
    this.#controls = Object.assign(new three.OrbitControls(this.camera, node), {
      enabled: false,
      zoomToCursor: true,
      zoomSpeed: 3,
      screenSpacePanning: false,
      minDistance: NEAREST,
      maxPolarAngle: (90 - LOWEST_ELEVATION) * RADIANS,
    });
    this.#controls.addEventListener('start', () => this.#aimAtGround());
    this.#controls.addEventListener('change', () => {
      this.#keepInBounds();
      listener.move();
    });
    followKeys(node, {
      move: (right, down) => this.#step(KEY_TURN * right, KEY_TURN * down, 1),
      zoom: (factor) => this.#step(0, 0, factor),
      reset: () => this.reset(),
    });
    node.addEventListener('dblclick', (event) => {
      const point = this.#pointUnder(event);
      if (!point) return;
      listener.leap();
      this.#place(point, this.#offset().setLength(point.distanceTo(this.camera.position) / DIVE));
    });
  }

  /** The point on the ground that it looks at. */
  get focus() {
    return this.#controls.target;
  }

  /** @param {CityTiles | undefined} tiles Without any, it takes no input. */
  use(tiles) {
    this.#tiles = tiles;
    this.#controls.enabled = Boolean(tiles);
    if (tiles)
      this.#controls.maxDistance = Math.max(FARTHEST * this.#distanceFor(wholeArea(tiles.job)), NEAREST);
  }

  reset() {
    if (this.#tiles) this.frame(wholeArea(this.#tiles.job));
  }

  /**
   * @param {Area} area
   * @param {number} [azimuth] In radians.
   */
  frame(area, azimuth = FIRST_AZIMUTH * RADIANS) {
    const focus = new this.#three.Vector3(area.x, 0, -area.y);
    const polar = (90 - FIRST_ELEVATION) * RADIANS;
    focus.y = this.#tiles?.heightAt(focus) ?? this.focus.y;
    this.#place(focus, focus.clone().setFromSphericalCoords(this.#distanceFor(area), polar, azimuth));
  }

  /** The options of a picture that is seen as this view is. */
  cameraOptions() {
    const { radius, phi, theta } = new this.#three.Spherical().setFromVector3(this.#offset());
    const angles = { azimuth: Math.round(theta / RADIANS), elevation: Math.round(90 - phi / RADIANS) };
    const whole = this.#tiles ? this.#distanceFor(wholeArea(this.#tiles.job)) : radius;
    const zoom = Number((whole / radius).toPrecision(3));
    if (zoom <= 1) return angles;
    return { ...angles, zoom, center_x: Math.round(this.focus.x), center_y: Math.round(-this.focus.z) };
  }

  /** @param {Area} area */
  #distanceFor({ reach }) {
    const aspect = this.#node.clientWidth / this.#node.clientHeight || 1;
    return (reach * Math.max(FRAME.high, FRAME.wide / aspect)) / Math.tan((FIELD_OF_VIEW / 2) * RADIANS);
  }

  #offset() {
    return this.camera.position.clone().sub(this.focus);
  }

  /** @type {(focus: import('three').Vector3, offset: import('three').Vector3) => void} */
  #place(focus, offset) {
    this.focus.copy(focus);
    this.camera.position.copy(focus).add(offset);
    this.#controls.update();
  }

  /** @type {(right: number, down: number, factor: number) => void} */
  #step(right, down, factor) {
    if (!this.#tiles) return;
    this.#aimAtGround();
    const { radius, phi, theta } = new this.#three.Spherical().setFromVector3(this.#offset());
    const place = new this.#three.Spherical(
      radius / factor,
      clamp(phi + down, 0, this.#controls.maxPolarAngle),
      theta + right,
    );
    this.#place(this.focus, this.#offset().setFromSpherical(place.makeSafe()));
  }

  /** @param {MouseEvent} event */
  #pointUnder({ offsetX, offsetY }) {
    const { clientWidth, clientHeight } = this.#node;
    const { position } = this.camera;
    this.camera.updateMatrixWorld();
    const toward = new this.#three.Vector3(
      (2 * offsetX) / clientWidth - 1,
      1 - (2 * offsetY) / clientHeight,
      0,
    );
    return this.#tiles?.hits(position, toward.unproject(this.camera).sub(position).normalize(), Infinity)[0]
      ?.point;
  }

  /** Panning and zooming keep the focus level, so it is slid along the line of sight until it is on the ground. */
  #aimAtGround() {
    const [hit] =
      this.#tiles?.hits(this.camera.position, this.#offset().negate().normalize(), Infinity) ?? [];
    if (hit?.distance > NEAREST) this.focus.copy(hit.point);
  }

  // A limit on the angle is not enough: the user can pan, or zoom, into a hill.
  #keepInBounds() {
    if (!this.#tiles) return;
    const { world_width, world_height } = this.#tiles.job.params;
    const { focus, camera } = this;
    const offset = this.#offset();
    focus.set(clamp(focus.x, 0, world_width), focus.y, clamp(focus.z, -world_height, 0));
    camera.position.copy(focus).add(offset);
    camera.position.y = Math.max(
      camera.position.y,
      (this.#tiles.heightAt(camera.position) ?? -Infinity) + HEADROOM,
    );
    camera.lookAt(focus);
  }
}
