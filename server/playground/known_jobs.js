// The jobs that this page has seen succeed, by their settings. Undo, and a revision of a city, find theirs here.

/** @typedef {import('./state.js').Settings} Settings */

const MOST_JOBS = 200;

export class KnownJobs {
  #uploads;
  /** @type {Map<string, string>} */
  #ids = new Map();

  /** @param {import('./uploads.js').Uploads} uploads */
  constructor(uploads) {
    this.#uploads = uploads;
  }

  /** @type {(settings: Settings, id: string) => void} */
  add(settings, id) {
    const key = this.#keyOf(settings);
    if (!key) return;
    this.#ids.delete(key);
    this.#ids.set(key, id);
    if (this.#ids.size > MOST_JOBS) this.#ids.delete([...this.#ids.keys()][0]);
  }

  /**
   * The server may no longer have that job.
   * @param {Settings} settings
   */
  idFor(settings) {
    return this.#ids.get(this.#keyOf(settings));
  }

  forget() {
    this.#ids.clear();
  }

  /**
   * Empty unless the settings are a city's, since nothing else is undone or revised, and all their files have ids.
   * @param {Settings} settings
   */
  #keyOf({ type, params, revisions = [] }) {
    if (type !== 'road' || this.#uploads.unsent(params).length > 0) return '';
    const byName = Object.entries(this.#uploads.withIds(params)).sort(([one], [other]) =>
      one < other ? -1 : 1,
    );
    return JSON.stringify([byName, revisions]);
  }
}
