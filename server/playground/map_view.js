// A picture to pan and zoom, by mouse, touch or keys. Places on it run from 0 to 1, from the top left.
import { byId, swapImage } from './dom.js';

/** @typedef {{x: number, y: number}} Place */

/**
 * @typedef {object} Tool Takes over dragging from the view.
 * @property {(place: Place) => void} [drag]
 * @property {(place: Place) => void} [click]
 * @property {() => void} [release]
 */

/** @typedef {(zoom: number, centre: Place, width: number, signal: AbortSignal) => Promise<Blob>} DetailSource */

const MAX_ZOOM = 64;
const CLICK_SLACK = 5; // pixels that a click may move
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * The direction of an arrow key, as [right, down].
 * @param {KeyboardEvent} event
 * @returns {number[] | undefined}
 */
export function arrowOf(event) {
  return Reflect.get(ARROWS, event.key);
}

/** @param {KeyboardEvent} event */
export function zoomOf(event) {
  return event.key === '+' || event.key === '=' ? 1.4 : event.key === '-' ? 1 / 1.4 : 1;
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class MapView {
  node = byId('map');
  #sheet = byId('sheet');
  #detail = byId('detail', 'img');
  #aspect = 1;
  #zoom = 1;
  #centre = { x: 0.5, y: 0.5 };
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();
  #travelled = 0;
  /** @type {Tool | undefined} */
  #tool;
  /** @type {DetailSource | undefined} */
  #detailSource;
  #detailTimer = 0;
  #detailRequest = new AbortController();

  constructor() {
    new ResizeObserver(() => this.#lay()).observe(this.node);
    this.node.onpointerdown = (event) => this.#press(event);
    this.node.onpointermove = (event) => this.#move(event);
    this.node.onpointerup = this.node.onpointercancel = (event) => this.#lift(event);
    this.node.onkeydown = (event) => this.#key(event);
    this.node.addEventListener(
      'wheel',
      (event) => {
        event.preventDefault();
        this.#zoomAbout(this.#placeOf(event), Math.exp(-clamp(event.deltaY, -120, 120) / 400));
      },
      { passive: false },
    );
  }

  /** @param {Tool | undefined} tool */
  set tool(tool) {
    this.#tool = tool;
    this.node.classList.toggle('has-tool', Boolean(tool));
  }

  reset() {
    this.#zoom = 1;
    this.#centre = { x: 0.5, y: 0.5 };
    this.#lay();
  }

  /**
   * @param {Blob} picture
   * @param {string} description
   * @param {AbortSignal} signal
   * @param {DetailSource} [detailSource] Draws a part anew once the view is zoomed in.
   */
  async show(picture, description, signal, detailSource) {
    const { naturalWidth, naturalHeight } = await swapImage(byId('picture', 'img'), picture, signal);
    byId('picture', 'img').alt = description;
    this.#aspect = naturalWidth / naturalHeight;
    this.#detailSource = detailSource;
    this.#detail.hidden = true;
    this.#lay();
  }

  #size() {
    const width = this.#zoom * Math.min(this.node.clientWidth, this.node.clientHeight * this.#aspect);
    return { width, height: width / this.#aspect };
  }

  #lay() {
    const { width, height } = this.#size();
    this.#centre = { x: clamp(this.#centre.x, 0, 1), y: clamp(this.#centre.y, 0, 1) };
    Object.assign(this.#sheet.style, {
      width: `${width}px`,
      height: `${height}px`,
      left: `${this.node.clientWidth / 2 - this.#centre.x * width}px`,
      top: `${this.node.clientHeight / 2 - this.#centre.y * height}px`,
    });
    this.#sheet.classList.toggle('pixelated', !this.#detailSource && this.#zoom > 3);
    this.#detailRequest.abort();
    clearTimeout(this.#detailTimer);
    // Without its detail the picture is only softer, so a failure is let pass.
    this.#detailTimer = window.setTimeout(() => this.#loadDetail().catch(() => {}), 120);
  }

  async #loadDetail() {
    const { width, height } = this.#size();
    const zoom = Math.min(width / this.node.clientWidth, height / this.node.clientHeight);
    if (!this.#detailSource || !(zoom > 1.1 && zoom < Infinity)) return;
    const half = 0.5 / zoom;
    const centre = { x: clamp(this.#centre.x, half, 1 - half), y: clamp(this.#centre.y, half, 1 - half) };
    const { signal } = (this.#detailRequest = new AbortController());
    const pixels = Math.min(Math.round((width / zoom) * devicePixelRatio), 2400);
    await swapImage(this.#detail, await this.#detailSource(zoom, centre, pixels, signal), signal);
    const percent = (/** @type {number} */ share) => `${100 * share}%`;
    Object.assign(this.#detail.style, {
      left: percent(centre.x - half),
      top: percent(centre.y - half),
      width: percent(2 * half),
      height: percent(2 * half),
    });
  }

  /** @param {{clientX: number, clientY: number}} event */
  #placeOf({ clientX, clientY }) {
    const { left, top, width, height } = this.#sheet.getBoundingClientRect();
    return { x: (clientX - left) / width, y: (clientY - top) / height };
  }

  /** @type {(place: Place, factor: number) => void} */
  #zoomAbout(place, factor) {
    const zoom = clamp(this.#zoom * factor, 1, MAX_ZOOM);
    const share = this.#zoom / zoom;
    this.#centre = {
      x: place.x + (this.#centre.x - place.x) * share,
      y: place.y + (this.#centre.y - place.y) * share,
    };
    this.#zoom = zoom;
    this.#lay();
  }

  /** @type {(right: number, down: number) => void} */
  #pan(right, down) {
    const { width, height } = this.#size();
    this.#centre = { x: this.#centre.x + right / width, y: this.#centre.y + down / height };
    this.#lay();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.node.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, event);
    this.#travelled = 0;
    if (this.#pointers.size === 1) this.#tool?.drag?.(this.#placeOf(event));
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    const other = [...this.#pointers.values()].find((pointer) => pointer !== before);
    this.#pointers.set(event.pointerId, event);
    this.#travelled += distance(before, event);
    if (other)
      this.#zoomAbout(this.#placeOf(other), distance(other, event) / Math.max(distance(other, before), 1));
    else if (this.#tool?.drag) this.#tool.drag(this.#placeOf(event));
    else this.#pan(before.clientX - event.clientX, before.clientY - event.clientY);
  }

  /** @param {PointerEvent} event */
  #lift(event) {
    if (!this.#pointers.delete(event.pointerId)) return;
    if (this.#travelled < CLICK_SLACK) this.#tool?.click?.(this.#placeOf(event));
    this.#tool?.release?.();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const arrow = arrowOf(event);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) this.#pan(40 * arrow[0], 40 * arrow[1]);
    else if (zoomOf(event) !== 1) this.#zoomAbout(this.#centre, zoomOf(event));
    else if (event.key === '0') this.reset();
    else if (event.key === 'Enter' || event.key === ' ') {
      (this.#tool?.drag ?? this.#tool?.click)?.(this.#centre);
      this.#tool?.release?.();
    } else return;
    event.preventDefault();
  }
}

/** @type {(one: PointerEvent, other: PointerEvent) => number} */
function distance(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}
