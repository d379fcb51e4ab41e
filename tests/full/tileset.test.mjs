// A city's 3D Tiles in others' viewers, on a page of another origin, and before Khronos's validator.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import http from 'node:http';
import { extname, join } from 'node:path';
import { test } from 'node:test';
import { root } from '../e2e/support/cli.mjs';
import { serve } from '../e2e/support/server.mjs';
import { fetchOk, toward, walkTiles } from '../e2e/support/tilesets.mjs';
import { openPage, withoutChromium } from './browser.mjs';
import { assertValidGlb } from './mesh_readers.mjs';

const TOWN = {
  type: 'road',
  params: { seed: 3, landscape: 'river', buildings: true, bounds: [8.5, 47.3, 8.53, 47.325] },
};
const VIEWPORT = process.env.SPRAWL_SCREENSHOTS ? { width: 1200, height: 750 } : { width: 400, height: 300 };
const IN_BROWSER = { skip: withoutChromium, timeout: 180_000 };
const TYPES = {
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
  '.wasm': 'application/wasm',
};
const IMPORTS = {
  three: '/three/build/three.module.js',
  'three/addons/': '/three/examples/jsm/',
  '3d-tiles-renderer': '/3d-tiles-renderer/build/index.js',
};
const PAGE = `<!doctype html><link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>
<style>body { margin: 0 } canvas, #globe { display: block; width: 100vw; height: 100vh }</style><body>`;

/** Serves a blank page, and the packages. */
async function serveSite(t) {
  const site = http.createServer(async ({ url }, response) => {
    const { pathname } = new URL(url, 'http://localhost');
    const body =
      pathname === '/' ? PAGE : await readFile(join(root, 'node_modules', pathname)).catch(() => {});
    response
      .writeHead(body ? 200 : 404, { 'content-type': TYPES[extname(pathname)] ?? 'text/html' })
      .end(body);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  t.after(() => site.close().closeAllConnections());
  return `http://localhost:${site.address().port}`;
}

/** Opens the page, which has no key, and finds a place to look at: the middle of the town's tallest roof. */
async function visit(t) {
  let server, origin;
  const start = async () => {
    origin = await serveSite(t);
    server = await serve(t, ['--api-key=secret', `--cors-origin=${origin}`], { key: 'secret' });
    return [origin, server.url];
  };
  const page = await openPage(t, start, { viewport: VIEWPORT });
  const job = await server.run(TOWN);
  const { features } = (await server.get(`${job.links.geojson}&layers=buildings`)).json;
  const { buildings, nodes } = (await server.get(job.links.json)).json;
  const index = buildings.indexOf(
    buildings.reduce((one, other) => (one.height >= other.height ? one : other)),
  );
  const corners = features[index].geometry.coordinates[0].slice(1);
  const [east, north] = [0, 1].map(
    (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length,
  );
  const [x, y] = buildings[index].footprint[0];
  const away = (node) => Math.hypot(node.x - x, node.y - y);
  const ground = nodes.reduce((one, other) => (away(one) <= away(other) ? one : other)).z;
  await page.goto(origin);
  return {
    page,
    url: server.url + job.links.tileset,
    roof: { east, north, height: ground + buildings[index].height, index },
  };
}

/** How many pixels are not the viewer's magenta background, how many of that lie well below the skyline, and the colours. */
async function look(page, name) {
  const path = process.env.SPRAWL_SCREENSHOTS && join(process.env.SPRAWL_SCREENSHOTS, `${name}.png`);
  return page.evaluate(
    async (png) => {
      const image = await createImageBitmap(new Blob([png]));
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      const pixels = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
      const isEmpty = (pixel) => Math.min(pixel & 255, (pixel >> 16) & 255) - ((pixel >> 8) & 255) > 60;
      const filledAbove = new Uint32Array(image.width);
      let holes = 0;
      for (const [at, pixel] of pixels.entries()) {
        if (!isEmpty(pixel)) filledAbove[at % image.width]++;
        else if (filledAbove[at % image.width] > image.height / 25) holes++;
      }
      return { filled: filledAbove.reduce((sum, count) => sum + count), holes, colors: new Set(pixels).size };
    },
    new Uint8Array(await page.screenshot({ path })),
  );
}

/** `fly(distance, pitch)` looks at the roof from so many metres, and resolves to the tiles on show once all are there. */
async function checkDescent(page, name, fly) {
  const levelsOf = (urls) => new Set(urls.map((url) => Number(url.match(/3d\/(\d+)/)[1])));
  assert.deepEqual(levelsOf(await fly(20_000, 90)), new Set([0]));
  const far = await look(page, `${name}-far`);
  assert.ok(far.filled > 200 && far.filled < 0.05 * VIEWPORT.width * VIEWPORT.height, JSON.stringify(far));
  const levels = levelsOf(await fly(0.3 * VIEWPORT.height, 22));
  assert.ok(levels.has(4) && levels.size > 1, `street tiles meet others: ${[...levels]}`);
  const near = await look(page, `${name}-near`);
  assert.ok(near.holes === 0 && near.colors > 5000, JSON.stringify(near));
}

test('3d-tiles-renderer goes down to the streets, with no decoder', IN_BROWSER, async (t) => {
  const { page, url, roof } = await visit(t);
  const [, example] = readFileSync(join(root, 'docs/3d-tiles.md'), 'utf8').match(
    /```js\n(const tiles = .*?)```/s,
  );
  const viewer = await page.evaluateHandle(
    async ({ url, roof, example }) => {
      const three = await import('three');
      const { TilesRenderer } = await import('3d-tiles-renderer');
      const renderer = new three.WebGLRenderer();
      renderer.setSize(innerWidth, innerHeight);
      document.body.append(renderer.domElement);
      const camera = new three.PerspectiveCamera(50, innerWidth / innerHeight, 10, 50_000);
      const sun = new three.DirectionalLight(0xffffff, 2);
      const scene = new three.Scene().add(new three.AmbientLight(0xffffff, 1.5), sun);
      scene.background = new three.Color(0xff00ff);
      const names = { TilesRenderer, job: { links: { tileset: url } }, camera, renderer, scene };
      const tiles = new Function(...Object.keys(names), `${example}; return tiles`)(...Object.values(names));
      const isLoading = ({ root, stats }) => !root || stats.queued + stats.downloading + stats.parsing > 0;
      let failure;
      tiles.addEventListener('load-error', ({ error }) => (failure = error));
      const frame = new three.Matrix4();
      const radians = Math.PI / 180;
      tiles.ellipsoid.getEastNorthUpFrame(roof.north * radians, roof.east * radians, roof.height, frame);
      sun.position.set(-1, -1.5, 2).transformDirection(frame);
      const at = (...point) => new three.Vector3(...point).applyMatrix4(frame);
      return {
        async fly(distance, pitch) {
          camera.position.copy(
            at(0, -distance * Math.cos(pitch * radians), distance * Math.sin(pitch * radians)),
          );
          camera.up.set(0, 1, 0).transformDirection(frame);
          camera.lookAt(at(0, 0, 0));
          camera.updateMatrixWorld();
          for (tiles.update(); isLoading(tiles); tiles.update()) {
            await new Promise(requestAnimationFrame);
            if (failure) throw failure;
          }
          renderer.render(scene, camera);
          return [...tiles.visibleTiles].map(({ content }) => content.uri);
        },
        pick() {
          const ray = new three.Raycaster(
            at(0, 0, 100),
            new three.Vector3(0, 0, -1).transformDirection(frame),
          );
          const [{ object, face, distance }] = ray.intersectObject(tiles.group);
          return { index: object.geometry.attributes._building.getX(face.a), distance };
        },
      };
    },
    { url, roof, example },
  );
  await checkDescent(page, 'three', (...view) =>
    viewer.evaluate((viewer, view) => viewer.fly(...view), view),
  );
  const { index, distance } = await viewer.evaluate((viewer) => viewer.pick());
  assert.equal(index, roof.index);
  assert.ok(Math.abs(distance - 100) < 8, `the roof is ${distance} m below`);
});

test('CesiumJS goes down to the streets, with compression', IN_BROWSER, async (t) => {
  const { page, url, roof } = await visit(t);
  await page.addScriptTag({ url: '/cesium/Build/Cesium/Cesium.js' });
  const viewer = await page.evaluateHandle(
    async ({ url, roof }) => {
      const { Cesium } = globalThis;
      const node = Object.assign(document.createElement('div'), { id: 'globe' });
      const { scene, camera } = new Cesium.CesiumWidget(document.body.appendChild(node), {
        ...{ globe: false, skyBox: false, skyAtmosphere: false, msaaSamples: 1, useDefaultRenderLoop: false },
        creditContainer: document.createElement('div'),
      });
      scene.backgroundColor = Cesium.Color.MAGENTA;
      const noon = Cesium.JulianDate.fromIso8601('2026-06-21T13:00:00Z');
      const tileset = scene.primitives.add(await Cesium.Cesium3DTileset.fromUrl(url));
      const failures = [];
      let shown = [];
      tileset.tileFailed.addEventListener(({ message }) => failures.push(message));
      tileset.tileVisible.addEventListener(({ content }) => shown.push(content.url));
      scene.renderError.addEventListener((_, error) => failures.push(String(error)));
      const target = Cesium.Cartesian3.fromDegrees(roof.east, roof.north, roof.height);
      return {
        async fly(distance, pitch) {
          camera.lookAt(target, new Cesium.HeadingPitchRange(0, Cesium.Math.toRadians(-pitch), distance));
          for (let calm = 0; calm < 3; calm = tileset.tilesLoaded ? calm + 1 : 0) {
            await new Promise((resolve) => setTimeout(resolve, 100));
            shown = [];
            scene.initializeFrame();
            scene.render(noon);
            if (failures.length > 0) throw new Error(failures.join());
          }
          return shown;
        },
        pick() {
          const point = scene.pickPosition(new Cesium.Cartesian2(innerWidth / 2, innerHeight / 2));
          return Cesium.Cartesian3.distance(point, target);
        },
      };
    },
    { url: `${url}&compress=true`, roof },
  );
  await checkDescent(page, 'cesium', (...view) =>
    viewer.evaluate((viewer, view) => viewer.fly(...view), view),
  );
  const miss = await viewer.evaluate((viewer) => viewer.pick());
  assert.ok(miss < 8, `the roof is ${miss} m from its place`);
});

test('every level is valid glTF, with its textures', async (t) => {
  const server = await serve(t);
  const job = await server.run(TOWN);
  let count = 0;
  for (const query of ['', '?compress=true&flat=true']) {
    const { root: top } = (await fetchOk(server, job.links.tileset + query)).json;
    for await (const { tile } of walkTiles(server, top, toward(query ? [1100, 500] : [0, 0]))) {
      const fetchImage = async (url) =>
        new Uint8Array((await fetchOk(server, new URL(url, tile.content.uri).href)).bytes);
      await assertValidGlb((await fetchOk(server, tile.content.uri)).bytes, fetchImage);
      count++;
    }
  }
  assert.equal(count, 10);
});
