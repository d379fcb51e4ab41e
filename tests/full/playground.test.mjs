// The playground as a whole: its types, its figures and errors, its addresses, and a phone.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import { join } from 'node:path';
import { root } from '../e2e/support/cli.mjs';
import { encodePng } from '../e2e/support/images.mjs';
import { serve, until } from '../e2e/support/server.mjs';
import { assertAccessible, openPage, screenshot } from './browser.mjs';
import { ENDLESS_WIDTH, PHONE, TOWN, fileOf, link, test, visit } from './playground.mjs';

/** The summary's figures by their labels, each with the number of lines that its longest part takes. */
function figuresOf(page) {
  return page.locator('#summary dl > div').evaluateAll((rows) =>
    Object.fromEntries(
      rows.map(({ children: [label, value] }) => {
        const lines = Math.max(...[...value.children].map((part) => part.getClientRects().length));
        return [label.textContent, lines === 1 ? value.textContent.trim().replace(/\s/g, ' ') : 'broken'];
      }),
    ),
  );
}

test('it opens on a city, and every type has a gallery, a form and a result', async (t) => {
  const { server, page, user } = await visit(t, { hasTiles: true, hash: '', hasGallery: true });
  const { types } = (await server.get('/v1/types')).json;
  for (const [index, type] of types.entries()) {
    if (index > 0) await page.locator('#types button').nth(index).click();
    const job = await user.next();
    assert.equal(job.type, type.name);
    assert.equal(await page.textContent('#digest'), job.digest);
    assert.match(await page.textContent('#status'), /ms on the [CG]PU/);
    assert.equal(await page.locator('#gallery button').count(), type.examples.length);
    assert.equal(await page.textContent('#gallery [aria-pressed=true]'), type.examples[0].label);
    for (const name of Object.keys(type.schema.properties))
      assert.equal(await page.locator(`#param-${name}`).count(), 1);
    await page.locator('#gallery img[src^="blob:"]').first().waitFor();
    await assertAccessible(page);
    await screenshot(page, type.name);
  }
  await user.press('Road');
  await user.next();
  await user.press(types[0].examples[1].label);
  assert.equal((await user.next()).params.pattern, 'raster');
});

test('figures have units and enough digits, stay on one line, and give the pair its coordinates', async (t) => {
  const { page, user } = await visit(t);
  const { summary } = await user.next();
  const city = await figuresOf(page);
  assert.equal(city['Total length'], `${Number((summary.total_length / 1000).toPrecision(7))} km`);
  assert.equal(city['Mean segment length'], `${summary.mean_segment_length} m`);
  assert.equal(city['Sharpest junction'], `${summary.sharpest_junction}°`);
  assert.match(city['Median block area'], /^[\d,.]+ m²$/);
  assert.match(city['Dead end share'], /^[\d.]+%$/);

  const points = [
    [4512345.123456, 5612345.654321],
    [0, 0],
    [4512346.123456, 5612346.654321],
  ];
  await page.goto(page.url().split('#')[0] + link('closest_pair', { points }));
  await user.next();
  const pair = await figuresOf(page);
  assert.deepEqual(
    [pair.Distance, pair['Point 0'], pair['Point 2']],
    ['1.414214 units', points[0].join(', '), points[2].join(', ')],
  );
});

test("errors stand beside their fields, in the form's words", async (t) => {
  const { page, user } = await visit(t, { expected: /422/ });
  await user.next();
  await user.unfold('World');
  await user.enter('param-spawn_points', '[[9000, 1]]');
  await user.sees('#param-spawn_points-error', '“Spawn points” (item 1) lies outside the world');
  await assertAccessible(page);
  await user.enter('param-spawn_points', '[[1000, 1000]]');
  await user.next();
  assert.equal(await page.textContent('#param-spawn_points-error'), '');

  // This fault shows only once the job runs, so the server gives it no pointer.
  const cut = encodePng(200, 200, (x, y) => [(x * y) % 251]).subarray(0, 400);
  await page.setInputFiles('[data-name=water_bodies_map] input[type=file]', fileOf('cut.png', cut));
  await user.sees('#param-water_bodies_map-error', /^“Water bodies map” .*PNG/);
  await user.press('Show the setting');
  assert.equal(await page.evaluate(() => document.activeElement.id), 'param-water_bodies_map');

  const rays = { min_sampling_ray_length: 500, max_sampling_ray_length: 200 };
  await page.goto(page.url().split('#')[0] + link('road', rays));
  await user.sees('#param-min_sampling_ray_length-error', 'more than “Max sampling ray length”');
  assert.doesNotMatch(await page.textContent('#problem'), /_|params/);

  await page.goto(
    page.url().split('#')[0] + link('closest_pair', { points: { distribution: 'ball', count: 1 } }),
  );
  await user.sees('#param-points-count-error', 'at least 2');
});

test("Back and Forward walk through the user's steps, and show the same jobs again", async (t) => {
  const { page, user } = await visit(t);
  const first = await user.next();
  for (const seed of [6, 7]) {
    await user.enter('param-seed', seed);
    await user.next();
  }
  const reseeded = await user.current();
  await user.press('Closest pair');
  const pair = await user.next();
  await page.goBack();
  assert.equal((await user.next()).id, reseeded.id);
  await page.goBack();
  assert.equal((await user.next()).id, first.id);
  assert.equal(await page.inputValue('#param-seed'), String(TOWN.seed));
  await page.goForward();
  await user.next();
  await page.goForward();
  assert.equal((await user.next()).id, pair.id);

  await page.reload();
  await user.next();
  await page.goBack();
  assert.equal((await user.next()).digest, reseeded.digest);
});

test("a link that is cut short says so, and release 0.1.0's links still open", async (t) => {
  const { server, page, user } = await visit(t, {
    hash: '#type=segment&params=%7B%22scale%22%3A90%7D&example=0',
  });
  const { params } = await user.next();
  assert.deepEqual([params.scale, await page.textContent('#remark')], [90, '']);
  const whole = await user.copied('Copy link');
  assert.ok(whole.length < 200);
  const unnoticed = await page.evaluate(async (hash) => {
    const [{ readLink }, { types }] = await Promise.all([
      import('/playground/links.js'),
      fetch('/v1/types').then((reply) => reply.json()),
    ]);
    return [...hash]
      .map((_, end) => hash.slice(0, end + 1))
      .filter((start) => !readLink(start, types).remark);
  }, new URL(whole).hash);
  assert.deepEqual(unnoticed, [new URL(whole).hash]);

  await page.goto('about:blank');
  await page.goto(`${server.url}/${link('road', TOWN).slice(0, -9)}`);
  await user.sees('#remark', 'The link is cut short');
  await user.next();
  await user.press('OK');
  assert.ok(await page.locator('#remark').isHidden());

  await page.goto(`${server.url}/${link('road', { ...TOWN, sede: 1 })}`);
  await user.sees('#remark', 'left out: sede');
  assert.equal((await user.next()).params.seed, TOWN.seed);
});

test('on a phone the picture, progress and errors stay in sight while a setting is changed', async (t) => {
  const { page, user } = await visit(t, PHONE);
  /** Whether all of an element is in the window, with nothing over its middle. */
  const isInSight = (selector) =>
    page.locator(selector).evaluate((node) => {
      const { top, bottom, left, right } = node.getBoundingClientRect();
      return (
        top >= 0 &&
        bottom <= innerHeight &&
        node.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2))
      );
    });
  await user.next();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  await assertAccessible(page);
  await user.unfold('All roads');
  await user.enter('param-snap_radius', 5000);
  await user.sees('#problem', 'Snap radius: The most is 1000.');
  assert.ok((await page.evaluate(() => scrollY)) > PHONE.viewport.height / 2);
  for (const selector of ['#stage', '#problem', '#param-snap_radius'])
    assert.ok(await isInSight(selector), selector);
  await user.enter('param-snap_radius', 20);
  await user.next();
  await user.enter('param-world_width', ENDLESS_WIDTH);
  await until(() => isInSight('#activity'));
  assert.ok(await isInSight('#param-world_width'));
});

test('it works by keyboard alone', async (t) => {
  const { page, user } = await visit(t, { hasTiles: true });
  const first = await user.next();
  const tabTo = (id) =>
    until(() =>
      page.keyboard.press('Tab').then(() => page.evaluate((id) => document.activeElement.id === id, id)),
    );
  const pictureWidth = async () => (await page.locator('#sheet').boundingBox()).width;
  const fitted = await pictureWidth();
  await tabTo('theme');
  await page.keyboard.press('Enter');
  assert.equal(await page.getAttribute('html', 'data-theme'), 'dark');
  await assertAccessible(page);
  await tabTo('map');
  await page.keyboard.press('+');
  assert.ok((await pictureWidth()) > fitted);
  await page.keyboard.press('0');
  assert.equal(await pictureWidth(), fitted);
  await tabTo('param-seed');
  await page.keyboard.press('ArrowUp');
  assert.equal((await user.next()).params.seed, first.params.seed + 1);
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
  t.after(() => {
    site.close();
    site.closeAllConnections();
  });
  const origin = `http://localhost:${site.address().port}`;
  const page = await openPage(t, () => [origin, server.url]);
  await page.goto(origin);
  await page.waitForFunction(() => document.querySelector('img')?.naturalWidth === 800);
});
