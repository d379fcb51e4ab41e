#include "engine/segment/memory.h"

#include "engine/segment/graph.h"
#include "engine/segment/store.h"
#include "engine/segment/tiles.h"

#define FIXED_MEMORY ((size_t)1 << 20) // the primitives' scratch
#define AREA_PER_COST (1.0 / 12) // even a noisy image's regions have about so many pixels for each of scale²
#define PAIRS_PER_REGION 3       // at most, in a planar graph
#define SORTING_BYTES 24         // for a key and a value, twice
#define NUMBERING_BYTES 9        // for each node: its root, its mark and its place in the list

typedef struct {
    size_t regions, pairs;
} GraphSize;

static GraphSize size_at_area(const Image *image, double area) {
    size_t pixels = image_pixels(image), regions = (size_t)((double)pixels / MAX(area, 1)) + 1;
    return (GraphSize){regions, MIN(PAIRS_PER_REGION * regions, 2 * pixels)};
}

static double area_at(const SegmentPlan *plan, size_t level) {
    return AREA_PER_COST * plan_scale(plan, level) * plan_scale(plan, level);
}

// What the pixels merge into. Ripe regions are seldom square, and others wait beside them.
static GraphSize first_size(const SegmentPlan *plan, const Image *image, const Tiling *tiling) {
    double ripe_area = tiling->ripe_side * tiling->ripe_side / 16.0;
    return size_at_area(image, tiling->count > 1 ? MIN(area_at(plan, 0), ripe_area) : area_at(plan, 0));
}

size_t segment_window_memory(const SegmentPlan *plan, const Image *image) {
    Tiling tiling = tiling_of(image, plan->tile_size);
    return merger_pixels_memory(tiling.window_pixels, (size_t)image->bands,
                                plan->min_size > 1 && tiling.count == 1);
}

static size_t tables_memory(const SegmentPlan *plan, const Image *image) {
    size_t bytes = plan->coarse_count * size_at_area(image, area_at(plan, 0)).regions * sizeof(int32_t);
    for (size_t level = 0; level <= plan->coarse_count; level++) {
        GraphSize size = size_at_area(image, area_at(plan, level));
        bytes += segment_table_memory(size.regions, size.pairs, (size_t)image->bands);
    }
    return bytes;
}

// The rounds of a window take the most, unless hardly anything merges, or the windows are many.
size_t segment_work_memory(const SegmentPlan *plan, const Image *image) {
    Tiling tiling = tiling_of(image, plan->tile_size);
    GraphSize size = first_size(plan, image, &tiling);
    size_t bands = (size_t)image->bands, graph = graph_memory(size.regions, size.pairs, bands);
    size_t numbering = sizeof(RegionNode) + REGION_SIZE(bands) + 2 * sizeof(RegionPair) + NUMBERING_BYTES;
    size_t rounds = segment_window_memory(plan, image) + (tiling.count > 1 ? graph : 0);
    size_t windows = MAX(rounds, tiling.window_pixels * numbering + graph) +
                     tones_window_memory(image, tiling.window_pixels);
    size_t levels = graph + tables_memory(plan, image) + size.pairs * SORTING_BYTES;
    if (tiling.count > 1 || plan->coarse_count > 0)
        levels += merger_graph_memory(size.regions, size.pairs, bands);
    return image_pixels(image) * sizeof(int32_t) + MAX(windows, levels) + FIXED_MEMORY;
}

size_t segment_result_memory(const SegmentPlan *plan, const Image *image) {
    Tiling tiling = tiling_of(image, plan->tile_size);
    size_t result = image_pixels(image) * sizeof(int32_t) + tables_memory(plan, image);
    return MAX(result, tiling.count > 1 ? tones_window_memory(image, tiling.window_pixels) : 0);
}
