// Cities in the programs that people take them to, and maps as those programs write them.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readSafetensors, run, scratch, shared, sprawl } from '../e2e/support/cli.mjs';
import { assertValidGlb, readWithAssimp, withoutAssimp } from './mesh_readers.mjs';
import { PYTHON, call, query, without, withoutGdal } from './programs.mjs';

const city = { type: 'road', params: { seed: 7, world_width: 4000, buildings: true } };

test('NetworkX reads the JSON', { skip: without(PYTHON, '-c', 'import networkx') }, () => {
  const { job, paths } = run(city, ['json']);
  const script = `
import json, sys, networkx as nx
data = json.load(open(sys.argv[1]))
graph = nx.node_link_graph(dict(data, links=data["edges"]))
filaments = {(e["source"], e["target"]) for e in data["edges"] if e["filament"]}
print(json.dumps([len(graph), graph.size(), nx.number_connected_components(graph), len(nx.cycle_basis(graph)),
                  {tuple(sorted(edge)) for edge in nx.bridges(graph)} == filaments]))`;
  const { nodes, edges, components, blocks } = job.summary;
  assert.deepEqual(JSON.parse(call(PYTHON, '-c', script, paths.json)), [
    nodes,
    edges,
    components,
    blocks,
    true,
  ]);
});

test('GDAL finds valid features of the right size on Earth', { skip: withoutGdal }, () => {
  const request = { type: 'road', params: { seed: 7, buildings: true, bounds: [11.5, 48.1, 11.55, 48.13] } };
  const { job, paths } = run(request, ['geojson'], { view: 'layers=roads,blocks,cells,lots,buildings' });
  const { edges, blocks, cells, lots, buildings, total_length: length } = job.summary;
  const valid = query(paths.geojson, 'select layer, sum(ST_IsValid(geometry)) from result group by layer');
  assert.deepEqual(Object.fromEntries(valid.map(([layer, count]) => [layer, Number(count)])), {
    roads: edges,
    blocks,
    cells,
    lots,
    buildings,
  });
  const [[measured]] = query(
    paths.geojson,
    "select sum(ST_Length(geometry, 1)) from result where layer = 'roads'",
  );
  assert.ok(Math.abs(measured / length - 1) < 1e-3, `${measured} m on the ellipsoid`);
});

test('GDAL reads the OSM file as continuous ways', { skip: withoutGdal }, () => {
  const { job, paths } = run(city, ['osm']);
  const sql = 'select count(*), sum(ST_NumPoints(geometry) - 1) from lines where highway is not null';
  const [[ways, edges]] = query(paths.osm, sql);
  assert.equal(Number(edges), job.summary.edges);
  assert.ok(ways < edges / 4, `${ways} ways`);
  assert.equal(Number(query(paths.osm, 'select count(*) from multipolygons')[0][0]), job.summary.buildings);
});

test('SUMO routes a trip across the city', { skip: without('netconvert', '--version') }, () => {
  const { paths } = run(city, ['osm']);
  const [network, trips, routes] = ['net', 'trips', 'rou'].map((name) => join(scratch(), `city.${name}.xml`));
  call('netconvert', '--osm-files', paths.osm, '-o', network, '--xml-validation', 'never');
  const lanes = [...readFileSync(network, 'utf8').matchAll(/<lane id="([^:].*?)_0".*? shape="([\d.]+)/g)];
  lanes.sort((a, b) => a[2] - b[2]);
  const [west, east] = [0.05, 0.95].map((share) => lanes[Math.floor(share * lanes.length)][1]);
  writeFileSync(trips, `<routes><trip id="across" depart="0" from="${west}" to="${east}"/></routes>`);
  call('duarouter', '-n', network, '-r', trips, '-o', routes, '--xml-validation', 'never');
  assert.ok(
    readFileSync(routes, 'utf8')
      .match(/<route edges="(.*?)"/)[1]
      .split(' ').length > 15,
  );
});

test('Assimp and the glTF validator accept the meshes', { skip: withoutAssimp }, async () => {
  const { files, paths } = run(city, ['obj', 'glb']);
  const gltf = await assertValidGlb(files.glb);
  assert.deepEqual(
    gltf.meshes.map((mesh) => mesh.name),
    ['terrain', 'water', 'streets', 'highways', 'bridges', 'buildings'],
  );
  const [obj, glb] = [paths.obj, paths.glb].map(readWithAssimp);
  assert.deepEqual([obj.meshes, glb.meshes, obj.faces], [6, 6, glb.faces]);
  assert.ok(Math.abs(obj.high[0] - 4000) < 10 && Math.abs(obj.low[2] + 4000) < 10 && obj.high[1] > 50);
  await assertValidGlb(run({ type: 'road', params: { world_width: 1 } }, ['glb']).files.glb);
});

const monaco = shared('scenes/monaco');
const withoutScene = withoutGdal || (!monaco && 'no scene');
const bounds = [7.4065, 43.72496, 7.43828, 43.748];

function placed(name, ...options) {
  const path = join(scratch(), `${name}.tif`);
  const corners = [0, 3, 2, 1].map((index) => String(bounds[index]));
  call(
    'gdal_translate',
    '-a_srs',
    'EPSG:4326',
    '-a_ullr',
    ...corners,
    ...options,
    `${monaco}/${name}.png`,
    path,
  );
  return path;
}

function ground(params, name) {
  const { job, files } = run({ type: 'road', params }, ['safetensors']);
  const { data, shape } = readSafetensors(files.safetensors)[name];
  return { job, at: (x, y) => data[Math.floor(y * shape[0]) * shape[1] + Math.floor(x * shape[1])] };
}

function agreement(one, other, tolerance) {
  const grid = Array.from({ length: 200 }, (_, i) => (i + 0.37) / 200);
  return (
    grid.flatMap((x) => grid.filter((y) => Math.abs(one.at(x, y) - other.at(x, y)) <= tolerance)).length /
    200 ** 2
  );
}

test(
  'a GeoTIFF gives the bounds, and lands in the same place from any projection',
  { skip: withoutScene },
  () => {
    const plain = ground({ water_bodies_map: { path: `${monaco}/water.png` } }, 'water');
    const degrees = ground({ water_bodies_map: { path: placed('water') } }, 'water');
    assert.deepEqual(degrees.job.params.bounds, bounds);
    assert.ok(Math.abs(degrees.job.params.world_width - 2560) < 5);
    assert.equal(agreement(plain, degrees, 0), 1);

    const mask = placed('water', '-scale', '0', '255', '0', '1');
    for (const system of ['EPSG:32632', 'EPSG:3857', '+proj=laea +lat_0=40 +lon_0=20 +datum=WGS84']) {
      const path = join(scratch(), 'warped.tif');
      call('gdalwarp', '-t_srs', system, mask, path);
      assert.ok(
        agreement(plain, ground({ bounds, water_bodies_map: { path } }, 'water'), 127) > 0.997,
        system,
      );
    }
  },
);

test('GeoJSON that GDAL traces from a map is that map again', { skip: withoutScene }, () => {
  const plain = ground({ water_bodies_map: { path: `${monaco}/water.png` } }, 'water');
  const [traced, projected] = ['traced', 'projected'].map((name) => join(scratch(), `${name}.geojson`));
  call('gdal_contour', '-p', '-amin', 'low', '-fl', '127', placed('water'), traced);
  call('ogr2ogr', '-t_srs', 'EPSG:2154', '-where', 'low >= 127', projected, traced);
  assert.ok(agreement(plain, ground({ bounds, water_bodies_map: { path: projected } }, 'water'), 0) > 0.995);
});

test("a TIFF's samples are metres", { skip: withoutScene }, () => {
  const png = ground(
    { elevation_map: { path: `${monaco}/elevation.png` }, elevation_range: [-5, 760] },
    'elevation',
  );
  for (const type of ['Int16', 'Float32']) {
    const path = placed('elevation', '-ot', type, '-scale', '0', '255', '-5', '760');
    assert.equal(agreement(png, ground({ elevation_map: { path } }, 'elevation'), 0.001), 1);
  }
});

test('a coordinate system that is nowhere on Earth is refused', { skip: withoutScene }, () => {
  const path = join(scratch(), 'local.tif');
  call('gdal_translate', '-a_srs', 'LOCAL_CS["site grid",UNIT["metre",1]]', placed('water'), path);
  const { status, stderr } = sprawl(['run', '-'], {
    input: JSON.stringify({ type: 'road', params: { water_bodies_map: { path } } }),
  });
  assert.equal(status, 2);
  assert.match(stderr, /water_bodies_map has a coordinate system that cannot be placed/);
});

test(
  'a gap in the heights is no pit, and small densities count by their own range',
  { skip: withoutScene },
  () => {
    const path = join(scratch(), 'collar.tif');
    const high = placed('elevation', '-ot', 'Float32', '-scale', '0', '255', '1500', '1560');
    call('gdalwarp', '-t_srs', 'EPSG:32631', '-dstnodata', '-9999', high, path);
    const { job, at } = ground({ elevation_map: { path } }, 'elevation');
    assert.equal(job.warnings[0].code, 'elevation_filled');
    assert.equal(agreement({ at }, { at: () => 1530 }, 30), 1);

    const [thin, thick] = ['0.03125', '32768'].map((most) =>
      ground(
        {
          population_density_map: {
            path: placed('population', '-ot', 'Float32', '-scale', '0', '255', '0', most),
          },
        },
        'population',
      ),
    );
    assert.equal(agreement(thin, thick, 0), 1);
  },
);
