// The `level` of a segment job's formats, and its table.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readSafetensors, run } from '../support/cli.mjs';
import { dataUrl, decodePng, encodePng } from '../support/images.mjs';
import { assertProblem, serve } from '../support/server.mjs';

// Four stripes, in two pairs that are nearly alike.
const REDS = [10, 30, 210, 230];
const image = dataUrl(encodePng(16, 4, (x) => [REDS[x >> 2], 0, 0]));
const nested = {
  type: 'segment',
  params: { image, shape: 0, scales: [2, 20, 500], indices: { red: [1, 2] } },
};
const LEVELS = [
  { labels: [0, 1, 2, 3], reds: REDS, parents: [0, 0, 1, 1] },
  { labels: [0, 0, 1, 1], reds: [20, 220], parents: [0, 0] },
  { labels: [0, 0, 0, 0], reds: [120], parents: [null] },
];
const STRIPES = [0, 4, 8, 12];

test('every format shows the level that is asked for', async (t) => {
  const server = await serve(t);
  const job = await server.run(nested);
  for (const [level, { labels, reds, parents }] of LEVELS.entries()) {
    const get = async (format) => (await server.get(`${job.links[format]}?level=${level}`)).bytes;
    const wanted = reds.map((red, id) => [id, red, parents[id], 1]);
    const brief = ({ id, mean, parent, red }) => [id, mean[0], parent, red];
    const { regions, edges } = JSON.parse(await get('json'));
    assert.deepEqual([regions.map(brief), edges.length], [wanted, reds.length - 1]);
    assert.deepEqual(
      JSON.parse(await get('geojson')).features.map(({ properties }) => brief(properties)),
      wanted,
    );

    const [picture, npy, arrays] = [
      decodePng(await get('png')),
      await get('npy'),
      readSafetensors(await get('safetensors')),
    ];
    assert.deepEqual(
      STRIPES.map((x) => [picture.at(x, 0)[0], npy.readInt32LE(128 + 4 * x), arrays.labels.data[x]]),
      labels.map((label) => [reds[label], label, label]),
    );
    assert.deepEqual([...arrays.areas.data], Array(reds.length).fill(64 / reds.length));
    assert.deepEqual(
      [...arrays.parents.data],
      parents.filter((parent) => parent !== null),
    );
    assert.equal(String(await get('svg')).match(/<path /g).length, reds.length);
    assert.equal(
      String(await get('csv'))
        .trim()
        .split('\n').length,
      1 + reds.length,
    );
    const again = { type: 'segment', params: { image: dataUrl(await get('tiff')), scale: 0.1, shape: 0 } };
    assert.equal(run(again).job.summary.regions, reds.length);
  }
});

test('a level that the job lacks is refused by every format', async (t) => {
  const server = await serve(t);
  const job = await server.run(nested);
  const { formats } = (await server.get('/v1/types')).json.types.find(({ name }) => name === 'segment');
  assert.equal(new Set(formats).size, formats.length);
  for (const format of formats)
    assertProblem(
      await server.get(`${job.links[format]}?level=3`),
      422,
      'invalid_input',
      /no level 3: the job has 3 scales/,
    );
  assert.match((await server.get(`${job.links.gpkg}?simplify=-1`)).json.detail, /simplify/);
});

test('a CSV file has a number in each column, and an empty cell for an index of nothing', () => {
  const halves = dataUrl(encodePng(2, 1, (x) => [90 * x]));
  const request = {
    type: 'segment',
    params: { image: [halves, halves], scale: 1, indices: { same: [1, 2] } },
  };
  const lines = (view) => String(run(request, ['csv'], { view }).files.csv).split('\n');
  const header =
    'id,area,perimeter,compactness,elongation,neighbors,centroid_x,centroid_y,' +
    'mean_1,mean_2,stddev_1,stddev_2,min_1,min_2,max_1,max_2,same';
  const dark = `0,1,4,${Math.PI / 4},1,1,0.5,0.5,0,0,0,0,0,0,0,0,`;
  const bright = `1,1,4,${Math.PI / 4},1,1,1.5,0.5,90,90,0,0,90,90,90,90,0`;
  assert.deepEqual(lines('polygons=false'), [header, dark, bright, '']);
  assert.deepEqual(lines().slice(0, 2), [`${header},WKT`, `${dark},"POLYGON ((1 0,1 1,0 1,0 0,1 0))"`]);
});

test('simplify makes one line of a staircase, for both its regions', () => {
  const request = {
    type: 'segment',
    params: { image: dataUrl(encodePng(9, 9, (x, y) => [x > y ? 0 : 200])), shape: 0, scale: 5 },
  };
  const { files } = run(request, ['geojson', 'svg'], { view: 'simplify=1' });
  assert.deepEqual(
    JSON.parse(files.geojson).features.map(({ geometry }) => String(geometry.coordinates)),
    ['1,0,9,8,9,9,0,9,0,0,1,0', '9,0,9,8,1,0,9,0'],
  );
  assert.match(String(files.svg), /d="M9 0L9 8L1 0Z"/);
});

test("a city's map picks regions of a level", async (t) => {
  const server = await serve(t);
  const { id } = await server.run(nested);
  const city = (keys) => ({
    type: 'road',
    params: { max_edges: 300, water_bodies_map: { job: id, ...keys } },
  });
  const digest = async (keys) => (await server.run(city(keys))).digest;
  const coarse = await digest({ at: [[0, 0]], level: 1 });
  assert.equal(
    coarse,
    await digest({
      at: [
        [0, 0],
        [4, 0],
      ],
    }),
  );
  assert.notEqual(coarse, await digest({ at: [[0, 0]] }));
  for (const level of [3, -1, 'top'])
    assertProblem(
      await server.post('/v1/jobs', city({ at: [[0, 0]], level })),
      422,
      'invalid_request',
      /level.*segment job's levels/,
    );
});
