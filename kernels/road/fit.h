// Turns a tip's wish into a segment that the graph and the ground allow.
//
// The segment ends on the first road that it crosses or nearly reaches, and at a node if one is near. It is
// refused if it makes a sharp junction, or comes within the clearance of a road that it does not join.
//
// Splitting an edge moves it by under a centimetre, and floats round by less still. The clearance is far
// larger than both, so the graph stays planar without exact predicates.
#pragma once

#include "kernels/math/noise.h"
#include "kernels/road/levels.h"

#define FIT_MAX_NEARBY 48
#define FIT_MAX_STREET_DEGREE 4 // a street joins no node that has so many roads already
#define FIT_PARALLEL 0.82F      // the cosine of 35 degrees, the sharpest junction on gentle ground
// The cosine of 27 degrees. Junctions may be sharper on a hillside, where all roads lie near the contours.
#define FIT_SHARPEST_ON_SLOPES 0.89F
#define FIT_MERGE_COSINE 0.766F // of 40 degrees, at which a road joins one that it ran beside
#define FIT_MERGE_SINE 0.643F
#define FIT_SEED_SLACK 0.5F // metres of rounding in a seed's distance to its highway

KERNEL_FN float fit_clearance(const Rules *rules) {
    return 0.5F * rules->min_length;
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
    return MAX(MIN(rules->snap_radius, 0.6F * wish->length), 1.02F * rules->min_length);
}

// Collects the edges near the wish. Returns false if there are too many to hold, since so crowded a place
// needs no more roads.
KERNEL_FN bool fit_gather(const GrowthArgs *a, const Tip *tip, const Wish *wish, Nearby *nearby) {
    float length = wish->length + wish->reach;
    float near = fit_snap_radius(&a->rules, wish) + fit_clearance(&a->rules) + 0.1F;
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
    return fabsf(edge->ends[1].x - edge->ends[0].x) < 0.35F * fabsf(edge->ends[1].y - edge->ends[0].y);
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
    float radius = fit_snap_radius(&a->rules, wish), tight = 1.02F * a->rules.min_length, best = INFINITY;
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
    return MAX(at_from, at_to) > 0.3F * whole && MIN(at_from, at_to) < 0.7F * whole &&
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
    float room = MIN(0.7F * wish->spacing, 0.7F * wish->length);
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

// Also settles the heights of its ends, and whether the segment is a bridge.
KERNEL_FN bool fit_ground_allows(const GrowthArgs *a, const Tip *tip, const Wish *wish, Proposal *proposal) {
    const Ground *ground = &a->ground;
    const Raster *water = &ground->maps[MAP_WATER];
    Spot from = tip->at, to = proposal->end;
    if (!levels_settle(a, tip, wish->earthwork, proposal) ||
        raster_touches(&ground->maps[MAP_BLOCKADES], from, to, ground->margin))
        return false;
    proposal->is_bridge = raster_touches(water, from, to, ground->margin);
    return !proposal->is_bridge ||
           (wish->is_bridge && spot_distance(from, to) <= a->rules.max_bridge &&
            !raster_touches(water, to, to, ground->margin) && raster_touches(water, from, to, 0));
}

// Shortens a wish so that it ends on the world's edge. Returns whether it did.
KERNEL_FN bool fit_clip_to_world(const Ground *ground, Spot from, Wish *wish) {
    Vec low = spot_metres(from), high = spot_to(from, ground->size), heading = wish->heading;
    float room = INFINITY;
    if (heading.x != 0)
        room = (heading.x > 0 ? high.x : -low.x) / heading.x;
    if (heading.y != 0)
        room = MIN(room, (heading.y > 0 ? high.y : -low.y) / heading.y);
    if (room > wish->length + 0.5F * wish->reach)
        return false;
    wish->length = room;
    wish->reach = 0;
    return true;
}

// Looks for a way round an obstacle. It tries ever larger turns to either side, and then the same turns with
// a shorter segment.
KERNEL_FN bool fit_avoid_obstacle(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    const Rules *rules = &a->rules;

    // On a slope the wish has turned already, and much more would make a sharp corner.
    int tries = 1 + (wish->is_on_slope ? OBSTACLE_STEPS : wish->may_turn ? 2 * OBSTACLE_STEPS : 0);
    float shortest = MAX(1.1F * rules->min_length, 0.25F * wish->length), length = wish->length;
    wish->is_bridge = wish->meets_shore = false;
    while (length >= shortest) {
        Vec turn = vec(1, 0);
        for (int attempt = 0; attempt < tries; attempt++) {
            turn = attempt % 2 ? vec_rotate(turn, rules->obstacle_step) : turn;
            bool leftward = (attempt + (int)(tip->key & 1)) % 2;
            Vec heading = vec_rotate(wish->heading, vec(turn.x, leftward ? turn.y : -turn.y));
            Proposal trial;
            trial.node = trial.split = ROAD_NONE;
            trial.end = ground_clamp(&a->ground, spot_move(tip->at, vec_scale(heading, length)));
            if (fit_ground_allows(a, tip, wish, &trial)) {
                wish->heading = heading;
                wish->length = length;
                return true;
            }
        }
        length *= 0.55F;
    }
    return false;
}

// If the wish would meet a road at a slant, turns it toward a right angle with that road. Returns whether it
// did.
KERNEL_FN bool fit_meet_squarely(const Tip *tip, const Nearby *nearby, const Landing *landing, Wish *wish) {
    if (landing->crossed < 0 || landing->node != ROAD_NONE || tip->flags & (TIP_BRANCH | TIP_CUL_DE_SAC))
        return false;
    const NearEdge *edge = &nearby->edges[landing->crossed];
    const Vec ahead = {1, 0};
    Vec square = vec_facing(vec_unit(vec_left(vec_sub(edge->ends[1], edge->ends[0])), ahead), ahead);
    wish->heading = vec_rotate(vec_blend(ahead, square, 0.6F), wish->heading);
    return true;
}

// The nearest point to `point` on an edge that the tip does not stand on, and that edge's direction. Returns
// false if there is none. Edges that tie do so at their common node, and the one more to the left wins.
KERNEL_FN bool fit_find_nearest(const Tip *tip, const Nearby *nearby, Vec point, Vec *nearest, Vec *along) {
    float least = INFINITY;
    for (int i = 0; i < nearby->count; i++) {
        const NearEdge *edge = &nearby->edges[i];
        Vec place = segment_nearest(edge->ends[0], edge->ends[1], point), gap = vec_sub(place, point);
        Vec direction = vec_facing(vec_unit(vec_sub(edge->ends[1], edge->ends[0]), vec(1, 0)), vec(1, 0));
        float distance = vec_dot(gap, gap);
        bool wins_tie = direction.y > along->y || (direction.y == along->y && vec_precedes(place, *nearest));
        if (edge->is_own || near_edge_has(edge, tip->node) || distance > least ||
            (distance == least && !wins_tie))
            continue;
        least = distance;
        *nearest = place;
        *along = direction;
    }
    return least < INFINITY;
}

// Aims the wish at the road that is in its way, so that it joins it. Returns whether it did.
KERNEL_FN bool fit_merge(const Rules *rules, const Tip *tip, const Nearby *nearby, Wish *wish) {
    Vec nearest = vec(0, 0), along = nearest;
    if (!wish->may_merge || !fit_find_nearest(tip, nearby, vec(wish->length / 2, 0), &nearest, &along))
        return false;
    Vec across = vec_facing(vec_left(along), nearest);
    Vec heading = vec_step(vec_scale(along, FIT_MERGE_COSINE), across, FIT_MERGE_SINE);
    wish->length = MAX(vec_dot(nearest, across) / FIT_MERGE_SINE, rules_short_step(rules));
    wish->reach = wish->length;
    wish->heading = vec_rotate(heading, wish->heading);
    wish->spacing = 0;
    wish->must_join = true;
    wish->is_bridge = wish->meets_shore = false;
    return true;
}

// Whether a road leaves the node at well under a right angle to the line back to a place.
KERNEL_FN bool node_has_road_back(const Node *node, Spot from) {
    const Vec aside = {0.643F, 0.766F}; // 50 degrees
    Vec back = spot_to(node->at, from);
    return node_has_road_toward(node, vec_rotate(back, aside)) ||
           node_has_road_toward(node, vec_rotate(back, vec(aside.x, -aside.y)));
}

// A street joins no crowded junction, makes no sharp corner with a dead end, and in town only some
// residential streets may join a main road. In a village or on a hillside they have no other way, and in a raster they all run through.
KERNEL_FN bool fit_is_welcome(const GrowthArgs *a, const Tip *tip, const Proposal *proposal) {
    if (stage_builds_highways(a->stage) || !proposal_joins(proposal))
        return true;
    bool snaps = proposal->node != ROAD_NONE;
    if (snaps && a->nodes[proposal->node].degree >= FIT_MAX_STREET_DEGREE)
        return false;
    if (snaps && a->nodes[proposal->node].degree == 1 &&
        node_has_road_back(&a->nodes[proposal->node], tip->at))
        return false;
    if (a->stage != STAGE_STREETS || a->rules.pattern == PATTERN_RASTER || (snaps && a->nodes[proposal->node].degree > 2) ||
        proposal->is_on_slope || ground_density(&a->ground, spot_metres(proposal->end)) < URBAN_DENSITY)
        return true;
    RoadClass met =
        snaps ? marks_class(a->nodes[proposal->node].marks) : edge_class(a->edges[proposal->split].flags);
    // Every street that comes to the same stretch of road gets the same answer.
    Vec stretch = vec_scale(spot_metres(proposal->end), 1 / a->rules.street_length);
    float chance =
        noise_corner((uint32_t)a->rules.seed + SALT_WELCOME, (int32_t)stretch.x, (int32_t)stretch.y);
    return (1 + chance) / 2 <= class_rules(met).welcome;
}

KERNEL_FN void fit_fill_proposal(const GrowthArgs *a, const Tip *tip, const Wish *wish, const Nearby *nearby,
                                 const Landing *landing, Proposal *proposal) {
    bool snaps = landing->node != ROAD_NONE;
    proposal->node = landing->node;
    proposal->split = !snaps && landing->crossed >= 0 ? nearby->edges[landing->crossed].id : ROAD_NONE;
    proposal->end =
        snaps ? a->nodes[landing->node].at
              : ground_clamp(&a->ground, spot_move(tip->at, vec_scale(wish->heading, landing->end.x)));
    proposal->meets_shore = wish->meets_shore;
    proposal->is_on_slope = wish->is_on_slope;
    proposal->sides = wish->sides;
    proposal->is_square =
        proposal->split != ROAD_NONE && near_edge_is_square(&nearby->edges[landing->crossed]);
}

// Returns whether the tip can build anything. If the wish is refused, it is turned away from whatever refused
// it, or toward it, and tried again.
KERNEL_FN bool fit_segment(const GrowthArgs *a, const Tip *tip, Wish wish, Proposal *proposal) {
    Nearby nearby;
    for (int chances = tip_is_seed(tip) ? 1 : wish.may_merge ? 3 : 2; chances > 0; chances--) {
        proposal->is_last = fit_clip_to_world(&a->ground, tip->at, &wish) || wish.is_last;
        if (wish.length < a->rules.min_length || !fit_gather(a, tip, &wish, &nearby))
            return false;
        Landing landing = fit_find_crossing(tip, &wish, &nearby);
        if (tip_is_seed(tip) && (landing.crossed < 0 || landing.end.x < tip->to_highway - FIT_SEED_SLACK))
            return false; // a seed that meets another road before its own highway may lie in another cell
        fit_snap(a, tip, &wish, &nearby, &landing);
        if (!fit_graph_allows(&a->rules, tip, &wish, &nearby, &landing)) {
            if (fit_meet_squarely(tip, &nearby, &landing, &wish))
                continue;
            if (!fit_merge(&a->rules, tip, &nearby, &wish))
                return false;
            continue;
        }
        fit_fill_proposal(a, tip, &wish, &nearby, &landing, proposal);
        if (!fit_is_welcome(a, tip, proposal) || (wish.must_join && !proposal_joins(proposal)))
            return false;
        if (fit_ground_allows(a, tip, &wish, proposal))
            return true;
        if (wish.must_join || (chances > 1 && !fit_avoid_obstacle(a, tip, &wish)))
            return false;
    }
    return false;
}
