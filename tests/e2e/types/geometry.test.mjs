import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { run, scratch, sprawl } from '../support/cli.mjs';

const cases = JSON.parse(readFileSync(new URL('geometry_cases.json', import.meta.url), 'utf8'));
const answer = (type, points) => JSON.parse(run({ type, params: { points } }, ['json']).files.json);
const pairs = (...values) => values.flatMap((x, i) => (i % 2 ? [] : [[x, values[i + 1]]]));
const cube = [...Array(27).keys()].map((i) => [i % 3, Math.floor(i / 3) % 3, Math.floor(i / 9)]);

for (const { name, type, points, expect } of cases) {
  test(name, () => {
    const { files } = run({ type, params: { points } }, ['json', 'png'], { view: 'width=48' });
    const result = JSON.parse(files.json);
    for (const key of Object.keys(expect)) assert.deepEqual(result[key], expect[key]);
    assert.equal(files.png.readUInt32BE(16), 48);
  });
}

test('a polygon has its measures and its least rectangle', () => {
  assert.deepEqual(answer('hull', pairs(4, 3, 0, 0, 4, 0, 2, 0, 0, 3, 1, 1)), {
    dimensions: 2,
    affine_dimension: 2,
    indices: [1, 2, 0, 4],
    vertices: pairs(0, 0, 4, 0, 4, 3, 0, 3),
    faces: [],
    area: 12,
    perimeter: 14,
    volume: null,
    rectangle: pairs(0, 0, 4, 0, 4, 3, 0, 3),
  });
});

test('a lattice gives the cube, each facet fanned from its lowest corner', () => {
  const { indices, faces, area, volume, perimeter } = answer('hull', cube);
  assert.deepEqual([indices, area, volume, perimeter], [[0, 2, 6, 8, 18, 20, 24, 26], 24, 8, null]);
  assert.equal(faces.join(' '), '0,1,5 0,2,3 0,3,1 0,4,6 0,5,4 0,6,2 1,3,7 1,7,5 2,6,7 2,7,3 4,5,7 4,7,6');
});

test('a measure too large for a double is null', () => {
  const { area, perimeter } = answer('hull', pairs(0, 0, 1e200, 0, 0, 1e200));
  assert.deepEqual([area, perimeter > 3.4e200], [null, true]);
  assert.equal(answer('closest_pair', pairs(-1e308, 0, 1e308, 0)).distance, null);
  assert.equal(answer('closest_pair', pairs(0, 0, 3 * 2 ** -1070, 4 * 2 ** -1070)).distance, 5 * 2 ** -1070);
});

test('meshes are closed and face outward, flat ones too', () => {
  const hexagon = pairs(0, 0, 4, -1, 7, 2, 6, 6, 2, 7, -1, 4);
  for (const points of [cube, hexagon, hexagon.map(([x, y]) => [y, x + y, x]).reverse()]) {
    const { job, files } = run({ type: 'hull', params: { points } }, ['obj']);
    const rows = files.obj.toString().split('\n');
    const numbers = (key) =>
      rows.filter((row) => row.startsWith(key)).map((row) => row.split(' ').slice(1).map(parseFloat));
    const [vertices, faces] = [numbers('v '), numbers('f ')];
    const edges = faces.flatMap((face) => face.map((from, i) => [from, face[(i + 1) % 3]]));
    const known = new Set(edges.map(String));
    assert.equal(known.size, 6 * vertices.length - 12);
    assert.ok(edges.every(([from, to]) => known.has(`${to},${from}`)));
    let volume = 0;
    for (const [a, b, c] of faces.map((face) => face.map((corner) => vertices[corner - 1]))) {
      for (const i of [0, 1, 2]) {
        volume += a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]);
      }
    }
    assert.equal(volume / 6, job.summary.volume ?? 0);
  }
});

test('GeoJSON has the geometry that fits, in degrees if the input was placed on Earth', () => {
  const geometry = (type, points) =>
    JSON.parse(run({ type, params: { points } }, ['geojson']).files.geojson).features[0].geometry;
  assert.deepEqual(geometry('hull', pairs(1, 2)), { type: 'Point', coordinates: [1, 2] });
  const line = { type: 'LineString', coordinates: pairs(1, 2, 3, 4) };
  assert.deepEqual(geometry('hull', pairs(3, 4, 1, 2)), line);
  assert.deepEqual(geometry('closest_pair', pairs(1, 2, 9, 9, 3, 4)), line);
  const crs = { type: 'name', properties: { name: 'urn:ogc:def:crs:EPSG::32633' } };
  const coordinates = pairs(500000, 0, 501000, 0, 500000, 1000);
  const [ring] = geometry('hull', { type: 'MultiPoint', crs, coordinates }).coordinates;
  assert.deepEqual([ring.length, ring[3]], [4, ring[0]]);
  assert.ok(Math.abs(ring[0][0] - 15) < 1e-9 && Math.abs(ring[2][1] - 0.009047) < 1e-6, String(ring));
});

test('pictures show few points as dots, many as density, and the pair magnified', () => {
  const svg = (type, count) =>
    run({ type, params: { points: { distribution: 'ball', count } } }, ['svg']).files.svg.toString();
  assert.equal(
    svg('hull', 500)
      .match(/<g id="points".*?<\/g>/s)[0]
      .match(/<circle/g).length,
    500,
  );
  const many = svg('closest_pair', 200000);
  assert.match(many, /<g id="density".*<g id="inset".* apart<\/text>/s);
  assert.ok(many.length < 2e6);
});

test('a format that does not fit says why', () => {
  for (const [points, format, message] of [
    [pairs(0, 0, 1, 1), 'stl', /line segment, which has no mesh/],
    [cube, 'svg', /png shows this one/],
    [cube, 'geojson', /points in the plane/],
  ]) {
    const input = JSON.stringify({ type: 'hull', params: { points } });
    assert.match(sprawl(['run', '-', '-o', `${scratch()}/hull.${format}`], { input }).stderr, message);
  }
});
