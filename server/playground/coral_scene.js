// A coral, with a slider that replays its growth.
import { button, element } from './dom.js';

/** @typedef {import('./stage.js').Job} Job */

export const MAX_MESH_PARTICLES = 150_000; // beyond it the server draws the coral
const REPLAY_MS = 4000;
const STEPS = 200;

/** @type {(stage: import('./stage.js').Stage, actions: import('./stage.js').Actions) => import('./stage.js').Scene} */
export function coralScene(stage, actions) {
  /** @type {Job} */
  let coral;
  /** @type {((count: number) => unknown) | undefined} */
  let showFirst;
  let replay = 0;
  const slider = element('input', {
    type: 'range',
    min: 1,
    max: STEPS,
    oninput: seek,
    onpointerdown: () => cancelAnimationFrame(replay),
  });
  const play = button('Replay', playFromStart, { class: 'quiet' });
  const wrap = button('Wrap in its hull', () => actions.open('hull', { points: { job: coral.id } }), {
    class: 'quiet',
  });
  const tools = [play, element('label', {}, 'Growth', slider), wrap];

  // A colony's radius grows about as the root of its particles, so this keeps the pace even.
  function seek() {
    const count = Math.max(Math.round(coral.params.particles * (slider.valueAsNumber / STEPS) ** 2), 1);
    slider.setAttribute('aria-valuetext', `${count} particles`);
    showFirst?.(count);
  }

  function playFromStart() {
    const start = performance.now();
    cancelAnimationFrame(replay);
    (function advance() {
      slider.valueAsNumber = (STEPS * (performance.now() - start)) / REPLAY_MS;
      seek();
      if (slider.valueAsNumber < STEPS && slider.isConnected) replay = requestAnimationFrame(advance);
    })();
  }

  /**
   * @param {number} upto
   * @param {AbortSignal} signal
   */
  function drawFrame(upto, signal) {
    return stage.showPicture(coral, { width: stage.pictureSide(), background: 'transparent', upto }, signal);
  }

  /** @param {AbortSignal} signal */
  async function drawMesh(signal) {
    const fetching = () => Promise.all([coral.blob('glb', {}, { signal }), coral.arrays({ signal })]);
    /** @type {Awaited<ReturnType<typeof fetching>>} */
    let files;
    const shown = await stage.showMesh(
      coral,
      async (view) => [await view.load((files = await fetching())[0])],
      16,
      signal,
    );
    if (!shown) return false;
    const {
      view,
      models: [surface],
    } = shown;
    /** @type {import('three').InstancedMesh | undefined} */
    let cubes;
    showFirst = (count) => {
      if (!cubes) view.add((cubes = view.particles(/** @type {Int32Array} */ (files[1].positions.data))));
      surface.visible = count === coral.params.particles;
      Object.assign(cubes, { count, visible: !surface.visible });
      view.draw();
    };
    return true;
  }

  return {
    async show(job, signal) {
      coral = job;
      showFirst = undefined;
      cancelAnimationFrame(replay);
      slider.valueAsNumber = STEPS;
      const hasMesh = job.params.particles <= MAX_MESH_PARTICLES && (await drawMesh(signal));
      play.hidden = !hasMesh; // the server's frames come too slowly to play
      if (!hasMesh) {
        showFirst = (count) => actions.redraw((later) => drawFrame(count, later));
        await drawFrame(job.params.particles, signal);
      }
      stage.setTools(tools, hasMesh ? 'Drag to orbit' : '');
    },
  };
}
