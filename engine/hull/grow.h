#pragma once

#include "engine/hull/method.h"
#include "engine/points/points.h"
#include "kernels/hull/surface.h"

// Grows a tetrahedron of the points into their hull. The surface's arrays are new blocks; its `face_count`
// faces include those that were replaced on the way.
HullSurface surface_grow(Context *context, const Points *points, const uint32_t corners[4], HullMethod method,
                         uint32_t *face_count);
