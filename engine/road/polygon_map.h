// Fills polygons into a map.
#pragma once

#include "kernels/context.h"

// In pixels, with y down. Points beyond the map are welcome.
typedef struct {
    Context *context;
    uint8_t *pixels;
    int width, height;
    bool marks_outline; // so that a wall thinner than a pixel still holds

    // The polygon in hand: where its edges cross the middle of each row, as bits to be summed by XOR.
    uint64_t *crossings;
    int top, bottom, left, right;
} PolygonMap;

// The pixels start black, in the arena of a CPU context. Returns context_ok.
bool polygon_map_open(PolygonMap *map, Context *context, int width, int height, bool marks_outline);

// Adds one edge of the polygon in hand. Its rings may be given in any order and either way round.
void polygon_map_edge(PolygonMap *map, const double from[2], const double to[2]);

// Whitens the inside of the polygon in hand, by the even-odd rule, and begins the next.
void polygon_map_fill(PolygonMap *map);
