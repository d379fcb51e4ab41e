// Other programs' readings of our meshes: Assimp's, and Khronos's glTF validator's.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { validateBytes } from 'gltf-validator';
import { jsonOfGlb } from '../e2e/support/tilesets.mjs';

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

/** Fails on any error or warning. Returns the file's JSON. `fetchFile` gives the bytes of a URL that it names. */
export async function assertValidGlb(bytes, fetchFile) {
  const { issues } = await validateBytes(new Uint8Array(bytes), {
    maxIssues: 200,
    externalResourceFunction: fetchFile,
  });
  assert.equal(
    issues.numErrors + issues.numWarnings,
    0,
    JSON.stringify(issues.messages.filter(({ severity }) => severity < 2)),
  );
  return jsonOfGlb(bytes);
}
