// Lights what the eye sees: a sun with soft shadows, and a sky dimmed by ambient occlusion.
//
// Occlusion and shadow are probed once for each pixel, with only a few probes. Their pattern is turned
// differently for each pixel of a 4x4 tile. Each pixel then averages the 16 pixels around it that lie at a
// like depth, which removes the pattern.
//
// Vectors here are in the eye's axes: x right, y down and z away.
#pragma once

#include "kernels/render/camera.h"

enum {
    MAX_SHADOW_MAPS = 3,
    PROBE_TILE = 4,
    PROBE_TURNS = PROBE_TILE * PROBE_TILE,
    SKY_PROBES = 14,
    SUN_PROBES = 3,
    TONES = 4096,      // steps of light from black to TONE_RANGE
    GROUND_SIDE = 256, // of the blurred copy of the sun's view
};

#define TONE_RANGE 1.5F

// The depths that the sun sees in one part of the scene.
typedef struct {
    Camera camera;
    uint32_t *depths;
} ShadowMap;

// A pixel's nearest sample.
typedef struct {
    float depth; // infinite if the pixel is empty
    uint8_t sample;
    uint8_t sky, sun; // how much of each reaches it
} PixelProbe;

typedef struct {
    int16_t sky_offsets[PROBE_TURNS][SKY_PROBES][2]; // in pixels
    float sun_offsets[PROBE_TURNS][SUN_PROBES][2];   // in a shadow map's samples
    float light_of_channel[256];
    uint8_t tones[TONES];
} LightTables;

typedef struct {
    Camera eye;
    uint64_t *samples;
    ShadowMap shadows[MAX_SHADOW_MAPS]; // the finest first; the last covers all that is in view
    int shadow_count;
    int width, height; // in pixels
    int oversampling;  // samples along each side of a pixel
    // The side of a pixel is the first, plus the second times the depth. One of them is 0.
    float pixel_side, pixel_spread;
    float sky_reach; // how many pixels away occluders are looked for
    Vec3 to_sun, up, halfway;
    Color background;
    bool is_outdoors; // as in RenderView
    float water_size; // of the scene, if it is under water; or else 0
    float ground_level;
    const float *ground_cover; // [GROUND_SIDE^2], from 0 to 1; NULL for no shadow on the ground

    LightTables *tables;
    PixelProbe *probes;
    uint8_t *pixels;
} LightArgs;

KERNEL_DECLARE(render_make_tables, LightArgs); // for each tone

// These are for each pixel, in this order.
KERNEL_DECLARE(render_find_nearest, LightArgs);
KERNEL_DECLARE(render_probe, LightArgs);
KERNEL_DECLARE(render_shade, LightArgs);

KERNEL_FN uint64_t light_sample(const LightArgs *a, int column, int row, int sample) {
    int n = a->oversampling;
    int down = (sample >= n) + (sample >= 2 * n); // there are three rows at most
    return a
        ->samples[(size_t)(row * n + down) * (size_t)a->eye.width + (size_t)(column * n + sample - down * n)];
}

// A pixel, and a surface that it shows.
typedef struct {
    int column, row;
    float x, y; // in pixels from the middle of the view
    float depth;
    float side, per_side; // of a pixel at that depth, and one over it
    Vec3 normal;
} LitPoint;

KERNEL_FN LitPoint light_point(const LightArgs *a, int column, int row, float depth, Vec3 normal) {
    float side = a->pixel_side + a->pixel_spread * depth;
    LitPoint point = {column,
                      row,
                      (float)column + 0.5F - 0.5F * (float)a->width,
                      (float)row + 0.5F - 0.5F * (float)a->height,
                      depth,
                      side,
                      1 / side,
                      normal};
    return point;
}

// From a point to what another pixel shows, in the point's pixels. An empty pixel counts as very far.
KERNEL_FN Vec3 light_reach_to(const LightArgs *a, const LitPoint *point, int across, int down, float depth) {
    const float very_far = 1e9F;
    float deeper = MIN((depth - point->depth) * point->per_side, very_far);
    Vec3 to = vec3((float)across, (float)down, deeper);
    if (a->eye.has_perspective) {
        to.x += (point->x + to.x) * a->pixel_spread * deeper;
        to.y += (point->y + to.y) * a->pixel_spread * deeper;
    }
    return to;
}

// The point's place in the scene.
KERNEL_FN Vec3 light_unproject(const LightArgs *a, const LitPoint *point) {
    Vec3 seen = vec3(point->x * point->side, point->y * point->side, point->depth);
    return vec3_add(a->eye.origin, axes_combine(&a->eye.axes, seen));
}
