// Picks the columns that are the coordinates, over the first rows of the table.
import { button, element, fill, table } from './dom.js';
import { AXES_ONLY, PREVIEW_BYTES, previewOfList, readPreview } from './table_preview.js';

/** @typedef {import('./table_preview.js').Preview} Preview */

const AXES = ['X', 'Y', 'Z'];

/**
 * @param {import('../sprawl.js').Sprawl} sprawl
 * @param {any} points The parameter's value.
 * @returns {Promise<Preview>}
 */
async function loadPreview(sprawl, points) {
  if (Array.isArray(points)) return previewOfList(points);
  const { file } = points;
  if (file instanceof Blob)
    return readPreview(new Uint8Array(await file.slice(0, PREVIEW_BYTES).arrayBuffer()));
  if (typeof file !== 'string' || file.startsWith('data:')) return AXES_ONLY;
  const headers = { Range: `bytes=0-${PREVIEW_BYTES - 1}` };
  const path = `v1/files/${encodeURIComponent(file)}/content`;
  return readPreview(new Uint8Array(await sprawl.request(path, { headers }, (reply) => reply.arrayBuffer())));
}

/**
 * @param {import('../sprawl.js').Sprawl} sprawl
 * @returns {import('./fields.js').ControlMaker}
 */
export const columnsControl =
  (sprawl) =>
  ({ id, change, draft }) => {
    const selects = AXES.map(() => element('select', { onchange: commit }));
    const input = element(
      'div',
      { class: 'wide axes', role: 'group', 'aria-labelledby': `${id}-label` },
      selects.map((select, axis) => element('label', {}, AXES[axis], select)),
    );
    const rows = element('div', { class: 'wide preview' });
    const reset = button('Automatic', () => change(undefined), { class: 'quiet' });
    let preview = AXES_ONLY;
    /** @type {(string | number)[]} */
    let keys = [];
    /** @type {unknown} */
    let source;

    // Each select begins with an option for no column.
    const picks = () => selects.map((select) => select.selectedIndex - 1);

    function commit() {
      const [x, y, z] = picks();
      const chosen = [x, y, z].filter((index) => index >= 0);
      markPicks();
      if (chosen.length === 0) change(undefined);
      else if (x < 0 || y < 0) draft(id, `Pick a column for ${x < 0 ? 'X' : 'Y'} too.`);
      else if (new Set(chosen).size < chosen.length) draft(id, 'Pick a different column for each.');
      else change(chosen.map((index) => preview.columns[index].key));
    }

    /** @param {number} index A click on a heading gives its column to the first free axis, or takes it back. */
    function toggle(index) {
      const own = picks().indexOf(index);
      const free = picks().indexOf(-1);
      if (own >= 0) selects[own].selectedIndex = 0;
      else selects[free >= 0 ? free : AXES.length - 1].selectedIndex = index + 1;
      commit();
    }

    function markPicks() {
      for (const [index, heading] of rows.querySelectorAll('button').entries())
        heading.setAttribute('aria-pressed', String(picks().includes(index)));
    }

    function showKeys() {
      for (const [axis, select] of selects.entries()) {
        const wanted = String(keys[axis]).toLowerCase();
        const named = preview.columns.findIndex(({ label }) => label.toLowerCase() === wanted);
        select.selectedIndex = 1 + (typeof keys[axis] === 'number' ? Number(keys[axis]) : named);
      }
      reset.hidden = keys.length === 0;
      markPicks();
    }

    /** @param {Preview} loaded */
    function showPreview(loaded) {
      preview = loaded;
      const labels = preview.columns.map(({ label }) => label);
      for (const select of selects)
        fill(
          select,
          ['–', ...labels].map((label) => element('option', {}, label)),
        );
      const headings = labels.map((label, index) => button(label, () => toggle(index), { class: 'quiet' }));
      fill(rows, preview.rows.length > 0 && table(headings, preview.rows));
      rows.hidden = preview.rows.length === 0;
      showKeys();
    }

    return {
      input,
      nodes: [reset, rows, input],
      show(value, _settled, { values: { points } }) {
        keys = Array.isArray(value) ? value : [];
        const hasColumns = points && !points.distribution;
        input.closest('.field')?.toggleAttribute('hidden', !hasColumns && value === undefined);
        if (points === source) return showKeys();
        source = points;
        showPreview(AXES_ONLY);
        if (!hasColumns) return;
        // The job reports a file that cannot be had. Here it is only asked for again at the next change.
        loadPreview(sprawl, points).then(
          (loaded) => points === source && showPreview(loaded),
          () => points === source && (source = undefined),
        );
      },
    };
  };
