// The ground is built up from its valleys. A point takes a weighted mean of the beds of the reaches about it,
// and of its distances from their floors, and rises from that bed by that distance. The weights grow steeply
// toward a floor, so the ground there is the bed itself, and a river runs downhill as its bed does.
#include "kernels/land/elevation.h"

#include "kernels/land/pixel_run.h"

// These lengths are in spacings of the drainage's nodes.
#define INFLUENCE 1.3F       // of a reach; no point is so far from all of them
#define REACH_EXTENT 1.2F    // from a node's place on the lattice to the far end of its reach
#define RIVER_SOFTNESS 0.02F // added to the distance from a river's floor, to keep its weight finite
#define DRY_SOFTNESS 0.26F   // the same for a dry valley, which rounds its bottom
#define FOOT_OF_SLOPE 0.15F  // over which a hillside eases out of a floor
#define MOUTH_LENGTH 0.1F    // over which a river comes down to still water
#define KNOLL_SIZE 1.0F      // of the noise that keeps hillsides from being even
#define KNOLL_HEIGHT 0.22F   // of that noise, on a slope of 1

// Sums over the reaches, for each pixel of a run.
typedef struct {
    float weight[RUN_PIXELS], bed[RUN_PIXELS], distance[RUN_PIXELS];
    float river_weight[RUN_PIXELS];
} Valleys;

// A straight part of a reach, in spacings from the start of a run.
typedef struct {
    Vec from, to;
    float bed[2], floor, lift, softness;
} Stretch;

KERNEL_FN float positive_part(float value) {
    return (value + fabsf(value)) / 2; // without a branch, so that loops over a run are vectorised
}

KERNEL_FN void add_stretch(Valleys *valleys, const Stretch *stretch, float step) {
    Vec span = vec_sub(stretch->to, stretch->from);
    float inverse = 1 / (vec_dot(span, span) + 1e-6F), fall = stretch->bed[1] - stretch->bed[0];
    float wet = stretch->floor > 0 ? 1 : 0;
    for (int pixel = 0; pixel < RUN_PIXELS; pixel++) {
        Vec offset = vec((float)pixel * step - stretch->from.x, -stretch->from.y);
        float share = 1 - positive_part(1 - positive_part(vec_dot(offset, span) * inverse));
        Vec gap = vec_step(offset, span, -share);
        float squared = vec_dot(gap, gap), fade = positive_part(1 - squared * (1 / (INFLUENCE * INFLUENCE)));
        float distance = positive_part(sqrtf(squared) - stretch->floor);
        float nearness = fade / (distance * distance + stretch->softness * stretch->softness);
        float weight = nearness * nearness;
        valleys->weight[pixel] += weight;
        valleys->river_weight[pixel] += wet * weight;
        valleys->bed[pixel] += weight * (stretch->bed[0] + fall * share);
        valleys->distance[pixel] += weight * sqrtf(distance * distance + stretch->lift * stretch->lift);
    }
}

KERNEL_FN void add_reach(Valleys *valleys, const Reach *reach, const PixelRun *run, float spacing) {
    float inverse = 1 / spacing, step = run->step * inverse, middle_bed = (reach->bed[0] + reach->bed[1]) / 2;
    Vec points[3] = {reach->from, reach_axis_point(reach, 0.5F), reach->to};
    float beds[3] = {reach->bed[0], middle_bed, reach->bed[1]};
    for (int half = 0; half < 2; half++) {
        Stretch stretch = {vec_scale(vec_sub(points[half], run->start), inverse),
                           vec_scale(vec_sub(points[half + 1], run->start), inverse),
                           {beds[half], beds[half + 1]},
                           reach->floor * inverse,
                           reach->lift,
                           reach->floor > 0 ? RIVER_SOFTNESS : DRY_SOFTNESS};
        if (MIN(stretch.from.y, stretch.to.y) < INFLUENCE && MAX(stretch.from.y, stretch.to.y) > -INFLUENCE)
            add_stretch(valleys, &stretch, step);
    }
}

KERNEL_FN Valleys find_valleys(const Drainage *drainage, const PixelRun *run) {
    const float far = INFLUENCE + REACH_EXTENT;
    Vec start = vec_scale(run->start, 1 / drainage->spacing);
    float end = run_point(run, RUN_PIXELS - 1).x / drainage->spacing;
    int32_t west = MAX(noise_floor(start.x - far) + 1 + DRAINAGE_MARGIN, 0);
    int32_t east = MIN(noise_floor(end + far) + DRAINAGE_MARGIN, drainage->columns - 1);
    int32_t south = MAX(noise_floor((start.y - far) / DRAINAGE_ROW_SHARE) + 1 + DRAINAGE_MARGIN, 0);
    int32_t north =
        MIN(noise_floor((start.y + far) / DRAINAGE_ROW_SHARE) + DRAINAGE_MARGIN, drainage->rows - 1);
    Valleys valleys;
    memset(&valleys, 0, sizeof valleys);
    for (int32_t row = south; row <= north; row++)
        for (int32_t column = west; column <= east; column++) {
            const Reach *reach = &drainage->reaches[row * drainage->columns + column];
            if (reach->exists)
                add_reach(&valleys, reach, run, drainage->spacing);
        }
    return valleys;
}

// Metres above the valley's bed, at so many spacings from its floor.
KERNEL_FN float hillside(const Drainage *drainage, Vec point, float distance) {
    const Landscape *land = &drainage->landscape;
    float knolls = land_noise(land->seed, NOISE_KNOLLS, point, KNOLL_SIZE * drainage->spacing, 3);
    float rise = distance * distance / (distance + FOOT_OF_SLOPE) +
                 KNOLL_HEIGHT * (1 + knolls) * land_smoothstep(0, 3 * FOOT_OF_SLOPE, distance);
    return rise * landscape_steepness(land, landscape_hilliness(land, point)) * drainage->spacing *
           drainage_height_scale(drainage);
}

KERNEL_HEAVY(land_raise_hills, ElevationArgs) {
    const Drainage *drainage = &a->drainage;
    PixelRun run = run_at(&a->target, i);
    Valleys valleys = find_valleys(drainage, &run);
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        Vec point = run_point(&run, pixel);
        // The level ground runs a little way inland, since heights are read between pixels.
        float inland = to_still_water(drainage, point) - 2 * drainage->elevation_pixel;
        float height = drainage->still_level;
        if (inland > 0 && valleys.weight[pixel] > 0) {
            float bed = valleys.bed[pixel] / valleys.weight[pixel];
            float ground = bed + hillside(drainage, point, valleys.distance[pixel] / valleys.weight[pixel]);
            // A river keeps to its bed up to its mouth, or it would have to climb where it turns from the
            // shore.
            float riverine = valleys.river_weight[pixel] / valleys.weight[pixel];
            float influence =
                land_mix(SHORE_INFLUENCE, MOUTH_LENGTH, riverine * riverine) * drainage->spacing;
            height = land_mix(height, ground, shore_rise(inland / influence));
        }
        a->heights[run.first + pixel] = height;
    }
}
