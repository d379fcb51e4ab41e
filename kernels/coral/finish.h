// What follows growth: putting the particles in order and measuring them.
#pragma once

#include "kernels/coral/grow.h"

enum {
    SITE_KEY_BITS = 48,
    BOX_LEVELS = 16,
    SITE_RUN = 256, // particles that one index of a measuring kernel takes
};

typedef struct {
    int32_t low[3], high[3];
    uint64_t sums[3], squares; // of coordinates made positive by adding CORAL_REACH
    // Taking the particles in Morton order: how many begin a new box of side 2^level, but no larger one.
    uint32_t new_boxes[BOX_LEVELS];
} CoralMeasures;

typedef struct {
    const Site *grown; // as the threads listed them
    const uint32_t *births;
    uint64_t *keys;
    uint32_t *order;
    Site *sites; // in order of attachment
    uint32_t count, seed_count;
    CoralMeasures *measures;
} FinishArgs;

// Sorting by the first key and then by the second puts the seeds first, and after them the particles of each
// round, shuffled.
KERNEL_DECLARE(coral_key_by_site, FinishArgs);
KERNEL_DECLARE(coral_key_by_birth, FinishArgs);
KERNEL_DECLARE(coral_place_in_order, FinishArgs);

KERNEL_DECLARE(coral_sum_sites, FinishArgs); // by runs
KERNEL_DECLARE(coral_key_by_box, FinishArgs);
KERNEL_DECLARE(coral_count_boxes, FinishArgs); // for each run, once those keys are sorted
