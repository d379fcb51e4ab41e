// How many jobs a second a cluster's queue carries: two front ends and three workers, with jobs that
// compute nothing, and every part on this machine.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { scratch } from '../e2e/support/cli.mjs';
import { serveProbe, storeFlags } from '../e2e/support/server.mjs';
import { startStores } from '../full/stores.mjs';

const JOBS = 3000;
const CLIENTS = 32;
const TICK_MS = 10; // of the times in /proc

const agent = new http.Agent({ keepAlive: true });

async function runJob(url) {
  const reply = await new Promise((resolve) =>
    http.request(`${url}/v1/jobs?wait=60`, { method: 'POST', agent }, resolve).end('{"type": "probe"}'),
  );
  assert.equal(JSON.parse(await text(reply)).status, 'succeeded');
}

/** Of a process and its children, ended or not. */
function processorMs(pid) {
  const times = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 15);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return [...times.map((ticks) => TICK_MS * ticks), ...children.map(processorMs)].reduce((a, b) => a + b);
}

const stores = await startStores();
for (const [name, blobs] of Object.entries({ 'a shared folder': [`--blobs=${scratch()}`], S3: [] })) {
  const cleanUps = [];
  const flags = [...storeFlags(scratch(), stores.postgres.url), ...blobs];
  const servers = [];
  for (const role of ['api', 'api', 'worker', 'worker', 'worker'])
    servers.push(
      await serveProbe({ after: (work) => cleanUps.push(work) }, [...flags, `--role=${role}`], {
        env: stores.s3.env,
      }),
    );

  const [began, used] = [performance.now(), processorMs(stores.postgres.pid())];
  let left = JOBS;
  await Promise.all(
    Array.from({ length: CLIENTS }, async (_, client) => {
      while (left-- > 0) await runJob(servers[client % 2].url);
    }),
  );
  const rate = (1000 * JOBS) / (performance.now() - began);
  const cost = (processorMs(stores.postgres.pid()) - used) / JOBS;
  console.log(
    `blobs in ${name}: ${rate.toFixed(0)} jobs a second; ${cost.toFixed(2)} ms of PostgreSQL's processor time a job`,
  );
  await Promise.all(cleanUps.map((work) => work()));
}
agent.destroy();
await stores.stop();
