// The JavaScript client against a real server, and through a proxy that misbehaves.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import { test } from 'node:test';
import { Sprawl, SprawlError } from '../../../api/client/sprawl.js';
import { root } from '../support/cli.mjs';
import { encodePng } from '../support/images.mjs';
import { serve, serveProbe, until } from '../support/server.mjs';

/** Forwards to a server. `meddle(request, response)` may answer itself, or return 'lose' to drop the reply. */
async function proxy(t, server, meddle) {
  const front = http.createServer((request, response) => {
    const verdict = meddle(request, response);
    if (response.writableEnded) return;
    const onward = http.request(
      server.url + request.url,
      { method: request.method, headers: request.headers },
      (reply) => {
        if (verdict === 'lose') response.destroy();
        else reply.pipe(response.writeHead(reply.statusCode, reply.headers));
      },
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    front.close();
    front.closeAllConnections();
  });
  return `http://127.0.0.1:${front.address().port}`;
}

const listed = async (server) => (await server.get('/v1/jobs')).json.jobs;

test('it runs a job with a key, uploads blobs, and reads every kind of result', async (t) => {
  const server = await serve(t, ['--api-key=secret-for-the-test'], { key: 'secret-for-the-test' });
  const sprawl = new Sprawl(server.url, { apiKey: server.key });
  const west = JSON.stringify({
    polygons: [
      [
        [0, 0],
        [500, 0],
        [500, 2000],
        [0, 2000],
      ],
    ],
  });
  const params = {
    world_width: 2000,
    water_bodies_map: new Blob([west]),
    population_density_map: { file: new Blob([west]), invert: true },
  };
  const job = await sprawl.run('road', params, { label: 'harbour' });
  assert.deepEqual(
    [job.status, job.label, job.params.population_density_map.invert],
    ['succeeded', 'harbour', true],
  );

  const [{ nodes }, { positions }] = await Promise.all([job.json(), job.arrays()]);
  assert.ok(nodes.length > 100 && nodes.every((node) => node.x > 500));
  assert.ok(positions.data instanceof Float64Array);
  assert.deepEqual([positions.shape, positions.data[3]], [[nodes.length, 3], nodes[1].x]);
  const picture = Buffer.from(await (await fetch(job.url('png', { width: 90 }))).arrayBuffer());
  assert.equal(picture.readUInt32BE(16), 90);
  assert.equal((await job.blob('png', { width: 90 })).size, picture.length);
  assert.throws(() => job.url('gif'), /no format called gif/);

  assert.equal((await sprawl.jobs({ type: 'road' })).jobs[0].url('obj'), job.url('obj'));
  await sprawl.delete(job);
  await assert.rejects(sprawl.job(job.id), { status: 404 });
  await assert.rejects(new Sprawl(server.url).run('road'), { code: 'unauthorized' });
});

test('each blob in a list of files is uploaded', async (t) => {
  const sprawl = new Sprawl((await serve(t)).url);
  const [dark, light] = [10, 200].map((grey) => new Blob([encodePng(4, 4, () => [grey])]));
  const job = await sprawl.run('segment', { image: [dark, { file: light, band: 1 }] });
  assert.deepEqual((await job.json()).regions[0].mean, [10, 200]);
});

test('errors carry the problem document', async (t) => {
  const sprawl = new Sprawl((await serve(t)).url);
  const refused = await sprawl.run('road', { sede: 1 }).catch((error) => error);
  assert.ok(refused instanceof SprawlError);
  assert.deepEqual([refused.status, refused.problem.errors[0].pointer], [422, '/params/sede']);

  const picture = await (await sprawl.run('road', { world_width: 900 })).blob('png', { width: 200 });
  const failed = await sprawl
    .run('road', { water_bodies_map: picture.slice(0, 400) })
    .catch((error) => error);
  assert.deepEqual([failed.job.status, failed.problem], ['failed', failed.job.error]);
  assert.match(failed.message, /damaged PNG/);
});

for (const streams of [true, false]) {
  test(`progress arrives by ${streams ? 'events' : 'polling, if events are blocked'}`, async (t) => {
    const server = await serveProbe(t);
    let polls = 0;
    const url = await proxy(t, server, (request, response) => {
      if (request.url.endsWith('/events') && !streams) response.writeHead(404).end();
      polls += /jobs\/\w+$/.test(request.url);
    });
    const seen = [];
    await new Sprawl(url).run(
      'probe',
      { busy_ms: 900 },
      { onProgress: (job) => seen.push(job.progress.fraction) },
    );
    assert.ok(seen.some((fraction) => fraction > 0 && fraction < 1));
    assert.deepEqual([seen.at(-1), polls === 0], [1, streams]);
  });
}

test('aborting cancels the job, even while it is being submitted', async (t) => {
  const server = await serveProbe(t);
  const waiting = new AbortController();
  const onProgress = (job) => job.status === 'running' && waiting.abort();
  await assert.rejects(
    new Sprawl(server.url).run('probe', { busy_ms: 600_000 }, { signal: waiting.signal, onProgress }),
    { name: 'AbortError' },
  );
  assert.equal((await server.wait((await listed(server))[0])).status, 'canceled');

  const submitting = new AbortController();
  const url = await proxy(t, server, () => submitting.abort());
  await assert.rejects(new Sprawl(url).run('probe', { busy_ms: 600_000 }, { signal: submitting.signal }), {
    name: 'AbortError',
  });
  await until(async () => (await listed(server)).filter((job) => job.status === 'canceled').length === 2);
});

test('a job is canceled and deleted by its id, and outlives a wait that only looks on', async (t) => {
  const server = await serveProbe(t);
  const sprawl = new Sprawl(server.url);
  const { id } = await sprawl.submit('probe', { busy_ms: 600_000 });
  const looking = new AbortController();
  const onProgress = (job) => job.status === 'running' && looking.abort();
  await assert.rejects(sprawl.wait(id, { signal: looking.signal, onProgress, cancelOnAbort: false }), {
    name: 'AbortError',
  });
  assert.equal((await sprawl.job(id)).status, 'running');
  assert.equal((await sprawl.cancel(id)).status, 'canceled');
  await sprawl.delete(id);
  assert.deepEqual(await listed(server), []);
});

test('a key that cannot be sent is refused like a wrong one', async (t) => {
  const sprawl = new Sprawl((await serveProbe(t)).url, { apiKey: '“secret”' });
  await assert.rejects(sprawl.jobs(), { name: 'SprawlError', code: 'unauthorized', message: /curly quote/ });
});

test('busy answers and lost replies are retried, and make one job', async (t) => {
  const server = await serveProbe(t);
  const keys = [];
  const url = await proxy(t, server, (request, response) => {
    if (request.method !== 'POST') return undefined;
    const attempt = keys.push(request.headers['idempotency-key']);
    if (attempt <= 2) response.writeHead(attempt === 1 ? 429 : 503, { 'retry-after': '0' }).end();
    return attempt === 3 && 'lose';
  });
  const job = await new Sprawl(url).run('probe');
  assert.deepEqual([keys.length, new Set(keys).size], [4, 1]);
  assert.deepEqual(
    (await listed(server)).map(({ id }) => id),
    [job.id],
  );

  const down = await proxy(t, server, () => 'lose');
  await assert.rejects(new Sprawl(down, { retries: 1 }).types(), { status: 0, code: 'unreachable' });
});

test('the server serves this very module, and the page under a strict policy', async (t) => {
  const server = await serve(t);
  assert.deepEqual((await server.get('/sprawl.js')).bytes, readFileSync(`${root}/api/client/sprawl.js`));
  const policy = (await server.get('/')).headers['content-security-policy'];
  assert.match(policy, /^default-src 'none'; script-src 'self' 'wasm-unsafe-eval';/);
  assert.doesNotMatch(policy, /'unsafe-/); // the mesh decoder needs WebAssembly, but no text may be run as script
  assert.equal((await server.get('/playground/nothing.js')).status, 404);
});
