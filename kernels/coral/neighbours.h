// Finds the face neighbours of particles through a hash table of their sites.
#pragma once

#include "kernels/coral/field.h"

typedef struct {
    const Site *sites;
    uint32_t *slots; // particles, and UINT32_MAX where free
    int slot_bits;
    uint32_t seed_count;
    int32_t *parents;
    uint8_t *open_faces; // bit 2 * axis is the face towards minus, and the next the face towards plus
} NeighbourArgs;

KERNEL_DECLARE(coral_index_sites, NeighbourArgs);
KERNEL_DECLARE(coral_find_parents, NeighbourArgs);
KERNEL_DECLARE(coral_find_open_faces, NeighbourArgs);
