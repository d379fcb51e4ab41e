// The API reference, drawn from the server's OpenAPI document and its job types.
import { element, openPanel, table } from './dom.js';
import { guide } from './reference_guide.js';
import { code, inputForms, keyTable, parameterTable, prose, valuesOf } from './reference_schemas.js';

/** @typedef {import('./state.js').Schema} Schema */
/** @typedef {(node: Schema) => Schema} Resolve Follows a `$ref`. */

const BODIES = ['Job', 'File', 'Problem', 'TypeDescription'];
const LONGEST_EXAMPLE_TEXT = 60; // an example's picture is cut to this many characters

/**
 * @param {import('./dom.js').Child[]} name
 * @param {string} about
 * @param {...(import('./dom.js').Child | import('./dom.js').Child[])} content
 */
function folded(name, about, ...content) {
  const summary = element(
    'summary',
    {},
    element('code', {}, name),
    about && element('span', { class: 'muted' }, ` · ${about}`),
  );
  return element('details', {}, summary, ...content);
}

/** @param {unknown} value */
function example(value) {
  /** @type {(key: string, each: unknown) => unknown} */
  const shorten = (_key, each) =>
    typeof each === 'string' && each.length > LONGEST_EXAMPLE_TEXT
      ? `${each.slice(0, LONGEST_EXAMPLE_TEXT)}…`
      : each;
  return element('pre', {}, JSON.stringify(value, shorten));
}

/**
 * The keys of a request are the same for every type, but for its name and its parameters.
 * @param {Schema} request `JobRequest`.
 * @param {Resolve} resolve
 * @returns {Schema}
 */
function commonRequest(request, resolve) {
  const { properties } = resolve(request.oneOf[0]);
  const type = {
    enum: Object.keys(request.discriminator.mapping),
    description: 'The only key that is required.',
  };
  return {
    properties: { ...properties, type, params: { type: 'object', description: 'See the job types below.' } },
  };
}

/**
 * @param {Record<string, Schema> | undefined} content By media type.
 * @param {Resolve} resolve
 */
function describeBodies(content = {}, resolve) {
  return Object.entries(content).flatMap(([mediaType, { schema, examples = {} }]) => {
    const body = resolve(schema);
    const what = body.contentMediaType ? "The file's bytes." : (body.description ?? '');
    return [
      element('h4', {}, 'Request body: ', code(mediaType)),
      what && element('p', {}, prose(what)),
      keyTable(body.oneOf ? commonRequest(body, resolve) : body, resolve),
      ...Object.values(examples)
        .slice(0, 1)
        .map(({ value }) => example(value)),
    ];
  });
}

/** @param {Schema} response */
function nameBody({ content = {} }) {
  const bodies = Object.entries(content).map(([mediaType, { schema }]) =>
    schema?.$ref ? valuesOf(schema) : `\`${mediaType}\``,
  );
  return prose(bodies.join(', ') || 'none');
}

/**
 * @param {Record<string, Schema>} responses By status.
 * @param {Resolve} resolve
 */
function describeResponses(responses, resolve) {
  const rows = Object.entries(responses).map(([status, each]) => [
    status,
    nameBody(resolve(each)),
    prose(resolve(each).description),
  ]);
  const success = resolve(Object.values(responses)[0]).content?.['application/json']?.schema;
  const keys = success && keyTable(resolve(success), resolve);
  return [
    element('h4', {}, 'Responses'),
    table(['Status', 'Body', 'Meaning'], rows),
    keys && element('h4', {}, 'Response body'),
    keys,
  ];
}

/** @type {(path: string, method: string, route: Schema, resolve: Resolve) => HTMLElement} */
function describeRoute(path, method, route, resolve) {
  const operation = route[method];
  const parameters = [...(route.parameters ?? []), ...(operation.parameters ?? [])].map(resolve);
  const rows = parameters.map((each) => [
    code(each.name),
    each.in,
    prose(valuesOf(resolve(each.schema))),
    prose(each.description),
  ]);
  const access =
    operation.security?.length === 0
      ? 'It needs no key.'
      : operation.security
        ? "It takes the key, or a link's token."
        : 'It takes the key.';
  return folded(
    [element('span', { class: 'method' }, method.toUpperCase()), path],
    operation.summary,
    element('p', {}, prose(`${operation.description ?? ''} ${access}`)),
    rows.length > 0 && table(['Parameter', 'In', 'Values', 'Meaning'], rows),
    describeBodies(operation.requestBody?.content, resolve),
    describeResponses(operation.responses, resolve),
  );
}

/** @param {import('./state.js').JobType} type */
function describeType(type) {
  const formats = Object.entries(type.format_details).flatMap(([name, format]) => [
    element('h4', {}, code(`result.${name}`)),
    element('p', {}, `${format.description} `, code(format.media_type)),
    parameterTable(format.options),
  ]);
  const arrays = type.arrays.map(({ name, dtype, shape, description }) => [
    code(name),
    `${dtype} ${shape}`,
    description,
  ]);
  return folded(
    [type.name],
    type.description,
    example(type.examples[0]),
    element('h4', {}, 'Parameters'),
    parameterTable(type.schema),
    inputForms(type.schema),
    formats,
    table(['Array', 'Type and shape', 'Holds'], arrays),
  );
}

/**
 * @param {import('../sprawl.js').Sprawl} sprawl
 * @param {import('./state.js').JobType[]} types
 */
export async function openReference(sprawl, types) {
  const document = await sprawl.request('openapi.json', {}, (reply) => reply.json());
  const { schemas } = document.components;
  /** @type {Resolve} */
  const resolve = (node) =>
    node.$ref
      ? String(node.$ref)
          .split('/')
          .slice(1)
          .reduce((parent, key) => parent[key], document)
      : node;
  const routes = Object.entries(document.paths).flatMap(([path, route]) =>
    Object.keys(route).flatMap((method) =>
      route[method].responses ? [describeRoute(path, method, route, resolve)] : [],
    ),
  );
  const links = ['openapi.json', 'sprawl.js'].map((href) => element('a', { href }, href));
  openPanel('API reference', [
    element(
      'p',
      {},
      prose(document.info.description),
      ' There is ',
      links[0],
      ' for tools, and a client in ',
      links[1],
      '.',
    ),
    ...guide(document, sprawl),
    element('h3', {}, 'Routes'),
    ...routes,
    element('h3', {}, 'Bodies'),
    folded(['JobRequest'], '', keyTable(commonRequest(schemas.JobRequest, resolve), resolve)),
    ...BODIES.map((name) => folded([name], '', keyTable(schemas[name], resolve))),
    element('h3', {}, 'Job types'),
    ...types.map(describeType),
  ]);
}
