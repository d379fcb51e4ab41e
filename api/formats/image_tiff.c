// Reads a TIFF's first image. Plain samples are taken as they are, in strips or tiles, planar or not.
// Palettes, inks and fewer than 8 bits go through libtiff's conversion to RGBA.
#include "api/formats/image_decoder.h"

#include "api/formats/tiff_setup.h"
#include "api/number.h"
#include "kernels/math.h"

#include <geokeys.h>
#include <geovalues.h>
#include <xtiffio.h>

static uint16_t short_field(TIFF *tiff, uint32_t tag, uint16_t otherwise) {
    uint16_t value;
    return TIFFGetField(tiff, tag, &value) ? value : otherwise;
}

static void read_transform(TIFF *tiff, Georeference *place) {
    uint16_t count = 0, tie_count = 0;
    double *m, *tie;
    if (TIFFGetField(tiff, TIFFTAG_GEOTRANSMATRIX, &count, &m) && count >= 16)
        memcpy(place->transform, (double[]){m[3], m[0], m[1], m[7], m[4], m[5]}, sizeof place->transform);
    else if (TIFFGetField(tiff, TIFFTAG_GEOPIXELSCALE, &count, &m) && count >= 2 &&
             TIFFGetField(tiff, TIFFTAG_GEOTIEPOINTS, &tie_count, &tie) && tie_count >= 6)
        memcpy(place->transform,
               (double[]){tie[3] - tie[0] * m[0], m[0], 0, tie[4] + tie[1] * m[1], 0, -m[1]},
               sizeof place->transform);
    const double *t = place->transform;
    place->has_transform = isnormal(t[1] * t[5] - t[2] * t[4]) && isfinite(t[0]) && isfinite(t[3]);
}

// Some files tie a pixel's centre to the ground, not its corner.
static void settle_raster_type(Georeference *place) {
    for (size_t key = 4; key + 3 < place->key_count; key += 4) {
        if (place->keys[key] != GTRasterTypeGeoKey || place->keys[key + 3] != RasterPixelIsPoint)
            continue;
        double corner[] = {-0.5, -0.5};
        georeference_from_pixel(place, corner);
        place->transform[0] = corner[0];
        place->transform[3] = corner[1];
        place->keys[key + 3] = RasterPixelIsArea;
    }
}

static void read_georeference(TIFF *tiff, Decoder *decoder) {
    Georeference *place = &decoder->image->georeference;
    read_transform(tiff, place);
    uint16_t key_count = 0, number_count = 0, *keys;
    double *numbers = NULL;
    const char *text = "";
    if (!place->has_transform || !TIFFGetField(tiff, TIFFTAG_GEOKEYDIRECTORY, &key_count, &keys))
        return;
    TIFFGetField(tiff, TIFFTAG_GEODOUBLEPARAMS, &number_count, &numbers);
    TIFFGetField(tiff, TIFFTAG_GEOASCIIPARAMS, &text);
    if (key_count > GEOREFERENCE_MAX_KEYS || number_count > GEOREFERENCE_MAX_NUMBERS ||
        strlen(text) >= GEOREFERENCE_MAX_TEXT) {
        decoder_fail(decoder, "has a coordinate system that is too long to use");
        return;
    }
    place->key_count = key_count;
    place->number_count = number_count;
    memcpy(place->keys, keys, key_count * sizeof *keys);
    if (numbers)
        memcpy(place->numbers, numbers, number_count * sizeof *numbers);
    memcpy(place->text, text, strlen(text) + 1);
    settle_raster_type(place);
}

static bool find_sample_type(TIFF *tiff, SampleType *type) {
    static const struct {
        uint16_t bits, format;
    } types[] = {[SAMPLE_U8] = {8, SAMPLEFORMAT_UINT},     [SAMPLE_I8] = {8, SAMPLEFORMAT_INT},
                 [SAMPLE_U16] = {16, SAMPLEFORMAT_UINT},   [SAMPLE_I16] = {16, SAMPLEFORMAT_INT},
                 [SAMPLE_U32] = {32, SAMPLEFORMAT_UINT},   [SAMPLE_I32] = {32, SAMPLEFORMAT_INT},
                 [SAMPLE_F32] = {32, SAMPLEFORMAT_IEEEFP}, [SAMPLE_F64] = {64, SAMPLEFORMAT_IEEEFP}};
    uint16_t format = short_field(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    format = format == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : format;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].bits == short_field(tiff, TIFFTAG_BITSPERSAMPLE, 1) && types[i].format == format) {
            *type = (SampleType)i;
            return true;
        }
    }
    return false;
}

static bool ends_with_alpha(TIFF *tiff) {
    uint16_t count = 0, *kinds;
    return TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) && count > 0 &&
           kinds[count - 1] != EXTRASAMPLE_UNSPECIFIED;
}

// A strip or a tile.
typedef struct {
    uint32_t x, y, width, height;
    uint16_t plane;
    size_t planes; // 1 unless each band is stored apart
    uint8_t *samples;
} Piece;

static void place_piece(Decoder *decoder, const Piece *piece) {
    const Image *image = decoder->image;
    size_t pixel_size = decoder_pixel_size(decoder), size = pixel_size / piece->planes;
    size_t columns = MIN(piece->width, image->width - piece->x),
           rows = MIN(piece->height, image->height - piece->y);
    for (size_t row = 0; row < rows; row++) {
        const uint8_t *from = piece->samples + row * piece->width * size;
        uint8_t *to = (uint8_t *)image->samples + ((piece->y + row) * image->width + piece->x) * pixel_size;
        if (piece->planes == 1)
            memcpy(to, from, columns * size);
        else
            for (size_t column = 0; column < columns; column++)
                memcpy(to + column * pixel_size + piece->plane * size, from + column * size, size);
    }
}

static bool read_piece(TIFF *tiff, Decoder *decoder, const Piece *piece) {
    size_t rows = TIFFIsTiled(tiff) ? piece->height : MIN(piece->height, decoder->image->height - piece->y);
    tmsize_t size = (tmsize_t)(rows * piece->width * decoder_pixel_size(decoder) / piece->planes);
    uint32_t index = TIFFIsTiled(tiff) ? TIFFComputeTile(tiff, piece->x, piece->y, 0, piece->plane)
                                       : TIFFComputeStrip(tiff, piece->y, piece->plane);
    memset(piece->samples, 0, (size_t)size);
    if (TIFFGetStrileByteCount(tiff, index) == 0 && TIFFGetStrileOffset(tiff, index) == 0 &&
        (isnan(decoder->image->nodata) || decoder->image->nodata == 0))
        return true; // a sparse file leaves out pieces of zeros
    tmsize_t read = TIFFIsTiled(tiff) ? TIFFReadEncodedTile(tiff, index, piece->samples, size)
                                      : TIFFReadEncodedStrip(tiff, index, piece->samples, size);
    return read == size || decoder_fail(decoder, "is a TIFF that cannot be read: %s", tiff_error());
}

static void read_samples(TIFF *tiff, Decoder *decoder) {
    const Image *image = decoder->image;
    bool is_planar = short_field(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    Piece piece = {.width = image->width, .planes = is_planar ? (size_t)image->bands + image->has_alpha : 1};
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &piece.width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &piece.height);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &piece.height);
        piece.height = MIN(piece.height, image->height);
    }
    size_t pixels = (size_t)piece.width * piece.height;
    if (pixels == 0 || pixels > image_pixels(image) + ((size_t)1 << 22)) {
        decoder_fail(decoder, "is a TIFF whose tiles of %u x %u do not suit its size", piece.width,
                     piece.height);
        return;
    }
    piece.samples = context_alloc_host(decoder->context, pixels, decoder_pixel_size(decoder) / piece.planes);
    for (piece.plane = 0; piece.plane < piece.planes; piece.plane++) {
        for (piece.y = 0; piece.y < image->height; piece.y += piece.height) {
            for (piece.x = 0; piece.x < image->width; piece.x += piece.width) {
                if (!context_ok(decoder->context) || !read_piece(tiff, decoder, &piece))
                    return;
                place_piece(decoder, &piece);
            }
        }
    }
    context_free(decoder->context, piece.samples);
}

// The colour of a palette's no-data entry, as libtiff's conversion gives it; 0 if there is none.
static uint32_t nodata_color(TIFF *tiff, double nodata) {
    uint16_t *red, *green, *blue;
    if (!(nodata >= 0 && nodata < 1 << MIN(short_field(tiff, TIFFTAG_BITSPERSAMPLE, 1), 8)) ||
        !TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue))
        return 0;
    int index = (int)nodata;
    return 0xff000000U | (uint32_t)(blue[index] >> 8) << 16 | (uint32_t)(green[index] >> 8) << 8 |
           red[index] >> 8;
}

static void read_converted(TIFF *tiff, Decoder *decoder, uint32_t void_color) {
    const Image *image = decoder->image;
    uint32_t *colors = CONTEXT_NEW_HOST(decoder->context, uint32_t, image_pixels(image));
    int as_stored = short_field(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    if (!colors)
        return;
    if (!TIFFReadRGBAImageOriented(tiff, image->width, image->height, colors, as_stored, 1)) {
        decoder_fail(decoder, "is a TIFF that cannot be read: %s", tiff_error());
        return;
    }
    uint8_t *out = image->samples;
    for (size_t pixel = 0; pixel < image_pixels(image); pixel++) {
        for (int band = 0; band < image->bands; band++)
            *out++ = (uint8_t)(colors[pixel] >> 8 * band);
        if (image->has_alpha)
            *out++ = colors[pixel] == void_color ? 0 : (uint8_t)TIFFGetA(colors[pixel]);
    }
    context_free(decoder->context, colors);
}

static void read_converted_image(TIFF *tiff, Decoder *decoder, uint16_t photometric) {
    Image *image = decoder->image;
    char why[1024];
    if (!TIFFRGBAImageOK(tiff, why)) {
        decoder_fail(decoder, "is a kind of TIFF that cannot be read: %s", why);
        return;
    }
    uint32_t void_color = nodata_color(tiff, image->nodata);
    image->type = SAMPLE_U8;
    image->bands = photometric <= PHOTOMETRIC_MINISBLACK ? 1 : 3;
    image->has_alpha |= void_color != 0;
    image->nodata = image->nodata == 0 && photometric == PHOTOMETRIC_MINISBLACK ? 0 : NAN;
    if (decoder_begin_samples(decoder))
        read_converted(tiff, decoder, void_color);
}

static void read_image(TIFF *tiff, Decoder *decoder) {
    Image *image = decoder->image;
    const char *nodata;
    image->is_tiff = true;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &image->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &image->height);
    if (TIFFGetField(tiff, TIFFTAG_GDAL_NODATA, &nodata))
        number_read(nodata + strspn(nodata, " "), nodata + strlen(nodata), &image->nodata);
    read_georeference(tiff, decoder);
    if (!image->georeference.has_transform) // a transform already says which way up it lies
        decoder->orientation = short_field(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    image->has_alpha = ends_with_alpha(tiff);
    image->bands = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL, 1) - image->has_alpha;

    uint16_t photometric = short_field(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (photometric == PHOTOMETRIC_YCBCR && short_field(tiff, TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG) {
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        photometric = PHOTOMETRIC_RGB;
    }
    bool is_plain = photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_RGB;
    if (!is_plain || !find_sample_type(tiff, &image->type))
        read_converted_image(tiff, decoder, photometric);
    else if (decoder_begin_samples(decoder))
        read_samples(tiff, decoder);
}

void decode_tiff(Decoder *decoder) {
    TiffFile file = {(uint8_t *)decoder->bytes, .size = decoder->size};
    TIFF *tiff = tiff_open(&file, "rm");
    if (!tiff) {
        decoder_fail(decoder, "is a TIFF that cannot be read: %s", tiff_error());
        return;
    }
    read_image(tiff, decoder);
    TIFFClose(tiff);
}
