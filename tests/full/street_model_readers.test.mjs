// Other programs read the street model: Khronos's validator, three.js, Assimp and Blender.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { root, run } from '../e2e/support/cli.mjs';
import { readWithThree, withoutThree } from '../e2e/support/three.mjs';
import { assertValidGlb, readWithAssimp, withoutAssimp } from './mesh_readers.mjs';

const withoutBlender = spawnSync('blender', ['--version']).error ? 'blender is not installed' : false;

const request = { type: 'road', params: { seed: 3, world_width: 2000, landscape: 'river', buildings: true } };
const bbox = 'bbox=800,800,1150,1150';
const streets = `detail=streets&${bbox}`;
const write = (format, view) => run(request, [format], { view });

const countTriangles = (parts) =>
  Object.fromEntries(Object.entries(parts).map(([name, { triangles }]) => [name, triangles.length]));

test('a plain file is valid and needs no extension', async () => {
  const gltf = await assertValidGlb(write('glb', 'detail=streets').files.glb);
  assert.equal(gltf.extensionsUsed, undefined);
  assert.deepEqual(
    gltf.scenes[0].nodes.map((node) => gltf.nodes[node].name),
    ['terrain', 'water', 'streets', 'highways', 'bridges', 'buildings', 'trees', 'lamps'],
  );
  const materials = Object.fromEntries(gltf.materials.map((material) => [material.name, material]));
  assert.equal(Object.keys(materials).length, gltf.materials.length);
  assert.equal(materials.foliage.alphaMode, 'MASK');
  assert.ok(materials.stucco_wall.pbrMetallicRoughness.metallicRoughnessTexture);
});

test('the default city is valid and within its budget when it is compressed', async () => {
  const view = 'detail=streets&compress=true';
  const { glb } = run({ type: 'road', params: { buildings: true } }, ['glb'], { view }).files;
  const gltf = await assertValidGlb(glb);
  assert.deepEqual(gltf.extensionsRequired.toSorted(), [
    'EXT_mesh_gpu_instancing',
    'EXT_meshopt_compression',
    'KHR_mesh_quantization',
  ]);
  const primitives = gltf.meshes.flatMap((mesh) => mesh.primitives);
  const triangles = primitives.reduce((sum, { indices }) => sum + gltf.accessors[indices].count / 3, 0);
  assert.ok(primitives.length <= 40, `${primitives.length} draw calls`);
  assert.ok(triangles <= 2.5e6, `${triangles} triangles`);
  assert.ok(glb.length <= 15e6, `${glb.length} bytes`);
});

/** The codec may start a triangle at any of its corners. */
const middleOf = (triangle, key) =>
  triangle[0][key].map((_, axis) => triangle.reduce((sum, corner) => sum + corner[key][axis], 0) / 3);

test('three.js finds the same model in a compressed file', { skip: withoutThree }, async () => {
  const plain = await readWithThree('glb', write('glb', streets).files.glb);
  const packed = await readWithThree('glb', write('glb', `${streets}&compress=true`).files.glb);
  assert.deepEqual(countTriangles(packed), countTriangles(plain));
  for (const [name, { triangles }] of Object.entries(plain)) {
    // An instance's scale is rounded too.
    const limits = { position: ['trees', 'lamps'].includes(name) ? 0.25 : 0.005, uv: 0.04, color: 0.01 };
    triangles.forEach((triangle, i) => {
      for (const [key, limit] of Object.entries(limits)) {
        const other = middleOf(packed[name].triangles[i], key);
        assert.ok(
          middleOf(triangle, key).every((value, axis) => Math.abs(value - other[axis]) <= limit),
          `${key} in ${name}`,
        );
      }
    });
  }
});

for (const view of [bbox, streets].flatMap((plain) => [plain, `${plain}&compress=true`]))
  test(`_BUILDING picks a building with ${view}`, { skip: withoutThree }, async () => {
    const { buildings } = JSON.parse(write('json').files.json);
    const { glb } = write('glb', `${view}&parts=buildings`).files;
    await assertValidGlb(glb);
    const picked = new Set();
    for (const { building, position } of (await readWithThree('glb', glb)).buildings.triangles.flat()) {
      const nearest = Math.min(
        ...buildings[building].footprint.map(([x, y]) => Math.hypot(x - position[0], y + position[2])),
      );
      assert.ok(nearest < 60, `building ${building} is ${nearest} m away`);
      picked.add(building);
    }
    const isInside = ({ footprint }) => footprint[0].every((metres) => metres >= 800 && metres < 1150);
    assert.ok(picked.size > 20);
    assert.deepEqual(picked, new Set([...buildings.keys()].filter((i) => isInside(buildings[i]))));
  });

test('obj has the same objects, with normals and UVs', { skip: withoutThree || withoutAssimp }, async () => {
  const { files, paths } = run(request, ['obj', 'glb'], { view: 'detail=streets&bbox=900,900,1050,1050' });
  const counts = countTriangles(await readWithThree('glb', files.glb));
  const text = files.obj.toString();
  assert.deepEqual(text.match(/(?<=^o ).*/gm), Object.keys(counts));
  const total = Object.values(counts).reduce((sum, count) => sum + count);
  assert.equal(text.match(/^f( \d+\/\d+\/\d+){3}$/gm).length, total);
  assert.equal(readWithAssimp(paths.obj).faces, total);
});

test(
  'Blender imports it, with its textures and instances',
  { skip: withoutBlender || withoutThree },
  async () => {
    const { files, paths } = write('glb', streets);
    const script = join(root, 'tests/full/import_in_blender.py');
    const { stdout, stderr } = spawnSync('blender', ['-b', '--python', script, '--', paths.glb], {
      encoding: 'utf8',
    });
    const { parts, imageWidths, foliage } = JSON.parse(
      stdout.match(/^FOUND (.*)/m)?.[1] ?? assert.fail(stderr),
    );
    for (const [name, triangles] of Object.entries(countTriangles(await readWithThree('glb', files.glb)))) {
      assert.equal(parts[name].triangles, triangles, name);
      assert.ok(parts[name].hasUvs, name);
    }
    assert.ok(parts.lamps.objects > 10 && parts.lamps.meshes === 1);
    assert.ok(imageWidths.length > 15 && imageWidths.every((width) => width >= 128));
    assert.equal(foliage, 'CLIP');
  },
);
