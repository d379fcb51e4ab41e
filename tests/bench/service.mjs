// The service's own speed and memory, over loopback, with this client sharing the machine.
// Prints each figure beside its target, and exits 1 if one is missed.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { environment, program, scratch } from '../e2e/cli.mjs';

const KEY = 'benchmark';
const smallJob = { type: 'coral', params: { particles: 10 } };
const endlessJob = { type: 'coral', params: { particles: 1e7 } };
const bigResult = { type: 'coral', params: { particles: 1e5 } };

const folder = scratch();
const flags = ['--port=0', '--device=cpu', `--api-key=${KEY}`, '--drain-timeout=0', `--data=${folder}/data`];
const stdio = ['ignore', 'pipe', openSync(join(folder, 'log'), 'w')];
const server = spawn(program, ['serve', ...flags], { stdio, env: environment });
process.on('exit', () => server.kill());
const port = Number(/:(\d+)\n/.exec((await once(server.stdout, 'data'))[0])[1]);

// Node's own client would take more of the machine than the server does.
class Connection {
  constructor() {
    this.socket = connect({ port, host: '127.0.0.1', noDelay: true });
    this.socket.on('data', (chunk) => this.receive(chunk));
  }

  /** Resolves to `{status, size, body}`; a large body is counted but not kept. */
  send(method, path, json) {
    const body = json ? JSON.stringify(json) : '';
    const headers = `Host: localhost\r\nAuthorization: Bearer ${KEY}\r\nContent-Length: ${body.length}`;
    this.socket.write(`${method} ${path} HTTP/1.1\r\n${headers}\r\n\r\n${body}`);
    this.response = undefined;
    return new Promise((resolve) => (this.resolve = resolve));
  }

  receive(chunk) {
    if (!this.response) {
      const start = chunk.indexOf('\r\n\r\n') + 4;
      const head = chunk.latin1Slice(0, start);
      const size = Number(/Content-Length: (\d+)/.exec(head)?.[1] ?? 0);
      this.response = { status: Number(head.slice(9, 12)), size, missing: size, body: '' };
      chunk = chunk.subarray(start);
    }
    if (this.response.size < 1e5) this.response.body += chunk.latin1Slice();
    this.response.missing -= chunk.length;
    if (this.response.missing === 0) this.resolve(this.response);
  }
}

async function call(method, path, json) {
  const connection = new Connection();
  const { body } = await connection.send(method, path, json);
  connection.socket.destroy();
  return path === '/metrics' ? body : JSON.parse(body);
}

/** Has each of `count` clients repeat `action` while `goOn()`. Returns the rate and the sorted times. */
async function load(count, goOn, action) {
  const began = performance.now();
  const times = [];
  const client = async () => {
    const connection = new Connection();
    while (goOn(times.length)) {
      const start = performance.now();
      await action(connection);
      times.push(performance.now() - start);
    }
    connection.socket.destroy();
  };
  await Promise.all(Array.from({ length: count }, client));
  return { rate: (1000 * times.length) / (performance.now() - began), times: times.sort((a, b) => a - b) };
}

function forSeconds(seconds) {
  const end = performance.now() + 1000 * seconds;
  return () => performance.now() < end;
}

function residentMegabytes() {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))[1]) * 1.024e-3;
}

function report(what, value, relation, target) {
  const met = relation === '>=' ? value >= target : value < target;
  console.log(
    `${what.padEnd(64)} ${value.toFixed(1).padStart(9)}   target ${relation} ${target}: ${met ? 'met' : 'MISSED'}`,
  );
  if (!met) process.exitCode = 1;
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
  const clients = Array.from({ length: 2000 }, () => new Connection());
  const answers = Promise.all(clients.map((client) => client.send('GET', `${job.links.self}&wait=60`)));
  const waiting = async () =>
    Number(/^sprawl_http_waiting_requests (\d+)/m.exec(await call('GET', '/metrics'))[1]);
  for (const goOn = forSeconds(10); goOn() && (await waiting()) < clients.length;) await sleep(20);
  report('clients waiting at once', await waiting(), '>=', 2000);

  const next = await call('POST', '/v1/jobs', smallJob);
  const { finished_at: canceledAt } = await call('POST', job.links.cancel);
  assert.ok((await answers).every(({ body }) => body.includes('"status":"canceled"')));
  const { started_at: startedAt } = await call('GET', `${next.links.self}&wait=60`);
  report(
    'ms from cancelling a big job to the start of the next',
    Date.parse(startedAt) - Date.parse(canceledAt),
    '<',
    200,
  );
  for (const client of clients) client.socket.destroy();
}

console.log(`${availableParallelism()} cores, with a key, logging to a file`);
report('MB idle, without a GPU', residentMegabytes(), '<', 50);
const done = await call('POST', '/v1/jobs?wait=60', smallJob);
report('polls a second from 32 clients', (await load(32, forSeconds(5), poll(done))).rate, '>=', 10_000);
await measureSmallJobs();
await measureWaiters(await measurePollsUnderLoad());
server.kill();
await once(server, 'exit');
