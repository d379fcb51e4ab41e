// What the stage says about itself: its tools, whether its picture is current, progress, and what went wrong.
import { button, byId, element, fill } from './dom.js';
import { unfold } from './fields.js';
import { askForKey, describeRefusal } from './key.js';
import { hasFaultyDraft, isBusy, isCurrent, showsResult } from './state.js';
import { steeringOf, withoutRevision } from './steering.js';
import { describeOutage, faultsOf, titleOf } from './wording.js';

/** @typedef {import('./playground.js').Playground} Playground */
/** @typedef {import('./state.js').State} State */

/**
 * @typedef {object} Notice
 * @property {string} text
 * @property {[string, () => unknown][]} actions The first is the one that most people will want.
 * @property {boolean} [isFault]
 */

const MOST_FAULTS = 3; // the rest stand beside their fields

/** @param {string} id */
function goToField(id) {
  const input = byId(id);
  unfold(input);
  input.scrollIntoView({ block: 'center' });
  input.focus({ preventScroll: true });
}

/**
 * @param {Playground} playground
 * @returns {Notice['actions']}
 */
function wayBack(playground) {
  const { shown } = playground.state;
  return shown ? [['Back to this result', () => playground.open(shown.settings, { job: shown.job })]] : [];
}

/**
 * A revision has no field in the form, so the way out is to do without it.
 * @param {Playground} playground
 * @param {import('./state.js').SprawlError} error
 * @param {number} number Of the revision that failed, from 1.
 * @returns {Notice}
 */
function revisionNotice(playground, error, number) {
  const { type, settings } = playground.state;
  const { revisions = [] } = settings;
  const what = revisions[number - 1].site ? 'A district cannot be regrown.' : 'A stroke cannot be painted.';
  const leaveOut = () => playground.steer(withoutRevision(steeringOf(playground.state.settings), number - 1));
  return {
    text: `${what} ${faultsOf(error, type.schema.properties)[0].text}`,
    actions: [['Leave it out', leaveOut], ['Retry', () => playground.retry()], ...wayBack(playground)],
    isFault: true,
  };
}

/**
 * @param {Playground} playground
 * @param {import('./state.js').SprawlError} error
 * @returns {Notice}
 */
function failureNotice(playground, error) {
  const { type, run } = playground.state;
  if (error.status === 401) {
    const text = describeRefusal(playground.sprawl);
    return { text, actions: [['Enter a key', () => askForKey(playground)]], isFault: true };
  }
  const isOfRun = run.status === 'failed';
  if (isOfRun && run.revision) return revisionNotice(playground, error, run.revision);
  const faults = faultsOf(error, (isOfRun ? type.schema : type.format_details.png.options).properties);
  const text = faults
    .slice(0, MOST_FAULTS)
    .map((fault) => fault.text)
    .join(' ');
  const ids = faults.map(({ path }) => `${isOfRun ? 'param' : 'look'}-${path[0]}`);
  const field = ids.find((id) => byId(id));
  /** @type {Notice['actions']} */
  const actions = [['Retry', () => playground.retry()], ...(isOfRun ? wayBack(playground) : [])];
  if (field) actions.unshift(['Show the setting', () => goToField(field)]);
  return { text: isOfRun ? text : `The result cannot be drawn. ${text}`, actions, isFault: true };
}

/**
 * @param {Playground} playground
 * @returns {Notice | undefined}
 */
function noticeFor(playground) {
  const { drafts, run, drawing } = playground.state;
  const [id, fault] = Object.entries(drafts).find(([, each]) => each) ?? [];
  if (id) {
    const text = `${byId(`${id}-label`)?.firstChild?.textContent}: ${fault}`;
    return {
      text,
      actions: [['Show the setting', () => goToField(id)], ...wayBack(playground)],
      isFault: true,
    };
  }
  const { status, error } = run.status === 'succeeded' ? drawing : run;
  const retry = () => playground.retry();
  if (status === 'failed' && error) return failureNotice(playground, error);
  if (error)
    return {
      text: describeOutage(error),
      actions: [
        ['Retry', retry],
        ['Cancel', () => playground.cancel()],
      ],
      isFault: true,
    };
  if (status === 'canceled' && run.status === 'succeeded')
    return { text: 'The drawing was canceled.', actions: [['Retry', retry]] };
  if (status === 'canceled')
    return { text: 'The job was canceled.', actions: [['Retry', retry], ...wayBack(playground)] };
  if (!run.question) return undefined;
  const { text, answers } = run.question;
  return { text, actions: answers.map(({ label, changes }) => [label, () => playground.change(changes)]) };
}

/**
 * @param {string} id
 * @param {Notice | undefined} notice
 */
export function showNotice(id, notice) {
  const buttons = notice?.actions.map(([label, act], index) =>
    button(label, act, { class: index === 0 && 'primary' }),
  );
  byId(id).classList.toggle('fault', Boolean(notice?.isFault));
  fill(byId(id), notice && [element('p', {}, notice.text), element('div', { class: 'row' }, buttons)]);
}

/** @param {State} state */
function showActivity(state) {
  const { run, drawing } = state;
  const { job } = run;
  const bar = /** @type {HTMLProgressElement} */ (byId('activity').querySelector('progress'));
  const isWorking = [run, drawing].some(({ status }) => status === 'pending') && isBusy(state);
  byId('activity').hidden = !isWorking || Boolean(run.error ?? drawing.error);
  const stage = job?.status === 'queued' ? `queued, number ${job.queue_position}` : job?.progress.stage;
  byId('stage-name').textContent =
    run.status === 'succeeded' ? 'Drawing' : titleOf(stage ?? (job ? 'starting' : 'sending'));
  if (run.status === 'pending' && job?.status === 'running') bar.value = job.progress.fraction;
  else bar.removeAttribute('value');
}

/** @param {State} state */
function standingOf(state) {
  if (!state.shown) return 'empty';
  if (isCurrent(state)) return 'current';
  const isRedrawing = showsResult(state) && isBusy(state) && !state.drawing.error;
  return isRedrawing ? 'redrawing' : 'earlier';
}

/** @param {State} state */
function showStanding(state) {
  const { shown } = state;
  const standing = standingOf(state);
  Object.assign(byId('stage').dataset, { standing, job: shown?.job.id ?? '', shows: shown?.kind ?? '' });
  byId('stage').toggleAttribute('data-busy', isBusy(state));
  byId('hint').textContent = standing === 'current' ? (shown?.hint ?? '') : '';
}

/** @param {Playground} playground */
function showTools(playground) {
  const { stage, scene, state } = playground;
  stage.map.tool = undefined;
  stage.overlay.width = 0;
  stage.marks.replaceChildren();
  scene.showTools?.(state);
}

/** @param {Playground} playground */
export function showStage(playground) {
  const { store, stage } = playground;
  byId('cancel').onclick = () => playground.cancel();
  byId('reset-view').onclick = () => {
    const views = { picture: stage.map, mesh: stage.mesh?.orbit, flight: stage.city, walk: stage.city };
    views[playground.state.shown?.kind ?? 'picture']?.reset();
  };
  store.watch(
    ({ type }) => [type],
    () => fill(byId('tools'), playground.scene.tools),
  );
  store.watch(
    (state) => [
      state.settings,
      state.tools,
      state.trail,
      state.shown,
      showsResult(state),
      isCurrent(state),
      hasFaultyDraft(state),
    ],
    () => showTools(playground),
  );
  store.watch((state) => [state], showStanding);
  store.watch((state) => [state], showActivity);
  // A notice that says the same is left in place, so that its buttons keep the focus.
  store.watch(
    ({ shown, run }) => [
      JSON.stringify(noticeFor(playground)),
      shown,
      run.status === 'failed' && run.revision,
    ],
    () => showNotice('problem', noticeFor(playground)),
  );
  store.watch(
    ({ remark }) => [remark],
    ({ remark }) =>
      showNotice(
        'remark',
        remark ? { text: remark, actions: [['OK', () => playground.remark(undefined)]] } : undefined,
      ),
  );
}
