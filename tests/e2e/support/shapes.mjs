// Shows what a road job makes of a map of shapes.
import assert from 'node:assert/strict';
import { deflateRawSync, gzipSync } from 'node:zlib';
import { readSafetensors, run, sprawl } from './cli.mjs';

const arrayOf = {
  water_bodies_map: 'water',
  blockades_map: 'blockades',
  population_density_map: 'population',
};

// Warnings about the world and how the city grew say nothing of the reading.
const ofTheCity = /^(no_|spawn_|map_marks_|bounds_from_)/;

/** Runs a job with that one map. `at(x, y)` is its tone at shares of the world, from the south-west. */
export function drawn(map, params = {}, name = 'water_bodies_map') {
  const request = { type: 'road', params: { [name]: map, street_length: 1000, ...params } };
  const { job, files } = run(request, ['safetensors']);
  const { data: pixels, shape } = readSafetensors(files.safetensors)[arrayOf[name]];
  const [height, width] = shape;
  const warnings = job.warnings.filter(({ code }) => !ofTheCity.test(code));
  return {
    job,
    pixels,
    width,
    height,
    at: (x, y) => pixels[Math.floor((1 - y) * height) * width + Math.floor(x * width)],
    warnings: warnings.map(({ code }) => code),
    details: warnings.map(({ detail }) => detail).join('\n'),
  };
}

export function mapRefusal(map, params = {}, name = 'water_bodies_map') {
  const input = JSON.stringify({ type: 'road', params: { [name]: map, ...params } });
  const { status, stdout, stderr } = sprawl(['run', '-'], { input });
  assert.ok(status === 1 || status === 2, `exit status ${status}: ${stdout}`);
  return stderr;
}

export const ring = (west, south, east, north) => [
  [west, south],
  [east, south],
  [east, north],
  [west, north],
  [west, south],
];
export const box = (...sides) => ({ type: 'Polygon', coordinates: [ring(...sides)] });
export const feature = (geometry, properties = {}) => ({ type: 'Feature', properties, geometry });
export const collection = (...features) => ({ type: 'FeatureCollection', features });

/** A ZIP archive of `{name: bytes}`. `claimed` gives some members a false size. */
export function zip(members, claimed = {}) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const shorts = (...values) => Buffer.from(Uint16Array.from(values).buffer);
  const [bodies, entries] = [[], []];
  let offset = 0;
  for (const [name, content] of Object.entries(members)) {
    const [bytes, path] = [Buffer.from(content), Buffer.from(name)];
    const packed = deflateRawSync(bytes);
    const crc = gzipSync(bytes).subarray(-8).readUInt32LE();
    const sizes = words(crc, packed.length, claimed[name] ?? bytes.length);
    const header = Buffer.concat([shorts(20, 0x800, 8, 0, 33), sizes, shorts(path.length, 0)]);
    bodies.push(Buffer.concat([words(0x04034b50), header, path, packed]));
    entries.push(
      Buffer.concat([words(0x02014b50), shorts(20), header, shorts(0, 0, 0), words(0, offset), path]),
    );
    offset += bodies.at(-1).length;
  }
  const directory = Buffer.concat(entries);
  const end = [
    words(0x06054b50),
    shorts(0, 0, entries.length, entries.length),
    words(directory.length, offset),
    shorts(0),
  ];
  return Buffer.concat([...bodies, directory, ...end]);
}
