// Keys, tokens, origins and hosts.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch, sprawl } from '../support/cli.mjs';
import { assertProblem, endless, probe, serveProbe } from '../support/server.mjs';

const keys = ['--api-key=alpha-secret,beta-secret'];
const tokenOf = (link) => new URL(link, 'http://localhost').searchParams.get('token');

test('with keys, each sees only its own jobs and files', async (t) => {
  const server = await serveProbe(t, keys, { key: 'alpha-secret' });
  const job = await server.run(probe());
  const file = await server.upload('x');
  const own = [
    ...['', '/events', '/result.json'].map((path) => ['GET', `/v1/jobs/${job.id}${path}`]),
    ['POST', `/v1/jobs/${job.id}/cancel`],
    ['DELETE', `/v1/jobs/${job.id}`],
    ...['', '/content'].map((path) => ['GET', `/v1/files/${file}${path}`]),
    ['DELETE', `/v1/files/${file}`],
  ];
  const common = [
    ['GET', '/v1/jobs'],
    ['POST', '/v1/jobs'],
    ['POST', '/v1/files'],
    ['GET', '/metrics'],
  ];
  for (const key of [undefined, 'alpha-secre', 'alpha-secret,beta-secret'])
    for (const [method, path] of [...own, ...common]) {
      const response = await server.as(key).request(method, path);
      assertProblem(response, 401, 'unauthorized');
      assert.equal(response.headers['www-authenticate'], 'Bearer');
    }
  const other = server.as('beta-secret');
  for (const [method, path] of own) assertProblem(await other.request(method, path), 404, 'not_found');
  for (const data of [{ file }, { job: job.id }])
    assertProblem(await other.post('/v1/jobs', probe({ data })), 422, 'invalid_request', /does not exist/);
  assert.deepEqual((await other.get('/v1/jobs')).json.jobs, []);
  for (const path of ['/healthz', '/readyz', '/v1/types', '/openapi.json', '/'])
    assert.equal((await server.as().get(path)).status, 200);
});

test("a link's token does what that link is for, across restarts, and is never logged", async (t) => {
  const server = await serveProbe(t, keys, { key: 'alpha-secret' });
  const [done, job] = [await server.run(probe()), await server.start(endless)];
  await server.restart();
  const [read, cancel] = [tokenOf(job.links.self), tokenOf(job.links.cancel)];
  const anyone = server.as();
  for (const name of ['self', 'events', 'json'])
    assert.equal((await anyone.get(done.links[name])).status, 200);

  const shown = await anyone.get(job.links.self);
  const { value: event } = await anyone.events(job.links.events).next();
  assert.ok(!(shown.bytes + JSON.stringify(event)).includes(cancel));
  assertProblem(await anyone.post(`/v1/jobs/${job.id}/cancel?token=${read}`), 403, 'forbidden');
  assertProblem(
    await server.as('beta-secret').post(`/v1/jobs/${job.id}/cancel?token=${read}`),
    404,
    'not_found',
  );
  for (const token of [read, cancel]) {
    assertProblem(await anyone.delete(`/v1/jobs/${job.id}?token=${token}`), 403, 'forbidden');
    for (const path of [`/v1/jobs/${done.id}?`, '/v1/jobs?', `/v1/jobs/${job.id}&`])
      assertProblem(await anyone.get(`${path}token=${token}`), 401, 'unauthorized');
  }
  assert.equal((await anyone.post(job.links.cancel)).json.status, 'canceled');
  await server.stop();
  for (const secret of [read, cancel, 'alpha-secret']) assert.ok(!server.log.includes(secret));
});

test('a key file may be saved by any editor', async (t) => {
  const path = join(scratch(), 'keys');
  writeFileSync(path, '\ufeffone\r\n# the team\r\n\r\n  two # retired soon\r\nthree');
  const server = await serveProbe(t, ['--api-key-file', path], { env: { SPRAWL_API_KEY: 'four' } });
  const statuses = [];
  for (const key of ['one', 'two', 'three', 'four', 'team', 'retired', '#'])
    statuses.push((await server.as(key).get('/v1/jobs')).status);
  assert.deepEqual(statuses, [200, 200, 200, 200, 401, 401, 401]);
});

test('settings that would expose or confuse the server stop it from starting', () => {
  const empty = join(scratch(), 'keys');
  writeFileSync(empty, '# none yet\n');
  for (const [flag, message] of [
    ['--host=0.0.0.0', /--no-auth/],
    [`--api-key-file=${empty}`, /holds no key/],
    ['--api-key=,', /--api-key cannot be/],
    ['--cors-origin=example.com', /--cors-origin cannot be/],
    ['--public-url=example.com/x', /--public-url cannot be/],
  ]) {
    const { status, stderr } = sprawl(['serve', '--port=0', '--data', scratch(), flag]);
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
});

test('only local, own and named origins may call, and they can read errors too', async (t) => {
  const flags = ['--cors-origin=https://app.example:443/', '--public-url=https://own.example/sprawl/'];
  const server = await serveProbe(t, flags);
  for (const origin of [
    'http://localhost:5173',
    'http://[::1]:3000',
    'https://app.example',
    'https://own.example',
  ]) {
    const { status, headers } = await server.post('/v1/jobs', '{', { origin });
    assert.deepEqual([status, headers['access-control-allow-origin']], [400, origin]);
    assert.match(headers['access-control-expose-headers'], /Location.*Retry-After.*ETag/);
  }
  for (const origin of [
    'null',
    'http://app.example',
    'https://app.example.org',
    'http://localhost.example',
    'http://127.0.0.1.example',
  ])
    for (const method of ['POST', 'OPTIONS']) {
      const response = await server.request(method, '/v1/jobs', { headers: { origin } });
      assertProblem(response, 403, 'forbidden_origin', /--cors-origin/);
      assert.equal(response.headers['access-control-allow-origin'], undefined);
    }
  assertProblem(await server.get('/v1/jobs', { host: 'rebound.example' }), 403, 'forbidden_host');
  assert.equal((await server.get('/v1/jobs', { host: 'own.example' })).status, 200);
  const { links } = await server.submit(probe());
  assert.match(links.self, /^https:\/\/own.example\/sprawl\/v1\/jobs\/\w+$/);
});

test('a preflight needs no key, and * admits any origin', async (t) => {
  const server = await serveProbe(t, [...keys, '--cors-origin=*']);
  const origin = 'https://any.example';
  const asked = {
    origin,
    'access-control-request-method': 'DELETE',
    'access-control-request-headers': 'authorization',
  };
  const { status, headers } = await server.request('OPTIONS', '/v1/jobs/x', { headers: asked });
  assert.deepEqual([status, headers['access-control-allow-headers']], [204, 'authorization']);
  assert.match(headers['access-control-allow-methods'], /DELETE/);
  const refused = await server.get('/v1/jobs', { origin, host: 'sprawl.example' });
  assert.deepEqual([refused.status, refused.headers['access-control-allow-origin']], [401, origin]);
});
