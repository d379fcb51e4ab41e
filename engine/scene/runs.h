// The driver's side of kernels/scene/cursor.h.
#pragma once

#include "kernels/runtime/primitives.h"
#include "kernels/scene/cursor.h"

static inline MeshRuns runs_allocate(Context *context, size_t count) {
    return (MeshRuns){CONTEXT_NEW(context, uint32_t, count), CONTEXT_NEW(context, uint32_t, count)};
}

// Turns counts into starts, and returns their totals.
static inline MeshSize runs_scan(Context *context, const MeshRuns *runs, size_t count) {
    uint32_t vertices = primitive_scan(context, runs->vertices, count);
    return (MeshSize){vertices, primitive_scan(context, runs->triangles, count)};
}

static inline void runs_free(Context *context, const MeshRuns *runs) {
    context_free(context, runs->vertices);
    context_free(context, runs->triangles);
}
