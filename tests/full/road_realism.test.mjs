// Our streets beside real ones, by the figures of the shared street_stats.py: means over three seeds.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run, shared } from '../e2e/support/cli.mjs';
import { PYTHON, call, without } from './programs.mjs';

const SEEDS = [0, 1, 2];
const NAME_WIDTH = 32;
const tool = shared('tools/street_stats.py');
const skip = !tool
  ? 'the shared data is absent'
  : without(PYTHON, '-c', 'import igraph, osmium, pyproj, scipy, shapely');

function sceneMaps(scene) {
  const map = (name) => ({ path: shared(`scenes/${scene}/${name}.png`) });
  return {
    population_density_map: map('population'),
    water_bodies_map: map('water'),
    blockades_map: map('blockades'),
    elevation_map: map('elevation'),
  };
}

function assertFigures(t, params, ranges) {
  const files = SEEDS.map((seed) => run({ type: 'road', params: { ...params, seed } }, ['osm']).paths.osm);
  const tables = files.map((file) => call(PYTHON, tool, `--box=${params.bounds}`, file).split('\n'));
  for (const [name, [least, most]] of Object.entries(ranges)) {
    const figures = tables.map((rows) => Number(rows.find((row) => row.startsWith(name)).slice(NAME_WIDTH)));
    const mean = figures.reduce((sum, figure) => sum + figure) / figures.length;
    t.diagnostic(`${name}: ${mean.toPrecision(3)}`);
    assert.ok(mean >= least && mean <= most, `${name} is ${mean}`);
  }
}

test('a city on the maps of Porto Alegre has its hierarchy and its blocks', { skip }, (t) => {
  const bounds = [-51.2545, -30.09137, -51.14837, -29.999];
  assertFigures(
    t,
    { ...sceneMaps('porto_alegre'), bounds, elevation_range: [0, 255] },
    {
      'trunk and primary %': [4, 14],
      'secondary and tertiary %': [20, 42],
      'flow on local streets %': [0, 35],
      'major junction spacing m': [120, Infinity],
      'dead ends %': [5, 13],
      'four-way %': [24, 34],
      'median block ha': [1.1, 1.8],
      '90th percentile block / median': [2.4, Infinity],
      'blocks over 2:1 %': [33, 100],
      'median stroke m': [750, Infinity],
    },
  );
});

test('roads wind on the hills of Monaco', { skip }, (t) => {
  const bounds = [7.4065, 43.72496, 7.43828, 43.748];
  assertFigures(
    t,
    { ...sceneMaps('monaco'), bounds, elevation_range: [0, 765] },
    {
      'dead ends %': [0, 18],
      'four-way %': [0, 14],
      circuity: [1.1, 2],
      'turning degrees/km': [300, Infinity],
    },
  );
});

for (const landscape of ['plain', 'valley']) {
  test(`the country of a ${landscape} is like that round Neudrossenfeld`, { skip }, (t) => {
    assertFigures(
      t,
      { landscape, urban_share: 0.03, bounds: [11.4807, 49.9721, 11.6053, 50.047] },
      {
        km: [110, 300],
        'dead ends %': [18, 38],
        'four-way %': [0, 12],
        circuity: [1.04, 2],
        'turning degrees/km': [140, Infinity],
      },
    );
  });
}
