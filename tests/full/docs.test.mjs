// Runs the manual's examples, page by page, against a real server. Those that need Docker, systemd or
// Kubernetes are on the pages left out here, and deploy.test.mjs validates the files that they use.
// The recipes have recipes.test.mjs.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { program, root, run, scratch } from '../e2e/support/cli.mjs';
import { serve } from '../e2e/support/server.mjs';
import { translate } from './gdal.mjs';
import { aimedAt, blocksOf, execute, readPage, runCommands } from './manual.mjs';

const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith('.md'),
);
const leftOut = ['deployment', 'operations', 'performance', 'recipes'].map((name) => `docs/${name}.md`);
const blocks = (page, language) => blocksOf(readPage(page), language);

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

for (const page of pages.filter((each) => !leftOut.includes(each) && blocks(each, 'sh').length > 0)) {
  test(`the commands in ${page} work`, async (t) => {
    const server = await serve(t);
    const cwd = desk();
    await runCommands(aimedAt(server, blocks(page, 'sh').join('\n')), cwd);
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
    (await execute('node', ['--input-type=module', '-e', code])).stdout,
    /^6\.5 Int32Array\(4\) \[ 0, 1, 2, 3 \] http/m,
  );
});

const anchorsOf = (page) =>
  [...readPage(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link between pages leads to a file, and to a heading in it', () => {
  for (const page of pages)
    for (const [link, file, anchor] of readPage(page).matchAll(/\]\(([^:#)]*)(?:#([^)]+))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(join(root, target)), `${page}: ${link}`);
      if (anchor) assert.ok(anchorsOf(target).includes(anchor), `${page}: ${link}`);
    }
});
