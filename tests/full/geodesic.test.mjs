// Groups and geodesics against the programs that analysts use.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { program, root, run, scratch } from '../e2e/support/cli.mjs';
import { PYTHON, call, without, withoutGdal } from './programs.mjs';

const skip = without(PYTHON, '-c', 'import pyproj, shapely');

test("hulls and neighbours agree with PROJ's geodesics, across 180° and round the poles", { skip }, () => {
  assert.equal(call(PYTHON, join(root, 'tests/full/check_geodesic.py'), program), 'agreed\n');
});

test('a GeoPackage is grouped by a field of text, numbers, dates or long ids', { skip: withoutGdal }, () => {
  const [source, path] = ['herds.geojson', 'herds.gpkg'].map((name) => join(scratch(), name));
  const features = ['Ana', 'Bo', 'Ana', null].map((name, i) => ({
    type: 'Feature',
    properties: { name, tag: i % 2, day: `2024-05-0${1 + (i % 2)}`, cell: `#900719925474099${2 + (i % 2)}` },
    geometry: { type: 'MultiPoint', coordinates: Array.from({ length: 600 }, (_, j) => [i, j / 100]) },
  }));
  writeFileSync(
    source,
    JSON.stringify({ type: 'FeatureCollection', features }).replaceAll(/"#(\d+)"/g, '$1'),
  );
  call('ogr2ogr', path, source);
  const areas = (group_by) =>
    JSON.parse(run({ type: 'hull', params: { points: { path }, group_by } }, ['json']).files.json).groups.map(
      ({ key, area }) => [key, area],
    );
  assert.deepEqual(areas('name'), [
    ['Ana', 11.98],
    ['Bo', 0],
    [null, 0],
  ]);
  assert.deepEqual(areas('tag'), [
    [0, 11.98],
    [1, 11.98],
  ]);
  const keys = (field) => areas(field).map(([key]) => key);
  assert.deepEqual(keys('day'), ['2024-05-01', '2024-05-02']);
  assert.deepEqual(keys('cell'), ['9007199254740992', '9007199254740993']);
});
