// A job's summary in words and units.
import { element } from './dom.js';
import { titleOf } from './wording.js';

/** @typedef {import('./state.js').Job} Job */
/** @typedef {{label: string, parts: string[]}} Figure A line may break between its parts, but not within one. */

const DIGITS = 7; // a whole part with more is still written in full
const TIMING_DIGITS = 3;
const PLAIN_RANGE = [1e-5, 1e15]; // numbers outside it are written with an exponent
export const NO_BREAK = '\u00a0';

/** @type {Record<string, Record<string, string> | undefined>} Points have the units of their source. */
const UNITS = {
  road: {
    total_length: 'km',
    dead_end_share: '%',
    four_way_share: '%',
    mean_segment_length: 'm',
    median_block_area: 'm²',
    sharpest_junction: '°',
    height_range: 'm',
  },
  coral: { bounds: 'sites', radius_of_gyration: 'sites' },
  hull: { perimeter: 'units', area: 'units²', volume: 'units³' },
  closest_pair: { distance: 'units' },
  collider: { volume: 'units³', deviation: '%' },
  segment: { width: 'px', height: 'px' },
};

/** @type {Record<string, number | undefined>} From the summary's own unit. */
const FACTORS = { km: 1e-3, '%': 100 };

/**
 * @param {number} value
 * @param {string} [unit]
 * @param {number} [digits]
 */
function quantity(value, unit = '', digits = DIGITS) {
  const scaled = value * (FACTORS[unit] ?? 1);
  const isPlain = scaled === 0 || (Math.abs(scaled) >= PLAIN_RANGE[0] && Math.abs(scaled) < PLAIN_RANGE[1]);
  const rounding =
    Math.abs(scaled) >= 10 ** digits ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits };
  const number = isPlain
    ? scaled.toLocaleString('en', rounding)
    : Number(scaled.toPrecision(digits)).toExponential();
  return number + (['', '%', '°'].includes(unit) ? '' : NO_BREAK) + unit;
}

/** @param {number | null} value */
export function milliseconds(value) {
  return quantity(value ?? 0, 'ms', TIMING_DIGITS);
}

/**
 * @param {Job} job
 * @param {string} name
 */
function unitOf({ type, params, warnings }, name) {
  const unit = UNITS[type]?.[name];
  if (params.geodesic) return unit?.replace('units', 'm');
  return warnings.some(({ code }) => code === 'planar_degrees') ? unit?.replace('units', 'degrees') : unit;
}

/**
 * @param {Job} job
 * @param {string} name
 * @param {any} value
 * @returns {Figure}
 */
function figureOf(job, name, value) {
  const unit = unitOf(job, name);
  const label = titleOf(name);
  if (typeof value === 'number') return { label, parts: [quantity(value, unit)] };
  if (name === 'bounds' && Array.isArray(value[0])) {
    const sides = value[0].map(
      (/** @type {number} */ low, /** @type {number} */ axis) => value[1][axis] - low + 1,
    );
    return { label: 'Size', parts: [`${sides.join(' × ')} ${unit ?? ''}`] };
  }
  if (name === 'levels')
    return {
      label: 'Regions by level',
      parts: value.map((/** @type {{regions: number}} */ { regions }) => String(regions)),
    };
  if (name.endsWith('_range'))
    return { label, parts: [`${quantity(value[0])} to ${quantity(value[1], unit)}`] };
  return { label, parts: [value].flat().map(String) };
}

/**
 * @param {Job} job
 * @returns {Figure[]}
 */
export function summaryFigures(job) {
  const known = Object.entries(job.summary ?? {}).filter(
    ([name, value]) => value !== null && !(name === 'levels' && value.length === 1),
  );
  return known.map(([name, value]) => figureOf(job, name, value));
}

/** @param {Figure[]} figures */
export function figureList(figures) {
  /** @param {string[]} parts */
  const spans = (parts) =>
    parts.flatMap((part, index) => [element('span', {}, index + 1 < parts.length ? `${part},` : part), ' ']);
  return element(
    'dl',
    {},
    figures.map(({ label, parts }) =>
      element('div', {}, element('dt', {}, label), element('dd', {}, spans(parts))),
    ),
  );
}
