// Every pixel starts as a region, and merging them leaves a graph: the finest level. Each coarser level
// merges the graph of the one before, and so never looks at a pixel.
#include "engine/segment/segment.h"

#include "engine/segment/graph.h"
#include "engine/segment/store.h"
#include "engine/segment/tiles.h"

#define FINEST_PROGRESS 0.95 // the share of a job up to the finest level

static void merge_finest(Merger *merger, const char *stage) {
    merger_run(merger, stage);
    if (merger->plan->min_size <= 1)
        return;
    merger_absorb_small(merger);
    // That may have made other merges cheap. A job with tiles promises that no cheap merge is left, so it
    // goes on. One without tiles stops here, because its labels must match those of earlier releases.
    if (merger->plan->tile_size)
        merger_run(merger, stage);
}

static RegionGraph merge_whole(Context *context, const SegmentPlan *plan, const Tones *tones,
                               Segmentation *made) {
    Merger merger = merger_of(context, plan, tones, plan->scale, 0, FINEST_PROGRESS);
    merger_start_pixels(&merger, &tones->whole);
    merge_finest(&merger, "merging");
    made->rounds = merger.args.round;
    context_progress(context, "labels", FINEST_PROGRESS);
    return graph_of_pixels(&merger, made->labels, 0, 0);
}

static RegionGraph merge_in_tiles(Context *context, const SegmentPlan *plan, const Tones *tones,
                                  Segmentation *made) {
    RegionGraph pieces = tiles_merge(context, plan, tones, made->labels, &made->rounds);
    Merger merger = merger_of(context, plan, tones, plan->scale, TILES_PROGRESS, FINEST_PROGRESS);
    merger_start_graph(&merger, &pieces);
    merge_finest(&merger, "joining tiles");
    made->rounds += merger.args.round;
    context_progress(context, "labels", FINEST_PROGRESS);
    uint32_t *parents;
    RegionGraph graph = graph_of_regions(&merger, &pieces, &parents);
    segment_relabel(context, image_pixels(&tones->image),
                    &(RelabelArgs){made->labels, parents, made->labels});
    context_free(context, parents);
    return graph;
}

// Notes the parents of the finer level's regions, and the ancestors of the finest's. Frees `finer`.
static RegionGraph merge_coarser(Merger *merger, const RegionGraph *finer, size_t level, Segmentation *made) {
    Context *context = merger->context;
    merger_start_graph(merger, finer);
    merger_run(merger, "levels");
    uint32_t *parents;
    RegionGraph graph = graph_of_regions(merger, finer, &parents);
    made->levels[level - 1].columns[COLUMN_PARENTS] = parents;
    if (!context_ok(context))
        return graph;
    size_t finest = made->levels[0].count;
    uint32_t *ancestors = made->ancestors + (level - 1) * finest;
    if (level == 1)
        context_copy(context, ancestors, parents, finest * sizeof *parents);
    else
        segment_relabel(context, finest, &(RelabelArgs){ancestors - finest, parents, ancestors});
    return graph;
}

void segment_image(Context *context, const SegmentPlan *plan, const Tones *tones, Result *result) {
    const Image *image = &tones->image;
    context_progress(context, "pixels", 0);
    Segmentation made = {.labels =
                             context_alloc_filled(context, image_pixels(image), sizeof(uint32_t), 0xff)};
    RegionGraph graph = tiling_of(image, plan->tile_size).count == 1
                            ? merge_whole(context, plan, tones, &made)
                            : merge_in_tiles(context, plan, tones, &made);
    made.levels[0] = segment_describe_level(context, &graph, tones);
    made.ancestors = CONTEXT_NEW(context, uint32_t, plan->coarse_count * graph.count);
    for (size_t level = 1; level <= plan->coarse_count; level++) {
        Merger merger =
            merger_of(context, plan, tones, plan_scale(plan, level), FINEST_PROGRESS, FINEST_PROGRESS);
        graph = merge_coarser(&merger, &graph, level, &made);
        made.levels[level] = segment_describe_level(context, &graph, tones);
    }
    graph_free(context, &graph);
    segment_store(context, plan, tones, &made, result);
}
