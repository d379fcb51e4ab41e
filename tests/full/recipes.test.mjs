// Follows each recipe of docs/recipes.md as its reader would, with the page's own code.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root, scratch, shared } from '../e2e/support/cli.mjs';
import { decodePng, encodePng } from '../e2e/support/images.mjs';
import { serve } from '../e2e/support/server.mjs';
import { CUP, asObj } from '../e2e/support/solids.mjs';
import { openPage, screenshot, withoutChromium } from './browser.mjs';
import { aimedAt, blocksOf, execute, readPage, runCommands } from './manual.mjs';
import { PYTHON, call, query, without, withoutGdal } from './programs.mjs';

const MANUAL = readPage('docs/recipes.md');
const VIEWPORT = process.env.SPRAWL_SCREENSHOTS ? { width: 1200, height: 750 } : { width: 400, height: 300 };
const IN_BROWSER = { skip: withoutChromium, timeout: 180_000 };

function recipe(heading, language, server) {
  const section = MANUAL.split(/^## /m).find((text) => text.startsWith(`${heading}\n`));
  const blocks = blocksOf(section, language);
  assert.equal(blocks.length, 1);
  return aimedAt(server, blocks[0]);
}

/** The reader's folder, with the libraries installed. */
function desk() {
  const folder = scratch();
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));
  return folder;
}

/** Serves a folder as the page says to, and resolves to its origin. */
async function serveFolder(t, cwd) {
  const args = ['-u', '-m', 'http.server', '0', '--bind', '127.0.0.1'];
  const site = spawn(PYTHON, args, { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
  t.after(() => site.kill());
  const [line] = await once(site.stdout, 'data');
  return `http://localhost:${/port (\d+)/.exec(line)[1]}`;
}

/** Opens a recipe's web page. Once its script has ended, the variables in `names` are the page's `recipe`. */
async function openRecipe(t, heading, names) {
  const folder = desk();
  let server, origin;
  const start = async () => {
    [server, origin] = await Promise.all([serve(t), serveFolder(t, folder)]);
    return [server.url, origin];
  };
  const page = await openPage(t, start, { viewport: VIEWPORT });
  const exposed = `globalThis.recipe = { ${names} };</script>`;
  writeFileSync(
    join(folder, 'index.html'),
    recipe(heading, 'html', server).replace(/<\/script>\n$/, exposed),
  );
  writeFileSync(join(folder, 'favicon.ico'), '');
  await page.goto(origin);
  await page.waitForFunction(() => globalThis.recipe);
  return { page, server };
}

test('the libraries to install are of the versions that are tested', () => {
  const { devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  for (const wanted of /^npm install (.*)/m.exec(MANUAL)[1].split(' ')) {
    const [, name, version] = /(.+)@(.+)/.exec(wanted);
    assert.ok(devDependencies[name].startsWith(`${version}.`), wanted);
  }
});

/** The features that the map shows once it is at rest, as `{layer, name, coordinates}`. */
function featuresShown(page) {
  return page.evaluate(async () => {
    const { map } = globalThis.recipe;
    map.triggerRepaint();
    await map.once('idle');
    return map.queryRenderedFeatures().map(({ sourceLayer, layer, properties, geometry }) => ({
      layer: `${sourceLayer}:${layer.type}`,
      name: properties.name,
      coordinates: geometry.type === 'Point' && geometry.coordinates,
    }));
  });
}

test('MapLibre shows the world, and a click on its city flies to the buildings', IN_BROWSER, async (t) => {
  const { page, server } = await openRecipe(t, 'A world in MapLibre', 'world, map');
  const { places } = (await server.get(await page.evaluate(() => globalThis.recipe.world.links.json))).json;
  const far = await featuresShown(page);
  await screenshot(page, 'recipe-map-far');
  for (const wanted of ['water_polygons:fill', 'land:fill', 'streets:line'])
    assert.ok(
      far.some(({ layer }) => layer === wanted),
      wanted,
    );

  const { coordinates } = far.find(({ name }) => name === places[0].name);
  const { x, y } = await page.evaluate((place) => globalThis.recipe.map.project(place), coordinates);
  await page.emulateMedia({ reducedMotion: 'reduce' }); // the flight's frames are slow without a graphics card
  await page.mouse.click(x, y);
  const near = await featuresShown(page);
  await screenshot(page, 'recipe-map-near');
  assert.ok(near.filter(({ layer }) => layer === 'buildings:fill-extrusion').length > 10);
});

const PLAYER_RADIUS = 0.4; // metres
const PLAYER_MIDDLE = 0.9;

function distanceToOutline(outline, { x, y }) {
  const distances = outline.map(([x0, y0], i) => {
    const [x1, y1] = outline[(i + 1) % outline.length];
    const [dx, dy] = [x1 - x0, y1 - y0];
    const along = Math.min(1, Math.max(0, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy)));
    return Math.hypot(x0 + along * dx - x, y0 + along * dy - y);
  });
  return Math.min(...distances);
}

/** Turns the player towards a place on the map, and holds the up arrow for some of the game's seconds. */
async function walk(page, target, seconds) {
  await page.keyboard.down('ArrowUp');
  const { x, y, z } = await page.evaluate(
    ({ target, seconds }) => {
      const { camera, player, physics, step } = globalThis.recipe;
      const from = player.translation();
      camera.rotation.y = Math.atan2(from.x - target.x, from.z + target.y);
      for (let time = 0; time < seconds; time += physics.timestep) step();
      return { ...player.translation() };
    },
    { target, seconds },
  );
  await page.keyboard.up('ArrowUp');
  return { x, y: -z, z: y - PLAYER_MIDDLE };
}

test('the player sees the town, walks on its roads, and is stopped by its walls', IN_BROWSER, async (t) => {
  const names = 'town, x, y, renderer, camera, player, physics, step';
  const { page, server } = await openRecipe(t, 'A city in a game engine', names);
  await page.waitForFunction(() => globalThis.recipe.renderer.info.render.triangles > 1000);
  await screenshot(page, 'recipe-game');
  // From here the test keeps the game's time, so that the speed of drawing does not matter.
  const { link, ...start } = await page.evaluate(() => {
    const { town, x, y, renderer } = globalThis.recipe;
    renderer.setAnimationLoop(null);
    return { link: town.links.json, x, y };
  });
  const { nodes, edges, buildings } = (await server.get(link)).json;

  const first = nodes.find(({ x, y }) => x === start.x && y === start.y);
  const { source, target, length } = edges.find((edge) => [edge.source, edge.target].includes(first.id));
  const next = nodes[source === first.id ? target : source];
  const arrived = await walk(page, next, length / 6);
  assert.ok(Math.hypot(arrived.x - next.x, arrived.y - next.y) < 1, JSON.stringify([arrived, next]));
  assert.ok(Math.abs(arrived.z - next.z) < 0.1, JSON.stringify([arrived, next]));

  const gapAt = (place) => Math.min(...buildings.map(({ footprint }) => distanceToOutline(footprint, place)));
  const { footprint } = buildings.find((one) => distanceToOutline(one.footprint, arrived) === gapAt(arrived));
  const [x, y] = [0, 1].map((axis) => footprint.reduce((sum, at) => sum + at[axis], 0) / footprint.length);
  const stopped = await walk(page, { x, y }, Math.hypot(x - arrived.x, y - arrived.y) / 6);
  assert.ok(Math.abs(gapAt(stopped) - PLAYER_RADIUS) < 0.1, `${gapAt(stopped)} m from a wall`);
});

const village = shared('scenes/neudrossenfeld');
const withoutVillage = village
  ? withoutGdal || without(PYTHON, '-c', 'import igraph, osmium, shapely')
  : 'the shared data is absent';

test('the village keeps its roads, and the new ones lie on the site', { skip: withoutVillage }, async (t) => {
  const [server, cwd] = [await serve(t), scratch()];
  for (const name of readdirSync(village)) symlinkSync(join(village, name), join(cwd, name));
  await runCommands(recipe('Extending a real town', 'sh', server), cwd);
  assert.ok(decodePng(readFileSync(join(cwd, 'town.png'))).width > 1000);

  const { links, params } = JSON.parse(readFileSync(join(cwd, 'job.json'), 'utf8'));
  writeFileSync(join(cwd, 'town.json'), (await server.get(links.json)).bytes);
  const [streets, town, site] = ['streets.osm.pbf', 'town.json', 'site.geojson'].map((name) =>
    join(cwd, name),
  );
  const figures = JSON.parse(
    call(PYTHON, join(root, 'tests/full/existing_roads.py'), streets, town, String(params.bounds), site),
  );
  assert.ok(Math.abs(figures.keptLength / figures.givenLength - 1) < 0.005 && figures.newLength > 4000);
  assert.deepEqual([figures.offSite, figures.buildingsOffSite, figures.unreached], [0, 0, 0]);
  const [[metres]] = query(join(cwd, 'new-roads.gpkg'), 'SELECT SUM(ST_Length(geom, 1)) FROM roads');
  assert.ok(Math.abs(metres / figures.newLength - 1) < 0.01, `${metres} m against ${figures.newLength}`);
});

test('a ball falls to the bottom of a mug in parts, and lies on top of its hull', async (t) => {
  const [server, cwd] = [await serve(t), desk()];
  writeFileSync(join(cwd, 'mug.obj'), asObj(CUP));
  const heightOfBall = async (script) => {
    writeFileSync(join(cwd, 'drop.mjs'), script);
    const { stdout } = await runCommands(recipe('A collider', 'sh', server), cwd);
    return Number(/height of (\S+)/.exec(stdout)[1]);
  };
  const script = recipe('A collider', 'js', server);
  const [bottom, rim, radius] = [0.15, 2, 0.25];
  const inParts = await heightOfBall(script);
  assert.ok(Math.abs(inParts - bottom - radius) < 0.05, String(inParts));
  const onHull = await heightOfBall(script.replace('max_parts: 16', 'max_parts: 1'));
  assert.ok(Math.abs(onHull - rim - radius) < 0.05, String(onHull));
});

test('Python alone grows a city beside a sea, and says why a request is refused', async (t) => {
  const [server, cwd] = [await serve(t, ['--api-key=secret'], { key: 'secret' }), scratch()];
  const script = recipe('Python, with no client', 'python', server);
  // -S leaves out every installed package.
  const runWith = (key) => execute(PYTHON, ['-S', '-c', script], { cwd, env: { SPRAWL_KEY: key } });
  const seaInTheEast = encodePng(60, 60, (x) => [x < 40 ? 0 : 255]);
  writeFileSync(join(cwd, 'sea.png'), seaInTheEast);
  const { stdout } = await runWith('secret');

  const [{ summary }] = (await server.get('/v1/jobs')).json.jobs;
  const printed = [...stdout.matchAll(/^\w+: (\S+) km$/gm)].map(([, length]) => 1000 * length);
  assert.match(stdout, /^residential: /);
  assert.ok(
    Math.abs(printed.reduce((sum, each) => sum + each) - summary.total_length) <= 50 * printed.length,
  );
  const { width, height, at } = decodePng(readFileSync(join(cwd, 'city.png')));
  const [red, , blue] = at(Math.round(0.9 * width), height >> 1);
  assert.ok(blue > red + 40, 'the east is not blue');

  await assert.rejects(runWith('wrong'), { code: 1, stderr: /^[^\n]*key[^\n]*\n$/ });
  writeFileSync(join(cwd, 'sea.png'), 'no picture');
  await assert.rejects(runWith('secret'), { code: 1, stderr: /^[^\n]*water_bodies_map[^\n]*\n$/ });
});
