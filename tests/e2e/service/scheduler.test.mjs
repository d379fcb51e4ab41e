// Who runs when. Nothing here is timed: the long work never ends, so whatever ends has not waited for it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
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

const MIB = 1 << 20;
const withGpu = { env: { PROBE_GPU: 'sound' } };
const onGpu = (request) => ({ ...request, device: 'gpu' });
const fasterOnGpu = (params) => probe({ count: 1000, ...params });
const statusOf = async (client, job) => (await client.poll(job)).status;
const byStart = (a, b) => a.started_at.localeCompare(b.started_at);

/** Asks for formats that never end, until the test does. */
async function writeEndlessly(t, client, job, count, options = '') {
  const controller = new AbortController();
  t.after(() => controller.abort());
  const waiting = () => client.metric('sprawl_http_waiting_requests');
  const before = await waiting();
  for (let size = 0; size < count; size++) {
    const link = `/v1/jobs/${job.id}/result.txt?busy_ms=600000&size=${size}&${options}`;
    client.request('GET', link, { signal: controller.signal }).catch(() => {});
  }
  await until(async () => (await waiting()) === before + count);
}

test('keys take turns in the order of queue_position, and each has its own queue limit', async (t) => {
  const server = await serveProbe(t, [oneAtATime, '--api-key=a,b,c', '--max-queue=5'], { key: 'a' });
  const blocker = await server.start(endless);
  const jobs = [];
  for (const key of 'aaaaabbc') jobs.push({ key, ...(await server.as(key).submit(probe({ busy_ms: 3 }))) });
  const refused = await server.post('/v1/jobs', probe());
  assertProblem(refused, 429, 'queue_full', /--max-queue/);
  assert.ok(refused.headers['retry-after'] > 0);
  for (const job of jobs) job.position = (await server.as(job.key).poll(job)).queue_position;
  const listed = (await server.get('/v1/jobs?status=queued')).json.jobs.map((job) => job.queue_position);
  assert.deepEqual(listed, [8, 7, 6, 5, 3]);

  await server.post(blocker.links.cancel);
  for (const job of jobs) Object.assign(job, await server.as(job.key).wait(job));
  jobs.sort(byStart);
  assert.equal(jobs.map(({ key }) => key).join(''), 'bcabaaaa');
  assert.deepEqual(
    jobs.map(({ position }) => position),
    [1, 2, 3, 4, 5, 6, 7, 8],
  );
});

test('keys that keep resubmitting, and delete what they have run, starve nobody', async (t) => {
  const server = await serveProbe(t, [oneAtATime, '--api-key=a,b,c,d'], { key: 'd' });
  let isDone = false;
  let rounds = 0;
  const rivals = [...'abc'].map(async (key) => {
    for (; !isDone; rounds++)
      await server.as(key).delete(`/v1/jobs/${(await server.as(key).run(probe({ busy_ms: 30 }))).id}`);
  });
  await until(() => rounds >= 3);
  const jobs = await Promise.all([1, 2, 3, 4].map(() => server.submit(probe())));
  await until(async () =>
    (await Promise.all(jobs.map((job) => server.poll(job)))).every((job) => job.digest),
  );
  isDone = true;
  await Promise.all(rivals);
});

test('--cpu-jobs long jobs run at once, and the newest pauses for a short one', async (t) => {
  const server = await serveProbe(t, ['--cpu-jobs=2']);
  const [first, second] = [await server.start(endless), await server.start(probe({ busy_ms: 20_000 }))];
  const third = await server.submit(endless);
  await server.run(probe());
  assert.equal(await statusOf(server, third), 'queued');

  const fraction = async () => (await server.poll(second)).progress.fraction;
  const before = await fraction();
  await server.run(probe({ busy_ms: 1000 }));
  assert.ok((await fraction()) - before < 0.04, 'it would have gained 0.05 had it gone on');

  await server.post(first.links.cancel);
  await until(async () => (await statusOf(server, third)) === 'running');
});

test("a key's first long job goes before another key's second", async (t) => {
  const server = await serveProbe(t, ['--cpu-jobs=2', '--api-key=a,b,c'], { key: 'a' });
  const [b, c] = [server.as('b'), server.as('c')];
  await server.start(endless);
  const second = await server.start(probe({ busy_ms: 20_000 }));
  const { id } = await b.submit(probe({ busy_ms: 1500 }));
  await until(async () => (await statusOf(b, { id })) === 'running');
  const before = (await server.poll(second)).progress.fraction;
  const third = await c.submit(endless);
  assert.equal((await c.get(`/v1/jobs/${third.id}?wait=0.3`)).json.status, 'queued');
  assert.equal((await b.wait({ id })).status, 'succeeded');
  assert.ok(
    (await server.poll(second)).progress.fraction - before < 0.05,
    'unpaused, it would have gained 0.075',
  );
});

test('time spent making way does not count towards the timeout', async (t) => {
  for (const device of ['cpu', 'gpu']) {
    const server = await serveProbe(t, ['--cpu-jobs=2', '--job-timeout=2s'], withGpu);
    const long = probe({ busy_ms: 1300 }, { device });
    const jobs = [await server.submit(long), await server.submit(long)];
    const shorts = [];
    for (let i = 0; i < 7; i++) shorts.push(await server.submit(probe({ busy_ms: 240 }, { device })));
    for (const job of [...jobs, ...shorts]) assert.equal((await server.wait(job)).status, 'succeeded');
  }
});

test('a job that was thought short, and is not, holds up no other', async (t) => {
  const server = await serveProbe(t, ['--cpu-jobs=2'], withGpu);
  const liar = probe({ hidden_ms: 600_000 });
  for (const request of [liar, liar, onGpu(liar), onGpu(liar)]) await server.start(request);
  await Promise.all([server.run(probe()), server.run(onGpu(probe()))]);
});

test('short jobs run on the GPU between the steps of a long one, which still ends', async (t) => {
  const server = await serveProbe(t, [], withGpu);
  const blocker = await server.start(onGpu(endless));
  const behind = await server.submit(onGpu(probe({ busy_ms: 400 })));
  const [short, auto] = [await server.run(onGpu(fasterOnGpu())), await server.run(fasterOnGpu())];
  const onCpu = await server.run({ ...fasterOnGpu(), device: 'cpu' });
  assert.deepEqual([short.device, auto.device, short.digest], ['gpu', 'gpu', onCpu.digest]);
  assert.equal(await statusOf(server, behind), 'queued');

  let isDone = false;
  const flood = [1, 2, 3, 4, 5, 6].map(async () => {
    while (!isDone) await server.run(onGpu(probe({ busy_ms: 50 })));
  });
  await server.post(blocker.links.cancel);
  await until(async () => (await statusOf(server, behind)) === 'succeeded');
  isDone = true;
  await Promise.all(flood);
  await until(async () => (await server.metric('sprawl_memory_reserved_bytes')) === 0);
});

test("auto goes by size, and to the CPU when the GPU's queue is longer than the job", async (t) => {
  const devicesOfBurst = async (server, device) => {
    const burst = Array.from({ length: 16 }, () => server.run({ ...fasterOnGpu({ busy_ms: 80 }), device }));
    return [...new Set((await Promise.all(burst)).map((job) => job.device))].sort();
  };
  const server = await serveProbe(t, [], withGpu);
  assert.equal((await server.get('/readyz')).json.device, 'gpu');
  assert.equal((await server.run(probe())).device, 'cpu');
  assert.equal((await server.run(fasterOnGpu({ busy_ms: 80 }))).device, 'gpu');
  assert.deepEqual(await devicesOfBurst(server, 'auto'), ['cpu', 'gpu']);
  assert.deepEqual(await devicesOfBurst(server, 'gpu'), ['gpu']);
  assert.deepEqual(await devicesOfBurst(await serveProbe(t, ['--device=gpu'], withGpu), 'auto'), ['gpu']);
});

test('auto takes the CPU when the card is too full, or turns out to be', async (t) => {
  const server = await serveProbe(t, [], { env: { PROBE_GPU: 'sound', PROBE_GPU_FREE_MIB: '16' } });
  const fits = await server.run(fasterOnGpu({ work_mib: 8 }));
  assert.equal(fits.device, 'gpu');
  for (const params of [{ work_mib: 32 }, { hidden_mib: 100 }]) {
    const { device, digest } = await server.run(fasterOnGpu(params));
    assert.deepEqual([device, digest], ['cpu', fits.digest]);
  }
  const insists = await server.submit(onGpu(fasterOnGpu({ hidden_mib: 100 })));
  assert.equal((await server.wait(insists)).error.code, 'out_of_memory');
});

test("large writes hold up neither another key's nor their own key's small ones", async (t) => {
  const server = await serveProbe(t, ['--api-key=a,b', '--max-memory=64GiB'], { key: 'a' });
  const other = server.as('b');
  const [mine, theirs] = [await server.run(probe()), await other.run(probe())];
  await writeEndlessly(t, server, mine, 12, 'claim_mib=500');
  for (const [client, job] of [
    [server, mine],
    [other, theirs],
  ])
    assert.equal((await client.get(job.links.json)).status, 200);
  assert.equal((await other.get(`${theirs.links.txt}&claim_mib=500`)).status, 200);
});

test('work that waits for memory holds up nothing that fits', async (t) => {
  const server = await serveProbe(t, ['--max-memory=1GiB']);
  const budget = (await server.metric('sprawl_memory_budget_bytes')) / MIB;
  const done = await server.run(probe());
  const holder = await server.start(probe({ busy_ms: 600_000, claim_mib: Math.round(budget * 0.7) }));
  const greedy = { claim_mib: Math.round(budget * 0.5) };
  let isWritten = false;
  const write = server
    .get(`${done.links.txt}?${new URLSearchParams(greedy)}`)
    .finally(() => (isWritten = true));
  const waiter = await server.start(probe(greedy));
  assert.equal(waiter.progress.stage, 'waiting for memory');

  assert.equal((await server.get(done.links.json)).status, 200);
  await server.run(probe({ data: Array(20_000).fill({}) })); // a body that must reserve memory to be parsed
  assert.deepEqual([isWritten, await statusOf(server, waiter)], [false, 'running']);
  await server.post(holder.links.cancel);
  assert.deepEqual([(await write).status, (await server.wait(waiter)).status], [200, 'succeeded']);
});

test('however much work waits for memory, small work starts, even of the same keys', async (t) => {
  const server = await serveProbe(t, ['--max-memory=400MiB', '--cpu-jobs=2', '--api-key=a,b,c'], {
    key: 'a',
  });
  const clients = [...'abc'].map((key) => server.as(key));
  const mebibytes = Math.round((0.6 * (await server.metric('sprawl_memory_budget_bytes'))) / MIB);
  await server.start(probe({ busy_ms: 600_000, claim_mib: mebibytes }));
  for (const client of clients) {
    await writeEndlessly(t, client, await client.run(probe()), 12, `work_mib=${mebibytes}`);
    for (let i = 0; i < 12; i++) await client.submit(probe({ claim_mib: mebibytes }));
  }
  for (const client of clients) {
    const { links } = await client.submit(probe());
    assert.equal((await client.get(`${links.json}&wait=30`)).status, 200);
  }
});

test("a tiny write does not wait behind its own key's middling ones", async (t) => {
  const server = await serveProbe(t);
  const job = await server.run(probe());
  await writeEndlessly(t, server, job, 40, 'claim_mib=200');
  assert.equal((await server.get(job.links.json)).status, 200);
});

test('a job that has overrun counts as long for memory too', async (t) => {
  const server = await serveProbe(t, ['--max-memory=1GiB', '--cpu-jobs=3']);
  const mebibytes = Math.round((0.6 * (await server.metric('sprawl_memory_budget_bytes'))) / MIB);
  await server.start(probe({ hidden_ms: 600_000, claim_mib: mebibytes }));
  await server.start(probe({ busy_ms: 2000, claim_mib: mebibytes }));
  const small = await server.submit(probe());
  await until(async () => (await statusOf(server, small)) === 'succeeded');
});

test('a short job that has waited for memory is still short', async (t) => {
  const server = await serveProbe(t, ['--max-memory=1GiB', '--cpu-jobs=2']);
  const claim = { claim_mib: Math.round((0.6 * (await server.metric('sprawl_memory_budget_bytes'))) / MIB) };
  const done = await server.run(probe());
  const write = server.get(`${done.links.txt}?busy_ms=600000&claim_mib=${claim.claim_mib}`);
  await until(async () => (await server.metric('sprawl_memory_reserved_bytes')) > claim.claim_mib * MIB);
  for (const request of [endless, endless]) await server.start(request);
  const short = await server.start(probe(claim));
  assert.equal(short.progress.stage, 'waiting for memory');
  await server.delete(done.links.self);
  await write;
  await until(async () => (await statusOf(server, short)) === 'succeeded');
});

test('long work leaves a part of the memory to short work', async (t) => {
  const server = await serveProbe(t, ['--max-memory=1GiB', '--cpu-jobs=3']);
  const budget = (await server.metric('sprawl_memory_budget_bytes')) / MIB;
  const half = probe({ busy_ms: 600_000, claim_mib: Math.round(budget * 0.48) });
  await server.start(half);
  assert.equal((await server.start(half)).progress.stage, 'waiting for memory');
  await server.run(probe({ claim_mib: Math.round(budget * 0.2) }));
});

test('work that outgrows its estimate asks for more, not for all', async (t) => {
  const server = await serveProbe(t, ['--max-memory=512MiB']);
  const budget = (await server.metric('sprawl_memory_budget_bytes')) / MIB;
  const holder = await server.start(probe({ busy_ms: 600_000, claim_mib: Math.round(budget * 0.7) }));
  const { links } = await server.run(probe({ hidden_mib: 30 }));
  assert.equal((await server.get(`${links.txt}?hidden_mib=30`)).status, 200);

  // What is not free just now is waited for.
  const larger = await server.submit(probe({ hidden_mib: Math.round(budget * 0.35) }));
  await until(async () => (await server.poll(larger)).progress.stage === 'waiting for memory');
  await server.post(holder.links.cancel);
  assert.equal((await server.wait(larger)).status, 'succeeded');
});

testAlone('a job with one crash left runs alone, so that it takes no other with it', async (t) => {
  const server = await serveProbe(t);
  const [culprit, bystander] = [await server.start(endless), await server.start(endless)];
  await server.restart('SIGKILL');
  for (const job of [culprit, bystander])
    await until(async () => (await statusOf(server, job)) === 'running');
  await server.restart('SIGKILL');
  await until(async () => (await statusOf(server, culprit)) === 'running');
  const small = await server.submit(probe());
  await sleep(200);
  assert.deepEqual([await statusOf(server, bystander), await statusOf(server, small)], ['queued', 'queued']);
  await server.restart('SIGKILL');
  await until(async () => (await statusOf(server, bystander)) === 'running');
  assert.equal((await server.poll(culprit)).error.code, 'crashed');
});
