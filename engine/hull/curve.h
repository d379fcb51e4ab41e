// Puts points in order along Morton's curve, so that neighbours in space are neighbours in memory. Without
// that, most of the time of growing a surface goes to cache misses.
#pragma once

#include "engine/points/groups.h"

// Sorts the `count` points at `kept`, and returns each sorted point's place in `kept`. Equal points keep
// their order. With `groups`, `kept` is NULL, and the points are listed group by group both before and after.
uint32_t *curve_order_points(Context *context, const Points *points, PointBox box, const uint32_t *kept,
                             uint32_t count, const PointGroups *groups);
