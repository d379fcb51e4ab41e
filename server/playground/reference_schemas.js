// JSON Schemas as tables for people.
import { typesOf } from './controls.js';
import { element, table } from './dom.js';
import { formsOf } from './input_control.js';

/** @typedef {import('./state.js').Schema} Schema */

/** @type {Record<string, string | undefined>} */
const KINDS = {
  color: 'a colour: `rgb` or `rrggbb`, either with alpha, or a name',
  point: '`x,y,z`',
  box: '`x0,y0,x1,y1`',
};

/** @param {string} text */
export const code = (text) => element('code', {}, text);

/** @param {string} [text] With `code` in backticks. */
export function prose(text = '') {
  return element(
    'span',
    {},
    text.split('`').map((part, index) => (index % 2 ? code(part) : part)),
  );
}

/** @param {unknown[]} choices */
function listOf(choices) {
  return choices.map((choice) => `\`${choice}\``).join(', ');
}

/** @param {Schema} schema */
function lengthOf({ minItems, maxItems }) {
  if (!maxItems) return '';
  return minItems === maxItems ? `${maxItems} ` : `${minItems ?? 0} to ${maxItems} `;
}

/**
 * What a value may be, with `code` in backticks. A schema that has a name is given by it.
 * @param {Schema} schema
 * @returns {string}
 */
export function valuesOf(schema) {
  if (schema.$ref) return `\`${schema.$ref.split('/').pop()}\``;
  if (schema['x-kind'] === 'input') return 'an input: see below';
  if (schema['x-choices']) return `some of ${listOf(schema['x-choices'])}, with commas between`;
  if (schema.enum) return listOf(schema.enum);
  if ('const' in schema) return listOf([schema.const]);
  const forms = schema.anyOf ?? schema.oneOf;
  if (forms) return forms.map(valuesOf).join(' or ');
  const types = [schema.type ?? 'any'].flat().map((type) => {
    if (type === 'array') return `a list of ${lengthOf(schema)}(${valuesOf(schema.items ?? {})})`;
    if (type !== 'integer' && type !== 'number') return KINDS[schema['x-kind']] ?? schema.format ?? type;
    const above = 'exclusiveMinimum' in schema ? ` above ${schema.exclusiveMinimum}` : '';
    const range = 'minimum' in schema ? ` from ${schema.minimum}` : above;
    return `${type}${range}${'maximum' in schema ? ` to ${schema.maximum}` : ''}`;
  });
  return [...new Set(types)].join(' or ') + (schema['x-unit'] ? `, in ${schema['x-unit']}` : '');
}

/**
 * In a request null always stands for the default, so it is not worth a word on each row.
 * @param {Schema} schema
 * @returns {Schema}
 */
function withoutNull(schema) {
  return {
    ...schema,
    type: schema.type && typesOf(schema),
    enum: schema.enum?.filter((/** @type {unknown} */ choice) => choice !== null),
    anyOf: schema.anyOf?.filter((/** @type {Schema} */ form) => form.type !== 'null'),
  };
}

/**
 * The parameters of a job, or the options of a format.
 * @param {Schema} schema
 */
export function parameterTable({ properties = {}, required = [] }) {
  const rows = Object.entries(properties).map(([name, each]) => [
    code(name),
    prose(valuesOf(withoutNull(each))),
    required.includes(name) ? 'required' : 'default' in each && code(JSON.stringify(each.default)),
    prose(each.description),
  ]);
  return rows.length > 0 && table(['Name', 'Values', 'Default', 'Meaning'], rows);
}

/**
 * @param {Schema} schema
 * @param {string} prefix
 * @param {(schema: Schema) => Schema} resolve
 * @returns {import('./dom.js').Child[][]}
 */
function keyRows({ properties = {} }, prefix, resolve) {
  return Object.entries(properties).flatMap(([name, each]) => {
    // A named schema with no keys of its own, such as a status, is spelled out where it is used.
    const named = resolve(each);
    const shown = named.properties || named.oneOf ? each : named;
    const within = each.items ?? each.additionalProperties;
    return [
      [code(prefix + name), prose(valuesOf(shown)), prose(named.description)],
      ...keyRows(each, `${prefix}${name}.`, resolve),
      ...(within ? keyRows(within, `${prefix}${name}${each.items ? '[]' : '.*'}.`, resolve) : []),
    ];
  });
}

/**
 * Every key of an object, and of the objects within it.
 * @param {Schema} schema
 * @param {(schema: Schema) => Schema} resolve Follows a `$ref`.
 */
export function keyTable(schema, resolve) {
  const rows = keyRows(schema, '', resolve);
  return rows.length > 0 && table(['Key', 'Values', 'Meaning'], rows);
}

/**
 * The forms that a type's inputs may take. Inputs that take the same ones are described together.
 * @param {Schema} schema Of the type's parameters.
 */
export function inputForms({ properties }) {
  /** @type {Map<string, string[]>} */
  const namesByForms = new Map();
  for (const [name, each] of Object.entries(properties)) {
    const forms = each['x-kind'] === 'input' && JSON.stringify(formsOf(withoutNull(each)));
    if (forms) namesByForms.set(forms, [...(namesByForms.get(forms) ?? []), name]);
  }
  /** @param {Schema} form */
  const describe = (form) =>
    element(
      'li',
      {},
      prose(
        form.properties
          ? `${form.description ?? 'An object'} with these keys:`
          : (form.description ?? valuesOf(form)),
      ),
      parameterTable(form),
    );
  return [...namesByForms].flatMap(([forms, names]) => [
    element('p', {}, prose(`${listOf(names)} may be any of:`)),
    element('ul', {}, JSON.parse(forms).map(describe)),
  ]);
}
