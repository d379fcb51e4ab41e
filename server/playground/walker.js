// A person in a city's model: where they stand and look, and how the ground and the walls stop them.
import { clamp } from './numbers.js';

/** @typedef {import('./mesh_view.js').Three} Three */

export const EYE_HEIGHT = 1.7; // metres, like the next four
const HIGHEST_STEP = 0.9;
const LONGEST_FALL = 4; // so that nobody walks off a bridge
const SHOULDER = 0.5; // that is kept from a wall
const ABOVE_ALL = 20_000;
const LEAST_FLOOR = 0.5; // the upward part of a normal; anything steeper is a wall
const STEEPEST_LOOK = 1.4; // radians
const LEAST_STRETCH = 15; // metres; a shorter triangle may lie across its road

/** @param {import('three').Triangle} triangle */
function longestSide({ a, b, c }) {
  return [b.clone().sub(a), c.clone().sub(b), a.clone().sub(c)].reduce((one, other) =>
    one.length() > other.length() ? one : other,
  );
}

export class Walker {
  /** Radians to the left of north, and above the horizon. */
  heading = 0;
  pitch = 0;
  /** Where the feet are. A mesh's axes are (x, height, -y). */
  place;
  /** @type {import('./city_tiles.js').CityTiles | undefined} */
  tiles;
  #three;

  /** @param {Three} three */
  constructor(three) {
    this.#three = three;
    this.place = new three.Vector3();
  }

  /** @type {(right: number, down: number) => void} In radians. */
  turn(right, down) {
    this.heading -= right;
    this.pitch = clamp(this.pitch - down, -STEEPEST_LOOK, STEEPEST_LOOK);
  }

  /**
   * Stands on the stretch of road that is nearest to a place, and looks along it the way that is more open.
   * @param {import('three').Vector3} place
   */
  arrive(place) {
    const triangle = new this.#three.Triangle();
    const middle = place.clone();
    let along = new this.#three.Vector3(0, 0, -1);
    let least = Infinity;
    this.place.copy(place).setY(ABOVE_ALL);
    for (const { geometry, matrixWorld } of this.tiles?.roads() ?? []) {
      const { index, attributes } = geometry;
      for (let first = 0; index && first < index.count; first += 3) {
        const [one, two, three] = [0, 1, 2].map((corner) => index.getX(first + corner));
        triangle
          .setFromAttributeAndIndices(attributes.position, one, two, three)
          .getMidpoint(middle)
          .applyMatrix4(matrixWorld);
        const distance = Math.hypot(middle.x - place.x, middle.z - place.z);
        const side = distance < least && longestSide(triangle);
        if (!side || side.length() < LEAST_STRETCH) continue;
        [least, along] = [distance, side.setY(0).normalize()];
        this.place.copy(middle).y += HIGHEST_STEP;
      }
    }
    this.place.y = this.#floorUnder(this.place, Infinity) ?? 0;
    if (this.#sight(along) < this.#sight(along.clone().negate())) along.negate();
    this.heading = Math.atan2(-along.x, -along.z);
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

  /** @param {import('three').Vector3} place */
  hasFloorAt(place) {
    return this.#floorUnder(place.clone().setY(ABOVE_ALL), Infinity) !== undefined;
  }

  /** @param {import('three').Camera} camera */
  aim(camera) {
    camera.position.copy(this.place).y += EYE_HEIGHT;
    camera.rotation.set(this.pitch, this.heading, 0, 'YXZ');
  }

  /** @type {(from: import('three').Vector3, toward: import('three').Vector3, reach: number) => import('three').Intersection[]} */
  #hits(from, toward, reach) {
    return this.tiles?.solidHits(from, toward, reach) ?? [];
  }

  /** @type {(from: import('three').Vector3, reach: number) => number | undefined} */
  #floorUnder(from, reach) {
    return this.#hits(from, new this.#three.Vector3(0, -1, 0), reach)[0]?.point.y;
  }

  /** @param {import('three').Vector3} toward */
  #sight(toward) {
    return (
      this.#hits(this.place.clone().setY(this.place.y + EYE_HEIGHT), toward, Infinity)[0]?.distance ??
      Infinity
    );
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
