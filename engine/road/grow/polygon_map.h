// Fills polygons and wide lines into a map.
#pragma once

#include "kernels/runtime/context.h"

// Coordinates are in pixels, with y down. They may lie beyond the map.
typedef struct {
    Context *context;
    uint8_t *pixels;
    int width, height;
    uint8_t tone; // that shapes are painted with; it starts white
    // Also paint each pixel that an edge passes through, so that a wall thinner than a pixel still stops
    // roads.
    bool marks_outline;

    // The state of the current polygon. A bit of `crossings` is flipped wherever one of its edges crosses the
    // middle of a row, and the other four fields bound those bits.
    uint64_t *crossings;
    int top, bottom, left, right;
} PolygonMap;

// The pixels start black, in the arena of a CPU context. Returns context_ok.
bool polygon_map_open(PolygonMap *map, Context *context, int width, int height, bool marks_outline);

// Adds one edge of the current polygon. Its rings may be given in any order, and either way round.
void polygon_map_edge(PolygonMap *map, const double from[2], const double to[2]);

// Paints the inside of the current polygon, by the even-odd rule, and begins the next.
void polygon_map_fill(PolygonMap *map);

// Paints the pixels whose middles are within `radius` of a straight line.
void polygon_map_stroke(PolygonMap *map, const double from[2], const double to[2], double radius);
