// GDAL's readings of a segment job's outputs.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { readFileSync, writeFileSync } from 'node:fs';
import { readSafetensors, run, shared } from '../e2e/support/cli.mjs';
import { query, rawRaster, readSamples, tool, translate, without } from './gdal.mjs';

const segment = (path, params) =>
  run({ type: 'segment', params: { image: { path }, ...params } }, ['tiff', 'geojson', 'safetensors']);
const describeFile = (path) => JSON.parse(tool('gdalinfo', ['-json', path]));
const noise = (x, y) => Math.abs(Math.sin(x * 12.9898 + y * 78.233) * 43758.5453) % 1;

function assertValid({ job, paths }) {
  const sql =
    'SELECT COUNT(*) n, SUM(ST_IsValid(geometry) = 1 AND ST_IsPolygonCCW(geometry)) valid FROM result';
  assert.deepEqual(query(paths.geojson, sql), [{ n: job.summary.regions, valid: job.summary.regions }]);
}

/** The labels lie on the source, and the polygons burnt into its grid give the labels again. */
function assertLiesOn(source, result) {
  const { paths, files, job } = result;
  assert.deepEqual(job.warnings, []);
  assertValid(result);
  const [theirs, ours] = [source, paths.tiff].map(describeFile);
  assert.deepEqual(ours.coordinateSystem, theirs.coordinateSystem);
  ours.geoTransform.forEach((value, i) => assert.ok(Math.abs(value - theirs.geoTransform[i]) < 1e-8));
  assert.deepEqual([ours.bands[0].type, ours.bands[0].noDataValue], ['Int32', -1]);
  const labels = Float64Array.from(readSafetensors(files.safetensors).labels.data);
  assert.deepEqual(readSamples(paths.tiff), labels);
  const burnt = translate(translate(paths.tiff, '-a_nodata none'), '-scale 0 1 -1 -1');
  tool('gdal_rasterize', `-a id ${paths.geojson} ${burnt}`);
  const wrong = readSamples(burnt).filter((label, i) => label !== labels[i]);
  assert.equal(wrong.length, 0, 'pixels under another polygon');
}

describe('segments in GDAL', { skip: without('gdal_translate') }, () => {
  const speckles = () =>
    translate(
      rawRaster(70, 50, 1, (x, y) => 100 * Math.floor(2.3 * noise(x, y))),
      '-ot Byte',
    );

  test('polygons are valid where regions touch themselves, and have their areas', () => {
    const result = segment(speckles(), { scale: 3, shape: 0, nodata: 200 });
    assertValid(result);
    const sql =
      'SELECT SUM(ST_Area(geometry) != area) wrong, SUM(NumInteriorRings(geometry)) holes FROM result';
    const [{ wrong, holes }] = query(result.paths.geojson, sql);
    assert.ok(wrong === 0 && holes > 5, `${wrong} wrong, ${holes} holes`);
  });

  for (const name of ['L7_ETMs.tif', 'rgb_deflate.tif']) {
    const path = shared(`images/${name}`);
    test(name, { skip: !path && 'no shared images' }, () => assertLiesOn(path, segment(path)));
  }

  // Pixels of about a metre, so that a wrong datum or unit shows.
  const at = (x, y) => `-a_ullr ${x} ${y + 50} ${x + 70} ${y}`;
  for (const [system, options] of [
    ['EPSG:4326', '-a_ullr 10 50.0005 10.0007 50'],
    ['EPSG:3857', `${at(-8e6, 5e6)} -mo AREA_OR_POINT=Point`],
    ['EPSG:32633', '-a_ullr 500000 5000000 500070 5000050'],
    ['EPSG:2263', at(1e6, 2e5)],
    ['EPSG:31467', at(35e5, 55e5)],
    ['EPSG:3031', at(1e6, 1e6)],
    ['EPSG:32633+5773', at(5e5, 5e6)],
    ['+proj=aea +lat_1=29.5 +lat_2=45.5 +lat_0=23 +lon_0=-96 +datum=WGS84', at(1e6, 2e6)],
    ['+proj=sinu +R=6371007.181', at(2e6, 4e6)],
    ['+proj=laea +lat_0=52 +lon_0=10 +x_0=4321000 +y_0=3210000 +ellps=GRS80', at(4e6, 3e6)],
    [
      '+proj=lcc +lat_1=33 +lat_2=35 +lat_0=32 +lon_0=-117 +x_0=2000000 +datum=NAD83 +units=us-ft',
      at(6e6, 1e6),
    ],
    [
      '+proj=tmerc +lon_0=9.5 +k=0.99987654321 +x_0=500000 +ellps=bessel +towgs84=598.1,73.7,418.2,0.202,0.045,-2.455,6.7',
      at(5e5, 55e5),
    ],
    ['+proj=tmerc +lon_0=-100.5 +x_0=500000 +datum=NAD27', at(5e5, 44e5)],
    ['+proj=longlat +ellps=intl +towgs84=-87,-98,-121', '-a_ullr 10 50.0005 10.0007 50'],
    ['+proj=merc +lat_ts=30 +lon_0=20 +datum=WGS84', at(1e6, 3e6)],
    ['+proj=stere +lat_0=90 +lat_ts=70 +lon_0=-40 +datum=WGS84', at(1e6, -1e6)],
    ['+proj=moll +datum=WGS84', at(1e6, 3e6)],
  ]) {
    test(system, () => {
      const path = translate(speckles(), ['-a_srs', system, ...options.split(' ')]);
      assertLiesOn(path, segment(path, { scale: 12 }));
    });
  }

  test('a rotated grid', () => {
    const frame = translate(speckles(), `-of VRT -a_srs EPSG:32633 ${at(5e5, 5e6)}`, 'image.vrt');
    const turned = '<GeoTransform>500000, 8, 6, 5000000, 6, -8<';
    writeFileSync(frame, readFileSync(frame, 'utf8').replace(/<GeoTransform>[^<]*</, turned));
    const path = translate(frame, '');
    assertLiesOn(path, segment(path, { scale: 12 }));
  });

  test('polygons stay whole across the 180th meridian', () => {
    const result = segment(translate(speckles(), '-a_srs EPSG:32660 -a_ullr 800000 50000 870000 0'), {
      scale: 12,
    });
    assertValid(result);
    const sql = 'SELECT MIN(MbrMinX(geometry)) west, MAX(MbrMaxX(geometry)) east FROM result';
    const [{ west, east }] = query(result.paths.geojson, sql);
    assert.ok(west < -180 && east > -180 && east - west < 1, `${west} to ${east}`);
  });

  test('a grid with no coordinate system gives pixels, and a warning', () => {
    const path = translate(speckles(), at(1000, 2000));
    const { job, paths } = segment(path, { scale: 1000 });
    assert.equal(job.warnings[0].code, 'not_on_earth');
    assert.deepEqual(describeFile(paths.tiff).geoTransform, describeFile(path).geoTransform);
    assert.deepEqual(query(paths.geojson, 'SELECT MbrMaxY(geometry) y FROM result'), [{ y: 50 }]);
  });

  test('floats have their own statistics, and a wild one spoils nothing within value_range', () => {
    const sampleAt = (x, y) => Math.fround(x + y === 0 ? -3e38 : (x < 20 ? 0.1 : 0.4) + noise(x, y) / 1000);
    const path = translate(rawRaster(40, 20, 1, sampleAt), '-ot Float32');
    const { files } = segment(path, { value_range: [0, 0.5], shape: 0 });
    const { areas, means } = readSafetensors(files.safetensors);
    assert.deepEqual([...areas.data], [1, 399, 400]);
    let sum = 0;
    for (let i = 0; i < 400; i++) sum += sampleAt(20 + (i % 20), Math.floor(i / 20));
    assert.equal(means.data[2], sum / 400);
  });

  const python = '/usr/bin/python3'; // the one that gdal-bin brings NumPy to
  test('NumPy loads the labels', { skip: without(python) }, () => {
    const { job, paths } = run({ type: 'segment', params: { image: { path: speckles() }, scale: 9 } }, [
      'npy',
    ]);
    const script = 'import numpy, sys; a = numpy.load(sys.argv[1]); print(a.dtype, a.shape, a.max() + 1)';
    assert.equal(String(tool(python, ['-c', script, paths.npy])), `int32 (50, 70) ${job.summary.regions}\n`);
  });
});
