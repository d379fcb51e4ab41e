// Webhooks, against a receiver on loopback that verifies them with the standard's own package.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { Webhook } from 'standardwebhooks';
import { probeProgram, scratch, sprawl } from '../support/cli.mjs';
import { assertProblem, endless, probe, serveProbe, sleep, until } from '../support/server.mjs';

const newSecret = () => `whsec_${randomBytes(32).toString('base64')}`;
const secret = newSecret();

/** `answer` gives each call's status, or nothing to leave the call hanging. */
async function startReceiver(t, answer = () => 204) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const call = { method, url, headers, body: await text(request), at: Date.now() };
    calls.push(call);
    const status = answer(call, calls.length);
    if (status) response.writeHead(status, { location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, calls, flags: [`--webhook-allow=${origin}`, `--webhook-secret=${secret}`] };
}

const verify = ({ body, headers }, key = secret) => new Webhook(key).verify(body, headers);

test('each way of ending is delivered once, signed, with links that work', async (t) => {
  const { origin, calls, flags } = await startReceiver(t);
  const server = await serveProbe(t, [...flags, '--api-key=k'], { key: 'k' });
  const hook = { webhook: `${origin}/hook?for=reef`, label: 'café 🪸' };
  const jobs = [
    await server.run(probe({}, hook)),
    await server.wait(await server.submit(probe({ fault: 'run' }, hook))),
    (await server.post((await server.start({ ...endless, ...hook })).links.cancel)).json,
  ];
  await server.run(probe({}, { webhook: null }));
  await until(async () => (await server.metric('sprawl_webhook_tries_total{outcome="delivered"}')) === 3);

  for (const job of jobs) {
    const call = calls.find(({ body }) => body.includes(job.id));
    assert.deepEqual([call.method, call.url], ['POST', '/hook?for=reef']);
    assert.equal(call.headers['content-type'], 'application/json');
    assert.deepEqual(verify(call), (await server.as(undefined).get(job.links.self)).json);
    assert.throws(() => verify(call, newSecret()), /signature/i);
  }
  await server.restart();
  await sleep(700);
  assert.equal(new Set(calls.map(({ headers }) => headers['webhook-id'])).size, 3);
  assert.equal(calls.length, 3);
  assert.doesNotMatch(server.log, /for=reef|whsec_/);
});

test('a failure or a redirect is retried after longer pauses, across a restart and past expiry', async (t) => {
  const { origin, calls, flags } = await startReceiver(t, (call, count) => [500, 307, 200][count - 1]);
  const server = await serveProbe(t, [...flags, '--retention=200ms']);
  const job = await server.submit(probe({}, { webhook: `${origin}/hook` }));
  await until(() => /outcome=failed/.test(server.log));
  await server.restart();
  await until(() => calls.length === 3);
  assert.deepEqual(
    calls.map((call) => [call.url, call.headers['webhook-id'], verify(call).id]),
    Array(3).fill(['/hook', calls[0].headers['webhook-id'], job.id]),
  );
  assert.ok(calls[1].at - calls[0].at >= 990 && calls[2].at - calls[1].at >= 1990);
  await until(() => server.files('blobs').length === 0);
});

test('410 ends the tries, and a receiver that hangs holds up no other', async (t) => {
  const statuses = { '/gone': 410, '/fine': 200 };
  const { origin, calls, flags } = await startReceiver(t, ({ url }) => statuses[url]);
  const server = await serveProbe(t, [...flags, '--api-key=a,b'], { key: 'a' });
  await Promise.all(Array.from({ length: 70 }, () => server.run(probe({}, { webhook: `${origin}/hang` }))));
  for (const path of Object.keys(statuses)) await server.as('b').run(probe({}, { webhook: origin + path }));
  for (const outcome of ['given_up', 'delivered'])
    await until(async () => (await server.metric(`sprawl_webhook_tries_total{outcome="${outcome}"}`)) === 1);
  assert.doesNotMatch(server.log, /outcome=failed/);
  assert.equal(calls.filter(({ url }) => url === '/gone').length, 1);
});

test('only the allowed origins are accepted, or called', async (t) => {
  const [allowed, other] = [await startReceiver(t), await startReceiver(t)];
  const server = await serveProbe(t, allowed.flags);
  const { host } = new URL(allowed.origin);
  const refuse = async (client, webhook, detail) => {
    const answer = await client.post('/v1/jobs', probe({ sede: 1 }, { webhook }));
    assertProblem(answer, 422, 'invalid_request', detail);
    assert.deepEqual(
      answer.json.errors.map(({ pointer }) => pointer),
      ['/params/sede', '/webhook'],
    );
  };
  for (const url of [other.origin, `https://${host}/`, `${other.origin}/${allowed.origin}`])
    await refuse(server, url, /--webhook-allow names/);
  const otherHost = new URL(other.origin).host;
  for (const url of [
    `http://${host}@${otherHost}/`,
    `ftp://${host}/`,
    host,
    '',
    7,
    `${allowed.origin}/a\r\nb`,
  ])
    await refuse(server, url, /must be an http or https URL/);
  for (const flags of [[], [allowed.flags[0]], [allowed.flags[1]]])
    await refuse(await serveProbe(t, flags), allowed.origin, /started with --webhook-allow and/);

  // An origin that has been taken off the list since the job was submitted is not called either.
  const job = await server.submit({ ...endless, webhook: allowed.origin });
  await server.restart('SIGTERM', { args: ['--drain-timeout=0', ...other.flags] });
  await server.post(job.links.cancel);
  await until(() => /outcome=failed.*--webhook-allow/.test(server.log));
  assert.deepEqual([allowed.calls, other.calls], [[], []]);
});

test('a wrong origin or secret stops the server, and the secret is not shown', () => {
  for (const [flag, message] of [
    ['--webhook-allow=app.example', /expected an origin/],
    ['--webhook-allow=https://app.example/hooks', /expected an origin/],
    ['--webhook-allow=*', /expected an origin/],
    ['--webhook-secret=hunter22', /must be whsec_/],
    ['--webhook-secret=whsec_hunter2!', /must be whsec_/],
  ]) {
    const { status, stderr } = sprawl(['serve', '--port=0', '--data', scratch(), flag], {
      binary: probeProgram,
    });
    assert.equal(status, 2);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /hunter/);
  }
});
