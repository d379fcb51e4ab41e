// Steering a city from the page: drawn roads, regrown districts, real towns, and Undo.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { assertAccessible } from './browser.mjs';
import { OUTAGE, PHONE, TOWN, fileOf, link, test, visit } from './playground.mjs';

const PLAIN = { ...TOWN, landscape: 'plain' };
const MIDDLE = [0.5, 0.5];
const DISTRICT = { centre: [1000, 1000], radius: 300 }; // metres
const NOT_FOUND = /status of 4(04|22)/;

/** A ring around the district, as places on the map. */
const RING = Array.from({ length: 20 }, (_, step) => {
  const [angle, share] = [(2 * Math.PI * step) / 20, DISTRICT.radius / TOWN.world_width];
  return [0.5 + share * Math.cos(angle), 0.5 + share * Math.sin(angle)];
});

const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);

/** A city's edges, each with the points at its ends. */
async function edgesOf({ server }, job) {
  const { nodes, edges } = (await server.get(job.links.json)).json;
  return edges.map((edge) => ({
    ...edge,
    ends: [edge.source, edge.target].map((node) => [nodes[node].x, nodes[node].y]),
  }));
}

/** The edges whose ends both pass a test, as text that can be compared. */
async function edgesWhere(user, job, isWanted) {
  const edges = (await edgesOf(user, job)).filter(({ ends }) => ends.every(isWanted));
  assert.ok(edges.length > 0);
  return edges.map(({ ends, name }) => `${ends.map(String).sort().join(' ')} ${name}`).sort();
}

const isInside = (point) => distance(point, DISTRICT.centre) < DISTRICT.radius;
const isFarOutside = (point) => distance(point, DISTRICT.centre) > 1.5 * DISTRICT.radius;

async function regrow(user, pattern) {
  await user.choose('Regrow');
  await user.page.selectOption('#tool-pattern', pattern);
  await user.trace(RING);
  return user.next();
}

async function enabled(user) {
  const states = await Promise.all(['Undo', 'Redo', 'Clear'].map((name) => user.button(name).isEnabled()));
  return ['Undo', 'Redo', 'Clear'].filter((_, index) => states[index]).join();
}

test('a drawn road is smoothed and kept, and the end of the next snaps onto it', async (t) => {
  const { page, user } = await visit(t, { hasTiles: true, hash: link('road', PLAIN) });
  await user.next();
  await user.choose('Draw road');
  await page.selectOption('#tool-class', 'trunk');
  const shaky = Array.from({ length: 31 }, (_, step) => [0.2 + step / 50, 0.4 + (step % 2) / 400]);
  await user.trace(shaky);
  const [first] = (await user.next()).params.existing_roads.lines;
  assert.deepEqual([first.class, first.points.length], ['trunk', 2]);

  await page.selectOption('#tool-class', 'secondary');
  for (const corner of [
    [0.3, 0.8],
    [0.5, 0.7],
    [0.5, 0.412],
  ])
    await user.click(corner);
  await user.press('Finish');
  const city = await user.next();
  const [trunk, branch] = city.params.existing_roads.lines;
  assert.deepEqual([trunk.points.length, branch.points.length], [3, 3]);
  assert.deepEqual(branch.points[2], trunk.points[1]);
  assert.equal(city.params.landscape, 'plain');
  const edges = await edgesOf(user, city);
  const meeting = edges.filter(
    ({ ends, existing }) => existing && ends.some((end) => distance(end, trunk.points[1]) < 0.02),
  );
  assert.deepEqual(meeting.map((edge) => edge.class).sort(), ['secondary', 'trunk', 'trunk']);
  assert.ok(edges.filter(({ existing }) => !existing).length > 100);
  await user.unfold('Steering');
  await user.sees('[data-name=existing_roads]', '2 drawn roads');
  await assertAccessible(page);
});

test('keys alone draw a road and circle a district, and Escape drops a line', async (t) => {
  const { page, user } = await visit(t, { hash: link('road', PLAIN) });
  await user.next();
  async function keys(text) {
    await page.focus('#map');
    for (const key of text.split(' ')) await page.keyboard.press(key);
  }
  await user.choose('Draw road');
  await keys('Enter ArrowUp Enter Escape ArrowLeft Enter ArrowRight ArrowRight Enter Enter');
  const [{ points }, ...others] = (await user.next()).params.existing_roads.lines;
  assert.deepEqual([others, points.length, points[0][1]], [[], 2, points[1][1]]);

  await user.choose('Regrow');
  await keys('Enter ArrowDown ArrowDown Enter ArrowLeft ArrowLeft Enter Enter');
  assert.equal((await user.next()).params.site.polygons[0].length, 3);
});

test('a circled district grows again, and all around it stays', async (t) => {
  const { page, user } = await visit(t, {
    hash: link('road', { ...PLAIN, pattern: 'natural', buildings: true }),
  });
  const first = await user.next();
  await user.choose('Regrow');
  assert.ok(await user.button('Again').isDisabled());
  await user.drag([0.3, 0.5], [0.7, 0.5]);
  await user.sees('#remark', 'That line has nothing inside it');

  const grid = await regrow(user, 'raster');
  assert.deepEqual([grid.params.existing_roads, grid.params.pattern], [{ job: first.id }, 'raster']);
  assert.deepEqual([grid.params.buildings, grid.warnings], [true, []]);
  await user.sees('#revisions', '1 regrown district');
  await user.press('Again');
  const again = await user.next();
  assert.deepEqual([again.params.existing_roads, again.params.site], [{ job: first.id }, grid.params.site]);
  const [outside, inside] = await Promise.all(
    [isFarOutside, isInside].map((test) =>
      Promise.all([first, grid, again].map((city) => edgesWhere(user, city, test))),
    ),
  );
  assert.deepEqual(outside, Array(3).fill(outside[0]));
  assert.equal(new Set(inside.map(String)).size, 3);

  // Strokes in a row are one further job on the regrown city.
  await user.choose('Paint', 'Water');
  for (const count of [1, 2]) {
    await user.click([0.1 * count, 0.85]);
    const painted = await user.next();
    const { existing_roads, edits, site } = painted.params;
    assert.deepEqual([existing_roads, edits.length, site ?? null], [{ job: again.id }, count, null]);
    assert.deepEqual(await edgesWhere(user, painted, isInside), inside[2]);
  }

  const outskirts = await user.current();
  await user.click(MIDDLE);
  const last = await user.next();
  assert.deepEqual([outskirts.params.pattern, last.params.pattern], ['natural', 'raster']);
  assert.deepEqual(
    [last.params.existing_roads, last.params.seed],
    [{ job: outskirts.id }, again.params.seed],
  );

  await user.choose('Draw road');
  await user.sees('#tool-reason', 'Roads come before regrowing');
  await user.drag([0.3, 0.5], [0.4, 0.5]);
  assert.equal((await user.current()).id, last.id);
  await assertAccessible(page);
});

test('revisions outlast their jobs: in a link, in copied code, in Recent and under new settings', async (t) => {
  const { page, user, server } = await visit(t, { hash: link('road', PLAIN), expected: NOT_FOUND });
  await user.next();
  await regrow(user, 'radial');
  await user.choose('Paint', 'Woods');
  await user.click([0.3, 0.3]);
  const { digest } = await user.next();
  const address = await user.copied('Copy link');
  const code = [
    ['sh', '-c', `cd "$(dirname "$0")"\n${await user.copied('Copy as curl')}`, fileOf('road.png', '')],
    [process.execPath, '-e', await user.copied('Copy as JavaScript')],
  ];
  const deleteJobs = async () =>
    Promise.all((await user.jobs()).map(({ id }) => server.delete(`/v1/jobs/${id}`)));
  for (const [program, ...args] of code) {
    await deleteJobs();
    await promisify(execFile)(program, args);
    assert.deepEqual(
      (await user.jobs()).map((job) => job.digest === digest),
      [true, false, false],
    );
  }

  await user.press('Undo');
  await user.next();
  await user.press('Redo');
  assert.equal((await user.next()).digest, digest);

  await deleteJobs();
  await page.goto('about:blank');
  await page.goto(address);
  const replayed = await user.next();
  assert.equal(replayed.digest, digest);

  await user.enter('param-street_length', 70);
  await user.next();
  const chain = (await user.jobs()).slice(0, 3);
  assert.deepEqual(
    chain.map(({ params }) => [params.street_length, params.existing_roads?.job]),
    [
      [70, chain[1].id],
      [70, chain[2].id],
      [70, undefined],
    ],
  );

  await user.press('Recent');
  await user.sees(`[data-job="${replayed.id}"]`, '1 regrown district and 1 brush stroke');
  await page.click(`[data-job="${replayed.id}"]`);
  assert.equal((await user.next()).id, replayed.id);
});

test('Undo and Redo walk through roads, strokes and districts, and leave the form alone', async (t) => {
  const { page, user } = await visit(t, { hash: link('road', PLAIN) });
  const cities = [await user.next()];
  assert.equal(await enabled(user), '');
  await user.choose('Paint');
  await user.click([0.2, 0.8]);
  cities.push(await user.next());
  await user.choose('Draw road');
  await user.drag([0.2, 0.3], [0.8, 0.3]);
  cities.push(await user.next());
  cities.push(await regrow(user, 'raster'));
  assert.equal(await enabled(user), 'Undo,Clear');

  const walk = [
    ['Control+z', 2],
    ['Meta+z', 1],
    ['Control+z', 0],
    ['Control+y', 1],
    ['Control+Shift+Z', 2],
    ['Meta+Shift+Z', 3],
  ];
  for (const [keys, index] of walk) {
    await page.keyboard.press(keys);
    assert.equal((await user.next()).id, cities[index].id, keys);
    assert.equal(await enabled(user), ['Redo', 'Undo,Redo,Clear', 'Undo,Redo,Clear', 'Undo,Clear'][index]);
  }
  await user.press('Clear');
  assert.equal((await user.next()).id, cities[0].id);
  await user.press('Undo');
  assert.equal((await user.next()).id, cities[3].id);

  await page.focus('#param-world_width');
  await page.keyboard.press('Control+z');
  assert.equal((await user.current()).id, cities[3].id);
  await user.enter('param-seed', 6);
  await user.next();
  await user.press('Undo');
  const { seed, existing_roads } = (await user.next()).params;
  assert.deepEqual([seed, existing_roads], [6, cities[2].params.existing_roads]);

  // A link has no past, and is undone all the same.
  await page.reload();
  await user.next();
  await user.press('Undo');
  assert.equal((await user.next()).params.edits ?? null, null);
});

test("a stroke on a job that another program regrew is not held to that job's site", async (t) => {
  const { page, user, server } = await visit(t, { hash: link('road', PLAIN) });
  const site = {
    polygons: [
      [
        [0, 0],
        [600, 0],
        [0, 600],
      ],
    ],
  };
  const theirs = await server.run({
    type: 'road',
    params: { existing_roads: { job: (await user.next()).id }, site },
  });
  await user.press('Recent');
  await page.click(`[data-job="${theirs.id}"]`);
  await user.next();
  await user.choose('Paint');
  await user.click(MIDDLE);
  const painted = await user.next();
  assert.deepEqual([painted.params.existing_roads, painted.params.site ?? null], [{ job: theirs.id }, null]);
  const isInPond = (point) => distance(point, DISTRICT.centre) < 30;
  assert.ok(
    !(await edgesOf(user, painted)).some(({ ends, kind }) => kind === 'street' && ends.some(isInPond)),
  );
});

test('a district that is circled during an outage is regrown after it', async (t) => {
  const { user } = await visit(t, { hash: link('road', PLAIN), expected: OUTAGE });
  const first = await user.next();
  await user.choose('Regrow');
  const startServer = await user.stopServer();
  await user.trace(RING);
  await user.sees('#problem', 'The server cannot be reached');
  await user.assertNoResult();
  await startServer();
  assert.deepEqual((await user.next()).params.existing_roads, { job: first.id });
});

test('a link says what is wrong with its revisions or its job, and keeps the rest', async (t) => {
  const site = {
    polygons: [
      [
        [0, 0],
        [900, 0],
        [0, 900],
      ],
    ],
  };
  const revised = (revisions) =>
    `${link('road', PLAIN)}&revisions=${encodeURIComponent(JSON.stringify(revisions))}`;
  const hash = revised([
    { site, pattern: 'paisley', seed: 1 },
    { site, pattern: 'raster', seed: 2 },
  ]);
  const { page, user, server } = await visit(t, { hash, expected: NOT_FOUND });
  await user.sees('#problem', 'A district cannot be regrown');
  await user.assertNoResult();
  assert.equal(await page.getAttribute('#param-pattern', 'aria-invalid'), 'false');
  await user.press('Leave it out');
  const city = await user.next();
  assert.equal(city.params.seed, 2);

  await page.goto(`${server.url}/${revised([{ site: 7 }])}`);
  await user.sees('#remark', 'The link is cut short or damaged');
  await user.next();

  await server.delete(`/v1/jobs/${city.id}`);
  await page.goto(`${server.url}/${link('road', { existing_roads: { job: city.id }, site })}`);
  await user.sees('#problem', 'Existing roads');
  await user.assertNoResult();
  await user.sees('[data-name=site]', 'Shapes given in the request');
});

test('a dropped OpenStreetMap file starts from its town, in its own size and place', async (t) => {
  const town = `<?xml version="1.0"?><osm version="0.6">
    <node id="1" lon="11.50" lat="50.005"/><node id="2" lon="11.51" lat="50.005"/><node id="3" lon="11.52" lat="50.005"/>
    <node id="4" lon="11.51" lat="50.000"/><node id="5" lon="11.51" lat="50.010"/>
    <way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/><tag k="highway" v="primary"/><tag k="name" v="Long Way"/></way>
    <way id="2"><nd ref="4"/><nd ref="2"/><nd ref="5"/><tag k="highway" v="residential"/><tag k="name" v="Short Way"/></way>
  </osm>`;
  const hash = link('road', { ...TOWN, landscape: 'island', bounds: [0, 0, 0.02, 0.02], street_length: 80 });
  const { user } = await visit(t, { hash });
  await user.next();
  await user.drop(fileOf('town.osm', town));
  const city = await user.next();
  const { bounds, world_width, landscape, street_length } = city.params;
  assert.ok(distance(bounds, [11.5, 50]) < 0.005 && world_width < 1900, `${bounds}, ${world_width}`);
  assert.deepEqual([landscape, street_length], [null, 80]);
  const namesIn = async (job) =>
    new Set((await edgesOf(user, job)).filter(({ existing }) => existing).map(({ name }) => name));
  assert.deepEqual(await namesIn(city), new Set(['Long Way', 'Short Way']));

  await user.choose('Draw road');
  await user.sees('#tool-reason', 'cannot be added to those of a file');
  await user.choose('Paint', 'People');
  await user.click([0.3, 0.7]);
  assert.deepEqual(await namesIn(await user.next()), await namesIn(city));
  await user.press('Clear');
  assert.equal((await user.next()).id, city.id);
});

test('on a phone the tools fit above the map, and fingers use them', async (t) => {
  const { page, user } = await visit(t, { ...PHONE, hash: link('road', PLAIN) });
  await user.next();
  for (const tool of ['Paint', 'Regrow', 'Draw road']) {
    await user.choose(tool);
    const [bar, map] = await Promise.all(['#tools', '#map'].map((id) => page.locator(id).boundingBox()));
    assert.ok(bar.y + bar.height <= map.y + 1 && bar.width <= PHONE.viewport.width, tool);
  }
  for (const place of [[0.3, 0.6], MIDDLE, [0.7, 0.6]]) {
    await user.touch('touchStart', place);
    await user.touch('touchEnd');
  }
  await user.button('Finish').tap();
  assert.equal((await user.next()).params.existing_roads.lines[0].points.length, 3);

  await user.choose('Regrow');
  await user.touch('touchStart', [0.4, 0.5]);
  for (const place of [
    [0.6, 0.5],
    [0.6, 0.8],
    [0.4, 0.8],
  ])
    await user.touch('touchMove', place);
  await user.touch('touchEnd');
  assert.ok((await user.next()).params.site.polygons[0].length >= 4);
});
