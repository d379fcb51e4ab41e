// Files as people really have them, each with its right result.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { environment, program, shared } from '../support/cli.mjs';

const checker = shared('tools/check_inputs.py');

test('every case of ordinary input is read right', { skip: !checker && 'no shared cases' }, () => {
  const { status, stdout, stderr } = spawnSync('python3', [checker, program], {
    env: environment,
    encoding: 'utf8',
  });
  assert.equal(status, 0, stdout + stderr);
  assert.match(stdout, /^[1-9]\d* passed, 0 failed$/m);
});
