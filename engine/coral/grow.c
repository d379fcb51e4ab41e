// Drives the rounds of kernels/coral/grow.c in batches. Between batches it enlarges the field, and at
// fixed rounds it merges groups and judges whether the colony still grows. The length of a batch and
// the size of the field affect only speed.
#include "engine/coral/grow.h"

#include "engine/coral/finish.h"
#include "engine/coral/groups.h"
#include "kernels/runtime/progress.h"

#define GROWING_SHARE 0.95 // of the job's progress; measuring takes the rest

enum {
    REVIEW_ROUNDS = 128,
    FIRST_BATCH_ROUNDS = REVIEW_ROUNDS / 2,
    ONE_BLOCK_WALKERS = 64,
    NO_FLOOR = -(1 << 24),
    BRICK_BYTES = (BRICK_WORDS + 1) * sizeof(uint64_t),
    TABLE_BYTES = 1 << 19, // the stencils, the directions and the seeds
    // Growth is judged over a spell that ends after so many moves or so many rounds.
    SPELL_MOVES = 1 << 24,
    SPELL_ROUNDS = 1 << 14,
    // It has stalled if a particle takes more moves than the first of these, plus the second for each touch.
    PATIENT_MOVES = 50000,
    MOVES_PER_TOUCH = 500,
};

typedef struct {
    Context *context;
    const CoralPlan *plan;
    GrowArgs args;
    CoralTally tally, spell_start;
    uint32_t most_walkers;
    uint32_t batch_rounds;
    Group *groups; // the host's copies
    uint16_t *group_of_seed, *device_group_of_seed;
} CoralGrowth;

double coral_crowding(const CoralPlan *plan) {
    return 0.9 + 0.1 / plan->sticking_probability;
}

// The factor by which coral_walkers multiplies a power of the particles. A walker that seldom sticks takes
// longer over each particle, and so does one that a form turns away, so more walkers are needed to keep pace.
static float walker_factor_of(const CoralPlan *plan) {
    const double free_growth = 5.5, shaped = 2.5, along_front = 1.5;
    if (!coral_has_front(plan))
        return (float)(coral_crowding(plan) / free_growth * (plan->form == CORAL_CLASSIC ? 1 : shaped));
    return (float)(along_front * coral_crowding(plan) * sqrt(plan->particles) / coral_habit(plan).radius);
}

// Free growth makes about one brick for every two particles, and each far seed some of its own.
static int slot_bits_for(const CoralPlan *plan) {
    return bits_needed(plan->particles * 3 / 2 + 4096);
}

// A seed has bricks of its own on each level of the field that is finer than the gaps between seeds.
static double bricks_per_seed(const CoralPlan *plan) {
    const double among_others = 14, per_level = 24, brick_side = 4;
    int32_t reach = 0;
    for (uint32_t i = 0; plan->seeds && i < plan->seed_count; i++) {
        Site seed = plan->seeds[i];
        reach = MAX(reach, (int32_t)sqrt((double)site_distance_squared(seed, plan->seeds[0])));
    }
    double gap = reach / cbrt(plan->seed_count);
    return among_others + per_level * log2(1 + gap / (3 * brick_side));
}

static GrowArgs rules_of(const CoralPlan *plan) {
    int32_t low, high;
    coral_grid_range(plan->grid_size, &low, &high);
    const double *drift = plan->drift;
    return (GrowArgs){
        .seed_count = plan->seed_count,
        .target = plan->particles,
        .seed = plan->seed,
        .crowding = walker_factor_of(plan),
        .has_front = coral_has_front(plan),
        .sticking = (uint32_t)(plan->sticking_probability * 0x1p31),
        .spawn_distance = plan->spawn_distance,
        .spawn_radius = plan->spawn_radius,
        .max_steps = plan->max_steps,
        .low = {low, low, low},
        .high = {high, high, high},
        .mirror = NO_FLOOR,
        .bed = NO_FLOOR,
        .drift = {(float)drift[0], (float)drift[1], (float)drift[2]},
        .drift_speed = (float)sqrt(drift[0] * drift[0] + drift[1] * drift[1] + drift[2] * drift[2]),
        .habit = coral_habit(plan),
    };
}

// The field is doubled whenever it is half full. Some room is added for what putting the particles in
// order takes beyond it, and for a colony that is looser than most.
size_t coral_walk_memory(const CoralPlan *plan) {
    double bricks = 0.5 * plan->particles + plan->seed_count * bricks_per_seed(plan);
    int slot_bits = MAX(slot_bits_for(plan), bits_needed((uint64_t)(2 * bricks)));
    size_t field = BRICK_BYTES * ((size_t)1 << slot_bits);
    GrowArgs rules = rules_of(plan);
    size_t walkers = coral_walkers(&rules, plan->particles);
    size_t per_walker = sizeof(Walker) + FIELD_LEVELS * sizeof(Stamp) + CORAL_CLAIMS(sizeof(uint64_t));
    size_t per_particle = sizeof(Site) + sizeof(uint32_t);
    return field + field / 4 + walkers * per_walker + (plan->particles + walkers) * per_particle +
           TABLE_BYTES;
}

static void allocate(CoralGrowth *growth) {
    Context *context = growth->context;
    GrowArgs *args = &growth->args;
    growth->most_walkers = coral_walkers(args, args->target);
    args->tally = CONTEXT_NEW(context, CoralTally, 1);
    args->walkers = CONTEXT_NEW(context, Walker, growth->most_walkers);
    args->stamps = CONTEXT_NEW(context, Stamp, growth->most_walkers * FIELD_LEVELS);
    args->claims = CONTEXT_NEW_ZEROED(context, uint64_t, CORAL_CLAIMS(growth->most_walkers));
    args->sites = CONTEXT_NEW(context, Site, args->target + growth->most_walkers);
    args->births = CONTEXT_NEW(context, uint32_t, args->target + growth->most_walkers);
    args->groups = CONTEXT_NEW(context, Group, args->seed_count);
    growth->device_group_of_seed = CONTEXT_NEW(context, uint16_t, args->seed_count);
    args->group_of_seed = growth->device_group_of_seed;
    args->seeds = args->sites;
    growth->groups = CONTEXT_NEW_HOST(context, Group, args->seed_count);
    growth->group_of_seed = CONTEXT_NEW_HOST(context, uint16_t, args->seed_count);

    TableArgs tables = {.stencils = CONTEXT_NEW(context, uint64_t, STENCIL_WORDS)};
    tables.directions = CONTEXT_NEW(context, Direction, CORAL_DIRECTIONS);
    coral_make_stencils(context, STENCIL_WORDS, &tables);
    coral_make_directions(context, CORAL_DIRECTIONS, &tables);
    args->field.stencils = tables.stencils;
    args->directions = tables.directions;
}

// Uploads the groups. Walkers refer to their group by its number, which may have changed, so they all start
// again.
static void publish_groups(CoralGrowth *growth, uint32_t count) {
    Context *context = growth->context;
    GrowArgs *args = &growth->args;
    args->group_count = count;
    context_upload(context, args->groups, growth->groups, count * sizeof(Group));
    context_upload(context, growth->device_group_of_seed, growth->group_of_seed,
                   args->seed_count * sizeof(uint16_t));
    context_fill(context, args->walkers, 0, growth->most_walkers * sizeof(Walker));
}

// Walkers usually bounce off the floor. But in a downward current they would pile up on it and feed only the
// lowest limbs, so there they are lost instead.
static void lay_floor(GrowArgs *args, int32_t level) {
    args->low.y = level;
    if (args->drift[1] < 0)
        args->bed = level;
    else
        args->mirror = level;
}

static void plant_seeds(CoralGrowth *growth) {
    const CoralPlan *plan = growth->plan;
    const Site *seeds = coral_seeds(growth->context, plan);
    if (!seeds)
        return;
    for (uint32_t i = 0; i < plan->seed_count; i++) {
        growth->groups[i] = (Group){seeds[i], 1, 1};
        growth->group_of_seed[i] = (uint16_t)i;
    }
    if (plan->substrate)
        lay_floor(&growth->args, coral_lowest_level(seeds, plan->seed_count));
    context_upload(growth->context, growth->args.sites, seeds, plan->seed_count * sizeof *seeds);
    growth->tally.particles = plan->seed_count;
    publish_groups(growth, coral_merge_groups(growth->groups, plan->seed_count, growth->group_of_seed,
                                              plan->seed_count));
}

static void merge_groups(CoralGrowth *growth) {
    const GrowArgs *args = &growth->args;
    context_download(growth->context, growth->groups, args->groups, args->group_count * sizeof(Group));
    uint32_t count =
        coral_merge_groups(growth->groups, args->group_count, growth->group_of_seed, args->seed_count);
    if (count < args->group_count)
        publish_groups(growth, count);
}

static void free_field(CoralGrowth *growth) {
    context_free(growth->context, growth->args.field.keys);
    context_free(growth->context, growth->args.field.cells);
}

static void build_field(CoralGrowth *growth, int slot_bits) {
    Context *context = growth->context;
    NearnessField *field = &growth->args.field;
    free_field(growth);
    field->slot_bits = slot_bits;
    field->keys = CONTEXT_NEW_ZEROED(context, uint64_t, (size_t)1 << slot_bits);
    field->cells = CONTEXT_NEW_ZEROED(context, uint64_t, (size_t)BRICK_WORDS << slot_bits);
    growth->tally.bricks = 0;
    growth->tally.overflowed = 0;
    context_upload(context, growth->args.tally, &growth->tally, sizeof(CoralTally));
    coral_mark_sites(context, growth->tally.particles, &growth->args);
    context_download(context, &growth->tally, growth->args.tally, sizeof(CoralTally));
}

// A GPU is fastest with a warp for each walker. But the first few walkers do better in a single block,
// whose cache lasts from round to round.
static size_t team_size_for(const Context *context, uint32_t walkers) {
    if (!context->backend->is_gpu)
        return walkers;
    return walkers <= ONE_BLOCK_WALKERS ? KERNEL_BLOCK : (size_t)walkers * KERNEL_WARP;
}

// A batch ends in time for the next report of progress, and never runs past a review.
static void run_batch(CoralGrowth *growth) {
    Context *context = growth->context;
    uint32_t walkers = coral_walkers(&growth->args, growth->tally.particles);
    uint32_t first_round = growth->tally.rounds,
             next_review = (first_round / REVIEW_ROUNDS + 1) * REVIEW_ROUNDS;
    growth->args.last_round = MIN(first_round + growth->batch_rounds, next_review);
    double began = clock_ms();
    coral_grow_rounds(context, team_size_for(context, walkers), &growth->args);
    context_download(context, &growth->tally, growth->args.tally, sizeof(CoralTally));
    // A batch that was cut short says little about how long a whole one takes.
    double ms = clock_ms() - began;
    uint32_t rounds = growth->tally.rounds - first_round;
    if (rounds == growth->batch_rounds || ms > PROGRESS_INTERVAL_MS)
        growth->batch_rounds = progress_rounds_per_batch(rounds, ms, REVIEW_ROUNDS);
}

// A colony that is nearly sealed in can go on gaining a particle now and then for ever. So the test is
// whether it grows too slowly, and not whether it has stopped.
static bool has_stalled(CoralGrowth *growth) {
    const CoralTally *now = &growth->tally, *then = &growth->spell_start;
    uint64_t moves = now->moves - then->moves;
    if (moves < SPELL_MOVES && now->rounds - then->rounds < SPELL_ROUNDS)
        return false;
    double most_moves_per_particle = PATIENT_MOVES + MOVES_PER_TOUCH / growth->plan->sticking_probability;
    bool stalled = (now->particles - then->particles) * most_moves_per_particle < (double)moves;
    growth->spell_start = *now;
    return stalled;
}

static void run_rounds(CoralGrowth *growth) {
    const CoralTally *tally = &growth->tally;
    uint32_t target = growth->args.target;
    build_field(growth, slot_bits_for(growth->plan));
    growth->spell_start = *tally;
    while (tally->particles < target &&
           context_progress(growth->context, "growing", GROWING_SHARE * tally->particles / target)) {
        if (field_is_crowded(&growth->args.field, tally)) {
            build_field(growth, growth->args.field.slot_bits + 1);
            continue;
        }
        run_batch(growth);
        if (tally->rounds % REVIEW_ROUNDS != 0)
            continue;
        if (has_stalled(growth))
            break;
        if (growth->args.group_count > 1)
            merge_groups(growth);
    }
    free_field(growth);
}

void coral_walk(Context *context, const CoralPlan *plan, Result *result) {
    CoralGrowth growth = {
        .context = context, .plan = plan, .args = rules_of(plan), .batch_rounds = FIRST_BATCH_ROUNDS};
    allocate(&growth);
    plant_seeds(&growth);
    run_rounds(&growth);
    if (context_progress(context, "measuring", GROWING_SHARE))
        coral_finish(context, &growth.args, &growth.tally, result);
}
