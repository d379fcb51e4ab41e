// Keeps the address in step with the settings, and makes Back and Forward walk through the user's steps.
import { readLink } from './links.js';
import { uniqueName } from './state.js';

// Browsers ignore or refuse a page that rewrites its address as often as a slider moves.
const REWRITE_DELAY_MS = 200;

/** @param {import('./playground.js').Playground} playground */
export function followHistory(playground) {
  /**
   * What each step of this visit ended with. Unlike its link, that has the user's files and the job.
   * @type {Map<string, {settings: import('./state.js').Settings, job?: import('./state.js').Job}>}
   */
  const steps = new Map();
  let link = '';
  let timer = 0;

  function rewrite() {
    clearTimeout(timer);
    if (link && link !== location.href) history.replaceState(history.state, '', link);
  }

  function arrive() {
    clearTimeout(timer);
    for (const dialog of document.querySelectorAll('dialog')) dialog.close();
    const step = history.state?.step ?? uniqueName();
    history.replaceState({ step }, '');
    const { settings, ...rest } = steps.get(step) ?? readLink(location.hash, playground.types);
    playground.open(settings, { ...rest, step });
  }

  /** @param {import('./state.js').State} state */
  function record({ step, settings, run }) {
    steps.set(step, { settings, job: run.status === 'succeeded' ? run.job : undefined });
    if (step !== history.state?.step) {
      rewrite();
      history.pushState({ step }, '', playground.link());
    }
    link = playground.link();
    clearTimeout(timer);
    timer = window.setTimeout(rewrite, run.status === 'pending' ? REWRITE_DELAY_MS : 0);
  }

  window.addEventListener('popstate', arrive);
  arrive();
  playground.store.watch(({ step, settings, run }) => [step, settings, run.status, run.job?.id], record);
}
