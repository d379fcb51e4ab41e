#include "engine/coral/mould/beads.h"

#define FIRST_ROOM 1024

// Unlike context_resize, this keeps the old beads if it fails, since a rule may go on reading them.
bool beads_reserve(Beads *beads, uint32_t room) {
    Bead *items = CONTEXT_NEW_HOST(beads->context, Bead, room);
    if (!items)
        return false;
    if (beads->items)
        memcpy(items, beads->items, beads->count * sizeof *items);
    context_free(beads->context, beads->items);
    beads->items = items;
    beads->room = room;
    return true;
}

int32_t beads_add(Beads *beads, Bead bead) {
    bool is_full = !beads->items || beads->count == beads->room;
    if (is_full && !beads_reserve(beads, 2 * beads->room + FIRST_ROOM))
        return -1;
    bead.tint = MIN(bead.tint, 1.0F);
    beads->items[beads->count] = bead;
    return (int32_t)beads->count++;
}

int32_t beads_grow(Beads *beads, int32_t parent, Vec3 at, float radius, float tint) {
    const Bead *from = parent < 0 ? NULL : &beads->items[parent];
    float age = from ? from->age + vec3_length(vec3_sub(at, from->at)) : 0;
    return beads_add(beads, (Bead){at, radius, tint, age, parent});
}
