// A coral, with a slider that goes back through its growth.
import { button, element } from './dom.js';
import { makeGrowth } from './growth.js';
import { SCREEN_TRIANGLES, STILL_HINT, orbitHint } from './stage.js';
import { isCurrent, merged, showsResult } from './state.js';
import { countOf } from './wording.js';

/** @typedef {import('./state.js').Shown} Shown */

const REPLAY_MS = 4000;
const STEPS = 200;
const ELEVATION = 16;

/**
 * A colony's radius grows about as the root of its particles, so the square keeps the slider's pace even. A
 * coral that stopped early has fewer particles than it was asked for.
 * @param {import('./state.js').Job} coral
 * @param {number} step
 */
function particlesAt(coral, step) {
  return Math.max(Math.round(coral.summary?.particles * (step / STEPS) ** 2), 1);
}

/**
 * Only the smooth style has a surface to choose.
 * @param {import('./state.js').Values} look
 */
function isSmooth({ style = 'smooth' }) {
  return style === 'smooth';
}

/** @type {import('./scenes.js').SceneMaker} */
export function coralScene(type, playground) {
  const { stage } = playground;
  const { style, surface, color } = type.format_details.png.options.properties;
  // A drag that ends where it began makes no change event.
  const slider = element('input', {
    type: 'range',
    min: 1,
    max: STEPS,
    oninput: scrub,
    onchange: settle,
    onpointerup: settle,
  });
  const count = element('span', { class: 'count' });
  const play = button('Replay', replay, { class: 'quiet' });
  const wrap = button('Wrap in its hull', wrapInHull, { class: 'quiet' });
  const collide = button('Make a collider', makeCollider, { class: 'quiet' });
  /** @type {{shown?: Shown, loading?: ReturnType<typeof makeGrowth>}} */
  let growth = {};
  let motion = new AbortController(); // aborted when the slider or the replay is to stop moving the cubes

  function wrapInHull() {
    playground.open({ type: 'hull', params: { points: { job: playground.state.shown?.job.id } } });
  }

  function makeCollider() {
    playground.open({ type: 'collider', params: { mesh: { job: playground.state.shown?.job.id } } });
  }

  function stopMotion() {
    motion.abort();
    return (motion = new AbortController()).signal;
  }

  // If the cubes cannot be had, the slider still works when it is let go, and the next move asks for them again.
  function loadGrowth() {
    const { shown } = playground.state;
    if (!stage.mesh || shown?.kind !== 'mesh') return undefined;
    if (growth.shown !== shown) {
      const tint = String(shown.options.color).match(/^#[\da-f]{6}/i)?.[0];
      growth = { shown, loading: makeGrowth(stage.mesh, shown.job, tint) };
    }
    return growth.loading?.catch(() => void (growth = {}));
  }

  function showCount() {
    const coral = playground.state.shown?.job;
    const particles = coral ? particlesAt(coral, slider.valueAsNumber) : 0;
    count.textContent = particles.toLocaleString('en');
    slider.setAttribute('aria-valuetext', countOf(particles, 'particle'));
    return particles;
  }

  async function scrub() {
    const signal = stopMotion();
    const particles = showCount();
    const showFirst = await loadGrowth();
    if (!signal.aborted) showFirst?.(particles);
  }

  function settle() {
    stopMotion();
    playground.setTools({ growth: slider.valueAsNumber / STEPS });
  }

  async function replay() {
    const signal = stopMotion();
    const showFirst = await loadGrowth();
    const start = performance.now();
    while (showFirst && !signal.aborted) {
      slider.valueAsNumber = (STEPS * (performance.now() - start)) / REPLAY_MS;
      showFirst(showCount());
      if (slider.valueAsNumber === STEPS) settle();
      await new Promise(requestAnimationFrame);
    }
  }

  return {
    tools: [play, element('label', {}, 'Growth', slider), count, wrap, collide],

    showTools(state) {
      stopMotion();
      // The cubes stay only while the mesh that is to replace them is on its way.
      if (isCurrent(state) || !showsResult(state)) stage.mesh?.showInstead(undefined);
      slider.valueAsNumber = STEPS * (state.tools.growth ?? 1);
      showCount();
      play.hidden = state.shown?.kind !== 'mesh';
      slider.disabled = play.disabled = wrap.disabled = collide.disabled = !showsResult(state);
    },

    async draw({ job, look, tools: { growth = 1 } }, signal) {
      const options = merged(look, {
        surface: isSmooth(look) ? look.surface : undefined,
        upto: growth < 1 ? particlesAt(job, STEPS * growth) : undefined,
      });
      const meshOptions = { ...options, max_triangles: SCREEN_TRIANGLES };
      const view = await stage.showMesh(
        job.url('glb', meshOptions),
        async (view) => [await view.load(job, meshOptions, signal)],
        { subject: job.id, elevation: ELEVATION, ground: job.params.substrate ? 'floor' : undefined },
        signal,
      );
      if (view) return { kind: 'mesh', hint: orbitHint(view), options };
      await stage.showPicture(
        job,
        { ...options, width: stage.pictureSide(), background: 'transparent' },
        signal,
      );
      return { kind: 'picture', hint: STILL_HINT, options };
    },

    lookOptions: ({ settings }) => ({ style, ...(isSmooth(settings.look ?? {}) && { surface }), color }),
    viewpoint: ({ shown }) => (shown?.kind === 'mesh' && stage.mesh?.cameraOptions()) || {},
  };
}
