// The list of recent jobs, each a click from the stage.
import { SprawlError } from '../sprawl.js';
import { closePanel, element, fill, openPanel } from './dom.js';
import { NO_BREAK, summaryFigures } from './figures.js';
import { blankThumbnail, showThumbnail } from './gallery.js';
import { listRecent } from './recent_jobs.js';
import { countOf, describeEdits, describeInput, describeRevisions, faultsOf, titleOf } from './wording.js';

/** @typedef {import('./playground.js').Playground} Playground */
/** @typedef {import('./recent_jobs.js').Attempt} Attempt */

/** @type {Record<string, string[] | undefined>} The figures that tell one result from another. */
const TELLING = {
  road: ['Total length', 'Blocks'],
  coral: ['Particles', 'Size'],
  hull: ['Points', 'Vertices'],
  closest_pair: ['Points', 'Distance'],
  collider: ['Parts', 'Deviation'],
  segment: ['Regions'],
};

/**
 * @param {Attempt} attempt
 * @param {import('./state.js').JobType} type
 */
function describeSettings({ settings }, type) {
  const parts = Object.entries(settings.params).map(([name, value]) => {
    if (name === 'edits') return describeEdits(value);
    if (type.schema.properties[name]?.['x-kind'] === 'input') return describeInput(value);
    return value === true ? titleOf(name) : `${titleOf(name)} ${[value].flat(2).join(', ')}`;
  });
  if (settings.revisions) parts.push(describeRevisions(settings.revisions));
  return parts.join(' · ') || 'The defaults';
}

/**
 * @param {Attempt} attempt
 * @param {import('./state.js').JobType} type
 */
function describeResult({ job }, type) {
  if (job.error) return `Failed. ${faultsOf(new SprawlError(job.error), type.schema.properties)[0].text}`;
  if (job.status !== 'succeeded') return titleOf(job.status);
  const figures = summaryFigures(job).filter(({ label }) => TELLING[job.type]?.includes(label));
  return figures
    .map(({ label, parts }) => `${label} ${parts.join(', ')}`.replaceAll(' ', NO_BREAK))
    .join(' · ');
}

/** @param {string} time */
function describeTime(time) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, { dateStyle: isToday ? undefined : 'medium', timeStyle: 'short' });
}

/**
 * @param {Playground} playground
 * @param {Attempt} attempt
 * @param {HTMLImageElement} [image]
 */
function rowOf(playground, attempt, image) {
  const { job, settings } = attempt;
  const type = playground.typeNamed(job.type);
  function onclick() {
    closePanel();
    playground.open(settings, { job });
  }
  const title = element('strong', {}, titleOf(job.type), job.label && `: ${job.label}`);
  const lines = [describeSettings(attempt, type), describeResult(attempt, type)];
  return element(
    'button',
    { type: 'button', class: 'job quiet', onclick, 'data-job': job.id },
    image,
    element(
      'span',
      { class: 'lines' },
      image && title,
      lines.map((line) => element('span', { title: line }, line)),
    ),
    element('time', { datetime: job.created_at }, describeTime(job.created_at)),
  );
}

/**
 * @param {Playground} playground
 * @param {Attempt[]} entry
 * @param {HTMLImageElement} image
 */
function itemOf(playground, [latest, ...earlier], image) {
  const summary = element('summary', {}, countOf(earlier.length, 'earlier attempt'));
  const more =
    earlier.length > 0 &&
    element(
      'details',
      {},
      summary,
      earlier.map((each) => rowOf(playground, each)),
    );
  return element('li', {}, rowOf(playground, latest, image), more);
}

/** @param {Playground} playground */
export async function openRecent(playground) {
  const entries = await listRecent(playground.sprawl, playground.types);
  const images = entries.map(blankThumbnail);
  const list = element('ul', { id: 'recent' });
  fill(
    list,
    entries.map((entry, index) => itemOf(playground, entry, images[index])),
  );
  const closing = openPanel(
    'Recent jobs',
    entries.length > 0 ? list : element('p', {}, 'There are none yet.'),
  );
  // Pictures are asked for one at a time, to leave the server free. A row is of use without its own.
  for (const [index, [{ job }]] of entries.entries())
    if (job.status === 'succeeded' && !closing.aborted)
      await showThumbnail(images[index], job, closing).catch(() => {});
}
