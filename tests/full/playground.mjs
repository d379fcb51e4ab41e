// The playground in a real browser against a real server, driven by real input events.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as anyTest } from 'node:test';
import { scratch } from '../e2e/support/cli.mjs';
import { serve, until } from '../e2e/support/server.mjs';
import { openPage, withoutChromium } from './browser.mjs';

export const test = (name, body, skip = false) => anyTest(name, { skip: withoutChromium || skip }, body);

/** The form in which release 0.1.0 wrote its links. */
export const link = (type, params) => `#${new URLSearchParams({ type, params: JSON.stringify(params) })}`;

export const TOWN = { seed: 5, world_width: 2000 };
export const ENDLESS_WIDTH = 300_000; // a city of this width is still growing when a test has done with it
export const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };

/** What Chromium logs while the server is away. */
export const OUTAGE = /ERR_(CONNECTION|INCOMPLETE|EMPTY|FAILED|SOCKET)|503/;

/** Writes a file for the user to choose or drop, and returns its path. */
export function fileOf(name, contents) {
  const path = join(scratch(), name);
  writeFileSync(path, contents);
  return path;
}

export class User {
  #lastId;

  constructor(page, server, devtools) {
    Object.assign(this, { page, server, devtools });
  }

  /** Waits until the stage shows the result of the settings, and resolves to its job. */
  async current(isWanted = () => true) {
    this.#lastId = await until(async () => {
      const { standing, job } = await this.page.locator('#stage').evaluate((node) => ({ ...node.dataset }));
      return standing === 'current' && isWanted(job) && job;
    }, 'a current result');
    return this.server.poll({ id: this.#lastId });
  }

  /** The same, for another job than the last. */
  next() {
    const last = this.#lastId;
    return this.current((id) => id !== last);
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  press(name) {
    return this.button(name).click();
  }

  unfold(group) {
    return this.page.locator('#form summary', { hasText: group }).first().click();
  }

  /** Types over what a field holds, key by key. */
  async type(id, text) {
    await this.page.locator(`#${id}`).click();
    await this.page.keyboard.press('Control+A');
    await this.page.keyboard.type(String(text));
  }

  async enter(id, text) {
    await this.type(id, text);
    await this.page.keyboard.press('Enter');
  }

  sees(selector, text) {
    return this.page.locator(selector, { hasText: text }).first().waitFor();
  }

  /** The stage as it looks, without what floats over it. */
  look() {
    return this.page
      .locator('#stage')
      .screenshot({ mask: [this.page.locator('#above, #below, #reset-view')], maskColor: 'grey' });
  }

  /** The same as `{width, height, at(x, y)}`, which gives red, green and blue. The browser decodes it. */
  async pixels() {
    const { width, height, data } = await this.page.evaluate(
      async (png) => {
        const image = await createImageBitmap(new Blob([png]));
        const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
        context.drawImage(image, 0, 0);
        const { width, height, data } = context.getImageData(0, 0, image.width, image.height);
        return { width, height, data: new Uint8Array(data.buffer) };
      },
      new Uint8Array(await this.look()),
    );
    return { width, height, at: (x, y) => data.subarray(4 * (y * width + x)).subarray(0, 3) };
  }

  /** The place in the window that lies at shares of an element's width and height. */
  async spot([x, y], selector = '#sheet') {
    const box = await this.page.locator(selector).boundingBox();
    return { x: box.x + box.width * x, y: box.y + box.height * y };
  }

  async moveTo(place, selector, steps = 1) {
    const { x, y } = await this.spot(place, selector);
    await this.page.mouse.move(x, y, { steps });
  }

  async drag(from, to, { on, button } = {}) {
    await this.moveTo(from, on);
    await this.page.mouse.down({ button });
    await this.moveTo(to, on, 4);
    await this.page.mouse.up({ button });
  }

  /** Drags through each of some places in turn. */
  async trace([first, ...rest]) {
    await this.moveTo(first);
    await this.page.mouse.down();
    for (const place of rest) await this.moveTo(place);
    await this.page.mouse.up();
  }

  /** Presses buttons over the stage, such as a tool and then its paint. */
  async choose(...names) {
    for (const name of names)
      await this.page.locator('#tools').getByRole('button', { name, exact: true }).click();
    await this.current();
  }

  click(place, options) {
    return this.drag(place, place, options);
  }

  /** `type` is touchStart, touchMove, touchEnd or touchCancel, and `places` are those of the fingers still down. */
  async touch(type, ...places) {
    const touchPoints = await Promise.all(
      places.map(async (place, id) => ({ ...(await this.spot(place, '#stage')), id })),
    );
    await this.devtools.send('Input.dispatchTouchEvent', { type, touchPoints });
  }

  /** Drags files in from outside the window, and lets go after so many moves over an element. */
  async drop(paths, selector = '#stage', moves = 3) {
    await this.page.locator(selector).scrollIntoViewIfNeeded();
    const data = { items: [], files: [paths].flat(), dragOperationsMask: 1 };
    const { x, y } = await this.spot([0.5, 0.3], selector);
    for (const [step, type] of ['dragEnter', ...Array(moves).fill('dragOver'), 'drop'].entries())
      await this.devtools.send('Input.dispatchDragEvent', { type, x: x + step, y, data });
  }

  async copied(name) {
    await this.press(name);
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Resolves to the options and the bytes of the file that `act` makes the browser save. */
  async saved(act) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), act()]);
    const options = Object.fromEntries(new URL(download.url()).searchParams);
    delete options.download;
    return { options, bytes: readFileSync(await download.path()) };
  }

  /** Downloads a format that has options, leaving them as they are offered. */
  async download(format) {
    await this.press(format);
    return this.saved(() => this.press('Download'));
  }

  /** The jobs that are not the gallery's, newest first. */
  async jobs() {
    const { jobs } = (await this.server.get('/v1/jobs?limit=1000')).json;
    return jobs.filter(({ label }) => !label?.startsWith('gallery'));
  }

  runningJob() {
    return until(async () => (await this.jobs()).find(({ status }) => status === 'running'));
  }

  /** Asserts that no figure or download is offered, and that any picture is marked as not the settings' own. */
  async assertNoResult() {
    assert.match(await this.page.getAttribute('#stage', 'data-standing'), /earlier|empty/);
    assert.equal(await this.page.textContent('#facts'), '');
  }

  /** Stops the server, and resolves to a function that starts it again at the same address. */
  async stopServer(signal = 'SIGKILL') {
    await this.server.stop(signal);
    return () => this.server.restart(signal, { port: this.server.port });
  }
}

/** The gallery's jobs take longer than most tests, so they are left unanswered unless a test wants them. */
export function holdGallery(page) {
  return page.route(
    '**/v1/jobs',
    (route) => route.request().postData()?.includes('"gallery: ') || route.fallback(),
  );
}

/** The page then behaves as if the build had not fetched that library. */
export function withhold(page, library) {
  return page.route(`**/${library}`, (route) =>
    route.fulfill({ contentType: 'text/javascript', body: 'export {};' }),
  );
}

/**
 * Starts a server and opens its page. `before` is given the user while the page is still blank. MapLibre is slow
 * without a graphics card, so a map is a picture unless the test `hasTiles`.
 */
export async function visit(
  t,
  { args, key, hash = link('road', TOWN), before, hasGallery, hasTiles, ...options } = {},
) {
  let server;
  const page = await openPage(t, async () => [(server = await serve(t, args, { key })).url], options);
  const user = new User(page, server, await page.context().newCDPSession(page));
  if (!hasGallery) await holdGallery(page);
  if (!hasTiles) await withhold(page, 'maplibre.js');
  await before?.(user);
  await page.goto(`${server.url}/${hash}`);
  return { user, page, server };
}
