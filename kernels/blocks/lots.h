// Lots and buildings.
//
// Each side of a road that borders a block is a frontage, and is cut into lots. A lot starts as a rectangle,
// and is clipped by the roads nearby. Where the land behind two roads overlaps, each road takes the part that
// is nearer to it. So lots are convex, and never overlap. A building is its lot, shrunk.
// building_form.h gives the sizes of both.
#pragma once

#include "kernels/blocks/setting.h"
#include "kernels/road/edge_grid.h"
#include "kernels/road/ground.h"

// Polygons in the result's form.
typedef struct {
    // For each half-edge. The first pass stores counts of polygons and corners here, and a scan turns them
    // into the places where the second pass writes.
    uint32_t *firsts, *corner_firsts;
    uint32_t *starts; // the first corner of each polygon, and one more
    double *corners;  // x and y in metres, counter-clockwise
    uint32_t *owners; // a lot's block, or a building's lot
} PolygonList;

typedef struct {
    Graph graph;
    EdgeGrid grid;
    Ground ground;
    SettingGrid settings;
    const uint32_t *face_of, *next; // as in Faces
    const uint8_t *block_uses;
    const double *block_areas;
    uint64_t seed;
    float street_length;
    double max_height; // metres
    bool has_farms;    // at the ends of lanes, though the population map has nobody there
    bool writes;       // the first pass only counts
    PolygonList lots, buildings;
    double *heights; // this and the next two are for each building
    uint8_t *uses, *levels;
} LotArgs;

KERNEL_DECLARE(road_cut_lots, LotArgs); // for each half-edge
