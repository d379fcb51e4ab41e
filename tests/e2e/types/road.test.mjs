// Roads as a client gets them: over HTTP, in the contract's shapes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { readSafetensors, run, shared } from '../support/cli.mjs';
import { serve } from '../support/server.mjs';

function area(ring) {
  return ring.reduce(
    (sum, [x, y], i) => sum + (x * ring.at(i + 1 - ring.length)[1] - y * ring.at(i + 1 - ring.length)[0]) / 2,
    0,
  );
}

/** An OBJ's triangles by part, each as three [x, y, z]. */
function readObj(text) {
  const vertices = [];
  const parts = {};
  let part;
  for (const [kind, ...words] of text.split('\n').map((line) => line.split(' '))) {
    if (kind === 'v') vertices.push(words.slice(0, 3).map(Number));
    if (kind === 'o') part = parts[words[0]] = [];
    if (kind === 'f') part.push(words.map((word) => vertices[parseInt(word) - 1]));
  }
  return parts;
}

const fromAbove = (triangle) => triangle.map(([x, , z]) => [x, -z]);
const covers = (triangle, point) =>
  triangle.every((corner, i) => area([corner, triangle[(i + 1) % 3], point]) > 0);

for (const [scene, size] of Object.entries({ porto_alegre: 10240, monaco: 2560 })) {
  const folder = shared(`scenes/${scene}`);
  test(
    `${scene}, uploaded, is the city that sprawl run makes`,
    { skip: !folder && 'no scene' },
    async (t) => {
      const server = await serve(t);
      const maps = {
        population_density_map: 'population',
        water_bodies_map: 'water',
        blockades_map: 'blockades',
      };
      const uploaded = { world_width: size };
      const local = { world_width: size };
      for (const [name, file] of Object.entries(maps)) {
        local[name] = { path: `${folder}/${file}.png` };
        uploaded[name] = { file: await server.upload(readFileSync(local[name].path)) };
      }
      const job = await server.run({ type: 'road', params: uploaded });
      const direct = run({ type: 'road', params: local }, ['png'], { threads: 1 });
      assert.equal(job.params.world_height, size);
      assert.equal(job.digest, direct.job.digest);
      assert.deepEqual((await server.get(job.links.png)).bytes, direct.files.png);
      assert.equal((await server.run({ type: 'road', params: job.params })).digest, job.digest);
    },
  );
}

test('the JSON agrees with itself, the summary and the stored arrays', () => {
  const { job, files } = run({ type: 'road', params: { world_width: 3000, buildings: true } }, [
    'json',
    'safetensors',
  ]);
  const city = JSON.parse(files.json);
  const { positions, edges } = readSafetensors(files.safetensors);
  assert.deepEqual(
    [city.directed, city.multigraph, city.graph],
    [false, false, { width: 3000, height: 3000 }],
  );
  for (const name of ['nodes', 'edges', 'blocks', 'cells', 'lots', 'buildings']) {
    assert.ok(city[name].length > 0);
    assert.equal(city[name].length, job.summary[name]);
  }
  assert.ok(city.nodes.every((node, i) => node.id === i));
  assert.deepEqual(
    city.nodes.flatMap(({ x, y, z }) => [x, y, z]),
    [...positions.data],
  );
  assert.deepEqual(
    city.edges.flatMap(({ source, target }) => [source, target]),
    [...edges.data],
  );
  const place = (id) => [city.nodes[id].x, city.nodes[id].y];
  for (const { source, target, length } of city.edges)
    assert.ok(
      Math.abs(Math.hypot(...place(source).map((at, axis) => at - place(target)[axis])) - length) < 0.001,
    );
  for (const block of city.blocks) {
    const holes = block.holes.reduce((sum, hole) => sum + area(hole.map(place)), 0);
    assert.ok(Math.abs(area(block.nodes.map(place)) - holes - block.area) < 0.02);
  }
  for (const cell of city.cells) assert.ok(Math.abs(area(cell.outline) - cell.area) < 0.02);
  assert.ok(city.lots.every((lot) => area(lot.outline) > 0 && city.blocks[lot.block]));
  assert.ok(city.buildings.every((building) => area(building.footprint) > 0 && city.lots[building.lot]));
});

test('road surfaces face up, lie on the ground and cover each junction once', () => {
  const { files } = run({ type: 'road', params: { seed: 1, world_width: 2200 } }, ['json', 'obj']);
  const { nodes, edges } = JSON.parse(files.json);
  const parts = readObj(files.obj.toString());
  const ground = [...parts.terrain, ...parts.water].map(fromAbove);
  assert.ok(Math.abs(ground.reduce((sum, triangle) => sum + area(triangle), 0) / 2200 ** 2 - 1) < 1e-6);
  const roads = [...parts.streets, ...parts.highways];
  const flat = roads.map(fromAbove);
  assert.ok(flat.filter((triangle) => area(triangle) < 0).length <= roads.length / 1000);

  const onBridges = new Set(
    edges.filter((edge) => edge.bridge).flatMap((edge) => [edge.source, edge.target]),
  );
  for (const { source, target } of edges.filter((edge, i) => i % 7 === 0 && !onBridges.has(edge.source))) {
    const [from, to] = [nodes[source], nodes[target]];
    const point = [from.x * 0.99 + to.x * 0.01 + 0.0031, from.y * 0.99 + to.y * 0.01 + 0.0017];
    const over = roads.filter((_, i) => covers(flat[i], point));
    assert.equal(over.length, 1, `at ${point}`);
    assert.ok(Math.abs(over[0][0][1] - from.z) < 3);
  }
});

test('each layer changes the picture, and is a group of the SVG', async (t) => {
  const server = await serve(t);
  const job = await server.run({ type: 'road', params: { seed: 7, buildings: true } });
  const layers =
    'terrain blocks blockades population water lots buildings cells streets highways filaments spawn_points labels land places road_names';
  const pictures = new Set();
  for (const layer of layers.split(' '))
    pictures.add(
      (
        await server.get(`${job.links.png}?width=${layer === 'road_names' ? 1300 : 400}&layers=${layer}`)
      ).bytes.toString('base64'),
    );
  assert.equal(pictures.size, layers.split(' ').length);

  const svg = (await server.get(`${job.links.svg}?layers=default,labels`)).bytes.toString();
  const groups = Object.fromEntries(
    [...svg.matchAll(/<g id="(.*?)"(.*?)<\/g>/gs)].map(([, id, body]) => [id, body.split('<').length - 1]),
  );
  assert.equal(groups.streets + groups.highways, job.summary.edges);
  assert.equal(groups.buildings, job.summary.buildings);
  assert.ok(groups['highway-names'] > 0 && groups.water === 1);

  const view = (await server.get(`${job.links.png}?azimuth=30&width=320&zoom=4`)).bytes;
  assert.deepEqual([view.readUInt32BE(16), view.readUInt32BE(20)], [320, 200]);
});

test("a city's hull lies where the city does, on Earth and as a mesh", async (t) => {
  const server = await serve(t);
  const city = await server.run({ type: 'road', params: { bounds: [11.5, 48.1, 11.53, 48.12] } });
  const hull = await server.run({ type: 'hull', params: { points: { job: city.id } } });
  const [west] = (await server.get(hull.links.json)).json.vertices;
  const roads = (await server.get(`${city.links.geojson}?layers=roads`)).json.features;
  const westmost = Math.min(
    ...roads.flatMap(({ geometry }) => geometry.coordinates.map(([longitude]) => longitude)),
  );
  assert.ok(
    Math.abs(
      (await server.get(hull.links.geojson)).json.features[0].geometry.coordinates[0][0][0] - westmost,
    ) < 1e-7,
  );
  const faces = Object.values(readObj((await server.get(hull.links.obj)).bytes.toString())).flat();
  assert.ok(faces.flat().some(([x, y, z]) => x === west[0] && y === 0 && z === -west[1]));
});
