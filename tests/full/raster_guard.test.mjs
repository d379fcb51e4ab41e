// A raster that names a path or a URL makes us open neither, though GDAL's own programs do. The path is a
// pipe, and the URL a server, of the test's own.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { environment, program, scratch } from '../e2e/support/cli.mjs';
import { refusalOf } from '../e2e/support/maps.mjs';
import { rawRaster, tool, translate, without } from './gdal.mjs';

const PLACE = '-a_ullr 500000 5001000 501000 5000000';

/** Each trap has the `name` that a file gives for it, and tells whether it `wasOpened`. */
const traps = {
  async path(t) {
    const name = join(scratch(), 'pipe');
    tool('mkfifo', [name]);
    // The reader sees the pipe's end only once the mark has been made.
    const writer = spawn('sh', ['-c', 'while :; do touch "$0.opened" 3>"$0"; done', name]);
    t.after(() => writer.kill('SIGKILL'));
    return { name, wasOpened: () => existsSync(`${name}.opened`) };
  },
  async URL(t) {
    let calls = 0;
    const server = createServer((request, response) => response.writeHead(404).end(String(++calls)));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    t.after(() => server.close());
    return { name: `/vsicurl/http://127.0.0.1:${server.address().port}/a.tif`, wasOpened: () => calls > 0 };
  },
};

const plain = (options, name) =>
  translate(
    rawRaster(4, 4, 1, (x) => 60 * x),
    options,
    name,
  );

const files = {
  'a VRT': (name) => {
    const path = plain('-of VRT -ot Byte', 'image.vrt');
    writeFileSync(
      path,
      readFileSync(path, 'utf8').replace(/<SourceFilename.*?</s, `<SourceFilename>${name}<`),
    );
    return path;
  },
  "a TIFF's overviews": (name) => {
    const path = plain(`-ot Byte -a_srs EPSG:32633 ${PLACE}`);
    const script = `import sys\nfrom osgeo import gdal\ngdal.Open(sys.argv[1], 1).SetMetadataItem('OVERVIEW_FILE', sys.argv[2], 'OVERVIEWS')`;
    tool('/usr/bin/python3', ['-c', script, path, name]);
    return path;
  },
};

// GDAL writes WKT into a TIFF for a projection that GeoTIFF has no keys for. Ours takes its place.
function withGrid(name) {
  const path = plain(`-ot Byte -a_srs ESRI:54009 ${PLACE}`);
  const bytes = readFileSync(path);
  const old = /PROJCS\[[^|]*/.exec(bytes.toString('latin1'));
  const wkt = `PROJCS["a",GEOGCS["b",DATUM["c",SPHEROID["d",6378137,298],EXTENSION["PROJ4_GRIDS","${name}"]],PRIMEM["e",0],UNIT["degree",0.0174532925199433]],PROJECTION["Mollweide"],UNIT["m",1]]`;
  assert.ok(wkt.length <= old[0].length);
  bytes.write(wkt.padEnd(old[0].length), old.index, 'latin1');
  writeFileSync(path, bytes);
  return path;
}

/** Runs a program while this one goes on serving, and gives its exit status. */
function finish(command, args, input) {
  return new Promise((resolve) => {
    const child = execFile(command, args, { env: environment }, () => resolve(child.exitCode));
    child.stdin.end(input);
  });
}

async function assertLeftAlone(trap, path) {
  for (const request of [
    { type: 'segment', params: { image: { path } } },
    { type: 'road', params: { elevation_map: { path }, max_edges: 1 } },
  ]) {
    const output = join(scratch(), 'result.geojson');
    assert.ok([0, 1, 2].includes(await finish(program, ['run', '-', '-o', output], JSON.stringify(request))));
  }
  assert.equal(trap.wasOpened(), false);
  await finish('gdalinfo', ['-json', '-checksum', path]);
  assert.equal(trap.wasOpened(), true, 'gdalinfo does not open it either, so this shows nothing');
}

describe('a raster cannot reach out', { skip: without('gdal_translate') }, () => {
  for (const [what, make] of Object.entries(files)) {
    for (const [kind, setTrap] of Object.entries(traps)) {
      test(`by ${what}, to a ${kind}`, async (t) => {
        const trap = await setTrap(t);
        await assertLeftAlone(trap, make(trap.name));
      });
    }
  }

  test("by its datum's grid, to a path", async (t) => {
    const trap = await traps.path(t);
    await assertLeftAlone(trap, withGrid(trap.name));
  });

  test('a small file that claims a huge raster is refused with the request', () => {
    const created = (options) => {
      const path = join(scratch(), 'huge.tif');
      tool('gdal_create', `-outsize 40000 40000 -co SPARSE_OK=YES -co COMPRESS=LZW ${options} ${path}`);
      return path;
    };
    const text = join(scratch(), 'huge.asc');
    writeFileSync(text, 'ncols 90000\nnrows 90000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n');
    const bitmap = plain('-of BMP -ot Byte', 'huge.bmp');
    writeFileSync(bitmap, readFileSync(bitmap).fill(Buffer.from([0, 0x80, 0, 0]), 18, 26));
    for (const path of [
      created('-co TILED=YES'),
      created(`-co TILED=YES -a_srs EPSG:32633 ${PLACE}`),
      text,
      bitmap,
    ]) {
      assert.match(refusalOf({ image: { path } }, 'segment'), /limit is [15]00 megapixels|cannot be read/);
      assert.match(refusalOf({ elevation_map: { path } }), /limit is 100 megapixels|cannot be read/);
    }
    const oneTile = created(
      `-co TILED=YES -co BLOCKXSIZE=40000 -co BLOCKYSIZE=40000 -a_srs EPSG:32633 ${PLACE}`,
    );
    const bounds = [15.001, 45.155, 15.002, 45.156];
    assert.match(refusalOf({ elevation_map: { path: oneTile }, bounds }), /pieces of 40000 x 40000 pixels/);
  });
});
