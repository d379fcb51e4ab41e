// Lays lines on the world as segments: clipped to it, cut to length and rounded to centimetres. Failures are
// left on its context, and their messages continue the sentence "params.NAME ...".
#pragma once

#include "api/types/road/request.h"
#include "api/types/road/steering/road_list.h"

// All that is said of a line, apart from where it runs.
typedef struct {
    uint32_t flags; // as a GivenSegment's
    GivenRoad road;
    const char *name; // may be NULL; it must last while the line is laid
    bool is_reversed; // it is driven from its last point to its first
} LineTraits;

typedef struct {
    const RoadParams *params;
    double longest; // metres
    bool only_counts;
    RoadList list;
    GivenSegment *segments;
    size_t segment_count, segment_room;
    bool reaches_world; // even if only with pieces that are too short to keep

    LineTraits line;
    uint32_t road; // of that line; ROAD_NONE until it has a segment
} RoadLayer;

RoadLayer road_layer_open(Context *context, const RoadParams *params, bool only_counts);

// The pieces that follow belong to this line.
void road_layer_begin(RoadLayer *layer, LineTraits line);

// The points are in metres, and may lie outside the world.
void road_layer_add(RoadLayer *layer, const double from[2], const double to[2]);

// Fails unless it has a segment. `lines` is the box around all lines, and `world` the world's, both in
// `unit`.
void road_layer_check(const RoadLayer *layer, Bounds lines, Bounds world, const char *unit);

// The flags of a road of that class, with EDGE_HIGHWAY from tertiary up.
uint32_t road_flags_of_class(RoadClass road_class);
