// The time from asking for a picture or a mesh to its last byte. Every round has a new job, so nothing is cached.
// With SPRAWL_BEFORE, the path of release 0.1.0, it takes turns with that and compares the two. Words on the
// command line pick the cases whose names hold them.
import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { report, startServer } from './load.mjs';

const ROUNDS = 7;
const LEAST_ROUNDS = 3;
const MS_FOR_A_CASE = 10_000;
const UPLOADED_POINTS = 1e7;
const LEAST_GAIN_ON_A_CPU = 1 / 1.2;

const city = (params) => () => ({ type: 'road', params });
const coral = (params) => () => ({ type: 'coral', params });
const streetWindow = ([x, y]) => `glb?detail=streets&bbox=${x - 250},${y - 250},${x + 250},${y + 250}`;
const MILLION_EDGES = { world_width: 70500, urban_share: 0.8, landscape: 'river' };

/** An NPY file of points spread evenly over a square. */
function pointsFile(count) {
  const header = `{'descr': '<f8', 'fortran_order': False, 'shape': (${count}, 2), }`.padEnd(117) + '\n';
  let state = 1;
  const values = Float64Array.from(
    { length: 2 * count },
    () => (state = (state * 48271) % 2147483647) / 2147483647,
  );
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, 'latin1'),
    Buffer.from(values.buffer),
  ]);
}

async function uploadedHull(server) {
  const options = {
    method: 'POST',
    body: pointsFile(UPLOADED_POINTS),
    headers: { Authorization: 'Bearer one' },
  };
  const { id } = await (await fetch(`http://127.0.0.1:${server.port}/v1/files`, options)).json();
  return { type: 'hull', params: { points: { file: id } } };
}

// `gain` is the target on a GPU, as a multiple of 0.1.0's speed. That release writes `viewBefore` if there is one.
// A case without a `gain` is one that 0.1.0 cannot write. Its `mostMs` are targets on a GPU and on two cores. A
// `view` that is a function gets the centre of the largest place.
const CASES = [
  { name: 'default city', request: city({}), view: 'png', gain: 3 },
  {
    name: 'default city with buildings',
    request: city({ buildings: true }),
    view: 'png?azimuth=30',
    gain: 5,
  },
  { name: 'city of 1e6 edges', request: city(MILLION_EDGES), view: 'png', gain: 8 },
  {
    name: 'city of 1e6 edges with buildings',
    request: city({ ...MILLION_EDGES, buildings: true }),
    view: 'png?azimuth=30',
    gain: 15,
  },
  {
    name: 'streets of the default city',
    request: city({ buildings: true }),
    view: 'glb?detail=streets&compress=true',
    mostMs: { gpu: 400 },
    mostMegabytes: 15,
  },
  {
    name: 'streets of the default city',
    request: city({ buildings: true }),
    view: streetWindow,
    mostMs: { gpu: 40, cpu: 300 },
  },
  {
    name: 'streets of a city of 1e6 edges',
    request: city({ ...MILLION_EDGES, buildings: true }),
    view: streetWindow,
    mostMs: { gpu: 40, cpu: 300 },
  },
  {
    name: 'streets of the default city',
    request: city({ buildings: true }),
    view: ([x, y]) => `png?detail=streets&eye=${x},${y},1.7&look_at=${x + 100},${y + 30},1.7`,
    mostMs: { gpu: 60 },
  },
  { name: 'default coral', request: coral({}), view: 'png', gain: 3 },
  { name: 'default coral', request: coral({}), view: 'glb', gain: 2 },
  { name: 'coral of 1e6', request: coral({ particles: 1e6 }), view: 'png', gain: 10 },
  {
    name: 'coral of 1e6',
    request: coral({ particles: 1e6 }),
    view: 'glb?max_triangles=100000&compress=true',
    viewBefore: 'glb',
    gain: 4,
    mostMegabytes: 1.5,
  },
  { name: 'hull of 1e7 uploaded points', request: uploadedHull, view: 'png', gain: 8 },
];

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timeRound(server, request, view) {
  const connection = server.connect();
  const job = JSON.parse((await connection.send('POST', '/v1/jobs?wait=60', request)).body);
  assert.equal(job.status, 'succeeded', job.detail ?? job.error?.detail);
  const began = performance.now();
  const { status, size, body } = await connection.send('GET', `/v1/jobs/${job.id}/result.${view}`);
  const ms = performance.now() - began;
  assert.equal(status, 200, body);
  await connection.send('DELETE', `/v1/jobs/${job.id}`);
  connection.socket.destroy();
  return { ms, megabytes: size / 1e6, storeMs: job.timings.store_ms };
}

async function centreOf(server, request) {
  const { id } = await server.call('POST', '/v1/jobs?wait=60', request);
  const { features } = await server.call('GET', `/v1/jobs/${id}/result.geojson?layers=places`);
  const [largest] = features.toSorted((a, b) => b.properties.population - a.properties.population);
  return largest.geometry.coordinates.map(Math.round);
}

/** For each server, the medians of its rounds. */
async function measure(servers, { request, view, viewBefore }) {
  const requests = await Promise.all(servers.map(request));
  const views = [view, viewBefore ?? view];
  const rounds = servers.map(() => []);
  const end = performance.now() + MS_FOR_A_CASE;
  for (let round = 0; round < LEAST_ROUNDS || (round < ROUNDS && performance.now() < end); round++)
    for (const [i, server] of servers.entries())
      rounds[i].push(await timeRound(server, requests[i], views[i]));
  const medianOf = (own, key) => [key, median(own.map((round) => round[key]))];
  return rounds.map((own) => Object.fromEntries(Object.keys(own[0]).map((key) => medianOf(own, key))));
}

const describe = ({ ms, megabytes, storeMs }) =>
  `${ms.toFixed(1)} ms for ${megabytes.toFixed(2)} MB (result stored in ${storeMs.toFixed(0)} ms)`;

const servers = [await startServer([])];
if (process.env.SPRAWL_BEFORE) servers.push(await startServer([], process.env.SPRAWL_BEFORE));
const { device, device_name: deviceName } = await servers[0].call('GET', '/readyz');
console.log(`${deviceName}, ${availableParallelism()} cores`);
const words = process.argv.slice(2);
for (const chosen of CASES.filter(({ name }) => words.every((word) => name.includes(word)))) {
  if (typeof chosen.view === 'function')
    chosen.view = chosen.view(await centreOf(servers[0], chosen.request()));
  const [now, before] = await measure(chosen.gain ? servers : servers.slice(0, 1), chosen);
  console.log(`${chosen.name}, ${chosen.view}: ${describe(now)}`);
  if (chosen.mostMegabytes) report('  megabytes', now.megabytes, '<', chosen.mostMegabytes);
  if (chosen.mostMs?.[device]) report('  milliseconds', now.ms, '<', chosen.mostMs[device]);
  if (!before) continue;
  console.log(`  before: ${describe(before)}`);
  report('  times as fast', before.ms / now.ms, '>=', device === 'gpu' ? chosen.gain : LEAST_GAIN_ON_A_CPU);
}
await Promise.all(servers.map((server) => server.stop()));
