#include "kernels/land/peaks.h"

#include "kernels/math/random.h"

#define PEAK_REACH 150          // metres about a sample, over which its people are counted
#define EMPTY_LAND_SCORE 0.002F // so that a tile with nobody in it still has a best spot
// A score has a share that it keeps on the very shore, and a share that it gains inland.
#define SHORE_SCORE 0.3F
#define INLAND_SCORE 0.7F

// Favours the middle of a tile, so that an even population still gets towns well apart.
KERNEL_FN float tile_bias(const PeakArgs *a, uint32_t index) {
    const float most_shift = 0.15F; // of the favoured spot from the middle, in tiles
    const float falloff = 0.2F;
    uint32_t tile = index / (PEAK_SAMPLES * PEAK_SAMPLES);
    Vec middle = vec((float)random_signed(a->seed, tile), (float)random_signed(a->seed + 1, tile));
    Vec sample = vec((float)(index % PEAK_SAMPLES), (float)(index / PEAK_SAMPLES % PEAK_SAMPLES));
    Vec offset = vec_step(vec_step(vec(-0.5F, -0.5F), sample, 1.0F / PEAK_SAMPLES), middle, most_shift);
    return 1 - falloff * vec_dot(offset, offset);
}

KERNEL(land_find_peaks, PeakArgs) {
    const Ground *ground = &a->ground;
    Spot place = peak_sample_spot(a, i);
    Vec point = spot_metres(place);
    float score = (ground_density_around(ground, point, PEAK_REACH) + EMPTY_LAND_SCORE) * tile_bias(a, i);
    score *= SHORE_SCORE + INLAND_SCORE * ground_to_shore(ground, point) / SHORE_FAR;
    score *= 1 + raster_share(&ground->maps[MAP_RADIAL], point);
    float steepness = vec_length(ground_slope(ground, point)) / a->max_grade;
    score /= MAX(steepness, 1);
    uint64_t *peak = &a->peaks[i / (PEAK_SAMPLES * PEAK_SAMPLES)];
    uint64_t own = (uint64_t)(score * PEAK_SCORE_ONE + 1) << 32 | i;
    // The maximum with 0 is just an atomic read. Most samples lose to the best so far, and so need no costly
    // test of the ground.
    if (own > atomic_max_u64(peak, 0) && ground_is_clear(ground, place, place, 2 * ground->margin))
        atomic_max_u64(peak, own);
}
