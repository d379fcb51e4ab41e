// A city: its map, which can be painted on, or its model.
import { Brush, PAINTS } from './brush.js';
import { button, element, press } from './dom.js';

/** @typedef {import('./stage.js').Job} Job */

const MAX_MESH_PIECES = 200_000; // edges and buildings; beyond it the server draws the 3D view
const MODES = ['Map', '3D', ...Object.keys(PAINTS)];

/** @type {(stage: import('./stage.js').Stage, actions: import('./stage.js').Actions) => import('./stage.js').Scene} */
export function roadScene(stage, actions) {
  /** @type {Job} */
  let city;
  /** @type {Promise<Brush> | undefined} */
  let brush;
  let mode = 'Map';
  let wasPainted = false; // whether the coming city is the brush's doing
  const buttons = MODES.map((name) => button(name, () => choose(name), { class: 'quiet' }));
  const size = element('input', { type: 'range', min: 0.005, max: 0.12, step: 0.005, value: 0.035 });
  const sizeLabel = element('label', {}, 'Brush', size);

  /** @param {string} name */
  function choose(name) {
    const changesView = (name === '3D') !== (mode === '3D');
    mode = name;
    offerTools();
    if (changesView) actions.redraw(draw);
  }

  function offerTools() {
    const paint = PAINTS[mode];
    press(buttons, MODES.indexOf(mode));
    sizeLabel.hidden = !paint;
    const hint = paint
      ? 'Paint, and the city regrows'
      : mode === '3D'
        ? 'Drag to orbit'
        : 'Drag to move, scroll to zoom in on the streets';
    stage.setTools([...buttons, sizeLabel], hint);
    stage.map.tool = paint && {
      drag: (place) =>
        brush?.then((each) => Object.assign(each, { radius: size.valueAsNumber }).stroke(paint, place)),
      release: () => brush?.then(regrow),
    };
    const { params } = city;
    if (paint) brush ??= city.arrays().then((arrays) => new Brush(arrays, params, stage.overlay));
  }

  /** @param {Brush} painter */
  async function regrow(painter) {
    const { world_width, world_height } = city.params;
    const maps = await painter.lift();
    wasPainted = true;
    actions.change({ ...maps, world_width, world_height });
  }

  /** @type {import('./map_view.js').DetailSource} */
  function drawDetail(zoom, centre, width, signal) {
    const [center_x, center_y] = [
      centre.x * city.params.world_width,
      (1 - centre.y) * city.params.world_height,
    ];
    return city.blob('png', { width, zoom, center_x, center_y, layers: 'default,labels' }, { signal });
  }

  /** @param {AbortSignal} signal */
  async function draw(signal) {
    const side = Math.round(1.5 * stage.pictureSide());
    if (mode !== '3D') {
      const longer = city.params.world_width >= city.params.world_height ? 'width' : 'height';
      return stage.showPicture(city, { [longer]: side }, signal, drawDetail);
    }
    const isSmall = city.summary?.edges + city.summary?.buildings < MAX_MESH_PIECES;
    const shown =
      isSmall &&
      (await stage.showMesh(
        city,
        async (view) => [await view.load(await city.blob('glb', {}, { signal }))],
        38,
        signal,
      ));
    if (!shown)
      await stage.showPicture(city, { width: side, azimuth: 25, background: 'transparent' }, signal);
  }

  return {
    async show(job, signal) {
      city = job;
      if (!wasPainted) brush = undefined;
      wasPainted = false;
      offerTools();
      await draw(signal);
      (await brush)?.clearOverlay();
    },
  };
}
