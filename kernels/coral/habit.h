// The shape of each form that has walkers: which sites around a seed a particle may take. Walkers pass
// through the other sites without sticking.
#pragma once

#include "kernels/coral/form.h"
#include "kernels/coral/site.h"
#include "kernels/math/noise.h"

// The room that a form may grow in, around each seed.
typedef struct {
    CoralForm form;
    uint32_t noise_seed;
    // These are in sites.
    float height;    // of a table's stalk, or of a fan's stem
    float radius;    // of the bowl, plate or disc
    float thickness; // of a table's plate, or to each side of a fan's disc
} Habit;

// Every test takes the site's place relative to the seed. A site beyond a form's rim is not forbidden, only
// unlikely: the random bits in `luck` allow it now and then. That way a loosely packed colony never runs out
// of room.

// Once in 128 times.
KERNEL_FN bool is_lucky(uint32_t luck) {
    return luck >> 25 == 0;
}

// A bowl, which lifts the limbs off the floor and bends them upward.
KERNEL_FN bool habit_branching(const Habit *habit, float x, float y, float z) {
    float squared = x * x + z * z;
    return y + 1 >= 0.2F * sqrtf(squared) + squared / habit->radius;
}

KERNEL_FN float table_wave(const Habit *habit, float x, float z, uint32_t noise) {
    float scale = 2 / habit->radius;
    return noise_2d(noise, x * scale, z * scale);
}

// The height of the plate's underside, so far out from the stalk.
KERNEL_FN float table_level(const Habit *habit, float out, float wave) {
    return habit->height + out * (0.07F + 0.05F * wave);
}

KERNEL_FN float table_stalk_radius(const Habit *habit, float below_plate) {
    return 1 + habit->height * (0.03F + 0.09F * habit->height / (below_plate + 0.15F * habit->height));
}

// A stalk that flares into a round plate, which is a little dished and uneven.
KERNEL_FN bool habit_table(const Habit *habit, float x, float y, float z, uint32_t noise, uint32_t luck) {
    float out = sqrtf(x * x + z * z), wave = table_wave(habit, x, z, noise);
    float below = table_level(habit, out, wave) - y;
    if (below <= 0)
        return -below <= habit->thickness && (out <= habit->radius * (1 + 0.1F * wave) || is_lucky(luck));
    return out <= table_stalk_radius(habit, below);
}

#define FAN_CENTRE 0.8F // of its disc above the seed, as a share of its radius
#define FAN_RIPPLE 0.12F

KERNEL_FN float fan_wave(const Habit *habit, float x, float y, uint32_t noise) {
    return noise_2d(noise, x / habit->radius, y / habit->radius);
}

// A thin upright disc that ripples, on a short stem.
KERNEL_FN bool habit_fan(const Habit *habit, float x, float y, float z, uint32_t noise, uint32_t luck) {
    float wave = fan_wave(habit, x, y, noise);
    float up = y - FAN_CENTRE * habit->radius, rim = habit->radius * (1 + 0.08F * wave);
    return fabsf(z - FAN_RIPPLE * y * wave) <= habit->thickness &&
           (0.8F * x * x + up * up <= rim * rim || is_lucky(luck)) &&
           y + 1 >= MIN(2 * fabsf(x), habit->height + 0.25F * fabsf(x));
}

KERNEL_FN uint32_t habit_noise(const Habit *habit, uint32_t seed_index) {
    return habit->noise_seed + seed_index * 0x9e3779b9U;
}

KERNEL_FN bool habit_allows(const Habit *habit, Site site, Site seed, uint32_t seed_index, uint32_t luck) {
    float x = (float)(site.x - seed.x), y = (float)(site.y - seed.y), z = (float)(site.z - seed.z);
    uint32_t noise = habit_noise(habit, seed_index);
    switch (habit->form) {
    case CORAL_BRANCHING:
        return habit_branching(habit, x, y, z);
    case CORAL_TABLE:
        return habit_table(habit, x, y, z, noise, luck);
    case CORAL_FAN:
        return habit_fan(habit, x, y, z, noise, luck);
    default:
        return true;
    }
}
