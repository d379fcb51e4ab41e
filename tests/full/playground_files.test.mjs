// The user's files in the playground: drops, names, columns, and images.
import assert from 'node:assert/strict';
import { readSafetensors, shared } from '../e2e/support/cli.mjs';
import { dataUrl, decodePng, encodePng } from '../e2e/support/images.mjs';
import { until } from '../e2e/support/server.mjs';
import { assertAccessible } from './browser.mjs';
import { OUTAGE, fileOf, link, test, visit } from './playground.mjs';

const SURVEY = `Wells of the valley
name;depth;across;along;yield
"Mill; upper";12,5;0;0;3
<b>Ford</b>;8;40;0;1
Green;30;40;30;4
Church;2;39;30;9
`;

/** A dark image whose left third is another colour, with a faint grain that its regions' means lack. */
function darkImage(width, height) {
  return encodePng(width, height, (x, y) => [x < width / 3 ? 5 : 45, 10 + 6 * ((x + y) % 2), 25]);
}

async function shownPicture(page) {
  const bytes = await page.evaluate(async () => [
    ...new Uint8Array(await (await fetch(document.querySelector('#picture').src)).arrayBuffer()),
  ]);
  return decodePng(Buffer.from(bytes));
}

test('a file dropped on the picture is taken, however long the drag', async (t) => {
  const { page, user } = await visit(t);
  await user.next();
  for (const moves of [1, 2, 3, 4, 5]) {
    await user.drop(fileOf('corners.csv', `x,y\n0,0\n${moves},0\n0,2\n`), '#stage', moves);
    assert.equal((await user.next()).summary.area, moves);
    assert.ok(await page.locator('#drop-hint').isHidden());
  }
  await user.drop(fileOf('night.png', darkImage(60, 40)));
  assert.equal((await user.next()).type, 'segment');
});

test('a map dropped on its own field stays with the city, by name and with its keys', async (t) => {
  const { page, user } = await visit(t, { expected: /422/ });
  const field = '[data-name=water_bodies_map]';
  await user.next();
  await user.unfold('Maps');
  await user.drop(
    fileOf(
      'west sea.png',
      encodePng(30, 30, (x) => [x < 8 ? 255 : 0]),
    ),
    field,
  );
  const city = await user.next();
  assert.deepEqual(
    [city.type, city.params.seed, Object.keys(city.params.water_bodies_map)],
    ['road', 5, ['file']],
  );
  await user.unfold('How to read it');
  await page.check('#param-water_bodies_map-invert');
  assert.deepEqual((await user.next()).params.water_bodies_map, {
    ...city.params.water_bodies_map,
    invert: true,
  });

  await user.enter('param-water_bodies_map-band', 4);
  await user.sees('#param-water_bodies_map-error', 'no band 4');
  await user.enter('param-water_bodies_map-band', 1);
  await user.enter('param-water_bodies_map-range', '0, 200');
  await until(async () => String((await user.current()).params.water_bodies_map.range) === '0,200');

  const address = await user.copied('Copy link');
  await page.evaluate(() => localStorage.clear());
  await page.goto('about:blank');
  await page.goto(address);
  await user.next();
  assert.equal(await page.textContent(`${field} .file-name`), 'west sea.png');
});

test('several images dropped together become the bands of one', async (t) => {
  const { page, user } = await visit(t, { hash: link('hull', {}) });
  await user.next();
  await user.drop(
    [10, 2].map((band) =>
      fileOf(
        `B${band}.png`,
        encodePng(12, 8, () => [band]),
      ),
    ),
  );
  const { summary, links } = await user.next();
  assert.equal(summary.bands, 2);
  assert.deepEqual((await user.server.get(links.json)).json.regions[0].mean, [2, 10]);
  assert.equal(await page.textContent('.file-name'), 'B2.png, B10.png');
});

test("columns are picked from the table's first rows, and the file follows to Closest pair", async (t) => {
  const { page, user } = await visit(t, { hash: link('hull', {}), expected: /422/ });
  const cells = () => page.locator('.preview td').allTextContents();
  await user.next();
  assert.ok(await page.locator('#param-columns').isHidden());
  await user.drop(fileOf('wells.csv', SURVEY));
  await user.sees('#param-columns-error', 'Pick two or three');
  await user.button('across').waitFor();
  assert.deepEqual((await cells()).slice(0, 6), ['Mill; upper', '12,5', '0', '0', '3', '<b>Ford</b>']);
  await assertAccessible(page);
  await user.press('across');
  await user.sees('#param-columns-error', 'Pick a column for Y too.');
  await user.press('along');
  const hull = await user.next();
  assert.deepEqual([hull.params.columns, hull.summary.area], [['across', 'along'], 615]);

  await user.press('Closest pair');
  const pair = await user.next();
  assert.deepEqual([pair.params, pair.summary.distance], [{ ...hull.params, neighbors: null }, 1]);
  assert.equal(await page.textContent('.file-name'), 'wells.csv');

  await until(() => page.url().includes('closest_pair') && page.url().includes(hull.params.points.file));
  await page.reload();
  await user.next();
  await until(async () => (await cells()).includes('Church'));
  await page.locator('#param-columns select').nth(2).selectOption('depth');
  assert.equal((await user.next()).summary.dimensions, 3);
  await user.drop(fileOf('plain.csv', 'x,y\n0,0\n3,4\n'), '[data-name=points]');
  assert.equal((await user.next()).summary.distance, 5);
});

test('the preview of a table finds the columns that the server does', async (t) => {
  const { server, page } = await visit(t);
  const files = {
    'no header': '7 1 2 9\n8 4 6 9\n',
    tabs: '# a comment\nid\teast of here\tb\tc\n7\t1\t2\t9\n8\t4\t6\t9\n',
    quotes: '"a, b","c ""d""",e,f\r\n"two\nlines",1,2,9\r\nplain,4,6,9\r\n',
    'repeated names': 'a,v,v,w\n7,1,2,9\n8,4,6,9\n',
    'UTF-16': Buffer.from('\ufeffa|é|c|d\n7|1|2|9\n8|4|6|9\n', 'utf16le'),
    'JSON rows': '[[7, 1, 2, 9], [8, 4, 6, 9]]',
    'JSON objects': '{"points": [{"a": 7, "b": 1, "c": 2}, {"a": 8, "b": 4, "c": 6}]}',
    'JSON columns': '{"a": [7, 8], "b": [1, 4], "c": [2, 6]}',
  };
  for (const [name, contents] of Object.entries(files)) {
    const bytes = Buffer.from(contents);
    const { columns, rows } = await page.evaluate(
      async (bytes) => (await import('/playground/table_preview.js')).readPreview(new Uint8Array(bytes)),
      [...bytes],
    );
    assert.deepEqual(
      rows.map((row) => row.slice(1, 3)),
      [
        ['1', '2'],
        ['4', '6'],
      ],
      name,
    );
    const params = {
      points: { file: await server.upload(bytes) },
      columns: [columns[1].key, columns[2].key],
    };
    assert.equal((await server.run({ type: 'closest_pair', params })).summary.distance, 5, name);
  }
});

test('borders show on a large dark image, and so does the original', async (t) => {
  const { page, user } = await visit(t, { hash: link('hull', {}) });
  await user.next();
  await user.drop(fileOf('night.png', darkImage(2400, 90)));
  await user.next();
  const bordered = await shownPicture(page);
  assert.equal(bordered.width, Math.round((await page.locator('#picture').boundingBox()).width));
  const reds = Array.from({ length: bordered.width }, (_, x) => bordered.at(x, 1)[0]);
  assert.ok(Math.max(...reds) > 200);

  await user.drop(fileOf('small.png', darkImage(30, 20)));
  await user.next();
  const greens = async () => {
    await user.current();
    const picture = await shownPicture(page);
    return new Set(Array.from({ length: picture.width }, (_, x) => picture.at(x, 1)[1]));
  };
  await user.press('Borders');
  assert.deepEqual(await greens(), new Set([13]));
  await user.press('Original');
  assert.deepEqual(await greens(), new Set([10, 16]));
});

test('a pick outlasts an outage, and picked regions become water', async (t) => {
  const { server, page, user } = await visit(t, { hash: link('hull', {}), expected: OUTAGE });
  await user.next();
  await user.drop(fileOf('night.png', darkImage(30, 20)));
  const segments = await user.next();
  const startServer = await user.stopServer();
  await user.click([0.1, 0.5]);
  await user.sees('#problem', 'The server cannot be reached');
  await startServer();
  await user.sees('#hint', '1 region picked');
  await user.click([0.9, 0.5], { button: 'right' });
  await user.click([0.8, 0.5]);
  await user.sees('#hint', '2 regions picked');
  await user.click([0.9, 0.4]);
  await user.sees('#hint', '1 region picked');

  await user.press('Grow a city with these as water');
  const { params, links } = await user.next();
  assert.deepEqual([params.water_bodies_map.job, params.blockades_map], [segments.id, null]);
  const { positions } = readSafetensors((await server.get(links.safetensors)).bytes);
  assert.ok(
    positions.shape[0] > 100 && positions.data.every((x, i) => i % 3 > 0 || x > params.world_width / 3),
  );
  assert.match(await page.textContent('[data-name=water_bodies_map] .file-name'), /^1 region of job/);
});

test('the levels of a job are slid through, picked and downloaded without a new job', async (t) => {
  const reds = [10, 30, 210, 230];
  const image = dataUrl(encodePng(16, 8, (x) => [reds[x >> 2], 0, 0]));
  const { page, user } = await visit(t, { hash: link('segment', { image, shape: 0, scale: 9 }) });
  const plain = await user.next();
  assert.ok(await page.locator('#tools').getByRole('slider').isHidden());
  await user.enter('param-scales', '[2, 25, 500]');
  const job = await user.next();
  const slideTo = async (level, scale) => {
    await page.locator('#tools').getByRole('slider', { name: 'Level' }).fill(String(level));
    await user.sees('#tools .count', `scale ${scale}`);
    await user.current();
    const picture = await shownPicture(page);
    return reds.map((_, stripe) => picture.at(Math.floor(((stripe + 0.5) * picture.width) / 4), 1)[0]);
  };
  await user.sees('#summary', /Regions by level\s*4,\s*2,\s*1/);
  assert.deepEqual(await slideTo(2, 500), [120, 120, 120, 120]);
  assert.deepEqual(await slideTo(0, 2), reds);
  await user.click([0.1, 0.5]);
  await user.click([0.4, 0.5]);
  await user.sees('#hint', '2 regions picked');
  assert.deepEqual(await slideTo(1, 25), [20, 20, 220, 220]);
  await user.sees('#hint', '1 region picked');
  const { options, bytes } = await user.download('json');
  assert.deepEqual([options, JSON.parse(bytes).regions.length], [{ level: '1' }, 2]);
  assert.deepEqual(
    (await user.jobs()).map(({ id }) => id),
    [job.id, plain.id],
  );

  await user.press('Grow a city with these as water');
  assert.equal((await user.next()).params.water_bodies_map.level, 1);
});

const scene = shared('images/rgb_deflate.tif');

test(
  'a scene of 241 km is asked about first, and its city keeps off the collar without data',
  async (t) => {
    const { server, user } = await visit(t, { hash: link('hull', {}) });
    await user.next();
    await user.drop(scene);
    await user.next();
    await user.click([0.15, 0.65]);
    await user.press('Grow a city with these as water');
    await user.sees('#problem', 'This map covers 241 × ');
    assert.deepEqual(
      (await user.jobs()).map(({ type }) => type),
      ['segment', 'hull'],
    );

    await user.press('Scale it down to 8 km');
    const { params, links } = await user.next();
    assert.equal(params.world_width, 8000);
    const { positions } = readSafetensors((await server.get(links.safetensors)).bytes);
    // The scene is tilted, and leaves a wedge without data in each corner of the world.
    const CORNER = 0.1;
    const isNearEdge = (share) => Math.min(share, 1 - share) < CORNER;
    const nodes = Array.from({ length: positions.shape[0] }, (_, i) => positions.data.subarray(3 * i));
    const inCorners = nodes.filter(
      ([x, y]) => isNearEdge(x / params.world_width) && isNearEdge(y / params.world_height),
    );
    assert.ok(nodes.length > 500);
    assert.equal(inCorners.length, 0);
  },
  !scene && 'the shared scene is missing',
);
