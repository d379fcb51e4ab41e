// A real PostgreSQL and a real S3 server (MinIO) on loopback, which a test can stop and start again.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import net from 'node:net';
import { dirname, join } from 'node:path';
import { scratch } from '../e2e/cli.mjs';
import { until } from '../e2e/server.mjs';

const VERSIONS = '/usr/lib/postgresql';
const programs =
  existsSync(VERSIONS) && join(VERSIONS, readdirSync(VERSIONS).sort((a, b) => b - a)[0], 'bin');

export const withoutStores =
  (!(programs && existsSync(join(programs, 'initdb'))) && 'PostgreSQL is not installed') ||
  (Boolean(spawnSync('minio', ['--version']).error) && 'minio is not installed');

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

// PostgreSQL will not run as root. It is stopped as a crash would stop it.
async function startPostgres() {
  const folder = scratch();
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  const user = process.getuid() === 0 ? { uid: id('-u'), gid: id('-g') } : {};
  chmodSync(dirname(folder), 0o711);
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  execFileSync(
    join(programs, 'initdb'),
    ['-D', 'data', '-U', 'sprawl', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'],
    options,
  );
  const port = await freePort();
  const url = `postgres://sprawl@127.0.0.1:${port}/postgres`;
  const args = ['-D', 'data', '-p', port, '-h', '127.0.0.1', '-k', ''];
  const isReady = () => spawnSync(join(programs, 'pg_isready'), ['-d', url]).status === 0;
  return { url, ...(await daemon(join(programs, 'postgres'), args, options, isReady, 'SIGQUIT')) };
}

async function startS3() {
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
  const objects = (prefix) => (existsSync(join(bucket, prefix)) ? readdirSync(join(bucket, prefix)) : []);
  return { env, bucket, objects, ...control };
}

export async function startStores() {
  const [postgres, s3] = await Promise.all([startPostgres(), startS3()]);
  return { postgres, s3, stop: () => Promise.all([postgres.stop(), s3.stop()]) };
}
