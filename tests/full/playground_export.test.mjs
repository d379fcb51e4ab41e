// What people take away from the playground: downloads, copied code, and the API reference.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { scratch } from '../e2e/support/cli.mjs';
import { decodePng, encodePng } from '../e2e/support/images.mjs';
import { withoutThree } from '../e2e/support/three.mjs';
import { assertAccessible } from './browser.mjs';
import { fileOf, link, test, visit } from './playground.mjs';

const KEY = 'secret-for-the-test';
const WITH_KEY = {
  args: [`--api-key=${KEY}`],
  key: KEY,
  before: ({ page }) =>
    page.addInitScript((key) => location.host && sessionStorage.setItem('sprawl-key', key), KEY),
};

async function call(command, args, cwd) {
  return (await promisify(execFile)(command, args, { cwd, env: { ...process.env, SPRAWL_KEY: KEY } })).stdout;
}

/** The longest side of a binary STL. */
function sizeOfStl(bytes) {
  const [HEADER, TRIANGLE, VECTOR] = [84, 50, 12];
  const sides = [0, 1, 2].map((axis) => {
    const values = [];
    for (let at = HEADER; at < bytes.length; at += TRIANGLE)
      for (const corner of [1, 2, 3]) values.push(bytes.readFloatLE(at + corner * VECTOR + 4 * axis));
    return values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
  });
  return Math.max(...sides);
}

test('a coral takes a colour, and gives an 80 mm STL with a base', async (t) => {
  const hash = link('coral', { form: 'branching', particles: 1500 });
  const { server, page, user } = await visit(t, { hash, expected: /422/ });
  const coral = await user.next();
  await user.enter('look-color', '#2040e0');
  await user.current();
  const { width, height, at } = await user.pixels();
  const pixels = Array.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width)));
  assert.ok(pixels.filter(([red, , blue]) => blue > red + 60).length > 1000);
  assert.match(await user.copied('Copy link'), /2040e0/);
  assert.equal((await user.jobs()).length, 1);

  await user.press('stl');
  const { types } = (await server.get('/v1/types')).json;
  const { properties } = types.find(({ name }) => name === 'coral').format_details.stl.options;
  const offered = await page
    .locator('#download .field')
    .evaluateAll((fields) => fields.map(({ dataset }) => dataset.name));
  assert.deepEqual(offered, Object.keys(properties));
  await assertAccessible(page);
  await page.check('#option-base');
  await page.selectOption('#option-style', 'voxels');
  await user.press('Download');
  await user.sees('#option-base-error', 'Base needs style=smooth');
  await page.selectOption('#option-style', 'smooth');
  await user.type('option-size', 80);
  const stl = await user.saved(() => user.press('Download'));
  assert.deepEqual(stl.options, { color: '#2040e0', base: 'true', style: 'smooth', size: '80' });
  assert.ok(Math.abs(sizeOfStl(stl.bytes) - 80) < 0.01);
  assert.deepEqual(stl.bytes, (await server.get(`${coral.links.stl}?size=80&base=true`)).bytes);

  await user.click([0.5, 0.5], { on: '#tools input' });
  await user.current();
  const count = Number((await page.textContent('#tools .count')).replace(',', ''));
  assert.equal(JSON.parse((await user.download('json')).bytes).parents.length, count);
  const { options } = await user.download('png');
  assert.deepEqual([options.color, options.upto], ['#2040e0', String(count)]);
});

test("downloads follow a city's layers, zoom and 3D view", async (t) => {
  const { page, user } = await visit(t, { hasTiles: true });
  await user.next();
  assert.deepEqual((await user.download('png')).options, {});
  assert.match((await user.saved(() => user.press('osm'))).bytes.toString(), /<osm/);
  await page.locator('#look').getByLabel('Water').uncheck();
  await user.current();
  const map = await user.download('svg');
  assert.match(map.bytes.toString(), /id="streets"/);
  assert.doesNotMatch(map.bytes.toString(), /id="water"/);
  assert.deepEqual((await user.download('geojson')).options, {});

  await page.focus('#map');
  for (const key of '+++') await page.keyboard.press(key);
  const { zoom, center_x } = (await user.download('png')).options;
  assert.ok(zoom > 2 && center_x === '1000');

  await user.press('3D');
  await user.current();
  const before = (await user.download('png')).options;
  assert.ok(before.azimuth && before.elevation);
  if (withoutThree) return;
  await user.drag([0.5, 0.5], [0.6, 0.5], { on: '#stage' });
  assert.notEqual((await user.download('png')).options.azimuth, before.azimuth);
});

test("downloads follow an image's borders and bands", async (t) => {
  const { page, user } = await visit(t, { hash: link('hull', {}) });
  await user.next();
  await user.drop(
    fileOf(
      'flag.png',
      encodePng(20, 10, (x) => (x < 10 ? [250, 240, 200] : [160, 200, 250])),
    ),
  );
  await user.next();
  await page.selectOption('#look-red', '3');
  await user.current();
  const bordered = decodePng((await user.download('png')).bytes);
  assert.deepEqual(bordered.at(0, 0), [200, 240, 200, 255]);
  assert.ok(bordered.at(9, 0)[1] < 100);
  await user.press('Borders');
  await user.current();
  assert.deepEqual(decodePng((await user.download('png')).bytes).at(9, 0), [200, 240, 200, 255]);

  // The next image has no third band.
  await user.drop(
    fileOf(
      'grey.png',
      encodePng(20, 10, (x) => [x * 9]),
    ),
    '[data-name=image]',
  );
  assert.equal((await user.next()).summary.bands, 1);
});

test('the formats on offer are just those that the server can write', async (t) => {
  const { server, page, user } = await visit(t);
  await user.next();
  const { types } = (await server.get('/v1/types')).json;
  const flat = [
    [0, 0],
    [4, 0],
    [4, 3],
  ];
  const solid = [
    [0, 0, 0],
    [4, 0, 0],
    [0, 3, 0],
    [1, 1, 5],
  ];
  const hulls = [flat, flat.slice(0, 2), solid, solid.slice(0, 3), solid.slice(0, 2)];
  const cases = [...hulls.map((points) => ['hull', points]), ['closest_pair', flat], ['closest_pair', solid]];
  for (const [type, points] of cases) {
    await page.goto(`${server.url}/${link(type, { points })}`);
    const { links } = await user.next();
    const { formats } = types.find(({ name }) => name === type);
    const statuses = await Promise.all(
      formats.map(async (format) => (await server.get(links[format])).status),
    );
    const written = formats.filter((_, index) => statuses[index] === 200);
    assert.deepEqual(
      await page.locator('#downloads button').allTextContents(),
      written,
      JSON.stringify(points),
    );
  }
});

test('the copied command, code and link each repeat the job', async (t) => {
  const { server, page, user } = await visit(t, WITH_KEY);
  const job = await user.next();
  const cwd = scratch();
  await call('sh', ['-c', await user.copied('Copy as curl')], cwd);
  assert.deepEqual(readFileSync(join(cwd, 'road.png')), (await server.get(job.links.png)).bytes);

  const code = await user.copied('Copy as JavaScript');
  const printed = new RegExp(`edges: ${job.summary.edges}\\b.*${server.url}/v1/jobs/\\w+/result.png`, 's');
  assert.ok(!code.includes(KEY));
  for (const name of ['copied.js', 'copied.mjs'])
    assert.match(await call('node', [fileOf(name, code)]), printed);

  // This is how the browser's own console runs what is pasted into it.
  page.once('dialog', (prompt) => prompt.accept(KEY));
  const logged = page.waitForEvent('console');
  await user.devtools.send('Runtime.evaluate', { expression: code, replMode: true });
  assert.match((await logged).text(), printed);

  const address = await user.copied('Copy link');
  await page.goto('about:blank');
  await page.goto(address);
  assert.equal((await user.next()).digest, job.digest);
});

test('the reference has all that a client needs, and its commands run', async (t) => {
  const { server, page, user } = await visit(t, WITH_KEY);
  await user.next();
  await user.press('API');
  const section = (title) =>
    page.locator('#panel details', { has: page.locator('summary', { hasText: title }) });
  await section('Submit a job').locator('summary').click();
  await section(/^hull/).locator('summary').click();
  await assertAccessible(page);

  const { schemas } = (await server.get('/openapi.json')).json.components;
  const keysIn = (title) => section(title).locator('td:first-child').allTextContents();
  const submit = await keysIn('Submit a job');
  for (const key of [
    ...Object.keys(schemas.RoadRequest.properties),
    ...schemas.Job.required,
    'progress.fraction',
  ])
    assert.ok(submit.includes(key), key);
  assert.ok((await keysIn('Upload a file')).includes('expires_at'));
  assert.ok((await keysIn(/^Problem/)).includes('errors[].pointer'));
  assert.ok((await keysIn(/^road/)).includes('invert'));
  assert.match(await section('Submit a job').textContent(), /queued, running, succeeded, failed, canceled/);
  assert.match(await section(/^hull/).textContent(), /\{"distribution":"normal","count":1000\}/);
  const text = await page.textContent('#panel');
  assert.match(text, /Authorization: Bearer KEY/);
  assert.doesNotMatch(text, /\[object|undefined/);

  const cwd = scratch();
  const script = (await page.locator('#panel pre.shell').allTextContents()).join('\n');
  assert.equal(await call('bash', ['-eo', 'pipefail', '-c', script], cwd), '"succeeded"\n6\n6\n');
  assert.equal(decodePng(readFileSync(join(cwd, 'city.png'))).width, 800);
});
