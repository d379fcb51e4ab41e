// Lots and buildings.
//
// Each side of each road inside a block is cut into lots: rectangles that front it, clipped by the roads
// nearby. Where the land behind two roads overlaps, each takes what is nearer to its own line, so lots
// are convex and never overlap. A building is its lot, shrunk.
#pragma once

#include "kernels/road/survey.h"

// Polygons in the result's form.
typedef struct {
    uint32_t *firsts, *corner_firsts; // for each half-edge: how many it makes, then the first of them
    uint32_t *starts;                 // the first corner of each polygon, and one more
    double *corners;                  // x and y in metres, counter-clockwise
    uint32_t *owners;                 // a lot's block, or a building's lot
} PolygonList;

typedef struct {
    Graph graph;
    EdgeGrid grid;
    Ground ground;
    const uint32_t *face_of;
    const uint8_t *block_uses;
    uint64_t seed;
    float street_length;
    bool writes; // the first pass only counts
    PolygonList lots, buildings;
    double *heights;
} LotArgs;

KERNEL_DECLARE(road_cut_lots, LotArgs); // for each half-edge
