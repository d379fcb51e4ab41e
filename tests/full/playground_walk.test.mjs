// Walking through a city in the playground.
import assert from 'node:assert/strict';

import { until } from '../e2e/support/server.mjs';
import { withoutThree } from '../e2e/support/three.mjs';
import { link, test, visit } from './playground.mjs';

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
