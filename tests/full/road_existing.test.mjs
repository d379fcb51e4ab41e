// Real towns as `existing_roads`, judged by pyosmium, Shapely, SUMO, GDAL and the glTF validator.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root, scratch, shared } from '../e2e/support/cli.mjs';
import { existingOf, fileOf, grow, lengthOf } from '../e2e/support/roads.mjs';
import { collection, feature } from '../e2e/support/shapes.mjs';
import { assertValidGlb } from './mesh_readers.mjs';
import { PYTHON, call, query, without, withoutGdal } from './programs.mjs';

const skip = shared('scenes/neudrossenfeld')
  ? without(PYTHON, '-c', 'import igraph, osmium, shapely')
  : 'the shared data is absent';
const sceneFile = (scene, name) => ({ path: shared(`scenes/${scene}/${name}`) });
const village = (name) => sceneFile('neudrossenfeld', name);

const extension = {
  bounds: [11.485, 50.003, 11.535, 50.03],
  existing_roads: village('streets.osm.pbf'),
  site: village('site.geojson'),
  water_bodies_map: village('water.geojson'),
  elevation_map: village('elevation.tif'),
  blockades_map: village('buildings.geojson'),
  buildings: true,
  max_building_height: 10,
};

/** Grows a city, asserts what holds for any real network, and returns it with its figures. */
function growSoundly(t, params, formats) {
  const outcome = grow(params, formats);
  const files = [params.existing_roads.path, outcome.paths.json, String(params.bounds), params.site?.path];
  const figures = JSON.parse(
    call(PYTHON, join(root, 'tests/full/existing_roads.py'), ...files.filter(Boolean)),
  );
  t.diagnostic(JSON.stringify(figures));
  const { nodes, edges, blocks, components } = outcome.job.summary;
  assert.ok(figures.farthest <= 0.015, `a road has moved by ${figures.farthest} m`);
  assert.deepEqual(figures.mislabelled, []);
  assert.ok(Math.abs(figures.keptLength / figures.givenLength - 1) < 0.005);
  assert.deepEqual([components, blocks], [figures.components, edges - nodes + figures.components]);
  for (const fault of [
    'crossings',
    'badBlocks',
    'wrongJoins',
    'offSite',
    'buildingsOnRoads',
    'buildingsOffSite',
  ])
    assert.equal(figures[fault], 0, fault);
  return { ...outcome, figures };
}

test('a village keeps its roads, and is extended on its site', { skip }, (t) => {
  const { city, figures } = growSoundly(t, extension);
  assert.ok(figures.newLength >= 4000, `${figures.newLength} m of new roads`);
  assert.equal(figures.unreached, 0);
  assert.ok(city.buildings.length > 100 && city.buildings.every(({ height }) => height <= 10));
});

// The motorway passes north of the village.
test('new roads keep off a motorway', { skip }, (t) => {
  const bounds = [11.49, 50.02, 11.56, 50.045];
  const { city, figures } = growSoundly(t, {
    bounds,
    existing_roads: extension.existing_roads,
    urban_share: 0.8,
  });
  assert.ok(figures.newLength > 50_000);
  assert.ok(
    city.edges.some((edge) => edge.class === 'motorway') && city.nodes.some(({ junction }) => !junction),
  );
});

test(
  'SUMO routes trips between old streets and new',
  { skip: skip || without('netconvert', '--version') },
  () => {
    const { files, paths } = grow(extension, ['osm']);
    const [network, trips, routes] = ['net', 'trips', 'rou'].map((name) =>
      join(scratch(), `city.${name}.xml`),
    );
    call('netconvert', '--osm-files', paths.osm, '-o', network, '--xml-validation', 'never');
    const ways = new Map(
      [...files.osm.toString().matchAll(/<way id="(\d+)".*/g)].map(([way, id]) => [id, way]),
    );
    const edges = [...readFileSync(network, 'utf8').matchAll(/<edge id="(-?(\d+)(?:#\d+)?)"/g)];
    const edgesWhere = (isWanted) =>
      edges.filter(([, , id]) => isWanted(ways.get(id))).map(([, edge]) => edge);
    const fresh = edgesWhere((way) => !way.includes('k="existing"'));
    const [old] = edgesWhere((way) => way.includes('k="existing"') && way.includes('v="Bayreuther Straße"'));
    const pairs = fresh.flatMap((edge) => [`from="${old}" to="${edge}"`, `from="${edge}" to="${old}"`]);
    writeFileSync(
      trips,
      `<routes>${pairs.map((pair, i) => `<trip id="${i}" depart="0" ${pair}/>`).join('')}</routes>`,
    );
    call('duarouter', '-n', network, '-r', trips, '-o', routes, '--xml-validation', 'never');
    assert.ok(old && fresh.length > 50);
    assert.equal(readFileSync(routes, 'utf8').match(/<route edges=/g).length, pairs.length);
  },
);

for (const [scene, bounds, highest] of [
  ['monaco', [7.4065, 43.72496, 7.43828, 43.748], 765],
  ['porto_alegre', [-51.2545, -30.09137, -51.14837, -29.999], 255],
]) {
  test(`the whole network of ${scene} is kept, with sound blocks and a valid model`, { skip }, async (t) => {
    const params = {
      bounds,
      existing_roads: sceneFile(scene, 'streets.osm.pbf'),
      population_density_map: sceneFile(scene, 'population.png'),
      water_bodies_map: sceneFile(scene, 'water.png'),
      blockades_map: sceneFile(scene, 'blockades.png'),
      elevation_map: sceneFile(scene, 'elevation.png'),
      elevation_range: [0, highest],
      buildings: true,
    };
    const { city, files } = growSoundly(t, params, ['glb']);
    assert.ok(city.buildings.length > 0);
    await assertValidGlb(files.glb);
  });
}

test('lines read alike from every format, and their system serves gpkg', { skip: withoutGdal }, () => {
  const line = (name, ...coordinates) =>
    feature({ type: 'LineString', coordinates }, { fclass: 'primary', name });
  const roads = collection(
    line('Weiße Gasse', [11.5, 50], [11.51, 50.006]),
    line(null, [11.5, 50.005], [11.51, 50]),
  );
  const source = fileOf(JSON.stringify(roads), 'roads.geojson');
  const bounds = [11.499, 49.999, 11.511, 50.007];
  const wanted = existingOf(grow({ bounds, existing_roads: source }).city);
  for (const name of ['roads.gpkg', 'roads.fgb', 'roads.shp.zip']) {
    const path = join(scratch(), name);
    call('ogr2ogr', '-t_srs', 'EPSG:25832', path, source.path);
    const { city, paths } = grow({ bounds, existing_roads: { path } }, ['gpkg']);
    assert.ok(Math.abs(lengthOf(existingOf(city)) - lengthOf(wanted)) < 0.05, name);
    assert.equal(query(paths.gpkg, 'select distinct srs_id from gpkg_contents').join(), '25832');
    assert.deepEqual(
      query(
        paths.gpkg,
        "select distinct coalesce(name, 'none') n, class from roads where existing order by n",
      ),
      [
        ['Weiße Gasse', 'primary'],
        ['none', 'primary'],
      ],
    );
  }
});
