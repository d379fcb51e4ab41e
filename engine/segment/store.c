#include "engine/segment/store.h"

#include "engine/segment/samples.h"
#include "kernels/runtime/primitives.h"
#include "kernels/segment/label.h"

// Returns how many regions there are.
static uint32_t number_regions(Context *context, LabelArgs *args) {
    args->labels = CONTEXT_NEW(context, uint32_t, args->pixels);
    args->is_first = CONTEXT_NEW(context, uint8_t, args->pixels);
    uint32_t *firsts = CONTEXT_NEW(context, uint32_t, args->pixels);
    args->firsts = firsts;
    segment_find_regions(context, args->pixels, args);
    segment_mark_firsts(context, args->pixels, args);
    return primitive_compact(context, args->is_first, args->pixels, firsts);
}

static void describe_regions(Context *context, LabelArgs *args, size_t count) {
    args->position_sums = CONTEXT_NEW_ZEROED(context, uint64_t, 2 * count);
    args->areas = CONTEXT_NEW(context, uint32_t, count);
    args->perimeters = CONTEXT_NEW(context, uint32_t, count);
    args->boxes = CONTEXT_NEW(context, uint32_t, 4 * count);
    args->means = CONTEXT_NEW(context, double, count * args->criterion.bands);
    args->deviations = CONTEXT_NEW(context, double, count * args->criterion.bands);
    args->centroids = CONTEXT_NEW(context, double, 2 * count);
    segment_describe(context, count, args);
    segment_label(context, (args->pixels + LABEL_SPAN - 1) / LABEL_SPAN, args);
    segment_center(context, count, args);
    context_free(context, args->nodes);
    context_free(context, args->regions);
}

static void list_edges(Context *context, LabelArgs *args, size_t count) {
    args->edge_keys = CONTEXT_NEW(context, uint64_t, count);
    args->edges = CONTEXT_NEW(context, uint32_t, 2 * count);
    args->borders = CONTEXT_NEW(context, uint32_t, count);
    segment_key_edges(context, count, args);
    context_free(context, args->pairs);
    primitive_sort(context, args->edge_keys, args->borders, count, 2 * args->label_bits);
    segment_list_edges(context, count, args);
}

void segment_store(Context *context, const MergeArgs *merged, const Levels *levels, Result *result) {
    const Image *image = &levels->image;
    LabelArgs args = {.criterion = merged->criterion,
                      .width = image->width,
                      .pixels = (uint32_t)image_pixels(image),
                      .nodes = merged->nodes,
                      .regions = merged->regions,
                      .pairs = merged->pairs,
                      .offset = levels->offset,
                      .step = levels->step};
    size_t count = number_regions(context, &args), bands = args.criterion.bands;
    describe_regions(context, &args, count);
    args.label_bits = bits_needed(count);
    list_edges(context, &args, merged->pair_count);

    context_progress(context, "result", 0.98);
    result_take(result, context, "labels", ARRAY_I32, image->height, image->width, args.labels);
    result_take(result, context, "areas", ARRAY_U32, count, 0, args.areas);
    result_take(result, context, "perimeters", ARRAY_U32, count, 0, args.perimeters);
    result_take(result, context, "means", ARRAY_F64, count, bands, args.means);
    result_take(result, context, "stddevs", ARRAY_F64, count, bands, args.deviations);
    result_take(result, context, "bboxes", ARRAY_U32, count, 4, args.boxes);
    result_take(result, context, "centroids", ARRAY_F64, count, 2, args.centroids);
    result_take(result, context, "edges", ARRAY_U32, merged->pair_count, 2, args.edges);
    result_take(result, context, "borders", ARRAY_U32, merged->pair_count, 0, args.borders);
    result_copy(result, context, "value_range", ARRAY_F64, 2, 0, levels->range);
    result_copy(result, context, "rounds", ARRAY_U32, 1, 0, &merged->round);
    // A picture has a sample that means white. An image of measurements has none, which is stored as 0.
    bool is_picture = image->type == SAMPLE_U8 || (image->type == SAMPLE_U16 && !image->is_data);
    uint32_t white = !is_picture ? 0 : image->type == SAMPLE_U8 ? UINT8_MAX : UINT16_MAX;
    result_copy(result, context, "white", ARRAY_U32, 1, 0, &white);
    georeference_store(&image->georeference, result, context);
    if (levels->is_rounded && context_ok(context))
        segment_measure_samples(context, image, result);
    if (count == 0)
        context_warn(context, "no_data",
                     "every pixel is transparent or has no data, so there are no regions");
}
