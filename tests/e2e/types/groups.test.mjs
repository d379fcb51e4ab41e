// `group_by`, `geodesic` and `neighbors` as users give and get them. tests/unit/points/ tries them against brute force.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readSafetensors, run, sprawl } from '../support/cli.mjs';
import { fileOf } from '../support/points.mjs';
import { pairs } from '../support/solids.mjs';

const ROWS = [
  [0, 0, 7],
  [9, 9, 2],
  [4, 0, 7],
  [9, 10, 2],
  [0, 3, 7],
  [1, 1, 7],
  [5, 5, 30],
];
const parsed = (type, params, format = 'json') => JSON.parse(run({ type, params }, [format]).files[format]);
const lines = (spell) => ROWS.map(spell).join('\n');
const feature = ([x, y, herd]) => ({
  type: 'Feature',
  geometry: { type: 'Point', coordinates: [x, y] },
  properties: { herd },
});

function refusal(params) {
  const { status, stderr } = sprawl(['run', '-'], { input: JSON.stringify({ type: 'hull', params }) });
  assert.ok(status === 1 || status === 2);
  return stderr;
}

function npy(rows, type = '<f8', Values = Float64Array) {
  const header = `{'descr': '${type}', 'fortran_order': False, 'shape': (${rows.length}, 3)}`.padEnd(117);
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\0\x76\0${header}\n`, 'latin1'),
    Buffer.from(new Values(rows.flat()).buffer),
  ]);
}

test('every kind of table and GeoJSON give the same groups, in order of first appearance', () => {
  const column = (index) => ROWS.map((row) => row[index]);
  const sources = [
    [ROWS, 2, Number],
    [ROWS.map(([x, y, herd]) => ({ herd, x, y })), 'herd', Number],
    [{ x: column(0), y: column(1), herd: column(2) }, 'herd', Number],
    [{ type: 'FeatureCollection', features: ROWS.map(feature) }, 'Herd', Number],
    [fileOf(npy(ROWS)), 2, Number],
    [
      fileOf(
        `ply\nformat ascii 1.0\nelement vertex 7\nproperty int x\nproperty int y\nproperty int herd\nend_header\n${lines((row) => row.join(' '))}`,
      ),
      'herd',
      Number,
    ],
    [fileOf(`herd;across;along\n${lines(([x, y, herd]) => `${herd};${x};${y}`)}`), 'herd', String],
    [fileOf(`WKT,herd\n${lines(([x, y, herd]) => `POINT (${x} ${y}),${herd}`)}`), 'herd', String],
  ];
  for (const [points, group_by, spell] of sources) {
    const { groups } = parsed('hull', { points, group_by });
    assert.deepEqual(
      groups.map(({ key, indices, area, affine_dimension }) => [key, indices, area, affine_dimension]),
      [
        [spell(7), [0, 2, 4], 6, 2],
        [spell(2), [1, 3], 0, 1],
        [spell(30), [6], 0, 0],
      ],
    );
  }
});

test('keys keep their text, and points without one are a group', () => {
  const table = 'name,x,y\n007,0,0\n7,0,1\n"say ""hi""",0,2\n,0,3\n=1+1,0,4\n=1+1,0,6\nZo\xeb\x92s,0,5\n';
  const params = { points: fileOf(Buffer.from(table, 'latin1')), group_by: 'name' };
  assert.deepEqual(
    parsed('hull', params).groups.map(({ key }) => key),
    ['007', '7', 'say "hi"', null, '=1+1', 'Zoë’s'],
  );
  assert.equal(
    String(run({ type: 'closest_pair', params }, ['csv']).files.csv),
    `key,index,rank,neighbor,distance\n"'=1+1",4,1,5,2\n`,
  );
  const ids = fileOf(
    '[[0, 0, 9007199254740993], [0, 1, 9007199254740992], [0, 2, 7.0], [0, 3, 7], [0, 4, true]]',
  );
  const { keys } = readSafetensors(
    run({ type: 'hull', params: { points: ids, group_by: 2 } }, ['safetensors']).files.safetensors,
  );
  assert.equal(String(Buffer.from(keys.data)), '[9007199254740993,9007199254740992,7,true]');
});

test('neighbours stay within their groups, in JSON, CSV and the arrays', () => {
  const params = { points: ROWS, group_by: 2, neighbors: 2 };
  const { job, files } = run({ type: 'closest_pair', params }, ['json', 'csv', 'safetensors']);
  const { groups, neighbors, distances } = JSON.parse(files.json);
  assert.deepEqual(groups.slice(1), [
    { key: 2, indices: [1, 3], distance: 1, points: pairs(9, 9, 9, 10) },
    { key: 30, indices: null, distance: null, points: null },
  ]);
  assert.deepEqual(neighbors, [[5, 4], [3], [5, 0], [1], [5, 0], [0, 4], []]);
  assert.deepEqual(distances.slice(0, 2), [[Math.SQRT2, 3], [1]]);
  assert.deepEqual(String(files.csv).split('\n').slice(2, 4), ['7,0,2,4,3', '2,1,1,3,1']);
  const arrays = readSafetensors(files.safetensors);
  assert.deepEqual([arrays.neighbors.shape, ...arrays.neighbors.data.slice(0, 4)], [[7, 2], 5, 4, 3, -1]);
  assert.deepEqual(job.summary, { points: 7, groups: 3, dimensions: 2, indices: [1, 3], distance: 1 });
  assert.deepEqual(parsed('closest_pair', { points: pairs(0, 0, 1, 0, -1, 0), neighbors: 5 }).neighbors, [
    [1, 2],
    [0, 2],
    [0, 1],
  ]);
});

test('GeoJSON, pictures and meshes show every group', () => {
  const params = { points: ROWS, group_by: 2 };
  const shown = (type) =>
    parsed(type, params, 'geojson').features.map(
      ({ geometry, properties }) => `${properties.key} ${geometry.type}`,
    );
  assert.deepEqual(shown('hull'), ['7 Polygon', '2 LineString', '30 Point']);
  assert.deepEqual(shown('closest_pair'), ['7 LineString', '2 LineString', '30 Point']);
  const inSpace = { points: ROWS.map(([x, y, herd]) => [x, y, x * y, `<${herd}>`]), group_by: 3 };
  for (const request of [
    { type: 'hull', params },
    { type: 'closest_pair', params },
    { type: 'hull', params: inSpace },
  ]) {
    const outlines = String(run(request, ['svg']).files.svg).match(/<g id="groups".*?<\/g>/s)[0];
    assert.equal(outlines.match(/<path/g).length, 3);
    assert.equal(new Set(outlines.match(/stroke="#\w+"/g)).size, 3);
  }
  assert.deepEqual(String(run({ type: 'hull', params: inSpace }, ['obj']).files.obj).match(/^o .*/gm), [
    'o <7>',
  ]);
});

test('geodesic measures are in metres, and a grid has four corners', () => {
  const equator = parsed('hull', {
    points: pairs(179.5, 0, 180, 0, -180, 0, -179.75, 0, -179.5, 0),
    geodesic: true,
  });
  assert.deepEqual([equator.indices, equator.area, equator.rectangle], [[4, 0], 0, null]);
  assert.ok(Math.abs(equator.perimeter - (2 * 6378137 * Math.PI) / 180) < 1e-6);
  const octant = parsed('hull', {
    points: pairs(0, 0, 30, 0, 90, 0, 90, 41, 17, 90, 0, 13, 20, 20),
    geodesic: true,
  });
  assert.deepEqual(octant.indices, [0, 2, 4]);
  assert.ok(Math.abs((8 * octant.area) / 510065621724088.4 - 1) < 1e-12);
});

test('the line between opposite points follows their meridians, and repeats no point', () => {
  for (const [x, y] of pairs(0, 0, 10, 20)) {
    const points = pairs(x, y, x - 180, 0 - y);
    const { geometry } = parsed('closest_pair', { points, geodesic: true }, 'geojson').features[0];
    const line = pairs(...geometry.coordinates.flat(2));
    assert.equal(new Set(line.map(String)).size, line.length);
    assert.ok(line.length >= 180);
    for (const [longitude, latitude] of line)
      assert.ok(Math.abs(latitude) > 89.99 || Math.abs(Math.sin(((longitude - x) * Math.PI) / 180)) < 1e-6);
  }
});

test('what cannot be grouped or put on the Earth is refused with the cause', () => {
  const table = fileOf('lon,lat\n10,50\n11,51\n');
  assert.match(run({ type: 'hull', params: { points: table } }).job.warnings[0].detail, /"geodesic": true/);
  assert.deepEqual(run({ type: 'hull', params: { points: table, geodesic: true } }).job.warnings, []);
  const features = { type: 'FeatureCollection', features: ROWS.map(feature) };
  const cases = [
    [
      { points: table, group_by: 'herd' },
      /no column that "group_by" names. Its columns are 0 "lon", 1 "lat"/,
    ],
    [{ points: features, group_by: 'flock' }, /no point with a value for "group_by"/],
    [{ points: features, group_by: 0 }, /must be the name of a property/],
    [{ points: [[0, 0, [1]]], group_by: 2 }, /a string, a number, true, false or null/],
    [{ points: [[0, 0, 'a'.repeat(300)]], group_by: 2 }, /limit of 255 bytes/],
    [
      { points: fileOf(npy([[0n, 0n, 2n ** 60n]], '<i8', BigInt64Array)), group_by: 2 },
      /row 0 that is 2\^53/,
    ],
    [{ points: ROWS, group_by: -1 }, /group_by must be a column's name/],
    [{ group_by: 'x' }, /does not apply to a distribution/],
    [
      { points: pairs(0, 0, 50, 120), geodesic: true },
      /\(50, 120\) at point 1.*longitude and then a latitude/,
    ],
    [{ points: ROWS, geodesic: true }, /has three coordinates/],
    [{ points: pairs(0, -10, 120, -10, -120, -10, 0, 80), geodesic: true }, /fit no hemisphere/],
    [
      {
        points: [
          [1, 1, 'a'],
          [0, 0, 'b'],
          [180, 0, 'b'],
        ],
        group_by: 2,
        geodesic: true,
      },
      /that of point 1, which fits no hemisphere/,
    ],
  ];
  for (const [params, message] of cases) assert.match(refusal(params), message);
});
