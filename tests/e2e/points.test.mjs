// The readers of points. Every point of these sets is a vertex of its hull, so the hull shows all that was read.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readSafetensors, run, scratch, sprawl } from './cli.mjs';

// prettier-ignore
const flat = [[-1.5, 2], [0.25, -3], [4, 1.5], [3.5, 6], [0, 7.75]];
// prettier-ignore
const solid = [[0, 0, 0.5], [4, 0, 0], [0, 3.25, 0], [0, 0, -2], [5, 5, 5], [-3, -1, -1]];

function fileOf(bytes) {
  const path = join(scratch(), 'points');
  writeFileSync(path, bytes);
  return { path };
}

function read(points, columns) {
  const { job, files } = run({ type: 'hull', params: { points, columns } }, ['json']);
  const { indices, vertices } = JSON.parse(files.json);
  const all = Array(job.summary.points).fill(null);
  indices.forEach((index, i) => (all[index] = vertices[i]));
  return { all, warnings: job.warnings.map(({ code }) => code) };
}

function refusal(points, columns, type = 'hull') {
  const input = JSON.stringify({ type, params: { points, columns } });
  const { status, stdout, stderr } = sprawl(['run', '-'], { input });
  assert.ok(status === 1 || status === 2, `exit status ${status}: ${stdout}`);
  return stderr;
}

const lines = (points, row, end = '\n') => points.map((point, i) => row(point, i) + end).join('');
const csv = lines(flat, String);
const commas = (value) => String(value).replace('.', ',');

function binary(values, write, size) {
  const bytes = Buffer.alloc(values.length * size);
  values.forEach((value, i) => bytes[write](write.includes('Big') ? BigInt(value) : value, i * size));
  return bytes;
}

function npy(descr, shape, data, fortran = 'False') {
  const header = `{'descr': '${descr}', 'fortran_order': ${fortran}, 'shape': (${shape}), }`.padEnd(117);
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\0\x76\0${header}\n`, 'latin1'), data]);
}

function ply(format, body) {
  const header = `ply\nformat ${format} 1.0\ncomment a scan\nelement camera 1\nproperty list uchar float view
element vertex 6\nproperty float x\nproperty float y\nproperty float z\nproperty float nx
element face 0\nproperty list uchar int vertex_indices\nend_header\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(body)]);
}

const plyBody = (write) =>
  Buffer.concat([Buffer.of(1), binary([9, ...solid.flatMap((point) => [...point, NaN])], write, 4)]);
const triangles = [solid.slice(0, 3), solid.slice(3)];
const binaryStl = Buffer.concat([
  Buffer.from('solid, or so it says'.padEnd(80)),
  binary([2], 'writeUInt32LE', 4),
  ...triangles.flatMap((corners) => [
    binary([0, 0, 1, ...corners.flat()], 'writeFloatLE', 4),
    Buffer.alloc(2),
  ]),
]);
const facet = (corners) =>
  `facet normal 0 0 1\n outer loop\n${lines(corners, (p) => `  vertex ${p.join(' ')}`)} endloop\nendfacet`;
const feature = (geometry) => ({ type: 'Feature', properties: { x: 9 }, geometry });
const byColumn = (points) => points[0].map((_, axis) => points.map((point) => point[axis]));

const flatFiles = {
  'plain CSV': csv,
  'a mark, CRLF and no last line end': `\ufeffx,y\r\n${lines(flat, String, '\r\n').trim()}`,
  'carriage returns': `x,y\r${lines(flat, String, '\r')}`,
  'tabs with an id and a name': `id\tname\ta\tb\n${lines(flat, ([x, y], i) => `${i}\tSt. ${i} b\t${x}\t${y}`)}`,
  'aligned spaces': lines(flat, ([x, y]) => `  ${x}   ${y} `),
  'titles, blank rows and empty columns': `Survey,2024\n,,,\nY (m),X (m),depth,\n${lines(flat, ([x, y]) => `${y},${x},,`)},,,\n`,
  'quoted fields': `"name","lat","lon"\n${lines(flat, ([x, y]) => `"a, ""b""\n1,2","${y}","${x}"`)}`,
  'semicolons and decimal commas': `sep=;\nx;y\n${lines(flat, (point) => point.map(commas).join(';'))}`,
  'spaces and decimal commas': lines(flat, (point) => point.map(commas).join(' ')),
  "NumPy's comment header": `# y x\n${lines(flat, ([x, y]) => `${y.toExponential()} ${x}`)}# end\n`,
  "a data frame's index": `,0,1\n${lines(flat, (point, i) => `${i},${point}`)}`,
  "R's row names": `"x" "y"\n${lines(flat, ([x, y], i) => `"${i}" ${x} ${y}`)}`,
  'ids that begin with #': `id,x,y\n${lines(flat, (point, i) => `#${i},${point}`)}`,
  'real minus signs': csv.replaceAll('-', '\u2212'),
  'UTF-16': Buffer.from(`\ufeff\u{1f4cd}\tx\ty\r\n${lines(flat, (p) => `é\t${p.join('\t')}`)}`, 'utf16le'),
  'UTF-16 with no mark, high byte first': Buffer.from(csv, 'utf16le').swap16(),
  'JSON lists': JSON.stringify(flat, null, 1),
  'JSON objects': JSON.stringify({ nodes: flat.map(([x, y], id) => ({ id, y: String(y), x, tags: [] })) }),
  'JSON columns': JSON.stringify({ title: 'a', y: byColumn(flat)[1], x: byColumn(flat)[0] }),
  GeoJSON: JSON.stringify({
    features: [
      feature({ coordinates: [...flat[0], 12], type: 'Point' }),
      feature(null),
      feature({ type: 'MultiLineString', coordinates: [flat.slice(1, 3), flat.slice(3)] }),
    ],
    type: 'FeatureCollection',
  }),
  'NPY doubles': npy('<f8', '5, 2', binary(flat.flat(), 'writeDoubleLE', 8)),
  'NPY floats by column': npy('>f4', '5, 2', binary(byColumn(flat).flat(), 'writeFloatBE', 4), 'True'),
};

const solidFiles = {
  XYZ: lines(solid, (point) => point.join(' ')),
  'CSV with colours': `//X,Y,Z,R,G,B\n${lines(solid, (point) => `${point},1,2,3`)}`,
  OBJ: `# a part\nmtllib a.mtl\no a\n${lines(solid, (p) => `v ${p.join(' ')} 1 0 0\nvn 0 0 9`)}f 1 2 3\n`,
  'text PLY': ply('ascii', `2 8 9\n${lines(solid, (point) => `${point.join(' ')} nan`)}`),
  'little-endian PLY': ply('binary_little_endian', plyBody('writeFloatLE')),
  'big-endian PLY': ply('binary_big_endian', plyBody('writeFloatBE')),
  'text STL': `solid a\n${lines(triangles, facet)}endsolid a\n`,
  'binary STL': binaryStl,
  "Qhull's text": `3 rbox 6 D3\n6\n${lines(solid, (point) => `${point.join(' ')} `)}`,
};

for (const [files, points] of [
  [flatFiles, flat],
  [solidFiles, solid],
]) {
  for (const [name, bytes] of Object.entries(files)) {
    test(`points are read from ${name}`, () => assert.deepEqual(read(fileOf(bytes)).all, points));
  }
}

test('NPY holds integers and half floats too', () => {
  // prettier-ignore
  const whole = [[-3, 0], [100, 2], [5, 127]];
  for (const [descr, write, size] of [
    ['|i1', 'writeInt8', 1],
    ['>i2', 'writeInt16BE', 2],
    ['<i4', 'writeInt32LE', 4],
    ['<i8', 'writeBigInt64LE', 8],
  ]) {
    assert.deepEqual(read(fileOf(npy(descr, '3, 2', binary(whole.flat(), write, size)))).all, whole);
  }
  const bits = binary([0xc000, 0x0001], 'writeUInt16LE', 2);
  assert.deepEqual(read(fileOf(npy('<u2', '1, 2', bits))).all, [[0xc000, 1]]);
  assert.deepEqual(read(fileOf(npy('<f2', '1, 2', bits))).all, [[-2, 2 ** -24]]);
  const huge = npy('<i8', '1, 2', binary([2n ** 60n + 1n, 0], 'writeBigInt64LE', 8));
  assert.deepEqual(read(fileOf(huge)).warnings, ['rounded_coordinates']);
});

test('columns picks by name or number, from any source', () => {
  const table = fileOf(`a,b,C,d\n${lines(flat, ([x, y]) => `7,${y},${x},8`)}`);
  assert.deepEqual(read(table, ['c', 1]).all, flat);
  assert.deepEqual(
    read(
      flat.map(([x, y]) => [y, 1, x]),
      ['z', 'x'],
    ).all,
    flat,
  );
  assert.match(refusal(table), /0 "a", 1 "b", 2 "C", 3 "d"; pick two or three/);
  assert.match(refusal(table, ['a', 'e']), /no column "e"/);
  assert.match(refusal(table, [1, 1]), /two or three different columns/);
});

test('lines that hold no point are counted in a warning', () => {
  assert.deepEqual(read(fileOf(`A survey\nx,y\n${csv}`)).warnings, ['lines_skipped']);
  assert.deepEqual(read(fileOf(`x,y\n${csv}\n\n`)).warnings, []);
});

test('bad points are refused with their place', () => {
  const doubles = (...values) => binary(values, 'writeDoubleLE', 8);
  for (const [bytes, message] of [
    [`x,y\n${csv}NaN,1\n`, /NaN at line 7/],
    [`${csv.repeat(400)}1,1e999\n`, /params.points has an infinite value at line 2001/],
    [`${csv}1\n`, /1 value at line 6, where the table has 2/],
    [`${csv}1,2,3\n`, /3 values at line 6/],
    [`1,2,3\n${csv}`, /3 values at line 1/],
    [`1.5,oops\n${csv}`, /"oops" at line 1 in column 1/],
    [`x,y\nn/a,n/a\n${csv}`, /"n\/a" at line 2 in column x/],
    [`x,y\n1,\n${csv}`, /no value at line 2 in column y/],
    [`x,y\n${csv}#N/A,3\n`, /"#N\/A" at line 7/],
    [`x,y\n${csv}Total,14\n`, /"Total" at line 7/],
    ['x\ty\n1,234\t2\n5\t6,500\n', /line 2 whose comma may mark decimals or thousands/],
    ['x;y\n1.234;2,5\n', /one decimal mark/],
    [lines(flat, (point, i) => `${i + 1},${point}`), /may be an id or a coordinate/],
    ['x,y,lon,lat\n1,2,3,4\n', /more than one set of columns/],
    ['name,x,y\na,1,2\nb,3,4\nTotal,4,6\n', /row named "total" at line 4/],
    ['x,y\n', /holds no points/],
    ['', /holds no points/],
    ['PK\x03\x04', /ZIP archive/],
    ['[[1, 2],\n [3]]', /point 1 \(line 2, column 2: expected a point with as many values/],
    ['[[1, 2], [NaN, 3]]', /point 1 .* finite number/],
    ['{"x": [1, 2], "y": [3]}', /differ in length/],
    ['2\n3\n0 0\n1 1\n', /announces 3 points, but holds 2/],
    ['v 1 2 3\nv 1 2\n', /2 coordinates at line 2/],
    [npy('<f8', '2, 2', doubles(1, 2, 3, NaN)), /NaN at row 1/],
    [npy('<f8', '3, 2', doubles(1, 2, 3, 4)), /ends before the last of its 3 rows/],
    [npy('<f8', '4,', doubles(1, 2, 3, 4)), /shape/],
    [npy('<f8', '100000001, 2', doubles(1)), /limit of 100000000 points/],
    [solidFiles['little-endian PLY'].subarray(0, -3), /ends after 5 of 6 rows/],
    [binaryStl.subarray(0, -3), /whole STL/],
  ]) {
    assert.match(refusal(fileOf(bytes)), message);
  }
  assert.match(refusal([[1, 2]], undefined, 'closest_pair'), /holds one point, and the job needs at least 2/);
  assert.match(refusal({ distribution: 'ball', cuont: 5 }), /params.points.cuont .* did you mean count/);
  assert.match(refusal({ distribution: 'ball', count: 2e8 }), /params.points.count must/);
});

test("a coral's particles and a road's nodes are points", () => {
  for (const [request, dimensions] of [
    [{ type: 'coral', params: { particles: 300 } }, 3],
    [{ type: 'road', params: { world_width: 1200 } }, 2],
  ]) {
    const { files, paths } = run(request, ['safetensors']);
    const { data, shape } = readSafetensors(files.safetensors).positions;
    const inline = Array.from({ length: shape[0] }, (_, i) => [...data.slice(3 * i, 3 * i + dimensions)]);
    assert.deepEqual(read({ path: paths.safetensors }), read(inline));
  }
});
