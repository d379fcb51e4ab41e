// Paints the maps of a road job, starting from the ground of the city on show.
import { element } from './dom.js';

/** @typedef {import('./map_view.js').Place} Place */
/** @typedef {{map: string, shade: number, tint: string, isSoft?: boolean}} Paint */

const SIDE = 768; // pixels along the longer side of a painted map
const STORED = {
  water_bodies_map: 'water',
  population_density_map: 'population',
  blockades_map: 'blockades',
};

/** @type {Record<string, Paint>} */
export const PAINTS = {
  Water: { map: 'water_bodies_map', shade: 255, tint: '#5aa7d6' },
  Land: { map: 'water_bodies_map', shade: 0, tint: '#d9cf9f' },
  People: { map: 'population_density_map', shade: 255, tint: '#e0532f', isSoft: true },
  Country: { map: 'population_density_map', shade: 0, tint: '#86b566' },
};

/**
 * @param {number} width
 * @param {number} height
 */
function blankCanvas(width, height) {
  const context = /** @type {CanvasRenderingContext2D} */ (
    element('canvas', { width, height }).getContext('2d')
  );
  context.fillRect(0, 0, width, height);
  return context;
}

/**
 * @param {import('../sprawl.js').Tensor} tensor
 * @param {CanvasRenderingContext2D} target
 */
function drawStored({ shape: [height, width], data }, target) {
  const source = blankCanvas(width, height);
  const image = source.getImageData(0, 0, width, height);
  for (let i = 0; i < data.length; i++) image.data.fill(Number(data[i]), 4 * i, 4 * i + 3);
  source.putImageData(image, 0, 0);
  target.drawImage(source.canvas, 0, 0, target.canvas.width, target.canvas.height);
}

export class Brush {
  radius = 0.04; // of the world's longer side
  /** @type {Record<string, CanvasRenderingContext2D>} */
  #maps = {};
  /** @type {Set<string>} */
  #changed = new Set();
  /** @type {Place | undefined} */
  #last;
  #overlay;

  /**
   * @param {Record<string, import('../sprawl.js').Tensor>} arrays Of the city.
   * @param {Record<string, any>} params Of the city, with their defaults.
   * @param {HTMLCanvasElement} overlay Shows a stroke until the city has regrown.
   */
  constructor(arrays, params, overlay) {
    const scale = SIDE / Math.max(params.world_width, params.world_height);
    const [width, height] = [params.world_width, params.world_height].map((side) => Math.ceil(side * scale));
    this.#overlay = /** @type {CanvasRenderingContext2D} */ (
      Object.assign(overlay, { width, height }).getContext('2d')
    );
    for (const [map, name] of Object.entries(STORED)) {
      this.#maps[map] = blankCanvas(width, height);
      if (arrays[name]) drawStored(arrays[name], this.#maps[map]);
      // With one map given, the server would no longer invent the others.
      if (arrays[name] && !params[map]) this.#changed.add(map);
    }
  }

  /**
   * @param {Paint} paint
   * @param {Place} place
   */
  stroke(paint, place) {
    const from = this.#last ?? place;
    const dabs = Math.ceil((4 * Math.hypot(place.x - from.x, place.y - from.y)) / this.radius) || 1;
    for (let dab = 1; dab <= dabs; dab++) {
      const at = {
        x: from.x + ((place.x - from.x) * dab) / dabs,
        y: from.y + ((place.y - from.y) * dab) / dabs,
      };
      this.#dab(this.#maps[paint.map], at, paint.shade ? '#ffffff' : '#000000', paint.isSoft);
      this.#dab(this.#overlay, at, paint.tint, paint.isSoft);
    }
    this.#changed.add(paint.map);
    this.#last = place;
  }

  /** @type {(context: CanvasRenderingContext2D, place: Place, color: string, isSoft?: boolean) => void} */
  #dab(context, place, color, isSoft) {
    const [x, y] = [place.x * context.canvas.width, place.y * context.canvas.height];
    const radius = this.radius * SIDE * (isSoft ? 2 : 1);
    const fade = context.createRadialGradient(x, y, 0, x, y, radius);
    fade.addColorStop(0, `${color}60`);
    fade.addColorStop(1, `${color}00`);
    context.fillStyle = isSoft ? fade : color;
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  }

  /** Ends the stroke. Resolves to every map that painting has made, as parameters. */
  async lift() {
    this.#last = undefined;
    const files = [...this.#changed].map(async (map) => {
      const blob = await new Promise((resolve) => this.#maps[map].canvas.toBlob(resolve));
      return [map, new File([blob], 'painted here')];
    });
    return Object.fromEntries(await Promise.all(files));
  }

  clearOverlay() {
    if (!this.#last) this.#overlay.reset();
  }
}
