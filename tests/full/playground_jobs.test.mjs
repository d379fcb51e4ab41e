// The playground never passes off one job as another's: cancels, refusals, keys, outages and Recent.
import assert from 'node:assert/strict';
import { until } from '../e2e/support/server.mjs';
import { assertAccessible } from './browser.mjs';
import { ENDLESS_WIDTH, OUTAGE, TOWN, fileOf, link, test, visit } from './playground.mjs';

const KEYS = ['first-secret-of-the-test', 'second-secret-of-the-test'];

test('a change cancels the job that it replaces, and a cancel leaves nothing as if current', async (t) => {
  const { server, page, user } = await visit(t);
  await user.next();
  await user.enter('param-world_width', ENDLESS_WIDTH);
  const replaced = await user.runningJob();
  assert.ok(await page.locator('#facts').evaluate((node) => node.inert));
  await user.enter('param-world_width', 3000);
  const small = await user.next();
  assert.equal(small.params.world_width, 3000);
  assert.equal((await server.wait(replaced)).status, 'canceled');

  await user.enter('param-world_width', ENDLESS_WIDTH);
  const stopped = await user.runningJob();
  await page.waitForFunction(() => document.querySelector('progress').position > 0);
  await user.press('Cancel');
  assert.equal((await server.wait(stopped)).status, 'canceled');
  await user.assertNoResult();
  assert.ok(await page.getByText('An earlier result').isVisible());
  await assertAccessible(page);

  await user.press('Retry');
  assert.notEqual((await user.runningJob()).id, stopped.id);
  await user.press('Cancel');
  await user.press('Back to this result');
  assert.equal((await user.current()).id, small.id);
  assert.equal(await page.inputValue('#param-world_width'), String(small.params.world_width));
});

test('a refused file leaves nothing as if current', async (t) => {
  const { page, user } = await visit(t, { hash: link('hull', {}), expected: /422/ });
  await user.next();
  await user.drop(fileOf('letter.txt', 'Dear reader,\nthere are no points here.\n'));
  await user.sees('#param-points-error', '“Points”');
  await user.assertNoResult();
  await user.press('Coral');
  assert.equal(await page.getAttribute('#stage', 'data-shows'), '');
});

test('typing 5000 where the most is 2000 grows nothing', async (t) => {
  const { page, user } = await visit(t, { before: ({ page }) => page.clock.install() });
  const first = await user.next();
  await page.clock.pauseAt(Date.now() + 60_000);
  await user.type('param-street_length', '');
  for (const digit of '5000') {
    await page.keyboard.press(digit);
    await page.clock.runFor(400);
  }
  await page.keyboard.press('Tab');
  await page.clock.runFor(5000);
  await page.clock.resume();
  assert.equal(await page.textContent('#param-street_length-error'), 'The most is 2000.');
  await user.assertNoResult();

  await user.enter('param-seed', 6);
  assert.equal(await page.inputValue('#param-street_length'), '5000');
  await user.type('param-street_length', 150); // it counts after a pause, without Enter
  const mended = await user.next();
  assert.deepEqual([mended.params.street_length, mended.params.seed], [150, 6]);
  assert.deepEqual(
    (await user.jobs()).map(({ id }) => id),
    [mended.id, first.id],
  );
});

test('a job that finishes during an outage is shown afterwards', async (t) => {
  const { server, page, user } = await visit(t, { hasTiles: true, args: ['--cpu-jobs=1'], expected: OUTAGE });
  await user.next();
  const blocker = await server.start({ type: 'road', params: { world_width: ENDLESS_WIDTH } });
  await user.enter('param-world_width', 30_000);
  await user.sees('#stage-name', 'Queued');
  const [queued] = await user.jobs();
  await user.stopServer();
  await user.sees('#problem', 'The server cannot be reached');
  await user.assertNoResult();

  // The job ends on a server that the page cannot find.
  const { port } = server;
  await server.restart('SIGKILL', { port: 0 });
  await server.delete(`/v1/jobs/${blocker.id}`);
  assert.equal((await server.wait(queued)).status, 'succeeded');
  await server.restart('SIGTERM', { port });
  assert.equal((await user.next()).id, queued.id);
  assert.equal(await page.textContent('#problem'), '');
  assert.match(await page.textContent('#status'), /ms on the/);
});

test('a change made during an outage is grown once, and Retry does not wait', async (t) => {
  const { page, user } = await visit(t, { expected: OUTAGE, before: ({ page }) => page.clock.install() });
  await user.next();
  const startServer = await user.stopServer('SIGTERM');
  await user.enter('param-seed', 9);
  await user.sees('#problem', 'The server cannot be reached');
  // With the clock stopped, only the button can end the pause. The client's own pause comes first, and is short.
  await page.clock.pauseAt(Date.now() + 60_000);
  await startServer();
  await until(async () => {
    await user
      .button('Retry')
      .click({ timeout: 100 })
      .catch(() => {});
    await page.clock.runFor(5);
    return (await user.jobs()).length > 1;
  });
  await page.clock.resume();
  assert.equal((await user.next()).params.seed, 9);
  assert.equal((await user.jobs()).length, 2);
});

test('a job that is canceled during an outage does not run on afterwards', async (t) => {
  const { server, user } = await visit(t, {
    hash: link('road', { world_width: ENDLESS_WIDTH }),
    expected: OUTAGE,
  });
  const job = await user.runningJob();
  await user.sees('#stage-name', /^(?!Sending)/);
  const startServer = await user.stopServer();
  await user.sees('#problem', 'The server cannot be reached');
  await user.press('Cancel');
  await startServer();
  assert.equal((await server.wait(job)).status, 'canceled');
});

test('a page that opens before the server is ready starts once it is', async (t) => {
  const before = ({ page }) => page.route('**/readyz', (route) => route.abort());
  const { page, user } = await visit(t, { before, expected: OUTAGE });
  await user.sees('#problem', 'This page keeps trying');
  await page.unroute('**/readyz');
  assert.equal((await user.next()).params.seed, TOWN.seed);
});

test('the key dialog closes, takes a key in curly quotes, and a new key starts afresh', async (t) => {
  const { server, page, user } = await visit(t, {
    args: [`--api-key=${KEYS}`],
    key: KEYS[0],
    expected: /401/,
  });
  const dialog = page.locator('#key-dialog');
  async function giveKey(key) {
    if (await dialog.isHidden()) await user.press('Key');
    await page.keyboard.insertText(key);
    await page.keyboard.press('Enter');
  }
  await user.sees('#key-reason', 'This server needs a key.');
  await assertAccessible(page);
  for (const close of [
    () => user.press('Close'),
    () => page.keyboard.press('Escape'),
    () => page.mouse.click(5, 400),
  ]) {
    await close();
    await dialog.waitFor({ state: 'hidden' });
    await user.press('Enter a key');
  }
  await giveKey('sec→ret');
  await user.sees('#key-error', 'A key cannot hold “→”');
  await page.keyboard.press('Control+A');
  await giveKey(` “${KEYS[0]}” `);
  await user.next();
  assert.ok(!page.url().includes(KEYS[0]));

  // An earlier release stored the key as it was pasted.
  await page.evaluate((key) => sessionStorage.setItem('sprawl-key', `“${key}”`), KEYS[0]);
  await page.reload();
  await user.next();

  await user.drop(fileOf('corners.csv', 'x,y\n0,0\n4,0\n4,3\n'));
  await user.next();
  await giveKey('not-a-key-of-this-server');
  await user.sees('#key-reason', 'The server does not know this key.');
  await user.assertNoResult();
  assert.equal(await page.getAttribute('#stage', 'data-standing'), 'empty');
  server.key = KEYS[1];
  await giveKey(KEYS[1]);
  assert.equal((await user.next()).summary.area, 6);
});

test("leaving somebody else's job lets it run on", async (t) => {
  const { server, page, user } = await visit(t);
  await user.next();
  const theirs = await server.start({
    type: 'road',
    params: { world_width: ENDLESS_WIDTH },
    label: 'overnight',
  });
  await user.press('Recent');
  await page.getByRole('button', { name: /overnight/ }).click();
  await page.locator('progress[value]').waitFor();
  assert.equal(await page.inputValue('#param-world_width'), String(ENDLESS_WIDTH));
  await user.press('A grid city');
  await user.next();
  assert.match((await server.poll(theirs)).status, /running|succeeded/);
});

test("Recent tells its rows apart, gathers a slider's jobs, and keeps labels as text", async (t) => {
  const { server, page, user } = await visit(t);
  const first = await user.next();
  const slider = '[aria-label="Street length slider"]';
  await page.locator(slider).scrollIntoViewIfNeeded();
  await user.moveTo([0.45, 0.5], slider);
  await page.mouse.down();
  const slid = [];
  for (const x of [0.5, 0.55, 0.6, 0.65]) {
    await user.moveTo([x, 0.5], slider);
    slid.push(await user.next());
  }
  await page.mouse.up();
  await user.drop(fileOf('<b>wells.csv', 'x,y\n0,0\n4,0\n4,3\n'));
  await user.next();
  const label = '<img src=x onerror="document.title=1"><b>bold</b>';
  await server.run({ type: 'coral', params: { particles: 300 }, label });

  await user.press('Recent');
  const rows = page.locator('#recent > li > button');
  await rows.last().locator('img[src^="blob:"]').waitFor();
  const texts = await rows.allTextContents();
  assert.equal(texts.length, 4);
  assert.ok(texts[0].includes(label) && texts[0].includes('Particles 300'));
  assert.match(texts[1], /Hull<b>wells\.csv.*Vertices\s3/);
  assert.ok(texts[2].includes(`Seed 5 · World width 2000 · Street length ${slid[3].params.street_length}`));
  assert.equal(await page.locator('#panel b, #panel img[src=x]').count(), 0);
  await assertAccessible(page);

  await page.getByText(/\d earlier attempts/).click();
  await page.locator(`#recent [data-job="${slid[0].id}"]`).click();
  assert.equal((await user.next()).id, slid[0].id);
  await user.press('Recent');
  await rows.last().click();
  assert.equal((await user.next()).id, first.id);
  assert.equal(await page.inputValue('#param-world_height'), '');
});
