// Natural streets take short curving steps, and branch by chance. At the edge of town some turn to run along
// it, and some run on to a farm.
#pragma once

#include "kernels/road/growth_state.h"
#include "kernels/road/pattern.h"

// The side of a square of a block's area, in units of street_length, shrinks with the root of the density.
#define NATURAL_WIDEST 1.7F
#define NATURAL_SHRINKING 0.6F
#define NATURAL_DENSEST 0.6F
#define NATURAL_STRETCH 1.5F // a block is so many times that side long, and so many times narrower

// Shares of a block's side, or of the distance to the next street.
#define NATURAL_STEP 0.36F
#define NATURAL_REACH 0.55F
#define NATURAL_ROOM_TO_START 0.62F
#define NATURAL_ROOM_TO_GO_ON 0.42F
#define NATURAL_SOONEST_BRANCH 0.45F // and the latest is half a block further

#define NATURAL_STEERING 0.55F    // of the angle to the swirl that a step turns
#define NATURAL_LOOP_CHANCE 0.55F // that a street turns at the edge of town
#define FARM_CHANCE 0.25F         // that in a village it runs on to a farm
#define FARM_END_CHANCE 0.13F     // for each step
#define FARM_WANDER 0.45F         // radians in a step, at the most
#define NATURAL_CROSSROADS 0.08F  // of branchings go both ways

// Shares of the least density of streets. A street that is under way runs on, but a branch needs more to
// start.
#define NATURAL_NEEDS_TO_GO_ON 0.3F
#define NATURAL_MOST_NEEDS 2.2F

KERNEL_FN uint8_t natural_branch_sides(const Tip *tip, float gone, float gap) {
    if (tip->flags & TIP_CUL_DE_SAC ||
        gone < gap * (NATURAL_SOONEST_BRANCH + tip_chance(tip, CHANCE_BRANCH) / 2))
        return 0;
    float side = tip_chance(tip, CHANCE_SIDE);
    return side < NATURAL_CROSSROADS             ? SIDE_BOTH
           : side < (1 + NATURAL_CROSSROADS) / 2 ? SIDE_LEFT
                                                 : SIDE_RIGHT;
}

// Decides what a new street will do at the edge of town.
KERNEL_FN void natural_choose_ending(const GrowthArgs *a, Tip *tip) {
    float chance = tip_chance(tip, CHANCE_ENDING);
    if (tip->flags & TIP_FARM)
        return; // it was sown for one
    if (chance < NATURAL_LOOP_CHANCE)
        tip->flags |= TIP_LOOPS;
    else if (chance < NATURAL_LOOP_CHANCE + FARM_CHANCE && a->rules.has_farms &&
             ground_density(&a->ground, spot_metres(tip->at)) < URBAN_DENSITY)
        tip->flags |= TIP_FARM;
}

// Beyond the last house a farm's lane wanders for a while. Returns false where it has reached the farm.
KERNEL_FN bool natural_farm_wish(const Tip *tip, Wish *wish) {
    wish->heading =
        vec_rotate(tip->heading, vec_of_angle(FARM_WANDER * (2 * tip_chance(tip, CHANCE_SIDE) - 1)));
    wish->sides = 0;
    return tip_chance(tip, CHANCE_DEAD_END) > FARM_END_CHANCE;
}

// Turns a street that is leaving town to the side where more people are. That makes back lanes and loops.
KERNEL_FN void natural_keep_in_town(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    const Vec turn = {0.866F, 0.5F}; // 30 degrees
    Vec from = spot_metres(tip->at), aside = vec_left(tip->heading);
    float sight = 2 * wish->length;
    if (ground_density(&a->ground, vec_step(from, wish->heading, sight)) > STREET_LEAST_DENSITY)
        return;
    float left = ground_density(&a->ground, vec_step(from, aside, sight));
    float right = ground_density(&a->ground, vec_step(from, aside, -sight));
    if (MAX(left, right) < STREET_LEAST_DENSITY * NATURAL_NEEDS_TO_GO_ON)
        return;
    wish->heading = vec_rotate(tip->heading, vec(turn.x, left > right ? turn.y : -turn.y));
    wish->length = MAX(wish->length * 2 / 3, rules_short_step(&a->rules));
}

// `share` is the natural pattern's share of this place. The smaller it is, the harder the wish turns, because
// the lattice of the other patterns pulls it straight again at every step.
KERNEL_FN bool natural_wish(const GrowthArgs *a, const Tip *tip, float share, Wish *wish) {
    const Rules *rules = &a->rules;
    bool is_new = tip->flags & TIP_BRANCH;
    Vec from = spot_metres(tip->at);
    float density = ground_density(
        &a->ground, is_new ? vec_step(from, tip->heading, NATURAL_STEP * rules->street_length) : from);
    float block =
        rules->street_length * (NATURAL_WIDEST - NATURAL_SHRINKING * sqrtf(MIN(density, NATURAL_DENSEST)));
    Vec axis = natural_axis(rules, &a->ground, from, a->districts[tip->district].axis);
    bool is_lengthwise = fabsf(vec_dot(axis, tip->heading)) > fabsf(vec_cross(axis, tip->heading));
    float stretch = is_lengthwise ? NATURAL_STRETCH : 1 / NATURAL_STRETCH;
    wish->length = MAX(NATURAL_STEP * block, rules_short_step(rules));
    wish->reach = NATURAL_REACH * block;
    wish->spacing = (is_new ? NATURAL_ROOM_TO_START : NATURAL_ROOM_TO_GO_ON) * block / stretch;
    wish->may_turn = true;
    wish->sides = natural_branch_sides(tip, tip->since_branch + wish->length, block * stretch);
    if (!is_new) {
        wish->heading =
            vec_blend(tip->heading, vec_nearest_arm(axis, tip->heading), MIN(NATURAL_STEERING / share, 1));
        wish->may_merge = !(tip->flags & TIP_CUL_DE_SAC);
        if (tip->flags & TIP_LOOPS)
            natural_keep_in_town(a, tip, wish);
    }
    if (tip->flags & TIP_FARM && !is_new && density < STREET_LEAST_DENSITY)
        return natural_farm_wish(tip, wish);
    float needs =
        is_new ? 1 + (NATURAL_MOST_NEEDS - 1) * tip_chance(tip, CHANCE_FADE) : NATURAL_NEEDS_TO_GO_ON;
    return density > STREET_LEAST_DENSITY * needs;
}
