// An image's regions, at any of its levels, which can be picked and sent to a road job as its water.
import { button, contextOf, element } from './dom.js';
import { clamp } from './numbers.js';
import { keepLatest } from './outage.js';
import { drawPicks, findPicks } from './picks.js';
import { isCurrent, merged, showsResult } from './state.js';
import { countOf } from './wording.js';

/** @typedef {import('./state.js').Job} Job */
/** @typedef {import('./state.js').Values} Values */

const CHANNELS = ['red', 'green', 'blue'];
const MOST_LISTED_REGIONS = 10_000_000;
const LISTING_FORMATS = ['json', 'svg', 'geojson', 'gpkg', 'fgb', 'csv'];
const ZOOMED_SIDE = { least: 4096, most: 8192 }; // the longest picture to ask for is the image's, within these
const THUMBNAIL_SIDE = 32;
const LIGHT_IMAGE = 90; // the mean brightness from which dark borders show better than bright ones
const BORDER_COLORS = { onDark: '#ffe23cd0', onLight: '#000000c0' };

const findBorderColor = keepLatest(async (job) => {
  const size = { width: THUMBNAIL_SIDE, height: THUMBNAIL_SIDE };
  const context = contextOf(element('canvas', size));
  context.drawImage(await createImageBitmap(await job.blob('png', size)), 0, 0);
  const { data } = context.getImageData(0, 0, size.width, size.height);
  let excess = 0;
  for (let i = 0; i < data.length; i += 4)
    excess += data[i + 3] * ((data[i] + data[i + 1] + data[i + 2]) / 3 - LIGHT_IMAGE);
  return excess > 0 ? BORDER_COLORS.onLight : BORDER_COLORS.onDark;
});

/**
 * One for each level.
 * @param {Job} job
 * @returns {number[]}
 */
function scalesOf({ params }) {
  return params.scales ?? [params.scale];
}

/**
 * The look may name a level of an earlier job, which this one lacks.
 * @param {Job} job
 * @param {Values | undefined} look
 */
function levelOf(job, look) {
  return clamp(Math.floor(look?.level) || 0, 0, scalesOf(job).length - 1);
}

/**
 * The look may name bands of an earlier image, which this one lacks.
 * @param {Job} job
 * @param {Values} look
 * @returns {Promise<Values>}
 */
async function pictureOptions(job, look) {
  const fitting = Object.entries(look).filter(
    ([name, band]) => !CHANNELS.includes(name) || band <= job.summary?.bands,
  );
  const level = levelOf(job, look) || undefined;
  return merged(
    { borders: true, border_color: await findBorderColor(job), ...Object.fromEntries(fitting) },
    { level },
  );
}

/**
 * The parameters of a city with the picked regions as water, and no roads where the image has no data.
 * @param {Job} job
 * @param {import('./picks.js').Picks} picks
 */
function cityParams({ id }, { pixels, level, hasGaps }) {
  return {
    water_bodies_map: { job: id, at: pixels, ...(level > 0 && { level }) },
    ...(hasGaps && { blockades_map: { job: id, band: 'alpha', invert: true } }),
  };
}

/** @type {import('./scenes.js').SceneMaker} */
export function segmentScene(type, playground) {
  const { stage } = playground;
  const { border_color, stretch, ...schemas } = type.format_details.png.options.properties;
  const original = toggle('Original', 'original');
  const borders = toggle('Borders', 'borders');
  const slider = element('input', { type: 'range', min: 0, oninput: slide });
  const levels = element('label', {}, 'Level', slider);
  const scale = element('span', { class: 'count' });
  const grow = button('Grow a city with these as water', growCity, { class: 'primary' });

  /** @type {(label: string, name: string) => HTMLButtonElement} */
  function toggle(label, name) {
    const flip = () => playground.changeLook({ [name]: node.ariaPressed !== 'true' }, `look-${name}`);
    const node = button(label, flip, { class: 'quiet' });
    return node;
  }

  function slide() {
    playground.changeLook({ level: slider.valueAsNumber || undefined }, 'look-level');
  }

  /** @param {import('./state.js').State} state */
  function showLevels({ settings, shown }) {
    const scales = shown ? scalesOf(shown.job) : [];
    levels.hidden = scale.hidden = scales.length < 2;
    if (!shown) return;
    slider.max = String(scales.length - 1);
    slider.valueAsNumber = levelOf(shown.job, settings.look);
    slider.ariaValueText = scale.textContent = `scale ${scales[slider.valueAsNumber]}`;
  }

  function growCity() {
    const { shown } = playground.state;
    if (shown?.picks) playground.open({ type: 'road', params: cityParams(shown.job, shown.picks) });
  }

  /** @param {import('./map_view.js').Place} place */
  function click({ x, y }) {
    const { tools, shown } = playground.state;
    const pixel = [Math.floor(x * shown?.job.summary?.width), Math.floor(y * shown?.job.summary?.height)];
    playground.setTools({ clicks: [...(tools.clicks ?? []), [...pixel, shown?.options.level ?? 0]] });
  }

  /**
   * Borders are one pixel wide, so the picture is drawn for the very size at which it is seen.
   * @type {(job: Job, options: Values, signal: AbortSignal) => Promise<void>}
   */
  function showPicture(job, options, signal) {
    const { width, height } = /** @type {Values} */ (job.summary);
    const longer = Math.max(width, height);
    const widest = (clamp(longer, ZOOMED_SIDE.least, ZOOMED_SIDE.most) * width) / longer;
    const sized = (/** @type {number} */ pixels) => ({
      ...options,
      width: Math.max(Math.floor(Math.min(pixels, widest)), 1),
    });
    return stage.showPicture(job, sized(stage.map.fittedWidth(width / height)), signal, {
      isWhole: true,
      draw: (_part, pixels, signal) => job.blob('png', sized(pixels), { signal }),
    });
  }

  return {
    tools: [levels, scale, original, borders, grow],

    showTools(state) {
      const { settings, shown } = state;
      original.ariaPressed = String(settings.look?.original ?? false);
      borders.ariaPressed = String(settings.look?.borders ?? true);
      showLevels(state);
      grow.hidden = !shown?.picks?.pixels.length;
      grow.disabled = !isCurrent(state);
      if (showsResult(state)) stage.map.tool = { click };
      if (shown?.picks) drawPicks(stage.overlay, shown.picks);
    },

    async draw({ job, look, tools: { clicks } }, signal) {
      const picks = clicks && (await findPicks(job, clicks, levelOf(job, look)));
      const options = await pictureOptions(job, look);
      await showPicture(job, options, signal);
      const count = picks?.pixels.length;
      const hint = count
        ? `${countOf(count, 'region')} picked`
        : 'Click regions to pick them, or drop an image of your own here';
      return { kind: 'picture', hint, options, picks };
    },

    lookOptions({ shown }) {
      const bands = Array.from({ length: shown?.job.summary?.bands ?? 0 }, (_, index) => index + 1);
      const channels =
        bands.length > 1 ? CHANNELS.map((name) => [name, { ...schemas[name], enum: bands }]) : [];
      const description = 'By default dark on a light image, and bright on a dark one.';
      return { border_color: { ...border_color, description }, ...Object.fromEntries(channels), stretch };
    },

    idleOptions: (job) => (scalesOf(job).length > 1 ? [] : ['level']),

    offers(job, format) {
      const coarsest = job.summary?.levels?.at(-1) ?? job.summary;
      return !LISTING_FORMATS.includes(format) || coarsest?.regions <= MOST_LISTED_REGIONS;
    },
  };
}
