// Samples how far each point of a grid is inside one kind of cover, for its outlines to be traced.
#pragma once

#include "kernels/road/ground.h"
#include "kernels/road_map/samples.h"

// Each lies over those after it.
typedef enum {
    COVER_WATER,
    COVER_WOODS,
    COVER_TOWN,
    COVER_FIELDS,
} Cover;

typedef struct {
    Ground ground;
    Cover cover;
    SampleGrid field; // without its values
    float *values;    // positive inside
} CoverArgs;

KERNEL_DECLARE(cover_sample, CoverArgs);
