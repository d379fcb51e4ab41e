// Finds where places could be. The world is cut into small tiles, and each puts up its best spot.
#pragma once

#include "kernels/road/ground.h"

#define CANDIDATE_SAMPLES 8     // along each side of a tile
#define CANDIDATE_SCORE_BITS 16 // scores are whole numbers under 2 to this power
#define CANDIDATE_INDEX_BITS 32

typedef struct {
    Ground ground;
    uint32_t seed;
    float scale; // of all lengths; over 1 in a sparse world
    float max_grade;
    int32_t columns, rows;
    // For each tile, the best score above that sample's index. They start at 0, and a tile with no spot to
    // offer stays so.
    uint64_t *best;
    uint32_t *open_samples; // one count of those that are neither water nor blockade
} CandidateArgs;

// Each takes an index for each row of samples of each tile.
// Scores the ground as settlers would: flat, low and near water.
KERNEL_DECLARE(land_score_ground, CandidateArgs);
// Scores the middles of clusters of people that have empty land all round them.
KERNEL_DECLARE(land_score_clusters, CandidateArgs);

KERNEL_FN uint32_t candidate_tile(uint64_t best) {
    return (uint32_t)best / (CANDIDATE_SAMPLES * CANDIDATE_SAMPLES);
}

KERNEL_FN uint32_t candidate_score(uint64_t best) {
    return (uint32_t)(best >> CANDIDATE_INDEX_BITS);
}

KERNEL_FN Spot candidate_spot(const CandidateArgs *a, uint64_t best) {
    int32_t tile = (int32_t)candidate_tile(best), sample = (int32_t)(uint32_t)best;
    int32_t column = tile % a->columns * CANDIDATE_SAMPLES + sample % CANDIDATE_SAMPLES;
    int32_t row = tile / a->columns * CANDIDATE_SAMPLES + sample / CANDIDATE_SAMPLES % CANDIDATE_SAMPLES;
    return spot((int32_t)((column + 0.5) * a->ground.size.x / (a->columns * CANDIDATE_SAMPLES)),
                (int32_t)((row + 0.5) * a->ground.size.y / (a->rows * CANDIDATE_SAMPLES)));
}

// A cluster's score holds the number of the ring that is empty, under the density of its middle.
#define CLUSTER_RINGS 4

KERNEL_FN float cluster_ring_radius(uint32_t ring) {
    return 200.0F * (float)(1U << ring); // metres
}
