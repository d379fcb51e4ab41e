// The quadtree of a city's 3D tiles. Its squares start at the world's south-west corner, and their sides are
// powers of two in metres. Small ones hold the street model, and larger ones show the city from afar.
#pragma once

#include "engine/road/atlas/atlas.h"
#include "engine/road/excerpt.h"

// Metres along a tile's side.
#define STREET_TILE_SIDE 256    // the largest that holds the street model
#define SMALLEST_TILE_SIDE 32   // that a crowded one is cut down to
#define SURVEYED_TILE_SIDE 2048 // the largest whose heights are its own, and not the whole world's
#define TILE_MOST_LEVEL 14      // of the smallest tile in the largest world

#define BUILDING_REACH 200 // metres from its first corner

#define TILE_TEXELS 512 // along the side of a far tile

typedef struct {
    int level;            // 0 for the root
    uint32_t column, row; // from the west and the south
} TileKey;

// The city that these functions take is in host memory.
double tile_side(const City *city, int level);
Extent tile_extent(const City *city, TileKey key); // within the world
bool tile_exists(const City *city, TileKey key);

static inline TileKey tile_child(TileKey key, uint32_t quarter) {
    return (TileKey){key.level + 1, 2 * key.column + quarter % 2, 2 * key.row + quarter / 2};
}

// What a viewer is told that it misses by showing a tile of this side, in metres.
double tile_error(double side);

typedef struct {
    Extent reach;      // holds what the tile and those within it have, some of which stands over its sides
    double heights[2]; // likewise; its skirt hangs down to the first
    double bytes;      // that its street model would have without compression: about, and seldom too few
} TileSurvey;

// `near` has the roads and the buildings of a sketch that covers the tile.
TileSurvey tile_survey(const City *city, const City *near, TileKey key);

// The same for the whole world, without `bytes`, which is what tiles over SURVEYED_TILE_SIDE go by.
TileSurvey tile_survey_world(const CityAtlas *atlas);
TileSurvey tile_survey_roughly(const City *city, const TileSurvey *world, TileKey key);

// The first of a survey's `heights`, for a tile of any size. `near` need have only roads.
double tile_floor(const CityAtlas *atlas, const City *near, TileKey key);
