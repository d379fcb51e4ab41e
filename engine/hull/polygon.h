#pragma once

#include "engine/hull/method.h"
#include "engine/points/points.h"

// The hull of points in the plane: in a new block, the indices of its vertices counter-clockwise from the
// least.
uint32_t *hull_polygon(Context *context, const Points *points, HullMethod method, uint32_t *count);
