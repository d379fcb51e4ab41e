// A city's vector tiles, drawn by MapLibre. It takes no input, but lies under the map view and follows that.
import { SprawlError } from '../sprawl.js';
import { byId, element } from './dom.js';
import { loadMapLibre } from './libraries.js';
import { RADIANS } from './numbers.js';
import { isOutage } from './outage.js';

/** @typedef {typeof import('./maplibre.js')} MapLibre */
/** @typedef {import('./map_view.js').Backdrop} Backdrop */
/** @typedef {import('./map_view.js').Layout} Layout */
/** @typedef {[number, number, number, number]} Bounds West, south, east and north, in degrees. */

const SOURCE = 'sprawl';
const FARTHEST_LATITUDE = 85; // that Web Mercator reaches
const MOST_MAPLIBRE_ZOOM = 24;
const EARTH_PIXELS = 512; // round the equator, at zoom 0
const CLOSEST_VIEW = 100; // metres across
const LEAST_MOST_ZOOM = 4; // even the smallest city can be magnified so many times
const METRES_IN_A_DEGREE = 111_000;
const RETRY_MS = 3000;

/** @type {StreetMaps | undefined} */
let opened;

/** Resolves to nothing if MapLibre is missing, or the browser has no WebGL. */
export async function openStreetMaps() {
  const maplibre = await loadMapLibre();
  const probe = maplibre?.Map && document.createElement('canvas').getContext('webgl2');
  if (!maplibre || !probe) return undefined;
  probe.getExtension('WEBGL_lose_context')?.loseContext();
  maplibre.setWorkerUrl(new URL('maplibre_worker.js', import.meta.url).href);
  return (opened ??= new StreetMaps(maplibre));
}

/**
 * Whether MapLibre can show a city: not at a pole, and not one that is smaller than its closest view.
 * @param {import('./state.js').Job} job
 */
export function fitsMercator({ params: { bounds, world_width, world_height } }) {
  if (!bounds) return Math.max(world_width, world_height) >= CLOSEST_VIEW;
  const [, south, , north] = bounds;
  return Math.max(-south, north) < FARTHEST_LATITUDE && (north - south) * METRES_IN_A_DEGREE >= CLOSEST_VIEW;
}

/** @implements {Backdrop} */
class StreetMap {
  node = element('div', { class: 'street-map', inert: true });
  mostZoom = 1;
  #map;
  /** @type {Bounds} */
  #bounds = [0, 0, 1, 1];
  #retry = 0;

  /** @param {MapLibre} maplibre */
  constructor(maplibre) {
    byId('map').prepend(this.node);
    this.#map = new maplibre.Map({
      container: this.node,
      interactive: false,
      attributionControl: false,
      fadeDuration: 0,
      maxZoom: MOST_MAPLIBRE_ZOOM,
      transformConstrain: (center, zoom) => ({ center, zoom }),
    });
    this.#map.on('move', () => this.#clip());
    this.#map.on('error', ({ error }) => this.#tryAgainAfter(error));
  }

  /** @param {import('./map_view.js').Place} place */
  aspectAt({ y }) {
    const [west, south, east, north] = this.#bounds;
    return ((east - west) / (north - south)) * Math.cos((north + y * (south - north)) * RADIANS);
  }

  /** @param {Layout} layout */
  lay({ centre, width }) {
    const [west, south, east, north] = this.#bounds;
    this.#map.jumpTo({
      center: [west + centre.x * (east - west), north + centre.y * (south - north)],
      zoom: Math.log2((width / EARTH_PIXELS) * (360 / (east - west))),
    });
  }

  /**
   * Resolves once all that the view will show of a city is drawn.
   * @param {{style: any, bounds: Bounds, metres: number}} city
   * @param {import('./map_view.js').MapView} view
   * @param {AbortSignal} signal
   */
  async load({ style, bounds, metres }, view, signal) {
    this.#bounds = bounds;
    this.mostZoom = Math.max(metres / CLOSEST_VIEW, LEAST_MOST_ZOOM);
    this.lay(view.layoutOf(this));
    this.#map.setStyle(style, { diff: false });
    /** @type {import('maplibre-gl').Subscription[]} */
    const listeners = [];
    await new Promise((resolve, reject) => {
      listeners.push(
        this.#map.on('idle', resolve),
        this.#map.on('error', ({ error }) => reject(asFailure(error))),
      );
      signal.addEventListener('abort', () => reject(signal.reason));
    }).finally(() => listeners.forEach((listener) => listener.unsubscribe()));
  }

  /** Hides the style's background beyond the world. */
  #clip() {
    const [west, south, east, north] = this.#bounds;
    const [from, to] = [this.#map.project([west, north]), this.#map.project([east, south])];
    this.node.style.clipPath = `inset(${from.y}px calc(100% - ${to.x}px) calc(100% - ${to.y}px) ${from.x}px)`;
  }

  /**
   * MapLibre does not ask again for a tile that it missed while the server was away.
   * @param {object} error
   */
  #tryAgainAfter(error) {
    if (!isOutage(asFailure(error))) return;
    clearTimeout(this.#retry);
    this.#retry = window.setTimeout(
      () => this.#map.getSource(SOURCE) && this.#map.refreshTiles(SOURCE),
      RETRY_MS,
    );
  }
}

/** @param {any} error One of MapLibre's. That of a request has a status, which is 0 if there was no answer. */
function asFailure(error) {
  if (error.status === undefined) return error;
  return new SprawlError({
    status: error.status,
    code: 'tile_failed',
    detail: 'the map could not be fetched',
  });
}

/** Two maps take turns, so that one city stays on show until the next is whole. */
export class StreetMaps {
  #maplibre;
  /** @type {StreetMap[]} */
  #maps = [];

  /** @param {MapLibre} maplibre */
  constructor(maplibre) {
    this.#maplibre = maplibre;
  }

  /**
   * @param {import('../sprawl.js').Sprawl} sprawl
   * @param {import('./state.js').Job} job
   * @param {import('./map_view.js').MapView} view
   * @param {AbortSignal} signal
   */
  async show(sprawl, job, view, signal) {
    const [style, tilejson] = await Promise.all(
      [job.links.style, job.links.tilejson].map((url) =>
        sprawl.request(url, { signal }, (reply) => reply.json()),
      ),
    );
    signal.throwIfAborted();
    const spare = this.#maps[0] && this.#maps[0] === view.backdrop ? 1 : 0;
    const map = (this.#maps[spare] ??= new StreetMap(this.#maplibre));
    const { bounds, world_width, world_height } = job.params;
    await map.load(
      { style, bounds: bounds ?? tilejson.bounds, metres: Math.max(world_width, world_height) },
      view,
      signal,
    );
    signal.throwIfAborted();
    view.showBackdrop(map);
  }
}
