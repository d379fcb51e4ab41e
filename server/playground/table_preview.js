// The first rows of a file of points, so that people can pick columns by sight. The server reads the file for
// itself; this only has to agree with it about where the columns are.

/**
 * @typedef {object} Preview
 * @property {{label: string, key: string | number}[]} columns `key` is how `columns` names it.
 * @property {string[][]} rows
 */

export const PREVIEW_BYTES = 1 << 16;
const PREVIEW_ROWS = 5;
const SAMPLE_LINES = 50;
const DELIMITERS = ['\t', ';', '|', ',', ' '];
const NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
// PLY, STL, XML, GeoJSON and OBJ have coordinates but no columns, and so has any binary file.
const NOT_A_TABLE = /^(ply\s|solid\s|<)|"coordinates"|\0/;
const OBJ_VERTEX = /^v\s+[-\d.]/m;

/** @type {Preview} What a format without a table has. */
export const AXES_ONLY = { columns: ['x', 'y', 'z'].map((label, key) => ({ label, key })), rows: [] };

/** @param {Uint8Array} bytes */
function decode(bytes) {
  const isLittle = (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[1] === 0 && bytes[3] === 0);
  const isBig = (bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && bytes[2] === 0);
  return new TextDecoder(isLittle ? 'utf-16le' : isBig ? 'utf-16be' : 'utf-8').decode(bytes);
}

/**
 * @param {string} line
 * @param {string} delimiter
 */
function splitLine(line, delimiter) {
  const pattern =
    delimiter === ' '
      ? /("(?:[^"]|"")*"|\S+)/g
      : new RegExp(`( *"(?:[^"]|"")*" *|[^${delimiter}]*)[${delimiter}]`, 'g');
  const cells = [...(line + delimiter).matchAll(pattern)].map(([, cell]) => cell.trim());
  return cells.map((cell) => (/^".*"$/s.test(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell));
}

/** @param {string[]} row */
function numbersIn(row) {
  return row.filter((cell) => NUMBER.test(cell)).length;
}

/**
 * @param {string[] | undefined} names
 * @param {unknown[][]} rows
 * @returns {Preview}
 */
function previewOf(names, rows) {
  const columns = rows[0].map((_, index) => {
    const name = names?.[index];
    // A name is easier to read in a link, but only a number is sure to find a column whose name is odd.
    const isOwn =
      name &&
      !name.includes('"') &&
      names.filter((other) => other.toLowerCase() === name.toLowerCase()).length === 1;
    return { label: name || `Column ${index + 1}`, key: isOwn ? name : index };
  });
  return { columns, rows: rows.slice(0, PREVIEW_ROWS).map((row) => row.map(String)) };
}

/**
 * The delimiter is the first that gives most lines two numbers or more.
 * @param {string} text
 */
function readDelimited(text) {
  const lines = (text.match(/(?:"[^"]*"|[^\r\n])+/g) ?? []).filter((line) => !/^\s*(# |\/\/|$)/.test(line));
  const sample = lines.slice(0, SAMPLE_LINES);
  for (const delimiter of DELIMITERS) {
    const rows = sample.map((line) => splitLine(line, delimiter));
    const data = rows.filter((row) => numbersIn(row) >= 2);
    if (data.length === 0 || data.length < rows.length / 3) continue;
    const width = data[data.length >> 1].length;
    const table = rows.filter((row) => row.length === width);
    const first = table.findIndex((row) => numbersIn(row) >= 2);
    return previewOf(table[first - 1], table.slice(first));
  }
  return undefined;
}

/**
 * The text may stop anywhere, so its innermost lists or objects are read one by one.
 * @param {string} text
 */
function readJsonRows(text) {
  try {
    const lists = [...text.matchAll(/"([^"]+)"\s*:\s*(\[[^[\]{}]+\])/g)].map(([, name, list]) => [
      name,
      JSON.parse(list),
    ]);
    if (lists.length >= 2 && text.lastIndexOf('{') === 0) {
      const rows = lists[0][1].map((/** @type {unknown} */ _, /** @type {number} */ row) =>
        lists.map(([, list]) => list[row]),
      );
      return previewOf(
        lists.map(([name]) => name),
        rows,
      );
    }
    const found = text.match(/\[\s*\{/) ? text.match(/\{[^{}]*\}/g) : text.match(/\[[^[\]]*\]/g);
    const rows = (found ?? []).slice(0, PREVIEW_ROWS).map((row) => JSON.parse(row));
    if (Array.isArray(rows[0])) return previewOf(undefined, rows);
    const names = Object.keys(rows[0]);
    return previewOf(
      names,
      rows.map((row) => names.map((name) => row[name] ?? '')),
    );
  } catch {
    return undefined;
  }
}

/**
 * @param {Uint8Array} bytes The start of a file.
 * @returns {Preview}
 */
export function readPreview(bytes) {
  const text = decode(bytes).trimStart();
  const width = text.match(/^.NUMPY.*'shape': \(\d+, (\d+)\)/s)?.[1];
  if (width)
    return { ...previewOf(undefined, [Array(Math.min(Number(width), SAMPLE_LINES)).fill('')]), rows: [] };
  if (NOT_A_TABLE.test(text) || OBJ_VERTEX.test(text)) return AXES_ONLY;
  return (/^[[{]/.test(text) ? readJsonRows(text) : readDelimited(text)) ?? AXES_ONLY;
}

/** @param {unknown[][]} points Given in the request. */
export function previewOfList(points) {
  return Array.isArray(points[0]) ? previewOf(undefined, points) : AXES_ONLY;
}
