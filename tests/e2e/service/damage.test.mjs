// Stored bytes that have changed, and a blob store that has gone.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  assertProblem,
  endless,
  oneAtATime,
  probe,
  serveProbe,
  sleep,
  testAlone,
  until,
} from '../support/server.mjs';

const blobOf = (server, id) => server.files('blobs').find((path) => basename(path).startsWith(id));

function flipBit(path, at) {
  const bytes = readFileSync(path);
  bytes[(at + bytes.length) % bytes.length] ^= 1;
  writeFileSync(path, bytes);
}

const harms = {
  'a bit near the start': (path) => flipBit(path, 30),
  'the last bit': (path) => flipBit(path, -1),
  'cut short': (path) => truncateSync(path, 1000),
  emptied: (path) => truncateSync(path, 0),
  lengthened: (path) => writeFileSync(path, '\0', { flag: 'a' }),
  removed: (path) => rmSync(path),
};

// Large enough for the server to remember having verified it, and old enough too.
async function runAndVerify(server) {
  const job = await server.run(probe({ count: 100_000 }));
  await sleep(50);
  assert.equal((await server.get(job.links.safetensors)).status, 200);
  return job;
}

testAlone('a damaged result is refused in every use, and harms nothing else', async (t) => {
  const server = await serveProbe(t);
  for (const harm of Object.values(harms)) {
    const job = await runAndVerify(server);
    harm(blobOf(server, job.id));
    for (const answer of [
      await server.get(job.links.json),
      await server.get(job.links.safetensors),
      await server.get(job.links.safetensors, { range: 'bytes=0-7' }),
      await server.post('/v1/jobs', probe({ data: { job: job.id } })),
    ])
      assertProblem(answer, 500, 'damaged', new RegExp(`result ${job.id}`));
    assert.equal((await server.delete(job.links.self)).status, 204);
  }
  assert.equal(await server.metric('sprawl_damaged_total{kind="result"}'), 4 * Object.keys(harms).length);
  assert.equal((await server.get('/readyz')).status, 200);
});

const bytesRead = ({ child }) => Number(/char: (\d+)/.exec(readFileSync(`/proc/${child.pid}/io`, 'utf8'))[1]);

testAlone('a new result is not read again to be checked, unless it is written to', async (t) => {
  const server = await serveProbe(t);
  const count = 1_000_000;
  const peek = (job) => server.get(job.links.safetensors, { range: 'bytes=0-7' });
  const whole = await server.run(probe({ count }));
  const before = bytesRead(server);
  assert.equal((await peek(whole)).status, 206);
  assert.ok(bytesRead(server) - before < count);

  const harmed = await server.run(probe({ count }));
  writeFileSync(blobOf(server, harmed.id), 'harm', { flag: 'r+' });
  assertProblem(await peek(harmed), 500, 'damaged');
});

testAlone('a damaged upload is neither served nor computed on', async (t) => {
  const server = await serveProbe(t, [oneAtATime]);
  for (const harm of Object.values(harms)) {
    const file = await server.upload(randomBytes(5000));
    const request = probe({ data: { file } });
    const done = await server.run(request);
    const blocker = await server.start(endless);
    const queued = await server.submit(request);
    harm(blobOf(server, file));
    await server.post(blocker.links.cancel);
    assert.equal((await server.wait(queued)).error.code, 'damaged');
    for (const answer of [
      await server.get(`/v1/files/${file}/content`),
      await server.post('/v1/jobs', request),
      await server.get(done.links.txt), // which shows its input
    ])
      assertProblem(answer, 500, 'damaged', new RegExp(`upload ${file}`));
  }
});

testAlone('a damaged cached format is written again', async (t) => {
  const server = await serveProbe(t);
  const { links } = await runAndVerify(server);
  const { bytes } = await server.get(links.json);
  for (const harm of Object.values(harms)) {
    await sleep(50);
    await server.get(links.json);
    harm(server.files('cache')[0]);
    assert.ok((await server.get(links.json)).bytes.equals(bytes));
  }
});

testAlone('with the blob folder gone, jobs end with storage_failed and the server is unready', async (t) => {
  const server = await serveProbe(t, ['--job-timeout=1500ms']);
  const [folder, elsewhere] = ['blobs', 'elsewhere'].map((name) => join(server.data, name));
  const done = await server.run(probe());
  renameSync(folder, elsewhere);
  const jobs = await Promise.all(Array.from({ length: 20 }, () => server.submit(probe())));
  for (const job of jobs) {
    const { status, error } = await server.wait(job);
    assert.deepEqual([status, error.code], ['failed', 'storage_failed']);
    assert.match(error.detail, /No such file or directory/);
  }
  assertProblem(await server.get('/readyz'), 503, 'store_unavailable', /No such file or directory/);
  assertProblem(await server.get(done.links.json), 503, 'store_unavailable');
  assert.equal(await server.metric('sprawl_blobs_up'), 0);

  renameSync(elsewhere, folder);
  await until(async () => (await server.get('/readyz')).status === 200);
  assert.equal((await server.get(done.links.json)).status, 200);
  await server.run(probe());
});

testAlone('a result waits out a short outage, unless its job is deleted', async (t) => {
  const server = await serveProbe(t, [oneAtATime]);
  const [folder, elsewhere] = ['blobs', 'elsewhere'].map((name) => join(server.data, name));
  const reserved = () => server.metric('sprawl_memory_reserved_bytes');
  const blocker = await server.start(endless);
  const needsInput = await server.submit(probe({ data: 'data:,x' }));
  renameSync(folder, elsewhere);
  await server.post(blocker.links.cancel);
  await until(async () => (await server.get('/readyz')).status === 503);
  await server.delete(needsInput.links.self);

  const deleted = await server.start(probe({ busy_ms: 20 }));
  await server.delete(deleted.links.self);
  await until(async () => (await reserved()) === 0);
  const patient = await server.start(probe({ busy_ms: 20 }));
  renameSync(elsewhere, folder);
  assert.equal((await server.wait(patient)).status, 'succeeded');
});
