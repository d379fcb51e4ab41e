// A city's 3D tiles, seen in flight or on foot. It draws only when something changes.
import { CityTiles } from './city_tiles.js';
import { Daylight } from './daylight.js';
import { byId } from './dom.js';
import { Flight, wholeArea } from './flight.js';
import { Glide } from './glide.js';
import { loadThree } from './libraries.js';
import { fitToCanvas } from './mesh_view.js';
import { Walk } from './walk.js';

/** @typedef {import('./mesh_view.js').Three} Three */
/** @typedef {import('./state.js').Job} Job */
/** @typedef {import('./flight.js').Area} Area */

const LABELS = {
  flight: 'The city from the air. Arrow keys turn it, plus and minus zoom, and 0 resets it.',
  walk: 'The city at eye level. W, A, S and D or the arrow keys walk and turn, and Shift runs.',
};
const NEAR_PLANE = { least: 0.3, share: 1 / 10 }; // metres, and of the height above the ground
const FIRST_SIGHT_PIXELS = 256; // a flight begins once its area is there this sharply
const LONGEST_WAIT_MS = 1500; // for a changed city to be as sharp as the one that it replaces
// Metres to each side: in which a walk looks for a road, and in which the streets are loaded even behind one's back.
const ARRIVAL_REACH = 250;
const WALKING_REACH = 80;
const STREET_PIXELS = 4096; // across either, which only street tiles are fine enough for
const RISING_REACH = 100; // of the area that a walker flies up to see

/** @type {CityView | undefined} */
let opened;

/**
 * Resolves to nothing if three.js is missing, or the browser has no WebGL.
 * @param {import('../sprawl.js').Sprawl} sprawl
 */
export async function openCityView(sprawl) {
  const three = await loadThree();
  const context = three?.WebGLRenderer && byId('city', 'canvas').getContext('webgl2', { antialias: true });
  return three && context ? (opened ??= new CityView(three, context, sprawl)) : undefined;
}

/** @type {(one: Job, other: Job) => boolean} */
function isSameSize({ params: one }, { params: other }) {
  return one.world_width === other.world_width && one.world_height === other.world_height;
}

export class CityView {
  node = byId('city', 'canvas');
  #three;
  #sprawl;
  #renderer;
  #scene;
  #daylight;
  #flight;
  #walk;
  /** @type {Flight | Walk | undefined} What the user steers. */
  #mover;
  /** @type {import('./glide.js').Viewer} What is drawn, which lags behind that during a glide. */
  #viewer;
  /** @type {Glide | undefined} */
  #glide;
  /** @type {CityTiles | undefined} */
  #tiles;
  #isFrameDue = false;
  #hasMoved = false;

  /**
   * @param {Three} three
   * @param {WebGL2RenderingContext} context
   * @param {import('../sprawl.js').Sprawl} sprawl
   */
  constructor(three, context, sprawl) {
    this.#three = three;
    this.#sprawl = sprawl;
    this.#renderer = new three.WebGLRenderer({ canvas: this.node, context });
    this.#renderer.shadowMap.enabled = true;
    this.#scene = new three.Scene();
    this.#daylight = new Daylight(three, this.#scene);
    this.#viewer = { camera: new three.PerspectiveCamera(), focus: new three.Vector3() };
    this.#flight = new Flight(three, this.node, { move: () => this.draw(), leap: () => this.#beginGlide() });
    this.#walk = new Walk(three, this.node, () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.node);
    this.node.addEventListener('webglcontextrestored', () => {
      this.#daylight.redrawShadows();
      this.draw();
    });
  }

  /** What the user looks at or stands on, in metres east and north; undefined once that is forgotten. */
  get place() {
    return this.#mover && { x: this.#mover.focus.x, y: -this.#mover.focus.z };
  }

  /**
   * Shows a city from the air. Changes the view only as it ends.
   * @param {Job} job
   * @param {{area?: Area, isOnShow: boolean}} start Without an area the view stays as it is, for as long as the
   *   world keeps its size. So the user can watch one place as the city changes.
   * @param {AbortSignal} signal
   */
  async fly(job, { area, isOnShow }, signal) {
    const { place } = this;
    const isSameWorld = !area && place && this.#tiles && isSameSize(this.#tiles.job, job);
    const rises = isSameWorld && this.#mover === this.#walk;
    const stays = isSameWorld && !rises;
    const wanted = area ?? (isSameWorld ? { ...place, reach: RISING_REACH } : wholeArea(job));
    const tiles = await this.#prepare(job, signal, async (tiles) => {
      const { reach } = stays ? wholeArea(job) : wanted;
      tiles.scout(wanted, reach, FIRST_SIGHT_PIXELS);
      await this.#settle(tiles, signal);
      if (!stays) return;
      tiles.look(this.#viewer.camera, this.node.clientWidth, this.node.clientHeight);
      await this.#settle(tiles, signal, LONGEST_WAIT_MS);
    });
    if (rises && isOnShow) this.#beginGlide();
    this.#take(tiles, this.#flight);
    if (!stays) this.#flight.frame(wanted, rises ? this.#walk.heading : undefined);
    tiles.stopScouting();
  }

  /**
   * Puts the user on the road that is nearest to a place. Changes the view only as it ends.
   * @param {Job} job
   * @param {{place: import('./city_tiles.js').Place, isOnShow: boolean}} start
   * @param {AbortSignal} signal
   */
  async walk(job, { place, isOnShow }, signal) {
    const tiles = await this.#prepare(job, signal, (tiles) => {
      tiles.scout(place, ARRIVAL_REACH, STREET_PIXELS);
      return this.#settle(tiles, signal);
    });
    if (isOnShow && this.#mover === this.#flight) this.#beginGlide();
    this.#take(tiles, this.#walk);
    this.#walk.begin(place);
  }

  /** The next flight begins with the whole world, even if it is the same one. */
  forget() {
    for (const mover of [this.#flight, this.#walk]) mover.use(undefined);
    this.#mover = undefined;
  }

  reset() {
    this.#mover?.reset();
    this.draw();
  }

  /** The options of a picture that is seen as this view is. */
  cameraOptions() {
    return this.#mover?.cameraOptions() ?? {};
  }

  draw() {
    this.#hasMoved = true;
    this.#askForFrame();
  }

  /**
   * Opens a job's tiles, unless they are those on show, and lets `load` bring in the first of them.
   * @type {(job: Job, signal: AbortSignal, load: (tiles: CityTiles) => Promise<void>) => Promise<CityTiles>}
   */
  async #prepare(job, signal, load) {
    const kept = this.#tiles?.job.id === job.id ? this.#tiles : undefined;
    const tiles = kept ?? (await CityTiles.open(this.#three, this.#sprawl, job, signal));
    try {
      await load(tiles);
      signal.throwIfAborted();
      return tiles;
    } catch (error) {
      if (!kept) tiles.dispose();
      throw error;
    }
  }

  /** @type {(tiles: CityTiles, signal: AbortSignal, patience?: number) => Promise<void>} In milliseconds. */
  async #settle(tiles, signal, patience = Infinity) {
    const end = performance.now() + patience;
    for (tiles.update(); !tiles.isSettled && performance.now() < end; tiles.update()) {
      await new Promise(requestAnimationFrame);
      signal.throwIfAborted();
    }
    tiles.throwIfBroken();
  }

  /** @type {(tiles: CityTiles, mover: Flight | Walk) => void} */
  #take(tiles, mover) {
    if (tiles !== this.#tiles) this.#tiles?.dispose();
    this.#tiles = tiles;
    this.#scene.add(tiles.group);
    this.forget();
    this.#mover = mover;
    mover.use(tiles);
    this.node.ariaLabel = mover === this.#walk ? LABELS.walk : LABELS.flight;
    this.#daylight.redrawShadows();
    this.draw();
  }

  #beginGlide() {
    if (!matchMedia('(prefers-reduced-motion: reduce)').matches) this.#glide = new Glide(this.#viewer);
  }

  #askForFrame() {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    this.node.ariaBusy = 'true';
    requestAnimationFrame(() => {
      this.#isFrameDue = false;
      this.node.ariaBusy = 'false';
      if (this.#tiles && this.#mover && fitToCanvas(this.#renderer)) this.#frame(this.#tiles, this.#mover);
    });
  }

  /** @type {(tiles: CityTiles, mover: Flight | Walk) => void} */
  #frame(tiles, mover) {
    const isWalking = this.#walk.move();
    if (this.#hasMoved) this.#follow(tiles, mover);
    tiles.update();
    if (tiles.hasChanged) this.#daylight.redrawShadows();
    if (this.#hasMoved || tiles.hasChanged) this.#renderer.render(this.#scene, this.#viewer.camera);
    this.#hasMoved = tiles.hasChanged = false;
    if (isWalking || this.#glide) this.draw();
    else if (!tiles.isSettled) this.#askForFrame();
  }

  /**
   * Brings the viewer, the light and the wanted tiles to where the user is.
   * @type {(tiles: CityTiles, mover: Flight | Walk) => void}
   */
  #follow(tiles, mover) {
    const { camera, focus } = this.#viewer;
    const { clientWidth, clientHeight } = this.node;
    mover.camera.aspect = clientWidth / clientHeight;
    mover.camera.updateProjectionMatrix();
    camera.copy(mover.camera);
    focus.copy(mover.focus);
    if (!this.#glide?.holdBack(this.#viewer)) this.#glide = undefined;
    const distance = camera.position.distanceTo(focus);
    this.#daylight.follow(focus, distance);
    // Paint lies a finger above its road, so depth needs all the precision that it can get.
    const ground =
      distance > NEAR_PLANE.least / NEAR_PLANE.share ? tiles.heightAt(camera.position) : undefined;
    const clearance = Math.min(camera.position.y - (ground ?? focus.y), distance);
    camera.near = Math.max(NEAR_PLANE.least, NEAR_PLANE.share * clearance);
    camera.far = this.#daylight.sight;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    tiles.look(camera, clientWidth, clientHeight);
    if (mover === this.#walk && !this.#glide) tiles.scout(this.#walk.place, WALKING_REACH, STREET_PIXELS);
  }
}
