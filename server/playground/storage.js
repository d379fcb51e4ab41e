// What the browser keeps between visits. It may refuse to, and the page then works without.

/** @typedef {'localStorage' | 'sessionStorage'} Place */

/**
 * @param {Place} place
 * @param {string} name
 */
export function readStored(place, name) {
  try {
    return window[place].getItem(`sprawl-${name}`) ?? '';
  } catch {
    return '';
  }
}

/**
 * @param {Place} place
 * @param {string} name
 * @param {string} text
 */
export function writeStored(place, name, text) {
  try {
    window[place].setItem(`sprawl-${name}`, text);
  } catch {
    // The storage is full or switched off.
  }
}

const MOST_NOTES = 500;

/**
 * Notes about the server's jobs or files, by their ids. The oldest are forgotten.
 * @template Note
 */
export class Notebook {
  #name;

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
  }

  /** @returns {Map<string, Note>} */
  read() {
    try {
      return new Map(JSON.parse(readStored('localStorage', this.#name)));
    } catch {
      return new Map();
    }
  }

  /**
   * @param {string} id
   * @param {Note} note
   */
  write(id, note) {
    const notes = [...this.read().set(id, note)].slice(-MOST_NOTES);
    writeStored('localStorage', this.#name, JSON.stringify(notes));
  }
}
