// The kernels that collect what merging has left into a graph of numbered regions, in the order in which they
// run. All sums are of integers, so it does not matter which thread adds first.
#pragma once

#include "kernels/segment/merge.h"

#define GRAPH_SPAN 16 // pixels of a row that one index of segment_add_pixels takes
#define GRAPH_SIDES 4 // of a pixel

// low + 2^32 · high. Each half is summed by itself, so there is no carry to pass between threads.
typedef struct {
    uint64_t low, high;
} WideSum;

// Where a region's pixels lie: the sums of their columns and rows, and of the products of those.
typedef struct {
    uint64_t x, y, xy;
    WideSum xx, yy;
    uint32_t first_pixel; // in reading order
} PixelSums;

typedef struct {
    uint32_t low, high;
} ToneRange;

typedef struct {
    uint32_t count, pair_count;
    void *regions;     // their records
    PixelSums *sums;   // for each region
    ToneRange *ranges; // for each band of each region
    RegionPair *pairs; // without costs. Those of a tile may repeat, and a pair with a = b stands for none
} RegionGraph;

typedef struct {
    Criterion criterion;
    RegionNode *nodes;       // as merging left them,
    void *regions;           // with their records
    const RegionPair *pairs; // and their pairs

    // The nodes are the regions of `finer`, if it has any sums, and else the pixels of the window.
    RegionGraph finer;
    PixelWindow window;
    uint32_t margin;      // by which later windows overlap this one
    uint32_t *labels;     // for each pixel of the image
    uint32_t first_label; // earlier windows have used those below it

    uint32_t *roots;  // for each node, its region's; SEGMENT_NONE for no data and what is left for later
    uint8_t *marks;   // for each node
    uint32_t *listed; // the nodes that were marked
    uint64_t *first_pixels; // for each of those
    RegionGraph graph;
    RegionPair *seam_pairs; // the part of its pairs that lead to earlier windows
} GraphArgs;

// For each node: finds its root, and marks it if that is itself.
KERNEL_DECLARE(segment_find_roots, GraphArgs);

// For each root that is listed: notes its first pixel, by which the list is then sorted.
KERNEL_DECLARE(segment_key_roots, GraphArgs);

// For each root in that order: makes it a region of the graph.
KERNEL_DECLARE(segment_number_roots, GraphArgs);

// For each span of each row of the window: labels its pixels, and adds them to their regions.
KERNEL_DECLARE(segment_add_pixels, GraphArgs);

// For each finer region, in place of that: adds it to its parent, whose number replaces its root.
KERNEL_DECLARE(segment_add_children, GraphArgs);

// For each pair: puts it in the graph.
KERNEL_DECLARE(segment_number_pairs, GraphArgs);

// For each pixel of the window: marks it if it was labelled now, and one beside it earlier.
KERNEL_DECLARE(segment_mark_seam, GraphArgs);

// For each side of each pixel that is listed: makes it one of `seam_pairs`.
KERNEL_DECLARE(segment_pair_seam, GraphArgs);

typedef struct {
    const uint32_t *from, *parents;
    uint32_t *to; // may be `from`
} RelabelArgs;

// For each label: replaces it by its parent's.
KERNEL_DECLARE(segment_relabel, RelabelArgs);
