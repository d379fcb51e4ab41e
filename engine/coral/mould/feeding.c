// Forms that accrete toward their food. Morsels lie evenly where the colony will end. A limb grows toward the
// middle of those that it feeds on, and forks when they have drawn apart, sharing them between its two
// halves. So the tips are evenly spaced, and no two limbs cross.
#include "engine/coral/mould/rules.h"

#include "kernels/math/noise.h"

#define STEP 0.7F     // of a limb's radius
#define STEERING 0.4F // the share of the turn toward its food that it makes at each step

typedef struct Feeder Feeder;

struct Feeder {
    Beads *beads;
    Recipe *recipe;
    float taper;      // a limb's radius is its morsels to this power
    float fork_reach; // it forks when its food is so many times as far away as it is spread
    float reach;      // of the colony, for its colours
    void (*finish)(const Feeder *feeder, int32_t tip, Vec3 heading); // may be NULL
};

typedef struct {
    Vec3 *morsels;
    uint32_t count;
} Food;

static Food open_food(const Feeder *feeder, float count) {
    Food food = {CONTEXT_NEW_HOST(feeder->beads->context, Vec3, (size_t)count), (uint32_t)count};
    return food.morsels ? food : (Food){0};
}

static Vec3 middle_of(Food food) {
    Vec3 sum = {0};
    for (uint32_t i = 0; i < food.count; i++)
        sum = vec3_add(sum, food.morsels[i]);
    return vec3_scale(sum, 1 / (float)food.count);
}

// The farthest that a morsel lies to the side of the way to their middle.
static Vec3 widest_of(Food food, Vec3 middle, Vec3 way) {
    Vec3 widest = {0};
    for (uint32_t i = 0; i < food.count; i++) {
        Vec3 offset = vec3_sub(food.morsels[i], middle),
             aside = vec3_step(offset, way, -vec3_dot(offset, way));
        if (vec3_dot(aside, aside) > vec3_dot(widest, widest))
            widest = aside;
    }
    return widest;
}

// Puts those on one side first, and returns how many they are: neither none nor all.
static uint32_t share_out(Food food, Vec3 middle, Vec3 side) {
    uint32_t first = 0;
    for (uint32_t i = 0; i < food.count; i++) {
        Vec3 morsel = food.morsels[i];
        if (vec3_dot(vec3_sub(morsel, middle), side) > 0) {
            food.morsels[i] = food.morsels[first];
            food.morsels[first++] = morsel;
        }
    }
    return CLAMP(first, 1U, food.count - 1);
}

static float tint_at(const Feeder *feeder, Vec3 at) {
    float out = vec3_length(at) / feeder->reach;
    return 0.1F + 0.5F * MIN(out * out, 1.0F);
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the food
static void feed(const Feeder *feeder, int32_t bead, Vec3 heading, Food food) {
    if (bead < 0 || food.count == 0)
        return;
    Vec3 at = feeder->beads->items[bead].at, middle = middle_of(food);
    Vec3 side = widest_of(food, middle, vec3_unit(vec3_sub(middle, at), heading));
    float radius = feeder->recipe->plumpness * (float)math_pow(food.count, feeder->taper);
    float way = vec3_length(vec3_sub(middle, at)), stop = feeder->fork_reach * vec3_length(side);
    // Even food that is widely spread draws a limb some way.
    float length = MAX(way - stop, 0.22F * way);
    for (int steps = (int)(length / (STEP * radius)) + 1; steps > 0 && bead >= 0; steps--) {
        heading = vec3_unit(
            vec3_step(vec3_scale(heading, 1 - STEERING), vec3_unit(vec3_sub(middle, at), heading), STEERING),
            heading);
        at = vec3_step(at, heading, STEP * radius);
        bead = beads_grow(feeder->beads, bead, at, radius, tint_at(feeder, at));
    }
    if (food.count == 1) {
        if (bead >= 0 && feeder->finish)
            feeder->finish(feeder, bead, heading);
        return;
    }
    uint32_t first = share_out(food, middle, side);
    feed(feeder, bead, heading, (Food){food.morsels, first});
    feed(feeder, bead, heading, (Food){food.morsels + first, food.count - first});
}

static void feed_from_root(const Feeder *feeder, Food food) {
    float radius = feeder->recipe->plumpness * (float)math_pow(food.count, feeder->taper);
    feed(feeder, beads_grow(feeder->beads, -1, vec3(0, 0, 0), radius, 0), STRAIGHT_UP, food);
    context_free(feeder->beads->context, food.morsels);
}

// Morsels on a spiral over a dome, down to `lowest` degrees from its top.
static Food food_on_dome(const Feeder *feeder, float count, float lowest, float roughness) {
    Food food = open_food(feeder, count);
    Dice *dice = &feeder->recipe->dice;
    float depth = 1 - direction_at(lowest, 0).y, turn = dice_between(dice, 0, 360);
    for (uint32_t i = 0; i < food.count; i++) {
        float up = 1 - depth * ((float)i + 0.5F) / (float)food.count;
        Vec3 toward = direction_at_height(up, turn + GOLDEN_DEGREES * (float)i);
        toward = vec3_step(toward, dice_direction(dice), 0.35F / sqrtf(count));
        food.morsels[i] = vec3_scale(toward, feeder->reach * dice_between(dice, 1 - roughness, 1));
    }
    return food;
}

// A blunt, flattened end, with a few warts on it.
static void finish_lobe(const Feeder *feeder, int32_t tip, Vec3 heading) {
    const int warts = 7;
    Dice *dice = &feeder->recipe->dice;
    Bead end = feeder->beads->items[tip];
    Vec3 flat = vec3_unit(vec3_cross(heading, dice_direction(dice)), heading);
    for (int side = -1; side <= 1; side += 2) {
        Vec3 at =
            vec3_step(vec3_step(end.at, flat, (float)side * 0.55F * end.radius), heading, 0.3F * end.radius);
        int32_t half = beads_grow(feeder->beads, tip, at, end.radius, 0.68F);
        for (int wart = 0; wart < warts && half >= 0; wart++) {
            Vec3 out = vec3_unit(
                vec3_step(vec3_step(dice_direction(dice), heading, 0.5F), flat, (float)side * 0.4F), heading);
            beads_grow(feeder->beads, half, vec3_step(at, out, 1.05F * end.radius), 0.34F * end.radius, 0.9F);
        }
    }
}

void grow_cauliflower(Beads *beads, Recipe *recipe) {
    float count = 14 + 96 * recipe->richness;
    Feeder feeder = {beads,
                     recipe,
                     .taper = 0.15F,
                     .fork_reach = 2.2F,
                     .reach = 1.42F * sqrtf(count),
                     .finish = finish_lobe};
    feed_from_root(&feeder, food_on_dome(&feeder, count, 84, 0.08F));
}

static void finish_twig(const Feeder *feeder, int32_t tip, Vec3 heading) {
    feeder->beads->items[tip].tint = 1;
    feeder->beads->items[MAX(feeder->beads->items[tip].parent, 0)].tint += 0.2F;
}

void grow_bush(Beads *beads, Recipe *recipe) {
    float count = 20 + 170 * recipe->richness;
    Feeder feeder = {beads,
                     recipe,
                     .taper = 0.17F,
                     .fork_reach = 1.5F,
                     .reach = 2.6F * sqrtf(count),
                     .finish = finish_twig};
    feed_from_root(&feeder, food_on_dome(&feeder, count, 70, 0.35F));
}

// Each tip of a table turns up into a short spike.
static void finish_spike(const Feeder *feeder, int32_t tip, Vec3 heading) {
    const int steps = 3;
    for (int step = 1; step <= steps && tip >= 0; step++) {
        Bead end = feeder->beads->items[tip];
        heading = vec3_unit(vec3_add(heading, STRAIGHT_UP), STRAIGHT_UP);
        tip = beads_grow(feeder->beads, tip, vec3_step(end.at, heading, 0.8F), 0.92F * end.radius,
                         end.tint + 0.12F);
    }
}

// Points that are spread about evenly over a lobed disc at y = 0, whose radius is about 1.
static Vec3 on_disc(uint32_t index, uint32_t count, Dice *dice) {
    Vec3 at = point_on_sunflower(index, count);
    Vec3 stray = dice_direction(dice);
    float lobes = 1 + 0.16F * noise_2d((uint32_t)dice->seed, 2 * at.x, 2 * at.z);
    return vec3_scale(vec3_step(at, vec3(stray.x, 0, stray.z), 0.6F / sqrtf((float)count)), lobes);
}

void grow_table(Beads *beads, Recipe *recipe) {
    float count = 40 + 520 * recipe->richness, radius = 1.75F * sqrtf(count);
    Feeder feeder = {
        beads, recipe, .taper = 0.2F, .fork_reach = 0.55F, .reach = 1.1F * radius, .finish = finish_spike};
    Food food = open_food(&feeder, count);
    for (uint32_t i = 0; i < food.count; i++) {
        Vec3 at = on_disc(i, food.count, &recipe->dice);
        food.morsels[i] = vec3_scale(vec3(at.x, 0.45F + 0.07F * vec3_dot(at, at), at.z), radius);
    }
    feed_from_root(&feeder, food);
}

void grow_fan(Beads *beads, Recipe *recipe) {
    float count = 30 + 420 * recipe->richness, radius = 3.3F * sqrtf(count);
    Feeder feeder = {beads, recipe, .taper = 0.19F, .fork_reach = 1.3F, .reach = 1.9F * radius};
    Food food = open_food(&feeder, count);
    for (uint32_t i = 0; i < food.count; i++) {
        Vec3 at = on_disc(i, food.count, &recipe->dice);
        float up = 1.15F + 0.9F * at.z;
        food.morsels[i] = vec3_scale(
            vec3(at.x * (0.7F + 0.3F * up), up, 0.12F * up * noise_2d((uint32_t)recipe->dice.seed, at.x, up)),
            radius);
    }
    feed_from_root(&feeder, food);
}
