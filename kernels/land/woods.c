#include "kernels/land/woods.h"

#include "kernels/land/lie.h"
#include "kernels/land/pixel_run.h"
#include "kernels/land/quantile.h"
#include "kernels/land/ramp.h"
#include "kernels/land/speck.h"

// Metres, at a scale of 1.
#define WOOD_SIZE 650.0F
#define EDGE_SIZE 170.0F // of the largest notches in a wood's edge
#define GAP_SPACING 1600.0F
#define FIELD_RING 190.0F // round a place, where few woods are left
#define VALLEY_WIDTH 230.0F
#define METRES_PER_WOODINESS 300.0F

#define WOOD_DENSITY 0.05F // of people, from which there is no wood
#define NEVER_WOOD (-9.0F)
#define DEEP_OPEN (-1.0F) // the least woodiness that is kept, so that a wood's edge falls between pixels

// What adds to woodiness, beside noise with a weight of 1.
#define FOREST_WEIGHT 0.36F
#define SLOPE_WEIGHT 0.28F // from the flat to twice the landscape's usual steepness
#define RIDGE_WEIGHT 0.2F
#define PEOPLE_WEIGHT (-9.0F)
#define SHORE_WEIGHT (-0.7F)
#define EDGE_WEIGHT 0.16F

// Winding strips of open land, along which a noise is 0, cut large woods into parts that roads pass between.
// Returns the most woodiness that a point so near one may have.
KERNEL_FN float gap_limit(const Landscape *land, Vec point) {
    const float half_width = 0.035F, sharpness = 7;
    float noise = land_noise(land->seed, NOISE_WOOD_GAPS, point, GAP_SPACING * land->scale, 2);
    return sharpness * (fabsf(noise) - half_width);
}

KERNEL_FN float woodiness_at(const WoodsArgs *a, Vec point) {
    const Landscape *land = &a->landscape;
    const Ground *ground = &a->ground;
    float sum = land_noise(land->seed, NOISE_WOODS, point, WOOD_SIZE * land->scale, 3);
    sum += FOREST_WEIGHT * land_forest(land->seed, point, land->scale);
    sum += SLOPE_WEIGHT * (MIN(land_grade(ground, point) / land->steepness, 2.0F) - 1);
    sum += RIDGE_WEIGHT * land_prominence(ground, point, VALLEY_WIDTH * land->scale);
    sum += SHORE_WEIGHT * (1 - ground_to_shore(ground, point) / SHORE_FAR);
    return sum + PEOPLE_WEIGHT * ground_density_around(ground, point, FIELD_RING * land->scale);
}

// The bins cover woodiness from -1 to 1.
KERNEL_HEAVY(land_weigh_woods, WoodsArgs) {
    PixelRun run = run_at(&a->coarse, i);
    uint32_t stride = quantile_stride(raster_pixel_count(&a->coarse));
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        Vec point = run_point(&run, pixel);
        bool is_country = ground_density(&a->ground, point) < WOOD_DENSITY &&
                          !raster_has_mass_at(&a->ground.maps[MAP_WATER], point);
        float woodiness = is_country ? woodiness_at(a, point) : NEVER_WOOD;
        a->woodiness[run.first + pixel] = woodiness;
        if (is_country && (run.first + (uint32_t)pixel) % stride == 0)
            atomic_add_u32(&a->bins[raster_clamp((woodiness + 1) * (WOODINESS_BINS / 2.0F), WOODINESS_BINS)],
                           1);
    }
}

// Scraps of country between the quarters of a city are not made woods just to reach the share.
KERNEL(land_find_wood_threshold, WoodsArgs) {
    const float least = -0.3F;
    float threshold =
        (float)quantile_bins(a->bins, WOODINESS_BINS, 1 - a->landscape.wooded) * 2 / WOODINESS_BINS - 1;
    *a->threshold = MAX(threshold, least);
}

KERNEL_HEAVY(land_cut_gaps, WoodsArgs) {
    PixelRun run = run_at(&a->coarse, i);
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        float woodiness = a->woodiness[run.first + pixel] - *a->threshold;
        float limit = woodiness > -EDGE_WEIGHT ? gap_limit(&a->landscape, run_point(&run, pixel)) : 0;
        a->woodiness[run.first + pixel] = CLAMP(woodiness, DEEP_OPEN, limit);
    }
}

// The noise that makes a wood's edge ragged is costly, so it is added only near that edge.
KERNEL_HEAVY(land_draw_woods, WoodsArgs) {
    const Landscape *land = &a->landscape;
    PixelRun run = run_at(&a->target, i);
    float width = ramp_width(&a->target), metres = METRES_PER_WOODINESS * land->scale;
    float next = raster_smooth(&a->coarse, run.start, true), last = next;
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        // The coarse map is read at every other pixel, which is still finer than it is.
        if (pixel % 2 == 0) {
            last = next;
            next = raster_smooth(&a->coarse, run_point(&run, pixel + 2), true);
        }
        Vec point = run_point(&run, pixel);
        float trees = pixel % 2 ? (last + next) / 2 : last;
        if (fabsf(trees) < EDGE_WEIGHT + width / metres)
            trees +=
                EDGE_WEIGHT * land_noise(land->seed, NOISE_WOOD_EDGES, point, EDGE_SIZE * land->scale, 2);
        uint8_t value = ramp_value(metres * trees, width);
        uint8_t dryness = value > 0 ? UINT8_MAX - raster_byte(&a->ground.maps[MAP_WATER], point) : 0;
        a->pixels[run.first + pixel] = MIN(value, dryness);
    }
}
