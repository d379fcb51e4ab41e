#include "engine/coral/mould/mould.h"

#include "engine/coral/mould/reef.h"

#define VARIANTS 12 // further colonies are copies of these, turned another way

static void measure_areas(Mould *mould, bool is_reef) {
    for (uint32_t i = 0; i < mould->beads.count; i++) {
        const Bead *bead = &mould->beads.items[i];
        MouldPart *part = &mould->parts[is_reef ? bead->colony : 0];
        part->area += mould_traits(part->form)->cover * 2 * (float)MATH_TAU * bead->radius * bead->radius;
    }
}

// What stands higher leans further, as if it had been turned about its root.
static void lean_over(Beads *beads, Vec3 lean) {
    float upright = sqrtf(1 - vec3_dot(lean, lean));
    for (uint32_t i = 0; i < beads->count; i++) {
        Vec3 *at = &beads->items[i].at;
        *at = vec3_step(vec3(at->x, at->y * upright, at->z), lean, at->y);
    }
}

static void grow_colonies(Mould *mould, const CoralPlan *plan) {
    Context *context = mould->beads.context;
    const MouldTraits *traits = mould_traits(plan->form);
    Recipe recipe = colony_recipe(plan);
    if (plan->form == CORAL_BRAIN) {
        MazeArgs maze = crests_start(context, plan->seed, recipe.richness);
        recipe.crests = crests_finish(context, &maze);
    }
    bool leans = vec3_length(recipe.lean) > 0;
    Beads variants[VARIANTS];
    for (uint32_t colony = 0; colony < plan->seed_count && context_ok(context); colony++) {
        if (colony < VARIANTS) {
            variants[colony] = (Beads){context};
            recipe.dice = (Dice){random_hash(plan->seed, colony)};
            colony_grow(&variants[colony], plan->form, &recipe);
        }
        float turn = traits->is_dome && leans ? 0 : GOLDEN_DEGREES * (float)colony;
        colony_append(&mould->beads, &variants[colony % VARIANTS], colony, turn, 1);
    }
    if (leans && !traits->is_dome)
        lean_over(&mould->beads, recipe.lean);
    colonies_put_in_order(&mould->beads, NULL);
    mould->living_count = mould->beads.count;
}

Mould mould_grow(Context *context, const CoralPlan *plan) {
    bool is_reef = plan->form == CORAL_REEF;
    Mould mould = {{context}, .part_count = is_reef ? plan->seed_count + 1 : 1};
    mould.parts = CONTEXT_NEW_HOST(context, MouldPart, mould.part_count);
    if (!mould.parts)
        return mould;
    mould.parts[0] = (MouldPart){plan->form, mould_traits(plan->form)->colors[0], 1};
    if (is_reef)
        reef_grow(&mould, plan);
    else
        grow_colonies(&mould, plan);
    if (context_ok(context))
        measure_areas(&mould, is_reef);
    return mould;
}
