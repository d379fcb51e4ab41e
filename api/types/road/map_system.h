// The coordinate system of a road job's first map that has a place on Earth, or else of its existing roads or
// its site. A job in `existing_roads` brings its own. The result keeps it for `gpkg`.
#pragma once

#include "api/types/road/request.h"
#include "engine/image/georeference.h"

typedef struct {
    char wkt[GEOREFERENCE_MAX_SYSTEM]; // empty if there is no such map, or it is in WGS 84's degrees
} MapSystem;

// Takes a request that has been checked, with its inputs open.
MapSystem map_system_find(Context *context, const RoadRequest *request);

void map_system_store(const MapSystem *system, Result *result, Context *context);
MapSystem map_system_stored(const Result *result);
