// Boxes around points that are in the back end's memory.
#pragma once

#include "kernels/runtime/context.h"
#include "kernels/scene/measure.h"
#include "kernels/scene/mesh.h"

#define WORLD_AXES ((Axes){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})

// The box is in the coordinates of `axes`. It is empty if there are no points, or the context has failed.
Box3 measure_points(Context *context, const Vec3 *points, size_t count, Axes axes);

Box3 mesh_bounds(Context *context, const Mesh *mesh);

// For a kernel of one's own that calls measure_widen: the codes for it to widen, and then their box.
uint32_t *measure_begin(Context *context);
Box3 measure_end(Context *context, uint32_t *codes);

static inline size_t measure_runs(size_t count) {
    return (count + MEASURE_RUN - 1) / MEASURE_RUN;
}
