// A city's roads as lines, which can be found by place and scale, and simplified for any scale.
#pragma once

#include "engine/road/atlas/box_tree.h"
#include "engine/road/city.h"

#define ROAD_PIECE_EDGES 24

// A stretch of a way that is all bridge, all tunnel or neither, and all one-way or not.
typedef struct {
    uint32_t first, last; // of its points
    uint32_t half;        // its first half-edge
    uint32_t anchor;      // of its way
    // The length of a bridge or a tunnel that is all that parts the lines before and after it; else infinity.
    float break_metres;
} RoadLine;

// ROAD_PIECE_EDGES edges of a line, or the rest of it.
typedef struct {
    uint32_t line, first;
} RoadPiece;

typedef struct {
    const RoadLine *lines;
    const uint32_t *nodes; // for each point
    // For each point: it is needed where a line may stray by less than so many metres. Ends are always
    // needed.
    const float *needs;
    const RoadPiece *pieces; // in the order of their lines and points
    BoxTree tree;            // of the pieces
} RoadLines;

// Whether a line goes on from the one before it, if breaks under `least_break` metres are passed over.
static inline bool road_line_goes_on(const RoadLines *roads, uint32_t line, float least_break) {
    return line > 0 &&
           MIN(roads->lines[line - 1].break_metres, roads->lines[line].break_metres) < least_break;
}

// The context is on the CPU.
RoadLines road_lines_build(Context *context, const City *city);

size_t road_lines_memory(const City *city);
