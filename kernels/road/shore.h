// How a road behaves at water: it stops at the shore, or follows it.
#pragma once

#include "kernels/road/growth_state.h"

// Metres from the water at which roads stop, or run along it.
#define SHORE_HIGHWAY_DISTANCE 55.0F
#define SHORE_STREET_DISTANCE 32.0F

// Shortens a wish that would come nearer to the water than `distance`, so that it ends there.
KERNEL_FN void shore_stop_at(const Ground *ground, Vec from, float distance, Wish *wish) {
    const int probes = 4;
    float span = 1.25F * wish->length / (float)probes;
    Vec middle = vec_step(from, wish->heading, 0.625F * wish->length);
    if (!ground->shore.pixels ||
        (float)raster_byte(&ground->shore, middle) > distance + 0.625F * wish->length + 30)
        return;
    float before = ground_to_shore(ground, from);
    for (int probe = 1; probe <= probes; probe++) {
        float after = ground_to_shore(ground, vec_step(from, wish->heading, span * (float)probe));
        if (after < distance && after < before - 0.25F * span) {
            float share = MAX(before - distance, 0) / (before - after);
            wish->length = span * ((float)probe - 1 + share);
            wish->meets_shore = true;
            return;
        }
        before = after;
    }
}

// Steers the wish along the shore, `distance` metres from the water. The first pass aligns it with the shore,
// and the second corrects its distance. Returns false if there is no water near.
KERNEL_FN bool shore_follow(const Ground *ground, Vec from, float distance, Wish *wish) {
    for (int pass = 0; pass < 2; pass++) {
        Vec ahead = vec_step(from, wish->heading, wish->length);
        Vec inland = ground_inland(ground, pass == 0 ? from : ahead);
        if (vec_dot(inland, inland) == 0)
            return pass > 0;
        if (pass == 0) {
            wish->heading = vec_blend(wish->heading, vec_facing(vec_left(inland), wish->heading), 0.6F);
        } else {
            float error = distance - ground_to_shore(ground, ahead);
            float pull = CLAMP(0.5F * error / wish->length, -0.25F, 0.7F);
            wish->heading = vec_unit(vec_step(wish->heading, inland, pull), wish->heading);
        }
    }
    return true;
}

// Starts two branches, which follow the shore in opposite directions.
KERNEL_FN void shore_add_branches(const Ground *ground, const Tip *stem, Brood *brood) {
    Vec along = vec_left(ground_inland(ground, spot_metres(stem->at)));
    along = vec_facing(vec_unit(along, vec_left(stem->heading)), stem->heading);
    brood_add_branch(brood, stem, along, 0)->flags |= TIP_SHORE | (stem->flags & TIP_TRUNK);
    brood_add_branch(brood, stem, vec_scale(along, -1), 1)->flags |= TIP_SHORE | (stem->flags & TIP_TRUNK);
}
