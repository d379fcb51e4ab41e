// Starts the page: waits for the server, then connects each part of the page to the state.
import { Sprawl } from '../sprawl.js';
import { button, byId, fill, press, toast } from './dom.js';
import { acceptDrops } from './drops.js';
import { showForms } from './form.js';
import { showGallery } from './gallery.js';
import { followHistory } from './history.js';
import { askForKey, offerKey, storedKey } from './key.js';
import { showNotice, showStage } from './notices.js';
import { asSprawlError, persist, retryNow } from './outage.js';
import { showOutcome } from './outcome.js';
import { Playground } from './playground.js';
import { openRecent } from './recent.js';
import { openReference } from './reference.js';
import { readStored, writeStored } from './storage.js';
import { describeOutage, reword, titleOf } from './wording.js';

// The page goes on trying by itself, and says so. The client's own retries would only delay that word.
const sprawl = new Sprawl(undefined, { apiKey: storedKey(), retries: 1 });

function offerThemes() {
  const root = document.documentElement;
  root.dataset.theme = readStored('localStorage', 'theme');
  byId('theme').onclick = () => {
    const isDark = root.dataset.theme
      ? root.dataset.theme === 'dark'
      : matchMedia('(prefers-color-scheme: dark)').matches;
    writeStored('localStorage', 'theme', (root.dataset.theme = isDark ? 'light' : 'dark'));
  };
}

/** Its content fills a dialog, so a press on the dialog itself is one on its backdrop. */
function closeDialogsFromOutside() {
  for (const dialog of document.querySelectorAll('dialog'))
    dialog.addEventListener('mousedown', ({ target }) => target === dialog && dialog.close());
}

/** @param {Playground} playground */
function showHeader(playground) {
  const { types, store } = playground;
  /** @param {unknown} caught */
  function report(caught) {
    const error = asSprawlError(caught);
    if (error.status === 401) askForKey(playground);
    else toast(reword(error.message, {}));
  }
  fill(
    byId('types'),
    types.map(({ name }) => button(titleOf(name), () => playground.openType(name), { class: 'quiet' })),
  );
  store.watch(
    ({ type }) => [type],
    ({ type }) => press(byId('types').children, types.indexOf(type)),
  );
  byId('open-reference').onclick = () => openReference(sprawl, types).catch(report);
  byId('open-recent').onclick = () => openRecent(playground).catch(report);
}

function meetServer() {
  return persist(
    () => Promise.all([sprawl.types(), sprawl.request('readyz', {}, (reply) => reply.json())]),
    (error) =>
      showNotice('problem', { text: describeOutage(error), actions: [['Retry', retryNow]], isFault: true }),
  );
}

async function start() {
  offerThemes();
  closeDialogsFromOutside();
  window.addEventListener('online', retryNow);
  const [types, server] = await meetServer();
  byId('server').textContent = `${server.device_name} · ${server.version}`;
  const playground = new Playground(sprawl, types);
  followHistory(playground);
  showHeader(playground);
  showForms(playground);
  showStage(playground);
  showOutcome(playground);
  showGallery(playground, server.version);
  offerKey(playground);
  acceptDrops(playground);
}

start().catch((error) => {
  const text = reword(asSprawlError(error).message, {});
  showNotice('problem', { text, actions: [['Retry', () => location.reload()]], isFault: true });
});
