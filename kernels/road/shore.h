// How a road behaves at water: it stops at the shore, or follows it.
#pragma once

#include "kernels/road/growth_state.h"

// Metres from the water at which roads stop, or run along it.
#define SHORE_HIGHWAY_DISTANCE 55.0F
#define SHORE_STREET_DISTANCE 32.0F

// The cosine of 53 degrees. A branch that doubles back more sharply than this would make a loop.
#define SHORE_MOST_BACKWARD 0.6F

// A road cuts across small bays, and so steers gently toward the water but hard away from it. The last two
// are tangents of the angle that one segment turns.
#define SHORE_ALIGNING 0.3F // of the angle to the shore
#define SHORE_MOST_SEAWARD 0.08F
#define SHORE_MOST_INLAND 0.7F

// Shortens a wish that would come nearer to the water than `distance`, so that it ends there.
KERNEL_FN void shore_stop_at(const Ground *ground, Vec from, float distance, Wish *wish) {
    const int probes = 4;
    const float doubt = 30;       // metres by which one pixel of the map may be off
    const float approach = 0.25F; // the least share of a step that must be toward the water
    float sight = 1.25F * wish->length, span = sight / (float)probes;
    Vec middle = vec_step(from, wish->heading, sight / 2);
    if (!ground->shore.pixels || (float)raster_byte(&ground->shore, middle) > distance + sight / 2 + doubt)
        return;
    float before = ground_to_shore(ground, from);
    for (int probe = 1; probe <= probes; probe++) {
        float after = ground_to_shore(ground, vec_step(from, wish->heading, span * (float)probe));
        if (after < distance && after < before - approach * span) {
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
            wish->heading =
                vec_blend(wish->heading, vec_facing(vec_left(inland), wish->heading), SHORE_ALIGNING);
        } else {
            float error = distance - ground_to_shore(ground, ahead);
            float pull = CLAMP(error / 2 / wish->length, -SHORE_MOST_SEAWARD, SHORE_MOST_INLAND);
            wish->heading = vec_unit(vec_step(wish->heading, inland, pull), wish->heading);
        }
    }
    return true;
}

// Starts up to two branches, which follow the shore in opposite directions.
KERNEL_FN void shore_add_branches(const Ground *ground, const Tip *stem, Brood *brood) {
    Vec along = vec_left(ground_inland(ground, spot_metres(stem->at)));
    along = vec_facing(vec_unit(along, vec_left(stem->heading)), stem->heading);
    for (uint32_t side = 0; side < 2; side++, along = vec_scale(along, -1)) {
        if (vec_dot(along, stem->heading) < -SHORE_MOST_BACKWARD)
            continue;
        Tip *branch = brood_add_branch(brood, stem, along, side);
        branch->flags |= TIP_SHORE | (stem->flags & TIP_TRUNK);
        branch->road_class = MIN(stem->road_class, (uint8_t)CLASS_SECONDARY);
    }
}
