// Colliders: what holds of their parts, how they behave in a physics engine, and the files that they take and give.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import rapier from '@dimforge/rapier3d-compat';
import { run, sprawl } from '../support/cli.mjs';
import { fileOf } from '../support/points.mjs';
import {
  BEAM,
  CUBE,
  CUP,
  RING,
  assertClosedAndConvex,
  assertHolds,
  fanned,
  holder,
  lathe,
  moved,
  pairs,
  range,
  readStl,
} from '../support/solids.mjs';

const SLACK = 1e-8;

/** Makes a collider, and checks all that holds of any. `surface` is the mesh itself, if that is given as a file. */
function collide(params, { slack = SLACK, surface = params.mesh, formats = [] } = {}) {
  const { job, files, paths } = run({ type: 'collider', params }, ['json', ...formats]);
  const { parts } = JSON.parse(files.json);
  assert.ok(parts.length === job.summary.parts && parts.length <= job.params.max_parts);
  for (const part of parts) {
    assert.ok(part.vertices.length <= job.params.max_vertices);
    assertClosedAndConvex(part, slack);
  }
  if (surface.faces) assertHolds(parts, surface, slack);
  return { ...job.summary, parts, files, paths, holds: holder(parts, slack) };
}

function refusal(params) {
  const { status, stderr } = sprawl(['run', '-'], { input: JSON.stringify({ type: 'collider', params }) });
  assert.ok(status === 1 || status === 2);
  return stderr;
}

/** Where a ball is, three seconds after it was dropped on the parts. */
async function dropBall(parts, radius, from) {
  await rapier.init();
  const world = new rapier.World({ x: 0, y: -9.81, z: 0 });
  for (const { vertices } of parts)
    world.createCollider(rapier.ColliderDesc.convexHull(new Float32Array(vertices.flat())));
  const ball = world.createRigidBody(
    rapier.RigidBodyDesc.dynamic()
      .setTranslation(...from)
      .setCcdEnabled(true),
  );
  world.createCollider(rapier.ColliderDesc.ball(radius), ball);
  for (let step = 0; step < 180; step++) world.step();
  return ball.translation();
}

test('a ball that is dropped into a cup stays in it, but lies on top of its hull', async () => {
  const cup = collide({ mesh: CUP });
  const { x, y, z } = await dropBall(cup.parts, 0.3, [0.2, 4, 0.1]);
  assert.ok(Math.hypot(x, z) < 0.7 && Math.abs(y - 0.45) < 0.05, `the ball is at ${[x, y, z]}`);
  assert.ok(cup.deviation < 0.015);
  assert.ok((await dropBall(collide({ mesh: CUP, max_parts: 1 }).parts, 0.3, [0.2, 4, 0.1])).y > 2.2);
});

test('a ball falls through a ring, unless it is too large', async () => {
  const { parts } = collide({ mesh: RING, max_vertices: 32 });
  assert.ok((await dropBall(parts, 0.65, [0, 2, 0])).y < -10);
  assert.ok((await dropBall(parts, 0.9, [0, 2, 0])).y > 0);
});

test('a convex mesh is its own collider, and a beam is two boxes', () => {
  const cube = collide({ mesh: CUBE, tolerance: 0, max_vertices: 8, max_parts: 4 });
  assert.deepEqual([cube.parts.length, cube.volume, cube.deviation], [1, 1, 0]);
  const beam = collide({ mesh: BEAM }, { surface: {} });
  assert.ok(beam.parts.length === 2 && Math.abs(beam.volume - 5) < 0.01, JSON.stringify(beam.volume));
  assert.ok(!beam.holds([1.3, 1.3, 0]));
});

test('a looser tolerance gives fewer parts, and eight vertices still hold the mesh', () => {
  const [loose, tight] = [0.08, 0.02].map((tolerance) => collide({ mesh: RING, tolerance }));
  assert.ok(loose.parts.length < tight.parts.length && loose.deviation < 0.08 && tight.deviation < 0.025);
  collide({ mesh: RING, max_parts: 3, max_vertices: 8 });
});

test('a mesh with a hole is filled, and so are doubled and inverted ones; an open bin is not', () => {
  const dumbbell = lathe(pairs(0, 0, 1, 0.3, 1, 1, 0.3, 1.5, 1, 2, 1, 2.7, 0, 3), 12);
  const flipped = dumbbell.faces.map((face) => [...face].reverse());
  const variants = [
    dumbbell.faces.slice(1),
    flipped,
    [...dumbbell.faces, ...dumbbell.faces],
    [...dumbbell.faces, ...flipped],
  ];
  for (const faces of variants) {
    const { holds, parts, deviation } = collide({ mesh: { ...dumbbell, faces }, max_parts: 4 });
    assert.ok(holds([0, 0.7, 0]) && holds([0, 2.3, 0]) && !holds([0.6, 1.5, 0]));
    assert.ok(parts.length <= 3 && deviation < 0.02, `${parts.length} parts stray ${deviation}`);
  }
  assert.ok(!collide({ mesh: lathe(pairs(0, 0, 1, 0, 1, 2), 6), max_parts: 12 }).holds([0, 0.5, 0]));
});

test('flat, tiny and far-off meshes work', () => {
  const washer = collide({ mesh: lathe(pairs(1, 0, 0.6, 0), 8), max_parts: 12 });
  assert.ok(!washer.holds([0, 0, 0]) && !washer.holds([0.8, 0.01, 0]));
  const [triangle, line] = [
    [0, 1, 2],
    [0, 0, 0],
  ].map((last) => ({ vertices: [[0, 0, 0], [1, 2, 3], last], faces: [[0, 1, 2]] }));
  for (const mesh of [triangle, line]) assert.equal(collide({ mesh, max_parts: 2 }).parts.length, 1);
  collide({ mesh: moved(RING, (at) => at.map((value) => value * 1e-30)), max_parts: 4 }, { slack: 1e-38 });
  const far = collide(
    { mesh: moved(RING, ([x, y, z]) => [x + 1e9, y - 3e8, z]), max_parts: 6 },
    { slack: 1e-6 },
  );
  assert.ok(!far.holds([1e9, -3e8, 0]));
});

function binaryPly({ vertices, faces }) {
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${vertices.length}\nproperty float x\nproperty float y\nproperty float z\nelement face ${faces.length}\nproperty list uchar uchar vertex_indices\nend_header\n`;
  return Buffer.concat([
    Buffer.from(header),
    Buffer.from(new Float32Array(vertices.flat()).buffer),
    Buffer.from(faces.flatMap((face) => [face.length, ...face])),
  ]);
}

test('OBJ and PLY give their faces, concave ones too, and vertices that none uses do not count', () => {
  const { vertices, faces } = BEAM;
  const rows = (list, prefix) => list.map((row) => `${prefix(row)}${row.join(' ')}\r\n`).join('');
  const obj = `v 50 50 50\n${rows(vertices, () => 'v ')}${rows(
    faces.map((face) => face.map((corner, i) => (i % 2 ? `${corner + 2}/1/1` : corner - 12))),
    () => 'f ',
  )}`;
  const ply = `ply\nformat ascii 1.0\nelement face ${faces.length}\nproperty list uchar int vertex_index\nelement vertex 12\nproperty int x\nproperty int y\nproperty int z\nend_header\n${rows(faces, (face) => `${face.length} `)}${rows(vertices, () => '')}`;
  for (const bytes of [obj, ply, binaryPly(BEAM)])
    assert.ok(Math.abs(collide({ mesh: fileOf(bytes), max_parts: 2 }).volume - 5) < 0.01);
});

test('each of its mesh files can be read back, and names its parts for an engine', () => {
  const request = { type: 'collider', params: { mesh: BEAM, max_parts: 2 } };
  const { paths, files } = run(request, ['stl', 'glb', 'obj'], { view: 'names=godot' });
  const packed = run(request, ['glb'], { view: 'names=unreal&compress=true' });
  for (const path of [paths.stl, paths.glb, packed.paths.glb])
    assert.ok(Math.abs(collide({ mesh: { path }, max_parts: 2 }).volume - 5) < 0.05, path);
  assert.deepEqual(String(files.obj).match(/^o .*/gm), ['o part_00-convcolonly', 'o part_01-convcolonly']);
  assert.match(files.glb.toString('latin1'), /"name":"part_01-convcolonly"/);
  assert.match(packed.files.glb.toString('latin1'), /"name":"UCX_mesh_01"/);
});

test("a coral's collider and its hull fit its own stl", () => {
  const coral = run({ type: 'coral', params: { form: 'branching', particles: 600 } }, [
    'safetensors',
    'stl',
    'json',
  ]);
  const source = { path: coral.paths.safetensors };
  const { parts, files } = collide({ mesh: source, max_parts: 6 }, { formats: ['stl'] });
  const upright = ([x, y, z]) => [x, 0 - z, y];
  const turned = parts.map((part) => moved(part, upright));
  assertHolds(turned, readStl(coral.files.stl), SLACK);
  assert.deepEqual(
    readStl(files.stl).vertices[0],
    turned[0].vertices[turned[0].faces[0][0]].map(Math.fround),
  );

  const { positions } = JSON.parse(coral.files.json);
  const hullOf = (points) =>
    holder([readStl(run({ type: 'hull', params: { points } }, ['stl']).files.stl)], SLACK);
  assert.ok(positions.map(upright).every(hullOf(source)));
  assert.ok(positions.every(hullOf(positions)));
});

test('points get one part, and are refused if more are asked for', () => {
  const sphere = range(500).map((i) => {
    const y = i / 250 - 0.998;
    return [Math.sqrt(1 - y * y) * Math.cos(2.4 * i), y, Math.sqrt(1 - y * y) * Math.sin(2.4 * i)];
  });
  const { holds, volume } = collide({ mesh: sphere, max_parts: 1 });
  assert.ok(sphere.every(holds) && volume < (1.12 * 4 * Math.PI) / 3);
  assert.ok(collide({ mesh: pairs(0, 0, 1, 0, 0, 1), max_parts: 1 }).holds([0.2, 0.2, 0]));
  for (const mesh of [sphere, fileOf('v 0 0 0\nv 1 0 0\nv 0 1 0\n'), fileOf('x,y,z\n1,2,3\n')])
    assert.match(refusal({ mesh }), /params.mesh holds no triangles.*"max_parts": 1/);
});

test('a faulty mesh is refused with the cause', () => {
  const { vertices } = CUBE;
  assert.match(refusal({ mesh: { vertices, faces: [[0, 1, 8]] } }), /corner is not one of its 8 vertices/);
  assert.match(
    refusal({ mesh: fileOf('v 0 0 0\nv 1 0 0\nv 0 1 0\nf 0 1 2\n') }),
    /corner is not one of its vertices/,
  );
  assert.match(refusal({ mesh: fileOf('v 0 0 0\nf 1 one 1\n') }), /not a number at line 2/);
  assert.match(
    refusal({ mesh: fileOf(binaryPly(fanned(CUBE)).subarray(0, -3)) }),
    /ends after 11 of 12 rows/,
  );
  assert.match(refusal({ mesh: moved(CUBE, () => [1, 2, 3]) }), /all of it is at one point/);
  assert.match(refusal({ mesh: moved(CUBE, ([, y, z]) => [1e18, y, z]) }), /times its size from the origin/);
  for (const mesh of [
    { vertices, faces: [0, 1, 2] },
    { faces: [0, 1, 2], vertices },
  ])
    assert.match(refusal({ mesh }), /"faces" that are not lists of corners/);
});
