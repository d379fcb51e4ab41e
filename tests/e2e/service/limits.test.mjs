// Sizes, storage, memory and misbehaving clients.
import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { test } from 'node:test';
import { probeProgram } from '../support/cli.mjs';
import { assertProblem, endless, probe, sendRaw, serve, serveProbe, until } from '../support/server.mjs';

const MIB = 1 << 20;
const chunked = { 'transfer-encoding': 'chunked' };

function bytesIn(server, name) {
  return server.files(name).reduce((sum, path) => sum + statSync(path).size, 0);
}

test('a body over its limit is refused from its header, or as it passes the limit', async (t) => {
  const server = await serveProbe(t);
  for (const [path, length, limit] of [
    ['/v1/jobs', 32 * MIB + 1, /32 MiB/],
    ['/v1/files', 2 ** 32 + 1, /4 GiB/],
  ]) {
    const socket = await sendRaw(
      server,
      `POST ${path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${length}\r\n\r\n`,
    );
    let answer = '';
    for await (const chunk of socket) answer += chunk;
    assert.match(answer, /^HTTP\/1.1 413 /);
    assert.match(answer, limit);
  }
  const body = Buffer.alloc(48 * MIB, ' ');
  for (const headers of [{}, chunked])
    assertProblem(await server.post('/v1/jobs', body, headers), 413, 'too_large');
  const fetched = await fetch(`${server.url}/v1/jobs`, { method: 'POST', body });
  assert.equal((await fetched.json()).code, 'too_large');
  await server.run(JSON.stringify(probe()).padEnd(MIB));
  await server.run(probe({ data: Array(4000).fill({}) })); // short, but costly to parse
  const wordy = probe({ data: { file: 'data:,x', invert: 'x'.repeat(MIB) } });
  assertProblem(await server.post('/v1/jobs', wordy), 413, 'too_large', /1 MiB/);
  await until(() => bytesIn(server, 'scratch') === 0);
});

test('--max-storage refuses with 507, half of it for each key, and heals', async (t) => {
  const server = await serveProbe(t, ['--max-storage=2MiB', '--api-key=a,b,c'], { key: 'a' });
  const bytes = Buffer.alloc(0.8 * MIB);
  const file = await server.upload(bytes);
  for (const headers of [{}, chunked])
    assertProblem(
      await server.post('/v1/files', bytes, headers),
      507,
      'storage_full',
      /this key.*--max-storage/,
    );
  assert.equal((await server.wait(await server.submit(probe({ count: 100_000 })))).error.status, 507);
  await server.as('b').upload(bytes);
  assertProblem(await server.as('c').post('/v1/files', bytes), 507, 'storage_full', /the server uses/);
  await server.delete(`/v1/files/${file}`);
  await server.run(probe({ count: 100_000 }));
});

test('endless variants of one result cannot fill the disk, and give way to uploads', async (t) => {
  const server = await serveProbe(t, ['--max-storage=2MiB']);
  const { links } = await server.run(probe());
  for (let size = 100_000; size < 100_040; size++)
    assert.equal((await server.get(`${links.txt}?size=${size}`)).bytes.length, size + 17);
  assert.ok(bytesIn(server, 'cache') > 0.5 * MIB && bytesIn(server, 'cache') <= MIB);
  assertProblem(await server.get(`${links.txt}?size=1e9`), 507, 'storage_full');
  await server.upload(Buffer.alloc(1.9 * MIB));
  assert.equal((await server.get(`${links.txt}?size=500000`)).status, 200);
  assert.ok(bytesIn(server, 'cache') + bytesIn(server, 'blobs') <= 2 * MIB);
});

test('work waits its turn for memory, and what could never fit is refused', async (t) => {
  const server = await serveProbe(t, ['--max-memory=256MiB']);
  assertProblem(
    await server.post('/v1/jobs', probe({ work_mib: 300 })),
    422,
    'limit_exceeded',
    /--max-memory/,
  );
  const objects = `{"type": "probe", "params": {"data": [${'{},'.repeat(2e6)}{}]}}`;
  assertProblem(await server.post('/v1/jobs', objects), 413, 'too_large', /--max-memory/);

  const { links } = await server.run(probe({ hidden_mib: 60 })); // more than its estimate
  assert.equal(
    (await server.wait(await server.submit(probe({ hidden_mib: 300 })))).error.code,
    'out_of_memory',
  );
  assertProblem(await server.get(`${links.txt}?work_mib=300`), 422, 'out_of_memory', /--max-memory/);
  const crowd = [1, 2, 3, 4].flatMap((size) => [
    server.run(probe({ work_mib: 90, busy_ms: 20 })),
    server.run(probe({ data: Array(250_000).fill({}) })),
    server
      .get(`${links.txt}?work_mib=90&busy_ms=20&size=${size}`)
      .then(({ status }) => assert.equal(status, 200)),
  ]);
  await Promise.all(crowd);
  const isSanitized = /__[at]san_init/.test(readFileSync(probeProgram, 'latin1')); // they keep memory of their own
  if (!isSanitized)
    assert.ok(server.memory('VmHWM') <= 256 * MIB, `peak ${server.memory('VmHWM') / MIB} MiB`);
});

test('slow, idle and vanished clients cannot crowd out the rest', async (t) => {
  // With 384 descriptors the server has room for 64 connections.
  const server = await serveProbe(t, [], { wrapper: ['sh', '-c', 'ulimit -n 384 && exec "$0" "$@"'] });
  const [done, running] = [await server.run(probe({ count: 3e6 })), await server.start(endless)];
  const head = (line) => `${line} HTTP/1.1\r\nHost: localhost\r\n`;
  const habits = [
    '',
    head('GET /healthz'),
    `${head('POST /v1/files')}Content-Length: 1000\r\n\r\nslow`,
    `${head(`GET ${done.links.safetensors}`)}\r\n`,
    `${head(`GET ${running.links.self}?wait=60`)}\r\n`,
    `${head(`GET ${running.links.events}`)}\r\n`,
  ];
  const sockets = [];
  for (const habit of habits) {
    for (let i = 0; i < 80; i++) sockets.push(await sendRaw(server, habit));
    assert.equal((await server.get('/readyz')).status, 200);
    assert.equal((await server.get(`${done.links.safetensors}`, { range: 'bytes=0-9' })).status, 206);
  }
  assert.ok((await server.metric('sprawl_http_dropped_connections_total{reason="crowded"}')) > 300);
  for (const socket of sockets) socket.destroy();
  await until(async () => (await server.metric('sprawl_http_connections')) === 1);
  assert.deepEqual([await server.metric('sprawl_http_waiting_requests'), server.files('scratch')], [0, []]);
});

test('streams of a job with bulky params cannot take all the memory', async (t) => {
  const server = await serve(t, ['--threads=1', '--max-memory=2G']);
  // It holds up the other long job, so that the streams of that stay open.
  await server.submit({ type: 'coral', params: { particles: 3e6 } });
  const points = Array.from({ length: 10_000 }, (_, i) => [i * Math.PI, i * Math.E]);
  const job = await server.submit({ type: 'road', params: { world_width: 90_000, spawn_points: points } });
  const streams = [];
  do streams.push(await server.open('GET', job.links.events));
  while (streams.at(-1).statusCode === 200 && streams.length < 400);
  assert.equal(streams.at(-1).statusCode, 503);
  assert.ok(streams.length > 20);
  assert.equal((await server.post(job.links.cancel)).json.status, 'canceled');
  for (const stream of streams) stream.destroy();
  await until(async () => (await server.get(job.links.self)).status === 200);
});
