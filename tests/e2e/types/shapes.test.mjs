// Maps and points from GeoJSON and from OpenStreetMap's XML. ../../full/shapes.test.mjs has the binary formats.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { environment, program, run, scratch } from '../support/cli.mjs';
import { fileOf, read, refusal } from '../support/points.mjs';
import { box, collection, drawn, feature, mapRefusal, ring, zip } from '../support/shapes.mjs';

const people = 'population_density_map';
const world = { bounds: [15, 45, 15.01, 45.01] };
const jsonFile = (value, keys) => ({ ...fileOf(JSON.stringify(value)), ...keys });
const strip = (index) => box(15 + 0.002 * index, 45, 15.002 + 0.002 * index, 45.01);
const tonesOfStrips = (map) => [0.1, 0.3, 0.5, 0.7, 0.9].map((x) => map.at(x, 0.5));

const districts = collection(
  feature(strip(0), { id: 1, Residents: 400 }),
  { geometry: strip(1), type: 'Feature', properties: { id: 2, Residents: ' 100 ' } },
  feature(strip(2), { id: 3, Residents: 0 }),
  feature(strip(3), { id: 4, Residents: null }),
  feature(strip(4), { id: 5, Residents: 200, list: [1] }),
);

test('field gives each shape its tone, from a file or inline', () => {
  for (const give of [jsonFile, (value, keys) => ({ ...value, ...keys })]) {
    const map = drawn(give(districts, { field: 'residents' }), world, people);
    assert.deepEqual(tonesOfStrips(map), [255, 64, 0, 0, 128]);
    assert.deepEqual(map.warnings, ['values_missing']);
    const tones = (range) =>
      tonesOfStrips(drawn(give(districts, { field: 'Residents', range }), world, people));
    assert.deepEqual(tones([100, 300]), [255, 0, 0, 0, 128]);
    assert.deepEqual(tones([400, 0]), [0, 191, 255, 0, 128]);
  }
});

test('a later shape covers an earlier one', () => {
  const park = collection(feature(box(...world.bounds), { n: 9 }), feature(strip(2), { n: 0 }));
  assert.deepEqual(tonesOfStrips(drawn({ ...park, field: 'n' }, world, people)), [255, 255, 0, 255, 255]);
});

test('values that are not read are pointed out, but ids are not', () => {
  const map = drawn(districts, world, people);
  assert.deepEqual(tonesOfStrips(map), [255, 255, 255, 255, 255]);
  assert.match(map.details, /"field": "Residents" reads them/);
  const numbered = collection(...[0, 1].map((id) => feature(strip(id), { id, osm_id: id, year: 2024 })));
  assert.deepEqual(drawn(numbered, world, people).warnings, []);
  assert.deepEqual(drawn(districts, world).warnings, []);
});

test('width draws the ground within half of it from a line', () => {
  // prettier-ignore
  const bends = [[100, 100], [400, 100], [400, 300], [150, 420], [150, 420], [-50, 700]];
  const line = { type: 'LineString', coordinates: bends.map(([x, y]) => [15 + x / 5e4, 45 + y / 5e4]) };
  const square = { ...world, world_width: 500, world_height: 500 };
  const distance = (x, y) =>
    Math.min(
      ...bends.slice(1).map(([toX, toY], i) => {
        const [run, rise, east, north] = [
          toX - bends[i][0],
          toY - bends[i][1],
          x - bends[i][0],
          y - bends[i][1],
        ];
        const along = Math.max(0, Math.min(1, (east * run + north * rise) / (run * run + rise * rise) || 0));
        return Math.hypot(east - along * run, north - along * rise);
      }),
    );
  const { pixels, width, warnings } = drawn({ ...line, width: 30 }, square, people);
  const pixel = 500 / width;
  pixels.forEach((tone, i) => {
    const beyond = distance(((i % width) + 0.5) * pixel, 500 - (Math.floor(i / width) + 0.5) * pixel) - 15;
    if (Math.abs(beyond) > 1e-6 && tone !== (beyond < 0 ? 255 : 0)) assert.fail(`pixel ${i} is ${tone}`);
  });
  assert.deepEqual(warnings, []);
});

test('a line thinner than a pixel still stops roads, and gives bounds', () => {
  const wall = {
    type: 'LineString',
    coordinates: [
      [15.004, 44.99],
      [15.006, 45.02],
    ],
    width: 0.01,
  };
  const { pixels, width, height } = drawn(wall, world);
  for (let row = 0; row < height; row++)
    assert.ok(pixels.subarray(row * width, (row + 1) * width).includes(255));
  const canal = {
    type: 'LineString',
    coordinates: [
      [15, 45],
      [15, 45.01],
    ],
    width: 200,
  };
  assert.ok(Math.abs(drawn(canal).job.params.world_width - 200) < 0.1);
});

test("layer picks GeoJSON's features by their property of that name", () => {
  const layers = collection(feature(strip(0), { layer: 'lakes' }), feature(strip(2), { layer: 'parks' }));
  assert.deepEqual(tonesOfStrips(drawn(jsonFile(layers, { layer: 'parks' }), world)), [0, 0, 255, 0, 0]);
  assert.equal(read(jsonFile(layers, { layer: 'parks' })).all.length, 5);
  assert.match(
    mapRefusal(jsonFile(layers, { layer: 'seas' })),
    /no feature whose "layer" property is "seas"/,
  );
  assert.match(refusal(jsonFile(layers, { layer: 'seas' })), /no feature whose "layer" property is "seas"/);
  assert.match(refusal({ ...fileOf('1,2\n'), layer: 'seas' }), /has no layers/);
  assert.deepEqual(read({ layer: [7, 7], x: [1, 2], y: [3, 4] }).all, [
    [1, 3],
    [2, 4],
  ]);
});

test('empty shapes are passed over', () => {
  const empties = [
    { type: 'Polygon', coordinates: [[]] },
    { type: 'Polygon', coordinates: null },
    { type: 'MultiPolygon', coordinates: [[], [[]], [ring(15.004, 45, 15.006, 45.01), []]] },
    { type: 'Point', coordinates: [] },
    { type: 'GeometryCollection', geometries: [] },
    null,
  ];
  const shapes = collection(...empties.map((geometry) => feature(geometry)));
  const map = drawn(shapes, world);
  assert.deepEqual([tonesOfStrips(map), map.warnings], [[0, 0, 255, 0, 0], []]);
  assert.equal(read(shapes).all.length, 5);
});

test('a world may cross the 180th meridian', () => {
  const halves = [[ring(179.99, -16.8, 180, -16.795)], [ring(-180, -16.8, -179.995, -16.795)]];
  const corner = box(-179.991, -16.791, -179.99, -16.79);
  const africa = box(-17, -35, 51, 37);
  const maps = [{ type: 'MultiPolygon', coordinates: halves }, box(179.99, -16.8, -179.995, -16.795)].map(
    (lake) => drawn(collection(feature(lake), feature(corner))),
  );
  const { bounds } = maps[0].job.params;
  maps.push(
    drawn(
      collection(
        feature(box(179.99, -16.8, 180.005, -16.795)),
        feature(box(180.009, -16.791, 180.01, -16.79)),
      ),
    ),
  );
  maps.push(
    drawn(
      collection(feature(africa), feature({ type: 'MultiPolygon', coordinates: halves }), feature(corner)),
      { bounds },
    ),
  );
  for (const { job, at, warnings } of maps) {
    assert.ok(Math.abs(job.params.world_width - 2132) < 2, `${job.params.world_width} m`);
    assert.deepEqual(
      [at(0.1, 0.2), at(0.5, 0.2), at(0.7, 0.2), at(0.8, 0.2), at(0.5, 0.7), at(0.98, 0.98)],
      [255, 255, 255, 0, 0, 255],
    );
    assert.deepEqual(warnings, []);
  }
  assert.equal(drawn(box(-180, -90, 180, 90), { bounds }, people).at(0.7, 0.5), 255);
  assert.equal(drawn(box(-179, -80, 179, 80), world, people).at(0.5, 0.5), 255);
});

test('degrees that are given as metres are pointed out', () => {
  const warningsOf = (...sides) => drawn({ polygons: [ring(...sides)] }, { world_width: 500 }).warnings;
  assert.deepEqual(warningsOf(15, 45, 15.01, 45.01), ['degrees_as_metres']);
  assert.deepEqual(warningsOf(-74, -34, -73.9, -33.9), ['degrees_as_metres']);
  assert.deepEqual(warningsOf(10, 10, 80, 60), []);
  assert.deepEqual(warningsOf(600, 600, 601, 601), ['map_outside_bounds']);
});

test('shapes and keys that do not fit are refused with the cause', () => {
  const line = { type: 'LineString', coordinates: ring(...world.bounds) };
  for (const [map, message, name] of [
    [
      { ...districts, field: 'people' },
      /no feature with a number in "people"; there are numbers in "Residents"/,
    ],
    [{ ...strip(0), field: 'people' }, /no feature with a number in "people"/],
    [{ ...districts, field: 'Residents' }, /elevation_map.field .* make a raster/, 'elevation_map'],
    [{ ...districts, range: [0, 1] }, /range .*only with "field"/],
    [line, /lines do only with a "width"/],
    [{ ...line, width: 0 }, /width must be/],
    [{ polygons: [], width: 3 }, /width does not apply/],
    [box(0, 0, 300, 80), /is not longitude and latitude/],
    [
      jsonFile({ geometryType: 'esriGeometryPolygon', features: [{ geometry: { rings: [] } }] }),
      /Esri's JSON/,
    ],
    [fileOf(zip({ 'notes.txt': 'hello' })), /ZIP archive with no Shapefile/],
    [fileOf(zip({ '[Content_Types].xml': '' })), /Excel workbook/],
    [fileOf(zip({ 'a.shp': 'x' })), /has no .shx/],
    [fileOf(zip({ 'a.shp': 'x', 'a.shx': 'x' })), /ZIP archive that cannot be read/],
    [fileOf(zip({ 'a.shp': 'x', 'a.shx': 'x' }).subarray(0, -30)), /damaged or cut short/],
    [fileOf(zip({ 'a.shp': Buffer.alloc(64 << 20), 'a.shx': 'x' })), /unpacks to more than the limit/],
    [fileOf(zip({ 'a.shp': 'x', 'a.shx': 'x' }, { 'a.shp': 4e9 })), /unpacks to more than the limit/],
    [fileOf(zip({ 'a.shp': Buffer.alloc(64 << 20), 'a.shx': 'x' }, { 'a.shp': 100 })), /is damaged/],
  ]) {
    assert.match(mapRefusal(map, {}, name), message);
  }
  const flat = {
    type: 'Polygon',
    coordinates: [
      [
        [15, 45],
        [15.01, 45],
        [15.02, 45],
      ],
    ],
  };
  assert.deepEqual(drawn(flat, { world_width: 500 }).warnings, ['map_outside_bounds']);
});

test("GeoJSON's crs opens no URL and no path", async (t) => {
  let connections = 0;
  const server = createServer((socket) => (connections++, socket.destroy())).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  // To open a pipe that has no writer is to wait for ever, so the program would be killed.
  const pipe = join(scratch(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  const url = `http://127.0.0.1:${server.address().port}/EPSG/3857`;
  const statusOf = (request, ...args) =>
    new Promise((resolve) => {
      const options = { env: environment, timeout: 60_000, killSignal: 'SIGKILL' };
      const child = execFile(program, ['run', '-', ...args], options, (error) =>
        resolve(error ? error.code : 0),
      );
      child.stdin.end(JSON.stringify(request));
    });
  for (const target of [url, `/vsicurl/${url}`, pipe, `+init=${pipe}:1`]) {
    for (const crs of [
      { type: 'link', properties: { href: target, type: 'proj4' } },
      { type: 'url', properties: { url: target } },
      { type: 'name', properties: { name: target } },
    ]) {
      const lake = { ...box(15, 45, 15.002, 45.002), crs };
      const road = await statusOf({ type: 'road', params: { water_bodies_map: lake, ...world } });
      assert.ok(road === 0 || (road === 2 && crs.type === 'name'), `${target}: ${road}`);
      assert.equal(
        await statusOf({ type: 'hull', params: { points: lake } }, '-o', join(scratch(), 'a.geojson')),
        0,
      );
    }
  }
  assert.equal(connections, 0);
});

// Ids are negative and out of order, as an editor saves them.
function osm(ways, { relations = '', bounds = '' } = {}) {
  const tagsOf = (tags) => Object.entries(tags).map(([key, value]) => `<tag k="${key}" v="${value}"/>`);
  const idOf = (way, [x, y]) => -1 - 10 * way - ways[way].points.findIndex(([a, b]) => a === x && b === y);
  const nodes = ways.flatMap(({ points }, way) =>
    [...new Map(points.map((point) => [idOf(way, point), point]))].map(
      ([id, [x, y]]) => `<node id="${id}" lon="${x}" lat="${y}"/>`,
    ),
  );
  const elements = ways.map(({ points, tags }, way) => {
    const members = points.map((point) => `<nd ref="${idOf(way, point)}"/>`);
    return `<way id="${way + 1}">${members.join('')}${tagsOf(tags).join('')}</way>`;
  });
  return `\ufeff<?xml version="1.0"?>\r\n<osm version="0.6">${bounds}${[...nodes, ...elements].join('\r\n')}${relations}</osm>`;
}

const stripWay = (index, tags) => ({ points: strip(index).coordinates[0], tags });
const across = (latitude, tags) => ({
  points: [
    [15, latitude],
    [15.01, latitude],
  ],
  tags,
});
const village = osm(
  [
    stripWay(0, { natural: 'water' }),
    stripWay(1, { leisure: 'park' }),
    stripWay(2, { building: 'yes', 'building:levels': '4' }),
    stripWay(3, {}),
    { points: ring(15.0065, 45.004, 15.0075, 45.006), tags: {} },
    stripWay(4, { landuse: 'residential', 'building:levels': '1' }),
    across(45.008, { waterway: 'river' }),
    across(45.002, { waterway: 'stream', tunnel: 'culvert' }),
    across(45.001, { highway: 'primary' }),
  ],
  {
    relations: `<relation id="1"><member type="way" ref="4" role="outer"/><member type="way" ref="5" role="inner"/>
      <tag k="type" v="multipolygon"/><tag k="natural" v="water"/></relation>`,
  },
);

test("each map takes OpenStreetMap's features of its own kind", () => {
  const water = drawn(fileOf(village));
  assert.deepEqual(water.job.params.bounds, world.bounds);
  assert.deepEqual([tonesOfStrips(water), water.at(0.7, 0.3)], [[255, 0, 0, 0, 0], 255]);
  assert.match(water.details, /has 1 points or lines/);
  const rivers = drawn({ ...fileOf(village), width: 20 }, world);
  assert.deepEqual(
    [0.8, 0.2, 0.1].map((y) => rivers.at(0.5, y)),
    [255, 0, 0],
  );
  assert.deepEqual(tonesOfStrips(drawn(fileOf(village), world, 'blockades_map')), [0, 255, 0, 0, 0]);
  assert.deepEqual(tonesOfStrips(drawn(fileOf(village), world, people)), [0, 0, 255, 0, 255]);
  assert.match(
    mapRefusal(fileOf(village), world, 'radial_pattern_map'),
    /pick its shapes with "layer" or "field"/,
  );
});

test("layer and field take the place of OpenStreetMap's rules", () => {
  const levels = drawn({ ...fileOf(village), field: 'building:levels' }, world, people);
  assert.deepEqual([tonesOfStrips(levels), levels.warnings], [[0, 0, 255, 0, 64], []]);
  const lines = drawn({ ...fileOf(village), layer: 'lines', width: 20 }, world);
  assert.deepEqual(
    [0.8, 0.2, 0.1, 0.5].map((y) => lines.at(0.1, y)),
    [255, 255, 255, 0],
  );
  assert.match(
    mapRefusal({ ...fileOf(village), layer: 'water' }),
    /no layer "water"; its layers are "points", "lines"/,
  );
  assert.match(mapRefusal({ ...fileOf(village), field: 'a\n[lines]' }), /no feature with a number/);
});

test("an extract's own bounds are the world's, and its coast is pointed out", () => {
  const bounds = '<bounds minlon="15.001" minlat="45.001" maxlon="15.009" maxlat="45.008"/>';
  const map = drawn(
    fileOf(osm([stripWay(1, { natural: 'water' }), across(45.002, { natural: 'coastline' })], { bounds })),
  );
  assert.deepEqual(map.job.params.bounds, [15.001, 45.001, 15.009, 45.008]);
  assert.deepEqual(map.warnings, ['coastline_ignored']);
});

test("OpenStreetMap's points are all its nodes, or the positions of one layer", () => {
  assert.equal(read(fileOf(village)).all.length, 30);
  assert.equal(read({ ...fileOf(village), layer: 'lines' }).all.length, 6);
  assert.match(refusal(fileOf(village.slice(0, -200))), /is an OpenStreetMap file that cannot be read/);
  const { paths, job } = run({ type: 'road', params: { world_width: 900 } }, ['osm']);
  assert.equal(read({ path: paths.osm }).all.length, job.summary.nodes + job.summary.places);
});

/** A PBF file of blocks of 8000 nodes, nearly all in one place. */
function densePbf(blocks) {
  const whole = (value) => (value > 127 ? [(value & 127) | 128, ...whole(value >> 7)] : [value]);
  const field = (number, ...parts) => {
    const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
    return Buffer.concat([Buffer.of((number << 3) | 2, ...whole(bytes.length)), bytes]);
  };
  const blob = (kind, bytes) => {
    const body = Buffer.concat([Buffer.of(0x10, ...whole(bytes.length)), field(3, deflateSync(bytes))]);
    const header = Buffer.concat([field(1, kind), Buffer.of(0x18, ...whole(body.length))]);
    return Buffer.concat([Buffer.of(0, 0, 0, header.length), header, body]);
  };
  const steps = Buffer.alloc(8000).map((_, i) => (Math.sin(i * i) > 0.99 ? 2 : 0));
  const nodes = field(
    2,
    field(2, field(1, Buffer.alloc(8000, 2)), field(8, steps), field(9, Buffer.alloc(8000))),
  );
  const block = blob('OSMData', Buffer.concat([field(1, field(1, '')), nodes]));
  return Buffer.concat([blob('OSMHeader', field(4, 'OsmSchema-V0.6')), ...Array(blocks).fill(block)]);
}

test('a PBF file that is too large, or that unpacks to far too much, is refused', () => {
  assert.match(refusal(fileOf(densePbf(100))), /unpacks to more than the limit/);
  const large = Buffer.concat([densePbf(1), Buffer.alloc(64 << 20)]);
  assert.match(mapRefusal(fileOf(large)), /more than the limit of 64 MB/);
});
