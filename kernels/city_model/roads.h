// Road surfaces, between the corners of kerbs.h. An edge is the strip between its four corners, and a
// junction the polygon of all its corners, so the surfaces meet without gaps or overlaps. At a cramped node
// the junction is a disc.
//
// Unless they are draped, strips and junctions also have a vertex where the graph crosses from one to the
// other. So the graph lies on them.
#pragma once

#include "kernels/city_model/decks.h"
#include "kernels/city_model/kerbs.h"
#include "kernels/city_model/terrain.h"

#define MAX_JUNCTION_DEGREE 16
#define DISC_CORNERS (MAX_JUNCTION_DEGREE + 1) // more than any other junction has
#define MAX_ROAD_PIECES 512
#define LEAST_ROAD_PIECE 6   // metres
#define LEAST_EMBANKMENT 1.0 // metres
#define EMBANKMENT_DEPTH 8.0 // metres, which is more than any fill

KERNEL_FN double road_height(const Terrain *terrain, KerbPoint place) {
    return terrain->is_draped ? terrain_height(terrain, place.x, place.y) + terrain_clearance(terrain)
                              : place.z;
}

KERNEL_FN uint32_t road_add_vertex(const Terrain *terrain, MeshCursor *cursor, KerbPoint place, double lift) {
    return cursor_vertex(cursor, model_point(place.x, place.y, road_height(terrain, place) + lift), 0);
}

// Existing roads may overlap, and in one plane their colours would flicker.
KERNEL_FN double highway_lift(const City *city, uint32_t edge) {
    const double metres = 0.04;
    return city->junctions && city->flags[edge] & EDGE_HIGHWAY ? metres : 0;
}

KERNEL_FN uint32_t road_pieces(const City *city, const Terrain *terrain, uint32_t edge) {
    double wanted =
        terrain->is_flat ? 0 : city_edge_length(city, edge) / MAX(terrain->step_x, LEAST_ROAD_PIECE);
    return 1 + (uint32_t)MIN(wanted, MAX_ROAD_PIECES);
}

// Whether a road stands so high that it needs sides, as a bridge's ramp does.
KERNEL_FN bool is_embanked(const City *city, uint32_t edge) {
    for (uint32_t half = 2 * edge; half < 2 * edge + 2; half++) {
        const double *node = city_tail(city, half);
        Vec place = vec((float)node[0], (float)node[1]);
        if (node[2] > ground_elevation(&city->ground, place) + LEAST_EMBANKMENT)
            return true;
    }
    return false;
}

KERNEL_FN MeshSize road_size(const City *city, const Terrain *terrain, uint32_t edge) {
    uint32_t pieces = road_pieces(city, terrain, edge);
    MeshSize draped = {2 * pieces + 2, 2 * pieces}, plain = {6, 4}, embanked = {10, 8};
    return terrain->is_draped ? draped : is_embanked(city, edge) ? embanked : plain;
}

// Each end has a vertex on the left, on the graph and on the right. Sides go straight down from those.
KERNEL_FN void road_build_on_graph(const City *city, const Terrain *terrain, MeshCursor *cursor,
                                   uint32_t edge) {
    RoadStrip strip = road_strip(city, edge);
    const KerbPoint top[6] = {
        strip.left[0], kerbs_crossing(city, 2 * edge, strip.left[0], strip.right[0]),     strip.right[0],
        strip.left[1], kerbs_crossing(city, 2 * edge + 1, strip.right[1], strip.left[1]), strip.right[1]};
    uint32_t first = cursor->vertex;
    for (int at = 0; at < 6; at++)
        road_add_vertex(terrain, cursor, top[at], highway_lift(city, edge));
    cursor_quad(cursor, first, first + 1, first + 4, first + 3);
    cursor_quad(cursor, first + 1, first + 2, first + 5, first + 4);
    if (!is_embanked(city, edge))
        return;
    const uint32_t sides[2][2] = {{3, 0}, {2, 5}};
    for (int side = 0; side < 2; side++) {
        uint32_t from = sides[side][0], to = sides[side][1];
        uint32_t foot = road_add_vertex(terrain, cursor, top[from], -EMBANKMENT_DEPTH);
        road_add_vertex(terrain, cursor, top[to], -EMBANKMENT_DEPTH);
        cursor_quad(cursor, first + from, foot, foot + 1, first + to);
    }
}

KERNEL_FN void road_build(const City *city, const Terrain *terrain, MeshCursor *cursor, uint32_t edge) {
    if (!terrain->is_draped) {
        road_build_on_graph(city, terrain, cursor, edge);
        return;
    }
    RoadStrip strip = road_strip(city, edge);
    uint32_t pieces = road_pieces(city, terrain, edge);
    double lift = highway_lift(city, edge);
    for (uint32_t piece = 0; piece <= pieces; piece++) {
        double share = (double)piece / pieces;
        uint32_t left = road_add_vertex(terrain, cursor, kerb_mix(strip.left[0], strip.left[1], share), lift);
        uint32_t right =
            road_add_vertex(terrain, cursor, kerb_mix(strip.right[0], strip.right[1], share), lift);
        if (piece > 0)
            cursor_quad(cursor, left - 2, right - 2, right, left);
    }
}

// A junction belongs to the least half-edge that leaves its node. Highways go before streets, so they have no
// gaps in a model without streets. Returns the number of its corners if it is this half-edge's and of this
// kind, or else 0.
KERNEL_FN uint32_t junction_corners(const City *city, uint32_t first, bool of_highways) {
    if (is_on_highway(city, first) != of_highways || is_in_tunnel(city, first))
        return 0;
    uint32_t degree = 0;
    for (uint32_t half = first; degree == 0 || half != first; half = fan_after(city, half)) {
        bool goes_before = is_on_highway(city, half) == of_highways ? half < first : !of_highways;
        if (goes_before || degree == MAX_JUNCTION_DEGREE)
            return 0;
        degree++;
    }
    return node_is_cramped(city, first) ? DISC_CORNERS : degree >= 3 ? degree : 0;
}

KERNEL_FN bool junction_is_on_graph(const Terrain *terrain, uint32_t corners) {
    return !terrain->is_draped && corners > 0 && corners != DISC_CORNERS;
}

// Off the graph, three corners are a triangle, and more are a fan round their centre.
KERNEL_FN MeshSize junction_size(const Terrain *terrain, uint32_t corners) {
    MeshSize size = {corners > 3 ? corners + 1 : corners, corners == 3 ? 1 : corners};
    MeshSize on_graph = {2 * corners + 1, 2 * corners};
    return junction_is_on_graph(terrain, corners) ? on_graph : size;
}

// Clockwise. The disc is as wide as the widest road.
KERNEL_FN KerbPoint disc_corner(const City *city, uint32_t first, uint32_t corner) {
    double radius = city_half_width(city, first / 2), sine, cosine;
    for (uint32_t half = fan_after(city, first); half != first; half = fan_after(city, half))
        radius = MAX(radius, city_half_width(city, half / 2));
    math_sincos(2 * MATH_PI * corner / DISC_CORNERS, &sine, &cosine);
    return kerb_near(city, first, vec((float)(radius * sine), (float)(radius * cosine)));
}

// A fan round the node, with a vertex in each road's mouth and one at the corner to its right.
KERNEL_FN void junction_build_on_graph(const City *city, const Terrain *terrain, MeshCursor *cursor,
                                       uint32_t half, uint32_t corners, double lift) {
    uint32_t node = road_add_vertex(terrain, cursor, kerb_near(city, half, vec(0, 0)), lift);
    KerbPoint left = kerb_between(city, fan_before(city, half), half);
    for (uint32_t side = 0; side < corners; side++, half = fan_after(city, half)) {
        KerbPoint right = kerb_between(city, half, fan_after(city, half));
        road_add_vertex(terrain, cursor, kerbs_crossing(city, half, left, right), lift);
        road_add_vertex(terrain, cursor, right, lift);
        left = right;
    }
    for (uint32_t at = 0; at < 2 * corners; at++)
        cursor_triangle(cursor, node, node + 1 + (at + 1) % (2 * corners), node + 1 + at);
}

KERNEL_FN void junction_build(const City *city, const Terrain *terrain, MeshCursor *cursor, uint32_t half,
                              uint32_t corners) {
    uint32_t base = cursor->vertex;
    double lift = corners > 0 ? deck_lift(city, half) + highway_lift(city, half / 2) : 0;
    if (junction_is_on_graph(terrain, corners)) {
        junction_build_on_graph(city, terrain, cursor, half, corners, lift);
        return;
    }
    KerbPoint centre = {0, 0, 0};
    for (uint32_t side = 0; side < corners; side++, half = fan_after(city, half)) {
        KerbPoint corner = corners == DISC_CORNERS ? disc_corner(city, half, side)
                                                   : kerb_between(city, half, fan_after(city, half));
        road_add_vertex(terrain, cursor, corner, lift);
        centre = kerb_mix(centre, corner, 1.0 / (side + 1));
    }
    if (corners == 3)
        cursor_triangle(cursor, base + 2, base + 1, base);
    if (corners <= 3)
        return;
    road_add_vertex(terrain, cursor, centre, lift);
    for (uint32_t side = 0; side < corners; side++)
        cursor_triangle(cursor, base + corners, base + (side + 1) % corners, base + side);
}
