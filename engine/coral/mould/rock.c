#include "engine/coral/mould/rock.h"

#include "engine/coral/mould/dice.h"
#include "kernels/math/noise.h"

#define ASPECT 1.5F
#define HEIGHT 0.85F // over its depth from the middle
#define MOST_HEIGHT 3.0F
#define BOULDER_AREA 0.27F // of the ground, for each boulder
#define STONE_AREA 0.07F

// Points spread evenly over its ground.
static Vec3 spot_of(const Rock *rock, int index, int count, Dice *dice) {
    Vec3 at = point_on_sunflower(index, count);
    at = vec3_step(at, direction_at(90, dice_between(dice, 0, 360)), 0.5F / sqrtf((float)count));
    float lobes = 1 + 0.14F * noise_2d((uint32_t)dice->seed, 2 * at.x, 2 * at.z);
    return vec3(at.x * lobes * rock->width, 0, at.z * lobes * rock->depth);
}

static float planned_level(const Rock *rock, Vec3 at, uint32_t noise) {
    float x = at.x / rock->width, z = at.z / rock->depth, inside = MAX(1 - x * x - z * z, 0.0F);
    float ledges = 1 + 0.45F * noise_2d(noise, at.x / 1.7F, at.z / 1.7F);
    return MIN(HEIGHT * rock->depth, MOST_HEIGHT) * sqrtf(inside) * (0.62F - 0.5F * z) * ledges;
}

float rock_level(const Rock *rock, float x, float z) {
    float level = 0;
    for (uint32_t i = 0; i < rock->stones.count; i++) {
        const Bead *stone = &rock->stones.items[i];
        float east = x - stone->at.x, south = z - stone->at.z,
              left = stone->radius * stone->radius - east * east - south * south;
        if (left > 0)
            level = MAX(level, stone->at.y + sqrtf(left));
    }
    return level;
}

// A pile of boulders, from the floor up to the planned level.
static void pile_boulders(Rock *rock, Vec3 at, Dice *dice) {
    float radius = dice_between(dice, 0.42F, 0.66F), top = planned_level(rock, at, (uint32_t)dice->seed + 1);
    for (at.y = MAX(top - 0.5F * radius, 0.0F);; at.y = MAX(at.y - radius, 0.0F)) {
        beads_add(&rock->stones, (Bead){at, radius, dice_between(dice, 0.05F, 0.3F), .parent = -1});
        if (at.y == 0)
            return;
    }
}

Rock rock_heap(Context *context, uint64_t seed, float area) {
    Dice dice = {seed};
    float depth = sqrtf(area / (ASPECT * (float)MATH_PI));
    Rock rock = {{context}, ASPECT * depth, depth};
    int boulders = 1 + (int)(area / BOULDER_AREA), stones = (int)(area / STONE_AREA);
    for (int i = 0; i < boulders; i++)
        pile_boulders(&rock, spot_of(&rock, i, boulders, &dice), &dice);
    Rock bare = rock;
    for (int i = 0; i < stones && context->status == STATUS_OK; i++) {
        bare.stones.items = rock.stones.items;
        Vec3 at = vec3_scale(spot_of(&rock, i, stones, &dice), 1 + 0.4F / depth);
        float size = dice_between(&dice, 0, 1), radius = ROCK_GRAIN * (1 + 1.5F * size * size);
        float level = rock_level(&bare, at.x, at.z);
        at.y = MAX(level - 0.35F * radius, 0.0F);
        if (level > 0)
            beads_add(&rock.stones, (Bead){at, radius, dice_between(&dice, 0.1F, 0.7F), .parent = -1});
    }
    return rock;
}
