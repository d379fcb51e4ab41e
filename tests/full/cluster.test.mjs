// Front ends and workers on a real PostgreSQL and a real S3 server.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test as anyTest } from 'node:test';
import { Sprawl } from '../../api/client/sprawl.js';
import { probeProgram, program, root, run, scratch, sprawl } from '../e2e/support/cli.mjs';
import { reporterFlags } from '../e2e/support/refuse_skips.mjs';
import { endless, probe, serve, sleep, storeFlags, until, withoutMark } from '../e2e/support/server.mjs';
import { query, startStores, withoutStores } from './stores.mjs';

const KEY = 'secret-for-the-test';
const LEASE_SECONDS = 4;
const test = (name, body) => anyTest(name, { skip: withoutStores }, body);

let stores;
before(async () => (stores = !withoutStores && (await startStores())));
after(() => stores && stores.stop());

/** Returns a function that adds a server to a new cluster. */
function cluster(t, binary = probeProgram) {
  const shared = storeFlags(scratch(), stores.postgres.url);
  const add = (role, ...flags) =>
    serve(
      t,
      [
        ...shared,
        `--role=${role}`,
        `--api-key=${KEY}`,
        `--lease=${LEASE_SECONDS}s`,
        '--threads=1',
        '--device=cpu',
        ...flags,
      ],
      { binary, key: KEY, env: { ...stores.s3.env, PROBE_GPU: 'sound' } },
    );
  return Object.assign(add, { shared, prefix: shared[1].split('/').pop() });
}

const endings = (server) =>
  [...server.log.matchAll(/ job job=(\w+) .*status=(\w+).* attempt=(\d+)/g)].map(
    ([, id, status, attempt]) => ({ id, status, attempt: Number(attempt) }),
  );

test('the end-to-end tests pass on these stores too', () => {
  // The faults there are those of a lone server's disk and folder; a cluster's are below.
  const files = readdirSync(join(root, 'tests/e2e'), { recursive: true }).filter(
    (name) => name.endsWith('.test.mjs') && !/\/(cli|faults)\.|^stores\//.test(name),
  );
  const env = {
    ...process.env,
    ...stores.s3.env,
    SPRAWL_TEST_DATABASE: stores.postgres.url,
    SPRAWL_TEST_BUCKET: stores.s3.bucket,
    NODE_TEST_CONTEXT: undefined,
  };
  const { status, stdout } = spawnSync('node', ['--test', ...reporterFlags('tap'), ...files], {
    cwd: join(root, 'tests/e2e'),
    env,
    encoding: 'utf8',
  });
  assert.equal(
    status,
    0,
    stdout
      .split(/^(?=(?:not )?ok )/m)
      .filter((part) => part.startsWith('not'))
      .join(''),
  );
  assert.ok(Number(/^. pass (\d+)/m.exec(stdout)[1]) > 40);
});

test('any front end answers for any job', async (t) => {
  const add = cluster(t);
  const [east, west, worker] = [await add('api'), await add('api'), await add('worker')];
  assert.equal((await worker.get('/readyz')).status, 200);
  assert.equal((await fetch(`${worker.url}/v1/types`)).status, 404);

  const request = probe({ data: { file: await east.upload(Buffer.from('some bytes')) }, busy_ms: 600 });
  const first = (await west.post('/v1/jobs', request, { 'idempotency-key': 'once' })).json;
  assert.equal((await east.post('/v1/jobs', request, { 'idempotency-key': 'once' })).json.id, first.id);
  const fractions = [];
  for await (const { data } of east.as(undefined).events(first.links.events))
    fractions.push(data.progress.fraction);
  assert.ok(fractions.some((fraction) => fraction > 0 && fraction < 1) && fractions.at(-1) === 1);
  const chained = await east.run(probe({ data: { job: first.id } }));
  assert.deepEqual(
    (await west.as(undefined).get(chained.links.json)).json,
    (await east.get(chained.links.json)).json,
  );

  for (const size of [1, 2, 3]) {
    const path = `/v1/jobs/${first.id}/tiles/${size}.txt`;
    assert.deepEqual((await west.get(path)).bytes, (await east.get(path)).bytes);
  }
  assert.equal(await west.metric('sprawl_tile_sources_total{step="opened"}'), 1);

  const long = await east.start(endless);
  assert.equal((await west.as(undefined).post(long.links.cancel)).json.status, 'canceled');
  await until(async () => (await worker.metric('sprawl_memory_reserved_bytes')) === 0);

  for (const { id } of (await east.get('/v1/jobs')).json.jobs) await west.delete(`/v1/jobs/${id}`);
  await west.delete(`/v1/files/${request.params.data.file}`);
  await until(() => stores.s3.objects(add.prefix).length === 0);
});

test('a job for a GPU waits for one, and holds up no other', async (t) => {
  const add = cluster(t);
  const [front] = [await add('api'), await add('worker')];
  const waiting = await front.submit(probe({}, { device: 'gpu' }));
  await front.run(probe());
  assert.equal((await front.poll(waiting)).status, 'queued');
  await add('worker', '--device=gpu');
  assert.equal((await front.wait(waiting)).device, 'gpu');
});

test('a worker that was frozen cannot overwrite a later attempt', async (t) => {
  const add = cluster(t);
  const [front, frozen] = [await add('api'), await add('worker')];
  const job = await front.start(probe({ busy_ms: 1500 }));
  frozen.child.kill('SIGSTOP');
  const other = await add('worker');
  const ended = await front.wait(job);
  await other.stop();
  frozen.child.kill('SIGCONT');
  await front.run(probe());
  assert.deepEqual(await front.poll(job), ended);
  assert.deepEqual(
    [frozen, other].flatMap(endings).filter(({ id }) => id === job.id),
    [{ id: job.id, status: 'succeeded', attempt: 2 }],
  );
  await until(() => stores.s3.objects(add.prefix).length === 2);
});

test('an outage longer than the lease is not held against a job', async (t) => {
  const add = cluster(t);
  const [front, worker] = [await add('api'), await add('worker')];
  const job = await front.start(probe({ busy_ms: 1000 * (LEASE_SECONDS + 5) }));
  await stores.postgres.stop();
  await sleep(1000 * (LEASE_SECONDS + 1));
  assert.deepEqual([(await front.get('/readyz')).status, (await front.get('/healthz')).status], [503, 200]);
  await stores.postgres.start();
  await until(() => endings(worker).length > 0);
  assert.deepEqual(endings(worker), [{ id: job.id, status: 'succeeded', attempt: 1 }]);
});

test('500 jobs each end once, rightly, through the loss of every kind of part', async (t) => {
  const add = cluster(t, program);
  const fronts = [await add('api'), await add('api')];
  const workers = [await add('worker')];
  const kinds = Array.from({ length: 20 }, (_, seed) =>
    [
      { type: 'road', params: { seed, world_width: 4000 } },
      { type: 'coral', params: { seed, particles: 4000 } },
      {
        type: 'hull',
        params: { points: Array.from({ length: 900 }, (_, i) => [Math.sin(i + seed), Math.cos(i * i)]) },
      },
      { type: 'closest_pair', params: { points: { distribution: 'ball', count: 100_000, seed } } },
    ].at(seed % 4),
  );
  const digests = kinds.map((request) => run(request).job.digest);

  // A client stays with one front end until that fails, as a load balancer would have it.
  async function through(first, work) {
    for (let tries = 0; ; tries++) {
      try {
        return await work(new Sprawl(fronts[(first + tries) % 2].url, { apiKey: KEY, retries: 0 }));
      } catch (error) {
        if (error.job || ![0, 503].includes(error.status) || tries > 600) throw error;
        await sleep(100);
      }
    }
  }
  const ended = [];
  let allowed = 0;
  async function client(first) {
    for (let index = first; index < 500; index += 20) {
      await until(() => index < allowed);
      const { type, params } = kinds[index % 20];
      const { id } = await through(index, (sprawl) =>
        sprawl.submit(type, params, { idempotencyKey: `job-${index}` }),
      );
      const job = await through(index + 1, (sprawl) => sprawl.wait(id));
      assert.equal(job.digest, digests[index % 20]);
      await through(index, async (sprawl) => (await sprawl.job(id)).arrays());
      ended.push(job);
    }
  }
  const clients = Promise.all(Array.from({ length: 20 }, (_, first) => client(first)));
  /** Lets another 80 jobs go, and strikes once they are under way. */
  async function amidJobs(strike) {
    const mark = ended.length + 20;
    allowed += 80;
    await Promise.race([clients, until(() => ended.length >= mark)]);
    await strike();
  }
  const restart = (store) =>
    store
      .stop()
      .then(() => sleep(1000))
      .then(store.start);
  // The first worker is alone, so a running job is its own. It is frozen for the look, lest it die between two jobs.
  function freezeIfBusy() {
    workers[0].child.kill('SIGSTOP');
    if (query(stores.postgres.url, `SELECT id FROM ${add.prefix}.jobs WHERE status = 'running'`)) return true;
    workers[0].child.kill('SIGCONT');
    return false;
  }
  await amidJobs(() => until(freezeIfBusy).then(() => workers[0].stop('SIGKILL')));
  workers.push(await add('worker'), await add('worker'));
  await amidJobs(
    () =>
      workers[1].child.kill('SIGSTOP') &&
      sleep(1000 * (2 * LEASE_SECONDS + 2)).then(() => workers[1].child.kill('SIGCONT')),
  );
  await amidJobs(() => fronts[0].stop('SIGKILL'));
  await amidJobs(() => restart(stores.postgres));
  await amidJobs(() => restart(stores.s3));
  allowed = 500;
  await clients;

  const jobs = [];
  for (let cursor = ''; cursor !== null;) {
    const page = (await fronts[1].get(`/v1/jobs?limit=1000&cursor=${cursor}`)).json;
    jobs.push(...page.jobs);
    cursor = page.next_cursor;
  }
  const finish = ({ id, status, finished_at: at }) => `${id} ${status} ${at}`;
  assert.equal(jobs.length, 500);
  assert.deepEqual(jobs.map(finish).sort(), ended.map(finish).sort());
  const logged = workers.flatMap(endings);
  assert.equal(new Set(logged.map(({ id }) => id)).size, logged.length);
  assert.ok(
    logged.some(({ attempt }) => attempt > 1),
    'no job was ever taken from a worker',
  );
});

test('a shared folder on another file system serves as well as S3', async (t) => {
  const folder = mkdtempSync(join(existsSync('/dev/shm') ? '/dev/shm' : scratch(), 'sprawl-test-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const add = cluster(t);
  const [front] = [await add('api', `--blobs=${folder}`), await add('worker', `--blobs=${folder}`)];
  const job = await front.run(
    probe({ count: 100_000, data: { file: await front.upload(Buffer.from('some bytes')) } }),
  );
  assert.equal((await front.get(job.links.json)).json.values.length, 100_000);
  assert.equal(withoutMark(readdirSync(folder)).length, 2);
});

test("a server whose blobs are not the cluster's is stopped at the start", async (t) => {
  const [folder, other] = [scratch(), scratch()];
  const add = cluster(t);
  const front = await add('api', `--blobs=${folder}`);
  const [database, bucket] = add.shared;
  const assertRefused = (blobs) => {
    const flags = ['--port=0', '--role=worker', '--data', scratch(), database, blobs];
    const { status, stderr } = sprawl(['serve', ...flags], { env: stores.s3.env });
    assert.equal(status, 1);
    assert.match(stderr, /is not where this database's other servers keep their blobs/);
  };
  for (const blobs of [`--blobs=${other}`, bucket]) assertRefused(blobs);

  // If the mark is lost, one of the cluster's blobs shows the place.
  await front.upload('some bytes');
  for (const name of readdirSync(folder)) if (name.startsWith('mark-')) rmSync(join(folder, name));
  assertRefused(`--blobs=${other}`);
  await add('worker', `--blobs=${folder}`);
  await front.run(probe());

  query(stores.postgres.url, `UPDATE ${add.prefix}.store SET blobs_mark = ''`);
  await add('worker', `--blobs=${other}`);
});

test('while the database hangs, whatever does not need it is answered', async (t) => {
  const add = cluster(t);
  const front = await add('all');
  const { links } = await front.run(probe());
  const stream = front.events((await front.start(endless)).links.events);
  await stream.next();
  const locker = spawn('psql', [stores.postgres.url, '-qAt']);
  t.after(() => locker.kill());
  locker.stdin.write(
    `BEGIN; LOCK ${add.prefix}.jobs, ${add.prefix}.files, ${add.prefix}.storage_use; SELECT 1;\n`,
  );
  await once(locker.stdout, 'data');

  let answered = 0;
  const targets = [links.self, links.json, `/v1/files/${'0'.repeat(24)}`, '/readyz', '/v1/jobs'];
  const stuck = [...targets, ...targets, ...targets].map((target) => front.get(target));
  stuck.push(front.post('/v1/files', Buffer.alloc(3e6)), front.post('/v1/jobs', probe()));
  for (const request of stuck) request.then(() => answered++);
  await until(() => front.files('scratch').some((path) => statSync(path).size === 3e6));
  for (let i = 0; i < 20; i++) assert.equal((await front.get('/healthz')).status, 200);
  assert.equal(answered, 0);
  locker.stdin.end();
  for (const { status } of await Promise.all(stuck)) assert.ok(status < 500);
  await stream.return();
});

test('wrong settings stop a server with their cause, and without their secrets', () => {
  const [database, blobs] = storeFlags(scratch(), stores.postgres.url);
  const cases = [
    [['--role=worker'], {}, /need the --database/],
    [['--database=postgres://me:hunter2@[oops'], {}, /not a sound PostgreSQL URL/],
    [[database.replace('sprawl@', 'nobody:hunter2@')], {}, /"nobody.*does not exist/],
    [[database, '--blobs=s3://absent/x'], {}, /cannot use the bucket/],
    [[database, blobs], { AWS_SECRET_ACCESS_KEY: 'hunter2' }, /S3 answered 403 SignatureDoesNotMatch/],
  ];
  for (const [flags, env, cause] of cases) {
    const { status, stderr } = sprawl(['serve', '--port=0', '--data', scratch(), ...flags], {
      env: { ...stores.s3.env, ...env },
    });
    assert.ok(status > 0);
    assert.match(stderr, cause);
    assert.doesNotMatch(stderr, /hunter2/);
  }
});
