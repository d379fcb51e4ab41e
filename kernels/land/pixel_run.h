// Kernels that make a map take it in runs: a few pixels that follow each other in one row.
#pragma once

#include "kernels/road/raster.h"

// Most of a map is far from any edge of water or wood. There, one sample decides a whole run.
#define RUN_PIXELS 8

KERNEL_FN uint32_t raster_run_count(const Raster *raster) {
    return (uint32_t)((raster->width + RUN_PIXELS - 1) / RUN_PIXELS * raster->height);
}

typedef struct {
    int32_t row, column, count;
    uint32_t first; // pixel
    Vec start;      // the centre of that pixel
    float step;     // metres to the next
} PixelRun;

KERNEL_FN PixelRun run_at(const Raster *raster, uint32_t index) {
    uint32_t in_row = (uint32_t)(raster->width + RUN_PIXELS - 1) / RUN_PIXELS;
    PixelRun run;
    run.row = (int32_t)(index / in_row);
    run.column = (int32_t)(index % in_row) * RUN_PIXELS;
    run.count = MIN(raster->width - run.column, RUN_PIXELS);
    run.first = (uint32_t)(run.row * raster->width + run.column);
    run.start = raster_pixel_centre(raster, run.first);
    run.step = (float)(1 / raster->columns_per_metre);
    return run;
}

KERNEL_FN Vec run_point(const PixelRun *run, int32_t pixel) {
    return vec(run->start.x + (float)pixel * run->step, run->start.y);
}
