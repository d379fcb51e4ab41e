// Where a route wants to go. Its tip runs down the field of kernels/route/field.h, and ends at home or on the
// first road that it meets, which leads there too.
//
// The tip's goal is a cell some way ahead. It bends toward that on an arc, which smooths the field's steps
// into curves. The goal moves on only while the tip could go straight to it, so no corner is cut through an
// obstacle or up a cliff.
#pragma once

#include "kernels/road/artery.h"
#include "kernels/road/crossing.h"
#include "kernels/road/hill.h"

#define ROUTE_SIGHT_CELLS 2.0F   // the goal is kept so many cells ahead, and a segment more
#define ROUTE_MOST_ADVANCES 16   // of the goal in one round
#define ROUTE_NEAR_STEPS 2.5F    // short steps; a tip cannot turn toward a goal that is nearer than this
#define ROUTE_PATIENCE 6.0F      // a tip that has gone so many times its sight toward one goal is lost
#define ROUTE_SEGMENT_TURN 0.2F  // radians; a segment on a tighter arc is shortened
#define ROUTE_MEANDER_STEPS 5.0F // segments in one swing
#define ROUTE_ON_COURSE 0.966F // the cosine of 15 degrees
#define ROUTE_BRIDGE_TRIES 5     // headings, 12 degrees apart

// A route's wishes, in the order in which it tries them.
enum {
    ROUTE_CURVES,
    ROUTE_GOES_STRAIGHT,
    ROUTE_CREEPS,
    ROUTE_ATTEMPTS,
};

KERNEL_FN float route_sight(const GrowthArgs *a) {
    return ROUTE_SIGHT_CELLS * terrain_cell_size(&a->field.terrain) + a->rules.highway_length;
}

KERNEL_FN bool route_can_see(const GrowthArgs *a, const Tip *tip, Spot place) {
    float rise = 0.01F * fabsf((float)(ground_height(&a->ground, place) - a->nodes[tip->node].z));
    return rise <= a->field.steepest * vec_length(spot_to(tip->at, place)) &&
           ground_is_clear(&a->ground, tip->at, place, route_margin(&a->ground));
}

KERNEL_FN void route_advance_goal(const GrowthArgs *a, Tip *tip) {
    const RouteField *field = &a->field;
    for (int advance = 0; advance < ROUTE_MOST_ADVANCES && !(tip->flags & TIP_HOME_AHEAD); advance++) {
        float distance = vec_length(spot_to(tip->at, tip->goal));
        if (distance > route_sight(a))
            return;
        uint32_t cell = terrain_cell_at(&field->terrain, tip->goal);
        uint64_t way = field->ways[cell];
        Spot next = way_is_home(way) ? field_source_spot(field, a->edges, way_source(way), tip->goal)
                                     : terrain_centre(&field->terrain, field_homeward(field, cell));
        if (distance > ROUTE_NEAR_STEPS * rules_short_step(&a->rules) && !route_can_see(a, tip, next))
            return;
        tip->goal = next;
        tip->astray = 0;
        tip->flags |= way_is_home(way) ? TIP_HOME_AHEAD : 0;
    }
}

KERNEL_FN bool route_arrives(const GrowthArgs *a, const Tip *tip, Spot end) {
    return tip->flags & TIP_HOME_AHEAD && spot_distance(end, tip->goal) < rules_short_step(&a->rules);
}

// If water lies before the goal, aims the wish at the shortest bridge near that line, or makes it that
// bridge.
KERNEL_FN bool route_try_bridge(const GrowthArgs *a, const Tip *tip, Vec toward, float distance, Wish *wish) {
    const Ground *ground = &a->ground;
    const Vec apart = {0.978F, 0.208F};
    if (!raster_touches(&ground->maps[MAP_WATER], tip->at, tip->goal, 0))
        return false;
    Crossing best = {0, INFINITY};
    Vec turn = vec(1, 0);
    for (int attempt = 0; attempt < ROUTE_BRIDGE_TRIES && best.to == INFINITY; attempt++) {
        turn = attempt % 2 ? vec_rotate(turn, apart) : turn;
        Vec heading = vec_rotate(toward, vec(turn.x, attempt % 2 ? turn.y : -turn.y));
        Crossing crossing = {0, 0};
        if (crossing_find(ground, a->rules.max_bridge, tip->at, heading, distance, &crossing)) {
            best = crossing;
            wish->heading = heading;
        }
    }
    if (best.to < INFINITY)
        artery_approach_bridge(&a->rules, best, wish);
    return best.to < INFINITY;
}

// Takes one segment of the arc that leaves along the tip's heading and passes through a point.
KERNEL_FN void route_follow_arc(const Rules *rules, const Tip *tip, Vec toward, float distance, Wish *wish) {
    Vec local = vec_in_frame(toward, tip->heading);
    float curvature = local.x > 0 ? 2 * fabsf(local.y) / distance : 1 / rules->min_length;
    if (curvature * wish->length > ROUTE_SEGMENT_TURN)
        wish->length = MAX(ROUTE_SEGMENT_TURN / curvature, rules_short_step(rules));
    Vec turn = vec_of_angle(MIN(curvature * wish->length, MATH_PI / 4));
    wish->heading = vec_turn_toward(tip->heading, toward, turn);
}

// In town a route runs straight until it is well off its way. In the country lesser roads wind more. Both do so only where the goal is far enough away to show that there is room.
KERNEL_FN Vec route_meander(const GrowthArgs *a, const Tip *tip, Vec toward, float distance) {
    ClassRules own = class_rules((RoadClass)tip->road_class);
    if (distance < route_sight(a))
        return toward;
    if (ground_density(&a->ground, spot_metres(tip->at)) > URBAN_DENSITY)
        return vec_dot(toward, tip->heading) > ROUTE_ON_COURSE ? tip->heading : toward;
    Vec place =
        vec_scale(spot_metres(tip->at), 1 / (ROUTE_MEANDER_STEPS * own.step * a->rules.highway_length));
    float noise = noise_fractal((uint32_t)random_hash(a->rules.seed, SALT_MEANDER), place.x, place.y, 2);
    return vec_rotate(toward, vec_of_angle(own.meander * noise));
}

// Returns false if the tip ends here.
KERNEL_FN bool route_wish(const GrowthArgs *a, Tip *tip, int attempt, Wish *wish) {
    const Rules *rules = &a->rules;
    if (attempt == ROUTE_CURVES)
        route_advance_goal(a, tip);
    Vec to_goal = spot_to(tip->at, tip->goal), toward = vec_unit(to_goal, tip->heading);
    float distance = vec_length(to_goal), shortest = rules_short_step(rules);
    bool is_joined = a->nodes[tip->node].degree > 1 && node_has_road_toward(&a->nodes[tip->node], toward);
    if (attempt == ROUTE_ATTEMPTS || is_joined ||
        tip->astray > ROUTE_PATIENCE * route_sight(a) + rules->max_bridge)
        return false;
    wish->is_on_slope = ground_is_steep(&a->ground, spot_metres(tip->at), rules->max_grade);
    float usual = MAX(class_rules((RoadClass)tip->road_class).step * rules->highway_length, shortest);
    wish->length = wish->is_on_slope ? MIN(usual, HILL_STEP * shortest) : usual;
    wish->reach = wish->length / 2;
    // The legs of a hairpin lie close together.
    wish->spacing = wish->is_on_slope ? 0 : 0.7F * wish->length;
    wish->earthwork = MOST_EARTHWORK;
    wish->may_merge = true;
    wish->may_turn = attempt != ROUTE_CURVES;
    wish->heading = toward;
    if (attempt != ROUTE_CREEPS && route_try_bridge(a, tip, toward, distance, wish))
        return true;
    bool is_near = distance < wish->length + shortest;
    if (attempt == ROUTE_CREEPS)
        wish->length = shortest;
    else if (is_near && (tip->flags & TIP_HOME_AHEAD || attempt == ROUTE_GOES_STRAIGHT))
        wish->length = MAX(distance, shortest);
    else if (attempt == ROUTE_CURVES)
        route_follow_arc(rules, tip, route_meander(a, tip, toward, distance), distance, wish);
    return true;
}

KERNEL_FN void route_breed(const GrowthArgs *a, Tip *stem, const Proposal *made, float length, Brood *brood) {
    Node *node = &a->nodes[stem->node];
    if (route_arrives(a, stem, stem->at) && spot_equal(stem->goal, a->places[stem->town].at))
        node->marks = (node->marks | NODE_CENTRE) & ~(uint32_t)NODE_STRANDED;
    if (proposal_joins(made) || made->is_last)
        return;
    stem->astray += length;
    if (artery_branch_is_due(stem, a->rules.branching_distance / 2)) {
        node->marks |= NODE_HIGHWAY_BUD;
        stem->since_branch = 0;
    }
    artery_bud_collector(a, stem);
    brood_add(brood, stem);
}
