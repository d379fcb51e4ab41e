#include "engine/road/city.h"

static Polygons polygons_of(const Result *result, const char *starts, const char *corners) {
    size_t rows = result_rows(result, starts);
    return (Polygons){rows > 0 ? rows - 1 : 0, result_data(result, starts), result_data(result, corners)};
}

static Raster map_of(const Result *result, const char *name, Spot size) {
    const Array *array = result_find(result, name);
    return array ? raster_over(size, array->data, (int32_t)array->columns, (int32_t)array->rows)
                 : (Raster){0};
}

City city_of(const Result *result) {
    const double *figures = result_data(result, "figures");
    const uint64_t *seed = result_data(result, "seed");
    Spot size = spot(math_round(figures[FIGURE_WIDTH] * 100), math_round(figures[FIGURE_HEIGHT] * 100));
    return (City){
        .width = figures[FIGURE_WIDTH],
        .height = figures[FIGURE_HEIGHT],
        .street_length = figures[FIGURE_STREET_LENGTH],
        .figures = figures,
        .height_range = result_data(result, "height_range"),
        .seed = seed ? *seed : 0,
        .ground = {.size = size,
                   .maps = {[MAP_POPULATION] = map_of(result, "population", size),
                            [MAP_WATER] = map_of(result, "water", size),
                            [MAP_BLOCKADES] = map_of(result, "blockades", size),
                            [MAP_ELEVATION] = map_of(result, "elevation", size)}},
        .node_count = result_rows(result, "positions"),
        .edge_count = result_rows(result, "edges"),
        .block_count = result_rows(result, "block_areas"),
        .spawn_point_count = result_rows(result, "spawn_points"),
        .positions = result_data(result, "positions"),
        .ends = result_data(result, "edges"),
        .flags = result_data(result, "edge_flags"),
        .classes = result_data(result, "edge_classes"),
        .junctions = result_data(result, "node_junctions"),
        .edge_roads = result_data(result, "edge_roads"),
        .given_roads = result_data(result, "given_roads"),
        .given_names = result_data(result, "given_names"),
        .next = result_data(result, "next_half_edges"),
        .block_starts = result_data(result, "block_starts"),
        .ring_starts = result_data(result, "ring_starts"),
        .ring_nodes = result_data(result, "ring_nodes"),
        .block_areas = result_data(result, "block_areas"),
        .block_uses = result_data(result, "block_uses"),
        .spawn_points = result_data(result, "spawn_points"),
        .place_populations = result_data(result, "place_populations"),
        .cell_outlines = polygons_of(result, "cell_starts", "cell_corners"),
        .lots = polygons_of(result, "lot_starts", "lot_corners"),
        .buildings = polygons_of(result, "building_starts", "building_corners"),
        .cells = result_data(result, "cells"),
        .lot_blocks = result_data(result, "lot_blocks"),
        .building_lots = result_data(result, "building_lots"),
        .building_heights = result_data(result, "building_heights"),
        .building_uses = result_data(result, "building_uses"),
        .building_levels = result_data(result, "building_levels"),
    };
}

void city_height_range(const City *city, double range[2]) {
    if (city->height_range) {
        memcpy(range, city->height_range, 2 * sizeof *range);
        return;
    }
    const Raster *map = &city->ground.maps[MAP_ELEVATION];
    const float *heights = map->pixels;
    range[0] = range[1] = heights ? heights[0] : 0;
    for (size_t at = 0; heights && at < raster_pixel_count(map); at++) {
        range[0] = MIN(range[0], heights[at]);
        range[1] = MAX(range[1], heights[at]);
    }
}

#define IMPORT(array, count) ((array) = context_import(context, array, (count) * sizeof *(array)))

static void import_polygons(Context *context, Polygons *polygons) {
    if (polygons->count == 0)
        return;
    IMPORT(polygons->corners, 2 * (size_t)polygons->starts[polygons->count]);
    IMPORT(polygons->starts, polygons->count + 1);
}

static void import_blocks(Context *context, City *city) {
    if (city->block_count == 0)
        return;
    size_t ring_count = city->block_starts[city->block_count];
    IMPORT(city->ring_nodes, (size_t)city->ring_starts[ring_count]);
    IMPORT(city->ring_starts, ring_count + 1);
    IMPORT(city->block_starts, city->block_count + 1);
    IMPORT(city->block_uses, city->block_count);
}

static void import_maps(Context *context, Ground *ground, unsigned wanted) {
    static const CityArrays groups[] = {[MAP_POPULATION] = CITY_POPULATION,
                                        [MAP_WATER] = CITY_WATER,
                                        [MAP_BLOCKADES] = CITY_BLOCKADES,
                                        [MAP_ELEVATION] = CITY_ELEVATION};
    for (MapKind kind = 0; kind < COUNT_OF(groups); kind++) {
        Raster *map = &ground->maps[kind];
        if (wanted & groups[kind])
            map->pixels =
                context_import(context, map->pixels, raster_pixel_count(map) * map_pixel_size(kind));
    }
}

City city_import(Context *context, const City *city, unsigned wanted) {
    City copy = *city;
    if (wanted & CITY_GRAPH) {
        IMPORT(copy.positions, 3 * city->node_count);
        IMPORT(copy.ends, 2 * city->edge_count);
        IMPORT(copy.flags, city->edge_count);
        if (city->classes)
            IMPORT(copy.classes, city->edge_count);
        if (city->junctions)
            IMPORT(copy.junctions, city->node_count);
    }
    if (wanted & CITY_NEXT)
        IMPORT(copy.next, 2 * city->edge_count);
    if (wanted & CITY_BLOCKS)
        import_blocks(context, &copy);
    if (wanted & CITY_CELLS) {
        IMPORT(copy.cells, city->cell_outlines.count);
        import_polygons(context, &copy.cell_outlines);
    }
    if (wanted & CITY_LOTS)
        import_polygons(context, &copy.lots);
    if (wanted & CITY_BUILDINGS) {
        IMPORT(copy.building_heights, city->buildings.count);
        if (city->building_uses)
            IMPORT(copy.building_uses, city->buildings.count);
        if (city->building_levels)
            IMPORT(copy.building_levels, city->buildings.count);
        import_polygons(context, &copy.buildings);
    }
    if (wanted & CITY_SPAWN_POINTS && city->place_populations)
        IMPORT(copy.place_populations, city->spawn_point_count);
    if (wanted & CITY_SPAWN_POINTS)
        IMPORT(copy.spawn_points, 2 * city->spawn_point_count);
    import_maps(context, &copy.ground, wanted);
    return copy;
}
