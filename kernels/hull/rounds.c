#include "kernels/hull/rounds.h"

KERNEL_FN void list_for_next_round(const RoundArgs *a, uint32_t face) {
    uint32_t list = (a->round + 1) % 2;
    a->busy[list][atomic_add_u32(&a->counts->busy[list], 1)] = face;
}

KERNEL_FN bool settle_point(const RoundArgs *a, uint32_t index, Sighting sighting) {
    a->homes[index] = sighting.height > 0 ? sighting.face : POINT_NONE;
    if (sighting.height <= 0)
        return false;
    uint64_t key = sighting_key(&a->surface, sighting, index);
    uint64_t *farthest = &a->surface.faces[sighting.face].farthest;
    if (key > shared_u64(farthest) && atomic_max_u64(farthest, key) == 0)
        list_for_next_round(a, sighting.face);
    return true;
}

KERNEL(round_locate, RoundArgs) {
    a->keep[i] = settle_point(a, i, surface_locate(&a->surface, i));
}

KERNEL(round_relocate, RoundArgs) {
    if (i == 0)
        a->counts->busy[a->round % 2] = 0;
    uint32_t index = a->outside[i], home = a->homes[index];
    uint32_t cone = home == POINT_NONE ? 0 : a->surface.faces[home].cone;
    if (cone)
        a->keep[i] = settle_point(
            a, index, surface_relocate(&a->surface, cone, new_cone_size(a->surface.faces, cone), index));
    else
        a->keep[i] = home != POINT_NONE;
}

// POINT_NONE past the end of the list.
KERNEL_FN uint32_t busy_face(const RoundArgs *a, uint32_t i) {
    return i < a->counts->busy[a->round % 2] ? a->busy[a->round % 2][i] : POINT_NONE;
}

KERNEL_FN uint8_t *losses_of(const RoundArgs *a, uint32_t face) {
    return &a->losses[key_point(a->surface.faces[face].farthest)];
}

// The point that has lost most often gets the best ticket. If tickets were only random, a point that sees
// many faces would keep losing until the end, and would walk over ever more faces in each round.
KERNEL_FN uint64_t round_ticket(const RoundArgs *a, uint32_t face) {
    return ticket_of(a->round * (MAX_LOSSES + 1) + *losses_of(a, face), face);
}

KERNEL_HEAVY(round_claim, RoundArgs) {
    uint32_t face = busy_face(a, i);
    if (face == POINT_NONE)
        return;
    bool is_gone = a->surface.faces[face].cone != 0;
    a->cones[i].size = !is_gone && surface_claim(&a->surface, face, round_ticket(a, face), false);
    a->cones[i].first = is_gone ? POINT_NONE : 0;
}

KERNEL_HEAVY(round_judge, RoundArgs) {
    uint32_t face = busy_face(a, i);
    if (face == POINT_NONE || a->cones[i].size == 0)
        return;
    a->cones[i].size = surface_horizon(a->surface.faces, face, round_ticket(a, face));
    if (a->cones[i].size > 0)
        a->cones[i].first = atomic_add_u32(&a->counts->faces, a->cones[i].size);
}

// A loser is listed again even if a winner is replacing it now; the next round drops it.
KERNEL_HEAVY(round_build, RoundArgs) {
    uint32_t face = busy_face(a, i);
    if (face == POINT_NONE)
        return;
    Cone cone = a->cones[i];
    if (cone.size > 0) {
        surface_build_cone(&a->surface, face, round_ticket(a, face), cone.first, cone.size);
    } else if (cone.first != POINT_NONE) {
        uint8_t *losses = losses_of(a, face);
        if (*losses < MAX_LOSSES)
            ++*losses;
        list_for_next_round(a, face);
    }
}
