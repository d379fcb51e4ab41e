// A picture or a map to pan and zoom, by mouse, touch or keys. Places on it run from 0 to 1, from the top left.
import { byId, swapImage } from './dom.js';
import { followKeys, followPointers } from './gestures.js';
import { clamp } from './numbers.js';

/** @typedef {{x: number, y: number}} Place */
/** @typedef {{zoom: number, centre: Place}} Part Of the picture, with its shape and 1 / `zoom` of its sides. */

/**
 * @typedef {object} Stroke
 * @property {(place: Place) => void} extend
 * @property {(isWhole: boolean) => void} end
 */

/**
 * @typedef {object} Tool It is only ever given places on the picture to begin at.
 * @property {(place: Place) => Stroke} [stroke] Takes over dragging from the view.
 * @property {(place: Place) => void} [click]
 * @property {(place: Place | undefined) => void} [hover] Where a mouse, or the keys, would use it next.
 * @property {() => void} [cancel] Escape was pressed.
 */

/**
 * @typedef {object} Sharpener Draws the picture anew for the size at which it is seen.
 * @property {boolean} [isWhole] Whether it can only draw all of it.
 * @property {(part: Part, width: number, signal: AbortSignal) => Promise<Blob>} draw
 */

/** @typedef {{centre: Place, width: number}} Layout What is in the middle, and the CSS pixels across the whole. */

/**
 * @typedef {object} Backdrop A map that draws itself, in place of a picture.
 * @property {HTMLElement} node
 * @property {number} mostZoom
 * @property {(place: Place) => number} aspectAt Its width over its height, if it had everywhere the scale that it
 *   has there.
 * @property {(layout: Layout) => void} lay
 */

const MAX_ZOOM = 64; // of a picture
const KEY_STEP = 40; // pixels
const DETAIL_DELAY_MS = 120;
const WORTH_REDRAWING = 1.1; // the change of scale at which a picture begins to look soft
const PIXELATED_ZOOM = 3;

/** @type {Part} */
const WHOLE = { zoom: 1, centre: { x: 0.5, y: 0.5 } };

/** @param {Place} place */
function isInside({ x, y }) {
  return x >= 0 && x < 1 && y >= 0 && y < 1;
}

export class MapView {
  node = byId('map');
  #sheet = byId('sheet');
  #picture = byId('picture', 'img');
  #detail = byId('detail', 'img');
  /** @type {Backdrop | undefined} */
  #backdrop;
  #aspect = 1;
  #zoom = WHOLE.zoom;
  #centre = WHOLE.centre;
  /** @type {Tool | undefined} */
  #tool;
  /** @type {Stroke | undefined} */
  #stroke;
  /** @type {Sharpener | undefined} */
  #sharpener;
  #detailTimer = 0;
  #detailRequest = new AbortController();

  constructor() {
    new ResizeObserver(() => this.#lay()).observe(this.node);
    followPointers(this.node, {
      beginStroke: (spot) => this.#beginStroke(this.#placeOf(spot)),
      extendStroke: (spot) => this.#stroke?.extend(this.#placeOf(spot)),
      endStroke: (isWhole) => this.#stroke?.end(isWhole),
      click: (spot) => this.#click(this.#placeOf(spot)),
      pan: (right, down) => this.#pan(right, down),
      zoom: (spot, factor) => this.#zoomAbout(this.#placeOf(spot), factor),
    });
    followKeys(this.node, {
      move: (right, down) => {
        this.#pan(KEY_STEP * right, KEY_STEP * down);
        this.#hover(this.#centre);
      },
      zoom: (factor) => this.#zoomAbout(this.#centre, factor),
      reset: () => this.reset(),
      use: () => (this.#beginStroke(this.#centre) ? this.#stroke?.end(true) : this.#click(this.#centre)),
    });
    this.node.addEventListener('pointermove', (event) => this.#hover(this.#placeOf(event)));
    this.node.addEventListener('pointerleave', () => this.#tool?.hover?.(undefined));
    this.node.addEventListener('keydown', ({ key }) => key === 'Escape' && this.#tool?.cancel?.());
  }

  /** @param {Tool | undefined} tool */
  set tool(tool) {
    this.#tool = tool;
    this.node.classList.toggle('has-tool', Boolean(tool));
  }

  reset() {
    this.#zoom = WHOLE.zoom;
    this.#centre = WHOLE.centre;
    this.#lay();
  }

  /**
   * @param {Blob} picture
   * @param {string} description
   * @param {AbortSignal} signal
   * @param {Sharpener} [sharpener]
   */
  async show(picture, description, signal, sharpener) {
    const { naturalWidth, naturalHeight } = await swapImage(this.#picture, picture, signal);
    this.#picture.alt = description;
    this.#take(naturalWidth / naturalHeight, { sharpener });
  }

  get backdrop() {
    return this.#backdrop;
  }

  /** @param {Backdrop} backdrop */
  showBackdrop(backdrop) {
    this.#picture.hidden = true;
    this.#take(backdrop.aspectAt(WHOLE.centre), { backdrop });
  }

  /**
   * How a backdrop would lie if it were shown now.
   * @param {Backdrop} backdrop
   * @returns {Layout}
   */
  layoutOf(backdrop) {
    const fitted = this.fittedWidth(backdrop.aspectAt(WHOLE.centre)) / devicePixelRatio;
    return { centre: this.#centre, width: Math.max(Math.min(this.#zoom, backdrop.mostZoom) * fitted, 1) };
  }

  /**
   * The smallest part that covers all that is in view.
   * @returns {Part}
   */
  visiblePart() {
    const { width, height } = this.#size();
    const zoom = Math.min(width / this.node.clientWidth, height / this.node.clientHeight);
    if (!(zoom > WORTH_REDRAWING && zoom < Infinity)) return WHOLE;
    const half = 0.5 / zoom;
    return {
      zoom,
      centre: { x: clamp(this.#centre.x, half, 1 - half), y: clamp(this.#centre.y, half, 1 - half) },
    };
  }

  /**
   * The pixels of the screen across a picture of this shape, when all of it is in view.
   * @param {number} aspect
   */
  fittedWidth(aspect) {
    return Math.min(this.node.clientWidth, this.node.clientHeight * aspect) * devicePixelRatio;
  }

  /** In CSS pixels, and with what is out of view. */
  shownWidth() {
    return this.#size().width;
  }

  /** @type {(aspect: number, means: {sharpener?: Sharpener, backdrop?: Backdrop}) => void} */
  #take(aspect, { sharpener, backdrop }) {
    this.#backdrop?.node.classList.remove('shown');
    backdrop?.node.classList.add('shown');
    this.#aspect = aspect;
    this.#sharpener = sharpener;
    this.#backdrop = backdrop;
    this.#zoom = Math.min(this.#zoom, this.#mostZoom());
    this.#detail.hidden = true;
    this.#lay();
  }

  #mostZoom() {
    return this.#backdrop?.mostZoom ?? MAX_ZOOM;
  }

  #size() {
    const width = (this.#zoom * this.fittedWidth(this.#aspect)) / devicePixelRatio;
    return { width, height: width / (this.#backdrop?.aspectAt(this.#centre) ?? this.#aspect) };
  }

  #lay() {
    this.#centre = { x: clamp(this.#centre.x, 0, 1), y: clamp(this.#centre.y, 0, 1) };
    const { width, height } = this.#size();
    this.#backdrop?.lay(this.layoutOf(this.#backdrop));
    Object.assign(this.#sheet.style, {
      width: `${width}px`,
      height: `${height}px`,
      left: `${this.node.clientWidth / 2 - this.#centre.x * width}px`,
      top: `${this.node.clientHeight / 2 - this.#centre.y * height}px`,
    });
    this.#sheet.classList.toggle(
      'pixelated',
      Boolean(this.#sharpener?.isWhole) && this.#zoom > PIXELATED_ZOOM,
    );
    this.#detailRequest.abort();
    clearTimeout(this.#detailTimer);
    // Without its detail the picture is only softer, so a failure is let pass.
    this.#detailTimer = window.setTimeout(() => this.#loadDetail().catch(() => {}), DETAIL_DELAY_MS);
  }

  async #loadDetail() {
    const sharpener = this.#sharpener;
    const part = sharpener?.isWhole ? WHOLE : this.visiblePart();
    const pixels = Math.round((this.#size().width / part.zoom) * devicePixelRatio);
    const misfit = Math.max(pixels / this.#picture.naturalWidth, this.#picture.naturalWidth / pixels);
    const isSharp = sharpener?.isWhole ? misfit < WORTH_REDRAWING : part === WHOLE;
    if (!sharpener || isSharp || pixels === 0) {
      this.#detail.hidden = true;
      return;
    }
    const { signal } = (this.#detailRequest = new AbortController());
    await swapImage(this.#detail, await sharpener.draw(part, pixels, signal), signal);
    const percent = (/** @type {number} */ share) => `${100 * share}%`;
    const side = 1 / part.zoom;
    Object.assign(this.#detail.style, {
      left: percent(part.centre.x - side / 2),
      top: percent(part.centre.y - side / 2),
      width: percent(side),
      height: percent(side),
    });
  }

  /** @param {import('./gestures.js').Spot} spot */
  #placeOf({ clientX, clientY }) {
    const { left, top, width, height } = this.#sheet.getBoundingClientRect();
    return { x: (clientX - left) / width, y: (clientY - top) / height };
  }

  /** @param {Place} place */
  #beginStroke(place) {
    this.#stroke = isInside(place) ? this.#tool?.stroke?.(place) : undefined;
    return Boolean(this.#stroke);
  }

  /** @param {Place} place */
  #hover(place) {
    this.#tool?.hover?.(isInside(place) ? place : undefined);
  }

  /** @param {Place} place */
  #click(place) {
    if (isInside(place)) this.#tool?.click?.(place);
  }

  /** @type {(place: Place, factor: number) => void} */
  #zoomAbout(place, factor) {
    const zoom = clamp(this.#zoom * factor, 1, this.#mostZoom());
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
}
