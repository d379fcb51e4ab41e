// Data in and out: uploads, every form of input, and results.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { readSafetensors } from '../support/cli.mjs';
import { assertProblem, endless, form, probe, serveProbe, sleep, until } from '../support/server.mjs';

const kept = (server) => ['blobs', 'cache', 'scratch'].flatMap((name) => server.files(name));

test('files are uploaded raw, chunked or as a form, read back and deleted', async (t) => {
  const server = await serveProbe(t);
  const bytes = randomBytes(300_000);
  for (const [body, headers] of [
    [bytes],
    [bytes, { 'transfer-encoding': 'chunked' }],
    [form({ note: 'x', file: bytes })],
  ]) {
    const { status, json, headers: answer } = await server.post('/v1/files', body, headers);
    assert.deepEqual([status, json.size], [201, bytes.length]);
    assert.deepEqual((await server.get(answer.location)).json, json);
    assert.deepEqual((await server.get(`${answer.location}/content`)).bytes, bytes);
    assert.equal((await server.delete(answer.location)).status, 204);
    assertProblem(await server.get(answer.location), 404, 'not_found');
  }
  assertProblem(await server.post('/v1/files', ''), 422, 'invalid_request', /empty/);
  assertProblem(
    await server.post('/v1/files', form({ map: 'x' })),
    422,
    'invalid_request',
    /no part called file/,
  );
  await until(() => kept(server).length === 0);
});

test('the same bytes give the same job by upload, data: URL or form, and its params repeat it', async (t) => {
  const server = await serveProbe(t);
  const bytes = randomBytes(50_000);
  const url = `data:image/png;base64,${bytes.toString('base64')}`;
  const file = await server.upload(bytes);
  const digests = [];
  for (const beside of [{}, { invert: true }]) {
    const jobs = [
      await server.run(probe({ data: { file, ...beside } })),
      await server.run(probe({ data: beside.invert ? { file: url, ...beside } : url })),
      await server.run(form({ data: bytes, request: probe({ data: beside }) })),
    ];
    for (const { params, digest } of jobs) {
      assert.deepEqual(Object.keys(params.data), ['file', ...Object.keys(beside)]);
      assert.deepEqual([digest, (await server.run(probe(params))).digest], [jobs[0].digest, jobs[0].digest]);
    }
    digests.push(jobs[0].digest);
  }
  assert.notEqual(digests[0], digests[1]);
});

test('bulky inline input becomes a file, to the last bit', async (t) => {
  const server = await serveProbe(t);
  assert.deepEqual((await server.run(probe({ data: [[0.1, 2]] }))).params.data, [[0.1, 2]]);
  const data = Array.from({ length: 5000 }, (_, i) => [i / 7, 1e300 / (i + 1), 1e20 + i * 1e5, 5e-324]);
  const job = await server.run(probe({ data }));
  assert.deepEqual(JSON.parse((await server.get(`/v1/files/${job.params.data.file}/content`)).bytes), data);
});

test('bad inputs are refused by name, and leave nothing behind', async (t) => {
  const server = await serveProbe(t);
  const unfinished = await server.start(endless);
  for (const [body, detail] of [
    [probe({ data: { file: '0'.repeat(24) } }), /file that does not exist/],
    [probe({ data: { job: '../x' } }), /job that does not exist/],
    [probe({ data: { job: unfinished.id } }), /status is running/],
    [probe({ data: { path: 'package.json' } }), /only `sprawl run`/],
    [probe({ data: { file: 1 } }), /data.file must be a string/],
    [probe({ data: { file: 'data:,x', invret: true } }), /invret is not allowed beside/],
    [probe({ data: 'data:;base64,*' }), /base64 is malformed/],
    [form({ request: probe(), data: '' }), /empty file/],
    [form({ request: probe(), dtaa: 'x' }), /did you mean data/],
    [form({ request: probe({ data: [1] }), data: 'x' }), /given both/],
    [form({ data: 'x' }), /part called request/],
  ])
    assertProblem(await server.post('/v1/jobs', body), 422, 'invalid_request', detail);
  await until(() => kept(server).length === 0);
});

test('forms as other clients write them', async (t) => {
  const server = await serveProbe(t);
  const send = (body, type) =>
    server.post('/v1/files', body, { 'content-type': `multipart/form-data${type}` });
  const part =
    '--a b\r\nContent-Type: text/plain\r\ncontent-disposition: form-data; filename="name=x"; name=file\r\n\r\n';
  const { json } = await send(`preamble\r\n${part}one\r\n--a\r\n--a b--`, '; boundary="a b"; charset=utf-8');
  assert.equal((await server.get(`/v1/files/${json.id}/content`)).bytes.toString(), 'one\r\n--a');
  assertProblem(await send(`${part}cut short`, '; boundary="a b"'), 400, 'malformed_form', /ends before/);
  assertProblem(
    await send(`${part}1\r\n${part}2\r\n--a b--`, '; boundary="a b"'),
    422,
    'invalid_request',
    /two parts/,
  );
  assertProblem(await send('x', ''), 400, 'malformed_form', /no boundary/);
});

test('a job keeps its inputs while it lives, and no longer', async (t) => {
  const server = await serveProbe(t);
  const file = await server.upload('12345');
  const source = await server.run(probe({ data: { file } }));
  const chained = await server.run(probe({ data: { job: source.id } }));
  const blocker = await server.start(endless);
  const late = [await server.submit(probe(source.params)), await server.submit(probe(chained.params))];
  for (const path of [`/v1/files/${file}`, source.links.self, blocker.links.self]) await server.delete(path);
  assert.equal((await server.wait(late[0])).digest, source.digest);
  assert.equal((await server.wait(late[1])).digest, chained.digest);
  assert.equal((await server.get(late[0].links.txt)).bytes.toString(), 'ffffffff 3 0.1 5\n');
  for (const job of [chained, ...late]) await server.delete(job.links.self);
  assert.deepEqual([kept(server), await server.metric('sprawl_storage_used_bytes')], [[], 0]);
});

test('jobs, files and cached formats expire, but not while a job needs them', async (t) => {
  const server = await serveProbe(t, ['--retention=1s']);
  const [needed, spare] = [await server.upload('a'), await server.upload('b')];
  const headers = { 'idempotency-key': 'k' };
  const job = (await server.post('/v1/jobs?wait=30', probe(), headers)).json;
  assert.equal((await server.get(job.links.json)).status, 200);
  const running = await server.start(probe({ ...endless.params, data: { file: needed } }));
  await sleep(1000);
  for (const path of [job.links.self, job.links.json, `/v1/files/${spare}`])
    assertProblem(await server.get(path), 404, 'not_found');
  assert.equal((await server.get(`/v1/files/${needed}`)).status, 200);
  assert.equal((await server.post('/v1/jobs', probe({ seed: 1 }), headers)).status, 202);
  await server.post(running.links.cancel);
  await until(
    async () => kept(server).length === 0 && (await server.metric('sprawl_storage_used_bytes')) === 0,
  );
});

test('results honour ETag, Range, HEAD, gzip and download', async (t) => {
  const server = await serveProbe(t);
  const { links } = await server.submit(probe({ count: 50_000, busy_ms: 20 }));
  const whole = await server.get(`${links.json}?wait=30`);
  const stored = await server.get(links.safetensors);
  assert.deepEqual([...readSafetensors(stored.bytes).values.data], whole.json.values);

  for (const [link, { bytes, headers }] of [
    [links.json, whole],
    [links.safetensors, stored],
  ]) {
    const size = bytes.length;
    const head = await server.request('HEAD', link);
    assert.deepEqual([head.headers['content-length'], head.headers.etag], [String(size), headers.etag]);
    const unchanged = await server.get(link, { 'if-none-match': `"x", W/${headers.etag}` });
    assert.deepEqual([unchanged.status, unchanged.headers['transfer-encoding']], [304, undefined]);
    for (const [range, first, last] of [
      ['2-9', 2, 9],
      ['-5', size - 5, size - 1],
      ['7-', 7, size - 1],
      ['7-99999999999999999999', 7, size - 1],
    ]) {
      const part = await server.get(link, { range: `bytes=${range}`, 'accept-encoding': 'gzip' });
      assert.deepEqual([part.status, part.headers['content-range']], [206, `bytes ${first}-${last}/${size}`]);
      assert.deepEqual(part.bytes, bytes.subarray(first, last + 1));
    }
    const outside = await server.get(link, { range: `bytes=${size}-` });
    assert.deepEqual([outside.status, outside.headers['content-range']], [416, `bytes */${size}`]);
    for (const ignored of [{ range: 'bytes=0-1,4-5' }, { range: 'bytes=0-1', 'if-range': '"old"' }])
      assert.equal((await server.get(link, ignored)).status, 200);
  }

  const packed = await server.get(links.json, { 'accept-encoding': 'br, gzip;q=0.5' });
  assert.deepEqual(gunzipSync(packed.bytes), whole.bytes);
  assert.notEqual(packed.headers.etag, whole.headers.etag);
  assert.equal(packed.headers.vary, 'Origin, Accept-Encoding');
  assert.deepEqual((await server.get(links.json, { 'accept-encoding': 'gzip;q=0, *' })).bytes, whole.bytes);
  assert.match(
    (await server.get(`${links.json}?download=1`)).headers['content-disposition'],
    /^attachment; filename="probe-\w+\.json"$/,
  );
});

test('options are checked at once, and equal views share one write', async (t) => {
  const server = await serveProbe(t);
  const { links } = await server.run(probe());
  const views = [
    'background=f00&busy_ms=200',
    'busy_ms=2e2&background=red&layers=b,a&size=',
    'background=%23FF0000ff&busy_ms=200',
  ];
  const answers = await Promise.all([...views, ...views].map((view) => server.get(`${links.txt}?${view}`)));
  answers.push(await server.get(`${links.txt}?${views[0]}`));
  assert.deepEqual([...new Set(answers.map(({ bytes }) => bytes.toString()))], ['ff0000ff 3 0.1 0\n']);
  assert.equal(await server.metric('sprawl_format_duration_seconds_count{type="probe",format="txt"}'), 1);
  assertProblem(await server.get(`${links.txt}?fail=true&size=1e6`), 422, 'limit_exceeded');

  const running = await server.start(endless);
  assert.equal(
    (await server.get(`${running.links.txt}?wait=60&scale=2&sise=1&layers=d&background=x`)).json.errors
      .length,
    4,
  );
  assertProblem(
    await server.get(`${running.links.self}/result.bmp?wait=60`),
    404,
    'unknown_format',
    /json, txt/,
  );
});

test('slow writes hold up no one once their clients leave or their job is deleted', async (t) => {
  const server = await serveProbe(t);
  const { links } = await server.run(probe());
  const waiting = (count) =>
    until(async () => (await server.metric('sprawl_http_waiting_requests')) === count);
  const controller = new AbortController();
  const slow = (size, signal) =>
    server.request('GET', `${links.txt}?busy_ms=600000&size=${size}`, { signal });
  const abandoned = [1, 2, 3, 4, 5].map((size) => slow(size, controller.signal).catch(() => {}));
  await waiting(5);
  controller.abort();
  await Promise.all(abandoned);
  assert.equal((await server.get(links.json)).status, 200);
  await waiting(0);
  const orphan = slow(6);
  await waiting(1);
  await server.delete(links.self);
  assertProblem(await orphan, 404, 'not_found');
  await until(() => kept(server).length === 0);
});

test('equal requests share an ETag, on any server, and others never do', async (t) => {
  const [server, other] = [await serveProbe(t, ['--api-key=a,b'], { key: 'a' }), await serveProbe(t)];
  const tagOf = async (client, request, view = 'txt') => {
    const { id } = await client.run(request);
    return (await client.get(`/v1/jobs/${id}/result.${view}`)).headers.etag;
  };
  const ofJob = async (client, seed) => probe({ data: { job: (await client.run(probe({ seed }))).id } });
  const data = { file: 'data:,sea', invert: true };
  const tag = await tagOf(server, probe({ data }));
  for (const [client, request, view] of [
    [server, probe({ data, seed: 0 }, { label: 'again', device: 'cpu' }), 'txt?scale=0.10&download=1'],
    [server.as('b'), probe({ data: { invert: true, file: await server.as('b').upload('sea') } })],
    [other, form({ request: probe({ data: { invert: true } }), data: 'sea' })],
  ])
    assert.equal(await tagOf(client, request, view), tag);
  assert.equal(await tagOf(server, await ofJob(server, 1)), await tagOf(other, await ofJob(other, 1)));

  // With no values, these two have one digest, but their text shows their input.
  const distinct = [
    tag,
    await tagOf(server, probe({ count: 0, data: 'data:,sea' })),
    await tagOf(server, probe({ count: 0, data: 'data:,land' })),
    await tagOf(server, probe({ data: 'data:,sea' })),
    await tagOf(server, probe({ data, seed: 1 })),
    await tagOf(server, probe({ data }), 'txt?scale=0.2'),
    await tagOf(server, probe({ data }), 'json'),
    await tagOf(server, probe({ data }), 'safetensors'),
    await tagOf(server, await ofJob(server, 1)),
    await tagOf(server, await ofJob(server, 2)),
  ];
  assert.equal(new Set(distinct).size, distinct.length);

  const { links } = await other.run(probe({ data }));
  assert.equal((await other.get(links.txt, { 'if-none-match': tag })).status, 304);
});
