// What highways and collectors have in common. Both are arteries: long roads that bend to the local pattern,
// keep their distance from roads that run the same way, and leave the world at a right angle to its edge.
#pragma once

#include "kernels/road/crossing.h"
#include "kernels/road/growth_state.h"
#include "kernels/road/pattern.h"

#define ARTERY_PARALLEL 0.8F   // the cosine from which two roads count as running the same way
#define ARTERY_MOST_TURNED 110 // degrees to one side; a road that has turned further is making a loop
#define ARTERY_MOST_TURNED_ON_SHORE 150
#define ARTERY_LOOK_ROUNDS 3       // from one look to the next
#define ARTERY_MEANDER 0.11F       // radians in a segment of ARTERY_USUAL_SEGMENT, at the most
#define ARTERY_USUAL_SEGMENT 80.0F // metres
#define ARTERY_STRAIGHT 0.22F      // noise under this bends no road, so that bends lie between straight runs
#define ARTERY_CUTS_THROUGH 0.906F // the cosine of 25 degrees: the slant from which a highway ignores a grid

// Shares of the spacing between arteries.
#define ARTERY_ROOM_TO_START 0.76F  // that a new one needs at either side, and ahead
#define HIGHWAY_ROOM_TO_CROSS 0.48F // another road, and run on beyond it
#define COLLECTOR_ROOM_TO_CROSS 0.33F
#define ARTERY_ROOM_ON_HILL 0.15F // where all roads run the same way
#define ARTERY_ROOM_TO_GO_ON 0.3F
#define ARTERY_ROOM_ON_SHORE 0.16F
#define ARTERY_SIGHT 0.45F
#define ARTERY_SOONEST_BRANCH 0.6F // and the latest is one spacing further
#define ARTERY_SLIVER 0.1F     // a segment is refused this near to another; artery_keep_apart does the rest
#define ARTERY_EDGE_ROOM 0.35F // from the world's edge, for one that runs along it

// Looking about for other arteries takes longer than all else that a tip does, so they all do it in the same
// few rounds. A new one must look before it starts, and so waits for such a round.
KERNEL_FN bool artery_looks_in(uint32_t round) {
    return round % ARTERY_LOOK_ROUNDS == 1;
}

// Counts the turn that brought a tip to its heading. Returns whether it has turned too far.
KERNEL_FN bool artery_curls(Tip *stem, Vec earlier_heading) {
    Vec turn = vec_in_frame(stem->heading, earlier_heading);
    double degrees = math_atan2(turn.y, turn.x) / MATH_DEGREE;
    stem->turned = (int16_t)(stem->turned + math_round(degrees));
    int most = stem->flags & TIP_SHORE ? ARTERY_MOST_TURNED_ON_SHORE : ARTERY_MOST_TURNED;
    return stem->turned > most || stem->turned < -most;
}

// The chance is drawn again for each segment, so a branch mostly comes in the first half of the range.
KERNEL_FN bool artery_branch_is_due(const Tip *stem, float spacing) {
    return stem->since_branch >= spacing * (ARTERY_SOONEST_BRANCH + tip_chance(stem, CHANCE_SPACING));
}

// Buds come at half the spacing of collectors, so that where one has no room the next may.
KERNEL_FN void artery_bud_collector(const GrowthArgs *a, const Tip *stem) {
    uint32_t segments = (uint32_t)math_round(a->rules.collector_spacing / 2 / a->rules.highway_length);
    if (stem->depth % MAX(segments, 1) == 0)
        a->nodes[stem->node].marks |= NODE_COLLECTOR_BUD;
}

// Looks for a crossing in a fan of headings, from the middle outward, and leaves the first in `heading`.
KERNEL_FN bool artery_find_crossing(const GrowthArgs *a, Squad squad, Spot at, float sight, int fan,
                                    Vec *heading, Crossing *crossing) {
    const Vec apart = {0.985F, 0.174F}; // 10 degrees
    for (int first = 0; first < fan; first += (int)squad.size) {
        int place = first + (int)squad.rank;
        Vec trial = vec_fan(*heading, MIN(place, fan), apart);
        uint32_t finder = squad_first(
            squad, place < fan && crossing_find(&a->ground, a->rules.max_bridge, at, trial, sight, crossing));
        if (finder < squad.size) {
            *heading = squad_take_vec(squad, trial, finder);
            crossing->from = squad_take(squad, crossing->from, finder);
            crossing->to = squad_take(squad, crossing->to, finder);
            return true;
        }
    }
    return false;
}

// Makes the wish the bridge if the tip is on the bank, and else the next segment toward it.
KERNEL_FN void artery_approach_bridge(const Rules *rules, Crossing crossing, Wish *wish) {
    wish->is_bridge = crossing.from < rules_short_step(rules);
    wish->length = wish->is_bridge ? MAX(crossing.to, rules_short_step(rules)) : crossing.from;
    if (!wish->is_bridge && wish->length > rules->highway_length)
        wish->length = MIN(wish->length / 2, rules->highway_length);
    wish->earthwork = MOST_EARTHWORK;
}

// The roads ahead of a tip that run the same way as it does. They are in the tip's frame, with x ahead and y
// to the left.
typedef struct {
    float beside;  // how far the nearest is to the left, or if negative to the right; infinite for none
    Vec loose_end; // the nearest end of one that is coming the other way; x is infinite if there is none
} NearbyArteries;

KERNEL_FN bool is_nearer(Vec point, Vec than) {
    float own = vec_dot(point, point), other = vec_dot(than, than);
    return own < other || (own == other && vec_precedes(point, than));
}

// Gives all the squad's threads the nearest of their points.
KERNEL_FN Vec squad_nearest(Squad squad, Vec point) {
    for (uint32_t apart = 1; apart < squad.size; apart *= 2) {
        Vec other = squad_take_vec(squad, point, squad.rank ^ apart);
        point = is_nearer(other, point) ? other : point;
    }
    return point;
}

KERNEL_FN NearbyArteries artery_find_nearby(const GrowthArgs *a, Squad squad, const Tip *tip, float ahead,
                                            float aside) {
    const float behind = 0.1F * ahead, cone = 0.36F; // a loose end lies within 20 degrees of the heading
    NearbyArteries nearby = {INFINITY, {INFINITY, 0}};
    GridSearch search;
    grid_search_share(&search, &a->grid, box_along(tip->at, tip->heading, 0, ahead, aside), squad);
    while (grid_search_next(&search, &a->grid, a->edges)) {
        Vec from = vec_in_frame(spot_to(tip->at, search.edge.a), tip->heading);
        Vec to = vec_in_frame(spot_to(tip->at, search.edge.b), tip->heading), span = vec_sub(to, from);
        if (span.x * span.x < ARTERY_PARALLEL * ARTERY_PARALLEL * vec_dot(span, span) ||
            MAX(from.x, to.x) < behind || MIN(from.x, to.x) > ahead)
            continue;
        if (span.x < 0 && fabsf(to.y) < cone * to.x && is_nearer(to, nearby.loose_end) &&
            a->nodes[search.edge.to].degree == 1)
            nearby.loose_end = to;
        float beside = (from.y + to.y) / 2;
        if (is_nearer(vec(0, beside), vec(0, nearby.beside)))
            nearby.beside = beside;
    }
    nearby.beside = squad_nearest(squad, vec(0, nearby.beside)).y;
    nearby.loose_end = squad_nearest(squad, nearby.loose_end);
    return nearby;
}

// The direction of a spoke, or of the chord that stays on a ring.
KERNEL_FN Vec artery_radial_heading(Spot centre, const Tip *tip, float length) {
    Vec from_centre = spot_to(centre, tip->at), outward = vec_unit(from_centre, tip->heading);
    Vec arm = vec_nearest_arm(outward, tip->heading);
    if (fabsf(vec_dot(arm, outward)) > 0.5F)
        return arm;
    float sine = length / (2 * MAX(vec_length(from_centre), length));
    return vec_step(vec_scale(arm, sqrtf(1 - sine * sine)), outward, -sine);
}

// `free` is where the road would go if no grid and no rings held here.
KERNEL_FN Vec artery_pattern_heading(const GrowthArgs *a, const Tip *tip, Vec free, float spacing,
                                     float length) {
    const Rules *rules = &a->rules;
    Vec point = spot_metres(tip->at), place = vec_scale(point, 2 / spacing);
    float noise = noise_2d((uint32_t)random_hash(rules->seed, SALT_MEANDER), place.x, place.y);
    float straight_up_to = rules->pattern == PATTERN_MIXED ? 2 * ARTERY_STRAIGHT : ARTERY_STRAIGHT;
    float bend = noise - CLAMP(noise, -straight_up_to, straight_up_to);
    free = vec_rotate(free, vec_of_angle(ARTERY_MEANDER * bend * MIN(length / ARTERY_USUAL_SEGMENT, 2)));

    Zone zone = zone_at(rules, point);
    Place town = a->places[tip->town];
    PatternMix mix = pattern_mix(&a->ground, point, zone_pattern(rules, &a->ground, zone.hash, point, town));
    Vec straight = vec_nearest_arm(zone_axis(rules, &a->ground, zone), tip->heading);
    // In a mixed city, a highway that meets a grid at a slant cuts through it, as old roads do.
    if (rules->pattern == PATTERN_MIXED && a->stage == STAGE_HIGHWAYS &&
        !ground_has_pattern_maps(&a->ground) && vec_dot(straight, tip->heading) < ARTERY_CUTS_THROUGH)
        straight = free;
    Vec sum = vec_step(vec_scale(free, mix.natural), straight, mix.raster);
    return vec_unit(vec_step(sum, artery_radial_heading(town.at, tip, length), mix.radial), tip->heading);
}

KERNEL_FN float artery_room(const GrowthArgs *a, const Tip *tip) {
    if (tip->flags & TIP_SHORE)
        return ARTERY_ROOM_ON_SHORE;
    if (ground_is_steep(&a->ground, spot_metres(tip->at), rules_hillside(&a->rules)))
        return ARTERY_ROOM_ON_HILL;
    if (tip->flags & TIP_BRANCH)
        return tip->depth == 0              ? ARTERY_ROOM_TO_START
               : a->stage == STAGE_HIGHWAYS ? HIGHWAY_ROOM_TO_CROSS
                                            : COLLECTOR_ROOM_TO_CROSS;
    return ARTERY_ROOM_TO_GO_ON;
}

// Steers by the other arteries and the world's edge. Returns false if the tip should end.
KERNEL_FN bool artery_keep_apart(const GrowthArgs *a, Squad squad, const Tip *tip, float spacing,
                                 Wish *wish) {
    const Vec turn = {0.94F, 0.342F}; // 20 degrees
    if (!artery_looks_in(a->counters->round))
        return true;
    bool is_new = tip->flags & TIP_BRANCH, on_shore = tip->flags & TIP_SHORE;
    float room = spacing * artery_room(a, tip);
    NearbyArteries nearby = artery_find_nearby(a, squad, tip, MAX(room, ARTERY_SIGHT * spacing), room);
    Vec out = ground_way_out(&a->ground, tip->at, ARTERY_EDGE_ROOM * spacing);
    bool hugs_edge = !on_shore && vec_dot(out, out) > 0 && fabsf(vec_dot(out, tip->heading)) < 0.5F;
    if (!is_new && nearby.loose_end.x < spacing) {
        Vec toward = vec_unit(nearby.loose_end, vec(1, 0));
        wish->heading = vec_turn_toward(tip->heading, vec_rotate(toward, tip->heading), turn);
        wish->reach = wish->length;
    } else if (fabsf(nearby.beside) < room) {
        if (is_new || (float)tip->depth * wish->length < ARTERY_ROOM_TO_GO_ON * spacing)
            return false;
        if (a->stage == STAGE_COLLECTORS)
            return true; // it keeps to its grid
        Vec toward = vec_scale(vec_left(tip->heading), nearby.beside < 0 ? -1.0F : 1.0F);
        wish->heading = vec_turn_toward(tip->heading, toward, turn);
    } else if (hugs_edge && tip->generation > 0) {
        wish->heading = vec_turn_toward(tip->heading, out, a->rules.goal_turn);
        return !is_new;
    }
    return true;
}

// Begins the wish for an ordinary segment. Returns false if another artery has met the tip.
KERNEL_FN bool artery_begin_wish(const GrowthArgs *a, const Tip *tip, float spacing, Wish *wish) {
    wish->length = MIN(a->rules.highway_length, MAX(spacing / 2, rules_short_step(&a->rules)));
    wish->reach = wish->length / 2;
    wish->spacing = MIN(wish->length / 3, ARTERY_SLIVER * spacing);
    wish->may_turn = true;
    wish->may_merge = !(tip->flags & TIP_BRANCH);
    return tip->flags & TIP_BRANCH || a->nodes[tip->node].degree == 1;
}

KERNEL_FN void artery_branch_both_ways(const Tip *stem, RoadClass road_class, uint32_t delay, Brood *brood) {
    brood_add_branch(brood, stem, vec_left(stem->heading), delay)->road_class = (uint8_t)road_class;
    brood_add_branch(brood, stem, vec_scale(vec_left(stem->heading), -1), delay)->road_class =
        (uint8_t)road_class;
}

// Goes on beyond the road that it has joined, if it finds room there.
KERNEL_FN void artery_cross(const Tip *stem, Brood *brood) {
    Tip *across = brood_add_branch(brood, stem, stem->heading, 0);
    across->flags |= stem->flags & (TIP_TRUNK | TIP_SHORE);
    across->depth = stem->depth;
}
