// The two promises: what a release offered is still there, and what it stored still opens.
// Its PostgreSQL dump is restored in tests/full/released.test.mjs.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../e2e/support/cli.mjs';
import { serve } from '../e2e/support/server.mjs';
import { KEY, SERVER_FLAGS, describeSurface, readRecord, releases, releasesFolder } from './releases.mjs';
import { checkStored } from './stored.mjs';
import { losses } from './surface.mjs';

for (const release of releases) {
  test(`the data folder of ${release} opens whole`, async (t) => {
    const data = scratch();
    cpSync(join(releasesFolder, release, 'data'), data, { recursive: true });
    const server = await serve(t, SERVER_FLAGS, { key: KEY, data });
    await checkStored(t, server, readRecord(release, 'data.json'));
  });

  test(`no name, choice or range of ${release} is gone`, async (t) => {
    assert.deepEqual(losses(readRecord(release, 'surface.json'), await describeSurface(await serve(t))), []);
  });
}

test('a loss is noticed, and a gain is not', () => {
  const then = readRecord(releases[0], 'surface.json');
  const coral = (surface) => surface.types.find(({ name }) => name === 'coral');
  for (const [change, count] of [
    [(now) => delete coral(now).schema.properties.drift, 1],
    [(now) => coral(now).schema.properties.form.enum.shift(), 1],
    [(now) => coral(now).schema.properties.particles.maximum--, 1],
    [(now) => (coral(now).schema.required = ['seed']), 1],
    [(now) => (coral(now).schema.properties.seeds.maxItems = 1), 1],
    [(now) => delete now.openapi.paths['/v1/files'], 1],
    [(now) => (now.flags.serve['--device'] = 'auto|cpu'), 1],
    [(now) => now.client.Sprawl.pop(), 1],
    [(now) => coral(now).schema.properties.form.enum.unshift('reef'), 0],
    [(now) => coral(now).schema.properties.particles.maximum++, 0],
    [(now) => (coral(now).description = 'In other words.'), 0],
  ]) {
    const now = structuredClone(then);
    change(now);
    assert.equal(losses(then, now).length, count, String(change));
  }
});
