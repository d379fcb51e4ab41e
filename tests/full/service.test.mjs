// The service beside other people's programs: behind nginx, and under Redocly's linter.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { root, scratch } from '../e2e/support/cli.mjs';
import {
  assertProblem,
  Client,
  endless,
  form,
  probe,
  serve,
  serveProbe,
  until,
} from '../e2e/support/server.mjs';
import { freePort } from './stores.mjs';

const nginx = ['/usr/sbin/nginx', '/usr/local/sbin/nginx'].find(existsSync);

// The location block is the one that the manual gives.
function startNginx(t, port, upstream) {
  const manual = readFileSync(join(root, 'docs/operations.md'), 'utf8');
  const location = /```nginx\n([^`]+)```/.exec(manual)[1].replace('http://127.0.0.1:8080/', upstream);
  const folder = scratch();
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${name};`,
  );
  const http = `access_log off; ${paths.join(' ')} server { listen 127.0.0.1:${port}; ${location} }`;
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid pid; events {} http { ${http} }`,
  );
  const child = spawn(nginx, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit' });
  t.after(() => child.kill());
}

for (const [how, slash] of [
  ['strips', '/'],
  ['passes on', ''],
]) {
  test(`behind an nginx that ${how} a path prefix`, { skip: !nginx && 'needs nginx' }, async (t) => {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}/sprawl`;
    const server = await serveProbe(t, [
      '--api-key=k',
      `--public-url=${url}`,
      '--cors-origin=https://app.example',
    ]);
    startNginx(t, port, server.url + slash);
    const [owner, anyone] = [new Client(url, server.contract, 'k'), new Client(url, server.contract)];
    await until(() => anyone.get('/readyz').catch(() => false));
    assert.deepEqual((await anyone.get('/openapi.json')).json.servers, [{ url }]);

    const body = form({ request: probe({ count: 1e5 }), data: randomBytes(3e6) });
    const {
      status,
      headers,
      json: job,
    } = await owner.post('/v1/jobs?wait=30', body, { origin: 'https://app.example' });
    assert.deepEqual([status, headers['access-control-allow-origin']], [200, 'https://app.example']);
    assert.ok(headers.location.startsWith(`${url}/v1/jobs/`));
    assert.equal((await anyone.get(headers.location)).json.digest, job.digest);

    const whole = await anyone.get(job.links.json);
    assert.equal(whole.json.values.length, 1e5);
    assert.deepEqual(
      gunzipSync((await anyone.get(job.links.json, { 'accept-encoding': 'gzip' })).bytes),
      whole.bytes,
    );
    assert.deepEqual(
      (await anyone.get(job.links.json, { range: 'bytes=5-9' })).bytes,
      whole.bytes.subarray(5, 10),
    );
    assert.equal((await anyone.get(job.links.json, { 'if-none-match': whole.headers.etag })).status, 304);
    assertProblem(await owner.post('/v1/jobs', Buffer.alloc(34e6)), 413, 'too_large');

    // Were events held back by the proxy, this job would never be cancelled.
    const { links } = await owner.submit(endless);
    let last;
    for await (last of anyone.events(links.events))
      if (last.data.status === 'running') await anyone.post(links.cancel);
    assert.deepEqual([last.event, last.data.status], ['done', 'canceled']);
    assert.equal((await owner.delete(links.self)).status, 204);
  });
}

test("the OpenAPI document passes Redocly's linter without a warning", async (t) => {
  const server = await serve(t);
  const path = join(scratch(), 'openapi.json');
  writeFileSync(path, (await server.get('/openapi.json')).bytes);
  const env = {
    ...process.env,
    REDOCLY_TELEMETRY: 'off',
    REDOCLY_SUPPRESS_UPDATE_NOTICE: 'true',
    CI: 'true',
  };
  const redocly = join(root, 'node_modules/.bin/redocly');
  const { status, stdout, stderr } = spawnSync(redocly, ['lint', '--format=json', path], {
    env,
    encoding: 'utf8',
  });
  assert.deepEqual(JSON.parse(stdout).problems, []);
  assert.equal(status, 0, stderr);
});
