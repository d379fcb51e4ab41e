// Collects what a merger has left into a graph, whose regions are numbered by their first pixels.
#pragma once

#include "engine/segment/merger.h"

// These two free the merger.

// For one that started from pixels, which get their `labels`, counted from `first_label`. With a margin,
// regions at the window's open edges are left out, and the pairs that lead to earlier labels are added.
RegionGraph graph_of_pixels(Merger *merger, uint32_t *labels, uint32_t first_label, uint32_t margin);

// For one that started from `finer`, which is freed too. `parents` gets the new region of each of its own.
RegionGraph graph_of_regions(Merger *merger, const RegionGraph *finer, uint32_t **parents);

// Puts graphs end to end, and frees them. Their pairs name regions by their places in the whole.
RegionGraph graph_join(Context *context, const RegionGraph *parts, size_t count, size_t bands);

void graph_free(Context *context, const RegionGraph *graph);
size_t graph_memory(size_t regions, size_t pairs, size_t bands);
