// Large generic sets, made by Qhull's rbox, against Qhull itself. The points of rbox's cubes lie in rows,
// which Qhull's tolerance merges, so hulls are compared on its round sets.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { run, scratch } from '../e2e/support/cli.mjs';
import { assertValidGlb, readWithAssimp, withoutAssimp } from './mesh_readers.mjs';

const skip = spawnSync('rbox', ['1']).error ? 'Qhull is not installed' : false;
const output = (program, args, input) =>
  execFileSync(program, args, { input, encoding: 'utf8', maxBuffer: 1 << 28 });
const rows = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));

function rbox(recipe) {
  const path = join(scratch(), 'points.txt');
  writeFileSync(path, output('rbox', [...recipe.split(' '), 't7']));
  return path;
}

const fromLowest = (face) => String(face.map((_, i) => face[(face.indexOf(Math.min(...face)) + i) % 3]));

for (const recipe of [
  '500000 D2 s W0.3',
  '3000 D2 s',
  '500000 D3 s W0.9',
  '200000 D3 s W0.1',
  '50000 D3 s',
  '20000 D3 L4 s',
]) {
  test(`the hull of rbox ${recipe} is Qhull's`, { skip }, () => {
    const path = rbox(recipe);
    const qconvex = (...options) => rows(output('qconvex', options, readFileSync(path))).slice(1);
    const hull = JSON.parse(run({ type: 'hull', params: { points: { path } } }, ['json']).files.json);
    assert.deepEqual(new Set(hull.indices), new Set(qconvex('Fx').flat()));
    const [[, boundary, content]] = qconvex('FS');
    const ours = hull.dimensions === 2 ? [hull.perimeter, hull.area] : [hull.area, hull.volume];
    assert.ok(Math.abs(ours[0] / boundary - 1) < 1e-10 && Math.abs(ours[1] / content - 1) < 1e-10);
    if (hull.dimensions === 2) return;
    // Qhull lists a face clockwise from outside.
    const theirs = qconvex('Qt', 'i').map((face) => fromLowest(face.reverse()));
    const faces = hull.faces.map((face) => String(face.map((corner) => hull.indices[corner])));
    assert.deepEqual(faces.sort(), theirs.sort());
  });
}

for (const recipe of ['100000 D2', '20000 D3']) {
  test(`the closest pair of rbox ${recipe} is the shortest edge of Qhull's triangulation`, { skip }, () => {
    const path = rbox(recipe);
    const points = rows(readFileSync(path, 'utf8')).slice(2);
    let best = { distance: Infinity };
    for (const simplex of rows(output('qdelaunay', ['Qt', 'i'], readFileSync(path))).slice(1)) {
      for (const i of simplex) {
        for (const j of simplex.filter((other) => other > i)) {
          const distance = Math.hypot(...points[i].map((value, axis) => value - points[j][axis]));
          if (distance < best.distance) best = { distance, indices: [i, j] };
        }
      }
    }
    const { summary } = run({ type: 'closest_pair', params: { points: { path } } }).job;
    assert.deepEqual(summary.indices, best.indices);
    assert.ok(Math.abs(summary.distance / best.distance - 1) < 1e-14);
  });
}

test("other programs read a hull's meshes", { skip: withoutAssimp }, async () => {
  const points = { distribution: 'sphere', count: 100000, dimensions: 3 };
  const { job, files, paths } = run({ type: 'hull', params: { points } }, ['obj', 'glb', 'ply', 'stl']);
  await assertValidGlb(files.glb);
  for (const path of Object.values(paths)) assert.equal(readWithAssimp(path).faces, job.summary.faces);
});
