// The sky of a view from out of doors, and the haze under it. Directions are in the scene's axes, lengths are
// metres, and the x, y and z of a light are its red, green and blue.
#pragma once

#include "kernels/math/noise.h"
#include "kernels/math/vec3.h"

#define HAZE_DISTANCE 2600.0F // at which half of a surface's light is lost, near the ground
#define HAZE_HEIGHT 500.0F    // of an eye, at which the haze is half as thick
#define CLOUD_SEED 41

KERNEL_FN Vec3 light_mix(Vec3 from, Vec3 to, float share) {
    return vec3_step(from, vec3_sub(to, from), share);
}

// Without clouds. It is paler toward the horizon, and warmer toward the sun.
KERNEL_FN Vec3 sky_clear(Vec3 direction, Vec3 to_sun) {
    const Vec3 horizon = {0.66F, 0.75F, 0.85F}, zenith = {0.13F, 0.29F, 0.66F}, glow = {0.42F, 0.33F, 0.17F};
    float low = 1 - CLAMP(direction.y, 0.0F, 1.0F), near_sun = MAX(vec3_dot(direction, to_sun), 0.0F);
    near_sun *= near_sun * near_sun;
    return vec3_step(light_mix(zenith, horizon, low * low * low * low), glow, near_sun * near_sun);
}

// Clouds lie on a level sheet, and are grey where they are thick.
KERNEL_FN Vec3 sky_light(Vec3 direction, Vec3 to_sun) {
    const Vec3 white = {1.0F, 0.99F, 0.97F}, grey = {0.62F, 0.66F, 0.74F};
    const float cloud_rate = 1.7F, curvature = 0.12F, thin = 0.08F, thick = 0.42F, lowest = 0.16F;
    const int octaves = 5;
    Vec3 clear = sky_clear(direction, to_sun);
    if (direction.y <= 0)
        return clear;
    float reach = cloud_rate / (direction.y + curvature);
    float cloud = noise_fractal(CLOUD_SEED, direction.x * reach, direction.z * reach, octaves);
    double cover = math_smoothstep(thin, thick, cloud) * math_smoothstep(0, lowest, direction.y);
    return light_mix(clear, light_mix(white, grey, (float)math_smoothstep(thick, 2 * thick, cloud)),
                     (float)cover);
}

// The share of a surface's light that the haze replaces. `drop` is how far it lies below the eye.
KERNEL_FN float haze_share(float distance, float drop) {
    float thickness = distance * HAZE_HEIGHT / (HAZE_HEIGHT + MAX(drop, 0.0F));
    return thickness / (thickness + HAZE_DISTANCE);
}
