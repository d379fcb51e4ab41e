// The solid forms: a dome that swells shell by shell, and then gains a brain's ridges or a boulder's
// hillocks.
#include "engine/coral/mould/rules.h"

#define SHELLS 12
#define RELIEF_AGE 0.75F // of a colony when its dome is whole

// Returns the last shell. The dome swells toward the current, and its lower part lies under the floor.
static int32_t grow_dome(Beads *beads, const Recipe *recipe, float radius, float tint) {
    int32_t bead = -1;
    for (int shell = 0; shell <= SHELLS; shell++) {
        float share = (float)shell / SHELLS;
        bead = beads_add(beads, (Bead){vec3_scale(recipe->lean, share * radius), MAX(share * radius, 1), tint,
                                       RELIEF_AGE * share, bead});
    }
    return bead;
}

// The relief spreads from the top of the dome down, and on its underside too if that shows.
static void add_relief(Beads *beads, const Recipe *recipe, int32_t dome, Vec3 toward, float out, float radius,
                       float tint) {
    for (int side = 0; side <= recipe->is_afloat && dome >= 0; side++, toward.y = -toward.y)
        beads_add(beads, (Bead){vec3_step(beads->items[dome].at, toward, out), radius, tint,
                                RELIEF_AGE + (1 - RELIEF_AGE) * (1.01F - toward.y), dome});
}

void grow_brain(Beads *beads, Recipe *recipe) {
    const Crests *crests = &recipe->crests;
    int32_t dome = grow_dome(beads, recipe, crests->dome_radius, 0);
    for (uint32_t i = 0; i < crests->count; i++)
        add_relief(beads, recipe, dome, crests->directions[i], crests->dome_radius + 0.25F,
                   0.8F * sqrtf(recipe->plumpness), 0.66F);
}

// How far it is from the middle of the dome to the outside of the beads from `dome` up to `end`.
static float way_to_surface(const Beads *beads, uint32_t dome, uint32_t end, Vec3 toward) {
    float way = 0;
    for (uint32_t under = dome; under < end; under++) {
        const Bead *bead = &beads->items[under];
        Vec3 offset = vec3_sub(bead->at, beads->items[dome].at);
        float along = vec3_dot(offset, toward);
        float room = bead->radius * bead->radius - vec3_dot(offset, offset) + along * along;
        way = room > 0 ? MAX(way, along + sqrtf(room)) : way;
    }
    return way;
}

// Broad swellings give it its outline, and hillocks stand on those.
void grow_boulder(Beads *beads, Recipe *recipe) {
    const int swellings = 9;
    float radius = 3.4F + 2.2F * recipe->richness;
    int hillocks = math_round(2.6F * radius * radius);
    Dice *dice = &recipe->dice;
    int32_t dome = grow_dome(beads, recipe, radius, 0.05F);
    for (int i = 0; i < swellings; i++) {
        Vec3 toward = direction_at(20 + 62 * sqrtf((float)i / (swellings - 1)),
                                   GOLDEN_DEGREES * (float)i + dice_between(dice, 0, 40));
        float size = dice_between(dice, 0.45F, 0.62F);
        add_relief(beads, recipe, dome, toward, radius * (dice_between(dice, 1.08F, 1.28F) - size),
                   radius * size, 0.2F);
    }
    uint32_t end = beads->count;
    for (int i = 0; i < hillocks && dome >= 0; i++) {
        float up = 1 - ((float)i + 0.5F) / (float)hillocks;
        Vec3 toward = direction_at_height(up, GOLDEN_DEGREES * (float)i);
        toward = vec3_unit(vec3_step(toward, dice_direction(dice), 0.4F / radius), toward);
        float out = way_to_surface(beads, (uint32_t)dome, end, toward);
        float size = dice_between(dice, 0.9F, 1.5F) * recipe->plumpness;
        float tint = dice_between(dice, 0.5F, 0.68F);
        float sinking = dice_between(dice, 0.35F, 0.6F);
        add_relief(beads, recipe, dome, toward, out - size * sinking, size, tint);
    }
}
