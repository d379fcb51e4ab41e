// The regions' areas on the ground.
#pragma once

#include "engine/image/georeference.h"
#include "engine/segment/regions.h"

// Square metres for each region, in the arena of a context on the CPU; NAN for one that reaches the edge of
// the Earth. Returns NULL if the image has no place on Earth.
const double *segment_ground_areas(Context *context, const Regions *regions,
                                   const Georeference *georeference);
