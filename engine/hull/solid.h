#pragma once

#include "engine/hull/method.h"
#include "engine/points/points.h"

// The arrays are blocks of the back end's memory.
typedef struct {
    int affine_dimension;
    uint32_t *indices;
    uint32_t vertex_count;
    uint32_t *triangles; // these two index `indices`
    uint32_t *ring;      // the order round a flat hull in space
    uint32_t triangle_count;
} HullShape;

// The hull of points in space, which may turn out to be flat.
HullShape hull_solid(Context *context, const Points *points, HullMethod method);
