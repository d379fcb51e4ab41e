// The mesh that a collider was made for, read in the browser so that it can be shown inside the parts.
import { SCREEN_TRIANGLES } from './stage.js';

/** @typedef {import('./mesh_view.js').MeshView} MeshView */
/** @typedef {import('./mesh_view.js').Model} Model */

const MOST_BYTES = 64 << 20; // a larger file would stall the page
const START_BYTES = 84; // the header of a binary STL file, which ends with its count of triangles
const STL_TRIANGLE_BYTES = 50;

/** @param {{vertices: number[][], faces: number[][]}} mesh */
function asObj({ vertices, faces }) {
  const lines = [
    ...vertices.map((vertex) => `v ${vertex.join(' ')}`),
    ...faces.map((face) => `f ${face.map((corner) => corner + 1).join(' ')}`),
  ];
  return lines.join('\n');
}

/**
 * @param {MeshView} view
 * @param {ArrayBuffer} bytes
 * @returns {Promise<Model>}
 */
async function parse({ three }, bytes) {
  const start = new TextDecoder().decode(bytes.slice(0, START_BYTES));
  if (start.startsWith('glTF')) return (await new three.GLTFLoader().parseAsync(bytes, '')).scene;
  if (start.startsWith('ply')) return new three.Mesh(new three.PLYLoader().parse(bytes));
  const triangles =
    bytes.byteLength >= START_BYTES ? new DataView(bytes).getUint32(START_BYTES - 4, true) : 0;
  if (
    /^\s*solid/.test(start) ||
    Math.floor((bytes.byteLength - START_BYTES) / STL_TRIANGLE_BYTES) === triangles
  )
    return new three.Mesh(new three.STLLoader().parse(bytes));
  const text = new TextDecoder().decode(bytes);
  return new three.OBJLoader().parse(/^\s*\{/.test(start) ? asObj(JSON.parse(text)) : text);
}

/**
 * Resolves to nothing for points, and for a mesh that is gone, too large, or more than the browser can read.
 * @param {import('../sprawl.js').Sprawl} sprawl
 * @param {MeshView} view
 * @param {any} mesh The job's parameter.
 * @param {AbortSignal} signal
 * @returns {Promise<Model | undefined>}
 */
export async function loadSourceMesh(sprawl, view, mesh, signal) {
  try {
    if (mesh.faces) return new view.three.OBJLoader().parse(asObj(mesh));
    if (mesh.job) {
      const source = await sprawl.job(mesh.job, { signal });
      return source.type === 'coral'
        ? await view.load(source, { max_triangles: SCREEN_TRIANGLES }, signal)
        : undefined;
    }
    if (!mesh.file) return undefined;
    const path = `v1/files/${encodeURIComponent(mesh.file)}/content`;
    const headers = { Range: `bytes=0-${MOST_BYTES}` };
    const bytes = await sprawl.request(path, { headers, signal }, (reply) => reply.arrayBuffer());
    return bytes.byteLength > MOST_BYTES ? undefined : await parse(view, bytes);
  } catch {
    return undefined;
  }
}
