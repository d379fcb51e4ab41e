// How long rasters take to read, as a job's load_ms. SPRAWL_BEFORE, the path of an earlier release,
// is measured in turn with this one.
import { program, shared, sprawl } from '../e2e/support/cli.mjs';
import { translate } from '../full/gdal.mjs';

const RUNS = 5;
const UTM = '-a_srs EPSG:32632 -a_ullr 670000 5550000 676000 5544000';
const PACKED = '-co COMPRESS=DEFLATE -co TILED=YES';

const [scene, ground, water] = [
  'images/L7_ETMs.tif',
  'scenes/neudrossenfeld/elevation.tif',
  'scenes/monaco/water.png',
].map(shared);
if (!scene || !ground || !water) {
  console.log('skipped: there is no shared data');
  process.exit(0);
}

const enlarged = (source, side, options) => translate(source, `-outsize ${side} ${side} -r cubic ${options}`);
// No two pixels merge, so that the job ends soon after it has loaded.
const image = (path) => ({ type: 'segment', params: { image: { path }, scale: 0.001, shape: 1 } });
const map = (name, path, more) => ({ type: 'road', params: { [name]: { path }, max_edges: 1, ...more } });
const largeGround = enlarged(ground, 8000, `${PACKED} ${UTM}`);

const cases = {
  'Colour, 4 MP, TIFF uncompressed': image(enlarged(scene, 2000, '-b 1 -b 2 -b 3')),
  'Colour, 4 MP, TIFF with Deflate': image(enlarged(scene, 2000, `-b 1 -b 2 -b 3 ${PACKED}`)),
  'Colour, 4 MP, PNG': image(enlarged(scene, 2000, '-b 1 -b 2 -b 3 -of PNG')),
  'Six bands of 16 bits, 4 MP': image(enlarged(scene, 2000, `-ot UInt16 -scale 0 255 0 9000 ${PACKED}`)),
  'Heights in UTM, 0.03 MP': map('elevation_map', ground),
  'Heights in UTM, 4 MP': map('elevation_map', enlarged(ground, 2000, `${PACKED} ${UTM}`)),
  'Heights in UTM, 64 MP': map('elevation_map', largeGround),
  'A twentieth of those': map('elevation_map', largeGround, { bounds: [11.39, 50.04, 11.41, 50.05] }),
  'Water in UTM, 4 MP': map('water_bodies_map', enlarged(water, 2000, `${PACKED} ${UTM}`)),
  'Water in UTM, 16 MP': map('water_bodies_map', enlarged(water, 4000, `${PACKED} ${UTM}`)),
  'Water in UTM, 64 MP': map('water_bodies_map', enlarged(water, 8000, `${PACKED} ${UTM}`)),
};

const programs = [program, process.env.SPRAWL_BEFORE].filter(Boolean);
console.log(`| Input, and the least ms of ${RUNS} runs | ${programs.join(' | ')} |`);
for (const [name, request] of Object.entries(cases)) {
  const least = programs.map(() => Infinity);
  for (let run = 0; run < RUNS; run++) {
    programs.forEach((binary, i) => {
      const { stdout } = sprawl(['run', '-', '--device=cpu'], { input: JSON.stringify(request), binary });
      least[i] = Math.min(least[i], JSON.parse(stdout).timings.load_ms);
    });
  }
  console.log(`| ${name} | ${least.map((ms) => ms.toFixed(1)).join(' | ')} |`);
}
