// The parameter `existing_roads`, in whatever form it was given: drawn lines, a file of shapes or a job.
#pragma once

#include "api/types/road/maps/map_header.h"

// Checks them as far as that can be done before the world is known, and notes their kind in the request. A
// job gives the request its world. A file is placed only if the request has no bounds.
MapHeader road_existing_header(RoadRequest *request, Faults *faults);

// Takes a request whose world is settled. Checks the rest, and notes their size in it.
void road_existing_settle(RoadRequest *request, Faults *faults);

// Their arrays are in the context's arena, or are the input's own.
ExistingRoads road_existing_load(Context *context, const RoadRequest *request);
