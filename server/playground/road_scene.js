// A city: its map, which the tools work on, its model, or its streets to walk in.
import { askAboutSize } from './city_size.js';
import { clamp } from './gestures.js';
import { hintFor, roadTools } from './road_tools.js';
import { SCREEN_TRIANGLES, STILL_HINT, orbitHint } from './stage.js';
import { openWalkView } from './walk_view.js';

/** @typedef {import('./state.js').Job} Job */
/** @typedef {import('./state.js').Values} Values */
/** @typedef {import('./scenes.js').Drawn} Drawn */

const STILL_CAMERA = { azimuth: 25, elevation: 38 };
const WALK_HINT = 'Walk with W, A, S and D, or press and hold. Drag to look round; Shift runs';
const STILL_WALK = { back: 150, height: 45 }; // metres; it cannot find a street to stand in
const STREET_LEVEL = { detail: 'streets' };
const MOST_DETAIL_WIDTH = 2400;

// The server's `default` and `roads` stand for several layers, which a row of boxes could not show.
const GROUPS_OF_LAYERS = ['default', 'roads'];
const USUAL_LAYERS = 'terrain,blocks,blockades,water,buildings,streets,highways,land,places,road_names';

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

/**
 * The options of a picture that is seen as the model is. A mesh's axes are (x, height, -y).
 * @param {Job} city
 * @param {import('./orbit.js').Orbit} orbit
 * @returns {Values}
 */
function orbitOptions({ params }, orbit) {
  const { azimuth, elevation, zoom, target } = orbit.viewpoint();
  if (zoom <= 1) return { azimuth, elevation };
  const center_x = Math.round(clamp(target[0], 0, params.world_width));
  const center_y = Math.round(clamp(-target[2], 0, params.world_height));
  return { azimuth, elevation, zoom, center_x, center_y };
}

/** @type {import('./scenes.js').SceneMaker} */
export function roadScene(type, playground) {
  const { stage } = playground;
  const { layers } = type.format_details.png.options.properties;

  /** @type {(subject: import('./scenes.js').Subject, signal: AbortSignal) => Promise<Drawn>} */
  async function drawMap({ job, look, tools }, signal) {
    const longer = job.params.world_width >= job.params.world_height ? 'width' : 'height';
    await stage.showPicture(job, { ...look, [longer]: stage.pictureSide() }, signal, {
      draw: (part, width, signal) =>
        job.blob(
          'png',
          { ...look, ...partOptions(job, look, part), width: Math.min(width, MOST_DETAIL_WIDTH) },
          { signal },
        ),
    });
    return { kind: 'picture', hint: hintFor(tools.mode), options: look };
  }

  /** @type {(job: Job, signal: AbortSignal) => Promise<Drawn>} */
  async function drawModel(job, signal) {
    const view = await stage.showMesh(
      job.id,
      async (view) => [await view.load(job, { max_triangles: SCREEN_TRIANGLES }, signal)],
      // While the world keeps its size, the user can watch one place as the city changes.
      {
        subject: `${job.params.world_width} by ${job.params.world_height}`,
        elevation: STILL_CAMERA.elevation,
        ground: 'terrain',
      },
      signal,
    );
    if (view) return { kind: 'mesh', hint: orbitHint(view), options: {} };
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
  function walkStart({ params: { world_width, world_height } }) {
    const { shown } = playground.state;
    const { centre } = stage.map.visiblePart();
    const { center_x, center_y } =
      shown?.kind === 'mesh' && stage.mesh ? orbitOptions(shown.job, stage.mesh.orbit) : {};
    const { x, y } =
      shown?.kind === 'walk' && stage.walk
        ? stage.walk.place
        : { x: center_x ?? centre.x * world_width, y: center_y ?? (1 - centre.y) * world_height };
    return { x: clamp(x, 0, world_width), y: clamp(y, 0, world_height) };
  }

  /** @type {(job: Job, signal: AbortSignal) => Promise<Drawn>} */
  async function drawWalk(job, signal) {
    const { x, y } = walkStart(job);
    const view = (stage.walk ??= await openWalkView());
    if (view) {
      await view.enter(job, { x, y }, signal);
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
      return tools.mode === '3D' ? drawModel(job, signal) : drawMap(subject, signal);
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
      if (shown.kind === 'walk' && stage.walk) return stage.walk.cameraOptions();
      if (shown.kind === 'mesh' && stage.mesh) return orbitOptions(shown.job, stage.mesh.orbit);
      return partOptions(shown.job, shown.options, stage.map.visiblePart());
    },

    ask: askAboutSize(playground.sprawl),
  };
}
