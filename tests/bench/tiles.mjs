// The time from asking for a tile to its last byte, at random places and zooms, with nothing cached. The 3D tiles
// and the first screen have targets only on a GPU. Words on the command line pick among vector, raster, 3d and screen.
import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { onGrid } from '../e2e/support/tiles.mjs';
import { isWanted, quantile, report, startServer } from './load.mjs';

const TILES_AT_A_ZOOM = 120;
const FIRST_FULL_ZOOM = 10; // at which the large city fills a tile
const DESCENTS = 40; // through the 3D tiles, each from the root to a leaf
const SCREEN = { width: 1920, height: 1080 };
const SCREEN_ROUNDS = 5;
const BROWSER_CONNECTIONS = 6;
const GZIP = 'Accept-Encoding: gzip\r\n';

const region = (width) => ({
  type: 'road',
  params: { world_width: width, urban_share: 0.8, landscape: 'river', buildings: true },
});
const [LARGE, SMALL] = [region(70500), region(22500)];

let state = 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const show = (what, value) => console.log(`${what.padEnd(64)} ${value.toFixed(1).padStart(9)}`);

const server = await startServer(['--max-storage=20G']);
const connection = server.connect();
const hasGpu = (await server.call('GET', '/readyz')).device === 'gpu';

async function getJson(path) {
  const response = await fetch(new URL(path, `http://localhost:${server.port}`), {
    headers: { Authorization: 'Bearer one' },
  });
  assert.equal(response.status, 200, path);
  return response.json();
}

async function timeUncached(path) {
  for (const name of readdirSync(join(server.data, 'cache'))) rmSync(join(server.data, 'cache', name));
  const began = performance.now();
  const { status, size } = await connection.send('GET', path, undefined, GZIP);
  assert.ok(status === 200 || status === 204, `${path}: ${status}`);
  return { ms: performance.now() - began, size };
}

async function grow(request) {
  let job = await server.call('POST', '/v1/jobs?wait=60', request);
  while (job.status !== 'succeeded') {
    assert.notEqual(job.status, 'failed');
    job = await server.call('GET', `/v1/jobs/${job.id}?wait=60`);
  }
  return { ...job, folder: `/v1/jobs/${job.id}/tiles/` };
}

/** One tile at each zoom, so that every zoom counts alike. */
async function timeFlatTiles(job, extension, lastZoom) {
  const [west, south, east, north] = job.bounds;
  const tiles = [];
  for (let zoom = 0; zoom <= lastZoom; zoom++) {
    const place = [west + random() * (east - west), south + random() * (north - south)];
    const path = `${job.folder}${zoom}/${onGrid(place, zoom).map(Math.floor).join('/')}.${extension}`;
    tiles.push({ zoom, ...(await timeUncached(path)) });
  }
  return tiles;
}

const timesOf = (tiles) => tiles.map(({ ms }) => ms);
const medianOf = (tiles) => quantile(timesOf(tiles), 0.5);
const largestOf = (tiles) => Math.max(...tiles.map(({ size }) => size));

async function measureFlat(kind, extension, lastZoom, jobs) {
  // The cities take turns, since a machine's speed drifts.
  const [small, large] = [[], []];
  for (let round = 0; round < TILES_AT_A_ZOOM; round++) {
    small.push(...(await timeFlatTiles(jobs.small, extension, lastZoom)));
    large.push(...(await timeFlatTiles(jobs.large, extension, lastZoom)));
  }
  for (let zoom = 0; zoom <= lastZoom; zoom++) {
    const [few, many] = [small, large].map((tiles) => tiles.filter((tile) => tile.zoom === zoom));
    const times = [few, many].map((tiles) => medianOf(tiles).toFixed(1)).join(' and ');
    console.log(`  zoom ${zoom}: medians ${times} ms, up to ${Math.round(largestOf(many) / 1e3)} kB`);
  }
  report(`${kind} tile, median ms`, medianOf(large), '<', kind === 'vector' ? 5 : 25);
  report(`${kind} tile, median over that of a tenth the city`, medianOf(large) / medianOf(small), '<', 1.5);
  show(
    `${kind} tile, median ms from zoom ${FIRST_FULL_ZOOM} on`,
    medianOf(large.filter(({ zoom }) => zoom >= FIRST_FULL_ZOOM)),
  );
  if (kind !== 'vector') return;
  report('vector tile, p99 ms', quantile(timesOf(large), 0.99), '<', 60);
  report('vector tile, largest gzipped kB', largestOf(large) / 1e3, '<', 500);
}

async function descend(tile, tiles) {
  const { pathname, search } = new URL(tile.content.uri);
  if (pathname.endsWith('.json')) return descend((await getJson(pathname + search)).root, tiles);
  tiles.push({ level: Number(/3d\/(\d+)/.exec(pathname)[1]), ...(await timeUncached(pathname + search)) });
  if (tile.children?.length) await descend(tile.children[Math.floor(random() * tile.children.length)], tiles);
}

async function measure3d(job) {
  const { root } = await getJson(job.links.tileset);
  const tiles = [];
  for (let count = 0; count < (hasGpu ? DESCENTS : DESCENTS / 4); count++) await descend(root, tiles);
  for (const level of new Set(tiles.map((tile) => tile.level))) {
    const some = tiles.filter((tile) => tile.level === level);
    console.log(
      `  level ${level}: median ${medianOf(some).toFixed(1)} ms, up to ${Math.round(largestOf(some) / 1e3)} kB`,
    );
  }
  if (hasGpu) report('3D tile, median ms', medianOf(tiles), '<', 30);
  else show('3D tile, median ms', medianOf(tiles));
  report('3D tile, largest MB', largestOf(tiles) / 1e6, '<', 2);
}

/** The vector tiles that MapLibre would ask for at a style's own centre and zoom. */
function tilesOnScreen({ center, zoom, sources }) {
  const level = Math.floor(zoom);
  const [west, south, east, north] = sources.sprawl.bounds;
  const [first, last, middle] = [[west, north], [east, south], center].map((place) => onGrid(place, level));
  const [columns, rows] = [SCREEN.width, SCREEN.height].map((pixels, axis) => {
    const half = pixels / 2 / (512 * 2 ** (zoom - level));
    const from = Math.floor(Math.max(middle[axis] - half, first[axis]));
    return Array.from(
      { length: Math.ceil(Math.min(middle[axis] + half, last[axis])) - from },
      (_, at) => from + at,
    );
  });
  return columns.flatMap((column) => rows.map((row) => `${level}/${column}/${row}.mvt`));
}

async function timeFirstScreen() {
  const began = performance.now();
  const job = await grow(LARGE);
  const jobMs = performance.now() - began;
  const paths = tilesOnScreen(await getJson(job.links.style));
  await server.load(
    BROWSER_CONNECTIONS,
    () => paths.length > 0,
    async (each) =>
      assert.equal((await each.send('GET', job.folder + paths.pop(), undefined, GZIP)).status, 200),
  );
  const ms = performance.now() - began;
  console.log(
    `  ${Math.round(ms)} ms, of which the job ${Math.round(jobMs)}: ${JSON.stringify(job.timings)}`,
  );
  await connection.send('DELETE', `/v1/jobs/${job.id}`);
  return ms;
}

if (['vector', 'raster', '3d'].some(isWanted)) {
  const jobs = { small: await grow(SMALL), large: await grow(LARGE) };
  await timeUncached(`${jobs.small.folder}0/0/0.mvt`);
  show(
    'the first tile, which opens and indexes the result, ms',
    (await timeUncached(`${jobs.large.folder}0/0/0.mvt`)).ms,
  );
  for (const job of Object.values(jobs)) job.bounds = (await getJson(job.links.tilejson)).bounds;
  if (isWanted('vector')) await measureFlat('vector', 'mvt', 14, jobs);
  if (isWanted('raster')) await measureFlat('raster', 'png', 19, jobs);
  if (isWanted('3d')) await measure3d(jobs.large);
}
if (isWanted('screen') && hasGpu) {
  const times = [];
  while (times.length < SCREEN_ROUNDS) times.push(await timeFirstScreen());
  report('from the POST to the last tile of a first screen, median ms', quantile(times, 0.5), '<', 1000);
}
connection.socket.destroy();
await server.stop();
