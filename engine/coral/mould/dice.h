// A stream of random numbers, for the rules that grow a mould on one thread.
//
// Draw from it only once in an expression or an initialiser. C leaves the order of two draws to the compiler,
// and GCC and Clang differ.
#pragma once

#include "engine/coral/directions.h"
#include "kernels/math/random.h"

typedef struct {
    uint64_t seed, draws;
} Dice;

static inline float dice_between(Dice *dice, float low, float high) {
    return low + (high - low) * (float)random_unit(dice->seed, dice->draws++);
}

static inline uint32_t dice_noise_seed(Dice *dice) {
    return (uint32_t)random_hash(dice->seed, dice->draws++);
}

static inline Vec3 dice_direction(Dice *dice) {
    float up = dice_between(dice, -1, 1);
    return direction_at_height(up, dice_between(dice, 0, 360));
}
