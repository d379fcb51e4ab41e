// The map of a city as something to draw on: gives a tool the pointer in metres, and shows the tool's marks.
import { editMark } from './brush.js';
import { lineMark, showMarks } from './marks.js';
import { clamp } from './numbers.js';
import { hasFaultyDraft } from './state.js';
import { districtsIn, isSameWorld, roadsIn, steeringOf, strokesIn } from './steering.js';

/** @typedef {import('./polyline.js').Point} Point */
/** @typedef {import('./state.js').State} State */
/** @typedef {import('./steering.js').Steering} Steering */
/** @typedef {{width: number, height: number, pixel: number}} World In metres, as is a pixel of the screen. */

/**
 * @typedef {object} Sketch What the user has drawn, but not yet finished.
 * @property {Point[]} corners Those that were clicked.
 * @property {Point[]} trace Where the pointer has been since it went down.
 * @property {Point} [pointer]
 */

/**
 * @typedef {object} CityTool
 * @property {(sketch: Sketch, world: World) => Point[] | void} lift Takes a sketch as the pointer is lifted. It
 *   returns the corners so far if it wants more.
 * @property {(sketch: Sketch, world: World) => SVGElement[]} marks
 */

/**
 * What is drawn belongs to the city that the user sees. So that city must be the one for the settings, apart from
 * what it has yet to take in from the tools.
 * @param {State} state
 */
function canSteer(state) {
  const { shown, settings } = state;
  const showsMap = shown?.kind === 'picture' && !shown.options.azimuth && !shown.options.eye;
  return showsMap && !hasFaultyDraft(state) && isSameWorld(settings, shown.settings);
}

/** @type {(wanted: Steering, grown: Steering) => SVGElement[]} */
function waitingMarks(wanted, grown) {
  /** @type {<Item>(list: (steering: Steering) => Item[]) => Item[]} */
  const waiting = (list) => {
    const taken = new Set(list(grown));
    return list(wanted).filter((item) => !taken.has(item));
  };
  return [
    ...waiting(strokesIn).map(editMark),
    ...waiting(roadsIn).map(({ points }) => lineMark('road', points)),
    ...waiting(districtsIn).map((ring) => lineMark('district', ring, { isClosed: true })),
  ];
}

export class CityCanvas {
  #playground;
  #onSketch;
  /** @type {CityTool | undefined} */
  #tool;
  /** @type {Sketch} */
  #sketch = { corners: [], trace: [] };
  /** @type {unknown[]} What the sketch was begun on. */
  #basis = [];

  /**
   * @param {import('./playground.js').Playground} playground
   * @param {(sketch: Sketch) => void} onSketch
   */
  constructor(playground, onSketch) {
    this.#playground = playground;
    this.#onSketch = onSketch;
  }

  /**
   * Brings the map into step with the state. A sketch ends when the tool or the city changes under it.
   * @param {CityTool | undefined} tool
   */
  use(tool) {
    const { state, stage } = this.#playground;
    this.#tool = canSteer(state) ? tool : undefined;
    const basis = [this.#tool, state.settings.params, state.settings.revisions];
    if (basis.some((each, index) => each !== this.#basis[index])) this.#restart();
    this.#basis = basis;
    stage.map.tool = this.#tool && {
      stroke: (place) => this.#begin(place),
      hover: (place) => this.#hover(place),
      cancel: () => this.drop(),
    };
    this.draw();
  }

  /** Ends a line of clicked corners, as a second click on the last one does. */
  finish() {
    this.#sketch.trace = this.#sketch.corners.slice(-1);
    this.#lift();
  }

  /** @returns {boolean} Whether there was a sketch to drop. */
  drop() {
    const { corners, trace } = this.#sketch;
    this.#restart();
    this.draw();
    return corners.length + trace.length > 0;
  }

  draw() {
    const { state, stage } = this.#playground;
    const { settings, shown } = state;
    this.#onSketch(this.#sketch);
    if (settings.type !== 'road' || !shown || !canSteer(state)) return;
    const world = this.#world();
    showMarks(stage.marks, world, [
      ...waitingMarks(steeringOf(settings), steeringOf(shown.settings)),
      ...(this.#tool?.marks(this.#sketch, world) ?? []),
    ]);
  }

  /** @param {Point[]} [corners] */
  #restart(corners = []) {
    this.#sketch = { corners, trace: [], pointer: this.#sketch.pointer };
  }

  /** @returns {World} */
  #world() {
    const { state, stage } = this.#playground;
    const { world_width: width, world_height: height } = state.shown?.job.params ?? {};
    return { width, height, pixel: width / stage.map.shownWidth() };
  }

  /**
   * A pointer that leaves the map runs along its edge.
   * @param {import('./map_view.js').Place} place
   */
  #pointAt({ x, y }) {
    const { width, height } = this.#world();
    return [clamp(x * width, 0, Math.floor(width)), clamp((1 - y) * height, 0, Math.floor(height))];
  }

  /** @param {import('./map_view.js').Place | undefined} place */
  #hover(place) {
    this.#sketch.pointer = place && this.#pointAt(place);
    this.draw();
  }

  /**
   * @param {import('./map_view.js').Place} start
   * @returns {import('./map_view.js').Stroke}
   */
  #begin(start) {
    const sketch = this.#sketch;
    const isLive = () => sketch === this.#sketch && this.#playground.state.type.name === 'road';
    /** @param {import('./map_view.js').Place} place */
    const extend = (place) => {
      if (!isLive()) return;
      sketch.trace.push(this.#pointAt(place));
      this.draw();
    };
    extend(start);
    return {
      extend,
      end: (isWhole) => {
        if (!isLive()) return;
        if (isWhole) return this.#lift();
        // A pinch between two taps moves the map, and keeps the corners.
        this.#restart(sketch.corners);
        this.draw();
      },
    };
  }

  #lift() {
    this.#restart(this.#tool?.lift(this.#sketch, this.#world()) ?? []);
    this.draw();
  }
}
