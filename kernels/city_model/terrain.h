// The ground of a city's model: one grid of triangles, cut along the shore into land and water. Roads lie on
// the graph, and the grid is pressed down under them. Where it is too coarse for that, they are draped over
// it. Buildings are set on this grid rather than on the elevation map, so that none sinks into it.
#pragma once

#include "kernels/blocks/farmland.h"
#include "kernels/road/city.h"
#include "kernels/scene/cursor.h"

#define WATER_COLOR 0x6fa8c9ffU
#define LAND_COLOR 0xa9c286ffU

// The arrays are for the corners of the squares, south row first.
typedef struct {
    double low[2], high[2]; // the part of the world that it covers
    int columns, rows;      // of squares
    double step_x, step_y;
    bool is_flat;
    bool is_draped; // roads follow it, and not the graph
    bool is_rough;  // much coarser than usual, to save triangles
    float *heights;
    float *wetness; // positive in the water, and never 0
    uint32_t *uses; // that of the block, if it has a colour of its own; else 0
} Terrain;

// The map's x east and y north become the mesh's x and -z.
KERNEL_FN Vec3 model_point(double x, double y, double height) {
    return vec3((float)x, (float)height, (float)(0 - y));
}

KERNEL_FN uint32_t terrain_corner(const Terrain *terrain, int column, int row) {
    return (uint32_t)(row * (terrain->columns + 1) + column);
}

KERNEL_FN uint32_t terrain_corner_count(const Terrain *terrain) {
    return terrain_corner(terrain, 0, terrain->rows + 1);
}

KERNEL_FN Vec terrain_place(const Terrain *terrain, uint32_t corner) {
    uint32_t row = corner / (uint32_t)(terrain->columns + 1),
             column = corner % (uint32_t)(terrain->columns + 1);
    return vec((float)(terrain->low[0] + column * terrain->step_x),
               (float)(terrain->low[1] + row * terrain->step_y));
}

KERNEL_FN Vec3 terrain_point(const Terrain *terrain, uint32_t corner) {
    Vec place = terrain_place(terrain, corner);
    return model_point(place.x, place.y, terrain->heights[corner]);
}

// The triangle of the grid that a place lies in, and the share of each of its corners.
typedef struct {
    uint32_t corners[3];
    double shares[3];
} TerrainSpot;

// Each square is cut from its south-west corner to its north-east one. A place beyond the grid moves to its
// edge.
KERNEL_FN TerrainSpot terrain_find(const Terrain *terrain, double x, double y) {
    x = (x - terrain->low[0]) / terrain->step_x;
    y = (y - terrain->low[1]) / terrain->step_y;
    int column = raster_clamp(x, terrain->columns), row = raster_clamp(y, terrain->rows);
    double across = CLAMP(x - column, 0.0, 1.0), up = CLAMP(y - row, 0.0, 1.0);
    double more = MAX(across, up), less = MIN(across, up);
    TerrainSpot spot = {{terrain_corner(terrain, column, row),
                         terrain_corner(terrain, column + (across >= up), row + (across < up)),
                         terrain_corner(terrain, column + 1, row + 1)},
                        {1 - more, more - less, less}};
    return spot;
}

KERNEL_FN double terrain_height(const Terrain *terrain, double x, double y) {
    TerrainSpot spot = terrain_find(terrain, x, y);
    return spot.shares[0] * terrain->heights[spot.corners[0]] +
           spot.shares[1] * terrain->heights[spot.corners[1]] +
           spot.shares[2] * terrain->heights[spot.corners[2]];
}

// The gap between a road and the ground, which is enough to clear the ground's folds.
KERNEL_FN double terrain_clearance(const Terrain *terrain) {
    const double on_the_flat = 0.15, on_hills = 0.2; // metres
    const double share_of_step = 0.012;
    return terrain->is_flat ? on_the_flat : on_hills + share_of_step * terrain->step_x;
}

// 0 for homes, fields and woods, whose colours come from the ground's maps.
KERNEL_FN Color terrain_use_color(LandUse use) {
    const Color colors[USE_COUNT] = {0, 0x8fb872ff, 0, 0xcfc8c0ff, 0xb9b6b4ff, 0xb9c79aff, 0};
    return colors[use];
}

// The colour of all other land. `step` is the metres between the places that are coloured.
KERNEL_FN Color terrain_land_color(const City *city, Vec place, double step) {
    const Color gardens = 0xb4c295ff, town = 0xcfcbbaff, wood = 0x6f9a5eff;
    const Color crops[CROP_COUNT] = {LAND_COLOR, 0x9dbb7cff, 0xcbc891ff, 0xb7c68aff};
    const Raster *maps = city->ground.maps;
    float density = raster_smooth(&maps[MAP_POPULATION], place, false) / UINT8_MAX;
    double settled = math_smoothstep(BUILT_UP_DENSITY / 2, BUILT_UP_DENSITY, density);
    double woods = math_smoothstep(100, 150, raster_smooth(&maps[MAP_BLOCKADES], place, false));
    bool shows_fields = step < STRIP_WIDTH / 2 && settled < 1 && woods < 1;
    Color color = shows_fields ? crops[farmland_crop(city->seed, place)] : LAND_COLOR;
    if (settled > 0)
        color = color_mix(color, color_mix(gardens, town, math_smoothstep(0.1, 0.5, density)), settled);
    return woods > 0 ? color_mix(color, wood, woods) : color;
}

typedef struct {
    City city;
    Terrain terrain;
    bool marks_all_uses; // and not only those with a colour of their own
    bool is_water;       // which side of the shore is being meshed
    uint32_t *dents;     // for each corner: the centimetres by which roads press it down
    float floor;         // the height that the sides hang down to
    MeshRuns runs;
    Mesh mesh;
} TerrainArgs;

// These three fill the terrain's arrays, of which `uses` starts as zeros.
KERNEL_DECLARE(terrain_sample, TerrainArgs);       // for each corner
KERNEL_DECLARE(terrain_cross_blocks, TerrainArgs); // for each block
KERNEL_DECLARE(terrain_fill_blocks, TerrainArgs);  // for each row of corners

// These two make room for the roads. `dents` starts as zeros.
KERNEL_DECLARE(terrain_find_dents, TerrainArgs); // for each edge
KERNEL_DECLARE(terrain_press, TerrainArgs);      // for each corner

typedef struct {
    Terrain terrain;
    float *opened; // the new wetness
} TerrainChannelArgs;

// The squares' diagonals would cut a narrow river that runs across them. This wets one end of each that does.
KERNEL_DECLARE(terrain_open_channels, TerrainChannelArgs); // for each corner

// For each corner, with the square to its north-east.
KERNEL_DECLARE(terrain_count, TerrainArgs);
KERNEL_DECLARE(terrain_build, TerrainArgs);

// Hangs a wall from the grid's edge, as on an architect's model. For each corner on the edge, which has two
// vertices and two triangles.
KERNEL_DECLARE(terrain_build_sides, TerrainArgs);
