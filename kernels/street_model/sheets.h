// The kernels that mesh the ground and the roads of the street model, and the sheets that they add to. A
// sheet is the triangles of one part that have one material.
#pragma once

#include "kernels/city_model/items.h"
#include "kernels/city_model/soup.h"
#include "kernels/street_model/world.h"
#include "kernels/surfaces/kinds.h"

typedef enum {
    ROAD_ASPHALT,
    ROAD_PAVING,
    ROAD_CONCRETE,
    ROAD_PAINT,
    ROAD_FINISH_COUNT,
} RoadFinish;

typedef enum {
    SHEET_GRASS,
    SHEET_FIELD,
    SHEET_WOODS,
    SHEET_PAVED,
    SHEET_SHORE,
    SHEET_WALL, // that holds up a road
    SHEET_WATER,
    SHEET_ROADS, // from here, each RoadFinish of the streets, then of the highways and of the bridges
    SHEET_COUNT = SHEET_ROADS + PART_BUILDINGS * ROAD_FINISH_COUNT,
} Sheet;

KERNEL_FN int road_sheet(CityPart part, RoadFinish finish) {
    return (int)SHEET_ROADS + (int)part * (int)ROAD_FINISH_COUNT + (int)finish;
}

typedef struct {
    StreetWorld world;
    Soup soup;
    // How many threads share half a tile or a junction. It is a power of two, up to 1 << TILE_HALVINGS. Each
    // takes the next stretch of the same list of triangles, so the mesh does not depend on it.
    uint32_t hands;
} SheetArgs;

KERNEL_DECLARE(street_mesh_ground, SheetArgs);    // for each hand of each half of each tile
KERNEL_DECLARE(street_mesh_strips, SheetArgs);    // for each half-edge
KERNEL_DECLARE(street_mesh_junctions, SheetArgs); // for each hand of each half-edge
KERNEL_DECLARE(street_mesh_markings, SheetArgs);  // for each half-edge
KERNEL_DECLARE(street_mesh_prisms, SheetArgs);    // for each building, of a plain soup
