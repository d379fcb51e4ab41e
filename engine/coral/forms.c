// What makes each form: its defaults, the room it grows in, and where its seeds lie.
#include "engine/coral/coral.h"

#include "engine/coral/directions.h"
#include "engine/coral/mould/traits.h"

#define FRONT_LOOSENESS 1.1F
// The radius of a colony that walkers grow goes with this power of its particles, which is one over its
// fractal dimension.
#define RADIUS_POWER 0.4

CoralPlan coral_plan(CoralForm form) {
    static const struct {
        double sticking, fall;
        uint32_t seeds;
    } forms[] = {
        [CORAL_CLASSIC] = {1, 0, 1},  [CORAL_BRANCHING] = {1, 0.01, 1}, [CORAL_TABLE] = {0.5, 0, 1},
        [CORAL_FAN] = {1, 0, 1},      [CORAL_MASSIVE] = {0.004, 0, 1},  [CORAL_COLUMN] = {0.02, 0, 7},
        [CORAL_STAGHORN] = {1, 0, 1}, [CORAL_BRAIN] = {1, 0, 1},        [CORAL_CAULIFLOWER] = {1, 0, 1},
        [CORAL_PLATE] = {1, 0, 1},    [CORAL_REEF] = {1, 0, 32},
    };
    return (CoralPlan){
        .particles = CORAL_USUAL_PARTICLES,
        .form = form,
        .sticking_probability = forms[form].sticking,
        .spawn_distance = 5,
        .max_steps = 100000,
        .substrate = form != CORAL_CLASSIC,
        .drift = {0, 0 - forms[form].fall, 0},
        .seed_count = forms[form].seeds,
    };
}

bool coral_has_front(const CoralPlan *plan) {
    bool is_still = plan->drift[0] == 0 && plan->drift[1] == 0 && plan->drift[2] == 0;
    return (plan->form == CORAL_FAN || plan->form == CORAL_TABLE) && is_still && !plan->spawn_radius &&
           plan->spawn_distance <= coral_plan(plan->form).spawn_distance && !plan->grid_size;
}

// Sizes follow each colony's share of the particles, so that a form keeps its proportions.
Habit coral_habit(const CoralPlan *plan) {
    double share = (double)plan->particles / plan->seed_count;
    float size = (float)math_pow(share, RADIUS_POWER);
    // A fractal packs more loosely the larger it is. A front that asked as much of it would leave parts
    // behind.
    double largeness = MAX(share / CORAL_USUAL_PARTICLES, 1.0);
    float loose = (float)(coral_has_front(plan) ? FRONT_LOOSENESS * math_pow(largeness, 0.03)
                                                : math_pow(largeness, 0.09));
    Habit habit = {.form = plan->form, .noise_seed = (uint32_t)(plan->seed * 0x9e3779b97f4a7c15ULL >> 32)};
    if (plan->form == CORAL_BRANCHING) {
        habit.radius = 8 + 3.5F * size;
    } else if (plan->form == CORAL_TABLE) {
        habit.height = 0.55F * size;
        habit.thickness = 2 + 0.06F * size;
        habit.radius = 3 + 0.93F * loose * sqrtf((float)share / habit.thickness);
    } else if (plan->form == CORAL_FAN) {
        habit.height = 0.2F * size;
        habit.thickness = 1 + 0.004F * size;
        habit.radius = 4 + 0.51F * loose * sqrtf((float)share / habit.thickness);
    }
    return habit;
}

void coral_grid_range(uint32_t grid_size, int32_t *low, int32_t *high) {
    *low = grid_size ? -(int32_t)(grid_size / 2) : -CORAL_REACH;
    *high = grid_size ? *low + (int32_t)grid_size - 1 : CORAL_REACH;
}

static bool is_among(Site site, const Site *seeds, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (site_equal(site, seeds[i]))
            return true;
    return false;
}

// A sunflower's spiral on the plane y = 0, wide enough for the colonies to just meet.
static void spread_seeds(const CoralPlan *plan, Site *seeds) {
    int32_t low, high;
    coral_grid_range(plan->grid_size, &low, &high);
    double share = (double)plan->particles / plan->seed_count;
    double spacing = form_has_walkers(plan->form)
                         ? 1.5 + 1.1 * math_pow(share, RADIUS_POWER)
                         : 1 + mould_traits(plan->form)->spacing * math_pow(share, 1.0 / 3);
    spacing = MIN(spacing, MIN(high, CORAL_SEED_REACH) / sqrt(plan->seed_count));
    for (uint32_t i = 0; i < plan->seed_count; i++) {
        double sine, cosine, radius = i == 0 ? 0 : spacing * sqrt(i + 0.7);
        math_sincos(i * MATH_GOLDEN_ANGLE, &sine, &cosine);
        Site site = {math_round(radius * cosine), 0, math_round(radius * sine)};
        // Only in a tight grid do two land on one site; the later takes the next that is free.
        while (is_among(site, seeds, i)) {
            site.x = site.x < high ? site.x + 1 : low;
            if (site.x == low)
                site.z = site.z < high ? site.z + 1 : low;
        }
        seeds[i] = site;
    }
}

Site *coral_seeds(Context *context, const CoralPlan *plan) {
    Site *seeds = CONTEXT_NEW_HOST(context, Site, plan->seed_count);
    if (seeds && plan->seeds)
        memcpy(seeds, plan->seeds, plan->seed_count * sizeof *seeds);
    else if (seeds)
        spread_seeds(plan, seeds);
    return seeds;
}

int32_t coral_lowest_level(const Site *seeds, uint32_t count) {
    int32_t lowest = CORAL_REACH;
    for (uint32_t i = 0; i < count; i++)
        lowest = MIN(lowest, seeds[i].y);
    return lowest;
}
