// A user's image, with its samples as the file has them: no gamma and no colour management.
#pragma once

#include "engine/image/georeference.h"

#define IMAGE_MAX_PIXELS 100000000
#define IMAGE_MAX_TILED_PIXELS 500000000 // for work that goes tile by tile
#define IMAGE_MAX_BANDS 16
#define IMAGE_GLANCE 2048 // pixels that a quick look at an image takes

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

// What else a file says of its samples.
typedef struct {
    double scale, offset; // a sample stands for sample * scale + offset; `scale` is 0 if the file has none
    double height_unit;   // the metres in the unit of that; 0 if the file names no length
    bool has_palette;     // of classes, whose numbers a band would give
    bool has_control_points;
    uint32_t window_rows;  // the rows that are decoded together; 0 if it can only be read whole
    int pages_left_out;    // known once the samples have been read
    size_t decoder_memory; // what the decoder holds beside the samples that are read
} ImageNotes;

typedef struct {
    uint32_t width, height; // upright
    // Not counting alpha. A palette is replaced by its colours, and samples of fewer than 8 bits are scaled
    // to 8.
    int bands;
    SampleType type;
    bool has_alpha;
    bool is_data;  // whether its format is made for measurements, as TIFF is, and not only for pictures
    double nodata; // the file's own no-data value, or NAN
    Georeference georeference;
    ImageNotes notes;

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

// How many pixels a quick look takes. image_glance_pixel scatters them evenly.
static inline size_t image_glance_count(const Image *image) {
    return image_pixels(image) < IMAGE_GLANCE ? image_pixels(image) : IMAGE_GLANCE;
}

size_t image_glance_pixel(const Image *image, size_t index);

// Sorts the values, of which there must be some, and returns the one that this share of them lie under.
double image_quantile(double *values, size_t count, double share);

// Copies some samples of an image of one band, as doubles.
void image_get_samples(const Image *image, size_t first, size_t count, double *samples);

// A pixel is void if it is fully transparent, has a band that is not finite, or has `nodata` in every band.
// This marks those among `count` pixels, and returns whether there are any.
bool image_find_voids(const Image *image, double nodata, size_t first, size_t count, uint8_t *is_void);
