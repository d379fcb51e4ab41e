#pragma once

#include "engine/points/plot.h"
#include "engine/result.h"

typedef struct {
    Plot plot;
    const Result *result;
    const char *caption; // under the inset
} PairPicture;

// The points with the pair ringed, and an inset that magnifies it.
Drawing closest_pair_drawing(const PairPicture *picture);
