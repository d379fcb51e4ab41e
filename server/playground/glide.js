// Carries the view from where it was to where it is wanted, instead of a cut.

/** @typedef {{camera: import('three').PerspectiveCamera, focus: import('three').Vector3}} Viewer */

const GLIDE_MS = 1800;
const SLOWEST_DISTANCE = 10; // metres; nearer to the ground than this, it slows no further

/** @param {Viewer} viewer */
const distanceOf = ({ camera, focus }) => camera.position.distanceTo(focus) + SLOWEST_DISTANCE;

export class Glide {
  #from;
  #began = performance.now();

  /** @param {Viewer} from */
  constructor({ camera, focus }) {
    this.#from = { camera: camera.clone(), focus: focus.clone() };
  }

  /**
   * Moves a viewer, which is at the glide's end, back to where the glide is now. The distance to the ground changes
   * by the same factor in each moment, so a descent from a region to a street spends as long on every scale.
   * @param {Viewer} viewer
   * @returns {boolean} Whether there is more to come.
   */
  holdBack(viewer) {
    const time = Math.min((performance.now() - this.#began) / GLIDE_MS, 1);
    const eased = time * time * (3 - 2 * time);
    const growth = distanceOf(viewer) / distanceOf(this.#from);
    const left = 1 - (growth === 1 ? eased : (growth ** eased - 1) / (growth - 1));
    const { camera, focus } = viewer;
    camera.position.lerp(this.#from.camera.position, left);
    focus.lerp(this.#from.focus, left);
    // It looks at the ground for as long as it is high up.
    const unturned = growth < 1 ? 1 - eased ** 3 : (1 - eased) ** 3;
    camera.quaternion.slerp(this.#from.camera.quaternion, unturned);
    camera.fov += (this.#from.camera.fov - camera.fov) * unturned;
    return time < 1;
  }
}
