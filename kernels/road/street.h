// Where a street wants to go, and the tips that it leaves behind.
//
// Raster and radial streets step along their district's lattice. Where fewer people live, fewer of its lines
// are built. Natural streets take short curving steps, and branch by chance. Where patterns overlap, their
// steps are averaged.
#pragma once

#include "kernels/road/hill_street.h"
#include "kernels/road/lattice.h"
#include "kernels/road/pattern.h"
#include "kernels/road/shore.h"

// The width of natural blocks at a density of people, as a multiple of `street_length`.
KERNEL_FN float street_scale(float density) {
    return 1.95F - 1.3F * sqrtf(MIN(density, 0.6F));
}

// Whether a step along a lattice is built. Tips that come from either end must get the same answer, so the
// chance is a hash of the step's middle and not of the tip.
KERNEL_FN bool lattice_step_is_built(const GrowthArgs *a, const Tip *tip, const LatticeStep *step) {
    Vec middle = vec_step(spot_metres(tip->at), step->offset, 0.5F);
    Vec place = vec_scale(middle, 2.5F / a->rules.street_length);
    float chance = 0.5F + 0.5F * noise_corner((uint32_t)a->rules.seed, (int32_t)place.x, (int32_t)place.y);
    float needs = step->line % 4 == 0 ? 1.0F : step->line % 2 == 0 ? 1.7F : 2.8F;
    float gaps = step->line % 2 == 0 ? 0.03F : a->rules.pattern == PATTERN_MIXED ? 0.2F : 0.06F;
    return step->exists && chance > gaps &&
           ground_density(&a->ground, middle) > STREET_LEAST_DENSITY * needs * (0.8F + 0.5F * chance);
}

KERNEL_FN uint8_t natural_branch_sides(const Tip *tip, float gone, float block) {
    if (tip->flags & TIP_CUL_DE_SAC || gone < block * (0.45F + 0.5F * tip_chance(tip, CHANCE_BRANCH)))
        return 0;
    float side = tip_chance(tip, CHANCE_SIDE);
    return side < 0.4F ? SIDE_LEFT : side < 0.8F ? SIDE_RIGHT : SIDE_BOTH;
}

// `share` is the natural pattern's share of this place. The smaller it is, the harder the wish turns, because
// the lattice of the other patterns pulls it straight again at every step.
KERNEL_FN bool natural_wish(const GrowthArgs *a, const Tip *tip, float share, Wish *wish) {
    const Rules *rules = &a->rules;
    Vec from = spot_metres(tip->at);
    float density = ground_density(&a->ground, vec_step(from, tip->heading, 0.5F * rules->street_length));
    float block = rules->street_length * street_scale(density);
    wish->length = MAX(0.42F * block, 1.5F * rules->min_length);
    wish->reach = 0.5F * block;
    wish->spacing = (tip->flags & TIP_BRANCH ? 0.62F : 0.42F) * block;
    wish->may_turn = true;
    wish->sides = natural_branch_sides(tip, tip->since_branch + wish->length, block);
    if (!(tip->flags & TIP_BRANCH)) {
        Vec wanted = natural_heading(rules, &a->ground, from, tip->heading, a->districts[tip->district].axis);
        wish->heading = vec_blend(tip->heading, wanted, MIN(0.55F / share, 1));
    }
    // A lane that is under way runs on into the country, but a new branch needs more people to start.
    float needs = tip->flags & TIP_BRANCH ? 1 + 2.5F * tip_chance(tip, CHANCE_FADE) : 0.6F;
    return density > STREET_LEAST_DENSITY * needs;
}

KERNEL_FN bool street_pattern_wish(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    const District *district = &a->districts[tip->district];
    PatternMix mix = pattern_mix(&a->ground, spot_metres(tip->at), district->pattern);
    bool is_wanted = mix.natural > 0 && natural_wish(a, tip, mix.natural, wish);
    if (mix.natural >= 1)
        return is_wanted;
    Vec heading = vec_scale(wish->heading, mix.natural);
    float length = wish->length * mix.natural;
    for (int radial = 0; radial < 2; radial++) {
        float share = radial ? mix.radial : mix.raster;
        if (share <= 0)
            continue;
        LatticeStep step = radial ? radial_step(district, tip->at, tip->heading)
                                  : raster_step(district, tip->at, tip->heading);
        heading = vec_step(heading, vec_unit(step.offset, tip->heading), share);
        length += share * vec_length(step.offset);
        bool leads = mix.natural <= 0.5F && (radial ? share > mix.raster : share >= mix.radial);
        if (leads) {
            is_wanted = lattice_step_is_built(a, tip, &step);
            wish->sides = step.branches ? SIDE_BOTH : 0;
            wish->spacing = 0.56F * district->block.y;
            wish->reach = MIN(0.55F * district->block.y, vec_length(step.offset) / 2);
            wish->may_turn = false;
        }
    }
    wish->heading = vec_unit(heading, tip->heading);
    wish->length = length;
    return is_wanted;
}

KERNEL_FN bool street_shore_wish(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    Vec from = spot_metres(tip->at);
    wish->length = MAX(0.45F * a->rules.street_length, 1.5F * a->rules.min_length);
    wish->reach = 0.6F * wish->length;
    wish->spacing = 0.4F * a->rules.street_length;
    wish->may_turn = true;
    return ground_density(&a->ground, from) > 2 * STREET_LEAST_DENSITY &&
           shore_follow(&a->ground, from, SHORE_STREET_DISTANCE, wish);
}

KERNEL_FN bool street_is_natural(const GrowthArgs *a, const Tip *tip) {
    return pattern_mix(&a->ground, spot_metres(tip->at), a->districts[tip->district].pattern).natural > 0.5F;
}

// A lattice holds on a hillside for as long as its lines can climb.
KERNEL_FN bool street_is_on_hill(const GrowthArgs *a, const Tip *tip) {
    Vec ahead = vec_step(spot_metres(tip->at), tip->heading, rules_short_step(&a->rules));
    if (tip->hairpin != 0)
        return true;
    if (!ground_is_steep(&a->ground, ahead, a->rules.max_grade))
        return false;
    return tip->climb != 0 || street_is_natural(a, tip) ||
           fabsf(vec_dot(ground_slope(&a->ground, ahead), tip->heading)) > a->rules.max_grade;
}

// Returns false if the tip ends here.
KERNEL_FN bool street_wish(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    if (tip_is_seed(tip)) {
        wish->length = tip->to_highway;
        wish->reach = a->rules.min_length;
        wish->spacing = 0.6F * a->districts[tip->district].block.y;
        wish->is_on_slope = tip->climb != 0;
        if (wish->is_on_slope) {
            wish->spacing = hill_street_spacing(&a->rules);
            wish->earthwork = MOST_EARTHWORK;
        }
        return true;
    }
    if (node_has_road_toward(&a->nodes[tip->node], tip->heading))
        return false;
    if (tip->flags & TIP_SHORE)
        return street_shore_wish(a, tip, wish);
    if (!(street_is_on_hill(a, tip) ? hill_street_wish(a, tip, wish) : street_pattern_wish(a, tip, wish)))
        return false;
    if (tip->climb != 0 && !wish->is_on_slope)
        wish->earthwork = levels_earthwork(&a->ground, &a->nodes[tip->node]);
    shore_stop_at(&a->ground, spot_metres(tip->at), SHORE_STREET_DISTANCE, wish);
    return !wish->meets_shore || wish->length > 0.2F * a->rules.street_length;
}

// Most natural branches wait long, so that a few early ones become through roads.
KERNEL_FN void street_add_branch(const GrowthArgs *a, const Tip *stem, int side, bool is_natural,
                                 Brood *brood) {
    Vec heading = vec_scale(vec_left(stem->heading), side ? -1.0F : 1.0F);
    Tip *branch = brood_add_branch(brood, stem, heading, a->rules.street_delay + (uint32_t)side);
    if (is_natural && tip_chance(branch, CHANCE_DELAY) > 0.25F) {
        branch->wait += (uint16_t)(2 * a->rules.street_delay);
        branch->generation += 2 * a->rules.street_delay;
        branch->flags |= tip_chance(branch, CHANCE_DEAD_END) < 0.4F ? TIP_CUL_DE_SAC : 0;
    }
}

// A seed has grown from its new node back to the highway. `stem` stands on that new node, and faces away from
// the highway.
KERNEL_FN void street_breed_seed(const GrowthArgs *a, Tip *stem, const Proposal *made, Brood *brood) {
    for (int side = 0; side < 2 && !made->is_on_slope && !street_is_natural(a, stem); side++)
        street_add_branch(a, stem, side, false, brood);
    brood_add(brood, stem);
}

KERNEL_FN void street_breed(const GrowthArgs *a, Tip *stem, const Proposal *made, float length,
                            Brood *brood) {
    bool is_natural = made->is_on_slope || street_is_natural(a, stem);
    if (proposal_joins(made)) {
        // Streets never cross an artery: the other side has seeds of its own.
        bool goes_on = stem->flags & TIP_SHORE || tip_chance(stem, CHANCE_CROSS) < (is_natural ? 0.1F : 0.5F);
        const Node *junction = &a->nodes[stem->node];
        if (goes_on && made->is_square && marks_class(junction->marks) == CLASS_RESIDENTIAL &&
            junction->degree < 4)
            brood_add(brood, stem)->flags |= TIP_BRANCH;
        return;
    }
    if (made->meets_shore) {
        shore_add_branches(&a->ground, stem, brood);
        return;
    }
    if (made->is_on_slope) {
        hill_street_breed(a, stem, made, length, brood);
        return;
    }
    for (int side = 0; side < 2; side++)
        if (made->sides >> side & 1)
            street_add_branch(a, stem, side, is_natural, brood);
    if (made->sides)
        stem->since_branch = 0;
    if (!(stem->flags & TIP_CUL_DE_SAC) || stem->depth < 4)
        brood_add(brood, stem);
}
