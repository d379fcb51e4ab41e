// Starts the page, and connects its header, its dialogs and dropped files to the playground.
import { Sprawl } from '../sprawl.js';
import { button, byId, fill, titleOf } from './dom.js';
import { Playground } from './playground.js';
import { openRecent } from './recent.js';
import { openReference } from './reference.js';
import { readLink } from './share.js';

const sprawl = new Sprawl(undefined, {
  apiKey: sessionStorage.getItem('sprawl-key') ?? undefined,
  retries: 3,
});

function offerThemes() {
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem('sprawl-theme') ?? '';
  byId('theme').onclick = () => {
    const isDark = root.dataset.theme
      ? root.dataset.theme === 'dark'
      : matchMedia('(prefers-color-scheme: dark)').matches;
    localStorage.setItem('sprawl-theme', (root.dataset.theme = isDark ? 'light' : 'dark'));
  };
}

/** @param {Playground} playground */
function offerKey(playground) {
  const dialog = byId('key-dialog', 'dialog');
  const input = byId('key', 'input');
  /** @param {string} reason */
  function ask(reason) {
    byId('key-reason').textContent = reason;
    input.value = sprawl.apiKey ?? '';
    if (!dialog.open) dialog.showModal();
  }
  byId('open-key').onclick = () => ask('Needed only if the server was started with keys.');
  playground.onUnauthorized = () =>
    ask(sprawl.apiKey ? 'The server does not know this key.' : 'This server needs a key.');
  dialog.onsubmit = () => {
    sessionStorage.setItem('sprawl-key', (sprawl.apiKey = input.value.trim()));
    playground.generate();
  };
}

/**
 * Images are segmented; anything else is taken for points.
 * @param {Playground} playground
 */
function acceptDrops(playground) {
  document.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.add('dropping');
  };
  document.ondragleave = () => document.body.classList.remove('dropping');
  document.ondrop = (event) => {
    const file = event.dataTransfer?.files[0];
    document.body.classList.remove('dropping');
    if (!file) return;
    event.preventDefault();
    if (file.type.startsWith('image/') || /\.tiff?$/i.test(file.name))
      playground.open({ type: 'segment', params: { image: file } });
    else
      playground.open({
        type: playground.settings.type === 'closest_pair' ? 'closest_pair' : 'hull',
        params: { points: file },
      });
  };
}

/**
 * A job's settings without those that are only its defaults.
 * @param {import('./stage.js').Job} job
 * @param {any[]} types
 */
function settingsOf(job, types) {
  const { properties } = types.find(({ name }) => name === job.type).schema;
  const own = Object.entries(job.params).filter(
    ([name, value]) => value !== null && value !== properties[name]?.default,
  );
  return { type: job.type, params: Object.fromEntries(own) };
}

async function start() {
  offerThemes();
  const [types, server] = await Promise.all([
    sprawl.types(),
    sprawl.request('readyz', {}, (reply) => reply.json()),
  ]);
  const playground = new Playground(sprawl, types, server.version);
  const report = (/** @type {unknown} */ error) => playground.report(error);
  byId('server').textContent = `${server.device_name} · ${server.version}`;
  fill(
    byId('types'),
    types.map(({ name }) => button(titleOf(name), () => playground.openType(name), { class: 'quiet' })),
  );
  byId('cancel').onclick = () => playground.cancel();
  byId('form').onsubmit = (event) => event.preventDefault();
  byId('open-reference').onclick = () => openReference(sprawl, types).catch(report);
  byId('open-recent').onclick = () =>
    openRecent(sprawl, (job) => playground.open(settingsOf(job, types), job)).catch(report);
  offerKey(playground);
  acceptDrops(playground);

  function followLink() {
    const settings = readLink(location.hash, types);
    if (settings) playground.open(settings);
    else playground.openType(types[0].name);
  }
  window.onhashchange = followLink;
  followLink();
}

start().catch((error) => Object.assign(byId('problem'), { hidden: false, textContent: error.message }));
