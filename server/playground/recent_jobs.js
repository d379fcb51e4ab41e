// The newest jobs of this key, with the settings that made them. Those of one step are gathered into one entry.
import { GALLERY_LABEL } from './gallery.js';
import { readLink } from './links.js';
import { Notebook } from './storage.js';

/** @typedef {import('./state.js').Job} Job */
/** @typedef {import('./state.js').JobType} JobType */
/** @typedef {{hash: string, step: string}} Note */
/** @typedef {{job: Job, settings: import('./state.js').Settings}} Attempt */

const MOST_ENTRIES = 30;
const PAGE_SIZE = 200;
const MOST_PAGES = 5;
const LONGEST_NOTE = 4000; // characters; a longer link would crowd the others out of the browser's storage

/**
 * A job's document has every default filled in, so only the page knows which settings were the user's.
 * @type {Notebook<Note>}
 */
const notebook = new Notebook('jobs');

/**
 * @param {string} id
 * @param {string} link
 * @param {string} step
 */
export function noteJob(id, link, step) {
  const { hash } = new URL(link);
  notebook.write(id, { hash: hash.length > LONGEST_NOTE ? '' : hash, step });
}

/**
 * @param {Job} job
 * @param {Note | undefined} note
 * @param {JobType[]} types
 * @returns {import('./state.js').Settings}
 */
function settingsOf(job, note, types) {
  const noted = note?.hash ? readLink(note.hash, types) : undefined;
  if (noted && !noted.remark) return noted.settings;
  const properties = types.find(({ name }) => name === job.type)?.schema.properties;
  const own = Object.entries(job.params).filter(
    ([name, value]) => value !== null && value !== properties[name]?.default,
  );
  return { type: job.type, params: Object.fromEntries(own) };
}

/**
 * Jobs of one step, and repeats of one request, share an entry.
 * @param {Job[]} jobs
 * @param {JobType[]} types
 * @returns {Attempt[][]} Newest first, within an entry too.
 */
function gather(jobs, types) {
  const notes = notebook.read();
  /** @type {Map<string, Attempt[]>} By step, and by request. */
  const entries = new Map();
  for (const job of jobs) {
    if (job.status === 'canceled' || job.label?.startsWith(GALLERY_LABEL)) continue;
    const note = notes.get(job.id);
    const request = JSON.stringify([job.type, job.label, job.params]);
    const step = note?.step ?? request;
    const entry = entries.get(step) ?? entries.get(request) ?? [];
    if (entry.length === 0) entries.set(request, entry).set(step, entry);
    entry.push({ job, settings: settingsOf(job, note, types) });
  }
  return [...new Set(entries.values())];
}

/**
 * @param {import('../sprawl.js').Sprawl} sprawl
 * @param {JobType[]} types
 */
export async function listRecent(sprawl, types) {
  /** @type {Job[]} */
  const jobs = [];
  /** @type {Attempt[][]} */
  let entries = [];
  /** @type {string | undefined} */
  let cursor;
  for (let pages = 0; pages < MOST_PAGES && entries.length <= MOST_ENTRIES; pages++) {
    const page = await sprawl.jobs({ limit: PAGE_SIZE, cursor });
    jobs.push(...page.jobs);
    entries = gather(jobs, types);
    if (!page.next_cursor) break;
    cursor = page.next_cursor;
  }
  return entries.slice(0, MOST_ENTRIES);
}
