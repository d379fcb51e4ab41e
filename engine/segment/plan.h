// What a segmentation is asked to do.
#pragma once

#include "engine/image/image.h"
#include "engine/segment/regions.h"

typedef enum {
    SEGMENT_MUTUAL_BEST,
    SEGMENT_BEST,
} SegmentHeuristic;

typedef enum {
    SEGMENT_PERIMETER,
    SEGMENT_EXTENT,
} SegmentShapeMeasure;

typedef struct {
    double scale, shape, compactness;
    double band_weights[IMAGE_MAX_BANDS]; // they sum to 1
    uint32_t min_size;
    SegmentHeuristic heuristic;
    SegmentShapeMeasure shape_measure;
    uint32_t tile_size;                           // 0 for none
    double coarse_scales[SEGMENT_MAX_LEVELS - 1]; // of the levels after the first
    size_t coarse_count;
    BandIndex indices[SEGMENT_MAX_INDICES];
    size_t index_count;
} SegmentPlan;

static inline double plan_scale(const SegmentPlan *plan, size_t level) {
    return level > 0 ? plan->coarse_scales[level - 1] : plan->scale;
}
