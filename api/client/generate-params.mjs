// Turns the output of `sprawl types` into TypeScript types for the client. `make generated` runs it.
import { text } from 'node:stream/consumers';

/** @typedef {Record<string, any>} Schema */

/** @type {(schema: Schema, indent: string) => string} */
function objectType({ properties = {}, required = [], additionalProperties }, indent) {
  const members = Object.entries(properties).map(([name, schema]) => {
    const notes = [
      schema.description,
      schema['x-unit'] && `In ${schema['x-unit']}.`,
      'default' in schema && `@default ${JSON.stringify(schema.default)}`,
    ];
    const comment = notes.some(Boolean) ? `${indent}  /** ${notes.filter(Boolean).join(' ')} */\n` : '';
    const type = name === 'file' ? 'string | Blob' : typeOf(schema, `${indent}  `);
    return `${comment}${indent}  ${name}${required.includes(name) ? '' : '?'}: ${type};\n`;
  });
  const open = additionalProperties === false ? '' : `${indent}  [other: string]: unknown;\n`;
  return `{\n${members.join('')}${open}${indent}}`;
}

/** @type {Map<string, string>} The name of each kind of input, by its definition. */
const inputs = new Map();

/** @param {Schema} schema */
function inputType({ anyOf }) {
  const definition = `Blob | ${typeOf({ anyOf }, '')}`;
  if (!inputs.has(definition)) inputs.set(definition, `Input${inputs.size + 1}`);
  return String(inputs.get(definition));
}

/** @type {(schema: Schema, indent: string) => string} A list of files may hold Blobs, as an input may be one. */
function itemType(schema, indent) {
  const isFile = schema.anyOf?.some((/** @type {Schema} */ form) => form.properties?.file);
  return `${isFile ? 'Blob | ' : ''}${typeOf(schema, indent)}`;
}

/** @type {(schema: Schema, indent: string) => string} */
function typeOf(schema, indent) {
  if (schema['x-kind'] === 'input') return inputType(schema);
  if (schema.enum)
    return schema.enum.map((/** @type {unknown} */ value) => JSON.stringify(value)).join(' | ');
  const forms = schema.anyOf ?? schema.oneOf;
  if (forms) return forms.map((/** @type {Schema} */ form) => typeOf(form, indent)).join(' | ');
  const types = [schema.type ?? 'unknown'].flat().map((type) => {
    if (type === 'array') return `Array<${itemType(schema.items ?? {}, indent)}>`;
    return type === 'object' ? objectType(schema, indent) : type === 'integer' ? 'number' : type;
  });
  return types.join(' | ');
}

/** @type {{types: any[]}} */
const { types } = JSON.parse(await text(process.stdin));

/** @param {(type: any) => Schema} schemaOf */
function byType(schemaOf) {
  const properties = Object.fromEntries(types.map((type) => [type.name, schemaOf(type)]));
  return objectType({ properties, required: Object.keys(properties), additionalProperties: false }, '');
}

const params = byType((type) => type.schema);
const formats = byType((type) => ({
  type: 'object',
  properties: Object.fromEntries(
    type.formats.map((/** @type {string} */ name) => [name, type.format_details[name].options]),
  ),
  required: type.formats,
  additionalProperties: false,
}));

console.log("// Made from the job types' schemas by `make generated`.\n");
for (const [definition, name] of inputs) console.log(`type ${name} = ${definition};\n`);
console.log(`export interface Params ${params}\n\nexport interface Formats ${formats}`);
