// The camera of the 3D view: frames a subject, lets the user orbit it, and keeps above its ground.
import { followKeys } from './gestures.js';
import { RADIANS, clamp } from './numbers.js';

/** @typedef {import('./mesh_view.js').Three} Three */
/** @typedef {import('three').Vector3} Vector3 */

/**
 * @typedef {object} Framing
 * @property {string} subject The camera stays where the user put it for as long as this is the same.
 * @property {number} elevation The degrees above the horizon that it is first seen from.
 * @property {'floor'} [ground] What it stands on, if anything.
 */

const FIELD_OF_VIEW = 30; // degrees, from top to bottom
const FIRST_AZIMUTH = 23;
const FILLED_SHARE = 0.84; // of the view, by a subject that has just been framed
const LOWEST_ELEVATION = 3; // degrees above the ground
const KEY_TURN = 0.12; // radians
const NEAREST = 0.01; // this and the next two are shares of the subject's radius
const FARTHEST = 20;
const HEADROOM = 0.002;
const NEAR_PLANE_SHARE = 1 / 8; // of the distance to what is looked at

export class Orbit {
  #three;
  #controls;
  #node;
  /** @type {Framing | undefined} */
  #framing;
  /** @type {import('./survey.js').Survey | undefined} */
  #survey;
  #framedDistance = 1;

  /**
   * @param {Three} three
   * @param {HTMLElement} node
   * @param {() => void} onMove
   */
  constructor(three, node, onMove) {
    this.#three = three;
    this.#node = node;
    this.camera = new three.PerspectiveCamera(FIELD_OF_VIEW);
    this.#controls = new three.OrbitControls(this.camera, node);
    this.#controls.zoomToCursor = true;
    this.#controls.addEventListener('change', () => {
      this.#keepAboveGround();
      onMove();
    });
    followKeys(node, {
      move: (right, down) => this.#step(KEY_TURN * right, KEY_TURN * down, 1),
      zoom: (factor) => this.#step(0, 0, factor),
      reset: () => this.reset(),
    });
  }

  /** The next subject is seen from the first direction, even if it is the same one. */
  forget() {
    this.#framing = undefined;
  }

  /**
   * A new subject is brought wholly into view, from the direction that the user has chosen.
   * @param {Framing} framing
   * @param {import('./survey.js').Survey} survey
   */
  frame(framing, survey) {
    const before = this.#framing;
    this.#framing = framing;
    const isSame = framing.subject === before?.subject;
    // A coral's early growth is seen in the frame of the whole.
    this.#survey = isSame && this.#survey ? { ...this.#survey, floor: survey.floor } : survey;
    Object.assign(this.#controls, {
      maxPolarAngle: framing.ground ? (90 - LOWEST_ELEVATION) * RADIANS : Math.PI,
      minDistance: NEAREST * this.#survey.radius,
      maxDistance: FARTHEST * this.#survey.radius,
    });
    if (!before) this.reset();
    else if (!isSame) this.#fit(this.#offset());
    this.#keepAboveGround();
  }

  reset() {
    const polar = (90 - (this.#framing?.elevation ?? 0)) * RADIANS;
    this.#fit(new this.#three.Vector3().setFromSphericalCoords(1, polar, FIRST_AZIMUTH * RADIANS));
  }

  /** Where the camera is. `zoom` is 1, and `isPanned` false, for a subject that has just been framed. */
  viewpoint() {
    const { radius, phi, theta } = new this.#three.Spherical().setFromVector3(this.#offset());
    const { target } = this.#controls;
    const survey = this.#survey;
    return {
      azimuth: Math.round(theta / RADIANS),
      elevation: Math.round(90 - phi / RADIANS),
      zoom: Number((this.#framedDistance / radius).toPrecision(3)),
      isPanned: survey !== undefined && target.distanceTo(survey.centre) > NEAREST * survey.radius,
      eye: this.camera.position.toArray(),
      target: target.toArray(),
      fov: FIELD_OF_VIEW,
    };
  }

  /** Fits the camera's lens to the stage and the subject, before a frame is drawn. */
  focus() {
    if (!this.#survey) return;
    const { centre, radius } = this.#survey;
    const distance = this.camera.position.distanceTo(centre);
    const clearance = this.camera.position.y - this.#survey.floor;
    const nearby = Math.min(this.#offset().length() * NEAR_PLANE_SHARE, clearance);
    Object.assign(this.camera, {
      aspect: this.#aspect(),
      near: Math.max(distance - 2 * radius, nearby),
      far: distance + 2 * radius,
    });
    this.camera.updateProjectionMatrix();
  }

  #aspect() {
    return this.#node.clientWidth / this.#node.clientHeight;
  }

  #offset() {
    return this.camera.position.clone().sub(this.#controls.target);
  }

  /** @param {Vector3} direction From the subject to the camera. */
  #fit(direction) {
    if (!this.#survey) return;
    const { centre, points } = this.#survey;
    this.#controls.target.copy(centre);
    this.camera.position.copy(centre).add(direction);
    this.camera.lookAt(centre);
    const toCamera = this.camera.quaternion.clone().invert();
    const upward = FILLED_SHARE * Math.tan((FIELD_OF_VIEW / 2) * RADIANS);
    const sideways = upward * this.#aspect();
    this.#framedDistance = points.reduce((distance, point) => {
      const { x, y, z } = point.clone().sub(centre).applyQuaternion(toCamera);
      return Math.max(distance, z + Math.abs(x) / sideways, z + Math.abs(y) / upward);
    }, this.#controls.minDistance);
    this.camera.position.copy(centre).addScaledVector(direction.normalize(), this.#framedDistance);
    this.#controls.update();
  }

  /** @type {(right: number, down: number, factor: number) => void} */
  #step(right, down, factor) {
    const place = new this.#three.Spherical().setFromVector3(this.#offset());
    place.set(
      place.radius / factor,
      clamp(place.phi + down, 0, this.#controls.maxPolarAngle),
      place.theta + right,
    );
    this.camera.position.setFromSpherical(place.makeSafe()).add(this.#controls.target);
    this.#controls.update();
  }

  // A limit on the angle is not enough: the user can pan downward.
  #keepAboveGround() {
    if (!this.#survey) return;
    const { position } = this.camera;
    position.y = Math.max(position.y, this.#survey.floor + HEADROOM * this.#survey.radius);
    this.camera.lookAt(this.#controls.target);
  }
}
