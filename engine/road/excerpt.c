// Nodes are stored from south to north, edges in the order of their southern node, and blocks and lots in the
// order of their edges. So bisection finds the stretch of each list that can reach the window, and only that
// is searched.
#include "engine/road/excerpt.h"

#include <stdlib.h>

// Metres. An edge is no longer than the longest bridge that may be asked for, and a block that is longer is
// open country, which looks the same without it.
#define LOOK_BACK 10500
#define LOT_REACH 400  // how far from its edge a lot may lie
#define FAN_MARGIN 60  // round the ends of edges, which covers the ramp of an existing bridge
#define MAP_MARGIN 250 // how far from any node the maps may be read
#define MAP_MARGIN_ROWS 4
#define SEARCH_CHUNK ((size_t)1 << 12)
#define SHARE_SAMPLES 2048
#define BYTES_FOR_AN_EDGE 200        // with its nodes and its share of the blocks
#define BYTES_FOR_A_SKETCHED_EDGE 80 // and as much again for the blocks on its sides
#define BYTES_FOR_A_BUILDING 200
#define ALL_ARRAYS (CITY_GRAPH | CITY_NEXT | CITY_BLOCKS | CITY_BUILDINGS | CITY_SPAWN_POINTS)
#define ALL_MAPS (CITY_POPULATION | CITY_WATER | CITY_BLOCKADES | CITY_ELEVATION)

#define NOWHERE ((Extent){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

// The box round one item of a list. Items are in order of its south side, or nearly.
typedef Extent Measure(const City *city, size_t index);

static Extent measure_node(const City *city, size_t node) {
    return extent_around(city->positions[3 * node], city->positions[3 * node + 1]);
}

static Extent measure_edge(const City *city, size_t edge) {
    const double *from = city_tail(city, (uint32_t)(2 * edge)),
                 *to = city_tail(city, (uint32_t)(2 * edge + 1));
    return extent_with(extent_around(from[0], from[1]), to[0], to[1]);
}

// A street has a box that touches nothing.
static Extent measure_highway(const City *city, size_t edge) {
    return city->flags[edge] & EDGE_HIGHWAY ? measure_edge(city, edge) : NOWHERE;
}

static Extent measure_block(const City *city, size_t block) {
    const uint32_t *ring = &city->ring_starts[city->block_starts[block]];
    Extent box = NOWHERE;
    for (uint32_t at = ring[0]; at < ring[1]; at++) {
        const double *position = city->positions + 3 * (size_t)city->ring_nodes[at];
        box = extent_with(box, position[0], position[1]);
    }
    return box;
}

static Extent measure_building(const City *city, size_t building) {
    const double *corner = city->buildings.corners + 2 * (size_t)city->buildings.starts[building];
    return extent_around(corner[0], corner[1]);
}

static size_t first_north_of(const City *city, Measure *measure, size_t count, double y) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (measure(city, middle).low[1] > y)
            count = middle;
        else
            low = middle + 1;
    }
    return low;
}

typedef struct {
    const City *city;
    Measure *measure;
    Extent extent;
    size_t begin, end;
    uint64_t *found; // a bit for each item from `begin`
} ItemSearch;

static void search_chunk(void *state, size_t chunk, int thread) {
    const ItemSearch *search = state;
    size_t first = chunk * SEARCH_CHUNK, end = MIN(first + SEARCH_CHUNK, search->end - search->begin);
    memset(&search->found[first / 64], 0, SEARCH_CHUNK / 8);
    for (size_t at = first; at < end; at++)
        if (extent_touches(search->measure(search->city, search->begin + at), search->extent))
            search->found[at / 64] |= (uint64_t)1 << at % 64;
}

// Metres from the south.
typedef struct {
    double south, north;
} Band;

static IdList search_items(Context *context, ItemSearch search) {
    search.end = MAX(search.begin, search.end);
    size_t chunks = (search.end - search.begin + SEARCH_CHUNK - 1) / SEARCH_CHUNK;
    size_t words = chunks * SEARCH_CHUNK / 64, total = 0;
    search.found = CONTEXT_NEW_HOST(context, uint64_t, words);
    context_parallel(context, context_ok(context) ? chunks : 0, search_chunk, &search);
    if (!context_ok(context))
        return (IdList){0};
    for (size_t word = 0; word < words; word++)
        total += (size_t)bits_set(search.found[word]);
    IdList list = {CONTEXT_NEW_HOST(context, uint32_t, total)};
    for (size_t word = 0; word < words && list.items; word++)
        for (uint64_t bits = search.found[word]; bits; bits &= bits - 1)
            list.items[list.count++] = (uint32_t)(search.begin + 64 * word + (size_t)__builtin_ctzll(bits));
    context_free(context, search.found);
    return list;
}

static IdList find_items(Context *context, const City *city, Measure *measure, size_t count, Extent extent,
                         Band searched) {
    return search_items(context, (ItemSearch){city, measure, extent,
                                              first_north_of(city, measure, count, searched.south),
                                              first_north_of(city, measure, count, searched.north)});
}

// Holds, whole, every edge that comes within a band. A higher node lies further north, so it is enough to
// compare their numbers, which lie side by side in memory.
static Band band_of_edges(const City *city, Band band) {
    size_t begin = first_north_of(city, measure_edge, city->edge_count, band.south - LOOK_BACK);
    size_t end = first_north_of(city, measure_edge, city->edge_count, band.north);
    size_t first_node = first_north_of(city, measure_node, city->node_count, band.south - 1);
    while (begin < end && city->ends[2 * begin + 1] < first_node)
        begin++;
    if (begin >= end)
        return band;
    uint32_t northmost = 0;
    for (size_t edge = begin; edge < end; edge++)
        northmost = MAX(northmost, city->ends[2 * edge + 1]);
    return (Band){MIN(band.south, measure_edge(city, begin).low[1]) - 1,
                  MAX(band.north, measure_node(city, northmost).low[1])};
}

static IdList find_edges_touching(Context *context, const City *city, Measure *measure, Extent extent) {
    double south = band_of_edges(city, (Band){extent.low[1], extent.high[1]}).south;
    return search_items(context,
                        (ItemSearch){city, measure, extent,
                                     first_north_of(city, measure_edge, city->edge_count, south),
                                     first_north_of(city, measure_edge, city->edge_count, extent.high[1])});
}

static IdList find_edges(Context *context, const City *city, Extent extent) {
    IdList near = find_edges_touching(context, city, measure_edge, extent);
    for (size_t at = 0; at < near.count; at++)
        extent = extent_join(extent, extent_widen(measure_edge(city, near.items[at]), FAN_MARGIN));
    context_free(context, near.items);
    return find_edges_touching(context, city, measure_edge, extent);
}

// Where bisection by their own places is sure to pass all the lots in an extent. A job that grew from another
// lists the lots that it kept before its own, so all of them are searched.
static Band band_of_lots(const City *city, Extent extent) {
    if (city->junctions)
        return (Band){-INFINITY, INFINITY};
    Band edges = band_of_edges(city, (Band){extent.low[1] - LOT_REACH, extent.high[1] + LOT_REACH});
    return (Band){edges.south - LOT_REACH, edges.north + LOT_REACH};
}

static PlotLists find_plots(Context *context, const City *city, Extent extent) {
    IdList blocks = find_items(context, city, measure_block, city->block_count, extent,
                               (Band){extent.low[1] - LOOK_BACK, extent.high[1]});
    return (PlotLists){blocks, find_items(context, city, measure_building, city->buildings.count, extent,
                                          band_of_lots(city, extent))};
}

static int compare_ids(const void *one, const void *other) {
    uint32_t first = *(const uint32_t *)one, second = *(const uint32_t *)other;
    return (first > second) - (first < second);
}

static void put_in_order(IdList *list) {
    if (list->count == 0)
        return;
    qsort(list->items, list->count, sizeof *list->items, compare_ids);
    size_t kept = 1;
    for (size_t at = 1; at < list->count; at++)
        if (list->items[at] != list->items[kept - 1])
            list->items[kept++] = list->items[at];
    list->count = kept;
}

// ROAD_NONE if the list lacks it.
static uint32_t place_in(IdList list, uint32_t id) {
    size_t low = 0;
    for (size_t count = list.count; count > 1; count -= count / 2)
        low += list.items[low + count / 2] <= id ? count / 2 : 0;
    return list.count > 0 && list.items[low] == id ? (uint32_t)low : ROAD_NONE;
}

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
        ids[at] = place_in(list, ids[at]);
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
        while ((place = place_in(edges, after / 2)) == ROAD_NONE)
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
        put_in_order(&nodes);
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
        extent = extent_join(extent, measure_edge(host, edge));
    return extent;
}

static bool covers_world(const City *city, Extent extent) {
    return extent.low[0] <= 0 && extent.low[1] <= 0 && extent.high[0] >= city->width &&
           extent.high[1] >= city->height;
}

CityExcerpt city_excerpt(Context *context, const City *city, Extent extent, const PlotLists *plots) {
    if (covers_world(city, extent))
        return (CityExcerpt){city_import(context, city, ALL_ARRAYS | ALL_MAPS), NULL, extent};
    PlotLists found = plots ? *plots : find_plots(context, city, extent);
    IdList buildings = found.buildings;
    City near = *city;
    keep_graph(context, &near, find_edges(context, city, extent), found.blocks, true);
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
    IdList edges = find_edges_touching(context, city, has_streets ? measure_edge : measure_highway, extent);
    City near = *city;
    keep_graph(context, &near, edges, plots->blocks, false);
    keep_buildings(context, &near, plots->buildings);
    return context_ok(context) ? near : (City){0};
}

// From a sample of the edges in the extent's band of the world.
double city_excerpt_share(const City *city, Extent extent) {
    if (covers_world(city, extent) || city->edge_count == 0)
        return 1;
    extent = extent_widen(extent, city->street_length + FAN_MARGIN);
    size_t begin = first_north_of(city, measure_edge, city->edge_count, extent.low[1]);
    size_t end = first_north_of(city, measure_edge, city->edge_count, extent.high[1]), near = 1;
    size_t stride = (MAX(end, begin) - begin) / SHARE_SAMPLES + 1;
    for (size_t edge = begin; edge < end; edge += stride)
        near += extent_touches(measure_edge(city, edge), extent);
    return MIN((double)(near * stride) / (double)city->edge_count, 1.0);
}

size_t city_excerpt_memory(const City *city, Extent extent) {
    if (covers_world(city, extent))
        return 0;
    double whole =
        BYTES_FOR_AN_EDGE * (double)city->edge_count + BYTES_FOR_A_BUILDING * (double)city->buildings.count;
    size_t bits = MAX(city->edge_count, city->buildings.count) + SEARCH_CHUNK;
    return (size_t)(city_excerpt_share(city, extent) * whole) + bits / 8;
}

size_t city_sketch_memory(const City *city, Extent extent, bool has_blocks, bool has_buildings) {
    double whole = (has_blocks ? 2 : 1) * BYTES_FOR_A_SKETCHED_EDGE * (double)city->edge_count +
                   (has_buildings ? BYTES_FOR_A_BUILDING * (double)city->buildings.count : 0);
    size_t bits = MAX(city->edge_count, city->buildings.count) + SEARCH_CHUNK;
    return (size_t)(city_excerpt_share(city, extent) * whole) + bits / 8;
}
