// The page's one state. Only playground.js changes it, and everything on the page is drawn from it.
//
//   settings ──> run (the job for them) ──> drawing ──> shown (the result on the stage)
//
// `shown` lags behind the others, so it carries its own job and settings. Whether it may pass for the result
// of the present settings is never stored: `isCurrent` works that out.

/** @typedef {import('../sprawl.js').Job<any>} Job */
/** @typedef {import('../sprawl.js').SprawlError} SprawlError */
/** @typedef {Record<string, any>} Values Parameters or options, by name. */
/** @typedef {Record<string, any>} Schema A JSON Schema. */

/**
 * @typedef {object} JobType An entry of /v1/types.
 * @property {string} name
 * @property {string} description
 * @property {Schema} schema
 * @property {Record<string, {description: string, media_type: string, options: Schema}>} format_details
 * @property {{name: string, dtype: string, shape: string, description: string}[]} arrays
 * @property {{type: string, label: string, params: Values}[]} examples
 */

/**
 * @typedef {object} Settings What a link holds.
 * @property {string} type
 * @property {Values} params Only what the user or the example has set.
 * @property {import('./revisions.js').Revision[]} [revisions] Of a city, in order. The list is never empty.
 * @property {Values} [look] Options of the picture, which need no new job.
 */

/**
 * @typedef {object} Question What must be answered before a job is submitted.
 * @property {string} text
 * @property {{label: string, changes: Values}[]} answers
 */

/**
 * @typedef {object} Progress How a run or a drawing stands.
 * @property {'pending' | 'asking' | 'succeeded' | 'failed' | 'canceled'} status
 * @property {SprawlError} [error] Why it failed; or, while it is pending, why it waits for the server.
 */

/**
 * `revision` counts from 1 the one that is being grown, or has failed. Until the run has succeeded, `job` may be
 * that of an earlier one.
 * @typedef {Progress & {job?: Job, question?: Question, revision?: number}} Run
 */

/**
 * @typedef {object} Tools Where the tools over the stage stand.
 * @property {string} [mode] A city's view or tool.
 * @property {number} [growth] How far along its slider a coral has grown, from 0 to 1.
 * @property {number[][]} [clicks] The pixels of a segmented image that were clicked, in order: column, row and level.
 */

/** @typedef {import('./scenes.js').Drawn & {job: Job, settings: Settings}} Shown */

/**
 * @typedef {object} State
 * @property {JobType} type
 * @property {Settings} settings
 * @property {string} step Names a stretch of changes to one setting, which Back undoes as one.
 * @property {Record<string, string>} drafts By field: text that is typed but not yet a setting, as its fault or ''.
 * @property {Tools} tools
 * @property {import('./undo.js').Trail} trail
 * @property {Run} run
 * @property {Progress} drawing
 * @property {Shown} [shown]
 * @property {string} [remark] A message that stays until the user moves on.
 */

export class Store {
  /** @type {(() => void)[]} */
  #watchers = [];

  /** @param {State} state */
  constructor(state) {
    this.state = state;
  }

  /** @param {Partial<State>} changes */
  update(changes) {
    this.state = { ...this.state, ...changes };
    for (const check of this.#watchers) check();
  }

  /**
   * Calls `draw` now, and again whenever one of the values that `select` lists has changed.
   * @param {(state: State) => unknown[]} select
   * @param {(state: State) => void} draw
   */
  watch(select, draw) {
    /** @type {unknown[] | undefined} */
    let drawn;
    const check = () => {
      const now = select(this.state);
      if (drawn?.every((value, index) => value === now[index])) return;
      drawn = now;
      draw(this.state);
    };
    this.#watchers.push(check);
    check();
  }
}

/**
 * The job that has succeeded for what the form says, if there is one.
 * @param {State} state
 */
export function resultOf({ run, drafts }) {
  return run.status === 'succeeded' && Object.keys(drafts).length === 0 ? run.job : undefined;
}

/**
 * Whether the stage shows that job, although perhaps not yet with the latest look.
 * @param {State} state
 */
export function showsResult(state) {
  return state.shown !== undefined && state.shown.job.id === resultOf(state)?.id;
}

/** @param {State} state */
export function isCurrent(state) {
  return showsResult(state) && state.drawing.status === 'succeeded';
}

/** @param {Pick<State, 'drafts'>} state */
export function hasFaultyDraft({ drafts }) {
  return Object.values(drafts).some(Boolean);
}

/**
 * Whether a new picture is on its way without the user's doing anything more.
 * @param {State} state
 */
export function isBusy(state) {
  const { drafts, run, drawing } = state;
  const isWorking = run.status === 'pending' || (run.status === 'succeeded' && drawing.status === 'pending');
  return !hasFaultyDraft(state) && (isWorking || Object.keys(drafts).length > 0);
}

/**
 * Merges changes into values. One that is undefined goes back to its default.
 * @param {Values | undefined} values
 * @param {Values} changes
 * @returns {Values}
 */
export function merged(values, changes) {
  const entries = Object.entries({ ...values, ...changes });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/**
 * The drafts but for those of some fields, and of the fields within them.
 * @param {State['drafts']} drafts
 * @param {string[]} fields
 */
export function draftsWithout(drafts, fields) {
  const isOfThem = (/** @type {string} */ id) => fields.some((field) => `${id}-`.startsWith(`${field}-`));
  return Object.fromEntries(Object.entries(drafts).filter(([id]) => !isOfThem(id)));
}

/** A name that no other step or request has. `crypto.randomUUID` is missing on plain HTTP. */
export function uniqueName() {
  return crypto.getRandomValues(new BigUint64Array(2)).join('-');
}
