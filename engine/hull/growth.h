// A surface while it grows.
#pragma once

#include "kernels/hull/surface.h"
#include "kernels/runtime/context.h"

typedef struct {
    Context *context;
    HullSurface surface;
    uint32_t point_count, face_count, capacity;
} HullGrowth;

// May move the faces.
static inline bool growth_make_room(HullGrowth *growth, size_t faces) {
    if (faces > SURFACE_MAX_FACES)
        return context_fail(growth->context, STATUS_TOO_LARGE, "the hull takes more than %u faces to build",
                            SURFACE_MAX_FACES);
    if (faces > growth->capacity) {
        growth->capacity = (uint32_t)MIN(faces + faces / 2, SURFACE_MAX_FACES);
        growth->surface.faces = context_resize(growth->context, growth->surface.faces, growth->face_count,
                                               growth->capacity, sizeof(Face));
    }
    return growth->context->status == STATUS_OK;
}
