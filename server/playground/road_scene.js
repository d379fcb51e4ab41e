// A city: its map, which the tools work on, or its 3D tiles to fly over and walk in.
import { askAboutSize } from './city_size.js';
import { openCityView } from './city_view.js';
import { FIRST_ELEVATION, wholeArea } from './flight.js';
import { clamp } from './numbers.js';
import { hintFor, roadTools } from './road_tools.js';
import { STILL_HINT } from './stage.js';

/** @typedef {import('./state.js').Job} Job */
/** @typedef {import('./state.js').Values} Values */
/** @typedef {import('./scenes.js').Drawn} Drawn */

const STILL_CAMERA = { azimuth: 25, elevation: FIRST_ELEVATION };
const FLIGHT_HINT = 'Drag to orbit, scroll to zoom, and double-click to fly down';
const WALK_HINT = 'Walk with W, A, S and D, or press and hold. Drag to look round; Shift runs';
const STILL_WALK = { back: 150, height: 45 }; // metres; it cannot find a street to stand in
const STREET_LEVEL = { detail: 'streets' };
const MOST_DETAIL_WIDTH = 2400;

// The server's `default` and `roads` stand for several layers, which a row of boxes could not show.
const GROUPS_OF_LAYERS = ['default', 'roads'];
const USUAL_LAYERS = 'terrain,blocks,blockades,water,buildings,streets,highways,land,places,road_names';

/** @param {string} [layers] */
function isUsual(layers = USUAL_LAYERS) {
  return layers.split(',').sort().join() === USUAL_LAYERS.split(',').sort().join();
}

/**
 * The options that show a part of a map. A part gets a scale bar too.
 * @param {Job} city
 * @param {Values} look
 * @param {import('./map_view.js').Part} part
 * @returns {Values}
 */
function partOptions({ params }, look, { zoom, centre }) {
  if (zoom === 1) return {};
  return {
    zoom: Number(zoom.toFixed(4)),
    center_x: Number((centre.x * params.world_width).toFixed(2)),
    center_y: Number(((1 - centre.y) * params.world_height).toFixed(2)),
    layers: look.layers ?? `${USUAL_LAYERS},labels`,
  };
}

/** @type {import('./scenes.js').SceneMaker} */
export function roadScene(type, playground) {
  const { stage, sprawl } = playground;
  const { layers, zoom } = type.format_details.png.options.properties;

  /** @type {(subject: import('./scenes.js').Subject, signal: AbortSignal) => Promise<void>} */
  async function showMapPicture({ job, look }, signal) {
    const longer = job.params.world_width >= job.params.world_height ? 'width' : 'height';
    await stage.showPicture(job, { ...look, [longer]: stage.pictureSide() }, signal, {
      draw: (part, width, signal) =>
        job.blob(
          'png',
          { ...look, ...partOptions(job, look, part), width: Math.min(width, MOST_DETAIL_WIDTH) },
          { signal },
        ),
    });
  }

  /**
   * The tiles have only the usual layers, so the server draws a map of any others.
   * @type {(subject: import('./scenes.js').Subject, signal: AbortSignal) => Promise<Drawn>}
   */
  async function drawMap(subject, signal) {
    const { job, look, tools } = subject;
    const isTiled = isUsual(look.layers) && (await stage.showStreetMap(sprawl, job, signal));
    if (!isTiled) await showMapPicture(subject, signal);
    return { kind: 'picture', hint: hintFor(tools.mode), options: look };
  }

  const showsTiles = () => ['flight', 'walk'].includes(String(playground.state.shown?.kind));

  /**
   * What is in view on the map.
   * @param {Job} job
   */
  function mapArea(job) {
    const { zoom, centre } = stage.map.visiblePart();
    const { world_width, world_height } = job.params;
    return {
      x: centre.x * world_width,
      y: (1 - centre.y) * world_height,
      reach: wholeArea(job).reach / zoom,
    };
  }

  /** @type {(job: Job, signal: AbortSignal) => Promise<Drawn>} */
  async function drawFlight(job, signal) {
    const view = (stage.city ??= await openCityView(sprawl));
    if (view) {
      const isOnShow = showsTiles();
      await view.fly(job, { area: isOnShow ? undefined : mapArea(job), isOnShow }, signal);
      return { kind: 'flight', hint: FLIGHT_HINT, options: {} };
    }
    await stage.showPicture(
      job,
      { ...STILL_CAMERA, width: stage.pictureSide(), background: 'transparent' },
      signal,
    );
    return { kind: 'picture', hint: STILL_HINT, options: STILL_CAMERA };
  }

  /**
   * A walk goes on through a change of city, and else starts at the middle of what is in view.
   * @param {Job} job
   */
  function walkStart(job) {
    const { world_width, world_height } = job.params;
    const { x, y } = (showsTiles() && stage.city?.place) || mapArea(job);
    return { x: clamp(x, 0, world_width), y: clamp(y, 0, world_height) };
  }

  /** @type {(job: Job, signal: AbortSignal) => Promise<Drawn>} */
  async function drawWalk(job, signal) {
    const { x, y } = walkStart(job);
    const view = (stage.city ??= await openCityView(sprawl));
    if (view) {
      await view.walk(job, { place: { x, y }, isOnShow: showsTiles() }, signal);
      return { kind: 'walk', hint: WALK_HINT, options: STREET_LEVEL };
    }
    const options = {
      ...STREET_LEVEL,
      eye: [x, y - STILL_WALK.back, STILL_WALK.height].join(),
      look_at: [x, y, 0].join(),
    };
    await stage.showPicture(job, { ...options, width: stage.pictureSide() }, signal);
    return { kind: 'picture', hint: STILL_HINT, options };
  }

  return {
    ...roadTools(playground),

    draw(subject, signal) {
      const { job, tools } = subject;
      if (tools.mode === 'Walk') return drawWalk(job, signal);
      return tools.mode === '3D' ? drawFlight(job, signal) : drawMap(subject, signal);
    },

    lookOptions({ tools }) {
      const choices = layers['x-choices'].filter(
        (/** @type {string} */ name) => !GROUPS_OF_LAYERS.includes(name),
      );
      const own = {
        ...layers,
        'x-choices': choices,
        default: USUAL_LAYERS,
        description: 'What the map shows.',
      };
      return Object.fromEntries(tools.mode === '3D' || tools.mode === 'Walk' ? [] : [['layers', own]]);
    },

    viewpoint({ shown }) {
      if (!shown || shown.options.azimuth || shown.options.eye) return {};
      const options =
        showsTiles() && stage.city
          ? stage.city.cameraOptions()
          : partOptions(shown.job, shown.options, stage.map.visiblePart());
      return 'zoom' in options ? { ...options, zoom: Math.min(Number(options.zoom), zoom.maximum) } : options;
    },

    ask: askAboutSize(playground.sprawl),
  };
}
