// Makes a map of how far each place is from water.
#pragma once

#include "engine/road/grow/grids.h"
#include "kernels/runtime/context.h"

// Its bytes run from 0 in the ground's water to SHORE_FAR at `far` metres or more.
Raster road_measure_shore(Context *context, const Ground *ground, GridShape shape, float far);
