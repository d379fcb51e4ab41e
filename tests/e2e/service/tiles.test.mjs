// How tiles share the service. Nothing here is timed: the long work never ends.
import assert from 'node:assert/strict';
import { setMaxListeners } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertProblem, probe, serveProbe, testAlone, until } from '../support/server.mjs';

const MIB = 1 << 20;
const tile = (job, size, query = '') => `/v1/jobs/${job.id}/tiles/${size}.txt${query}`;
const range = (count) => Array.from({ length: count }, (_, at) => at);
const stepsOf = (server) =>
  Promise.all(
    ['opened', 'indexed'].map((step) => server.metric(`sprawl_tile_sources_total{step="${step}"}`)),
  );

test('a result is opened and indexed once for all its tiles, until its job is deleted', async (t) => {
  const server = await serveProbe(t);
  const job = await server.run(probe({ busy_ms: 100, work_mib: 8 }));
  const [value] = (await server.get(job.links.json)).json.values;
  for (const { status, bytes } of await Promise.all(range(40).map((size) => server.get(tile(job, size)))))
    assert.deepEqual([status, bytes.toString().split(' ', 2)], [200, ['A', String(value)]]);
  assert.deepEqual(await stepsOf(server), [1, 1]);
  assert.equal(await server.metric('sprawl_memory_reserved_bytes'), 8 * MIB + 1);

  await server.delete(job.links.self);
  assertProblem(await server.get(tile(job, 0)), 404, 'not_found');
  await until(async () => (await server.metric('sprawl_memory_reserved_bytes')) === 0);
});

test('an atlas gives way to work that needs its memory, and is made again', async (t) => {
  const server = await serveProbe(t, ['--max-memory=400M']);
  const budget = Math.floor((await server.metric('sprawl_memory_budget_bytes')) / MIB);
  const job = await server.run(probe({ work_mib: Math.floor(0.4 * budget) }));
  assert.equal((await server.get(tile(job, 0))).status, 200);
  await server.run(probe({ claim_mib: Math.floor(0.4 * budget) }));
  assert.equal((await server.get(tile(job, 1))).status, 200);
  assert.deepEqual(await stepsOf(server), [1, 1]);

  await server.run(probe({ claim_mib: Math.floor(0.7 * budget) }));
  assert.equal((await server.get(tile(job, 2))).status, 200);
  assert.deepEqual(await stepsOf(server), [1, 2]);
  const tooMuch = `?hidden_mib=${Math.floor(0.7 * budget)}`;
  assertProblem(await server.get(tile(job, 3, tooMuch)), 422, 'out_of_memory', /--max-memory/);
});

test("a flood of tiles is not refused, and holds up neither another key nor its own key's limit", async (t) => {
  const server = await serveProbe(t, ['--api-key=a,b'], { key: 'a' });
  const other = server.as('b');
  const [mine, theirs] = [await server.run(probe()), await other.run(probe())];
  const controller = new AbortController();
  t.after(() => controller.abort());
  setMaxListeners(0, controller.signal);
  const answers = [];
  const ask = (path) =>
    server.request('GET', path, { signal: controller.signal }).then(
      ({ status }) => answers.push(status),
      () => {},
    );
  const flood = 300; // more than the formats that a key may wait for
  for (const size of range(flood)) ask(tile(mine, size, '?busy_ms=600000'));
  await until(async () => (await server.metric('sprawl_http_waiting_requests')) === flood);

  assert.equal((await other.get(tile(theirs, 1))).status, 200);
  assert.equal((await other.get(theirs.links.txt)).status, 200);
  await other.run(probe({ seed: 1 }));
  ask(`/v1/jobs/${mine.id}/result.txt?busy_ms=600000`);
  await until(
    async () => answers.length > 0 || (await server.metric('sprawl_http_waiting_requests')) > flood,
  );
  assert.deepEqual(answers, []);
});

testAlone('a result that changes on the disk while it is open is refused', async (t) => {
  const server = await serveProbe(t);
  const job = await server.run(probe());
  assert.equal((await server.get(tile(job, 0))).status, 200);
  const [path] = server.files('blobs');
  writeFileSync(path, readFileSync(path).subarray(0, -1));
  assertProblem(await server.get(tile(job, 1)), 500, 'damaged');
});
