#include "kernels/land/woods.h"

#include "kernels/land/lie.h"
#include "kernels/land/pixel_run.h"
#include "kernels/land/ramp.h"

// Metres, at a scale of 1.
#define FOREST_SIZE 5000.0F // of the tracts that have more woods, or fewer
#define WOOD_SIZE 800.0F
#define EDGE_SIZE 240.0F // of the largest notches in a wood's edge
#define GAP_SPACING 1500.0F
#define FIELD_RING 190.0F // round a place, where few woods are left
#define VALLEY_WIDTH 230.0F
#define CLEARING 110.0F // round the centre of a place, where there is none
#define METRES_PER_WOODINESS 300.0F

// What adds to woodiness, beside noise with a weight of 1.
#define OPEN_LAND (-0.17F)
#define FOREST_WEIGHT 0.3F
#define SLOPE_WEIGHT 0.3F // from the flat to twice the landscape's usual steepness
#define RIDGE_WEIGHT 0.2F
#define PEOPLE_WEIGHT (-16.0F)
#define SHORE_WEIGHT (-0.7F)
#define EDGE_WEIGHT 0.3F

// Winding strips of open land, along which a noise is 0, cut large woods into parts that roads pass between.
// Returns the most woodiness that a point so near one may have.
KERNEL_FN float gap_limit(const Landscape *land, Vec point) {
    const float half_width = 0.05F, sharpness = 5;
    float noise = land_noise(land->seed, NOISE_WOOD_GAPS, point, GAP_SPACING * land->scale, 2);
    return sharpness * (fabsf(noise) - half_width);
}

KERNEL_FN float woodiness_at(const WoodsArgs *a, Vec point) {
    const Landscape *land = &a->landscape;
    const Ground *ground = &a->ground;
    float people =
        MAX(ground_density(ground, point), ground_density_around(ground, point, FIELD_RING * land->scale));
    float sum = OPEN_LAND + land->wooded + PEOPLE_WEIGHT * people;
    if (sum < -2 || ground_is_wet(ground, point))
        return -1;
    sum += land_noise(land->seed, NOISE_WOODS, point, WOOD_SIZE * land->scale, 2);
    sum += FOREST_WEIGHT * land_noise(land->seed, NOISE_FORESTS, point, FOREST_SIZE * land->scale, 1);
    sum += SLOPE_WEIGHT * (MIN(land_grade(ground, point) / land->steepness, 2.0F) - 1);
    sum += RIDGE_WEIGHT * land_prominence(ground, point, VALLEY_WIDTH * land->scale);
    sum += SHORE_WEIGHT * (1 - ground_to_shore(ground, point) / SHORE_FAR);
    float limit = gap_limit(land, point);
    return CLAMP(sum, -1.0F, limit);
}

KERNEL_HEAVY(land_weigh_woods, WoodsArgs) {
    PixelRun run = run_at(&a->coarse, i);
    for (int32_t pixel = 0; pixel < run.count; pixel++)
        a->woodiness[run.first + pixel] = woodiness_at(a, run_point(&run, pixel));
}

// The noise that makes a wood's edge ragged is costly, so it is added only near that edge.
KERNEL_HEAVY(land_draw_woods, WoodsArgs) {
    const Landscape *land = &a->landscape;
    PixelRun run = run_at(&a->target, i);
    float width = ramp_width(&a->target), metres = METRES_PER_WOODINESS * land->scale;
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        Vec point = run_point(&run, pixel);
        float trees = raster_smooth(&a->coarse, point, true);
        if (fabsf(trees) < EDGE_WEIGHT + width / metres)
            trees +=
                EDGE_WEIGHT * land_noise(land->seed, NOISE_WOOD_EDGES, point, EDGE_SIZE * land->scale, 2);
        uint8_t value = ramp_value(metres * trees, width);
        uint8_t dryness = value > 0 ? UINT8_MAX - raster_byte(&a->ground.maps[MAP_WATER], point) : 0;
        a->pixels[run.first + pixel] = MIN(value, dryness);
    }
}

KERNEL_HEAVY(land_clear_places, WoodsArgs) {
    Vec centre = spot_metres(a->places[i].at);
    float width = ramp_width(&a->target);
    float radius = MAX(CLEARING * a->landscape.scale, 3 * a->ground.margin + width), far = radius + width;
    Box window =
        raster_window(&a->target, vec(centre.x - far, centre.y - far), vec(centre.x + far, centre.y + far));
    for (int32_t row = window.south; row <= window.north; row++)
        for (int32_t column = window.west; column <= window.east; column++) {
            uint32_t index = (uint32_t)(row * a->target.width + column);
            float distance = vec_length(vec_sub(raster_pixel_centre(&a->target, index), centre));
            ramp_paint(a->pixels, index, ramp_value(distance - radius, width), false);
        }
}
