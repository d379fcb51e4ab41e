// Existing roads as {"lines": [{"points": [[x, y], ...], "class": ..., "name": ...}]}, in metres.
#pragma once

#include "api/types/road/steering/road_layer.h"

#define DRAWN_MAX_LINES 100000
#define DRAWN_MAX_POINTS 1000000 // of all lines together

// What a failure is about, such as "existing_roads/lines/3/class".
typedef struct {
    char text[64];
} DrawnPath;

// A failure is left on the layer's context, and its message continues the sentence "params.PATH ...".
DrawnPath drawn_roads_lay(RoadLayer *layer, const Input *input);
