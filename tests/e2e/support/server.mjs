// Starts servers for tests, and checks every response against the server's own OpenAPI document.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import http from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { environment, probeProgram, program, scratch } from './cli.mjs';

export { sleep };

/** Polls until `condition` gives something truthy, and returns that. */
export async function until(condition, what = String(condition)) {
  const deadline = Date.now() + 30_000;
  for (;;) {
    const value = await condition();
    if (value) return value;
    assert.ok(Date.now() < deadline, `gave up waiting for ${what}`);
    await sleep(10);
  }
}

export function newValidator() {
  return addFormats(new Ajv({ strict: false, validateSchema: false }));
}

class Contract {
  constructor(document) {
    this.document = document;
    this.ajv = newValidator().addSchema(document, 'api');
    this.paths = Object.keys(document.paths).map((path) => ({
      path,
      pattern: new RegExp(`^${path.replace(/\./g, '\\.').replace(/{\w+}/g, '[^/]+')}/?$`),
    }));
  }

  checkSchema(pointer, value) {
    const validate = this.ajv.getSchema(`api#${pointer}`);
    assert.ok(validate(value), `${pointer}: ${this.ajv.errorsText(validate.errors)}`);
  }

  check(method, pathname, { status, headers, json }) {
    assert.match(headers.vary, /^Origin/);
    if (method === 'OPTIONS' && status === 204) return;
    const path = this.paths.find(({ pattern }) => pattern.test(pathname))?.path;
    const verb = method === 'HEAD' ? 'get' : method.toLowerCase();
    const operation = this.document.paths[path]?.[verb];
    if (!operation) {
      assert.ok([403, 404, 405].includes(status), `${method} ${pathname} is not documented`);
      if (json) this.checkSchema('/components/schemas/Problem', json);
      return;
    }
    const listed = operation.responses[status];
    assert.ok(listed, `${method} ${path} does not list ${status}`);
    const escape = (key) => encodeURIComponent(key.replaceAll('/', '~1'));
    const pointer = listed.$ref?.slice(1) ?? `/paths/${escape(path)}/${verb}/responses/${status}`;
    const { content } = listed.$ref ? this.document.components.responses[pointer.split('/').pop()] : listed;
    const type = headers['content-type']?.split(';')[0];
    assert.ok(content ? content[type] : !type, `${method} ${path} ${status} does not list ${type}`);
    if (json && content[type].schema) this.checkSchema(`${pointer}/content/${escape(type)}/schema`, json);
    if (json && status >= 400) assert.equal(json.status, status);
  }
}

const contracts = new Map();

async function encodeBody(body, headers) {
  if (body instanceof FormData) {
    const encoded = new Response(body);
    headers['content-type'] = encoded.headers.get('content-type');
    return Buffer.from(await encoded.arrayBuffer());
  }
  return typeof body === 'object' && !(body instanceof Uint8Array) ? JSON.stringify(body) : body;
}

async function readAll(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** Talks to a server at `url`, as the holder of `key`. */
export class Client {
  constructor(url, contract, key) {
    Object.assign(this, { url, contract, key });
  }

  as(key) {
    return new Client(this.url, this.contract, key);
  }

  /** Resolves to the response's stream once its headers are in. `target` is a path or a link. */
  async open(method, target, { body, headers = {}, signal } = {}) {
    headers = { ...(this.key && { authorization: `Bearer ${this.key}` }), ...headers };
    const bytes = await encodeBody(body, headers);
    const url = target.startsWith('/') ? this.url + target : target;
    return new Promise((resolve, reject) => {
      http.request(url, { method, headers, signal, agent: false }, resolve).on('error', reject).end(bytes);
    });
  }

  /** Resolves to `{status, headers, bytes, json}`. An object as `body` is sent as JSON. */
  async request(method, target, options) {
    const stream = await this.open(method, target, options);
    const { statusCode: status, headers } = stream;
    const bytes = await readAll(stream);
    const isJson = /json/.test(headers['content-type']) && !headers['content-encoding'] && status !== 206;
    const response = { status, headers, bytes, json: isJson && bytes.length ? JSON.parse(bytes) : undefined };
    this.contract?.check(method, target.replace(this.url, '').split('?')[0], response);
    return response;
  }

  get(target, headers) {
    return this.request('GET', target, { headers });
  }

  post(target, body, headers) {
    return this.request('POST', target, { body, headers });
  }

  delete(target) {
    return this.request('DELETE', target);
  }

  async submit(request) {
    const { status, json } = await this.post('/v1/jobs', request);
    assert.equal(status, 202, json.detail);
    return json;
  }

  /** The job as it is now. */
  async poll(job) {
    return (await this.get(`/v1/jobs/${job.id}`)).json;
  }

  /** The job once it has ended. */
  async wait(job) {
    do job = (await this.get(`/v1/jobs/${job.id}?wait=60`)).json;
    while (job.status === 'queued' || job.status === 'running');
    return job;
  }

  /** Runs a job that must succeed. */
  async run(request) {
    const job = await this.wait(await this.submit(request));
    assert.equal(job.status, 'succeeded', job.error?.detail);
    return job;
  }

  /** Submits a job, and resolves once it is computing. */
  async start(request) {
    const job = await this.submit(request);
    return until(async () => {
      const now = await this.poll(job);
      return ![null, 'loading'].includes(now.progress.stage) && now;
    });
  }

  /** Uploads bytes, and resolves to the file's id. */
  async upload(bytes) {
    const { status, json } = await this.post('/v1/files', bytes);
    assert.equal(status, 201, json.detail);
    return json.id;
  }

  /** Yields a stream's events as `{event, id, data}`. */
  async *events(target) {
    const stream = await this.open('GET', target);
    assert.deepEqual([stream.statusCode, stream.headers['content-type']], [200, 'text/event-stream']);
    let text = '';
    for await (const chunk of stream.setEncoding('utf8')) {
      const blocks = (text + chunk).split('\n\n');
      text = blocks.pop();
      for (const block of blocks.filter((lines) => !lines.startsWith(':'))) {
        const fields = Object.fromEntries(block.split('\n').map((line) => line.split(/: (.*)/s, 2)));
        fields.data = JSON.parse(fields.data);
        this.contract.checkSchema('/components/schemas/Job', fields.data);
        yield fields;
      }
    }
  }

  /** A sample from /metrics, by its name and labels as they are printed. */
  async metric(name) {
    const lines = (await this.get('/metrics')).bytes.toString().split('\n');
    return Number(lines.find((line) => line.startsWith(`${name} `))?.slice(name.length));
  }
}

// With this set, tests run on that PostgreSQL server and on the S3 bucket "sprawl": see tests/full/stores.mjs.
const sharedDatabase = process.env.SPRAWL_TEST_DATABASE;

/** True in a run on a cluster's stores, which leaves out whatever holds only for a lone server. */
export const onlyAlone = Boolean(sharedDatabase);

/** Registers a test of a lone server. In a cluster's run it does not exist, since CI allows no skips. */
export const testAlone = (...definition) => (onlyAlone ? undefined : test(...definition));

const storeName = (data) => `t${createHash('sha1').update(data).digest('hex').slice(0, 16)}`;

/** Each data folder stands for a schema and a prefix of its own. */
export function storeFlags(data, database = sharedDatabase) {
  if (!database) return [];
  const name = storeName(data);
  execFileSync('psql', [database, '-qc', `CREATE SCHEMA IF NOT EXISTS ${name}`], { stdio: 'pipe' });
  return [`--database=${database}?options=-csearch_path%3D${name}`, `--blobs=s3://sprawl/${name}`];
}

/** Leaves out the blob by which a cluster marks its place. */
export const withoutMark = (names) => names.filter((name) => !name.startsWith('mark-'));

class Server extends Client {
  log = '';

  async launch() {
    const { binary, args, env, wrapper, port = 0 } = this.options;
    const flags = [`--port=${port}`, '--data', this.data, ...storeFlags(this.data), ...args];
    const [command, ...words] = [...wrapper, binary, 'serve', ...flags];
    this.child = spawn(command, words, { env: { ...environment, ...env } });
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.log += text));
    this.exited = once(this.child, 'close').then(([code, signal]) => code ?? signal);
    const [line] = await Promise.race([once(this.child.stdout, 'data'), this.exited.then(() => [])]);
    assert.ok(line, `the server did not start: ${this.log}`);
    this.port = Number(/^listening on http:\/\/\S+:(\d+)\n$/.exec(line)[1]);
    this.url = `http://127.0.0.1:${this.port}`;
    if (!contracts.has(binary)) {
      const document = await new Client(this.url).get('/openapi.json');
      contracts.set(binary, new Contract(document.json));
    }
    this.contract = contracts.get(binary);
    return this;
  }

  /** The paths of what is in a folder of the server's data, or for `blobs` in its part of the bucket. */
  files(name) {
    const isInBucket = name === 'blobs' && sharedDatabase;
    const folder = isInBucket
      ? join(process.env.SPRAWL_TEST_BUCKET, storeName(this.data))
      : join(this.data, name);
    const files = isInBucket && !existsSync(folder) ? [] : withoutMark(readdirSync(folder));
    return files.map((file) => join(folder, file));
  }

  /** Resolves to the exit status, or to the signal's name. */
  stop(signal = 'SIGTERM') {
    this.child.kill(signal);
    return this.exited;
  }

  /** Stops the server if it is running, and starts another on its data. */
  async restart(signal, options) {
    await this.stop(signal);
    Object.assign(this.options, options);
    return this.launch();
  }

  /** A figure from the process's status in bytes, such as VmHWM, its peak memory. */
  memory(name) {
    const status = readFileSync(`/proc/${this.child.pid}/status`, 'utf8');
    return 1024 * Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)[1]);
  }
}

/**
 * Starts a server that is stopped when the test `t` ends, and must then exit 0, which under a sanitizer
 * also means that it found nothing. `key` is the client's; `wrapper` is a command to start it through.
 */
export async function serve(t, args = [], { key, data = scratch(), ...options } = {}) {
  const server = new Server(undefined, undefined, key);
  server.data = data;
  server.options = { binary: program, wrapper: [], args: ['--drain-timeout=0', ...args], ...options };
  t.after(async () => {
    const isRunning = server.child.exitCode === null && server.child.signalCode === null;
    if (isRunning) assert.equal(await server.stop(), 0, server.log.slice(-6000));
    assert.doesNotMatch(server.log, /Sanitizer|runtime error/);
  });
  return server.launch();
}

/** The same with the probe job type alone. */
export function serveProbe(t, args = [], options = {}) {
  return serve(t, ['--threads=1', ...args], { binary: probeProgram, ...options });
}

export const probe = (params = {}, rest = {}) => ({ type: 'probe', params, ...rest });
export const oneAtATime = '--cpu-jobs=1';
export const endless = probe({ busy_ms: 600_000 });

export function form(parts) {
  const body = new FormData();
  for (const [name, value] of Object.entries(parts))
    body.append(name, name === 'request' ? JSON.stringify(value) : new Blob([value]));
  return body;
}

export function assertProblem(response, status, code, detail = /./) {
  assert.deepEqual([response.status, response.json?.code], [status, code], response.json?.detail);
  assert.match(response.json.detail, detail);
}

/** Opens a connection, sends `text` as it is, and resolves to the socket. */
export async function sendRaw(server, text) {
  const socket = connect(server.port, '127.0.0.1').on('error', () => {});
  await once(socket, 'connect');
  socket.write(text);
  return socket;
}
