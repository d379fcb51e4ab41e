// Plate coral, which grows only along its rims. Each tier opens from the stem as a whorl: a row of beads
// moves outward, and gains beads as it lengthens. A rim grows faster than the plate can take, so it ruffles.
#include "engine/coral/mould/rules.h"

#include "kernels/math/noise.h"

// Lengths are in half a plate's thickness.
#define STEP 1.15F    // between rows, and between the beads of one
#define TIER_GAP 7.5F // up the stem
#define STEM_RADIUS 3.2F
#define RUFFLE 0.085F   // its height, over the way out
#define BAND_WIDTH 3.5F // of the rings in its colour

typedef struct {
    float reach, turn, sweep; // the last two in degrees: its middle, and all of it
    float pitch;              // how much it rises from one end of its sweep to the other
    float cupping;            // its slope at the rim
    uint32_t noise;
} Tier;

// `along` runs from -1 to 1 through its sweep, and `share` from 0 at the stem to 1 at the rim.
static Vec3 point_of_tier(const Tier *tier, float along, float share) {
    Vec3 out = direction_at(90, tier->turn + along * tier->sweep / 2);
    float ends = along * along * along * along;
    float reach = share * tier->reach * (1 - 0.42F * ends * ends) *
                  (1 + 0.17F * share * noise_2d(tier->noise, 1.9F * out.x, 1.9F * out.z));
    float ruffle = RUFFLE * share * noise_2d(~tier->noise, 3.1F * out.x, 3.1F * out.z);
    float rise =
        reach * (0.16F + tier->cupping * share / 2 + ruffle) + tier->pitch * along * sqrtf(share) / 2;
    return vec3_step(vec3(0, rise, 0), out, reach);
}

static float tint_of_row(const Tier *tier, float out) {
    float rim = (float)math_smoothstep(tier->reach - 3.2, tier->reach, out);
    return 0.12F + 0.3F * out / tier->reach + 0.06F * noise_2d(tier->noise, out / BAND_WIDTH * 2, 0) +
           0.62F * rim;
}

static void grow_tier(Beads *beads, const Recipe *recipe, int32_t stem, const Tier *tier) {
    Vec3 origin = beads->items[stem].at;
    float age = beads->items[stem].age;
    int32_t rows = math_round(tier->reach / STEP), first_before = stem, count_before = 1;
    for (int32_t row = 1; row <= rows && beads->context->status == STATUS_OK; row++) {
        float share = (float)row / (float)rows, out = share * tier->reach;
        int32_t first = (int32_t)beads->count,
                count = 2 + (int32_t)(out * tier->sweep * (float)MATH_DEGREE / STEP * 1.1F);
        for (int32_t i = 0; i < count; i++) {
            Vec3 at = point_of_tier(tier, 2 * (float)i / (float)(count - 1) - 1, share);
            int32_t parent = first_before + (i * (count_before - 1) + (count - 1) / 2) / (count - 1);
            beads_add(beads, (Bead){vec3_add(origin, at), recipe->plumpness * (1.05F - 0.4F * share),
                                    tint_of_row(tier, out), age + out, parent});
        }
        first_before = first;
        count_before = count;
    }
}

void grow_plates(Beads *beads, Recipe *recipe) {
    Dice *dice = &recipe->dice;
    int tiers = 2 + math_round(5 * sqrtf(recipe->richness));
    float reach = 10 + 30 * sqrtf(recipe->richness), turn = dice_between(dice, 0, 360);
    int32_t stem = beads_grow(beads, -1, vec3(0, 0, 0), 1.4F * STEM_RADIUS, 0);
    for (int i = 0; i < tiers && stem >= 0; i++) {
        float share = (float)i / (float)(tiers - 1), radius = STEM_RADIUS * (1 - 0.65F * share);
        const int steps = 4;
        for (int step = 0; step < steps && stem >= 0; step++)
            stem =
                beads_grow(beads, stem, vec3_step(beads->items[stem].at, STRAIGHT_UP, TIER_GAP / 2 / steps),
                           radius, 0.05F);
        Tier tier = {.reach = reach * (1 - 0.62F * share),
                     .turn = turn + 160 * (float)i,
                     .pitch = 0.8F * TIER_GAP,
                     .cupping = 0.08F + 0.85F * share * share};
        tier.reach *= dice_between(dice, 0.9F, 1.1F);
        tier.sweep = dice_between(dice, 215, 265) + 70 * share;
        tier.noise = dice_noise_seed(dice);
        if (stem >= 0)
            grow_tier(beads, recipe, stem, &tier);
    }
}
