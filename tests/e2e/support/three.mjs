// Reads meshes with three.js's loaders, from the copy that the build fetches for the playground.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from './cli.mjs';

const folder = resolve(root, process.env.WEB_BUILD ?? 'build/web', 'node_modules/three');
const load = (path) => import(pathToFileURL(join(folder, path)));

/** For a test's `skip` option: false when the build has three.js, else the reason. */
export const withoutThree = !existsSync(folder) && 'the build could not fetch three.js';

async function parseGlb(three, buffer) {
  const { GLTFLoader } = await load('examples/jsm/loaders/GLTFLoader.js');
  const { MeshoptDecoder } = await load('examples/jsm/libs/meshopt_decoder.module.js');
  // Node.js cannot decode images, so a texture keeps its file in place of one.
  const keepImageFiles = (parser) => ({
    name: 'image_files',
    async loadTexture(index) {
      const { bufferView, mimeType } = parser.json.images[parser.json.textures[index].source];
      const bytes = Buffer.from(await parser.getDependency('bufferView', bufferView));
      return new three.Texture({ mimeType, bytes });
    },
  });
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register(keepImageFiles);
  return (await loader.parseAsync(buffer, '')).scene;
}

async function parse(three, format, bytes) {
  const { buffer } = new Uint8Array(bytes);
  if (format === 'glb') return parseGlb(three, buffer);
  const name = `${format.toUpperCase()}Loader`;
  const loader = new (await load(`examples/jsm/loaders/${name}.js`))[name]();
  return format === 'obj' ? loader.parse(bytes.toString()) : new three.Mesh(loader.parse(buffer));
}

function placings(three, mesh) {
  if (!mesh.isInstancedMesh) return [mesh.matrixWorld];
  return Array.from({ length: mesh.count }, (_, i) =>
    new three.Matrix4().fromArray(mesh.instanceMatrix.array, 16 * i).premultiply(mesh.matrixWorld),
  );
}

function trianglesOf(three, { geometry, material }, matrix) {
  const { position, normal, uv, color, _building: building } = geometry.attributes;
  const turn = new three.Matrix3().getNormalMatrix(matrix);
  const read = (attribute, i) => new three.Vector3().fromBufferAttribute(attribute, i);
  const vertices = Array.from({ length: position.count }, (_, i) => ({
    position: read(position, i).applyMatrix4(matrix).toArray(),
    normal: normal && read(normal, i).applyNormalMatrix(turn).toArray(),
    ...(building && { building: building.getX(i) }),
    uv: uv && [uv.getX(i), uv.getY(i)],
    color: color ? read(color, i).toArray() : material.color.toArray(),
  }));
  const corners = geometry.index ? Array.from(geometry.index.array, (i) => vertices[i]) : vertices;
  return Array.from({ length: corners.length / 3 }, (_, i) => corners.slice(3 * i, 3 * i + 3));
}

/**
 * A file's parts by name, each as `{triangles, material}`, with every instance in its place. A triangle is
 * three `{position, normal, uv, color}`, whose colour is linear, and which in a city's buildings has `building`.
 * A format without parts has one, named ''.
 */
export async function readWithThree(format, bytes) {
  const three = await load('build/three.module.js');
  const scene = await parse(three, format, bytes);
  scene.updateMatrixWorld();
  const parts = {};
  for (const child of scene.isMesh ? [scene] : scene.children)
    child.traverse((mesh) => {
      if (!mesh.isMesh) return;
      const part = (parts[child.name] ??= { triangles: [], material: mesh.material });
      part.triangles = part.triangles.concat(
        placings(three, mesh).flatMap((matrix) => trianglesOf(three, mesh, matrix)),
      );
    });
  return parts;
}
