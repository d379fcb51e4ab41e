// Resamples a raster of one band onto another grid.
#pragma once

#include "engine/image/image.h"

#define WARP_SQUARES 64

// Where the target lies on the source: the source's column and row under the corners of a coarse grid over
// the target, top row first. They are NAN where there is no counterpart. The points between are interpolated.
typedef struct {
    double corners[WARP_SQUARES + 1][WARP_SQUARES + 1][2];
} WarpGrid;

typedef enum {
    WARP_NEAREST, // for grids that line up
    WARP_SMOOTH,  // between the centres of the four pixels around
    WARP_COVER,   // the mean of the pixels underneath, each by its share of the area
} WarpMethod;

typedef struct {
    void *pixels;
    int32_t width, height;
} WarpRaster;

typedef struct {
    WarpRaster source, target;
    SampleType type; // of both: SAMPLE_U8 or SAMPLE_F32
    const WarpGrid *grid;
    double pixel_size; // the longer side of a target's pixel, in the source's
    WarpMethod method;
    bool extends; // beyond the source lie copies of its edge; otherwise the target stays as it is there
} Warp;

void warp_resample(Context *context, const Warp *warp);
