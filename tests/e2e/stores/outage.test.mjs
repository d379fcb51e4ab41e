// What becomes of jobs while S3 refuses the server's keys.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertProblem, probe, serveProbe, until } from '../support/server.mjs';
import { startMockAws } from './mock_aws.mjs';

test('with an expired token, jobs back off and end with its reason, and the server is unready', async (t) => {
  const mock = await startMockAws(t);
  const env = { ...mock.env, AWS_ACCESS_KEY_ID: 'static', AWS_SECRET_ACCESS_KEY: 'secret' };
  const server = await serveProbe(t, ['--blobs=s3://bucket/x', '--job-timeout=4s'], { env });
  mock.keys.delete('static');
  const jobs = await Promise.all(Array.from({ length: 8 }, () => server.submit(probe())));
  await until(async () => (await server.get('/readyz')).status === 503);
  assertProblem(await server.get('/readyz'), 503, 'store_unavailable', /ExpiredToken/);
  assert.equal(await server.metric('sprawl_blobs_up'), 0);

  const puts = () => mock.requests.filter(({ method }) => method === 'PUT').length;
  const putsWhenUnready = puts();
  for (const job of jobs) {
    const { error } = await server.wait(job);
    assert.equal(error.code, 'storage_failed');
    assert.match(error.detail, /ExpiredToken: The provided token has expired/);
  }
  assert.ok(
    puts() - putsWhenUnready < 2 * jobs.length,
    'only a probe calls a store that is known to be down',
  );

  mock.keys.set('static', undefined);
  await until(async () => (await server.get('/readyz')).status === 200);
  const { id } = await server.run(probe());
  await until(() => [...mock.objects.keys()].every((path) => path.includes(id)));
});
