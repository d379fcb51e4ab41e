// The finished graph in the result's form, and the figures that describe it.
//
// The figures ignore nodes with just two edges, as is usual for real networks. So a segment here is the whole
// road from one junction or dead end to the next.
#pragma once

#include "kernels/road/faces.h"
#include "kernels/road/ground.h"

enum {
    HEIGHT_RUN = 256,   // the pixels and nodes that one thread of road_find_height_range reads
    BEARING_BINS = 18,  // over half the compass, since a street runs both ways
    TALLY_COPIES = 256, // threads add to different copies, so that they seldom wait for each other
};

// All sums are whole numbers, so their order cannot matter.
typedef struct {
    // Both are centimetres, counted twice. A chord is the straight line between the two ends of a segment.
    uint64_t length, chord_length;
    uint64_t junctions, dead_ends, four_ways, segment_ends;
    uint64_t sharpest; // 1 + the cosine of the sharpest junction, in billionths
    uint64_t bearings[BEARING_BINS];
} StreetTally;

typedef struct {
    Graph graph;
    Faces faces;
    Ground ground;
    StreetTally *tallies;
    double *positions; // x, y, z in metres
    uint32_t *ends;    // two nodes for each edge
    uint8_t *flags, *classes;
    double *block_areas;
    int32_t *height_range; // the least and the greatest, in centimetres
} SurveyArgs;

KERNEL_DECLARE(road_tally_streets, SurveyArgs); // for each half-edge
KERNEL_DECLARE(road_export_nodes, SurveyArgs);
KERNEL_DECLARE(road_export_edges, SurveyArgs);
KERNEL_DECLARE(road_export_blocks, SurveyArgs);
KERNEL_DECLARE(road_find_height_range, SurveyArgs); // of the ground and the roads together
