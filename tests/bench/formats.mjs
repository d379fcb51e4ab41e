// The time from asking for a picture or a mesh to its last byte, beside its target. See turns.mjs.
import { report } from './load.mjs';
import { city, coral, measure, millionEdges, ofPoints, runCases } from './turns.mjs';

const LEAST_GAIN_ON_A_CPU = 1 / 1.2;

const streetWindow = ([x, y]) => `glb?detail=streets&bbox=${x - 250},${y - 250},${x + 250},${y + 250}`;

// `gain` is the target on a GPU, as a multiple of 0.1.0's speed. A case without one is one that 0.1.0 cannot write,
// and its `mostMs` are targets on a GPU and on two cores.
const CASES = [
  { name: 'default city', request: city({}), view: 'png', gain: 3 },
  {
    name: 'default city with buildings',
    request: city({ buildings: true }),
    view: 'png?azimuth=30',
    gain: 5,
  },
  { name: 'city of 1e6 edges', ...millionEdges(), view: 'png', gain: 8 },
  {
    name: 'city of 1e6 edges with buildings',
    ...millionEdges({ buildings: true }),
    view: 'png?azimuth=30',
    gain: 15,
  },
  {
    name: 'streets of the default city',
    request: city({ buildings: true }),
    view: 'glb?detail=streets&compress=true',
    mostMs: { gpu: 400 },
    mostMegabytes: 15,
  },
  {
    name: 'streets of the default city',
    request: city({ buildings: true }),
    view: streetWindow,
    mostMs: { gpu: 40, cpu: 300 },
  },
  {
    name: 'streets of a city of 1e6 edges',
    ...millionEdges({ buildings: true }),
    view: streetWindow,
    mostMs: { gpu: 40, cpu: 300 },
  },
  {
    name: 'streets of the default city',
    request: city({ buildings: true }),
    view: ([x, y]) => `png?detail=streets&eye=${x},${y},1.7&look_at=${x + 100},${y + 30},1.7`,
    mostMs: { gpu: 60 },
  },
  { name: 'default coral', request: coral({}), view: 'png', gain: 3 },
  { name: 'default coral', request: coral({}), view: 'glb', gain: 2 },
  { name: 'coral of 1e6', request: coral({ particles: 1e6 }), view: 'png', gain: 10 },
  {
    name: 'coral of 1e6',
    request: coral({ particles: 1e6 }),
    view: 'glb?max_triangles=100000&compress=true',
    viewBefore: 'glb',
    gain: 4,
    mostMegabytes: 1.5,
  },
  { name: 'hull of 1e7 uploaded points', request: ofPoints('hull', 1e7), view: 'png', gain: 8 },
];

const describe = ({ format_ms: ms, megabytes, store_ms: storeMs }) =>
  `${ms.toFixed(1)} ms for ${megabytes.toFixed(2)} MB (result stored in ${storeMs.toFixed(0)} ms)`;

await runCases(CASES, async (servers, chosen, device) => {
  const { view, now, before } = await measure(servers, { ...chosen, isNew: !chosen.gain });
  console.log(`${chosen.name}, ${view}: ${describe(now)}`);
  if (chosen.mostMegabytes) report('  megabytes', now.megabytes, '<', chosen.mostMegabytes);
  if (chosen.mostMs?.[device]) report('  milliseconds', now.format_ms, '<', chosen.mostMs[device]);
  if (!before) return;
  console.log(`  before: ${describe(before)}`);
  const gain = before.format_ms / now.format_ms;
  report('  times as fast', gain, '>=', device === 'gpu' ? chosen.gain : LEAST_GAIN_ON_A_CPU);
});
