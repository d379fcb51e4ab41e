// A city's attributes and layers, as GDAL, SUMO and OSMnx find them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readSafetensors, run, scratch } from '../e2e/support/cli.mjs';
import { PYTHON, call, query, without, withoutGdal } from './programs.mjs';

const LAYERS = ['roads', 'blocks', 'cells', 'lots', 'buildings', 'water', 'land', 'places'];
const bounds = [11.5, 48.1, 11.56, 48.14];
const road = (params) => ({ type: 'road', params: { seed: 7, ...params } });
const number = (path, sql) => Number(query(path, sql)[0][0]);
const validate = (path) =>
  call(PYTHON, '-m', 'osgeo_utils.samples.validate_gpkg', '--extra', '--warning-as-error', path);
const systemOf = (path) => query(path, 'select distinct srs_id from gpkg_contents').join();

function featuresOf(path, layer) {
  return JSON.parse(call('ogr2ogr', '-f', 'GeoJSON', '/vsistdout/', path, layer)).features;
}

test(
  'a GeoPackage is valid, has what the GeoJSON has, and is the same every time',
  { skip: withoutGdal },
  () => {
    const request = road({ world_width: 3500, landscape: 'river', buildings: true });
    const view = `layers=${LAYERS}`;
    const { files, paths } = run(request, ['gpkg', 'geojson'], { view });
    validate(paths.gpkg);
    assert.equal(systemOf(paths.gpkg), '-1');
    assert.equal(
      number(paths.gpkg, "select count(*) from gpkg_extensions where extension_name = 'gpkg_rtree_index'"),
      LAYERS.length,
    );
    const { features } = JSON.parse(files.geojson);
    for (const layer of LAYERS) {
      const wanted = features.filter(({ properties }) => properties.layer === layer);
      const found = featuresOf(paths.gpkg, layer);
      assert.ok(found.length > 0 && found.length === wanted.length, layer);
      for (const [index, { properties, geometry }] of found.entries()) {
        assert.deepEqual({ layer, ...properties }, wanted[index].properties);
        const [own, other] = [geometry, wanted[index].geometry].map(({ coordinates }) => coordinates.flat(2));
        assert.ok(own.length === other.length && own.every((at, i) => Math.abs(at - other[i]) < 0.0051));
      }
    }
    assert.ok(files.gpkg.equals(run(request, ['gpkg'], { view, threads: 1 }).files.gpkg));
    validate(run(road({ world_width: 1 }), ['gpkg']).paths.gpkg);
  },
);

test(
  "a GeoPackage is in its first map's coordinate system, or else in degrees",
  { skip: withoutGdal },
  () => {
    const inDegrees = run(road({ bounds, landscape: 'lake' }), ['gpkg']).paths.gpkg;
    assert.equal(systemOf(inDegrees), '4326');
    const [shapes, text, raster] = ['lake.fgb', 'lake.geojson', 'lake.tif'].map((name) =>
      join(scratch(), name),
    );
    call('ogr2ogr', '-t_srs', 'EPSG:25832', shapes, inDegrees, 'water');
    call('ogr2ogr', '-t_srs', 'EPSG:3857', text, inDegrees, 'water');
    call('gdal_rasterize', '-burn', '255', '-ot', 'Byte', '-tr', '20', '20', shapes, raster);
    for (const [maps, code] of [
      [{ water_bodies_map: { path: raster }, blockades_map: { path: text } }, '25832'],
      [{ water_bodies_map: { path: text }, blockades_map: { path: shapes } }, '3857'],
      [
        {
          water_bodies_map: {
            polygons: [
              [
                [0, 0],
                [90, 0],
                [0, 90],
              ],
            ],
          },
          blockades_map: { path: shapes },
        },
        '25832',
      ],
      [{ water_bodies_map: { path: inDegrees, layer: 'water' }, blockades_map: { path: shapes } }, '4326'],
    ]) {
      const { files, paths } = run(road({ bounds, ...maps }), ['gpkg', 'geojson'], { view: 'layers=places' });
      validate(paths.gpkg);
      assert.equal(systemOf(paths.gpkg), code);
      const back = JSON.parse(
        call('ogr2ogr', '-f', 'GeoJSON', '-t_srs', 'EPSG:4326', '/vsistdout/', paths.gpkg),
      );
      const [found, wanted] = [back, JSON.parse(files.geojson)].map(
        ({ features }) => features[0].geometry.coordinates,
      );
      assert.ok(Math.hypot(found[0] - wanted[0], found[1] - wanted[1]) < 1e-7, `${found} in ${code}`);
    }
  },
);

test('water and land are valid polygons that share the world as its maps do', { skip: withoutGdal }, () => {
  const square = (low, high) => [
    [low, low],
    [high, low],
    [high, high],
    [low, high],
  ];
  // A lake with an island that has a pond, as one ring that runs in and out along a cut.
  const nested = [square(100, 900), square(300, 700).reverse()]
    .flatMap((ring) => [...ring, ring[0]])
    .concat([[300, 700]]);
  for (const params of [
    { landscape: 'island', world_width: 4000 },
    { landscape: 'valley', world_width: 12000, world_height: 7000 },
    { world_width: 1000, water_bodies_map: { polygons: [nested, square(450, 550)] } },
  ]) {
    const { job, paths } = run(road(params), ['gpkg'], { view: 'layers=water,land' });
    const maps = readSafetensors(run(road(params), ['safetensors']).files.safetensors);
    const world = job.params.world_width * job.params.world_height;
    const both = "(select geom, 'water' as use from water union all select geom, use from land)";
    const share = (where) =>
      number(paths.gpkg, `select total(ST_Area(geom)) from ${both} where ${where}`) / world;
    assert.equal(share('not ST_IsValid(geom)'), 0);
    assert.ok(share('1') > 0.99, `${share('1')} is covered`);
    const united = number(paths.gpkg, `select ST_Area(ST_Union(geom)) from ${both}`) / world;
    assert.ok(Math.abs(share('1') - united) < 1e-6, 'they overlap');
    const white = (map) => (map ? map.data.filter((shade) => shade >= 128).length / map.data.length : 0);
    assert.ok(white(maps.water) > 0 && Math.abs(share("use = 'water'") - white(maps.water)) < 0.005);
    assert.ok(Math.abs(share("use = 'forest'") - white(maps.blockades)) < 0.01);
  }
});

test(
  'SUMO takes the lanes, and drives at town speeds in a town',
  { skip: without('netconvert', '--version') },
  () => {
    const { paths } = run(road({ world_width: 3000, landscape: 'plain', urban_share: 1 }), ['osm']);
    const network = join(scratch(), 'city.net.xml');
    call('netconvert', '--osm-files', paths.osm, '-o', network, '--xml-validation', 'never');
    const edges = [
      ...readFileSync(network, 'utf8').matchAll(/<edge id="[^:][^>]*type="highway\.(\w+)"(.*?)<\/edge>/gs),
    ];
    const limits = { residential: 30, unclassified: 40, tertiary: 40, secondary: 50, primary: 50, trunk: 60 };
    const atTownSpeed = edges.filter(
      ([, type, body]) => Math.abs(3.6 * body.match(/speed="(.*?)"/)[1] - limits[type]) < 0.1,
    );
    assert.ok(edges.length > 1000 && atTownSpeed.length > 0.98 * edges.length);
    for (const [, type, body] of edges)
      assert.equal(body.split('<lane ').length - 1, ['primary', 'trunk'].includes(type) ? 2 : 1);
  },
);

test('OSMnx finds travel times with no fallback', { skip: without(PYTHON, '-c', 'import osmnx') }, () => {
  const { files, paths } = run(road({ bounds, landscape: 'plain', urban_share: 0.3 }), ['osm', 'json']);
  const script = `
import sys, osmnx as ox
graph = ox.graph_from_xml(sys.argv[1], simplify=False, retain_all=True)
graph = ox.add_edge_travel_times(ox.add_edge_speeds(graph))
print(sum(edge["travel_time"] for _, _, edge in graph.edges(data=True)) / 2)`;
  const seconds = JSON.parse(files.json).edges.reduce(
    (sum, { length, maxspeed }) => sum + (3.6 * length) / maxspeed,
    0,
  );
  const found = Number(call(PYTHON, '-c', script, paths.osm));
  assert.ok(Math.abs(found / seconds - 1) < 0.005, `${found} s, not ${seconds}`);
});
