import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { run } from '../e2e/support/cli.mjs';
import { assertValidGlb, readWithAssimp, withoutAssimp } from './mesh_readers.mjs';
import { call, without } from './programs.mjs';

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

test('a reef for a web page is valid, under 6 MB, and has a named part for each colony', async () => {
  const view = 'max_triangles=300000&compress=true&surface=polyps';
  const { glb } = run({ type: 'coral', params: { form: 'reef' } }, ['glb'], { view }).files;
  const { nodes, materials } = await assertValidGlb(glb);
  assert.ok(glb.length < 6e6, `it has ${glb.length} bytes`);
  const names = new Set(nodes.filter(({ mesh }) => mesh !== undefined).map(({ name }) => name));
  assert.ok(names.size === 33 && names.has('rock'), [...names].join());
  assert.ok(materials.every(({ normalTexture }) => normalTexture));
});

test('the glTF validator accepts polyps on a plain glb', async () => {
  const { glb } = run(request, ['glb'], { view: 'surface=polyps&max_triangles=10000' }).files;
  assert.ok('TANGENT' in (await assertValidGlb(glb)).meshes[0].primitives[0].attributes);
});

const LAYER = 0.8; // mm; thick, to be quick
const FORMS = 'classic branching table fan massive column staghorn brain cauliflower plate reef'.split(' ');

for (const form of FORMS) {
  test(`PrusaSlicer slices a ${form} without repair`, { skip: without('prusa-slicer', '--help') }, () => {
    const params = { form, particles: form === 'reef' ? 20000 : 2500, ...(form === 'reef' && { seeds: 9 }) };
    const view = 'size=80&min_thickness=1.2&base=true';
    const { stl } = run({ type: 'coral', params }, ['stl'], { view }).paths;
    const report = call('prusa-slicer', '--info', stl);
    assert.match(report, /manifold = yes\nnumber_of_parts = +1\n/); // repairs would be listed between the two
    const coarse = [
      `--layer-height=${LAYER}`,
      `--first-layer-height=${LAYER}`,
      '--nozzle-diameter=0.8',
      '--perimeters=1',
    ];
    call('prusa-slicer', '--export-gcode', ...coarse, '--fill-density=0', '-o', `${stl}.gcode`, stl);
    const layers = readFileSync(`${stl}.gcode`, 'latin1').match(/^;LAYER_CHANGE/gm).length;
    assert.ok(
      Math.abs(LAYER * layers - Number(report.match(/size_z = (.*)/)[1])) <= 2,
      `it has ${layers} layers`,
    );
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
