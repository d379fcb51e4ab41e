// The shape of each form: which sites around a seed a particle may take. Walkers pass through the other sites
// without sticking.
#pragma once

#include "kernels/coral/field.h"
#include "kernels/math/noise.h"

typedef enum {
    CORAL_CLASSIC,
    CORAL_BRANCHING,
    CORAL_TABLE,
    CORAL_FAN,
    CORAL_MASSIVE,
    CORAL_COLUMN,
} CoralForm;

// The room that a form may grow in, around each seed.
typedef struct {
    CoralForm form;
    uint32_t noise_seed;
    // These are in sites.
    float height;    // of a table's stalk, or of a fan's stem
    float radius;    // of the bowl, plate, disc, dome or pillar
    float thickness; // of a table's plate, or to each side of a fan's disc
} Habit;

// Every test takes the site's place relative to the seed. A site beyond a form's rim is not forbidden, only
// unlikely: the random bits in `luck` allow it now and then. That way a loosely packed colony never runs out
// of room.

// A bowl, which lifts the limbs off the floor and bends them upward.
KERNEL_FN bool habit_branching(const Habit *habit, float x, float y, float z) {
    float squared = x * x + z * z;
    return y + 1 >= 0.2F * sqrtf(squared) + squared / habit->radius;
}

// A stalk that flares into a round plate, which is a little dished and uneven.
KERNEL_FN bool habit_table(const Habit *habit, float x, float y, float z, uint32_t noise, uint32_t luck) {
    float out = sqrtf(x * x + z * z), scale = 2 / habit->radius;
    float wave = noise_2d(noise, x * scale, z * scale);
    float below = habit->height + out * (0.07F + 0.05F * wave) - y;
    if (below <= 0)
        return -below <= habit->thickness && (out <= habit->radius * (1 + 0.1F * wave) || luck >> 25 == 0);
    return out <= 1 + habit->height * (0.03F + 0.09F * habit->height / (below + 0.15F * habit->height));
}

// A thin upright disc that ripples, on a short stem.
KERNEL_FN bool habit_fan(const Habit *habit, float x, float y, float z, uint32_t noise, uint32_t luck) {
    float wave = noise_2d(noise, x / habit->radius, y / habit->radius);
    float up = y - 0.8F * habit->radius, rim = habit->radius * (1 + 0.08F * wave);
    return fabsf(z - 0.12F * y * wave) <= habit->thickness &&
           (0.8F * x * x + up * up <= rim * rim || luck >> 25 == 0) &&
           y + 1 >= MIN(2 * fabsf(x), habit->height + 0.25F * fabsf(x));
}

// A dome.
KERNEL_FN bool habit_massive(const Habit *habit, float x, float y, float z, uint32_t luck) {
    return x * x + z * z + 0.9F * y * y <= habit->radius * habit->radius || luck >> 28 == 0;
}

// A pillar that sways a little and swells here and there.
KERNEL_FN bool habit_column(const Habit *habit, float x, float y, float z, uint32_t noise) {
    float along = y * 0.12F / habit->radius, sway = MIN(0.15F * fabsf(y), 0.7F * habit->radius);
    x -= sway * noise_2d(noise, along, 0);
    z -= sway * noise_2d(noise, along, 8);
    float foot = 1.2F * habit->radius / (fabsf(y) + habit->radius * 0.9F);
    float radius = habit->radius * (0.9F + foot * foot * 0.6F + 0.15F * noise_2d(noise, 3 * along, 16));
    return x * x + z * z <= radius * radius;
}

KERNEL_FN bool habit_allows(const Habit *habit, Site site, Site seed, uint32_t seed_index, uint32_t luck) {
    float x = (float)(site.x - seed.x), y = (float)(site.y - seed.y), z = (float)(site.z - seed.z);
    uint32_t noise = habit->noise_seed + seed_index * 0x9e3779b9U;
    switch (habit->form) {
    case CORAL_BRANCHING:
        return habit_branching(habit, x, y, z);
    case CORAL_TABLE:
        return habit_table(habit, x, y, z, noise, luck);
    case CORAL_FAN:
        return habit_fan(habit, x, y, z, noise, luck);
    case CORAL_MASSIVE:
        return habit_massive(habit, x, y, z, luck);
    case CORAL_COLUMN:
        return habit_column(habit, x, y, z, noise);
    default:
        return true;
    }
}
