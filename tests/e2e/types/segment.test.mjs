import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readSafetensors, root, run, scratch, shared, sprawl } from '../support/cli.mjs';
import { dataUrl, decodePng, encodePng } from '../support/images.mjs';
import { assertProblem, form, serve } from '../support/server.mjs';

const RED = [200, 30, 30, 255];
const BLUE = [20, 40, 220, 255];
const CLEAR = [0, 0, 0, 0];

// A blue square on red, with a transparent last column.
const flagAt = (x, y) => (x === 7 ? CLEAR : x >= 2 && x < 5 && y >= 1 && y < 4 ? BLUE : RED);
const flag = encodePng(8, 6, flagAt);
const segment = (bytes, params) => ({
  type: 'segment',
  params: { image: dataUrl(bytes), scale: 5, ...params },
});
const regionsOf = (bytes, params) => JSON.parse(run(segment(bytes, params), ['json']).files.json).regions;

test('every format shows the same two regions', () => {
  const { job, files } = run(segment(flag), ['json', 'png', 'svg', 'geojson', 'npy', 'tiff']);
  const plain = (color, area, perimeter) => {
    const [mean, compactness] = [color.slice(0, 3), (4 * Math.PI * area) / perimeter ** 2];
    return { area, mean, stddev: [0, 0, 0], min: mean, max: mean, perimeter, compactness, neighbors: 1 };
  };
  const document = JSON.parse(files.json);
  const [{ elongation }] = document.regions;
  // The rectangle's second moments less the square's, which lies half a pixel above its middle.
  const moments = [
    (42 * 7 ** 2 - 9 * 3 ** 2) / 12,
    (42 * 6 ** 2 - 9 * 3 ** 2) / 12 - ((42 * 9) / 33) * 0.5 ** 2,
  ];
  assert.ok(Math.abs(elongation - Math.sqrt(moments[0] / moments[1])) < 1e-9, String(elongation));
  assert.deepEqual(document, {
    width: 8,
    height: 6,
    regions: [
      { id: 0, ...plain(RED, 33, 38), elongation, bbox: [0, 0, 7, 6], centroid: [3.5, 87 / 33 + 0.5] },
      { id: 1, ...plain(BLUE, 9, 12), elongation: 1, bbox: [2, 1, 5, 4], centroid: [3.5, 2.5] },
    ],
    edges: [{ source: 0, target: 1, border: 12 }],
  });
  assert.deepEqual([job.summary.regions, job.summary.value_range], [2, [0, 255]]);

  const picture = decodePng(files.png);
  assert.match(files.npy.toString('latin1', 0, 128), /^\x93NUMPY.*'<i4'.*False.*\(6, 8\).* \n$/s);
  for (let i = 0; i < 48; i++) {
    const color = flagAt(i % 8, i >> 3);
    assert.deepEqual(picture.at(i % 8, i >> 3), color);
    assert.equal(files.npy.readInt32LE(128 + 4 * i), [CLEAR, RED, BLUE].indexOf(color) - 1);
  }
  assert.match(files.svg.toString(), /<path fill="#1428dc" d="M5 1L5 4L2 4L2 1Z"\/>/);
  const rings = JSON.parse(files.geojson).features.map(({ geometry }) => geometry.coordinates.map(String));
  assert.deepEqual(rings, [['7,0,7,6,0,6,0,0,7,0', '5,4,5,1,2,1,2,4,5,4'], ['5,1,5,4,2,4,2,1,5,1']]);

  const labels = regionsOf(files.tiff, { shape: 0 });
  assert.deepEqual(
    labels.flatMap(({ area, mean }) => [area, ...mean]),
    [33, 0, 9, 1],
  );
});

test('a picture takes a size, borders, a background and other bands', () => {
  const picture = (view) => decodePng(run(segment(flag), ['png'], { view }).files.png);
  const large = picture('width=80&borders=true&border_color=%23ffffff&background=%23102030');
  assert.deepEqual([large.width, large.height], [80, 60]);
  assert.deepEqual(
    [18, 19, 20, 75].map((x) => large.at(x, 25)),
    [RED, [255, 255, 255, 255], BLUE, [16, 32, 48, 255]],
  );
  assert.deepEqual(picture('width=4').at(3, 0), [200, 30, 30, 127]);
  assert.deepEqual(picture('width=8&height=10').at(2, 3), BLUE);
  assert.deepEqual(picture('red=3&blue=1').at(0, 0), [30, 30, 200, 255]);
  assert.deepEqual(picture('stretch=percentile').at(0, 0), [255, 0, 0, 255]);
});

test('a picture shows the original under its borders, which stay whole when it is reduced', async (t) => {
  const server = await serve(t);
  const speckled = (x, y) => [(x < 32 ? 20 : 200) + ((x + y) % 2) * 4, 40, 60, 255];
  const job = await server.run(segment(encodePng(64, 64, speckled), { scale: 200, shape: 0 }));
  const picture = async (view) => decodePng((await server.get(`${job.links.png}?${view}`)).bytes);
  const row = (image, columns) => columns.map((x) => image.at(x, 0));
  assert.equal(job.summary.regions, 2);
  assert.deepEqual(row(await picture('original=false'), [0, 1]), Array(2).fill([22, 40, 60, 255]));
  assert.deepEqual(
    row(await picture('original=true'), [0, 1, 32]),
    [0, 1, 32].map((x) => speckled(x, 0)),
  );
  assert.deepEqual((await picture('original=true&red=3&blue=1')).at(1, 0), [60, 40, 24, 255]);
  const reduced = await picture('original=true&borders=true&border_color=fff&width=16');
  assert.deepEqual(
    row(reduced, [6, 7, 8]).map(([red]) => red),
    [22, 255, 202],
  );
});

test('twelve bits in sixteen are stretched to be seen, and value_range makes them count', () => {
  const dim = encodePng(8, 4, (x) => [x < 4 ? 1000 : 1100], { depth: 16 });
  assert.equal(regionsOf(dim, { shape: 0 }).length, 1);
  const { files } = run(segment(dim, { shape: 0, value_range: [0, 4095] }), ['json', 'png']);
  assert.deepEqual(
    JSON.parse(files.json).regions.flatMap(({ mean }) => mean),
    [1000, 1100],
  );
  assert.deepEqual(
    [0, 7].map((x) => decodePng(files.png).at(x, 0)[0]),
    [0, 255],
  );
});

test('eight bits saved as sixteen give the same regions and picture', () => {
  const pixelAt = (x, y) => [(x * x + 7 * y) % 256, (x * y) % 200, 90];
  const narrow = run(segment(encodePng(40, 30, pixelAt)), ['npy', 'png']).files;
  const wide = encodePng(40, 30, (x, y) => pixelAt(x, y).map((value) => 257 * value), { depth: 16 });
  assert.deepEqual(run(segment(wide), ['npy', 'png']).files, narrow);
});

test('band_weights, nodata and min_size do as they say', () => {
  const quarters = encodePng(8, 8, (x, y) => [x < 4 ? 0 : 200, y < 2 ? 0 : 200, 0]);
  const areas = (params) => regionsOf(quarters, { shape: 0, ...params }).map(({ area }) => area);
  assert.deepEqual(areas({}), [8, 8, 24, 24]);
  assert.deepEqual(areas({ band_weights: [5, 0, 0] }), [32, 32]);
  assert.deepEqual(areas({ band_weights: [0, 1, 1] }), [16, 48]);
  assert.deepEqual(areas({ nodata: 0 }), [8, 24, 24]);
  assert.deepEqual(areas({ min_size: 1000 }), [64]);
});

test('one pixel, and no pixel with data, still give every format', () => {
  for (const color of [RED, CLEAR]) {
    const pixel = encodePng(1, 1, () => color);
    const { job, files } = run(
      segment(pixel),
      ['json', 'png', 'svg', 'geojson', 'gpkg', 'fgb', 'csv', 'npy', 'tiff', 'safetensors'],
      { view: 'simplify=1' },
    );
    assert.equal(JSON.parse(files.geojson).features.length, color === RED ? 1 : 0);
    assert.deepEqual(decodePng(files.png).at(0, 0), color);
    assert.deepEqual(
      job.warnings.map(({ code }) => code),
      color === RED ? [] : ['no_data'],
    );
  }
});

test('bad input is refused with its cause', async (t) => {
  const server = await serve(t);
  const refuses = async (request, detail) =>
    assertProblem(await server.post('/v1/jobs', request), 422, 'invalid_request', detail);
  await refuses({ type: 'segment' }, /params.image/);
  await refuses({ type: 'segment', params: { image: [[1, 2]] } }, /params.image.0. must be/);
  await refuses(segment(Buffer.from('GIF89a')), /is a GIF image, which cannot be read; save it as PNG/);
  await refuses(segment(encodePng(1, 1, () => [0], { claimed: [1e5, 1e5] })), /500 megapixels/);
  await refuses(segment(flag, { band_weights: [1, 1, 1, 1] }), /4 weights, but the image has 3 bands/);
  await refuses(segment(flag, { band_weights: [0, 0, 0] }), /not all of them 0/);
  await refuses(segment(flag, { value_range: [9, 9] }), /low under high/);
  const job = await server.run(segment(flag));
  await refuses({ type: 'segment', params: { image: { job: job.id } } }, /not an image/);
  assert.match((await server.get(`/v1/jobs/${job.id}/result.png?red=4`)).json.detail, /no band 4/);
  const cut = await server.wait(await server.submit(segment(flag.subarray(0, 50))));
  assert.match(cut.error.detail, /params.image is a damaged PNG: the file ends early/);
});

test('each kind of image is read, and refused once it is cut short', () => {
  const folder = join(root, 'tests/fuzz/seeds/inputs');
  const names = readdirSync(folder).filter((name) => /^image_/.test(name));
  assert.ok(names.length >= 8);
  for (const name of names) {
    const bytes = readFileSync(join(folder, name));
    const { summary } = run(segment(bytes), ['geojson']).job;
    assert.deepEqual([summary.width, summary.height], [24, 16], name);
    const input = JSON.stringify(segment(bytes.subarray(0, bytes.length * 0.8)));
    const { status, stderr } = sprawl(['run', '-', '-o', join(scratch(), 'cut.json')], { input });
    assert.notEqual(status, 0, name);
    assert.match(stderr, /params.image is an? .*(TIFF|JPEG|PNG|BMP|WebP|ASCII grid)/, name);
  }
});

test('a JPEG 2000 whose codestream runs past its box is refused', () => {
  const input = JSON.stringify(
    segment(readFileSync(join(root, 'tests/fuzz/seeds/images/overrun_codestream.jp2'))),
  );
  const { status, stderr } = sprawl(['run', '-'], { input });
  assert.equal(status, 1);
  assert.match(stderr, /params.image is a JPEG 2000 that cannot be read/);
});

test('a coordinate system with an absurd number is not placed on Earth', () => {
  const bytes = readFileSync(join(root, 'tests/fuzz/seeds/inputs/image_planar_float.tif'));
  assert.deepEqual(run(segment(bytes)).job.warnings, []);
  const earthRadius = Buffer.from(Float64Array.of(6377397.155).buffer);
  bytes.writeDoubleLE(1e308, bytes.indexOf(earthRadius));
  assert.equal(run(segment(bytes), ['geojson']).job.warnings[0].code, 'not_on_earth');
});

for (const name of ['olinda_rgb.png', 'L7_ETMs.tif']) {
  const path = shared(`images/${name}`);
  test(`the sea of ${name} keeps a city's roads ashore`, { skip: !path && 'no shared images' }, async (t) => {
    const server = await serve(t);
    const parts = { request: { type: 'segment', params: { scale: 120 } }, image: readFileSync(path) };
    const regions = await server.wait(await server.submit(form(parts)));
    const { labels } = readSafetensors((await server.get(regions.links.safetensors)).bytes);
    const at = [
      [330, 320],
      [250, 320],
    ];
    const sea = at.map(([column, row]) => labels.data[349 * row + column]);
    const params = { water_bodies_map: { job: regions.id, at }, max_bridge_length: 0, max_edges: 8000 };
    const city = await server.run({ type: 'road', params });
    const { graph, nodes } = (await server.get(city.links.json)).json;
    const isSea = (column, row) => sea.includes(labels.data[349 * Math.floor(row) + Math.floor(column)]);
    // The scene is a little askew to north, so a placed map may differ by two pixels.
    const afloat = nodes.filter(({ x, y }) => {
      const [column, row] = [(349 * x) / graph.width, 352 * (1 - y / graph.height)];
      return isSea(column, row) && isSea(column - 3, row - 3);
    });
    assert.ok(nodes.length > 1000 && labels.data.filter((label) => sea.includes(label)).length > 10000);
    assert.deepEqual(afloat, []);
    if (name.endsWith('.tif')) {
      assert.ok(Math.abs(graph.width - 349 * 28.5) < 100, `${graph.width} m wide`);
      assert.ok(Math.abs(city.params.bounds[0] + 34.916) < 0.002, String(city.params.bounds));
    }
  });
}
