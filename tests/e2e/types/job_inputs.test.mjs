// `sprawl run` takes a job's .safetensors file as an input, and anyone may have written that file.
import assert from 'node:assert/strict';
import { statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch, sprawl } from '../support/cli.mjs';

const typedArrays = {
  U8: Uint8Array,
  U16: Uint16Array,
  I32: Int32Array,
  F32: Float32Array,
  F64: Float64Array,
};

/** Writes the header of a job's file before its data, and returns its path. */
function jobFile(type, entries, data = Buffer.alloc(0)) {
  const text = JSON.stringify({ __metadata__: { sprawl: '1', type, digest: '' }, ...entries }).padEnd(1024);
  const length = Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer);
  const path = join(scratch(), 'job.safetensors');
  writeFileSync(path, Buffer.concat([length, Buffer.from(text), data]));
  return path;
}

/** Writes a job's file from `{name: [dtype, shape, values]}`, and returns its path. */
function storedJob(type, arrays) {
  const header = {};
  let data = Buffer.alloc(0);
  for (const [name, [dtype, shape, values]] of Object.entries(arrays)) {
    const bytes = Buffer.from(typedArrays[dtype].from(values).buffer);
    header[name] = { dtype, shape, data_offsets: [data.length, data.length + bytes.length] };
    data = Buffer.concat([data, bytes, Buffer.alloc(-bytes.length & 7)]);
  }
  return jobFile(type, header, data);
}

function attempt(request, format) {
  return sprawl(['run', '-', '-o', join(scratch(), `result.${format}`)], { input: JSON.stringify(request) });
}

const asPoints = (type) => (path) => attempt({ type, params: { points: { path } } }, 'geojson');
const asMap = (path, level) =>
  attempt(
    { type: 'road', params: { world_width: 300, water_bodies_map: { path, at: [[0, 0]], level } } },
    'json',
  );

const positions = ['F64', [3, 3], [0, 0, 0, 4, 0, 0, 0, 3, 0]];
const place = ['F64', [2, 2], [10, 50, 1e-5, 1e-5]];
const labels = ['I32', [2, 2], [0, 1, 1, 1]];
const transform = ['F64', [6], [10, 0.001, 0, 50, 0, -0.001]];
const keys = ['U16', [12], [1, 1, 0, 2, 1024, 0, 1, 2, 2048, 0, 1, 4326]];

function assertRefused({ status, stderr }, message) {
  assert.ok(status === 1 || status === 2, `exit status ${status}: ${stderr}`);
  assert.match(stderr, message);
}

test('sound files are taken', () => {
  for (const { status, stderr } of [
    asPoints('hull')(storedJob('road', { positions, place_on_earth: place })),
    asMap(storedJob('segment', { labels, geo_transform: transform, geo_keys: keys })),
  ])
    assert.equal(status, 0, stderr);
});

test('a place that release 0.1.0 stored as GeoTIFF keys is where GDAL puts them', () => {
  // An oblique Mercator on WGS 84 whose centre, at 123° west and 45.9° north, is at 0, 0.
  const entries = [
    [1, 1, 0, 11],
    [1024, 0, 1, 1],
    [1026, 34737, 8, 0],
    [2048, 0, 1, 4326],
    [3072, 0, 1, 32767],
    [3074, 0, 1, 32767],
    [3075, 0, 1, 9815],
    [3076, 0, 1, 9001],
    [3088, 34736, 1, 1],
    [3089, 34736, 1, 0],
    [3093, 34736, 1, 3],
    [3094, 34736, 1, 2],
  ].flat();
  const path = storedJob('segment', {
    labels,
    geo_transform: ['F64', [6], [-100, 100, 0, 100, 0, -100]],
    geo_keys: ['U16', [entries.length], entries],
    geo_numbers: ['F64', [4], [45.9, -123, 295, 1]],
    geo_text: ['U8', [8], Buffer.from('unknown|')],
  });
  const [west, south, east, north] = JSON.parse(asMap(path).stdout).params.bounds;
  assert.ok(Math.hypot((west + east) / 2 + 123, (south + north) / 2 - 45.9) < 1e-6, `${west}, ${south}`);
});

test('points that no job could have stored are refused', () => {
  for (const [arrays, message] of [
    [{}, /damaged: its positions/],
    [{ positions: ['F32', [3, 3], positions[2]] }, /damaged: its positions/],
    [{ positions: ['F64', [9], positions[2]] }, /damaged: its positions/],
    [{ positions: ['F64', [1, 9], positions[2]] }, /damaged: its positions/],
    [{ positions: ['F64', [0, 3], []] }, /holds no points/],
    [{ positions: ['F64', [2, 2], [0, 0, NaN, 1]] }, /NaN at point 1/],
    [{ positions: ['F64', [2, 2], [0, Infinity, 1, 1]] }, /infinite value at point 0/],
    [{ positions, place_on_earth: ['U8', [1], [0]] }, /damaged: its place_on_earth/],
    [{ positions, place_on_earth: ['F64', [2, 2], [0, NaN, 1, 1]] }, /damaged: its place_on_earth/],
  ])
    for (const type of ['hull', 'closest_pair'])
      assertRefused(asPoints(type)(storedJob('road', arrays)), message);
});

test('segments that no job could have stored are refused', () => {
  for (const [arrays, message] of [
    [{}, /damaged: its labels/],
    [{ labels: ['U8', [2, 2], labels[2]] }, /damaged: its labels/],
    [{ labels: ['I32', [4], labels[2]] }, /damaged: its labels/],
    [{ labels: ['I32', [0, 2 ** 40], []] }, /damaged: its labels/],
    [{ labels: ['I32', [2, 2], [2 ** 31 - 1, 0, 0, 0]] }, /damaged: pixel 0 has the label 2147483647/],
    [{ labels: ['I32', [2, 2], [0, 0, 0, 4]] }, /damaged: pixel 3 has the label 4/],
    [{ labels, geo_transform: ['F64', [5], [1, 2, 3, 4, 5]] }, /damaged: its place on Earth/],
    [{ labels, geo_transform: ['F64', [6], [0, NaN, 0, 0, 0, 1]] }, /damaged: its place on Earth/],
    [
      { labels, geo_transform: transform, geo_keys: ['U8', [500], Array(500)] },
      /damaged: its place on Earth/,
    ],
    [{ labels, geo_transform: transform, geo_system: ['U8', [1], [65]] }, /cannot be placed on Earth/],
  ])
    assertRefused(asMap(storedJob('segment', arrays)), message);
});

test('a segment job that is too large for a map is told so', () => {
  const size = 4 * 10980 ** 2;
  const path = jobFile('segment', {
    labels: { dtype: 'I32', shape: [10980, 10980], data_offsets: [0, size] },
  });
  truncateSync(path, statSync(path).size + size); // the zeros take no room on the disk
  assertRefused(asMap(path), /10980 x 10980 pixels, and the limit for a map is 100 megapixels/);
});

test('levels that no job could have stored are refused', () => {
  const areas = ['I32', [2], [1, 3]];
  for (const [ancestors, message] of [
    [['I32', [1], [0]], /not one of the segment job's levels/],
    [['U8', [8], Array(8)], /not one of the segment job's levels/],
    [['I32', [2], [0, 2]], /damaged: region 1 lies in region 2/],
    [['I32', [2], [-1, 0]], /damaged: region 0 lies in region -1/],
  ])
    assertRefused(asMap(storedJob('segment', { labels, areas, ancestors }), 1), message);
});

test('a job of the wrong type is named', () => {
  assertRefused(
    asPoints('hull')(storedJob('segment', { labels })),
    /only a coral, road or hull job has points/,
  );
  assertRefused(asMap(storedJob('coral', { labels })), /only a segment job can be a map/);
  const image = { path: storedJob('segment', { labels }) };
  assertRefused(attempt({ type: 'segment', params: { image } }, 'json'), /is a segment job, not an image/);
});
