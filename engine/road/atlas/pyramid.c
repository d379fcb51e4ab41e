#include "engine/road/atlas/pyramid.h"

#define ROWS_AT_ONCE 64
#define MOST_STRIDE 1.5 // pixels between samples, each of which blends two

typedef struct {
    const Raster *fine;
    Raster coarse;
    uint8_t *pixels;
} Halving;

static void halve_rows(void *state, size_t batch, int thread) {
    const Halving *halving = state;
    size_t width = (size_t)halving->fine->width, height = (size_t)halving->fine->height;
    size_t end = MIN((batch + 1) * ROWS_AT_ONCE, (size_t)halving->coarse.height);
    for (size_t row = batch * ROWS_AT_ONCE; row < end; row++) {
        const uint8_t *upper = (const uint8_t *)halving->fine->pixels + 2 * row * width;
        const uint8_t *lower = 2 * row + 1 < height ? upper + width : upper;
        uint8_t *out = halving->pixels + row * (size_t)halving->coarse.width;
#pragma omp simd
        for (size_t x = 0; x < width / 2; x++)
            out[x] = (uint8_t)((upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 2) / 4);
        if (width % 2)
            out[width / 2] = (uint8_t)((upper[width - 1] + lower[width - 1] + 1) / 2);
    }
}

static Raster halve(Context *context, const Raster *fine) {
    Halving halving = {fine,
                       {NULL, (fine->width + 1) / 2, (fine->height + 1) / 2, fine->columns_per_metre / 2,
                        fine->rows_per_metre / 2}};
    halving.coarse.pixels = halving.pixels =
        CONTEXT_NEW(context, uint8_t, raster_pixel_count(&halving.coarse));
    context_parallel(context, (size_t)(halving.coarse.height + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE, halve_rows,
                     &halving);
    return halving.coarse;
}

Pyramid pyramid_build(Context *context, const Raster *map) {
    Pyramid pyramid = {1, {*map}};
    for (Raster *top = pyramid.levels;
         top->pixels && raster_pixel_count(top) > 1 && pyramid.count < PYRAMID_MAX_LEVELS; top++)
        pyramid.levels[pyramid.count++] = halve(context, top);
    return pyramid;
}

int pyramid_level(const Pyramid *pyramid, double metres) {
    int level = 0;
    while (level + 1 < pyramid->count &&
           metres * MIN(pyramid->levels[level].columns_per_metre, pyramid->levels[level].rows_per_metre) >
               MOST_STRIDE)
        level++;
    return level;
}

// A third of the map, or as much again if it is one pixel wide.
size_t pyramid_memory(const Raster *map) {
    return raster_pixel_count(map) / 3 + 2 * (size_t)(map->width + map->height) + PYRAMID_MAX_LEVELS;
}
