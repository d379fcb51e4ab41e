// A number, to type or to slide.
import { button, element } from './dom.js';
import { clamp } from './numbers.js';
import { titleOf } from './wording.js';

/** @typedef {import('./state.js').Schema} Schema */

const SLIDER_STEPS = 200;
const SLIDER_DIGITS = 3;
const TYPING_PAUSE_MS = 900; // "50" may be on its way to "5000", so it counts only after Enter or a pause
const SEEDS = 100_000; // a shuffled seed is short enough to remember

// A range of many decades would make a slider useless. So where the maximum is WIDE_RANGE times the usual value,
// the slider runs only from a part of the usual value to a multiple of it.
const WIDE_RANGE = 30;
const BELOW_USUAL = 5;
const ABOVE_USUAL = 8;
const ABOVE_LEAST = 200; // in place of that, where the usual value is the least
const MOST_BELOW_USUAL = 1000;
const LONGEST_EVEN_RANGE = 1000; // a usual value of 0 gives no scale, so a longer range then gets no slider

/**
 * @param {Schema} schema
 * @param {number} usual
 */
function sliderScale({ minimum, maximum }, usual) {
  const isWide = usual > 0 && maximum > WIDE_RANGE * usual;
  const least = Math.min(usual, maximum) / (isWide ? BELOW_USUAL : MOST_BELOW_USUAL);
  const low = isWide || minimum > 0 ? Math.max(minimum, least) : minimum;
  const high = isWide ? Math.min(usual * (usual > minimum ? ABOVE_USUAL : ABOVE_LEAST), maximum) : maximum;
  const [from, to] = low > 0 ? [Math.log, Math.exp] : [Number, Number];
  const span = from(high) - from(low);
  return {
    /** @param {number} step */
    value: (step) => Number(to(from(low) + (span * step) / SLIDER_STEPS).toPrecision(SLIDER_DIGITS)),
    /** @param {number} value */
    step: (value) => (SLIDER_STEPS * (from(Math.max(value, low)) - from(low))) / span,
  };
}

/** @param {Schema} schema */
function isWhole(schema) {
  return [schema.type].flat().includes('integer');
}

/**
 * @param {Schema} schema
 * @param {HTMLInputElement} input
 */
function numberFault(schema, input) {
  const value = input.valueAsNumber;
  if (input.validity.badInput) return 'This is not a number.';
  if (input.value && isWhole(schema) && !Number.isInteger(value)) return 'This must be a whole number.';
  if (value < schema.minimum) return `The least is ${schema.minimum}.`;
  if (value <= schema.exclusiveMinimum) return `This must be more than ${schema.exclusiveMinimum}.`;
  return value > schema.maximum ? `The most is ${schema.maximum}.` : '';
}

/** @type {import('./fields.js').ControlMaker} */
export function numberControl({ id, name, schema, change, draft }) {
  const input = element('input', {
    type: 'number',
    step: 'any',
    oninput: typed,
    onchange: commit,
    onblur: commit,
  });
  const slider = element('input', {
    type: 'range',
    class: 'wide',
    max: SLIDER_STEPS,
    hidden: true,
    'aria-label': `${titleOf(name)} slider`,
    oninput: slid,
  });
  const shuffle = button('↻', () => change(Math.floor(Math.random() * SEEDS)), {
    'aria-label': 'Another seed',
  });
  /** @type {ReturnType<typeof sliderScale> | undefined} */
  let scale;
  let isSliding = false;
  let timer = 0; // not 0 while there is typed text to commit

  function typed() {
    clearTimeout(timer);
    timer = window.setTimeout(commit, TYPING_PAUSE_MS);
    // A number that is too small so far may only be unfinished.
    const isTooLarge = input.valueAsNumber > schema.maximum;
    draft(id, isTooLarge ? numberFault(schema, input) : '');
  }

  function commit() {
    if (!forgetTyping() || !input.isConnected) return;
    const fault = numberFault(schema, input);
    if (fault) draft(id, fault);
    else change(input.value ? input.valueAsNumber : undefined);
  }

  function forgetTyping() {
    const wasTyping = timer !== 0;
    clearTimeout(timer);
    timer = 0;
    return wasTyping;
  }

  function slid() {
    if (!scale) return;
    const value = clamp(scale.value(slider.valueAsNumber), schema.minimum, schema.maximum);
    isSliding = true; // the value is rounded, and must not pull the thumb back
    change(isWhole(schema) ? Math.round(value) : value);
    isSliding = false;
  }

  /**
   * A slider never appears for a typed value alone, which would move the page under a click that commits it.
   * @param {unknown} now
   * @param {unknown} usual
   */
  function showSlider(now, usual) {
    if (typeof now !== 'number' || !(schema.minimum < schema.maximum)) return;
    const isUsable = typeof usual === 'number' && (usual !== 0 || schema.maximum <= LONGEST_EVEN_RANGE);
    scale ??= isUsable ? sliderScale(schema, usual) : undefined;
    if (!scale) return;
    const isOffScale = now > 0 && (now < scale.value(0) || now > scale.value(SLIDER_STEPS));
    if (isOffScale && !isSliding && document.activeElement !== slider) scale = sliderScale(schema, now);
    slider.hidden = false;
    if (!isSliding && (isOffScale || slider.ariaValueText !== String(now)))
      slider.valueAsNumber = scale.step(now);
    slider.setAttribute('aria-valuetext', String(now));
  }

  return {
    input,
    nodes: name === 'seed' ? [element('span', { class: 'pair' }, input, shuffle)] : [input, slider],
    show(value, settled) {
      forgetTyping();
      if (input.valueAsNumber !== value) input.value = value ?? '';
      input.placeholder = schema.default ?? settled ?? 'auto';
      showSlider(value ?? schema.default ?? settled, schema.default ?? settled);
    },
  };
}
