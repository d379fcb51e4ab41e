import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from '../e2e/cli.mjs';
import { assertValidGlb, readWithAssimp, withoutAssimp } from './mesh_readers.mjs';

const request = { type: 'coral', params: { form: 'branching', particles: 2000 } };

for (const view of ['style=smooth', 'style=voxels', 'style=cubes', 'size=80&min_thickness=1.2&base=true']) {
  test(`the glTF validator accepts a coral with ${view}`, async () => {
    const gltf = await assertValidGlb(run(request, ['glb'], { view }).files.glb);
    assert.equal(gltf.nodes[0].name, 'coral');
    assert.ok('COLOR_0' in gltf.meshes[0].primitives[0].attributes);
  });

  test(`Assimp reads one solid from every format with ${view}`, { skip: withoutAssimp }, () => {
    const { files, paths } = run(request, ['obj', 'glb', 'ply', 'stl'], { view });
    const stl = readWithAssimp(paths.stl);
    assert.equal(stl.faces, files.stl.readUInt32LE(80));
    const upright = [stl.low[0], stl.low[2], -stl.high[1], stl.high[0], stl.high[2], -stl.low[1]];
    for (const format of ['obj', 'glb', 'ply']) {
      const { meshes, faces, low, high } = readWithAssimp(paths[format]);
      assert.deepEqual({ meshes, faces }, { meshes: 1, faces: stl.faces }, format);
      [...low, ...high].forEach((value, i) => assert.ok(Math.abs(value - upright[i]) < 0.002, format));
    }
  });
}

test('a hundred thousand particles have the radius of DLA', () => {
  let mean = 0;
  for (let seed = 0; seed < 30; seed++) {
    const { job } = run({ type: 'coral', params: { particles: 1e5, seed } });
    mean += job.summary.radius_of_gyration / 30;
  }
  assert.ok(Math.abs(mean / 66.4 - 1) < 0.02, `the mean radius is ${mean}`);
});
