// A city's vector and raster tiles, read by other people's libraries and held against its GeoJSON.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { validateStyleMin } from '@maplibre/maplibre-gl-style-spec';
import { PMTiles } from 'pmtiles';
import { readSafetensors } from '../support/cli.mjs';
import { decodePng } from '../support/images.mjs';
import { assertProblem, serve } from '../support/server.mjs';
import { ring } from '../support/shapes.mjs';
import {
  crossings,
  distanceToPaths,
  fetchTiles,
  isInside,
  neighbours,
  onGrid,
  tilePath,
  tilesOver,
} from '../support/tiles.mjs';

const UNIT = 1 / 4096; // of a tile
const BOUNDS = [7.4, 47, 7.4395, 47.0216];
const TOWN = { seed: 10, landscape: 'coast', world_width: 3000, buildings: true, bounds: BOUNDS };
const road = (params) => ({ type: 'road', params });
const everyFew = (list, count) => list.filter((_, at) => at % Math.ceil(list.length / count) === 0);
const pathsOf = (features = []) => features.flatMap(({ paths }) => paths);

/** The job's JSON, and a function that puts its metres on the grid of a zoom. */
async function openCity(server, job) {
  const city = (await server.get(job.links.json)).json;
  const { world_width: width, world_height: height, bounds } = job.params;
  const [west, south, east, north] = bounds;
  const place = (x, y, zoom) =>
    onGrid([west + ((east - west) * x) / width, south + ((north - south) * y) / height], zoom);
  return { ...city, bounds, place };
}

const tileAt = (tiles, [x, y]) => tiles.find((tile) => tile.x === Math.floor(x) && tile.y === Math.floor(y));

function assertHasRoads(city, tiles, edges, mostUnits) {
  assert.ok(edges.length > 0);
  for (const edge of everyFew(edges, 300)) {
    const [from, to] = [city.nodes[edge.source], city.nodes[edge.target]];
    const middle = city.place((from.x + to.x) / 2, (from.y + to.y) / 2, tiles[0].zoom);
    const { streets, street_labels: labels } = tileAt(tiles, middle).layers;
    const isNear = (features) => distanceToPaths(middle, pathsOf(features)) < mostUnits * UNIT;
    const isAlike = ({ properties: { kind, role, bridge } }) =>
      kind === edge.class && role === edge.kind && bridge === edge.bridge;
    assert.ok(isNear(streets.filter(isAlike)), JSON.stringify(edge));
    if (tiles[0].zoom === 14 && edge.name)
      assert.ok(isNear(labels.filter(({ properties }) => properties.name === edge.name)), edge.name);
  }
}

function assertHasBuildings(city, tiles) {
  assert.ok(city.buildings.length > 500);
  const byId = new Map(
    tiles.map((tile) => [tile, new Map(tile.layers.buildings?.map((each) => [each.id, each]))]),
  );
  for (const [id, { footprint, height, use }] of city.buildings.entries()) {
    const corner = city.place(...footprint[0], 14);
    const { properties, paths } = byId.get(tileAt(tiles, corner)).get(id);
    assert.ok(Math.abs(properties.height - height) < 0.06 && properties.use === use);
    assert.ok(distanceToPaths(corner, paths) < UNIT, `building ${id}`);
  }
}

/** Wherever something crosses a border in one tile, it goes on in the next. */
function assertJoin(tiles) {
  let count = 0;
  for (const [before, after, axis] of neighbours(tiles)) {
    const [line, start] = axis === 0 ? [after.x, after.y] : [after.y, after.x];
    for (const [one, other] of [
      [before, after],
      [after, before],
    ]) {
      for (const [name, features] of Object.entries(one.layers)) {
        const points = crossings(pathsOf(features), axis, line).filter(
          (at) => Math.floor(at[1 - axis]) === start,
        );
        const paths = pathsOf(other.layers[name]);
        for (const point of points)
          assert.ok(distanceToPaths(point, paths) < 1.5 * UNIT, `${name} at ${one.zoom}/${point}`);
        count += points.length;
      }
    }
  }
  assert.ok(count > 100, `${count} crossings`);
}

test('the last zoom holds every building, road and place, wherever the world is', async (t) => {
  const server = await serve(t);
  const town = await server.run(road(TOWN));
  const site = { polygons: [ring(900, 600, 1500, 1200)] };
  for (const [name, job] of [
    ['a town', town],
    [
      'a town that is regrown',
      await server.run(road({ existing_roads: { job: town.id }, site, pattern: 'raster', buildings: true })),
    ],
    [
      'across 180° in the far south',
      await server.run(road({ ...TOWN, bounds: [179.97, -65, 180.03, -64.98] })),
    ],
  ]) {
    await t.test(name, async () => {
      const city = await openCity(server, job);
      const tiles = await fetchTiles(server, job, city.bounds, 14);
      assertHasBuildings(city, tiles);
      assertHasRoads(city, tiles, city.edges, 1);
      for (const { name, kind, population, x, y } of city.places) {
        const { place_labels: labels } = tileAt(tiles, city.place(x, y, 14)).layers;
        assert.deepEqual(
          { ...labels.find(({ properties }) => properties.name === name).properties },
          { kind, name, population },
        );
      }
      assertJoin(tiles);
    });
  }
});

test('a region is thinned and simplified by zoom, and its tiles join', async (t) => {
  const server = await serve(t);
  const bounds = [-0.06, -0.05, 0.066, 0.051];
  const job = await server.run(
    road({ seed: 6, world_width: 14000, urban_share: 0.35, landscape: 'island', bounds }),
  );
  const city = await openCity(server, job);
  for (const [zoom, classes] of [
    [8, ['primary']],
    [10, ['primary', 'secondary', 'tertiary']],
    [12, ['primary', 'residential', 'secondary', 'tertiary', 'unclassified']],
  ]) {
    const tiles = await fetchTiles(server, job, bounds, zoom);
    const streets = tiles.flatMap(({ layers }) => layers.streets ?? []);
    assert.deepEqual([...new Set(streets.map(({ properties }) => properties.kind))].sort(), classes);
    const isShown = (edge) => classes.includes(edge.class) && edge.kind === 'highway' && !edge.bridge;
    const edges = city.edges.filter((edge) => zoom === 12 || isShown(edge));
    assertHasRoads(city, tiles, edges, 3);
    const sides = pathsOf(streets).reduce((sum, path) => sum + path.length - 1, 0);
    assert.ok(sides < 0.7 * edges.length, `${sides} sides for ${edges.length} edges`);
    if (zoom > 9) assertJoin(tiles);
  }

  const tiles = await fetchTiles(server, job, bounds, 12);
  const { water } = readSafetensors((await server.get(job.links.safetensors)).bytes);
  const [rows, columns] = water.shape;
  const samples = everyFew([...water.data.keys()], 1499);
  const wrong = samples.filter((index) => {
    const [across, down] = [((index % columns) + 0.5) / columns, (Math.floor(index / columns) + 0.5) / rows];
    const point = city.place(across * job.params.world_width, (1 - down) * job.params.world_height, 12);
    const isWet = isInside(point, pathsOf(tileAt(tiles, point).layers.water_polygons));
    return isWet !== water.data[index] >= 128;
  });
  assert.ok(wrong.length < samples.length / 100, `${wrong.length} samples differ`);
});

test('from afar a place gives way to a larger one beside it, and specks of water are left out', async (t) => {
  const server = await serve(t);
  const bounds = [0, 0, 0.2, 0.2];
  const params = {
    world_width: 22264,
    urban_share: 0.8,
    landscape: 'river',
    max_street_derivation: 0,
    bounds,
  };
  const job = await server.run(road(params));
  const city = await openCity(server, job);
  const towns = city.places.filter(({ kind }) => kind === 'town' || kind === 'city');
  for (const zoom of [6, 7, 8]) {
    const [{ layers }] = await fetchTiles(server, job, bounds, zoom);
    const onMap = ({ x, y }) => city.place(x, y, zoom).map((share) => 512 * share);
    const isNear = (one, other) => Math.hypot(...onMap(one).map((at, axis) => at - onMap(other)[axis])) < 16;
    const expected = towns.filter(
      (town, rank) => !towns.slice(0, rank).some((larger) => isNear(town, larger)),
    );
    assert.ok(expected.length < towns.length / 2);
    assert.deepEqual(
      layers.place_labels.map(({ properties }) => properties.name),
      expected.map(({ name }) => name),
    );
    for (const path of pathsOf(layers.water_polygons)) {
      const twice = path.slice(1).reduce((sum, [x, y], at) => sum + path[at][0] * y - path[at][1] * x, 0);
      assert.ok((Math.abs(twice) / 2) * 512 ** 2 > 0.25, `a speck at zoom ${zoom}`);
    }
  }
});

test('from afar a road runs on over a bridge or a tunnel that is too short to see', async (t) => {
  const server = await serve(t);
  // It runs east, and the side of a tile at 0° lies just after its short bridge.
  const stretches = [
    { from: -0.015, to: -0.0003 },
    { from: -0.0003, to: -0.0001, bridge: 'yes' },
    { from: -0.0001, to: 0.004 },
    { from: 0.004, to: 0.0042, tunnel: 'yes' },
    { from: 0.0042, to: 0.008 },
    { from: 0.008, to: 0.01, bridge: 'yes' },
    { from: 0.01, to: 0.015 },
  ];
  const features = stretches.map(({ from, to, ...tags }) => ({
    type: 'Feature',
    properties: { highway: 'motorway', name: 'A1', ...tags },
    geometry: { type: 'LineString', coordinates: [from, to].map((longitude) => [longitude, 0.005]) },
  }));
  const bounds = [-0.016, 0.001, 0.016, 0.009];
  const file = `data:,${encodeURIComponent(JSON.stringify({ type: 'FeatureCollection', features }))}`;
  const job = await server.run(road({ landscape: 'plain', bounds, existing_roads: file }));

  // The short ones are 22 m long: 0.6 pixels at zoom 11, and 0.3 at zoom 10.
  for (const [zoom, expected] of [
    [11, ['road', 'bridge', 'road', 'tunnel', 'road', 'bridge', 'road']],
    [10, ['road', 'bridge', 'road']],
  ]) {
    const tiles = await fetchTiles(server, job, bounds, zoom);
    const lines = tiles
      .flatMap(({ layers }) => layers.streets)
      .filter(({ properties }) => properties.kind === 'motorway');
    const kindOf = ({ properties }) => (properties.bridge ? 'bridge' : properties.tunnel ? 'tunnel' : 'road');
    const westOf = (line) => Math.min(...line.paths.flat().map(([x]) => x));
    lines.sort((one, other) => westOf(one) - westOf(other));
    assert.deepEqual([...new Map(lines.map((line) => [line.id, kindOf(line)])).values()], expected);
    for (const tile of tiles) {
      const ids = tile.layers.streets.filter((line) => lines.includes(line)).map(({ id }) => id);
      assert.equal(new Set(ids).size, ids.length, 'each is one feature of its tile');
    }
    for (const { from, to } of stretches)
      assert.ok(distanceToPaths(onGrid([(from + to) / 2, 0.005], zoom), pathsOf(lines)) < UNIT);
  }
});

/** The pixels along a tile's side, or so many in from it: its east or south for a negative depth. */
const pixelLine = ({ picture }, axis, depth) =>
  Array.from({ length: 512 }, (_, at) => {
    const across = (depth + 512) % 512;
    return axis === 0 ? picture.at(across, at) : picture.at(at, across);
  });

const contrast = (one, other) =>
  one.reduce(
    (sum, pixel, at) => sum + Math.abs(pixel[1] - other[at][1]) + Math.abs(pixel[3] - other[at][3]),
    0,
  );

test('raster tiles join without seams, and no label is cut', async (t) => {
  const server = await serve(t);
  const job = await server.run(road(TOWN));
  const isInk = ([red, green, blue, alpha]) => alpha > 200 && Math.max(red, green, blue) < 0x60;
  for (const [zoom, bounds] of [
    [14, BOUNDS],
    [16, [7.408, 47.008, 7.419, 47.014]],
    [19, [7.412, 47.01, 7.4135, 47.011]],
  ]) {
    const tiles = await Promise.all(
      tilesOver(bounds, zoom).map(async (address) => ({
        ...address,
        picture: decodePng((await server.get(tilePath(job, address, 'png'))).bytes),
      })),
    );
    let [across, beside] = [0, 0];
    for (const [before, after, axis] of neighbours(tiles)) {
      const lines = [
        pixelLine(before, axis, -2),
        pixelLine(before, axis, -1),
        pixelLine(after, axis, 0),
        pixelLine(after, axis, 1),
      ];
      across += contrast(lines[1], lines[2]);
      beside += (contrast(lines[0], lines[1]) + contrast(lines[2], lines[3])) / 2;
      assert.ok(
        !lines[1].some(isInk) && !lines[2].some(isInk),
        `ink at the border of ${zoom}/${after.x}/${after.y}`,
      );
    }
    assert.ok(beside > 0 && across < 1.15 * beside, `zoom ${zoom}: ${across} against ${beside}`);
    const depths = Array.from({ length: 100 }, (_, at) => 5 * at);
    assert.ok(
      tiles.some((tile) => depths.some((depth) => pixelLine(tile, 0, depth).some(isInk))),
      'no labels',
    );
  }
  const { width, height, at } = decodePng(
    (await server.get(tilePath(job, { zoom: 19, x: 0, y: 0 }, 'png'))).bytes,
  );
  assert.deepEqual([width, height, at(256, 256)[3]], [512, 512, 0]);
});

const archiveOf = (bytes) =>
  new PMTiles({
    getKey: () => String(bytes.length),
    getBytes: async (offset, length) => ({
      data: new Uint8Array(bytes.subarray(offset, offset + length)).buffer,
    }),
  });

test('pmtiles holds the same tiles', async (t) => {
  const server = await serve(t);
  // The second world is stretched over more tiles than a root directory holds.
  for (const [params, leastTiles] of [
    [TOWN, 20],
    [{ world_width: 300, bounds: [10, 10, 10.8, 10.8] }, 1500],
  ]) {
    const job = await server.run(road(params));
    const archive = archiveOf((await server.get(job.links.pmtiles)).bytes);
    const header = await archive.getHeader();
    assert.deepEqual([header.minLon, header.minLat, header.maxLon, header.maxLat], params.bounds);
    assert.deepEqual([header.minZoom, header.maxZoom, header.tileType], [0, 14, 1]);
    assert.ok(header.numAddressedTiles >= leastTiles, `${header.numAddressedTiles} tiles`);
    assert.deepEqual(
      (await archive.getMetadata()).vector_layers,
      (await server.get(job.links.tilejson)).json.vector_layers,
    );
    for (let zoom = 0; zoom <= 14; zoom++) {
      for (const address of everyFew(tilesOver(params.bounds, zoom), 7)) {
        const found = await archive.getZxy(zoom, address.x, address.y);
        const { bytes } = await server.get(tilePath(job, address, 'mvt'));
        assert.ok(bytes.equals(Buffer.from(found?.data ?? [])), JSON.stringify(address));
      }
    }
  }
  const vast = await server.run(road({ world_width: 300, bounds: [-100, -60, 100, 60] }));
  assertProblem(await server.get(vast.links.pmtiles), 422, 'limit_exceeded', /lower max_zoom/);
  assert.equal(
    (await archiveOf((await server.get(`${vast.links.pmtiles}?max_zoom=3`)).bytes).getHeader()).maxZoom,
    3,
  );
});

test('the style is valid, names no other host, and uses only what the tiles have', async (t) => {
  const server = await serve(t);
  const lines = [
    {
      points: [
        [0, 100],
        [500, 400],
      ],
      class: 'motorway',
    },
  ];
  for (const params of [
    TOWN,
    { world_width: 500, existing_roads: { lines } },
    { world_width: 300, bounds: [-180, -90, 180, 90] },
  ]) {
    const job = await server.run(road(params));
    const [style, { vector_layers: layers, tiles, tilejson }] = await Promise.all(
      [job.links.style, job.links.tilejson].map(async (link) => (await server.get(link)).json),
    );
    assert.deepEqual(validateStyleMin(style), []);
    assert.deepEqual([tilejson, tiles], ['3.0.0', [`${server.url}/v1/jobs/${job.id}/tiles/{z}/{x}/{y}.mvt`]]);
    assert.deepEqual(JSON.stringify(style).match(/\w+:\/\/[^"]*/g), tiles);
    for (const layer of style.layers.filter(({ source }) => source)) {
      const { fields } = layers.find(({ id }) => id === layer['source-layer']);
      for (const [, name] of JSON.stringify(layer).matchAll(/"get","(\w+)"/g))
        assert.ok(name in fields, `${layer.id}: ${name}`);
    }
  }
});

test('tiles are cacheable, and a request for none gets a clear answer', async (t) => {
  const server = await serve(t);
  const job = await server.submit(road(TOWN));
  const folder = `/v1/jobs/${job.id}/tiles/`;
  const path = tilePath(job, tilesOver(BOUNDS, 12)[0], 'mvt');
  const plain = await server.get(`${path}?wait=60`);
  assert.match(plain.headers['cache-control'], /max-age=[1-9]/);
  assert.equal((await server.get(path, { 'if-none-match': plain.headers.etag })).status, 304);
  assert.deepEqual(gunzipSync((await server.get(path, { 'accept-encoding': 'gzip' })).bytes), plain.bytes);
  for (const headers of [{}, { 'accept-encoding': 'gzip' }]) {
    const empty = await server.get(`${folder}14/0/0.mvt`, headers);
    assert.deepEqual([empty.status, empty.headers['content-encoding']], [204, undefined]);
    assert.match(empty.headers['cache-control'], /max-age=[1-9]/);
  }
  assertProblem(await server.get(`${folder}15/0/0.mvt`), 404, 'not_found', /z runs from 0 to 14/);
  assertProblem(await server.get(`${folder}20/0/0.png`), 404, 'not_found', /z runs from 0 to 19/);
  assertProblem(
    await server.get(`${folder}3/8/0.mvt`),
    422,
    'invalid_input',
    /at zoom 3, x and y run from 0 to 7/,
  );
  assertProblem(await server.get(`${folder}3/-1/0.mvt`), 404, 'not_found', /style\.json/);
  assertProblem(await server.get(`${folder}3/0/0.pbf`), 404, 'not_found', /\{y\}\.mvt/);
  assertProblem(await server.get(`${folder}style.json`, { host: '127.0.0.1:"' }), 400, 'bad_host');
  const hull = await server.run({
    type: 'hull',
    params: {
      points: [
        [0, 0],
        [1, 0],
        [0, 1],
      ],
    },
  });
  assert.equal(hull.links.style, undefined);
  assertProblem(
    await server.get(`/v1/jobs/${hull.id}/tiles/style.json`),
    404,
    'not_found',
    /a hull job has no tiles/,
  );
});

test("with keys, every URL of a job's documents holds its token, for any origin and prefix", async (t) => {
  const [origin, prefix] = ['https://app.example', 'https://maps.example/sprawl'];
  const server = await serve(t, ['--api-key=a,b', `--public-url=${prefix}`, `--cors-origin=${origin}`], {
    key: 'a',
  });
  const visit = (url, client = server.as(undefined)) => client.get(url.replace(prefix, ''), { origin });
  const [job, another] = [
    await server.run(road({ world_width: 800 })),
    await server.run(road({ world_width: 700 })),
  ];
  const { search } = new URL(job.links.self);
  const folder = `${prefix}/v1/jobs/${job.id}/tiles/`;
  for (const link of [job.links.tilejson, job.links.style, job.links.tileset]) {
    const { bytes } = await visit(link);
    assert.deepEqual((await visit(link.replace(search, ''), server)).bytes, bytes);
    const urls = bytes.toString().match(/https?:\/\/[^"]*/g);
    assert.ok(urls.length > 0 && urls.every((url) => url.startsWith(folder) && url.endsWith(search)), link);
    const url = urls[0].replace('{z}/{x}/{y}', '14/8192/8191');
    const { status, headers } = await visit(url);
    assert.deepEqual([status, headers['access-control-allow-origin']], [200, origin]);
    assertProblem(await visit(url.replace(search, '')), 401, 'unauthorized');
    assertProblem(await visit(url.replace(search, new URL(another.links.self).search)), 401, 'unauthorized');
    assertProblem(await visit(url.replace(search, ''), server.as('b')), 404, 'not_found');
  }
});

test('without --public-url, documents name the address that they were asked at', async (t) => {
  const server = await serve(t, ['--api-key=a'], { key: 'a' });
  const job = await server.run(road({ world_width: 500 }));
  for (const [headers, start] of [
    [{ host: 'one.example:81' }, 'http://one.example:81/v1/'],
    [{ host: 'other.example', 'x-forwarded-proto': 'https' }, 'https://other.example/v1/'],
  ])
    assert.ok((await server.get(job.links.tilejson, headers)).json.tiles[0].startsWith(start), start);
});
