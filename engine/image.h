// A user's image, with its samples as the file has them: no gamma and no colour management.
#pragma once

#include "engine/georeference.h"

#define IMAGE_MAX_PIXELS 100000000
#define IMAGE_MAX_BANDS 16

typedef enum {
    SAMPLE_U8,
    SAMPLE_I8,
    SAMPLE_U16,
    SAMPLE_I16,
    SAMPLE_U32,
    SAMPLE_I32,
    SAMPLE_F32,
    SAMPLE_F64,
} SampleType;

typedef struct {
    uint32_t width, height; // upright
    int bands;              // apart from alpha. A palette is looked up, and fewer than 8 bits are scaled to 8
    SampleType type;
    bool is_tiff;
    bool has_alpha;
    double nodata; // the file's own no-data value, or NAN
    Georeference georeference;

    // NULL if only the header has been read.
    void *samples;  // top row first, a pixel's bands together
    uint8_t *alpha; // for each pixel; 0 only where it is fully transparent. NULL without `has_alpha`
} Image;

static inline size_t sample_size(SampleType type) {
    return type <= SAMPLE_I8 ? 1 : type <= SAMPLE_I16 ? 2 : type <= SAMPLE_F32 ? 4 : 8;
}

static inline double sample_at(const void *samples, SampleType type, size_t index) {
    switch (type) {
    case SAMPLE_U8:
        return ((const uint8_t *)samples)[index];
    case SAMPLE_I8:
        return ((const int8_t *)samples)[index];
    case SAMPLE_U16:
        return ((const uint16_t *)samples)[index];
    case SAMPLE_I16:
        return ((const int16_t *)samples)[index];
    case SAMPLE_U32:
        return ((const uint32_t *)samples)[index];
    case SAMPLE_I32:
        return ((const int32_t *)samples)[index];
    case SAMPLE_F32:
        return ((const float *)samples)[index];
    default:
        return ((const double *)samples)[index];
    }
}

static inline size_t image_pixels(const Image *image) {
    return (size_t)image->width * image->height;
}

static inline double image_sample(const Image *image, size_t pixel, int band) {
    return sample_at(image->samples, image->type, pixel * (size_t)image->bands + (size_t)band);
}

// Whether a pixel is fully transparent, has a band that is not finite, or has `nodata` in every band.
bool image_is_void(const Image *image, size_t pixel, double nodata);
