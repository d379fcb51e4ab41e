// The control for each kind of plain value, chosen by its JSON Schema.
import { element } from './dom.js';
import { numberControl } from './number_control.js';
import { titleOf } from './wording.js';

/** @typedef {import('./state.js').Schema} Schema */
/** @typedef {import('./fields.js').ControlMaker} ControlMaker */

/** @type {Record<string, string | undefined>} By the kind of parameter. */
const PLACEHOLDERS = { point: 'x,y,z', box: 'x0,y0,x1,y1' };

const UNSET_SWATCH = '#c8c8c8';

/**
 * The JSON types that a schema allows, null apart.
 * @param {Schema} schema
 * @returns {string[]}
 */
export function typesOf(schema) {
  const forms = schema.anyOf ?? schema.oneOf;
  const types = forms
    ? forms.flatMap(typesOf)
    : [schema.type ?? typeof (schema.enum?.[0] ?? schema.const)].flat();
  return types.filter((/** @type {string} */ type) => type !== 'null');
}

/** @type {ControlMaker} */
function choiceControl({ schema, change }) {
  /** @type {unknown[]} */
  const named = schema.enum.filter((/** @type {unknown} */ choice) => choice !== null);
  const choices = 'default' in schema || schema['x-required'] ? named : [undefined, ...named];
  const options = choices.map((choice) =>
    element('option', {}, String(choice ?? 'auto').replaceAll('_', ' ')),
  );
  const input = element('select', { onchange: () => change(choices[input.selectedIndex]) }, options);
  return {
    input,
    nodes: [input],
    show: (value) => (input.selectedIndex = choices.indexOf(value ?? schema.default)),
  };
}

/** @type {ControlMaker} */
function switchControl({ schema, change }) {
  const input = element('input', { type: 'checkbox', onchange: () => change(input.checked) });
  return {
    input,
    nodes: [input],
    show: (value, settled) => (input.checked = value ?? schema.default ?? settled ?? false),
  };
}

/** @type {ControlMaker} Some of a list of names, which the server takes with commas between them. */
function setControl({ id, schema, change }) {
  /** @type {string[]} */
  const choices = schema['x-choices'];
  const boxes = choices.map((value) => element('input', { type: 'checkbox', value, onchange: picked }));
  const input = element(
    'div',
    { class: 'wide chips', role: 'group', 'aria-labelledby': `${id}-label` },
    boxes.map((box) => element('label', {}, box, titleOf(box.value))),
  );
  function picked() {
    change(choices.filter((_, index) => boxes[index].checked).join() || undefined);
  }
  return {
    input,
    nodes: [input],
    show(value) {
      const chosen = String(value ?? schema.default).split(',');
      for (const box of boxes) box.checked = chosen.includes(box.value);
    },
  };
}

/** @type {ControlMaker} The swatch is for picking, and the text for names, alpha and `transparent`. */
function colorControl({ name, schema, change }) {
  const input = element('input', {
    spellcheck: 'false',
    onchange: () => change(input.value.trim() || undefined),
  });
  const swatch = element('input', {
    type: 'color',
    'aria-label': `Pick the ${titleOf(name).toLowerCase()}`,
    onchange: () => change(swatch.value),
  });
  return {
    input,
    nodes: [element('span', { class: 'pair' }, swatch, input)],
    show(value, settled) {
      const usual = settled ?? schema.default;
      showText(input, value ?? '');
      input.placeholder = usual ?? 'auto';
      swatch.value = String(value ?? usual).match(/^#[\da-f]{6}/i)?.[0] ?? UNSET_SWATCH;
    },
  };
}

/**
 * Leaves alone what the user is typing, unless the value itself has changed.
 * @param {HTMLInputElement} input
 * @param {string} text
 */
function showText(input, text) {
  if (input.dataset.shown !== text || document.activeElement !== input) input.value = text;
  input.dataset.shown = text;
}

/**
 * Reads typed text as leniently as the schema allows: a list needs no brackets, and a word no quotes.
 * @param {string} text
 * @param {string[]} types
 * @returns {unknown} Nothing if it cannot be read.
 */
function readText(text, types) {
  if (types.every((type) => type === 'string')) return text;
  for (const json of [text, `[${text}]`]) {
    try {
      const value = JSON.parse(json);
      return types.join() === 'array' && !Array.isArray(value) ? [value] : value;
    } catch {
      // The next reading may do.
    }
  }
  return types.includes('string') ? text : undefined;
}

/** @type {ControlMaker} Words, points and lists. */
function textControl({ id, schema, change, draft }) {
  const types = typesOf(schema);
  const input = element('input', {
    class: 'wide',
    spellcheck: 'false',
    autocomplete: 'off',
    onchange: typed,
  });
  function typed() {
    const text = input.value.trim();
    const value = text ? readText(text, types) : undefined;
    if (text && value === undefined) draft(id, 'This cannot be read. A list looks like [1, 2].');
    else change(value);
  }
  /** @param {unknown} value */
  const asText = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
  return {
    input,
    nodes: [input],
    show(value, settled) {
      showText(input, asText(value ?? ''));
      input.placeholder = asText(settled ?? schema.default ?? PLACEHOLDERS[schema['x-kind']] ?? 'auto');
    },
  };
}

/**
 * @param {Schema} schema
 * @returns {ControlMaker}
 */
export function controlFor(schema) {
  const types = typesOf(schema).join();
  if (schema['x-kind'] === 'color') return colorControl;
  if (schema['x-kind'] === 'set') return setControl;
  if (schema.enum) return choiceControl;
  if (types === 'boolean') return switchControl;
  return types === 'integer' || types === 'number' ? numberControl : textControl;
}
