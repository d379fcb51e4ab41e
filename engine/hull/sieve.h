#pragma once

#include "engine/points/points.h"

// Lists in a new block, in ascending order, points among which are all of the hull's vertices.
// `box` need only be roughly that of the points.
uint32_t *hull_sieve(Context *context, const Points *points, PointBox box, uint32_t *count);
