// Where a collector wants to go. Collectors cross the cells of a town, run on over its highways, and so cut
// it into neighbourhoods.
#pragma once

#include "kernels/road/artery.h"
#include "kernels/road/hill.h"
#include "kernels/road/shore.h"

#define COLLECTOR_DENSITY_TO_START 0.12F // over a neighbourhood, which no village reaches
#define COLLECTOR_DENSITY_TO_GO_ON 0.05F
#define COLLECTOR_BRANCH_DELAY 14 // rounds; those from the highways cross a cell first

// Returns false if the tip ends here.
KERNEL_FN bool collector_wish(const GrowthArgs *a, Squad squad, const Tip *tip, Wish *wish) {
    const Rules *rules = &a->rules;
    float spacing = rules->collector_spacing;
    if (!artery_begin_wish(a, tip, spacing, wish) || a->nodes[tip->node].degree >= 4)
        return false;
    Vec from = spot_metres(tip->at);
    bool is_new = tip->flags & TIP_BRANCH;
    if (is_new ? ground_density_around(&a->ground, vec_step(from, tip->heading, spacing / 2), spacing / 2) <
                     COLLECTOR_DENSITY_TO_START
               : ground_density(&a->ground, vec_step(from, tip->heading, wish->length)) <
                     COLLECTOR_DENSITY_TO_GO_ON)
        return false;
    const Vec first_turn = {0.819F, 0.574F}, turn = {0.978F, 0.208F}; // 35 and 12 degrees
    Vec wanted = artery_pattern_heading(a, tip, tip->heading, spacing, wish->length);
    wish->heading = vec_turn_toward(tip->heading, wanted, tip->depth == 0 ? first_turn : turn);
    if (!artery_keep_apart(a, squad, tip, spacing, wish))
        return false;
    shore_stop_at(&a->ground, from, SHORE_STREET_DISTANCE, wish);
    hill_adapt(a, tip, wish);
    return true;
}

KERNEL_FN void collector_breed(const GrowthArgs *a, Tip *stem, const Proposal *made, Brood *brood) {
    if (proposal_joins(made)) {
        if (!(a->nodes[stem->node].marks & NODE_BY_SMALL_CELL))
            artery_cross(stem, brood);
        return;
    }
    if (made->meets_shore)
        return;
    if (artery_branch_is_due(stem, a->rules.collector_spacing / 2)) {
        artery_branch_both_ways(stem, CLASS_TERTIARY, COLLECTOR_BRANCH_DELAY, brood);
        stem->since_branch = 0;
    }
    brood_add(brood, stem);
}
