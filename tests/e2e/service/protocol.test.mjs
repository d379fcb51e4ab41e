// The corners of HTTP, spoken over a bare socket.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { probeProgram, sprawl } from '../support/cli.mjs';
import { endless, probe, sendRaw, serveProbe, sleep, until } from '../support/server.mjs';

const head = (line, ...headers) => [`${line} HTTP/1.1`, 'Host: localhost', ...headers, '', ''].join('\r\n');
const CLOSE = 'Connection: close';

test('HEAD gets no body on any route, so the connection stays usable', async (t) => {
  const server = await serveProbe(t);
  const [done, running] = [await server.run(probe()), await server.start(endless)];
  const targets = [...Object.values(done.links), running.links.events, '/metrics', '/v1/jobs', '/nowhere'];
  for (const target of targets) {
    const answers = await text(await sendRaw(server, head(`HEAD ${target}`) + head('GET /healthz', CLOSE)));
    assert.match(answers.split('\r\n\r\n')[1], /^HTTP\/1.1 200 /, target);
  }
  assert.equal(
    (await server.request('HEAD', running.links.events)).headers['content-type'],
    'text/event-stream',
  );
});

test('a header that is a list may come as several lines', async (t) => {
  const server = await serveProbe(t);
  const { links } = await server.submit(probe({ busy_ms: 300 }));
  const ask = async (...headers) => text(await sendRaw(server, head(`GET ${links.json}`, ...headers, CLOSE)));
  const waited = await ask('Prefer: respond-async', 'prefer: wait=30');
  assert.match(waited, /^HTTP\/1.1 200 /);
  const [, tag] = /^ETag: (.*)\r$/m.exec(waited);
  assert.match(await ask('If-None-Match: "other"', `If-None-Match: ${tag}`), /^HTTP\/1.1 304 /);
  assert.match(await ask('Accept-Encoding: br', 'Accept-Encoding: gzip'), /^Content-Encoding: gzip/m);
});

test('an upload whose client closes gives up its scratch file at once', async (t) => {
  const server = await serveProbe(t);
  const upload = head('POST /v1/files', 'Content-Length: 1000000');
  const sockets = await Promise.all(Array.from({ length: 40 }, () => sendRaw(server, upload)));
  await until(() => server.files('scratch').length === sockets.length);
  // While the server is frozen, each close arrives together with the last data.
  server.child.kill('SIGSTOP');
  await Promise.all(sockets.map((socket) => once(socket.end('the last that it sends'), 'finish')));
  server.child.kill('SIGCONT');
  await until(() => server.files('scratch').length === 0);
  for (const socket of sockets) socket.destroy();
});

test('a steady upload counts as alive even where the kernel counts no traffic', async (t) => {
  // With 384 descriptors there is room for 64 connections, and beyond them the stalest is closed.
  const wrapper = ['sh', '-c', 'ulimit -n 384 && exec "$0" "$@"'];
  const server = await serveProbe(t, [], { wrapper, env: { PROBE_NO_TCP_COUNTS: '1' } });
  const [pieces, piece] = [10, 'x'.repeat(20_000)];
  const upload = await sendRaw(
    server,
    head('POST /v1/files', `Content-Length: ${pieces * piece.length}`, CLOSE),
  );
  const idlers = [];
  for (let i = 0; i < pieces; i++) {
    for (let j = 0; j < 15; j++) idlers.push(await sendRaw(server, ''));
    upload.write(piece);
    await sleep(60);
  }
  assert.match(await text(upload), /^HTTP\/1.1 201 /);
  assert.ok((await server.metric('sprawl_http_dropped_connections_total{reason="crowded"}')) > 0);
  for (const socket of idlers) socket.destroy();
});

test('a time that is out of range is refused with its range', () => {
  const { status, stderr } = sprawl(['serve', '--lease=2s'], { binary: probeProgram });
  assert.equal(status, 2);
  assert.match(stderr, /--lease cannot be "2s".* from 3s to 365d/);
});
