// One level of a stored segmentation, as its writers read it.
//
// Only the finest level has labels of its own. A coarser one names, for each of the finest regions, the
// region that holds it, so no level needs a copy of the labels.
#pragma once

#include "engine/result.h"

enum {
    SEGMENT_MAX_LEVELS = 8,
    SEGMENT_MAX_INDICES = 16,
    SEGMENT_INDEX_NAME_SIZE = 32, // with its terminator
};

// The normalised difference of two bands' means.
typedef struct {
    char name[SEGMENT_INDEX_NAME_SIZE]; // ASCII letters, digits and _, so it needs no escaping
    uint32_t bands[2];                  // counted from 0
} BandIndex;

typedef struct {
    size_t width, height, bands;
    const int32_t *labels;    // of the finest level; -1 for no data. regions_label gives this level's
    size_t finest_count;      // the regions of the finest level
    const int32_t *ancestors; // this level's region for each of those; NULL if this level is the finest

    size_t count;
    const uint32_t *areas, *perimeters, *boxes;
    const double *means, *deviations, *centroids;
    const uint32_t *parents; // each region's id in the next level; NULL at the coarsest

    // These four are NULL in a result that was stored before regions had them.
    const double *minima, *maxima; // laid out as the means are
    const double *elongations;
    const uint32_t *neighbors; // how many

    size_t edge_count;
    const uint32_t *edges, *borders;
    size_t index_count;
    const BandIndex *indices;
    uint32_t white; // the sample that a picture shows as white; 0 for measurements
} Regions;

// At least 1.
size_t regions_level_count(const Result *result);

// `level` is under that count.
Regions regions_of_level(const Result *result, size_t level);

static inline Regions regions_of(const Result *result) {
    return regions_of_level(result, 0);
}

// The region of this level that holds a pixel; -1 for no data.
static inline int32_t regions_label(const Regions *regions, size_t pixel) {
    int32_t finest = regions->labels[pixel];
    return regions->ancestors && finest >= 0 ? regions->ancestors[finest] : finest;
}

// -1 outside the image too.
static inline int32_t regions_label_at(const Regions *regions, int64_t x, int64_t y) {
    bool is_inside = (size_t)x < regions->width && (size_t)y < regions->height;
    return is_inside ? regions_label(regions, (size_t)y * regions->width + (size_t)x) : -1;
}

// 4π · area / perimeter²
double regions_compactness(const Regions *regions, size_t id);

// (a - b) / (a + b) of the means of an index's bands. NAN where that is no finite number.
double regions_index(const Regions *regions, size_t index, size_t id);
