// A road job's maps, from whatever they were given as: an image, shapes or a segment job.
#pragma once

#include "api/types/road/maps/map_header.h"

// Checks a map, as far as that can be done before the world is known.
MapHeader road_map_header(const RoadRequest *request, MapKind kind, Faults *faults);

// Takes a sound map of a request whose world is settled. It adds a fault if the world needs too much of it.
MapMemory road_map_memory(const RoadRequest *request, MapKind kind, Faults *faults);

// Only the pixels, width and height are set. The pixels are in the context's arena.
Raster road_map_load(Context *context, const RoadRequest *request, MapKind kind);
