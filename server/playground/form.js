// The forms: a type's parameters, with the main ones first and the rest folded by group, and its look.
import { columnsControl } from './columns_control.js';
import { byId, element, fill } from './dom.js';
import { editsControl } from './edits_control.js';
import { Fields } from './fields.js';
import { inputControl } from './input_control.js';
import { describeRevisions, faultsOf, titleOf } from './wording.js';

/** @typedef {import('./playground.js').Playground} Playground */
/** @typedef {import('./state.js').State} State */

// The schema's own text tells a programmer how to name columns.
const COLUMNS_HELP =
  'Pick those that hold the coordinates. Left alone, those named like x and y or lon and lat are used.';

/**
 * Sets a parameter. The columns that were picked in one file mean nothing in the next, and of `scale` and
 * `scales` the one that was set last counts.
 * @param {Playground} playground
 * @param {string} name
 * @param {any} value
 */
export function setParameter(playground, name, value) {
  const isOtherFile =
    name === 'points' && (!value?.file || value.file !== playground.state.settings.params.points?.file);
  if (isOtherFile)
    playground.change(
      { points: value, columns: undefined, group_by: undefined },
      'param-points',
      'param-columns',
    );
  else if (name === 'scale')
    playground.change({ scale: value, scales: undefined }, 'param-scale', 'param-scales');
  else if (name === 'scales')
    playground.change({ scales: value, scale: undefined }, 'param-scales', 'param-scale');
  else playground.change({ [name]: value }, `param-${name}`);
}

/** @param {Playground} playground */
function buildParameters(playground) {
  const { type } = playground.state;
  const properties = { ...type.schema.properties };
  if (properties.columns) properties.columns = { ...properties.columns, description: COLUMNS_HELP };
  if (properties.edits) properties.edits = { ...properties.edits, 'x-unit': undefined }; // they are only counted
  const fields = new Fields(
    'param',
    properties,
    {
      change: (name, value) => setParameter(playground, name, value),
      draft: (id, fault) => playground.draft(id, fault),
    },
    (name, schema) => {
      if (name === 'columns') return columnsControl(playground.sprawl);
      if (name === 'edits') return editsControl;
      return schema['x-kind'] === 'input' ? inputControl : undefined;
    },
  );
  /** @type {Map<string, HTMLElement>} */
  const groups = new Map([['', element('div')]]);
  for (const [name, { node }] of fields.byName) {
    const group = properties[name]['x-group'] ?? '';
    if (!groups.has(group))
      groups.set(group, element('details', { class: 'group' }, element('summary', {}, group)));
    groups.get(group)?.append(node);
  }
  byId('type-name').textContent = titleOf(type.name);
  byId('type-description').textContent = type.description;
  fill(byId('form'), [...groups.values()]);
  return fields;
}

/**
 * A folded group says how many of its settings are set, since they shape the result unseen.
 * @param {import('./state.js').Values} params
 */
function countSettings(params) {
  for (const group of byId('form').querySelectorAll('details.group')) {
    const names = [...group.children].map((field) => field.getAttribute('data-name') ?? '');
    const count = names.filter((name) => name in params).length;
    group.firstElementChild?.setAttribute('data-count', count > 0 ? `${count} set` : '');
  }
}

/** @param {Playground} playground */
function showParameters(playground) {
  /** @type {Fields} */
  let fields;
  playground.store.watch(
    ({ type }) => [type],
    () => (fields = buildParameters(playground)),
  );
  playground.store.watch(
    ({ type, settings, drafts, run }) => [type, settings.params, drafts, run.status, run.job?.id],
    ({ type, settings, drafts, run, shown }) => {
      const isOfForm = run.status === 'failed' && !run.revision;
      const faults = isOfForm ? faultsOf(run.error, type.schema.properties) : [];
      // Until the new job has settled the defaults, the last one's stay, so that the fields do not flicker.
      const settled = (run.job ?? (run.status === 'pending' ? shown?.job : undefined))?.params;
      fields.show({ values: settings.params, settled, drafts, faults });
      countSettings(settings.params);
    },
  );
}

/**
 * Revisions have no fields, but shape the result as much.
 * @param {State} state
 */
function showRevisions({ settings: { revisions } }) {
  byId('revisions').hidden = !revisions;
  byId('revisions').textContent = revisions
    ? `On top of these settings: ${describeRevisions(revisions)}. Change a setting, and all is grown again in order.`
    : '';
}

/** @param {Playground} playground */
function showLook(playground) {
  /** @type {Fields} */
  let fields;
  const properties = () => playground.scene.lookOptions?.(playground.state) ?? {};
  playground.store.watch(
    () => [JSON.stringify(properties())],
    () => {
      fields = new Fields('look', properties(), {
        change: (name, value, id) => playground.changeLook({ [name]: value }, id),
        draft: () => {}, // a look has only choices and colours, which the server checks
      });
      fill(byId('look-fields'), fields.nodes);
      byId('look').hidden = fields.nodes.length === 0;
    },
  );
  playground.store.watch(
    ({ settings, drawing }) => [fields, settings.look, drawing],
    ({ settings, drawing, shown }) => {
      const faults = drawing.status === 'failed' ? faultsOf(drawing.error, properties()) : [];
      fields.show({ values: settings.look ?? {}, settled: shown?.options, drafts: {}, faults });
    },
  );
}

/** @param {Playground} playground */
export function showForms(playground) {
  for (const form of document.querySelectorAll('main form'))
    form.addEventListener('submit', (event) => event.preventDefault());
  showParameters(playground);
  playground.store.watch(({ settings }) => [settings.revisions], showRevisions);
  showLook(playground);
}
