// What only a real S3 server can judge: the signatures and documents of an upload in parts.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { run, scratch } from '../e2e/support/cli.mjs';
import { probe, serveProbe } from '../e2e/support/server.mjs';
import { startS3, withoutStores } from './stores.mjs';

const PART_SIZE = 64 << 20;

async function startFor(t) {
  const s3 = await startS3();
  t.after(s3.stop);
  return s3;
}

/** Builds a library that makes libcurl claim to be the release in Ubuntu 22.04. */
function buildOldVersion() {
  const path = join(scratch(), 'old.so');
  const input = `#include <curl/curl.h>
    static curl_version_info_data old = {.version = "7.81.0", .version_num = 0x075100};
    curl_version_info_data *curl_version_info(CURLversion age) { return &old; }`;
  execFileSync('cc', ['-x', 'c', '-', '-shared', '-fPIC', '-o', path], { input });
  return path;
}

describe('S3', { skip: withoutStores }, () => {
  test('a result of three parts comes back as it was written', async (t) => {
    const { env } = await startFor(t);
    const server = await serveProbe(t, ['--blobs=s3://sprawl/x'], { env });
    const request = probe({ count: PART_SIZE / 2 + 1000 });
    const { bytes } = await server.get((await server.run(request)).links.safetensors);
    assert.ok(bytes.length > 2 * PART_SIZE);
    assert.ok(
      bytes.equals(run(request, ['safetensors'], { binary: server.options.binary }).files.safetensors),
    );
  });

  test('a libcurl that cannot sign is blamed for a 403, and a newer one is not', async (t) => {
    // A wrong secret has the same effect as the old library's wrong signature.
    const env = { ...(await startFor(t)).env, AWS_SECRET_ACCESS_KEY: 'not the secret' };
    const start = (more) => serveProbe(t, ['--blobs=s3://sprawl/x'], { env: { ...env, ...more } });
    await assert.rejects(start({ LD_PRELOAD: buildOldVersion() }), /libcurl 7\.81\.0 cannot sign .* 7\.87/);
    await assert.rejects(
      start(),
      ({ message }) => /SignatureDoesNotMatch/.test(message) && !/libcurl/.test(message),
    );
  });
});
