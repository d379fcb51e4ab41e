// Grows a city's roads: highways, the cells between them, streets, blocks, and on request buildings.
#pragma once

#include "engine/result.h"
#include "engine/road/params.h"

// The result's arrays are those of city.h.
void road_generate(Context *context, const RoadParams *params, const RoadInputs *inputs, Result *result);
