// What the seed and the parameters decide about invented ground, before any map is made.
#pragma once

#include "engine/road/params.h"
#include "kernels/land/landscape.h"

// Whether water, hills and woods are invented. `has_maps` tells whether the user gave any map.
bool road_has_landscape(const RoadParams *params, bool has_maps);

Landscape road_plan_landscape(const RoadParams *params);

// `urban_share`, or its default.
double road_urban_share(const RoadParams *params);

#define COUNTRY_URBAN_SHARE 0.06 // of ordinary country, with its towns and villages
