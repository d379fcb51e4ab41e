// Rides out a server that is down, restarting or full, for as long as the work is wanted.
import { SprawlError } from '../sprawl.js';

const PASSING_STATUSES = [0, 429, 502, 503, 504];
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 4000;

const impatience = new EventTarget();

/** Ends the pauses of all the work that is waiting for the server. */
export function retryNow() {
  impatience.dispatchEvent(new Event('retry'));
}

/** @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((resolve) => {
    impatience.addEventListener('retry', resolve, { once: true });
    setTimeout(resolve, milliseconds);
  });
}

/**
 * Whether waiting may mend a failure. A job that has failed stays failed, whatever the status of its error.
 * @param {unknown} error
 * @returns {error is SprawlError}
 */
export function isOutage(error) {
  return error instanceof SprawlError && !error.job && PASSING_STATUSES.includes(error.status);
}

/**
 * Repeats `attempt` until it succeeds, fails in a way that waiting will not mend, or is aborted.
 * @template R
 * @param {() => Promise<R>} attempt
 * @param {(error: SprawlError) => void} [onOutage]
 * @param {AbortSignal} [signal]
 * @returns {Promise<R>}
 */
export async function persist(attempt, onOutage, signal) {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      if (!isOutage(error)) throw error;
      onOutage?.(error);
    }
    await pause(Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS));
    signal?.throwIfAborted();
  }
}

/**
 * A failure in the browser, such as a picture that it cannot decode, is reported like one of the server's.
 * @param {unknown} error
 */
export function asSprawlError(error) {
  if (error instanceof SprawlError) return error;
  console.error(error);
  const detail = `the page failed: ${error instanceof Error ? error.message : error}`;
  return new SprawlError({ status: 500, code: 'page_failed', detail });
}

/**
 * Keeps what `load` gave for the latest job. A failure is not kept, so the next call tries again.
 * @template R
 * @param {(job: import('./state.js').Job) => Promise<R>} load
 * @returns {(job: import('./state.js').Job) => Promise<R>}
 */
export function keepLatest(load) {
  /** @type {{id: string, loading: Promise<R>} | undefined} */
  let kept;
  return (job) => {
    if (kept?.id === job.id) return kept.loading;
    const entry = (kept = { id: job.id, loading: load(job) });
    entry.loading.catch(() => kept === entry && (kept = undefined));
    return entry.loading;
  };
}
