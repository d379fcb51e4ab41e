// Meshes to make colliders of, as `{vertices, faces}`, and the judging of the parts.
import assert from 'node:assert/strict';

const minus = (a, b) => a.map((value, axis) => value - b[axis]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const range = (count) => Array.from({ length: count }, (_, i) => i);

/** Turns a profile of `[radius, height]` about the y axis. */
export function lathe(profile, sides = 24) {
  const vertices = profile.flatMap(([radius, y]) =>
    range(sides).map((side) => [
      radius * Math.cos((2 * Math.PI * side) / sides),
      y,
      -radius * Math.sin((2 * Math.PI * side) / sides),
    ]),
  );
  const faces = range(sides * (profile.length - 1)).map((i) => {
    const next = i - (i % sides) + ((i + 1) % sides);
    return [i, next, next + sides, i + sides];
  });
  return { vertices, faces };
}

/** An outline in x and y, drawn out along z. Each end is one face. */
export function prism(outline, depth = 1) {
  const count = outline.length;
  const vertices = [0, depth].flatMap((z) => outline.map(([x, y]) => [x, y, z]));
  const sides = range(count).map((i) => [i, (i + 1) % count, count + ((i + 1) % count), count + i]);
  return { vertices, faces: [range(count).reverse(), range(count).map((i) => count + i), ...sides] };
}

export const pairs = (...numbers) => range(numbers.length / 2).map((i) => numbers.slice(2 * i, 2 * i + 2));
export const moved = ({ vertices, faces }, move) => ({ vertices: vertices.map(move), faces });
export const fanned = ({ vertices, faces }) => ({
  vertices,
  faces: faces.flatMap((face) => face.slice(2).map((corner, i) => [face[0], face[i + 1], corner])),
});

export const CUP = lathe(pairs(0, 0, 1, 0, 1.2, 2, 1.1, 2, 0.92, 0.15, 0, 0.15));
export const RING = lathe(
  range(13).map((i) => [1 + 0.25 * Math.cos((Math.PI * i) / 6), 0.25 * Math.sin((Math.PI * i) / 6)]),
);
export const CUBE = prism(pairs(0, 0, 1, 0, 1, 1, 0, 1));
/** Its volume is 5. A fan from its first corner would cover the notch. */
export const BEAM = prism(pairs(3, 0, 3, 1, 1, 1, 1, 3, 0, 3, 0, 0));

export const asObj = ({ vertices, faces }) =>
  [
    ...vertices.map((at) => `v ${at.join(' ')}`),
    ...faces.map((face) => `f ${face.map((corner) => corner + 1).join(' ')}`),
  ].join('\n');

export function readStl(bytes) {
  const count = bytes.readUInt32LE(80);
  const vertices = range(3 * count).map((i) =>
    range(3).map((axis) => bytes.readFloatLE(96 + 50 * Math.floor(i / 3) + 12 * (i % 3) + 4 * axis)),
  );
  return { vertices, faces: range(count).map((i) => [3 * i, 3 * i + 1, 3 * i + 2]) };
}

function planesOf({ vertices, faces }) {
  return faces.map((face) => {
    const [a, b, c] = face.map((corner) => vertices[corner]);
    const normal = cross(minus(b, a), minus(c, a));
    return { at: a, normal: normal.map((value) => value / Math.hypot(...normal)) };
  });
}

/** Returns a function that tells whether a point is in any of some convex parts, or within `slack` of one. */
export function holder(parts, slack) {
  const solids = parts.map(planesOf);
  const isBehind = (point, { at, normal }) =>
    normal[0] * (point[0] - at[0]) + normal[1] * (point[1] - at[1]) + normal[2] * (point[2] - at[2]) <= slack;
  return (point) => solids.some((planes) => planes.every((plane) => isBehind(point, plane)));
}

export function assertClosedAndConvex(part, slack) {
  const { vertices, faces } = part;
  const edges = new Set(faces.flatMap((face) => face.map((corner, i) => `${corner} ${face[(i + 1) % 3]}`)));
  assert.deepEqual([faces.length, edges.size], [2 * vertices.length - 4, 3 * faces.length]);
  for (const edge of edges) assert.ok(edges.has(edge.split(' ').reverse().join(' ')), 'an edge has no twin');
  assert.ok(vertices.every(holder([part], slack)), 'a part is not convex');
  const volumes = faces
    .map((face) => face.map((corner) => minus(vertices[corner], vertices[0])))
    .map(([a, b, c]) => dot(a, cross(b, c)) / 6);
  assert.ok(part.volume > 0 && Math.abs(volumes.reduce((sum, each) => sum + each) / part.volume - 1) < 1e-9);
}

/** Tries the corners of the mesh's triangles, and points on their edges and within them. */
export function assertHolds(parts, mesh, slack, samples = 6000) {
  const { vertices, faces } = fanned(mesh);
  const holds = holder(parts, slack);
  for (const i of range(samples)) {
    const [a, b, c] = faces[Math.floor((i * faces.length) / samples)].map((corner) => vertices[corner]);
    const u = i % 7 === 0 ? 0 : (i * 0.754877666) % 1;
    const v = i % 3 === 0 ? 0 : ((i * 0.569840291) % 1) * (1 - u);
    const point = a.map((value, axis) => value + u * (b[axis] - value) + v * (c[axis] - value));
    assert.ok(holds(point), `no part holds ${point}`);
  }
}
