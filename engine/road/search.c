// Nodes are stored from south to north, edges in the order of their southern node, and blocks and lots in the
// order of their edges. So bisection finds the stretch of each list that can reach the window, and only that
// is searched.
#include "engine/road/search.h"

// Metres. An edge is no longer than the longest bridge that may be asked for, and a block that is longer is
// open country, which looks the same without it.
#define LOOK_BACK 10500
#define LOT_REACH 400 // how far from its edge a lot may lie
#define FAN_MARGIN 60 // round the ends of edges, which covers the ramp of an existing bridge
#define SEARCH_CHUNK ((size_t)1 << 12)
#define SHARE_SAMPLES 2048

// The box round one item of a list. Items are in order of its south side, or nearly.
typedef Extent Measure(const City *city, size_t index);

static Extent measure_node(const City *city, size_t node) {
    return extent_around(city->positions[3 * node], city->positions[3 * node + 1]);
}

// A street has a box that touches nothing.
static Extent measure_highway(const City *city, size_t edge) {
    return city->flags[edge] & EDGE_HIGHWAY ? city_edge_extent(city, edge) : extent_empty();
}

static Extent measure_block(const City *city, size_t block) {
    const uint32_t *ring = &city->ring_starts[city->block_starts[block]];
    Extent box = extent_empty();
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
    IdList list = id_list_of_bits(context, search.found, total, search.begin);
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
    size_t begin = first_north_of(city, city_edge_extent, city->edge_count, band.south - LOOK_BACK);
    size_t end = first_north_of(city, city_edge_extent, city->edge_count, band.north);
    size_t first_node = first_north_of(city, measure_node, city->node_count, band.south - 1);
    while (begin < end && city->ends[2 * begin + 1] < first_node)
        begin++;
    if (begin >= end)
        return band;
    uint32_t northmost = 0;
    for (size_t edge = begin; edge < end; edge++)
        northmost = MAX(northmost, city->ends[2 * edge + 1]);
    return (Band){MIN(band.south, city_edge_extent(city, begin).low[1]) - 1,
                  MAX(band.north, measure_node(city, northmost).low[1])};
}

IdList city_find_edges(Context *context, const City *city, Extent extent, bool with_streets) {
    Measure *measure = with_streets ? city_edge_extent : measure_highway;
    double south = band_of_edges(city, (Band){extent.low[1], extent.high[1]}).south;
    return search_items(
        context,
        (ItemSearch){city, measure, extent, first_north_of(city, city_edge_extent, city->edge_count, south),
                     first_north_of(city, city_edge_extent, city->edge_count, extent.high[1])});
}

IdList city_find_edges_around(Context *context, const City *city, Extent extent) {
    IdList near = city_find_edges(context, city, extent, true);
    for (size_t at = 0; at < near.count; at++)
        extent = extent_join(extent, extent_widen(city_edge_extent(city, near.items[at]), FAN_MARGIN));
    context_free(context, near.items);
    return city_find_edges(context, city, extent, true);
}

// Where bisection by their own places is sure to pass all the lots in an extent. A job that grew from another
// lists the lots that it kept before its own, so all of them are searched.
static Band band_of_lots(const City *city, Extent extent) {
    if (city->junctions)
        return (Band){-INFINITY, INFINITY};
    Band edges = band_of_edges(city, (Band){extent.low[1] - LOT_REACH, extent.high[1] + LOT_REACH});
    return (Band){edges.south - LOT_REACH, edges.north + LOT_REACH};
}

PlotLists city_find_plots(Context *context, const City *city, Extent extent) {
    IdList blocks = find_items(context, city, measure_block, city->block_count, extent,
                               (Band){extent.low[1] - LOOK_BACK, extent.high[1]});
    return (PlotLists){blocks, find_items(context, city, measure_building, city->buildings.count, extent,
                                          band_of_lots(city, extent))};
}

// From a sample of the edges in the extent's band of the world.
double city_share_around(const City *city, Extent extent) {
    if (city_is_within(city, extent) || city->edge_count == 0)
        return 1;
    extent = extent_widen(extent, city->street_length + FAN_MARGIN);
    size_t begin = first_north_of(city, city_edge_extent, city->edge_count, extent.low[1]);
    size_t end = first_north_of(city, city_edge_extent, city->edge_count, extent.high[1]), near = 1;
    size_t stride = (MAX(end, begin) - begin) / SHARE_SAMPLES + 1;
    for (size_t edge = begin; edge < end; edge += stride)
        near += extent_touches(city_edge_extent(city, edge), extent);
    return MIN((double)(near * stride) / (double)city->edge_count, 1.0);
}

size_t city_search_memory(const City *city) {
    return (MAX(city->edge_count, city->buildings.count) + SEARCH_CHUNK) / 8;
}
