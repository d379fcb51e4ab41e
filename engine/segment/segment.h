// Segments an image by merging regions in parallel rounds.
#pragma once

#include "engine/segment/levels.h"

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
} SegmentPlan;

// The result's arrays are those that regions.h reads.
void segment_image(Context *context, const SegmentPlan *plan, const Levels *levels, Result *result);

// Estimates from the header: what segment_image takes from the back end, and the size of its result.
size_t segment_work_memory(const Image *image);
size_t segment_result_memory(const Image *image, double scale);
