// Shares the land among the places, invents the people on it, and counts them.
//
// Each place claims the pixels about it with their remoteness: the distance from its centre, in units of its
// own radius that way. The least claim wins. An invented population then builds up every pixel under one
// remoteness, which is chosen so that just the wanted share of the land is built.
#pragma once

#include "kernels/land/pixel_run.h"
#include "kernels/road/ground.h"

#define PEOPLE_PER_SQUARE_METRE 0.025 // where the map is white

#define MOST_REMOTENESS 3.0F // a place claims nothing further off
// A claim is a level of remoteness above the index of a place.
#define CLAIM_PLACE_BITS 18
#define CLAIM_LEVELS (1U << (32 - CLAIM_PLACE_BITS))
#define MOST_PLACES ((1U << CLAIM_PLACE_BITS) - 1)
#define UNCLAIMED UINT32_MAX
#define LEVELS_PER_BIN 16
#define REMOTENESS_BINS (CLAIM_LEVELS / LEVELS_PER_BIN)

// The ground that a place may spread over.
typedef struct {
    Spot at;
    float radius;       // metres
    uint32_t first_run; // the number of runs of pixels in the windows of the places before it
} Territory;

typedef struct {
    Ground ground;
    uint32_t seed;
    float max_grade;
    bool invents; // the population is invented, and so the places have ragged shapes
    const Territory *territories;
    uint32_t place_count;
    Raster grid;
    uint32_t *claims; // for each pixel of the grid; they start as UNCLAIMED
    uint32_t stride;  // between the pixels that are counted in `bins`
    uint32_t *bins;   // open pixels by their remoteness, and in one more bin the unclaimed
    float share;      // of the open land, to be built
    uint32_t *limit;  // one level, under which pixels are built; over CLAIM_LEVELS if the unclaimed are too
    uint8_t *pixels;  // the invented population, on the grid
    uint64_t *shades; // for each place, the sum of the population's pixels that it has won
    uint8_t *is_swallowed; // for each place, whether an earlier one has grown over its centre
} PopulationArgs;

KERNEL_DECLARE(land_claim, PopulationArgs);          // for each run of each territory's window
KERNEL_DECLARE(land_shun_slopes, PopulationArgs);    // for each run of the grid
KERNEL_DECLARE(land_bin_claims, PopulationArgs);     // for each `stride` pixels
KERNEL_DECLARE(land_find_limit, PopulationArgs);     // once
KERNEL_DECLARE(land_invent_people, PopulationArgs);  // for each run of the grid
KERNEL_DECLARE(land_count_people, PopulationArgs);   // for each run of the grid
KERNEL_DECLARE(land_find_swallowed, PopulationArgs); // for each place, once the limit is known

KERNEL_FN Box territory_window(const Raster *grid, const Territory *territory) {
    Vec centre = spot_metres(territory->at);
    double reach = MOST_REMOTENESS * territory->radius;
    Box window = {raster_clamp((centre.x - reach) * grid->columns_per_metre, grid->width),
                  raster_clamp(grid->height - (centre.y + reach) * grid->rows_per_metre, grid->height),
                  raster_clamp((centre.x + reach) * grid->columns_per_metre, grid->width),
                  raster_clamp(grid->height - (centre.y - reach) * grid->rows_per_metre, grid->height)};
    return window;
}

KERNEL_FN uint32_t window_runs_in_row(Box window) {
    return (uint32_t)(window.east - window.west) / RUN_PIXELS + 1;
}
