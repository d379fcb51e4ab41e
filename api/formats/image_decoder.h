// What image.c asks of the decoder of each format.
#pragma once

#include "api/formats/image.h"

typedef struct {
    const uint8_t *bytes;
    size_t size, offset;
    Context *context; // NULL to read the header alone
    Image *image;     // as stored: not yet upright, and with alpha as a last band among the samples
    int orientation;  // as in EXIF: 1 is upright
    char why[300];    // the rest of the sentence "params.NAME ..."
    bool is_too_large;
} Decoder;

// Keeps the first reason. Returns false.
bool decoder_fail(Decoder *decoder, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Call once the image's description is filled in. Checks the limits, and unless only the header is
// wanted, allocates the samples. Returns whether to go on and decode them.
bool decoder_begin_samples(Decoder *decoder);

static inline size_t decoder_pixel_size(const Decoder *decoder) {
    return sample_size(decoder->image->type) * (size_t)(decoder->image->bands + decoder->image->has_alpha);
}

void decode_png(Decoder *decoder);
void decode_jpeg(Decoder *decoder);
void decode_tiff(Decoder *decoder);
