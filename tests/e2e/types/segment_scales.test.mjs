// The segment job's `scales`, `indices` and `tile_size`, as requests.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readSafetensors, run } from '../support/cli.mjs';
import { dataUrl, encodePng } from '../support/images.mjs';
import { assertProblem, serve } from '../support/server.mjs';

const image = dataUrl(encodePng(70, 50, (x, y) => [(x * x + 7 * y) % 256, (x * y) % 200, 3 * x]));
const segment = (params) => ({ type: 'segment', params: { image, ...params } });

test('the summary lists the levels, and the parameters that a job shows give it again', async (t) => {
  const server = await serve(t);
  const indices = { wet: [2, 3], green: [2, 1] };
  const job = await server.run(segment({ scales: [10, 25, 60], indices, tile_size: 32 }));
  const { levels, regions } = job.summary;
  assert.deepEqual(
    levels.map(({ scale }) => scale),
    [10, 25, 60],
  );
  assert.ok(
    regions === levels[0].regions && regions > levels[1].regions && levels[1].regions > levels[2].regions,
  );
  assert.equal(job.params.scale, null);
  const again = { ...job.params, image, indices: { green: [2, 1], wet: [2, 3] } };
  assert.equal(run({ type: 'segment', params: again }, [], { threads: 3 }).job.digest, job.digest);
});

test('level 0 has the arrays of a plain job, and so has one tile', () => {
  const arraysOf = (params) => readSafetensors(run(segment(params), ['safetensors']).files.safetensors);
  const plain = arraysOf({ scale: 12 });
  for (const params of [{ scales: [12] }, { scales: [12, 40] }, { scale: 12, tile_size: 70 }]) {
    const arrays = arraysOf(params);
    for (const name of ['labels', 'means', 'stddevs', 'minima', 'elongations', 'edges', 'borders', 'rounds'])
      assert.deepEqual(arrays[name], plain[name], name);
  }
});

test('bad scales, indices and tiles are refused with their cause', async (t) => {
  const server = await serve(t);
  const claiming = (...claimed) => dataUrl(encodePng(1, 1, () => [0], { claimed }));
  const many = Object.fromEntries(Array.from({ length: 17 }, (_, i) => [`index${i}`, [1, 2]]));
  for (const [params, detail] of [
    ...[[], 30, [0], [5, '9'], [1, 2, 3, 4, 5, 6, 7, 8, 9]].map((scales) => [{ scales }, /list of 1 to 8/]),
    [{ scales: [30, 30] }, /must ascend/],
    [{ scales: [5, 9], scale: 7 }, /only one of them/],
    [{ indices: [4, 3] }, /must be an object/],
    [{ indices: many }, /up to 16 names/],
    [{ indices: { ndvi: [4, 3] } }, /ndvi names band 4, but the image has 3 bands/],
    ...[[0, 1], [1], [1, 2.5], [1, 2, 3], 'red'].map((ndvi) => [{ indices: { ndvi } }, /counted from 1/]),
    ...['', '=1+1', '2nd', 'a b', 'x'.repeat(32)].map((name) => [
      { indices: { [name]: [1, 2] } },
      /not a letter/,
    ]),
    [{ indices: { ndvi: [1, 2], NDVI: [2, 1] } }, /NDVI differs from another index only in case/],
    [{ tile_size: 15 }, /tile_size/],
    [{ image: claiming(9000, 9000), tile_size: 16 }, /316969 tiles, and the limit is 65536/],
    [{ image: claiming(25000, 20001), tile_size: 1024 }, /limit is 500 megapixels/],
  ])
    assertProblem(await server.post('/v1/jobs', segment(params)), 422, 'invalid_request', detail);
});

test('no name that a region has in any format can be an index', async (t) => {
  const server = await serve(t);
  const { json, csv } = run(segment({ scales: [40, 80] }), ['json', 'csv']).files;
  const names = [...Object.keys(JSON.parse(json).regions[0]), ...String(csv).split('\n')[0].split(',')];
  assert.ok(names.length > 30);
  for (const name of [...names, 'area_m2', 'FID', 'Geom']) {
    const answer = await server.post('/v1/jobs', segment({ indices: { [name]: [1, 2] } }));
    assertProblem(answer, 422, 'invalid_request', /a region already has/);
  }
  await server.run(segment({ indices: { mean_green: [1, 2], area2: [1, 3] } }));
});
