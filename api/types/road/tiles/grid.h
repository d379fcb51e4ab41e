// What the files of the flat map share: the city's atlas, its place on Earth, and the address of a tile.
#pragma once

#include "api/types/format.h"
#include "engine/road/sheet/sheet.h"

#define VECTOR_MAX_ZOOM 14
#define RASTER_MAX_ZOOM 19
#define VECTOR_TILE_PATH "{z}/{x}/{y}.mvt"

typedef struct {
    int64_t z, x, y;
} GridOptions;

// clang-format off
#define GRID_OPTIONS(max_zoom) \
    {"z", PARAM_INTEGER, offsetof(GridOptions, z), NULL, 0, (max_zoom), .description = "The zoom."}, \
    {"x", PARAM_INTEGER, offsetof(GridOptions, x), NULL, 0, (1 << (max_zoom)) - 1, .description = "The column, from 180° west."}, \
    {"y", PARAM_INTEGER, offsetof(GridOptions, y), NULL, 0, (1 << (max_zoom)) - 1, .description = "The row, from the north."}
// clang-format on

const void *city_tiles_atlas(const WriteCall *call); // a CityAtlas

EarthWorld city_earth_world(const WriteCall *call);

// Reads the call's GridOptions. It fails the context if the zoom has no such column or row.
bool city_tile_address(const WriteCall *call, TileAddress *address);

// Where a viewer should begin, and what it should ask for.
typedef struct {
    double bounds[4]; // they never pass 180°, so those of a world that does go right round the Earth
    double centre[2], zoom;
} CityOverview;

CityOverview city_overview(const EarthWorld *world);
