// Works out which way an invented landscape's water runs.
#pragma once

#include "engine/road/params.h"
#include "kernels/land/drainage.h"
#include "kernels/runtime/context.h"

// Its nodes and reaches are in the back end's memory. Rivers follow the user's elevation, and end in the
// user's water, if `given` has those.
Drainage road_drain(Context *context, const RoadParams *params, const Ground *given);
void road_free_drainage(Context *context, const Drainage *drainage);
