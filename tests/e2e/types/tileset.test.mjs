// A city's 3D Tiles: their documents, their place on Earth, and their URLs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertProblem, serve } from '../support/server.mjs';
import {
  fetchOk,
  geodetic,
  jsonOfGlb,
  pointsOfGlb,
  toward,
  transformed,
  walkTiles,
} from '../support/tilesets.mjs';

const road = (params) => ({ type: 'road', params: { seed: 3, buildings: true, ...params } });
const VILLAGE = { landscape: 'plain', world_width: 600 };

function isInBox(point, box) {
  return [3, 6, 9].every((first) => {
    const half = box.slice(first, first + 3);
    const along = half.reduce((sum, value, axis) => sum + value * (point[axis] - box[axis]), 0);
    return Math.abs(along) <= Math.hypot(...half) ** 2;
  });
}

/** Goes down to the street tile at a building, and demands that each level has it where GeoJSON does. */
async function checkPlacement(server, params, toDegrees) {
  const job = await server.run(road(params));
  const { buildings } = (await server.get(job.links.json)).json;
  const index = buildings.length - 1;
  const { features } = (await server.get(`${job.links.geojson}?layers=buildings`)).json;
  const outline = features[index].geometry.coordinates[0].map(toDegrees);
  const { root } = (await fetchOk(server, job.links.tileset)).json;
  const [x, y] = buildings[index].footprint[0];
  const holdsIt = (children) =>
    children.filter(({ content }) => {
      const [level, column, row] = content.uri
        .match(/3d\/(\d+)\/(\d+)\/(\d+)/)
        .slice(1)
        .map(Number);
      const side =
        2 ** (Math.ceil(Math.log2(Math.max(job.params.world_width, job.params.world_height))) - level);
      return Math.floor(x / side) === column && Math.floor(y / side) === row;
    });
  const misses = [];
  for await (const { tile, ancestors } of walkTiles(server, root, holdsIt)) {
    const points = pointsOfGlb((await fetchOk(server, tile.content.uri)).bytes);
    for (const { boundingVolume, geometricError } of [...ancestors, tile]) {
      assert.ok(
        points.every(({ point }) => isInBox(point, boundingVolume.box)),
        tile.content.uri,
      );
      assert.ok(geometricError >= tile.geometricError);
    }
    assert.equal(tile.geometricError === 0, !tile.children);
    const own = points
      .filter(({ building }) => building === index)
      .map(({ point }) => geodetic(transformed(root.transform, point)));
    const metresTo =
      ([east, north]) =>
      (place) =>
        111_000 * Math.hypot(((place[0] - east + 540) % 360) - 180, place[1] - north);
    if (own.length > 0)
      misses.push(Math.max(...outline.map((corner) => Math.min(...own.map(metresTo(corner))))));
  }
  const ofStreets = misses.pop();
  assert.ok(misses.length > 0 && Math.max(...misses) < 0.05, `masses miss by ${misses}`);
  assert.ok(ofStreets < 4, `the street model, which rounds off corners, misses by ${ofStreets}`);
}

test('each level lies within its boxes, and on the map', async (t) => {
  const server = await serve(t);
  await checkPlacement(server, { bounds: [10.2, 59.8, 10.9, 59.83], max_edges: 3000 }, (corner) => corner);
  await checkPlacement(
    server,
    { world_width: 1500, world_height: 1500, bounds: [179.999, -17, 180.02, -16.99] },
    (corner) => corner,
  );
  await checkPlacement(server, VILLAGE, ([x, y]) => [x / 111_319.4908, y / 110_574.2758]);
});

test('every URL carries the token and the options, and none works without', async (t) => {
  const server = await serve(t, ['--api-key=secret'], { key: 'secret' });
  const job = await server.run(road({ ...VILLAGE, world_width: 4200, world_height: 600 }));
  const visitor = server.as(undefined);
  const { root } = (await fetchOk(visitor, `${job.links.tileset}&flat=true&compress=true`)).json;
  assert.equal(root.transform, undefined);
  const urls = [];
  let images;
  for await (const { tile, ancestors } of walkTiles(visitor, root, toward([2100, 300]))) {
    const glb = jsonOfGlb((await fetchOk(visitor, tile.content.uri)).bytes);
    assert.ok(
      glb.extensionsRequired.includes('EXT_meshopt_compression') && glb.nodes.every(({ matrix }) => !matrix),
    );
    urls.push(...[...ancestors, tile].map(({ content }) => content.uri));
    images = glb.images.map(({ uri }) => new URL(uri, tile.content.uri).href);
  }
  assert.ok(images.length > 3 && urls.some((url) => url.includes('.json')));
  for (const url of images) assert.match((await fetchOk(visitor, url)).headers['content-type'], /^image\//);
  for (const url of new Set([...urls, ...images]))
    assert.equal((await visitor.get(url.split('?')[0])).status, 401);
});

test('crowded streets are cut into smaller tiles, so that none passes 2 MB', async (t) => {
  const server = await serve(t);
  const job = await server.run(
    road({ landscape: 'plain', world_width: 256, street_length: 10, urban_share: 1 }),
  );
  const { root } = (await fetchOk(server, job.links.tileset)).json;
  assert.ok((await fetchOk(server, `/v1/jobs/${job.id}/tiles/3d/1/0/0.glb`)).bytes.length > 2e6);
  const owners = new Map();
  for (const { content } of root.children) {
    const { bytes } = await fetchOk(server, content.uri);
    assert.ok(bytes.length < 2e6);
    for (const { building } of pointsOfGlb(bytes).filter(({ building }) => building !== undefined)) {
      assert.equal(owners.get(building) ?? content, content);
      owners.set(building, content);
    }
  }
  assert.equal(owners.size, job.summary.buildings);
});

test('a tile or a texture that does not exist is refused, with the cause', async (t) => {
  const server = await serve(t);
  const { id } = await server.run(road(VILLAGE));
  for (const [path, detail] of [
    ['2/3/0.glb', /outside the world, which is 600 x 600 m; at level 2 a tile's side is 256 m/],
    ['0/0/1.json', /outside the world/],
    ['6/0/0.glb', /end at level 5/],
    ['colors/1.jpg', /paint has no such texture/],
    ['roughness/0.jpg', /asphalt has no such texture/],
  ])
    assertProblem(await server.get(`/v1/jobs/${id}/tiles/3d/${path}`), 422, 'invalid_input', detail);
});
