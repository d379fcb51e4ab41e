// Crashes, drains, full disks, outages and failing devices, each injected.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { probeProgram, readSafetensors, scratch, sprawl } from '../support/cli.mjs';
import { assertProblem, endless, oneAtATime, probe, serveProbe, sleep, until } from '../support/server.mjs';

const works = (command, args) => spawnSync(command, args).status === 0;

test('after kill -9 at any moment, every accepted job ends with the right result', async (t) => {
  const server = await serveProbe(t);
  const request = (seed) => probe({ seed: seed % 3, count: 20_000, busy_ms: 2, data: 'data:,input' });
  const expected = [];
  for (const seed of [0, 1, 2]) {
    const { digest, links } = await server.run(request(seed));
    expected.push({ digest, values: (await server.get(links.json)).json.values });
  }
  const accepted = [];
  for (let round = 0; round < 8; round++) {
    const goal = accepted.length + 3 + round;
    const clients = [0, 1, 2, 3].map(async (seed) => {
      for (;;) {
        const job = await server.submit(request(seed));
        accepted.push(job);
        if (accepted.length >= goal) setTimeout(() => server.child.kill('SIGKILL'), round);
        if (seed === 0) await server.get(`${job.links.json}?wait=1`);
      }
    });
    for (const { reason } of await Promise.allSettled(clients)) assert.match(reason.code, /ECONN|EPIPE/);
    await sleep(round + 1); // until the last timer has fired
    await server.restart('SIGKILL');
    await until(async () => (await server.metric('sprawl_queue_depth')) < 5);
  }
  for (const job of accepted) {
    const { digest, values } = expected[job.params.seed];
    assert.equal((await server.wait(job)).digest, digest);
    assert.deepEqual((await server.get(job.links.json)).json.values, values);
    assert.deepEqual(
      [...readSafetensors((await server.get(job.links.safetensors)).bytes).values.data],
      values,
    );
  }
  // Nothing half written is left over: once all is deleted, the folders are empty.
  for (const job of (await server.get('/v1/jobs?limit=1000')).json.jobs) {
    await server.delete(job.links.self);
    await server.delete(`/v1/files/${job.params.data.file}`);
  }
  await until(() => ['blobs', 'scratch'].every((name) => readdirSync(join(server.data, name)).length === 0));
});

test('a job fails at its third unclean exit; drains and jobs behind it do not count', async (t) => {
  const server = await serveProbe(t, [oneAtATime]);
  const [job, behind] = [await server.submit(endless), await server.submit(probe())];
  for (const signal of ['SIGKILL', 'SIGTERM', 'SIGTERM', 'SIGKILL', 'SIGINT', 'SIGKILL']) {
    await until(async () => (await server.poll(job)).status === 'running');
    await server.restart(signal);
  }
  const { status, error } = await server.poll(job);
  assert.deepEqual([status, error.code], ['failed', 'crashed']);
  assert.equal((await server.wait(behind)).status, 'succeeded');
});

test('SIGTERM turns unready, finishes the running job, keeps the queue and exits 0', async (t) => {
  const server = await serveProbe(t, [oneAtATime, '--drain-timeout=60s']);
  const headers = { 'idempotency-key': 'k' };
  const running = await server.start(probe({ busy_ms: 1500 }));
  const queued = (await server.post('/v1/jobs', probe(), headers)).json;
  const waits = [running.links.json, queued.links.self, queued.links.events].map((link) =>
    server.get(`${link}?wait=60`),
  );
  await until(async () => (await server.metric('sprawl_http_waiting_requests')) === 3);
  const stopped = server.stop();
  await until(async () => (await server.get('/readyz')).status === 503);
  assertProblem(await server.post('/v1/jobs', probe()), 503, 'draining');
  assert.equal((await server.post('/v1/jobs', probe(), headers)).json.id, queued.id);
  assert.equal((await server.get('/healthz')).status, 200);
  await server.upload('still welcome');

  const [result, job, events] = await Promise.all(waits);
  assert.deepEqual([result.status, job.json.status, events.status, await stopped], [200, 'queued', 200, 0]);
  await server.launch();
  assert.equal((await server.wait(queued)).status, 'succeeded');
});

test('two servers cannot share a data folder, nor one use a damaged database', async (t) => {
  const server = await serveProbe(t);
  const start = (data) => sprawl(['serve', '--port=0', '--data', data], { binary: probeProgram });
  const second = start(server.data);
  assert.equal(second.status, 1);
  assert.match(second.stderr, /in use by another server/);
  await server.run(probe());

  const damaged = scratch();
  writeFileSync(join(damaged, 'sprawl.db'), 'not a database'.repeat(100));
  const third = start(damaged);
  assert.equal(third.status, 1);
  assert.match(third.stderr, /not a database/);
});

test('a device out of memory fails only that job', async (t) => {
  const server = await serveProbe(t, ['--device=gpu'], { env: { PROBE_GPU: 'sound' } });
  const [greedy, next] = [await server.submit(probe({ hidden_mib: 100 })), await server.submit(probe())];
  assert.equal((await server.wait(greedy)).error.code, 'out_of_memory');
  const { status, device } = await server.wait(next);
  assert.deepEqual([status, device], ['succeeded', 'gpu']);
});

test('a lost device ends the process, and its job runs after the restart', async (t) => {
  const server = await serveProbe(t, ['--device=gpu'], { env: { PROBE_GPU: 'lost' } });
  const job = await server.submit(probe({ busy_ms: 20 }));
  assert.equal(await server.exited, 1);
  assert.match(server.log, /error device_lost .*CUDA error 700/);
  await server.restart('SIGTERM', { env: { PROBE_GPU: 'sound' } });
  assert.equal((await server.wait(job)).status, 'succeeded');
  assert.equal(
    sprawl(['serve', '--device=gpu', '--port=0', '--data', scratch()], { binary: probeProgram }).status,
    1,
  );
});

const canMount = works('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'tmpfs', scratch()]);

test('a full disk gives 507, and heals', { skip: !canMount && 'cannot mount a small disk' }, async (t) => {
  // The server gets a 32 MiB disk that only it can see, and that the test reaches through /proc.
  const data = scratch();
  const wrapper = ['unshare', '-rm', 'sh', '-c', 'mount -t tmpfs -o size=32m tmpfs "$0" && exec "$@"', data];
  const server = await serveProbe(t, ['--max-storage=1G'], { data, wrapper });
  const filler = `/proc/${server.child.pid}/root${data}/filler`;
  const [done, spare] = [await server.run(probe()), await server.run(probe())];
  assertProblem(await server.post('/v1/files', Buffer.alloc(40e6)), 507, 'storage_full', /disk/);
  const unlucky = await server.start(probe({ busy_ms: 700 }));

  assert.throws(() => writeFileSync(filler, Buffer.alloc(40e6)), { code: 'ENOSPC' });
  assertProblem(await server.post('/v1/jobs', probe()), 507, 'storage_full');
  assertProblem(await server.post('/v1/files', 'x'), 507, 'storage_full');
  assertProblem(await server.get(done.links.json), 507, 'storage_full');
  assert.equal((await server.get(done.links.safetensors)).status, 200);
  assert.equal((await server.delete(spare.links.self)).status, 204);
  assert.equal((await server.wait(unlucky)).error.code, 'storage_full');

  rmSync(filler);
  await server.run(probe());
  assert.equal((await server.get(done.links.json)).status, 200);
});

const needsPython = { skip: !works('python3', ['-c', 'import sqlite3']) && 'needs python3' };

/** Takes the database's write lock, and resolves to the function that gives it back. */
async function lockDatabase(t, server) {
  const script = `import sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.execute("BEGIN IMMEDIATE")
print()
sys.stdin.read()`;
  const locker = spawn('python3', ['-uc', script, join(server.data, 'sprawl.db')]);
  t.after(() => locker.kill());
  await once(locker.stdout, 'data');
  return () => locker.stdin.end();
}

describe('an outage of the store', { concurrency: true }, () => {
  test('gives 503, and a job that ends meanwhile is recorded afterwards', needsPython, async (t) => {
    const server = await serveProbe(t);
    const job = await server.start(probe({ busy_ms: 1500 }));
    const unlock = await lockDatabase(t, server);
    assertProblem(await server.post('/v1/jobs', probe()), 503, 'store_unavailable');
    assert.equal((await server.poll(job)).status, 'running');
    unlock();
    assert.equal((await server.wait(job)).status, 'succeeded');
  });

  test('during a drain does not count as a crash', needsPython, async (t) => {
    const server = await serveProbe(t);
    const job = await server.submit(endless);
    const running = () => until(async () => (await server.poll(job)).status === 'running');
    for (let crash = 0; crash < 2; crash++) {
      await running();
      await server.restart('SIGKILL');
    }
    await running();
    const unlock = await lockDatabase(t, server);
    assert.equal(await server.stop(), 0);
    unlock();
    await server.launch();
    await running();
  });
});

/** Runs SQL on a running server's database. */
function alterDatabase(server, statements) {
  const script = 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])';
  assert.ok(works('python3', ['-c', script, join(server.data, 'sprawl.db'), statements]));
}

test('a job whose result is swept away before its end is recorded runs again', needsPython, async (t) => {
  const server = await serveProbe(t);
  alterDatabase(
    server,
    `CREATE TRIGGER doom AFTER INSERT ON blobs WHEN NEW.blob_key LIKE '%-1-0'
     BEGIN UPDATE blobs SET remove_at = 0 WHERE blob_key = NEW.blob_key; END`,
  );
  const { links } = await server.submit(probe());
  assert.equal((await server.get(`${links.json}?wait=30`)).status, 200);
  assert.match(server.log, /requeued jobs=1/);
});

test('a webhook that no server delivers does not keep its job for ever', needsPython, async (t) => {
  const server = await serveProbe(t);
  await server.run(probe());
  alterDatabase(server, "UPDATE jobs SET webhook = 'http://localhost/', webhook_due = 0, expires_at = 1");
  await until(() => server.files('blobs').length === 0);
});

test(
  'the same request with another result, as from an earlier release, has another ETag',
  needsPython,
  async (t) => {
    const server = await serveProbe(t);
    const [earlier, later] = [await server.run(probe()), await server.run(probe())];
    alterDatabase(
      server,
      `UPDATE jobs SET outcome = replace(outcome, '${earlier.digest}', '${'0'.repeat(32)}') WHERE id = '${earlier.id}'`,
    );
    const tagOf = async ({ links }) => (await server.get(links.json)).headers.etag;
    assert.notEqual(await tagOf(earlier), await tagOf(later));
  },
);
