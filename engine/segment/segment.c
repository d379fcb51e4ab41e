// Every pixel starts as a region. In each round:
//
//   1. every region chooses the neighbour that it is cheapest to merge with, if that is under scale²;
//   2. regions become mates: those that chose each other, or a region and its choice if its random rank is
//      the least at both;
//   3. a region with no mate follows a much larger choice, which takes its m followers if together they cost
//      under m thresholds. Without this a large region would take in one speck a round;
//   4. the list of adjacent pairs is contracted.
//
// The cheapest pair, or the least rank, always merges, so the rounds end only when nothing is left to merge.
#include "engine/segment/segment.h"

#include "engine/segment/store.h"
#include "kernels/runtime/primitives.h"

#define FIXED_MEMORY ((size_t)1 << 20) // the primitives' scratch
#define RAMP_ROUNDS 20 // over which the threshold of `best` rises, so that cheap merges still come first
// After this many rounds, mates are picked by rank. A gradient makes long chains of choices with few mutual
// ones.
#define MUTUAL_ROUNDS 48

typedef struct {
    Context *context;
    const SegmentPlan *plan;
    MergeArgs args;
    RegionPair *spare_pairs;
    uint32_t pixels;
    uint32_t max_groups;
} Merger;

static Criterion criterion_of(const SegmentPlan *plan, const Levels *levels) {
    Criterion criterion = {.bands = (uint32_t)levels->image.bands,
                           .uses_extent = plan->shape_measure == SEGMENT_EXTENT,
                           .compact = plan->shape * plan->compactness,
                           .smooth = plan->shape * (1 - plan->compactness)};
    for (uint32_t band = 0; band < criterion.bands; band++)
        criterion.color[band] = (1 - plan->shape) * plan->band_weights[band] * levels_gain(levels);
    return criterion;
}

static uint32_t table_size_for(size_t pairs) {
    return (uint32_t)(2 * pairs + 16);
}

static void start(Merger *merger, const Levels *levels) {
    Context *context = merger->context;
    MergeArgs *args = &merger->args;
    size_t pixels = merger->pixels, bands = args->criterion.bands;
    args->nodes = CONTEXT_NEW(context, RegionNode, pixels);
    args->regions = context_alloc(context, pixels, REGION_SIZE(bands));
    args->marks = CONTEXT_NEW(context, uint8_t, 2 * pixels);
    args->table = CONTEXT_NEW(context, uint32_t, table_size_for(2 * pixels));
    args->remaining = args->table;
    args->groups = CONTEXT_NEW(context, FollowerGroup, merger->max_groups);
    args->group_regions = context_alloc(context, merger->max_groups, REGION_SIZE(bands));
    args->tally = CONTEXT_NEW_ZEROED(context, RoundTally, 1);

    uint64_t mark = context_mark(context);
    args->levels = context_import(context, levels->levels, pixels * bands * (levels->is_wide ? 2 : 1));
    args->is_void = context_import(context, levels->is_void, pixels);
    segment_start(context, pixels, args);
    context_release(context, mark);
    args->pair_count = primitive_compact(context, args->marks, 2 * pixels, args->remaining);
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
    args->table_size = table_size_for(count);
    args->table_scale = ((uint64_t)args->table_size << 32) / merger->pixels;
    segment_choose(context, count, args);
    if (args->pairs_by_rank)
        segment_claim(context, count, args);
    segment_match(context, count, args);
    segment_gather(context, count, args);
    segment_judge(context, MIN(count, merger->max_groups), args);
    segment_release(context, count, args);
    context_fill(context, args->table, 0xff, args->table_size * sizeof *args->table);
    segment_contract(context, count, args);
    args->pair_count = primitive_compact(context, args->marks, count, args->remaining);
    args->round++;
    return args->pair_count < count;
}

// Stops after a round that merged nothing, which leaves `pairs` whole and up to date.
static void run_rounds(Merger *merger, const char *stage) {
    MergeArgs *args = &merger->args;
    bool is_best = merger->plan->heuristic == SEGMENT_BEST;
    for (int round = 0;; round++) {
        // The work still to come is about in proportion to the pairs that are left.
        if (!context_progress(merger->context, stage, 0.95 * (1 - 0.5 * args->pair_count / merger->pixels)))
            return;
        double ramp = is_best && !args->min_size ? MIN(1.0, (round + 1.0) / RAMP_ROUNDS) : 1;
        args->round_threshold = args->threshold * (ramp * ramp);
        args->pairs_by_rank = is_best || round >= MUTUAL_ROUNDS;
        if (args->pair_count == 0 || (!run_round(merger) && ramp == 1))
            return;
    }
}

static void free_scratch(Merger *merger) {
    const MergeArgs *args = &merger->args;
    const void *blocks[] = {args->marks, args->table, args->groups, args->group_regions, merger->spare_pairs};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        context_free(merger->context, blocks[i]);
}

void segment_image(Context *context, const SegmentPlan *plan, const Levels *levels, Result *result) {
    const Image *image = &levels->image;
    double threshold = plan->scale * plan->scale;
    Merger merger = {context, plan,
                     .args = {.criterion = criterion_of(plan, levels),
                              .width = image->width,
                              .height = image->height,
                              .has_wide_levels = levels->is_wide,
                              .is_alone = context_threads(context) == 1,
                              .threshold = threshold,
                              .just_under = nextafterf((float)threshold, 0)},
                     .pixels = (uint32_t)image_pixels(image)};
    // A host and its followers cover five pixels at the least, or three in the rounds for `min_size`.
    merger.max_groups = merger.pixels / (plan->min_size > 1 ? 3 : 5);
    context_progress(context, "pixels", 0);
    start(&merger, levels);
    run_rounds(&merger, "merging");
    if (plan->min_size > 1) {
        merger.args.min_size = plan->min_size;
        run_rounds(&merger, "small regions");
    }
    free_scratch(&merger);
    context_progress(context, "labels", 0.95);
    segment_store(context, &merger.args, levels, result);
}

static size_t result_bytes_per_region(const Image *image) {
    const size_t fixed = 40, per_band = 16, per_edge = 12, edges = 2;
    return fixed + per_band * (size_t)image->bands + edges * per_edge;
}

// The rounds take the most, unless hardly anything merges and the result is still larger.
size_t segment_work_memory(const Image *image) {
    size_t region = REGION_SIZE(image->bands), pair = 2 * sizeof(RegionPair) + 2 * sizeof(uint32_t) + 1;
    size_t pixel = sizeof(RegionNode) + region + 2 * pair + (sizeof(FollowerGroup) + region) / 3 + 1;
    return image_pixels(image) * (pixel + result_bytes_per_region(image) / 2) + FIXED_MEMORY;
}

// Even in a noisy image a region has scale² / 32 pixels or so.
size_t segment_result_memory(const Image *image, double scale) {
    double pixels = (double)image_pixels(image), regions = pixels / MAX(scale * scale / 32, 1);
    return (size_t)(pixels * sizeof(int32_t) + regions * (double)result_bytes_per_region(image));
}
