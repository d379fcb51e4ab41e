// How a road behaves on a hillside. It takes short steps, and holds a grade that it can climb. To turn across
// the slope it takes the shortest steps of all, and cuts and fills.
#pragma once

#include "kernels/road/levels.h"

// The share of max_grade that a road aims for, which leaves it room to return to the ground.
#define HILL_GRADE_SHARE 0.8F
#define HILL_EASY_GRADE 0.45F     // of max_grade
#define HILL_STEP 2.2F            // short steps in an ordinary segment
#define HILL_EASY_TURN 0.866F     // the cosine of 30 degrees, beyond which a road needs short steps to turn
#define HILL_SPARE_EARTHWORK 3.0F // metres, for the bumps that the slope does not show

// The most that one short step turns: 45 degrees, so four make a hairpin.
KERNEL_FN Vec hill_turn(void) {
    return vec(0.7071F, 0.7071F);
}

// The direction that climbs at `grade`, or falls if that is negative, and runs the same way along the
// contours as `heading`. Where the slope is gentler than that, it is the fall line.
KERNEL_FN Vec hill_heading(Vec slope, Vec heading, float grade) {
    Vec up = vec_unit(slope, heading), along = vec_facing(vec_left(up), heading);
    float share = CLAMP(grade / MAX(vec_length(slope), 1e-6F), -1.0F, 1.0F);
    return vec_step(vec_scale(up, share), along, sqrtf(1 - share * share));
}

// An ordinary segment digs no deeper than the road already lies.
KERNEL_FN float hill_earthwork(const GrowthArgs *a, const Tip *tip) {
    return MAX(levels_earthwork(&a->ground, &a->nodes[tip->node]), HILL_SPARE_EARTHWORK);
}

KERNEL_FN void hill_take_short_step(const Rules *rules, Wish *wish) {
    wish->length = rules_short_step(rules);
    wish->earthwork = MOST_EARTHWORK;
    wish->spacing = MIN(wish->spacing, rules->min_length);
}

// Steers toward `wanted`, but no more steeply than a road can go.
KERNEL_FN void hill_steer(const GrowthArgs *a, const Tip *tip, Vec slope, Vec wanted, Wish *wish) {
    const Rules *rules = &a->rules;
    float most = HILL_GRADE_SHARE * rules->max_grade, grade = vec_dot(slope, wanted);
    if (fabsf(grade) > rules->max_grade)
        wanted = hill_heading(slope, tip->heading, grade < 0 ? -most : most);
    wish->is_on_slope = true;
    bool turns = vec_dot(wanted, tip->heading) < HILL_EASY_TURN;
    wish->heading =
        turns ? vec_turn_toward(tip->heading, wanted, hill_turn()) : vec_blend(tip->heading, wanted, 0.5F);
    wish->length = MIN(wish->length, HILL_STEP * rules_short_step(rules));
    wish->reach = MIN(wish->reach, wish->length);
    wish->earthwork = hill_earthwork(a, tip);
    if (turns)
        hill_take_short_step(rules, wish);
}

// For a road that has its own aim: adapts its wish to the ground, if that is steep.
KERNEL_FN void hill_adapt(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    Vec from = spot_metres(tip->at);
    bool is_steep = false;
    for (int half = 0; half <= 3; half++) // from here to half a segment beyond its end
        is_steep |= ground_is_steep(&a->ground, vec_step(from, wish->heading, (float)half * wish->length / 2),
                                    rules_hillside(&a->rules));
    wish->earthwork = hill_earthwork(a, tip);
    if (!is_steep)
        return;
    Vec ahead = vec_step(from, wish->heading, rules_short_step(&a->rules));
    wish->meets_shore = wish->meets_shore && wish->length <= rules_short_step(&a->rules);
    Vec slope = ground_smooth_slope(&a->ground, ahead), wanted = wish->heading;
    // A collector has no goal to climb to, so it holds an easy grade round the hill.
    float easy = HILL_EASY_GRADE * a->rules.max_grade;
    if (a->stage == STAGE_COLLECTORS)
        wanted = hill_heading(slope, tip->heading, vec_dot(slope, wanted) < 0 ? -easy : easy);
    hill_steer(a, tip, slope, wanted, wish);
}
