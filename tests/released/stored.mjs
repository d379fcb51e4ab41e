// Checks that a server shows, whole, what an earlier release left in its store.
import assert from 'node:assert/strict';
import { readSafetensors } from '../e2e/support/cli.mjs';
import { assertKeptOutside } from '../e2e/support/roads.mjs';
import { assertProblem } from '../e2e/support/server.mjs';
import { ring } from '../e2e/support/shapes.mjs';
import { fetchTiles, tilePath } from '../e2e/support/tiles.mjs';
import { fetchOk, jsonOfGlb, toward, walkTiles } from '../e2e/support/tilesets.mjs';
import { hash } from '../e2e/types/pinned.mjs';
import { OTHER_KEY } from './releases.mjs';

/** Objects may have gained keys; all else is equal. */
function assertKeeps(now, then, path = '') {
  if (then === null || typeof then !== 'object') return assert.equal(now, then, path);
  if (Array.isArray(then)) assert.equal(now?.length, then.length, path);
  for (const key of Object.keys(then)) assertKeeps(now?.[key], then[key], `${path}/${key}`);
}

// If this release computes the same arrays, it must also write the same files from the old ones.
async function checkFormats(server, job, { formats, stored, json }) {
  const visitor = server.as(undefined);
  const again = await server.run({ type: job.type, params: job.params });
  for (const format of formats) {
    const { status, bytes } = await visitor.get(job.links[format]);
    assert.ok(status === 200 && bytes.length > 0, `${format}: ${status}`);
    if (again.digest === job.digest)
      assert.ok(bytes.equals((await visitor.get(again.links[format])).bytes), format);
  }
  const { bytes } = await visitor.get(job.links.safetensors);
  assert.equal(hash(bytes), stored);
  assert.ok(Object.keys(readSafetensors(bytes)).length > 0);
  assertKeeps((await visitor.get(job.links.json)).json, json);
}

// A city that has no classes, uses or places of its own is shown with plain ones.
async function checkPlainCity(server, { id }) {
  const get = async (name) => {
    const reply = await server.get(`/v1/jobs/${id}/result.${name}`);
    assert.equal(reply.status, 200, name);
    return reply;
  };
  const { edges, blocks, buildings, places } = (await get('json')).json;
  for (const edge of edges) {
    assert.equal(edge.class, edge.kind === 'highway' ? 'primary' : 'residential');
    assert.ok(edge.lanes > 0 && edge.width > 0 && edge.maxspeed > 0 && edge.name);
    assert.equal(edge.existing, false);
  }
  assert.ok(blocks.every(({ use }) => ['residential', 'park', 'farmland'].includes(use)));
  assert.ok(buildings.every(({ use, levels, height }) => use === 'residential' && height === 3 * levels + 1));
  assert.ok(places.length > 0 && places.every(({ kind, name }) => kind === 'town' && name));
  for (const name of ['gpkg', 'geojson?layers=water,land,places', 'png?zoom=3', 'glb?max_triangles=1000'])
    await get(name);
  for (const name of ['raw', 'png?channel=trees', 'png?detail=streets&eye=300,300,2&width=64'])
    await get(name);
  const { root } = (await fetchOk(server, `/v1/jobs/${id}/tiles/tileset.json?flat=true`)).json;
  const tiles = [];
  for await (const { tile } of walkTiles(server, root, toward(buildings[0].footprint[0])))
    tiles.push(await fetchOk(server, tile.content.uri));
  for (const [{ bytes }, parts] of [
    [await get('glb?detail=streets&bbox=100,100,400,400'), ['terrain', 'streets', 'buildings']],
    [tiles.at(-1), ['terrain', 'streets', 'buildings']],
    [tiles.at(-2), ['terrain', 'buildings']],
  ]) {
    const names = jsonOfGlb(bytes).meshes.map(({ name }) => name);
    for (const part of parts) assert.ok(names.includes(part), part);
  }
}

async function checkTiles(server, job) {
  const { links, summary } = await server.poll(job);
  const { bounds } = (await server.get(links.tilejson)).json;
  const tiles = await fetchTiles(server, job, bounds, 14);
  const featuresOf = (name) => tiles.flatMap(({ layers }) => layers[name] ?? []);
  assert.equal(new Set(featuresOf('buildings').map(({ id }) => id)).size, summary.buildings);
  for (const name of ['streets', 'street_labels', 'land', 'place_labels'])
    assert.ok(featuresOf(name).length > 0, name);
  const { root } = (await server.get(links.tileset)).json;
  for (const link of [links.style, links.pmtiles, root.content.uri, tilePath(job, tiles[0], 'png')])
    assert.equal((await server.get(link)).status, 200, link);
}

// This is how a city is kept from one release to the next.
async function checkRegrowth(server, job) {
  const square = [0.4, 0.4, 0.65, 0.65].map((share) => share * job.params.world_width);
  const params = { existing_roads: { job: job.id }, site: { polygons: [ring(...square)] }, buildings: true };
  const again = await server.run({ type: 'road', params });
  const cityOf = async ({ id }) => (await server.get(`/v1/jobs/${id}/result.json`)).json;
  const [earlier, city] = [await cityOf(job), await cityOf(again)];
  const kept = assertKeptOutside(city, earlier, square);
  assert.ok(kept.edges > earlier.edges.length / 2 && kept.buildings > earlier.buildings.length / 3);
  assert.ok(city.edges.some(({ existing }) => !existing));
  assert.deepEqual([city.places, again.summary.components], [earlier.places, job.summary.components]);
}

export async function checkStored(t, server, { upload, content, ended, results, queued, repeat }) {
  await t.test('every job is listed, and reads as it did through its old link', async () => {
    const listed = (await server.get('/v1/jobs')).json.jobs.map(({ id }) => id);
    assert.deepEqual(listed.sort(), [...ended, queued].map(({ id }) => id).sort());
    for (const job of ended) {
      assertKeeps(await server.poll(job), job);
      assert.equal((await server.as(undefined).get(job.links.self)).json.status, job.status);
      assert.equal((await server.as(undefined).post(job.links.cancel)).json.status, job.status);
      assertProblem(await server.as(OTHER_KEY).get(`/v1/jobs/${job.id}`), 404, 'not_found');
    }
    assert.deepEqual(
      new Set(ended.map(({ status }) => status)),
      new Set(['succeeded', 'failed', 'canceled']),
    );
  });
  await t.test('the upload is whole', async () => {
    assert.equal((await server.get(`/v1/files/${upload.id}`)).json.size, upload.size);
    assert.equal((await server.get(`/v1/files/${upload.id}/content`)).bytes.toString(), content);
  });
  await t.test('the queued job runs on its upload', async () => {
    const { status, summary } = await server.wait(queued);
    assert.deepEqual([status, summary.area], ['succeeded', 12]);
  });
  await t.test('the idempotency key still names its job', async () => {
    const { json, headers } = await server.post('/v1/jobs', repeat.request, {
      'idempotency-key': repeat.key,
    });
    assert.deepEqual([json.id, headers['idempotent-replayed']], [repeat.id, 'true']);
  });
  for (const job of ended.filter(({ id }) => results[id]))
    await t.test(`a ${job.type} opens in every format`, () => checkFormats(server, job, results[job.id]));
  for (const job of ended.filter(
    ({ id, type, summary }) => results[id] && type === 'road' && !summary.places,
  ))
    await t.test('a city without classes has plain ones', () => checkPlainCity(server, job));
  for (const job of ended.filter(({ id, type }) => results[id] && type === 'road')) {
    await t.test('a city has tiles', () => checkTiles(server, job));
    await t.test('a site of a city is grown again, and the rest stays', () => checkRegrowth(server, job));
  }
}
