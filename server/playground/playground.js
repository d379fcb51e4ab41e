// All that the user can do, as changes to the state, and the work that each change sets off.
// Only the latest wish counts: it abandons the job, and the drawing, of the one before.
import { JobRun } from './job_run.js';
import { KnownJobs } from './known_jobs.js';
import { linkTo } from './links.js';
import { asSprawlError, persist, retryNow } from './outage.js';
import { noteJob } from './recent_jobs.js';
import { makeScene } from './scenes.js';
import { Stage } from './stage.js';
import { Store, draftsWithout, hasFaultyDraft, merged, uniqueName } from './state.js';
import { isSameSteering, steeringOf, withSteering } from './steering.js';
import { NO_TRAIL, redone, trailAfter, undone } from './undo.js';
import { Uploads, referencesIn } from './uploads.js';

/** @typedef {import('./state.js').Job} Job */
/** @typedef {import('./state.js').JobType} JobType */
/** @typedef {import('./state.js').Settings} Settings */
/** @typedef {import('./state.js').State} State */
/** @typedef {import('./state.js').Values} Values */

const GATHER_MS = 60; // changes closer together than this become one job

/** @type {import('./state.js').Progress} */
const PENDING = { status: 'pending' };

export class Playground {
  stage = new Stage();
  /** @type {Map<string, import('./scenes.js').Scene>} */
  #scenes = new Map();
  /** @type {Map<string, {settings: Settings, job?: Job}>} Where the user left each type. */
  #lastOfType = new Map();
  /** @type {JobRun | undefined} */
  #jobRun;
  #knownJobs;
  #drawing = new AbortController();
  #timer = 0;
  #lastChanged = ''; // the setting that the present step is about

  /**
   * @param {import('../sprawl.js').Sprawl} sprawl
   * @param {JobType[]} types
   */
  constructor(sprawl, types) {
    this.sprawl = sprawl;
    this.types = types;
    this.uploads = new Uploads(sprawl);
    this.#knownJobs = new KnownJobs(this.uploads);
    const settings = { type: types[0].name, params: {} };
    this.store = new Store({
      type: types[0],
      settings,
      step: '',
      drafts: {},
      tools: {},
      trail: NO_TRAIL,
      run: PENDING,
      drawing: PENDING,
    });
    for (const type of types) this.#scenes.set(type.name, makeScene(type, this));
  }

  get state() {
    return this.store.state;
  }

  get scene() {
    return /** @type {import('./scenes.js').Scene} */ (this.#scenes.get(this.state.type.name));
  }

  /** @param {string} name */
  typeNamed(name) {
    return /** @type {JobType} */ (this.types.find((type) => type.name === name));
  }

  /** The address of this page with some settings: by default, the present ones. */
  link(settings = this.state.settings) {
    return linkTo(this.state.type, { ...settings, params: this.uploads.withIds(settings.params) });
  }

  /**
   * Turns to other settings altogether.
   * @param {Settings} settings
   * @param {{job?: Job, step?: string, remark?: string}} [options] A job that has these settings already, and
   *   the step that they belong to if the user is going back to it.
   */
  open(settings, { job, step, remark } = {}) {
    const before = this.state;
    const isUnderWay = job && job.id === this.#jobRun?.job?.id && before.run.status === 'pending';
    if (isUnderWay && settings.revisions?.length === before.settings.revisions?.length) return;
    const type = this.typeNamed(settings.type);
    const isSameType = type === before.type;
    const done = before.run.status === 'succeeded' ? before.run.job : undefined;
    if (before.step) this.#lastOfType.set(before.type.name, { settings: before.settings, job: done });
    if (!isSameType || !step) this.stage.resetViews();
    this.#lastChanged = '';
    this.#renew({
      type,
      settings,
      step: step ?? uniqueName(),
      drafts: {},
      tools: isSameType ? { mode: before.tools.mode } : {},
      trail: NO_TRAIL,
      shown: isSameType ? before.shown : undefined,
      remark,
    });
    this.#start(job);
  }

  /**
   * Goes back to where the user left a type, or to its first example. Their own points go with them.
   * @param {string} name
   */
  openType(name) {
    if (name === this.state.type.name) return;
    const type = this.typeNamed(name);
    const last = this.#lastOfType.get(name);
    const { points, columns, group_by, geodesic } = this.state.settings.params;
    const areOwn = referencesIn(points).length > 0 || points?.job;
    if (areOwn && type.schema.properties.points)
      this.open({ type: name, params: merged({}, { points, columns, group_by, geodesic }) });
    else this.open(last?.settings ?? { type: name, params: type.examples[0].params }, { job: last?.job });
  }

  /**
   * @param {Values} changes To the parameters.
   * @param {string} [field] The one that made them. Its changes in a row are one step.
   * @param {...string} overruled Other fields whose drafts no longer apply.
   */
  change(changes, field = uniqueName(), ...overruled) {
    const { settings, trail, run } = this.state;
    const drafts = draftsWithout(this.state.drafts, [field, ...overruled]);
    const isSame = Object.entries(changes).every(([name, value]) => value === settings.params[name]);
    if (isSame && run.status === 'succeeded') return this.store.update({ drafts });
    const changed = { ...settings, params: merged(settings.params, changes) };
    const before = steeringOf(settings);
    const isSteered = !isSameSteering(before, steeringOf(changed));
    this.#request({ settings: changed, drafts, trail: isSteered ? trailAfter(trail, before) : trail }, field);
  }

  /** @param {import('./steering.js').Steering} steering What a tool has made of the city's. */
  steer(steering) {
    const { settings, trail } = this.state;
    this.#move({ steering, trail: trailAfter(trail, steeringOf(settings)) });
  }

  undo() {
    this.#move(undone(this.state.trail, steeringOf(this.state.settings)));
  }

  redo() {
    this.#move(redone(this.state.trail, steeringOf(this.state.settings)));
  }

  /**
   * Notes that a field holds text which is not a setting yet.
   * @param {string} field
   * @param {string} fault Empty if there is nothing wrong with it so far.
   */
  draft(field, fault) {
    this.store.update({ drafts: { ...this.state.drafts, [field]: fault } });
  }

  /**
   * @param {Values} changes To the options of the picture.
   * @param {string} field
   */
  changeLook(changes, field) {
    const { settings } = this.state;
    this.#redraw({
      settings: { ...settings, look: merged(settings.look, changes) },
      step: this.#stepFor(field),
    });
  }

  /** @param {import('./state.js').Tools} changes */
  setTools(changes) {
    this.#redraw({ tools: { ...this.state.tools, ...changes } });
  }

  cancel() {
    clearTimeout(this.#timer);
    this.#drawing.abort();
    this.#jobRun?.cancel();
    this.uploads.stop();
    const part = this.state.run.status === 'succeeded' ? 'drawing' : 'run';
    this.store.update({ [part]: { status: 'canceled' } });
  }

  /** Does again whatever failed, was canceled, or is waiting for the server. */
  retry() {
    const { run, drawing } = this.state;
    const latest = run.status === 'succeeded' ? drawing : run;
    if (latest.status === 'pending') return retryNow();
    if (latest === drawing && drawing.error?.status !== 404) return this.#redraw({});
    if (latest.status === 'failed') this.uploads.forget();
    this.#renew({});
    this.#start();
  }

  /**
   * Nothing that was made under one key is shown or used under another.
   * @param {string} key
   */
  useKey(key) {
    this.#renew({ shown: undefined, drafts: {}, tools: {} });
    this.sprawl.apiKey = key;
    this.uploads.forget();
    this.#knownJobs.forget();
    this.#start();
  }

  /** @param {string | undefined} remark Nothing takes the last one away. */
  remark(remark) {
    this.store.update({ remark });
  }

  /** @param {import('./undo.js').Move | undefined} move */
  #move(move) {
    if (!move) return;
    const settings = withSteering(this.state.settings, move.steering);
    this.#request({ settings, trail: move.trail }, uniqueName());
  }

  /**
   * Changes the settings, and soon submits their job.
   * @param {Partial<State>} changes
   * @param {string} field
   */
  #request(changes, field) {
    const tools = { mode: this.state.tools.mode };
    this.#renew({ ...changes, step: this.#stepFor(field), tools, remark: undefined });
    if (!hasFaultyDraft(this.state)) this.#timer = window.setTimeout(() => this.#start(), GATHER_MS);
  }

  /** @param {string} field */
  #stepFor(field) {
    const step = field === this.#lastChanged ? this.state.step : uniqueName();
    this.#lastChanged = field;
    return step;
  }

  /**
   * Makes changes that the present job does not answer, and so lets go of it.
   * @param {Partial<State>} changes
   */
  #renew(changes) {
    clearTimeout(this.#timer);
    this.#drawing.abort();
    this.#jobRun?.abandon();
    this.#jobRun = undefined;
    this.store.update({ ...changes, run: PENDING, drawing: PENDING });
  }

  /** @param {Job} [job] */
  #start(job) {
    this.#jobRun = new JobRun(this.sprawl, this.uploads, {
      settings: this.state.settings,
      job,
      knownJobs: this.#knownJobs,
      ask: this.scene.ask,
      onSubmit: ({ id }, revisions) =>
        noteJob(id, this.link({ ...this.state.settings, revisions }), this.state.step),
      onChange: (run) => this.#redraw({ run }),
    });
    this.#jobRun.start();
  }

  /**
   * Makes changes that need no new job, and draws the job anew if it has succeeded.
   * @param {Partial<State>} changes
   */
  async #redraw(changes) {
    this.#drawing.abort();
    const { signal } = (this.#drawing = new AbortController());
    this.store.update({ ...changes, drawing: PENDING });
    const { run, settings, tools } = this.state;
    const { job } = run;
    if (run.status !== 'succeeded' || !job) return;
    try {
      const drawn = await persist(
        () => this.scene.draw({ job, look: settings.look ?? {}, tools }, signal),
        (error) => this.store.update({ drawing: { status: 'pending', error } }),
        signal,
      );
      signal.throwIfAborted();
      this.store.update({ shown: { ...drawn, job, settings }, drawing: { status: 'succeeded' } });
    } catch (error) {
      if (!signal.aborted) this.store.update({ drawing: { status: 'failed', error: asSprawlError(error) } });
    }
  }
}
