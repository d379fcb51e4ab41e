#include "engine/road/excerpt.h"

#define MAP_MARGIN 250 // metres: how far from any node the maps may be read
#define MAP_MARGIN_ROWS 4
#define BYTES_FOR_AN_EDGE 200        // with its nodes and its share of the blocks
#define BYTES_FOR_A_SKETCHED_EDGE 80 // and as much again for the blocks on its sides
#define BYTES_FOR_A_BUILDING 200
#define ALL_ARRAYS (CITY_GRAPH | CITY_NEXT | CITY_BLOCKS | CITY_BUILDINGS | CITY_SPAWN_POINTS)
#define ALL_MAPS (CITY_POPULATION | CITY_WATER | CITY_BLOCKADES | CITY_ELEVATION)

// The chosen rows of an array, which may be NULL.
static void *gather(Context *context, const void *rows, size_t row_size, IdList chosen) {
    char *copy = rows ? context_alloc_host(context, chosen.count, row_size) : NULL;
    for (size_t at = 0; at < chosen.count && copy; at++)
        memcpy(copy + at * row_size, (const char *)rows + chosen.items[at] * row_size, row_size);
    return copy;
}

// Gives indices their places in a list that has them all.
static uint32_t *renumber(uint32_t *ids, size_t count, IdList list) {
    for (size_t at = 0; at < count && ids; at++)
        ids[at] = id_list_place(list, ids[at]);
    return ids;
}

// Lists the members of the chosen groups, and gives the starts of those groups in that list.
static IdList gather_groups(Context *context, const uint32_t **starts, IdList chosen) {
    const uint32_t *old = *starts;
    size_t total = 0;
    for (size_t at = 0; at < chosen.count; at++)
        total += old[chosen.items[at] + 1] - old[chosen.items[at]];
    IdList members = {CONTEXT_NEW_HOST(context, uint32_t, total)};
    uint32_t *fresh = CONTEXT_NEW_HOST(context, uint32_t, chosen.count + 1);
    if (!context_ok(context))
        return (IdList){0};
    for (size_t at = 0; at < chosen.count; at++) {
        fresh[at] = (uint32_t)members.count;
        for (uint32_t member = old[chosen.items[at]]; member < old[chosen.items[at] + 1]; member++)
            members.items[members.count++] = member;
    }
    fresh[chosen.count] = (uint32_t)members.count;
    *starts = fresh;
    return members;
}

static void keep_polygons(Context *context, Polygons *polygons, IdList chosen) {
    IdList corners = gather_groups(context, &polygons->starts, chosen);
    polygons->corners = gather(context, polygons->corners, 2 * sizeof(double), corners);
    polygons->count = chosen.count;
}

// A half-edge that was left out is passed over for the next one round its node.
static const uint32_t *link_kept(Context *context, const City *city, IdList edges) {
    uint32_t *next = CONTEXT_NEW_HOST(context, uint32_t, 2 * edges.count);
    for (size_t half = 0; half < 2 * edges.count && next; half++) {
        uint32_t after = city->next[2 * (size_t)edges.items[half / 2] + half % 2], place;
        while ((place = id_list_place(edges, after / 2)) == ROAD_NONE)
            after = half_beside(city->next, after);
        next[half] = 2 * place + after % 2;
    }
    return next;
}

// With `shares_nodes` the graph stays joined up. Without, each end and each corner gets a node of its own,
// which takes no sorting.
static void keep_graph(Context *context, City *city, IdList edges, IdList blocks, bool shares_nodes) {
    IdList rings = gather_groups(context, &city->block_starts, blocks);
    IdList corners = gather_groups(context, &city->ring_starts, rings);
    uint32_t *ring_nodes = gather(context, city->ring_nodes, sizeof(uint32_t), corners);
    uint32_t *ends = gather(context, city->ends, 2 * sizeof(uint32_t), edges);
    IdList nodes = {CONTEXT_NEW_HOST(context, uint32_t, 2 * edges.count + corners.count)};
    if (!context_ok(context))
        return;
    for (; nodes.count < 2 * edges.count + corners.count; nodes.count++) {
        uint32_t *node =
            nodes.count < corners.count ? &ring_nodes[nodes.count] : &ends[nodes.count - corners.count];
        nodes.items[nodes.count] = *node;
        *node = shares_nodes ? *node : (uint32_t)nodes.count;
    }
    if (shares_nodes) {
        id_list_sort(&nodes);
        renumber(ends, 2 * edges.count, nodes);
        renumber(ring_nodes, corners.count, nodes);
    }
    city->next = shares_nodes ? link_kept(context, city, edges) : NULL;
    city->ends = ends;
    city->ring_nodes = ring_nodes;
    city->positions = gather(context, city->positions, 3 * sizeof(double), nodes);
    city->junctions = gather(context, city->junctions, 1, nodes);
    city->flags = gather(context, city->flags, 1, edges);
    city->classes = gather(context, city->classes, 1, edges);
    city->block_uses = gather(context, city->block_uses, 1, blocks);
    city->node_count = nodes.count;
    city->edge_count = edges.count;
    city->block_count = blocks.count;
}

static void keep_buildings(Context *context, City *city, IdList buildings) {
    city->lots = (Polygons){0};
    city->lot_blocks = city->building_lots = NULL;
    keep_polygons(context, &city->buildings, buildings);
    city->building_heights = gather(context, city->building_heights, sizeof(double), buildings);
    city->building_uses = gather(context, city->building_uses, 1, buildings);
    city->building_levels = gather(context, city->building_levels, 1, buildings);
}

// Rows are counted from the north, so leaving out those north of `extent` moves no other. Those to its south
// are simply not copied.
static void import_map_rows(Context *context, Raster *map, size_t pixel_size, Extent extent) {
    if (!map->pixels)
        return;
    int32_t north = raster_clamp(extent.high[1] * map->rows_per_metre + MAP_MARGIN_ROWS, map->height) + 1;
    int32_t south = raster_clamp(extent.low[1] * map->rows_per_metre - MAP_MARGIN_ROWS, map->height);
    size_t row_size = pixel_size * (size_t)map->width;
    map->pixels =
        context_import(context, (const char *)map->pixels + (size_t)(map->height - north) * row_size,
                       (size_t)(north - south) * row_size);
    map->height = north;
}

Ground city_excerpt_ground(Context *context, const City *city, Extent extent) {
    Ground ground = city->ground;
    for (MapKind kind = MAP_POPULATION; kind <= MAP_ELEVATION; kind++)
        import_map_rows(context, &ground.maps[kind], map_pixel_size(kind), extent_widen(extent, MAP_MARGIN));
    return ground;
}

static Extent reach_of(const City *host, Extent extent) {
    for (size_t edge = 0; edge < host->edge_count; edge++)
        extent = extent_join(extent, city_edge_extent(host, edge));
    return extent;
}

CityExcerpt city_excerpt(Context *context, const City *city, Extent extent, const PlotLists *plots) {
    if (city_is_within(city, extent))
        return (CityExcerpt){city_import(context, city, ALL_ARRAYS | ALL_MAPS), NULL, extent};
    PlotLists found = plots ? *plots : city_find_plots(context, city, extent);
    IdList buildings = found.buildings;
    City near = *city;
    keep_graph(context, &near, city_find_edges_around(context, city, extent), found.blocks, true);
    keep_buildings(context, &near, buildings);
    if (!context_ok(context))
        return (CityExcerpt){0};
    CityExcerpt excerpt = {city_import(context, &near, ALL_ARRAYS),
                           context_import(context, buildings.items, buildings.count * sizeof(uint32_t)),
                           reach_of(&near, extent)};
    excerpt.city.ground = city_excerpt_ground(context, city, excerpt.reach);
    return excerpt;
}

City city_sketch(Context *context, const City *city, Extent extent, const PlotLists *plots,
                 bool has_streets) {
    IdList edges = city_find_edges(context, city, extent, has_streets);
    City near = *city;
    keep_graph(context, &near, edges, plots->blocks, false);
    keep_buildings(context, &near, plots->buildings);
    return context_ok(context) ? near : (City){0};
}

size_t city_excerpt_memory(const City *city, Extent extent) {
    if (city_is_within(city, extent))
        return 0;
    double whole =
        BYTES_FOR_AN_EDGE * (double)city->edge_count + BYTES_FOR_A_BUILDING * (double)city->buildings.count;
    return (size_t)(city_share_around(city, extent) * whole) + city_search_memory(city);
}

size_t city_sketch_memory(const City *city, Extent extent, bool has_blocks, bool has_buildings) {
    double whole = (has_blocks ? 2 : 1) * BYTES_FOR_A_SKETCHED_EDGE * (double)city->edge_count +
                   (has_buildings ? BYTES_FOR_A_BUILDING * (double)city->buildings.count : 0);
    return (size_t)(city_share_around(city, extent) * whole) + city_search_memory(city);
}
