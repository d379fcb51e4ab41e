// One job for one set of parameters: uploads its files, submits it and follows it to its end.
import { asSprawlError, persist } from './outage.js';
import { uniqueName } from './state.js';

/** @typedef {import('./state.js').Job} Job */
/** @typedef {import('./state.js').Run} Run */

/**
 * @typedef {object} Order
 * @property {import('./state.js').Settings} settings
 * @property {Job} [job] One that has these settings already. If it is gone, another is submitted.
 * @property {import('./scenes.js').Scene['ask']} ask
 * @property {(job: Job) => void} onSubmit
 * @property {(run: Run) => void} onChange
 */

export class JobRun {
  /** @type {Job | undefined} */
  job;
  #sprawl;
  #uploads;
  #order;
  #isOwn = false;
  #stop = new AbortController();
  // A submit whose answer was lost in an outage is repeated with the same key, and so finds its job.
  #idempotencyKey = uniqueName();

  /**
   * @param {import('../sprawl.js').Sprawl} sprawl
   * @param {import('./uploads.js').Uploads} uploads
   * @param {Order} order
   */
  constructor(sprawl, uploads, order) {
    this.#sprawl = sprawl;
    this.#uploads = uploads;
    this.#order = order;
  }

  async start() {
    const { signal } = this.#stop;
    const onOutage = (/** @type {Run['error']} */ error) => this.#report({ status: 'pending', error });
    try {
      this.#report(await persist(() => this.#attempt(signal), onOutage, signal));
    } catch (caught) {
      if (signal.aborted) return;
      const error = asSprawlError(caught);
      this.#report(error.code === 'job_canceled' ? { status: 'canceled' } : { status: 'failed', error });
    }
  }

  /** Stops following the job. One that this page submitted is canceled, since nobody else wants it. */
  abandon() {
    if (this.#isOwn) this.cancel();
    else this.#stop.abort();
  }

  /** Cancels the job, whoever submitted it, as soon as the server can be reached. */
  cancel() {
    const { job } = this;
    if (this.#stop.signal.aborted) return;
    this.#stop.abort();
    // A job that cannot be canceled has been deleted, so there is nothing to report.
    if (job && !job.finished_at) persist(() => this.#sprawl.cancel(job)).catch(() => {});
  }

  /** @param {Run} run */
  #report(run) {
    if (!this.#stop.signal.aborted) this.#order.onChange({ job: this.job, ...run });
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<Run>}
   */
  async #attempt(signal) {
    this.job ??= await this.#findAgain(signal);
    const question = this.job ? undefined : await this.#submit(signal);
    if (!this.job) return { status: 'asking', question };
    const known = this.job;
    /** @param {import('../sprawl.js').JobDocument} job */
    const onProgress = (job) => {
      this.job = /** @type {Job} */ (job);
      // The first call repeats what was known, which is no sign that an outage is over.
      if (job !== known) this.#report({ status: 'pending' });
    };
    this.job = await this.#sprawl.wait(known, { signal, onProgress, cancelOnAbort: false });
    return { status: 'succeeded' };
  }

  /** @param {AbortSignal} signal */
  async #findAgain(signal) {
    const id = this.#order.job?.id;
    if (!id) return undefined;
    return this.#sprawl.job(id, { signal }).catch((error) => {
      if (error.status !== 404) throw error;
      this.#uploads.forget();
      this.#order.job = undefined;
      return undefined;
    });
  }

  /**
   * Submits the job, unless there is a question to ask first.
   * @param {AbortSignal} signal
   */
  async #submit(signal) {
    const { settings, ask, onSubmit } = this.#order;
    await this.#uploads.send(settings.params);
    signal.throwIfAborted();
    const request = this.#uploads.withIds(settings.params);
    const question = await ask?.(settings.params, request, signal);
    if (question) return question;
    const options = { signal, idempotencyKey: this.#idempotencyKey };
    this.job = await this.#sprawl.submit(/** @type {any} */ (settings.type), request, options);
    this.#isOwn = true;
    onSubmit(this.job);
    this.#report({ status: 'pending' });
    return undefined;
  }
}
