// The client as a package: packed, installed, type-checked and run.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root, scratch } from '../e2e/support/cli.mjs';
import { serve } from '../e2e/support/server.mjs';

test('npm pack gives a package whose types come from the schemas', async (t) => {
  const server = await serve(t);
  const cwd = scratch();
  function call(command, ...args) {
    const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: 'utf8' });
    assert.equal(status, 0, stdout + stderr);
    return stdout.trim();
  }
  writeFileSync(join(cwd, 'package.json'), '{"type": "module"}');
  call(
    'npm',
    'install',
    '--offline',
    '--no-audit',
    call('npm', 'pack', '--silent', join(root, 'api/client')),
  );
  writeFileSync(
    join(cwd, 'app.ts'),
    `import { Sprawl } from 'sprawl-client';
const sprawl = new Sprawl('${server.url}');
const job = await sprawl.run('road', { world_width: 1500, pattern: 'raster' });
console.log(job.summary?.edges, job.url('png', { width: 10 }).includes('width=10'));
export function mistakes() {
  sprawl.run('road', { water_bodies_map: new Blob([]), blockades_map: { file: new Blob([]), invert: true } });
  sprawl.run('segment', { image: [new Blob([]), { file: new Blob([]), band: 2 }] });
  sprawl.cancel(job.id).then(() => sprawl.delete(job.id));
  // @ts-expect-error
  sprawl.run('road', { pattern: 'spiral' });
  // @ts-expect-error
  sprawl.run('coral', { partciles: 5 });
  // @ts-expect-error
  job.url('npy');
}`,
  );
  call(
    join(root, 'node_modules/.bin/tsc'),
    'app.ts',
    '--strict',
    '--target',
    'es2022',
    '--module',
    'nodenext',
  );
  assert.match(call('node', 'app.js'), /^\d{2,} true$/);
});
