// The bytes of every example in every format, as hashes. Run as a program, it records them anew.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratch, sprawl } from '../support/cli.mjs';

export const pinsPath = new URL('pinned.json', import.meta.url);

// Options that take a writer down another path than its defaults do, by the example's label.
const VIEWS = {
  'A town with buildings': [
    ['png', 'azimuth=30&width=600'],
    ['png,svg', 'zoom=6&width=600'],
  ],
  'A branching coral': [
    ['png,glb', 'style=voxels&upto=5000'],
    ['stl', 'size=80&base=true&upto=5000'],
  ],
  'A staghorn coral': [['png,glb', 'surface=polyps']],
  'Fields from the air': [
    ['png,svg', 'borders=true'],
    ['png', 'original=true&borders=true&width=200'],
    ['geojson', 'pixels=true'],
    ['svg,csv', 'simplify=1.5'],
  ],
};

export const examples = JSON.parse(sprawl(['types']).stdout).types.flatMap(({ name, formats, examples }) =>
  examples.map((request) => ({ name: `${name}: ${request.label}`, request, formats })),
);

export const hash = (bytes) => createHash('sha256').update(bytes).digest('hex').slice(0, 32);

/** The job's digest and a hash for each format; null for a format that does not apply. */
function hashFormats(request, formats, view, device) {
  const folder = scratch();
  const outputs = formats.flatMap((format) => ['-o', join(folder, `result.${format}`)]);
  const args = ['run', '-', `--device=${device}`, `--view=${view}`, ...outputs];
  const { stdout, stderr } = sprawl(args, { input: JSON.stringify(request) });
  if (!stdout) throw new Error(stderr);
  const hashes = { digest: JSON.parse(stdout).digest };
  for (const format of formats) {
    const path = join(folder, `result.${format}`);
    hashes[view ? `${format}?${view}` : format] = existsSync(path) ? hash(readFileSync(path)) : null;
  }
  rmSync(folder, { recursive: true });
  return hashes;
}

export function hashExample({ request, formats }, device) {
  const views = [[formats.join(), ''], ...(VIEWS[request.label] ?? [])];
  return Object.assign(
    {},
    ...views.map(([names, view]) => hashFormats(request, names.split(','), view, device)),
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const pins = Object.fromEntries(examples.map((example) => [example.name, hashExample(example, 'cpu')]));
  writeFileSync(pinsPath, `${JSON.stringify(pins, null, 2)}\n`);
}
