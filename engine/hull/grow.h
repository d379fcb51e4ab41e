#pragma once

#include "engine/hull/method.h"
#include "engine/points/groups.h"
#include "kernels/hull/surface.h"

// Sorts the `count` points at `kept` along Morton's curve, so that neighbours in space are neighbours in
// memory. Equal points keep their order. Returns each sorted point's place in `kept`. With `groups`, `kept`
// is NULL and the points are listed group by group, as they stay.
uint32_t *surface_order_points(Context *context, const Points *points, PointBox box, const uint32_t *kept,
                               uint32_t count, const PointGroups *groups);

// The arrays are in the back end's memory.
typedef struct {
    uint32_t count;
    const uint32_t *corners; // four for each
    const uint32_t *solids;  // as in HullSurface
} Tetrahedra;

// Grows each tetrahedron into the hull of its points. The surface's arrays are new blocks; its `face_count`
// faces include those that were replaced on the way.
HullSurface surface_grow(Context *context, const Points *points, const Tetrahedra *tetrahedra,
                         HullMethod method, uint32_t *face_count);
