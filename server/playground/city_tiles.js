// One city's 3D tiles, in a mesh's axes: (x, height, -y) in the world's own metres.
import { persist } from './outage.js';
import { meshesOf } from './survey.js';

/** @typedef {import('./mesh_view.js').Three} Three */
/** @typedef {import('three').Vector3} Vector3 */
/** @typedef {{x: number, y: number}} Place In metres east and north. */

const ABOVE_ALL = 200_000; // metres
const ANISOTROPY = 8;
const KEPT_TILES = { minSize: 150, maxSize: 600, minBytesSize: Infinity, maxBytesSize: Infinity };
const NOT_SOLID = ['trees', 'lamps', 'skirt'];

/** @typedef {<R>(url: string, read: (reply: Response) => Promise<R>, signal?: AbortSignal) => Promise<R>} Fetcher */

/** @param {Response} reply */
const readTile = (reply) =>
  reply.headers.get('content-type')?.includes('json') ? reply.json() : reply.arrayBuffer();

/**
 * Street tiles all wear the same few textures, but the loader would decode and upload them for each.
 * @param {Three} three
 * @param {Fetcher} fetchFile
 * @param {Map<string, Promise<import('three').Texture>>} textures By their addresses.
 * @returns {(parser: any) => import('three/addons/loaders/GLTFLoader.js').GLTFLoaderPlugin}
 */
function sharingTextures(three, fetchFile, textures) {
  /** @param {string} url */
  async function load(url) {
    const image = URL.createObjectURL(await fetchFile(url, (reply) => reply.blob()));
    const texture = await new three.TextureLoader()
      .loadAsync(image)
      .finally(() => URL.revokeObjectURL(image));
    // A tile that is dropped must leave it to the others.
    return Object.assign(texture, {
      flipY: false,
      wrapS: three.RepeatWrapping,
      wrapT: three.RepeatWrapping,
      dispose() {},
    });
  }
  return ({ json, options }) => ({
    name: 'shared_textures',
    loadTexture(index) {
      const { uri } = json.images[json.textures[index].source];
      if (!uri) return null;
      const url = new URL(uri, options.path).href;
      if (!textures.has(url)) textures.set(url, load(url));
      return textures.get(url) ?? null;
    },
  });
}

/** @param {import('./mesh_view.js').Model} model */
function dress(model) {
  for (const mesh of meshesOf(model)) {
    mesh.castShadow = mesh.receiveShadow = true;
    const { map } = /** @type {import('three').MeshStandardMaterial} */ (mesh.material);
    if (map) map.anisotropy = ANISOTROPY;
  }
  for (const name of NOT_SOLID)
    model
      .getObjectByName(name)
      ?.traverse((node) => Object.assign(node, { raycast() {}, castShadow: name !== 'skirt' }));
}

/** @param {import('three').Object3D} node */
const isOfStreets = (node) => node.userData.tile.geometricError === 0;

/** @param {import('three').Object3D} mesh */
const materialOf = (mesh) => Reflect.get(mesh, 'material').name;

export class CityTiles {
  #three;
  #tiles;
  #scout;
  #ray;
  #life = new AbortController();
  /** @type {Map<string, Promise<import('three').Texture>>} */
  #textures = new Map();
  /** @type {unknown} Why a tile could not be loaded. */
  #failure;

  /**
   * @param {Three} three
   * @param {import('../sprawl.js').Sprawl} sprawl
   * @param {import('./state.js').Job} job
   * @param {AbortSignal} signal
   */
  static async open(three, sprawl, job, signal) {
    const url = new URL(job.links.tileset);
    for (const name of ['flat', 'compress']) url.searchParams.set(name, 'true');
    const root = await sprawl.request(url.href, { signal }, (reply) => reply.json());
    return new CityTiles(three, sprawl, job, { url: url.href, root });
  }

  /**
   * @param {Three} three
   * @param {import('../sprawl.js').Sprawl} sprawl
   * @param {import('./state.js').Job} job
   * @param {{url: string, root: object}} tileset Its first document.
   */
  constructor(three, sprawl, job, { url, root }) {
    /** @type {Fetcher} It waits out an outage. */
    const fetchFile = (address, read, signal = this.#life.signal) =>
      persist(() => sprawl.request(address, { signal }, read), undefined, signal);
    const tiles = new three.TilesRenderer(url);
    tiles.registerPlugin({
      /** @type {(address: string, options: {signal?: AbortSignal}) => Promise<unknown>} */
      fetchData: async (address, { signal }) =>
        address === url ? root : fetchFile(address, readTile, signal),
    });
    this.job = job;
    this.group = tiles.group;
    /** Whether other tiles are to be drawn than when this was last cleared. */
    this.hasChanged = false;
    this.#three = three;
    this.#tiles = tiles;
    this.#ray = new three.Raycaster();
    this.#scout = new three.OrthographicCamera(0, 0, 0, 0, 0, 2 * ABOVE_ALL).rotateX(-Math.PI / 2);
    const loader = new three.GLTFLoader(tiles.manager)
      .setMeshoptDecoder(three.MeshoptDecoder)
      .register(sharingTextures(three, fetchFile, this.#textures));
    tiles.manager.addHandler(/\.glb$/, loader);
    // The cache would count the shared textures once for each tile, so it goes by their number instead.
    Object.assign(tiles.lruCache, KEPT_TILES);
    tiles.autoDisableRendererCulling = false;
    tiles.group.rotateX(-Math.PI / 2).updateMatrixWorld();
    tiles.addEventListener('load-model', ({ scene }) => dress(scene));
    tiles.addEventListener('load-error', ({ error }) => (this.#failure = error));
    tiles.addEventListener('tile-visibility-change', () => (this.hasChanged = true));
  }

  /** Whether all that the last update asked for is there. */
  get isSettled() {
    // Its `loadProgress` may be 1 while a tile is still on its way.
    const { queued, downloading, parsing } = Reflect.get(this.#tiles, 'stats');
    return (
      Boolean(this.#tiles.root) &&
      queued + downloading + parsing === 0 &&
      !this.#tiles.processNodeQueue.running
    );
  }

  /** Reports a tile that has failed, once. The next update asks for it again. */
  throwIfBroken() {
    const failure = this.#failure;
    if (!failure) return;
    this.#failure = undefined;
    for (const [url, loading] of this.#textures) loading.catch(() => this.#textures.delete(url));
    this.#tiles.resetFailedTiles();
    throw failure;
  }

  /**
   * Loads the tiles round a place, whether or not they are in view.
   * @param {Place} place
   * @param {number} reach Metres to each side.
   * @param {number} pixels Across that, which tell how fine the tiles must be.
   */
  scout({ x, y }, reach, pixels) {
    Object.assign(this.#scout, { left: -reach, right: reach, top: reach, bottom: -reach });
    this.#scout.position.set(x, ABOVE_ALL, -y);
    this.#scout.updateProjectionMatrix();
    this.#scout.updateMatrixWorld();
    this.look(this.#scout, pixels, pixels);
  }

  stopScouting() {
    this.#tiles.deleteCamera(this.#scout);
  }

  /** @type {(camera: import('three').Camera, width: number, height: number) => void} Loads what it sees. */
  look(camera, width, height) {
    this.#tiles.setCamera(camera);
    this.#tiles.setResolution(camera, width, height);
  }

  update() {
    this.#tiles.update();
  }

  /** @type {(from: Vector3, toward: Vector3, reach: number) => import('three').Intersection[]} The nearest first. */
  hits(from, toward, reach) {
    this.#ray.set(from, toward);
    this.#ray.far = reach;
    return this.#ray.intersectObject(this.group);
  }

  /** @type {CityTiles['hits']} Only of what can be walked on or into. */
  solidHits(from, toward, reach) {
    return this.hits(from, toward, reach).filter(
      ({ object }) => isOfStreets(object) && materialOf(object) !== 'water',
    );
  }

  /**
   * Of the ground or the roof; undefined where no tile is in use.
   * @param {Vector3} point
   * @returns {number | undefined}
   */
  heightAt(point) {
    return this.hits(point.clone().setY(ABOVE_ALL), new this.#three.Vector3(0, -1, 0), Infinity)[0]?.point.y;
  }

  /** The meshes of the carriageways that are on show. */
  roads() {
    return meshesOf(this.group).filter((mesh) => materialOf(mesh) === 'asphalt');
  }

  dispose() {
    this.#tiles.dispose();
    this.#life.abort();
    for (const loading of this.#textures.values())
      loading.then(
        (texture) => this.#three.Texture.prototype.dispose.call(texture),
        () => {},
      );
  }
}
