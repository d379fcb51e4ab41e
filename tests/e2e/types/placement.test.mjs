// Where `sprawl run` puts a job, on a stand-in card of 64 MiB.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { probeProgram, sprawl } from '../support/cli.mjs';

// So many values that the probe prefers a GPU.
function probe(params, { flags = [], env = {} } = {}) {
  const { stdout } = sprawl(['run', '-', ...flags], {
    input: JSON.stringify({ type: 'probe', params: { count: 1000, ...params } }),
    binary: probeProgram,
    env: { PROBE_GPU: 'sound', ...env },
  });
  return JSON.parse(stdout);
}

test('auto goes by the memory that is free on the card', () => {
  assert.equal(probe({ work_mib: 20 }, { env: { PROBE_GPU_FREE_MIB: '30' } }).device, 'gpu');
  assert.equal(probe({ work_mib: 20 }, { env: { PROBE_GPU_FREE_MIB: '10' } }).device, 'cpu');
});

test('a job too large for the host is still given to a card that is busy for now', () => {
  const job = probe({ work_mib: 62 }, { flags: ['--max-memory=64MiB'], env: { PROBE_GPU_FREE_MIB: '10' } });
  assert.deepEqual([job.status, job.device], ['succeeded', 'gpu']);
});

test('auto falls back to the CPU when the card runs out of memory, and gpu does not', () => {
  const job = probe({ hidden_mib: 100 });
  assert.deepEqual([job.status, job.device, job.error], ['succeeded', 'cpu', null]);
  assert.equal(job.digest, probe({}).digest);
  const insistent = probe({ hidden_mib: 100 }, { flags: ['--device=gpu'] });
  assert.deepEqual([insistent.error.code, insistent.device], ['out_of_memory', 'gpu']);
});

test('a job may outgrow its estimate, up to --max-memory', () => {
  assert.equal(
    probe({ hidden_mib: 100 }, { flags: ['--device=cpu', '--max-memory=200M'] }).status,
    'succeeded',
  );
  assert.equal(
    probe({ hidden_mib: 300 }, { flags: ['--device=cpu', '--max-memory=200M'] }).error.code,
    'out_of_memory',
  );
});
