// Meshes to orbit. It draws only when something changes.
import { byId } from './dom.js';
import { arrowOf, zoomOf } from './map_view.js';

/** @typedef {typeof import('./three.js')} Three */
/** @typedef {import('three').Object3D} Model */

/** @type {Promise<MeshView | undefined> | undefined} */
let opening;

/** Resolves to nothing if the build has no three.js, or the browser no WebGL. */
export function openMeshView() {
  return (opening ??= import('./three.js').then((three) => {
    const context = three.WebGLRenderer && byId('mesh', 'canvas').getContext('webgl2', { antialias: true });
    return context ? new MeshView(three, context) : undefined;
  }));
}

export class MeshView {
  node = byId('mesh', 'canvas');
  #three;
  #renderer;
  #scene;
  #camera;
  #controls;
  #models;
  #radius = 0;
  #isDrawDue = false;

  /**
   * @param {Three} three
   * @param {WebGL2RenderingContext} context
   */
  constructor(three, context) {
    this.#three = three;
    this.#renderer = new three.WebGLRenderer({ canvas: this.node, context, alpha: true });
    this.#camera = new three.PerspectiveCamera(30);
    this.#models = new three.Group();
    const sun = new three.DirectionalLight(0xfff4e6, 2.6);
    sun.position.set(-0.6, 0.9, 0.6);
    this.#camera.add(sun, sun.target); // the light moves with the viewer, so no side is ever dark
    this.#scene = new three.Scene().add(
      this.#camera,
      this.#models,
      new three.HemisphereLight(0xffffff, 0x8a7f80, 1.7),
    );
    this.#controls = new three.OrbitControls(this.#camera, this.node);
    this.#controls.zoomToCursor = true;
    this.#controls.addEventListener('change', () => this.draw());
    this.node.onkeydown = (event) => this.#key(event);
    new ResizeObserver(() => this.draw()).observe(this.node);
  }

  /**
   * @param {Blob} glb
   * @returns {Promise<Model>}
   */
  async load(glb) {
    return (await new this.#three.GLTFLoader().parseAsync(await glb.arrayBuffer(), '')).scene;
  }

  /**
   * Turns a solid to glass, with its edges drawn, so that what it holds can be seen.
   * @param {Model} model
   */
  glaze(model) {
    const three = this.#three;
    for (const mesh of meshesOf(model)) {
      mesh.material = new three.MeshStandardMaterial({
        color: 0x5fa8dc,
        transparent: true,
        opacity: 0.2,
        depthWrite: false,
        side: three.DoubleSide,
      });
      mesh.add(
        new three.LineSegments(
          new three.EdgesGeometry(mesh.geometry),
          new three.LineBasicMaterial({ color: 0x3f86bd }),
        ),
      );
    }
    return model;
  }

  /**
   * A cube for each particle, paler the later it came. Set its `count` to show only the first.
   * @param {ArrayLike<number>} positions
   */
  particles(positions) {
    const three = this.#three;
    const count = positions.length / 3;
    const cubes = new three.InstancedMesh(
      new three.BoxGeometry(1.3, 1.3, 1.3),
      new three.MeshStandardMaterial({ roughness: 0.8 }),
      count,
    );
    const [place, color, first, last] = [
      new three.Matrix4(),
      new three.Color(),
      new three.Color(0xb8372f),
      new three.Color(0xffd9a8),
    ];
    for (let i = 0; i < count; i++) {
      cubes.setMatrixAt(
        i,
        place.makeTranslation(positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]),
      );
      cubes.setColorAt(i, color.lerpColors(first, last, i / count));
    }
    cubes.computeBoundingSphere();
    return cubes;
  }

  /**
   * Replaces what is shown. The camera stays where the user put it, unless the size has changed much.
   * @param {Model[]} models
   * @param {number} elevation The degrees above the horizon that it is first seen from.
   */
  show(models, elevation) {
    const three = this.#three;
    this.#models.traverse((node) => {
      for (const held of ['geometry', 'material']) Reflect.get(node, held)?.dispose();
    });
    this.#models.clear().add(...models);
    const { center, radius } = new three.Box3()
      .setFromObject(this.#models)
      .getBoundingSphere(new three.Sphere());
    const hasMoved = center.distanceTo(this.#controls.target) > radius;
    if (radius > 0 && (hasMoved || !(Math.abs(radius / this.#radius - 1) < 0.2))) {
      const aspect = Math.min(byId('stage').clientWidth / byId('stage').clientHeight, 1);
      this.#camera.position
        .setFromSphericalCoords((3.1 * radius) / aspect, ((90 - elevation) * Math.PI) / 180, 0.4)
        .add(center);
      this.#controls.target.copy(center);
      this.#radius = radius;
      this.#controls.update();
    }
    this.draw();
  }

  /** @param {Model} model */
  add(model) {
    this.#models.add(model);
  }

  draw() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => {
      this.#isDrawDue = false;
      const { clientWidth, clientHeight } = this.node;
      if (clientWidth === 0) return;
      const distance = this.#camera.position.distanceTo(this.#controls.target);
      // Roads lie a hand above the ground, so depth needs all the precision that it can get.
      Object.assign(this.#camera, {
        aspect: clientWidth / clientHeight,
        near: Math.max(distance - 2 * this.#radius, distance / 8),
        far: distance + 3 * this.#radius,
      });
      this.#camera.updateProjectionMatrix();
      if (
        this.node.width !== Math.floor(clientWidth * devicePixelRatio) ||
        this.node.height !== Math.floor(clientHeight * devicePixelRatio)
      )
        this.#renderer.setDrawingBufferSize(clientWidth, clientHeight, devicePixelRatio);
      this.#renderer.render(this.#scene, this.#camera);
    });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [right, down] = arrowOf(event) ?? [0, 0];
    if ((!arrowOf(event) && zoomOf(event) === 1) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const { target } = this.#controls;
    const orbit = new this.#three.Spherical().setFromVector3(this.#camera.position.clone().sub(target));
    orbit.set(orbit.radius / zoomOf(event), orbit.phi + 0.12 * down, orbit.theta + 0.12 * right);
    this.#camera.position.setFromSpherical(orbit.makeSafe()).add(target);
    this.#controls.update();
  }
}

/** @param {Model} model */
function meshesOf(model) {
  return /** @type {import('three').Mesh[]} */ (model.getObjectsByProperty('isMesh', true));
}
