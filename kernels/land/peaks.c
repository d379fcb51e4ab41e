#include "kernels/land/peaks.h"

#include "kernels/math/random.h"

// Favours the middle of a tile, so that an even population still gets towns well apart.
KERNEL_FN float tile_bias(const PeakArgs *a, uint32_t index) {
    uint32_t tile = index / (PEAK_SAMPLES * PEAK_SAMPLES);
    Vec middle = vec((float)random_signed(a->seed, tile), (float)random_signed(a->seed + 1, tile));
    Vec sample = vec((float)(index % PEAK_SAMPLES), (float)(index / PEAK_SAMPLES % PEAK_SAMPLES));
    Vec offset = vec_step(vec_step(vec(-0.5F, -0.5F), sample, 1.0F / PEAK_SAMPLES), middle, 0.15F);
    return 1 - 0.2F * vec_dot(offset, offset);
}

KERNEL(land_find_peaks, PeakArgs) {
    const Ground *ground = &a->ground;
    Spot place = peak_sample_spot(a, i);

    Vec point = spot_metres(place);
    float score = (ground_density_around(ground, point, 150) + 0.002F) * tile_bias(a, i);
    score *= 0.3F + 0.7F * ground_to_shore(ground, point) / SHORE_FAR;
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
