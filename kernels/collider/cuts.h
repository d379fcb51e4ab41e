// The kernels of engine/collider/cuts.c.
#pragma once

#include "kernels/collider/field.h"
#include "kernels/collider/shards.h"

enum {
    CUT_CHORDS = 4096, // of a cell
    CUT_TIPS = 32,     // directions in which a cell's farthest point is found
    CUT_STAGES = 3,    // of the search for a plane; each looks more closely round the best so far
    CUT_FIRST_DIRECTIONS = 256,
    CUT_LATER_DIRECTIONS = 64,
    CUT_DIRECTIONS = CUT_FIRST_DIRECTIONS + (CUT_STAGES - 1) * CUT_LATER_DIRECTIONS,
};

typedef struct {
    Point3 at;
    uint32_t triangle; // POINT_NONE for a tip
} SurfaceSample;

// A segment between two samples of a cell.
typedef struct {
    Point3 from, to;
    uint32_t triangle; // at its start
    uint32_t weight;   // the square of how far it strays outside the mesh, in steps
} Chord;

typedef struct {
    uint64_t weight; // of all its chords
    uint32_t heaviest;
    uint32_t samples;
} CellSurvey;

typedef struct {
    SolidMesh mesh;
    DistanceField field;
    uint64_t *areas;       // for each triangle, as a whole number
    double area_share;     // what one of those is in `area_starts`
    uint32_t *area_starts; // for each triangle, its share; then scanned
    uint32_t area_total;

    SurfaceSample *samples; // those that are drawn, and then CUT_TIPS for each node
    uint32_t drawn_count, sample_count;
    ShardPoints shards;
    uint64_t *tips;   // for each node and direction, the greatest key of one of the shards' points
    uint32_t nowhere; // a node that is never used, for the tips of those that are not leaves
    uint64_t *owners; // for each sample, twice its leaf, plus 1 for a tip; sorted
    uint32_t *order;  // the samples' numbers, sorted along with `owners`
    uint32_t *spans;  // for each value of an owner, where its samples begin and end in `order`
    const CutNode *nodes;

    const uint32_t *cells;  // the leaves that this launch is for
    CellSurvey *surveys;    // for each of those
    Chord *chords;          // CUT_CHORDS for each
    uint32_t *chord_places; // for each of those and one more, 1 if it has weight; then scanned
    Chord *heavy_chords;
    int stage;
    Plane *planes;  // CUT_DIRECTIONS for each cell
    uint64_t *best; // for each cell and stage, the least key of a plane
    Plane *chosen;  // for each cell; its normal is 0 if no plane divides it
} CutArgs;

KERNEL_DECLARE(cut_measure_areas, CutArgs); // these two over triangles
KERNEL_DECLARE(cut_share_areas, CutArgs);
KERNEL_DECLARE(cut_find_tips, CutArgs);    // over shards' points
KERNEL_DECLARE(cut_draw_samples, CutArgs); // these four over samples
KERNEL_DECLARE(cut_take_tips, CutArgs);
KERNEL_DECLARE(cut_pass_down, CutArgs);
KERNEL_DECLARE(cut_find_spans, CutArgs);
KERNEL_DECLARE(cut_survey, CutArgs); // these three over the cells' chords
KERNEL_DECLARE(cut_draw_chords, CutArgs);
KERNEL_DECLARE(cut_keep_heavy_chords, CutArgs);
KERNEL_DECLARE(cut_try_directions, CutArgs); // over the stage's directions, for each cell
KERNEL_DECLARE(cut_choose, CutArgs);         // over cells
