// Ways: roads as a driver would name them. A way is edges of one kind that go on as straight as they can.
#pragma once

#include "engine/road/city.h"

typedef void WayVisitor(void *state, const uint32_t *halves, size_t count);

// Calls `visit` with the half-edges of each way, cut into pieces of `most` if it has more.
void city_visit_ways(Context *context, const City *city, size_t most, WayVisitor *visit, void *state);

// The same for the ways that the listed edges are on. NULL lists the first `edge_count`.
void city_visit_ways_of(Context *context, const City *city, const uint32_t *edges, size_t edge_count,
                        size_t most, WayVisitor *visit, void *state);

#define CITY_NAME_SIZE 32

// An invented name for the way that begins with a half-edge.
void city_way_name(const City *city, uint32_t first_half, char name[CITY_NAME_SIZE]);
