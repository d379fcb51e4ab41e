#include "kernels/coral/neighbours.h"

KERNEL(coral_index_sites, SiteTable) {
    for (uint32_t slot = site_table_first_slot(a, a->sites[i]);; slot = site_table_next_slot(a, slot)) {
        uint32_t holder = atomic_cas_u32(&a->slots[slot], UINT32_MAX, i);
        if (holder == UINT32_MAX)
            return;
        if (site_equal(a->sites[holder], a->sites[i])) {
            atomic_min_u32(&a->slots[slot], i);
            return;
        }
    }
}

// UINT32_MAX where there is none.
KERNEL_FN uint32_t particle_beyond(const NeighbourArgs *a, Site site, int face) {
    site.x += (face == 1) - (face == 0);
    site.y += (face == 3) - (face == 2);
    site.z += (face == 5) - (face == 4);
    return site_table_find(&a->table, site);
}

// The parent is the earliest neighbour. Every particle but a seed has one that is earlier than itself.
KERNEL(coral_find_parents, NeighbourArgs) {
    uint32_t parent = UINT32_MAX;
    for (int face = 0; face < 6 && i >= a->seed_count; face++) {
        uint32_t neighbour = particle_beyond(a, a->table.sites[i], face);
        parent = MIN(parent, neighbour);
    }
    a->parents[i] = (int32_t)parent;
}

KERNEL(coral_find_open_faces, NeighbourArgs) {
    int open = 0;
    for (int face = 0; face < 6; face++)
        open |= (particle_beyond(a, a->table.sites[i], face) == UINT32_MAX) << face;
    a->open_faces[i] = (uint8_t)open;
}
