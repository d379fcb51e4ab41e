// A grown coral, and how it is to be shown.
#pragma once

#include "engine/coral/coral.h"
#include "engine/coral/mould/beads.h"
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
    Color color;            // 0 for the form's own, or in a reef each colony's
    uint32_t count;         // how many of the first particles to show
    double size;            // of the longest side; 0 keeps lattice units
    double min_thickness;   // in the units of `size`, and a quarter of it at most; smooth only
    bool base;              // smooth only
    uint32_t max_triangles; // of a mesh; 0 for no limit
    bool has_polyps;        // smooth only
    bool is_one_body;       // also if it is a reef

    // A reef is shown part by part, unless it is one body, for printing or in boxes.
    const MouldPart *part; // one of the result's; NULL for all
} CoralShape;

// The mould that a result has kept. Its counts are 0 if it has none.
typedef struct {
    const Bead *beads;
    const MouldPart *parts;
    uint32_t bead_count, part_count;
} KeptMould;

static inline KeptMould coral_shape_mould(const CoralShape *shape) {
    const Result *result = shape->result;
    return (KeptMould){result_data(result, "beads"), result_data(result, "mould_parts"),
                       (uint32_t)result_rows(result, "beads"), (uint32_t)result_rows(result, "mould_parts")};
}

// Whether it is made from the mould's beads, and not from the particles.
static inline bool coral_shape_is_moulded(const CoralShape *shape) {
    return shape->style == CORAL_SMOOTH && result_find(shape->result, "beads");
}

static inline bool coral_shape_is_reef(const CoralShape *shape) {
    return coral_shape_mould(shape).part_count > 1;
}

static inline bool coral_shape_is_for_printing(const CoralShape *shape) {
    return shape->base || shape->min_thickness > 0;
}

// The level of the substrate, or -INFINITY without one.
static inline float coral_shape_floor(const CoralShape *shape) {
    const Site *bounds = result_data(shape->result, "bounds");
    KeptMould mould = coral_shape_mould(shape);
    if (mould.part_count > 1)
        return (shape->part ? shape->part : &mould.parts[mould.part_count - 1])->floor;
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
