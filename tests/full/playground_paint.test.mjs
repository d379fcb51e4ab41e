// Painting on a city, by mouse, touch and keys.
import assert from 'node:assert/strict';
import { readSafetensors } from '../e2e/support/cli.mjs';
import { dataUrl, encodePng } from '../e2e/support/images.mjs';
import { ENDLESS_WIDTH, OUTAGE, PHONE, TOWN, link, test, visit } from './playground.mjs';

/** The shade, from 0 to 255, of one of a city's maps at any place. */
async function groundOf({ server }, job, name) {
  const {
    shape: [height, width],
    data,
  } = readSafetensors((await server.get(job.links.safetensors)).bytes)[name];
  return ([x, y]) => data[Math.floor(y * height) * width + Math.floor(x * width)];
}

/** The share of the ground that is water in one city and land in the other. */
async function differenceInWater(user, ...cities) {
  const [one, other] = await Promise.all(cities.map((city) => groundOf(user, city, 'water')));
  const places = Array.from({ length: 2500 }, (_, i) => [
    ((i % 50) + 0.5) / 50,
    (Math.floor(i / 50) + 0.5) / 50,
  ]);
  return places.filter((place) => one(place) > 127 !== other(place) > 127).length / places.length;
}

const MIDDLE = [0.5, 0.5];

test('each paint is a stroke of `edits` that reshapes the city, and Back undoes one', async (t) => {
  const { page, user } = await visit(t, { hasTiles: true });
  assert.equal((await groundOf(user, await user.next(), 'water'))(MIDDLE), 0);
  await user.choose('Paint');
  for (const [paint, map, shade] of [
    ['Water', 'water', 255],
    ['Land', 'water', 0],
    ['Woods', 'blockades', 255],
    ['Open', 'blockades', 0],
    ['Country', 'population', 0],
  ]) {
    await user.choose(paint);
    await user.drag([0.4, 0.5], [0.6, 0.5]);
    const city = await user.next();
    assert.equal((await groundOf(user, city, map))(MIDDLE), shade, paint);
    const { points, ...stroke } = city.params.edits.at(-1);
    assert.deepEqual(stroke, { map, value: shade / 255, radius: 48 });
    assert.equal(points.length, 2, 'a straight stroke needs only its ends');
    assert.ok(points.flat().every(Number.isInteger));
  }
  const before = await user.current();
  await user.choose('People');
  await page.focus('#map');
  await page.keyboard.press('Enter');
  assert.ok((await groundOf(user, await user.next(), 'population'))(MIDDLE) > 50);
  await page.goBack();
  assert.equal((await user.next()).id, before.id);
});

test('painting keeps a landscape with its hills, and a link holds the strokes', async (t) => {
  const hash = link('road', { ...TOWN, landscape: 'island', urban_share: 0.5 });
  const { page, user } = await visit(t, { hash });
  const [westSea, eastSea] = [
    [0.03, 0.5],
    [0.97, 0.5],
  ];
  const island = await user.next();
  assert.equal((await groundOf(user, island, 'water'))(westSea), 255);
  await user.choose('Paint', 'Land');
  await user.click(westSea);
  const painted = await user.next();
  assert.deepEqual([westSea, eastSea].map(await groundOf(user, painted, 'water')), [0, 255]);
  assert.deepEqual({ ...painted.params, edits: null }, { ...island.params, edits: null });
  const [hills, paintedHills] = await Promise.all(
    [island, painted].map((city) => groundOf(user, city, 'elevation')),
  );
  assert.ok(hills(MIDDLE) > hills(eastSea));
  assert.equal(paintedHills(MIDDLE), hills(MIDDLE));
  assert.deepEqual(painted.warnings, []);

  const address = await user.copied('Copy link');
  await page.goto('about:blank');
  await page.goto(address);
  assert.equal((await user.next()).digest, painted.digest);
  await user.unfold('Steering');
  await user.sees('[data-name=edits]', '1 brush stroke');
  await user.press('Clear Edits');
  assert.equal((await user.next()).digest, island.digest);
});

test('a stroke beyond the limit is left out, with a word on why', async (t) => {
  const edits = Array(1000).fill({ map: 'water', value: 1, points: [[50, 50]], radius: 20 });
  const { user } = await visit(t, { hash: link('road', { ...TOWN, edits }) });
  const full = await user.next();
  await user.choose('Paint');
  await user.click(MIDDLE);
  await user.sees('#remark', 'a city takes 1,000 strokes, with 20,000 points in all');
  assert.equal((await user.current()).id, full.id);
  await user.press('Undo');
  await user.next();
  await user.click(MIDDLE);
  assert.equal((await groundOf(user, await user.next(), 'water'))(MIDDLE), 255);
});

test('strokes made during an outage all reach the city', async (t) => {
  const { user } = await visit(t, { expected: OUTAGE });
  await user.next();
  await user.choose('Paint', 'Water');
  const startServer = await user.stopServer();
  await user.click([0.4, 0.4]);
  await user.sees('#problem', 'The server cannot be reached');
  await user.click([0.55, 0.55]);
  await startServer();
  const water = await groundOf(user, await user.next(), 'water');
  assert.deepEqual(
    [
      [0.4, 0.4],
      [0.55, 0.55],
      [0.47, 0.47],
    ].map(water),
    [255, 255, 0],
  );
});

test("an interrupted stroke brings nothing of one city's landscape into the next", async (t) => {
  const { page, user } = await visit(t, { hash: link('road', { seed: 7 }) });
  const first = await user.next();
  await user.choose('Paint', 'Water');

  // The job for this stroke is never answered, and the user moves on to another city.
  await page.route(
    '**/v1/jobs',
    (route) => route.request().postData()?.includes('"edits"') || route.fallback(),
    { times: 1 },
  );
  await Promise.all([page.waitForRequest('**/v1/jobs'), user.click([0.3, 0.6])]);
  await user.press('A grid city');
  const second = await user.next();
  assert.ok((await differenceInWater(user, first, second)) > 0.1);

  // The settings change under this one.
  await user.moveTo([0.4, 0.4]);
  await page.mouse.down();
  await page.focus('#param-seed');
  await page.keyboard.press('ArrowUp');
  const third = await user.next();
  await page.mouse.up();
  assert.equal((await user.current()).id, third.id);

  await user.click(MIDDLE);
  assert.ok((await differenceInWater(user, third, await user.next())) < 0.02);

  // A city that is not the settings' own takes no paint.
  await user.enter('param-world_width', ENDLESS_WIDTH);
  const growing = await user.runningJob();
  await user.click([0.3, 0.3]);
  await user.press('Cancel');
  assert.equal((await user.jobs())[0].id, growing.id);
});

test("a stroke goes over a map, keeps the world's place and shape, and pins neither side", async (t) => {
  const ring = [
    [11.5, 50],
    [11.51, 50],
    [11.53, 50.012],
    [11.5, 50.001],
    [11.5, 50],
  ];
  const placed = { water_bodies_map: { type: 'Polygon', coordinates: [ring] } };
  const oblong = {
    world_width: 2000,
    water_bodies_map: dataUrl(encodePng(37, 23, (x) => [x < 5 ? 255 : 0])),
  };
  const { server, page, user } = await visit(t, { hash: link('hull', {}) });
  await user.next();
  for (const params of [placed, oblong, TOWN]) {
    await page.goto(`${server.url}/${link('road', params)}`);
    const world = ({ params: { bounds, world_width, world_height } }) => ({
      bounds,
      world_width,
      world_height,
    });
    const before = world(await user.next());
    await user.choose('Paint', 'Water');
    await user.click([0.6, 0.6]);
    const painted = await user.next();
    assert.deepEqual(world(painted), before);
    const water = await groundOf(user, painted, 'water');
    assert.equal(water([0.6, 0.6]), 255);
    if (params === oblong) assert.equal(water([0.05, 0.5]), 255);
    assert.equal(await page.inputValue('#param-world_height'), '');
    assert.equal(Boolean(before.bounds), params === placed);
  }
  await user.enter('param-world_width', 3000);
  assert.equal((await user.next()).params.world_height, 3000);
});

test('a right click and a click beside the map do not paint', async (t) => {
  const { page, user } = await visit(t, { viewport: { width: 1600, height: 700 } });
  const city = await user.next();
  await user.choose('Paint', 'Water');
  await user.click(MIDDLE, { button: 'right' });
  await user.drag(MIDDLE, [0.55, 0.5], { button: 'middle' });
  await user.click([1.02, 0.5]);
  await user.moveTo(MIDDLE);
  await page.mouse.down();
  await page.keyboard.press('Escape');
  await page.mouse.up();
  assert.equal((await user.current()).id, city.id);
  await user.click([0.3, 0.3]);
  const [before, after] = [
    await groundOf(user, city, 'water'),
    await groundOf(user, await user.next(), 'water'),
  ];
  const spared = [MIDDLE, [0.995, 0.5]];
  assert.deepEqual([...spared.map(before), ...spared.map(after), after([0.3, 0.3])], [0, 0, 0, 0, 255]);
});

test('a pinch zooms and a canceled touch does nothing, while a finger paints', async (t) => {
  const { page, user } = await visit(t, { ...PHONE, hasTiles: true });
  const city = await user.next();
  await user.choose('Paint', 'Water');
  const before = await page.locator('#sheet').boundingBox();
  await user.touch('touchStart', [0.45, 0.5]);
  await user.touch('touchStart', [0.45, 0.5], [0.55, 0.5]);
  await user.touch('touchMove', [0.35, 0.5], [0.65, 0.5]);
  await user.touch('touchEnd');
  assert.ok((await page.locator('#sheet').boundingBox()).width > 2 * before.width);
  await user.touch('touchStart', MIDDLE);
  await user.touch('touchCancel');
  assert.equal((await user.current()).id, city.id);

  await user.touch('touchStart', [0.4, 0.6]);
  await user.touch('touchMove', [0.6, 0.6]);
  await user.touch('touchEnd');
  assert.ok((await differenceInWater(user, city, await user.next())) > 0);
});
