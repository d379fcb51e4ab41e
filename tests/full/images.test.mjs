// The image readers against other programs' readings of the same files.
import assert from 'node:assert/strict';
import { readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { readSafetensors, run, scratch, sprawl } from '../e2e/support/cli.mjs';
import { rawRaster, readSamples, tool, translate, without } from './gdal.mjs';

const [WIDTH, HEIGHT] = [45, 37];
const wave = (x, y, band) => (x < 32 && y < 16 ? 0 : ((x * 7 + y * y + 41 * band) % 251) / 250);
const waves = (bands, low, high) =>
  rawRaster(WIDTH, HEIGHT, bands, (...at) => low + (high - low) * wave(...at));

const imageOf = (paths) => (Array.isArray(paths) ? paths.map((path) => ({ path })) : { path: paths });

/** A file's samples as the service reads them, with NaN for no data: merging pixels is made too costly. */
function ourSamples(path) {
  const params = { image: imageOf(path), scale: 0.001, shape: 1, compactness: 1 };
  const { labels, means } = readSafetensors(
    run({ type: 'segment', params }, ['safetensors']).files.safetensors,
  );
  const bands = means.shape[1];
  return Array.from({ length: labels.data.length * bands }, (_, i) => {
    const label = labels.data[Math.floor(i / bands)];
    return label < 0 ? NaN : means.data[label * bands + (i % bands)];
  });
}

function assertSamples(ours, theirs, tolerance = 0) {
  assert.equal(ours.length, theirs.length);
  const at = ours.findIndex(
    (value, i) => !Object.is(value, theirs[i]) && !(Math.abs(value - theirs[i]) <= tolerance),
  );
  assert.equal(at, -1, `sample ${at} is ${ours[at]}, not ${theirs[at]}`);
}

/** GDAL's reading, with NaN where its mask says that there is no data. */
function gdalSamples(path, options) {
  const mask = readSamples(path, '-b mask');
  const samples = readSamples(path, options);
  assert.ok(mask.includes(0) && mask.some(Boolean));
  return samples.map((value, i) => (mask[Math.floor((i * mask.length) / samples.length)] ? value : NaN));
}

function refusal(path) {
  const input = JSON.stringify({ type: 'segment', params: { image: imageOf(path) } });
  const { status, stderr } = sprawl(['run', '-', '-o', join(scratch(), 'result.json')], { input });
  assert.ok(status === 1 || status === 2, `exit ${status}`);
  return stderr;
}

describe("GDAL's TIFFs", { skip: without('gdal_translate') }, () => {
  const TILED = '-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16';
  const layouts = [
    '-co BLOCKYSIZE=5 -co ENDIANNESS=BIG',
    `${TILED} -co COMPRESS=DEFLATE -co BIGTIFF=YES`,
    '-co INTERLEAVE=BAND -co COMPRESS=LZW -co BLOCKYSIZE=8',
    `${TILED} -co INTERLEAVE=BAND -co COMPRESS=ZSTD -co SPARSE_OK=YES`,
  ];
  const types = [
    ['Byte', 3, 0, 255],
    ['Byte -co NBITS=8', 16, 0, 255],
    ['UInt16', 4, 0, 65535],
    ['UInt16 -co NBITS=12', 3, 0, 4095],
    ['Int16', 2, -32768, 32767],
    ['UInt32', 1, 0, 4e9],
    ['Int32', 2, -2e9, 2e9],
    ['Float32', 5, -0.25, 1e-3],
    ['Float32 -co NBITS=16', 1, -500, 500],
    ['Int64', 1, -4e15, 4e15],
    ['Float64', 2, -1e300, 1e300],
  ];
  for (const [type, bands, low, high] of types) {
    test(`${bands} bands of ${type}`, () => {
      for (const layout of layouts) {
        const path = translate(waves(bands, low, high), `-ot ${type} ${layout}`);
        assertSamples(ourSamples(path), readSamples(path));
      }
    });
  }

  for (const options of [
    '-co COMPRESS=JPEG',
    `-co COMPRESS=JPEG -co PHOTOMETRIC=YCBCR ${TILED}`,
    '-co COMPRESS=JPEG -co PHOTOMETRIC=YCBCR -co BLOCKYSIZE=16',
    '-co COMPRESS=WEBP',
    '-co COMPRESS=LERC',
    '-co COMPRESS=PACKBITS',
    '-co COMPRESS=LZW -co PREDICTOR=2',
    '-of COG',
  ]) {
    test(options, () => {
      const path = translate(translate(waves(3, 0, 255), '-ot Byte'), options);
      assertSamples(ourSamples(path), readSamples(path));
    });
  }

  for (const [format, bands, options] of [
    ['WEBP', 3, '-ot Byte'],
    ['WEBP', 3, '-ot Byte -co LOSSLESS=YES'],
    ['BMP', 3, '-ot Byte'],
    ['JP2OpenJPEG', 3, '-ot Byte'],
    ['JP2OpenJPEG', 5, '-ot UInt16 -co NBITS=15 -co BLOCKXSIZE=32 -co BLOCKYSIZE=32 -co CODEC=J2K'],
    ['AAIGrid', 1, '-ot Float32'],
  ]) {
    test(`${format} ${options}`, () => {
      const path = translate(waves(bands, 0, 255), `-of ${format} ${options}`, 'image');
      assertSamples(ourSamples(path), readSamples(path));
    });
  }

  test('files of different types and no-data values make one image, if they lie on one grid', () => {
    const place = '-a_srs EPSG:32633 -a_ullr 0 37 45 0';
    const bytes = translate(waves(1, 0, 255), `-ot Byte -a_nodata 0 ${place}`);
    const floats = translate(waves(1, -0.5, 0.5), `-ot Float32 ${place}`);
    const [first, second] = [gdalSamples(bytes), readSamples(floats)];
    const expected = [...first].flatMap((value, i) => [value, isNaN(value) ? NaN : second[i]]);
    assertSamples(ourSamples([bytes, floats]), expected);
    assert.match(refusal([bytes, translate(floats, '-a_ullr 1 37 46 0')]), /image.1. lies elsewhere/);
    assert.match(refusal([bytes, translate(floats, '-a_srs EPSG:32632')]), /another coordinate system/);
  });

  test('signed bytes', () => {
    const path = translate(waves(1, 0, 255), '-ot Byte');
    const signed = translate(path, '-co PIXELTYPE=SIGNEDBYTE');
    assertSamples(ourSamples(signed), [...Int8Array.from(readSamples(path))]);
  });

  test('fewer than eight bits are scaled to eight', () => {
    for (const [bits, more] of [
      [1, '-co COMPRESS=CCITTFAX4'],
      [1, TILED],
      [2, ''],
      [4, TILED],
    ]) {
      const top = 2 ** bits - 1;
      const path = translate(waves(1, 0, top), `-ot Byte -co NBITS=${bits} ${more}`);
      assertSamples(ourSamples(path), readSamples(path, `-scale 0 ${top} 0 255`), 1e-9);
    }
  });

  for (const [type, nodata] of [
    ['Byte', 255],
    ['Int16', -9999],
    ['Float32', -3.4028234663852886e38],
    ['Float32', 0.1],
    ['Float32', NaN],
  ]) {
    test(`no data as ${nodata} in ${type}, sparse or not`, () => {
      const source = rawRaster(WIDTH, HEIGHT, 2, (x, y, band) =>
        wave(x, y, 0) ? 200 * wave(x, y, band) : nodata,
      );
      for (const layout of ['', `${TILED} -co SPARSE_OK=YES`]) {
        const path = translate(source, `-ot ${type} -a_nodata ${String(nodata).toLowerCase()} ${layout}`);
        assertSamples(ourSamples(path), gdalSamples(path));
      }
    });
  }

  test('a mask, and alpha before other bands', () => {
    const bytes = translate(waves(3, 0, 255), '-ot Byte');
    for (const options of ['-mask 1', `-mask 1 -co COMPRESS=JPEG ${TILED}`, '-mask 1 -ot Float32']) {
      const path = translate(bytes, options);
      assertSamples(ourSamples(path), gdalSamples(path));
    }
    const path = translate(
      bytes,
      '-b 2 -b 1 -b 3 -colorinterp gray,alpha,undefined -co PHOTOMETRIC=MINISBLACK',
    );
    const alpha = readSamples(bytes, '-b 1');
    const expected = readSamples(bytes, '-b 2 -b 3').map((value, i) => (alpha[i >> 1] ? value : NaN));
    assertSamples(ourSamples(path), expected);
  });

  test("a palette's no-data entry, even if another has its colour", () => {
    for (const type of ['Byte', 'UInt16']) {
      const frame = translate(waves(1, 0, 3), `-of VRT -ot ${type} -a_nodata 0`, 'image.vrt');
      const entries = [0, 0, 90, 255].map((red) => `<Entry c1="${red}" c2="7" c3="200" c4="255"/>`).join('');
      const palette = `<ColorInterp>Palette</ColorInterp><ColorTable>${entries}</ColorTable><NoDataValue>`;
      writeFileSync(frame, readFileSync(frame, 'utf8').replace('<NoDataValue>', palette));
      const path = translate(frame, TILED);
      assertSamples(ourSamples(path), gdalSamples(path, '-expand rgb'));
    }
  });

  test('what cannot be read is named', () => {
    assert.match(refusal(translate(waves(17, 0, 9), '-ot Byte')), /17 bands, and the limit is 16/);
    assert.match(refusal(translate(waves(1, 0, 9), '-ot CFloat32')), /complex samples/);
    const huge = join(scratch(), 'huge.tif');
    tool('gdal_create', `-outsize 90000 90000 -co SPARSE_OK=YES -co TILED=YES ${huge}`);
    assert.match(refusal(huge), /90000 x 90000 pixels, and the limit is 500 megapixels/);
  });

  test('a TIFF that is cut short says so, however it is laid out', () => {
    for (const layout of ['-co BLOCKYSIZE=37', TILED, ...layouts]) {
      const path = translate(waves(3, 0, 255), `-ot Byte ${layout}`);
      truncateSync(path, Math.floor(0.8 * statSync(path).size));
      assert.match(refusal(path), /is a TIFF that cannot be read: it is damaged or cut short/, layout);
    }
  });
});

describe("ImageMagick's files", { skip: without('convert') }, () => {
  function made(name, options) {
    const path = join(scratch(), name);
    tool('convert', `rose: -depth 8 ${options} ${path}`);
    return path;
  }
  const shown = (path, as = 'rgb') =>
    tool('convert', `${path} -auto-orient -colorspace sRGB -depth 8 ${as}:-`);

  for (const [name, options, as, tolerance] of [
    ['plain.jpg', ''],
    ['progressive.jpg', '-interlace JPEG -sampling-factor 2x2'],
    ['grey.jpg', '-colorspace Gray', 'gray'],
    ['inks.jpg', '-colorspace CMYK', 'rgb', 1],
    ['inks.tif', '-colorspace CMYK', 'rgb', 1],
    ['palette.tif', '-colors 13 -type Palette', 'rgb', 1],
    ['planes.tif', '-interlace Plane -compress Zip'],
    ['fax.tif', '-monochrome -compress Group4', 'gray'],
    ['white.tif', '-colorspace Gray -define quantum:polarity=min-is-white', 'gray'],
    ['pages.tif', '( logo: -resize 9x9 )'],
    ['colours.bmp', ''],
    ['palette.bmp', '-colors 13 -type Palette -compress RLE'],
    ['sixteen.bmp', '-colors 13 -type Palette -compress None'],
    ['two.bmp', '-monochrome'],
    ['palette.png', '-colors 13 -interlace PNG'],
  ]) {
    test(name, () => {
      const path = made(name, options);
      assertSamples(ourSamples(path), shown(`${path}[0]`, as), tolerance);
    });
  }

  test('a BMP and a WebP keep their transparency', () => {
    for (const name of ['cut.bmp', 'cut.webp']) {
      const path = made(name, '-fuzz 30% -transparent red -define webp:lossless=true');
      const alpha = shown(path, 'rgba').filter((_, i) => i % 4 === 3);
      assert.ok(alpha.includes(0));
      assertSamples(
        ourSamples(path),
        [...shown(path)].map((value, i) => (alpha[Math.floor(i / 3)] ? value : NaN)),
      );
    }
  });

  test('an animated WebP is named', () => {
    assert.match(refusal(made('moving.webp', '( rose: -negate )')), /is an animated WebP/);
  });

  test('inks of 16 bits', () => {
    const path = made('inks.tif', '-colorspace CMYK -depth 16');
    assertSamples(
      ourSamples(path).map((value) => value / 257),
      shown(path),
      1,
    );
  });

  test('all eight orientations', () => {
    const names = 'TopLeft TopRight BottomRight BottomLeft LeftTop RightTop RightBottom LeftBottom';
    const jpeg = readFileSync(made('plain.jpg', ''));
    names.split(' ').forEach((name, i) => {
      const exif = `ffe10022 457869660000 4d4d002a00000008 0001 0112 0003 00000001 000${i + 1}0000 00000000`;
      const photo = join(scratch(), 'photo.jpg');
      const marker = Buffer.from(exif.replaceAll(' ', ''), 'hex');
      writeFileSync(photo, Buffer.concat([jpeg.subarray(0, 2), marker, jpeg.subarray(2)]));
      const tiffs = ['', '-colorspace CMYK'].map((more) => made('turned.tif', `-orient ${name} ${more}`));
      for (const path of [photo, ...tiffs]) assertSamples(ourSamples(path), shown(path), 1);
    });
  });
});
