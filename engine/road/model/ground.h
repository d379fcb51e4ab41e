// Lays a city's terrain, and meshes it. The city is from city_import.
#pragma once

#include "engine/road/city.h"
#include "engine/scene/scene.h"
#include "kernels/city_model/extent.h"
#include "kernels/city_model/terrain.h"

#define TERRAIN_WIDEST_STEP 35 // metres, unless the world is very large

// The grid for a part of the world, without its arrays.
Terrain terrain_plan(const City *city, const double low[2], const double high[2]);
Terrain terrain_plan_grid(const City *city, const double low[2], const double high[2], int columns, int rows);
Terrain terrain_plan_whole(const City *city);
// The squares of the whole world's grid that come nearest to covering an extent.
Terrain terrain_plan_squares(const City *city, Extent extent);
// The whole world in no more than `squares`, which are no more than it usually has.
Terrain terrain_plan_coarse(const City *city, uint32_t squares);

static inline uint32_t terrain_square_count(const Terrain *plan) {
    return (uint32_t)(plan->columns * plan->rows);
}

// Allocates and fills the arrays.
void terrain_lay(Context *context, const City *city, Terrain *terrain);
// Only the uses: of all blocks, or else of those with a colour of their own.
void terrain_mark_uses(Context *context, const City *city, Terrain *terrain, bool marks_all);
void terrain_free(Context *context, const Terrain *terrain);

// The height that terrain_height will give before roads press it, from a plan and a city in host memory.
double terrain_foresee_height(const Terrain *plan, const City *city, double x, double y);

// The triangles of the land and the water together. A square has two, and up to six on the shore.
uint32_t terrain_count_triangles(Context *context, const City *city, const Terrain *plan);

ScenePart terrain_surface(Context *context, const City *city, const Terrain *terrain, bool is_water);
ScenePart terrain_sides(Context *context, const Terrain *terrain, float floor);

// What the terrain's arrays and meshes take from the arena at most.
size_t terrain_memory(const Terrain *plan);
