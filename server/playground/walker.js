// A person in a city's model: where they stand and look, and how the ground and the walls stop them.
import { clamp } from './gestures.js';
import { meshesOf } from './survey.js';

/** @typedef {import('./mesh_view.js').Three} Three */
/** @typedef {import('./mesh_view.js').Model} Model */

export const EYE_HEIGHT = 1.7; // metres, like the next four
const HIGHEST_STEP = 0.9;
const LONGEST_FALL = 4; // so that nobody walks off a bridge
const SHOULDER = 0.5; // that is kept from a wall
const ABOVE_ALL = 20_000;
const LEAST_FLOOR = 0.5; // the upward part of a normal; anything steeper is a wall
const STEEPEST_LOOK = 1.4; // radians
const HEADINGS = 24; // that a newcomer looks in

export class Walker {
  /** Radians to the left of north, and above the horizon. */
  heading = 0;
  pitch = 0;
  /** Where the feet are. A mesh's axes are (x, height, -y). */
  place;
  /** @type {Model | undefined} */
  solid;
  #three;
  #ray;

  /** @param {Three} three */
  constructor(three) {
    this.#three = three;
    this.place = new three.Vector3();
    this.#ray = new three.Raycaster();
  }

  /** @type {(right: number, down: number) => void} In radians. */
  turn(right, down) {
    this.heading -= right;
    this.pitch = clamp(this.pitch - down, -STEEPEST_LOOK, STEEPEST_LOOK);
  }

  /**
   * Stands on the level part of a road that is nearest to a place, and faces the way that is most open.
   * @param {import('three').Vector3} place
   * @param {Model[]} roads
   */
  arrive(place, roads) {
    const triangle = new this.#three.Triangle();
    const [middle, normal] = [place.clone(), place.clone()];
    let least = Infinity;
    this.place.copy(place).setY(ABOVE_ALL);
    for (const { geometry } of roads.flatMap(meshesOf)) {
      const { index, attributes } = geometry;
      for (let first = 0; index && first < index.count; first += 3) {
        triangle.setFromAttributeAndIndices(
          attributes.position,
          index.getX(first),
          index.getX(first + 1),
          index.getX(first + 2),
        );
        const distance = Math.hypot(triangle.getMidpoint(middle).x - place.x, middle.z - place.z);
        if (distance >= least || triangle.getNormal(normal).y < LEAST_FLOOR) continue;
        least = distance;
        this.place.copy(middle).y += HIGHEST_STEP;
      }
    }
    this.place.y = this.#floorUnder(this.place, Infinity) ?? 0;
    this.#faceOpenWay();
  }

  #faceOpenWay() {
    const eye = this.place.clone().setY(this.place.y + EYE_HEIGHT);
    const headings = Array.from({ length: HEADINGS }, (_, index) => (2 * Math.PI * index) / HEADINGS);
    const sights = headings.map((heading) => {
      const toward = new this.#three.Vector3(-Math.sin(heading), 0, -Math.cos(heading));
      return this.#hits(eye, toward, Infinity)[0]?.distance ?? 0; // no wall at all is a view of nothing
    });
    this.heading = headings[sights.indexOf(Math.max(...sights))];
    this.pitch = 0;
  }

  /**
   * Slides along a wall that is in the way.
   * @type {(right: number, ahead: number) => void} In metres.
   */
  step(right, ahead) {
    const move = new this.#three.Vector3(right, 0, -ahead).applyAxisAngle(
      new this.#three.Vector3(0, 1, 0),
      this.heading,
    );
    const wall = this.#wallAhead(move);
    if (wall && this.#wallAhead(move.projectOnPlane(wall).setY(0))) return;
    const next = this.place.clone().add(move);
    const floor = this.#floorUnder(next.clone().setY(next.y + HIGHEST_STEP), HIGHEST_STEP + LONGEST_FALL);
    if (floor !== undefined) this.place.copy(next).setY(floor);
  }

  /** @param {import('three').Camera} camera */
  aim(camera) {
    camera.position.copy(this.place).y += EYE_HEIGHT;
    camera.rotation.set(this.pitch, this.heading, 0, 'YXZ');
  }

  /** @type {(from: import('three').Vector3, toward: import('three').Vector3, reach: number) => import('three').Intersection[]} */
  #hits(from, toward, reach) {
    this.#ray.set(from, toward);
    this.#ray.far = reach;
    return this.solid ? this.#ray.intersectObject(this.solid) : [];
  }

  /** @type {(from: import('three').Vector3, reach: number) => number | undefined} */
  #floorUnder(from, reach) {
    return this.#hits(from, new this.#three.Vector3(0, -1, 0), reach)[0]?.point.y;
  }

  /** @param {import('three').Vector3} move */
  #wallAhead(move) {
    const waist = this.place.clone().setY(this.place.y + HIGHEST_STEP);
    const normals = this.#hits(waist, move.clone().normalize(), move.length() + SHOULDER).map(
      ({ face }) => face?.normal,
    );
    return normals.find((normal) => normal && normal.y < LEAST_FLOOR);
  }
}
