// Finds the face neighbours of particles through a hash table of their sites.
#pragma once

#include "kernels/coral/site.h"

typedef struct {
    const Site *sites;
    uint32_t *slots; // indices of `sites`, and UINT32_MAX where free
    int slot_bits;
} SiteTable;

KERNEL_FN uint32_t site_table_first_slot(const SiteTable *table, Site site) {
    return site_hash(site, 0) >> (32 - table->slot_bits);
}

KERNEL_FN uint32_t site_table_next_slot(const SiteTable *table, uint32_t slot) {
    return (slot + 1) & ((1U << table->slot_bits) - 1);
}

// The first index that has this site, or UINT32_MAX where there is none.
KERNEL_FN uint32_t site_table_find(const SiteTable *table, Site site) {
    uint32_t slot = site_table_first_slot(table, site);
    while (table->slots[slot] != UINT32_MAX && !site_equal(table->sites[table->slots[slot]], site))
        slot = site_table_next_slot(table, slot);
    return table->slots[slot];
}

typedef struct {
    SiteTable table;
    uint32_t seed_count;
    int32_t *parents;
    // For each axis, bit 2 * axis is the face on the negative side and the next bit the one on the positive.
    uint8_t *open_faces;
} NeighbourArgs;

KERNEL_DECLARE(coral_index_sites, SiteTable);
KERNEL_DECLARE(coral_find_parents, NeighbourArgs);
KERNEL_DECLARE(coral_find_open_faces, NeighbourArgs);
