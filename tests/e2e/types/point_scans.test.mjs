// Points from laser scans (LAS) and from scenes (GLB).
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { program, run } from '../support/cli.mjs';
import { fileOf, read, refusal } from '../support/points.mjs';
import { readWithThree, withoutThree as skip } from '../support/three.mjs';

// prettier-ignore
const solid = [[0, 0, 0.5], [4, 0, 0], [0, 3.25, 0], [0, 0, -2], [5, 5, 5], [-3, -1, -1]];

// The fields' places are those of the ASPRS's specification.
function las({ minor = 2, format = 0, recordSize = 20, count = solid.length, gap = 0 } = {}) {
  const [scales, offsets] = [
    [0.25, 0.125, 0.5],
    [500000, -4000000, 100],
  ];
  const header = Buffer.alloc([227, 227, 227, 235, 375][minor] + gap);
  header.write('LASF');
  header.set([1, minor], 24);
  header.writeUInt16LE(header.length - gap, 94);
  header.writeUInt32LE(header.length, 96);
  header.writeUInt8(format, 104);
  header.writeUInt16LE(recordSize, 105);
  if (minor === 4) header.writeBigUInt64LE(BigInt(count), 247);
  else header.writeUInt32LE(count, 107);
  [...scales, ...offsets].forEach((value, i) => header.writeDoubleLE(value, 131 + 8 * i));
  const records = solid.map((point) => {
    const record = Buffer.alloc(recordSize, 0xee);
    point.forEach((value, axis) => record.writeInt32LE((value - offsets[axis]) / scales[axis], 4 * axis));
    return record;
  });
  return Buffer.concat([header, ...records]);
}

test('LAS is read in every version, by its scales and offsets', () => {
  for (const options of [
    { minor: 0, gap: 2 },
    { minor: 1, format: 1, recordSize: 28 },
    { minor: 2, format: 3, recordSize: 39, gap: 621 },
    { minor: 3, format: 4, recordSize: 57 },
    { minor: 4, format: 6, recordSize: 30 },
  ]) {
    assert.deepEqual(read(fileOf(Buffer.concat([las(options), Buffer.alloc(70)]))).all, solid);
  }
  assert.deepEqual(read(fileOf(las()), ['y', 'x']).all[2], [3.25, 0]);
});

test('a LAS file that cannot be read says why', () => {
  for (const [bytes, message] of [
    [las({ format: 0x83 }), /is a LAZ point cloud, .* unpack it to LAS/],
    [las().subarray(0, -1), /ends after 5 of 6 points/],
    [las().subarray(0, 100), /cut short/],
    [las({ recordSize: 12 }), /header is damaged/],
    [las({ minor: 4, count: 2 ** 40 }), /limit of 100000000 points/],
    [las({ count: 0 }), /holds no points/],
  ]) {
    assert.match(refusal(fileOf(bytes)), message);
  }
});

function chunk(kind, bytes, filler) {
  const padded = Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
  return Buffer.concat([Buffer.from(Uint32Array.of(padded.length).buffer), Buffer.from(kind), padded]);
}

// The mesh's vertices lie between other attributes, and two of its primitives share them.
function glb(changes) {
  const stored = Buffer.from(Float32Array.from(solid.flatMap((point) => [9, ...point, 9])).buffer);
  const primitive = { attributes: { POSITION: 0 } };
  const json = {
    asset: { version: '2.0' },
    buffers: [{ byteLength: stored.length }],
    bufferViews: [{ buffer: 0, byteLength: stored.length, byteStride: 20 }],
    accessors: [{ bufferView: 0, byteOffset: 4, componentType: 5126, type: 'VEC3', count: solid.length }],
    meshes: [{ primitives: [primitive, primitive] }],
    nodes: [{ mesh: 0 }],
    scenes: [{ nodes: [0] }],
    ...changes,
  };
  const chunks = Buffer.concat([
    chunk('JSON', Buffer.from(JSON.stringify(json)), ' '),
    chunk('BIN\0', stored, 0),
  ]);
  return Buffer.concat([
    Buffer.from('glTF'),
    Buffer.from(Uint32Array.of(2, 12 + chunks.length).buffer),
    chunks,
  ]);
}

const summaryOf = (points) => run({ type: 'hull', params: { points } }).job.summary;

async function assertReadAsByThree(bytes) {
  const parts = Object.values(await readWithThree('glb', bytes));
  const corners = parts.flatMap(({ triangles }) => triangles.flat().map(({ position }) => position));
  const [got, wanted] = [read(fileOf(bytes)), read(fileOf(JSON.stringify(corners)))].map(({ all }) =>
    all.filter(Boolean),
  );
  // Rounding may make or unmake a vertex, but it barely changes how far the hull reaches in any direction.
  const reach = (points, way) =>
    Math.max(...points.map((point) => point.reduce((sum, it, axis) => sum + it * way[axis], 0)));
  for (let i = 0; i < 200; i++) {
    const way = [Math.sin(i), Math.sin(2.3 * i), Math.cos(3.7 * i)];
    assert.ok(Math.abs(reach(got, way) - reach(wanted, way)) < 1e-3, `along ${way}`);
  }
}

test("a GLB's vertices are read once each, from its chosen scene", () => {
  assert.deepEqual(read(fileOf(glb())).all, solid);
  assert.deepEqual(read(fileOf(glb({ scenes: undefined }))).all, solid);
  const nodes = [{ mesh: 0, translation: [9, 9, 9] }, { mesh: 0 }];
  assert.deepEqual(
    read(fileOf(glb({ nodes, scenes: [{ nodes: [0] }, { nodes: [1] }], scene: 1 }))).all,
    solid,
  );
});

test('nodes place the vertices as three.js does', { skip }, async () => {
  const nodes = [
    { children: [1, 2], translation: [10, 20, 30], rotation: [0.1, 0.7, -0.5, 0.5], scale: [1, 2, -3] },
    { mesh: 0, matrix: [0, 2, 0, 0, -1, 0, 0, 0, 0, 0, 3, 0, 7, 8, 9, 1] },
    { mesh: 0, rotation: [0.6, 0, 0, 0.8], children: [3] },
    { mesh: 0, translation: [-20, 0, 0] },
  ];
  await assertReadAsByThree(glb({ nodes }));
  assert.equal(summaryOf(fileOf(glb({ nodes }))).points, 3 * solid.length);
});

test('our own scenes are read, compressed and instanced too', { skip }, async () => {
  for (const options of [[], ['compress']])
    await assertReadAsByThree(execFileSync(`${program}-sample-scene`, ['glb', ...options]));
  for (const [request, view] of [
    [{ type: 'coral', params: { particles: 200 } }, 'compress=true'],
    [{ type: 'road', params: { world_width: 600, buildings: true } }, 'max_triangles=20000&compress=true'],
  ]) {
    await assertReadAsByThree(run(request, ['glb'], { view }).files.glb);
  }
});

test('a GLB that cannot be read says why, and opens nothing', () => {
  const beside = fileOf(Buffer.alloc(1000)).path;
  const accessors = (changes) => [{ bufferView: 0, componentType: 5126, type: 'VEC3', count: 6, ...changes }];
  const draco = { attributes: { POSITION: 0 }, extensions: { KHR_draco_mesh_compression: {} } };
  const packing = { buffer: 0, byteLength: 120, byteStride: 12, count: 6, mode: 'ATTRIBUTES' };
  const packed = (changes) => [{ extensions: { EXT_meshopt_compression: { ...packing, ...changes } } }];
  const chain = Array.from({ length: 300 }, (_, i) => (i < 299 ? { children: [i + 1] } : { mesh: 0 }));
  for (const [bytes, message] of [
    [glb({ buffers: [{ byteLength: 1000, uri: beside }] }), /vertices are not in the file itself/],
    [glb({ meshes: [{ primitives: [draco] }], accessors: accessors({ bufferView: undefined }) }), /Draco/],
    [glb({ accessors: accessors({ sparse: {} }) }), /sparse/],
    [glb({ accessors: accessors({ count: 7 }) }), /runs past its bytes/],
    [glb({ accessors: accessors({ count: 2e8 }) }), /limit of 100000000 points/],
    [glb({ bufferViews: packed() }), /compressed vertices are damaged/],
    [glb({ bufferViews: packed({ count: 1e8 }) }), /claims more vertices than it can hold/],
    [glb({ nodes: [{ mesh: 0, children: [0] }] }), /do not form trees/],
    [glb({ nodes: [{ mesh: 1 }] }), /out of range/],
    [glb({ nodes: [{ mesh: 0, scale: [1, 2] }] }), /place is not numbers/],
    [glb({ nodes: chain }), /nested deeper than the limit of 256/],
    [glb({ nodes: [{}] }), /holds no points/],
    [glb().subarray(0, -8), /cut short/],
    [glb().subarray(0, 60), /JSON is damaged/],
  ]) {
    assert.match(refusal(fileOf(bytes)), message);
  }
});
