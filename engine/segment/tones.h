// An image as the merging sees it: each sample as a tone, a whole number of 8 or 16 bits, so that sums are
// exact.
#pragma once

#include "engine/image/strip.h"
#include "kernels/segment/merge.h"

typedef struct {
    Image image;
    StripReader reader; // if the image has no samples

    double nodata;
    bool has_void;
    bool is_wide;        // uint16_t rather than uint8_t
    double offset, step; // a sample is offset + step * tone
    bool is_rounded;     // whether the tones are rounded, so that this is not exact
    double range[2];     // the samples that count as 0 and 255 in costs
    // The least and the greatest sample of those pixels of a glance that have data.
    double glance[IMAGE_GLANCE][2];
    size_t glance_count;

    PixelWindow whole; // on the host, for an image that is not cut into tiles
} Tones;

// Fills in all but `whole` from the image. `nodata` and `range[0]` may be NAN.
void tones_survey(Context *context, Tones *tones, double nodata, const double range[2]);

// Fills in `whole`, from an image that has its samples.
void tones_cut_whole(Context *context, Tones *tones);

// Host memory for the tones of a window.
typedef struct {
    char *tones;
    uint8_t *is_void; // NULL if every pixel of the image has data
} ToneRoom;

ToneRoom tones_make_room(Context *context, const Tones *tones, size_t pixels);

// Fills in a window that has its place and size, and lies within the strip.
void tones_cut(Context *context, const Tones *tones, const Strip *strip, ToneRoom room, PixelWindow *window);

// What the tones of so many pixels take at most, from the header.
size_t tones_window_memory(const Image *image, size_t pixels);

// How much one tone counts in costs.
double tones_gain(const Tones *tones);
