// What `existing_roads`, `site` and `edits` refuse, and their limits.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readSafetensors, run } from '../support/cli.mjs';
import { refusalOf, warningsOf } from '../support/maps.mjs';
import { fileOf, grow } from '../support/roads.mjs';
import { assertProblem, serve } from '../support/server.mjs';
import { box, collection, feature, ring } from '../support/shapes.mjs';

const world = { world_width: 600, landscape: 'plain' };
const pairs = (...numbers) => numbers.flatMap((x, i) => (i % 2 ? [] : [[x, numbers[i + 1]]]));
const points = pairs(10, 10, 500, 400);
const stroke = { map: 'water', value: 1, points, radius: 20 };
const line = (...numbers) => ({ type: 'LineString', coordinates: pairs(...numbers) });
const street = line(11.5, 50, 11.504, 50.003);

function assertRefusals(name, cases, params = world) {
  for (const [value, message] of cases) assert.match(refusalOf({ ...params, [name]: value }), message);
}

test('a bad stroke is refused by its place and key', () => {
  const second = (change) => [stroke, { ...stroke, ...change }];
  assertRefusals('edits', [
    [stroke, /edits must be a list of strokes/],
    [[7], /edits\[0\] must be a stroke/],
    [second({ map: 'hills' }), /edits\[1\]\.map must be one of population, water, blockades/],
    [second({ value: 1.5 }), /edits\[1\]\.value must be a number from 0 to 1/],
    [second({ radius: 0 }), /edits\[1\]\.radius must be a number from 0.1 to 5000/],
    [second({ radius: undefined }), /edits\[1\]\.radius is required/],
    [second({ radus: 3 }), /edits\[1\]\.radus is not a key of a stroke; did you mean radius/],
    [second({ points: [] }), /edits\[1\]\.points must be a list of at least one/],
    [second({ points: [1, 2] }), /edits\[1\]\.points\[0\] must be \[x, y\]/],
    [
      second({ points: pairs(0, 0, 5601, 0) }),
      /edits\[1\]\.points\[1\] lies more than the limit of 5000 m outside/,
    ],
    [Array(1001).fill(stroke), /has 1001 strokes, and the limit is 1000/],
    [second({ points: Array(19_999).fill([1, 1]) }), /has 20001 points .* the limit is 20000/],
  ]);
});

test('edits are taken up to their limits, and an empty list is none', () => {
  const edits = Array(1000).fill({ ...stroke, radius: 1, points: Array(20).fill([-5000, 5600]) });
  assert.equal(grow({ ...world, edits }).job.status, 'succeeded');
  const [empty, none] = [grow({ ...world, edits: [] }).job, grow(world).job];
  assert.deepEqual([empty.digest, empty.params], [none.digest, none.params]);
});

test('bad drawn lines are refused by their place and key', () => {
  const second = (change) => ({ lines: [{ points }, { points, ...change }] });
  assertRefusals('existing_roads', [
    [{ lines: [] }, /existing_roads has no lines/],
    [{ lines: {} }, /must have a list as its "lines"/],
    [{ lines: [points] }, /lines\[0\] must be an object/],
    [{ lines: [{ points }], colour: 1 }, /has the key "colour"/],
    [{ lines: [{ points }], layer: 'a' }, /existing_roads\.layer goes only with GeoJSON or a shape file/],
    [second({ points: [[1, 1]] }), /lines\[1\]\.points must be a list of at least two/],
    [second({ points: undefined }), /lines\[1\]\.points must be a list/],
    [
      second({
        points: [
          [1, 1],
          ['2', 2],
        ],
      }),
      /lines\[1\]\.points\[1\] must be \[x, y\]/,
    ],
    [second({ points: pairs(1, 1, 1e300, 1) }), /points\[1\] lies more than the limit/],
    [second({ class: 'track' }), /lines\[1\]\.class must be one of motorway/],
    [second({ clas: 'trunk' }), /lines\[1\] has the key "clas"/],
    [second({ name: 7 }), /lines\[1\]\.name must be text/],
    [second({ name: 'a\nb' }), /name must be text with no control characters/],
    [second({ name: 'ß'.repeat(128) }), /the limit is 255 bytes/],
    [
      { lines: [{ points: pairs(700, 0, 900, 50) }] },
      /outside the world.* \[700, 0\] to \[900, 50\].* \[600, 600\]/,
    ],
    [{ lines: [{ points: pairs(5, 5, 5.001, 5) }] }, /no line that runs for even a centimetre/],
    [fileOf(JSON.stringify({ lines: Array(100_001).fill({ points }) })), /the limit of 100000 lines/],
    [
      fileOf(JSON.stringify({ lines: [{ points: Array(1_000_001).fill([1, 1]) }] })),
      /limit of 1000000 points/,
    ],
    [fileOf('{"lines": [{"points": [[1, 1], [9, 9]]}'), /is not sound JSON: line 1, column 40/],
  ]);
  assert.match(
    refusalOf({ ...world, max_edges: 3, existing_roads: { lines: [{ points }] } }),
    /more edges in the world than the limit of 3 that max_edges sets/,
  );
  const inDegrees = grow({ ...world, existing_roads: { lines: [{ points: pairs(11.5, 50, 11.6, 50.1) }] } });
  assert.match(warningsOf(inDegrees.job).degrees_as_metres, /existing_roads spans only 0.1 m/);
});

test('a file without roads in the world is refused with the cause', () => {
  const footpath = `<osm version="0.6"><node id="1" lat="50" lon="11.5"/><node id="2" lat="50.001" lon="11.5"/>
    <way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="footway"/></way></osm>`;
  assertRefusals(
    'existing_roads',
    [
      [{}, /must be \{"lines": ...\}, \{"job": ID\}, GeoJSON/],
      [{ polygons: [ring(0, 0, 9, 9)] }, /must be \{"lines"/],
      [fileOf(''), /is an empty file/],
      [fileOf(run({ type: 'road', params: world }, ['png'], { view: 'width=8' }).files.png), /is an image/],
      [collection(), /has no lines$/m],
      [box(11.5, 50, 11.51, 50.01), /has no lines, but only points or polygons/],
      [feature(street, { class: 'A road' }), /no drivable road among its 1 lines.* not "A road"; "field"/],
      [{ ...feature(street, { type: 'trunk' }), field: 'kind' }, /no feature with a class in "kind"/],
      [{ ...street, field: 3 }, /existing_roads\.field must be a name/],
      [line(100, 200, 300, 400), /not longitude and latitude.* give metres as \{"lines"/],
      [fileOf(footpath), /no drivable road.* the tag highway .* not "footway"/],
    ],
    {},
  );
  assert.match(
    refusalOf({ existing_roads: street, bounds: [50, 11.5, 50.003, 11.504] }),
    /wholly outside the world: .* \[11.5, 50\] to \[11.504, 50.003\], .* \[50, 11.5\] to \[50.003, 11.504\]/,
  );
});

test('existing roads give the bounds before shapes do, and a site gives them last', () => {
  const boundsOf = (params) => grow({ street_length: 500, ...params }).job.params.bounds;
  const [site, water_bodies_map] = [box(11.501, 50.001, 11.503, 50.002), box(11.5, 50, 11.502, 50.004)];
  assert.deepEqual(boundsOf({ site, water_bodies_map, existing_roads: street }), [11.5, 50, 11.504, 50.003]);
  assert.deepEqual(boundsOf({ site, water_bodies_map }), [11.5, 50, 11.502, 50.004]);
  assert.deepEqual(boundsOf({ site }), [11.501, 50.001, 11.503, 50.002]);
  assert.equal(grow({ existing_roads: line(11.5, 50, 11.51, 50) }).job.params.world_height, 200);
});

test('a site with no white in the world is refused', () => {
  assertRefusals(
    'site',
    [
      { polygons: [] },
      { polygons: [ring(700, 0, 900, 200)] },
      { polygons: [ring(0, 100.1, 600, 100.55)] },
      { polygons: [ring(0, 0, 600, 600)], invert: true },
    ].map((site) => [site, /params\.site has no white in the world/]),
  );
});

test('a job brings its world, which cannot be changed', () => {
  const bounds = [7.1, 43.2, 7.1123457, 43.2071];
  const { job, paths } = grow({ bounds }, ['safetensors']);
  const existing_roads = { path: paths.safetensors };
  const worldOf = ({ params }) => [params.world_width, params.world_height, params.bounds];
  const wide = fileOf(run({ type: 'road', params: world }, ['png'], { view: 'width=40&height=8' }).files.png);
  for (const params of [{}, { site: wide }, { bounds, world_width: job.params.world_width }])
    assert.deepEqual(worldOf(grow({ existing_roads, ...params }).job), worldOf(job));
  assert.match(
    refusalOf({ existing_roads, world_height: 900 }),
    /world_height must be left out, or be that of/,
  );
  assert.match(refusalOf({ existing_roads, bounds: [7, 43, 7.01, 43.01] }), /bounds must be .*\[7.1, 43.2, /);
  assert.match(refusalOf({ existing_roads, max_edges: 2 }), /more than the limit of 2 that max_edges sets/);
  const pathOf = (request) => ({ path: run(request, ['safetensors']).paths.safetensors });
  assertRefusals(
    'existing_roads',
    [
      [pathOf({ type: 'coral', params: { particles: 10 } }), /is a coral job, and only a road job has roads/],
      [pathOf({ type: 'road', params: { world_width: 1 } }), /names a job that has no roads/],
    ],
    {},
  );
});

test('a damaged job is refused by the array at fault', () => {
  const lines = [{ points, name: 'High Street' }];
  const params = { ...world, urban_share: 1, buildings: true, existing_roads: { lines } };
  const sound = grow({ ...params, bounds: [7, 43, 7.007, 43.005] }, ['safetensors']).files.safetensors;
  const damages = {
    figures: (data) => (data[0] = NaN),
    positions: (data) => (data[0] = -0.5),
    edges: (data) => (data[1] = 1e6),
    edge_flags: (data) => (data[0] = 255),
    edge_classes: (data) => (data[0] = 7),
    next_half_edges: (data) => (data[0] = data[1]),
    node_junctions: (data) => data.fill(0),
    edge_roads: (data) => (data[0] = 1e6),
    given_names: (data) => (data[0] = 0xff),
    block_starts: (data) => (data[1] = 0),
    block_uses: (data) => (data[0] = 9),
    ring_starts: (data) => data[data.length - 1]++,
    ring_nodes: (data) => (data[0] = 1e6),
    lot_blocks: (data) => (data[0] = 1e6),
    lot_corners: (data) => (data[0] = Infinity),
    building_starts: (data) => (data[0] = 1),
    building_heights: (data) => (data[0] = NaN),
    spawn_points: (data) => (data[0] = 1e9),
    elevation: (data) => (data[0] = NaN),
    place_on_earth: (data) => (data[2] = -1),
  };
  for (const [name, damage] of Object.entries(damages)) {
    const { data } = readSafetensors(sound)[name];
    damage(data);
    assert.match(
      refusalOf({ existing_roads: fileOf(Buffer.from(data.buffer)) }),
      RegExp(`its array ${name} is`),
    );
  }
  const { data: classes } = readSafetensors(sound).edge_classes;
  assert.match(refusalOf({ existing_roads: fileOf(Buffer.from(classes.fill(6).buffer)) }), /is damaged/);
  const renamed = Buffer.from(sound);
  renamed.write('"lot_blocky"', sound.indexOf('"lot_blocks"'));
  assert.match(refusalOf({ existing_roads: fileOf(renamed) }), /its array lot_blocks is missing/);
});

test('a server points at the fault, keeps bulky lines as a file, and takes a job by its id', async (t) => {
  const server = await serve(t);
  const road = (params) => ({ type: 'road', params });
  const refused = await server.post(
    '/v1/jobs',
    road({ edits: [stroke, { ...stroke, radius: -1 }], existing_roads: { lines: [{ points, class: 1 }] } }),
  );
  assertProblem(refused, 422, 'invalid_request');
  assert.deepEqual(
    refused.json.errors.map(({ pointer }) => pointer),
    ['/params/existing_roads/lines/0/class', '/params/edits/1/radius'],
  );
  const wavy = Array.from({ length: 1200 }, (_, i) => [
    i / 2,
    300 + Math.round(1e3 * Math.sin(i / 90)) / 100,
  ]);
  const params = { ...world, existing_roads: { lines: [{ points: wavy, name: 'Wave' }] } };
  const first = await server.run(road(params));
  assert.deepEqual(Object.keys(first.params.existing_roads), ['file']);
  assert.equal(first.digest, grow(params).job.digest);
  const second = await server.run(road({ existing_roads: { job: first.id } }));
  await server.delete(`/v1/jobs/${first.id}`);
  const { edges, graph } = (await server.get(second.links.json)).json;
  assert.ok(graph.width === 600 && edges.some(({ name }) => name === 'Wave'));
  assert.equal((await server.get(second.links.osm)).status, 200);
});
