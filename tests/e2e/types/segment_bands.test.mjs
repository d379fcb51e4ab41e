// A segment job's image as a list of files, and the warning about its range.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from '../support/cli.mjs';
import { dataUrl, encodePng } from '../support/images.mjs';
import { refusalOf, warningsOf } from '../support/maps.mjs';
import { assertProblem, serve } from '../support/server.mjs';

const color = (x, y) => [x < 8 ? 20 : 220, y < 6 ? 40 : 180, (x * y) % 7];
const whole = encodePng(16, 12, color);
const channels = [0, 1, 2].map((band) => encodePng(16, 12, (x, y) => [color(x, y)[band]]));
const segment = (image, params) => run({ type: 'segment', params: { image, ...params } }).job;
const digest = segment(dataUrl(whole)).digest;

function formOf(request, files, name = 'image') {
  const form = new FormData();
  form.append('request', JSON.stringify(request));
  for (const file of files) form.append(name, new Blob([file]));
  return form;
}

test('files, or bands of them, become the bands of one image', () => {
  assert.equal(segment(channels.map(dataUrl)).digest, digest);
  assert.equal(segment([1, 2, 3].map((band) => ({ file: dataUrl(whole), band }))).digest, digest);
  assert.equal(segment({ file: dataUrl(whole), band: 2 }).digest, segment([dataUrl(channels[1])]).digest);
  assert.equal(segment([dataUrl(whole), dataUrl(channels[0])]).summary.bands, 4);
});

test('the server takes the list as uploads, data: URLs or parts of one name', async (t) => {
  const server = await serve(t);
  const request = (image) => ({ type: 'segment', params: { image } });
  const ids = await Promise.all(channels.map(async (file) => (await server.post('/v1/files', file)).json.id));
  const jobs = [
    await server.run(request(ids.map((file) => ({ file })))),
    await server.run(request(channels.map(dataUrl))),
    await server.wait(await server.submit(formOf(request(), channels))),
    await server.wait(
      await server.submit(formOf(request([1, 2, 3].map((band) => ({ band }))), [whole, whole, whole])),
    ),
  ];
  for (const job of jobs) {
    assert.equal(job.digest, digest);
    assert.ok(job.params.image.every(({ file }) => !file.startsWith('data:')));
  }
  const tags = await Promise.all(jobs.map(async (job) => (await server.get(job.links.json)).headers.etag));
  assert.deepEqual([tags[1], tags[2]], [tags[0], tags[0]]);

  const keyed = (files) => server.post('/v1/jobs', formOf(request(), files), { 'idempotency-key': 'bands' });
  assert.equal((await keyed(channels)).status, 202);
  assertProblem(await keyed([...channels].reverse()), 422, 'idempotency_key_reused');
  const twice = await server.post('/v1/jobs', formOf({ type: 'road' }, [whole, whole], 'water_bodies_map'));
  assertProblem(twice, 422, 'invalid_request', /two parts called water_bodies_map/);
});

test('files that make no image together are named', () => {
  const [first, small] = [whole, encodePng(4, 4, () => [0])].map(dataUrl);
  for (const [image, message] of [
    [[], /image must list from 1 to 16 files/],
    [[first, small], /image.1. is 4 x 4 pixels, but the files before it are 16 x 12/],
    [Array(6).fill(first), /image.5. brings the bands to 18/],
    [[first, { file: first, band: 'red' }], /image.1..band must be a band's number/],
    [[first, { path: '/no/such/band.tif' }], /image.1. names .* cannot be opened/],
  ])
    assert.match(refusalOf({ image }, 'segment'), message);
});

test('a collar of gaps that the file does not declare is pointed out', () => {
  const samples = Array.from({ length: 100 }, (_, i) => (i < 30 ? -9999 : 200 + i));
  const image = dataUrl(
    Buffer.from(`ncols 10 nrows 10 xllcorner 0 yllcorner 0 cellsize 1\n${samples.join(' ')}`),
  );
  assert.match(warningsOf(segment(image)).range_squeezed, /nodata/);
  assert.equal(warningsOf(segment(image, { nodata: -9999 })).range_squeezed, undefined);
});

test('a range that squeezes the samples is pointed out, with one that does not', () => {
  const image = dataUrl(
    encodePng(16, 12, (x, y) => [300 + color(x, y)[0] + 2 * color(x, y)[1]], { depth: 16 }),
  );
  const squeezed = segment(image, { shape: 0 });
  const value_range = JSON.parse(/value_range (\[.*\])/.exec(warningsOf(squeezed).range_squeezed)[1]);
  const mended = segment(image, { shape: 0, value_range });
  assert.deepEqual([squeezed.summary.regions, mended.summary.regions, mended.warnings], [1, 4, []]);
});
