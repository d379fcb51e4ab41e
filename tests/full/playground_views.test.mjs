// The playground's views: a map's detail, the 3D camera, and a coral's growth.
import assert from 'node:assert/strict';

import { until } from '../e2e/support/server.mjs';
import { withoutThree } from '../e2e/support/three.mjs';
import { screenshot } from './browser.mjs';
import { TOWN, link, test, visit, withhold } from './playground.mjs';

const STAGE = { on: '#stage' };
const test3d = (name, body) => test(name, body, withoutThree);

/** The box around all that is strongly coloured on the stage, as shares of its sides. */
async function subjectBox(user) {
  const { width, height, at } = await user.pixels();
  const box = { left: 1, right: 0, top: 1, bottom: 0 };
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) {
      const color = at(x, y);
      if (Math.max(...color) - Math.min(...color) < 40) continue;
      [box.left, box.right] = [Math.min(box.left, x / width), Math.max(box.right, x / width)];
      [box.top, box.bottom] = [Math.min(box.top, y / height), Math.max(box.bottom, y / height)];
    }
  return box;
}

/** The camera, as the options with which a picture would be downloaded. */
async function cameraOf(user) {
  await user.press('png');
  const names = ['azimuth', 'elevation', 'eye'];
  const values = await Promise.all(names.map((name) => user.page.inputValue(`#option-${name}`)));
  await user.press('Close');
  return Object.fromEntries(names.map((name, index) => [name, values[index]]));
}

async function scroll(page, turns) {
  for (let turn = 0; turn < Math.abs(turns); turn++) await page.mouse.wheel(0, -120 * Math.sign(turns));
}

const isWater = ([red, , blue]) => blue - red > 40;

/** Resolves to the addresses that the page asks for from now on. */
function requestsOf(page) {
  const urls = [];
  page.on('request', (request) => urls.push(request.url()));
  return urls;
}

test3d('a map of tiles lies under the tools, and zooms from a region to its streets', async (t) => {
  const paint = (value, radius) => ({ map: 'water', value, points: [[9000, 14_000]], radius });
  const region = {
    landscape: 'plain',
    world_width: 40_000,
    world_height: 40_000,
    max_edges: 2000,
    edits: [paint(0, 4000), paint(1, 3000)],
  };
  let urls;
  const { page, user } = await visit(t, {
    hasTiles: true,
    hash: link('road', { ...region, bounds: [10, 60, 11, 60.36] }),
    before: ({ page }) => (urls = requestsOf(page)),
  });
  await user.next();
  assert.ok(await page.locator('#picture').isHidden());
  assert.deepEqual(
    urls.filter((url) => /three\.js|result\.png/.test(url)),
    [],
  );
  const before = await page.locator('#sheet').boundingBox();
  const colorAt = async ([x, y]) => {
    const [spot, stage] = [await user.spot([x / 40_000, 1 - y / 40_000]), await user.spot([0, 0], '#stage')];
    return (await user.pixels()).at(Math.round(spot.x - stage.x), Math.round(spot.y - stage.y));
  };
  assert.ok([await colorAt([9000, 13_000]), await colorAt([9000, 15_500])].some(isWater)); // a label may hide one
  await user.drag([0.5, 0.5], [0.6, 0.5], STAGE);
  assert.ok((await page.locator('#sheet').boundingBox()).x > before.x + 50);
  await user.moveTo([9000 / 40_000, 1 - 17_000 / 40_000]);
  await scroll(page, 15);
  await until(() => urls.some((url) => /tiles\/14\/.*mvt/.test(url)));
  await until(async () => isWater(await colorAt([9000, 16_985])) && !isWater(await colorAt([9000, 17_015])));
  await user.press('Reset the view');
  assert.deepEqual(await page.locator('#sheet').boundingBox(), before);
});

test('without MapLibre a map is a picture, which is drawn anew for each zoom', async (t) => {
  const { page, user } = await visit(t);
  await user.next();
  const before = await page.locator('#picture').boundingBox();
  await user.moveTo([0.5, 0.5]);
  await scroll(page, 4);
  await page.locator('#detail').waitFor();
  assert.ok((await page.locator('#picture').boundingBox()).width > 3 * before.width);
});

test3d("a city's camera keeps above the ground, and 0 resets it", async (t) => {
  const { page, user } = await visit(t);
  await user.next();
  await user.press('3D');
  await user.sees('#hint', 'Drag to orbit');
  const first = await cameraOf(user);
  await user.drag([0.5, 0.8], [0.6, 0.2], STAGE);
  assert.ok((await cameraOf(user)).elevation > 0);
  await user.drag([0.5, 0.8], [0.5, 0.3], { ...STAGE, button: 'right' });
  await page.focus('#city');
  for (let press = 0; press < 8; press++) await page.keyboard.press('ArrowDown');
  const low = await cameraOf(user);
  assert.ok(low.elevation > 0 && low.elevation < 10 && low.azimuth !== first.azimuth);
  await page.focus('#city');
  await page.keyboard.press('0');
  assert.deepEqual(await cameraOf(user), first);
});

test3d('a new coral is wholly in view, and its floor stops the camera', async (t) => {
  const { page, user } = await visit(t, {
    hash: link('coral', { form: 'branching', particles: 1500 }),
  });
  await user.next();
  await user.drag([0.5, 0.85], [0.5, 0.2], STAGE);
  for (let pan = 0; pan < 2; pan++) await user.drag([0.5, 0.85], [0.7, 0.2], { ...STAGE, button: 'right' });
  await scroll(page, 5);
  const [, height] = (await cameraOf(user)).eye.split(',').map(Number);
  assert.ok(height > -3, `the eye is at ${height}`);

  await user.enter('param-seed', 3);
  await user.next();
  const { left, right, top, bottom } = await subjectBox(user);
  assert.ok(Math.min(left, top) > 0.02 && Math.max(right, bottom) < 0.98);
  assert.ok(Math.max(right - left, bottom - top) > 0.6);
});

test3d('a coral that stopped early replays the growth that it had, and is wrapped in its hull', async (t) => {
  const { page, user } = await visit(t, {
    hash: link('coral', { particles: 3000, grid_size: 12 }),
  });
  const coral = await user.next();
  const { particles } = coral.summary;
  const slider = page.getByLabel('Growth', { exact: true });
  const count = async () => Number((await slider.getAttribute('aria-valuetext')).replace(/\D/g, ''));
  assert.ok(particles < 1000);
  assert.equal(await count(), particles);
  const grown = await user.look();

  await user.moveTo([0.95, 0.5], '#tools input');
  await page.mouse.down();
  await user.moveTo([0.5, 0.5], '#tools input');
  await until(async () => !grown.equals(await user.look()));
  await page.mouse.up();
  await user.current();
  assert.ok(Math.abs((await count()) / particles - 0.25) < 0.02);
  assert.ok(!grown.equals(await user.look()));

  await user.press('Replay');
  await until(async () => (await count()) === particles);
  await until(async () => grown.equals(await user.look()));
  await user.moveTo([0.99, 0.5], '#tools input');
  await page.mouse.down();
  for (const x of [0.5, 1.1]) await user.moveTo([x, 0.5], '#tools input');
  await page.mouse.up();
  await until(async () => grown.equals(await user.look()));
  await user.press('Wrap in its hull');
  assert.deepEqual((await user.next()).params.points, { job: coral.id });
});

test3d('polyps show on a reef, and are set aside for voxels', async (t) => {
  const { page, user } = await visit(t, { hash: link('coral', { form: 'reef', seeds: 3 }) });
  await user.next();
  const plain = await user.look();
  const asked = (pattern) => page.waitForResponse((answer) => pattern.test(answer.url()) && answer.ok());
  await Promise.all([asked(/glb.*surface=polyps/), page.selectOption('#look-surface', 'polyps')]);
  await until(async () => !plain.equals(await user.look()));
  await screenshot(page, 'reef');
  await Promise.all([asked(/glb.*style=voxels/), page.selectOption('#look-style', 'voxels')]);
  assert.equal(await page.locator('#look-surface').count(), 0);
});

test3d('a coral of 160,000 particles can be orbited', async (t) => {
  const { page, user } = await visit(t, { hash: link('coral', { particles: 160_000 }) });
  await user.sees('#hint', /Drag to orbit.*simplified/);
  assert.equal(await page.getAttribute('#stage', 'data-shows'), 'mesh');
});

test('without three.js it shows still pictures, and says so', async (t) => {
  const before = ({ page }) => withhold(page, 'three.js');
  const { server, page, user } = await visit(t, {
    before,
    hash: link('coral', { particles: 2000 }),
  });
  await user.next();
  await user.sees('#hint', 'A still picture');
  await Promise.all([page.waitForResponse(/png\?upto=\d+/), user.click([0.5, 0.5], { on: '#tools input' })]);

  await page.goto(`${server.url}/${link('road', TOWN)}`);
  await user.next();
  await user.press('3D');
  await user.sees('#hint', 'A still picture');
  assert.equal((await cameraOf(user)).azimuth, '25');
});
