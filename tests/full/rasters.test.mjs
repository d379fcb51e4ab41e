// Georeferenced rasters as a city's maps, against GDAL's own programs.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { run, scratch, sprawl } from '../e2e/support/cli.mjs';
import { loadMap, refusalOf } from '../e2e/support/maps.mjs';
import { rawRaster, tool, translate, without } from './gdal.mjs';

const skip = without('gdal_translate');
const SIDE = 40;
const UTM = '-a_srs EPSG:32633 -a_ullr 650000 5001200 651200 5000000';
const mix = (from, to, share) => from + (to - from) * share;
const raster = (sampleAt, options, bands = 1) => translate(rawRaster(SIDE, SIDE, bands, sampleAt), options);
const assertNear = (ours, theirs, tolerance) =>
  assert.ok(Math.abs(ours - theirs) <= tolerance, `${ours} is not ${theirs}`);

/** The centres of some of a map's pixels: as shares of the world, and in degrees. */
function probesOf({ job, width, height }, count = 9) {
  const [west, south, east, north] = job.params.bounds;
  const centre = (index, side) => (Math.floor(((index + 0.5) / count) * side) + 0.5) / side;
  return Array.from({ length: count * count }, (_, i) => {
    const [x, y] = [centre(i % count, width), centre(Math.floor(i / count), height)];
    return { x, y, longitude: mix(west, east, x), latitude: mix(north, south, y) };
  });
}

const askAbout = (probes, program, args) =>
  String(tool(program, args, probes.map(({ longitude, latitude }) => `${longitude} ${latitude}\n`).join('')))
    .split('\n')
    .slice(0, probes.length);

describe('placement', { skip }, () => {
  const at = (x, y, pixel = 30) => ['-a_ullr', x, y + SIDE * pixel, x + SIDE * pixel, y].map(String);
  const plane = (column, row) => 100 + 2 * column + 3 * row;
  for (const [system, corners] of [
    ['EPSG:4326', at(10, 50, 0.0003)],
    ['EPSG:4807', at(1, 52, 0.0003)], // grads from Paris
    ['EPSG:4230', at(10, 50, 0.0003)],
    ['EPSG:3857', at(-8e6, 5e6)],
    ['EPSG:32633', at(3e5, 7e6)],
    ['EPSG:32760', at(819000, 8.1e6)], // across the 180th meridian
    ['EPSG:27700', at(4e5, 3e5)],
    ['EPSG:31467', at(35e5, 55e5)], // northing first
    ['EPSG:2056', at(26e5, 12e5)], // oblique Mercator
    ['EPSG:5514', at(-7e5, -1e6)], // Krovak
    ['EPSG:2053', at(2e4, 29e5)], // westing and southing
    ['EPSG:28992', at(15e4, 45e4)],
    ['EPSG:3035', at(6e6, 4e6)],
    ['EPSG:3031', at(1e6, 1e6)],
    ['EPSG:2193', at(17e5, 59e5)],
    ['EPSG:6527+5703', at(5e5, 5e5, 100)], // feet
    ['ESRI:54009', at(1e6, 3e6)],
    ['+proj=sinu +R=6371007.181', at(2e6, 4e6)],
    ['+proj=omerc +lat_0=45.9 +lonc=-123 +alpha=295 +gamma=295 +no_uoff +datum=WGS84', at(0, 0)],
    ['ESRI:54030', at(1e6, 3e6)],
  ]) {
    test(system, () => {
      const place = ['-a_srs', system, ...corners];
      const path = raster(plane, ['-ot', 'Float32', ...place]);
      const heights = loadMap('elevation', { path });
      const [west, south, east, north] = heights.job.params.bounds;
      const { wgs84Extent, geoTransform: grid } = JSON.parse(tool('gdalinfo', ['-json', path]));
      const outline = wgs84Extent.coordinates.flat(Infinity);
      const longitudes = outline.filter((_, i) => i % 2 === 0).map((x) => (x < west - 1 ? x + 360 : x));
      const latitudes = outline.filter((_, i) => i % 2 === 1);
      [west, south].forEach((ours, i) => assertNear(ours, Math.min(...[longitudes, latitudes][i]), 1e-6));
      [east, north].forEach((ours, i) => assertNear(ours, Math.max(...[longitudes, latitudes][i]), 1e-6));

      // Heights lie on the plane between the pixels' centres, and not in steps.
      const probes = probesOf(heights);
      const inside = (pixel) => Math.min(Math.max(pixel - 0.5, 0), SIDE - 1);
      askAbout(probes, 'gdaltransform', ['-s_srs', 'EPSG:4326', '-t_srs', system]).forEach((line, i) => {
        const [x, y] = line.split(' ').map(Number);
        const [column, row] = [(x - grid[0]) / grid[1], (y - grid[3]) / grid[5]];
        assertNear(heights.at(probes[i].x, probes[i].y), plane(inside(column), inside(row)), 0.02);
      });

      // Wherever a pixel of a mask is wholly black or white, it is what GDAL finds there.
      const blocks = raster((x, y) => 255 * (((x >> 2) + (y >> 3)) % 2), ['-ot', 'Byte', ...place]);
      const water = loadMap('water', { path: blocks });
      const plain = probesOf(water).filter(({ x, y }) => water.at(x, y) % 255 === 0);
      assert.ok(plain.length > 50);
      assert.deepEqual(
        plain.map(({ x, y }) => water.at(x, y)),
        askAbout(plain, 'gdallocationinfo', ['-wgs84', '-valonly', blocks]).map(Number),
      );
    });
  }

  test('a grid that is rotated, or whose first row is the south, lies as GDAL has it', () => {
    for (const [system, grid] of [
      ['EPSG:32633', '500000, 24, 18, 5000000, 18, -24'],
      ['EPSG:4326', '10, 0.001, 0, 50, 0, 0.001'],
    ]) {
      const frame = translate(
        rawRaster(SIDE, SIDE, 1, plane),
        `-of VRT -a_srs ${system} -a_ullr 0 1 1 0`,
        'a.vrt',
      );
      writeFileSync(frame, readFileSync(frame, 'utf8').replace(/(?<=<GeoTransform>)[^<]*/, grid));
      const path = translate(frame, '');
      const heights = loadMap('elevation', { path });
      const probes = probesOf(heights);
      const theirs = askAbout(probes, 'gdallocationinfo', ['-wgs84', '-valonly', path]);
      assert.ok(theirs.filter(Boolean).length > 30);
      probes.forEach(({ x, y }, i) => theirs[i] && assertNear(heights.at(x, y), Number(theirs[i]), 2.51));
    }
  });

  test('a raster of the whole Earth serves across its own edge', () => {
    const byLongitude = (west) => (x) => 1000 + (((west + 9 * (x + 0.5) + 90 + 360) % 180) - 90) * 10;
    for (const [west, middle] of [
      [-180, 180],
      [0, 0],
    ]) {
      const path = raster(
        byLongitude(west),
        `-ot Float32 -a_srs EPSG:4326 -a_ullr ${west} 90 ${west + 360} -90`,
      );
      const bounds = [middle - 1, 10, middle + 1, 11];
      const map = loadMap('elevation', { path }, { bounds, world_width: 500 });
      for (const { x, y, longitude } of probesOf(map))
        assertNear(map.at(x, y), 1000 + (longitude - middle) * 10, 0.1);
      const people = loadMap('population', { path }, { bounds, world_width: 500 });
      assert.ok(people.at(0.1, 0.5) > 0 && people.at(0.9, 0.5) > people.at(0.1, 0.5));
    }
  });

  test('a projection of the whole Earth needs bounds, which may not lie across its cut', () => {
    const path = raster(() => 1, '-a_srs ESRI:54009 -a_ullr -18041000 9000000 18041000 -9000000');
    const elevation_map = { path };
    assert.match(
      refusalOf({ elevation_map }),
      /^sprawl: params.elevation_map reaches past .* give the bounds/,
    );
    assert.match(refusalOf({ elevation_map, bounds: [179.9, 0, 180.1, 0.2] }), /cut along a meridian/);
  });

  test('a raster that lies beside the world, or under little of it, is pointed out', () => {
    const map = { path: raster(() => 7, '-a_srs EPSG:4326 -a_ullr 10 50.01 10.01 50') };
    const beside = loadMap('elevation', map, { bounds: [11, 50, 11.01, 50.01] });
    assert.ok(beside.warnings.map_outside_bounds && beside.samples.every((height) => height === 7));
    assert.match(
      loadMap('elevation', map, { bounds: [10, 50, 10.04, 50.01] }).warnings.map_covers_part,
      /2\d%/,
    );
  });
});

describe('resampling', { skip }, () => {
  test('a mask that is finer than the map keeps its cover', () => {
    const source = rawRaster(12300, 6, 1, (x) => (x % 3 ? 0 : 255));
    const path = translate(source, '-ot Byte -a_srs EPSG:4326 -a_ullr 10 50.001 10.1 50');
    const { samples, width } = loadMap('population', { path });
    assert.ok(width === 4096 && samples.every((share) => Math.abs(share - 85) <= 1));
  });

  test('a mask that is coarser keeps its area, and its thin lines', () => {
    const path = raster((x, y) => (x === 17 && y > 4 && y < 35 ? 255 : 0), `-ot Byte ${UTM}`);
    const { samples, width, height, job } = loadMap('water', { path });
    const pixelArea = (job.params.world_width * job.params.world_height) / samples.length;
    assertNear(samples.reduce((sum, share) => sum + (share / 255) * pixelArea, 0) / (30 * 30 * 30), 1, 0.03);
    for (let row = Math.ceil(0.2 * height); row < 0.8 * height; row++)
      assert.ok(Math.max(...samples.slice(row * width, (row + 1) * width)) > 180);
  });

  test('a large mask that is mostly even keeps its background, and a line in every column', () => {
    const [side, background] = [1500, 100];
    const source = rawRaster(side, side, 1, (x, y) => (y === 700 ? 255 : background));
    const path = translate(source, '-ot Byte -a_srs EPSG:32633 -a_ullr 850000 7003000 853000 7000000');
    const { samples, width, height } = loadMap('population', { path });
    for (let column = Math.ceil(0.15 * width); column < 0.85 * width; column++) {
      let cover = 0;
      for (let row = Math.ceil(0.15 * height); row < 0.85 * height; row++)
        cover += (samples[row * width + column] - background) / (255 - background);
      assertNear(cover, 1.5, 0.05);
    }
  });

  test('a window of whole pixels keeps its samples, and white is the greatest of the whole raster', () => {
    const path = raster((x, y) => x + 50 * y, '-ot Float32 -a_srs EPSG:4326 -a_ullr 10 50.04 10.04 50');
    const bounds = [10.005, 50.03, 10.008, 50.032];
    assert.deepEqual(loadMap('elevation', { path }, { bounds }).samples, [405, 406, 407, 455, 456, 457]);
    assert.equal(loadMap('population', { path }, { bounds }).samples[0], Math.round((255 * 405) / 1989));
  });

  test('gaps in the heights are reported only if they lie under the world', () => {
    const plain = raster(() => 50, '-ot Float32 -a_srs EPSG:4326 -a_ullr 21 70.02 21.05 70');
    const path = join(scratch(), 'turned.tif');
    tool('gdalwarp', ['-t_srs', 'EPSG:32631', '-dstnodata', '-1', plain, path]);
    const within = loadMap('elevation', { path }, { bounds: [21.003, 70.001, 21.047, 70.019] });
    assert.deepEqual([within.warnings, new Set(within.samples)], [{}, new Set([50])]);
    assert.ok(
      loadMap('elevation', { path }, { bounds: [21.003, 70.001, 21.06, 70.019] }).warnings.elevation_filled,
    );
  });

  test('the bytes are the same on any number of threads', () => {
    const source = rawRaster(900, 700, 1, (x, y) => (x * x + 7 * y) % 31);
    const map = { path: translate(source, `-ot Float32 -co TILED=YES -co COMPRESS=LZW ${UTM}`) };
    const request = {
      type: 'road',
      params: { elevation_map: map, population_density_map: map, max_edges: 9 },
    };
    assert.equal(run(request, [], { threads: 1 }).job.digest, run(request, [], { threads: 5 }).job.digest);
  });

  test('only the part that the world needs is read', () => {
    const path = join(scratch(), 'continent.tif');
    const place = '-a_srs EPSG:4326 -a_ullr 0 60 20 40 -a_nodata -9999';
    tool(
      'gdal_create',
      `-outsize 200000 200000 -ot Float32 -co SPARSE_OK=YES -co TILED=YES -co BLOCKXSIZE=1024 -co BLOCKYSIZE=1024 ${place} ${path}`,
    );
    const patch = raster(() => 321, '-ot Float32 -a_srs EPSG:4326 -a_ullr 10 50.05 10.05 50');
    tool('gdalwarp', [patch, path]);
    const params = { elevation_map: { path }, bounds: [10.01, 50.01, 10.03, 50.03], max_edges: 1 };
    const { status, stderr } = sprawl(['run', '-', '--max-memory=100M'], {
      input: JSON.stringify({ type: 'road', params }),
    });
    assert.equal(status, 0, stderr);
    assert.deepEqual(new Set(loadMap('elevation', { path }, params).samples), new Set([321]));
    assert.match(
      refusalOf({ ...params, bounds: [9, 49, 11, 51] }),
      /200\d\d x 200\d\d pixels under the world/,
    );
    assert.match(refusalOf({ elevation_map: { path } }), /elevation_map would make a world/);
  });
});

describe('what samples mean', { skip }, () => {
  /** A TIFF whose every sample is 1000, with more of a VRT's elements in its band. */
  function described(elements, options = UTM) {
    const frame = translate(
      rawRaster(2, 2, 1, () => 1000),
      `-of VRT -ot Int16 ${options}`,
      'image.vrt',
    );
    writeFileSync(frame, readFileSync(frame, 'utf8').replace('<SimpleSource', `${elements}<SimpleSource`));
    return { path: translate(frame, '') };
  }
  const FEET = '-a_ullr 500000 503000 503000 500000';

  test('heights follow their unit, scale and offset', () => {
    for (const [map, metres] of [
      [described('<UnitType>ft</UnitType>'), 304.8],
      [described('<UnitType>cm</UnitType>'), 10],
      [described('<Scale>0.5</Scale><Offset>-20</Offset>'), 480],
      [described('<Scale>0.5</Scale><Offset>100</Offset><UnitType>Feet</UnitType>'), 182.88],
      [described('', `-a_srs EPSG:6527+6360 ${FEET}`), 304.8006],
      [described('', `-a_srs EPSG:6527+5703 ${FEET}`), 1000],
    ]) {
      const { at, warnings } = loadMap('elevation', map);
      assertNear(at(0.5, 0.5), metres, 1e-4);
      assert.deepEqual(warnings, {});
    }
  });

  test('heights with no unit on a grid in feet are metres, with a warning that mends them', () => {
    const map = described('', `-a_srs EPSG:6527 ${FEET}`);
    const { at, warnings } = loadMap('elevation', map);
    const [range, elevation_range] = warnings.heights_as_metres
      .match(/\[.*?\]/g)
      .map((list) => JSON.parse(list));
    assert.equal(at(0.5, 0.5), 1000);
    assertNear(loadMap('elevation', { ...map, range }, { elevation_range }).at(0.5, 0.5), 304.8006, 1e-3);
  });

  test('band picks one of many, and floats are read by their first', () => {
    const path = raster((x, y, band) => 10 * (band + 1), `-ot Float32 ${UTM}`, 3);
    const first = loadMap('elevation', { path });
    assert.ok(first.at(0.5, 0.5) === 10 && /3 bands.*"band"/.test(first.warnings.bands_left_out));
    const many = raster((x, y, band) => band + 1, `-ot Int16 ${UTM}`, 30);
    assert.match(refusalOf({ elevation_map: { path: many } }), /30 bands.*"band"/);
    const picked = loadMap('elevation', { path: many, band: 23 });
    assert.deepEqual([picked.at(0.5, 0.5), picked.warnings], [23, {}]);
  });

  test("band reads a palette's classes", () => {
    const colors = '<Entry c1="250" c2="250" c3="200" c4="255"/><Entry c1="0" c2="0" c3="150" c4="255"/>';
    const frame = translate(
      rawRaster(SIDE, SIDE, 1, (x) => Number(x < 20)),
      `-of VRT -ot Byte ${UTM}`,
      'a.vrt',
    );
    writeFileSync(
      frame,
      readFileSync(frame, 'utf8').replace('<SimpleSource', `<ColorTable>${colors}</ColorTable>$&`),
    );
    for (const options of ['', '-co NBITS=1', '-co NBITS=4']) {
      const path = translate(frame, options);
      assert.match(loadMap('water', { path }).warnings.colors_as_brightness, /"band": 1/);
      const { at, warnings } = loadMap('water', { path, band: 1 });
      assert.deepEqual([at(0.25, 0.5), at(0.75, 0.5), warnings], [255, 0, {}]);
    }
  });

  test('alpha is where a raster, or a segment job made of it, has data', () => {
    const path = raster((x) => (x < 20 ? 0 : 90), `-ot Byte -a_nodata 0 ${UTM}`);
    const job = run({ type: 'segment', params: { image: { path } } }, ['safetensors']).paths.safetensors;
    for (const file of [path, job]) {
      const { at, warnings } = loadMap('water', { path: file, band: 'alpha', invert: true });
      assert.deepEqual([at(0.001, 0.001), at(0.25, 0.5), at(0.75, 0.5), warnings], [255, 255, 0, {}]);
    }
  });

  test('a JPEG 2000 is placed as a TIFF is', () => {
    const path = raster((x, y) => 500 + x * y, `-ot Int16 ${UTM}`);
    const other = translate(path, '-of JP2OpenJPEG -co REVERSIBLE=YES -co QUALITY=100', 'heights.jp2');
    assert.equal(loadMap('elevation', { path: other }).job.digest, loadMap('elevation', { path }).job.digest);
  });
});
