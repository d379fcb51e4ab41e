#include "engine/coral/coral.h"

#include "engine/coral/grow.h"
#include "engine/coral/mould/cast.h"

static void warn_if_short(Context *context, const CoralPlan *plan, const Result *result) {
    size_t count = result_rows(result, "parents");
    if (count == plan->particles)
        return;
    int32_t low, high;
    coral_grid_range(plan->grid_size, &low, &high);
    const int32_t *bounds = result_data(result, "bounds");
    bool at_wall = false;
    for (int axis = 0; axis < 3; axis++)
        at_wall |= bounds[axis] == low || bounds[3 + axis] == high;
    if (at_wall)
        context_warn(
            context, "grid_full",
            "the colony stopped at %zu of %u particles: it reaches no more room within its grid of %d; "
            "raise grid_size",
            count, plan->particles, high - low + 1);
    else
        context_warn(
            context, "growth_stalled",
            "the colony stopped at %zu of %u particles: walkers no longer reach a site that it can take; %s",
            count, plan->particles,
            plan->spawn_radius ? "raise spawn_radius or max_steps" : "raise max_steps, or weaken drift");
}

static void warn_if_walkers_are_set(Context *context, const CoralPlan *plan) {
    CoralPlan usual = coral_plan(plan->form);
    if (plan->spawn_radius || plan->spawn_distance != usual.spawn_distance ||
        plan->max_steps != usual.max_steps)
        context_warn(
            context, "no_walkers",
            "this form grows without walkers, so spawn_distance, spawn_radius and max_steps have no effect");
}

void coral_grow(Context *context, const CoralPlan *plan, Result *result) {
    uint64_t mark = context_mark(context);
    if (form_has_walkers(plan->form)) {
        coral_walk(context, plan, result);
    } else {
        warn_if_walkers_are_set(context, plan);
        coral_cast(context, plan, result);
    }
    if (context_ok(context))
        warn_if_short(context, plan, result);
    context_release(context, mark);
}

size_t coral_memory(const CoralPlan *plan) {
    return form_has_walkers(plan->form) ? coral_walk_memory(plan) : coral_cast_memory(plan);
}
