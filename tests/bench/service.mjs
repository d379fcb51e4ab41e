// The service's own speed and memory, over loopback, with this client sharing the machine.
// Prints each figure beside its target, and exits 1 if one is missed.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { forSeconds, report, startServer } from './load.mjs';

const smallJob = { type: 'coral', params: { particles: 10 } };
const endlessJob = { type: 'coral', params: { particles: 1e7 } };
const bigResult = { type: 'coral', params: { particles: 1e5 } };

const server = await startServer(['--device=cpu']);
const { call, load } = server;

function residentMegabytes() {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))[1]) * 1.024e-3;
}

const poll = (job) => async (connection) =>
  assert.equal((await connection.send('GET', job.links.self)).status, 200);

async function runSmallJob(connection) {
  assert.match((await connection.send('POST', '/v1/jobs?wait=60', smallJob)).body, /"status":"succeeded"/);
}

async function measureSmallJobs() {
  const first = await load(32, (done) => done < 4000, runSmallJob);
  const warm = residentMegabytes();
  const rest = await load(32, (done) => done < 20_000, runSmallJob);
  report(
    'small jobs a second from 32 clients, each synced to disk',
    Math.min(first.rate, rest.rate),
    '>=',
    200,
  );
  report(`MB gained over 20,000 more jobs, from ${warm.toFixed(1)}`, residentMegabytes() - warm, '<', 5);
}

async function measurePollsUnderLoad() {
  const big = await call('POST', '/v1/jobs?wait=60', bigResult);
  const link = `${big.links.obj}&style=cubes`;
  const job = await call('POST', '/v1/jobs', endlessJob);
  let bytes = 0;
  const download = async (connection) => {
    const { status, size } = await connection.send('GET', link);
    assert.equal(status, 200);
    bytes += size;
  };
  const [{ times }] = await Promise.all([
    load(32, forSeconds(5), poll(job)),
    load(1, forSeconds(5), download),
  ]);
  assert.equal((await call('GET', job.links.self)).status, 'running');
  const p99 = times[Math.floor(0.99 * times.length)];
  report(`poll p99 in ms, beside a big job and ${(bytes / 1e6).toFixed(0)} MB of downloads`, p99, '<', 50);
  return job;
}

async function measureWaiters(job) {
  const clients = Array.from({ length: 2000 }, () => server.connect());
  const answers = Promise.all(clients.map((client) => client.send('GET', `${job.links.self}&wait=60`)));
  const waiting = async () =>
    Number(/^sprawl_http_waiting_requests (\d+)/m.exec(await call('GET', '/metrics'))[1]);
  for (const goOn = forSeconds(10); goOn() && (await waiting()) < clients.length;) await sleep(20);
  report('clients waiting at once', await waiting(), '>=', 2000);

  // Two long jobs may run at once, so it takes a third to wait for the first.
  await call('POST', '/v1/jobs', endlessJob);
  const next = await call('POST', '/v1/jobs', endlessJob);
  assert.equal((await call('GET', `${next.links.self}&wait=0.2`)).status, 'queued');
  const { finished_at: canceledAt } = await call('POST', job.links.cancel);
  assert.ok((await answers).every(({ body }) => body.includes('"status":"canceled"')));
  const { started_at: startedAt } = await call('GET', `${next.links.self}&wait=1`);
  report(
    'ms from cancelling a big job to the start of the next',
    Date.parse(startedAt) - Date.parse(canceledAt),
    '<',
    200,
  );
  for (const client of clients) client.socket.destroy();
}

console.log(`${availableParallelism()} cores, with a key, logging to a file`);
report('MB idle, without a GPU', residentMegabytes(), '<', 80);
const done = await call('POST', '/v1/jobs?wait=60', smallJob);
report('polls a second from 32 clients', (await load(32, forSeconds(5), poll(done))).rate, '>=', 10_000);
await measureSmallJobs();
await measureWaiters(await measurePollsUnderLoad());
await server.stop();
