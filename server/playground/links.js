// Settings as the address of this page, and back. A link never holds the key.
import { isRevision } from './revisions.js';
import { fileNames, filesIn } from './uploads.js';

/** @typedef {import('./state.js').JobType} JobType */
/** @typedef {import('./state.js').Settings} Settings */
/** @typedef {import('./state.js').Values} Values */

const KEYS = ['params', 'example', 'revisions', 'look', 'names', 'type'];
const LONGEST_VALUE = 500; // in characters; an example's own picture is longer, and the link names the example

/** @param {unknown} value */
function isLong(value) {
  return JSON.stringify(value).length > LONGEST_VALUE;
}

/**
 * @param {JobType} type
 * @param {Settings} settings With ids in place of files.
 */
export function linkTo(type, { params, revisions, look = {} }) {
  const long = Object.keys(params).filter((name) => isLong(params[name]));
  const example = type.examples.findIndex((each) => long.some((name) => each.params[name] === params[name]));
  const own = Object.entries(params).filter(
    ([name, value]) => !long.includes(name) || value !== type.examples[example]?.params[name],
  );
  const files = filesIn(params);
  const names = [...fileNames.read()].filter(([id]) => files.includes(id));
  const query = new URLSearchParams({ params: JSON.stringify(Object.fromEntries(own)) });
  if (example >= 0) query.set('example', String(example));
  if (revisions) query.set('revisions', JSON.stringify(revisions));
  if (Object.keys(look).length > 0) query.set('look', JSON.stringify(look));
  if (names.length > 0) query.set('names', JSON.stringify(Object.fromEntries(names)));
  // The type comes last, so that a link which is cut short anywhere can be told from a whole one.
  query.set('type', type.name);
  return new URL(`#${query}`, location.href).href;
}

/**
 * @param {string | null} text
 * @returns {Values | undefined} Nothing if it is not a JSON object.
 */
function readObject(text) {
  try {
    const value = JSON.parse(text ?? '{}');
    if (value?.constructor !== Object) return undefined;
    // As in a request, null stands for the default.
    return Object.fromEntries(Object.entries(value).filter(([, each]) => each !== null));
  } catch {
    return undefined;
  }
}

/**
 * @param {URLSearchParams} query
 * @returns {import('./revisions.js').Revision[] | undefined} Nothing if they are damaged.
 */
function readRevisions(query) {
  if (!query.has('revisions')) return [];
  try {
    const revisions = JSON.parse(String(query.get('revisions')));
    return query.get('type') === 'road' && revisions.every(isRevision) ? revisions : undefined;
  } catch {
    return undefined;
  }
}

/**
 * What a link takes from an example: all of it if the link has no parameters, and otherwise its long values.
 * @param {URLSearchParams} query
 * @param {JobType} type
 * @returns {Values | undefined} Nothing if there is no such example.
 */
function readExample(query, type) {
  if (query.has('params') && !query.has('example')) return {};
  const params = type.examples[Number.parseInt(query.get('example') ?? '0')]?.params;
  if (!params || !query.has('params')) return params;
  return Object.fromEntries(Object.entries(params).filter(([, value]) => isLong(value)));
}

/**
 * The settings of a link, with a remark if they are not all that it asked for.
 * @param {string} hash
 * @param {JobType[]} types
 * @returns {{settings: Settings, remark?: string}}
 */
export function readLink(hash, types) {
  const query = new URLSearchParams(hash.slice(1));
  const type = types.find(({ name }) => name === query.get('type'));
  const builtIn = type && readExample(query, type);
  const [params, look, names] = ['params', 'look', 'names'].map((key) => readObject(query.get(key)));
  const revisions = readRevisions(query);
  const hasStrayKey = [...query.keys()].some((key) => !KEYS.includes(key));
  if (!type || !builtIn || !params || !revisions || !look || !names || hasStrayKey) {
    const example = (type ?? types[0]).examples[0];
    const remark = `The link is cut short or damaged, so this is the example “${example.label}” instead.`;
    return { settings: { type: example.type, params: example.params }, remark: hash ? remark : undefined };
  }
  for (const [id, name] of Object.entries(names)) fileNames.write(id, String(name));
  // A name that has no field could never be taken out of the settings again.
  const unknown = [
    ...dropUnknown(params, type.schema.properties),
    ...dropUnknown(look, type.format_details.png.options.properties),
  ];
  return {
    settings: {
      type: type.name,
      params: { ...builtIn, ...params },
      look,
      ...(revisions.length > 0 && { revisions }),
    },
    remark:
      unknown.length > 0 ? `The link's unknown settings were left out: ${unknown.join(', ')}.` : undefined,
  };
}

/**
 * @param {Values} values
 * @param {Values} known
 * @returns {string[]} The names that were dropped.
 */
function dropUnknown(values, known) {
  const unknown = Object.keys(values).filter((name) => !Object.hasOwn(known, name));
  for (const name of unknown) delete values[name];
  return unknown;
}
