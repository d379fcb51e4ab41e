// A city's brush strokes in the form. They are painted on the map, so here they are only counted and cleared.
import { button, element } from './dom.js';
import { describeEdits, titleOf } from './wording.js';

/** @type {import('./fields.js').ControlMaker} */
export function editsControl({ name, change }) {
  const input = button('Clear', () => change(undefined), { 'aria-label': `Clear ${titleOf(name)}` });
  const label = element('span', { class: 'wide file-name' });
  return {
    input,
    nodes: [input, label],
    show(value) {
      input.disabled = value === undefined;
      label.textContent = value === undefined ? 'None: use Paint, over the map' : describeEdits(value);
      label.classList.toggle('muted', value === undefined);
    },
  };
}
