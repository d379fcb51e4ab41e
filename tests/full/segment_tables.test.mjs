// A segment job's tables and simplified polygons, as GeoPandas, GEOS and NumPy see them.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { environment, program, root, run, scratch, shared } from '../e2e/support/cli.mjs';
import { query, rawRaster, tool, translate } from './gdal.mjs';

const PYTHON = '/usr/bin/python3';
const TABLES = ['gpkg', 'fgb', 'csv'];
const withoutGeoPandas = spawnSync(PYTHON, ['-c', 'import geopandas, osgeo']).status !== 0 && 'no GeoPandas';
const olinda = shared('images/L7_ETMs.tif');
const needsImages = { skip: !olinda && 'no shared images' };

/** Each call is a command of check_segments.py with its arguments. Python starts once for all of them. */
const check = (calls) =>
  JSON.parse(tool(PYTHON, [join(root, 'tests/full/check_segments.py')], JSON.stringify(calls)));
const write = (path, params, formats, view) =>
  run({ type: 'segment', params: { image: { path }, ...params } }, formats, { view, threads: 1 }).paths;
const noise = (x, y) => Math.abs(Math.sin(x * 12.9898 + y * 78.233) * 43758.5453) % 1;
const raster = (width, height, sampleAt, options = '') =>
  translate(rawRaster(width, height, 1, sampleAt), `-ot Byte ${options}`);

describe("segments' tables", { skip: withoutGeoPandas }, () => {
  test(
    'every column of every level is what NumPy finds, and the polygons lie on the image',
    needsImages,
    () => {
      const indices = { ndvi: [4, 3], select: [2, 5] };
      const formats = [...TABLES, 'json', 'geojson'];
      const coast = translate(olinda, '-srcwin 200 200 140 120');
      const collar = translate(shared('images/rgb_deflate.tif'), '-srcwin 100 0 120 120');
      const params = { scales: [12, 25, 50], indices };
      const levels = [0, 1, 2].map((level) => write(coast, params, [...formats, 'npy'], `level=${level}`));
      const plain = write(collar, {}, [...formats, 'npy']);
      const pathsOf = (paths) => formats.map((format) => paths[format]);
      const lacking = check([
        ...levels.map((paths, i) => [
          'features',
          coast,
          paths.npy,
          levels[i + 1]?.npy,
          indices,
          pathsOf(paths),
        ]),
        ['features', collar, plain.npy, null, {}, pathsOf(plain)],
      ]);
      const flat = ['area_m2', 'centroid_x', 'centroid_y'];
      assert.deepEqual(lacking, Array(4).fill({ gpkg: [], fgb: [], csv: [], json: flat, geojson: flat }));
    },
  );

  test('simplified polygons are valid, keep their neighbours, and have no gaps or overlaps', () => {
    const spiral = (x, y) => Math.hypot(x - 45, y - 45) / 2 + Math.atan2(y - 45, x - 45) / Math.PI;
    const images = {
      speckles: [raster(44, 36, (x, y) => 100 * Math.floor(2.3 * noise(x, y))), {}],
      holes: [raster(44, 36, (x, y) => 100 * Math.floor(2.6 * noise(y, x))), { nodata: 200 }],
      islands: [raster(60, 50, (x, y) => 100 * (noise(x >> 1, y >> 1) + noise(x, y) / 4 > 0.95)), {}],
      spiral: [raster(90, 90, (x, y) => 100 * (Math.floor(spiral(x, y) + 2) % 2)), {}],
      // Its one border has more vertices than are simplified at a time.
      shore: [raster(1500, 12, (x, y) => 100 * (y > 2 + 6 * noise(x, 0))), {}],
    };
    const cases = Object.entries(images).flatMap(([name, [path, params]]) => {
      const gpkg = (view) => write(path, { scale: 3, shape: 0, ...params }, ['gpkg'], view).gpkg;
      const exact = gpkg();
      return [0.8, 2, 100].map((tolerance) => [name, tolerance, exact, gpkg(`simplify=${tolerance}`)]);
    });
    check(cases.map(([, , ...paths]) => ['coverage', ...paths])).forEach((found, i) => {
      const [name, tolerance] = cases[i];
      const about = `${name} by ${tolerance}: ${JSON.stringify(found)}`;
      assert.ok(found.invalid + found.changed_holes + found.changed_neighbors === 0, about);
      assert.ok(found.overlap < 1e-12 && (name === 'holes' || found.uncovered < 1e-12), about);
      assert.ok(found.moved < tolerance + 1e-9 && found.vertices < 1, about);
    });
  });

  test('a real scene loses most of its vertices, in its own system and in degrees', needsImages, () => {
    const formats = ['fgb', 'geojson'];
    const [exact, simple] = ['level=1', 'level=1&simplify=1.5'].map((view) =>
      write(olinda, { scales: [15, 35] }, formats, view),
    );
    const [own, degrees] = check(formats.map((format) => ['coverage', exact[format], simple[format]]));
    for (const found of [own, degrees]) {
      assert.ok(found.invalid + found.changed_holes + found.changed_neighbors === 0, JSON.stringify(found));
      assert.ok(found.overlap < 1e-9 && found.vertices < 0.4, JSON.stringify(found));
    }
    assert.ok(own.uncovered < 1e-9 && own.moved <= 1.5 * 28.5 + 1e-6, JSON.stringify(own));
  });

  test('area_m2 is the area on the ground, whatever the units and the projection', () => {
    const places = [
      ['-a_srs EPSG:4326 -a_ullr -30 80 60 -10', 1e-3],
      ['-a_srs EPSG:4326 -a_ullr 10 50.0003 10.0004 50', 1e-3],
      ['-a_srs EPSG:3857 -a_ullr 0 9000000 400000 8700000', 1e-3],
      ['-a_srs EPSG:2263 -a_ullr 1000000 200300 1000400 200000', 1e-3],
      ['-a_srs EPSG:32660 -a_ullr 800000 30000 840000 0', 3e-3],
    ];
    const patches = (x, y) => 60 * Math.floor(4 * noise(x >> 3, y >> 3));
    const tables = places.map(
      ([place]) => write(raster(40, 30, patches, place), { scale: 9 }, ['gpkg']).gpkg,
    );
    check(tables.map((path) => ['ground', path])).forEach((ratios, i) => {
      const [place, error] = places[i];
      assert.ok(
        ratios.every((ratio) => Math.abs(ratio - 1) < error),
        `${place}: ${ratios}`,
      );
    });
  });

  test('an index of two dark bands is null, and a grid without a system keeps its coordinates', () => {
    const path = translate(
      rawRaster(4, 2, 2, (x, y, band) => (x < 2 ? 0 : 30 + 60 * band)),
      '-ot Byte -a_ullr 100 60 140 40',
    );
    const paths = write(path, { scale: 1, shape: 0, indices: { order: [2, 1] } }, ['gpkg', 'fgb']);
    const sql = (column) => `SELECT "order" value, MbrMinX(${column}) west FROM regions ORDER BY id`;
    const rows = [
      { value: null, west: 100 },
      { value: 0.5, west: 120 },
    ];
    assert.deepEqual([query(paths.gpkg, sql('geom')), query(paths.fgb, sql('geometry'))], [rows, rows]);
  });

  test("the manual's recipe finds the sea at Olinda", needsImages, () => {
    const manual = readFileSync(join(root, 'docs/segment.md'), 'utf8');
    const [, script] = manual.match(/^## From bands to a map of water$.*?^```sh\n(.*?)^```/ms);
    const cwd = scratch();
    symlinkSync(program, join(cwd, 'sprawl'));
    const bands = ['B02', 'B03', 'B04', 'B08'].map((name) => join(cwd, `${name}.jp2`));
    const lossless = '-of JP2OpenJPEG -co REVERSIBLE=YES -co QUALITY=100';
    bands.forEach((path, i) => tool('gdal_translate', `-b ${i + 1} ${lossless} ${olinda} ${path}`));
    const env = { ...environment, PATH: `${cwd}:${process.env.PATH}` };
    execFileSync('bash', ['-eo', 'pipefail', '-c', script], { cwd, env, stdio: 'pipe' });
    const [found] = check([['water', join(cwd, 'water.gpkg'), bands[1], bands[3]]]);
    assert.ok(found.agreement > 0.9 && found.share > 0.1 && found.epsg === 31985, JSON.stringify(found));
  });
});
