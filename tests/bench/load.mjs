// What the benchmarks of the service share: a server, a light client, and figures beside their targets.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { environment, program, scratch } from '../e2e/support/cli.mjs';

// Node's own client would take more of the machine than the server does.
class Connection {
  constructor(port, key) {
    this.key = key;
    this.socket = connect({ port, host: '127.0.0.1', noDelay: true });
    this.socket.on('data', (chunk) => this.receive(chunk));
    this.socket.on('close', () => this.resolve?.({ status: 0 })).on('error', () => {});
  }

  /** Resolves to `{status, size, body}`; a large body is counted but not kept. */
  send(method, path, json, moreHeaders = '') {
    const body = json ? JSON.stringify(json) : '';
    const headers = `Host: localhost\r\nAuthorization: Bearer ${this.key}\r\nContent-Length: ${body.length}`;
    this.socket.write(`${method} ${path} HTTP/1.1\r\n${headers}\r\n${moreHeaders}\r\n${body}`);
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

/** Has each of `count` clients repeat `action` while `goOn()`. Returns the rate and the sorted times. */
async function load(openConnection, count, goOn, action) {
  const began = performance.now();
  const times = [];
  const client = async () => {
    const connection = openConnection();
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

/** Whether the command line has this word, or none. */
export const isWanted = (word) => process.argv.length === 2 || process.argv.includes(word);

export function forSeconds(seconds) {
  const end = performance.now() + 1000 * seconds;
  return () => performance.now() < end;
}

/** The value that the share `at` of them are below. */
export const quantile = (values, at) => [...values].sort((a, b) => a - b)[Math.floor(at * values.length)];

export function report(what, value, relation, target) {
  const met = relation === '>=' ? value >= target : value < target;
  console.log(
    `${what.padEnd(64)} ${value.toFixed(1).padStart(9)}   target ${relation} ${target}: ${met ? 'met' : 'MISSED'}`,
  );
  if (!met) process.exitCode = 1;
}

function clientFor(port, key) {
  const open = () => new Connection(port, key);
  const call = async (method, path, json) => {
    const connection = open();
    const { body } = await connection.send(method, path, json);
    connection.socket.destroy();
    return path === '/metrics' ? body : JSON.parse(body);
  };
  return { connect: open, call, load: (...how) => load(open, ...how) };
}

/** Starts a server with two keys and a log file. The result is a client with one key; `other` has the second. */
export async function startServer(flags, binary = program) {
  const folder = scratch();
  const common = ['--port=0', '--api-key=one,other', '--drain-timeout=0', `--data=${folder}/data`];
  const stdio = ['ignore', 'pipe', openSync(join(folder, 'log'), 'w')];
  const child = spawn(binary, ['serve', ...common, ...flags], { stdio, env: environment });
  process.on('exit', () => child.kill());
  const port = Number(/:(\d+)\n/.exec((await once(child.stdout, 'data'))[0])[1]);
  const stop = () => child.kill() && once(child, 'exit');
  return {
    ...clientFor(port, 'one'),
    other: clientFor(port, 'other'),
    port,
    pid: child.pid,
    stop,
    data: `${folder}/data`,
  };
}
