// How much of the sky and of the sun reaches each pixel.
#include "kernels/render/light.h"

#define SUN_SPREAD 2.5 // how far the sun's probes reach, in a shadow map's samples
// A point is lifted off its surface by more than the probes spread, or the surface would shade itself. The
// first is in a shadow map's samples, and the second in pixels.
#define LIFT_SAMPLES 3.0F
#define LIFT_PIXELS 0.7F
#define TONE_KNEE 0.75 // brighter light rolls off towards white, rather than clipping

// Probes lie on spirals. The radius of the sky's spiral grows exponentially, so that both fine twigs and
// thick trunks cast shade.
KERNEL_FN void place_probes(const LightArgs *a, int turn, int probe) {
    double phase = (turn * 7 % PROBE_TURNS + 0.5) / PROBE_TURNS, sine, cosine;
    math_sincos(probe * MATH_GOLDEN_ANGLE + turn * (MATH_TAU / PROBE_TURNS), &sine, &cosine);
    double radius = 2 * math_pow(a->sky_reach / 2, (probe + phase) / SKY_PROBES);
    a->tables->sky_offsets[turn][probe][0] = (int16_t)math_round(radius * cosine);
    a->tables->sky_offsets[turn][probe][1] = (int16_t)math_round(radius * sine);
    if (probe >= SUN_PROBES)
        return;
    radius = SUN_SPREAD * sqrt((probe + phase) / SUN_PROBES);
    a->tables->sun_offsets[turn][probe][0] = (float)(radius * cosine);
    a->tables->sun_offsets[turn][probe][1] = (float)(radius * sine);
}

KERNEL(render_make_tables, LightArgs) {
    double light = (i + 0.5) * TONE_RANGE / TONES;
    if (light > TONE_KNEE)
        light = 1 - (1 - TONE_KNEE) * math_exp((TONE_KNEE - light) / (1 - TONE_KNEE));
    a->tables->tones[i] = color_from_light(light);
    if (i < COUNT_OF(a->tables->light_of_channel))
        a->tables->light_of_channel[i] = (float)color_to_light((uint8_t)i);
    if (i < PROBE_TURNS * SKY_PROBES)
        place_probes(a, (int)(i / SKY_PROBES), (int)(i % SKY_PROBES));
}

KERNEL(render_find_nearest, LightArgs) {
    int column = (int)(i % (uint32_t)a->width), row = (int)(i / (uint32_t)a->width);
    uint64_t nearest = SAMPLE_EMPTY;
    PixelProbe probe = {INFINITY};
    for (int which = 0; which < a->oversampling * a->oversampling; which++) {
        uint64_t sample = light_sample(a, column, row, which);
        probe.sample = sample < nearest ? (uint8_t)which : probe.sample;
        nearest = MIN(nearest, sample);
    }
    if (nearest != SAMPLE_EMPTY)
        probe.depth = camera_depth_of_code(&a->eye, sample_depth_code(nearest));
    a->probes[i] = probe;
}

// Anything that rises above the surface's tangent plane hides some of the sky. The steeper and nearer it is,
// the more it hides.
KERNEL_FN float probe_sky(const LightArgs *a, const LitPoint *point, int turn) {
    const float least_height = 0.6F, least_slope = 0.08F, darkness = 1.9F;
    float hidden = 0, far = 9 * a->sky_reach * a->sky_reach;
    for (int probe = 0; probe < SKY_PROBES; probe++) {
        const int16_t *offset = a->tables->sky_offsets[turn][probe];
        int x = point->column + offset[0], y = point->row + offset[1];
        if (x < 0 || y < 0 || x >= a->width || y >= a->height)
            continue;
        Vec3 to = light_reach_to(a, point, offset[0], offset[1], a->probes[y * a->width + x].depth);
        float squared = vec3_dot(to, to) + 1;
        float rise = (vec3_dot(to, point->normal) - least_height) / sqrtf(squared) - least_slope;
        hidden += (rise + fabsf(rise)) * 0.5F * far / (far + squared);
    }
    float open = 1 - hidden * (darkness / SKY_PROBES);
    return MAX(open, 0.0F);
}

// `seen` is from camera_see, and lies within the map by more than the probes spread.
KERNEL_FN float probe_shadow_map(const LightArgs *a, const ShadowMap *map, Vec3 seen, int turn) {
    const Camera *sun = &map->camera;
    uint32_t code = camera_depth_code(sun, camera_depth_scale(sun), CLAMP(seen.z, sun->near, sun->far));
    int lit = 0;
    for (int probe = 0; probe < SUN_PROBES; probe++) {
        const float *offset = a->tables->sun_offsets[turn][probe];
        int x = (int)(seen.x + 0.5F * (float)sun->width + offset[0]);
        int y = (int)(seen.y + 0.5F * (float)sun->height + offset[1]);
        lit += code <= map->depths[y * sun->width + x];
    }
    return (float)lit / SUN_PROBES;
}

// Asks the finest shadow map that covers the point.
KERNEL_FN float probe_sun(const LightArgs *a, const LitPoint *point, int turn) {
    Vec3 place = light_unproject(a, point), normal = axes_combine(&a->eye.axes, point->normal);
    for (int index = 0; index < a->shadow_count; index++) {
        const ShadowMap *map = &a->shadows[index];
        float lift = LIFT_SAMPLES / map->camera.scale + LIFT_PIXELS * point->side;
        Vec3 seen = camera_see(&map->camera, vec3_step(place, normal, lift));
        float reach = 0.5F * (float)map->camera.width - LIFT_SAMPLES;
        if (fabsf(seen.x) < reach && fabsf(seen.y) < reach)
            return probe_shadow_map(a, map, seen, turn);
    }
    return 1;
}

KERNEL(render_probe, LightArgs) {
    PixelProbe *probe = &a->probes[i];
    if (probe->depth == INFINITY)
        return;
    int column = (int)(i % (uint32_t)a->width), row = (int)(i / (uint32_t)a->width);
    int turn = row % PROBE_TILE * PROBE_TILE + column % PROBE_TILE;
    Vec3 normal = sample_normal(light_sample(a, column, row, probe->sample));
    LitPoint point = light_point(a, column, row, probe->depth, normal);
    probe->sky = (uint8_t)(255 * probe_sky(a, &point, turn));
    probe->sun = (uint8_t)(255 * probe_sun(a, &point, turn));
}
