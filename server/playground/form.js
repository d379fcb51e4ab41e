// A job type's form: the main settings, then the rest folded away by group.
import { byId, element, fill } from './dom.js';
import { makeField } from './fields.js';

/** @typedef {import('./fields.js').Schema} Schema */

export class Form {
  /**
   * @param {Schema} schema Of the type's parameters.
   * @param {(name: string, value: any) => void} onChange
   */
  constructor(schema, onChange) {
    /** @type {Map<string, HTMLElement>} */
    const groups = new Map([['', element('div')]]);
    this.fields = Object.entries(schema.properties).map(([name, each]) => {
      const field = makeField(`param-${name}`, name, each, (value) => onChange(name, value));
      const group = each['x-group'] ?? '';
      if (!groups.has(group)) groups.set(group, element('details', {}, element('summary', {}, group)));
      groups.get(group)?.append(field.node);
      return field;
    });
    fill(byId('form'), [...groups.values()]);
  }

  /**
   * @param {Record<string, any>} params What the user has set.
   * @param {Record<string, any>} [settled] What the last job made of the rest.
   */
  show(params, settled = {}) {
    for (const field of this.fields) field.show(params[field.name], settled[field.name]);
  }

  /**
   * Puts each fault beside its field, and clears the others.
   * @param {{pointer: string, detail: string}[]} faults
   */
  showFaults(faults) {
    for (const field of this.fields) {
      const own = faults.filter(({ pointer }) => pointer.split('/')[2] === field.name);
      field.setError(own.map(({ detail }) => detail.replace(/^params\./, '')).join(' '));
      if (own.length > 0) field.node.closest('details')?.setAttribute('open', '');
    }
  }
}
