// A type's examples, with pictures that the server makes one at a time and then keeps.
import { byId, element, fill, press, swapImage } from './dom.js';

export const GALLERY_LABEL = 'gallery: ';

const BLANK = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E";

/** @param {string} text */
function hashOf(text) {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) >>> 0;
  return hash.toString(36);
}

export class Gallery {
  #type;
  #cards;
  #closing = new AbortController();
  #hasBegun = false;

  /**
   * @param {any} type An entry of /v1/types.
   * @param {(index: number) => void} onChoose
   */
  constructor(type, onChoose) {
    this.#type = type;
    this.#cards = /** @type {{label: string}[]} */ (type.examples).map(({ label }, index) =>
      element(
        'button',
        { type: 'button', onclick: () => onChoose(index) },
        element('img', { alt: '', src: BLANK }),
        label,
      ),
    );
    fill(byId('gallery'), this.#cards);
  }

  /** @param {number} [index] */
  mark(index = -1) {
    press(this.#cards, index);
  }

  /**
   * Begins to fetch the pictures. The cards work without them, so a failure is let pass.
   * @param {import('../sprawl.js').Sprawl} sprawl
   * @param {string} version The server's, so that a new release draws them anew.
   */
  async illustrate(sprawl, version) {
    if (this.#hasBegun) return;
    this.#hasBegun = true;
    for (const [index, example] of this.#type.examples.entries()) {
      if (this.#closing.signal.aborted) return;
      // The same key gives the same job for as long as the server keeps it. It is never canceled, or
      // that is what the key would give.
      const options = {
        label: GALLERY_LABEL + example.label,
        idempotencyKey: `gallery-${version}-${hashOf(JSON.stringify(example))}`,
      };
      await sprawl
        .run(example.type, example.params, options)
        .then((job) => job.blob('png', job.type === 'road' ? { width: 360, zoom: 2.6 } : { width: 360 }))
        .then((picture) =>
          swapImage(
            /** @type {HTMLImageElement} */ (this.#cards[index].firstChild),
            picture,
            this.#closing.signal,
          ),
        )
        .catch(() => {});
    }
  }

  close() {
    this.#closing.abort();
  }
}
