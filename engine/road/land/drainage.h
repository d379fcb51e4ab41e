// Works out which way an invented landscape's water runs.
#pragma once

#include "engine/road/params.h"
#include "kernels/land/drainage.h"
#include "kernels/runtime/context.h"

// Its nodes and reaches are in the back end's memory. If the user gave an elevation, rivers follow that.
Drainage road_drain(Context *context, const RoadParams *params, Raster given_elevation);
