// The build and its checks explain themselves. Other machines' programs are played by stand-ins on the PATH.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { program, root, scratch } from '../e2e/support/cli.mjs';
import { reporterFlags } from '../e2e/support/refuse_skips.mjs';

/** Makes a folder of shell scripts, and returns a PATH on which they come first. */
function standIns(scripts) {
  const folder = scratch();
  for (const [name, script] of Object.entries(scripts))
    writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return `${folder}:${process.env.PATH}`;
}

/** Runs a program without the settings of the make and the test runner above it. */
function call(command, args, env) {
  const { PATH, HOME, NVCC_CCBIN } = process.env;
  const options = { cwd: root, env: { PATH, HOME, NVCC_CCBIN, ...env }, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync(command, args, options);
  return { status, text: stdout + stderr };
}

const plan = (env, ...args) => call('make', ['--dry-run', 'program', `BUILD=${scratch()}`, ...args], env);
const cards = (...capabilities) => `printf '%s\\n' ${capabilities.join(' ')}`;
const nvccOf = (release, otherwise) =>
  `[ "$1" != --version ] || { echo "Cuda compilation tools, release ${release}, V${release}.1"; exit; }\n${otherwise}`;

function assertCpuOnly(env, reason) {
  const { status, text } = plan(env);
  assert.equal(status, 0, text);
  assert.match(text, new RegExp(`is CPU-only: .*${reason}`));
  assert.ok(text.includes('gpu_absent.c') && !text.includes('-gencode'));
  const insisting = plan(env, 'CUDA=1');
  assert.equal(insisting.status, 2);
  assert.match(insisting.text, new RegExp(`CUDA=1 was given, but .*${reason}`));
}

for (const [what, scripts, reason] of [
  ['an old card', { 'nvidia-smi': cards('6.1', '7.0') }, 'compute capability 6.1 7.0, and 7.5 or later'],
  ['an old nvcc', { nvcc: nvccOf('11.5', 'exit 1') }, 'from CUDA 11.5, and CUDA 13 or later'],
  ["another maker's nvcc", { nvcc: 'echo clang version 17' }, "not the compiler of NVIDIA's CUDA toolkit"],
  [
    'an nvcc that dislikes the host compiler',
    { nvcc: nvccOf('13.0', 'echo In file x:; echo "x: error: #error -- unsupported GNU version!"; exit 1') },
    'with this host compiler: .*unsupported GNU version',
  ],
  ['an nvcc whose output cannot be linked', { nvcc: nvccOf('13.0', 'exit 0') }, 'cannot be linked'],
]) {
  test(`with ${what} the build is CPU-only and says why`, () =>
    assertCpuOnly({ PATH: standIns({ 'nvidia-smi': 'exit 1', ...scripts }) }, reason));
}

describe('with the real nvcc', { skip: Boolean(spawnSync('nvcc').error) && 'nvcc is not installed' }, () => {
  const archs = (env, ...args) => [...new Set(plan(env, ...args).text.match(/(?<=code=sm_)\d+/g))];

  test('code is built for the cards that are new enough, or for those that are named', () => {
    assert.deepEqual(archs({ PATH: standIns({ 'nvidia-smi': cards('6.1', '8.6') }) }), ['86']);
    assert.deepEqual(archs({ PATH: standIns({ 'nvidia-smi': cards('6.1') }) }, 'CUDA_ARCHS=80'), ['80']);
  });

  test('the toolkit is found behind a script that calls its nvcc', () => {
    const PATH = standIns({ 'nvidia-smi': 'exit 1', nvcc: `PATH='${process.env.PATH}' exec nvcc "$@"` });
    assert.deepEqual(archs({ PATH }), ['90']);
  });

  test('with our flags, every field of a returned struct reaches the kernel', () => {
    const source = join(scratch(), 'fields.cu');
    writeFileSync(
      source,
      `struct V { int x, y, z; };
       static __device__ V make(int x, int y, int z) { V v = {x, y, z}; return v; }
       static __device__ V add(V a, V b) { return make(a.x + b.x, a.y + b.y, a.z + b.z); }
       static __device__ int dot(V a, V b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
       __global__ void use_all(V *v, int *out) {
           V sum = add(v[0], v[1]);
           *out = dot(v[2], make(sum.x + 1, sum.y, sum.z));
       }`,
    );
    const commands = plan({ PATH: standIns({ 'nvidia-smi': 'exit 1' }) }).text;
    const flags = /nvcc (-std=.*?) +-gencode/.exec(commands)[1].split(/ +/);
    const ptx = `${source}.ptx`;
    const { status, text } = call('nvcc', [...flags, '-arch=sm_90', '-ptx', source, '-o', ptx]);
    assert.equal(status, 0, text);
    assert.equal(readFileSync(ptx, 'utf8').match(/ld\.global/g).length, 9);
  });

  test('a host compiler that is too new is named', () => {
    const PATH = standIns({
      'nvidia-smi': 'exit 1',
      'g++': 'exec /usr/bin/g++ -U__GNUC__ -D__GNUC__=99 "$@"',
    });
    assertCpuOnly({ PATH, NVCC_CCBIN: join(PATH.split(':')[0], 'g++') }, 'unsupported GNU version');
  });
});

test('a Node.js that is too old for the tests is named', () => {
  const check = (version) =>
    call('deploy/install-packages.sh', ['test'], {
      PATH: standIns({ node: `echo v${version}` }),
      NO_INSTALL: 1,
    });
  for (const version of ['12.22.9', '18.9.1', '18.18.2']) {
    assert.equal(check(version).status, 1);
    assert.match(check(version).text, new RegExp(`need Node.js 18.19 or later, but .* is ${version}`));
  }
  for (const version of ['18.19.0', '22.1.0']) assert.deepEqual(check(version), { status: 0, text: '' });
});

test('under CI a skipped Node test is a failure, unless it needs a GPU', () => {
  const statuses = (code) => {
    const path = join(scratch(), 'planted.test.mjs');
    writeFileSync(path, `import { describe, test } from 'node:test';\n${code}`);
    return ['', 'true'].map((CI) => call('node', ['--test', ...reporterFlags('spec'), path], { CI }).status);
  };
  assert.deepEqual(statuses("test('a', { skip: 'needs a GPU' }, () => {})"), [0, 0]);
  assert.deepEqual(statuses("test('a', { skip: false }, () => {})"), [0, 0]);
  assert.deepEqual(statuses("test('a', { skip: 'no scene' }, () => {})"), [0, 1]);
  assert.deepEqual(statuses("describe('a', { skip: true }, () => test('b'))"), [0, 1]);
  assert.deepEqual(statuses("test('a', (t) => t.test('b', (inner) => inner.skip()))"), [0, 1]);
  assert.deepEqual(statuses("test('a', { todo: true }, () => { throw 1; })"), [0, 1]);
});

test('under CI a skipped cmocka test is a failure, unless it needs a GPU', () => {
  const statuses = (first, second) => {
    const path = join(scratch(), 'planted');
    const input = `${['setjmp', 'stdarg', 'stddef', 'stdint', 'cmocka'].map((name) => `#include <${name}.h>\n`).join('')}
      static void first(void **state) { ${first}; }
      static void second(void **state) { ${second}; }
      int main(void) {
          const struct CMUnitTest tests[] = {cmocka_unit_test(first), cmocka_unit_test(second)};
          return cmocka_run_group_tests(tests, NULL, NULL);
      }`;
    execFileSync('cc', ['-x', 'c', '-', '-lcmocka', '-o', path], { input });
    return ['', 'true'].map((CI) => call('tests/run-unit-tests.sh', [path], { CI }).status);
  };
  const excused = 'print_message("needs a GPU\\n"); skip()';
  assert.deepEqual(statuses(excused, ''), [0, 0]);
  assert.deepEqual(statuses(excused, 'skip()'), [0, 1]);
  assert.deepEqual(statuses('skip()', excused), [0, 1]);
  assert.deepEqual(statuses('fail()', ''), [1, 1]);
});

test('the demo lists exactly the results that it saved', () => {
  const folder = scratch();
  const { status, text } = call('deploy/demo.sh', [], { SPRAWL: program, DEMO_OUTPUT: folder });
  assert.equal(status, 0, text);
  const saved = readdirSync(folder).filter((name) => !/\.(job|request)\.json$/.test(name));
  assert.ok(saved.includes('road.png'));
  assert.deepEqual(text.match(/(?<=^ {2}).*/gm).sort(), saved.map((name) => join(folder, name)).sort());
});
