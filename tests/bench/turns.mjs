// Times a job and one of its formats over HTTP. Every round has a new job, so nothing is cached. With
// SPRAWL_BEFORE, the path of release 0.1.0, a second server takes turns with the first.
import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { quantile, startServer } from './load.mjs';

const ROUNDS = 7;
const LEAST_ROUNDS = 3;
const MS_FOR_A_CASE = 3000;

// A `request` is a function of the server, since it may need an upload or an earlier job there.
export const city = (params) => () => ({ type: 'road', params });
export const coral = (params) => () => ({ type: 'coral', params });

/** 0.1.0 builds up all of a world, and so needs other parameters for as many edges. */
export const millionEdges = (params) => ({
  request: city({ world_width: 70500, urban_share: 0.8, landscape: 'river', ...params }),
  requestBefore: city({ world_width: 78000, ...params }),
});

export async function upload(server, body) {
  const options = { method: 'POST', body, headers: { Authorization: 'Bearer one' } };
  const { id } = await (await fetch(`http://127.0.0.1:${server.port}/v1/files`, options)).json();
  return { file: id };
}

/** An NPY file of points spread evenly over a square. */
function pointsFile(count) {
  const header = `{'descr': '<f8', 'fortran_order': False, 'shape': (${count}, 2), }`.padEnd(117) + '\n';
  const values = new Float64Array(2 * count);
  for (let at = 0, state = 1; at < values.length; at++)
    values[at] = (state = (state * 48271) % 2147483647) / 2147483647;
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, 'latin1'),
    Buffer.from(values.buffer),
  ]);
}

export const ofPoints = (type, count, params) => async (server) => ({
  type,
  params: { points: await upload(server, pointsFile(count)), ...params },
});

async function timeRound(server, request, view) {
  const connection = server.connect();
  const posted = performance.now();
  const job = JSON.parse((await connection.send('POST', '/v1/jobs?wait=60', request)).body);
  assert.equal(job.status, 'succeeded', job.detail ?? job.error?.detail);
  const asked = performance.now();
  const { status, size, body } = await connection.send('GET', `/v1/jobs/${job.id}/result.${view}`);
  const ended = performance.now();
  assert.equal(status, 200, body);
  await connection.send('DELETE', `/v1/jobs/${job.id}`);
  connection.socket.destroy();
  return { ...job.timings, whole_ms: ended - posted, format_ms: ended - asked, megabytes: size / 1e6 };
}

async function centreOf(server, request) {
  const { id } = await server.call('POST', '/v1/jobs?wait=60', request);
  const { features } = await server.call('GET', `/v1/jobs/${id}/result.geojson?layers=places`);
  const [largest] = features.toSorted((a, b) => b.properties.population - a.properties.population);
  return largest.geometry.coordinates.map(Math.round);
}

function mediansOf(rounds) {
  const medianOf = (key) =>
    quantile(
      rounds.map((round) => round[key]),
      0.5,
    );
  return Object.fromEntries(Object.keys(rounds[0]).map((key) => [key, medianOf(key)]));
}

/**
 * The medians of a case, `now` and `before`. A `view` that is a function gets the centre of the largest place. 0.1.0
 * gets `requestBefore` and `viewBefore` where there are any, and no case that `isNew`.
 */
export async function measure(servers, { request, requestBefore, view, viewBefore, isNew }) {
  const [server, earlier] = servers;
  const now = { server, request: await request(server), view, rounds: [] };
  if (typeof view === 'function') now.view = view(await centreOf(server, now.request));
  const sides = [now];
  if (earlier && !isNew)
    sides.push({
      server: earlier,
      request: await (requestBefore ?? request)(earlier),
      view: viewBefore ?? view,
      rounds: [],
    });
  const end = performance.now() + MS_FOR_A_CASE;
  for (let round = 0; round < LEAST_ROUNDS || (round < ROUNDS && performance.now() < end); round++)
    for (const side of sides) side.rounds.push(await timeRound(side.server, side.request, side.view));
  return { view: now.view, now: mediansOf(now.rounds), before: sides[1] && mediansOf(sides[1].rounds) };
}

/** Calls `show(servers, case, device)` for each case whose name holds all the words on the command line. */
export async function runCases(cases, show) {
  const servers = [await startServer([])];
  if (process.env.SPRAWL_BEFORE) servers.push(await startServer([], process.env.SPRAWL_BEFORE));
  const { device, device_name: deviceName } = await servers[0].call('GET', '/readyz');
  console.log(`${deviceName}, ${availableParallelism()} cores`);
  const words = process.argv.slice(2);
  for (const chosen of cases.filter(({ name }) => words.every((word) => name.includes(word))))
    await show(servers, chosen, device);
  await Promise.all(servers.map((server) => server.stop()));
}
