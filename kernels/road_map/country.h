// The fields and the hills of a street map.
#pragma once

#include "kernels/blocks/farmland.h"
#include "kernels/draw/contours.h"
#include "kernels/road/ground.h"

#define FIELD_HIDDEN 0x80 // the tag of a field that is not drawn; the others have their crop

typedef struct {
    Ground ground;
    uint64_t seed;
    int32_t first_column, first_row, columns; // of the farms
    bool is_hasty;                            // then a farm in a town is left out whole
    uint32_t *starts;                         // the first corner of each field, and one more
    double *corners; // NULL in the first pass, which leaves counts in zeroed `starts`
    uint8_t *tags;
} FarmArgs;

typedef struct {
    SampleGrid heights;
    int reach;     // the samples on each side over which a slope is taken
    float *shades; // for each sample: how steeply the ground falls away from the light
} ShadeArgs;

// Of ground with these grades. The light comes from the north-west, as on all maps. Part of the shade goes by
// the steepness alone, so that a slope that runs toward the light shows too.
KERNEL_FN float country_shade(float eastward, float northward) {
    return 0.5F * (northward - eastward) + 0.3F * vec_length(vec(eastward, northward));
}

KERNEL_DECLARE(country_cut_fields, FarmArgs); // for each field
KERNEL_DECLARE(country_shade_hills, ShadeArgs);
