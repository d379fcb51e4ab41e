// Files of shapes as ogr2ogr makes them, against gdal_rasterize and against the same shapes as GeoJSON.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { environment, program, run, scratch, shared } from '../e2e/support/cli.mjs';
import { fileOf, read, refusal } from '../e2e/support/points.mjs';
import { dataUrl } from '../e2e/support/images.mjs';
import { serve } from '../e2e/support/server.mjs';
import { box, collection, drawn, feature, mapRefusal, ring, zip } from '../e2e/support/shapes.mjs';
import { readSamples, tool, without } from './gdal.mjs';

const skip = without('ogr2ogr');
const people = 'population_density_map';

function geojsonOf(shapes) {
  const path = join(scratch(), 'lakes.geojson');
  writeFileSync(path, JSON.stringify(shapes));
  return path;
}

function convert(source, extension, options = '') {
  const path = join(scratch(), `lakes.${extension}`);
  tool('ogr2ogr', [path, source, ...options.split(' ').filter(Boolean)]);
  return path;
}

/** A Shapefile's parts, as `{name: bytes}`. */
function partsOf(source, options, rename = (name) => name) {
  const folder = join(convert(source, 'shp', options), '..');
  return Object.fromEntries(
    readdirSync(folder).map((name) => [rename(name), readFileSync(join(folder, name))]),
  );
}

const makers = {
  GeoPackage: (source, options) => ({ path: convert(source, 'gpkg', options) }),
  FlatGeobuf: (source, options) => ({ path: convert(source, 'fgb', `-lco SPATIAL_INDEX=NO ${options}`) }),
  Shapefile: (source, options) => fileOf(zip(partsOf(source, options))),
  GeoJSON: (source, options) => ({ path: convert(source, 'geojson', options) }),
};

function districtsAt(west, south) {
  const place = (points) => points.map(([x, y]) => [west + x / 1000, south + y / 1000]);
  const triangle = (...corners) => place([...corners, corners[0]]);
  const islands = [[triangle([6, 1], [9, 2], [7, 4])], [triangle([1, 7], [4, 6], [2, 9.5])]];
  return collection(
    feature(
      {
        type: 'MultiPolygon',
        coordinates: [[place(ring(0.5, 0.5, 5, 5)), triangle([2, 2], [3, 4], [4, 2])]],
      },
      { n: 255 },
    ),
    feature({ type: 'MultiPolygon', coordinates: islands }, { n: 100 }),
    feature({ type: 'MultiPolygon', coordinates: [[triangle([4.5, 4], [12, 6], [6, 9])]] }, { n: 30 }),
  );
}

function differences(map, source, bounds, options) {
  const raster = join(scratch(), 'drawn.tif');
  const grid = `-te ${bounds.join(' ')} -ts ${map.width} ${map.height} -ot Byte`;
  tool('gdal_rasterize', [...grid.split(' '), ...options, source, raster]);
  const wanted = readSamples(raster);
  assert.ok(wanted.some(Boolean));
  return map.pixels.reduce((count, tone, i) => count + (tone !== wanted[i]), 0);
}

for (const [system, code, west, south] of [
  ['WGS 84', 4326, 15, 45],
  ['Web Mercator', 3857, -58.4, -34.6],
  ['UTM in the south', 32722, -51.2, -30],
  ["Britain's grid, on its own datum", 27700, -1.5, 53.8],
  ['Gauss-Krüger, with north first', 31468, 11.5, 50],
  ['a state plane in feet', 2263, -73.98, 40.7],
  ["Switzerland's oblique Mercator", 2056, 7.4, 46.9],
  ['Krovak', 5514, 14.4, 50.1],
  ['polar stereographic', 3413, -51.7, 64.2],
  ['degrees on an older datum', 4230, 2.1, 41.4],
  ['UTM across the 180th meridian', 32760, 179.995, -16.8],
]) {
  test(`shapes in ${system} are drawn where gdal_rasterize draws them`, { skip }, () => {
    const source = geojsonOf(districtsAt(west, south));
    const bounds = [west, south, west + 0.01, south + 0.01];
    for (const [format, make] of Object.entries(makers)) {
      const map = drawn(
        { ...make(source, `-t_srs EPSG:${code}`), field: 'n' },
        { bounds, world_width: 300 },
        people,
      );
      const wrong = differences(map, source, bounds, ['-a', 'n']);
      // A few pixels have their middles on an edge. A shift of one pixel would change thousands.
      assert.ok(wrong < 300, `${format}: ${wrong} pixels differ`);
      assert.deepEqual(map.warnings, [], format);
    }
  });
}

const districts = districtsAt(15, 45);

test('every format gives the city and the points that GeoJSON gives', { skip }, () => {
  const source = geojsonOf(districts);
  const hullOf = (points) => run({ type: 'hull', params: { points } }).job.summary;
  for (const [format, make] of Object.entries(makers)) {
    assert.equal(drawn(make(source, '')).job.digest, drawn(districts).job.digest, format);
    assert.deepEqual(hullOf(make(source, '')), hullOf(districts), format);
    assert.match(drawn(make(source, ''), {}, people).details, /"field": "n" reads them/, format);
  }
});

test('a server reads many files of shapes at once, beside its own database', { skip }, async (t) => {
  const server = await serve(t);
  const source = geojsonOf(districts);
  const files = Object.values(makers).map((make) => ({ file: dataUrl(readFileSync(make(source, '').path)) }));
  // Inline JSON as long as this is stored as a file, and its keys are moved beside the reference.
  const bulky = { ...districts, note: 'x'.repeat(10_000) };
  const cityOf = (map) => ({ type: 'road', params: { [people]: { ...map, field: 'n', range: [0, 200] } } });
  const hullOf = (points) => ({ type: 'hull', params: { points } });
  for (const requestOf of [cityOf, hullOf]) {
    const jobs = await Promise.all([...files, ...files, bulky].map((file) => server.run(requestOf(file))));
    // A Shapefile's rings run the other way, so a hull's indices differ, but not its measures.
    const { summary } = run(requestOf(districts)).job;
    for (const job of jobs) {
      assert.deepEqual(job.summary, summary);
      assert.equal((await server.get(job.links.geojson)).status, 200);
    }
  }
});

test('points keep their own system, and their hull goes back to degrees', { skip }, () => {
  const wells = {
    type: 'MultiPoint',
    coordinates: [
      [15, 45, 7],
      [15.01, 45, 8],
      [15, 45.01, 9],
    ],
  };
  for (const [format, make] of Object.entries(makers)) {
    const points = make(geojsonOf(wells), '-t_srs EPSG:32633');
    const { all, warnings } = read(points);
    assert.ok(Math.abs(all[0][0] - 500000) < 1e-6, format);
    assert.deepEqual(warnings, ['altitude_ignored'], format);
    assert.deepEqual(
      read(points, [0, 1, 2]).all.map(([, , z]) => z),
      [7, 8, 9],
      format,
    );
    const [corners] = JSON.parse(run({ type: 'hull', params: { points } }, ['geojson']).files.geojson)
      .features[0].geometry.coordinates;
    assert.ok(
      corners.some(([x, y]) => Math.hypot(x - 15.01, y - 45) < 1e-9),
      format,
    );
    assert.ok(read(make(geojsonOf(wells), '-t_srs EPSG:4258')).warnings.includes('planar_degrees'), format);
  }
});

test('curves are read as short lines', { skip }, () => {
  const table = join(scratch(), 'pond.csv');
  writeFileSync(
    table,
    'id,WKT\n1,"CURVEPOLYGON(CIRCULARSTRING(499900 5000000,500100 5000000,499900 5000000))"\n',
  );
  const pond = { path: convert(table, 'gpkg', '-a_srs EPSG:32633') };
  const { pixels } = drawn(pond);
  assert.ok(Math.abs(pixels.filter(Boolean).length / pixels.length - Math.PI / 4) < 0.01);
  assert.ok(
    Math.abs(run({ type: 'hull', params: { points: pond } }).job.summary.area / 1e4 - Math.PI) < 0.01,
  );
});

test('among several layers, one must be named', { skip }, () => {
  const [lakes, parks] = [districts, box(15, 45, 15.002, 45.002)].map(geojsonOf);
  const path = convert(lakes, 'gpkg');
  tool('ogr2ogr', `-update ${path} ${lakes} -nln styles -nlt NONE`);
  assert.equal(drawn({ path }).job.digest, drawn(districts).job.digest);
  tool('ogr2ogr', `-update ${path} ${parks} -nln parks`);
  const archive = zip({ ...partsOf(lakes), ...partsOf(parks, '', (name) => name.replace('lakes', 'parks')) });
  for (const file of [{ path }, fileOf(archive)]) {
    assert.match(mapRefusal(file), /has 2 layers: "lakes", "parks"; pick one with "layer"/);
    assert.match(refusal({ ...file, layer: 'seas' }), /has no layer "seas"; its layers are "lakes", "parks"/);
    assert.equal(read({ ...file, layer: 'Parks' }).all.length, 5);
    assert.deepEqual(drawn({ ...file, layer: 'parks' }).job.params.bounds, [15, 45, 15.002, 45.002]);
  }
});

test('a Shapefile is found in an archive as people make them', { skip }, () => {
  const source = geojsonOf(districts);
  const litter = { '__MACOSX/Seen/._lakes.shp': 'x', 'Seen/.DS_Store': 'x', 'Seen/lakes.shp.xml': '<a/>' };
  for (const members of [
    { 'Seen/': '', ...litter, ...partsOf(source, '', (name) => `Seen/${name}`) },
    partsOf(source, '', (name) => `Größe/${name.toUpperCase()}`),
    { 'lakes.kml': '<kml/>', ...partsOf(source, '', (name) => `../../${name}`) },
  ]) {
    const map = drawn({ ...fileOf(zip(members)), field: 'n', layer: 'lakes' }, {}, people);
    assert.equal(map.job.digest, drawn({ ...districts, field: 'n' }, {}, people).job.digest);
  }
});

test('an island in a hole is drawn in every format', { skip }, () => {
  const square = (side) => ring(15 - side, 45 - side, 15 + side, 45 + side);
  const coordinates = [[square(0.001)], [square(0.003), square(0.002)]];
  const source = geojsonOf({ type: 'MultiPolygon', coordinates });
  for (const [format, make] of Object.entries(makers)) {
    const { at } = drawn(make(source, ''));
    assert.deepEqual(
      [0.1, 0.25, 0.5].map((x) => at(x, 0.5)),
      [255, 0, 255],
      format,
    );
  }
});

test('a file with no coordinate system is degrees with a warning, or is refused', { skip }, () => {
  const source = geojsonOf(districts);
  const inMetres = convert(source, 'geojson', '-t_srs EPSG:32633');
  for (const make of [makers.GeoPackage, makers.FlatGeobuf, makers.Shapefile]) {
    assert.deepEqual(drawn(make(source, '-a_srs None')).warnings, ['system_assumed']);
    assert.match(
      mapRefusal(make(inMetres, '-a_srs None')),
      /names no coordinate system, and is not in degrees/,
    );
    assert.equal(read(make(inMetres, '-a_srs None')).all.length, 21);
  }
});

test('a damaged file is refused, and not read in part', { skip }, () => {
  const source = geojsonOf(districts);
  const parts = partsOf(source);
  for (const bytes of [
    readFileSync(convert(source, 'fgb')).subarray(0, -50),
    readFileSync(convert(source, 'gpkg')).subarray(0, 20000),
    zip({ ...parts, 'lakes.shp': parts['lakes.shp'].subarray(0, -50) }),
  ]) {
    assert.match(mapRefusal(fileOf(bytes)), /that cannot be read: /);
    assert.doesNotMatch(refusal(fileOf(bytes)), /vsimem/);
  }
});

function geopackageWith(sql) {
  const path = convert(geojsonOf(districts), 'gpkg', '-lco SPATIAL_INDEX=NO');
  tool('python3', [
    '-c',
    'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])',
    path,
    sql,
  ]);
  return { path };
}

test("a GeoPackage's views and virtual tables are not run", { skip }, () => {
  // To open a pipe that has no writer is to wait for ever.
  const pipe = join(scratch(), 'pipe');
  tool('mkfifo', [pipe]);
  const endless = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n';
  const viewFor = (table) =>
    `PRAGMA legacy_alter_table = ON; ALTER TABLE ${table} RENAME TO kept; CREATE VIEW ${table} AS SELECT * FROM kept WHERE (${endless})`;
  const virtual = `DROP TABLE lakes; PRAGMA writable_schema = ON; INSERT INTO sqlite_master VALUES
    ('table', 'lakes', 'lakes', 0, 'CREATE VIRTUAL TABLE lakes USING VirtualText(''${pipe}'', ''UTF-8'')')`;
  assert.match(mapRefusal(geopackageWith(viewFor('lakes'))), /view/);
  assert.match(mapRefusal(geopackageWith(viewFor('gpkg_contents'))), /view/);
  assert.match(mapRefusal(geopackageWith(virtual)), /virtual table/);
  const computed = `ALTER TABLE lakes ADD COLUMN big TEXT GENERATED ALWAYS AS (hex(zeroblob(400000000)))`;
  assert.match(mapRefusal(geopackageWith(computed)), /too big/);
  for (const harmless of [`CREATE VIEW unused AS ${endless}`, 'PRAGMA journal_mode = WAL'])
    assert.equal(drawn(geopackageWith(harmless)).job.digest, drawn(districts).job.digest);
});

const streets = shared('scenes/neudrossenfeld/streets.osm.pbf');
const withoutStreets = skip || (!streets && 'no shared data');

test("a PBF file's lines are those that ogr2ogr finds", { skip: withoutStreets }, () => {
  const lines = { path: convert(streets, 'gpkg', 'lines') };
  const world = { bounds: [11.485, 50.003, 11.535, 50.03] };
  const map = drawn({ path: streets, layer: 'lines', width: 12 }, world, 'blockades_map');
  assert.deepEqual(map.pixels, drawn({ ...lines, width: 12 }, world, 'blockades_map').pixels);
  assert.ok(map.pixels.includes(255));
  assert.deepEqual(read({ path: streets, layer: 'lines' }), read(lines));
  assert.match(refusal(fileOf(readFileSync(streets).subarray(0, -500))), /cannot be read/);
});

test('reading shapes writes no file', { skip: withoutStreets || without('strace') }, () => {
  const source = geojsonOf(districts);
  const log = join(scratch(), 'calls');
  for (const points of [
    { path: streets, layer: 'lines' },
    ...Object.values(makers).map((make) => make(source, '')),
  ]) {
    const input = JSON.stringify({ type: 'hull', params: { points } });
    const args = ['-f', '-o', log, '-e', 'trace=%file,%network', program, 'run', '-', '--device=cpu'];
    assert.equal(spawnSync('strace', args, { input, env: environment }).status, 0);
    assert.doesNotMatch(readFileSync(log, 'utf8'), /O_CREAT|O_WRONLY|O_TMPFILE|mkdir|vsimem|AF_INET/);
  }
});
