// Drives the rounds of kernels/coral/grow.c in batches. Between batches it enlarges the field, and at
// fixed rounds it merges groups and judges whether the colony still grows. The length of a batch and
// the size of the field affect only speed.
#include "engine/coral/coral.h"
#include "engine/coral/finish.h"
#include "engine/coral/groups.h"

enum {
    REVIEW_ROUNDS = 128,
    NO_FLOOR = -(1 << 24),
    BRICK_BYTES = (BRICK_WORDS + 1) * sizeof(uint64_t),
    // Growth is judged over a spell that ends after so many moves or so many rounds.
    SPELL_MOVES = 1 << 24,
    SPELL_ROUNDS = 1 << 14,
};

typedef struct {
    Context *context;
    const CoralPlan *plan;
    GrowArgs args;
    Tally tally, spell_start;
    uint32_t most_walkers;
    Group *groups; // the host's copies
    uint16_t *group_of_seed, *device_group_of_seed;
} Growth;

// A walker that seldom sticks takes longer over each particle, so more are needed to keep pace.
static float crowding_of(const CoralPlan *plan) {
    return (float)((0.9 + 0.1 / plan->sticking_probability) / 5.5);
}

// Free growth makes about one brick for every two particles, and each far seed some of its own.
static int slot_bits_for(const CoralPlan *plan) {
    return bits_needed(plan->particles * 3 / 2 + 4096);
}

size_t coral_memory(const CoralPlan *plan) {
    size_t walkers = CORAL_WALKERS(crowding_of(plan), plan->particles);
    size_t lone_bricks = (size_t)plan->seed_count * FIELD_LEVELS * STAMP_BRICKS;
    size_t slots = ((size_t)2 << slot_bits_for(plan)) + 4 * lone_bricks;
    return slots * BRICK_BYTES +
           walkers * (sizeof(Walker) + FIELD_LEVELS * sizeof(Stamp) + CORAL_CLAIMS(sizeof(uint64_t))) +
           (plan->particles + walkers) * (sizeof(Site) + sizeof(uint32_t)) + ((size_t)4 << 20);
}

static GrowArgs rules_of(const CoralPlan *plan) {
    int32_t low, high;
    coral_grid_range(plan->grid_size, &low, &high);
    const double *drift = plan->drift;
    return (GrowArgs){
        .seed_count = plan->seed_count,
        .target = plan->particles,
        .seed = plan->seed,
        .crowding = crowding_of(plan),
        .sticking = (uint32_t)(plan->sticking_probability * 2147483648.0),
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

static void allocate(Growth *growth) {
    Context *context = growth->context;
    GrowArgs *args = &growth->args;
    growth->most_walkers = CORAL_WALKERS(args->crowding, args->target);
    args->tally = CONTEXT_NEW(context, Tally, 1);
    args->walkers = CONTEXT_NEW(context, Walker, growth->most_walkers);
    args->stamps = CONTEXT_NEW(context, Stamp, growth->most_walkers * FIELD_LEVELS);
    args->claims = CONTEXT_NEW_ZEROED(context, uint64_t, CORAL_CLAIMS(growth->most_walkers));
    args->sites = CONTEXT_NEW(context, Site, args->target + growth->most_walkers);
    args->births = CONTEXT_NEW(context, uint32_t, args->target + growth->most_walkers);
    args->groups = CONTEXT_NEW(context, Group, args->seed_count);
    args->group_of_seed = growth->device_group_of_seed = CONTEXT_NEW(context, uint16_t, args->seed_count);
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

// Walkers know their group by number, so all of them start again.
static void publish_groups(Growth *growth, uint32_t count) {
    Context *context = growth->context;
    GrowArgs *args = &growth->args;
    args->group_count = count;
    context_upload(context, args->groups, growth->groups, count * sizeof(Group));
    context_upload(context, growth->device_group_of_seed, growth->group_of_seed,
                   args->seed_count * sizeof(uint16_t));
    context_fill(context, args->walkers, 0, growth->most_walkers * sizeof(Walker));
}

// Walkers that a current drives down would pile up on a floor that they bounced off, and feed only the
// lowest limbs, so there they settle out instead.
static void lay_floor(GrowArgs *args, int32_t level) {
    args->low.y = level;
    if (args->drift[1] < 0)
        args->bed = level;
    else
        args->mirror = level;
}

static void plant_seeds(Growth *growth) {
    const CoralPlan *plan = growth->plan;
    Site *seeds = CONTEXT_NEW_HOST(growth->context, Site, plan->seed_count);
    if (!seeds)
        return;
    if (plan->seeds)
        memcpy(seeds, plan->seeds, plan->seed_count * sizeof *seeds);
    else
        coral_spread_seeds(plan, seeds);
    int32_t lowest = CORAL_REACH;
    for (uint32_t i = 0; i < plan->seed_count; i++) {
        growth->groups[i] = (Group){seeds[i], 1, 1};
        growth->group_of_seed[i] = (uint16_t)i;
        lowest = MIN(lowest, seeds[i].y);
    }
    if (plan->substrate)
        lay_floor(&growth->args, lowest);
    context_upload(growth->context, growth->args.sites, seeds, plan->seed_count * sizeof *seeds);
    growth->tally.particles = plan->seed_count;
    publish_groups(growth, coral_merge_groups(growth->groups, plan->seed_count, growth->group_of_seed,
                                              plan->seed_count));
}

static void merge_groups(Growth *growth) {
    const GrowArgs *args = &growth->args;
    context_download(growth->context, growth->groups, args->groups, args->group_count * sizeof(Group));
    uint32_t count =
        coral_merge_groups(growth->groups, args->group_count, growth->group_of_seed, args->seed_count);
    if (count < args->group_count)
        publish_groups(growth, count);
}

static void free_field(Growth *growth) {
    context_free(growth->context, growth->args.field.keys);
    context_free(growth->context, growth->args.field.cells);
}

static void build_field(Growth *growth, int slot_bits) {
    Context *context = growth->context;
    Field *field = &growth->args.field;
    free_field(growth);
    field->slot_bits = slot_bits;
    field->keys = CONTEXT_NEW_ZEROED(context, uint64_t, (size_t)1 << slot_bits);
    field->cells = CONTEXT_NEW_ZEROED(context, uint64_t, (size_t)BRICK_WORDS << slot_bits);
    growth->tally.bricks = growth->tally.overflowed = 0;
    context_upload(context, growth->args.tally, &growth->tally, sizeof(Tally));
    coral_mark_sites(context, growth->tally.particles, &growth->args);
    context_download(context, &growth->tally, growth->args.tally, sizeof(Tally));
}

static bool field_is_crowded(const Growth *growth) {
    return growth->tally.overflowed || growth->tally.bricks >> (growth->args.field.slot_bits - 1);
}

// A batch is some tens of milliseconds at most, so that a cancel is soon noticed.
static void run_batch(Growth *growth) {
    Context *context = growth->context;
    bool on_gpu = context->backend->is_gpu;
    uint32_t walkers = CORAL_WALKERS(growth->args.crowding, growth->tally.particles);
    uint32_t done = growth->tally.rounds, rounds = (on_gpu ? 1 << 24 : 1 << 16) / walkers + 1;
    growth->args.last_round = MIN(done + rounds, (done / REVIEW_ROUNDS + 1) * REVIEW_ROUNDS);
    // A GPU is fastest with a warp for each walker, but the first few do better in one block, whose
    // cache lasts from round to round.
    size_t threads = !on_gpu ? walkers : walkers <= 64 ? KERNEL_BLOCK : (size_t)walkers * 32;
    coral_grow_rounds(context, threads, &growth->args);
    context_download(context, &growth->tally, growth->args.tally, sizeof(Tally));
}

// A colony that is nearly sealed in can trickle on for ever, so it is the rate that counts.
static bool has_stalled(Growth *growth) {
    const Tally *now = &growth->tally, *then = &growth->spell_start;
    uint64_t moves = now->moves - then->moves;
    if (moves < SPELL_MOVES && now->rounds - then->rounds < SPELL_ROUNDS)
        return false;
    double patience = 50000 + 500 / growth->plan->sticking_probability; // moves for one particle
    bool stalled = (now->particles - then->particles) * patience < (double)moves;
    growth->spell_start = *now;
    return stalled;
}

static void run_rounds(Growth *growth) {
    const Tally *tally = &growth->tally;
    uint32_t target = growth->args.target;
    build_field(growth, slot_bits_for(growth->plan));
    growth->spell_start = *tally;
    while (tally->particles < target &&
           context_progress(growth->context, "growing", 0.95 * tally->particles / target)) {
        if (field_is_crowded(growth)) {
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
            "the colony stopped at %zu of %u particles: walkers reach no more room within its grid of %d; "
            "raise grid_size",
            count, plan->particles, high - low + 1);
    else
        context_warn(
            context, "growth_stalled",
            "the colony stopped at %zu of %u particles: walkers no longer reach a site that it can take; %s",
            count, plan->particles,
            plan->spawn_radius ? "raise spawn_radius or max_steps" : "raise max_steps, or weaken drift");
}

void coral_grow(Context *context, const CoralPlan *plan, Result *result) {
    uint64_t mark = context_mark(context);
    Growth growth = {.context = context, .plan = plan, .args = rules_of(plan)};
    allocate(&growth);
    plant_seeds(&growth);
    run_rounds(&growth);
    if (context_progress(context, "measuring", 0.95))
        coral_finish(context, &growth.args, &growth.tally, result);
    if (context_ok(context))
        warn_if_short(context, plan, result);
    context_release(context, mark);
}
