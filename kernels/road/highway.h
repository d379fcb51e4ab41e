// Where a highway wants to go, and the tips that it leaves behind.
//
// A highway is an artery that heads for people whom no highway serves yet. At water it builds a bridge or
// follows the shore.
#pragma once

#include "kernels/road/artery.h"
#include "kernels/road/hill.h"
#include "kernels/road/shore.h"

#define HIGHWAY_RAY_SAMPLES 5
#define HIGHWAY_SERVED_WORTH 0.6F   // of people whom a highway serves already
#define HIGHWAY_BACKWARD_WORTH 0.1F // of people who lie beside or behind it
#define HIGHWAY_GOAL_AHEAD 0.5F     // the cosine of 60 degrees; a goal further aside is given up
#define HIGHWAY_WATER_SIGHT 1.3F    // segments
#define HIGHWAY_GOAL_PULL 0.2F      // of the angle to its goal that a segment turns
#define HIGHWAY_ON_COURSE 0.927F    // the cosine of 22 degrees, within which it does not turn
#define HIGHWAY_MOST_ASTRAY 0.6F    // of the branching distance, without a goal or in empty land
#define HIGHWAY_BRIDGE_FAN 3        // headings in which it tries
#define HIGHWAY_BRIDGE_ROOM 0.35F   // of the branching distance, between bridges
// The cosine of 53 degrees: the most that a long bridge may slant to its bank.
#define HIGHWAY_BRIDGE_SLANT 0.6F
#define HIGHWAY_SHORT_BRIDGE 60.0F // metres
#define HIGHWAY_FAR_BANK 150.0F    // metres beyond a bridge, where there must be people
#define HIGHWAY_HALFWAY_WAIT 1.4F  // times as long as it takes to cross a cell

// The rays are numbered from one side of their fan.
KERNEL_FN Vec highway_ray(const Rules *rules, const Tip *tip, uint32_t number) {
    Vec ray = vec_rotate(tip->heading, rules->first_ray);
    for (uint32_t turn = 0; turn < number; turn++)
        ray = vec_rotate(ray, rules->ray_step);
    return ray;
}

// The people whom a ray passes, of whom the near count for more than the far; 0 if they are too few.
KERNEL_FN float highway_weigh_ray(const GrowthArgs *a, const Tip *tip, Vec ray) {
    const Rules *rules = &a->rules;
    const int samples = HIGHWAY_RAY_SAMPLES;
    float sum = 0, total = 0;
    for (int sample = 0; sample < samples; sample++) {
        float distance = (float)math_mix(rules->min_ray, rules->max_ray, sample / (samples - 1.0));
        Vec point = vec_step(spot_metres(tip->at), ray, distance);
        float people = ground_is_wet(&a->ground, point) ? 0 : ground_density(&a->ground, point);
        float nearness = rules->max_ray / (rules->max_ray + 2 * distance);
        sum += nearness * people * (raster_byte(&a->served, point) ? HIGHWAY_SERVED_WORTH : 1);
        total += nearness;
    }
    float straightness = vec_dot(ray, tip->heading);
    return sum / total >= rules->min_weight ? sum / total * MAX(straightness, HIGHWAY_BACKWARD_WORTH) : 0;
}

// Casts a fan of rays, and makes the end of the weightiest the tip's goal. Returns false if none has weight.
KERNEL_FN bool highway_choose_goal(const GrowthArgs *a, Squad squad, Tip *tip) {
    uint32_t best = 0;
    float most = -1;
    for (uint32_t first = 0; first < GOAL_RAYS; first += squad.size) {
        uint32_t count = MIN(squad.size, GOAL_RAYS - first);
        float own = highway_weigh_ray(a, tip, highway_ray(&a->rules, tip, first + squad.rank % count));
        for (uint32_t rank = 0; rank < count; rank++) {
            float weight = squad_take(squad, own, rank);
            best = weight > most ? first + rank : best;
            most = MAX(most, weight);
        }
    }
    tip->goal = spot_move(tip->at, vec_scale(highway_ray(&a->rules, tip, best), a->rules.max_ray));
    return most > 0;
}

KERNEL_FN void highway_update_goal(const GrowthArgs *a, Squad squad, Tip *tip) {
    Vec to_goal = spot_to(tip->at, tip->goal);
    float distance = vec_length(to_goal);
    if (tip->flags & TIP_HAS_GOAL && distance > a->rules.goal_distance &&
        vec_dot(to_goal, tip->heading) > HIGHWAY_GOAL_AHEAD * distance)
        return;
    if (highway_choose_goal(a, squad, tip))
        tip->flags |= TIP_HAS_GOAL;
    else
        tip->flags &= (uint16_t)~TIP_HAS_GOAL;
}

// Marks the people around a highway as served, so that other highways look elsewhere. Threads may race here,
// but they all write 1.
KERNEL_FN void highway_serve(const GrowthArgs *a, Spot place) {
    float reach = (float)(1 / a->served.columns_per_metre);
    for (int corner = 0; corner < 4; corner++) {
        Vec offset = vec(corner & 1 ? 0.5F : -0.5F, corner & 2 ? 0.5F : -0.5F);
        Vec point = vec_step(spot_metres(place), offset, reach);
        ((uint8_t *)a->served.pixels)[raster_index(&a->served, point)] = 1;
    }
}

KERNEL_FN bool highway_has_bridge_near(const GrowthArgs *a, Squad squad, Spot place) {
    float room = HIGHWAY_BRIDGE_ROOM * a->rules.branching_distance;
    GridSearch search;
    grid_search_share(&search, &a->grid, box_around(place, place, room), squad);
    bool is_near = false;
    while (!is_near && grid_search_next(&search, &a->grid, a->edges))
        is_near = search.edge.flags & EDGE_BRIDGE &&
                  vec_length(spot_to(place, spot_between(search.edge.a, search.edge.b))) < room;
    return squad_first(squad, is_near) < squad.size;
}

// Aims the wish at a bridge, or makes it one, if there is water ahead that can be spanned and a reason to
// cross it. Returns whether it did.
KERNEL_FN bool highway_try_bridge(const GrowthArgs *a, Squad squad, const Tip *tip, Wish *wish) {
    const Ground *ground = &a->ground;
    const Vec squaring = {0.94F, 0.342F}; // 20 degrees
    bool on_shore = tip->flags & TIP_SHORE;
    float sight =
        HIGHWAY_WATER_SIGHT * wish->length + (on_shore ? SHORE_STREET_DISTANCE : SHORE_HIGHWAY_DISTANCE);
    if (a->rules.max_bridge == 0 || !raster_touches(&ground->maps[MAP_WATER], tip->at,
                                                    spot_move(tip->at, vec_scale(tip->heading, sight)), 0))
        return false;
    Vec from = spot_metres(tip->at), heading = tip->heading;
    Vec seaward = vec_scale(ground_inland(ground, from), -1);
    const float faces_water = 0.3F; // a cosine
    if (!on_shore && vec_dot(seaward, heading) > faces_water)
        heading = vec_turn_toward(heading, seaward, squaring);
    Crossing crossing = {0, 0};
    if (!artery_find_crossing(a, squad, tip->at, sight, on_shore ? 1 : HIGHWAY_BRIDGE_FAN, &heading,
                              &crossing))
        return false;
    // A shore road spans the mouth of a river, but not the bends of the one that it runs along.
    Vec bank = ground_inland(ground, vec_step(from, heading, crossing.from));
    if (vec_dot(bank, bank) > 0 && vec_dot(bank, heading) > -HIGHWAY_BRIDGE_SLANT &&
        (on_shore || crossing.to - crossing.from > HIGHWAY_SHORT_BRIDGE))
        return false;
    Vec beyond = vec_step(from, heading, crossing.to + HIGHWAY_FAR_BANK);
    if (!(tip->flags & TIP_TRUNK) &&
        ground_density_around(ground, beyond, HIGHWAY_FAR_BANK * 2 / 3) < a->rules.min_weight)
        return false;
    // Bridges keep apart, unless this highway has just come off one: then it may hop on over another channel.
    bool hops = !on_shore && a->nodes[tip->node].marks & NODE_AT_BRIDGE;
    if (!hops && highway_has_bridge_near(
                     a, squad, spot_move(tip->at, vec_scale(heading, (crossing.from + crossing.to) / 2))))
        return false;
    wish->heading = heading;
    artery_approach_bridge(&a->rules, crossing, wish);
    return true;
}

KERNEL_FN Vec highway_heading(const GrowthArgs *a, const Tip *tip, float length) {
    Vec free = tip->heading;
    Vec toward = tip->flags & TIP_HAS_GOAL ? vec_unit(spot_to(tip->at, tip->goal), free) : free;
    if (vec_dot(toward, free) < HIGHWAY_ON_COURSE)
        free = vec_blend(free, toward, HIGHWAY_GOAL_PULL);
    Vec wanted = artery_pattern_heading(a, tip, free, a->rules.branching_distance, length);
    return vec_turn_toward(tip->heading, wanted, a->rules.goal_turn);
}

// Stops the wish short of the water. A tip that is there already turns to follow it. Returns false if it
// ends.
KERNEL_FN bool highway_meet_shore(const GrowthArgs *a, Tip *tip, Wish *wish) {
    const Rules *rules = &a->rules;
    Vec from = spot_metres(tip->at);
    shore_stop_at(&a->ground, from, SHORE_HIGHWAY_DISTANCE, wish);
    if (!wish->meets_shore || wish->length >= MAX(rules_short_step(rules), rules->highway_length / 4))
        return true;
    wish->length = rules->highway_length;
    wish->meets_shore = false;
    tip->flags |= TIP_SHORE;
    tip->road_class = CLASS_SECONDARY;
    return (!(tip->flags & TIP_BRANCH) || tip->generation == 0) &&
           shore_follow(&a->ground, from, SHORE_HIGHWAY_DISTANCE, wish);
}

// Returns false if the tip ends here.
KERNEL_FN bool highway_wish(const GrowthArgs *a, Squad squad, Tip *tip, Wish *wish) {
    float spacing = a->rules.branching_distance;
    if (!artery_begin_wish(a, tip, spacing, wish))
        return false;
    if (artery_looks_in(a->counters->round))
        highway_update_goal(a, squad, tip);
    bool is_lost =
        tip->flags & TIP_BRANCH ? !(tip->flags & TIP_HAS_GOAL) : tip->astray > HIGHWAY_MOST_ASTRAY * spacing;
    if (is_lost && !(tip->flags & TIP_TRUNK))
        return false;
    if (tip->flags & TIP_SHORE &&
        !shore_follow(&a->ground, spot_metres(tip->at), SHORE_HIGHWAY_DISTANCE, wish))
        tip->flags &= (uint16_t)~TIP_SHORE;
    if (!(tip->flags & TIP_SHORE) && tip->generation > 0)
        wish->heading = highway_heading(a, tip, wish->length);
    // The arms of a place start close together, so they need no room yet.
    if (tip->generation > 0 && !artery_keep_apart(a, squad, tip, spacing, wish))
        return false;
    if (highway_try_bridge(a, squad, tip, wish))
        return true;
    if (!(tip->flags & TIP_SHORE) && !highway_meet_shore(a, tip, wish))
        return false;
    hill_adapt(a, tip, wish);
    return true;
}

// A highway branches about every branching distance, and also halfway between. The halfway branches wait a
// long time, so they grow only where the others have left a gap.
KERNEL_FN void highway_branch_if_due(const Rules *rules, Tip *stem, Brood *brood) {
    if (artery_branch_is_due(stem, rules->branching_distance)) {
        artery_branch_both_ways(stem, CLASS_SECONDARY, 1, brood);
        stem->flags &= (uint16_t)~TIP_HALFWAY;
        stem->since_branch = 0;
    } else if (!(stem->flags & TIP_HALFWAY) && stem->since_branch >= rules->branching_distance / 2) {
        float steps = rules->branching_distance / rules->highway_length;
        artery_branch_both_ways(stem, CLASS_SECONDARY, 2 + (uint32_t)(HIGHWAY_HALFWAY_WAIT * steps), brood);
        stem->flags |= TIP_HALFWAY;
    }
}

KERNEL_FN void highway_breed(const GrowthArgs *a, Tip *stem, const Proposal *made, float length,
                             Brood *brood) {
    stem->astray = stem->flags & TIP_HAS_GOAL && ground_density(&a->ground, spot_metres(stem->at)) > 0
                       ? 0
                       : stem->astray + length;
    if (proposal_joins(made)) {
        artery_cross(stem, brood);
    } else if (made->meets_shore) {
        shore_add_branches(&a->ground, stem, brood);
    } else {
        if (stem->astray == 0 || stem->flags & TIP_TRUNK)
            highway_branch_if_due(&a->rules, stem, brood);
        artery_bud_collector(a, stem);
        brood_add(brood, stem);
    }
}
