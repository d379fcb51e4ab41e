// The API reference, drawn from the server's OpenAPI document and its job types.
import { element, openPanel, table } from './dom.js';
import { typeOf } from './fields.js';
import { asCurl, asJavaScript } from './share.js';

/** @typedef {import('./fields.js').Schema} Schema */

/** @param {string} text */
const code = (text) => element('code', {}, text);

/** @param {string} [text] With `code` in backticks. */
function prose(text = '') {
  return element(
    'span',
    {},
    text.split('`').map((part, index) => (index % 2 ? code(part) : part)),
  );
}

/** @param {Schema} schema */
function valuesOf(schema) {
  const choices = schema.enum ?? schema['x-choices'];
  if (choices) return choices.filter((/** @type {unknown} */ choice) => choice !== null).join(', ');
  if (schema['x-kind']) return schema['x-kind'] === 'input' ? 'file' : schema['x-kind'];
  const range = 'maximum' in schema ? `${schema.minimum} to ${schema.maximum}` : (typeOf(schema) ?? 'JSON');
  return `${range} ${schema['x-unit'] ?? ''}`;
}

/** @param {Schema} schema */
function parameterTable({ properties }) {
  const rows = Object.entries(properties).map(([name, each]) => [
    code(name),
    valuesOf(each),
    String(each.default ?? ''),
    each.description,
  ]);
  return rows.length > 0 && table(['Name', 'Values', 'Default', 'Meaning'], rows);
}

/** @type {(document: any, path: string, method: string, operation: any) => HTMLElement} */
function describeRoute(document, path, method, operation) {
  const resolve = (/** @type {any} */ node) =>
    node.$ref
      ?.split('/')
      .slice(1)
      .reduce((/** @type {any} */ parent, /** @type {string} */ key) => parent[key], document) ?? node;
  /** @type {any[]} */
  const parameters = (operation.parameters ?? []).map(resolve);
  return element(
    'details',
    {},
    element(
      'summary',
      {},
      element('code', {}, element('span', { class: 'method' }, method.toUpperCase()), path),
      element('span', { class: 'muted' }, ` · ${operation.summary}`),
    ),
    element('p', {}, prose(operation.description)),
    parameters.length > 0 &&
      table(
        ['Parameter', 'In', 'Meaning'],
        parameters.map((each) => [code(each.name), each.in, prose(each.description)]),
      ),
    table(
      ['Status', 'Meaning'],
      Object.entries(operation.responses).map(([status, each]) => [status, prose(resolve(each).description)]),
    ),
  );
}

/** @param {any} type */
function describeType(type) {
  const formats = Object.entries(type.format_details).flatMap(([name, format]) => [
    element('p', {}, code(`result.${name}`), ` ${format.description}`),
    parameterTable(format.options),
  ]);
  return element(
    'details',
    {},
    element('summary', {}, code(type.name), element('span', { class: 'muted' }, ` · ${type.description}`)),
    parameterTable(type.schema),
    formats,
  );
}

/**
 * @param {import('../sprawl.js').Sprawl} sprawl
 * @param {any[]} types
 */
export async function openReference(sprawl, types) {
  const document = await sprawl.request('openapi.json', {}, (reply) => reply.json());
  const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, operation]) =>
      operation.responses ? [describeRoute(document, path, method, operation)] : [],
    ),
  );
  openPanel(
    'API reference',
    element(
      'p',
      {},
      prose(document.info.description),
      ' For tools there is ',
      element('a', { href: 'openapi.json' }, 'openapi.json'),
      '.',
    ),
    element('h3', {}, 'A first job'),
    [asCurl, asJavaScript].map((snippet) =>
      element('pre', {}, snippet(types[0].examples[0], sprawl.baseUrl, Boolean(sprawl.apiKey))),
    ),
    element('h3', {}, 'Routes'),
    routes,
    element('h3', {}, 'Job types'),
    types.map(describeType),
  );
}
