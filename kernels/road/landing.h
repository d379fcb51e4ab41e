// Where a tip's wish lands among the roads near it, and whether they allow that.
//
// The segment ends on the first road that it crosses or nearly reaches, and at a node if one is near. It is
// refused if it makes a sharp junction, or comes within the clearance of a road that it does not join.
//
// Splitting an edge moves it by under a centimetre, and floats round by less still. The clearance is far
// larger than both, so the graph stays planar without exact predicates.
#pragma once

#include "kernels/road/growth_state.h"

#define FIT_MAX_NEARBY 48
#define FIT_PARALLEL 0.82F // the cosine of 35 degrees, the sharpest junction on gentle ground
// The cosine of 27 degrees. Junctions may be sharper on a hillside, where all roads lie near the contours.
#define FIT_SHARPEST_ON_SLOPES 0.89F
#define FIT_SQUARE 0.35F     // the tangent of 19 degrees, within which a road is met squarely
#define FIT_TIGHT 1.02F      // of min_road_length: the least that is still enough after rounding
#define FIT_ROUNDING 0.1F    // metres
#define FIT_MOST_SNAP 0.6F   // of a segment's length, so that snapping never turns it far
#define FIT_BESIDE_ENDS 0.3F // of a segment at each end, where another road may come close
#define FIT_NODE_ROOM 0.7F   // of the wish's spacing

KERNEL_FN float fit_clearance(const Rules *rules) {
    return rules->min_length / 2;
}

// An edge in the frame of the wish: the tip is the origin, and heads along x.
typedef struct {
    Vec ends[2];
    uint32_t nodes[2];
    uint32_t id;
    bool is_own; // the tip is a route, and built it
} NearEdge;

typedef struct {
    NearEdge edges[FIT_MAX_NEARBY];
    int count;
} Nearby;

// Where the segment ends, in the same frame.
typedef struct {
    Vec end;
    uint32_t node;
    int crossed; // the nearby edge that the wish runs into, or -1
} Landing;

KERNEL_FN float fit_snap_radius(const Rules *rules, const Wish *wish) {
    return MAX(MIN(rules->snap_radius, FIT_MOST_SNAP * wish->length), FIT_TIGHT * rules->min_length);
}

// Collects the edges near the wish. Returns false if there are too many to hold, since so crowded a place
// needs no more roads.
KERNEL_FN bool fit_gather(const GrowthArgs *a, const Tip *tip, const Wish *wish, Nearby *nearby) {
    float length = wish->length + wish->reach;
    float near = fit_snap_radius(&a->rules, wish) + fit_clearance(&a->rules) + FIT_ROUNDING;
    float aside = MAX(near, wish->spacing);
    Box corridor = box_along(tip->at, wish->heading, -near, length + near, aside);
    GridSearch search;
    grid_search_begin(&search, &a->grid, corridor);
    nearby->count = 0;
    while (grid_search_next(&search, &a->grid, a->edges)) {
        Vec from = vec_in_frame(spot_to(tip->at, search.edge.a), wish->heading);
        Vec to = vec_in_frame(spot_to(tip->at, search.edge.b), wish->heading);
        if ((MIN(from.y, to.y) > aside) | (MAX(from.y, to.y) < -aside) | (MAX(from.x, to.x) < -near) |
            (MIN(from.x, to.x) > length + near))
            continue;
        if (nearby->count == FIT_MAX_NEARBY)
            return false;
        bool is_own = a->stage == STAGE_ROUTES && search.edge.flags >> EDGE_ROUTE_SHIFT == tip->route;
        NearEdge edge = {{from, to}, {search.edge.from, search.edge.to}, search.id, is_own};
        nearby->edges[nearby->count++] = edge;
    }
    return true;
}

KERNEL_FN bool near_edge_has(const NearEdge *edge, uint32_t node) {
    return edge->nodes[0] == node || edge->nodes[1] == node;
}

KERNEL_FN bool near_edge_is_square(const NearEdge *edge) {
    return fabsf(edge->ends[1].x - edge->ends[0].x) < FIT_SQUARE * fabsf(edge->ends[1].y - edge->ends[0].y);
}

// Finds the first edge that the wish crosses. The order of the edges cannot matter: two are crossed at the
// same distance only at their common node, and the segment then snaps to that node.
KERNEL_FN Landing fit_find_crossing(const Tip *tip, const Wish *wish, const Nearby *nearby) {
    Landing landing = {{wish->length + wish->reach, 0}, ROAD_NONE, -1};
    for (int i = 0; i < nearby->count; i++) {
        const NearEdge *edge = &nearby->edges[i];
        Vec from = edge->ends[0], to = edge->ends[1];
        if ((from.y < 0) == (to.y < 0) || near_edge_has(edge, tip->node))
            continue;
        float along = from.x + (to.x - from.x) * from.y / (from.y - to.y);
        if (along > 0 && along < landing.end.x) {
            landing.end.x = along;
            landing.crossed = i;
        }
    }
    landing.end.x = landing.crossed < 0 ? wish->length : landing.end.x;
    return landing;
}

// Moves the landing to a node, if one is near enough. A junction or a dead end attracts a road from as far as
// the snap radius. A mere bend does so only if it is too near to leave room for an edge. A node that the
// segment would graze on its way is preferred to both.
KERNEL_FN void fit_snap(const GrowthArgs *a, const Tip *tip, const Wish *wish, const Nearby *nearby,
                        Landing *landing) {
    float radius = fit_snap_radius(&a->rules, wish), tight = FIT_TIGHT * a->rules.min_length, best = INFINITY;
    Vec aim = landing->end;
    for (int i = 0; i < 2 * nearby->count; i++) {
        Vec place = nearby->edges[i / 2].ends[i % 2];
        uint32_t node = nearby->edges[i / 2].nodes[i % 2];
        if (node == tip->node || place.x <= 0 || fabsf(place.y) > radius)
            continue;
        float distance = vec_length(vec_sub(place, aim)), score = distance;
        if (place.x < aim.x - radius && fabsf(place.y) < tight)
            score = place.x - aim.x;
        else if (distance > radius || (distance > tight && a->nodes[node].degree == 2))
            continue;
        if (score < best || (score == best && vec_precedes(place, landing->end))) {
            best = score;
            landing->end = place;
            landing->node = node;
        }
    }
}

KERNEL_FN bool is_sharp(Vec one, Vec other, float cosine) {
    float dot = vec_dot(one, other);
    return dot > 0 && dot * dot > cosine * cosine * vec_dot(one, one) * vec_dot(other, other);
}

KERNEL_FN bool fit_comes_within(Vec end, Vec from, Vec to, float distance) {
    const Vec start = {0, 0};
    float length = vec_length(end), from_side = vec_cross(end, from), to_side = vec_cross(end, to);
    if (MIN(from_side, to_side) > distance * length || MAX(from_side, to_side) < -distance * length)
        return false;
    Vec span = vec_sub(to, from);
    if ((from_side < 0) != (to_side < 0) &&
        (vec_cross(span, from) > 0) != (vec_cross(span, vec_sub(from, end)) > 0))
        return true;
    return segment_is_within(start, end, from, distance) || segment_is_within(start, end, to, distance) ||
           segment_is_within(from, to, start, distance) || segment_is_within(from, to, end, distance);
}

// Whether an edge runs beside the segment, near enough to leave a sliver between them.
KERNEL_FN bool fit_runs_beside(Vec end, Vec from, Vec to, float spacing) {
    Vec span = vec_sub(to, from), middle = vec_scale(end, 0.5F);
    if (!is_sharp(end, vec_facing(span, end), FIT_PARALLEL))
        return false;
    float at_from = vec_dot(from, end), at_to = vec_dot(to, end), whole = vec_dot(end, end);
    return MAX(at_from, at_to) > FIT_BESIDE_ENDS * whole &&
           MIN(at_from, at_to) < (1 - FIT_BESIDE_ENDS) * whole &&
           segment_is_within(from, to, middle, spacing);
}

KERNEL_FN bool fit_edge_allows(const Rules *rules, const Tip *tip, const Wish *wish, const Landing *landing,
                               const NearEdge *edge, bool is_split) {
    const Vec start = {0, 0};
    Vec end = landing->end, from = edge->ends[0], to = edge->ends[1];
    float sharpest = wish->is_on_slope ? FIT_SHARPEST_ON_SLOPES : FIT_PARALLEL;
    if (edge->is_own && (is_split || near_edge_has(edge, landing->node)))
        return false; // that would be a loop
    if (is_split)
        return !is_sharp(end, vec_facing(vec_sub(to, from), end), sharpest);
    bool at_start = near_edge_has(edge, tip->node), at_end = near_edge_has(edge, landing->node);
    if (at_start && is_sharp(end, edge->nodes[0] == tip->node ? to : from, sharpest))
        return false;
    if (at_end && is_sharp(end, vec_sub(end, edge->nodes[0] == landing->node ? to : from), sharpest))
        return false;
    if (at_start || at_end)
        return true;
    if (fit_comes_within(end, from, to, fit_clearance(rules)) ||
        fit_runs_beside(end, from, to, wish->spacing))
        return false;
    // A new node needs room for the roads that will leave it.
    bool end_is_free = landing->node == ROAD_NONE && landing->crossed < 0;
    float room = FIT_NODE_ROOM * MIN(wish->spacing, wish->length);
    return !(end_is_free && segment_is_within(from, to, end, room)) &&
           !(tip_is_seed(tip) && segment_is_within(from, to, start, room));
}

KERNEL_FN bool fit_graph_allows(const Rules *rules, const Tip *tip, const Wish *wish, const Nearby *nearby,
                                const Landing *landing) {
    bool joins = landing->node != ROAD_NONE || landing->crossed >= 0;
    if (joins && (tip->flags & TIP_CUL_DE_SAC || wish->stays_apart))
        return false;
    for (int i = 0; i < nearby->count; i++) {
        bool is_split = landing->node == ROAD_NONE && i == landing->crossed;
        if (!fit_edge_allows(rules, tip, wish, landing, &nearby->edges[i], is_split))
            return false;
    }
    return true;
}
