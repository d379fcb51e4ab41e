#include "engine/coral/mould/colonies.h"

// Below the usual size the power is twice this, so that very many colonies have few beads each.
#define RICHNESS_POWER 0.2
#define MOST_RICHNESS 3.0
#define PLUMPNESS_POWER 0.08
#define LEAN_OF_DRIFT 12.0F
#define MOST_LEAN 0.6F

Recipe colony_recipe(const CoralPlan *plan) {
    double size = (double)plan->particles / CORAL_USUAL_PARTICLES / plan->seed_count;
    double sticking = plan->sticking_probability / coral_plan(plan->form).sticking_probability;
    Vec3 lean = vec3_scale(vec3((float)plan->drift[0], 0, (float)plan->drift[2]), -LEAN_OF_DRIFT);
    return (Recipe){
        .richness = (float)MIN(math_pow(size, size < 1 ? 2 * RICHNESS_POWER : RICHNESS_POWER), MOST_RICHNESS),
        .plumpness = (float)math_pow(sticking, -PLUMPNESS_POWER),
        .lean = vec3_scale(lean, MIN(MOST_LEAN / vec3_length(lean), 1.0F)),
        .is_afloat = !plan->substrate};
}

void colony_grow(Beads *beads, CoralForm form, Recipe *recipe) {
    mould_traits(form)->rule(beads, recipe);
    float greatest_age = 1e-6F;
    for (uint32_t i = 0; i < beads->count; i++)
        greatest_age = MAX(greatest_age, beads->items[i].age);
    for (uint32_t i = 0; i < beads->count; i++)
        beads->items[i].age /= greatest_age;
}

void colony_append(Beads *all, const Beads *colony, uint32_t number, float turn, float scale) {
    Vec3 east = vec3_scale(direction_at(90, turn), scale);
    int32_t first = (int32_t)all->count;
    for (uint32_t i = 0; i < colony->count; i++) {
        Bead bead = colony->items[i];
        bead.at = vec3(bead.at.x * east.x - bead.at.z * east.z, bead.at.y * scale,
                       bead.at.x * east.z + bead.at.z * east.x);
        bead.radius *= scale;
        bead.parent += bead.parent < 0 ? 0 : first;
        bead.colony = number;
        beads_add(all, bead);
    }
}

// A counting sort, which is stable. So a bead still follows its parent when they have the same age.
static uint32_t *rank_by_age(const Beads *beads, const uint8_t *is_kept, uint32_t *kept_count) {
    enum {
        AGES = 4096
    };
    uint32_t starts[AGES + 2] = {0}, *ranks = CONTEXT_NEW_HOST(beads->context, uint32_t, beads->count);
    for (uint32_t i = 0; i < beads->count && ranks; i++) {
        const Bead *bead = &beads->items[i];
        ranks[i] = bead->parent < 0 ? 0 : 1 + (uint32_t)(CLAMP(bead->age, 0.0F, 1.0F) * (AGES - 1));
        starts[ranks[i] + 1] += !is_kept || is_kept[i];
    }
    for (int age = 0; age <= AGES; age++)
        starts[age + 1] += starts[age];
    *kept_count = starts[AGES + 1];
    for (uint32_t i = 0; i < beads->count && ranks; i++)
        ranks[i] = !is_kept || is_kept[i] ? starts[ranks[i]]++ : UINT32_MAX;
    return ranks;
}

void colonies_put_in_order(Beads *beads, const uint8_t *is_kept) {
    uint32_t count, *ranks = rank_by_age(beads, is_kept, &count);
    Bead *sorted = CONTEXT_NEW_HOST(beads->context, Bead, count);
    if (!ranks || !sorted)
        return;
    for (uint32_t i = 0; i < beads->count; i++) {
        Bead bead = beads->items[i];
        bead.parent = bead.parent < 0 ? -1 : (int32_t)ranks[bead.parent];
        if (ranks[i] != UINT32_MAX)
            sorted[ranks[i]] = bead;
    }
    context_free(beads->context, ranks);
    context_free(beads->context, beads->items);
    *beads = (Beads){beads->context, sorted, count, count};
}
