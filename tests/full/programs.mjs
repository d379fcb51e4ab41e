// Runs the other programs that tests take results to.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';

export const PYTHON = '/usr/bin/python3'; // the one that sees Debian's packages
export const without = (command, ...args) =>
  spawnSync(command, args).status !== 0 && `${command} ${args.join(' ')} fails`;
export const withoutGdal = without('ogrinfo', '--version');

export function call(command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { encoding: 'utf8', maxBuffer: 1 << 28 });
  assert.equal(status, 0, stderr);
  return stdout;
}

export function query(path, sql) {
  const rows = call('ogr2ogr', '-f', 'CSV', '/vsistdout/', path, '-dialect', 'sqlite', '-sql', sql);
  return rows
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => row.replaceAll('"', '').split(','));
}
