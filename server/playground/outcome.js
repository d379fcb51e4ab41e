// The side panel: the figures and downloads of the job for the present settings, and ways to repeat it.
import { button, byId, element, fill, openPanel, toast } from './dom.js';
import { downloadButtons, screenOptions } from './downloads.js';
import { figureList, milliseconds, summaryFigures } from './figures.js';
import { paramsOfRevision } from './revisions.js';
import { asCurl, asJavaScript } from './snippets.js';
import { hasFaultyDraft, isBusy, resultOf, showsResult } from './state.js';
import { reword, titleOf } from './wording.js';

/** @typedef {import('./playground.js').Playground} Playground */
/** @typedef {import('./state.js').Job} Job */
/** @typedef {import('./state.js').State} State */

const LONGEST_INLINE = 8192; // the server keeps longer data as a file, whose id makes for shorter code

/**
 * The clipboard is only open to pages on HTTPS or localhost.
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
 * @param {Playground} playground
 * @param {Job} job
 * @returns {import('./snippets.js').Recipe}
 */
function recipeFor(playground, job) {
  const { state, uploads, sprawl } = playground;
  const { params, revisions = [] } = state.settings;
  const first = Object.entries(params).map(([name, value]) => {
    const sent = uploads.withIds({ value }).value;
    // The job of a revision knows nothing of the first request.
    const isLong = revisions.length === 0 && JSON.stringify(sent ?? '').length > LONGEST_INLINE;
    return [name, sent === undefined || isLong ? job.params[name] : sent];
  });
  const canReplay = revisions.length === 0 || uploads.unsent(params).length === 0;
  return {
    baseUrl: sprawl.baseUrl,
    needsKey: Boolean(sprawl.apiKey),
    request: { type: job.type, params: canReplay ? Object.fromEntries(first) : job.params },
    revisions: canReplay ? revisions.map((revision) => paramsOfRevision(params, revision)) : [],
    options: screenOptions(playground, 'png'),
  };
}

/**
 * @param {Playground} playground
 * @param {Job} job
 */
function factsOf(playground, job) {
  const { type } = playground.state;
  const timings = Object.entries(job.timings).map(([name, time]) => ({
    label: titleOf(name.replace('_ms', '')),
    parts: [milliseconds(time)],
  }));
  return [
    ...job.warnings.map(({ detail }) =>
      element('p', { class: 'warning' }, reword(detail, type.schema.properties)),
    ),
    element('h3', {}, 'Download'),
    element('div', { class: 'row', id: 'downloads' }, downloadButtons(playground, job)),
    element('h3', {}, 'Repeat it'),
    element(
      'div',
      { class: 'row' },
      button('Copy link', () => copy('link', playground.link())),
      button('Copy as curl', () => copy('command', asCurl(recipeFor(playground, job)))),
      button('Copy as JavaScript', () => copy('code', asJavaScript(recipeFor(playground, job)))),
    ),
    element('h3', {}, 'Summary'),
    element('div', { id: 'summary' }),
    element('h3', {}, 'Timings'),
    figureList(timings),
    element('h3', {}, 'Digest'),
    element('code', { id: 'digest' }, job.digest),
  ];
}

/** @param {State} state */
function statusOf(state) {
  const job = resultOf(state);
  const { run } = state;
  if (job) return `${milliseconds(job.timings.compute_ms)} on the ${job.device?.toUpperCase()}`;
  if (hasFaultyDraft(state)) return 'None, until the settings are mended';
  if (isBusy(state)) return run.error ? 'Waiting for the server' : 'On its way…';
  if (run.status === 'asking') return 'None, until you have chosen';
  if (run.status === 'canceled') return 'None: the job was canceled';
  return run.job ? 'None: the job failed' : 'None: the request was refused';
}

/** @param {Playground} playground */
export function showOutcome(playground) {
  const facts = byId('facts');
  const { store } = playground;
  store.watch(
    (state) => [statusOf(state)],
    (state) => (byId('status').textContent = statusOf(state)),
  );
  // While a slider moves, the last job's facts stay in place, faded and out of reach, so the panel does not jump.
  const isBetween = (/** @type {State} */ state) =>
    isBusy(state) && !state.run.error && state.shown !== undefined;
  store.watch(
    (state) => [resultOf(state), !resultOf(state) && isBetween(state)],
    (state) => {
      const job = resultOf(state);
      facts.inert = !job;
      if (job || !isBetween(state)) fill(facts, job && factsOf(playground, job));
    },
  );
  store.watch(
    (state) => [resultOf(state), state.shown],
    (state) => {
      const job = resultOf(state);
      const further = (showsResult(state) && state.shown?.figures) || [];
      if (job) fill(byId('summary'), figureList([...summaryFigures(job), ...further]));
    },
  );
}
