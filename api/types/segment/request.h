// The segment job's parameters.
#pragma once

#include "api/types/segment/image_input.h"
#include "engine/segment/segment.h"

typedef struct {
    Input image;
    double scale, shape, compactness;
    json_t *scales, *indices, *band_weights, *value_range;
    int64_t min_size, tile_size;
    double nodata;
    int heuristic, shape_measure;
    SegmentHeader header; // filled in by settling
} SegmentParams;

extern const Param segment_params[];

void segment_settle(void *fields, Faults *faults);

// These take settled parameters. Loading gives Tones.
const void *segment_load(Context *context, const void *fields);
size_t segment_load_memory(const SegmentParams *params, bool is_for_gpu);
SegmentPlan segment_plan_of(const SegmentParams *params);
