#include "kernels/road/landscape.h"

#include "kernels/noise.h"
#include "kernels/random.h"

#define RIVER_SPACING 9000.0F
#define TOWN_SPACING 4700.0F

typedef struct {
    int32_t row, column, count;
    uint32_t first; // pixel
    Vec start;      // its centre
    float step;     // metres to the next
} Run;

KERNEL_FN Run run_at(const Raster *raster, uint32_t index) {
    uint32_t in_row = (uint32_t)(raster->width + RUN_PIXELS - 1) / RUN_PIXELS;
    Run run;
    run.row = (int32_t)(index / in_row);
    run.column = (int32_t)(index % in_row) * RUN_PIXELS;
    run.count = MIN(raster->width - run.column, RUN_PIXELS);
    run.first = (uint32_t)(run.row * raster->width + run.column);
    run.start = raster_pixel_centre(raster, run.first);
    run.step = (float)(1 / raster->columns_per_metre);
    return run;
}

KERNEL_FN Vec run_point(const Run *run, int32_t pixel) {
    return vec(run->start.x + (float)pixel * run->step, run->start.y);
}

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

KERNEL_HEAVY(road_invent_water, InventArgs) {
    Run run = run_at(&a->target, i);
    float far = GROUND_SOLID / 2.0F + RUN_PIXELS * run.step;
    float middle = to_water(&a->landscape, run_point(&run, run.count / 2), far);
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        float metres = fabsf(middle) >= far ? middle : to_water(&a->landscape, run_point(&run, pixel), far);
        ((uint8_t *)a->pixels)[run.first + pixel] = ramp(-metres);
    }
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

KERNEL_FN Vec town_warp(const Landscape *land, Vec point) {
    float size = 0.45F * land->town_radius;
    return vec_scale(vec(ripple(land, 5, point, size, 2), ripple(land, 6, point, size, 2)),
                     0.3F * land->town_radius);
}

KERNEL_HEAVY(road_invent_population, InventArgs) {
    const Landscape *land = &a->landscape;
    Run run = run_at(&a->target, i);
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

// Hills rise away from the water, and most where few people live. The two maps have the same pixels.
KERNEL_HEAVY(road_invent_elevation, InventArgs) {
    const Landscape *land = &a->landscape;
    const uint8_t *people = (const uint8_t *)a->ground.maps[MAP_POPULATION].pixels;
    Run run = run_at(&a->target, i);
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

// The ragged edges are worked out only near an edge.
KERNEL_HEAVY(road_invent_woods, InventArgs) {
    Run run = run_at(&a->target, i);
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

KERNEL_HEAVY(road_shore_sample, ShoreArgs) {
    Run run = run_at(&a->shore, i);
    for (int32_t pixel = 0; pixel < run.count; pixel++)
        a->wet[run.first + pixel] = raster_byte(&a->water, run_point(&run, pixel)) >= GROUND_SOLID;
}

KERNEL_FN int32_t shore_window(double pixels_per_metre) {
    return (int32_t)MIN(SHORE_FAR * pixels_per_metre + 1, 32.0);
}

KERNEL_HEAVY(road_shore_rows, ShoreArgs) {
    Run run = run_at(&a->shore, i);
    int32_t reach = shore_window(a->shore.columns_per_metre);
    int32_t end = MIN(run.count + reach, a->shore.width - run.column);
    const uint8_t *wet = a->wet + run.first;
    uint8_t *nearest = a->along_row + run.first;
    for (int32_t pixel = 0; pixel < run.count; pixel++)
        nearest[pixel] = UINT8_MAX;
    for (int32_t other = -MIN(reach, run.column); other < end; other++)
        for (int32_t pixel = 0; wet[other] && pixel < run.count; pixel++)
            nearest[pixel] = (uint8_t)MIN(nearest[pixel], MAX(other - pixel, pixel - other));
}

// A run that has water in reach along its row has it for every pixel, so its first tells for all.
KERNEL_HEAVY(road_shore_columns, ShoreArgs) {
    Run run = run_at(&a->shore, i);
    int32_t reach = shore_window(a->shore.rows_per_metre), last = MIN(reach, a->shore.height - 1 - run.row);
    float rise = (float)(1 / a->shore.rows_per_metre), least[RUN_PIXELS];
    for (int32_t pixel = 0; pixel < RUN_PIXELS; pixel++)
        least[pixel] = 1e12F;
    for (int32_t step = -MIN(reach, run.row); step <= last; step++) {
        const uint8_t *across = a->along_row + run.first + (ptrdiff_t)step * a->shore.width;
        for (int32_t pixel = 0; across[0] != UINT8_MAX && pixel < run.count; pixel++) {
            Vec gap = vec((float)across[pixel] * run.step, (float)step * rise);
            least[pixel] = MIN(least[pixel], vec_dot(gap, gap));
        }
    }
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        float metres = sqrtf(least[pixel]) - run.step / 2; // the water begins half a pixel before its centre
        a->distance[run.first + pixel] = (uint8_t)CLAMP(metres, 0.0F, (float)SHORE_FAR);
    }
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

    Vec point = spot_metres(place);
    float score = (ground_density_around(ground, point, 150) + 0.002F) * tile_bias(a, i);
    score *= 0.3F + 0.7F * ground_to_shore(ground, point) / SHORE_FAR;
    score *= 1 + raster_share(&ground->maps[MAP_RADIAL], point);
    float steepness = vec_length(ground_slope(ground, point)) / a->max_grade;
    score /= MAX(steepness, 1);
    uint64_t *peak = &a->peaks[i / (PEAK_SAMPLES * PEAK_SAMPLES)],
             own = (uint64_t)(score * PEAK_SCORE_ONE + 1) << 32 | i;
    // A maximum with 0 only reads. Most samples lose, and are spared the look at the ground.
    if (own > atomic_max_u64(peak, 0) && ground_is_clear(ground, place, place, 2 * ground->margin))
        atomic_max_u64(peak, own);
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
