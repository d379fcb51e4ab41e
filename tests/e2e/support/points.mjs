// Shows what the readers of points make of a file, by way of its hull.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, scratch, sprawl } from './cli.mjs';

export function fileOf(bytes) {
  const path = join(scratch(), 'points');
  writeFileSync(path, bytes);
  return { path };
}

/** Returns the points in their order, with null for any that is no vertex, and the warnings' codes. */
export function read(points, columns) {
  const { job, files } = run({ type: 'hull', params: { points, columns } }, ['json']);
  const { indices, vertices } = JSON.parse(files.json);
  const all = Array(job.summary.points).fill(null);
  indices.forEach((index, i) => (all[index] = vertices[i]));
  return { all, warnings: job.warnings.map(({ code }) => code) };
}

export function refusal(points, columns, type = 'hull') {
  const input = JSON.stringify({ type, params: { points, columns } });
  const { status, stdout, stderr } = sprawl(['run', '-'], { input });
  assert.ok(status === 1 || status === 2, `exit status ${status}: ${stdout}`);
  return stderr;
}
