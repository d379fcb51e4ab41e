// Runs the program's commands, for tests.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../../..', import.meta.url));
export const program = resolve(process.env.SPRAWL ?? join(root, 'build/sprawl'));
// The same, with only the probe job type and a GPU that can be made to fail: see ../probe/.
export const probeProgram = `${program}-probe`;

// The developer's own settings must not reach the program under test.
export const environment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith('SPRAWL_')),
);

let scratchRoot;

/** A new folder, removed when the tests end. */
export function scratch() {
  if (!scratchRoot) {
    scratchRoot = mkdtempSync(join(tmpdir(), 'sprawl-test-'));
    process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true, maxRetries: 3 }));
  }
  return mkdtempSync(join(scratchRoot, 'case-'));
}

/** The path of a file in ../shared, or undefined if it is missing and the test should be skipped. */
export function shared(name) {
  const path = resolve(process.env.SPRAWL_SHARED ?? join(root, '../shared'), name);
  return existsSync(path) ? path : undefined;
}

/** Runs the program to its end. Returns `{status, stdout, stderr}`. */
export function sprawl(args, { input, env, cwd, binary = program } = {}) {
  return spawnSync(binary, args, {
    input,
    cwd,
    env: { ...environment, ...env },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    timeout: 300_000,
  });
}

/** For a test's `skip` option: false if the program can use a GPU, else the one reason that CI accepts. */
export function withoutGpu() {
  const input = JSON.stringify({ type: 'coral', params: { particles: 10 } });
  return (
    /there is no GPU to use/.test(sprawl(['run', '-', '--device=gpu'], { input }).stderr) && 'needs a GPU'
  );
}

/** Runs a job that must succeed. Returns the job, and each format's bytes and path by its name. */
export function run(request, formats = [], { view, threads, binary } = {}) {
  const folder = scratch();
  const paths = Object.fromEntries(formats.map((format) => [format, join(folder, `result.${format}`)]));
  const args = ['run', '-', ...Object.values(paths).flatMap((path) => ['-o', path])];
  if (view) args.push('--view', view);
  if (threads) args.push('--threads', String(threads));
  const { status, stdout, stderr } = sprawl(args, { input: JSON.stringify(request), binary });
  assert.equal(status, 0, stderr);
  const files = Object.fromEntries(formats.map((format) => [format, readFileSync(paths[format])]));
  return { job: JSON.parse(stdout), files, paths };
}

const typedArrays = {
  U8: Uint8Array,
  U16: Uint16Array,
  I32: Int32Array,
  U32: Uint32Array,
  I64: BigInt64Array,
  U64: BigUint64Array,
  F32: Float32Array,
  F64: Float64Array,
};

/** Reads a safetensors file into `{name: {dtype, shape, data}}`. */
export function readSafetensors(bytes) {
  const { buffer } = new Uint8Array(bytes);
  const start = 8 + Number(new DataView(buffer).getBigUint64(0, true));
  const header = JSON.parse(Buffer.from(buffer, 8, start - 8).toString());
  delete header.__metadata__;
  const arrays = {};
  for (const [name, { dtype, shape, data_offsets: offsets }] of Object.entries(header)) {
    const Type = typedArrays[dtype];
    const length = (offsets[1] - offsets[0]) / Type.BYTES_PER_ELEMENT;
    arrays[name] = { dtype, shape, data: new Type(buffer, start + offsets[0], length) };
  }
  return arrays;
}
