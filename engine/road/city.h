// Opens a road job's result as a City.
#pragma once

#include "engine/result.h"
#include "kernels/city_model/extent.h"
#include "kernels/road/city.h"

// Groups of a city's arrays.
typedef enum {
    CITY_GRAPH = 1 << 0,      // positions, ends, flags, classes and junctions
    CITY_NEXT = 1 << 1,       // next
    CITY_BLOCKS = 1 << 2,     // block_starts, ring_starts, ring_nodes and block_uses
    CITY_CELLS = 1 << 3,      // cells and cell_outlines
    CITY_LOTS = 1 << 4,       // lots
    CITY_BUILDINGS = 1 << 5,  // buildings, building_heights, building_uses and building_levels
    CITY_POPULATION = 1 << 6, // this and the next three are maps
    CITY_WATER = 1 << 7,
    CITY_BLOCKADES = 1 << 8,
    CITY_ELEVATION = 1 << 9,
    CITY_SPAWN_POINTS = 1 << 10, // spawn_points and place_populations
} CityArrays;

// Its arrays are the result's own, in host memory.
City city_of(const Result *result);

static inline Extent city_extent(const City *city) {
    return (Extent){{0, 0}, {city->width, city->height}};
}

static inline bool city_is_within(const City *city, Extent extent) {
    return extent.low[0] <= 0 && extent.low[1] <= 0 && extent.high[0] >= city->width &&
           extent.high[1] >= city->height;
}

static inline Extent city_edge_extent(const City *city, size_t edge) {
    const double *from = city_tail(city, (uint32_t)(2 * edge));
    const double *to = city_tail(city, (uint32_t)(2 * edge + 1));
    return extent_with(extent_around(from[0], from[1]), to[0], to[1]);
}

// The lowest and the highest of the ground and the roads, in metres, of a city in host memory.
void city_height_range(const City *city, double range[2]);

// A city for kernels. They may read only the groups of arrays that `wanted` has a bit for.
City city_import(Context *context, const City *city, unsigned wanted);
