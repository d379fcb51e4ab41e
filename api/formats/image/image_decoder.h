// What the readers of the image formats share.
#pragma once

#include "api/formats/image/image_read.h"
#include "api/formats/image/sample_coding.h"

#define IMAGE_TOO_LARGE "is an image of %u x %u pixels, and the limit is %zu megapixels"

typedef struct ImageDecoder ImageDecoder;

typedef struct {
    const char *name; // with its article
    void (*decode)(ImageDecoder *decoder);
    const char *driver; // GDAL's, if it reads the format
    bool is_data;
} ImageFormat;

struct ImageDecoder {
    const ImageFile *file;
    const ImageFormat *format;
    size_t offset;    // how much of the file has been read
    Context *context; // NULL to read the header alone

    // The image as the file stores it, which these go on to describe.
    Image *image;
    bool has_alpha_band;  // whether alpha follows each pixel's bands in the samples
    bool has_picked_band; // whether the file's other bands have been left out already
    int orientation;      // as in EXIF: 1 is upright
    SampleCoding coding;

    char why[300]; // why it failed, continuing the sentence "params.NAME ..."
    bool is_too_large;
};

// Records why the file cannot be read, unless a reason is already there. Always returns false.
bool decoder_fail(ImageDecoder *decoder, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Whether the band that is asked for, if any, is among the file's `count`, which includes alpha.
bool decoder_check_band(ImageDecoder *decoder, int count);

// Call this when the image's size, bands and type are filled in. It checks the limits. Unless only the header
// is wanted, it cuts the size to the window's and allocates the samples. Returns whether to decode them.
bool decoder_begin_samples(ImageDecoder *decoder);

static inline size_t decoder_max_pixels(const ImageFile *file) {
    return file->is_for_tiles ? IMAGE_MAX_TILED_PIXELS : IMAGE_MAX_PIXELS;
}

static inline bool decoder_must_turn(const ImageDecoder *decoder) {
    return decoder->orientation >= 2 && decoder->orientation <= 8;
}

static inline size_t decoder_pixel_size(const ImageDecoder *decoder) {
    return sample_size(decoder->image->type) * (size_t)(decoder->image->bands + decoder->has_alpha_band);
}

void decode_png(ImageDecoder *decoder);
void decode_jpeg(ImageDecoder *decoder);
void decode_bmp(ImageDecoder *decoder);
void decode_with_gdal(ImageDecoder *decoder);
