#include "engine/segment/graph.h"

#include "kernels/runtime/primitives.h"

static void allocate_regions(Context *context, RegionGraph *graph, size_t bands) {
    graph->regions = context_alloc(context, graph->count, REGION_SIZE(bands));
    graph->sums = CONTEXT_NEW(context, PixelSums, graph->count);
    graph->ranges = CONTEXT_NEW(context, ToneRange, graph->count * bands);
}

static void number_regions(Merger *merger, GraphArgs *args) {
    Context *context = merger->context;
    merger_stop(merger);
    args->criterion = merger->args.criterion;
    args->nodes = merger->args.nodes;
    args->regions = merger->args.regions;
    args->pairs = merger->args.pairs;
    args->roots = CONTEXT_NEW(context, uint32_t, merger->node_count);
    args->marks = CONTEXT_NEW(context, uint8_t, merger->node_count);
    args->listed = CONTEXT_NEW(context, uint32_t, merger->node_count);
    segment_find_roots(context, merger->node_count, args);
    uint32_t count = args->graph.count =
        primitive_compact(context, args->marks, merger->node_count, args->listed);
    args->first_pixels = CONTEXT_NEW(context, uint64_t, count);
    segment_key_roots(context, count, args);
    primitive_sort(context, args->first_pixels, args->listed, count, bits_needed(IMAGE_MAX_TILED_PIXELS));
    context_free(context, args->first_pixels);
    allocate_regions(context, &args->graph, args->criterion.bands);
    segment_number_roots(context, count, args);
}

// `seam_pixels` are listed. Frees all but the graph and the roots.
static void number_pairs(Merger *merger, GraphArgs *args, uint32_t seam_pixels) {
    Context *context = merger->context;
    uint32_t own = merger->args.pair_count;
    args->graph.pair_count = own + GRAPH_SIDES * seam_pixels;
    args->graph.pairs = CONTEXT_NEW(context, RegionPair, args->graph.pair_count);
    args->seam_pairs = args->graph.pairs ? args->graph.pairs + own : NULL;
    segment_number_pairs(context, own, args);
    segment_pair_seam(context, (size_t)GRAPH_SIDES * seam_pixels, args);
    context_free(context, args->marks);
    context_free(context, args->listed);
    merger_free(merger);
}

RegionGraph graph_of_pixels(Merger *merger, uint32_t *labels, uint32_t first_label, uint32_t margin) {
    Context *context = merger->context;
    GraphArgs args = {.window = merger->args.window, .margin = margin, .first_label = first_label};
    args.labels = labels;
    number_regions(merger, &args);
    size_t spans = (args.window.width + GRAPH_SPAN - 1) / GRAPH_SPAN;
    segment_add_pixels(context, spans * args.window.height, &args);
    uint32_t seam_pixels = 0;
    if (first_label > 0) {
        segment_mark_seam(context, merger->node_count, &args);
        seam_pixels = primitive_compact(context, args.marks, merger->node_count, args.listed);
    }
    number_pairs(merger, &args, seam_pixels);
    context_free(context, args.roots);
    return args.graph;
}

RegionGraph graph_of_regions(Merger *merger, const RegionGraph *finer, uint32_t **parents) {
    GraphArgs args = {.finer = *finer};
    number_regions(merger, &args);
    segment_add_children(merger->context, finer->count, &args);
    number_pairs(merger, &args, 0);
    context_free(merger->context, finer->sums);
    context_free(merger->context, finer->ranges);
    *parents = args.roots;
    return args.graph;
}

static void copy_items(Context *context, void *to, size_t first, const void *from, size_t count,
                       size_t size) {
    if (context_ok(context))
        context_copy(context, (char *)to + first * size, from, count * size);
}

RegionGraph graph_join(Context *context, const RegionGraph *parts, size_t count, size_t bands) {
    size_t regions = 0, pairs = 0;
    for (size_t i = 0; i < count; i++) {
        regions += parts[i].count;
        pairs += parts[i].pair_count;
    }
    RegionGraph whole = {(uint32_t)regions, (uint32_t)pairs,
                         .pairs = CONTEXT_NEW(context, RegionPair, pairs)};
    allocate_regions(context, &whole, bands);
    // From the last, since the arena finds its newest blocks soonest.
    for (size_t i = count; i-- > 0;) {
        const RegionGraph *part = &parts[i];
        regions -= part->count;
        pairs -= part->pair_count;
        copy_items(context, whole.regions, regions, part->regions, part->count, REGION_SIZE(bands));
        copy_items(context, whole.sums, regions, part->sums, part->count, sizeof(PixelSums));
        copy_items(context, whole.ranges, regions, part->ranges, part->count, bands * sizeof(ToneRange));
        copy_items(context, whole.pairs, pairs, part->pairs, part->pair_count, sizeof(RegionPair));
        graph_free(context, part);
    }
    return whole;
}

void graph_free(Context *context, const RegionGraph *graph) {
    const void *blocks[] = {graph->regions, graph->sums, graph->ranges, graph->pairs};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        context_free(context, blocks[i]);
}

size_t graph_memory(size_t regions, size_t pairs, size_t bands) {
    return regions * (REGION_SIZE(bands) + sizeof(PixelSums) + bands * sizeof(ToneRange)) +
           pairs * sizeof(RegionPair);
}
