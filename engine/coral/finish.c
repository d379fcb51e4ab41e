#include "engine/coral/finish.h"

#include "engine/coral/site_table.h"
#include "kernels/coral/finish.h"
#include "kernels/runtime/primitives.h"

static void put_in_order(Context *context, FinishArgs *args, const CoralTally *tally) {
    coral_key_by_site(context, tally->particles, args);
    primitive_sort(context, args->keys, args->order, tally->particles, SITE_KEY_BITS);
    coral_key_by_birth(context, tally->particles, args);
    primitive_sort(context, args->keys, args->order, tally->particles, bits_needed(tally->rounds + 1));
    coral_place_in_order(context, args->count, args);
}

static int32_t *find_parents(Context *context, const FinishArgs *finish) {
    NeighbourArgs args = {site_table_make(context, finish->sites, finish->count)};
    args.seed_count = finish->seed_count;
    args.parents = CONTEXT_NEW(context, int32_t, finish->count);
    coral_find_parents(context, finish->count, &args);
    context_free(context, args.table.slots);
    return args.parents;
}

static CoralMeasures measure(Context *context, FinishArgs *args) {
    CoralMeasures measures = {.low = {INT32_MAX, INT32_MAX, INT32_MAX},
                              .high = {INT32_MIN, INT32_MIN, INT32_MIN}};
    size_t runs = (args->count + SITE_RUN - 1) / SITE_RUN;
    args->measures = CONTEXT_NEW(context, CoralMeasures, 1);
    context_upload(context, args->measures, &measures, sizeof measures);
    coral_sum_sites(context, runs, args);
    coral_key_by_box(context, args->count, args);
    primitive_sort(context, args->keys, NULL, args->count, SITE_KEY_BITS);
    coral_count_boxes(context, runs, args);
    context_download(context, &measures, args->measures, sizeof measures);
    return measures;
}

static double radius_of_gyration(const CoralMeasures *measures, uint32_t count) {
    unsigned __int128 spread = (unsigned __int128)measures->squares * count;
    for (int axis = 0; axis < 3; axis++)
        spread -= (unsigned __int128)measures->sums[axis] * measures->sums[axis];
    return sqrt((double)spread) / count;
}

static double boxes_of_level(const CoralMeasures *measures, int level) {
    uint32_t boxes = 1;
    for (; level < BOX_LEVELS; level++)
        boxes += measures->new_boxes[level];
    return boxes;
}

// The slope of log(boxes) against log(side), by least squares. The smallest and largest boxes are left out.
// Those of side 1 and 2 measure the lattice and not the branching, and those nearly as large as a colony
// measure only its outline.
static double box_dimension(const CoralMeasures *measures, uint32_t colonies) {
    const double least_boxes_in_colony = 60;
    int last = 1;
    while (boxes_of_level(measures, last + 1) >= least_boxes_in_colony * colonies)
        last++;
    int first = MIN(2, last - 1);
    double middle = (first + last) / 2.0, rise = 0, run = 0;
    for (int level = first; level <= last; level++) {
        rise += (middle - level) * math_log(boxes_of_level(measures, level));
        run += (middle - level) * (middle - level) * MATH_LN2;
    }
    return MAX(rise / run, 0.0);
}

void coral_finish(Context *context, const GrowArgs *grow, const CoralTally *tally, Result *result) {
    FinishArgs args = {.grown = grow->sites, .births = grow->births, .seed_count = grow->seed_count};
    args.count = MIN(tally->particles, grow->target);
    args.keys = CONTEXT_NEW(context, uint64_t, tally->particles);
    args.order = CONTEXT_NEW(context, uint32_t, tally->particles);
    args.sites = CONTEXT_NEW(context, Site, args.count);
    put_in_order(context, &args, tally);
    context_free(context, args.order);
    context_free(context, args.keys);
    coral_store(context, args.sites, args.count, args.seed_count, result);
}

void coral_store(Context *context, Site *sites, uint32_t count, uint32_t seed_count, Result *result) {
    FinishArgs args = {.sites = sites, .count = count, .seed_count = seed_count};
    int32_t *parents = find_parents(context, &args);
    args.keys = CONTEXT_NEW(context, uint64_t, count);
    CoralMeasures measures = measure(context, &args);
    if (!context_ok(context))
        return;

    int32_t bounds[2][3];
    memcpy(bounds[0], measures.low, sizeof measures.low);
    memcpy(bounds[1], measures.high, sizeof measures.high);
    double figures[] = {radius_of_gyration(&measures, args.count), box_dimension(&measures, args.seed_count)};
    result_take(result, context, "positions", ARRAY_I32, args.count, 3, args.sites);
    result_take(result, context, "parents", ARRAY_I32, args.count, 0, parents);
    result_copy(result, context, "bounds", ARRAY_I32, 2, 3, bounds);
    result_copy(result, context, "measures", ARRAY_F64, COUNT_OF(figures), 0, figures);
}
