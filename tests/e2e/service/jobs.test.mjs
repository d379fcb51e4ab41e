// Jobs over HTTP: submitting, checking, waiting, listing, following, cancelling.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { probeProgram, run, sprawl } from '../support/cli.mjs';
import {
  assertProblem,
  endless,
  form,
  onlyAlone,
  oneAtATime,
  probe,
  serveProbe,
  until,
} from '../support/server.mjs';

async function collect(events) {
  const all = [];
  for await (const event of events) all.push(event);
  return all;
}

test('a job goes from 202 to a result, with the digest that sprawl run gives', async (t) => {
  const server = await serveProbe(t);
  const label = '"<b>\\ é\n😀';
  const accepted = await server.post('/v1/jobs', probe({ seed: 2 ** 53 - 1 }, { label }));
  assert.deepEqual([accepted.status, accepted.json.status], [202, 'queued']);
  assert.equal(accepted.headers.location, accepted.json.links.self);
  const job = await server.wait(accepted.json);
  assert.deepEqual(Object.keys(job), Object.keys(accepted.json));
  assert.deepEqual(Object.keys(job.links), ['self', 'events', 'cancel', 'json', 'txt', 'png', 'safetensors']);
  assert.deepEqual([job.label, job.params.seed, job.progress.fraction], [label, 2 ** 53 - 1, 1]);
  assert.equal(Date.parse(job.expires_at) - Date.parse(job.finished_at), 24 * 3600_000);
  assert.equal(job.digest, run(probe(job.params), [], { binary: probeProgram }).job.digest);

  const waited = await server.post('/v1/jobs', probe({ count: 0, busy_ms: 30 }), { prefer: 'wait=30' });
  assert.deepEqual([waited.status, waited.json.warnings[0].code], [200, 'empty']);
  assert.equal(sprawl(['health', `--port=${server.port}`]).status, 0);
  await server.stop();
  assert.equal(sprawl(['health', `--port=${server.port}`]).status, 1);
});

test('every fault of a request is told at once', async (t) => {
  const server = await serveProbe(t);
  const params = {
    conut: 1,
    seed: 2 ** 53,
    busy_ms: 1.5,
    fault: 'x',
    data: 'https://example.com/a',
    'a/b': 1,
  };
  const response = await server.post('/v1/jobs', probe(params, { device: 7, label: 7, work_mib: 1, x: 1 }));
  assertProblem(response, 422, 'invalid_request');
  const details = Object.fromEntries(response.json.errors.map((error) => [error.pointer, error.detail]));
  const pointers = ['a~1b', 'busy_ms', 'conut', 'data', 'fault', 'seed'].map((name) => `/params/${name}`);
  assert.deepEqual(Object.keys(details).sort(), ['/device', '/label', ...pointers, '/work_mib', '/x']);
  assert.equal(details['/params/conut'], 'params.conut is not a probe parameter; did you mean count?');
  assert.equal(details['/params/busy_ms'], 'params.busy_ms must be an integer from 0 to 1000000, not 1.5');
  assert.equal(details['/work_mib'], 'work_mib belongs inside "params"');
});

test('bodies as people send them, and malformed ones', async (t) => {
  const server = await serveProbe(t);
  const body =
    '\ufeff{"type": "probe",\r\n "label": null, "params": {"count": 1e1, "seed": 5.0, "fault": null}}';
  const { params } = (await server.post('/v1/jobs', body, { 'content-type': 'text/plain' })).json;
  assert.deepEqual([params.count, params.seed, params.fault], [10, 5, 'none']);
  for (const [text, status, detail] of [
    ['', 400, /empty/],
    ['{\n "type": probe}', 400, /line 2, column 14/],
    ['{"type": "probe", "type": "probe"}', 400, /duplicate/],
    [Buffer.from('\ufeff{}', 'utf16le'), 400, /UTF-16/],
    [Buffer.from('{"label": "é"}', 'latin1'), 400, /not UTF-8/],
    ['['.repeat(100_000), 400, /depth/],
    ['[]', 422, /must be a JSON object/],
    ['{}', 422, /type is required: one of probe/],
    ['{"type": "prboe"}', 422, /did you mean probe/],
    ['{"type": "probe", "params": []}', 422, /params must be an object/],
    ['{"type": "probe", "params": {"seed": 100000000000000000000}}', 422, /from 0 to 9007199254740991/],
    ...(onlyAlone ? [] : [['{"type": "probe", "device": "gpu"}', 422, /no GPU/]]),
  ]) {
    const code = status === 400 ? 'malformed_json' : 'invalid_request';
    assertProblem(await server.post('/v1/jobs', text), status, code, detail);
  }
  assertProblem(await server.post('/v1/jobs?wait=soon', probe()), 422, 'invalid_request', /wait/);
});

test('unknown routes, methods and ids', async (t) => {
  const server = await serveProbe(t);
  const { id } = await server.run(probe());
  for (const path of ['/v2', '/v1/jobs/1', `/v1/jobs/${id}%00`, `/v1/jobs/${id}0`, `/v1/jobs%2F${id}`])
    assertProblem(await server.get(path), 404, 'not_found');
  const refused = await server.request('PUT', `/v1/jobs/${id}`, { body: 'x' });
  assertProblem(refused, 405, 'method_not_allowed');
  assert.equal(refused.headers.allow, 'GET, HEAD, DELETE, OPTIONS');
  for (const path of ['/', '/healthz', '/readyz', '/v1/types'])
    for (const method of ['GET', 'HEAD']) assert.equal((await server.request(method, path)).status, 200);
});

test('a job that fails says why, and has no result', async (t) => {
  const server = await serveProbe(t, ['--job-timeout=100ms']);
  for (const [params, code] of [
    [{ fault: 'load' }, 'invalid_input'],
    [{ fault: 'run' }, 'limit_exceeded'],
    [endless.params, 'timed_out'],
  ]) {
    const job = await server.wait(await server.submit(probe(params)));
    assert.deepEqual([job.status, job.error.code, job.digest], ['failed', code, null]);
    assertProblem(await server.get(job.links.json), 409, 'job_failed');
  }
});

test('cancel and delete stop queued and running jobs', async (t) => {
  const server = await serveProbe(t, [oneAtATime]);
  const running = await server.start(endless);
  const [first, second, last] = [
    await server.submit(endless),
    await server.submit(endless),
    await server.submit(probe()),
  ];
  assert.deepEqual([first.queue_position, second.queue_position, last.queue_position], [1, 2, 3]);
  assertProblem(await server.get(`${running.links.json}?wait=0.03`), 409, 'job_not_finished');

  const waiting = server.get(`${first.links.json}?wait=60`);
  assert.equal((await server.post(first.links.cancel)).json.status, 'canceled');
  assertProblem(await waiting, 409, 'job_canceled');
  assert.equal((await server.poll(last)).queue_position, 2);

  const canceled = (await server.post(running.links.cancel)).json;
  assert.deepEqual([canceled.status, canceled.device], ['canceled', 'cpu']);
  await until(async () => (await server.poll(second)).status === 'running');
  assert.equal((await server.delete(second.links.self)).status, 204);
  assertProblem(await server.delete(second.links.self), 404, 'not_found');

  const ended = await server.wait(last);
  assert.deepEqual((await server.post(last.links.cancel)).json, ended);
  assert.deepEqual(await server.poll(running), canceled);
});

test('events follow a job through the queue to its end', async (t) => {
  const server = await serveProbe(t, [oneAtATime]);
  const [blocker, ahead] = [await server.start(endless), await server.submit(endless)];
  const job = await server.submit(probe({ busy_ms: 400 }));
  const events = server.events(job.links.events);
  assert.equal((await events.next()).value.data.queue_position, 2);
  await server.post(ahead.links.cancel);
  assert.equal((await events.next()).value.data.queue_position, 1);

  const doomed = server.events(blocker.links.events);
  await doomed.next();
  await server.delete(blocker.links.self);
  assert.equal((await collect(doomed)).at(-1).data.status, 'canceled');

  const rest = await collect(events);
  const fractions = rest.map(({ data }) => data.progress.fraction);
  assert.deepEqual(fractions, [...fractions].sort());
  assert.ok(fractions.some((fraction) => fraction > 0 && fraction < 1));
  const done = rest.at(-1);
  assert.deepEqual([done.event, done.data], ['done', await server.poll(job)]);
  assert.equal((await server.get(job.links.events, { 'last-event-id': done.id })).status, 204);
  const replayed = await collect(server.events(job.links.events));
  assert.deepEqual(
    replayed.map(({ event }) => event),
    ['job', 'done'],
  );
});

test('lists page through every job once, newest first', async (t) => {
  const server = await serveProbe(t);
  const ids = [];
  for (let i = 0; i < 7; i++) ids.unshift((await server.submit(probe({ fault: i === 2 ? 'run' : null }))).id);
  for (const id of ids) await server.wait({ id });
  const pages = [];
  for (let cursor = ''; cursor !== null;) {
    const { json } = await server.get(`/v1/jobs?status=&type=probe&limit=3&cursor=${cursor}`);
    pages.push(json.jobs.map(({ id }) => id));
    cursor = json.next_cursor;
    await server.submit(probe());
  }
  assert.deepEqual(pages, [ids.slice(0, 3), ids.slice(3, 6), ids.slice(6)]);
  assert.deepEqual(
    (await server.get('/v1/jobs?status=failed')).json.jobs.map(({ id }) => id),
    [ids[4]],
  );
  const refused = await server.get("/v1/jobs?status=done&type=';--&limit=0&cursor=x&order=1");
  assert.equal(refused.json.errors.length, 5);
});

test('an idempotency key makes one job, however it is repeated', async (t) => {
  const server = await serveProbe(t, ['--api-key=a,b'], { key: 'a' });
  const headers = { 'idempotency-key': 'once' };
  const send = (data) => server.post('/v1/jobs', form({ request: probe(), data }), headers);
  const answers = await Promise.all(Array.from({ length: 12 }, () => send('bytes')));
  assert.equal(new Set(answers.map(({ json }) => json.id)).size, 1);
  assert.equal(answers.filter((answer) => !answer.headers['idempotent-replayed']).length, 1);
  assertProblem(await send('other bytes'), 422, 'idempotency_key_reused');
  assertProblem(await server.post('/v1/jobs', probe(), headers), 422, 'idempotency_key_reused');

  const other = await server.as('b').post('/v1/jobs', '{"type": "probe", "params": {"seed": 1}}', headers);
  const respelt = await server.as('b').post('/v1/jobs', '{"params":{"seed":1.0},"type":"probe"}', headers);
  assert.deepEqual([other.status, respelt.json.id], [202, other.json.id]);
  await server.restart();
  assert.equal((await send('bytes')).json.id, answers[0].json.id);
});

test('metrics and the log tell of each request and job', async (t) => {
  const server = await serveProbe(t, [oneAtATime, '--log-format=json']);
  const accepted = await server.post('/v1/jobs', probe({}, { label: 'a\n{"b' }), {
    'x-request-id': 'trace-7',
  });
  await server.wait(accepted.json);
  await server.start(endless);
  await server.submit(probe());
  for (const [name, value] of [
    ['sprawl_queue_depth', 1],
    ['sprawl_jobs_running', 1],
    ['sprawl_jobs_total{type="probe",status="succeeded"}', 1],
    ['sprawl_job_duration_seconds_bucket{type="probe",stage="compute",le="+Inf"}', 1],
    ['sprawl_http_requests_total{route="/v1/jobs",method="POST",status="202"}', 3],
  ])
    assert.equal(await server.metric(name), value, name);
  assert.ok((await server.metric('sprawl_queue_oldest_age_seconds')) > 0);
  await server.stop();
  const lines = server.log
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const { job, status } = lines.find(({ request }) => request === 'trace-7');
  assert.deepEqual([job, status], [accepted.json.id, 202]);
  assert.deepEqual(
    lines.filter(({ event }) => event === 'job').map(({ label }) => label),
    ['a\n{"b'],
  );
});

test('a list finds jobs by their exact label', async (t) => {
  const server = await serveProbe(t, ['--api-key=a,b'], { key: 'a' });
  const labels = ['reef', 'Reef', 'reef ', 'r%', "o'brien & söhne +1", '', undefined, 'reef'];
  const jobs = [];
  for (const label of labels) jobs.unshift(await server.submit(probe({}, { label })));
  await server.as('b').submit(probe({}, { label: 'reef' }));
  const list = async (query) => (await server.get(`/v1/jobs?${new URLSearchParams(query)}`)).json;
  for (const label of [...labels.filter((text) => text !== undefined), 'none'])
    assert.deepEqual(
      (await list({ label })).jobs.map(({ id }) => id),
      jobs.filter((job) => job.label === label).map(({ id }) => id),
    );
  const { next_cursor: cursor } = await list({ label: 'reef', limit: 1 });
  assert.equal((await list({ label: 'reef', limit: 1, cursor })).jobs[0].id, jobs.at(-1).id);
});

test('a label cannot steer a terminal or break a line of the log', async (t) => {
  const label = 'a\u009b2J\u2028b\u2029\u0085\u007f\u202ecafé 🪸';
  for (const format of ['text', 'json']) {
    const server = await serveProbe(t, [`--log-format=${format}`]);
    await server.run(probe({}, { label }));
    await server.stop();
    assert.doesNotMatch(server.log, /[\u007f-\u009f\u2028-\u202e]/);
    const [quoted] = /"a\\u009b.*?café 🪸"/.exec(server.log);
    assert.equal(JSON.parse(quoted), label);
  }
});
