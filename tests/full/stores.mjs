// A real PostgreSQL, PgBouncer and S3 server (MinIO) on loopback, which a test can stop and start again.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { dirname, join } from 'node:path';
import { scratch } from '../e2e/support/cli.mjs';
import { until, withoutMark } from '../e2e/support/server.mjs';

const VERSIONS = '/usr/lib/postgresql';
const programs =
  existsSync(VERSIONS) && join(VERSIONS, readdirSync(VERSIONS).sort((a, b) => b - a)[0], 'bin');

export const withoutStores =
  (!(programs && existsSync(join(programs, 'initdb'))) && 'PostgreSQL is not installed') ||
  (Boolean(spawnSync('minio', ['--version']).error) && 'minio is not installed');

const PGBOUNCER = '/usr/sbin/pgbouncer';
export const withoutPgBouncer = !existsSync(PGBOUNCER) && 'PgBouncer is not installed';

export async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function daemon(command, args, options, isReady, stopSignal) {
  let child;
  const control = {
    pid: () => child.pid,
    async start() {
      child = spawn(command, args, { ...options, stdio: 'ignore' });
      await until(isReady, `${command} to start`);
    },
    async stop() {
      if (child.kill(stopSignal)) await once(child, 'exit');
    },
  };
  process.on('exit', () => child.kill(stopSignal));
  await control.start();
  return control;
}

// PostgreSQL and PgBouncer will not run as root. Returns the options to start one in a new folder of its own.
function asDatabaseUser() {
  const folder = scratch();
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  const user = process.getuid() === 0 ? { uid: id('-u'), gid: id('-g') } : {};
  chmodSync(dirname(folder), 0o711);
  if (user.uid) chownSync(folder, user.uid, user.gid);
  return { ...user, cwd: folder };
}

const databaseUrl = (port) => `postgres://sprawl@127.0.0.1:${port}/postgres`;
const answers = (url) => () => spawnSync(join(programs, 'pg_isready'), ['-d', url]).status === 0;

/** Runs a statement, and returns its rows as text. */
export const query = (url, statement) =>
  execFileSync('psql', [url, '-qAtc', statement], { encoding: 'utf8', stdio: 'pipe' }).trim();

/** Starts a new server, or a streaming replica of `standbyOf`. It is stopped as a crash would stop it. */
export async function startPostgres({ standbyOf } = {}) {
  const options = asDatabaseUser();
  const [maker, ...flags] = standbyOf
    ? ['pg_basebackup', '-d', standbyOf.url, '--write-recovery-conf', '--checkpoint=fast']
    : ['initdb', '-U', 'sprawl', '-A', 'trust', '-E', 'UTF8', '--no-locale'];
  execFileSync(join(programs, maker), ['-D', 'data', '--no-sync', ...flags], options);
  const port = await freePort();
  const url = databaseUrl(port);
  const args = ['-D', 'data', '-p', port, '-h', '127.0.0.1', '-k', ''];
  return { url, port, ...(await daemon(join(programs, 'postgres'), args, options, answers(url), 'SIGQUIT')) };
}

/** Starts a pooler in front of `postgres`. `settings` are lines for its configuration. */
export async function startPgBouncer(postgres, settings) {
  const [options, port] = [asDatabaseUser(), await freePort()];
  const lines = [
    ...['[databases]', `postgres = host=127.0.0.1 port=${postgres.port} user=sprawl`],
    ...['[pgbouncer]', 'listen_addr = 127.0.0.1', `listen_port = ${port}`, 'unix_socket_dir ='],
    ...['auth_type = any', ...settings],
  ];
  writeFileSync(join(options.cwd, 'pgbouncer.ini'), `${lines.join('\n')}\n`);
  const url = databaseUrl(port);
  return { url, ...(await daemon(PGBOUNCER, ['pgbouncer.ini'], options, answers(url), 'SIGKILL')) };
}

export async function startS3() {
  const folder = scratch();
  const bucket = join(folder, 'data/sprawl');
  mkdirSync(bucket, { recursive: true });
  const address = `127.0.0.1:${await freePort()}`;
  const env = {
    AWS_ENDPOINT_URL: `http://${address}`,
    AWS_ACCESS_KEY_ID: 'tester',
    AWS_SECRET_ACCESS_KEY: 'not/a+real:secret',
  };
  const own = {
    PATH: process.env.PATH,
    HOME: folder,
    MINIO_ROOT_USER: env.AWS_ACCESS_KEY_ID,
    MINIO_ROOT_PASSWORD: env.AWS_SECRET_ACCESS_KEY,
    MINIO_BROWSER: 'off',
    MINIO_UPDATE: 'off',
  };
  const isReady = () =>
    fetch(`http://${address}/minio/health/cluster`).then(
      (reply) => reply.ok,
      () => false,
    );
  const control = await daemon(
    'minio',
    ['server', '--quiet', '--address', address, 'data'],
    { env: own, cwd: folder },
    isReady,
    'SIGKILL',
  );
  const objects = (prefix) =>
    existsSync(join(bucket, prefix)) ? withoutMark(readdirSync(join(bucket, prefix))) : [];
  return { env, bucket, objects, ...control };
}

export async function startStores() {
  const [postgres, s3] = await Promise.all([startPostgres(), startS3()]);
  return { postgres, s3, stop: () => Promise.all([postgres.stop(), s3.stop()]) };
}
