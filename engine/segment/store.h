// Describes each level's regions, and stores them all as a result.
#pragma once

#include "engine/segment/plan.h"
#include "engine/segment/tones.h"
#include "kernels/segment/graph.h"

typedef enum {
    COLUMN_AREAS,
    COLUMN_PERIMETERS,
    COLUMN_MEANS,
    COLUMN_DEVIATIONS,
    COLUMN_BOXES,
    COLUMN_CENTROIDS,
    COLUMN_EDGES,
    COLUMN_BORDERS,
    COLUMN_MINIMA,
    COLUMN_MAXIMA,
    COLUMN_ELONGATIONS,
    COLUMN_NEIGHBORS,
    COLUMN_PARENTS,
    LEVEL_COLUMNS
} LevelColumn;

typedef struct {
    uint32_t count, edge_count;
    void *columns[LEVEL_COLUMNS]; // the parents are NULL until there is a next level
} LevelTable;

// All in the back end's memory.
typedef struct {
    uint32_t *labels;    // of the finest level
    uint32_t *ancestors; // for each coarser level, its region for each of the finest's
    LevelTable levels[SEGMENT_MAX_LEVELS];
    uint32_t rounds; // that the finest level took
} Segmentation;

LevelTable segment_describe_level(Context *context, const RegionGraph *graph, const Tones *tones);

void segment_store(Context *context, const SegmentPlan *plan, const Tones *tones, const Segmentation *made,
                   Result *result);

// What the table of such a level takes.
size_t segment_table_memory(size_t regions, size_t edges, size_t bands);
