#pragma once

#include "engine/hull/method.h"
#include "engine/points/points.h"
#include "kernels/hull/surface.h"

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
