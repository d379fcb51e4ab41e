// Puts the server's names, values and complaints into the words that the form uses.
import { nameOfFile, referencesIn, shortId } from './uploads.js';

/** @typedef {import('./state.js').Values} Values */

/**
 * @typedef {object} Fault
 * @property {string[]} path The field that it is about, then any within that; empty if there is none.
 * @property {string} text
 */

/** @param {string} name Such as "world_width". */
export function titleOf(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

/** @type {(count: number, thing: string) => string} */
export function countOf(count, thing) {
  return `${count.toLocaleString('en')} ${thing}${count === 1 ? '' : 's'}`;
}

/** @param {any} value Of a parameter that takes a file. */
export function describeInput(value) {
  const isData = (/** @type {unknown} */ text) => typeof text === 'string' && text.startsWith('data:');
  if (isData(value) || isData(value.file)) return 'A built-in file';
  const files = referencesIn(value).map(({ file }) => nameOfFile(file));
  if (files.length > 0) return files.join(', ');
  if (Array.isArray(value)) return `A list of ${value.length}`;
  if (Array.isArray(value.lines)) return countOf(value.lines.length, 'drawn road');
  if (Array.isArray(value.faces)) return `A mesh of ${countOf(value.faces.length, 'face')}`;
  if (value.at) return `${countOf(value.at.length, 'region')} of job ${shortId(value.job)}`;
  if (value.job) return `The result of job ${shortId(value.job)}`;
  if (value.distribution)
    return `${value.count ? countOf(value.count, 'point') : 'Points'}, ${value.distribution}`;
  return 'Shapes given in the request';
}

/** @param {unknown} edits */
export function describeEdits(edits) {
  return Array.isArray(edits) ? countOf(edits.length, 'brush stroke') : 'Not a list of strokes';
}

/** @param {import('./revisions.js').Revision[]} revisions */
export function describeRevisions(revisions) {
  const districts = revisions.filter(({ site }) => site).length;
  const strokes = revisions.flatMap(({ edits }) => edits ?? []);
  const parts = [
    districts > 0 && countOf(districts, 'regrown district'),
    strokes.length > 0 && describeEdits(strokes),
  ];
  return parts.filter(Boolean).join(' and ');
}

/**
 * A text of the server's with the titles of fields in place of their names.
 * @param {string} text
 * @param {Values} properties The schemas of the fields.
 */
export function retitle(text, properties) {
  // Quoted text is the user's own, such as a column's name, so it is matched whole and left as it is.
  const names = /"[^"]*"|\bparams\.(\w+)((?:[./]\w+|\[\d+\])*)|\b[a-z]+(?:_[a-z]+)+\b/g;
  return text.replace(names, (match, name, within) => {
    if (name) return `“${titleOf(name)}”${placeWithin(within)}`;
    return Object.hasOwn(properties, match) ? `“${titleOf(match)}”` : match;
  });
}

/**
 * A message of the server's as a sentence for someone who is looking at the form.
 * @param {string} detail
 * @param {Values} properties
 */
export function reword(detail, properties) {
  const text = retitle(
    detail
      .replace(/Its columns are .*; pick two or three with "columns"/s, 'Pick two or three under “Columns”')
      .replace(/"columns": \[[\d, ]+\] includes them/, 'picking a Z under “Columns” includes them')
      .replace('"geodesic": true', '“Geodesic”'),
    properties,
  );
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? '' : '.');
}

/** @param {string} path Such as "[0]" or ".count". */
function placeWithin(path) {
  const parts = path.match(/\w+/g) ?? [];
  const words = parts.map((part) =>
    /^\d+$/.test(part) ? `item ${Number(part) + 1}` : part.replaceAll('_', ' '),
  );
  return words.length > 0 ? ` (${words.join(', ')})` : '';
}

/**
 * Each fault of an error with its field. A job that failed has no pointers, but its message names the field.
 * @param {import('./state.js').SprawlError | undefined} error
 * @param {Values} properties
 * @returns {Fault[]}
 */
export function faultsOf(error, properties) {
  if (!error) return [];
  return (error.problem.errors ?? [{ pointer: '', detail: error.message }]).map(({ pointer, detail }) => {
    const pointed = pointer
      .replace(/^\/params\b/, '')
      .split('/')
      .slice(1);
    const named = detail.match(/\bparams\.(\w+)/) ?? detail.match(/^(\w+)/);
    const own = pointed.length > 0 ? pointed : [named?.[1] ?? ''];
    // The server blames the file for columns that it cannot make out, but the remedy is in the other field.
    const path = detail.endsWith('with "columns"') ? ['columns'] : own;
    return { path: Object.hasOwn(properties, path[0]) ? path : [], text: reword(detail, properties) };
  });
}

/** @param {import('./state.js').SprawlError} error One that waiting may mend. */
export function describeOutage(error) {
  const reason = error.status === 0 ? 'The server cannot be reached.' : reword(error.message, {});
  return `${reason} This page keeps trying.`;
}
