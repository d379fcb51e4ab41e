#include "kernels/coral_model/hollows.h"

#include "kernels/math/disjoint_sets.h"

KERNEL(hollows_start, HollowArgs) {
    a->shells[i] = i;
    a->least_crossings[i] = UINT32_MAX;
}

// The triangle across each edge runs along it the other way, so only rising edges need to be joined.
KERNEL(hollows_join_shells, HollowArgs) {
    const uint32_t *corners = &a->mesh.triangles[3 * (size_t)i];
    for (int side = 0; side < 3; side++) {
        uint32_t from = corners[side], to = corners[side == 2 ? 0 : side + 1];
        if (from < to)
            sets_join(a->shells, from, to);
    }
}

KERNEL(hollows_find_sides, HollowArgs) {
    uint32_t shell = sets_root(a->shells, i);
    lower_u32(&a->shells[i], shell);
    lower_u32(&a->least_crossings[shell], a->crossings[i]);
}

KERNEL(hollows_mark, HollowArgs) {
    bool stays = a->least_crossings[a->shells[i]] % 2 == 0;
    a->keeps_vertex[i] = stays;
    if (stays && a->shells[i] == i)
        atomic_add_u32(a->piece_count, 1);
}
