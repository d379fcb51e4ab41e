// Merges regions in rounds, from the pixels of a window or from a graph.
#pragma once

#include "engine/segment/plan.h"
#include "engine/segment/tones.h"
#include "kernels/segment/graph.h"

typedef struct {
    Context *context;
    const SegmentPlan *plan;
    MergeArgs args;
    RegionPair *spare_pairs;
    uint32_t node_count, max_groups;
    double progress[2]; // the job's, as this merging begins and ends
} Merger;

// Readies a merger for one of the two starts below, with the threshold of `scale`.
Merger merger_of(Context *context, const SegmentPlan *plan, const Tones *tones, double scale,
                 double progress_from, double progress_to);

// The window's tones are on the host. Set `labels` and `ripe_side` first, if they are wanted.
void merger_start_pixels(Merger *merger, const PixelWindow *window);

// Takes over the graph's records and pairs.
void merger_start_graph(Merger *merger, const RegionGraph *graph);

// Merges until no pair is left under the threshold, but for those of ripe regions.
void merger_run(Merger *merger, const char *stage);

// Merges the regions under the plan's `min_size`, whatever that costs.
void merger_absorb_small(Merger *merger);

// Frees what only the rounds need. That leaves the nodes, the records, the pairs and the window.
void merger_stop(Merger *merger);
void merger_free(Merger *merger);

// The most that merging takes, from so many pixels or regions.
size_t merger_pixels_memory(size_t pixels, size_t bands, bool absorbs_small);
size_t merger_graph_memory(size_t regions, size_t pairs, size_t bands);
