// An image as the merging sees it: whole levels of 8 or 16 bits, so that sums are exact. These are levels
// of brightness, and have nothing to do with the finer and coarser levels of a result.
#pragma once

#include "engine/image/strip.h"
#include "kernels/segment/merge.h"

typedef struct {
    Image image;
    StripReader reader; // if the image has no samples

    double nodata;
    bool has_void;
    bool is_wide;        // uint16_t rather than uint8_t
    double offset, step; // a sample is offset + step * level
    bool is_rounded;     // whether the levels are rounded, so that this is not exact
    double range[2];     // the samples that count as 0 and 255 in costs
    // The least and the greatest sample of those pixels of a glance that have data.
    double glance[IMAGE_GLANCE][2];
    size_t glance_count;

    PixelWindow whole; // on the host, for an image that is not cut into tiles
} Levels;

// Fills in all but `whole` from the image. `nodata` and `range[0]` may be NAN.
void levels_survey(Context *context, Levels *levels, double nodata, const double range[2]);

// Fills in `whole`, from an image that has its samples.
void levels_cut_whole(Context *context, Levels *levels);

// Host memory for the levels of a window.
typedef struct {
    char *levels;
    uint8_t *is_void; // NULL if every pixel of the image has data
} LevelRoom;

LevelRoom levels_make_room(Context *context, const Levels *levels, size_t pixels);

// Fills in a window that has its place and size, and lies within the strip.
void levels_cut(Context *context, const Levels *levels, const Strip *strip, LevelRoom room,
                PixelWindow *window);

// What the levels of so many pixels take at most, from the header.
size_t levels_window_memory(const Image *image, size_t pixels);

// How much one level counts in costs.
double levels_gain(const Levels *levels);
