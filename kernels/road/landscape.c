#include "kernels/road/landscape.h"

#include "kernels/noise.h"
#include "kernels/random.h"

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

// Roughly the metres to the sea or a river, up to `far`; negative in them.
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

// A map of solid ground is stored as a ramp, so that its outline can be drawn finer than its pixels.
KERNEL_FN uint8_t ramp(float metres_inside) {
    float value = GROUND_SOLID + 2 * metres_inside;
    return (uint8_t)CLAMP(value, 0.0F, 255.0F);
}

KERNEL(road_invent_water, InventArgs) {
    ((uint8_t *)a->pixels)[i] =
        ramp(-to_water(&a->landscape, raster_pixel_centre(&a->target, i), GROUND_SOLID / 2.0F));
}

// Towns lie on a shaken grid, the largest of them at the world's centre.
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

KERNEL(road_invent_population, InventArgs) {
    const Landscape *land = &a->landscape;
    Vec point = raster_pixel_centre(&a->target, i);
    float reach = land->town_radius;
    Vec warp = vec(ripple(land, 5, point, 0.45F * reach, 2), ripple(land, 6, point, 0.45F * reach, 2));
    float density = town_density(land, vec_step(landscape_frame(land, point), warp, 0.3F * reach));
    density *= 0.8F + 0.4F * ripple(land, 7, point, 700, 2);
    ((uint8_t *)a->pixels)[i] = (uint8_t)(255 * CLAMP(density, land->least_density, 1.0F));
}

// Hills rise away from the water, and most where few people live.
KERNEL(road_invent_elevation, InventArgs) {
    const Landscape *land = &a->landscape;
    Vec point = raster_pixel_centre(&a->target, i);
    float inland = (float)math_smoothstep(40, 1400, to_water(land, point, 1400));
    float hills = 0.5F + 0.6F * ripple(land, 8, point, 1300, 3);
    float wild = 1 - raster_smooth(&a->ground.maps[MAP_POPULATION], point, false) / 255;
    ((float *)a->pixels)[i] = inland * (10 + hills * hills * (65 + 130 * wild * wild));
}

// Woods stand where few people live. Their ragged edges are worked out only near an edge.
KERNEL(road_invent_woods, InventArgs) {
    Vec point = raster_pixel_centre(&a->target, i);
    float trees = -1;
    if (ground_density(&a->ground, point) < 0.3F) {
        float people = raster_smooth(&a->ground.maps[MAP_POPULATION], point, false) / 255;
        trees = ripple(&a->landscape, 9, point, 750, 1) - 0.3F - 5 * people;
    }
    if (fabsf(trees) < 0.6F)
        trees += 0.45F * ripple(&a->landscape, 10, point, 260, 3);
    ((uint8_t *)a->pixels)[i] = ramp(300 * trees);
}

KERNEL(road_shore_sample, ShoreArgs) {
    a->wet[i] = raster_byte(&a->water, raster_pixel_centre(&a->shore, i)) >= GROUND_SOLID;
}

KERNEL_FN int32_t shore_window(double pixels_per_metre) {
    return (int32_t)MIN(SHORE_FAR * pixels_per_metre + 1, 32.0);
}

KERNEL(road_shore_rows, ShoreArgs) {
    int32_t column = (int32_t)(i % (uint32_t)a->shore.width),
            reach = shore_window(a->shore.columns_per_metre);
    int32_t nearest = UINT8_MAX, last = MIN(reach, a->shore.width - 1 - column);
    const uint8_t *wet = a->wet + i;
    for (int32_t step = -MIN(reach, column); step <= last; step++)
        if (wet[step])
            nearest = MIN(nearest, MAX(step, -step));
    a->along_row[i] = (uint8_t)nearest;
}

KERNEL(road_shore_columns, ShoreArgs) {
    int32_t row = (int32_t)(i / (uint32_t)a->shore.width), reach = shore_window(a->shore.rows_per_metre);
    int32_t last = MIN(reach, a->shore.height - 1 - row);
    Vec pixel = vec((float)(1 / a->shore.columns_per_metre), (float)(1 / a->shore.rows_per_metre));
    float least = 1e12F;
    const uint8_t *along_row = a->along_row + i;
    for (int32_t step = -MIN(reach, row); step <= last; step++) {
        uint8_t across = along_row[step * a->shore.width];
        if (across == UINT8_MAX)
            continue;
        Vec gap = vec((float)across * pixel.x, (float)step * pixel.y);
        least = MIN(least, vec_dot(gap, gap));
    }
    float metres = sqrtf(least) - pixel.x / 2; // the water begins half a pixel before its centre
    a->distance[i] = (uint8_t)CLAMP(metres, 0.0F, (float)SHORE_FAR);
}

// Favours the middle of a tile, so that an even population still gets towns well apart.
KERNEL_FN float tile_bias(const PeakArgs *a, uint32_t index) {
    uint32_t tile = index / (PEAK_SAMPLES * PEAK_SAMPLES);
    Vec middle = vec((float)random_signed(a->seed, tile), (float)random_signed(a->seed + 1, tile));
    Vec sample = vec((float)(index % PEAK_SAMPLES), (float)(index / PEAK_SAMPLES % PEAK_SAMPLES));
    Vec offset = vec_step(vec_step(vec(-0.5F, -0.5F), sample, 1.0F / PEAK_SAMPLES), middle, 0.15F);
    return 1 - 0.2F * vec_dot(offset, offset);
}

KERNEL(road_find_peaks, PeakArgs) {
    const Ground *ground = &a->ground;
    Spot place = peak_sample_spot(a, i);
    if (!ground_is_clear(ground, place, place, 2 * ground->margin))
        return;
    Vec point = spot_metres(place);
    float score = (ground_density_around(ground, point, 150) + 0.002F) * tile_bias(a, i);
    score *= 0.3F + 0.7F * ground_to_shore(ground, point) / SHORE_FAR;
    score *= 1 + raster_share(&ground->maps[MAP_RADIAL], point);
    float steepness = vec_length(ground_slope(ground, point)) / a->max_grade;
    score /= MAX(steepness, 1);
    uint64_t *peak = &a->peaks[i / (PEAK_SAMPLES * PEAK_SAMPLES)];
    atomic_max_u64(peak, (uint64_t)(score * PEAK_SCORE_ONE + 1) << 32 | i);
}

KERNEL_HEAVY(road_move_ashore, AshoreArgs) {
    const Ground *ground = &a->ground;
    const Vec golden_angle = {-0.73736888F, 0.67549029F};
    Spot given = a->points[i];
    if (ground_is_clear(ground, given, given, ground->margin))
        return;
    // A spiral that widens as it goes: fine near the point, and across any world in a few thousand steps.
    float radius = ground->margin, farthest = vec_length(spot_metres(ground->size));
    Vec direction = vec(1, 0);
    while (radius < farthest) {
        Spot place = spot_move(given, vec_scale(direction, radius));
        if (ground_contains(ground, place) && ground_is_clear(ground, place, place, 3 * ground->margin)) {
            a->points[i] = place;
            return;
        }
        direction = vec_rotate(direction, golden_angle);
        radius *= 1.002F;
    }
    a->points[i].x = -1;
}
