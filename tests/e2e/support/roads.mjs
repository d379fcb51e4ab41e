// Runs road jobs that are steered, and reads what became of their roads.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, scratch } from './cli.mjs';

/** Returns the job, its files and their paths, and its JSON as `city`. */
export function grow(params, formats = [], options = {}) {
  const outcome = run({ type: 'road', params }, ['json', ...formats], options);
  return { ...outcome, city: JSON.parse(outcome.files.json) };
}

/** Returns a reference to a new file. */
export function fileOf(content, name = 'roads') {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return { path };
}

export const existingOf = ({ edges }) => edges.filter(({ existing }) => existing);
export const lengthOf = (edges) => edges.reduce((sum, { length }) => sum + length, 0);

const unescape = (text) => text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

/** The roads of our `osm` format, each as `{nodes: [{id, lon, lat}], tags}`. */
export function osmRoads(bytes) {
  const text = bytes.toString();
  const nodes = new Map(
    [...text.matchAll(/<node id="(\d+)" version="1" lat="(.*?)" lon="(.*?)"/g)].map(([, id, lat, lon]) => [
      id,
      { id, lon: Number(lon), lat: Number(lat) },
    ]),
  );
  const ways = [...text.matchAll(/<way .*?<\/way>/g)].map(([way]) => ({
    nodes: [...way.matchAll(/<nd ref="(\d+)"/g)].map(
      ([, id]) => nodes.get(id) ?? assert.fail(`no node ${id}`),
    ),
    tags: Object.fromEntries(
      [...way.matchAll(/<tag k="(.*?)" v="(.*?)"/g)].map(([, k, v]) => [k, unescape(v)]),
    ),
  }));
  return ways.filter(({ tags }) => tags.highway);
}

/**
 * Asserts that a city has all that an earlier one has outside a square site: its edges, and the buildings of
 * the blocks that keep clear of the site. Returns how many edges and buildings that is.
 */
export function assertKeptOutside(city, earlier, [west, south, east, north]) {
  const isClear = (points) =>
    [({ x }) => x < west, ({ x }) => x > east, ({ y }) => y < south, ({ y }) => y > north].some((isBeyond) =>
      points.every(isBeyond),
    );
  const endsOf = ({ nodes }, { source, target }) => [nodes[source], nodes[target]];
  const describeEdge = (of) => (edge) => {
    const ends = endsOf(of, edge).map(({ x, y, z }) => [x, y, z].join());
    return JSON.stringify([
      ends.sort(),
      edge.name,
      edge.class,
      edge.kind,
      edge.lanes,
      edge.maxspeed,
      edge.bridge,
    ]);
  };
  const describeBuilding = ({ footprint, height, use, levels }) =>
    JSON.stringify([footprint, height, use, levels]);
  const blockOf = ({ lot }) => earlier.blocks[earlier.lots[lot].block].nodes.map((id) => earlier.nodes[id]);
  const edges = earlier.edges.filter((edge) => isClear(endsOf(earlier, edge))).map(describeEdge(earlier));
  const buildings = earlier.buildings.filter((building) => isClear(blockOf(building))).map(describeBuilding);
  const now = new Set([...city.edges.map(describeEdge(city)), ...city.buildings.map(describeBuilding)]);
  const lost = [...edges, ...buildings].filter((each) => !now.has(each));
  assert.equal(lost.length, 0, `lost ${lost.length}, such as ${lost[0]}`);
  return { edges: edges.length, buildings: buildings.length };
}
