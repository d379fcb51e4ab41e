// How long small work takes while large work is going on. With a GPU it measures that too, and with
// SPRAWL_BEFORE, the path of another release, it compares the cities a second of the two. The word cpu or gpu
// on the command line picks that half.
import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { forSeconds, isWanted, report, startServer } from './load.mjs';

// With walkers from afar it lasts for seconds on a GPU.
const fan = { type: 'coral', params: { form: 'fan', particles: 1e7, spawn_distance: 6 } };
const SMALL_JOBS = {
  'two points and their JSON': [
    {
      type: 'closest_pair',
      params: {
        points: [
          [0, 0],
          [3, 4],
        ],
      },
    },
    'json',
  ],
  'the default city and its map': [{ type: 'road' }, 'png'],
  'the default coral and its picture': [{ type: 'coral' }, 'png'],
};
const ROUNDS = 5;
const SECONDS_BETWEEN_ROUNDS = 1;
const LARGE_PICTURES = 12;
const CITIES_A_SECOND = 10;

async function run(connection, request) {
  const job = JSON.parse((await connection.send('POST', '/v1/jobs?wait=60', request)).body);
  assert.equal(job.status, 'succeeded', job.detail);
  return job;
}

async function timeOf(action) {
  const began = performance.now();
  await action();
  return performance.now() - began;
}

async function timeSmallJob(client, request, format) {
  const connection = client.connect();
  const ms = await timeOf(async () => {
    const { links } = await run(connection, request);
    assert.equal((await connection.send('GET', links[format])).status, 200);
  });
  connection.socket.destroy();
  return ms;
}

async function measureWithoutGpu() {
  const server = await startServer(['--device=cpu']);
  const coral = await server.other.call('POST', '/v1/jobs?wait=60', { type: 'coral' });
  const long = await server.other.call('POST', '/v1/jobs', fan);
  let [isMeasuring, azimuth] = [true, 0];
  const drawLarge = (connection) =>
    connection.send('GET', `${coral.links.png}&width=3000&azimuth=${azimuth++}`);
  const pictures = server.other.load(LARGE_PICTURES, () => isMeasuring, drawLarge);
  for (const [what, [request, format]] of Object.entries(SMALL_JOBS)) {
    const times = [];
    while (times.length < ROUNDS) {
      await sleep(SECONDS_BETWEEN_ROUNDS * 1000);
      times.push(await timeSmallJob(server, request, format));
    }
    report(`worst ms, on a busy CPU: ${what}`, Math.max(...times), '<', 1000);
  }
  assert.equal((await server.other.call('GET', long.links.self)).status, 'running');
  isMeasuring = false;
  await Promise.all([server.stop(), pictures]);
}

/** Runs the fan, and with a `device` submits cities at a steady rate for as long as it lasts. */
async function runFan(server, device) {
  const { links } = await server.other.call('POST', '/v1/jobs', { ...fan, device: 'gpu' });
  let job;
  const ended = server.other.call('GET', `${links.self}&wait=60`).then((answer) => (job = answer));
  const cities = [];
  for (let seed = 0; device && !job; seed++) {
    const connection = server.connect();
    const city = timeOf(() => run(connection, { type: 'road', params: { seed }, device }));
    cities.push(city.finally(() => connection.socket.destroy()));
    await sleep(1000 / CITIES_A_SECOND);
  }
  await ended;
  assert.equal(job.status, 'succeeded');
  return { ms: job.timings.compute_ms, digest: job.digest, cities: await Promise.all(cities) };
}

async function measureBehindTheFan(server) {
  const alone = await runFan(server);
  console.log(`the fan alone takes ${alone.ms.toFixed(0)} ms`);
  for (const device of ['auto', 'gpu']) {
    const { ms, digest, cities } = await runFan(server, device);
    assert.equal(digest, alone.digest);
    const median = cities.toSorted((a, b) => a - b)[cities.length >> 1].toFixed(1);
    report(
      `worst ms of ${cities.length} cities on ${device} behind it (median ${median})`,
      Math.max(...cities),
      '<',
      100,
    );
    report('per cent of its speed that the fan loses to them', 100 * (1 - alone.ms / ms), '<', 100 / 3);
  }
}

async function citiesASecond(binary) {
  const server = await startServer([], binary);
  const runCity = (connection) => run(connection, { type: 'road' });
  await server.load(32, forSeconds(1), runCity);
  const { rate } = await server.load(32, forSeconds(6), runCity);
  await server.stop();
  return rate;
}

async function measureWithGpu() {
  const server = await startServer([]);
  const { device, device_name: name } = await server.call('GET', '/readyz');
  console.log(device === 'gpu' ? name : 'skipped: the figures that need a GPU');
  if (device === 'gpu') await measureBehindTheFan(server);
  await server.stop();
  if (device !== 'gpu') return;
  const rate = await citiesASecond();
  console.log(`32 clients get ${rate.toFixed(0)} default cities a second`);
  if (!process.env.SPRAWL_BEFORE) return;
  const before = await citiesASecond(process.env.SPRAWL_BEFORE);
  report(`times as many as the ${before.toFixed(0)} of SPRAWL_BEFORE`, rate / before, '>=', 2);
}

console.log(`${availableParallelism()} cores`);
if (isWanted('cpu')) await measureWithoutGpu();
if (isWanted('gpu')) await measureWithGpu();
