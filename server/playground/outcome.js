// The side panel: how the job went, its downloads, and ways to repeat it.
import { button, byId, element, fill, openPanel, titleOf, toast } from './dom.js';

/** @typedef {import('../sprawl.js').JobDocument} JobDocument */

/** @param {unknown} value */
function figure(value) {
  if (typeof value !== 'number') return value === null ? 'none' : JSON.stringify(value);
  const isPlain = Number.isInteger(value) || Math.abs(value) >= 1000;
  if (value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) > 1e15)) return value.toExponential(3);
  return value.toLocaleString('en', isPlain ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

/** @param {[string, string][]} pairs */
function facts(pairs) {
  return element(
    'dl',
    {},
    pairs.flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, value)]),
  );
}

/** @param {JobDocument} job */
export function showProgress(job) {
  const stage =
    job.status === 'queued' ? `queued, number ${job.queue_position}` : (job.progress.stage ?? 'starting');
  byId('stage-name').textContent = titleOf(stage);
  /** @type {HTMLProgressElement} */ (document.querySelector('progress')).value = job.progress.fraction;
}

/** @param {string} text */
export function showStatus(text) {
  byId('status').textContent = text;
}

// The clipboard is only open to pages on HTTPS or localhost.
/**
 * @param {string} what
 * @param {string} text
 */
async function copy(what, text) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied the ${what}`);
  } catch {
    openPanel(`Copy the ${what}`, element('pre', {}, text));
  }
}

/**
 * @param {import('./stage.js').Job} job
 * @param {Record<string, {description: string}>} formats
 * @param {Record<'curl' | 'javascript' | 'link', () => string>} texts
 */
export function showOutcome(job, formats, texts) {
  const downloads = Object.entries(formats).map(([format, { description }]) =>
    element(
      'a',
      { class: 'button', href: job.url(format, { download: true }), title: description, download: true },
      format,
    ),
  );
  showStatus(`${figure(job.timings.compute_ms)} ms on the ${job.device?.toUpperCase()}`);
  fill(
    byId('facts'),
    job.warnings.map(({ detail }) => element('p', { class: 'warning' }, detail)),
    element('h3', {}, 'Download'),
    element('div', { class: 'row', id: 'downloads' }, downloads),
    element('h3', {}, 'Repeat it'),
    element(
      'div',
      { class: 'row' },
      button('Copy as curl', () => copy('command', texts.curl())),
      button('Copy as JavaScript', () => copy('code', texts.javascript())),
      button('Copy link', () => copy('link', texts.link())),
    ),
    element('h3', {}, 'Summary'),
    facts(Object.entries(job.summary ?? {}).map(([name, value]) => [titleOf(name), figure(value)])),
    element('h3', {}, 'Timings'),
    facts(
      Object.entries(job.timings).map(([name, ms]) => [titleOf(name.replace('_ms', '')), `${figure(ms)} ms`]),
    ),
    element('h3', {}, 'Digest'),
    element('code', { id: 'digest' }, job.digest),
  );
}
