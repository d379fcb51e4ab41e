// A city's vector tiles in GDAL, and in MapLibre with our style and with a stock one.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { osm } from '@versatiles/style';
import { root, scratch } from '../e2e/support/cli.mjs';
import { serve } from '../e2e/support/server.mjs';
import { fetchTiles } from '../e2e/support/tiles.mjs';
import { openPage, screenshot, withoutChromium } from './browser.mjs';
import { query, without } from './gdal.mjs';

const BOUNDS = [7.4, 47, 7.4658, 47.036];
const CITY = { type: 'road', params: { seed: 10, landscape: 'coast', buildings: true, bounds: BOUNDS } };
const POLYGON_LAYERS = ['ground', 'land', 'relief', 'water_polygons', 'buildings'];

/** Saves the tiles of a zoom as GDAL wants them, and returns their folder. */
async function saveZoom(server, job, zoom) {
  const folder = join(scratch(), String(zoom));
  for (const { x, y, bytes } of await fetchTiles(server, job, BOUNDS, zoom)) {
    mkdirSync(join(folder, String(x)), { recursive: true });
    writeFileSync(join(folder, String(x), `${y}.pbf`), bytes);
  }
  return folder;
}

test(
  'GDAL finds valid polygons, and as much water and road as the job has',
  { skip: without('ogr2ogr') },
  async (t) => {
    const server = await serve(t);
    const job = await server.run(CITY);
    const geojson = join(scratch(), 'result.geojson');
    writeFileSync(geojson, (await server.get(`${job.links.geojson}?layers=water,roads`)).bytes);
    const totals =
      'SUM(ST_Area(ST_Transform(geometry, 3857))) AS area, SUM(ST_Length(ST_Transform(geometry, 3857))) AS length';
    const [expected] = query(geojson, `SELECT ${totals} FROM result`);

    for (const zoom of [10, 12, 14]) {
      const folder = await saveZoom(server, job, zoom);
      for (const layer of POLYGON_LAYERS.filter((name) => name !== 'buildings' || zoom === 14)) {
        const [{ count, valid }] = query(
          folder,
          `SELECT COUNT(*) AS count, SUM(ST_IsValid(geometry)) AS valid FROM ${layer}`,
        );
        assert.ok(count > 0 && valid === count, `${layer} at zoom ${zoom}: ${valid} of ${count}`);
      }
      if (zoom < 14) continue;
      const [{ area }] = query(folder, 'SELECT SUM(ST_Area(geometry)) AS area FROM water_polygons');
      const [{ length }] = query(folder, 'SELECT SUM(ST_Length(geometry)) AS length FROM streets');
      assert.ok(Math.abs(area / expected.area - 1) < 0.005, `${area} against ${expected.area}`);
      assert.ok(Math.abs(length / expected.length - 1) < 0.005, `${length} against ${expected.length}`);
    }
  },
);

const PAGE = `<!doctype html><link rel="icon" href="data:,"><div id="map" style="width: 640px; height: 480px"></div>
  <script type="importmap">{"imports": {"maplibre-gl": "/maplibre-gl.mjs"}}</script>`;

/** Opens a page of another origin than the server's, which has an empty map and MapLibre. */
async function openMapPage(t, flags, options) {
  const site = http.createServer(({ url }, response) => {
    const name = /^\/(maplibre-gl[\w-]*\.mjs)/.exec(url)?.[1];
    response.setHeader('content-type', name ? 'text/javascript' : 'text/html');
    response.end(name ? readFileSync(join(root, 'node_modules/maplibre-gl/dist', name)) : PAGE);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  t.after(() => site.close().closeAllConnections());
  const origin = `http://127.0.0.1:${site.address().port}`;
  let server;
  const page = await openPage(t, async () => [origin, (server = await serve(t, flags, options)).url]);
  await page.goto(origin);
  return { page, server };
}

/** Moves the page's map, and resolves to the layers that then show something, as `source layer:type`. */
async function layersShown(page, camera) {
  await page.evaluate((to) => void globalThis.view.jumpTo(to), camera);
  await page.waitForFunction(() => globalThis.view.loaded() && globalThis.view.areTilesLoaded());
  return page.evaluate(async () => {
    globalThis.view.triggerRepaint();
    await globalThis.view.once('idle');
    return [
      ...new Set(
        globalThis.view
          .queryRenderedFeatures()
          .map(({ sourceLayer, layer }) => `${sourceLayer}:${layer.type}`),
      ),
    ];
  });
}

const assertShows = (shown, wanted) =>
  assert.deepEqual(
    wanted.filter((name) => !shown.includes(name)),
    [],
  );

test("the README's five lines put a world into MapLibre", { skip: withoutChromium }, async (t) => {
  const { page, server } = await openMapPage(t);
  const [, example] = readFileSync(join(root, 'README.md'), 'utf8').match(/```js\n(.*?)\n```/s);
  assert.equal(example.split('\n').length, 5);
  const content = `${example.replace('http://localhost:8080', server.url)}\nglobalThis.view = map;`;
  await page.addScriptTag({ type: 'module', content });
  await page.waitForFunction(() => globalThis.view?.isStyleLoaded());
  assertShows(await layersShown(page, {}), ['land:fill', 'streets:line', 'place_labels:symbol']);
});

test(
  'our style and a stock Shortbread style both show the map, by its token',
  { skip: withoutChromium },
  async (t) => {
    const { page, server } = await openMapPage(t, ['--api-key=k'], { key: 'k' });
    const { links } = await server.run(CITY);
    // Its glyphs and icons would come from another host.
    const stock = {
      ...osm({ urls: { osm: server.url + links.tilejson } }),
      glyphs: undefined,
      sprite: undefined,
    };
    stock.layers = stock.layers.filter((layer) => !/icon-image|-pattern/.test(JSON.stringify(layer)));

    for (const [name, style, buildings] of [
      ['own', server.url + links.style, 'fill-extrusion'],
      ['stock', stock, 'fill'],
    ]) {
      await page.evaluate(
        async (options) => {
          const { Map } = await import('maplibre-gl');
          globalThis.view?.remove();
          globalThis.view = new Map({ container: 'map', ...options });
        },
        { style: JSON.parse(JSON.stringify(style)), center: [7.43, 47.02], zoom: 12.5, fadeDuration: 0 },
      );
      assertShows(await layersShown(page, {}), [
        'water_polygons:fill',
        'land:fill',
        'streets:line',
        'place_labels:symbol',
      ]);
      const near = await layersShown(page, { center: [7.425, 47.018], zoom: 16, pitch: 50 });
      assertShows(near, [`buildings:${buildings}`, 'street_labels:symbol']);
      await screenshot(page, `map-${name}`);
    }
  },
);
