#include "server/work/turns.h"

#include "api/io/allocate.h"

static Served *find_owner(const Turns *turns, const char *owner) {
    for (Served *served = turns->owners; served < turns->owners + turns->count; served++)
        if (strcmp(served->owner, owner) == 0)
            return served;
    return NULL;
}

void turns_free(Turns *turns) {
    free(turns->owners);
}

void turns_note_served(Turns *turns, const Demand *demand) {
    Served *served = find_owner(turns, demand->owner);
    if (!served) {
        turns->owners = reallocate(turns->owners, (size_t)(turns->count + 1) * sizeof *served);
        served = &turns->owners[turns->count++];
        *served = (Served){0};
        memcpy(served->owner, demand->owner, OWNER_SIZE);
    }
    served->last_turn = ++turns->turn;
    if (demand->is_long)
        served->last_long_turn = turns->turn;
}

static uint64_t last_turn(const Turns *turns, const Demand *demand, bool at_long_work) {
    const Served *served = find_owner(turns, demand->owner);
    if (!served)
        return 0;
    return at_long_work ? served->last_long_turn : served->last_turn;
}

// Either demand may be NULL. `a` wins a tie.
static const Demand *first_of(const Turns *turns, const Demand *a, const Demand *b) {
    if (!a || !b)
        return a ? a : b;
    bool are_long = a->is_long && b->is_long;
    uint64_t turn_a = last_turn(turns, a, are_long), turn_b = last_turn(turns, b, are_long);
    if (turn_a != turn_b)
        return turn_a < turn_b ? a : b;
    return a->since <= b->since ? a : b;
}

void choice_consider(Choice *choice, const Turns *turns, const Demand *demand) {
    const Demand **best = demand->is_long ? &choice->best_long : &choice->best_short;
    *best = first_of(turns, *best, demand);
}

const Demand *choice_winner(const Choice *choice, const Turns *turns) {
    return first_of(turns, choice->best_short, choice->best_long);
}
