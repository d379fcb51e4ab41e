// Segments in tiles, from rasters that GDAL makes, as NumPy sees them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { readSafetensors, root, run, scratch, shared, sprawl } from '../e2e/support/cli.mjs';
import { tool, translate, without } from './gdal.mjs';

const PYTHON = '/usr/bin/python3';
const olinda = shared('images/L7_ETMs.tif');
const python = (...args) => tool(PYTHON, [join(root, 'tests/full/check_tiles.py'), ...args.map(String)]);
const segment = (image, params, formats, options) =>
  run({ type: 'segment', params: { image, ...params } }, formats, { threads: 1, ...options });
const submit = (params, flags) =>
  sprawl(['run', '-', '--device', 'cpu', '--threads', '1', ...flags], {
    input: JSON.stringify({ type: 'segment', params }),
  });

/** The scene mirrored to this size, in a GeoTIFF of this type. */
function mirrored(width, height, type, ...options) {
  const path = join(scratch(), 'mirrored.tif');
  python('mirror', olinda, path, width, height, type, ...options);
  return path;
}

describe('segments in tiles', { skip: without('gdal_translate') || (!olinda && 'no shared images') }, () => {
  test('the seams of a real scene do not show, and no pair is left under the threshold', () => {
    const path = mirrored(800, 800, 'Byte');
    for (const [tile, scale, more] of [
      [64, 15, {}],
      [200, 20, { min_size: 30 }],
      [100, 40, { heuristic: 'best' }],
    ]) {
      const { paths } = segment({ path }, { tile_size: tile, scale, ...more }, ['npy']);
      const { seams, cheapest } = JSON.parse(python('judge', path, paths.npy, tile));
      assert.ok(Math.abs(seams - 1) < 0.2, `tiles of ${tile} have ${seams} times the borders`);
      assert.ok(cheapest >= scale ** 2 * (1 - 1e-6), `a pair costs ${cheapest} at scale ${scale}`);
    }
  });

  // A strip has about 8 MB, so these take several. A file that is one piece is read whole.
  test('an image read in strips gives what it gives when it is read whole', () => {
    const params = { tile_size: 96, scales: [40, 80] };
    const tiled = mirrored(600, 700, 'Float64', 'TILED=YES', 'BLOCKXSIZE=64', 'BLOCKYSIZE=64');
    const whole = translate(tiled, '-co BLOCKYSIZE=700 -co COMPRESS=DEFLATE -co ZLEVEL=1');
    const bands = [1, 2, 3, 4, 5, 6].map((band) => ({ path: tiled, band }));
    const { job, paths } = segment({ path: whole }, params, ['safetensors', 'npy'], { view: 'level=1' });
    assert.equal(segment({ path: tiled }, params, [], { threads: 2 }).job.digest, job.digest);
    assert.equal(segment(bands, params).job.digest, job.digest);

    const wanted = JSON.parse(python('measure', tiled, paths.npy));
    const arrays = readSafetensors(readFileSync(paths.safetensors));
    for (const [name, values] of Object.entries(wanted)) {
      assert.equal(arrays[name].data.length, values.length);
      values.forEach((value, i) => assert.ok(Math.abs(arrays[name].data[i] - value) < 1e-9, `${name} ${i}`));
    }
  });

  test('a TIFF that is stored turned is upright in tiles too', () => {
    const digest = (path) => segment({ path }, { tile_size: 96, scale: 60 }, [], { threads: 2 }).job.digest;
    const source = mirrored(400, 500, 'Float64');
    const [upright, ...turned] = [1, 3, 6].map((orientation) => {
      const path = join(scratch(), 'turned.tif');
      python('turn', source, path, orientation);
      return digest(path);
    });
    assert.deepEqual(turned, [upright, upright]);
  });

  test('a job runs in less memory than its image has samples', () => {
    const path = join(scratch(), 'deep.tif');
    tool(
      'gdal_create',
      `-outsize 1200 1200 -bands 16 -ot Float64 -burn 7 -co COMPRESS=DEFLATE -co ZLEVEL=1 ${path}`,
    );
    const flags = ['--max-memory', '170M']; // of 184 MB
    const { status, stdout, stderr } = submit({ image: { path }, shape: 0, tile_size: 128 }, flags);
    assert.equal(status, 0, stderr);
    assert.equal(JSON.parse(stdout).summary.regions, 1);
    assert.match(submit({ image: { path }, shape: 0 }, flags).stderr, /--max-memory/);
  });

  test('above 100 megapixels there are tiles by default', () => {
    const path = join(scratch(), 'empty.tif');
    tool('gdal_create', `-outsize 10001 10000 -a_nodata 0 -co SPARSE_OK=YES -co TILED=YES ${path}`);
    const { status, stdout, stderr } = submit({ image: { path } }, []);
    assert.equal(status, 0, stderr);
    const { params, summary } = JSON.parse(stdout);
    assert.deepEqual([params.tile_size, summary.width, summary.regions], [4096, 10001, 0]);
  });
});
