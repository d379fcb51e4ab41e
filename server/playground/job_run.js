// The job for one set of settings: uploads its files, submits it and follows it to its end. A revised city takes
// a job for each revision, from the last that the server still has.
import { asSprawlError, persist } from './outage.js';
import { paramsOfRevision } from './revisions.js';
import { uniqueName } from './state.js';

/** @typedef {import('./state.js').Job} Job */
/** @typedef {import('./state.js').Run} Run */

/**
 * @typedef {object} Order
 * @property {import('./state.js').Settings} settings
 * @property {Job} [job] One that has these settings already. If it is gone, another is submitted.
 * @property {import('./known_jobs.js').KnownJobs} knownJobs
 * @property {import('./scenes.js').Scene['ask']} ask
 * @property {(job: Job, revisions: import('./state.js').Settings['revisions']) => void} onSubmit
 * @property {(run: Run) => void} onChange
 */

export class JobRun {
  /** @type {Job | undefined} */
  job;
  #sprawl;
  #uploads;
  #order;
  #isOwn = false;
  #revision = 0; // how many revisions the job that is being submitted or followed has
  /** @type {Job | undefined} What that job revises. */
  #earlier;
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
    if (!this.#stop.signal.aborted) this.#order.onChange({ job: this.job, revision: this.#revision, ...run });
  }

  get #revisions() {
    return this.#order.settings.revisions ?? [];
  }

  /** @param {number} count Of the revisions to keep. */
  #settingsWith(count) {
    return { ...this.#order.settings, revisions: count > 0 ? this.#revisions.slice(0, count) : undefined };
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<Run>}
   */
  async #attempt(signal) {
    if (!this.job && !this.#earlier) await this.#resume(signal);
    for (;;) {
      const question = this.job ? undefined : await this.#submit(signal);
      if (!this.job) return { status: 'asking', question };
      const job = await this.#follow(this.job, signal);
      this.#order.knownJobs.add(this.#settingsWith(this.#revision), job.id);
      if (this.#revision === this.#revisions.length) return { status: 'succeeded' };
      [this.#earlier, this.job] = [job, undefined];
      this.#revision++;
    }
  }

  /** @type {(known: Job, signal: AbortSignal) => Promise<Job>} */
  async #follow(known, signal) {
    /** @param {import('../sprawl.js').JobDocument} job */
    const onProgress = (job) => {
      this.job = /** @type {Job} */ (job);
      // The first call repeats what was known, which is no sign that an outage is over.
      if (job !== known) this.#report({ status: 'pending' });
    };
    return (this.job = await this.#sprawl.wait(known, { signal, onProgress, cancelOnAbort: false }));
  }

  /**
   * Finds the job with the most of the revisions, if the server has any.
   * @param {AbortSignal} signal
   */
  async #resume(signal) {
    const { job, knownJobs } = this.#order;
    const all = this.#revisions.length;
    for (let count = all; count >= 0 && !this.job; count--) {
      const id = (count === all && job?.id) || knownJobs.idFor(this.#settingsWith(count));
      this.job = id ? await this.#findAgain(id, signal) : undefined;
      if (this.job) this.#revision = count;
    }
  }

  /** @type {(id: string, signal: AbortSignal) => Promise<Job | undefined>} */
  #findAgain(id, signal) {
    return this.#sprawl.job(id, { signal }).catch((error) => {
      if (error.status !== 404) throw error;
      this.#uploads.forget();
      this.#order.job = undefined;
      return undefined;
    });
  }

  /**
   * Submits the next job, unless there is a question to ask first.
   * @param {AbortSignal} signal
   */
  async #submit(signal) {
    const { settings, ask } = this.#order;
    if (this.#earlier) {
      const params = paramsOfRevision(settings.params, this.#revisions[this.#revision - 1]);
      return this.#send({ ...params, existing_roads: { job: this.#earlier.id } }, signal);
    }
    await this.#uploads.send(settings.params);
    signal.throwIfAborted();
    const request = this.#uploads.withIds(settings.params);
    return (await ask?.(settings.params, request, signal)) ?? this.#send(request, signal);
  }

  /** @type {(request: import('./state.js').Values, signal: AbortSignal) => Promise<undefined>} */
  async #send(request, signal) {
    const { settings, onSubmit } = this.#order;
    const options = { signal, idempotencyKey: `${this.#idempotencyKey}-${this.#revision}` };
    this.job = await this.#sprawl.submit(/** @type {any} */ (settings.type), request, options);
    this.#isOwn = true;
    onSubmit(this.job, this.#settingsWith(this.#revision).revisions);
    this.#report({ status: 'pending' });
    return undefined;
  }
}
