#include "kernels/road/landscape.h"

#include "kernels/math/noise.h"

#define RIVER_SPACING 9000.0F
#define TOWN_SPACING 4700.0F

KERNEL_FN float ripple(const Landscape *land, uint32_t layer, Vec point, float size, int octaves) {
    return noise_fractal(land->seed + layer * 7919, point.x / size, point.y / size, octaves);
}

// x runs inland from the world's centre, y along the coast.
KERNEL_FN Vec landscape_frame(const Landscape *land, Vec point) {
    return vec_in_frame(vec_sub(point, land->centre), land->inland);
}

KERNEL_FN float river_course(const Landscape *land, int32_t river, float inland) {
    uint32_t seed = land->seed + 31 * (uint32_t)river;
    float phase = inland / 330 + 3 * noise_2d(seed, inland / 1900, 0.5F);
    return land->river + (float)river * RIVER_SPACING + 520 * noise_2d(seed + 1, inland / 2100, 0.5F) +
           130 * (float)math_sin(phase);
}

// Roughly how many metres a point is from the sea or a river, up to `far`. It is negative in the water.
KERNEL_FN float to_water(const Landscape *land, Vec point, float far) {
    const float sea_wander = 900, river_wander = 850;
    Vec local = landscape_frame(land, point);
    float sea = local.x + land->coast;
    if (sea < 1400 + sea_wander)
        sea += sea_wander * ripple(land, 1, point, 2300, 5);
    int32_t river = math_round((local.y - land->river) / RIVER_SPACING);
    if (fabsf(local.y - land->river - (float)river * RIVER_SPACING) > far + river_wander)
        return MIN(sea, far);
    float course = river_course(land, river, local.x);
    float bend = (river_course(land, river, local.x + 20) - course) / 20;
    float half_width = 42 + 75 * (1 - (float)math_smoothstep(-100, 1300, sea));
    float bank = fabsf(local.y - course) / sqrtf(1 + bend * bend) - half_width;
    float blend = MAX(160 - fabsf(sea - bank), 0); // rounds the corners of the river's mouth
    return MIN(MIN(sea, bank) - blend * blend / 640, far);
}

// Water and woods are stored as a ramp that crosses GROUND_SOLID at their edge, and not as black and white.
// That lets their outlines be drawn finer than their pixels.
KERNEL_FN uint8_t ramp(float metres_inside) {
    float value = GROUND_SOLID + 2 * metres_inside;
    return (uint8_t)CLAMP(value, 0.0F, 255.0F);
}

KERNEL_HEAVY(road_invent_water, InventArgs) {
    PixelRun run = run_at(&a->target, i);
    float far = GROUND_SOLID / 2.0F + RUN_PIXELS * run.step;
    float middle = to_water(&a->landscape, run_point(&run, run.count / 2), far);
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        float metres = fabsf(middle) >= far ? middle : to_water(&a->landscape, run_point(&run, pixel), far);
        ((uint8_t *)a->pixels)[run.first + pixel] = ramp(-metres);
    }
}

// Towns lie near the corners of a grid, each moved a little at random. The largest is at the world's centre.
KERNEL_FN float town_density(const Landscape *land, Vec local) {
    int32_t column = math_floor(local.x / TOWN_SPACING), row = math_floor(local.y / TOWN_SPACING);
    float sum = 0;
    for (int32_t corner = 0; corner < 4; corner++) {
        int32_t x = column + corner % 2, y = row + corner / 2;
        Vec shake = vec(noise_corner(land->seed + 2, x, y), noise_corner(land->seed + 3, x, y));
        bool is_main = x == 0 && y == 0;
        Vec town = vec_step(vec_scale(vec((float)x, (float)y), TOWN_SPACING), shake, is_main ? 300 : 700);
        float size = is_main ? 1 : 0.85F + 0.2F * noise_corner(land->seed + 4, x, y);
        float share = vec_length(vec_sub(local, town)) / (land->town_radius * size);
        float fall = MAX(1 - share * share, 0);
        sum += size * fall * fall;
    }
    return sum;
}

KERNEL_FN Vec town_warp(const Landscape *land, Vec point) {
    float size = 0.45F * land->town_radius;
    return vec_scale(vec(ripple(land, 5, point, size, 2), ripple(land, 6, point, size, 2)),
                     0.3F * land->town_radius);
}

KERNEL_HEAVY(road_invent_population, InventArgs) {
    const Landscape *land = &a->landscape;
    PixelRun run = run_at(&a->target, i);
    Vec warp = town_warp(land, run.start), next = warp;
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        const int32_t stride = 4; // the warp changes slowly, and is interpolated
        if (pixel % stride == 0) {
            warp = next;
            next = town_warp(land, run_point(&run, pixel + stride));
        }
        Vec point = run_point(&run, pixel);
        Vec shift = vec_step(warp, vec_sub(next, warp), (float)(pixel % stride) / (float)stride);
        float density = town_density(land, vec_add(landscape_frame(land, point), shift));
        if (density > 0)
            density *= 0.8F + 0.4F * ripple(land, 7, point, 700, 2);
        ((uint8_t *)a->pixels)[run.first + pixel] =
            (uint8_t)(255 * CLAMP(density, land->least_density, 1.0F));
    }
}

// Hills rise away from the water, and are highest where few people live. The maps of elevation and population
// have the same size, so one index serves for both.
KERNEL_HEAVY(road_invent_elevation, InventArgs) {
    const Landscape *land = &a->landscape;
    const uint8_t *people = (const uint8_t *)a->ground.maps[MAP_POPULATION].pixels;
    PixelRun run = run_at(&a->target, i);
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        Vec point = run_point(&run, pixel);
        float inland = (float)math_smoothstep(40, 1400, to_water(land, point, 1400));
        float hills = 0.5F + 0.6F * ripple(land, 8, point, 1300, 3),
              wild = 1 - (float)people[run.first + pixel] / 255;
        ((float *)a->pixels)[run.first + pixel] = inland * (10 + hills * hills * (65 + 130 * wild * wild));
    }
}

// Positive in a wood. Woods stand where few people live.
KERNEL_FN float woodiness(const InventArgs *a, Vec point) {
    float people = raster_smooth(&a->ground.maps[MAP_POPULATION], point, false) / 255;
    return ripple(&a->landscape, 9, point, 750, 1) - 0.3F - 5 * people;
}

// The noise that makes a wood's edge ragged is costly, so it is added only near that edge.
KERNEL_HEAVY(road_invent_woods, InventArgs) {
    PixelRun run = run_at(&a->target, i);
    float first = woodiness(a, run.start), middle = woodiness(a, run_point(&run, RUN_PIXELS / 2));
    float last = woodiness(a, run_point(&run, RUN_PIXELS));
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        float share = (float)pixel * (2.0F / RUN_PIXELS);
        float trees = (float)(share < 1 ? math_mix(first, middle, share) : math_mix(middle, last, share - 1));
        if (fabsf(trees) < 0.5F)
            trees += 0.45F * ripple(&a->landscape, 10, run_point(&run, pixel), 260, 3);
        ((uint8_t *)a->pixels)[run.first + pixel] = ramp(300 * trees);
    }
}
