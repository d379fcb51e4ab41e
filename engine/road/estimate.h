// How large a city will be, judged from its parameters alone.
#pragma once

#include "engine/road/params.h"

// More edges than nearly any city has. The room that growth makes at its start follows from this.
double road_generous_edges(const RoadParams *params);

#define ROAD_EDGES_PER_HIGHWAY_EDGE 8 // the highways are given room for one in so many of those

typedef struct {
    double edges, lots;
    double map_pixels;    // the fine ones that are invented or measured
    double routing_cells; // that routes between places are sought over
    size_t work_bytes;    // that road_generate takes from the back end, apart from the user's maps
    size_t result_bytes;  // likewise
} RoadSize;

// `has_maps` tells whether the user gave any. If so a landscape is invented only where one is named.
RoadSize road_guess_size(const RoadParams *params, bool has_maps);

// The pixels of one map of water or blockades, once it is painted on.
double road_painted_pixels(const RoadParams *params);
