// An image's regions, which can be picked and sent to a road job as its water.
import { button } from './dom.js';

const PICKED = [30, 130, 230, 170]; // red, green, blue, alpha

/** @type {(stage: import('./stage.js').Stage, actions: import('./stage.js').Actions) => import('./stage.js').Scene} */
export function segmentScene(stage, actions) {
  /** @type {import('./stage.js').Job} */
  let segments;
  /** @type {Promise<import('../sprawl.js').Tensor> | undefined} */
  let labels;
  /** @type {Map<number, number[]>} A pixel in each picked region. */
  const picks = new Map();
  let hasBorders = true;
  const borders = button('Borders', toggleBorders, { class: 'quiet', 'aria-pressed': 'true' });
  const grow = button('Grow a city with these as water', growCity, { class: 'primary' });

  function toggleBorders() {
    borders.setAttribute('aria-pressed', String((hasBorders = !hasBorders)));
    actions.redraw(draw);
  }

  function growCity() {
    actions.open('road', { water_bodies_map: { job: segments.id, at: [...picks.values()] } });
  }

  /** @param {import('./map_view.js').Place} place */
  async function pick({ x, y }) {
    if (x < 0 || y < 0 || x >= 1 || y >= 1) return;
    const {
      shape: [height, width],
      data,
    } = await (labels ??= segments.arrays().then((arrays) => arrays.labels));
    const pixel = [Math.floor(x * width), Math.floor(y * height)];
    const region = Number(data[pixel[1] * width + pixel[0]]);
    if (region >= 0 && !picks.delete(region)) picks.set(region, pixel);
    const image = new ImageData(width, height);
    for (let i = 0; i < data.length; i++) if (picks.has(Number(data[i]))) image.data.set(PICKED, 4 * i);
    Object.assign(stage.overlay, { width, height }).getContext('2d')?.putImageData(image, 0, 0);
    grow.disabled = picks.size === 0;
  }

  /** @param {AbortSignal} signal */
  function draw(signal) {
    return stage.showPicture(segments, { borders: hasBorders }, signal);
  }

  return {
    async show(job, signal) {
      segments = job;
      labels = undefined;
      picks.clear();
      grow.disabled = true;
      await draw(signal);
      stage.overlay.width = 0;
      stage.map.tool = { click: pick };
      stage.setTools([borders, grow], 'Click regions to pick them, or drop an image of your own here');
    },
  };
}
