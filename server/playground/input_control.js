// A parameter that takes a file: its name, a way to choose another, and the settings that go beside it.
import { button, element, fill } from './dom.js';
import { Fields } from './fields.js';
import { merged } from './state.js';
import { describeInput, titleOf } from './wording.js';

/** @typedef {import('./state.js').Schema} Schema */

/**
 * Every form that an input may take.
 * @param {Schema} schema
 * @returns {Schema[]}
 */
export function formsOf(schema) {
  return schema.anyOf?.flatMap(formsOf) ?? [schema];
}

/** @param {Schema} schema */
function takesSeveralFiles(schema) {
  return formsOf(schema).some(({ items }) => items && formsOf(items).some((form) => form.properties?.file));
}

/**
 * The value of a parameter that is given these files.
 * @param {Schema} schema
 * @param {File[]} files
 */
export function referenceTo(schema, files) {
  if (files.length === 1 || !takesSeveralFiles(schema)) return { file: files[0] };
  // Bands come in the order of their names, in which B2 is before B10.
  const byName = [...files].sort((one, other) => one.name.localeCompare(other.name, 'en', { numeric: true }));
  return byName.map((file) => ({ file }));
}

/**
 * The form that a value is in, if that is an object.
 * @param {Schema} schema
 * @param {any} value
 */
function formOfValue(schema, value) {
  return formsOf(schema).find(({ required }) => required && value?.[required[0]] !== undefined);
}

/**
 * What can be set in a form: all but the data itself, and the regions that only a job has.
 * @param {Schema} form
 * @returns {Record<string, Schema>}
 */
function settingsOf({ properties, required: [source] }) {
  const entries = Object.entries(properties).flatMap(([name, schema]) => {
    if (name === source) return schema.enum ? [[name, { ...schema, 'x-required': true }]] : [];
    return name === 'at' && source !== 'job' ? [] : [[name, schema]];
  });
  return Object.fromEntries(entries);
}

/** @type {import('./fields.js').ControlMaker} */
export function inputControl({ id, name, schema, change, draft }) {
  const chooser = element('input', {
    type: 'file',
    hidden: true,
    multiple: takesSeveralFiles(schema),
    onchange: chosen,
  });
  const input = button('Choose file', () => chooser.click());
  const clear = button('Clear', () => change(undefined), {
    class: 'quiet',
    'aria-label': `Clear ${titleOf(name)}`,
  });
  const label = element('span', { class: 'file-name' });
  const inner = element('div', { class: 'wide inner' });
  /** @type {{form?: Schema, fields?: Fields, value?: any}} */
  const shown = {};

  function chosen() {
    if (chooser.files?.length) change(referenceTo(schema, [...chooser.files]));
    chooser.value = '';
  }

  /** @param {Schema | undefined} form */
  function offerSettings(form) {
    shown.form = form;
    shown.fields = new Fields(id, form ? settingsOf(form) : {}, {
      change: (key, value) => change(merged(shown.value, { [key]: value })),
      draft,
    });
    const { nodes } = shown.fields;
    const isReference = form?.properties.file || form?.properties.job;
    fill(
      inner,
      isReference ? element('details', {}, element('summary', {}, 'How to read it'), nodes) : nodes,
    );
    inner.hidden = nodes.length === 0;
  }

  return {
    input,
    nodes: [input, element('span', { class: 'wide row' }, label, clear, chooser)],
    after: inner,
    holds: (key) => Boolean(shown.fields?.byName.has(key)),
    show(value, _settled, { drafts, faults }) {
      shown.value = value ?? schema.default;
      label.title = label.textContent = shown.value
        ? describeInput(shown.value)
        : 'None: choose one, or drop it here';
      label.classList.toggle('muted', !shown.value);
      clear.hidden = value === undefined;
      const form = formOfValue(schema, shown.value);
      if (form !== shown.form || !shown.fields) offerSettings(form);
      const within = faults.filter(({ path }) => path[0] === name);
      shown.fields?.show({
        values: shown.value,
        drafts,
        faults: within.map(({ path, text }) => ({ path: path.slice(1), text })),
      });
    },
  };
}
