// Moves the strips or tiles of a TIFF directory into an image, planar or not, at any depth.
#pragma once

#include "api/formats/image_decoder.h"
#include "api/formats/tiff_setup.h"

// What a directory's samples mean.
typedef struct {
    int bits, samples;    // of a sample, and of a pixel
    int alpha_sample;     // -1 for none
    bool is_inverted;     // 0 is white
    double blank;         // the sample in the pieces that a sparse file leaves out
    uint16_t *palette[3]; // NULL unless the first sample is an index
    int palette_shift;    // to 8 bits
    double void_index;    // the palette's entry for no data, or NAN
} TiffLayout;

// The image's samples are allocated. A directory that holds only alpha leaves the other bands alone.
void tiff_read_pieces(TIFF *tiff, Decoder *decoder, const TiffLayout *layout);

static inline uint16_t tiff_short(TIFF *tiff, uint32_t tag, uint16_t otherwise) {
    uint16_t value;
    return TIFFGetField(tiff, tag, &value) ? value : otherwise;
}

// The greatest sample of up to 16 bits.
static inline uint32_t tiff_top(const TiffLayout *layout) {
    return (1U << layout->bits) - 1;
}

// Whether samples are taken apart as unsigned numbers of up to 16 bits, rather than copied.
static inline bool tiff_is_coded(const TiffLayout *layout) {
    return layout->bits % 8 != 0 || layout->is_inverted || layout->palette[0];
}

// What the image holds for such a sample: fewer than 8 bits are scaled to 8.
static inline uint32_t tiff_decoded(const TiffLayout *layout, uint32_t sample) {
    sample = layout->is_inverted ? tiff_top(layout) - sample : sample;
    return layout->bits < 8 ? sample * 255 / tiff_top(layout) : sample;
}
