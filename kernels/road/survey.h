// The finished graph in the result's form, and the figures that describe it.
//
// Street figures are taken with two-edge nodes dissolved, as is usual for real networks: a segment is
// the whole road from one junction or dead end to the next.
#pragma once

#include "kernels/road/faces.h"
#include "kernels/road/ground.h"

enum {
    BEARING_BINS = 18,  // of half the compass: a street has a bearing and its opposite
    TALLY_COPIES = 256, // spread over the threads so that they seldom add to the same one
};

// All sums are whole numbers, so their order cannot matter.
typedef struct {
    uint64_t length, chord_length; // centimetres, each counted from both ends; chords of whole segments
    uint64_t junctions, dead_ends, four_ways, segment_ends;
    uint64_t sharpest; // 1 + the cosine of the sharpest junction, in billionths
    uint64_t bearings[BEARING_BINS];
} Tally;

typedef enum {
    BLOCK_COUNTRY,
    BLOCK_PARK,
    BLOCK_BUILT,
} BlockUse;

typedef struct {
    Graph graph;
    Faces faces;
    Ground ground;
    uint64_t seed;
    float street_length;
    Tally *tallies;
    double *positions; // x, y, z in metres
    uint32_t *ends;    // two nodes for each edge
    uint8_t *flags;
    double *block_areas;
    uint8_t *block_uses;
} SurveyArgs;

KERNEL_DECLARE(road_tally_streets, SurveyArgs); // for each half-edge
KERNEL_DECLARE(road_export_nodes, SurveyArgs);
KERNEL_DECLARE(road_export_edges, SurveyArgs);
KERNEL_DECLARE(road_export_blocks, SurveyArgs);
