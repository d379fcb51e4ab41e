import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { run } from '../e2e/support/cli.mjs';
import { assertValidGlb, readWithAssimp, withoutAssimp } from './mesh_readers.mjs';

const request = { type: 'coral', params: { form: 'branching', particles: 2000 } };

const budget = 4000;
const wholeViews = ['style=smooth', 'style=voxels', 'style=cubes', 'size=80&min_thickness=1.2&base=true'];
const lightViews = wholeViews.map((view) => `${view}&max_triangles=${budget}`);

for (const view of [...wholeViews, ...lightViews]) {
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

/** The faces at each edge of a mesh file, once Assimp has turned it into STL. Equal points are joined. */
function countFacesAtEdges(path) {
  assert.equal(spawnSync('assimp', ['export', path, `${path}.stl`, '-fstlb']).status, 0);
  const stl = readFileSync(`${path}.stl`);
  const counts = new Map();
  for (let face = 84; face < stl.length; face += 50) {
    const corners = [12, 24, 36].map((at) =>
      [0, 4, 8].map((axis) => stl.readFloatLE(face + at + axis)).join(),
    );
    corners.forEach((corner, i) => {
      const edge = [corner, corners[(i + 1) % 3]].sort().join(' ');
      counts.set(edge, (counts.get(edge) ?? 0) + 1);
    });
  }
  return [...counts.values()];
}

for (const view of lightViews) {
  test(`every format is closed and within its budget with ${view}`, { skip: withoutAssimp }, () => {
    for (const path of Object.values(run(request, ['obj', 'glb', 'ply', 'stl'], { view }).paths)) {
      const { faces } = readWithAssimp(path);
      assert.ok(faces <= budget && faces >= 0.7 * budget, `${path} has ${faces} faces`);
      assert.deepEqual(countFacesAtEdges(path), Array(1.5 * faces).fill(2), path);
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
