// Streets on a hillside. Each leaves its parent as a ramp. After a while it either doubles back in a hairpin,
// or levels out and follows its contour.
#pragma once

#include "kernels/road/hill.h"

// Lengths are in units of street_length.
#define HILL_STREET_WIDEST 0.55F    // between streets that run one above the other, where few people live
#define HILL_STREET_CLOSEST 0.24F   // and where many do
#define HILL_STREET_LEG 0.9F        // the shortest climb before a hairpin
#define HILL_STREET_BRANCHING 0.45F // the least between branches
#define HILL_STREET_FORESIGHT 0.7F  // how far ahead it notices the edge of town

#define HILL_STREET_DENSE 0.35F        // of the population, from which they lie closest
#define HILL_STREET_TURN_CHANCE 0.3F   // that a segment ends a climb that is long enough
#define HILL_STREET_LEVEL_CHANCE 0.5F  // that it then levels out
#define HILL_STREET_BRANCH_CHANCE 0.6F // for each segment, once a branch is due
#define HILL_STREET_FADE 0.6F  // of the least density of streets, down to which one that is under way goes on
#define HILL_STREET_PROBE 1.5F // spacings ahead of a new street
#define HILL_STREET_SOONEST_JOIN 3 // segments; to join a road sooner would leave a sliver
#define HILL_STREET_FAN 7          // headings in which it looks for a road before it ends
#define HAIRPIN_SEGMENTS 3         // the turn toward the next leg does the rest

KERNEL_FN float hill_street_spacing(const GrowthArgs *a, Spot at) {
    double crowding = MIN(ground_density(&a->ground, spot_metres(at)) / HILL_STREET_DENSE, 1);
    return (float)math_mix(HILL_STREET_WIDEST, HILL_STREET_CLOSEST, crowding) * a->rules.street_length;
}

// 1 if the heading leads uphill, and else -1.
KERNEL_FN int8_t hill_climb_of(Vec slope, Vec heading) {
    return vec_dot(slope, heading) < 0 ? -1 : 1;
}

// Whether there is room for a new street that starts out this way: it looks where the street would soon be.
KERNEL_FN bool hill_street_has_room(const GrowthArgs *a, Spot at, Vec heading) {
    float room = hill_street_spacing(a, at);
    Spot probe = spot_move(at, vec_scale(heading, HILL_STREET_PROBE * room));
    GridSearch search;
    grid_search_begin(&search, &a->grid, box_around(probe, probe, room));
    while (grid_search_next(&search, &a->grid, a->edges))
        if (segment_is_within(spot_to(probe, search.edge.a), spot_to(probe, search.edge.b), vec(0, 0), room))
            return false;
    return true;
}

// Returns false if the tip ends here.
KERNEL_FN bool hill_street_wish(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    const Rules *rules = &a->rules;
    Vec ahead = vec_step(spot_metres(tip->at), tip->heading, rules_short_step(rules));
    Vec slope = ground_smooth_slope(&a->ground, ahead);
    float climb = tip->flags & TIP_LEVEL
                      ? 0
                      : (float)(tip->hill.sense ? tip->hill.sense : hill_climb_of(slope, tip->heading));
    wish->length = wish->reach = rules->street_length;
    wish->spacing = hill_street_spacing(a, tip->at);
    wish->may_turn = true;
    wish->stays_apart = tip->depth < HILL_STREET_SOONEST_JOIN && tip->hill.sense != 0;
    wish->may_merge = !wish->stays_apart;
    hill_steer(a, tip, slope, hill_heading(slope, tip->heading, climb * HILL_GRADE_SHARE * rules->max_grade),
               wish);
    if (tip->hill.hairpin != 0) {
        Vec turn = hill_turn();
        wish->heading = vec_rotate(tip->heading, vec(turn.x, tip->hill.hairpin > 0 ? turn.y : -turn.y));
    } else if (tip->flags & TIP_BRANCH) {
        wish->heading = tip->heading;
        if (!hill_street_has_room(a, tip->at, tip->heading))
            return false;
    }
    if (tip->hill.hairpin != 0 || tip->flags & TIP_BRANCH)
        hill_take_short_step(rules, wish);
    // A ramp starts close beside one road, and ends close beside the next.
    if (!(tip->flags & TIP_LEVEL))
        wish->spacing = MIN(wish->spacing, rules->min_length);
    return ground_density(&a->ground, ahead) >
           STREET_LEAST_DENSITY * (tip->flags & TIP_BRANCH ? 1 : HILL_STREET_FADE);
}

// A street that cannot go on looks about for a road to join. Returns false once it has tried every heading.
KERNEL_FN bool hill_street_last_wish(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    const Vec apart = {0.94F, 0.342F}; // 20 degrees
    if (tip->hill.sense == 0 || tip->depth < HILL_STREET_SOONEST_JOIN || tip->refusals > HILL_STREET_FAN ||
        a->nodes[tip->node].degree > 1)
        return false;
    memset(wish, 0, sizeof *wish);
    wish->heading = vec_fan(tip->heading, MAX(tip->refusals - 1, 0), apart);
    wish->length = rules_short_step(&a->rules);
    wish->reach = HILL_STREET_FORESIGHT * a->rules.street_length;
    wish->must_join = wish->is_on_slope = true;
    return true;
}

// Decides whether a street that has climbed for a while now turns back or levels out.
KERNEL_FN void hill_street_end_leg(const GrowthArgs *a, Tip *stem, Vec slope) {
    const Rules *rules = &a->rules;
    Vec ahead = vec_step(spot_metres(stem->at), stem->heading, HILL_STREET_FORESIGHT * rules->street_length);
    bool leaves_town = ground_density(&a->ground, ahead) < STREET_LEAST_DENSITY;
    if (stem->climbed < HILL_STREET_LEG * rules->street_length ||
        (!leaves_town &&
         (stem->flags & TIP_LEVEL || tip_chance(stem, CHANCE_HAIRPIN) > HILL_STREET_TURN_CHANCE)))
        return;
    if (!leaves_town && tip_chance(stem, CHANCE_LEVEL) < HILL_STREET_LEVEL_CHANCE) {
        stem->flags |= TIP_LEVEL;
        return;
    }
    stem->flags &= (uint16_t)~TIP_LEVEL;
    stem->hill.hairpin =
        (int8_t)(HAIRPIN_SEGMENTS * stem->hill.sense * hill_climb_of(slope, vec_left(stem->heading)));
    stem->climbed = 0;
}

KERNEL_FN void hill_street_breed(const GrowthArgs *a, Tip *stem, float length, Brood *brood) {
    const Rules *rules = &a->rules;
    Vec slope = ground_smooth_slope(&a->ground, spot_metres(stem->at));
    stem->hill.sense = stem->hill.sense ? stem->hill.sense : hill_climb_of(slope, stem->heading);
    if (stem->hill.hairpin != 0) {
        stem->hill.hairpin = (int8_t)(stem->hill.hairpin + (stem->hill.hairpin > 0 ? -1 : 1));
    } else {
        stem->climbed += length;
        if (stem->since_branch > HILL_STREET_BRANCHING * rules->street_length &&
            tip_chance(stem, CHANCE_BRANCH) < HILL_STREET_BRANCH_CHANCE) {
            // It forks forward or backward, and to either side.
            uint64_t quarter = random_hash(stem->key, CHANCE_SIDE);
            const Vec slant = {0.574F, 0.819F}; // 55 degrees
            Vec fork = vec(quarter & 1 ? slant.x : -slant.x, quarter & 2 ? slant.y : -slant.y);
            brood_add_branch(brood, stem, vec_rotate(stem->heading, fork), rules->street_delay);
            stem->since_branch = 0;
        }
        hill_street_end_leg(a, stem, slope);
    }
    brood_add(brood, stem);
}
