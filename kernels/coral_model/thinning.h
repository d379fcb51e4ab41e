// Two ways to leave balls out of a skeleton, so that what stays is a forest too.
//
// Thinning keeps the earliest ball in each cell of a coarse lattice. Such a ball's parent lies in another
// cell, whose own earliest ball is earlier still and stands in for it. Pruning cuts off the smallest twigs.
#pragma once

#include "kernels/coral/neighbours.h"
#include "kernels/coral_model/skeleton.h"

typedef struct {
    const Ball *balls;
    uint32_t particle_count; // the balls after these are the foot's, and all stay

    float cell_side;
    Site *cells;     // of each particle; NULL for pruning
    SiteTable table; // of those cells

    float least_size; // of a twig that stays; 0 for thinning

    uint8_t *stays;
    const uint32_t *kept;
    uint32_t *new_numbers;
    Ball *kept_balls;
} ThinningArgs;

KERNEL_DECLARE(thinning_find_cells, ThinningArgs); // for each particle
KERNEL_DECLARE(thinning_choose, ThinningArgs);     // for each ball
KERNEL_DECLARE(thinning_number, ThinningArgs);     // for each ball that stays
KERNEL_DECLARE(thinning_copy, ThinningArgs);       // for each ball that stays
