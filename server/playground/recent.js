// The newest jobs of this key, each a click from the stage.
import { button, byId, element, openPanel, table, titleOf } from './dom.js';
import { GALLERY_LABEL } from './gallery.js';

/**
 * @param {import('../sprawl.js').Sprawl} sprawl
 * @param {(job: import('./stage.js').Job) => void} onChoose
 */
export async function openRecent(sprawl, onChoose) {
  const { jobs } = await sprawl.jobs({ limit: 100 });
  const shown = jobs
    .filter((job) => job.status !== 'canceled' && !job.label?.startsWith(GALLERY_LABEL))
    .slice(0, 30);
  const rows = shown.map((job) => [
    titleOf(job.type),
    job.label ?? '',
    job.error?.detail ?? job.status,
    new Date(job.created_at).toLocaleString(),
    button('Open', () => {
      byId('panel', 'dialog').close();
      onChoose(job);
    }),
  ]);
  openPanel(
    'Recent jobs',
    rows.length > 0
      ? table(['Type', 'Label', 'Status', 'Submitted', 'Result'], rows)
      : element('p', {}, 'There are none yet.'),
  );
}
