// Flying down into, and walking through, a city in the playground.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';

import { serve, until } from '../e2e/support/server.mjs';
import { withoutThree } from '../e2e/support/three.mjs';
import { openPage } from './browser.mjs';
import { User, holdGallery, link, test, visit } from './playground.mjs';

const VILLAGE = { seed: 3, landscape: 'plain', world_width: 700, buildings: true };
const walkTest = (name, body) => test(name, body, withoutThree);

async function beginWalk(t) {
  const visitor = await visit(t, { hash: link('road', VILLAGE), viewport: { width: 960, height: 560 } });
  const job = await visitor.user.next();
  await visitor.user.choose('Walk');
  await visitor.page.locator('#stage[data-shows=walk]').waitFor();
  const city = (await visitor.server.request('GET', `/v1/jobs/${job.id}/result.json`)).json;
  return { ...visitor, city };
}

/** Where the walker is and looks, by the options with which a picture would be downloaded. */
async function eyeOf(user) {
  await user.press('png');
  const pointOf = async (name) => (await user.page.inputValue(`#option-${name}`)).split(',').map(Number);
  const [eye, target] = [await pointOf('eye'), await pointOf('look_at')];
  assert.equal(await user.page.inputValue('#option-detail'), 'streets');
  await user.press('Close');
  return { eye, target };
}

function toSegment([x, y], from, to) {
  const [east, north] = [to[0] - from[0], to[1] - from[1]];
  const share = ((x - from[0]) * east + (y - from[1]) * north) / (east ** 2 + north ** 2);
  const held = Math.min(Math.max(share, 0), 1);
  return Math.hypot(from[0] + held * east - x, from[1] + held * north - y);
}

const isInside = (point, corners) =>
  corners.every((from, index) => {
    const to = corners[(index + 1) % corners.length];
    return (to[0] - from[0]) * (point[1] - from[1]) > (to[1] - from[1]) * (point[0] - from[0]);
  });

async function hold(page, keys, ms) {
  await page.locator('#city').focus();
  for (const key of keys) await page.keyboard.down(key);
  await page.waitForTimeout(ms);
  for (const key of keys) await page.keyboard.up(key);
}

walkTest('a walk starts on a road under a sky, and the keys go the way that one looks', async (t) => {
  const { page, user, city } = await beginWalk(t);
  const { eye, target } = await eyeOf(user);
  const place = (id) => [city.nodes[id].x, city.nodes[id].y];
  assert.ok(
    city.edges.some((edge) => toSegment(eye, place(edge.source), place(edge.target)) < edge.width / 2),
  );

  const { width, height, at } = await user.pixels();
  const bluest = (share) =>
    Math.max(
      ...Array.from({ length: width }, (_, x) => at(x, Math.floor(share * height))).map(
        ([red, , blue]) => blue - red,
      ),
    );
  assert.ok(bluest(0.35) > 25 && bluest(0.45) > 15, 'there is sky over the road');
  assert.ok(Math.max(...at(Math.floor(width / 2), Math.floor(0.62 * height))) < 140, 'and asphalt underfoot');

  const ahead = await until(async () => {
    await hold(page, ['w'], 400);
    const now = (await eyeOf(user)).eye;
    return Math.hypot(now[0] - eye[0], now[1] - eye[1]) > 0.5 && now;
  }, 'a step');
  assert.ok(toSegment(ahead, eye, target) < 0.2);

  await user.drag([0.3, 0.5], [0.7, 0.5], { on: '#city' });
  const turned = await eyeOf(user);
  assert.ok(toSegment(turned.target, eye, target) > 20);
});

walkTest('nobody walks into a building, and a changed city keeps the place', async (t) => {
  const { page, user, city } = await beginWalk(t);
  for (let stretch = 0; stretch < 2; stretch++) {
    await hold(page, ['Shift', 'd'], 1200);
    const { eye } = await eyeOf(user);
    assert.ok(!city.buildings.some(({ footprint }) => isInside(eye, footprint)));
  }
  const before = (await eyeOf(user)).eye;
  await user.enter('param-max_building_height', 6);
  await user.next();
  const after = (await eyeOf(user)).eye;
  assert.ok(Math.hypot(after[0] - before[0], after[1] - before[1]) < 60);
});

/** A server with a key, behind a proxy that passes on only what is under /sprawl/. */
async function serveBehindPrefix(t) {
  const proxy = http.createServer((request, response) => {
    if (!request.url.startsWith('/sprawl/')) return response.writeHead(404).end();
    const { method, headers } = request;
    const onward = http.request(server.url + request.url, { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward).on('error', () => response.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.after(() => proxy.close().closeAllConnections());
  const origin = `http://127.0.0.1:${proxy.address().port}`;
  const server = await serve(t, ['--api-key=secret', `--public-url=${origin}/sprawl`], { key: 'secret' });
  return { server, origin };
}

walkTest('behind a prefix and with a key, one goes from the map through the air into a street', async (t) => {
  let server, origin;
  const start = async () => [({ server, origin } = await serveBehindPrefix(t)).origin];
  const page = await openPage(t, start, { viewport: { width: 900, height: 480 }, expected: /401/ });
  const user = new User(page, server);
  const statuses = new Map();
  page.on(
    'response',
    (reply) => reply.url().includes('/tiles/') && statuses.set(reply.url(), reply.status()),
  );
  const hasFetched = (pattern) => [...statuses.keys()].some((url) => pattern.test(url));
  await holdGallery(page);
  await page.goto(`${origin}/sprawl/${link('road', { ...VILLAGE, world_width: 3000, max_edges: 300 })}`);
  await user.enter('key', 'secret');
  await user.next();
  assert.ok(hasFetched(/mvt/) && !hasFetched(/tileset/));

  await user.choose('3D');
  assert.ok(hasFetched(/3d\/0\/0\/0.glb/) && !hasFetched(/3d\/4\//));
  const { x, y } = await user.spot([0.4, 0.55], '#city');
  await page.mouse.dblclick(x, y);
  const { zoom, center_x, center_y } = (await user.download('png')).options;
  assert.ok(zoom > 4 && center_x < 1300, `${zoom} at ${center_x}`);

  await user.choose('Walk');
  const { eye } = await eyeOf(user);
  assert.ok(Math.hypot(eye[0] - center_x, eye[1] - center_y) < 600);
  assert.ok(hasFetched(/3d\/4\/.*glb/) && hasFetched(/3d\/colors/));
  assert.ok([...statuses.values()].every((status) => status < 300));
});
