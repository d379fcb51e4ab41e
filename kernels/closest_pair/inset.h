// What the inset of a closest pair's picture needs to know of all the points.
#pragma once

#include "kernels/points/plot.h"

#define INSET_PLACES 4  // the corners of the picture
#define INSET_REACH 1.5 // the inset's radius, in distances between the pair

typedef struct {
    Point2 centre;
    double radius;
} Circle;

typedef struct {
    Points points;
    PlotCamera camera;
    uint32_t stride; // index i stands for point i * stride
    Circle places[INSET_PLACES];
    uint32_t *hidden; // how many of those points each place would hide
} HiddenPointArgs;

typedef struct {
    Points points;
    PlotCamera lens; // with its origin at one of the pair, and about their distance for its unit
    Circle inset;
    uint8_t *is_shown;
} InsetPointArgs;

KERNEL_DECLARE(inset_count_hidden, HiddenPointArgs);
KERNEL_DECLARE(inset_find_shown, InsetPointArgs);
