// What a city's formats say of its roads and places, and how its map names them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readSafetensors, run } from '../support/cli.mjs';

const region = {
  type: 'road',
  params: { seed: 3, landscape: 'river', world_width: 9000, urban_share: 0.25 },
};
const { job, files } = run(region, ['json', 'osm', 'safetensors']);
const city = JSON.parse(files.json);
const arrays = readSafetensors(files.safetensors);

const tagsOf = (xml) =>
  Object.fromEntries([...xml.matchAll(/<tag k="(.*?)" v="(.*?)"/g)].map(([, key, value]) => [key, value]));
const pairOf = (one, other) => `${Math.min(one, other)} ${Math.max(one, other)}`;

/** The edges at each node. */
function fans({ nodes, edges }) {
  const lists = nodes.map(() => []);
  for (const edge of edges) for (const end of [edge.source, edge.target]) lists[end].push(edge);
  return lists;
}

/** The name of each connected run of edges that share one. */
function roadNames(graph) {
  const around = fans(graph);
  const seen = new Set();
  const names = [];
  for (const first of graph.edges) {
    if (seen.has(first)) continue;
    names.push(first.name);
    const road = new Set([first]);
    for (const edge of road) {
      seen.add(edge);
      for (const next of [...around[edge.source], ...around[edge.target]])
        if (next.name === first.name) road.add(next);
    }
  }
  return names;
}

/** An SVG's labels, each with its group. */
function labelsOf(request, view) {
  const svg = run(request, ['svg'], { view }).files.svg.toString();
  const text = /translate\((\S+) (\S+)\) rotate\((.*?)\).*?font-size="(.*?)">(.*?)</g;
  return [...svg.matchAll(/<g id="(.*?)"(.*?)<\/g>/gs)].flatMap(([, group, body]) =>
    [...body.matchAll(text)].map(([, x, y, angle, size, name]) => ({
      group,
      name,
      x: +x,
      y: +y,
      angle: (angle * Math.PI) / 180,
      size: +size,
    })),
  );
}

test('JSON, GeoJSON, OSM and the arrays agree on every edge', () => {
  const { features } = JSON.parse(run(region, ['geojson'], { view: 'layers=roads' }).files.geojson);
  const inOsm = new Map();
  for (const [way] of files.osm.toString().matchAll(/<way .*/g)) {
    const nodes = [...way.matchAll(/ref="(\d+)"/g)].map(([, id]) => id - 1);
    for (let i = 1; i < nodes.length; i++) inOsm.set(pairOf(nodes[i - 1], nodes[i]), tagsOf(way));
  }
  assert.equal(inOsm.size, city.edges.length);
  const classes = ['residential', 'unclassified', 'tertiary', 'secondary', 'primary', 'trunk'];
  for (const [index, edge] of city.edges.entries()) {
    const { properties } = features[index];
    const tags = inOsm.get(pairOf(edge.source, edge.target));
    assert.equal(edge.class, classes[arrays.edge_classes.data[index]]);
    assert.deepEqual(
      [properties.class, tags.highway, tags.bridge === 'yes'],
      [edge.class, edge.class, edge.bridge],
    );
    assert.ok(edge.lanes >= 2 && edge.width >= 2.75 * edge.lanes && edge.maxspeed >= 30);
    assert.match(
      edge.name,
      /^([A-Z][a-z]+ ){1,2}(Street|Lane|Way|Row|Terrace|Grove|Drove|Road|Drive|Avenue|Boulevard|Parkway|Highway|Turnpike)$/,
    );
    for (const key of ['lanes', 'width', 'maxspeed', 'name'])
      assert.deepEqual([properties[key], tags[key]], [edge[key], String(edge[key])]);
  }
  assert.ok(new Set(city.edges.map((edge) => edge.class)).size >= 5);
});

test('roads are slow where people live, and faster in the country', () => {
  const { data, shape } = arrays.population;
  const density = ({ x, y }) =>
    data[
      Math.min(Math.floor((1 - y / 9000) * shape[0]), shape[0] - 1) * shape[1] +
        Math.min(Math.floor((x / 9000) * shape[1]), shape[1] - 1)
    ] / 255;
  const inTown = city.edges.filter(({ source }) => density(city.nodes[source]) > 0.1);
  assert.ok(
    inTown.length > 1000 && inTown.every((edge) => edge.maxspeed <= (edge.class === 'trunk' ? 60 : 50)),
  );
  const open = city.edges.filter(
    ({ kind, source }) => kind === 'highway' && density(city.nodes[source]) === 0,
  );
  assert.ok(open.filter(({ maxspeed }) => maxspeed >= 60).length > 0.6 * open.length);
});

test('a name stays with its road over bridges and changes of speed, and few roads share one', () => {
  const bends = fans(city).filter(
    (fan) => fan.length === 2 && fan[0].class === fan[1].class && fan[0].kind === fan[1].kind,
  );
  assert.ok(bends.every(([one, other]) => one.name === other.name));
  assert.ok(bends.some(([one, other]) => one.bridge !== other.bridge));
  assert.ok(bends.some(([one, other]) => one.maxspeed !== other.maxspeed));
  const names = roadNames(city);
  assert.ok(names.length > 300 && names.length < city.edges.length / 3, `${names.length} roads`);
  assert.ok(new Set(names).size > 0.96 * names.length, `${new Set(names).size} of ${names.length}`);
});

test('names follow from places, and not from how many roads there are', () => {
  const byPlace = ({ nodes, edges }) =>
    edges.map(({ source, target, name }) => [
      JSON.stringify([source, target].map((id) => [nodes[id].x, nodes[id].y])),
      name,
    ]);
  const cutShort = { type: 'road', params: { ...region.params, max_edges: city.edges.length - 30 } };
  const whole = new Map(byPlace(city));
  const kept = byPlace(JSON.parse(run(cutShort, ['json']).files.json)).filter(([place]) => whole.has(place));
  assert.ok(kept.length > 0.5 * whole.size);
  assert.ok(kept.filter(([place, name]) => whole.get(place) === name).length > 0.8 * kept.length);
});

test('places are the same in JSON, GeoJSON and OSM, and their kinds go by their people', () => {
  const { features } = JSON.parse(run(region, ['geojson'], { view: 'layers=places' }).files.geojson);
  const nodes = [...files.osm.toString().matchAll(/<node .*k="place".*/g)].map(([node]) => tagsOf(node));
  assert.deepEqual([features.length, nodes.length, job.summary.places], Array(3).fill(city.places.length));
  for (const [index, place] of city.places.entries()) {
    const { name, x, y, population, kind } = place;
    assert.deepEqual(features[index].properties, { layer: 'places', index, ...place });
    assert.deepEqual(features[index].geometry, { type: 'Point', coordinates: [x, y] });
    assert.deepEqual(nodes[index], { place: kind, name, population: String(population) });
    assert.equal(
      kind,
      ['hamlet', 'village', 'town', 'city'][[200, 4000, 50000].filter((least) => population >= least).length],
    );
  }
  assert.ok(
    city.places.length > 5 && new Set(city.places.map(({ name }) => name)).size >= city.places.length - 1,
  );
});

test('a close map writes on each road the name that the JSON gives it', () => {
  const [{ x, y }] = city.places;
  const [zoom, width] = [10, 1000];
  const side = 9000 / zoom;
  const [west, south] = [x, y].map((at) => Math.min(Math.max(at - side / 2, 0), 9000 - side));
  const labels = labelsOf(
    region,
    `zoom=${zoom}&width=${width}&center_x=${x}&center_y=${y}&layers=road_names`,
  );
  assert.ok(labels.filter(({ group }) => group === 'street-names').length > 15);
  for (const label of labels) {
    const [px, py] = [west + (label.x / width) * side, south + (1 - label.y / width) * side];
    const passesUnder = ({ source, target, length }) => {
      const [from, to] = [city.nodes[source], city.nodes[target]];
      const along = ((px - from.x) * (to.x - from.x) + (py - from.y) * (to.y - from.y)) / length ** 2;
      const share = Math.min(Math.max(along, 0), 1);
      return Math.hypot(from.x + share * (to.x - from.x) - px, from.y + share * (to.y - from.y) - py) < 4;
    };
    assert.ok(
      city.edges.some((edge) => edge.name === label.name && passesUnder(edge)),
      label.name,
    );
  }
});

test('labels never touch, and from afar only the larger places have one', () => {
  const NARROW_LETTER = 0.45; // of the font's size
  const spine = ({ name, x, y, angle, size }) =>
    [...name]
      .map((_, i) => (i - name.length / 2) * NARROW_LETTER * size)
      .map((along) => [x + along * Math.cos(angle), y + along * Math.sin(angle)]);
  const [{ x, y, name }] = city.places;
  const views = ['width=120', 'width=1400', `zoom=4&center_x=${x}&center_y=${y}`];
  const [far, whole, near] = views.map((view) => labelsOf(region, view));
  for (const labels of [far, whole, near])
    for (const [index, label] of labels.entries())
      for (const other of labels.slice(0, index)) {
        const gaps = spine(label).flatMap((a) =>
          spine(other).map((b) => Math.hypot(a[0] - b[0], a[1] - b[1])),
        );
        assert.ok(Math.min(...gaps) > (label.size + other.size) / 2, `${label.name} and ${other.name}`);
      }
  assert.equal(whole[0].name, name);
  assert.ok(far.length < whole.length / 2 && whole.length > 0.7 * city.places.length && near.length > 20);
  assert.ok(whole.every(({ group }) => group === 'place-names'));
});
