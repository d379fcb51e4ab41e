// How each job type is shown. A type that has no scene of its own is shown as its picture.
import { colliderScene } from './collider_scene.js';
import { coralScene } from './coral_scene.js';
import { pointsScene } from './points_scene.js';
import { roadScene } from './road_scene.js';
import { segmentScene } from './segment_scene.js';

/** @typedef {import('./state.js').Job} Job */
/** @typedef {import('./state.js').JobType} JobType */
/** @typedef {import('./state.js').State} State */
/** @typedef {import('./state.js').Values} Values */

/** @typedef {{job: Job, look: Values, tools: import('./state.js').Tools}} Subject What is to be drawn. */

/**
 * @typedef {object} Drawn What a drawing has put on the stage.
 * @property {'picture' | 'mesh' | 'flight' | 'walk'} kind
 * @property {string} hint What can be done with it.
 * @property {Values} options The format options that it was drawn with, and that downloads inherit.
 * @property {import('./figures.js').Figure[]} [figures] Those that the job's summary lacks.
 * @property {import('./picks.js').Picks} [picks]
 */

/**
 * @typedef {object} Scene
 * @property {(subject: Subject, signal: AbortSignal) => Promise<Drawn>} draw Changes the stage only as it ends.
 * @property {Node[]} [tools] For the bar over the stage.
 * @property {(state: State) => void} [showTools] Brings them, and any marks on the picture, into step.
 * @property {(state: State) => Record<string, import('./state.js').Schema>} [lookOptions]
 * @property {(state: State) => Values} [viewpoint] The format options for where the user has moved the view.
 * @property {(job: Job, format: string, mediaType: string) => boolean} [offers] Whether a format applies.
 * @property {(job: Job) => string[]} [idleOptions] Format options that have no effect on a job.
 * @property {(params: Values, request: Values, signal: AbortSignal) => Promise<import('./state.js').Question | undefined>} [ask]
 *   Looks at a request before it is submitted.
 */

/** @typedef {(type: JobType, playground: import('./playground.js').Playground) => Scene} SceneMaker */

/** @type {SceneMaker} */
function plainScene(_type, { stage }) {
  return {
    async draw({ job }, signal) {
      await stage.showPicture(job, {}, signal);
      return { kind: 'picture', hint: '', options: {} };
    },
  };
}

/** @type {SceneMaker} */
export function makeScene(type, playground) {
  /** @type {Record<string, SceneMaker | undefined>} */
  const makers = {
    road: roadScene,
    coral: coralScene,
    hull: pointsScene,
    closest_pair: pointsScene,
    collider: colliderScene,
    segment: segmentScene,
  };
  return (makers[type.name] ?? plainScene)(type, playground);
}
