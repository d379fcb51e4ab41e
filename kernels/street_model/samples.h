// The street model, looked at point by point: for its rasters, and for a camera to stand on.
#pragma once

#include "kernels/street_model/world.h"

typedef enum {
    CHANNEL_HEIGHT,
    CHANNEL_WATER,
    CHANNEL_ROADS,
    CHANNEL_BUILDINGS,
    CHANNEL_TREES,
} Channel;

#define MASK_SET 255U

// The samples run from edge to edge of the world, the north row first. A lone row or column lies in the
// middle.
typedef struct {
    int width, height;
    double sides[2];  // of the world, in metres
    uint32_t *values; // a whole number, or the bits of a float
} SampleSheet;

KERNEL_FN double sample_place(int index, int count, double side) {
    return count > 1 ? side * index / (count - 1) : side / 2;
}

// The first of `count` samples at `place` or beyond; `count` if there is none.
KERNEL_FN int sample_from(double place, int count, double side) {
    if (count == 1)
        return place > side / 2;
    return -math_floor(-CLAMP(place / side * (count - 1), 0.0, (double)count));
}

// Sets the samples of a mask that lie in a disc, such as a tree's crown.
KERNEL_FN void samples_set_disc(const SampleSheet *sheet, double x, double y, double radius) {
    int west = sample_from(x - radius, sheet->width, sheet->sides[0]);
    int east = sample_from(x + radius, sheet->width, sheet->sides[0]);
    int north = sample_from(y + radius, sheet->height, sheet->sides[1]);
    for (int row = sample_from(y - radius, sheet->height, sheet->sides[1]); row < north; row++)
        for (int column = west; column < east; column++) {
            double across = sample_place(column, sheet->width, sheet->sides[0]) - x;
            double up = sample_place(row, sheet->height, sheet->sides[1]) - y;
            if (across * across + up * up <= radius * radius)
                atomic_or_u32(&sheet->values[(sheet->height - 1 - row) * sheet->width + column], MASK_SET);
        }
}

typedef struct {
    StreetWorld world; // it needs no relief
    SampleSheet sheet;
    Channel channel;
    bool is_float;   // heights are in metres, or else in 16 bits over `range`
    double range[2]; // metres
} ChannelArgs;

KERNEL_DECLARE(street_sample_ground, ChannelArgs);    // for each sample of the height, the water or the roads
KERNEL_DECLARE(street_sample_buildings, ChannelArgs); // for each building; the values start as zeros

typedef struct {
    StreetWorld world;
    double points[2][2];
    float *heights;
} FootingArgs;

KERNEL_DECLARE(street_find_footings, FootingArgs); // for each point
