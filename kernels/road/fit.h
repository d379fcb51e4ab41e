// Turns a tip's wish into a segment that the graph and the ground allow. landing.h asks the graph, and
// levels.h settles the heights. A wish that is refused is bent, and tried again.
#pragma once

#include "kernels/math/noise.h"
#include "kernels/road/landing.h"
#include "kernels/road/levels.h"

#define FIT_MAX_STREET_DEGREE 4 // a street joins no node that has so many roads already
#define FIT_MERGE_COSINE 0.766F // of 40 degrees, at which a road joins one that it ran beside
#define FIT_MERGE_SINE 0.643F
#define FIT_SQUARING 0.6F    // of the way to a right angle that a road turns to meet another
#define FIT_SHORTENING 0.55F // of its length that a blocked segment tries next
#define FIT_SEED_SLACK 0.5F  // metres of rounding in a seed's distance to its artery

// Also settles the heights of its ends, and whether the segment is a bridge.
KERNEL_FN bool fit_ground_allows(const GrowthArgs *a, const Tip *tip, const Wish *wish, Proposal *proposal) {
    const Ground *ground = &a->ground;
    const Raster *water = &ground->maps[MAP_WATER];
    Spot from = tip->at, to = proposal->end;
    if (!levels_settle(a, tip, wish->earthwork, proposal) ||
        ground_is_barred(ground, from, to, ground->margin))
        return false;
    proposal->is_bridge = raster_touches(water, from, to, ground->margin);
    return !proposal->is_bridge ||
           (wish->is_bridge && spot_distance(from, to) <= a->rules.max_bridge &&
            !raster_touches(water, to, to, ground->margin) && raster_touches(water, from, to, 0));
}

// Whether the ground would allow the wish with another heading and length.
KERNEL_FN bool fit_ground_is_open(const GrowthArgs *a, const Tip *tip, const Wish *wish, Vec heading,
                                  float length) {
    Proposal trial;
    trial.node = trial.split = ROAD_NONE;
    trial.end = ground_clamp(&a->ground, spot_move(tip->at, vec_scale(heading, length)));
    return fit_ground_allows(a, tip, wish, &trial);
}

// Shortens a wish so that it ends on the world's edge. Returns whether it did.
KERNEL_FN bool fit_clip_to_world(const Ground *ground, Spot from, Wish *wish) {
    Vec low = spot_metres(from), high = spot_to(from, ground->size), heading = wish->heading;
    float room = INFINITY;
    if (heading.x != 0)
        room = (heading.x > 0 ? high.x : -low.x) / heading.x;
    if (heading.y != 0)
        room = MIN(room, (heading.y > 0 ? high.y : -low.y) / heading.y);
    if (room > wish->length + wish->reach / 2)
        return false;
    wish->length = room;
    wish->reach = 0;
    return true;
}

typedef struct {
    Vec heading;
    float length;
} WayRound;

// The ways round an obstacle, in the order in which they are tried: ever larger turns to either side, and
// then the same turns with ever shorter segments.
KERNEL_FN WayRound fit_way_round(const Rules *rules, const Tip *tip, const Wish *wish, uint32_t number) {
    // On a slope the wish has turned already, and much more would make a sharp corner.
    uint32_t headings = 1 + (wish->is_on_slope ? OBSTACLE_STEPS : wish->may_turn ? 2 * OBSTACLE_STEPS : 0);
    float length = wish->length;
    for (; number >= headings; number -= headings)
        length *= FIT_SHORTENING;
    Vec turn = vec(1, 0);
    for (uint32_t step = 0; step < (number + 1) / 2; step++)
        turn = vec_rotate(turn, rules->obstacle_step);
    bool leftward = (number + tip->key) % 2;
    WayRound way = {vec_rotate(wish->heading, vec(turn.x, leftward ? turn.y : -turn.y)), length};
    return way;
}

// Turns the wish into the first way round that is open. Returns false if the ways grow too short before that.
KERNEL_FN bool fit_avoid_obstacle(const GrowthArgs *a, Squad squad, const Tip *tip, Wish *wish) {
    float shortest = MAX(FIT_TIGHT * a->rules.min_length, wish->length / 4);
    wish->is_bridge = wish->meets_shore = false;
    for (uint32_t number = squad.rank;; number += squad.size) {
        WayRound way = fit_way_round(&a->rules, tip, wish, number);
        bool goes_on = way.length >= shortest && !fit_ground_is_open(a, tip, wish, way.heading, way.length);
        uint32_t last = squad_first(squad, !goes_on);
        if (last < squad.size) {
            wish->heading = squad_take_vec(squad, way.heading, last);
            wish->length = squad_take(squad, way.length, last);
            return wish->length >= shortest;
        }
    }
}

// If the wish would meet a road at a slant, turns it toward a right angle with that road. Returns whether it
// did.
KERNEL_FN bool fit_meet_squarely(const Tip *tip, const Nearby *nearby, const Landing *landing, Wish *wish) {
    if (landing->crossed < 0 || landing->node != ROAD_NONE || tip->flags & (TIP_BRANCH | TIP_CUL_DE_SAC))
        return false;
    const NearEdge *edge = &nearby->edges[landing->crossed];
    const Vec ahead = {1, 0};
    Vec square = vec_facing(vec_unit(vec_left(vec_sub(edge->ends[1], edge->ends[0])), ahead), ahead);
    wish->heading = vec_rotate(vec_blend(ahead, square, FIT_SQUARING), wish->heading);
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

// In town only some residential streets may join a main road. In a village or on a hillside they have no
// other way, and in a raster they all run through.
KERNEL_FN bool fit_class_welcomes(const GrowthArgs *a, RoadClass met, const Proposal *proposal) {
    Vec point = spot_metres(proposal->end);
    if (a->stage != STAGE_STREETS || a->rules.pattern == PATTERN_RASTER || class_rules(met).welcome == 1 ||
        proposal->is_on_slope || ground_density(&a->ground, point) < URBAN_DENSITY)
        return true;
    // Every street that comes to the same stretch of road gets the same answer.
    Vec stretch = vec_scale(point, 1 / a->rules.street_length);
    float chance =
        noise_corner((uint32_t)a->rules.seed + SALT_WELCOME, (int32_t)stretch.x, (int32_t)stretch.y);
    return (1 + chance) / 2 <= class_rules(met).welcome;
}

// No road joins one that is closed. A street joins no crowded junction, and makes no sharp corner with a dead
// end.
KERNEL_FN bool fit_is_welcome(const GrowthArgs *a, const Tip *tip, const Proposal *proposal) {
    if (!proposal_joins(proposal))
        return true;
    uint32_t split = proposal->split == ROAD_NONE ? 0 : a->edges[proposal->split].flags;
    if (edge_is_closed(split) || split & EDGE_FRAGILE ||
        (proposal->node != ROAD_NONE && node_is_closed(&a->nodes[proposal->node])))
        return false;
    if (stage_builds_highways(a->stage))
        return true;
    if (proposal->split != ROAD_NONE)
        return fit_class_welcomes(a, edge_class(split), proposal);
    const Node *node = &a->nodes[proposal->node];
    if (node->degree >= FIT_MAX_STREET_DEGREE || (node->degree == 1 && node_has_road_back(node, tip->at)))
        return false;
    return node->degree > 2 || fit_class_welcomes(a, marks_class(node->marks), proposal);
}

KERNEL_FN void fit_fill_proposal(const GrowthArgs *a, const Tip *tip, const Wish *wish, const Nearby *nearby,
                                 const Landing *landing, Proposal *proposal) {
    bool snaps = landing->node != ROAD_NONE;
    proposal->node = landing->node;
    proposal->split = !snaps && landing->crossed >= 0 ? nearby->edges[landing->crossed].id : ROAD_NONE;
    proposal->end =
        snaps ? a->nodes[landing->node].at
              : ground_clamp(&a->ground, spot_move(tip->at, vec_scale(wish->heading, landing->end.x)));
    // Floats may be off by a few centimetres at the end of a long wish, and an existing road must not move.
    const Edge *split = proposal->split == ROAD_NONE ? NULL : &a->edges[proposal->split];
    if (split && split->flags & EDGE_EXISTING)
        proposal->end = ground_clamp(&a->ground, spot_onto_line(split->a, split->b, proposal->end));
    proposal->meets_shore = wish->meets_shore;
    proposal->is_on_slope = wish->is_on_slope;
    proposal->sides = wish->sides;
    proposal->is_square =
        proposal->split != ROAD_NONE && near_edge_is_square(&nearby->edges[landing->crossed]);
}

// Returns whether the tip can build anything. If the wish is refused, it is turned away from whatever refused
// it, or toward it, and tried again.
KERNEL_FN bool fit_segment(const GrowthArgs *a, Squad squad, const Tip *tip, Wish wish, Proposal *proposal) {
    Nearby nearby;
    for (int chances = tip_is_seed(tip) ? 1 : wish.may_merge ? 3 : 2; chances > 0; chances--) {
        proposal->is_last = fit_clip_to_world(&a->ground, tip->at, &wish) || wish.is_last;
        if (proposal->is_last && a->stage == STAGE_ROUTES)
            return false; // its home is inside the world
        if (wish.length < a->rules.min_length || !fit_gather(a, tip, &wish, &nearby))
            return false;
        Landing landing = fit_find_crossing(tip, &wish, &nearby);
        if (tip_is_seed(tip) && (landing.crossed < 0 || landing.end.x < tip->to_artery - FIT_SEED_SLACK))
            return false; // a seed that meets another road before its own artery may lie in another cell
        fit_snap(a, tip, &wish, &nearby, &landing);
        if (!fit_graph_allows(&a->rules, tip, &wish, &nearby, &landing)) {
            if (!fit_meet_squarely(tip, &nearby, &landing, &wish) &&
                !fit_merge(&a->rules, tip, &nearby, &wish))
                return false;
            continue;
        }
        fit_fill_proposal(a, tip, &wish, &nearby, &landing, proposal);
        if (!fit_is_welcome(a, tip, proposal) || (wish.must_join && !proposal_joins(proposal)))
            return false;
        if (fit_ground_allows(a, tip, &wish, proposal))
            return true;
        if (wish.must_join || (chances > 1 && !fit_avoid_obstacle(a, squad, tip, &wish)))
            return false;
    }
    return false;
}
