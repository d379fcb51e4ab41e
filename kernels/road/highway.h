// Where a highway wants to go, and the tips that it leaves behind.
//
// A highway heads for people whom no highway serves yet. It bends to the local pattern, keeps its distance
// from highways that run the same way, and leaves the world at a right angle to the edge.
#pragma once

#include "kernels/road/pattern.h"
#include "kernels/road/shore.h"

#define HIGHWAY_SHORE_DISTANCE 55.0F
#define HIGHWAY_PARALLEL 0.8F // the cosine from which two highways count as running the same way

// Casts a fan of rays, and makes the end of the best one the tip's goal. The best ray passes the most people,
// and near people count for more than far ones. Returns false if no ray passes enough.
KERNEL_FN bool highway_choose_goal(const GrowthArgs *a, Tip *tip) {
    const Rules *rules = &a->rules;
    const int samples = 5;
    Vec from = spot_metres(tip->at), ray = vec_rotate(tip->heading, rules->first_ray), best_ray = ray;
    float best = -1;
    for (int index = 0; index < GOAL_RAYS; index++, ray = vec_rotate(ray, rules->ray_step)) {
        float sum = 0, total = 0;
        for (int sample = 0; sample < samples; sample++) {
            float distance = (float)math_mix(rules->min_ray, rules->max_ray, sample / (samples - 1.0));
            Vec point = vec_step(from, ray, distance);
            float people = ground_is_wet(&a->ground, point) ? 0 : ground_density(&a->ground, point);
            float nearness = rules->max_ray / (rules->max_ray + 2 * distance);
            sum += nearness * people * (raster_byte(&a->served, point) ? 0.6F : 1);
            total += nearness;
        }
        float straightness = vec_dot(ray, tip->heading);
        float weight = sum / total >= rules->min_weight ? sum / total * MAX(straightness, 0.1F) : 0;
        best_ray = weight > best ? ray : best_ray;
        best = MAX(best, weight);
    }
    tip->goal = spot_move(tip->at, vec_scale(best_ray, rules->max_ray));
    return best > 0;
}

KERNEL_FN void highway_update_goal(const GrowthArgs *a, Tip *tip) {
    Vec to_goal = spot_to(tip->at, tip->goal);
    float distance = vec_length(to_goal);
    if (tip->flags & TIP_HAS_GOAL && distance > a->rules.goal_distance &&
        vec_dot(to_goal, tip->heading) > 0.5F * distance)
        return;
    if (highway_choose_goal(a, tip))
        tip->flags |= TIP_HAS_GOAL;
    else
        tip->flags &= (uint8_t)~TIP_HAS_GOAL;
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

// The highways ahead of a tip that run the same way as it does. They are in the tip's frame, with x ahead and
// y to the left.
typedef struct {
    float beside;  // how far the nearest is to the left, or if negative to the right; infinite for none
    Vec loose_end; // the nearest end of one that is coming the other way; x is infinite if there is none
} NearbyHighways;

KERNEL_FN bool is_nearer(Vec point, Vec than) {
    float own = vec_dot(point, point), other = vec_dot(than, than);
    return own < other || (own == other && (point.y < than.y || (point.y == than.y && point.x < than.x)));
}

KERNEL_FN NearbyHighways highway_find_nearby(const GrowthArgs *a, const Tip *tip, float ahead, float aside) {
    NearbyHighways nearby = {INFINITY, {INFINITY, 0}};
    GridSearch search;
    grid_search_begin(&search, &a->grid, box_along(tip->at, tip->heading, 0, ahead, aside));
    while (grid_search_next(&search, &a->grid, a->edges)) {
        Vec from = vec_in_frame(spot_to(tip->at, search.edge.a), tip->heading);
        Vec to = vec_in_frame(spot_to(tip->at, search.edge.b), tip->heading), span = vec_sub(to, from);
        if (span.x * span.x < HIGHWAY_PARALLEL * HIGHWAY_PARALLEL * vec_dot(span, span) ||
            MAX(from.x, to.x) < 0.1F * ahead || MIN(from.x, to.x) > ahead)
            continue;
        if (span.x < 0 && fabsf(to.y) < 0.9F * to.x && is_nearer(to, nearby.loose_end) &&
            a->nodes[search.edge.to].degree == 1)
            nearby.loose_end = to;
        float beside = (from.y + to.y) / 2;
        if (is_nearer(vec(0, beside), vec(0, nearby.beside)))
            nearby.beside = beside;
    }
    return nearby;
}

// The direction of a spoke, or of the chord that stays on a ring.
KERNEL_FN Vec highway_radial_heading(Spot centre, const Tip *tip, float length) {
    Vec from_centre = spot_to(centre, tip->at), outward = vec_unit(from_centre, tip->heading);
    Vec arm = vec_nearest_arm(outward, tip->heading);
    if (fabsf(vec_dot(arm, outward)) > 0.5F)
        return arm;
    float sine = length / (2 * MAX(vec_length(from_centre), length));
    return vec_step(vec_scale(arm, sqrtf(1 - sine * sine)), outward, -sine);
}

KERNEL_FN Vec highway_pattern_heading(const GrowthArgs *a, const Tip *tip, float length) {
    const Rules *rules = &a->rules;
    Vec point = spot_metres(tip->at), place = vec_scale(point, 1 / rules->branching_distance);
    Vec free = tip->heading;
    if (tip->flags & TIP_HAS_GOAL)
        free = vec_blend(free, vec_unit(spot_to(tip->at, tip->goal), free), 0.2F);
    float meander = noise_2d((uint32_t)random_hash(rules->seed, 7), 2 * place.x, 2 * place.y);
    free = vec_rotate(free, vec_of_angle(0.075 * meander * MIN(length / 80, 2)));

    uint64_t zone = zone_at(rules, point);
    Spot town = a->places[tip->town].at;
    PatternMix mix = pattern_mix(&a->ground, point, zone_pattern(rules, &a->ground, zone, point, town));
    Vec straight = vec_nearest_arm(zone_axis(rules, &a->ground, zone), tip->heading);
    // In a mixed city, a trunk road that meets a grid at a slant cuts through it, as old roads do.
    if (rules->pattern == PATTERN_MIXED && tip->flags & TIP_TRUNK && vec_dot(straight, tip->heading) < 0.94F)
        straight = free;
    Vec sum = vec_step(vec_scale(free, mix.natural), straight, mix.raster);
    return vec_unit(vec_step(sum, highway_radial_heading(town, tip, length), mix.radial), tip->heading);
}

// The direction out of the world, if its edge is within `reach`; else (0, 0).
KERNEL_FN Vec highway_way_out(const Ground *ground, Spot at, float reach) {
    Vec low = spot_metres(at), high = spot_to(at, ground->size);
    float across = MIN(low.x, high.x), up = MIN(low.y, high.y);
    if (MIN(across, up) > reach)
        return vec(0, 0);
    return across < up ? vec(low.x < high.x ? -1.0F : 1.0F, 0) : vec(0, low.y < high.y ? -1.0F : 1.0F);
}

// Steers by the other highways and the world's edge. Returns false if the tip should end.
KERNEL_FN bool highway_keep_apart(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    const Vec sharp_turn = {0.906F, 0.423F}; // 25 degrees
    float cell = a->rules.branching_distance;
    bool is_new = tip->flags & TIP_BRANCH, on_shore = tip->flags & TIP_SHORE;
    float room = cell * (on_shore ? 0.16F : is_new ? 0.58F : 0.3F);
    NearbyHighways nearby = highway_find_nearby(a, tip, (is_new && !on_shore ? 0.6F : 0.45F) * cell, room);
    Vec out = highway_way_out(&a->ground, tip->at, 0.35F * cell);
    bool hugs_edge = !on_shore && vec_dot(out, out) > 0 && fabsf(vec_dot(out, tip->heading)) < 0.5F;
    if (!is_new && nearby.loose_end.x < cell) {
        Vec toward = vec_unit(nearby.loose_end, vec(1, 0));
        wish->heading = vec_turn_toward(tip->heading, vec_rotate(toward, tip->heading), sharp_turn);
        wish->reach = wish->length;
    } else if (fabsf(nearby.beside) < room) {
        if (is_new || tip->since_branch < 0.3F * cell)
            return false;
        Vec toward = vec_scale(vec_left(tip->heading), nearby.beside < 0 ? -1.0F : 1.0F);
        wish->heading = vec_turn_toward(tip->heading, toward, sharp_turn);
    } else if (hugs_edge && tip->generation > 0) {
        wish->heading = vec_turn_toward(tip->heading, out, a->rules.goal_turn);
        return !is_new;
    }
    return true;
}

KERNEL_FN bool highway_has_bridge_near(const GrowthArgs *a, Spot place) {
    float room = 0.35F * a->rules.branching_distance;
    GridSearch search;
    grid_search_begin(&search, &a->grid, box_around(place, place, room));
    while (grid_search_next(&search, &a->grid, a->edges))
        if (search.edge.flags & EDGE_BRIDGE &&
            vec_length(spot_to(place, spot_between(search.edge.a, search.edge.b))) < room)
            return true;
    return false;
}

// Aims the wish at a bridge, or makes it one, if there is water ahead that can be spanned and a reason to
// cross it. Returns whether it did.
KERNEL_FN bool highway_try_bridge(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    const Ground *ground = &a->ground;
    const Vec squaring = {0.94F, 0.342F}; // 20 degrees
    float sight = 1.3F * wish->length + (tip->flags & TIP_SHORE ? 30 : HIGHWAY_SHORE_DISTANCE);
    if (a->rules.max_bridge == 0 || !raster_touches(&ground->maps[MAP_WATER], tip->at,
                                                    spot_move(tip->at, vec_scale(tip->heading, sight)), 0))
        return false;
    Vec from = spot_metres(tip->at), heading = tip->heading;
    Vec seaward = vec_scale(ground_inland(ground, from), -1);
    if (!(tip->flags & TIP_SHORE) && vec_dot(seaward, heading) > 0.3F)
        heading = vec_turn_toward(heading, seaward, squaring);
    Crossing crossing = {0, 0};
    if (!shore_find_crossing(a, tip->at, heading, sight, &crossing))
        return false;
    // A shore road does not span the water that it merely runs along.
    Vec bank = ground_inland(ground, vec_step(from, heading, crossing.from));
    if (vec_dot(bank, bank) > 0 && vec_dot(bank, heading) > -0.6F && crossing.to - crossing.from > 60)
        return false;
    Vec beyond = vec_step(from, heading, crossing.to + 150);
    if (!(tip->flags & TIP_TRUNK) && ground_density_around(ground, beyond, 100) < a->rules.min_weight)
        return false;
    // Bridges keep apart, unless this highway has just come off one: then it may hop on over another channel.
    uint32_t last = a->nodes[tip->node].born_of;
    bool hops = last != ROAD_NONE && a->edges[last].flags & EDGE_BRIDGE;
    if (!hops &&
        highway_has_bridge_near(a, spot_move(tip->at, vec_scale(heading, (crossing.from + crossing.to) / 2))))
        return false;
    wish->heading = heading;
    wish->is_bridge = crossing.from < 2 * a->rules.min_length;
    wish->length = wish->is_bridge ? MAX(crossing.to, 1.1F * a->rules.min_length) : crossing.from;
    if (!wish->is_bridge && wish->length > a->rules.highway_length)
        wish->length = MIN(wish->length / 2, a->rules.highway_length);
    return true;
}

// Returns false if the tip ends here.
KERNEL_FN bool highway_wish(const GrowthArgs *a, Tip *tip, Wish *wish) {
    const Rules *rules = &a->rules;
    bool is_new = tip->flags & TIP_BRANCH;
    if (!is_new && a->nodes[tip->node].degree > 1)
        return false; // another highway has met it
    wish->length = rules->highway_length;
    wish->reach = 0.5F * wish->length;
    wish->spacing = MIN(0.3F * wish->length, 0.1F * rules->branching_distance);
    wish->may_turn = true;

    highway_update_goal(a, tip);
    bool is_needed = tip->flags & (TIP_HAS_GOAL | TIP_TRUNK);
    if (!is_needed && (is_new || tip->astray > 0.9F * rules->branching_distance))
        return false;
    Vec from = spot_metres(tip->at);
    if (tip->flags & TIP_SHORE && !shore_follow(&a->ground, from, HIGHWAY_SHORE_DISTANCE, wish))
        tip->flags &= (uint8_t)~TIP_SHORE;
    if (!(tip->flags & TIP_SHORE) && tip->generation > 0)
        wish->heading =
            vec_turn_toward(tip->heading, highway_pattern_heading(a, tip, wish->length), rules->goal_turn);
    if (!highway_keep_apart(a, tip, wish))
        return false;
    if (highway_try_bridge(a, tip, wish) || tip->flags & TIP_SHORE)
        return true;
    shore_stop_at(&a->ground, from, HIGHWAY_SHORE_DISTANCE, wish);
    if (!wish->meets_shore || wish->length >= MAX(1.5F * rules->min_length, 0.25F * rules->highway_length))
        return true;
    // It is at the shore already, and turns to follow it.
    wish->length = rules->highway_length;
    wish->meets_shore = false;
    tip->flags |= TIP_SHORE;
    return (!is_new || tip->generation == 0) && shore_follow(&a->ground, from, HIGHWAY_SHORE_DISTANCE, wish);
}

KERNEL_FN void highway_branch_both_ways(const Tip *stem, uint32_t delay, Brood *brood) {
    brood_add_branch(brood, stem, vec_left(stem->heading), delay);
    brood_add_branch(brood, stem, vec_scale(vec_left(stem->heading), -1), delay + 1);
}

// A highway branches at regular distances, and also halfway between them. The halfway branches wait a long
// time, so they grow only where the regular ones have left a gap.
KERNEL_FN void highway_branch_if_due(const Rules *rules, Tip *stem, Brood *brood) {
    float next = stem->since_branch + rules->highway_length / 2;
    if (next >= rules->branching_distance) {
        highway_branch_both_ways(stem, 1, brood);
        stem->flags &= (uint8_t)~TIP_HALFWAY;
        stem->since_branch = 0;
        stem->kinks = 0;
    } else if (!(stem->flags & TIP_HALFWAY) && next >= rules->branching_distance / 2) {
        float steps = rules->branching_distance / rules->highway_length;
        highway_branch_both_ways(stem, 2 + (uint32_t)(1.4F * steps), brood);
        stem->flags |= TIP_HALFWAY;
    }
}

KERNEL_FN void highway_breed(const GrowthArgs *a, Tip *stem, const Proposal *made, float length,
                             Brood *brood) {
    const Rules *rules = &a->rules;
    stem->astray = stem->flags & TIP_HAS_GOAL ? 0 : stem->astray + length;
    if (proposal_joins(made)) {
        Tip *across = brood_add_branch(brood, stem, stem->heading, 0);
        across->flags |= stem->flags & (TIP_TRUNK | TIP_SHORE);
        across->depth = stem->depth;
        return;
    }
    if (made->meets_shore) {
        shore_add_branches(&a->ground, stem, brood);
        return;
    }
    highway_branch_if_due(rules, stem, brood);
    // Many sharp turns on gentle ground mean that the highway is lost among obstacles, and there it ends.
    if (stem->kinks < 3 || ground_is_steep(&a->ground, spot_metres(stem->at), rules->max_grade))
        brood_add(brood, stem);
}
