// In each round:
//
//   1. every region chooses the neighbour that it is cheapest to merge with, if that is under scale²;
//   2. regions become mates: those that chose each other, or a region and its choice if its random rank is
//      the least at both;
//   3. a region with no mate follows a much larger choice, which takes its m followers if together they cost
//      under m thresholds. Without this a large region would take in one speck a round;
//   4. the list of adjacent pairs is contracted.
//
// The cheapest pair, or the least rank, always merges, so the rounds end only when nothing is left to merge.
#include "engine/segment/merger.h"

#include "kernels/runtime/primitives.h"

#define RAMP_ROUNDS 20 // over which the threshold of `best` rises, so that cheap merges still come first
// After this many rounds, mates are picked by rank. A gradient makes long chains of choices with few mutual
// ones.
#define MUTUAL_ROUNDS 48

static Criterion criterion_of(const SegmentPlan *plan, const Tones *tones) {
    Criterion criterion = {.bands = (uint32_t)tones->image.bands,
                           .uses_extent = plan->shape_measure == SEGMENT_EXTENT,
                           .compact = plan->shape * plan->compactness,
                           .smooth = plan->shape * (1 - plan->compactness)};
    for (uint32_t band = 0; band < criterion.bands; band++)
        criterion.color[band] = (1 - plan->shape) * plan->band_weights[band] * tones_gain(tones);
    return criterion;
}

Merger merger_of(Context *context, const SegmentPlan *plan, const Tones *tones, double scale,
                 double progress_from, double progress_to) {
    double threshold = scale * scale;
    return (Merger){context, plan,
                    .args = {.criterion = criterion_of(plan, tones),
                             .is_alone = context_threads(context) == 1,
                             .threshold = threshold,
                             .just_under = nextafterf((float)threshold, 0)},
                    .progress = {progress_from, progress_to}};
}

static uint32_t table_size_for(size_t pairs) {
    return (uint32_t)(2 * pairs + 16);
}

// A host and its followers cover five pixels at the least, or three in the rounds for `min_size`.
static size_t most_groups_of_pixels(size_t pixels, bool absorbs_small) {
    return pixels / (absorbs_small ? 3 : 5);
}

static void allocate_scratch(Merger *merger, size_t pairs) {
    Context *context = merger->context;
    MergeArgs *args = &merger->args;
    args->nodes = CONTEXT_NEW(context, RegionNode, merger->node_count);
    args->marks = CONTEXT_NEW(context, uint8_t, pairs);
    args->table = CONTEXT_NEW(context, uint32_t, table_size_for(pairs));
    args->remaining = args->table;
    args->groups = CONTEXT_NEW(context, FollowerGroup, merger->max_groups);
    args->group_regions = context_alloc(context, merger->max_groups, REGION_SIZE(args->criterion.bands));
    args->tally = CONTEXT_NEW_ZEROED(context, RoundTally, 1);
}

void merger_start_pixels(Merger *merger, const PixelWindow *window) {
    Context *context = merger->context;
    MergeArgs *args = &merger->args;
    size_t pixels = (size_t)window->width * window->height, bands = args->criterion.bands;
    merger->node_count = (uint32_t)pixels;
    merger->max_groups =
        (uint32_t)most_groups_of_pixels(pixels, merger->plan->min_size > 1 && !args->ripe_side);
    allocate_scratch(merger, 2 * pixels);
    args->regions = context_alloc(context, pixels, REGION_SIZE(bands));
    args->pixel_heterogeneity = footprint_heterogeneity(&args->criterion, (Footprint){1, 4, 0, 0, 1, 1});
    args->pixel_pair_heterogeneity = footprint_heterogeneity(&args->criterion, (Footprint){2, 6, 0, 0, 2, 1});
    args->window = *window;
    args->window.tones =
        context_import(context, window->tones, pixels * bands * (window->has_wide_tones ? 2 : 1));
    args->window.is_void = context_import(context, window->is_void, pixels);
    segment_start(context, pixels, args);
    args->pair_count = primitive_compact(context, args->marks, 2 * pixels, args->remaining);
}

static void size_table(Merger *merger) {
    MergeArgs *args = &merger->args;
    args->table_size = table_size_for(args->pair_count);
    args->table_scale = ((uint64_t)args->table_size << 32) / MAX(merger->node_count, 1);
}

// Ends a round, whose pairs it lists in `remaining`.
static void contract_pairs(Merger *merger) {
    Context *context = merger->context;
    MergeArgs *args = &merger->args;
    segment_contract(context, args->pair_count, args);
    args->pair_count = primitive_compact(context, args->marks, args->pair_count, args->remaining);
    args->round++;
}

void merger_start_graph(Merger *merger, const RegionGraph *graph) {
    MergeArgs *args = &merger->args;
    merger->node_count = graph->count;
    merger->max_groups = graph->count / 2;
    allocate_scratch(merger, graph->pair_count);
    args->regions = graph->regions;
    args->pairs = graph->pairs;
    // With no regions, all pairs stand for none.
    args->pair_count = graph->count > 0 ? graph->pair_count : 0;
    segment_resume(merger->context, graph->count, args);
    size_table(merger);
    context_fill(merger->context, args->table, 0xff, args->table_size * sizeof *args->table);
    contract_pairs(merger);
}

// The list of pairs only shrinks. So the buffers of the first two rounds are large enough for all later ones,
// which use them in turn.
static void swap_pairs(Merger *merger) {
    MergeArgs *args = &merger->args;
    RegionPair *spare = merger->spare_pairs;
    args->old_pairs = args->pairs;
    merger->spare_pairs = args->pairs;
    args->pairs = spare ? spare : CONTEXT_NEW(merger->context, RegionPair, args->pair_count);
}

// Returns whether anything merged: each merge takes at least one pair off the list.
static bool run_round(Merger *merger) {
    Context *context = merger->context;
    MergeArgs *args = &merger->args;
    uint32_t count = args->pair_count;
    swap_pairs(merger);
    size_table(merger);
    segment_choose(context, count, args);
    if (args->pairs_by_rank)
        segment_claim(context, count, args);
    segment_match(context, count, args);
    segment_gather(context, count, args);
    segment_judge(context, MIN(count, merger->max_groups), args);
    segment_release(context, count, args);
    contract_pairs(merger);
    return args->pair_count < count;
}

// The work still to come is about in proportion to the pairs that are left.
static double progress_of(const Merger *merger) {
    double left = MIN(0.5 * merger->args.pair_count / MAX(merger->node_count, 1), 1.0);
    return merger->progress[1] - left * (merger->progress[1] - merger->progress[0]);
}

// Stops after a round that merged nothing, which leaves `pairs` whole and up to date.
void merger_run(Merger *merger, const char *stage) {
    MergeArgs *args = &merger->args;
    bool is_best = merger->plan->heuristic == SEGMENT_BEST;
    for (int round = 0; context_progress(merger->context, stage, progress_of(merger)); round++) {
        double ramp = is_best && !args->min_size ? MIN(1.0, (round + 1.0) / RAMP_ROUNDS) : 1;
        args->round_threshold = args->threshold * (ramp * ramp);
        args->pairs_by_rank = is_best || round >= MUTUAL_ROUNDS;
        if (args->pair_count == 0 || (!run_round(merger) && ramp == 1))
            return;
    }
}

void merger_absorb_small(Merger *merger) {
    merger->args.min_size = merger->plan->min_size;
    merger_run(merger, "small regions");
    merger->args.min_size = 0;
}

void merger_stop(Merger *merger) {
    const MergeArgs *args = &merger->args;
    const void *blocks[] = {args->marks,         args->table, args->groups,
                            args->group_regions, args->tally, merger->spare_pairs};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        context_free(merger->context, blocks[i]);
}

void merger_free(Merger *merger) {
    const MergeArgs *args = &merger->args;
    context_free(merger->context, args->nodes);
    context_free(merger->context, args->regions);
    context_free(merger->context, args->pairs);
    // On the CPU these are the caller's own.
    if (merger->context->backend->is_gpu) {
        context_free(merger->context, args->window.tones);
        context_free(merger->context, args->window.is_void);
    }
}

static size_t memory_for(size_t nodes, size_t pairs, size_t groups, size_t bands) {
    return nodes * (sizeof(RegionNode) + REGION_SIZE(bands)) +
           pairs * (2 * sizeof(RegionPair) + 2 * sizeof(uint32_t) + 1) +
           groups * (sizeof(FollowerGroup) + REGION_SIZE(bands));
}

size_t merger_pixels_memory(size_t pixels, size_t bands, bool absorbs_small) {
    return memory_for(pixels, 2 * pixels, most_groups_of_pixels(pixels, absorbs_small), bands);
}

size_t merger_graph_memory(size_t regions, size_t pairs, size_t bands) {
    return memory_for(regions, pairs, regions / 2, bands);
}
