// A map of a road job that the user has painted: the ground of one city, and the strokes over it.
// It never changes, and becomes a file only when a job needs it. So a stroke is a setting like any other.
import { contextOf, element } from './dom.js';
import { keepLatest } from './outage.js';

/** @typedef {import('./map_view.js').Place} Place */
/** @typedef {import('./state.js').Job} Job */
/** @typedef {import('./state.js').Values} Values */
/** @typedef {{map: string, shade: string, tint: string, isSoft?: boolean}} Paint */
/** @typedef {{paint: Paint, radius: number, places: Place[]}} Stroke `radius` is a share of the longer side. */

const LEAST_SIDE = 768; // pixels along the longer side of a painted map
const MOST_SIDE = 2048;
const LEAST_LENGTH = 0.005; // metres; the server rounds a world's sides to centimetres
const DABS_PER_RADIUS = 4;
const SOFT_SPREAD = 2; // a soft brush is this much wider
const SOFT_ALPHA = '60';

/** @type {Record<string, string>} The array in which a city stores each map. */
const STORED = {
  water_bodies_map: 'water',
  population_density_map: 'population',
  blockades_map: 'blockades',
};

/** @type {Record<string, Paint>} */
export const PAINTS = {
  Water: { map: 'water_bodies_map', shade: '#ffffff', tint: '#5aa7d6' },
  Land: { map: 'water_bodies_map', shade: '#000000', tint: '#d9cf9f' },
  People: { map: 'population_density_map', shade: '#ffffff', tint: '#e0532f', isSoft: true },
  Country: { map: 'population_density_map', shade: '#000000', tint: '#86b566' },
};

const loadArrays = keepLatest((city) => city.arrays());

/**
 * The size in pixels that has just the world's shape. Unless it is given, a world's height follows the shape of
 * its maps, so a size that was only rounded would change it.
 * @param {Job} city
 */
export function mapSize({ params: { world_width, world_height } }) {
  const [long, short] = [Math.max(world_width, world_height), Math.min(world_width, world_height)];
  const across = (/** @type {number} */ side) => Math.max(Math.round((side * short) / long), 1);
  const error = (/** @type {number} */ side) => Math.abs((long * across(side)) / side - short);
  let best = LEAST_SIDE;
  for (let side = LEAST_SIDE; side <= MOST_SIDE && error(best) > LEAST_LENGTH; side++)
    if (error(side) < error(best)) best = side;
  return world_width >= world_height
    ? { width: best, height: across(best) }
    : { width: across(best), height: best };
}

/** @type {(context: CanvasRenderingContext2D, place: Place, stroke: Stroke, color: string) => void} */
function dab(context, place, { paint, radius: share }, color) {
  const { width, height } = context.canvas;
  const [x, y] = [place.x * width, place.y * height];
  const radius = share * Math.max(width, height) * (paint.isSoft ? SOFT_SPREAD : 1);
  const fade = context.createRadialGradient(x, y, 0, x, y, radius);
  fade.addColorStop(0, color + SOFT_ALPHA);
  fade.addColorStop(1, `${color}00`);
  context.fillStyle = paint.isSoft ? fade : color;
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Stroke} stroke
 * @param {string} color
 * @param {number} [first] The first of its places that is not drawn yet.
 */
export function drawStroke(context, stroke, color, first = 0) {
  for (let index = first; index < stroke.places.length; index++) {
    const [from, to] = [stroke.places[Math.max(index - 1, 0)], stroke.places[index]];
    const dabs = Math.ceil((DABS_PER_RADIUS * Math.hypot(to.x - from.x, to.y - from.y)) / stroke.radius) || 1;
    for (let step = 1; step <= dabs; step++) {
      const share = step / dabs;
      dab(
        context,
        { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share },
        stroke,
        color,
      );
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import('../sprawl.js').Tensor} tensor
 */
function drawStored(context, { shape: [height, width], data }) {
  const image = new ImageData(width, height);
  image.data.fill(255);
  for (let i = 0; i < data.length; i++) image.data.fill(Number(data[i]), 4 * i, 4 * i + 3);
  const source = element('canvas', { width, height });
  contextOf(source).putImageData(image, 0, 0);
  context.drawImage(source, 0, 0, context.canvas.width, context.canvas.height);
}

export class PaintedMap {
  /** @type {Blob | undefined} Kept, since the city may expire before the map is sent again. */
  #png;

  /**
   * @param {Job} city
   * @param {string} map The parameter's name.
   * @param {Stroke[]} strokes
   */
  constructor(city, map, strokes) {
    this.city = city;
    this.map = map;
    this.strokes = strokes;
    this.name = `${strokes.length > 0 ? 'Painted' : "The landscape's"} ${STORED[map]}`;
  }

  /** @returns {Promise<Blob>} */
  async toBlob() {
    if (this.#png) return this.#png;
    const stored = (await loadArrays(this.city))[STORED[this.map]];
    const canvas = element('canvas', mapSize(this.city));
    const context = contextOf(canvas);
    context.fillRect(0, 0, canvas.width, canvas.height);
    if (stored) drawStored(context, stored);
    for (const stroke of this.strokes) drawStroke(context, stroke, stroke.paint.shade);
    const png = await new Promise((resolve) => canvas.toBlob(resolve));
    return (this.#png = png);
  }
}

/** @param {Values} params */
export function mapsIn(params) {
  return Object.keys(params).filter((name) => name.endsWith('_map') && params[name]);
}

/**
 * @param {Values} params
 * @returns {Stroke[]}
 */
export function strokesIn(params) {
  return mapsIn(params).flatMap((map) => params[map].file?.strokes ?? []);
}

/**
 * The changes to the parameters that add a stroke.
 * @param {Stroke} stroke
 * @param {Values} params
 * @param {Job} city The one that was painted on.
 * @returns {Values}
 */
export function changesForStroke(stroke, params, city) {
  const { map } = stroke.paint;
  const earlier = params[map]?.file;
  if (earlier instanceof PaintedMap && !params.landscape)
    return { [map]: { file: new PaintedMap(earlier.city, map, [...earlier.strokes, stroke]) } };
  // With one map given, the server would no longer invent the others. A named landscape would add its water
  // to the map again, and so undo a stroke of land. So the ground that was invented becomes maps.
  const invented = mapsIn(params).length === 0 || params.landscape ? Object.keys(STORED) : [];
  const paintsPeople = [map, ...invented].includes('population_density_map');
  return {
    ...(params.landscape && { landscape: undefined }),
    ...(paintsPeople && params.urban_share && { urban_share: undefined }),
    ...Object.fromEntries(invented.map((name) => [name, { file: new PaintedMap(city, name, []) }])),
    [map]: { file: new PaintedMap(city, map, [stroke]) },
    // The map that is painted over may be what gave the city its place on Earth.
    ...([map, ...invented].some((name) => params[name]) &&
      city.params.bounds && { bounds: city.params.bounds }),
  };
}
