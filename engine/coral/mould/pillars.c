// Pillar coral: an upright column with a round top, from a spreading foot. Lesser spires bud from its side,
// and turn up to stand beside it.
#include "engine/coral/mould/rules.h"

#include "kernels/math/noise.h"

// Lengths are in a pillar's radius.
#define STEP 0.25F
#define FOOT_BEADS 7
#define FOOT_REACH 1.5F
#define SPIRE_GAP 2.15F // from the axis of the pillar that it stands beside
#define SWELLING 0.09F
#define SWAY 0.22F

typedef struct {
    float height, radius;
    Vec3 aside; // where it stands, from where it buds
} Spire;

static void grow_spire(Beads *beads, Recipe *recipe, int32_t bead, Spire spire) {
    if (bead < 0)
        return;
    Vec3 start = beads->items[bead].at;
    uint32_t noise = dice_noise_seed(&recipe->dice);
    float gap = vec3_length(spire.aside), up = 0, out = 0;
    while (up < spire.height && bead >= 0) {
        Vec3 heading = vec3_unit(vec3(1.6F * (gap - out), 1, 0), STRAIGHT_UP);
        out += STEP * heading.x;
        up += STEP * heading.y;
        float share = up / spire.height, sway = SWAY * MIN(up / 3, 1.0F);
        Vec3 at =
            vec3_add(start, vec3(sway * noise_2d(noise, up / 4, 0), up, sway * noise_2d(noise, up / 4, 8)));
        float radius = spire.radius * (1.04F - 0.12F * share + SWELLING * noise_2d(noise, up / 1.7F, 16));
        bead = beads_grow(
            beads, bead, vec3_step(at, spire.aside, gap > 0 ? out / gap : 0), radius * recipe->plumpness,
            0.22F + 0.22F * share + 0.2F * (float)math_smoothstep(spire.height - 1.5, spire.height, up));
    }
}

void grow_pillar(Beads *beads, Recipe *recipe) {
    Dice *dice = &recipe->dice;
    int32_t root = beads_grow(beads, -1, vec3(0, 0, 0), 1.3F, 0.15F);
    float turn = dice_between(dice, 0, 360);
    for (int i = 0; i < FOOT_BEADS; i++) {
        Vec3 at = vec3_scale(direction_at(90, turn + 360.0F * (float)i / FOOT_BEADS),
                             FOOT_REACH * dice_between(dice, 0.6F, 1));
        beads_grow(beads, root, at, dice_between(dice, 0.8F, 1.15F), 0.12F);
    }
    uint32_t first = beads->count;
    float height = dice_between(dice, 6, 16);
    grow_spire(beads, recipe, root, (Spire){height, 1});
    uint32_t count = beads->count - first;
    int spires = (int)(dice_between(dice, 0.2F, 1.9F) + 2.5F * MAX(recipe->richness - 0.55F, 0.0F));
    for (int i = 0; i < MIN(spires, 5); i++) {
        float share = dice_between(dice, 0.05F, 0.4F);
        float tallness = dice_between(dice, 0.35F, 0.8F);
        float radius = dice_between(dice, 0.7F, 0.9F);
        Spire spire = {height * (1 - share) * tallness, radius,
                       vec3_scale(direction_at(90, turn + GOLDEN_DEGREES * (float)i), SPIRE_GAP)};
        grow_spire(beads, recipe, count > 0 ? (int32_t)(first + (uint32_t)(share * (float)count)) : -1,
                   spire);
    }
}
