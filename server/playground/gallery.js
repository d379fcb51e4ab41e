// A type's examples, with pictures that the server makes one at a time and then keeps.
import { byId, element, fill, press, swapImage } from './dom.js';
import { isCurrent } from './state.js';

/** @typedef {import('./state.js').JobType['examples'][number]} Example */

export const GALLERY_LABEL = 'gallery: ';

const BLANK = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E";
const THUMBNAIL_WIDTH = 360;
const CITY_ZOOM = 2.6; // a whole city at this size is a blur

/** @param {string} text */
function hashOf(text) {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) >>> 0;
  return hash.toString(36);
}

export function blankThumbnail() {
  return element('img', { alt: '', src: BLANK, draggable: 'false' });
}

/**
 * @param {HTMLImageElement} image
 * @param {import('./state.js').Job} job
 * @param {AbortSignal} signal
 */
export async function showThumbnail(image, job, signal) {
  const options = { width: THUMBNAIL_WIDTH, zoom: job.type === 'road' ? CITY_ZOOM : undefined };
  await swapImage(image, await job.blob('png', options, { signal }), signal);
}

/**
 * The same key gives the same job for as long as the server keeps it. It is never canceled, or that is what
 * the key would give.
 * @param {import('../sprawl.js').Sprawl} sprawl
 * @param {Example} example
 * @param {string} version The server's, so that a new release draws the examples anew.
 */
function runExample(sprawl, example, version) {
  return sprawl.run(/** @type {any} */ (example.type), example.params, {
    label: GALLERY_LABEL + example.label,
    idempotencyKey: `gallery-${version}-${hashOf(JSON.stringify(example))}`,
  });
}

/**
 * @param {import('./playground.js').Playground} playground
 * @param {string} version
 */
export function showGallery(playground, version) {
  const { store, sprawl } = playground;
  /** @type {Map<Example, HTMLImageElement>} */
  const images = new Map(
    playground.types.flatMap(({ examples }) => examples.map((each) => [each, blankThumbnail()])),
  );
  let isIllustrating = false;

  /** @param {Example} example */
  function card(example) {
    const onclick = () => playground.open({ type: example.type, params: example.params });
    return element('button', { type: 'button', onclick }, images.get(example), example.label);
  }

  // Pictures are made only while the user's own job is not waiting.
  async function illustrate() {
    if (isIllustrating) return;
    isIllustrating = true;
    try {
      while (isCurrent(store.state)) {
        const example = store.state.type.examples.find((each) => images.get(each)?.src === BLANK);
        const image = example && images.get(example);
        if (!image) break;
        await showThumbnail(image, await runExample(sprawl, example, version), new AbortController().signal);
      }
    } catch {
      // The cards work without pictures, and the next result brings another try.
    }
    isIllustrating = false;
  }

  store.watch(
    ({ type }) => [type],
    ({ type }) => fill(byId('gallery'), type.examples.map(card)),
  );
  store.watch(
    ({ type, settings }) => [type, settings.params, settings.revisions],
    ({ type, settings: { params, revisions } }) => {
      /** @param {Example} example */
      const isShown = (example) =>
        Object.keys({ ...example.params, ...params }).every(
          (name) =>
            !params[name]?.file && JSON.stringify(params[name]) === JSON.stringify(example.params[name]),
        );
      press(byId('gallery').children, revisions ? -1 : type.examples.findIndex(isShown));
    },
  );
  store.watch((state) => [isCurrent(state)], illustrate);
}
