// No byte of any example changes unnoticed, on either back end. `make pins` records a change that is meant.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { withoutGpu } from '../support/cli.mjs';
import { examples, hashExample, pinsPath } from './pinned.mjs';

const pins = JSON.parse(readFileSync(pinsPath, 'utf8'));

for (const [device, skip] of Object.entries({ cpu: false, gpu: withoutGpu() })) {
  describe(`the pinned bytes on the ${device}`, { skip }, () => {
    for (const example of examples)
      test(example.name, () => assert.deepEqual(hashExample(example, device), pins[example.name]));
  });
}
