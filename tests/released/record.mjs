// Writes down a release: what it offers, and a data folder and a PostgreSQL dump that it has filled.
//
//   SPRAWL=path/to/that/release/sprawl node tests/released/record.mjs
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch, sprawl } from '../e2e/support/cli.mjs';
import { serve, until } from '../e2e/support/server.mjs';
import { hash } from '../e2e/types/pinned.mjs';
import { startPostgres } from '../full/stores.mjs';
import { KEY, SERVER_FLAGS, describeSurface, releasesFolder } from './releases.mjs';

const folder = join(releasesFolder, sprawl(['--version']).stdout.trim().split(' ')[1]);
const save = (name, value) => writeFileSync(join(folder, name), `${JSON.stringify(value)}\n`);

const TABLE = 'x,y\n0,0\n4,0\n4,3\n0,3\n1,1\n1.5,1\n';
const IDEMPOTENCY_KEY = 'sent-twice';
const REPEATED = { type: 'coral', params: { particles: 300, form: 'branching' }, label: 'récif "1"' };

async function runEachType(server, file) {
  const coral = await server.wait(
    (await server.post('/v1/jobs', REPEATED, { 'idempotency-key': IDEMPOTENCY_KEY })).json,
  );
  const plane = await server.run({ type: 'hull', params: { points: { file } } });
  const picture = (await server.get(`${coral.links.png}&width=40&height=30`)).bytes.toString('base64');
  return [
    coral,
    plane,
    await server.run({ type: 'hull', params: { points: { job: coral.id } } }),
    await server.run({ type: 'closest_pair', params: { points: { file } } }),
    await server.run({ type: 'road', params: { seed: 7, world_width: 700, buildings: true } }),
    await server.run({ type: 'segment', params: { image: `data:image/png;base64,${picture}` } }),
  ];
}

/** Which formats a job has, its stored bytes and its JSON. */
async function describeResult(server, job) {
  const formats = [];
  for (const format of Object.keys(job.links).filter((name) => !['self', 'events', 'cancel'].includes(name)))
    if ((await server.get(job.links[format])).status === 200) formats.push(format);
  const stored = hash((await server.get(job.links.safetensors)).bytes);
  return { formats, stored, json: (await server.get(job.links.json)).json };
}

/** Leaves the server stopped, with a job of every status but `running` in its store. */
async function fillAndStop(server) {
  const upload = (await server.post('/v1/files', TABLE)).json;
  const succeeded = await runEachType(server, upload.id);
  const results = {};
  for (const job of succeeded) results[job.id] = await describeResult(server, job);

  const lateFault = await server.upload(`${'1,2\n'.repeat(1100)}1,oops\n`);
  const failed = await server.wait(
    await server.submit({ type: 'hull', params: { points: { file: lateFault } } }),
  );

  // A job stays queued if the server is already stopping when the one before it ends.
  const long = await server.start({ type: 'coral', params: { particles: 3e6 } });
  const queued = await server.submit({ type: 'hull', params: { points: { file: upload.id } } });
  const stopped = server.stop();
  await until(async () => (await server.get('/readyz')).status === 503);
  const canceled = (await server.post(long.links.cancel)).json;
  await stopped;
  const repeat = { key: IDEMPOTENCY_KEY, request: REPEATED, id: succeeded[0].id };
  return { upload, content: TABLE, ended: [...succeeded, failed, canceled], results, queued, repeat };
}

const flags = [...SERVER_FLAGS, '--drain-timeout=60s'];
mkdirSync(folder);

test('what it offers', async (t) => {
  save('surface.json', await describeSurface(await serve(t, flags, { key: KEY })));
});

test('a data folder', async (t) => {
  const server = await serve(t, flags, { key: KEY });
  save('data.json', await fillAndStop(server));
  for (const name of ['sprawl.db', 'blobs', 'lock'])
    cpSync(join(server.data, name), join(folder, 'data', name), { recursive: true });
});

test('a cluster', async (t) => {
  const [postgres, blobs] = [await startPostgres(), scratch()];
  const server = await serve(t, [...flags, `--database=${postgres.url}`, `--blobs=${blobs}`], { key: KEY });
  save('cluster.json', await fillAndStop(server));
  cpSync(blobs, join(folder, 'cluster/blobs'), { recursive: true });
  execFileSync('pg_dump', ['--no-owner', '--file', join(folder, 'cluster/database.sql'), postgres.url]);
  await postgres.stop();
});
