// The playground's flows, in a real browser against a real server.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import { join } from 'node:path';
import { test as anyTest } from 'node:test';
import { promisify } from 'node:util';
import { readSafetensors, root, scratch } from '../e2e/cli.mjs';
import { serve, until } from '../e2e/server.mjs';
import { assertAccessible, openPage, screenshot, withoutChromium } from './browser.mjs';

const test = (name, body) => anyTest(name, { skip: withoutChromium }, body);

async function playground(t, { args, key, hash = '', before, ...options } = {}) {
  const origins = [];
  const page = await openPage(t, origins, options); // first, so that it closes before the server does
  const server = await serve(t, args, { key });
  origins.push(server.url);
  await before?.(page);
  await page.goto(`${server.url}/${hash}`);
  let last;
  /** Waits for the stage to show another job, and resolves to that job. */
  async function next() {
    last = await until(async () => {
      const id = await page.locator('#stage').getAttribute('data-job');
      return id !== last && (await page.locator('#activity').isHidden()) && id;
    });
    return server.poll({ id: last });
  }
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  const shows = (kind) => page.locator(`#stage[data-shows=${kind}]`).waitFor();
  const look = () => page.locator('#stage').screenshot({ mask: [page.locator('#tools, #activity')] });
  return { server, page, next, press, shows, look };
}

const link = (type, params) => `#${new URLSearchParams({ type, params: JSON.stringify(params) })}`;

async function drag(page, from, to) {
  const box = await page.locator('#stage').boundingBox();
  const at = ([x, y]) => [box.x + box.width * x, box.y + box.height * y];
  await page.mouse.move(...at(from));
  await page.mouse.down();
  await page.mouse.move(...at(to), { steps: 6 });
  await page.mouse.up();
}

async function drop(page, name, type, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, type, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name, { type }));
      return transfer;
    },
    [name, type, [...bytes]],
  );
  await page.dispatchEvent('#stage', 'drop', { dataTransfer });
}

test('it opens on a city, and every type has a gallery, a result and its downloads', async (t) => {
  const { server, page, next, press } = await playground(t);
  const { types } = (await server.get('/v1/types')).json;
  assert.deepEqual(
    types.map(({ name }) => name),
    ['road', 'coral', 'hull', 'closest_pair', 'segment'],
  );
  for (const [index, type] of types.entries()) {
    if (index > 0) await page.locator('#types button').nth(index).click();
    const job = await next();
    assert.equal(job.type, type.name);
    assert.equal(await page.textContent('#digest'), job.digest);
    assert.match(await page.textContent('#status'), /ms on the [CG]PU/);
    assert.deepEqual(await page.locator('#downloads a').allTextContents(), type.formats);
    assert.equal(await page.locator('#gallery button').count(), type.examples.length);
    for (const name of Object.keys(type.schema.properties))
      assert.equal(await page.locator(`#param-${name}`).count(), 1);
    await page.locator('#gallery img[src^="blob:"]').first().waitFor();
    await assertAccessible(page);
    await screenshot(page, type.name);
  }
  await press('Road');
  await next();
  await press(types[0].examples[1].label);
  assert.equal((await next()).params.pattern, 'raster');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'svg' }).click(),
  ]);
  assert.match(readFileSync(await download.path(), 'utf8'), /^<svg/);
});

test('a slider regenerates, and cancels the job that it replaces', async (t) => {
  const { server, page, next, press } = await playground(t);
  await next();
  const runningJob = async () =>
    (await server.get('/v1/jobs?status=running')).json.jobs.find((job) => job.params.world_width > 1e5);
  await page.fill('#param-world_width', '300000');
  const replaced = await until(runningJob);
  await page.getByLabel('World width slider').fill('60');
  assert.ok((await next()).params.world_width < 5000);
  assert.equal((await server.wait(replaced)).status, 'canceled');

  await page.fill('#param-world_width', '290000');
  const stopped = await until(runningJob);
  await page.waitForFunction(
    () => document.querySelector('progress').value > 0 && document.querySelector('progress').value < 1,
  );
  await press('Cancel');
  assert.equal((await server.wait(stopped)).status, 'canceled');
});

test('errors stand beside their fields', async (t) => {
  const { page, next } = await playground(t, { expected: /422/ });
  await next();
  await page.fill('#param-street_length', '2');
  assert.equal(await page.textContent('#param-street_length-error'), 'The least is 10.');
  await page.getByText('World', { exact: true }).click();
  await page.fill('#param-spawn_points', '[[9000, 1]]');
  await page.keyboard.press('Tab');
  await page.locator('#param-spawn_points-error', { hasText: 'outside the world' }).waitFor();
  await assertAccessible(page);
  await page.fill('#param-spawn_points', '[[2500, 2500]]');
  await page.keyboard.press('Tab');
  await next();
  assert.equal(await page.textContent('#param-spawn_points-error'), '');
});

test('a map pans and zooms to its streets, and its model orbits', async (t) => {
  const { page, next, press, shows, look } = await playground(t, {
    hash: link('road', { seed: 5, world_width: 2500, buildings: true }),
  });
  await next();
  const before = await page.locator('#picture').boundingBox();
  await drag(page, [0.5, 0.5], [0.6, 0.5]);
  assert.ok((await page.locator('#picture').boundingBox()).x > before.x + 50);
  for (let turn = 0; turn < 4; turn++) await page.mouse.wheel(0, -120);
  await page.locator('#detail').waitFor();
  assert.ok((await page.locator('#picture').boundingBox()).width > 3 * before.width);
  await screenshot(page, 'streets');

  await press('3D');
  await shows('mesh');
  const first = await look();
  await screenshot(page, 'model');
  await drag(page, [0.5, 0.5], [0.6, 0.5]);
  await until(async () => !first.equals(await look()));
});

test('painted water and people reshape the city', async (t) => {
  const { server, page, next, press } = await playground(t);
  const arraysOf = async (job) => readSafetensors((await server.get(job.links.safetensors)).bytes);
  const middle = ({ shape: [height, width], data }) => data[(height >> 1) * width + (width >> 1)];
  assert.equal(middle((await arraysOf(await next())).water), 0);
  for (const [paint, map, shade] of [
    ['Water', 'water', 255],
    ['Land', 'water', 0],
    ['Country', 'population', 0],
  ]) {
    await press(paint);
    await drag(page, [0.4, 0.5], [0.6, 0.5]);
    assert.equal(middle((await arraysOf(await next()))[map]), shade, paint);
    await screenshot(page, `painted-${paint}`);
  }
  await press('People');
  await page.focus('#map');
  await page.keyboard.press('Enter');
  assert.ok(middle((await arraysOf(await next())).population) > 50);
});

test('a coral replays its growth, and is wrapped in its hull', async (t) => {
  const { page, next, press, shows, look } = await playground(t, {
    hash: link('coral', { form: 'branching', particles: 4000 }),
  });
  const coral = await next();
  await shows('mesh');
  const grown = await look();
  await page.getByLabel('Growth', { exact: true }).fill('100');
  assert.equal(
    await page.getByLabel('Growth', { exact: true }).getAttribute('aria-valuetext'),
    '1000 particles',
  );
  await until(async () => !grown.equals(await look()));
  await screenshot(page, 'growth');
  await press('Wrap in its hull');
  const hull = await next();
  assert.deepEqual([hull.type, hull.params.points], ['hull', { job: coral.id }]);
  await screenshot(page, 'wrapped');
});

test("without three.js it shows the server's pictures", async (t) => {
  const before = (page) =>
    page.route('**/three.js', (route) =>
      route.fulfill({ contentType: 'text/javascript', body: 'export {};' }),
    );
  const { page, next, shows } = await playground(t, { before, hash: link('coral', { particles: 2000 }) });
  await next();
  await shows('picture');
  await Promise.all([
    page.waitForResponse(/upto=500\b/),
    page.getByLabel('Growth', { exact: true }).fill('100'),
  ]);
});

test('dropped files become jobs, and picked segments become water', async (t) => {
  const { server, page, next, press } = await playground(t);
  const city = await next();
  await drop(page, 'points.csv', 'text/csv', Buffer.from('x,y\n0,0\n4,0\n4,3\n1,1\n0,3\n'));
  assert.equal((await next()).summary.area, 12);

  await drop(
    page,
    'lake.png',
    'image/png',
    (await server.get(`${city.links.png}?width=300&layers=water`)).bytes,
  );
  const segments = await next();
  assert.equal(segments.type, 'segment');
  await drag(page, [0.85, 0.85], [0.85, 0.85]);
  await screenshot(page, 'picked');
  await press('Grow a city with these as water');
  const grown = await next();
  assert.deepEqual([grown.type, grown.params.water_bodies_map.job], ['road', segments.id]);
});

test('the copied command, code and link each repeat the job', async (t) => {
  const { server, page, next, press } = await playground(t, {
    hash: link('road', { seed: 11, world_width: 1800 }),
  });
  const job = await next();
  const copied = (name) => press(name).then(() => page.evaluate(() => navigator.clipboard.readText()));
  const cwd = scratch();
  await promisify(execFile)('sh', ['-c', await copied('Copy as curl')], { cwd });
  assert.deepEqual(readFileSync(join(cwd, 'road.png')), (await server.get(job.links.png)).bytes);

  const code = (await copied('Copy as JavaScript')).replace(
    `${server.url}/sprawl.js`,
    join(root, 'api/client/sprawl.js'),
  );
  const { stdout } = await promisify(execFile)('node', ['--input-type=module', '-e', code]);
  assert.match(stdout, new RegExp(`edges: ${job.summary.edges}\\b`));

  const address = await copied('Copy link');
  await page.goto('about:blank');
  await page.goto(address);
  assert.equal((await next()).digest, job.digest);
  assert.equal(await page.inputValue('#param-seed'), '11');
});

test('it asks for a key, lists recent jobs with labels as text, and has a reference', async (t) => {
  const key = 'secret-for-the-test';
  const { server, page, next, press } = await playground(t, {
    args: [`--api-key=${key}`],
    key,
    expected: /401/,
    colorScheme: 'dark',
  });
  await page.getByText('This server needs a key.', { exact: true }).waitFor();
  await assertAccessible(page);
  await page.keyboard.type(key);
  await page.keyboard.press('Enter');
  await next();
  assert.ok(!page.url().includes(key));
  await screenshot(page, 'dark');

  const label = '<img src=x onerror="document.title=1"><b>bold</b>';
  const labelled = await server.run({ type: 'road', params: { world_width: 1200 }, label });
  await press('Recent');
  const row = page.getByRole('row').filter({ hasText: label });
  await row.waitFor();
  assert.equal(await page.locator('#panel img, #panel b').count(), 0);
  await assertAccessible(page);
  await row.getByRole('button').click();
  assert.equal((await next()).id, labelled.id);

  await press('API');
  await page.getByText('/v1/jobs/{id}/cancel').click();
  await page.locator('#panel summary code', { hasText: /^coral$/ }).click();
  await page.locator('#panel').getByText('sticking_probability', { exact: true }).waitFor();
  await assertAccessible(page);
  await screenshot(page, 'reference');
});

test('it fits a phone, and works by keyboard alone', async (t) => {
  const { page, next } = await playground(t, { viewport: { width: 360, height: 740 }, deviceScaleFactor: 2 });
  const first = await next();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await assertAccessible(page);
  await screenshot(page, 'phone');
  const tabTo = (id) =>
    until(() =>
      page.keyboard.press('Tab').then(() => page.evaluate((id) => document.activeElement.id === id, id)),
    );
  await tabTo('theme');
  await page.keyboard.press('Enter');
  assert.equal(await page.getAttribute('html', 'data-theme'), 'dark');
  await tabTo('map');
  await page.keyboard.press('+');
  assert.ok((await page.locator('#picture').boundingBox()).width > 450);
  await tabTo('param-seed');
  await page.keyboard.press('ArrowUp');
  assert.equal((await next()).params.seed, first.params.seed + 1);
});

test("the README's five lines put a city on a page of another origin", async (t) => {
  const server = await serve(t);
  const [, example] = readFileSync(join(root, 'README.md'), 'utf8').match(/```html\n(.*?)\n```/s);
  assert.equal(example.split('\n').length, 5);
  const html = `<!doctype html><link rel="icon" href="data:,"><body>${example.replace('http://localhost:8080', server.url)}`;
  const site = http.createServer((request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(html),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');
  t.after(() => site.close().closeAllConnections());
  const origin = `http://localhost:${site.address().port}`;
  const page = await openPage(t, [origin, server.url]);
  await page.goto(origin);
  await page.waitForFunction(() => document.querySelector('img')?.naturalWidth === 800);
});
