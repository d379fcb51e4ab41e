// A shallow sea, from within. Lengths are in the size of the scene, directions in its axes, and the x, y and
// z of a light are its red, green and blue.
#pragma once

#include "kernels/render/sky.h"

#define WATER_SEED 17
#define CLEAR_DISTANCE 0.42F // within which the water takes nothing from what is seen
#define MURK_DISTANCE 1.05F  // beyond that, at which it has taken half

// It is brighter toward the surface, and shafts of light slant down through it.
KERNEL_FN Vec3 water_light(Vec3 direction) {
    const Vec3 deep = {0.006F, 0.115F, 0.27F}, bright = {0.07F, 0.47F, 0.70F}, shaft = {0.075F, 0.15F, 0.15F};
    float up = (float)math_smoothstep(-0.22, 0.5, direction.y);
    float slant = (direction.x + 0.6F * direction.z + 0.35F) / (1.25F - direction.y);
    float rays = 0.6F * noise_2d(WATER_SEED, 13 * slant, 0) + 0.4F * noise_2d(WATER_SEED, 37 * slant, 4);
    return vec3_step(light_mix(deep, bright, up), shaft, up * MAX(rays + 0.15F, 0.0F) * 2);
}

// The net of light that waves focus, as a factor on the sun's. Its lines are where two noises cross zero.
KERNEL_FN float water_caustics(Vec3 at, Vec3 to_sun) {
    const float rate = 34, sharpness = 5.5F;
    float x = rate * (at.x - to_sun.x / to_sun.y * at.y), z = rate * (at.z - to_sun.z / to_sun.y * at.y),
          sum = 0;
    for (uint32_t net = 0; net < 2; net++) {
        float line = 1 / (1 + sharpness * fabsf(noise_fractal(WATER_SEED + 1 + net, x, z, 2)));
        sum += line * line * line;
    }
    return 0.72F + 1.05F * sum;
}

KERNEL_FN Vec3 water_sand(Vec3 at) {
    const Vec3 sand = {0.56F, 0.53F, 0.42F};
    float crests = 95 * (at.z + 0.4F * at.x) + 2.2F * noise_2d(WATER_SEED + 3, 17 * at.x, 17 * at.z);
    float ripple = noise_2d(WATER_SEED + 4, crests, 9 * at.x),
          grain = noise_2d(WATER_SEED + 5, 900 * at.x, 900 * at.z);
    return vec3_scale(sand, 1 + 0.10F * ripple + 0.05F * grain);
}

// What is left of a surface's light at the eye. Red goes first.
KERNEL_FN Vec3 water_dim(Vec3 light, Vec3 direction, float distance) {
    float way = MAX(distance - CLEAR_DISTANCE, 0.0F) / MURK_DISTANCE, murk = way * (0.45F + way * way);
    light = vec3(light.x / (1 + 1.3F * way), light.y, light.z * 1.06F);
    return light_mix(light, water_light(direction), murk / (1 + murk));
}
