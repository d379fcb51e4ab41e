// Turns lit samples into pixels, over the background and the shadow on the ground.
#include "kernels/render/light.h"

#include "kernels/render/water.h"

#define GROUND_DARKNESS 0.26F
// A sample that is this many pixels deeper or nearer than the last gathers its own light.
#define OTHER_SURFACE_PIXELS 4

typedef struct {
    float sky, sun; // from 0 to 1
} Exposure;

// Averages the light of a pixel's neighbours. The nearer one lies to the pixel's tangent plane, the more it
// counts.
KERNEL_FN Exposure gather(const LightArgs *a, const LitPoint *point) {
    const float depth_weight = 0.02F;
    float sky = 0, sun = 0, total = 1e-30F;
    for (int y = MAX(point->row - 1, 0); y < MIN(point->row + PROBE_TILE - 1, a->height); y++) {
        for (int x = MAX(point->column - 1, 0); x < MIN(point->column + PROBE_TILE - 1, a->width); x++) {
            PixelProbe probe = a->probes[y * a->width + x];
            Vec3 to = light_reach_to(a, point, x - point->column, y - point->row, probe.depth);
            float off = vec3_dot(to, point->normal),
                  weight = 1 / (1 + off * off + depth_weight * to.z * to.z);
            sky += weight * (float)probe.sky;
            sun += weight * (float)probe.sun;
            total += weight;
        }
    }
    Exposure exposure = {sky / (255 * total), sun / (255 * total)};
    return exposure;
}

// For a scene that stands before a plain background. The x, y and z of the result are red, green and blue,
// from 0 to 255.
KERNEL_FN Vec3 shade_in_studio(const LightArgs *a, uint64_t sample, Vec3 normal, Exposure exposure) {
    const float sun_color[3] = {0.76F, 0.72F, 0.65F}, sky_color[3] = {0.56F, 0.59F, 0.64F};
    float facing = vec3_dot(normal, a->to_sun), glint = vec3_dot(normal, a->halfway), tones[3];
    float sun = MAX(facing, 0.0F) * exposure.sun * (0.6F + 0.4F * exposure.sky);
    float sky = (0.66F + 0.24F * vec3_dot(normal, a->up) - 0.22F * normal.z + 0.1F * normal.x) * exposure.sky;
    glint = MAX(glint, 0.25F);
    for (int squaring = 0; squaring < 5; squaring++)
        glint *= glint;
    for (int channel = 0; channel < 3; channel++) {
        float albedo = a->tables->light_of_channel[sample_channel(sample, channel)];
        // Light that bounces in a hollow takes the surface's colour, which keeps shade from going grey.
        float bounce = 0.09F * albedo * (1 - exposure.sky) + 0.025F;
        float light =
            albedo * (sun * sun_color[channel] + sky * sky_color[channel] + bounce) + 0.07F * glint * sun;
        int tone = (int)(light * (TONES / TONE_RANGE));
        tones[channel] = (float)a->tables->tones[CLAMP(tone, 0, TONES - 1)];
    }
    return vec3(tones[0], tones[1], tones[2]);
}

KERNEL_FN Vec3 tones_of(const LightArgs *a, Vec3 light) {
    float tones[3];
    for (int channel = 0; channel < 3; channel++) {
        float tone = vec3_along(light, channel) * (TONES / TONE_RANGE);
        tones[channel] = (float)a->tables->tones[(int)CLAMP(tone, 0.0F, TONES - 1.0F)];
    }
    return vec3(tones[0], tones[1], tones[2]);
}

// In the eye's axes, and with a depth of 1.
KERNEL_FN Vec3 ray_through(const LightArgs *a, int column, int row) {
    LitPoint point = light_point(a, column, row, 1, a->up);
    return vec3(point.x * a->pixel_spread, point.y * a->pixel_spread, 1);
}

// Water and glass mirror more of the sky the flatter they are seen (Schlick 1994).
KERNEL_FN Vec3 add_mirrored_sky(const LightArgs *a, Vec3 light, Vec3 ray, Vec3 normal, Exposure exposure) {
    const float least = 0.08F, most = 0.7F;
    float facing = MIN(fabsf(vec3_dot(ray, normal)), 1.0F), flat = (1 - facing) * (1 - facing);
    Vec3 mirrored = axes_combine(&a->eye.axes, vec3_step(ray, normal, 2 * facing));
    Vec3 sky = sky_light(mirrored, axes_combine(&a->eye.axes, a->to_sun));
    return light_mix(light, sky, (least + (most - least) * flat * flat * (1 - facing)) * exposure.sky);
}

KERNEL_FN Vec3 albedo_of(const LightArgs *a, uint64_t sample) {
    const float *albedos = a->tables->light_of_channel;
    return vec3(albedos[sample_channel(sample, 0)], albedos[sample_channel(sample, 1)],
                albedos[sample_channel(sample, 2)]);
}

// A warm sun, a blue sky, and the light that the ground throws back. The result is as in a studio.
KERNEL_FN Vec3 shade_outdoors(const LightArgs *a, uint64_t sample, const LitPoint *point, Vec3 normal,
                              Exposure exposure) {
    const Vec3 sun = {1.62F, 1.44F, 1.14F}, sky = {0.46F, 0.54F, 0.70F}, ground = {0.42F, 0.38F, 0.31F};
    const float least_sky = 0.3F; // in the deepest corner
    Vec3 around = light_mix(ground, sky, 0.55F + 0.45F * vec3_dot(normal, a->up));
    Vec3 light = vec3_step(vec3_scale(around, least_sky + (1 - least_sky) * exposure.sky), sun,
                           MAX(vec3_dot(normal, a->to_sun), 0.0F) * exposure.sun);
    Vec3 albedo = albedo_of(a, sample);
    light = vec3(light.x * albedo.x, light.y * albedo.y, light.z * albedo.z);
    Vec3 reach = ray_through(a, point->column, point->row), ray = vec3_unit(reach, reach);
    if (sample & SAMPLE_GLOSSY)
        light = add_mirrored_sky(a, light, ray, normal, exposure);
    if (!a->eye.has_perspective)
        return tones_of(a, light);
    Vec3 along = axes_combine(&a->eye.axes, ray);
    float distance = point->depth * vec3_length(reach);
    Vec3 haze = sky_clear(vec3(along.x, 0, along.z), axes_combine(&a->eye.axes, a->to_sun));
    return tones_of(a, light_mix(light, haze, haze_share(distance, -along.y * distance)));
}

// `place` is in the scene's axes, and `normal` in the eye's.
KERNEL_FN Vec3 shade_under_water(const LightArgs *a, Vec3 albedo, Vec3 place, Vec3 normal,
                                 Exposure exposure) {
    const Vec3 sun = {1.12F, 1.08F, 0.92F}, above = {0.50F, 0.64F, 0.72F}, below = {0.26F, 0.36F, 0.40F};
    const float least_sky = 0.16F;
    float caustics =
        water_caustics(vec3_scale(place, 1 / a->water_size), axes_combine(&a->eye.axes, a->to_sun));
    Vec3 around = light_mix(below, above, 0.5F + 0.5F * vec3_dot(normal, a->up));
    Vec3 light = vec3_step(vec3_scale(around, least_sky + (1 - least_sky) * exposure.sky), sun,
                           MAX(vec3_dot(normal, a->to_sun), 0.0F) * exposure.sun * caustics);
    Vec3 way = vec3_sub(place, a->eye.origin);
    return tones_of(a, water_dim(vec3(light.x * albedo.x, light.y * albedo.y, light.z * albedo.z),
                                 vec3_unit(way, way), vec3_length(way) / a->water_size));
}

KERNEL_FN Vec3 sky_behind(const LightArgs *a, int column, int row) {
    Vec3 ray = axes_combine(&a->eye.axes, ray_through(a, column, row));
    return tones_of(a, sky_light(vec3_unit(ray, ray), axes_combine(&a->eye.axes, a->to_sun)));
}

// Where the ray through a pixel meets the ground. Returns false if it does not.
KERNEL_FN bool find_ground(const LightArgs *a, int column, int row, Vec3 *place) {
    LitPoint start = light_point(a, column, row, a->eye.near, a->up);
    Vec3 from = light_unproject(a, &start);
    Vec3 along = axes_combine(&a->eye.axes, vec3(start.x * a->pixel_spread, start.y * a->pixel_spread, 1));
    if (along.y > -0.01F || (a->eye.has_perspective && from.y < a->ground_level))
        return false;
    *place = vec3_step(from, along, (a->ground_level - from.y) / along.y);
    return true;
}

// How much of the sun the scene hides from a place on the ground.
KERNEL_FN double ground_cover_at(const LightArgs *a, Vec3 place) {
    const Camera *sun = &a->shadows[a->shadow_count - 1].camera;
    Vec3 seen = camera_see(sun, place);
    float x = seen.x * GROUND_SIDE / (float)sun->width + (0.5F * GROUND_SIDE - 0.5F);
    float y = seen.y * GROUND_SIDE / (float)sun->height + (0.5F * GROUND_SIDE - 0.5F);
    if (!(x >= 0 && y >= 0 && x < GROUND_SIDE - 1 && y < GROUND_SIDE - 1))
        return 0;
    const float *upper = &a->ground_cover[(int)y * GROUND_SIDE + (int)x], *lower = upper + GROUND_SIDE;
    float across = x - (float)(int)x, between = y - (float)(int)y;
    return math_mix(math_mix(upper[0], upper[1], across), math_mix(lower[0], lower[1], across), between);
}

// How dark the shadow on the ground is behind a pixel. It fades toward the picture's edge, so that the edge
// does not cut it off.
KERNEL_FN float ground_shade(const LightArgs *a, int column, int row) {
    Vec3 place;
    if (!a->ground_cover || !find_ground(a, column, row, &place))
        return 0;
    double cover = ground_cover_at(a, place);
    double right = 2 * (column + 0.5) / a->width - 1, down = 2 * (row + 0.5) / a->height - 1;
    double inward = (1 - right * right) * (1 - down * down * down * down);
    return GROUND_DARKNESS * (float)(cover * math_smoothstep(0, 0.6, inward));
}

KERNEL_FN Vec3 sea_behind(const LightArgs *a, int column, int row) {
    Vec3 place, ray = axes_combine(&a->eye.axes, ray_through(a, column, row));
    if (!a->ground_cover || !find_ground(a, column, row, &place))
        return tones_of(a, water_light(vec3_unit(ray, ray)));
    float cover = (float)ground_cover_at(a, place);
    Exposure exposure = {1 - 0.45F * cover, 1 - cover};
    return shade_under_water(a, water_sand(vec3_scale(place, 1 / a->water_size)), place, a->up, exposure);
}

// Adds up the colours of a pixel's samples, and returns how many of them show something.
KERNEL_FN int shade_samples(const LightArgs *a, int column, int row, Vec3 *sum) {
    const uint64_t look_bits = ((uint64_t)1 << SAMPLE_DEPTH_SHIFT) - 1;
    LitPoint gathered = {0, 0, 0, 0, INFINITY};
    Exposure exposure = {0, 0};
    uint64_t shaded = SAMPLE_EMPTY; // the normal and colour that gave `color`, which flat faces repeat
    Vec3 color = vec3(0, 0, 0);
    int covered = 0;
    for (int which = 0; which < a->oversampling * a->oversampling; which++) {
        uint64_t sample = light_sample(a, column, row, which);
        if (sample == SAMPLE_EMPTY)
            continue;
        float depth = camera_depth_of_code(&a->eye, sample_depth_code(sample));
        bool is_other_surface = fabsf(depth - gathered.depth) > OTHER_SURFACE_PIXELS * gathered.side;
        if (is_other_surface || (sample & look_bits) != shaded) {
            Vec3 normal = sample_normal(sample);
            if (is_other_surface) {
                gathered = light_point(a, column, row, depth, normal);
                exposure = gather(a, &gathered);
            }
            color = a->is_outdoors      ? shade_outdoors(a, sample, &gathered, normal, exposure)
                    : a->water_size > 0 ? shade_under_water(a, albedo_of(a, sample),
                                                            light_unproject(a, &gathered), normal, exposure)
                                        : shade_in_studio(a, sample, normal, exposure);
            shaded = sample & look_bits;
        }
        *sum = vec3_add(*sum, color);
        covered++;
    }
    return covered;
}

// For a value from 0 to 255.
KERNEL_FN uint8_t round_channel(float value) {
    float raised = value + 0.5F;
    return (uint8_t)(int)raised;
}

KERNEL(render_shade, LightArgs) {
    int column = (int)(i % (uint32_t)a->width), row = (int)(i / (uint32_t)a->width);
    Vec3 sum = vec3(0, 0, 0);
    float samples = (float)(a->oversampling * a->oversampling);
    float covered = a->probes[i].depth == INFINITY ? 0 : (float)shade_samples(a, column, row, &sum);
    if ((a->is_outdoors || a->water_size > 0) && a->eye.has_perspective && covered < samples) {
        sum = vec3_step(sum, a->is_outdoors ? sky_behind(a, column, row) : sea_behind(a, column, row),
                        samples - covered);
        covered = samples;
    }
    float empty = samples - covered, dark = empty > 0 ? ground_shade(a, column, row) : 0;
    float clear = empty * (1 - dark) * (float)color_channel(a->background, 3) / 255;
    float alpha = covered + empty * dark + clear;
    uint8_t *pixel = a->pixels + 4 * (size_t)i;
    for (int channel = 0; channel < 3; channel++) {
        float total = vec3_along(sum, channel) + clear * (float)color_channel(a->background, channel);
        pixel[channel] = alpha > 0 ? round_channel(total / alpha) : 0;
    }
    pixel[3] = round_channel(255 * alpha / samples);
}
