// Which formats the GPU makes, and what happens when it cannot. The stand-in card aborts if a second thread uses it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { endless, probe, serveProbe, until } from '../support/server.mjs';

const withGpu = { env: { PROBE_GPU: 'sound' } };
const WORTH_THE_GPU = 'cpu_ms=10000';
const LONG_ON_THE_GPU = 'cpu_ms=100000';
const onCpu = (request) => ({ ...request, device: 'cpu' });
const madeOnGpu = async (server) =>
  (await server.metric('sprawl_gpu_formats_total{type="probe",format="png"}')) || 0;

/** Returns the picture's bytes, and the device that made it. */
async function draw(server, job, options) {
  const before = await madeOnGpu(server);
  const { status, bytes } = await server.get(`${job.links.png}?${options}`);
  assert.equal(status, 200);
  return { bytes, device: (await madeOnGpu(server)) > before ? 'gpu' : 'cpu' };
}

test('large pictures go to the GPU and small ones stay on the CPU, unless --device is gpu', async (t) => {
  const server = await serveProbe(t, [], withGpu);
  const job = await server.run(probe({}, { device: 'gpu' }));
  const [small, large] = [await draw(server, job, 'cpu_ms=1'), await draw(server, job, WORTH_THE_GPU)];
  assert.deepEqual([small.device, large.device, large.bytes], ['cpu', 'gpu', small.bytes]);
  const insistent = await serveProbe(t, ['--device=gpu'], withGpu);
  assert.equal((await draw(insistent, await insistent.run(probe()), 'cpu_ms=1')).device, 'gpu');
});

test('behind a long job, a short picture is its guest and a long one goes to the CPU', async (t) => {
  const server = await serveProbe(t, ['--device=gpu'], withGpu);
  const job = await server.run(probe());
  assert.equal((await draw(server, job, LONG_ON_THE_GPU)).device, 'gpu');
  await server.start(endless);
  assert.equal((await draw(server, job, WORTH_THE_GPU)).device, 'gpu');
  assert.equal((await draw(server, job, `${LONG_ON_THE_GPU}&busy_ms=1`)).device, 'cpu');
});

test('a long picture on the GPU makes way for short jobs, and stops when its job is deleted', async (t) => {
  const server = await serveProbe(t, ['--device=gpu'], withGpu);
  const job = await server.run(probe());
  const picture = server.get(`${job.links.png}?${LONG_ON_THE_GPU}&busy_ms=600000&hidden_mib=40`);
  await until(async () => (await server.metric('sprawl_memory_reserved_bytes')) > 0);
  assert.equal((await server.run(probe())).device, 'gpu');
  await server.request('DELETE', `/v1/jobs/${job.id}`);
  assert.equal((await picture).status, 404);
  assert.equal((await server.run(probe({ busy_ms: 300 }))).device, 'gpu');
});

test('a picture that does not fit the card is made on the CPU', async (t) => {
  const server = await serveProbe(t, ['--device=gpu'], withGpu);
  const job = await server.run(probe());
  const [fitting, large] = [
    await draw(server, job, 'hidden_mib=1'),
    await draw(server, job, 'hidden_mib=100'),
  ];
  assert.deepEqual([fitting.device, large.device, large.bytes], ['gpu', 'cpu', fitting.bytes]);
});

test('a device lost in a picture ends the process, after the CPU has made the picture', async (t) => {
  const server = await serveProbe(t, ['--device=gpu'], { env: { PROBE_GPU: 'lost' } });
  const job = await server.run(onCpu(probe()));
  assert.equal((await server.get(job.links.png)).status, 200);
  assert.equal(await server.exited, 1);
  assert.match(server.log, /error device_lost .*png.*CUDA error 700/);
});
