#include "api/types/road/osm_ways.h"

#include "engine/road/gazetteer/attributes.h"

#include <string.h>

#define OSM_MAX_WAY 1999 // edges, since a way may have 2000 nodes
#define MOST_STRAY 0.01  // metres from a straight line, which is as far as rounding puts a crossing

int osm_layer(const City *city, uint32_t edge) {
    const GivenRoad *given = city_given_road(city, edge);
    if (given && given->layer)
        return given->layer;
    return city->flags[edge] & EDGE_BRIDGE ? 1 : city->flags[edge] & EDGE_TUNNEL ? -1 : 0;
}

// The edges of a way have the same class and name already.
static bool have_same_tags(const City *city, uint32_t half, uint32_t other_half) {
    uint32_t edge = half / 2, other = other_half / 2;
    return !((city->flags[edge] ^ city->flags[other]) & (EDGE_BRIDGE | EDGE_TUNNEL)) &&
           city_edge_speed(city, edge) == city_edge_speed(city, other) &&
           city_edge_lanes(city, edge) == city_edge_lanes(city, other) &&
           osm_layer(city, edge) == osm_layer(city, other) &&
           city_half_traffic(city, half) == city_half_traffic(city, other_half);
}

typedef struct {
    const City *city;
    WayVisitor *visit;
    void *state;
} StretchCutter;

static void cut_way(void *state, WayPiece piece) {
    const StretchCutter *cutter = state;
    for (size_t first = 0, end = 0; first < piece.count; first = end) {
        while (end < piece.count && have_same_tags(cutter->city, piece.halves[first], piece.halves[end]))
            end++;
        cutter->visit(cutter->state, (WayPiece){piece.halves + first, end - first, piece.anchor});
    }
}

void osm_visit_stretches(Context *context, const City *city, WayVisitor *visit, void *state) {
    city_visit_ways(context, city, OSM_MAX_WAY, cut_way, &(StretchCutter){city, visit, state});
}

typedef struct {
    const City *city;
    OsmCrossings crossings;
} CrossingFinder;

// Lets the road of this half-edge name the node that it leaves, from both sides.
static void add_stop(CrossingFinder *finder, uint32_t half) {
    const City *city = finder->city;
    OsmCrossings *crossings = &finder->crossings;
    uint32_t node = city->ends[half];
    if (city_is_junction(city, node) || crossings->stops[half] != 0)
        return;
    crossings->stops[half] = crossings->stops[city_half_opposite(city, half)] =
        ++crossings->name_counts[node];
}

static bool strays(const double *from, const double *point, const double *to) {
    double x = to[0] - from[0], y = to[1] - from[1];
    return fabs(x * (point[1] - from[1]) - y * (point[0] - from[0])) >= MOST_STRAY * sqrt(x * x + y * y);
}

static void find_stops(void *state, WayPiece stretch) {
    CrossingFinder *finder = state;
    const City *city = finder->city;
    const double *named = city_tail(city, stretch.halves[0]);
    add_stop(finder, stretch.halves[0]);
    for (size_t i = 1; i < stretch.count; i++) {
        uint32_t half = stretch.halves[i];
        if (city_is_junction(city, city->ends[half]) ||
            strays(named, city_tail(city, half), city_tail(city, half ^ 1))) {
            add_stop(finder, half);
            named = city_tail(city, half);
        }
    }
    add_stop(finder, stretch.halves[stretch.count - 1] ^ 1);
}

OsmCrossings osm_find_crossings(Context *context, const City *city) {
    uint32_t *block = city->junctions ? context_alloc_host(context, osm_crossings_memory(city), 1) : NULL;
    if (!block)
        return (OsmCrossings){0};
    memset(block, 0, osm_crossings_memory(city));
    CrossingFinder finder = {city, {block, block + 2 * city->edge_count}};
    osm_visit_stretches(context, city, find_stops, &finder);
    return finder.crossings;
}

size_t osm_crossings_memory(const City *city) {
    return city->junctions ? (2 * city->edge_count + city->node_count) * sizeof(uint32_t) : 0;
}
