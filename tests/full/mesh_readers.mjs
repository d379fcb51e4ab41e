// Other programs' readings of our meshes: Assimp's, and Khronos's glTF validator's.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { validateBytes } from 'gltf-validator';

/** For a test's `skip` option: false when Assimp is installed, else the reason. */
export const withoutAssimp = spawnSync('assimp', ['version']).error ? 'assimp is not installed' : false;

/** Opens a mesh file as it is, with no repair. Returns `{meshes, faces, low, high, report}`. */
export function readWithAssimp(path) {
  const { status, stdout: report } = spawnSync('assimp', ['info', path, '--raw'], { encoding: 'utf8' });
  assert.equal(status, 0, report);
  const count = (name) => Number(report.match(new RegExp(`^${name}: +(\\d+)`, 'm'))[1]);
  const point = (name) =>
    report
      .match(new RegExp(`^${name} point +\\((.*)\\)`, 'm'))[1]
      .split(' ')
      .map(Number);
  return {
    meshes: count('Meshes'),
    faces: count('Faces'),
    low: point('Minimum'),
    high: point('Maximum'),
    report,
  };
}

/** Fails on any error or warning. Returns the file's JSON. */
export async function assertValidGlb(bytes) {
  const { issues } = await validateBytes(new Uint8Array(bytes), { maxIssues: 20 });
  assert.equal(issues.numErrors + issues.numWarnings, 0, JSON.stringify(issues.messages));
  return JSON.parse(bytes.toString('utf8', 20, 20 + bytes.readUInt32LE(12)));
}
