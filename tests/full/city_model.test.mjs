// A city's model in a physics engine, and its rasters as GDAL reads them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import RAPIER from '@dimforge/rapier3d-compat';
import { run, shared } from '../e2e/support/cli.mjs';
import { readSamples } from './gdal.mjs';
import { assertValidGlb } from './mesh_readers.mjs';
import { call, withoutGdal } from './programs.mjs';

const BALL_RADIUS = 0.25; // metres
const DROP = 0.4;
const STEPS = 120; // two seconds
const BALLS = 1500;
const ON_THE_GRAPH = 0.05;
const LARGEST_STEP = 2.5; // between roads that overlap where they part sharply; a free ball falls 20 m

const road = (params) => ({ type: 'road', params });
const monaco = shared('scenes/monaco');

function readCollision(bytes) {
  const jsonSize = bytes.readUInt32LE(12);
  const { meshes, accessors, bufferViews } = JSON.parse(bytes.toString('utf8', 20, 20 + jsonSize));
  const read = (index, width) => {
    const { bufferView, byteOffset = 0, count, componentType } = accessors[index];
    const Type = { 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array }[componentType];
    const start = 28 + jsonSize + (bufferViews[bufferView].byteOffset ?? 0) + byteOffset;
    return new Type(
      new Uint8Array(bytes.subarray(start, start + count * width * Type.BYTES_PER_ELEMENT)).buffer,
    );
  };
  assert.deepEqual(
    meshes.map(({ name }) => name),
    ['collision'],
  );
  const [{ attributes, indices }] = meshes[0].primitives;
  assert.deepEqual(Object.keys(attributes), ['POSITION']);
  return [read(attributes.POSITION, 3), Uint32Array.from(read(indices, 1))];
}

/** Points spread over the edges, their nodes included: on the middle line, and to either side of it. */
function pointsOnRoads({ nodes, edges }) {
  const chosen = edges.filter((edge, index) => edge.bridge || index % Math.ceil(edges.length / BALLS) === 0);
  return chosen.map(({ source, target, length, width }, index) => {
    const [from, to] = [nodes[source], nodes[target]];
    const share = [0.5, 0, 0.13, 1, 0.71][index % 5];
    const aside = share > 0 && share < 1 ? (((index % 3) - 1) * 0.3 * width) / length : 0;
    const along = (key) => from[key] + share * (to[key] - from[key]);
    return {
      aside,
      x: along('x') - aside * (to.y - from.y),
      y: along('z'),
      z: -(along('y') + aside * (to.x - from.x)),
    };
  });
}

/** Returns how far above its point each ball comes to rest. A ball may fall, but not roll downhill. */
async function dropBalls(mesh, points) {
  await RAPIER.init();
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  world.createCollider(RAPIER.ColliderDesc.trimesh(...mesh));
  const passesOtherBalls = 0x00020001;
  const balls = points.map(({ x, y, z }) => {
    const description = RAPIER.RigidBodyDesc.dynamic().setTranslation(x, y + BALL_RADIUS + DROP, z);
    const ball = world.createRigidBody(description.enabledTranslations(false, true, false));
    world.createCollider(RAPIER.ColliderDesc.ball(BALL_RADIUS).setCollisionGroups(passesOtherBalls), ball);
    return ball;
  });
  for (let step = 0; step < STEPS; step++) world.step();
  const heights = balls.map((ball, index) => ball.translation().y - BALL_RADIUS - points[index].y);
  world.free();
  return heights;
}

async function checkBalls(request, detail) {
  const points = pointsOnRoads(JSON.parse(run(request, ['json']).files.json));
  const { glb } = run(request, ['glb'], { view: `detail=${detail}&parts=collision` }).files;
  const heights = await dropBalls(readCollision(glb), points);
  assert.ok(points.length > 300);
  assert.deepEqual(
    points.filter((point, index) => !(Math.abs(heights[index]) < LARGEST_STEP)),
    [],
  );
  // Beside the middle line, a junction's surface passes from one road's grade to another's.
  const middles = heights.filter((height, index) => points[index].aside === 0);
  const share = middles.filter((height) => Math.abs(height) <= ON_THE_GRAPH).length / middles.length;
  assert.ok(share > 0.99, String(share));
}

for (const detail of ['streets', 'blocks']) {
  test(`a ball dropped on a road or a bridge of detail=${detail} rests on it`, () =>
    checkBalls(road({ landscape: 'river', world_width: 3000, buildings: true }), detail));
}

test('so does one on a hillside', { skip: !monaco && 'there is no scene of Monaco' }, () => {
  const map = (name) => ({ path: `${monaco}/${name}.png` });
  const maps = {
    elevation_map: map('elevation'),
    water_bodies_map: map('water'),
    population_density_map: map('population'),
  };
  return checkBalls(
    road({ ...maps, world_width: 2560, elevation_range: [0, 765], buildings: true }),
    'streets',
  );
});

test('windows are valid glTF, even one with nothing in it', async () => {
  const request = road({ landscape: 'plain', world_width: 1500, buildings: true });
  const parts = 'terrain,water,streets,highways,bridges,buildings,trees,lamps,collision';
  for (const detail of ['streets', 'blocks'])
    for (const view of [`bbox=600,600,900,900&parts=${parts}`, 'bbox=0,0,1,1&parts=bridges'])
      await assertValidGlb(run(request, ['glb'], { view: `detail=${detail}&${view}` }).files.glb);
});

test(
  'GDAL finds the same heights in png, raw and tiff, and the tiff in its place',
  { skip: withoutGdal },
  () => {
    const bounds = [11.5, 48.1, 11.53, 48.11];
    const request = road({ landscape: 'valley', bounds });
    const size = 'width=201&height=101';
    const { job, files, paths } = run(request, ['raw', 'tiff'], { view: size });
    const { png } = run(request, ['png'], { view: `channel=height&${size}` }).paths;
    const raw = new Uint16Array(new Uint8Array(files.raw).buffer);
    assert.deepEqual([...readSamples(png)], [...raw]);
    const [low, high] = job.summary.height_range;
    assert.ok(high - low > 20 && new Set(raw).size > 1000);
    for (const [index, metres] of readSamples(paths.tiff).entries())
      assert.ok(Math.abs(Math.max(metres, low) - (low + ((high - low) * raw[index]) / 65535)) < 0.01);

    const {
      geoTransform: steps,
      coordinateSystem,
      bands,
    } = JSON.parse(call('gdalinfo', '-json', paths.tiff));
    assert.match(coordinateSystem.wkt, /ID\["EPSG",4326\]/);
    assert.equal(bands[0].type, 'Float32');
    const centres = [0.5, 100.5, 200.5, 0.5].map((at, i) =>
      i % 2 ? steps[3] + at * steps[5] : steps[0] + at * steps[1],
    );
    assert.ok(
      centres.every((degrees, i) => Math.abs(degrees - bounds[i]) < 1e-9),
      String(centres),
    );
  },
);

test('without bounds the tiff is in metres', { skip: withoutGdal }, () => {
  const { tiff } = run(road({ world_width: 2048, world_height: 1024 }), ['tiff']).paths;
  const { size, geoTransform, coordinateSystem } = JSON.parse(call('gdalinfo', '-json', tiff));
  assert.deepEqual([size, geoTransform, coordinateSystem], [[1025, 513], [-1, 2, 0, 1025, 0, -2], undefined]);
});
