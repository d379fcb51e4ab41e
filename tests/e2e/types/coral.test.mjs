import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inflateSync } from 'node:zlib';
import { readSafetensors, run } from '../support/cli.mjs';
import { assertProblem, serve } from '../support/server.mjs';

const request = { type: 'coral', params: { form: 'branching', particles: 600, seed: 2 } };

/** The alpha of each pixel of an 8-bit RGBA PNG. */
function readAlpha(png) {
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  assert.deepEqual([png[24], png[25]], [8, 6]);
  const chunks = [];
  for (let at = 8; at < png.length; at += 12 + png.readUInt32BE(at)) {
    if (png.toString('latin1', at + 4, at + 8) !== 'IDAT') continue;
    chunks.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
  }
  const rows = inflateSync(Buffer.concat(chunks));
  const alpha = new Uint8Array(width * height);
  for (let i = 0; i < alpha.length; i++) {
    const [x, start] = [i % width, Math.floor(i / width) * (4 * width + 1)];
    const [left, up] = [x ? alpha[i - 1] : 0, alpha[i - width] ?? 0];
    const corner = x ? (alpha[i - width - 1] ?? 0) : 0;
    const miss = (value) => Math.abs(left + up - corner - value);
    const paeth = [left, up, corner].sort((a, b) => miss(a) - miss(b))[0];
    alpha[i] = rows[start + 4 * x + 4] + [0, left, up, (left + up) >> 1, paeth][rows[start]];
  }
  return { width, height, alpha };
}

test('json and safetensors hold the same coral, and its params repeat it', () => {
  const { job, files } = run(request, ['json', 'safetensors']);
  const { positions, parents } = JSON.parse(files.json);
  const arrays = readSafetensors(files.safetensors);
  assert.deepEqual([arrays.positions.dtype, arrays.positions.shape], ['I32', [600, 3]]);
  assert.deepEqual([...arrays.positions.data], positions.flat());
  assert.deepEqual([...arrays.parents.data], parents);
  assert.deepEqual([positions[0], parents[0]], [[0, 0, 0], -1]);
  assert.deepEqual([job.params.substrate, job.params.seeds, job.params.drift], [true, 1, [0, -0.01, 0]]);
  assert.equal(run({ type: 'coral', params: job.params }).job.digest, job.digest);

  const start = JSON.parse(run(request, ['json'], { view: 'upto=50' }).files.json);
  assert.deepEqual(start, { positions: positions.slice(0, 50), parents: parents.slice(0, 50) });
});

test('options that cannot go together are refused while the job still runs', async (t) => {
  const server = await serve(t);
  const { links } = await server.submit({ type: 'coral', params: { particles: 1e7 }, device: 'cpu' });
  const answer = await server.get(`${links.self.split('?')[0]}/result.stl?style=voxels&base=true&wait=60`);
  assertProblem(answer, 422, 'invalid_input', /base needs style=smooth/);
  assert.match((await server.get(links.self)).json.status, /queued|running/);
});

test('every format has the same bytes on any number of threads', () => {
  const formats = ['png', 'obj', 'glb', 'ply', 'stl'];
  const [one, three] = [1, 3].map((threads) => run(request, formats, { threads }).files);
  for (const format of formats) assert.ok(one[format].equals(three[format]), format);
});

test('a mesh is mottled about the colour asked for', () => {
  const lines = run(request, ['obj'], { view: 'color=#2040f0' }).files.obj.toString().split('\n');
  const colors = lines
    .filter((line) => line.startsWith('v '))
    .map((line) => line.split(' ').slice(4).map(Number));
  assert.ok(new Set(colors.map(String)).size > 500);
  assert.ok(colors.filter(([red, , blue]) => blue > 2 * red).length > colors.length / 2);
});

test('frames of the growth share one camera', () => {
  const [early, whole] = [100, 600].map((upto) => {
    const view = `width=160&height=120&background=transparent&style=voxels&upto=${upto}`;
    return readAlpha(run(request, ['png'], { view }).files.png);
  });
  assert.deepEqual([whole.width, whole.height], [160, 120]);
  const solid = ({ alpha }) => [...alpha.keys()].filter((i) => alpha[i] === 255);
  assert.ok(solid(early).length > 100 && solid(early).length < solid(whole).length / 2);
  assert.ok(solid(early).every((i) => whole.alpha[i] === 255));

  const rows = solid(whole).map((i) => Math.floor(i / 160));
  const [top, bottom] = [Math.min(...rows), Math.max(...rows)];
  assert.ok(top > 0 && bottom < 119 && bottom - top > 80, `the coral spans rows ${top} to ${bottom}`);
});

test('an eye sees a particle where a pinhole camera would', () => {
  const [width, height, fov, eye] = [240, 160, 40, [1.5, -1, 12]];
  const camera = `eye=${eye}&look_at=${eye[0]},${eye[1]},0&fov=${fov}`;
  const view = `width=${width}&height=${height}&background=transparent&style=voxels&upto=1&${camera}`;
  const { alpha } = readAlpha(run(request, ['png'], { view }).files.png);
  const solid = [...alpha.keys()].filter((i) => alpha[i] === 255);
  const seen = [solid.map((i) => i % width), solid.map((i) => Math.floor(i / width))];

  const focalLength = height / 2 / Math.tan((fov * Math.PI) / 360);
  const offsets = (axis) =>
    [-0.5, 0.5].flatMap((side) => [-0.5, 0.5].map((z) => (focalLength * (side - eye[axis])) / (eye[2] - z)));
  const wanted = [offsets(0).map((x) => width / 2 + x), offsets(1).map((y) => height / 2 - y)];
  for (const axis of [0, 1]) {
    assert.ok(Math.abs(Math.min(...seen[axis]) - Math.min(...wanted[axis])) < 1.5);
    assert.ok(Math.abs(Math.max(...seen[axis]) + 1 - Math.max(...wanted[axis])) < 1.5);
  }
});
