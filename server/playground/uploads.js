// The user's files: each is sent once, and keeps its name although the server knows only its id.
//
// In the settings a reference is `{file: File}` for as long as the page has the file, so that it can be
// sent again under another key. Requests and links have the upload's id in that place.
import { SprawlError } from '../sprawl.js';
import { Notebook } from './storage.js';

/** @typedef {import('./state.js').Values} Values */

const SHORT_ID_LENGTH = 6;

/** @type {Notebook<string>} */
export const fileNames = new Notebook('file-names');

/** @param {string} id */
export function shortId(id) {
  return String(id).slice(-SHORT_ID_LENGTH);
}

/** @param {File | string} file Or an upload's id. */
export function nameOfFile(file) {
  return typeof file === 'object' ? file.name : (fileNames.read().get(file) ?? `Upload ${shortId(file)}`);
}

/**
 * The references to files in one parameter's value, which may be a list of them.
 * @param {any} value
 * @returns {Values[]}
 */
export function referencesIn(value) {
  const references = Array.isArray(value) && value[0]?.file ? value : [value];
  return references.filter((reference) => reference?.file);
}

/**
 * @param {Values} params
 * @returns {(File | string)[]}
 */
export function filesIn(params) {
  return Object.values(params).flatMap((value) => referencesIn(value).map(({ file }) => file));
}

export class Uploads {
  #sprawl;
  /** @type {WeakMap<File, string>} */
  #ids = new WeakMap();
  /** @type {Map<File, {sent: Promise<void>, stop: AbortController}>} */
  #underWay = new Map();

  /** @param {import('../sprawl.js').Sprawl} sprawl */
  constructor(sprawl) {
    this.#sprawl = sprawl;
  }

  /** @param {Values} params */
  unsent(params) {
    return filesIn(params).flatMap((file) =>
      typeof file === 'object' && !this.#ids.has(file) ? [file] : [],
    );
  }

  /**
   * Sends the files that the server lacks. One that is on its way goes on, so that a change to another setting
   * does not start it afresh.
   * @param {Values} params
   */
  async send(params) {
    const files = this.unsent(params);
    this.stop(files);
    await Promise.all(files.map((file) => (this.#underWay.get(file) ?? this.#begin(file)).sent));
  }

  /** @param {File[]} [spared] */
  stop(spared = []) {
    for (const [file, { stop }] of this.#underWay) {
      if (spared.includes(file)) continue;
      stop.abort();
      this.#underWay.delete(file);
    }
  }

  /** For when the server may no longer have them: they have expired, or belong to another key. */
  forget() {
    this.stop();
    this.#ids = new WeakMap();
  }

  /**
   * The parameters with ids in place of files. One whose file is not on the server yet is left out.
   * @param {Values} params
   * @returns {Values}
   */
  withIds(params) {
    /** @param {any} value */
    const withId = (value) =>
      this.#ids.has(value?.file) ? { ...value, file: this.#ids.get(value.file) } : value;
    const entries = Object.entries(params)
      .filter(([, value]) => this.unsent({ value }).length === 0)
      .map(([name, value]) => [name, Array.isArray(value) ? value.map(withId) : withId(value)]);
    return Object.fromEntries(entries);
  }

  /** @param {File} file */
  #begin(file) {
    const stop = new AbortController();
    const upload = { stop, sent: this.#upload(file, stop.signal) };
    const end = () => this.#underWay.get(file) === upload && this.#underWay.delete(file);
    this.#underWay.set(file, upload);
    upload.sent.then(end, end);
    return upload;
  }

  /**
   * @param {File} file
   * @param {AbortSignal} signal
   */
  async #upload(file, signal) {
    const { id } = await this.#sprawl.upload(await readable(file), { signal });
    this.#ids.set(file, id);
    fileNames.write(id, file.name);
  }
}

/**
 * `fetch` reports a file that it cannot read as it does a server that is down, and that would be waited out.
 * @param {File} file
 */
async function readable(file) {
  try {
    await file.slice(0, 1).arrayBuffer();
    return file;
  } catch {
    const detail = `"${file.name}" cannot be read: it is a folder, or has changed since it was chosen`;
    throw new SprawlError({ status: 422, code: 'invalid_input', detail });
  }
}
