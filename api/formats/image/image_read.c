#include "api/formats/image/image_read.h"

#include "api/formats/foreign.h"
#include "api/formats/image/image_decoder.h"
#include "api/io/slice.h"
#include "kernels/math/math.h"

#include <stdlib.h>
#include <string.h>

#define WEBP_BYTES_PER_PIXEL 8 // libwebp and GDAL each hold the whole picture

enum {
    WEBP_FIRST_CHUNK = 12,
    WEBP_FLAGS = 20,
    WEBP_IS_ANIMATED = 2
};

static void refuse(ImageDecoder *decoder) {
    const char *foreign = foreign_format(decoder->file->bytes, decoder->file->size); // many are ZIPs inside
    decoder_fail(decoder, "%s%s", foreign ? "" : "is ", foreign ? foreign : decoder->format->name);
}

// Formats that other parameters take, and so are not foreign.
static const ImageFormat zip = {"a ZIP archive; unpack it first", refuse};
static const ImageFormat geopackage = {"a GeoPackage; convert a raster in it to GeoTIFF", refuse};

static void decode_webp(ImageDecoder *decoder) {
    const uint8_t *bytes = decoder->file->bytes;
    if (decoder->file->size > WEBP_FLAGS && memcmp(bytes + WEBP_FIRST_CHUNK, "VP8X", 4) == 0 &&
        bytes[WEBP_FLAGS] & WEBP_IS_ANIMATED)
        decoder_fail(decoder, "is an animated WebP, which cannot be read; save one frame of it");
    else
        decode_with_gdal(decoder);
    decoder->image->notes.decoder_memory += WEBP_BYTES_PER_PIXEL * image_pixels(decoder->image);
}

static const ImageFormat png = {"a PNG", decode_png};
static const ImageFormat jpeg = {"a JPEG", decode_jpeg};
static const ImageFormat webp = {"a WebP", decode_webp, "WEBP"};
static const ImageFormat bmp = {"a BMP", decode_bmp};
static const ImageFormat tiff = {"a TIFF", decode_with_gdal, "GTiff", .is_data = true};
static const ImageFormat jpeg_2000 = {"a JPEG 2000", decode_with_gdal, "JP2OpenJPEG", .is_data = true};
static const ImageFormat ascii_grid = {"an Esri ASCII grid", decode_with_gdal, "AAIGrid", .is_data = true};

#define SIGNATURE(text) text, sizeof(text) - 1

// In a signature ? stands for any byte, and a small letter for its capital too.
static bool begins_with(const uint8_t *bytes, size_t size, const char *signature, size_t length) {
    for (size_t i = 0; i < length; i++) {
        uint8_t wanted = (uint8_t)signature[i];
        bool is_letter = wanted >= 'a' && wanted <= 'z';
        if (i == size || (wanted != '?' && (is_letter ? bytes[i] | ('a' - 'A') : bytes[i]) != wanted))
            return false;
    }
    return true;
}

// `start` is set to where the format's own bytes begin, which in a text may be after a byte-order mark.
static const ImageFormat *format_of(const uint8_t *bytes, size_t size, size_t *start) {
    static const struct {
        const ImageFormat *format;
        const char *signature;
        size_t length, start;
    } signatures[] = {
        {&png, SIGNATURE("\x89PNG")},
        {&jpeg, SIGNATURE("\xff\xd8\xff")},
        {&tiff, SIGNATURE("II*\0")},
        {&tiff, SIGNATURE("MM\0*")},
        {&tiff, SIGNATURE("II+\0")},
        {&tiff, SIGNATURE("MM\0+")},
        {&jpeg_2000, SIGNATURE("\0\0\0\x0cjP  ")},
        {&jpeg_2000, SIGNATURE("\xff\x4f\xff\x51")},
        {&webp, SIGNATURE("RIFF????WEBP")},
        {&bmp, SIGNATURE("BM?????????????\0\0\0")},
        {&zip, SIGNATURE("PK\3\4")},
        {&geopackage, SIGNATURE("SQLite format 3")},
        {&ascii_grid, SIGNATURE("ncols")},
        {&ascii_grid, SIGNATURE("nrows")},
        {&ascii_grid, SIGNATURE(UTF8_MARK "ncols"), sizeof UTF8_MARK - 1},
        {&ascii_grid, SIGNATURE(UTF8_MARK "nrows"), sizeof UTF8_MARK - 1},
    };
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        *start = signatures[i].start;
        if (begins_with(bytes, size, signatures[i].signature, signatures[i].length))
            return signatures[i].format;
    }
    return NULL;
}

bool image_has_signature(const uint8_t *bytes, size_t size) {
    size_t start;
    return format_of(bytes, size, &start) != NULL;
}

static bool decode(ImageDecoder *decoder) {
    const ImageFile *file = decoder->file;
    *decoder->image = (Image){.nodata = NAN};
    decoder->format = format_of(file->bytes, file->size, &decoder->offset);
    if (!decoder->format) {
        const char *foreign = file->size ? foreign_format(file->bytes, file->size) : "is an empty file";
        return decoder_fail(decoder, "%s", foreign ? foreign : "is not " IMAGE_FORMAT_NAMES);
    }
    decoder->image->is_data = decoder->format->is_data;
    decoder->format->decode(decoder);
    return !decoder->why[0];
}

// Orientations 5 to 8 exchange rows and columns.
static void swap_sides(Image *image, int orientation) {
    if (orientation >= 5 && orientation <= 8) {
        uint32_t width = image->width;
        image->width = image->height;
        image->height = width;
    }
}

static void turn_upright(ImageDecoder *decoder) {
    Image *image = decoder->image;
    int orientation = decoder->orientation;
    if (!decoder_must_turn(decoder))
        return;
    bool flips_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    bool flips_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    size_t width = image->width, height = image->height, size = decoder_pixel_size(decoder);
    const uint8_t *stored = image->samples;
    uint8_t *upright = context_alloc_host(decoder->context, width * height, size);
    for (size_t row = 0; row < height && context_ok(decoder->context); row++) {
        for (size_t column = 0; column < width; column++) {
            size_t x = flips_x ? width - 1 - column : column, y = flips_y ? height - 1 - row : row;
            size_t place = orientation >= 5 ? x * height + y : y * width + x;
            memcpy(upright + place * size, stored + (row * width + column) * size, size);
        }
    }
    context_free(decoder->context, stored);
    image->samples = upright;
    swap_sides(image, orientation);
}

// Leaves out every band but the one that was asked for, and alpha. A band that is alpha becomes plain data.
static void pick_band(ImageDecoder *decoder) {
    Image *image = decoder->image;
    size_t size = sample_size(image->type), before = decoder_pixel_size(decoder);
    size_t picked = (size_t)decoder->file->band - 1;
    image->has_alpha = decoder->has_alpha_band = decoder->has_alpha_band && picked < (size_t)image->bands;
    image->bands = 1;
    size_t after = decoder_pixel_size(decoder);
    uint8_t *samples = image->samples;
    for (size_t pixel = 0; samples && pixel < image_pixels(image); pixel++) {
        memmove(samples + pixel * after, samples + pixel * before + picked * size, size);
        if (decoder->has_alpha_band)
            memmove(samples + pixel * after + size, samples + (pixel + 1) * before - size, size);
    }
}

// The alpha that is opaque. In files of measurements it is often 1 or 255, whatever the samples' type.
static double opaque_alpha(const ImageDecoder *decoder) {
    const Image *image = decoder->image;
    if (!image->is_data)
        return image->type == SAMPLE_U16 ? UINT16_MAX : UINT8_MAX;
    size_t stride = (size_t)image->bands + 1;
    double greatest = 0;
    for (size_t pixel = 1; pixel <= image_pixels(image); pixel++)
        greatest = fmax(greatest, sample_at(image->samples, image->type, pixel * stride - 1));
    if (decoder->coding.bits > 0 && (decoder->coding.bits < 8 || greatest > UINT8_MAX))
        return coding_top(&decoder->coding);
    return greatest <= 1               ? 1
           : greatest <= UINT8_MAX     ? UINT8_MAX
           : image->type == SAMPLE_U16 ? UINT16_MAX
                                       : greatest;
}

static void split_alpha(ImageDecoder *decoder) {
    Image *image = decoder->image;
    size_t size = sample_size(image->type), bands = (size_t)image->bands;
    double scale = UINT8_MAX / opaque_alpha(decoder);
    uint8_t *samples = image->samples;
    image->alpha = CONTEXT_NEW_HOST(decoder->context, uint8_t, image_pixels(image));
    for (size_t pixel = 0; image->alpha && pixel < image_pixels(image); pixel++) {
        double alpha = scale * sample_at(samples, image->type, pixel * (bands + 1) + bands);
        image->alpha[pixel] = alpha > 0 ? (uint8_t)CLAMP(alpha + 0.5, 1.0, 255.0) : 0;
        memmove(samples + pixel * bands * size, samples + pixel * (bands + 1) * size, bands * size);
    }
}

static bool must_pick_band(const ImageDecoder *decoder) {
    return decoder->file->band > 0 && !decoder->has_picked_band;
}

bool image_read_header(const ImageFile *file, Image *image, Faults *faults) {
    ImageDecoder decoder = {.file = file, .image = image};
    bool is_sound = decode(&decoder);
    if (!is_sound && faults)
        faults_add(faults, file->name, "%s", decoder.why);
    swap_sides(image, decoder.orientation);
    if (is_sound && must_pick_band(&decoder)) {
        image->notes.decoder_memory += image_pixels(image) * decoder_pixel_size(&decoder);
        pick_band(&decoder);
    }
    coding_describe(&decoder.coding, image);
    free(decoder.coding.palette);
    return is_sound;
}

bool image_check_size(const ImageFile *file, const Image *image, Faults *faults) {
    size_t limit = decoder_max_pixels(file);
    if (image_pixels(image) > limit)
        faults_add(faults, file->name, IMAGE_TOO_LARGE, image->width, image->height, limit / 1000000);
    return image_pixels(image) <= limit;
}

bool image_read(Context *context, const ImageFile *file, Image *image) {
    ImageDecoder decoder = {.file = file, .context = context, .image = image};
    if (!decode(&decoder))
        context_fail(context, decoder.is_too_large ? STATUS_TOO_LARGE : STATUS_INVALID, "params.%s %s",
                     file->name, decoder.why);
    if (context_ok(context))
        turn_upright(&decoder);
    if (context_ok(context) && must_pick_band(&decoder))
        pick_band(&decoder);
    if (context_ok(context) && decoder.has_alpha_band)
        split_alpha(&decoder);
    if (context_ok(context))
        coding_undo(context, &decoder.coding, image);
    free(decoder.coding.palette);
    return context_ok(context);
}

// The samples are counted twice, since turning them upright or looking up their colours takes a second copy.
size_t image_read_memory(const Image *image, size_t pixels) {
    size_t pixel = sample_size(image->type) * (size_t)(image->bands + image->has_alpha);
    return 2 * pixels * pixel + image->notes.decoder_memory;
}
