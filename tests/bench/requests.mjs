// The rows of docs/performance.md: the time from a POST to the last byte of a file, and where it goes. See turns.mjs.
import { existsSync, readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { shared } from '../e2e/support/cli.mjs';
import { city, coral, measure, millionEdges, ofPoints, runCases, upload } from './turns.mjs';

const BUNNY = process.env.BUNNY ?? '/usr/share/glmark2/models/bunny.obj';
const SCENE = shared('images/olinda_rgb.png');
const IMAGE_SIDE = 2048;

async function regrownSquare(server) {
  const { id } = await server.call('POST', '/v1/jobs?wait=60', { type: 'road' });
  const square = [
    [2750, 1750],
    [3250, 1750],
    [3250, 2250],
    [2750, 2250],
  ];
  return {
    type: 'road',
    params: { existing_roads: { job: id }, site: { polygons: [square] }, pattern: 'natural' },
  };
}

const bunny = async (server) => ({
  type: 'collider',
  params: { mesh: await upload(server, readFileSync(BUNNY)) },
});

/** The Landsat scene, mirrored and tiled, so that it has the detail of a real image. */
async function tiledScene(server) {
  const scene = PNG.sync.read(readFileSync(SCENE));
  const mirrored = (at, size) => Math.min(at % (2 * size), 2 * size - 1 - (at % (2 * size)));
  const image = new PNG({ width: IMAGE_SIDE, height: IMAGE_SIDE });
  for (let y = 0; y < IMAGE_SIDE; y++) {
    for (let x = 0; x < IMAGE_SIDE; x++) {
      const from = mirrored(y, scene.height) * scene.width + mirrored(x, scene.width);
      image.data.writeUInt32LE(scene.data.readUInt32LE(4 * from), 4 * (y * IMAGE_SIDE + x));
    }
  }
  const file = PNG.sync.write(image, { colorType: 2, filterType: 4 });
  return { type: 'segment', params: { image: await upload(server, file) } };
}

const CASES = [
  { name: 'A city, as a map', request: city({}), view: 'png' },
  { name: 'A city, as GeoJSON', request: city({}), view: 'geojson' },
  {
    name: 'A city, as a textured scene',
    request: city({ buildings: true }),
    view: 'glb?detail=streets&compress=true',
    isNew: true,
  },
  {
    name: 'A city, from the street',
    request: city({ buildings: true }),
    view: ([x, y]) => `png?detail=streets&eye=${x},${y},1.7&look_at=${x + 100},${y + 30},1.7`,
    isNew: true,
  },
  { name: '500 m of a city regrown, as a map', request: regrownSquare, view: 'png', isNew: true },
  { name: 'A region of 10⁶ edges, as a map', ...millionEdges(), view: 'png' },
  { name: 'A coral, as a picture', request: coral({}), view: 'png' },
  { name: 'A coral, as a mesh', request: coral({}), view: 'glb' },
  { name: 'A coral of 10⁶ particles, as a picture', request: coral({ particles: 1e6 }), view: 'png' },
  {
    name: 'A reef, as a scene for the web',
    request: coral({ form: 'reef' }),
    view: 'glb?max_triangles=300000&compress=true&surface=polyps',
    isNew: true,
  },
  { name: 'The hull of 10⁷ points, as JSON', request: ofPoints('hull', 1e7), view: 'json' },
  { name: 'The closest pair of 10⁶ points, as JSON', request: ofPoints('closest_pair', 1e6), view: 'json' },
  {
    name: 'The neighbours of 10⁶ points, as arrays',
    request: ofPoints('closest_pair', 1e6, { neighbors: 1 }),
    view: 'safetensors',
    isNew: true,
  },
  {
    name: 'A collider of the bunny, as a mesh',
    request: bunny,
    view: 'glb',
    isNew: true,
    isMissing: !existsSync(BUNNY),
  },
  { name: 'Segments of 4 megapixels, as a picture', request: tiledScene, view: 'png', isMissing: !SCENE },
];

const COLUMNS = ['megabytes', 'whole_ms', 'load_ms', 'compute_ms', 'store_ms', 'format_ms'];
const figure = (value) => (value === undefined ? '–' : value.toFixed(value < 0.1 ? 3 : value < 20 ? 1 : 0));
const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

printRow(['Request', ...COLUMNS, 'whole_ms before', 'compute_ms before']);
await runCases(CASES, async (servers, chosen) => {
  if (chosen.isMissing) return printRow([chosen.name, 'skipped: its input is missing']);
  const { now, before } = await measure(servers, chosen);
  printRow([
    chosen.name,
    ...[...COLUMNS.map((key) => now[key]), before?.whole_ms, before?.compute_ms].map(figure),
  ]);
});
