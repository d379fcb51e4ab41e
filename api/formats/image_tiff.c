// Reads a TIFF's first image, with its place on Earth and GDAL's no-data value and mask. Grey, colour and
// palette samples are read as they are; inks and other colour spaces go through libtiff's conversion.
#include "api/formats/image_tiff_pieces.h"

#include "api/number.h"
#include "kernels/math.h"

#include <geokeys.h>
#include <geovalues.h>
#include <xtiffio.h>

#define MAX_DIRECTORIES 32 // searched for a mask, which may come after the overviews

// A negative scale in y is a common slip, which GDAL too reads as north up.
static void read_transform(TIFF *tiff, Georeference *place) {
    uint16_t count = 0, tie_count = 0;
    double *m, *tie;
    if (TIFFGetField(tiff, TIFFTAG_GEOTRANSMATRIX, &count, &m) && count >= 16)
        memcpy(place->transform, (double[]){m[3], m[0], m[1], m[7], m[4], m[5]}, sizeof place->transform);
    else if (TIFFGetField(tiff, TIFFTAG_GEOPIXELSCALE, &count, &m) && count >= 2 &&
             TIFFGetField(tiff, TIFFTAG_GEOTIEPOINTS, &tie_count, &tie) && tie_count >= 6)
        memcpy(place->transform,
               (double[]){tie[3] - tie[0] * m[0], m[0], 0, tie[4] + tie[1] * fabs(m[1]), 0, -fabs(m[1])},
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

static bool find_sample_type(TIFF *tiff, Decoder *decoder, const TiffLayout *layout) {
    static const struct {
        uint16_t bits, format;
    } types[] = {[SAMPLE_U8] = {8, SAMPLEFORMAT_UINT},     [SAMPLE_I8] = {8, SAMPLEFORMAT_INT},
                 [SAMPLE_U16] = {16, SAMPLEFORMAT_UINT},   [SAMPLE_I16] = {16, SAMPLEFORMAT_INT},
                 [SAMPLE_U32] = {32, SAMPLEFORMAT_UINT},   [SAMPLE_I32] = {32, SAMPLEFORMAT_INT},
                 [SAMPLE_F32] = {32, SAMPLEFORMAT_IEEEFP}, [SAMPLE_F64] = {64, SAMPLEFORMAT_IEEEFP}};
    uint16_t format = tiff_short(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    format = format == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : format;
    int bits = format != SAMPLEFORMAT_UINT || layout->bits > 16 ? layout->bits : layout->bits > 8 ? 16 : 8;
    for (size_t i = 0; i < COUNT_OF(types) && layout->bits > 0; i++) {
        if (types[i].bits == bits && types[i].format == format) {
            decoder->image->type = (SampleType)i;
            return true;
        }
    }
    const char *kind = format > SAMPLEFORMAT_VOID      ? "complex"
                       : format == SAMPLEFORMAT_IEEEFP ? "float"
                                                       : "integer";
    return decoder_fail(decoder,
                        "is a TIFF of %d-bit %s samples, which cannot be read; save it as 32-bit floats",
                        layout->bits, kind);
}

static int find_alpha(TIFF *tiff, int samples) {
    uint16_t count = 0, *kinds;
    if (TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds))
        for (int i = 0; i < count; i++)
            if (kinds[i] != EXTRASAMPLE_UNSPECIFIED)
                return samples - count + i;
    return -1;
}

static bool find_palette(TIFF *tiff, Decoder *decoder, TiffLayout *layout) {
    Image *image = decoder->image;
    uint16_t **palette = layout->palette;
    if (layout->bits > 16 || image->bands != 1 || layout->alpha_sample == 0 ||
        !TIFFGetField(tiff, TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2]))
        return decoder_fail(decoder, "is a TIFF whose palette is missing or does not suit its samples");
    // Some programs write 8 bits where 16 are due.
    for (uint32_t i = 0; i <= tiff_top(layout); i++)
        if ((palette[0][i] | palette[1][i] | palette[2][i]) > 255)
            layout->palette_shift = 8;
    layout->void_index = image->nodata;
    image->has_alpha |= !isnan(image->nodata);
    image->nodata = NAN;
    image->type = SAMPLE_U8;
    image->bands = 3;
    return true;
}

static bool find_layout(TIFF *tiff, Decoder *decoder, uint16_t photometric, TiffLayout *layout) {
    Image *image = decoder->image;
    if (!find_sample_type(tiff, decoder, layout))
        return false;
    if (photometric == PHOTOMETRIC_PALETTE)
        return find_palette(tiff, decoder, layout);
    layout->is_inverted =
        photometric == PHOTOMETRIC_MINISWHITE && (image->type == SAMPLE_U8 || image->type == SAMPLE_U16);
    if (tiff_is_coded(layout)) {
        bool is_sample = image->nodata >= 0 && image->nodata <= tiff_top(layout);
        image->nodata = is_sample ? (double)tiff_decoded(layout, (uint32_t)image->nodata) : NAN;
    }
    return true;
}

// Returns the directory of the one-bit mask that GDAL may keep beside an image, or 0.
static tdir_t find_mask(const Decoder *decoder) {
    TiffFile file = {(uint8_t *)decoder->bytes, .size = decoder->size};
    TIFF *tiff = tiff_open(&file, "rmO");
    tdir_t found = 0;
    for (tdir_t i = 1; tiff && !found && i < MAX_DIRECTORIES && TIFFReadDirectory(tiff); i++) {
        uint32_t kind = 0, width = 0, height = 0;
        TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
        TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
        TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
        if (kind == FILETYPE_MASK && width == decoder->image->width && height == decoder->image->height &&
            tiff_short(tiff, TIFFTAG_BITSPERSAMPLE, 1) == 1 &&
            tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL, 1) == 1)
            found = i;
    }
    if (tiff)
        TIFFClose(tiff);
    return found;
}

static void read_plain(TIFF *tiff, Decoder *decoder, uint16_t photometric, TiffLayout *layout) {
    if (!find_layout(tiff, decoder, photometric, layout))
        return;
    tdir_t mask = decoder->image->has_alpha ? 0 : find_mask(decoder);
    decoder->image->has_alpha |= mask > 0;
    if (!decoder_begin_samples(decoder))
        return;
    tiff_read_pieces(tiff, decoder, layout);
    if (mask > 0 && TIFFSetDirectory(tiff, mask))
        tiff_read_pieces(tiff, decoder, &(TiffLayout){.bits = 1, .samples = 1, .alpha_sample = 0});
    else if (mask > 0)
        decoder_fail(decoder, "is a TIFF whose mask cannot be read: %s", tiff_error());
}

static void read_converted(TIFF *tiff, Decoder *decoder) {
    Image *image = decoder->image;
    char why[1024];
    if (!TIFFRGBAImageOK(tiff, why)) {
        decoder_fail(decoder, "is a kind of TIFF that cannot be read: %s", why);
        return;
    }
    image->type = SAMPLE_U8;
    image->bands = 3;
    image->nodata = NAN;
    if (!decoder_begin_samples(decoder))
        return;
    uint32_t *colors = CONTEXT_NEW_HOST(decoder->context, uint32_t, image_pixels(image));
    int as_stored = tiff_short(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    if (!colors || !TIFFReadRGBAImageOriented(tiff, image->width, image->height, colors, as_stored, 1)) {
        decoder_fail(decoder, "is a TIFF that cannot be read: %s", tiff_error());
        return;
    }
    uint8_t *out = image->samples;
    for (size_t pixel = 0; pixel < image_pixels(image); pixel++)
        for (int band = 0; band < 3 + image->has_alpha; band++)
            *out++ = (uint8_t)(colors[pixel] >> 8 * band);
    context_free(decoder->context, colors);
}

static void read_image(TIFF *tiff, Decoder *decoder) {
    Image *image = decoder->image;
    TiffLayout layout = {.bits = tiff_short(tiff, TIFFTAG_BITSPERSAMPLE, 1),
                         .samples = tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL, 1)};
    const char *nodata;
    image->is_tiff = true;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &image->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &image->height);
    if (TIFFGetField(tiff, TIFFTAG_GDAL_NODATA, &nodata) &&
        number_read(nodata + strspn(nodata, " "), nodata + strlen(nodata), &image->nodata))
        layout.blank = image->nodata;
    read_georeference(tiff, decoder);
    if (!image->georeference.has_transform) // a transform already says which way up it lies
        decoder->orientation = tiff_short(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    layout.alpha_sample = find_alpha(tiff, layout.samples);
    image->has_alpha = layout.alpha_sample >= 0;
    image->bands = layout.samples - image->has_alpha;

    uint16_t photometric = tiff_short(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    uint16_t compression = tiff_short(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG) {
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        photometric = PHOTOMETRIC_RGB;
    }
    if (!TIFFIsCODECConfigured(compression))
        decoder_fail(decoder,
                     "is a TIFF with compression %d, which cannot be read; save it with Deflate or LZW",
                     compression);
    else if (photometric <= PHOTOMETRIC_MASK)
        read_plain(tiff, decoder, photometric, &layout);
    else
        read_converted(tiff, decoder);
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
