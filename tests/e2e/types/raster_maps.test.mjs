// The keys beside a raster map, and that each warning's remedy works. Placed rasters are in tests/full/.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from '../support/cli.mjs';
import { dataUrl, encodePng } from '../support/images.mjs';
import { loadMap, refusalOf, warningsOf } from '../support/maps.mjs';

const row = (pixels, options) => dataUrl(encodePng(pixels.length, 1, (x) => pixels[x], options));
const text = (content) => dataUrl(Buffer.from(content));
const water = (file, keys) => loadMap('water', { file, ...keys });
const heights = (file, keys, params) => loadMap('elevation', { file, ...keys }, params);

test('band picks a colour or alpha, and range what is black and white', () => {
  const file = row([
    [10, 200, 0, 255],
    [20, 100, 0, 51],
    [30, 50, 255, 0],
  ]);
  assert.deepEqual(water(file, { band: 2 }).samples, [200, 100, 0]);
  assert.deepEqual(water(file, { band: 4 }).samples, [255, 51, 0]);
  assert.deepEqual(water(file, { band: 'alpha', invert: true }).samples, [0, 204, 255]);
  assert.deepEqual(water(file, { band: 1, range: [5, 20] }).samples, [85, 255, 0]);
  assert.deepEqual(water(file, { band: 1, range: [20, 5] }).samples, [170, 0, 0]);
});

test('heights in colours are decoded, and a transparent one is a gap', () => {
  const encode = (number) => [number >> 16, (number >> 8) & 255, number & 255, 255];
  for (const [encoding, numberOf] of [
    ['terrain_rgb', (height) => (height + 10000) * 10],
    ['terrarium', (height) => (height + 32768) * 256],
  ]) {
    const file = row([encode(numberOf(-12.5)), [0, 0, 0, 0], encode(numberOf(2962.5))]);
    const { samples, job } = heights(file, { encoding });
    assert.deepEqual(samples, [-12.5, 1475, 2962.5]);
    assert.deepEqual(Object.keys(warningsOf(job)), ['elevation_filled']);
    assert.match(heights(file).warnings.colors_as_brightness, /"encoding"/);
    const other = encoding === 'terrarium' ? 'terrain_rgb' : 'terrarium';
    assert.match(heights(file, { encoding: other }).warnings.heights_unlikely, /other encoding/);
  }
});

test('an ASCII grid holds metres, however its text was saved', () => {
  const grid = 'ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 100\nNODATA_value -1\n1.5 -1 4.5\n';
  for (const saved of [
    grid,
    `\ufeff${grid}`,
    grid.replaceAll('\n', '\r\n').toUpperCase(),
    grid.replaceAll('.', ','),
  ])
    assert.deepEqual(heights(text(saved)).samples, [1.5, 3, 4.5]);
  assert.match(heights(text(grid)).warnings.not_on_earth, /give world_width 300\b/);
  assert.equal(heights(text(grid), {}, { world_width: 300 }).warnings.not_on_earth, undefined);
  assert.match(
    refusalOf({ elevation_map: text(grid.slice(0, -8)) }),
    /elevation_map is an Esri ASCII grid that/,
  );
});

test('the usual marks for a gap are no heights, unless the ground comes near them', () => {
  const grid = (...values) =>
    text(`ncols 3 nrows 1 xllcorner 0 yllcorner 0 cellsize 9\n${values.join(' ')}\n`);
  for (const mark of [-999, -9999, -32767, -32768, 32767, 65535, -99999, -3.4e38, 3.4e38])
    assert.deepEqual(heights(grid(10, mark, 20)).samples, [10, 15, 20], String(mark));
  assert.deepEqual(heights(grid(-900, -999, -1100)).samples, [-900, -999, -1100]);
  assert.deepEqual(heights(grid(0, 65535, 0), {}, { elevation_range: [0, 8] }).samples, [0, 8, 0]);
  assert.match(heights(grid(0, 40000, 0)).warnings.heights_unlikely, /0 to 40000 m.*elevation_range/);
});

test('a mask that marks nothing or everything is pointed out, with the key that mends it', () => {
  const ones = row([[0], [1]]);
  assert.match(water(ones).warnings.map_marks_nothing, /"range": \[0, 1\]/);
  assert.deepEqual(water(ones, { range: [0, 1] }).warnings.map_marks_nothing, undefined);
  const inked = row([
    [0, 0],
    [0, 255],
  ]);
  assert.match(water(inked).warnings.map_marks_nothing, /"band": "alpha"/);
  assert.deepEqual(water(inked, { band: 'alpha' }).samples, [0, 255]);
  assert.match(water(row([[200], [255]])).warnings.map_marks_everything, /water_bodies_map marks all/);

  const params = { world_width: 500, water_bodies_map: ones, blockades_map: ones };
  const { warnings } = run({ type: 'road', params }).job;
  assert.equal(warnings.filter(({ code }) => code === 'map_marks_nothing').length, 2);
});

test('one wild value that darkens a map is pointed out', () => {
  const file = row(
    Array.from({ length: 200 }, (_, x) => [x ? 500 : 65535]),
    { depth: 16 },
  );
  assert.match(loadMap('population', { file }).warnings.range_squeezed, /"range": \[0, 500\]/);
  const mended = loadMap('population', { file, range: [0, 500] });
  assert.ok(mended.samples.every((share) => share === 255) && !mended.warnings.range_squeezed);
});

test('every spawn point that moves is reported', () => {
  const spawn_points = Array.from({ length: 40 }, (_, i) => [i % 2 ? 2500 : 500, 100 + 100 * i]);
  const river = [2400, 2600, 2600, 2400].map((x, i) => [x, i < 2 ? 0 : 5000]);
  const params = { spawn_points, water_bodies_map: { polygons: [river] }, max_edges: 500 };
  const moved = run({ type: 'road', params }).job.warnings.filter(({ code }) => code === 'spawn_point_moved');
  assert.deepEqual(
    moved.map(({ detail }) => Number(/spawn point (\d+)/.exec(detail)[1])),
    Array.from({ length: 20 }, (_, i) => 2 * i + 1),
  );
});

test('spawn points in degrees are pointed out', () => {
  const warnings = (spawn_points) =>
    warningsOf(
      run({ type: 'road', params: { bounds: [15, 45, 15.02, 45.02], spawn_points, max_edges: 9 } }).job,
    );
  assert.match(warnings([[15.01, 45.01]]).degrees_as_metres, /spawn_points/);
  assert.equal(warnings([[700, 900]]).degrees_as_metres, undefined);
});

test('a world across the 180th meridian has longitudes that OpenStreetMap allows', () => {
  const { files } = run({ type: 'road', params: { bounds: [179.99, -16.81, 180.01, -16.79] } }, ['osm']);
  const longitudes = [...String(files.osm).matchAll(/ lon="(.*?)"/g)].map((match) => Number(match[1]));
  assert.ok(longitudes.every((degrees) => Math.abs(degrees) <= 180 && Math.abs(degrees) >= 179.99));
  assert.ok(longitudes.some((degrees) => degrees < 0) && longitudes.some((degrees) => degrees > 0));
});

test('a key that is unsound, or out of place, is named', () => {
  const file = row([[0], [255]]);
  for (const [params, message] of [
    [{ water_bodies_map: { file, band: 2 } }, /has 1 band, so there is no band 2/],
    [{ water_bodies_map: { file, band: 0 } }, /water_bodies_map.band must be/],
    [{ water_bodies_map: { file, range: [3, 3] } }, /range must be \[black, white\]/],
    [{ water_bodies_map: { file, field: 'depth' } }, /field goes only with shapes/],
    [{ water_bodies_map: { polygons: [], band: 1 } }, /band goes only with a raster/],
    [{ water_bodies_map: { file, encoding: 'terrarium' } }, /only with elevation_map/],
    [{ elevation_map: { file, encoding: 'mapzen' } }, /must be terrain_rgb or terrarium/],
    [{ elevation_map: { file, encoding: 'terrarium' } }, /no red, green and blue/],
    [{ elevation_map: { file, encoding: 'terrarium' }, elevation_range: [0, 9] }, /does not go with/],
    [{ elevation_map: dataUrl(Buffer.alloc(2 * 1201 ** 2, 1)) }, /elevation_map is an SRTM tile/],
    [{ elevation_map: text('%PDF-1.4\n') }, /elevation_map is a PDF/],
  ])
    assert.match(refusalOf(params), message);
});

test('a world that would be too large or too thin is blamed on what was given', () => {
  const thin = dataUrl(encodePng(1, 1, () => [0], { claimed: [9000, 1] }));
  assert.match(refusalOf({ blockades_map: thin }), /^sprawl: params.blockades_map would make a world/);
  assert.match(refusalOf({ bounds: [0, 0, 40, 40] }), /^sprawl: params.bounds would make a world/);
});
