// Reads a job's map tiles, and measures what is in them.
import assert from 'node:assert/strict';
import { VectorTile } from '@mapbox/vector-tile';
import { PbfReader } from 'pbf';

/** A place on the grid of a zoom, in tiles. East of 180° the columns run on. */
export const onGrid = ([longitude, latitude], zoom) =>
  [(longitude + 180) / 360, 0.5 - Math.asinh(Math.tan((latitude * Math.PI) / 180)) / (2 * Math.PI)].map(
    (share) => share * 2 ** zoom,
  );

/** The `{zoom, x, y}` of each tile that holds some of the bounds. */
export function tilesOver([west, south, east, north], zoom) {
  const [first, last] = [
    onGrid([west, north], zoom).map(Math.floor),
    onGrid([east, south], zoom).map(Math.ceil),
  ];
  const span = (axis) => Array.from({ length: last[axis] - first[axis] }, (_, at) => first[axis] + at);
  return span(0).flatMap((x) => span(1).map((y) => ({ zoom, x, y })));
}

export const tilePath = (job, { zoom, x, y }, extension) =>
  `/v1/jobs/${job.id}/tiles/${zoom}/${x % 2 ** zoom}/${y}.${extension}`;

/** Each layer's features as `{id, properties, paths}`, whose points are on the grid. */
export function decodeTile(bytes, { x, y }) {
  const decodeLayer = (layer) =>
    Array.from({ length: layer.length }, (_, at) => {
      const feature = layer.feature(at);
      const place = (point) => [x + point.x / layer.extent, y + point.y / layer.extent];
      return {
        id: feature.id,
        properties: feature.properties,
        paths: feature.loadGeometry().map((path) => path.map(place)),
      };
    });
  const { layers } = new VectorTile(new PbfReader(bytes));
  return Object.fromEntries(Object.entries(layers).map(([name, layer]) => [name, decodeLayer(layer)]));
}

/** The vector tiles over the bounds, each with its `bytes` and its `layers`. */
export const fetchTiles = (server, job, bounds, zoom) =>
  Promise.all(
    tilesOver(bounds, zoom).map(async (address) => {
      const { status, bytes } = await server.get(tilePath(job, address, 'mvt'));
      assert.equal(status, bytes.length > 0 ? 200 : 204);
      return { ...address, bytes, layers: decodeTile(bytes, address) };
    }),
  );

export function distanceToPaths([x, y], paths) {
  let least = Infinity;
  for (const path of paths) {
    for (let at = 1; at < path.length; at++) {
      const [ax, ay] = path[at - 1];
      const [dx, dy] = [path[at][0] - ax, path[at][1] - ay];
      const along = Math.min(Math.max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy), 0), 1);
      least = Math.min(least, (ax + along * dx - x) ** 2 + (ay + along * dy - y) ** 2);
    }
  }
  return Math.sqrt(least);
}

/** The points at which the paths cross a line of the grid: a column's side for axis 0, and a row's for 1. */
export function crossings(paths, axis, line) {
  return paths.flatMap((path) =>
    path.slice(1).flatMap((to, at) => {
      const from = path[at];
      if (from[axis] < line === to[axis] < line) return [];
      const share = (line - from[axis]) / (to[axis] - from[axis]);
      return [from.map((value, each) => value + share * (to[each] - value))];
    }),
  );
}

export const isInside = ([x, y], rings) => crossings(rings, 1, y).filter(([at]) => at < x).length % 2 === 1;

/** Every two tiles that adjoin, as `[before, after, axis]`. */
export const neighbours = (tiles) =>
  tiles.flatMap((before) =>
    [0, 1].flatMap((axis) =>
      tiles
        .filter(({ x, y }) => x === before.x + 1 - axis && y === before.y + axis)
        .map((after) => [before, after, axis]),
    ),
  );
