// What is read of existing roads, and how the formats show them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readSafetensors } from '../support/cli.mjs';
import { warningsOf } from '../support/maps.mjs';
import { assertKeptOutside, existingOf, fileOf, grow, lengthOf, osmRoads } from '../support/roads.mjs';
import { collection, feature, ring } from '../support/shapes.mjs';

const bounds = [11.5, 50, 11.51, 50.01];
// A world of 1000 m on those bounds, whose site leaves new roads no room.
const still = { bounds, world_width: 1000, world_height: 1000, site: { polygons: [ring(0, 995, 5, 1000)] } };
const pairs = (...numbers) => numbers.flatMap((x, i) => (i % 2 ? [] : [[x, numbers[i + 1]]]));
const inDegrees = ([x, y]) => [11.5 + x / 1e5, 50 + y / 1e5];
const line = (...numbers) => ({ type: 'LineString', coordinates: pairs(...numbers).map(inDegrees) });
const named = (city, name) => city.edges.filter((edge) => edge.name === name);
const nodeAt = ({ nodes }, x, y) => nodes.find((node) => node.x === x && node.y === y);

/** OpenStreetMap XML of ways, each `[tags, x, y, x, y, ...]`. Equal points are one node. */
function osmFile(...ways) {
  const ids = new Map();
  const idOf = (point) => ids.get(String(point)) ?? ids.set(String(point), ids.size + 1).size;
  const wayTexts = ways.map(([tags, ...numbers], index) => {
    const references = pairs(...numbers).map((point) => `<nd ref="${idOf(inDegrees(point))}"/>`);
    const tagTexts = Object.entries(tags).map(([key, value]) => `<tag k="${key}" v="${value}"/>`);
    return `<way id="${index + 1}">${references.join('')}${tagTexts.join('')}</way>`;
  });
  const nodeTexts = [...ids].map(([at, id]) => `<node id="${id}" lon="${at.replace(',', '" lat="')}"/>`);
  return fileOf(`<osm version="0.6">${nodeTexts.join('')}${wayTexts.join('')}</osm>`);
}

/** Ways that run east side by side, each named by its index. */
const sideBySide = (tagsOfEach) =>
  tagsOfEach.map((tags, i) => [{ name: `w${i}`, ...tags }, 100, 40 * i + 40, 200, 40 * i + 40]);

test('drawn lines are clipped and cut, and meet unless one is a motorway', () => {
  const lines = [
    { points: pairs(-500, 300, 1500, 300), name: 'Across' },
    { points: pairs(250, 100, 250, 500), class: 'residential' },
    { points: pairs(750, 100, 750, 500), class: 'motorway', name: 'M1' },
    { points: pairs(100, 700, 200, 700), class: 'unclassified', name: 'Lane' },
  ];
  const { city } = grow({ ...still, existing_roads: { lines } });
  const kinds = new Set(existingOf(city).map((edge) => `${edge.name} ${edge.class} ${edge.kind}`));
  assert.deepEqual([...kinds].sort(), [
    'Across secondary highway',
    'Lane unclassified highway',
    'M1 motorway highway',
    'null residential street',
  ]);
  assert.ok(Math.abs(lengthOf(named(city, 'Across')) - 1000) < 0.01);
  assert.ok(existingOf(city).every(({ length }) => length <= 120));
  assert.deepEqual([nodeAt(city, 250, 300).junction, nodeAt(city, 750, 300).junction], [true, false]);
});

test('a city that has no existing roads says so of every edge and node', () => {
  const { city, files } = grow({ world_width: 800 }, ['geojson']);
  assert.ok(city.edges.length > 0 && city.edges.every(({ existing }) => existing === false));
  assert.ok(city.nodes.every(({ junction }) => junction === true));
  assert.equal(JSON.parse(files.geojson).features[0].properties.existing, false);
});

test("OpenStreetMap's drivable ways are taken, with their classes", () => {
  const cases = [
    [{ highway: 'motorway_link' }, 'motorway highway'],
    [{ highway: 'tertiary_link' }, 'tertiary highway'],
    [{ highway: 'unclassified' }, 'unclassified street'],
    [{ highway: 'living_street' }, 'residential street'],
    [{ highway: 'road' }, 'residential street'],
    [{ highway: 'service' }],
    [{ highway: 'track' }],
    [{ highway: 'residential', area: 'yes' }],
    [{ railway: 'rail' }],
  ];
  const ringRoad = [
    { highway: 'primary', tourism: 'attraction', name: 'Ring' },
    500,
    500,
    600,
    500,
    500,
    600,
    500,
    500,
  ];
  const { city } = grow({
    ...still,
    existing_roads: osmFile(...sideBySide(cases.map(([tags]) => tags)), ringRoad),
  });
  for (const [index, [, wanted]] of cases.entries()) {
    const [edge] = named(city, `w${index}`);
    assert.equal(edge && `${edge.class} ${edge.kind}`, wanted);
  }
  assert.equal(Math.round(lengthOf(named(city, 'Ring'))), 341);
});

test('tags come out of osm as they went in, and traffic keeps its direction', () => {
  const cases = [
    [
      { lanes: '3', maxspeed: '30 mph' },
      { lanes: '3', maxspeed: '48', oneway: undefined, existing: 'yes' },
    ],
    [
      { lanes: 'many', maxspeed: 'DE:urban' },
      { lanes: '2', maxspeed: '30' },
    ],
    [{ oneway: 'yes' }, { oneway: 'yes', lanes: '1' }, 'east'],
    [{ oneway: '-1' }, { oneway: 'yes' }, 'west'],
    [{ junction: 'roundabout' }, { oneway: 'yes' }, 'east'],
    [{ highway: 'motorway' }, { oneway: 'yes', lanes: '2' }, 'east'],
    [{ highway: 'motorway', oneway: 'no' }, { oneway: 'no' }],
    [
      { bridge: 'viaduct', layer: '2' },
      { bridge: 'yes', layer: '2' },
    ],
    [{ tunnel: 'yes' }, { tunnel: 'yes', layer: '-1' }],
    [{ bridge: 'no' }, { bridge: undefined, layer: undefined }],
  ];
  const ways = sideBySide(cases.map(([tags]) => ({ highway: 'residential', ...tags })));
  const first = grow({ ...still, existing_roads: osmFile(...ways) }, ['osm', 'safetensors']);
  const second = grow({ site: still.site, existing_roads: { path: first.paths.safetensors } }, ['osm']);
  for (const roads of [first, second].map(({ files }) => osmRoads(files.osm))) {
    for (const [index, [, wanted, direction]] of cases.entries()) {
      const { tags, nodes } = roads.find((road) => road.tags.name === `w${index}`);
      for (const key of Object.keys(wanted)) assert.equal(tags[key], wanted[key], `${key} of w${index}`);
      if (direction) assert.equal(nodes[0].lon < nodes.at(-1).lon ? 'east' : 'west', direction);
    }
  }
});

test('ways that cross without a shared point stay apart in osm', () => {
  const street = (name, ...numbers) => [{ highway: 'residential', name }, ...numbers];
  const existing_roads = osmFile(street('a', 100, 150, 200, 150), street('b', 150, 100, 150, 200));
  const { city, files } = grow({ ...still, existing_roads }, ['osm']);
  assert.equal(nodeAt(city, 150, 150).junction, false);
  assert.deepEqual(
    osmRoads(files.osm).map(({ nodes }) => nodes.length),
    [2, 2],
  );
});

test('two ways that bend where they cross have a node each in osm', () => {
  const lines = [
    { points: pairs(100, 140, 150, 150, 200, 140), name: 'a' },
    { points: pairs(140, 100, 150, 150, 140, 200), name: 'b' },
  ];
  const first = grow({ ...still, existing_roads: { lines } }, ['safetensors']);
  const { data } = readSafetensors(first.files.safetensors).node_junctions;
  data[nodeAt(first.city, 150, 150).id] = 0;
  const { files } = grow({ site: still.site, existing_roads: fileOf(Buffer.from(data.buffer)) }, ['osm']);
  const [a, b] = osmRoads(files.osm).map(({ nodes }) => nodes);
  assert.deepEqual([a.length, b.length, a[1].lon, b[1].lon], [3, 3, 11.5015, 11.5015]);
  assert.ok(a[1].id !== b[1].id && a[1].lat !== b[1].lat && Math.abs(a[1].lat - b[1].lat) < 3e-7);
});

test('properties give the class, and lines of other files meet where they cross', () => {
  const cases = [
    [{ class: 'Primary' }, 'primary'],
    [{ highway: 'trunk_link' }, 'trunk'],
    [{ fclass: 'secondary', bridge: 'F', oneway: 'T' }, 'secondary'],
    [{ class: '' }, 'residential'],
    [{ fclass: 'cycleway' }],
    [{ waterway: 'river' }],
  ];
  const features = sideBySide(cases.map(([tags]) => tags)).map(([tags, ...numbers]) =>
    feature(line(...numbers), tags),
  );
  const crossing = [
    feature(line(120, 20, 120, 60), { type: 'trunk' }),
    feature(line(180, 20, 180, 60), { bridge: true }),
  ];
  const { city, job } = grow({ ...still, existing_roads: collection(...features, ...crossing) });
  for (const [index, [, wanted]] of cases.entries()) assert.equal(named(city, `w${index}`)[0]?.class, wanted);
  assert.equal(named(city, 'w2')[0].bridge, false);
  assert.match(warningsOf(job).lines_left_out, /has 2 lines/);
  assert.deepEqual([nodeAt(city, 120, 40).junction, nodeAt(city, 180, 40).junction], [true, false]);
  const byField = grow({ ...still, existing_roads: { ...crossing[0], field: 'type' } }).city;
  assert.deepEqual(
    existingOf(byField).map((edge) => edge.class),
    ['trunk'],
  );
});

test('a road across the 180th meridian is one road', () => {
  const { city, job } = grow({
    existing_roads: { type: 'LineString', coordinates: pairs(179.998, -16.8, -179.998, -16.797) },
  });
  assert.ok(job.params.world_width < 500 && job.params.bounds[2] > 180);
  assert.ok(Math.abs(lengthOf(existingOf(city)) - Math.hypot(city.graph.width, city.graph.height)) < 0.1);
});

test('names are escaped in every format, and those of files are mended', () => {
  const name = 'São "João" & <Söhne> \\ Ж';
  const lines = [
    { points: pairs(0, 500, 1000, 500), name },
    { points: pairs(0, 300, 1000, 300), name: '銀座通り' },
  ];
  const { city, files } = grow({ ...still, existing_roads: { lines } }, ['geojson', 'osm', 'svg']);
  assert.ok(named(city, name).length > 0 && named(city, '銀座通り').length > 0);
  assert.ok(JSON.parse(files.geojson).features.some(({ properties }) => properties.name === name));
  assert.ok(osmRoads(files.osm).some(({ tags }) => tags.name === name));
  assert.ok(files.svg.includes('>São &#34;João&#34; &#38; &#60;Söhne&#62; \\ Ж</text>'));

  const given = [' two\nlines\t', 'é'.repeat(200), '  ', 'caf@'];
  const features = sideBySide(given.map((each) => ({ name: each }))).map(([tags, ...numbers]) =>
    feature(line(...numbers), tags),
  );
  const bytes = Buffer.from(JSON.stringify(collection(...features)));
  bytes[bytes.indexOf('@')] = 0xe9;
  const mended = existingOf(grow({ ...still, existing_roads: fileOf(bytes) }).city).map((edge) => edge.name);
  assert.deepEqual(new Set(mended), new Set(['two lines', 'é'.repeat(127), null, 'caf\ufffd']));
});

test('an accent is drawn on the map', () => {
  const [plain, accented] = ['Sao Joao', 'São João'].map(
    (name) =>
      grow({ ...still, existing_roads: { lines: [{ points: pairs(0, 500, 1000, 500), name }] } }, [
        'png',
        'svg',
      ]).files,
  );
  assert.ok(accented.svg.includes('>São João<') && !plain.png.equals(accented.png));
});

test('a tunnel is faint on the map and absent from the model, and a flyover clears the road', () => {
  const way = (tags) => [{ highway: 'primary', ...tags }, 100, 500, 400, 500, 900, 500];
  const filesOf = (...ways) => grow({ ...still, existing_roads: osmFile(...ways) }, ['svg', 'obj']).files;
  const [open, tunnel] = [filesOf(way({})), filesOf(way({ tunnel: 'yes' }))];
  const groupOf = (svg, id) => svg.toString().match(RegExp(`<g id="${id}".*?</g>`, 's'))[0];
  assert.ok(
    groupOf(tunnel.svg, 'tunnels').includes('<path') && !groupOf(open.svg, 'tunnels').includes('<path'),
  );
  assert.deepEqual(
    [open, tunnel].map(({ obj }) => /^[og] highways/m.test(obj)),
    [true, false],
  );
  const { obj } = filesOf(way({ bridge: 'yes' }), [{ highway: 'residential' }, 450, 400, 450, 600]);
  const overStreet = [...obj.toString().matchAll(/^v 450 (\S+) -(492|508)\b/gm)].map(([, height]) =>
    Number(height),
  );
  assert.ok(overStreet.length > 0 && overStreet.every((height) => height > 4), String(overStreet));
});

test("a city's own files read back", () => {
  const first = grow({ bounds, landscape: 'plain', seed: 3 }, ['geojson', 'gpkg', 'osm']);
  const lengthsOf = (edges) => {
    const lengths = {};
    for (const edge of edges) {
      const key = [edge.name, edge.class, edge.lanes, edge.maxspeed].join();
      lengths[key] = (lengths[key] ?? 0) + edge.length;
    }
    return lengths;
  };
  const wanted = lengthsOf(first.city.edges);
  for (const format of ['geojson', 'gpkg', 'osm']) {
    const found = lengthsOf(existingOf(grow({ bounds, existing_roads: { path: first.paths[format] } }).city));
    assert.deepEqual(Object.keys(found).sort(), Object.keys(wanted).sort(), format);
    for (const key of Object.keys(wanted))
      assert.ok(Math.abs(found[key] - wanted[key]) < 0.2, `${format}: ${key}`);
  }
});

test('a job that is regrown twice still shows the names and speeds of the first', () => {
  const square = [700, 700, 1200, 1200];
  const params = { buildings: true, site: { polygons: [ring(...square)] } };
  const first = grow({ world_width: 2000, landscape: 'plain', buildings: true }, ['safetensors']);
  const second = grow({ ...params, seed: 1, existing_roads: { path: first.paths.safetensors } }, [
    'safetensors',
  ]);
  const third = grow({ ...params, seed: 2, existing_roads: { path: second.paths.safetensors } });
  for (const { city } of [second, third]) {
    const kept = assertKeptOutside(city, first.city, square);
    assert.ok(kept.edges > 200 && kept.buildings > 200);
    assert.ok(city.edges.some(({ existing }) => !existing) && city.edges.every(({ name }) => name));
  }
});

test('new roads keep inside a site of shapes, and cross the seam between two', () => {
  const town = { world_width: 1500, landscape: 'plain', urban_share: 1 };
  const lines = [{ points: pairs(0, 700, 1500, 800) }];
  const halves = [ring(200.3, 200.3, 750.3, 1300.3), ring(750.3, 200.3, 1300.3, 1300.3)];
  const newEdges = (site) => {
    const { nodes, edges } = grow({ ...town, existing_roads: { lines }, site }).city;
    return edges
      .filter(({ existing }) => !existing)
      .map(({ source, target }) => [nodes[source], nodes[target]]);
  };
  const isInside = ({ x, y }) => Math.min(x, y) >= 200.3 && Math.max(x, y) <= 1300.3;
  const inside = newEdges({ polygons: halves });
  assert.ok(inside.flat().every(isInside) && inside.some(([a, b]) => a.x < 750.3 !== b.x < 750.3));
  const outside = newEdges({ polygons: halves, invert: true });
  assert.ok(outside.length > 0 && !outside.flat().some(isInside));
});
