// Where a route wants to go. Its tip runs down the field of kernels/route/field.h, and ends at home or on the
// first road that it meets, which leads there too.
//
// The tip's goal is a cell some way ahead. It bends toward that on an arc, which smooths the field's steps
// into curves. The goal moves on only while the tip could go straight to it, so no corner is cut through an
// obstacle or up a cliff.
#pragma once

#include "kernels/road/artery.h"
#include "kernels/road/crossing.h"
#include "kernels/road/fit.h"
#include "kernels/road/hill.h"

#define ROUTE_SIGHT_CELLS 2.0F   // the goal is kept so many cells ahead, and a segment more
#define ROUTE_MOST_ADVANCES 16   // of the goal in one round
#define ROUTE_NEAR_STEPS 2.5F    // short steps; a tip cannot turn toward a goal that is nearer than this
#define ROUTE_PATIENCE 6.0F      // a tip that has gone so many times its sight toward one goal is lost
#define ROUTE_SEGMENT_TURN 0.2F  // radians; a segment on a tighter arc is shortened
#define ROUTE_MEANDER_STEPS 4.5F // segments in one swing
#define ROUTE_ON_COURSE 0.966F   // the cosine of 15 degrees
#define ROUTE_ROOM 0.7F          // of a segment; a route joins a road that runs nearer than this beside it
#define ROUTE_JOIN_STEPS 4.0F    // short steps to the furthest road that a route joins when it is stuck

// A route's wishes, in the order in which it tries them. The last two kinds are each a fan of headings.
enum {
    ROUTE_FAN = 9,
    ROUTE_CURVES = 0,
    ROUTE_GOES_STRAIGHT,
    ROUTE_EDGES_ON, // by the first heading of a fan that the ground allows
    ROUTE_JOINS,    // any road that is near
    ROUTE_CREEPS = ROUTE_JOINS + ROUTE_FAN,
    ROUTE_ATTEMPTS = ROUTE_CREEPS + ROUTE_FAN,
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

// Whether a segment ends at the centre of the route's place. A route to the roads ends only by joining one.
KERNEL_FN bool route_arrives(const GrowthArgs *a, const Tip *tip, Spot end) {
    return tip->flags & TIP_HOME_AHEAD && spot_equal(tip->goal, a->places[tip->town].at) &&
           spot_distance(end, tip->goal) < a->rules.min_length;
}

// If water lies before the goal, aims the wish at a bridge near that line, or makes it that bridge.
KERNEL_FN bool route_try_bridge(const GrowthArgs *a, Squad squad, const Tip *tip, float distance,
                                Wish *wish) {
    Crossing crossing = {0, 0};
    if (!raster_touches(&a->ground.maps[MAP_WATER], tip->at, tip->goal, 0) ||
        !artery_find_crossing(a, squad, tip->at, distance, ROUTE_FAN, &wish->heading, &crossing))
        return false;
    artery_approach_bridge(&a->rules, crossing, wish);
    return true;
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

// In town a route runs straight until it is well off its way. In the country lesser roads wind more. Both do
// so only where the goal is far enough away to show that there is room.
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

// The field's cells are too coarse to show every slope. A tip that is digging in turns toward the contours.
KERNEL_FN Vec route_keep_to_ground(const GrowthArgs *a, const Tip *tip, Vec toward) {
    const Node *node = &a->nodes[tip->node];
    float above = 0.01F * (float)(node->z - ground_height(&a->ground, node->at));
    Vec slope = ground_smooth_slope(&a->ground, spot_metres(tip->at));
    float grade = vec_dot(slope, toward), most = HILL_GRADE_SHARE * a->rules.max_grade;
    if (fabsf(above) < HILL_SPARE_EARTHWORK || grade * above > 0 || fabsf(grade) < most)
        return toward;
    return hill_heading(slope, tip->heading, grade < 0 ? -most : most);
}

// The wishes of a tip that cannot make for its goal.
KERNEL_FN void route_feel_way(const GrowthArgs *a, const Tip *tip, Vec toward, Wish *wish) {
    const Vec apart = {0.924F, 0.383F}; // 22.5 degrees
    wish->length = rules_short_step(&a->rules);
    wish->must_join = tip->refusals >= ROUTE_JOINS && tip->refusals < ROUTE_CREEPS;
    wish->reach = (wish->must_join ? ROUTE_JOIN_STEPS : 1) * wish->length;
    if (tip->refusals >= ROUTE_JOINS) {
        wish->heading = vec_fan(toward, (tip->refusals - ROUTE_JOINS) % ROUTE_FAN, apart);
        return;
    }
    for (int place = 0; place < ROUTE_FAN; place++) {
        wish->heading = vec_fan(toward, place, apart);
        if (fit_ground_is_open(a, tip, wish, wish->heading, wish->length))
            return;
    }
}

// Returns false if the tip ends here.
KERNEL_FN bool route_wish(const GrowthArgs *a, Squad squad, Tip *tip, Wish *wish) {
    const Rules *rules = &a->rules;
    int attempt = tip->refusals;
    if (attempt == ROUTE_CURVES)
        route_advance_goal(a, tip);
    Vec to_goal = spot_to(tip->at, tip->goal), toward = vec_unit(to_goal, tip->heading);
    float distance = vec_length(to_goal), shortest = rules_short_step(rules);
    const Node *node = &a->nodes[tip->node];
    if (attempt == ROUTE_ATTEMPTS || route_arrives(a, tip, tip->at) ||
        (node->degree > 1 && node_has_road_toward(node, toward)) ||
        tip->astray > ROUTE_PATIENCE * route_sight(a) + rules->max_bridge)
        return false;
    wish->is_on_slope = ground_is_steep(&a->ground, spot_metres(tip->at), rules->max_grade);
    wish->earthwork = MOST_EARTHWORK;
    if (attempt >= ROUTE_EDGES_ON) {
        route_feel_way(a, tip, toward, wish);
        return true;
    }
    float usual = MAX(class_rules((RoadClass)tip->road_class).step * rules->highway_length, shortest);
    wish->length = wish->is_on_slope ? MIN(usual, HILL_STEP * shortest) : usual;
    wish->reach = wish->length / 2;
    wish->spacing = wish->is_on_slope ? 0 : ROUTE_ROOM * wish->length; // a hairpin's legs lie close together
    wish->may_merge = true;
    wish->may_turn = attempt == ROUTE_GOES_STRAIGHT;
    wish->heading = toward;
    if (route_try_bridge(a, squad, tip, distance, wish))
        return true;
    if (distance < wish->length + shortest && (tip->flags & TIP_HOME_AHEAD || attempt == ROUTE_GOES_STRAIGHT))
        wish->length = MAX(distance, shortest);
    else if (attempt == ROUTE_CURVES)
        route_follow_arc(rules, tip, route_keep_to_ground(a, tip, route_meander(a, tip, toward, distance)),
                         distance, wish);
    return true;
}

KERNEL_FN void route_breed(const GrowthArgs *a, Tip *stem, const Proposal *made, float length, Brood *brood) {
    Node *node = &a->nodes[stem->node];
    if (route_arrives(a, stem, stem->at))
        node->marks = (node->marks | NODE_CENTRE) & ~(uint32_t)NODE_STRANDED;
    bool passes = a->field.passes_existing && node->marks & NODE_EXISTING;
    if ((proposal_joins(made) && !passes) || made->is_last)
        return;
    stem->astray += length;
    if (artery_branch_is_due(stem, a->rules.branching_distance / 2)) {
        node->marks |= NODE_HIGHWAY_BUD;
        stem->since_branch = 0;
    }
    artery_bud_collector(a, stem);
    brood_add(brood, stem);
}
