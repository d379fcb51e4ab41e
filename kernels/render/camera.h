// A camera, for the eye or for the sun, and the samples that it takes.
#pragma once

#include "kernels/math/color.h"
#include "kernels/scene/axes.h"
#include "kernels/scene/box3.h"

// Depths are stored as codes of 24 bits. An orthographic camera's are evenly spaced. A perspective camera's
// are a float's bits, which keep their relative precision over 32 doublings of the distance.
#define DEPTH_CODES 0xffffff
#define DEPTH_FLOAT_SHIFT 4
#define FLOAT_ONE_BITS 0x3f800000U

typedef struct {
    Vec3 origin;       // the eye, or without perspective a point in the middle of the view
    Axes axes;         // right, down and away
    float scale;       // samples to a unit; in perspective, at a depth of one unit
    float near, far;   // the depths between which it sees
    int width, height; // in samples
    bool has_perspective;
} Camera;

// x and y in samples from the middle of the view, and z the depth. In perspective, x and y are still to be
// divided by z.
KERNEL_FN Vec3 camera_see(const Camera *camera, Vec3 point) {
    Vec3 seen = axes_measure(&camera->axes, vec3_sub(point, camera->origin));
    return vec3(seen.x * camera->scale, seen.y * camera->scale, seen.z);
}

// Whether any of a ball may be in view.
KERNEL_FN bool camera_may_see(const Camera *camera, Vec3 centre, float radius) {
    Vec3 seen = axes_measure(&camera->axes, vec3_sub(centre, camera->origin));
    float reach = (camera->has_perspective ? seen.z + radius : 1) / (2 * camera->scale);
    return fabsf(seen.x) <= (float)camera->width * reach + radius &&
           fabsf(seen.y) <= (float)camera->height * reach + radius;
}

// The codes in a unit of depth, or in perspective at the near plane.
KERNEL_FN float camera_depth_scale(const Camera *camera) {
    return camera->has_perspective ? 1 / camera->near
                                   : (float)(DEPTH_CODES - 1) / (camera->far - camera->near);
}

// For a depth from `near` to `far`. `scale` is from camera_depth_scale.
KERNEL_FN uint32_t camera_depth_code(const Camera *camera, float scale, double depth) {
    if (!camera->has_perspective)
        return (uint32_t)(int32_t)MIN((depth - camera->near) * scale, DEPTH_CODES - 1.0);
    float ratio = (float)MAX(depth * scale, 1.0);
    uint32_t bits;
    memcpy(&bits, &ratio, sizeof bits);
    return (bits - FLOAT_ONE_BITS) >> DEPTH_FLOAT_SHIFT;
}

KERNEL_FN float camera_depth_of_code(const Camera *camera, uint32_t code) {
    if (!camera->has_perspective)
        return camera->near +
               (float)(int32_t)code * ((camera->far - camera->near) * (1.0F / (DEPTH_CODES - 1)));
    uint32_t bits = (code << DEPTH_FLOAT_SHIFT) + FLOAT_ONE_BITS;
    float ratio;
    memcpy(&ratio, &bits, sizeof ratio);
    return ratio * camera->near;
}

// What the eye sees in one place is a depth, a normal and a colour in one word. So an atomic minimum keeps
// the nearest surface, whichever thread draws first. The sun keeps only the depth.
#define SAMPLE_EMPTY UINT64_MAX
#define SHADOW_EMPTY UINT32_MAX
#define SAMPLE_DEPTH_SHIFT 40
#define SAMPLE_NORMAL_SHIFT 24
#define NORMAL_STEPS 127

KERNEL_FN uint32_t sample_depth_code(uint64_t sample) {
    return (uint32_t)(sample >> SAMPLE_DEPTH_SHIFT);
}

// A normal in the eye's axes, of any length, as 16 bits: its place on an octahedron whose far half is folded
// out flat (Cigolle et al. 2014).
KERNEL_FN uint64_t sample_pack_normal(Vec3 normal) {
    float sum = fabsf(normal.x) + fabsf(normal.y) + fabsf(normal.z);
    float scale = sum > 1e-30F ? NORMAL_STEPS / sum : 0, x = normal.x * scale, y = normal.y * scale;
    if (normal.z > 0) {
        float folded_x = copysignf(NORMAL_STEPS - fabsf(y), x);
        y = copysignf(NORMAL_STEPS - fabsf(x), y);
        x = folded_x;
    }
    return (uint64_t)((int)(x + (NORMAL_STEPS + 0.5F)) << 8 | (int)(y + (NORMAL_STEPS + 0.5F)));
}

KERNEL_FN Vec3 sample_normal(uint64_t sample) {
    float x = (float)((int)(sample >> (SAMPLE_NORMAL_SHIFT + 8) & 255) - NORMAL_STEPS);
    float y = (float)((int)(sample >> SAMPLE_NORMAL_SHIFT & 255) - NORMAL_STEPS);
    float z = fabsf(x) + fabsf(y) - NORMAL_STEPS;
    Vec3 normal = z > 0 ? vec3(x - copysignf(z, x), y - copysignf(z, y), z) : vec3(x, y, z);
    return vec3_scale(normal, 1 / vec3_length(normal));
}

KERNEL_FN uint64_t sample_pack(uint32_t depth_code, uint64_t packed_normal, Color color) {
    return (uint64_t)depth_code << SAMPLE_DEPTH_SHIFT | packed_normal << SAMPLE_NORMAL_SHIFT | color >> 8;
}

// Out of doors, the last bit of a sample's blue says whether it mirrors the sky.
#define SAMPLE_GLOSSY 1U

// Channel 0 is red.
KERNEL_FN uint8_t sample_channel(uint64_t sample, int channel) {
    return (uint8_t)(sample >> (16 - 8 * channel));
}
