// Ways: roads as a driver would name them. A way is edges of one kind and class that go on as straight as
// they can, through junctions and over bridges. Existing roads join only those of the same name, and go
// straight over a node that is no junction.
#pragma once

#include "engine/road/city.h"

typedef struct {
    const uint32_t *halves; // in the order in which they are driven
    size_t count;
    uint32_t anchor; // the least edge of the whole way, which gives it its direction and its name
} WayPiece;

typedef void WayVisitor(void *state, WayPiece piece);

// Calls `visit` with each way, cut into pieces of `most` edges if it has more.
void city_visit_ways(Context *context, const City *city, size_t most, WayVisitor *visit, void *state);

// The same for the ways that the listed edges are on. NULL lists the first `edge_count`.
void city_visit_ways_of(Context *context, const City *city, const uint32_t *edges, size_t edge_count,
                        size_t most, WayVisitor *visit, void *state);

// The anchor of each edge's way, in the arena's host memory.
const uint32_t *city_find_anchors(Context *context, const City *city);

// The most that any of these takes from the arena.
size_t city_ways_memory(const City *city);
