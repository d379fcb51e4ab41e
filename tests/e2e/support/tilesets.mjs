// Reads 3D Tiles as a viewer would.
import assert from 'node:assert/strict';

export async function fetchOk(client, url) {
  const reply = await client.get(url);
  assert.equal(reply.status, 200, `${url}: ${reply.json?.detail}`);
  return reply;
}

/** Yields each tile that has a mesh, with the tiles above it. `choose` picks the children to go on with. */
export async function* walkTiles(client, tile, choose = (children) => children, ancestors = []) {
  if (/\.json(\?|$)/.test(tile.content.uri)) {
    const { root } = (await fetchOk(client, tile.content.uri)).json;
    return yield* walkTiles(client, root, choose, [...ancestors, tile]);
  }
  yield { tile, ancestors };
  for (const child of tile.children ? choose(tile.children) : [])
    yield* walkTiles(client, child, choose, [...ancestors, tile]);
}

/** For `walkTiles`: only the child whose middle is nearest to a place of the tileset. */
export function toward([x, y]) {
  const distance = ({ boundingVolume: { box } }) => Math.hypot(box[0] - x, box[1] - y);
  return (children) => [children.reduce((one, other) => (distance(one) <= distance(other) ? one : other))];
}

export const jsonOfGlb = (bytes) => JSON.parse(bytes.toString('utf8', 20, 20 + bytes.readUInt32LE(12)));

/** Applies a matrix that is stored column by column. */
export function transformed(matrix, [x, y, z]) {
  if (!matrix) return [x, y, z];
  return [0, 1, 2].map(
    (row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row],
  );
}

/** The vertices and the instances' feet of a tile without compression, as `{point, building}` with z up. */
export function pointsOfGlb(bytes) {
  const { accessors, bufferViews, meshes, nodes, scenes } = jsonOfGlb(bytes);
  const floats = (index, size) => {
    const start =
      bytes.byteOffset + 28 + bytes.readUInt32LE(12) + bufferViews[accessors[index].bufferView].byteOffset;
    return new Float32Array(bytes.buffer.slice(start, start + 4 * size * accessors[index].count));
  };
  const { matrix } = nodes[scenes[0].nodes[0]];
  const lists = nodes.flatMap(({ mesh, extensions }) =>
    extensions
      ? [{ POSITION: extensions.EXT_mesh_gpu_instancing.attributes.TRANSLATION }]
      : (meshes[mesh]?.primitives.map(({ attributes }) => attributes) ?? []),
  );
  return lists.flatMap(({ POSITION, _BUILDING }) => {
    const [positions, ids] = [floats(POSITION, 3), _BUILDING === undefined ? [] : floats(_BUILDING, 1)];
    return Array.from({ length: positions.length / 3 }, (_, at) => {
      const [x, up, south] = transformed(matrix, positions.subarray(3 * at, 3 * at + 3));
      return { point: [x, -south, up], building: ids[at] };
    });
  });
}

/** Longitude, latitude and height on WGS 84 of a point in the Earth's own axes, by iteration. */
export function geodetic([x, y, z]) {
  const [radius, eccentricity2] = [6378137, 6.69437999014e-3];
  let [latitude, height] = [Math.atan2(z, Math.hypot(x, y)), 0];
  for (let round = 0; round < 8; round++) {
    const normal = radius / Math.sqrt(1 - eccentricity2 * Math.sin(latitude) ** 2);
    height = Math.hypot(x, y) / Math.cos(latitude) - normal;
    latitude = Math.atan2(z, Math.hypot(x, y) * (1 - (eccentricity2 * normal) / (normal + height)));
  }
  return [(Math.atan2(y, x) * 180) / Math.PI, (latitude * 180) / Math.PI, height];
}
