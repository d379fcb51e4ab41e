#include "api/formats/image_decoder.h"

#include "kernels/math.h"

#include <stdarg.h>
#include <stdio.h>

typedef void Decode(Decoder *decoder);

static Decode *decoder_for(const uint8_t *bytes, size_t size) {
    static const struct {
        char signature[5];
        size_t length;
        Decode *decode;
    } formats[] = {{"\x89PNG", 4, decode_png}, {"\xff\xd8\xff", 3, decode_jpeg}, {"II*\0", 4, decode_tiff},
                   {"MM\0*", 4, decode_tiff},  {"II+\0", 4, decode_tiff},        {"MM\0+", 4, decode_tiff}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (size >= formats[i].length && memcmp(bytes, formats[i].signature, formats[i].length) == 0)
            return formats[i].decode;
    return NULL;
}

bool image_has_signature(const uint8_t *bytes, size_t size) {
    return decoder_for(bytes, size) != NULL;
}

bool decoder_fail(Decoder *decoder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!decoder->why[0])
        vsnprintf(decoder->why, sizeof decoder->why, format, arguments);
    va_end(arguments);
    return false;
}

bool decoder_begin_samples(Decoder *decoder) {
    Image *image = decoder->image;
    decoder->is_too_large = image_pixels(image) > IMAGE_MAX_PIXELS;
    if (decoder->is_too_large)
        return decoder_fail(decoder, "is an image of %u x %u pixels, and the limit is %d megapixels",
                            image->width, image->height, IMAGE_MAX_PIXELS / 1000000);
    if (image_pixels(image) == 0 || image->bands < 1)
        return decoder_fail(decoder, "is an image with no pixels");
    if (image->bands > IMAGE_MAX_BANDS)
        return decoder_fail(decoder, "has %d bands, and the limit is %d", image->bands, IMAGE_MAX_BANDS);
    if (decoder->context)
        image->samples =
            context_alloc_host(decoder->context, image_pixels(image), decoder_pixel_size(decoder));
    return image->samples != NULL;
}

static bool decode(Decoder *decoder) {
    memset(decoder->image, 0, sizeof(Image));
    decoder->image->nodata = NAN;
    Decode *decode_format = decoder_for(decoder->bytes, decoder->size);
    if (!decode_format)
        return decoder_fail(decoder, decoder->size ? "is not a PNG, JPEG or TIFF image" : "is an empty file");
    decode_format(decoder);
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

static void turn_upright(Decoder *decoder) {
    Image *image = decoder->image;
    int orientation = decoder->orientation;
    if (orientation < 2 || orientation > 8)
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

static void split_alpha(Decoder *decoder) {
    Image *image = decoder->image;
    size_t size = decoder_pixel_size(decoder), kept = size - sample_size(image->type);
    double scale = image->type == SAMPLE_U16 ? 1.0 / 257 : image->type >= SAMPLE_F32 ? 255 : 1;
    uint8_t *samples = image->samples;
    image->alpha = CONTEXT_NEW_HOST(decoder->context, uint8_t, image_pixels(image));
    for (size_t pixel = 0; image->alpha && pixel < image_pixels(image); pixel++) {
        double alpha = scale * sample_at(samples + pixel * size + kept, image->type, 0);
        image->alpha[pixel] = alpha > 0 ? (uint8_t)CLAMP(alpha + 0.5, 1.0, 255.0) : 0;
        memmove(samples + pixel * kept, samples + pixel * size, kept);
    }
}

bool image_read_header(const uint8_t *bytes, size_t size, Image *image, const char *name, Faults *faults) {
    Decoder decoder = {.bytes = bytes, .size = size, .image = image};
    bool is_sound = decode(&decoder);
    if (!is_sound && faults)
        faults_add(faults, name, "%s", decoder.why);
    swap_sides(image, decoder.orientation);
    return is_sound;
}

bool image_read(Context *context, const uint8_t *bytes, size_t size, Image *image, const char *name) {
    Decoder decoder = {.bytes = bytes, .size = size, .context = context, .image = image};
    if (!decode(&decoder))
        context_fail(context, decoder.is_too_large ? STATUS_TOO_LARGE : STATUS_INVALID, "params.%s %s", name,
                     decoder.why);
    if (context_ok(context))
        turn_upright(&decoder);
    if (context_ok(context) && image->has_alpha)
        split_alpha(&decoder);
    return context_ok(context);
}

// The samples; as much again to turn them or hold a strip; and what a progressive JPEG or a TIFF that
// is converted to RGBA needs beside.
size_t image_read_memory(const Image *image) {
    size_t pixel = sample_size(image->type) * (size_t)(image->bands + image->has_alpha);
    return image_pixels(image) * (2 * pixel + 6) + ((size_t)8 << 20);
}
