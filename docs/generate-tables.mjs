// Rewrites the tables in docs/ that come from `sprawl types`, which it reads from standard input.
// A page asks for one with a pair of comments: <!-- parameters road --> or <!-- formats road -->, then <!-- end -->.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

/** @typedef {Record<string, any>} Schema */

/** @type {(headings: string[], rows: string[][]) => string} */
function table(headings, rows) {
  return [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}

/** @param {unknown} value */
const code = (value) => `\`${typeof value === 'string' ? value : JSON.stringify(value)}\``;

/** @param {Schema} schema */
function valuesOf(schema) {
  const choices = schema.enum ?? schema['x-choices'];
  if (choices)
    return choices
      .filter((/** @type {unknown} */ choice) => choice !== null)
      .map(code)
      .join(', ');
  if (schema['x-kind']) return schema['x-kind'] === 'input' ? 'file' : schema['x-kind'];
  const values =
    'maximum' in schema ? `${schema.minimum} to ${schema.maximum}` : ([schema.type].flat()[0] ?? 'JSON');
  return schema['x-unit'] ? `${values} (${schema['x-unit']})` : values;
}

/** @param {Schema} schema */
const describe = (schema) => [
  valuesOf(schema),
  'default' in schema ? code(schema.default) : '',
  schema.description,
];

/** @param {any} type */
function parameters(type) {
  const rows = Object.entries(type.schema.properties).map(([name, schema]) => [
    code(name),
    ...describe(schema),
  ]);
  return table(['Parameter', 'Values', 'Default', 'Meaning'], rows);
}

/** @param {any} type */
function formats(type) {
  /** @type {Map<string, string[]>} The formats that take each option. */
  const options = new Map();
  const rows = Object.entries(type.format_details).map(([format, details]) => {
    for (const [name, schema] of Object.entries(details.options.properties)) {
      const row = JSON.stringify([code(name), ...describe(schema)]);
      options.set(row, [...(options.get(row) ?? []), code(format)]);
    }
    return [code(format), details.description];
  });
  const optionRows = [...options].map(([row, names]) => [...JSON.parse(row), names.join(', ')]);
  const arrayRows = type.arrays.map((/** @type {any} */ array) => [
    code(array.name),
    `${array.dtype} ${array.shape}`,
    array.description,
  ]);
  return [
    table(['Format', 'Holds'], rows),
    table(['Option', 'Values', 'Default', 'Meaning', 'Formats'], optionRows),
    table(['Array in `safetensors`', 'Type and shape', 'Holds'], arrayRows),
  ].join('\n');
}

/** @type {{types: any[]}} */
const { types } = JSON.parse(await text(process.stdin));
const folder = new URL('.', import.meta.url);
for (const page of readdirSync(folder).filter((name) => name.endsWith('.md'))) {
  const path = new URL(page, folder);
  const filled = readFileSync(path, 'utf8').replace(
    /<!-- (parameters|formats) (\w+) -->.*?<!-- end -->/gs,
    (_, kind, name) => {
      const type = types.find((each) => each.name === name);
      return `<!-- ${kind} ${name} -->\n${(kind === 'formats' ? formats : parameters)(type)}<!-- end -->`;
    },
  );
  writeFileSync(path, filled);
}
