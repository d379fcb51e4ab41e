// GDAL's and ImageMagick's programs, as makers of users' files and readers of ours.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../e2e/support/cli.mjs';

/** For a test's `skip` option: false when the program is installed, else the reason. */
export const without = (program) => spawnSync(program, ['--version']).error !== undefined && `no ${program}`;

/** Runs a program that must succeed, and returns its output. A string of arguments is split at spaces. */
export function tool(program, args, input) {
  const words = typeof args === 'string' ? args.split(' ').filter(Boolean) : args;
  const env = { ...process.env, GDAL_PAM_ENABLED: 'NO', GDAL_TIFF_INTERNAL_MASK: 'YES' };
  const { status, stdout, stderr } = spawnSync(program, words, { input, env, maxBuffer: 1 << 28 });
  assert.equal(status, 0, String(stderr));
  return stdout;
}

/** Returns the path of a raw raster of doubles, with the samples that `sampleAt(x, y, band)` gives. */
export function rawRaster(width, height, bands, sampleAt) {
  const path = join(scratch(), 'raster');
  const samples = Float64Array.from({ length: width * height * bands }, (_, i) =>
    sampleAt(Math.floor(i / bands) % width, Math.floor(i / bands / width), i % bands),
  );
  writeFileSync(path, samples);
  const header = `samples = ${width}\nlines = ${height}\nbands = ${bands}\ndata type = 5\ninterleave = bip`;
  writeFileSync(`${path}.hdr`, `ENVI\n${header}\nbyte order = 0\n`);
  return path;
}

/** Returns the path of what gdal_translate makes of a file. */
export function translate(source, options, name = 'image.tif') {
  const path = join(scratch(), name);
  tool(
    'gdal_translate',
    [...(Array.isArray(options) ? options : options.split(' ')), source, path].filter(Boolean),
  );
  return path;
}

/** A file's samples as GDAL reads them, with each pixel's bands together. */
export function readSamples(path, options = '') {
  const bytes = readFileSync(translate(path, `-of ENVI -ot Float64 -co INTERLEAVE=BIP ${options}`, 'raw'));
  return new Float64Array(new Uint8Array(bytes).buffer);
}

/** The rows of a query in Spatialite's SQL on a GeoJSON file, whose layer is `result`. */
export function query(path, sql) {
  const text = tool('ogr2ogr', ['-f', 'GeoJSON', '/vsistdout/', path, '-dialect', 'sqlite', '-sql', sql]);
  return JSON.parse(text).features.map(({ properties }) => properties);
}
