// Fields made from JSON Schema: each a control with its label, its description and a place for its error.
// The same fields serve a job's parameters, the keys beside a file, the look of the picture and a download.
import { controlFor } from './controls.js';
import { element } from './dom.js';
import { retitle, titleOf } from './wording.js';

/** @typedef {import('./state.js').Schema} Schema */
/** @typedef {import('./state.js').Values} Values */

/**
 * @typedef {object} Contents What a set of fields shows.
 * @property {Values} values What the user has set.
 * @property {Values} [settled] What the job made of the rest.
 * @property {Record<string, string>} drafts
 * @property {import('./wording.js').Fault[]} faults
 */

/**
 * @typedef {object} Listener
 * @property {(name: string, value: any, id: string) => void} change `undefined` stands for the default.
 * @property {(id: string, fault: string) => void} draft
 */

/**
 * @typedef {object} Slot What a control is made from.
 * @property {string} id
 * @property {string} name
 * @property {Schema} schema
 * @property {(value: any) => void} change
 * @property {Listener['draft']} draft
 */

/**
 * @typedef {object} Control
 * @property {HTMLElement} input What the label points to.
 * @property {Node[]} nodes
 * @property {(value: any, settled: any, contents: Contents) => void} show
 * @property {(name: string) => boolean} [holds] Whether it has a field of this name within it.
 * @property {Node} [after] What goes below the description.
 */

/** @typedef {(slot: Slot) => Control} ControlMaker */

class Field {
  #slot;
  #control;
  #error;

  /**
   * @param {Slot} slot
   * @param {ControlMaker} makeControl
   */
  constructor(slot, makeControl) {
    const { id, name, schema } = (this.#slot = slot);
    const { input, nodes, after } = (this.#control = makeControl(slot));
    this.#error = element('p', { id: `${id}-error`, class: 'error' });
    input.id = id;
    input.setAttribute('aria-describedby', `${id}-help ${id}-error`);
    const unit = schema['x-unit'] && element('small', {}, schema['x-unit']);
    this.node = element(
      'div',
      { class: 'field', 'data-name': name, 'data-kind': schema['x-kind'] },
      element('label', { for: id, id: `${id}-label` }, titleOf(name), unit),
      nodes,
      this.#error,
      element('p', { id: `${id}-help`, class: 'help' }, schema.description),
      after,
    );
  }

  /** @param {Contents} contents */
  show(contents) {
    const { id, name } = this.#slot;
    const { values, settled, drafts, faults } = contents;
    if (!(id in drafts)) this.#control.show(values[name], settled?.[name], contents);
    const own = faults.filter(({ path }) => path[0] === name && !this.#control.holds?.(path[1]));
    const message = drafts[id] ?? own.map(({ text }) => text).join(' ');
    if (message && message !== this.#error.textContent) unfold(this.node);
    this.#error.textContent = message;
    this.#control.input.setAttribute('aria-invalid', String(Boolean(message)));
  }
}

/** @param {Element} node */
export function unfold(node) {
  for (let group = node.closest('details'); group; group = group.parentElement?.closest('details') ?? null)
    group.open = true;
}

export class Fields {
  /** @type {Map<string, Field>} */
  byName = new Map();

  /**
   * @param {string} prefix Of the fields' ids.
   * @param {Record<string, Schema>} properties
   * @param {Listener} listener
   * @param {(name: string, schema: Schema) => ControlMaker | undefined} [special] Picks controls for some.
   */
  constructor(prefix, properties, listener, special) {
    for (const [name, schema] of Object.entries(properties)) {
      const id = `${prefix}-${name}`;
      /** @type {Slot} */
      const slot = {
        id,
        name,
        schema: { ...schema, description: retitle(schema.description ?? '', properties) },
        change: (value) => listener.change(name, value, id),
        draft: listener.draft,
      };
      this.byName.set(name, new Field(slot, special?.(name, schema) ?? controlFor(schema)));
    }
  }

  get nodes() {
    return [...this.byName.values()].map(({ node }) => node);
  }

  /** @param {Contents} contents */
  show(contents) {
    for (const field of this.byName.values()) field.show(contents);
  }
}
