// Cuts a city's roads into OpenStreetMap's ways, and keeps apart those that cross without meeting.
#pragma once

#include "engine/road/gazetteer/ways.h"

// Calls `visit` with each run of edges that have the same tags.
void osm_visit_stretches(Context *context, const City *city, WayVisitor *visit, void *state);

int osm_layer(const City *city, uint32_t edge);

// Ways that share a node meet there, and so do those of two nodes in one place, to netconvert. So a road
// passes a node that is no junction without naming it, unless it bends or its way ends there. The first such
// road has the node itself, and each further one a twin that lies a little aside.
typedef struct {
    // For each half-edge that leaves such a node: 0 if its road does not name it, 1 if it has the node
    // itself, and from 2 up for each twin. NULL if there are no existing roads.
    uint32_t *stops;
    uint32_t *name_counts; // for each such node: how many roads name it or a twin of it
} OsmCrossings;

// In the arena's host memory.
OsmCrossings osm_find_crossings(Context *context, const City *city);
size_t osm_crossings_memory(const City *city);
