// A grown coral, and how it is to be shown.
#pragma once

#include "engine/coral/coral.h"
#include "kernels/coral_model/paint.h"

#define CORAL_LEAST_BUDGET 1000U // of triangles

typedef enum {
    CORAL_SMOOTH,
    CORAL_VOXELS,
    CORAL_CUBES,
} CoralStyle;

typedef struct {
    const Result *result;
    uint64_t seed;
    CoralForm form;
    bool substrate;

    CoralStyle style;
    Color color;
    uint32_t count;         // how many of the first particles to show
    double size;            // of the longest side; 0 keeps lattice units
    double min_thickness;   // in the units of `size`, and a quarter of it at most; smooth only
    bool base;              // smooth only
    uint32_t max_triangles; // of a mesh; 0 for no limit
} CoralShape;

// The level of the substrate, or -INFINITY without one.
static inline float coral_shape_floor(const CoralShape *shape) {
    const Site *bounds = result_data(shape->result, "bounds");
    return shape->substrate ? (float)bounds[0].y - 0.5F : -INFINITY;
}

// How many of the first `count` particles are seeds, which come before all others.
static inline uint32_t coral_shape_seeds(const CoralShape *shape, uint32_t count) {
    const int32_t *parents = result_data(shape->result, "parents");
    uint32_t seeds = 0;
    while (seeds < count && parents[seeds] < 0)
        seeds++;
    return seeds;
}

static inline CoralPaint coral_shape_paint(const CoralShape *shape) {
    return (CoralPaint){shape->color, (uint32_t)shape->seed};
}
