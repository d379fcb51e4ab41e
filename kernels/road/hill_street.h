// Streets on a hillside. Each leaves its parent as a ramp. After a while it either doubles back in a hairpin,
// or levels out and follows its contour.
#pragma once

#include "kernels/road/hill.h"

// Lengths are in units of street_length.
#define HILL_STREET_SPACING 0.28F       // between streets that run one above the other
#define HILL_STREET_LEG 1.1F           // the shortest climb before a hairpin
#define HILL_STREET_BRANCHING 0.6F     // the least between branches
#define HILL_STREET_FORESIGHT 0.6F     // how far ahead it notices the edge of town
#define HILL_STREET_TURN_CHANCE 0.3F   // that a segment ends a climb that is long enough
#define HILL_STREET_LEVEL_CHANCE 0.4F  // that it then levels out
#define HILL_STREET_BRANCH_CHANCE 0.4F // for each segment, once a branch is due
#define HILL_STREET_FADE 0.6F // of the least density of streets, down to which one that is under way goes on
#define HAIRPIN_SEGMENTS 3    // the turn toward the next leg does the rest

KERNEL_FN float hill_street_spacing(const Rules *rules) {
    return HILL_STREET_SPACING * rules->street_length;
}

// 1 if the heading leads uphill, and else -1.
KERNEL_FN int8_t hill_climb_of(Vec slope, Vec heading) {
    return vec_dot(slope, heading) < 0 ? -1 : 1;
}

// Returns false if the tip ends here.
KERNEL_FN bool hill_street_wish(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    const Rules *rules = &a->rules;
    Vec ahead = vec_step(spot_metres(tip->at), tip->heading, rules_short_step(rules));
    Vec slope = ground_smooth_slope(&a->ground, ahead);
    float climb =
        tip->flags & TIP_LEVEL ? 0 : (float)(tip->hill.sense ? tip->hill.sense : hill_climb_of(slope, tip->heading));
    wish->length = wish->reach = rules->street_length;
    wish->spacing = hill_street_spacing(rules);
    wish->may_turn = true;
    wish->may_merge = tip->depth > HAIRPIN_SEGMENTS;
    hill_steer(a, tip, slope, hill_heading(slope, tip->heading, climb * HILL_GRADE_SHARE * rules->max_grade),
               wish);
    if (tip->hill.hairpin != 0) {
        Vec turn = hill_turn();
        wish->heading = vec_rotate(tip->heading, vec(turn.x, tip->hill.hairpin > 0 ? turn.y : -turn.y));
    } else if (tip->flags & TIP_BRANCH) {
        wish->heading = tip->heading;
    }
    if (tip->hill.hairpin != 0 || tip->flags & TIP_BRANCH)
        hill_take_short_step(rules, wish);
    // A new leg starts close beside the road that it has left.
    if (tip->climbed < 2 * wish->spacing)
        wish->spacing = MIN(wish->spacing, rules->min_length);
    return ground_density(&a->ground, ahead) >
           STREET_LEAST_DENSITY * (tip->flags & TIP_BRANCH ? 1 : HILL_STREET_FADE);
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
    stem->hill.hairpin = (int8_t)(HAIRPIN_SEGMENTS * stem->hill.sense * hill_climb_of(slope, vec_left(stem->heading)));
    stem->climbed = 0;
}

KERNEL_FN void hill_street_breed(const GrowthArgs *a, Tip *stem, const Proposal *made, float length,
                                 Brood *brood) {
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
            Vec fork = vec(quarter & 1 ? hill_turn().x : -hill_turn().x, quarter & 2 ? hill_turn().y : -hill_turn().y);
            brood_add_branch(brood, stem, vec_rotate(stem->heading, fork), rules->street_delay);
            stem->since_branch = 0;
        }
        hill_street_end_leg(a, stem, slope);
    }
    brood_add(brood, stem);
}
