// Mesh files as three.js reads them, and as Khronos's validator judges them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { assertValidGlb } from '../../full/mesh_readers.mjs';
import { program, readSafetensors, run } from '../support/cli.mjs';
import { dataUrl, decodePng } from '../support/images.mjs';
import { readWithThree, withoutThree as skip } from '../support/three.mjs';

const sample = (...args) => execFileSync(`${program}-sample-scene`, args);
const trianglesOf = (parts) => Object.values(parts).flatMap((part) => part.triangles);

// What `compress` may change each attribute by. A position's depends on the scene.
const rounding = { normal: 0.03, uv: 0, color: 1 / 255 };

const isNear = (a, b, most) => (a && b ? a.every((value, i) => Math.abs(value - b[i]) <= most) : a === b);

/** The order of triangles may differ, and the corner that each begins with, but not the way that it turns. */
function assertSameTriangles(got, wanted, tolerances) {
  assert.equal(got.length, wanted.length);
  const westOf = (triangle) => Math.min(...triangle.map(({ position }) => position[0]));
  const sorted = (list) =>
    list.map((corners) => ({ corners, west: westOf(corners) })).sort((a, b) => a.west - b.west);
  const isSameCorner = (a, b) =>
    Object.entries(tolerances).every(([name, most]) => isNear(a[name], b[name], most));
  const isSame = (a, b) =>
    [0, 1, 2].some((turn) => a.every((corner, i) => isSameCorner(corner, b[(i + turn) % 3])));
  const unmatched = sorted(wanted).reverse();
  for (const { corners } of sorted(got)) {
    const match = unmatched.findLastIndex((other) => isSame(corners, other.corners));
    assert.ok(match >= 0, `the other file has no triangle like ${JSON.stringify(corners)}`);
    unmatched.splice(match, 1);
  }
}

/** Returns the compressed file's JSON. */
async function assertCompressedIsAlike(compressed, plain, positionTolerance) {
  assert.equal((await assertValidGlb(plain)).extensionsUsed, undefined);
  const [got, wanted] = [await readWithThree('glb', compressed), await readWithThree('glb', plain)];
  assert.deepEqual(Object.keys(got), Object.keys(wanted));
  for (const name of Object.keys(wanted))
    assertSameTriangles(got[name].triangles, wanted[name].triangles, {
      position: positionTolerance,
      ...rounding,
    });
  return assertValidGlb(compressed);
}

test('a plain file has a node for each instance, and a compressed one the extension', { skip }, async () => {
  const gltf = await assertCompressedIsAlike(sample('glb', 'compress'), sample('glb'), 40 / 65535);
  assert.deepEqual(gltf.extensionsRequired.sort(), [
    'EXT_mesh_gpu_instancing',
    'EXT_meshopt_compression',
    'KHR_mesh_quantization',
  ]);
  assert.deepEqual([gltf.nodes.length, gltf.meshes.length, gltf.images.length], [3, 3, 1]);
  const { nodes, meshes } = await assertValidGlb(sample('glb'));
  assert.deepEqual([nodes.length, meshes.length], [3 + 3 + 1, 3]);
  // The one rock is scaled by (0.5, 0.25, 1), turned by half a turn about z, and moved to (3, 0, 9).
  const [[red]] = (await readWithThree('glb', sample('glb'))).rocks.triangles;
  assert.deepEqual(
    [red.position, red.color],
    [
      [2.5, -0.25, 10],
      [1, 0, 0],
    ],
  );
});

test('every format puts the instances where glb does', { skip }, async () => {
  const glb = await readWithThree('glb', sample('glb'));
  assert.equal(trianglesOf(glb).length, 2 + 3 * 4 + 4);
  const read = async (format) => readWithThree(format, sample(format));
  assertSameTriangles(trianglesOf(await read('stl')), trianglesOf(glb), { position: 1e-5 });
  assertSameTriangles(trianglesOf(await read('ply')), trianglesOf(glb), { position: 1e-5, normal: 1e-5 });
  const obj = await read('obj');
  assertSameTriangles(obj.rocks.triangles, glb.rocks.triangles, {
    position: 1e-5,
    normal: 1e-3,
    color: 2e-3,
  });
  const upsideDown = (corner) => ({ ...corner, uv: [corner.uv[0], 1 - corner.uv[1]] });
  const trees = obj.trees.triangles.map((triangle) => triangle.map(upsideDown));
  assertSameTriangles(trees, glb.trees.triangles, { position: 1e-5, normal: 1e-3, uv: 0 });
});

/** Has the service decode an image, as a segment job in which only equal pixels merge. Gives `at(u, v)`. */
function decodeTexture({ bytes }) {
  const { files } = run({ type: 'segment', params: { image: dataUrl(bytes), scale: 0.01 } }, ['png'], {
    view: 'stretch=none',
  });
  const { width, height, at } = decodePng(files.png);
  return (u, v) => at(Math.floor(u * width), Math.floor(v * height)).slice(0, 3);
}

test('a texture is a PNG, or compressed a JPEG, and lies the right way up', { skip }, async () => {
  for (const [args, type] of [
    [['glb'], 'image/png'],
    [['glb', 'compress'], 'image/jpeg'],
  ]) {
    const { floor } = await readWithThree('glb', sample(...args));
    assert.equal(floor.material.map.image.mimeType, type);
    const colorAt = decodeTexture(floor.material.map.image);
    for (const {
      position: [x, , z],
      uv,
    } of floor.triangles.flat())
      assert.ok(isNear(colorAt(...uv), z > 0 ? [0, 0, 255] : x < 0 ? [255, 0, 0] : [0, 255, 0], 3));
  }
});

const town = { type: 'road', params: { seed: 7, world_width: 2000, buildings: true } };
const glbOf = (request, view) => run(request, ['glb'], { view }).files.glb;

test('a compressed city is the plain one to a few centimetres, in far fewer bytes', { skip }, async () => {
  const [plain, compressed] = ['false', 'true'].map((it) =>
    glbOf(town, `max_triangles=15000&compress=${it}`),
  );
  await assertCompressedIsAlike(compressed, plain, 0.02);
  assert.ok(compressed.length < plain.length / 3);
  assert.ok(glbOf(town, 'compress=true').length < glbOf(town).length / 3);
});

test('a city too wide for 16 bits keeps its decimetres', { skip }, async () => {
  const wide = { type: 'road', params: { world_width: 40000, world_height: 2000, max_edges: 500 } };
  const [plain, compressed] = ['false', 'true'].map((it) => glbOf(wide, `max_triangles=5000&compress=${it}`));
  await assertCompressedIsAlike(compressed, plain, 0.05);
});

test('a compressed hull keeps its shape, far from the origin or flat', { skip }, async () => {
  const ball = { distribution: 'sphere', count: 2000, dimensions: 3 };
  const far = [
    [0, 0, 0],
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ].map((point) => point.map((value) => value + 1e9));
  for (const points of [ball, far, { ...ball, dimensions: 2, count: 50 }]) {
    const hull = { type: 'hull', params: { points } };
    await assertCompressedIsAlike(glbOf(hull, 'compress=true'), glbOf(hull), 2 / 65535);
  }
});

test("a light city's ground wears the map, with its roads where they are", { skip }, async () => {
  const { files } = run(town, ['glb', 'safetensors'], { view: 'max_triangles=2000' });
  const { terrain, buildings } = await readWithThree('glb', files.glb);
  assert.ok(buildings.triangles.length > 500);
  for (const {
    position: [x, , z],
    uv,
  } of terrain.triangles.flat())
    assert.ok(isNear(uv, [x / 2000, 1 + z / 2000], 1e-6));
  const { width, height, at } = decodePng(terrain.material.map.image.bytes);
  const { positions } = readSafetensors(files.safetensors);
  const texel = (share, side) => Math.min(Math.floor(share * side), side - 1);
  assert.ok(positions.shape[0] > 100);
  for (let node = 0; node < positions.shape[0]; node++) {
    const [x, y] = positions.data.subarray(3 * node);
    const color = at(texel(x / 2000, width), texel(1 - y / 2000, height));
    const isPaved = [
      [0x85, 0x85, 0x8a],
      [0x55, 0x56, 0x5c],
    ].some((road) => isNear(road, color, 25));
    assert.ok(isPaved, `${color} at ${x}, ${y}`);
  }
});
