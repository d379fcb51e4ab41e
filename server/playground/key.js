// The API key: asked for when the server wants one, and kept in this tab only.
import { byId } from './dom.js';
import { readStored, writeStored } from './storage.js';

/** @typedef {import('./playground.js').Playground} Playground */

// Mail and chat programs put curly quotes, and spaces of no width, around what is copied from them.
const WRAPPING = /^[\s‘’‚“”„«»‹›\u200b]+|[\s‘’‚“”„«»‹›\u200b]+$/g;
const SENDABLE = /^[ -~]*$/;

/** @param {string} text */
function unwrap(text) {
  return text.replace(WRAPPING, '').replace(/^Bearer\s+/, '');
}

export function storedKey() {
  const key = unwrap(readStored('sessionStorage', 'key'));
  return SENDABLE.test(key) ? key : '';
}

/** @param {string} message */
function showFault(message) {
  byId('key-error').textContent = message;
  byId('key').ariaInvalid = String(Boolean(message));
}

/** @param {import('./state.js').State} state */
function refusalOfKey({ run, drawing }) {
  return [run.error, drawing.error].find((error) => error?.status === 401);
}

/** @param {import('../sprawl.js').Sprawl} sprawl */
export function describeRefusal({ apiKey }) {
  return apiKey ? 'The server does not know this key.' : 'This server needs a key.';
}

/** @param {Playground} playground */
export function askForKey({ sprawl, state }) {
  const dialog = byId('key-dialog', 'dialog');
  byId('key-reason').textContent = refusalOfKey(state)
    ? describeRefusal(sprawl)
    : 'Needed only if the server was started with keys.';
  if (dialog.open) return;
  byId('key', 'input').value = sprawl.apiKey ?? '';
  showFault('');
  dialog.showModal();
  byId('key', 'input').select();
}

/** @param {Playground} playground */
export function offerKey(playground) {
  const dialog = byId('key-dialog', 'dialog');
  byId('open-key').onclick = () => askForKey(playground);
  byId('close-key').onclick = () => dialog.close();
  dialog.onsubmit = (event) => {
    const key = unwrap(byId('key', 'input').value);
    if (!SENDABLE.test(key)) {
      event.preventDefault();
      showFault(
        `A key cannot hold “${[...key].find((letter) => !SENDABLE.test(letter))}”. Was it copied whole?`,
      );
    } else if (key !== playground.sprawl.apiKey || refusalOfKey(playground.state)) {
      writeStored('sessionStorage', 'key', key);
      playground.useKey(key);
    }
  };
  // Each key is asked about once. Someone who closes the dialog may want to read the page without it.
  /** @type {string | undefined} */
  let refused;
  playground.store.watch(
    (state) => [refusalOfKey(state)],
    (state) => {
      if (!refusalOfKey(state) || refused === playground.sprawl.apiKey) return;
      refused = playground.sprawl.apiKey;
      askForKey(playground);
    },
  );
}
