// Where a street wants to go, and the tips that it leaves behind.
//
// Raster and radial streets step along their district's lattice. Where fewer people live, fewer of its lines
// are built. natural_street.h and hill_street.h have the other kinds. Where patterns overlap, their steps are
// averaged.
#pragma once

#include "kernels/road/hill_street.h"
#include "kernels/road/lattice.h"
#include "kernels/road/natural_street.h"
#include "kernels/road/shore.h"

// The shares of a lattice's steps that are left out, which gives T-junctions and larger blocks. The through
// streets are its even lines. Of the odd ones a mixed city leaves out more than a pure grid does.
#define GAPS_IN_THROUGH_STREETS 0.02F
#define GAPS_IN_GRID 0.03F
#define GAPS_IN_LONG_STREETS 0.1F
#define GAPS_IN_CROSS_STREETS 0.45F
#define GAPS_ENTERED 0.8F // of the gaps in long streets have a cul-de-sac

// Every fourth line is built wherever streets may be. The others need so many times as many people.
#define EVEN_LINES_NEED 1.7F
#define ODD_LINES_NEED 2.8F

// Shares of a block's width.
#define LATTICE_ROOM 0.5F // from a road that runs beside it
#define LATTICE_REACH 0.6F

#define LATTICE_EARTHWORK 3.0F // metres; with so much a grid holds over a hill that is a little too steep

// Shares of street_length.
#define SHORE_STREET_STEP 0.45F
#define SHORE_STREET_ROOM 0.4F
#define STREET_SHORTEST_TO_SHORE 0.2F

#define LOOSE_END_REACH 1.1F
#define LOOSE_END_FAN 5 // headings

// Most natural branches wait long, so that a few early ones become through roads.
#define LATE_BRANCH_CHANCE 0.7F
#define CUL_DE_SAC_CHANCE 0.45F // that such a branch is one
#define CUL_DE_SAC_SEGMENTS 3
#define CUL_DE_SAC_SHARE 0.55F        // of a step along a lattice
#define NATURAL_CROSSING_CHANCE 0.25F // that a street goes on beyond one that it meets squarely
#define LATTICE_CROSSING_CHANCE 0.8F

// How much of a step along a lattice is built: all, none, or part for a cul-de-sac. Tips that come from
// either end must get the same answer, so the chance is a hash of the step's middle and not of the tip.
KERNEL_FN float lattice_step_built(const GrowthArgs *a, const Tip *tip, const LatticeStep *step) {
    const float squares_per_block = 2.5F; // so that no two steps share a hash
    Vec middle = vec_step(spot_metres(tip->at), step->offset, 0.5F);
    Vec place = vec_scale(middle, squares_per_block / a->rules.street_length);
    float chance = (1 + noise_corner((uint32_t)a->rules.seed, (int32_t)place.x, (int32_t)place.y)) / 2;
    float needs = step->line % 4 == 0 ? 1 : step->line % 2 == 0 ? EVEN_LINES_NEED : ODD_LINES_NEED;
    float gaps = step->line % 2 == 0                 ? GAPS_IN_THROUGH_STREETS
                 : a->rules.pattern != PATTERN_MIXED ? GAPS_IN_GRID
                 : step->is_lengthwise               ? GAPS_IN_LONG_STREETS
                                                     : GAPS_IN_CROSS_STREETS;
    // The chance also frays the edge of town.
    if (!step->exists ||
        ground_density(&a->ground, middle) <= STREET_LEAST_DENSITY * needs * (1 + (chance - 0.5F) / 2))
        return 0;
    return chance > gaps ? 1 : step->is_lengthwise && chance < GAPS_ENTERED * gaps ? CUL_DE_SAC_SHARE : 0;
}

KERNEL_FN bool street_pattern_wish(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    const District *district = &a->districts[tip->district];
    PatternMix mix = pattern_mix(&a->ground, spot_metres(tip->at), district->pattern);
    bool is_wanted = mix.natural > 0 && natural_wish(a, tip, mix.natural, wish);
    if (mix.natural >= 1)
        return is_wanted;
    Vec heading = vec_scale(wish->heading, mix.natural);
    float length = wish->length * mix.natural, built = 1;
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
            built = lattice_step_built(a, tip, &step);
            is_wanted = built > 0;
            wish->sides = step.branches ? SIDE_BOTH : 0;
            wish->spacing = LATTICE_ROOM * district->block.y;
            wish->reach = LATTICE_REACH * MIN(district->block.y, vec_length(step.offset));
            wish->earthwork = LATTICE_EARTHWORK;
            wish->may_turn = wish->may_merge = false;
        }
    }
    wish->heading = vec_unit(heading, tip->heading);
    wish->length = built * length;
    wish->is_last = wish->stays_apart = built < 1;
    wish->reach = wish->is_last ? 0 : wish->reach;
    return is_wanted;
}

KERNEL_FN bool street_shore_wish(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    Vec from = spot_metres(tip->at);
    wish->length = MAX(SHORE_STREET_STEP * a->rules.street_length, rules_short_step(&a->rules));
    wish->reach = LATTICE_REACH * wish->length;
    wish->spacing = SHORE_STREET_ROOM * a->rules.street_length;
    wish->may_turn = true;
    return ground_density(&a->ground, from) > 2 * STREET_LEAST_DENSITY &&
           shore_follow(&a->ground, from, SHORE_STREET_DISTANCE, wish);
}

KERNEL_FN void street_seed_wish(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    wish->length = tip->to_artery;
    wish->reach = a->rules.min_length;
    wish->is_on_slope = tip->hill.sense != 0;
    wish->spacing = wish->is_on_slope ? hill_street_spacing(a, tip->at)
                                      : LATTICE_ROOM * a->districts[tip->district].block.y;
    wish->earthwork = wish->is_on_slope ? MOST_EARTHWORK : LATTICE_EARTHWORK;
}

KERNEL_FN bool street_is_natural(const GrowthArgs *a, const Tip *tip) {
    return pattern_mix(&a->ground, spot_metres(tip->at), a->districts[tip->district].pattern).natural > 0.5F;
}

// A lattice holds on a hillside for as long as its lines can climb.
KERNEL_FN bool street_is_on_hill(const GrowthArgs *a, const Tip *tip) {
    if (tip->hill.hairpin != 0)
        return true;
    Vec slope =
        ground_slope(&a->ground, vec_step(spot_metres(tip->at), tip->heading, rules_short_step(&a->rules)));
    if (vec_length(slope) <= (tip->hill.sense ? a->rules.max_grade : rules_hillside(&a->rules)))
        return false;
    return tip->hill.sense != 0 || street_is_natural(a, tip) ||
           fabsf(vec_dot(slope, tip->heading)) >
               a->rules.max_grade + LATTICE_EARTHWORK / a->rules.street_length;
}

// A loose end first looks for a road to join, in a fan of headings. Only then does it grow as any street
// does.
KERNEL_FN bool street_seeks_road(const Tip *tip) {
    return tip->flags & TIP_LOOSE && tip->refusals < LOOSE_END_FAN;
}

KERNEL_FN bool street_seeking_wish(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    const Vec apart = {0.906F, 0.423F}; // 25 degrees
    wish->heading = vec_fan(tip->heading, tip->refusals, apart);
    wish->length = rules_short_step(&a->rules);
    wish->reach = LOOSE_END_REACH * a->rules.street_length;
    wish->earthwork = MOST_EARTHWORK;
    wish->must_join = true;
    return a->nodes[tip->node].degree == 1;
}

// Returns false if the tip ends here.
KERNEL_FN bool street_wish(const GrowthArgs *a, const Tip *tip, Wish *wish) {
    if (tip_is_seed(tip)) {
        street_seed_wish(a, tip, wish);
        return !wish->is_on_slope || hill_street_has_room(a, tip->at, vec_scale(tip->heading, -1));
    }
    if (node_has_road_toward(&a->nodes[tip->node], tip->heading))
        return false;
    wish->earthwork = LATTICE_EARTHWORK / 2;
    if (tip->flags & TIP_SHORE)
        return street_shore_wish(a, tip, wish);
    if (!(street_is_on_hill(a, tip) ? hill_street_wish(a, tip, wish) : street_pattern_wish(a, tip, wish)))
        return false;
    if (tip->hill.sense != 0 && !wish->is_on_slope)
        wish->earthwork = MOST_EARTHWORK; // it is coming off a hillside
    shore_stop_at(&a->ground, spot_metres(tip->at), SHORE_STREET_DISTANCE, wish);
    return !wish->meets_shore || wish->length > STREET_SHORTEST_TO_SHORE * a->rules.street_length;
}

KERNEL_FN void street_add_branch(const GrowthArgs *a, const Tip *stem, int side, bool is_natural,
                                 Brood *brood) {
    Vec heading = vec_scale(vec_left(stem->heading), side ? -1.0F : 1.0F);
    Tip *branch = brood_add_branch(brood, stem, heading, a->rules.street_delay + (uint32_t)side);
    if (is_natural && tip_chance(branch, CHANCE_DELAY) < LATE_BRANCH_CHANCE) {
        branch->wait += (uint16_t)(2 * a->rules.street_delay);
        branch->generation += 2 * a->rules.street_delay;
        branch->flags |= tip_chance(branch, CHANCE_DEAD_END) < CUL_DE_SAC_CHANCE ? TIP_CUL_DE_SAC : 0;
    }
    if (!(branch->flags & TIP_CUL_DE_SAC))
        natural_choose_ending(a, branch);
}

// A seed has grown from its new node back to its artery. `stem` stands on that new node, and faces away from
// the artery.
KERNEL_FN void street_breed_seed(const GrowthArgs *a, Tip *stem, const Proposal *made, Brood *brood) {
    for (int side = 0; side < 2 && !made->is_on_slope && !street_is_natural(a, stem); side++)
        street_add_branch(a, stem, side, false, brood);
    natural_choose_ending(a, brood_add(brood, stem));
}

// Streets never cross an artery: the other side has seeds of its own.
KERNEL_FN bool street_crosses(const GrowthArgs *a, const Tip *stem, const Proposal *made, bool is_natural) {
    const Node *junction = &a->nodes[stem->node];
    float chance = is_natural ? NATURAL_CROSSING_CHANCE : LATTICE_CROSSING_CHANCE;
    return made->is_square && !made->is_on_slope && junction->degree < 4 &&
           marks_class(junction->marks) == CLASS_RESIDENTIAL &&
           (stem->flags & TIP_SHORE || tip_chance(stem, CHANCE_CROSS) < chance);
}

KERNEL_FN void street_breed(const GrowthArgs *a, Tip *stem, const Proposal *made, float length,
                            Brood *brood) {
    bool is_natural = street_is_natural(a, stem);
    if (proposal_joins(made)) {
        if (street_crosses(a, stem, made, is_natural))
            brood_add(brood, stem)->flags |= TIP_BRANCH;
    } else if (made->meets_shore) {
        shore_add_branches(&a->ground, stem, brood);
    } else if (made->is_on_slope) {
        hill_street_breed(a, stem, length, brood);
    } else {
        for (int side = 0; side < 2; side++)
            if (made->sides >> side & 1)
                street_add_branch(a, stem, side, is_natural, brood);
        stem->since_branch = made->sides ? 0 : stem->since_branch;
        if (!(stem->flags & TIP_CUL_DE_SAC) || stem->depth < CUL_DE_SAC_SEGMENTS)
            brood_add(brood, stem);
    }
}
