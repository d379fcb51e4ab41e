// Drives Chromium, and fails a test whose page logs an error or calls another host.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';

const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);

const DESKTOP = { width: 1440, height: 900 };
const LAPTOP = { width: 1160, height: 640 }; // without a graphics card, every pixel slows a test

export const withoutChromium = !executablePath && 'chromium is not installed';

/**
 * Opens a browser, then runs `startServers`, which resolves to the only origins that the page may call. That order
 * closes the page before its servers stop. `expected` matches console errors that the test brings about.
 */
export async function openPage(t, startServers, { expected, ...options } = {}) {
  const browser = await chromium.launch({
    executablePath,
    args: ['--enable-unsafe-swiftshader', '--disable-quic'],
  });
  t.after(() => browser.close());
  const origins = await startServers();
  const page = await browser.newPage({
    viewport: process.env.SPRAWL_SCREENSHOTS ? DESKTOP : LAPTOP,
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  const faults = [];
  page.setDefaultTimeout(60_000);
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on(
    'console',
    (message) => message.type() === 'error' && !expected?.test(message.text()) && faults.push(message.text()),
  );
  page.on('request', (request) => {
    const url = request.url();
    if (!/^(blob|data):/.test(url) && !origins.includes(new URL(url).origin)) faults.push(`called ${url}`);
  });
  t.after(() => assert.deepEqual(faults, [])); // last, since a hook that throws skips the rest
  return page;
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
}

/** Saves a screenshot for a person to look at, if $SPRAWL_SCREENSHOTS names a folder. */
export async function screenshot(page, name) {
  if (!process.env.SPRAWL_SCREENSHOTS) return;
  await page.waitForFunction(() =>
    [...document.querySelectorAll('#gallery img')].every((image) => image.src.startsWith('blob:')),
  );
  await page.screenshot({ path: join(process.env.SPRAWL_SCREENSHOTS, `${name}.png`), fullPage: true });
}
