// One control for each kind of parameter, chosen by its JSON Schema.
import { button, element, fill, titleOf } from './dom.js';

/** @typedef {Record<string, any>} Schema */

/**
 * @typedef {object} Control
 * @property {HTMLElement} input What the label points to.
 * @property {Node[]} nodes
 * @property {(value: any, settled: any) => void} show `settled` is what the last job made of an unset value.
 */

/**
 * @typedef {object} Listener
 * @property {(value: any) => void} change `undefined` stands for the default.
 * @property {(message: string) => void} refuse
 */

const SLIDER_STEPS = 200;

/** @param {Schema} schema */
export function typeOf(schema) {
  return [schema.type].flat()[0];
}

// A range of many decades would make a slider useless, so it spans those around the usual value.
/**
 * @param {Schema} schema
 * @param {number} usual
 */
function sliderScale({ minimum, maximum }, usual) {
  const isWide = usual > 0 && maximum > 30 * usual;
  const low =
    isWide || minimum > 0 ? Math.max(minimum, Math.min(usual, maximum) / (isWide ? 5 : 1000)) : minimum;
  const high = isWide ? usual * 8 : maximum;
  const [from, to] = low > 0 ? [Math.log, Math.exp] : [Number, Number];
  return {
    value: (/** @type {number} */ step) =>
      Number(to(from(low) + ((from(high) - from(low)) * step) / SLIDER_STEPS).toPrecision(3)),
    step: (/** @type {number} */ value) =>
      (SLIDER_STEPS * (from(Math.max(value, low)) - from(low))) / (from(high) - from(low)),
  };
}

/**
 * @param {Schema} schema
 * @param {HTMLInputElement} input
 */
function numberFault(schema, input) {
  const value = input.valueAsNumber;
  if (input.validity.badInput) return 'This is not a number.';
  if (input.value && typeOf(schema) === 'integer' && !Number.isInteger(value))
    return 'This must be a whole number.';
  if (value < schema.minimum) return `The least is ${schema.minimum}.`;
  return value > schema.maximum ? `The most is ${schema.maximum}.` : '';
}

/** @type {(name: string, schema: Schema, listener: Listener) => Control} */
function numberControl(name, schema, { change, refuse }) {
  const input = element('input', { type: 'number', step: 'any', oninput: typed });
  const slider = element('input', {
    type: 'range',
    class: 'wide',
    max: SLIDER_STEPS,
    hidden: true,
    'aria-label': `${titleOf(name)} slider`,
    oninput: slid,
  });
  /** @type {ReturnType<typeof sliderScale> | undefined} */
  let scale;

  function typed() {
    const fault = numberFault(schema, input);
    if (fault) refuse(fault);
    else change(input.value ? input.valueAsNumber : undefined);
  }

  /** @param {number} value */
  function set(value) {
    input.value = String(typeOf(schema) === 'integer' ? Math.round(value) : value);
    slider.setAttribute('aria-valuetext', input.value);
    typed();
  }

  function slid() {
    if (scale) set(Math.min(Math.max(scale.value(slider.valueAsNumber), schema.minimum), schema.maximum));
  }

  const shuffle = button('↻', () => set(Math.floor(Math.random() * 1e5)), { 'aria-label': 'Another seed' });
  return {
    input,
    nodes: name === 'seed' ? [element('span', { class: 'pair' }, input, shuffle)] : [input, slider],
    show(value, settled) {
      const now = value ?? schema.default ?? settled;
      if (input.valueAsNumber !== value) input.value = value ?? '';
      input.placeholder = schema.default ?? settled ?? 'none';
      if (typeof now !== 'number' || !(schema.minimum < schema.maximum)) return;
      scale ??= sliderScale(schema, schema.default ?? now);
      slider.hidden = false;
      slider.setAttribute('aria-valuetext', String(now));
      if (document.activeElement !== slider) slider.valueAsNumber = scale.step(now);
    },
  };
}

/** @type {(name: string, schema: Schema, listener: Listener) => Control} */
function choiceControl(name, schema, { change }) {
  /** @type {unknown[]} */
  const choices = schema.enum.filter((/** @type {unknown} */ choice) => choice !== null);
  const options = choices.map((choice) => element('option', {}, String(choice).replaceAll('_', ' ')));
  const input = element('select', { onchange: () => change(choices[input.selectedIndex]) }, options);
  return {
    input,
    nodes: [input],
    show: (value, settled) => (input.selectedIndex = choices.indexOf(value ?? schema.default ?? settled)),
  };
}

/** @type {(name: string, schema: Schema, listener: Listener) => Control} */
function switchControl(name, schema, { change }) {
  const input = element('input', { type: 'checkbox', onchange: () => change(input.checked) });
  return {
    input,
    nodes: [input],
    show: (value, settled) => (input.checked = value ?? schema.default ?? settled ?? false),
  };
}

/** @type {(name: string, schema: Schema, listener: Listener) => Control} */
function jsonControl(name, schema, { change, refuse }) {
  const input = element('input', {
    class: 'wide',
    spellcheck: 'false',
    autocomplete: 'off',
    onchange: typed,
  });
  function typed() {
    try {
      change(input.value.trim() ? JSON.parse(input.value) : undefined);
    } catch {
      refuse('This is not JSON. A list looks like [1, 2].');
    }
  }
  return {
    input,
    nodes: [input],
    show(value, settled) {
      if (document.activeElement !== input) input.value = JSON.stringify(value) ?? '';
      input.placeholder = settled === undefined || settled === null ? 'JSON' : JSON.stringify(settled);
    },
  };
}

/** @param {any} value */
function describeInput(value) {
  if (value === undefined) return 'none';
  if (value instanceof File) return value.name;
  if (Array.isArray(value)) return `${value.length} points`;
  if (value.job) return `job ${value.job}`;
  if (typeof value === 'string') return 'a built-in picture';
  return value.file || value instanceof Blob ? 'an uploaded file' : 'given here';
}

/**
 * The inline form of an input that a value is in, if that form is a few plain settings.
 * @param {Schema} schema
 * @param {any} value
 * @returns {Schema | undefined}
 */
function settingsForm(schema, value) {
  if (schema.anyOf)
    return schema.anyOf.map((/** @type {Schema} */ form) => settingsForm(form, value)).find(Boolean);
  const choice = Object.keys(schema.properties ?? {}).find((key) => schema.properties[key].enum);
  return choice && value?.[choice] ? schema : undefined;
}

/** @type {(name: string, schema: Schema, listener: Listener) => Control} */
function fileControl(name, schema, { change }) {
  const chooser = element('input', {
    type: 'file',
    hidden: true,
    onchange: () => chooser.files?.length && change(chooser.files[0]),
  });
  const input = button('Choose file', () => chooser.click());
  const clear = button('Clear', () => change(undefined), {
    class: 'quiet',
    'aria-label': `Clear ${titleOf(name)}`,
  });
  const label = element('span', { class: 'file-name' });
  const inner = element('div', { class: 'wide inner' });
  /** @type {Field[]} */
  let settings = [];
  /** @type {any} */
  let current;
  return {
    input,
    nodes: [input, element('span', { class: 'wide row' }, label, clear, chooser), inner],
    show(value) {
      const form = settingsForm(schema, (current = value));
      chooser.value = '';
      label.textContent = describeInput(value);
      clear.hidden = value === undefined;
      inner.hidden = !form;
      if (!form) return;
      if (settings.length === 0) {
        settings = Object.entries(form.properties).map(([key, each]) =>
          makeField(`${name}-${key}`, key, each, (given) => change({ ...current, [key]: given })),
        );
        fill(
          inner,
          settings.map((field) => field.node),
        );
      }
      for (const field of settings) field.show(value[field.name], undefined);
    },
  };
}

/** @param {Schema} schema */
function controlFor(schema) {
  if (schema['x-kind'] === 'input') return fileControl;
  if (schema.enum) return choiceControl;
  if (typeOf(schema) === 'boolean') return switchControl;
  return ['integer', 'number'].includes(typeOf(schema)) ? numberControl : jsonControl;
}

/**
 * @typedef {object} Field A control with its label, its description and a place for its error.
 * @property {string} name
 * @property {HTMLElement} node
 * @property {Control['show']} show
 * @property {(message: string) => void} setError
 */

/**
 * @param {string} id
 * @param {string} name
 * @param {Schema} schema
 * @param {Listener['change']} change
 * @returns {Field}
 */
export function makeField(id, name, schema, change) {
  const error = element('p', { id: `${id}-error`, class: 'error', role: 'alert' });
  let isRefused = false; // what was typed has not been sent, and must not be overwritten

  /** @param {string} message */
  function setError(message) {
    error.textContent = message;
    control.input.setAttribute('aria-invalid', String(Boolean(message)));
  }

  const control = controlFor(schema)(name, schema, {
    change(value) {
      isRefused = false;
      setError('');
      change(value);
    },
    refuse(message) {
      isRefused = true;
      setError(message);
    },
  });
  control.input.id = id;
  control.input.setAttribute('aria-describedby', `${id}-help ${id}-error`);
  const label = element(
    'label',
    { for: id },
    titleOf(name),
    schema['x-unit'] && element('small', {}, schema['x-unit']),
  );
  const help = element('p', { id: `${id}-help`, class: 'help' }, schema.description);
  return {
    name,
    node: element('div', { class: 'field' }, label, control.nodes, error, help),
    show: (value, settled) => isRefused || control.show(value, settled),
    setError: (message) => isRefused || setError(message),
  };
}
