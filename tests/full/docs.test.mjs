// Runs the manual's examples, page by page, against a real server. Those that need Docker, systemd or
// Kubernetes are on the pages left out here, and deploy.test.mjs validates the files that they use.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { environment, program, root, run, scratch } from '../e2e/support/cli.mjs';
import { serve } from '../e2e/support/server.mjs';
import { translate } from './gdal.mjs';

const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith('.md'),
);
const forOperators = ['docs/deployment.md', 'docs/operations.md', 'docs/performance.md'];
const read = (page) => readFileSync(join(root, page), 'utf8');
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);
const call = (command, args, options) => promisify(execFile)(command, args, options);

/** A folder with the files that the examples take the reader to have. */
function desk() {
  const cwd = scratch();
  symlinkSync(program, join(cwd, 'sprawl'));
  writeFileSync(join(cwd, 'request.json'), '{"type": "road"}');
  writeFileSync(
    join(cwd, 'scene.tif'),
    run({ type: 'segment', params: { image: { path: join(root, 'docs/images/hull.jpg') } } }, ['tiff']).files
      .tiff,
  );
  const band = translate(
    join(root, 'docs/images/hull.jpg'),
    '-b 1 -outsize 64 64 -a_srs EPSG:32633 -a_ullr 500000 5000640 500640 5000000 -of JP2OpenJPEG',
    'band.jp2',
  );
  for (const name of ['B02', 'B03', 'B04', 'B08']) symlinkSync(band, join(cwd, `${name}.jp2`));
  return cwd;
}

for (const page of pages.filter((each) => !forOperators.includes(each) && blocks(each, 'sh').length > 0)) {
  test(`the commands in ${page} work`, async (t) => {
    const server = await serve(t);
    const cwd = desk();
    const script = blocks(page, 'sh').join('\n').replaceAll('localhost:8080', `127.0.0.1:${server.port}`);
    const env = { ...environment, PATH: `${cwd}:${process.env.PATH}` };
    await call('bash', ['-eo', 'pipefail', '-c', script], { cwd, env });
    assert.doesNotMatch(server.log, /status=([45]\d\d|failed)/);
    const pictures = readdirSync(cwd).filter((name) => name.endsWith('.png'));
    assert.ok(pictures.length > 0);
    for (const name of pictures)
      assert.equal(readFileSync(join(cwd, name), 'latin1').slice(1, 4), 'PNG', name);
  });
}

test("the client's example works", async (t) => {
  const server = await serve(t);
  const code = blocks('docs/client.md', 'js')[0]
    .replace('sprawl-client', join(root, 'api/client/sprawl.js'))
    .replace('http://localhost:8080', server.url);
  assert.match(
    (await call('node', ['--input-type=module', '-e', code])).stdout,
    /^6\.5 Int32Array\(4\) \[ 0, 1, 2, 3 \] http/m,
  );
});

test('every link between pages leads to a file', () => {
  for (const page of pages)
    for (const [, target] of read(page).matchAll(/\]\(([^:#)]+)[#)]/g))
      assert.ok(existsSync(join(root, dirname(page), target)), `${page}: ${target}`);
});
