// The commands that need no server.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { probeProgram as binary, readSafetensors, run, scratch, sprawl } from '../support/cli.mjs';

const probe = (args, request, env) =>
  sprawl(args, { binary, env, input: typeof request === 'object' ? JSON.stringify(request) : request });

test('--version and --help', () => {
  assert.match(sprawl(['--version']).stdout, /^sprawl \d+\.\d+\.\d+\n$/);
  assert.match(sprawl(['--help']).stdout, /--job-timeout TIME .*\(default 10m\)/);
  assert.match(sprawl(['run', '--help']).stdout, /--view/);
});

test('a bad call exits 2 and names its cause', () => {
  const calls = [
    [[], /Usage/],
    [['rnu'], /no command "rnu"/],
    [['run'], /usage: sprawl run/],
    [['run', '-', '--thraeds', '2'], /did you mean --threads/],
    [['run', '-', '--thread=2'], /unknown flag --thread; did you mean --threads/],
    [['run', '-', '--thread'], /unknown flag --thread; did you mean --threads/],
    [['run', '-', '--port=1'], /no flag --port/],
    [['run', '-', '-x'], /unknown flag -x/],
    [['serve', '-o', 'a.json'], /unknown flag -o/],
    [['serve', '--no-auth=maybe'], /true or false/],
    [['serve', '--no-auth', 'false'], /usage: sprawl serve/],
    [['run', '-', '--threads'], /--threads needs a value/],
    [['run', '-', '-o'], /--output needs a value/],
    [['run', '-', '--threads', '1.5'], /whole number/],
    [['run', '-', '--device=tpu'], /auto\|gpu\|cpu/],
    [['run', '-', '--job-timeout', '3 fortnights'], /a time such as/],
    [['run', '-', '--max-memory', 'lots'], /a size such as/],
    [['run', '/no/such/file.json'], /cannot read \/no\/such\/file.json/],
    [['run', '-', '-o', 'a.bmp'], /no format "bmp"; its formats are json, txt, png, safetensors/],
    [['run', '-', '-o', '/no/such/a.json'], /cannot write \/no\/such\/a.json/],
    [['run', '-', '-o', 'a.txt', '--view', 'sise=3'], /did you mean size/],
    [['run', '-', '--device', 'gpu'], /no GPU to use/],
  ];
  for (const [args, message] of calls) {
    const { status, stdout, stderr } = probe(args, { type: 'probe' });
    assert.match(stderr, message);
    assert.deepEqual([status, stdout], [2, ''], args.join(' '));
  }
});

test('flags may come before or after the request, and a switch may be given a value', () => {
  const env = { PROBE_GPU: 'sound', POSIXLY_CORRECT: '1' };
  for (const args of [
    ['--device', 'gpu', '-'],
    ['-', '--device=cpu', '--device=gpu'],
    ['--device=gpu', '--', '-'],
  ]) {
    assert.equal(JSON.parse(probe(['run', ...args], { type: 'probe' }, env).stdout).device, 'gpu');
  }
  const open = ['serve', '--host=0.0.0.0', '--port=0', '--data', scratch(), '--no-auth=false'];
  assert.match(probe(open, '', { SPRAWL_NO_AUTH: 'true' }).stderr, /--no-auth/);
});

test('a flag beats its environment variable', () => {
  const env = { SPRAWL_DEVICE: 'gpu', PROBE_GPU: 'sound' };
  const device = (flags) => JSON.parse(probe(['run', '-', ...flags], { type: 'probe' }, env).stdout).device;
  assert.equal(device([]), 'gpu');
  assert.equal(device(['--device', 'cpu']), 'cpu');
  assert.match(probe(['run', '-'], {}, { SPRAWL_THREADS: 'many' }).stderr, /SPRAWL_THREADS cannot be "many"/);
});

test('run writes each format, giving an option to the outputs that take it', () => {
  const view = 'background=%23123&layers=c,a&scale=2.5e-1&size=3';
  const { job, files, paths } = run({ type: 'probe', label: 'é' }, ['json', 'txt', 'safetensors'], {
    binary,
    view,
  });
  assert.deepEqual([job.status, job.label, job.params.count, job.links], ['succeeded', 'é', 4, paths]);
  assert.equal(files.txt.toString(), '112233ff 5 0.25 0\nabc');
  assert.deepEqual([...readSafetensors(files.safetensors).values.data], JSON.parse(files.json).values);
});

test('paths are relative to the request, and a stored result stands for its job', () => {
  const folder = scratch();
  const digestOf = (data) => {
    writeFileSync(join(folder, 'job.json'), '\ufeff' + JSON.stringify({ type: 'probe', params: { data } }));
    return JSON.parse(probe(['run', join(folder, 'job.json')]).stdout).digest;
  };
  writeFileSync(join(folder, 'a.bin'), 'a b');
  assert.equal(digestOf({ path: 'a.bin' }), digestOf('data:,a%20b'));
  const { files, paths } = run({ type: 'probe' }, ['safetensors'], { binary });
  const values = Buffer.from(readSafetensors(files.safetensors).values.data.slice().buffer);
  assert.equal(digestOf({ path: paths.safetensors }), digestOf(`data:;base64,${values.toString('base64')}`));
});

test('a failed job exits 1, is printed, and writes nothing', () => {
  const output = join(scratch(), 'a.json');
  const failed = probe(['run', '-', '-o', output], { type: 'probe', params: { fault: 'run' } });
  assert.deepEqual([failed.status, JSON.parse(failed.stdout).error.code], [1, 'limit_exceeded']);
  assert.equal(existsSync(output), false);
  const slow = probe(['run', '-', '--job-timeout', '20ms'], { type: 'probe', params: { busy_ms: 60000 } });
  assert.deepEqual([slow.status, JSON.parse(slow.stdout).error.code], [1, 'timed_out']);
});

test('a format that fails spares the earlier file and the other outputs', () => {
  const folder = scratch();
  writeFileSync(join(folder, 'a.txt'), 'earlier');
  const outputs = ['-o', join(folder, 'a.txt'), '-o', join(folder, 'a.json')];
  assert.equal(probe(['run', '-', ...outputs, '--view', 'size=1e6&fail'], { type: 'probe' }).status, 1);
  assert.deepEqual(readdirSync(folder).sort(), ['a.json', 'a.txt']);
  assert.equal(readFileSync(join(folder, 'a.txt'), 'utf8'), 'earlier');
});

test('check passes only a GPU that agrees with the CPU', () => {
  assert.equal(probe(['check'], '', { PROBE_GPU: 'sound' }).status, 0);
  for (const [env, message] of [
    [{ PROBE_GPU: 'corrupt' }, /DIFFERENT/],
    [{ PROBE_GPU: 'smudging' }, /png .*DIFFERENT[^]*2 of 2 jobs .*\n0 of 2 pictures/],
    [{ PROBE_GPU: 'lost' }, /FAILED on the gpu/],
    [{}, /no GPU to use/],
  ]) {
    const { status, stdout, stderr } = probe(['check'], '', env);
    assert.match(stdout + stderr, message);
    assert.equal(status, 1);
  }
});

test('check --quick runs the trials without the examples', () => {
  const titles = (flags) =>
    probe(['check', ...flags], '', { PROBE_GPU: 'sound' }).stdout.match(/(Two|A few) values/g);
  assert.deepEqual(titles([]), ['Two values', 'A few values']);
  assert.deepEqual(titles(['--quick']), ['Two values']);
  assert.equal(probe(['check', '--quick'], '', { PROBE_GPU: 'smudging' }).status, 1);
});

test('run does not write over its own request', () => {
  const path = join(scratch(), 'city.json');
  writeFileSync(path, '{"type": "road"}');
  assert.equal(sprawl(['run', path, '-o', path]).status, 2);
  assert.equal(readFileSync(path, 'utf8'), '{"type": "road"}');
});

test('a column of heights that is left out is pointed out', () => {
  const points = `data:,${encodeURIComponent('Easting,Northing,Elev\n1,2,3\n3,4,9\n5,9,1')}`;
  assert.match(run({ type: 'hull', params: { points } }).job.warnings[0].detail, /"columns": \[0, 1, 2\]/);
});
