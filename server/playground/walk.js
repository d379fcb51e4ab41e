// The camera in a city's streets: it goes where the keys and the pointer take a walker.
import { followWalking } from './walk_input.js';
import { EYE_HEIGHT, Walker } from './walker.js';

/** @typedef {import('./city_tiles.js').CityTiles} CityTiles */
/** @typedef {import('./city_tiles.js').Place} Place */

const FIELD_OF_VIEW = 60; // degrees, from top to bottom
const PACE = { walking: 4, hurried: 16, turning: 1.8 }; // metres and radians a second
const LONGEST_FRAME = 0.25; // seconds
const RADIANS_PER_PIXEL = 0.004;
const LOOK_AHEAD = 50; // metres to the point that a picture of this view looks at

export class Walk {
  #three;
  #walker;
  #wish;
  #start = { x: 0, y: 0 };
  #lastMove = 0; // milliseconds

  /**
   * @param {import('./mesh_view.js').Three} three
   * @param {HTMLElement} node
   * @param {() => void} onMove
   */
  constructor(three, node, onMove) {
    this.#three = three;
    this.camera = new three.PerspectiveCamera(FIELD_OF_VIEW);
    this.#walker = new Walker(three);
    this.#wish = followWalking(node, {
      look: (right, down) => {
        if (!this.#walker.tiles) return;
        this.#walker.turn(-right * RADIANS_PER_PIXEL, -down * RADIANS_PER_PIXEL);
        onMove();
      },
      wake: () => {
        this.move();
        onMove();
      },
    });
  }

  /** Where the feet are. */
  get focus() {
    return this.#walker.place;
  }

  /** The same, in metres east and north. */
  get place() {
    return { x: this.focus.x, y: -this.focus.z };
  }

  /** Radians to the left of north. */
  get heading() {
    return this.#walker.heading;
  }

  /** @param {CityTiles | undefined} tiles Without any, it takes no input. */
  use(tiles) {
    this.#walker.tiles = tiles;
  }

  /** @param {Place} place The walker is put on the nearest road, whose tile must be on show. */
  begin(place) {
    this.#start = place;
    this.#walker.arrive(new this.#three.Vector3(place.x, 0, -place.y));
  }

  /** Goes back to the start, or to the nearest road if that is out of reach. */
  reset() {
    const { x, y } = this.#start;
    this.begin(this.#walker.hasFloorAt(new this.#three.Vector3(x, 0, -y)) ? this.#start : this.place);
  }

  /** Follows the clock and not the frames, so that a short press counts on a slow screen. Says whether it moved. */
  move() {
    if (!this.#walker.tiles) return false;
    const seconds = Math.min((performance.now() - this.#lastMove) / 1000, LONGEST_FRAME);
    const { right, ahead, turn, isHurried } = this.#wish();
    const stride = seconds * (isHurried ? PACE.hurried : PACE.walking);
    this.#lastMove = performance.now();
    this.#walker.turn(turn * PACE.turning * seconds, 0);
    if (right || ahead) this.#walker.step(right * stride, ahead * stride);
    this.#walker.aim(this.camera);
    return Boolean(right || ahead || turn);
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
}
