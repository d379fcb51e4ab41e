#include "kernels/coral/neighbours.h"

KERNEL_FN uint32_t first_slot(const NeighbourArgs *a, Site site) {
    return site_hash(site, 0) >> (32 - a->slot_bits);
}

KERNEL_FN uint32_t next_slot(const NeighbourArgs *a, uint32_t slot) {
    return (slot + 1) & ((1U << a->slot_bits) - 1);
}

KERNEL(coral_index_sites, NeighbourArgs) {
    uint32_t slot = first_slot(a, a->sites[i]);
    while (atomic_cas_u32(&a->slots[slot], UINT32_MAX, i) != UINT32_MAX)
        slot = next_slot(a, slot);
}

// UINT32_MAX where there is none.
KERNEL_FN uint32_t particle_beyond(const NeighbourArgs *a, Site site, int face) {
    site.x += (face == 1) - (face == 0);
    site.y += (face == 3) - (face == 2);
    site.z += (face == 5) - (face == 4);
    uint32_t slot = first_slot(a, site);
    while (a->slots[slot] != UINT32_MAX && !site_equal(a->sites[a->slots[slot]], site))
        slot = next_slot(a, slot);
    return a->slots[slot];
}

// The earliest neighbour, which is earlier than the particle: its walker touched one of an earlier round.
KERNEL(coral_find_parents, NeighbourArgs) {
    uint32_t parent = UINT32_MAX;
    for (int face = 0; face < 6 && i >= a->seed_count; face++) {
        uint32_t neighbour = particle_beyond(a, a->sites[i], face);
        parent = MIN(parent, neighbour);
    }
    a->parents[i] = (int32_t)parent;
}

KERNEL(coral_find_open_faces, NeighbourArgs) {
    int open = 0;
    for (int face = 0; face < 6; face++)
        open |= (particle_beyond(a, a->sites[i], face) == UINT32_MAX) << face;
    a->open_faces[i] = (uint8_t)open;
}
