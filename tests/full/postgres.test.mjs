// Set-ups of PostgreSQL other than one plain server: a standby, a failover, other encodings and a pooler.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync } from 'node:fs';
import { describe, test } from 'node:test';
import { promisify } from 'node:util';
import { scratch } from '../e2e/support/cli.mjs';
import { probe, serveProbe, until } from '../e2e/support/server.mjs';
import { query, startPgBouncer, startPostgres, withoutPgBouncer, withoutStores } from './stores.mjs';

const serveOn = (t, url, flags = []) =>
  serveProbe(t, [`--database=${url}`, `--blobs=${scratch()}`, ...flags]);

async function startFor(t, options) {
  const postgres = await startPostgres(options);
  t.after(postgres.stop);
  return postgres;
}

const countSessions = (postgres) =>
  Number(query(postgres.url, "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'sprawl'"));

/** Progress is never stored, so a front end that shows it has heard the worker through LISTEN. */
async function assertHearsProgress(front, listener = front) {
  await until(async () => {
    const { status, json: job } = await front.post('/v1/jobs', probe({ busy_ms: 600 }));
    if (status === 503) return false;
    assert.equal(status, 202);
    let isHeard = false;
    for await (const { data } of listener.events(job.links.events))
      isHeard ||= data.progress.fraction > 0 && data.progress.fraction < 1;
    assert.equal((await front.poll(job)).status, 'succeeded');
    return isHeard;
  }, 'progress from the worker');
}

/** Starts a primary, its standby, and a front end and a worker whose URL names the two in this order. */
async function startPair(t, order) {
  const primary = await startFor(t);
  const standby = await startFor(t, { standbyOf: primary });
  const hosts = order.map((name) => `127.0.0.1:${{ primary, standby }[name].port}`);
  const flags = [`--database=postgres://sprawl@${hosts}/postgres`, `--blobs=${scratch()}`];
  const front = await serveProbe(t, [...flags, '--role=api']);
  await serveProbe(t, [...flags, '--role=worker']);
  await assertHearsProgress(front);
  assert.equal(countSessions(standby), 0);
  const job = await front.run(probe());
  const status = `SELECT status FROM jobs WHERE id = '${job.id}'`;
  await until(() => query(standby.url, status) === 'succeeded', 'the standby to catch up');
  return { primary, standby, front, job, flags };
}

describe('PostgreSQL', { skip: withoutStores }, () => {
  test('a standby that is named first is passed over until it is promoted', async (t) => {
    const { primary, standby, front, job } = await startPair(t, ['standby', 'primary']);
    await primary.stop();
    await until(async () => (await front.get('/readyz')).status === 503);
    assert.equal(countSessions(standby), 0);
    query(standby.url, 'SELECT pg_promote()');
    await assertHearsProgress(front);
    assert.equal((await front.poll(job)).digest, job.digest);
  });

  test('an old primary that is left up, but read-only, is abandoned', async (t) => {
    const { primary, standby, front, flags } = await startPair(t, ['primary', 'standby']);
    // This one announces nothing, so no failure to send can tell it to listen elsewhere.
    const listener = await serveProbe(t, [...flags, '--role=api']);
    query(primary.url, 'ALTER SYSTEM SET default_transaction_read_only = on');
    query(primary.url, 'SELECT pg_reload_conf()');
    query(standby.url, 'SELECT pg_promote()');
    const job = await until(async () => {
      const { status, json } = await front.post('/v1/jobs', probe());
      return status === 202 && json;
    });
    await until(async () => {
      const { status, json } = await front.get(`/v1/jobs/${job.id}`);
      assert.notEqual(status, 404, 'the old primary was believed');
      return json.status === 'succeeded';
    });
    await until(async () => (await listener.get(`/v1/jobs/${job.id}`)).status === 200);
    await assertHearsProgress(front, listener);
  });

  test('a standby alone is named at the start', async (t) => {
    const standby = await startFor(t, { standbyOf: await startFor(t) });
    await assert.rejects(serveOn(t, standby.url), /read-only/);
  });

  test('a database that is not UTF-8 is named at the start, and refused unless it holds jobs', async (t) => {
    const postgres = await startFor(t);
    const create = (encoding) => {
      query(postgres.url, `CREATE DATABASE ${encoding} ENCODING '${encoding}' TEMPLATE template0`);
      return postgres.url.replace(/postgres$/, encoding);
    };
    const [latin, ascii] = [create('latin1'), create('sql_ascii')];
    await assert.rejects(serveOn(t, latin), /encoding is LATIN1, not UTF-8/);
    await assert.rejects(serveOn(t, ascii), /encoding is SQL_ASCII, not UTF-8/);

    query(ascii, `\\i ${new URL('../released/0.1.0/cluster/database.sql', import.meta.url).pathname}`);
    const blobs = scratch();
    cpSync(new URL('../released/0.1.0/cluster/blobs', import.meta.url), blobs, { recursive: true });
    const server = await serveOn(t, ascii, [`--blobs=${blobs}`]);
    assert.equal((await server.run(probe({}, { label: '珊瑚' }))).label, '珊瑚');
    assert.match(server.log, /warn start .*encoding is SQL_ASCII/);
  });

  test('a pooler works in session mode, and is named in any other', { skip: withoutPgBouncer }, async (t) => {
    const postgres = await startFor(t);
    const through = async (settings) => {
      const pooler = await startPgBouncer(postgres, settings);
      t.after(pooler.stop);
      return pooler.url;
    };
    for (const settings of [
      ['pool_mode = transaction'],
      ['pool_mode = transaction', 'default_pool_size = 1'],
      ['pool_mode = statement'],
    ]) {
      await assert.rejects(serveOn(t, await through(settings)), /pooler in transaction mode/);
    }
    // With two idle server processes that take turns, two clients that take turns would each keep their own.
    const takingTurns = await through(['pool_mode = transaction', 'server_round_robin = 1']);
    await Promise.all(
      [1, 2].map(() => promisify(execFile)('psql', [takingTurns, '-c', 'SELECT pg_sleep(0.5)'])),
    );
    await assert.rejects(serveOn(t, takingTurns), /pooler in transaction mode/);

    await (await serveOn(t, await through(['pool_mode = session']))).run(probe());
  });
});
