// Blob stores that fail: a folder that goes, and an S3 that is busy, breaks off or changes its keys.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../support/cli.mjs';
import { assertProblem, probe, serveProbe, until } from '../support/server.mjs';
import { cutShort, drop, refuse, startMockAws } from './mock_aws.mjs';

const PART_SIZE = 64 << 20;
const STATIC_KEYS = { AWS_ACCESS_KEY_ID: 'static', AWS_SECRET_ACCESS_KEY: 'hunter2' };
const bytes = Buffer.from('the bytes of an upload');

async function serveOn(t, mock, env = STATIC_KEYS) {
  const server = await serveProbe(t, ['--blobs=s3://bucket/x'], { env: { ...mock.env, ...env } });
  t.after(() => assert.doesNotMatch(server.log, /hunter2/));
  return server;
}

const isPutOf = (body) => (request) => request.method === 'PUT' && request.body.equals(body);
const isPart = (number) => (request) => request.query.get('partNumber') === String(number);
const isCompletion = ({ method, query }) => method === 'POST' && query.has('uploadId');
const isSts = ({ path }) => path === '/sts';
const always = (fault) => Array(1000).fill(fault);
const pathOf = (mock, body) => [...mock.objects].find(([, object]) => object.equals(body))?.[0];

/** Uploads a file, and returns the id of the keys that S3 took it under. */
async function keyInUse(server, mock) {
  const body = randomBytes(16);
  await server.upload(body);
  return mock.requests.findLast(isPutOf(body)).keyId;
}

test('a blob folder that has gone is a failing store, and is used again once it is back', async (t) => {
  const folder = join(scratch(), 'blobs');
  const server = await serveProbe(t, [`--blobs=${folder}`]);
  const job = await server.run(probe());
  renameSync(folder, `${folder}.away`);
  assertProblem(await server.get(job.links.safetensors), 503, 'store_unavailable', /No such file/);
  assertProblem(await server.post('/v1/files', bytes), 503, 'store_unavailable', /No such file/);
  renameSync(`${folder}.away`, folder);
  await until(async () => (await server.get(job.links.safetensors)).status === 200);
  await server.upload(bytes);
});

test('a passing fault of S3 is hidden from the client', async (t) => {
  const mock = await startMockAws(t);
  const server = await serveOn(t, mock);
  const onPut = mock.inject(isPutOf(bytes), [refuse(500, 'InternalError'), refuse(503, 'SlowDown'), drop]);
  const file = await server.upload(bytes);
  const path = pathOf(mock, bytes);
  const onGet = mock.inject((request) => request.path === path, [cutShort, refuse(503, 'SlowDown'), drop]);
  const job = await server.run(probe({ data: { file } }));
  assert.equal(job.digest, (await server.run(probe({ data: `data:,${bytes}` }))).digest);
  assert.deepEqual([onPut, onGet], [[], []]);
});

test("a lasting fault ends with S3's own reason, and only a passing kind is tried again", async (t) => {
  const mock = await startMockAws(t);
  const server = await serveOn(t, mock);
  for (const [status, code, tries] of [
    [503, 'SlowDown', 5],
    [403, 'AccessDenied', 1],
    [400, 'ExpiredToken', 2],
  ]) {
    const body = Buffer.from(code);
    mock.inject(isPutOf(body), always(refuse(status, code, 'Salt &amp; pepper.')));
    const reason = new RegExp(`S3 answered ${status} ${code}: Salt & pepper\\.`);
    assertProblem(await server.post('/v1/files', body), 503, 'store_unavailable', reason);
    assert.equal(mock.requests.filter(isPutOf(body)).length, tries, code);
  }
  mock.inject(isPutOf(bytes), [refuse(507, 'XMinioStorageFull')]);
  assertProblem(await server.post('/v1/files', bytes), 507, 'storage_full');
});

test('a large blob goes in parts, and an upload that fails is aborted', async (t) => {
  const mock = await startMockAws(t);
  const server = await serveOn(t, mock);
  const large = randomBytes(PART_SIZE + 1000);
  mock.inject(isPart(2), [refuse(403, 'AccessDenied'), drop]);
  assertProblem(await server.post('/v1/files', large), 503, 'store_unavailable', /403 AccessDenied/);
  assert.equal(mock.uploads.size, 0);

  // S3 may report the failure of a completion in the body of a 200.
  const onCompletion = mock.inject(isCompletion, [refuse(200, 'InternalError')]);
  await server.upload(large);
  assert.ok(pathOf(mock, large));
  assert.deepEqual([mock.uploads.size, onCompletion], [0, []]);
  assert.equal(mock.requests.filter(isPart(1)).length, 2, 'a part that had arrived was sent again');
});

test('keys come from a credentials file, which may be renewed or briefly gone', async (t) => {
  const mock = await startMockAws(t);
  const path = join(scratch(), 'credentials');
  const renew = (id) => {
    const token = `${id}=/+`.repeat(300);
    mock.keys.set(id, token);
    const lines = [
      ...['[default]', 'aws_access_key_id = other', 'aws_secret_access_key = other', ''],
      ...['[work] ; ours', `aws_access_key_id="${id}" # new`, '# aws_access_key_id = old'],
      ...['AWS_SECRET_ACCESS_KEY = hunter2 ', `aws_session_token = ${token}`],
      ...['[work-2]', 'aws_access_key_id = other'],
    ];
    writeFileSync(`${path}.new`, lines.join('\r\n'));
    renameSync(`${path}.new`, path);
  };
  renew('first');
  const server = await serveOn(t, mock, { AWS_SHARED_CREDENTIALS_FILE: path, AWS_PROFILE: 'work' });
  assert.equal(await keyInUse(server, mock), 'first');

  renew('second');
  await until(async () => (await keyInUse(server, mock)) === 'second');
  assert.ok(!mock.requests.some(({ hasExpired }) => hasExpired));

  rmSync(path);
  await until(async () => (await keyInUse(server, mock)) && /file cannot be read/.test(server.log));
  renew('third');
  mock.keys.delete('second');
  assert.equal(await keyInUse(server, mock), 'third');
});

test('the default profile in the home folder is the last resort', async (t) => {
  const mock = await startMockAws(t);
  mock.keys.set('home', undefined);
  mkdirSync(join(mock.env.HOME, '.aws'));
  const profile = '[default]\naws_access_key_id = home\naws_secret_access_key = hunter2\n';
  writeFileSync(join(mock.env.HOME, '.aws/credentials'), profile);
  assert.equal(await keyInUse(await serveOn(t, mock, {}), mock), 'home');
  assert.equal(await keyInUse(await serveOn(t, mock, webIdentity('token')), mock), 'role-1');
  assert.equal(
    await keyInUse(await serveOn(t, mock, { ...webIdentity('a'), ...STATIC_KEYS }), mock),
    'static',
  );
});

function webIdentity(token) {
  const path = join(scratch(), 'token');
  writeFileSync(path, token);
  return { AWS_WEB_IDENTITY_TOKEN_FILE: path, AWS_ROLE_ARN: 'arn:aws:iam::123456789012:role/a+b' };
}

test('a web identity is traded for keys, and again once S3 refuses them', async (t) => {
  const mock = await startMockAws(t);
  const env = webIdentity('first.token\n');
  mock.inject(isSts, [refuse(400, 'IDPCommunicationError')]);
  const server = await serveOn(t, mock, env);
  assert.equal(await keyInUse(server, mock), 'role-1');
  assert.deepEqual(mock.forms, [
    {
      Action: 'AssumeRoleWithWebIdentity',
      Version: '2011-06-15',
      RoleArn: env.AWS_ROLE_ARN,
      RoleSessionName: 'sprawl',
      WebIdentityToken: 'first.token',
    },
  ]);

  writeFileSync(env.AWS_WEB_IDENTITY_TOKEN_FILE, 'second.token');
  mock.keys.delete('role-1');
  const keys = await Promise.all(Array.from({ length: 8 }, () => keyInUse(server, mock)));
  assert.deepEqual(new Set(keys), new Set(['role-2']));
  assert.equal(mock.forms[1].WebIdentityToken, 'second.token');

  const refusals = mock.inject(isSts, always(refuse(400, 'InvalidIdentityToken')));
  mock.keys.delete('role-2');
  const reason = /STS answered 400 InvalidIdentityToken/;
  assertProblem(await server.post('/v1/files', bytes), 503, 'store_unavailable', reason);
  refusals.length = 0;
  await until(async () => (await server.post('/v1/files', bytes)).status === 201);
});

test("a web identity's keys are renewed without waiting for S3 to refuse them", async (t) => {
  const mock = await startMockAws(t);
  mock.lifetimeSeconds = 3;
  const server = await serveOn(t, mock, webIdentity('token'));
  await until(async () => (await keyInUse(server, mock)) !== 'role-1');
  assert.ok(!mock.requests.some(({ hasExpired }) => hasExpired));
});

test('credentials that cannot work are named at the start', async (t) => {
  const mock = await startMockAws(t);
  const empty = webIdentity('').AWS_WEB_IDENTITY_TOKEN_FILE;
  mock.inject(isSts, always(refuse(403, 'AccessDenied', 'Not authorized.')));
  for (const [env, cause] of [
    [{}, /needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, a web identity or a credentials file/],
    [{ AWS_ACCESS_KEY_ID: 'static' }, /AWS_SECRET_ACCESS_KEY is not/],
    [{ ...STATIC_KEYS, AWS_SESSION_TOKEN: 'old' }, /cannot use the bucket .* S3 answered 400 ExpiredToken/],
    [{ AWS_SHARED_CREDENTIALS_FILE: empty, AWS_PROFILE: 'work' }, /no aws_access_key_id .* under \[work\]/],
    [{ AWS_WEB_IDENTITY_TOKEN_FILE: empty }, /AWS_ROLE_ARN is not/],
    [{ ...webIdentity(''), AWS_WEB_IDENTITY_TOKEN_FILE: `${empty}.absent` }, /FILE cannot be read/],
    [webIdentity('token'), /STS answered 403 AccessDenied: Not authorized/],
  ]) {
    await assert.rejects(serveOn(t, mock, env), cause);
  }
});

test('a result is fetched from S3 once for all its tiles', async (t) => {
  const mock = await startMockAws(t);
  const server = await serveOn(t, mock);
  const job = await server.run(probe());
  const tile = (size) => server.get(`/v1/jobs/${job.id}/tiles/${size}.txt`);
  const answers = [...(await Promise.all([0, 1, 2, 3, 4, 5].map(tile))), await tile(6)];
  assert.ok(answers.every(({ status }) => status === 200));
  assert.equal(
    mock.requests.filter(({ method, path }) => method === 'GET' && path.includes(job.id)).length,
    1,
  );
});
