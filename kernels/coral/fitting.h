// Scales a mould's beads, and rounds them to the whole numbers that casting.h works in.
#pragma once

#include "kernels/coral/bead.h"
#include "kernels/coral/casting.h"

typedef struct {
    const Bead *beads; // each from its colony's seed
    const Site *seeds;
    float scale;
    Site low, high;      // the sites that may be taken
    bool has_own_floors; // each colony stands on the level of its seed

    CastBead *fitted;
    uint32_t *rows;        // how many each has
    uint32_t *is_confined; // becomes 1 if a bead reaches beyond those sites, other than downward
} FitArgs;

KERNEL_FN int32_t fitted_radius(float radius, float scale) {
    return math_round(radius * scale * CAST_UNIT);
}

KERNEL_DECLARE(cast_fit_beads, FitArgs);
