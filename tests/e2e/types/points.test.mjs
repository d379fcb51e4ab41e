// The readers of points. Every point of these sets is a vertex of its hull, so the hull shows all that was read.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readSafetensors, run, sprawl } from '../support/cli.mjs';
import { fileOf, read, refusal } from '../support/points.mjs';

// prettier-ignore
const flat = [[-1.5, 2], [0.25, -3], [4, 1.5], [3.5, 6], [0, 7.75]];
// prettier-ignore
const solid = [[0, 0, 0.5], [4, 0, 0], [0, 3.25, 0], [0, 0, -2], [5, 5, 5], [-3, -1, -1]];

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
  'a numbered survey with N before E': `Pt No.,N (m),E (m),Code\n${lines(flat, ([x, y], i) => `${7 * i},${y},${x},FENCE`)}`,
  'N and E above a row of units': `N,E\nm,m\n${lines(flat, ([x, y]) => `${y},${x}`)}`,
  'N and E before an empty column': `N,E,Desc\n${lines(flat, ([x, y]) => `${y},${x},`)}`,
  'German axes': `Hochwert;Rechtswert\n${lines(flat, ([x, y]) => `${commas(y)};${commas(x)}`)}`,
  'a numbering beside other names': `Pt,a,b\n${lines(flat, (point, i) => `${7 * i},${point}`)}`,
  'ditto marks in the last column': `x,y,note\n${lines(flat, (point, i) => `${point},${i ? '"' : 'oak'}`, '\r\n')}`,
  'ditto marks in the first': `note,x,y\n${lines(flat, (point, i) => `${i ? '"' : 'oak'},${point}`)}`,
  'ditto marks between spaces': lines(flat, ([x, y], i) => `${x} ${i ? '"' : 'oak'} ${y}`),
  'WKT beside other numbers': `WKT,depth,flow\n${lines(flat, ([x, y]) => `"POINT (${x} ${y})",1,2`)}`,
  "PostGIS's WKT": `name|geom\n${lines(flat, ([x, y]) => `a|SRID=25832;POINTM(${x} ${y} 9)`)}`,
  'names beside WKT': `WKT,x,y\n${lines(flat, (point) => `POINT (0 0),${point}`)}`,
  'a count of the rows': `5\n${csv}`,
  'a year as a title': `2024\nx,y\n${csv}`,
  'JSON that resembles glTF': JSON.stringify({ asset: { version: 2 }, points: flat }),
  'real minus signs': csv.replaceAll('-', '\u2212'),
  'UTF-16': Buffer.from(`\ufeff\u{1f4cd}\tx\ty\r\n${lines(flat, (p) => `é\t${p.join('\t')}`)}`, 'utf16le'),
  'UTF-16 with one byte added': Buffer.concat([Buffer.from(`\ufeff${csv}`, 'utf16le'), Buffer.from('\n')]),
  'UTF-16 with no mark, high byte first': Buffer.from(csv, 'utf16le').swap16(),
  'JSON lists': JSON.stringify(flat, null, 1),
  'JSON objects': JSON.stringify({ nodes: flat.map(([x, y], id) => ({ id, y: String(y), x, tags: [] })) }),
  'JSON with escapes, and NaN and Latin-1 where they are not read': Buffer.from(
    `{"\\u0070oints": [${flat.map(([x, y]) => `{"\\u0078": ${x}, "\\u0079": "${y}", "a": {"\\é": "é\\"", "b": NaN}}`)}]}`,
    'latin1',
  ),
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
  'OBJ with continued lines': lines(solid, ([x, y, z]) => `v \\\r\n${x} ${y}\\ \r\n ${z}`, '\r\n'),
  PTS: `6\r\n${lines(solid, (point) => `${point.join(' ')} -1200 9 9 9`, '\r\n')}`,
  'PTS of two scans': lines(triangles, (scan) => `3\n${lines(scan, (point) => `${point.join(' ')} 0.5`)}`),
  "a molecule's XYZ": `6\nbenzene, more or less\n${lines(solid, (point) => `C ${point.join(' ')}`)}`,
  'E, N and a height': `Point,N,E,Elev,Code\n${lines(solid, ([x, y, z], i) => `${i},${y},${x},${z},5`)}`,
  'WKT with heights': lines(solid, (point) => `POINT Z (${point.join(' ')})`),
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
  // Python writes every character beyond ASCII as an escape.
  const escaped = flat.map(([x, y]) => `{"l\\u00e4nge": ${x}, "\\ud83d\\udccd\\t\\"": ${y}}`);
  assert.deepEqual(read(fileOf(`[${escaped}]`), ['länge', '📍\t"']).all, flat);
  assert.match(refusal(table), /0 "a", 1 "b", 2 "C", 3 "d"; pick two or three/);
  assert.match(refusal(table, ['a', 'e']), /no column "e"/);
  assert.match(refusal(table, [1, 1]), /two or three different columns/);
});

test('lines that hold no point are counted in a warning', () => {
  assert.deepEqual(read(fileOf(`A survey\nx,y\n${csv}`)).warnings, ['lines_skipped']);
  assert.deepEqual(read(fileOf(`x,y\n${csv}\n\n`)).warnings, []);
});

test('values after the picked columns do no harm', () => {
  const notes = ['oak, old, 0.4', 'fence', '', 'a, b', 'c, d'];
  for (const bytes of [
    lines(flat, (point, i) => `${i},${point},${notes[i]}`),
    `id,a,b,note\n${lines(flat, (point, i) => `${i},${point},${notes[i]}`)}`,
    lines(flat, ([x, y], i) => `${i} ${x} ${y} ${notes[i]}`),
    JSON.stringify(flat.map((point, i) => [i, ...point, ...notes.slice(i)])),
  ]) {
    assert.deepEqual(read(fileOf(bytes), [1, 2]).all, flat);
    refusal(fileOf(bytes));
  }
  assert.match(refusal(fileOf(`${csv}1\n`), [0, 1]), /1 value at line 6/);
});

test('headings that are not UTF-8 are named as the cause', () => {
  const table = fileOf(Buffer.from(`Länge,Höhe\n${csv}`, 'latin1'));
  assert.match(refusal(table, ['Länge', 'Höhe']), /no column "Länge". Its headings are not UTF-8/);
  assert.deepEqual(read(table, [0, 1]).all, flat);
});

test('a doubt about a row or a column is a warning, and only then', () => {
  const withIds = (ids) => lines(flat, (point, i) => `${ids[i]},${point}`);
  for (const [bytes, warnings, columns] of [
    [`name,x,y\n#2 well,50,50\n${withIds('abcde')}`, ['row_left_out', 'lines_skipped']],
    [`name,x,y\n${withIds('abcde')}// b,50,50\n`, ['row_left_out', 'lines_skipped']],
    [`name,x,y\n${withIds('abcde')}# checked in 2024\n`, ['lines_skipped']],
    ['x,y,note\n0,0,"big\n50,50,pipe of 12"\n1,0,a\n', ['row_left_out']],
    ['address,x,y\n"1 High St\nLeeds",0,0\n"\nHull\n",1,0\n', []],
    [withIds([101, 102, 107, 120, 305]), ['columns_guessed']],
    [withIds([57, 12, 230, 8, 99]), ['columns_guessed']],
    [withIds([57, 12, 230, 8, 99]), [], [0, 1, 2]],
    [withIds([0, 0, 0, 0, 0]), []],
    [solidFiles.XYZ, []],
    [`WKT,a,b\n${lines(flat, (point) => `"LINESTRING (1 2, 3 4)",${point}`)}`, ['columns_guessed']],
    [`lon,lat\n${csv}`, ['planar_degrees']],
    [`lon,lat\n${csv}`, ['planar_degrees'], ['lat', 'lon']],
    [JSON.stringify({ type: 'MultiPoint', coordinates: flat }), ['planar_degrees']],
    [JSON.stringify({ type: 'Point', coordinates: [500000, 4000000] }), []],
  ]) {
    assert.deepEqual(read(fileOf(bytes), columns).warnings, warnings, bytes);
  }
});

test('a request is refused by the start of its file, and a later fault fails the job', () => {
  const [failed, refused] = [1, 2];
  const statusOf = (bytes) =>
    sprawl(['run', '-'], { input: JSON.stringify({ type: 'hull', params: { points: fileOf(bytes) } }) })
      .status;
  const filler = `"notes": [${'1.25e3,"a b",true,'.repeat(300_000)}0]`;
  assert.equal(statusOf(`${'# nothing\n'.repeat(500_000)}${csv}`), refused);
  assert.equal(statusOf(`{"notes": [1 2], ${filler}}`), refused);
  assert.equal(statusOf(`{${filler}}`), failed);
  for (let shift = 0; shift < 18; shift++)
    assert.equal(statusOf(`{${' '.repeat(shift)}${filler}, "points": [[1, 2]]}`), 0);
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
    ['// a note\n{"x":[1],"y":[2]}', /begins with a comment, which JSON does not allow/],
    ['Dear reader,\nthere is nothing here.\n', /holds no points: it does not begin as a table/],
    [`OFF\n6 0 0\n${solidFiles.XYZ}`, /is an OFF mesh, .* export it as GLB/],
    [Buffer.from(`\ufeffOFF\n6 0 0\n${solidFiles.XYZ}`, 'utf16le'), /is an OFF mesh/],
    ['{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}]}', /is glTF as text/],
    [`7\n${solidFiles.XYZ}`, /announces 7 points by line 1, but holds 6/],
    [`6\n${lines(solid, (point, i) => `${10 * i} ${point.join(' ')}`)}`, /more than three columns/],
    ['WKT\nPOINT (1 2)\nPOINT EMPTY\n', /"POINT EMPTY" at line 3, which is not a WKT point/],
    ['WKT,lanes\n"LINESTRING (1 2, 3 4)",2\n', /lines or polygons as WKT in column 0/],
    ['WKT,name\n"POLYGON ((1 2, 3 4, 5 0, 1 2))",a\n', /lines or polygons as WKT in column 0/],
    ['v 1 2 \\\n', /without three numbers at line 2/],
    ['PK\x03\x04', /ZIP archive/],
    ['[[1, 2],\n [3]]', /point 1 \(line 2, column 2: expected a point with as many values/],
    ['[[1, 2], [NaN, 3]]', /point 1 .* finite number/],
    ['[{"x": 1, "\\q": 2}]', /column 11: expected a string of valid escapes/],
    [Buffer.from(`\ufeffx,y,\ud83d\n${csv}`, 'utf16le'), /UTF-16 with half a character at byte 10/],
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
