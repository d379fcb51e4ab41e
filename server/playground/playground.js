// The page's state, and the loop from a change of settings to a result on the stage.
// Only the latest wish counts: each one aborts the work, and cancels the job, of the one before.
import { SprawlError } from '../sprawl.js';
import { coralScene } from './coral_scene.js';
import { byId, press, titleOf } from './dom.js';
import { Form } from './form.js';
import { Gallery } from './gallery.js';
import { showOutcome, showProgress, showStatus } from './outcome.js';
import { pointsScene } from './points_scene.js';
import { roadScene } from './road_scene.js';
import { segmentScene } from './segment_scene.js';
import { asCurl, asJavaScript, linkTo } from './share.js';
import { Stage } from './stage.js';

/** @typedef {import('./share.js').Settings} Settings */
/** @typedef {import('./stage.js').Job} Job */

/** @type {Record<string, typeof roadScene | undefined>} Any other type is shown as its picture. */
const SCENES = { road: roadScene, coral: coralScene, segment: segmentScene };

const TYPING_MS = 40; // changes closer together than this become one job

export class Playground {
  /** @type {Settings} */
  settings = { type: '', params: {} };
  /** @type {(error: SprawlError) => void} */
  onUnauthorized = () => {};
  #sprawl;
  #types;
  #version;
  #stage = new Stage();
  /** @type {{type: any,  gallery: Gallery, scene: import('./stage.js').Scene} | undefined} */
  #page;
  /** @type {Form | undefined} */
  #form;
  /** @type {Map<string, Settings>} */
  #lastOfType = new Map();
  #running = new AbortController();
  #drawing = new AbortController();
  #busy = 0;
  #timer = 0;

  /**
   * @param {import('../sprawl.js').Sprawl} sprawl
   * @param {any[]} types
   * @param {string} version
   */
  constructor(sprawl, types, version) {
    this.#sprawl = sprawl;
    this.#types = types;
    this.#version = version;
  }

  /** @param {string} name Goes back to where the user left this type, or to its first example. */
  openType(name) {
    const first = this.#types.find((type) => type.name === name).examples[0];
    this.open(this.#lastOfType.get(name) ?? { type: name, params: first.params, example: 0 });
  }

  /**
   * @param {Settings} settings
   * @param {Job} [job] One that has these settings already.
   */
  open(settings, job) {
    const type = this.#types.find(({ name }) => name === settings.type);
    if (type !== this.#page?.type) this.#turnTo(type);
    this.#stage.map.reset();
    this.settings = settings;
    this.#form = new Form(type.schema, (name, value) => this.change({ [name]: value }));
    this.#page?.gallery.mark(settings.example);
    this.#form.show(settings.params);
    this.generate(job);
  }

  /** @param {Record<string, any>} changes An undefined value goes back to the default. */
  change(changes) {
    const entries = Object.entries({ ...this.settings.params, ...changes }).filter(
      ([, value]) => value !== undefined,
    );
    this.settings = { ...this.settings, params: Object.fromEntries(entries) };
    this.#page?.gallery.mark();
    this.#running.abort();
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.generate(), TYPING_MS);
  }

  cancel() {
    clearTimeout(this.#timer);
    this.#running.abort();
    this.#drawing.abort();
    showStatus('Canceled');
  }

  /** @param {Job} [job] */
  generate(job) {
    clearTimeout(this.#timer);
    this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    const { type, params } = this.settings;
    this.#lastOfType.set(type, this.settings);
    byId('problem').hidden = true;
    const options = { signal, onProgress: showProgress };
    this.#attend(signal, async () => {
      this.#finish(
        await (job
          ? this.#sprawl.wait(job, options)
          : this.#sprawl.run(/** @type {any} */ (type), params, options)),
      );
    });
  }

  /** @param {unknown} error */
  report(error) {
    if (!(error instanceof SprawlError)) throw error;
    if (error.status === 401) this.onUnauthorized(error);
    this.#form?.show(this.settings.params);
    this.#form?.showFaults(error.problem.errors ?? []);
    Object.assign(byId('problem'), { hidden: false, textContent: error.message });
    showStatus(
      error.job
        ? `The job ${error.job.status === 'failed' ? 'failed' : 'was canceled'}`
        : 'The request was refused',
    );
  }

  /** @param {any} type */
  #turnTo(type) {
    this.#drawing.abort();
    this.#page?.gallery.close();
    this.#stage.clear();
    press(byId('types').children, this.#types.indexOf(type));
    byId('type-name').textContent = titleOf(type.name);
    byId('type-description').textContent = type.description;
    /** @type {import('./stage.js').Actions} */
    const actions = {
      change: (changes) => this.change(changes),
      open: (name, params) => this.open({ type: name, params }),
      redraw: (work) => this.#redraw(work),
      job: (id) => this.#sprawl.job(id),
    };
    this.#page = {
      type,

      gallery: new Gallery(type, (example) =>
        this.open({ type: type.name, params: type.examples[example].params, example }),
      ),
      scene: (SCENES[type.name] ?? pointsScene)(this.#stage, actions),
    };
  }

  /** @param {Job} job */
  #finish(job) {
    if (!this.#page) return;
    const { type, gallery, scene } = this.#page;
    // Files are on the server now, and need not be sent again.
    const stored = (/** @type {(value: unknown) => boolean} */ isFile) => ({
      ...this.settings,
      params: Object.fromEntries(
        Object.entries(this.settings.params).map(([name, value]) => [
          name,
          isFile(value) ? job.params[name] : value,
        ]),
      ),
    });
    const settings = (this.settings = stored((value) => value instanceof Blob));
    const request = stored((value) => JSON.stringify(value).length > 8192);
    const link = linkTo(settings, type.examples[settings.example ?? -1]?.params);
    this.#lastOfType.set(type.name, settings);
    history.replaceState(null, '', link);
    this.#form?.show(settings.params, job.params);
    this.#form?.showFaults([]);
    const { baseUrl, apiKey } = this.#sprawl;
    showOutcome(job, type.format_details, {
      curl: () => asCurl(request, baseUrl, Boolean(apiKey)),
      javascript: () => asJavaScript(request, baseUrl, Boolean(apiKey)),
      link: () => link,
    });
    this.#redraw(async (signal) => {
      await scene.show(job, signal);
      gallery.illustrate(this.#sprawl, this.#version);
    });
  }

  /** @param {(signal: AbortSignal) => Promise<unknown>} work */
  #redraw(work) {
    this.#drawing.abort();
    const { signal } = (this.#drawing = new AbortController());
    byId('stage-name').textContent = 'Drawing';
    this.#attend(signal, () => work(signal));
  }

  /**
   * Shows that the page is busy until some work ends, and reports its failure unless it was aborted.
   * @param {AbortSignal} signal
   * @param {() => Promise<unknown>} work
   */
  async #attend(signal, work) {
    this.#busy++;
    byId('activity').hidden = false;
    try {
      await work();
    } catch (error) {
      if (!signal.aborted) this.report(error);
    } finally {
      byId('activity').hidden = --this.#busy === 0;
    }
  }
}
