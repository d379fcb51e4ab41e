// Finds the peaks of the population, where towns begin unless the request says where.
#pragma once

#include "kernels/road/ground.h"

#define PEAK_SAMPLES 32 // along each side of a tile

// The world is cut into tiles, and each finds its best place for a town.
typedef struct {
    Ground ground;
    uint64_t seed;
    int32_t columns, rows;
    float max_grade;
    // For each tile, the best score in the high 32 bits and that sample's index in the low. They start at 0.
    uint64_t *peaks;
} PeakArgs;

KERNEL_DECLARE(land_find_peaks, PeakArgs); // one index for each sample of each tile

KERNEL_FN Spot peak_sample_spot(const PeakArgs *a, uint32_t index) {
    int32_t tile = (int32_t)(index / (PEAK_SAMPLES * PEAK_SAMPLES));
    int64_t column = tile % a->columns * PEAK_SAMPLES + (int32_t)(index % PEAK_SAMPLES);
    int64_t row = tile / a->columns * PEAK_SAMPLES + (int32_t)(index / PEAK_SAMPLES % PEAK_SAMPLES);
    return spot((int32_t)((2 * column + 1) * a->ground.size.x / (2 * a->columns * PEAK_SAMPLES)),
                (int32_t)((2 * row + 1) * a->ground.size.y / (2 * a->rows * PEAK_SAMPLES)));
}

#define PEAK_SCORE_ONE 1000000 // the score of full density in the middle of a tile
